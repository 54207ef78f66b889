import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

from adventure import COMPONENTS_FILE
from adventure.worlds.catalogue import SUMMARIES
from lockedlab.cli import main

GAME_FILE = """from adventure import Command, Game, mansion

print("loading")

class Boom(Command):
    def execute(self, game, argument):
        return "boom" + 1

    def arguments(self, game):
        return []

def make_game():
    game = Game(mansion)
    game.add_command("boom", Boom())
    return game
"""


@pytest.fixture
def lockedlab(capsys, monkeypatch):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


def solve_and_play(lockedlab, *world):
    status, route, _ = lockedlab("solve", *world)
    played, transcript, _ = lockedlab("play", *world, typed=route)
    assert (status, played) == (0, 0)
    assert transcript.endswith(f"You won in {len(route.splitlines())} moves.\n")
    return route.splitlines()


@pytest.mark.parametrize("world", [*SUMMARIES, COMPONENTS_FILE], ids=lambda w: Path(w).name)
def test_the_solvers_route_wins_every_shipped_world(lockedlab, world):
    solve_and_play(lockedlab, world)


def test_the_solvers_route_wins_shuffled_worlds(lockedlab):
    shuffles = [("mansion", 1), ("mansion", 2), ("mansion", "owl"), ("lab", 1)]
    routes = {tuple(solve_and_play(lockedlab, name, "--shuffle", seed)) for name, seed in shuffles}
    assert len(routes) == 4


def test_the_lab_takes_10_moves_through_a_real_pipe():
    command = [sys.executable, "-m", "lockedlab"]
    route = subprocess.run([*command, "solve", "lab"], capture_output=True, check=True).stdout
    from_windows = b"\xef\xbb\xbf" + b"\r\n".join(route.splitlines())
    game = subprocess.run([*command, "play"], input=from_windows, capture_output=True)
    assert game.returncode == 0 and b"You won in 10 moves." in game.stdout


@pytest.mark.parametrize("typed", ["n\nsave\n", "n\nsave\nquit\nenter 4719\nn\n"])
def test_a_piped_game_that_is_not_won_exits_with_1_and_its_codes_have_checksums(lockedlab, typed):
    status, transcript, _ = lockedlab("play", typed=typed)
    assert status == 1 and transcript.endswith("You stopped after 2 moves.\n")
    assert re.search(r"corridor;-;-;2;[0-9a-f]{8}\n", transcript)


def test_the_list_has_a_line_a_world_with_its_name_first(lockedlab):
    names = [line.split()[0] for line in lockedlab("play", "--list")[1].splitlines()]
    assert names == ["lab", "lighthouse", "grate", "components", "mansion"]


def test_solve_keeps_its_verdict_off_standard_output(lockedlab):
    status, route, verdict = lockedlab("solve", "lab", "--limit", 3)
    assert (status, route) == (1, "") and "limit of 3 states" in verdict
    assert lockedlab("solve", "lab", "--knows-codes")[1] == "go north\nenter 4719\ngo north\n"


def test_check_reports_problems_and_exits_with_1(lockedlab):
    status, report, _ = lockedlab("solve", "components", "--check")
    assert status == 1 and "dead end" in report
    assert lockedlab("solve", "lab", "--check")[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_students_file_is_solved_played_and_shuffled(lockedlab, tmp_path, encoding):
    file = tmp_path / "my game.py"
    file.write_bytes(GAME_FILE.replace("\n", "\r\n").encode(encoding))
    assert "loading" not in solve_and_play(lockedlab, file, "--shuffle", 1)


def test_a_bug_in_a_students_command_names_its_line_and_the_game_goes_on(lockedlab, tmp_path):
    file = tmp_path / "game.py"
    file.write_text(GAME_FILE, "utf-8")
    transcript = lockedlab("play", file, typed="boom\nn\n")[1]
    assert f"{file}, line 7: TypeError" in transcript and "[gallery]" in transcript


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef world(:\n", "line 2: SyntaxError"),
        ("def world():\n    return Wrld()\n", "line 2: NameError"),
        ("import no_such_thing\n", "line 1: ModuleNotFoundError"),
        ("raise SystemExit\n", "line 1: SystemExit"),
        ("def world():\n    pass\n", "return world"),
        ("def make_game():\n    pass\n", "return game"),
        ("", "defines no game"),
        (
            "from adventure import *\ndef world():\n    return WorldBuilder('a', 'b').build()\n",
            "line 3: the game starts in 'a', which is not a room",
        ),
    ],
)
def test_a_faulty_file_gets_its_name_line_and_fix(lockedlab, tmp_path, source, message):
    file = tmp_path / "game.py"
    file.write_text(source, "utf-8")
    status, output, error = lockedlab("play", file)
    assert (status, output) == (2, "")
    assert str(file) in error and message in error and "Traceback" not in error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mansoin"], "Did you mean 'mansion'?"),
        (["nowhere.py"], "there is no file nowhere.py"),
        (["components", "--shuffle", 1], "can't be shuffled"),
        (["lighthouse", "--shuffle", 1], "can't be shuffled"),
        (["lab", "--limit", 0], "1 or more"),
    ],
)
def test_a_world_that_cannot_be_opened_says_why(lockedlab, arguments, message):
    status, _, error = lockedlab("solve", *arguments)
    assert status == 2 and message in error


def test_the_example_in_the_authors_guide_does_what_the_guide_says(lockedlab, tmp_path):
    guide = (Path(__file__).parents[2] / "docs" / "worlds.md").read_text("utf-8")
    source, world_file, route = (
        re.search(f"```{language}\n(.*?)```", guide, re.DOTALL)[1]
        for language in ("python", "json", "text")
    )
    (tmp_path / "museum.py").write_text(source, "utf-8")
    (tmp_path / "world.json").write_text(world_file, "utf-8")
    assert solve_and_play(lockedlab, tmp_path / "museum.py") == route.splitlines()
    assert lockedlab("solve", tmp_path / "museum.py", "--check")[0] == 0
    assert solve_and_play(lockedlab, tmp_path) == ["get", "use", "n"]
