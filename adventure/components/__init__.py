"""The same idea built another way: data in arrays, and functions (systems) that work on them."""
