"""What the player has learnt about codes. Anyone may type any code; the solver waits for clues."""

from typing import TYPE_CHECKING

from adventure.lock import Lock
from adventure.world import World

if TYPE_CHECKING:
    from adventure.game import Game


class Clues:
    """The clues of a world, and which of them the player has come across."""

    def __init__(self) -> None:
        self.wanted: tuple[str, ...] = ()
        self.found: set[str] = set()
        self.knows_every_code = False

    def look_for(self, world: World) -> None:
        """Collect every lock's clues. A code with none is learnt where it is spelt out."""
        locks = [thing.latch for thing in world.lockables()]
        for lock in locks:
            if lock.code and not lock.clues:
                lock.clues = tuple(world.mentions(lock.code)[:1])
        self.wanted = tuple(clue for lock in locks for clue in lock.clues)

    def notice(self, game: "Game") -> None:
        """Remember the clues that the player has in front of them."""
        self.found.update(clue for clue in self.wanted if is_at_hand(clue, game))

    def give_away(self, lock: Lock, game: "Game") -> bool:
        """Has the player come across every clue to this lock's code?"""
        seen = [clue in self.found or is_at_hand(clue, game) for clue in lock.clues]
        return self.knows_every_code or (bool(seen) and all(seen))


def is_at_hand(clue: str, game: "Game") -> bool:
    """Is the clue the current room, a flag that is set, or an item in the backpack?"""
    return game.current.name == clue or bool(game.flags.get(clue)) or game.has(clue)
