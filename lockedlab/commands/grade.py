"""`lockedlab grade`: turns uploads into marks, feedback pages and a CSV file."""

import argparse
import difflib
import math
from pathlib import Path

from lockedlab import materials
from lockedlab.errors import UserError
from lockedlab.grading.classfolder import ClassFolder
from lockedlab.grading.pipeline import grade_class
from lockedlab.grading.running import Settings
from lockedlab.grading.submitted import student_folders
from lockedlab.grading.summary import summary
from lockedlab.grading.uploads import Upload, read_folder
from lockedlab.grading.versions import version_of
from lockedlab.preload import COURSE_MODULES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", metavar="ID", help="the assignment, such as 07-commands")
    add(
        "uploads",
        metavar="UPLOADS",
        type=Path,
        nargs="?",
        help="a folder of STUDENT.ipynb or STUDENT/any.ipynb; leave it out to regrade the class",
    )
    add(
        "--class",
        dest="folder",
        metavar="DIR",
        type=Path,
        required=True,
        help="the class folder, which is made if it is new",
    )
    add(
        "--pick",
        metavar="STUDENT=FILE",
        action="append",
        default=[],
        help="the file to grade, where a student has uploaded several",
    )
    add("--force", action="store_true", help="run unchanged submissions again too")
    add("--jobs", metavar="N", type=int, help="how many to run at once (default: all cores)")
    add(
        "--cpu-seconds",
        metavar="S",
        type=float,
        default=Settings.cpu_seconds,
        help="the CPU time that one cell may use (default: %(default)s)",
    )
    add("--fresh-kernels", action="store_true", help="start a real kernel for each submission")
    add("--scheduler", metavar="ADDRESS", help="run the submissions on this Dask cluster")


def run(options: argparse.Namespace) -> int:
    folder, assignment = ClassFolder(options.folder), options.assignment
    settings, picks = _settings(options), _picks(options.pick)
    source = _source(folder, assignment)
    uploads = _uploads(folder, assignment, options.uploads)
    versions = {"game": version_of("adventure"), "tutor": version_of("lockedlab.tutor")}
    try:
        folder.adopt(assignment, source)
        outcome = grade_class(
            folder,
            assignment,
            uploads,
            settings,
            versions=versions,
            picks=picks,
            force=options.force,
        )
    except OSError as error:
        raise UserError(
            f"{error}. Put that right and run this again: what is graded so far is kept."
        ) from None
    print(summary(outcome))
    print(f"Marks: {outcome.sheet}\nFeedback: {folder.root / 'feedback'}")
    return 1 if any(record.status == "failed" for record in outcome.records) else 0


def _settings(options: argparse.Namespace) -> Settings:
    if options.jobs is not None and options.jobs < 1:
        raise UserError("--jobs must be 1 or more.")
    if not 0 < options.cpu_seconds < math.inf:
        raise UserError("--cpu-seconds must be a number above 0.")
    private = (str(options.uploads),) if options.uploads else ()
    return Settings(
        options.jobs,
        options.cpu_seconds,
        options.fresh_kernels,
        options.scheduler,
        COURSE_MODULES,
        private,
    )


def _picks(given: list[str]) -> dict[str, str]:
    for pick in given:
        if not all(pick.partition("=")):
            raise UserError(f"--pick takes STUDENT=FILE, such as s1177=final.ipynb, not {pick!r}.")
    return dict(pick.split("=", 1) for pick in given)


def _source(folder: ClassFolder, assignment: str) -> Path:
    """The class's own copy of an assignment, or else the course's."""
    if folder.source(assignment).is_dir():
        return folder.source(assignment)
    course = materials.assignment_ids(materials.solutions())
    if assignment in course:
        return materials.solutions() / assignment
    known = sorted({*course, *folder.assignments()})
    near = [name for name in known if assignment in name] or difflib.get_close_matches(
        assignment, known
    )
    fix = f"Did you mean {near[0]}?" if near else f"There are: {', '.join(known)}."
    raise UserError(
        f"there is no assignment {assignment!r}. {fix} "
        f"One of your own goes in {folder.source(assignment)}."
    )


def _uploads(folder: ClassFolder, assignment: str, path: Path | None) -> list[Upload]:
    if path is not None and path.resolve() != (folder.root / "submitted").resolve():
        return read_folder(path)
    if not folder.originals(assignment).is_dir() and not any(student_folders(folder, assignment)):
        raise UserError(
            f"{folder.root} has no submissions of {assignment} yet. "
            "Give the folder of uploads after the assignment's id."
        )
    return []
