"""The lighthouse: a world of doors and containers."""

from adventure.builder import WorldBuilder
from adventure.game import Game
from adventure.lock import State
from adventure.world import World


def lighthouse() -> World:
    """Get through doors, a crate and a chest to light the lamp."""
    tower = WorldBuilder(
        start="kitchen",
        goal="lantern",
        intro="A storm is rising, the keeper is ashore, and the lamp is out. Reach the lantern.",
    )
    tower.room(
        "kitchen",
        "Rain rattles the window. Someone is muttering behind the oak door: you could listen.",
        short="The kitchen, and the muttering oak door.",
        exits={"north": "stairs", "west": "pantry"},
    )
    tower.room(
        "pantry",
        "Tins, coal dust, and a crate so rotten that a kick would break it.",
        short="The pantry.",
        exits={"east": "kitchen"},
    )
    tower.room(
        "stairs",
        "Steps wind up to a hatch. A parrot on a sea chest shuts its beak as you come in.",
        short="The stairs. The parrot only talks when it thinks that it is alone.",
        exits={"south": "kitchen", "up": "lantern", "chute": "pantry"},
    )
    tower.room("lantern", "You throw the switch. Far out, a ship turns away from the rocks.")

    tower.door("pantry door", between=("kitchen", "pantry"))
    tower.door(
        "oak door",
        between=("kitchen", "stairs"),
        state="locked",
        key="iron key",
        answers={"listen": eavesdrop, "break": "It was a ship once, and has met worse than you."},
    )
    tower.door("coal flap", between=("stairs", "pantry"), state="open")
    tower.door(
        "hatch",
        between=("stairs", "lantern"),
        state="locked",
        key="brass key",
        answers={"listen": "The wind, screaming."},
    )
    tower.container("crate", at="pantry", state="locked", answers={"break": kick_crate})
    tower.container("sea chest", at="stairs")
    tower.lock("sea chest", code="1887", learnt_when="heard the parrot")

    tower.item("iron key", "It is as long as your hand.", at="crate")
    tower.item("brass key", "Its label says HATCH.", at="sea chest")

    tower.guard("stairs", "up", no_draught)
    tower.guard("stairs", "chute", not_locked_out)
    tower.synonym("kick", "break")
    tower.synonym("shut", "close")
    tower.synonym("u", "up")
    return tower.build()


def eavesdrop(game: Game) -> str | None:
    """A door's own answer. None leaves the reply to the usual command."""
    if game.current.name != "kitchen":
        return None
    game.flags["heard the parrot"] = True
    return 'A parrot is reciting: "Sea chest! One, eight, eight, seven! Don\'t tell!"'


def kick_crate(game: Game) -> str | None:
    """The crate is nailed shut, so force is the only key."""
    crate = game.current.containers[0]
    if crate.state is not State.LOCKED:
        return None
    crate.latch.state = State.OPEN
    return f"The nails give way. {crate.describe()}"


def no_draught(game: Game) -> bool:
    """Refuse the climb while the oak door stands open."""
    if game.current.doors["south"].state is State.OPEN:
        game.say("The gale roars in through the open oak door and blows you off the steps.")
        return False
    return True


def not_locked_out(game: Game) -> bool:
    """Keep the player from the one dead end: down the chute, with the key left upstairs."""
    if game.current.doors["south"].state is State.LOCKED and not game.has("iron key"):
        game.say("Not without the iron key: you would never get back up here.")
        return False
    return True
