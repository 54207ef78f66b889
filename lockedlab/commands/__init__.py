"""One module for each `lockedlab` command, with `configure(parser)` and `run(args) -> int`."""
