import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adventure import Game, InvalidSaveCodeError, Item, crc32, lab
from tests.adventure.mods import Knock, Timed, with_command
from tests.adventure.plays import play, played


def test_the_save_command_counts_itself():
    assert play(Game(), "go north, go east, take key, save")[3].endswith(" storeroom;key;-;4")


@pytest.mark.parametrize("code", ["office;key;office;7", "  Office ; KEY;office ;7\n"])
def test_a_code_that_describes_a_possible_state_loads(code):
    game = played(Game(), "take flashlight, n, enter 4719")
    assert game.handle(f"load {code}").startswith("Game loaded.\n[office]")
    assert (game.save_code(), game.moves) == ("office;key;office;7", 7)
    assert game.rooms["lobby"].is_locked and not game.rooms["storeroom"].items
    assert [item.name for item in game.rooms["lab"].items] == ["flashlight"]


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("office;key", "4 parts"),
        ("lab;-;-;3;3", "has 5"),
        ("attic;-;-;3", "no room called 'attic'"),
        ("attic;hammer;corridor;x", "'attic'"),
        ("storeroom;hammer;-;4", "no item called 'hammer'"),
        ("office;hammer;corridor;x", "'hammer'"),
        ("lab;key,key;-;4", "item 'key' is named twice"),
        ("lab;;-;4", "no item called ''"),
        ("lab;-;corridor;2", "'corridor' is among the unlocked rooms, but it has no lock"),
        ("office;-;corridor;x", "'corridor'"),
        ("lab;-;attic;2", "no such room"),
        ("lab;-;office,office;2", "room 'office' is named twice"),
        ("office;key;-;7", "'office', which is locked"),
        ("office;key;-;x", "which is locked"),
        *(
            (f"corridor;key;office;{moves}", "moves")
            for moves in ["four", "-5", "1_0", "²", "٣", ""]
        ),
        pytest.param("lab;-;-;" + "9" * 5000, "digits", id="endless moves"),
    ],
)
def test_a_refusal_names_the_first_part_at_fault_and_costs_only_its_move(code, fault):
    game = played(Game(), "take flashlight, n")
    with pytest.raises(InvalidSaveCodeError, match=fault):
        game.load(code)
    assert game.handle(f"load {code}").startswith("That code won't load")
    assert game.save_code() == "corridor;flashlight;-;3"


PARTS = st.sampled_from(["lab", "office", "key", "key, note", "office,lobby", "-", "7", "x", ""])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(parts=st.lists(PARTS, min_size=3, max_size=5))
def test_a_code_is_loaded_whole_or_leaves_the_game_as_it_was(parts):
    game = played(with_command("knock", Knock()), "knock, take flashlight, n")
    before = game.save_code(), game.state(), game.chart()
    try:
        game.load(";".join(parts))
    except InvalidSaveCodeError:
        assert (game.save_code(), game.state(), game.chart()) == before
    else:
        assert game.save_code() == ";".join(parts).replace(" ", "")


def test_a_checksum_is_a_fifth_part_that_load_demands():
    game = Game(checksum=crc32)
    assert game.save_code() == "lab;-;-;0;060ef2ab"
    for code, fault in [("lab;-;-;0", "missing"), ("lab;-;-;1;060ef2ab", "doesn't match")]:
        with pytest.raises(InvalidSaveCodeError, match=f"checksum.*{fault}"):
            game.load(code)
    assert play(game, "n, load LAB; - ;-;0; 060EF2AB")[1].startswith("Game loaded.")


@pytest.mark.parametrize("checksum", [len, str.upper, lambda text: "A  b"])
def test_any_function_of_the_text_serves_as_a_checksum(checksum):
    code = played(Game(checksum=checksum), "n").save_code()
    assert code == f"corridor;-;-;1;{checksum('corridor;-;-;1')}"
    assert played(Game(checksum=checksum), f"load {code}").current.name == "corridor"


@pytest.mark.parametrize(
    ("name", "is_plain"), [("Rubber Duck", True), ("a;b", False), ("-", False)]
)
def test_any_item_name_survives_a_save(name, is_plain):
    def world():
        world = lab()
        world.rooms["lab"].add_item(Item(name, ""))
        return world

    code = played(Game(world, crc32), f"take {name}").save_code()
    assert code.startswith("lab;") is is_plain
    assert played(Game(world, crc32), f"load {code}").has(name)


def test_a_subclass_with_settings_still_gets_plain_codes_and_keeps_its_settings():
    game = played(Timed(limit=5), "n")
    assert game.save_code() == "corridor;-;-;1"
    assert played(game, "load lab;-;-;5").is_over()
