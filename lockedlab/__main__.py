"""Lets `python -m lockedlab` stand in for the `lockedlab` command."""

from lockedlab.cli import main

raise SystemExit(main())
