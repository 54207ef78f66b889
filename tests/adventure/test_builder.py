import pytest

from adventure import Game, Item, WorldBuilder, WorldError
from tests.adventure.plays import play, played


def two_rooms(goal="end"):
    builder = WorldBuilder("corridor", goal)
    builder.room("corridor", "Long.", short="Short.", exits={"east": "storeroom", "xyzzy": "end"})
    builder.room("storeroom", lambda game: f"Move {game.moves}.", exits={"west": "corridor"})
    builder.room("end", "Done.")
    builder.item("key", "Brass.", at="corridor")
    return builder


def headlines(game, lines):
    return [reply.splitlines()[0] for reply in play(game, lines)]


def test_a_description_is_short_on_later_visits_and_can_depend_on_the_game():
    assert headlines(Game(two_rooms().build), "e, w, look, e") == [
        "[storeroom] Move 1.",
        "[corridor] Short.",
        "[corridor] Long.",
        "[storeroom] Move 4.",
    ]


def test_any_word_can_be_an_exit():
    game = Game(two_rooms().build)
    assert play(game, "e, xyzzy")[1] == "You can't go xyzzy from here."
    assert played(game, "w, XYZZY").is_won()


def test_a_guard_may_speak_and_allows_or_refuses():
    def guard(game):
        game.say("Halt!")
        return game.has("key")

    builder = two_rooms()
    builder.guard("corridor", "east", guard)
    builder.guard("corridor", "xyzzy", lambda game: False)
    replies = play(Game(builder.build), "e, xyzzy, take key, e")
    assert replies[:2] == ["Halt!", "Something stops you."]
    assert replies[3].startswith("Halt!\n[storeroom]")


def test_a_line_is_translated_then_offered_to_the_room_the_world_and_the_commands():
    builder = two_rooms()
    builder.synonym("grab", "take")
    builder.synonym("make music", "sing song")
    builder.action("sing song", "It echoes.", at="storeroom")
    builder.action("sing song", "La.")
    builder.action("take key", lambda game: "Hot!" if game.moves < 3 else None, at="corridor")
    game = Game(builder.build)
    assert play(game, "make music, grab key, grab key") == [
        "La.",
        "Hot!",
        "You pick up the key. Brass.",
    ]
    assert play(game, "e, make music, sing, sing opera")[1:] == [
        "It echoes.",
        "Sing what?",
        "That does nothing here.",
    ]
    assert game.moves == 7


def test_a_goal_can_be_a_function():
    game = Game(two_rooms(goal=lambda game: game.has("key")).build)
    assert not game.is_won() and played(game, "take key").is_won()


def test_a_key_given_as_an_item_may_turn_up_later():
    builder, key = two_rooms(), Item("gem", "Red.")
    builder.lock("end", key=key)
    builder.action("dig", lambda game: game.inventory.append(key) or "A gem!")
    assert played(Game(builder.build), "dig, use gem, xyzzy").is_won()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda b: b.room("hall", "", exits={"east": "storerom"}),
            "the east exit of 'hall' leads to 'storerom', which is not a room. "
            "Did you mean 'storeroom'?",
        ),
        (lambda b: b.room("end", ""), "two rooms are called 'end'"),
        (lambda b: b.room("hall", "", {"east": "end"}), "exits={"),
        (lambda b: b.item("cup", "", at="coridor"), "Did you mean 'corridor'?"),
        (lambda b: b.item("Key", "", at="end"), "two items"),
        (lambda b: b.lock("end", key="kye"), "Did you mean 'key'?"),
        (lambda b: b.lock("ned", key="key"), "Did you mean 'end'?"),
        (lambda b: b.lock("end"), "either key=... or code=..."),
        (lambda b: b.lock("end", code="1", learnt_from="kye"), "Did you mean 'key'?"),
        (lambda b: b.door("gate", ("end", "storeroom")), "no exit joins them"),
        (lambda b: b.door("gate", "end"), "needs two rooms"),
        (lambda b: b.door("gate", ("end", "corridor"), key="hat"), "Choose from: key."),
        (lambda b: b.door("gate", ("end", "corridor"), answers={"lisen": ""}), "'listen'?"),
        (lambda b: [b.door(name, ("end", "corridor")) for name in "ab"], "has two doors"),
        (lambda b: b.container("box", at="ned"), "Did you mean 'end'?"),
        (lambda b: b.container("end", at="end"), "is taken"),
        (lambda b: b.guard("corridor", "eats", bool), "Did you mean 'east'?"),
        (lambda b: b.guard("corridor", "east", True), "don't call it"),
        (lambda b: [b.guard("corridor", "east", guard) for guard in (bool, len)], "its second"),
        (lambda b: b.action("dig", "No.", at="ned"), "Did you mean 'end'?"),
        (lambda b: b.action("dig", None), "a reply or a function"),
        (lambda b: setattr(b, "goal", "ned"), "the goal is 'ned'"),
    ],
)
def test_building_checks_every_reference(mistake, message):
    builder = two_rooms()
    with pytest.raises(WorldError) as caught:
        mistake(builder)
        builder.build()
    assert message in str(caught.value)
