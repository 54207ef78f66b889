"""`lockedlab review`: opens nbgrader's Formgrader on a class, to mark and comment by hand."""

import argparse
import os
import secrets

from lockedlab.commands.options import add_class
from lockedlab.errors import UserError
from lockedlab.grading.classfolder import ClassFolder
from lockedlab.grading.stock import import_nbgrader
from lockedlab.invocation import command_line

PAGE = "formgrader/gradebook"


def configure(parser: argparse.ArgumentParser) -> None:
    add_class(parser, "the class folder")
    parser.add_argument("--no-browser", action="store_true", help="only print the address to open")


def run(options: argparse.Namespace) -> int:
    folder = ClassFolder(options.folder.resolve())
    if not folder.gradebook.is_file():
        raise UserError(
            f"{options.folder} has no gradebook. Check the name, or grade something first: "
            + command_line("grade", "ID", "UPLOADS", "--class", options.folder)
        )
    # nbgrader takes the course and its settings from the working folder.
    os.chdir(folder.root)
    import_nbgrader()
    from jupyter_server.serverapp import ServerApp

    token = secrets.token_hex(24)
    server = ServerApp.instance()
    # These outrank the user's own Jupyter settings, and stay out of the process list.
    server.initialize(
        [
            "--ServerApp.ip=127.0.0.1",
            f"--IdentityProvider.token={token}",
            f"--ServerApp.root_dir={folder.root}",
            f"--ServerApp.open_browser={not options.no_browser}",
            f"--ServerApp.default_url=/{PAGE}",
            "--ServerApp.log_level=ERROR",
            "--ServerApp.allow_root=True",
        ]
    )
    welcome = (
        f"Formgrader is open at {server.connection_url}{PAGE}?token={token}\n"
        "Marks and comments are saved as you type. To stop, press Ctrl+C twice.\n"
        "They reach the feedback pages at the next `export` or `grade`.\n"
        "Leave Formgrader's Autograde buttons alone: they run students' code without isolation."
    )
    server.io_loop.add_callback(print, welcome, flush=True)
    server.start()
    return 0
