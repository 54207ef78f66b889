"""The grate: a small cave, written with the world builder."""

from adventure.builder import WorldBuilder
from adventure.game import Game
from adventure.item import Item
from adventure.world import World


def grate() -> World:
    """Find the ferry's fare in the cave under the grate."""
    cave = WorldBuilder(
        start="hollow",
        goal="ferry",
        intro="The last ferry leaves at dusk, and your pockets are empty.",
    )
    cave.room(
        "hollow", describe_hollow, short=describe_hollow, exits={"north": "path", "west": "tunnel"}
    )
    cave.room(
        "path",
        "A muddy path between a hut and the river, where a ferrywoman is trimming her nails.",
        short="The muddy path.",
        exits={"north": "ferry", "south": "hollow", "east": "hut"},
    )
    cave.room(
        "hut",
        "A caver's hut. Chalked on the wall: TOADS HATE BELLS.",
        short="The caver's hut.",
        exits={"west": "path"},
    )
    cave.room(
        "tunnel",
        "Glow-worms hang from the roof like a second night sky.",
        short="The glow-worm tunnel.",
        exits={"east": "hollow", "west": "brink"},
    )
    cave.room("brink", describe_brink, exits={"east": "tunnel", "down": "pool"})
    cave.room(
        "pool",
        "Black water, perfectly still. The end of the rope dangles far out of reach.",
        short="The black pool.",
        exits={"south": "grotto"},
    )
    cave.room("grotto", describe_grotto, exits={"north": "pool", "xyzzy": "hut"})
    cave.room("ferry", "The bank slides away, and the first stars come out.")

    cave.item("rope", "Ten metres, and only a little frayed.", at="hut")
    cave.item("bell", "It once hung on a goat. You could ring it.", at="tunnel")

    cave.guard("hollow", "west", grate_is_open)
    cave.guard("brink", "down", rope_is_tied)
    cave.guard("grotto", "xyzzy", magic)
    cave.guard("path", "north", ferrywoman)

    cave.action("open grate", open_grate, at="hollow")
    cave.action("tie rope", tie_rope, at="brink")
    cave.action("ring bell", startle_toad, at="grotto")
    cave.action("take toad", "It weighs as much as you do.", at="grotto")
    cave.action("ring bell", ring_bell)

    cave.synonym("lift", "open")
    cave.synonym("use rope", "tie rope")
    cave.synonym("use bell", "ring bell")
    cave.synonym("d", "down")
    return cave.build()


def describe_hollow(game: Game) -> str:
    """A description that depends on the state of the game."""
    if game.flags.get("grate open"):
        return "A hollow in the ground. The grate stands open, and cold air pours from the tunnel."
    return "A hollow in the ground. A path leads north. To the west, a rusty grate bars a tunnel."


def grate_is_open(game: Game) -> bool:
    """A guard: it may say something, and it allows or refuses."""
    if game.flags.get("grate open"):
        return True
    game.say("The grate is shut. Perhaps you could open it.")
    return False


def open_grate(game: Game) -> str:
    """An action: it changes the game and returns the reply."""
    if game.flags.get("grate open"):
        return "The grate is already open."
    game.flags["grate open"] = True
    return "The grate swings up with a shriek."


def describe_brink(game: Game) -> str:
    """Show the ring, with or without the rope."""
    if game.flags.get("rope tied"):
        return "The floor ends at a pit. Your rope hangs from the iron ring."
    return "The floor ends at a pit. You could tie something to the iron ring at its edge."


def tie_rope(game: Game) -> str:
    """Leave the rope hanging at the brink."""
    if game.flags.get("rope tied"):
        return "The knot is holding."
    if not game.has("rope"):
        return "You have no rope."
    game.inventory[:] = [item for item in game.inventory if item.name != "rope"]
    game.flags["rope tied"] = True
    return "You tie the rope to the ring and toss its end into the pit."


def rope_is_tied(game: Game) -> bool:
    """Speak either way: a guard can also comment on an exit that it allows."""
    tied = bool(game.flags.get("rope tied"))
    game.say("You climb down, and fall the last bit." if tied else "It is too far to jump.")
    return tied


def describe_grotto(game: Game) -> str:
    """Show the toad until it has gone."""
    toad = "" if game.flags.get("toad gone") else " A vast toad squats on something shiny."
    return f"Crystals spell a word across the wall: XYZZY.{toad}"


def startle_toad(game: Game) -> str | None:
    """A room's action. It returns None to pass the line on to the world's."""
    if game.flags.get("toad gone") or not game.has("bell"):
        return None
    game.flags["toad gone"] = True
    game.current.add_item(Item("pearl", "Big as an egg, and still warm from the toad."))
    return "Clonk! The toad gives you one look and flops away. It was sitting on a pearl."


def ring_bell(game: Game) -> str:
    """The world's answer, for when no room has a better one."""
    return "Clonk. Nothing stirs." if game.has("bell") else "You have no bell."


def magic(game: Game) -> bool:
    """Always allow, with a flourish."""
    game.say("The cave folds up like a map.")
    return True


def ferrywoman(game: Game) -> bool:
    """Take nobody across for free."""
    paid = game.has("pearl")
    game.say('"That will do nicely."' if paid else '"No fare, no ferry. I do like pearls."')
    return paid
