"""`lockedlab release`: put assignments into a class, and make the students' bundle of them."""

import argparse
from pathlib import Path

from lockedlab import materials
from lockedlab.authoring.bundle import TOP, bundle
from lockedlab.authoring.handout import Files, handout
from lockedlab.commands.options import add_class
from lockedlab.errors import UserError
from lockedlab.grading import storage
from lockedlab.grading.assignment import prepare
from lockedlab.grading.classfolder import ClassFolder
from lockedlab.term.sources import find_source


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="the lessons, such as 07-commands (default: all)")
    add_class(parser, "the class folder, which is made if it is new")
    add(
        "--output", metavar="ZIP", type=Path, help=f"where to write (default: DIR/bundle/{TOP}.zip)"
    )


def run(options: argparse.Namespace) -> int:
    folder = ClassFolder(options.folder)
    path = options.output or folder.root / "bundle" / f"{TOP}.zip"
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise UserError(f"--output takes the name of a zip file, such as week-3.zip, not {path}.")
    course = materials.assignment_ids(materials.solutions())
    ids = sorted(set(options.ids or [*course, *folder.assignments()]))
    sources = {name: find_source(folder, name) for name in ids}
    try:
        folder.create()
        with folder.lock():
            exercises = {name: release(folder, name, source) for name, source in sources.items()}
        earlier = [name for name in folder.assignments() if name not in ids]
        storage.write(path, bundle(handout(exercises, earlier)))
    except OSError as error:
        raise UserError(f"{error}. Put that right and run this again.") from None
    print(f"Released {', '.join(ids)}.")
    if earlier:
        print(
            f"This bundle leaves out {', '.join(earlier)}. Students who have those keep them, "
            "but name them too if newcomers or `lockedlab check` are to have them."
        )
    print(f"Give students this file: {path}")
    return 0


def release(folder: ClassFolder, name: str, source: Path) -> Files:
    """What students get of an assignment, made from the copy that the class is graded by."""
    folder.adopt(name, source)
    assignment = prepare(folder, name)
    notebook = folder.release(name) / f"{assignment.notebook}.ipynb"
    return assignment.files | {f"{name}.ipynb": notebook.read_bytes()}
