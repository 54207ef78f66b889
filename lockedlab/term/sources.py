"""Finds the assignment that a command names, and notices when it is edited."""

import difflib
from pathlib import Path

from lockedlab import materials
from lockedlab.errors import UserError
from lockedlab.grading import storage
from lockedlab.grading.classfolder import ClassFolder


def find_source(folder: ClassFolder, assignment: str) -> Path:
    """The class's own copy of an assignment, or else the course's."""
    if folder.source(assignment).is_dir():
        return folder.source(assignment)
    course = materials.assignment_ids(materials.solutions())
    if assignment in course:
        return materials.solutions() / assignment
    known = sorted({*course, *folder.assignments()})
    near = [name for name in known if assignment in name]
    near = near or difflib.get_close_matches(assignment, known)
    fix = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}."
    raise UserError(
        f"there is no assignment {assignment!r}. {fix} "
        f"One of your own goes in {folder.source(assignment)}."
    )


def source_digest(folder: ClassFolder, assignment: str) -> str:
    files = materials.files_in(folder.source(assignment))
    return storage.fingerprint({name: storage.digest(content) for name, content in files.items()})
