"""Puts assignments into a class, and gives what its students get of them."""

from collections.abc import Iterable
from pathlib import Path

from lockedlab import materials
from lockedlab.authoring.handout import Files
from lockedlab.grading.assignment import prepare
from lockedlab.grading.classfolder import ClassFolder
from lockedlab.term.sources import find_source


def release(folder: ClassFolder, ids: Iterable[str]) -> dict[str, Files]:
    """The files of these assignments, or of all, made from the copies the class is graded by."""
    course = materials.assignment_ids(materials.solutions())
    names = sorted(set(ids) or {*course, *folder.assignments()})
    sources = {name: find_source(folder, name) for name in names}
    folder.create()
    with folder.lock():
        return {name: released_files(folder, name, source) for name, source in sources.items()}


def released_files(folder: ClassFolder, name: str, source: Path) -> Files:
    folder.adopt(name, source)
    assignment = prepare(folder, name)
    notebook = folder.release(name) / f"{assignment.notebook}.ipynb"
    return assignment.files | {f"{name}.ipynb": notebook.read_bytes()}
