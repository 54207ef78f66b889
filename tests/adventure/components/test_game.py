from adventure import COMPONENTS_FILE, ComponentGame, solve
from tests.adventure.plays import play, played


def test_the_walkthrough_wins():
    lines = COMPONENTS_FILE.with_name("submarine-walkthrough.txt").read_text("utf-8").split()
    game = played(ComponentGame(), ", ".join(lines))
    assert (game.is_won(), game.moves) == (True, len(lines))
    assert game.handle("s") == "The game is over."


def test_get_swaps_and_says_so():
    assert play(ComponentGame(), "item, get, get, n, w, get, item")[::5] == [
        "Your hands are empty.",
        "You pick up the token. You leave the captain's card in its place.",
    ]


def test_a_used_key_vanishes_and_only_its_own_door_stays_unlocked():
    game = ComponentGame()
    game.tables.locks[7] = 1
    assert play(game, "n, e, use, w, get, e, use")[1:3] == [
        "The oily turnstile is locked.",
        "You hold nothing to use.",
    ]
    assert game.tables.player.item is None and set(game.tables.locks) == {4, 7, 8, 10}
    assert play(game, "e, w, get, use")[1::2] == [
        "The gangway is locked.",
        "The gangway unlocks, and the crank is gone.",
    ]


def test_long_texts_come_at_first_sight_and_on_look():
    _, first, _, again, look = play(ComponentGame(), "n, w, e, w, look")
    assert again == "[galley]\nYou see: token.\ne: gangway.\nw: pink turnstile (locked)."
    assert first == look and all(text in first for text in ("Soup", "gives it back", "sweets"))


def test_known_words_cost_a_move_and_unknown_ones_are_free():
    game = ComponentGame()
    assert play(game, "s, gett, , GO north")[1].endswith("Did you mean 'get'?")
    assert (game.moves, game.chart().here) == (2, "control room")


def test_save_and_load_work_as_commands():
    code = play(ComponentGame(), "get, n, save")[2].split()[-1]
    game = ComponentGame()
    assert "start with 'v2:'" in game.handle("load lab;-;-;0")
    assert "checksum" in game.handle(f"load {code}0")
    assert game.handle(f"load {code}").startswith("Game loaded.\n[control room]")
    assert (game.moves, game.chart().backpack) == (3, ("captain's card",))


def test_an_added_system_is_kept_by_a_restart_and_tried_by_the_solver():
    game = played(ComponentGame(), "get")
    game.add_command("blast", lambda game: game.tables.locks.clear() or "Boom.")
    game.restart()
    assert len(solve(game).route) == 4 and len(game.tables.locks) == 4
