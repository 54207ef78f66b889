"""Sets the course up on first use, then runs it.

    python start.py            opens the course
    python start.py test       runs all tests
    python start.py COMMAND    runs `lockedlab COMMAND`; --help lists them

Old Pythons must get as far as the message about their age. So this file has no f-strings, its
types are in comments, and its imports come after the check.
"""

import sys

OLDEST = (3, 11)
if tuple(sys.version_info) < OLDEST:
    sys.exit(
        "The Locked Lab needs Python 3.11 or later, and this is Python "
        + sys.version.split()[0]
        + ".\nGet a newer one from https://www.python.org/downloads/ and run this again with it."
    )

import hashlib
import os
import shutil
import signal
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
# In Documents and on the Desktop, iCloud marks all that is in a folder with a leading dot as
# hidden, and Python ignores a hidden .pth file. iCloud leaves a .nosync folder alone.
ENVIRONMENT = HERE.joinpath("venv.nosync" if sys.platform == "darwin" else ".venv")
PYTHON = ENVIRONMENT.joinpath("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Written last, so a set-up that was interrupted is never taken for a finished one.
RECEIPT = ENVIRONMENT.joinpath("locked-lab-installed")
# An environment that someone made by hand lacks this, and is added to but never deleted.
OURS = ENVIRONMENT.joinpath("locked-lab-made-this")
# Students don't wait for tools that only these commands and flags use.
EXTRAS = {"test": "test", "refresh": "test", "site": "site", "--scheduler": "cluster"}


def fingerprint():
    # type: () -> str
    """Changes when the course needs other packages, or when its folder has moved."""
    wanted = [HERE.joinpath(name).read_bytes() for name in ("pyproject.toml", "requirements.lock")]
    return hashlib.sha256(b"".join(wanted) + os.fsencode(HERE)).hexdigest()


def step(command, fix):
    # type: (list[str], str) -> None
    """Run a step of the set-up. It talks on stderr, as stdout may be piped into a game."""
    if subprocess.call(command, cwd=HERE, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("\nThe set-up stopped, for the reason above. " + fix)


def spell_path_in_ascii():
    # type: () -> None
    """pip notes this folder in UTF-8, which older Pythons read in the system's own encoding.

    On Windows, a folder with an accent in its name would then not be found.
    """
    line = "import sys; sys.path.append(" + ascii(str(HERE)) + ")\n"
    for folder in ("Lib/site-packages", "lib/*/site-packages"):
        for file in ENVIRONMENT.glob(folder + "/*locked_lab.pth"):
            if not file.read_bytes().isascii():
                file.write_text(line, encoding="ascii")


def set_up(extras):
    # type: (set[str]) -> None
    """Make sure that the environment holds the course and these extras, at the locked versions."""
    receipt = RECEIPT.read_text(encoding="utf-8").split() if RECEIPT.exists() else []
    if receipt[:1] == [fingerprint()] and extras <= set(receipt) and PYTHON.exists():
        return
    sys.stderr.write("Setting up the course. This takes a minute or two, and happens once.\n")
    if OURS.exists() and not (receipt and PYTHON.exists()):
        # pip can't tell a package that was cut off half way from a whole one, so start afresh.
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    if not PYTHON.exists():
        ENVIRONMENT.mkdir(exist_ok=True)
        OURS.touch()
        step(
            [getattr(sys, "_base_executable", sys.executable), "-m", "venv", str(ENVIRONMENT)],
            "On Debian or Ubuntu, run `sudo apt install python3-venv`, then try again.",
        )
    RECEIPT.unlink(missing_ok=True)
    extras = extras | set(receipt[1:])
    project = ".[" + ",".join(sorted(extras)) + "]" if extras else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    step(
        pip + ["--constraint", "requirements.lock", "--editable", project],
        "Check that you are online, then run the same command again.",
    )
    spell_path_in_ascii()
    RECEIPT.write_text(" ".join([fingerprint()] + sorted(extras)), encoding="utf-8")


def python_as_typed():
    # type: () -> str
    """The word that started this Python. Launchers turn it into a path, so then guess."""
    word = sys.orig_argv[0]
    if Path(word).name == word:
        return word
    return next(filter(shutil.which, ["py", "python" if os.name == "nt" else "python3"]), "python")


def main(arguments):
    # type: (list[str]) -> int
    """Set up if need be, then hand over to `lockedlab`."""
    if not arguments or arguments[0] == "--no-browser":
        arguments = ["learn"] + arguments
    words = arguments[:1] + [word.split("=")[0] for word in arguments if word.startswith("--")]
    try:
        set_up({EXTRAS[word] for word in words if word in EXTRAS})
    except KeyboardInterrupt:
        sys.exit("\nThe set-up was interrupted. Run the same command again to finish it.")
    # So that advice names a command that this user has.
    os.environ["LOCKEDLAB_TYPED_AS"] = python_as_typed() + " start.py"
    # -P keeps a student's own random.py or json.py from standing in for Python's.
    command = [str(PYTHON), "-P", "-m", "lockedlab"] + arguments
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the course to deal with
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
