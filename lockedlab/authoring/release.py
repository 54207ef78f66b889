"""Generates the students' assignments from the solutions, with nbgrader."""

import io
import logging
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from lockedlab.authoring.samples import ANSWERS
from lockedlab.errors import UserError
from lockedlab.materials import files_in


def generate(solutions: Path, assignment_id: str) -> dict[str, bytes]:
    """The files that students get for one assignment, by their path inside its folder."""
    # nbgrader deletes the release before it knows that it can make a new one, so it gets a copy.
    with tempfile.TemporaryDirectory() as scratch:
        private = shutil.ignore_patterns(ANSWERS, ".*", "__pycache__")
        root = Path(scratch)
        shutil.copytree(solutions / assignment_id, root / "source" / assignment_id, ignore=private)
        config = Config()
        config.CourseDirectory.root = scratch
        config.CourseDirectory.assignment_id = assignment_id
        # A gradebook isn't needed, and making one fails unless `alembic` is on the PATH.
        config.GenerateAssignment.no_database = True
        config.SaveCells.enabled = False
        complaints = io.StringIO()
        log = logging.Logger("release", logging.ERROR)
        log.addHandler(logging.StreamHandler(complaints))
        try:
            course = CourseDirectory(config=config)
            GenerateAssignment(coursedir=course, config=config, log=log).start()
        except NbGraderException as error:
            causes = re.findall(r"^[\w.]+: (.+)", complaints.getvalue(), re.M)
            raise UserError(
                f"nbgrader can't release {assignment_id}: {causes[-1] if causes else error}\n"
                "Mend the solution, and run `lockedlab refresh` on it."
            ) from error
        # nbgrader writes a notebook with the line ends of the author's system.
        return {
            name: content.replace(b"\r\n", b"\n") if name.endswith(".ipynb") else content
            for name, content in files_in(root / "release" / assignment_id).items()
        }


def update(solutions: Path, exercises: Path, ids: Sequence[str], write: bool = True) -> list[str]:
    """Bring these assignments up to date, and return the ones that were stale."""
    stale = []
    for assignment_id in ids:
        folder = exercises / assignment_id
        wanted, present = generate(solutions, assignment_id), files_in(folder)
        if wanted == present:
            continue
        stale.append(assignment_id)
        if write:
            for name in present.keys() - wanted.keys():
                (folder / name).unlink()
            for name, content in wanted.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
    return stale
