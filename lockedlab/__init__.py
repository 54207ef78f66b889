"""Everything around the game: the tutor, the course's tools and the grader."""

__version__ = "1.0.0"
