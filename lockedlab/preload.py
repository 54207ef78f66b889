"""What the course's notebooks import, for the grader to load once and let submissions read."""

COURSE_MODULES = ("adventure", "adventure.console", "lockedlab.tutor", "lockedlab.tutor.capstone")
