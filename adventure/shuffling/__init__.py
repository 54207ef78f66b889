"""A new game from an old world: keys, locks, layout and start, shuffled from a seed."""
