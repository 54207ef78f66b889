"""Spells a command the way this user has to type it."""

import os
import shlex
import subprocess
import sys

# start.py sets this, as it leaves no `lockedlab` on the PATH.
VARIABLE = "LOCKEDLAB_TYPED_AS"
PROGRAM = os.environ.get(VARIABLE, "lockedlab")


def command_line(*arguments: object) -> str:
    """A line that can be pasted into this system's terminal."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return f"{PROGRAM} {join([str(each) for each in arguments])}"
