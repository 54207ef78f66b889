"""Makes what students get from the course's notebooks, and holds the course to its standard."""
