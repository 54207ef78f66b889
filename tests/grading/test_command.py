"""`lockedlab grade` as an instructor runs it, and as it is interrupted."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from lockedlab.cli import main
from tests.grading.plain import HALF, RIGHT, answered, as_bytes

CLASS_SIZE = 48
EXPECTED = {f"s{number}": 9 if number % 2 else 2 for number in range(CLASS_SIZE)}


@pytest.fixture
def start(room, tmp_path):
    """Starts the command on a class of right and half-right notebooks."""
    uploads, started = tmp_path / "uploads", []
    uploads.mkdir()
    for student, score in EXPECTED.items():
        answers = (RIGHT if score == 9 else HALF) | {"why": student}
        (uploads / f"{student}.ipynb").write_bytes(as_bytes(answered(answers)))

    def start():
        command = [
            sys.executable,
            "-u",
            "-m",
            "lockedlab",
            "grade",
            "ps1",
            uploads,
            "--class",
            room.root,
        ]
        started.append(
            subprocess.Popen([*command, "--jobs", "1"], stdout=subprocess.PIPE, encoding="utf-8")
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def test_a_killed_run_leaves_a_sound_gradebook_and_resumes(room, start):
    first = start()
    while not list(room.folder.records("ps1").glob("s*.json")):
        assert first.poll() is None
        time.sleep(0.002)
    first.kill()
    first.wait()
    done = len(list(room.folder.records("ps1").glob("s*.json")))
    with closing(sqlite3.connect(room.folder.gradebook)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert room.totals().items() <= EXPECTED.items()
    assert f"({done} unchanged)" in start().communicate()[0]
    assert room.totals() == EXPECTED


def test_two_runs_at_once_take_turns(room, start):
    room.folder.create()
    with room.folder.lock():
        runs = [start(), start()]
        assert all("Another run is at work" in run.stdout.readline() for run in runs)
    said = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sorted(f"({CLASS_SIZE} unchanged)" in each for each in said) == [False, True]
    assert room.totals() == EXPECTED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "07", "."], "Did you mean 07-commands?"),
        (["grade", "../07-commands", "."], "is not an assignment's id"),
        (["grade", "07-commands", "nowhere"], "nowhere does not exist"),
        (["grade", "07-commands"], "no submissions of 07-commands yet"),
        (["grade", "07-commands", ".", "--jobs", "0"], "--jobs must be 1 or more"),
        (["grade", "07-commands", ".", "--cpu-seconds", "nan"], "a number above 0"),
        (["grade", "07-commands", ".", "--pick", "ann"], "--pick takes STUDENT=FILE"),
        (["review"], "has no gradebook"),
    ],
)
def test_a_mistaken_command_says_why_and_makes_nothing(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    assert main([*arguments, "--class", "fall"]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
