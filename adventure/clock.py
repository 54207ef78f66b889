"""Finding out whether a game's rules depend on the move count, by watching who compares it."""

from collections.abc import Callable
from typing import Any

from adventure.playable import Playable


def telling(name: str) -> Any:
    """Make a method that does what int's does, and notes that the number was consulted."""

    def method(self: "WatchedCount", *others: object) -> object:
        self.uses.append(name)
        return getattr(int, name)(self, *others)

    return method


class WatchedCount(int):
    """A number that notices when a rule consults it. Counting up and printing are not rules."""

    uses: list[str]

    def __add__(self, other: int) -> "WatchedCount":
        return watched(int.__add__(self, other), self.uses)

    __lt__, __le__, __gt__, __ge__ = map(telling, ["__lt__", "__le__", "__gt__", "__ge__"])
    __eq__, __ne__, __hash__ = map(telling, ["__eq__", "__ne__", "__hash__"])
    __sub__, __rsub__, __radd__ = map(telling, ["__sub__", "__rsub__", "__radd__"])
    __mul__, __rmul__, __mod__ = map(telling, ["__mul__", "__rmul__", "__mod__"])
    __truediv__, __floordiv__ = map(telling, ["__truediv__", "__floordiv__"])
    __bool__, __int__, __neg__ = map(telling, ["__bool__", "__int__", "__neg__"])
    __and__, __divmod__, __float__ = map(telling, ["__and__", "__divmod__", "__float__"])


def watched(number: int, uses: list[str]) -> WatchedCount:
    """Make a number that reports its uses to this list."""
    count = WatchedCount(number)
    count.uses = uses
    return count


def consults_the_clock(game: Playable, step: Callable[[], object]) -> bool:
    """Run a step of the game, and tell whether any rule looked at the move count."""
    uses: list[str] = []
    game.moves = watched(game.moves, uses)
    try:
        step()
        return bool(uses)
    finally:
        game.moves = int(game.moves)
