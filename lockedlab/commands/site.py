"""`lockedlab site`: build the student's course as a web site that needs nothing installed."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from lockedlab import materials
from lockedlab.authoring.handout import handout
from lockedlab.errors import UserError

TOOLS = ("jupyterlite_core", "jupyterlite_pyodide_kernel")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="the lessons, such as 07-commands (default: all)")
    add(
        "--output",
        metavar="DIR",
        type=Path,
        default=Path("_site"),
        help="a new folder, or an earlier site to replace (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    if not all(map(find_spec, TOOLS)):
        raise UserError(
            "the site's build tools are not installed. Run `python start.py site`, "
            "or install the course with its `site` extra."
        )
    from lockedlab.authoring.site.building import build_site

    released = materials.root() / "exercises"
    known = materials.assignment_ids(released)
    for unknown in sorted(set(options.ids) - set(known)):
        raise UserError(f"there is no lesson {unknown!r}. Use one of: {', '.join(known)}")
    exercises = {name: materials.files_in(released / name) for name in options.ids or known}
    try:
        build_site(handout(exercises), options.output)
    except OSError as error:
        raise UserError(f"{error}. Put that right and run this again.") from None
    print(f"The site is in {options.output}. Put that folder on any web host that has HTTPS.")
    print(f'To try it: python -m http.server --bind 127.0.0.1 --directory "{options.output}"')
    return 0
