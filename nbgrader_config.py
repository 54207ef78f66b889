"""Lets stock nbgrader commands work in this checkout, on solutions/ and exercises/."""

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "locked-lab"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"
c.CourseDirectory.ignore = ["answers.toml", ".ipynb_checkpoints", "*.pyc", "__pycache__"]
c.GenerateAssignment.no_database = True
c.SaveCells.enabled = False
