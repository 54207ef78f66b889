import json

import pytest

from adventure import COMPONENTS_FILE, WorldError, read_tables

TEXT = COMPONENTS_FILE.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    (tmp_path / "world.json").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert read_tables(tmp_path) == read_tables(COMPONENTS_FILE)


def test_a_field_for_a_new_component_is_left_alone(tmp_path):
    (tmp_path / "world.json").write_text(TEXT.replace(": 8}", ': 8, "weight": 2}'), "utf-8")
    assert read_tables(tmp_path) == read_tables(COMPONENTS_FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"target": 6',
            '"target": 7',
            "doors[10] has 7 as its 'target', which is no id in 'rooms'",
        ),
        ('"target": 6', '"target": -1', "Use a whole number from 0 to 6."),
        ('"target": 6', '"target": true', "doors[10] has true"),
        ('"target": 6', '"traget": 6', "doors[10] has the unknown field 'traget'. Did you mean"),
        ('{"n": 0}, "item"', '{"n": 0}, "Item"', "rooms[0] has the unknown field 'Item'"),
        ('{"n": 0}', '{"up": 0}', "rooms[0].doors has the direction 'up'. Use 'n'"),
        ('{"n": 0}', '{"n": 0, "n": 1}', "'n' is given twice"),
        ('{"n": 0}', '{"n": 1}', "rooms[1] has the door 1, as rooms[0] does"),
        ('{"n": 0}', "[0]", "rooms[0].doors must be an object"),
        ('"room": 0, "item": null', '"room": 0, "item": 1', "player has the item 1, as rooms[4]"),
        ('{"door": 6,', '{"door": 4,', "locks[1] has the door 4, as locks[0] does"),
        ('"name": "galley"', '"name": "bunks"', "rooms[2] has the name 'bunks'"),
        ('"name": "galley"', '"name": 3', "descriptions[2] has 3 as its 'name'. Write some text"),
        (',\n  "goal": 6', "", "has no 'goal'. Add it"),
        ('"format": 1', '"format": 2', "Write the number 1"),
        ('"format": 1,', '"format": 1', "line 3, column 3 is not JSON"),
        ("Soup", "Soup\udce9", "not UTF-8"),
        pytest.param(TEXT, "", "it is empty", id="empty"),
        pytest.param(TEXT, "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(TEXT, json.dumps(json.loads(TEXT) | {"items": 3}), "a list", id="no list"),
    ],
)
def test_a_faulty_file_gets_its_name_the_entry_and_the_fix(tmp_path, old, new, message):
    path = tmp_path / "mine.json"
    path.write_bytes(TEXT.replace(old, new).encode("utf-8", "surrogateescape"))
    with pytest.raises(WorldError) as caught:
        read_tables(path)
    assert str(caught.value).startswith(f"{path}: ") and message in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(WorldError, match="world.json: it can't be read"):
        read_tables(tmp_path)
