import pytest

from adventure import Door, Game, State, WorldBuilder, WorldError
from tests.adventure.plays import play, played

OPEN, CLOSED, LOCKED = State
# The reply and the new state for each verb and state, where the key is in the backpack.
WITH_KEY = {
    ("open", OPEN): ("The X is already open.", OPEN),
    ("open", CLOSED): ("You open the X.", OPEN),
    ("open", LOCKED): ("You unlock the X with the key. You open the X.", OPEN),
    ("close", OPEN): ("You close the X.", CLOSED),
    ("close", CLOSED): ("The X is already closed.", CLOSED),
    ("close", LOCKED): ("The X is already closed, and locked too.", LOCKED),
    ("lock", OPEN): ("You close the X. You lock the X with the key.", LOCKED),
    ("lock", CLOSED): ("You lock the X with the key.", LOCKED),
    ("lock", LOCKED): ("The X is already locked.", LOCKED),
    ("unlock", OPEN): ("The X is open, and not locked.", OPEN),
    ("unlock", CLOSED): ("The X is closed, and not locked.", CLOSED),
    ("unlock", LOCKED): ("You unlock the X with the key.", CLOSED),
    ("listen", OPEN): ("The X is open, and all is quiet.", OPEN),
    ("listen", CLOSED): ("You put an ear to the X. Not a sound.", CLOSED),
    ("listen", LOCKED): ("You put an ear to the X. Not a sound.", LOCKED),
    ("break", OPEN): ("No need for force: the X isn't locked.", OPEN),
    ("break", CLOSED): ("No need for force: the X isn't locked.", CLOSED),
    ("break", LOCKED): ("You throw yourself at the X. Only your shoulder gives.", LOCKED),
}
WRONG_KEY = WITH_KEY | {
    ("open", LOCKED): ("The X is locked. You have no key that fits.", LOCKED),
    ("lock", OPEN): ("You can't lock the X. You have no key that fits.", OPEN),
    ("lock", CLOSED): ("You can't lock the X. You have no key that fits.", CLOSED),
    ("unlock", LOCKED): ("You can't unlock the X. You have no key that fits.", LOCKED),
}
NO_LOCK = WITH_KEY | {
    **{(v, s): ("The X has no lock.", s) for v in ("lock", "unlock") for s in (OPEN, CLOSED)},
    ("open", LOCKED): ("The X is locked. There is no keyhole.", LOCKED),
    ("unlock", LOCKED): ("You can't unlock the X. There is no keyhole.", LOCKED),
}
TABLES = {"key": WITH_KEY, "other key": WRONG_KEY, None: NO_LOCK}


def house(state=CLOSED, key=None, start="hall", more=lambda builder: None, **door):
    builder = WorldBuilder(start, goal="roof")
    builder.room("hall", "A hall.", exits={"north": "study", "east": "yard"})
    builder.room("study", "A study.", exits={"south": "hall"})
    builder.room("yard", "A yard.")
    builder.room("roof", "A roof.")
    builder.door("oak door", ("hall", "study"), state, key, **door)
    builder.container("chest", "hall", state, key)
    builder.item("key", "A key.", at="backpack")
    builder.item("other key", "A key.", at="roof")
    builder.item("coin", "A coin.", at="chest")
    more(builder)
    return Game(builder.build)


@pytest.mark.parametrize("key", TABLES)
@pytest.mark.parametrize(
    ("side", "name"), [("hall", "oak door"), ("study", "oak door"), ("hall", "chest")]
)
def test_every_verb_answers_in_every_state_from_both_sides(side, name, key):
    for (verb, state), (reply, after) in TABLES[key].items():
        game = house(state, key, side)
        assert game.handle(f"{verb} {name}").splitlines()[0] == reply.replace("X", name)
        if name == "chest":
            assert game.current.containers[0].state is after
        else:
            assert f"(north) is {after.value}." in game.rooms["hall"].describe()
            assert f"(south) is {after.value}." in game.rooms["study"].describe()


@pytest.mark.parametrize(("side", "way", "other"), [("hall", "n", "study"), ("study", "s", "hall")])
@pytest.mark.parametrize("key", TABLES)
@pytest.mark.parametrize("state", State)
def test_walking_into_a_door_takes_the_steps_that_open_would(state, key, side, way, other):
    game = house(state, key, side)
    reply, after = TABLES[key]["open", state]
    first_line = game.handle(way).splitlines()[0]
    assert first_line == (
        f"[{other}] A {other}." if state is OPEN else reply.replace("X", "oak door")
    )
    assert game.current.name == (other if after is OPEN else side)


def test_what_a_closed_container_holds_cannot_be_seen_or_taken():
    game = house()
    assert "coin" not in game.handle("look") + " ".join(game.options())
    assert game.handle("take coin") == "There is no coin here."
    assert game.handle("open chest").endswith("In it: coin.")
    assert played(game, "take coin").has("coin")
    assert game.handle("take chest") == "The chest won't budge."


def test_put_needs_a_carried_item_and_an_open_container():
    game = house()
    lines = "put key, put coin in chest, put key in chest, put key in oak door, put key in hat"
    assert play(game, lines) == [
        "Put what in what? Say: put ITEM in CONTAINER.",
        "You have no coin in your backpack.",
        "The chest is closed. Open it first.",
        "The oak door can't hold anything.",
        "You see no door or container called 'hat' here.",
    ]
    assert play(game, "open chest, put key into chest")[1] == "You put the key in the chest."
    assert not game.has("key") and "In it: coin, key." in game.handle("look")


def test_with_two_doors_open_door_asks_which():
    game = house(more=lambda builder: builder.door("gate", ("hall", "yard")))
    assert game.handle("open door") == "Which one: the oak door or the gate?"
    assert play(game, "open east door, open oak") == [
        "You open the gate.",
        "You open the oak door.",
    ]
    assert house().handle("open door") == "You open the oak door."


def test_two_doors_of_one_name_are_told_apart_by_direction():
    game = house(more=lambda builder: builder.door("oak door", ("hall", "yard")))
    assert game.handle("open oak door") == "Which one: the north oak door or the east oak door?"
    assert "open east oak door" in game.options()
    assert game.handle("open east oak door") == "You open the oak door."


def test_a_one_way_door_has_no_other_side():
    game = house(more=lambda builder: builder.door("gate", ("yard", "hall")))
    assert game.handle("e") == "You open the gate.\n[yard] A yard.\nExits: none"
    assert game.handle("close gate").startswith("You see no door")


def test_an_author_gives_a_door_its_own_answers():
    game = house(answers={"listen": "Snoring.", "break": lambda game: f"Ow, {game.moves}."})
    assert play(game, "listen at oak door, break oak door") == ["Snoring.", "Ow, 2."]


def test_keys_and_codes_work_on_doors_and_containers_as_on_rooms():
    game = house(LOCKED, "key", more=lambda builder: builder.lock("chest", code="12"))
    assert play(game, "use key, open chest, enter 12, lock chest") == [
        "The key turns. The oak door is unlocked.",
        "The chest is locked. Its keypad wants you to enter a code.",
        "The keypad blinks green. The chest is unlocked.",
        "You lock the chest with the keypad.",
    ]
    assert game.current.doors["north"].state is CLOSED


@pytest.mark.parametrize("verb", ["open", "close", "lock", "unlock", "listen", "break"])
def test_a_door_verb_without_its_argument_asks_for_it(verb):
    assert house().handle(verb).endswith("what?")


def test_a_door_has_one_of_three_states():
    with pytest.raises(WorldError, match="'open', 'closed' or 'locked', not 'ajar'"):
        Door("door", "ajar")
