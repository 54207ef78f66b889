"""Starts the course from a student's bundle, with their work from an earlier bundle beside it.

    python start.py            opens the course
    python start.py COMMAND    runs `lockedlab COMMAND`; --help lists them

Old Pythons must get as far as the message about their age: hence no f-strings and no pathlib.
"""
# ruff: noqa: PTH100, PTH104, PTH110, PTH118, PTH119, PTH120, PTH207, UP032

import glob
import os
import runpy
import shutil
import sys

WORK = "my-course"


def last_change(folder):
    # type: (str) -> float
    notebooks = glob.glob(os.path.join(glob.escape(folder), "**", "*.ipynb"), recursive=True)
    return max(map(os.path.getmtime, filter(os.path.exists, notebooks)), default=0)


def earlier_work(here):
    # type: (str) -> str | None
    """The course folder that was last worked in, among the bundles beside this one."""
    parent = os.path.dirname(here)
    places = [os.path.join(glob.escape(parent), "locked-lab*", WORK)]
    if os.path.basename(parent).startswith("locked-lab"):
        # Windows unpacks each zip into a folder of its own name.
        outer = glob.escape(os.path.dirname(parent))
        places.append(os.path.join(outer, "locked-lab*", "locked-lab", WORK))
    found = [folder for place in places for folder in glob.glob(place)]
    return max(filter(last_change, found), key=last_change, default=None)


def bring_work(here):
    # type: (str) -> None
    """Copy it and don't link to it, as the student may well throw the earlier bundle away."""
    own, draft = os.path.join(here, WORK), os.path.join(here, "." + WORK + ".draft")
    earlier = None if os.path.exists(own) else earlier_work(here)
    if earlier is None:
        return
    try:
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(earlier, draft, ignore_dangling_symlinks=True)
        os.rename(draft, own)
    except OSError as error:
        sys.exit(
            "Can't copy your work ({}). Copy {} into {} yourself.".format(error, earlier, here)
        )
    sys.stderr.write("Copied your work from {}. Use this folder from now on.\n".format(earlier))


if __name__ == "__main__":
    HERE = os.path.dirname(os.path.abspath(__file__))
    START = os.path.join(HERE, "program", "start.py")
    if not os.path.exists(START):
        sys.exit("Unpack the whole zip first, then run start.py in the folder that this makes.")
    main = runpy.run_path(START)["main"]
    bring_work(HERE)
    if not sys.argv[1:] or sys.argv[1] == "--no-browser":
        os.chdir(HERE)  # so that my-course is the same one, wherever this is started from
    sys.exit(main(sys.argv[1:]))
