"""Checks a game by playing it, and names the first move that goes wrong."""

from collections.abc import Callable
from typing import Any, NoReturn

from adventure import Game
from adventure.watchdog import EndlessLoop
from adventure.words import names
from lockedlab.tutor import slips as common
from lockedlab.tutor.capture import Printed
from lockedlab.tutor.errors import explain
from lockedlab.tutor.failure import Mistake
from lockedlab.tutor.outcome import Slips, foreseen, mentions, with_prints
from lockedlab.tutor.values import indent, row, same, side_by_side


def _room(game: Any) -> Any:
    """Any game's chart tells, but a `Game` can say so without surveying its whole world."""
    return game.current.name if isinstance(game, Game) else game.chart().here


def _backpack(game: Any) -> list[str]:
    return sorted(names(game.inventory) if isinstance(game, Game) else game.chart().backpack)


# What `Play.type` can demand of the game after a move: the label, and how to read it.
FACTS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "room": ("the player's room", _room),
    "backpack": ("the backpack", _backpack),
    "moves": ("game.moves", lambda game: game.moves),
    "won": ("game.is_won()", lambda game: game.is_won()),
    "over": ("game.is_over()", lambda game: game.is_over()),
}
LONGEST_COLUMN = 24


class Play:
    """A game under test. With a twin, it must answer as the twin does unless told otherwise."""

    def __init__(self, game: Any, twin: Any, printed: Printed, check_file: str) -> None:
        self.game = game
        self._twin = twin
        self._printed = printed
        self._check_file = check_file
        self._lines: list[str] = []
        self._last_printed = ""

    def type(
        self,
        *lines: str,
        reply: str | None = None,
        says: str = "",
        never: str = "",
        then: str = "",
        why: str = "",
        slips: Slips = (),
        **facts: Any,
    ) -> str:
        """Type lines, and return the last reply. The demands are about the last line.

        `reply` is the exact reply and `says` a part of it; with either, the twin sits the move
        out. `then` is one more line after the twin's reply, and `never` must not be in the reply.
        The facts are `room`, `backpack`, `moves`, `won` and `over`.
        """
        for line in lines[:-1]:
            self.type(line, why=why)
        got = self._send(lines[-1])
        if reply is None and not says and self._twin is not None:
            reply = self._twin.handle(lines[-1]) + (f"\n{then}" if then else "")
            facts = {name: FACTS[name][1](self._twin) for name in ("room", "backpack")} | facts
        if reply is not None and not same(got, reply):
            self._fail(side_by_side(got, reply), self._cause(got, reply, why, slips))
        if not mentions(got, says):
            wanted = f"a reply with {says!r} in it" if says else "a reply, as text"
            self._fail([f"expected  {wanted}", *row("got", got)], self._cause(got, "", why, slips))
        if never and mentions(got, never):
            unwanted = [f"expected  a reply without {never!r}", *row("got", got)]
            self._fail(unwanted, why or "The task doesn't ask for those words at this point.")
        for name, expected in facts.items():
            label, read = FACTS[name]
            self.expect(
                label, read(self.game), sorted(expected) if name == "backpack" else expected, why
            )
        return str(got)

    def expect(self, label: str, actual: Any, expected: Any, why: str = "") -> None:
        """Demand something of the state that the last move left."""
        if not same(actual, expected):
            cause = why or "The reply is right, but the game is not left as the task says."
            if callable(actual):
                cause = common.near_miss(actual, expected) or cause
            self._fail([f"afterwards, {label}:", *side_by_side(actual, expected)], cause)

    def _send(self, line: str) -> Any:
        self._lines.append(line)
        self._printed.take()
        try:
            got = getattr(self.game, "handle", self.game)(line)
        except (Exception, EndlessLoop, SystemExit) as error:
            raise explain(error, self._check_file, self._table(["stopped"])) from None
        self._last_printed = self._printed.take()
        return got

    def _cause(self, got: Any, expected: str, why: str, slips: Slips) -> str:
        if advice := foreseen(got, slips):
            return advice
        if got is None:
            return self._no_reply()
        return common.near_miss(got, expected) or why or common.last_resort(got, expected)

    def _no_reply(self) -> str:
        if not hasattr(self.game, "handle"):
            return common.no_result(getattr(self.game, "__name__", "function"), self._last_printed)
        method = "handle" if self.game.handle.__module__ == "__main__" else "execute"
        if self._last_printed:
            return common.no_result(method, self._last_printed)
        return (
            f"Your {method}() returned None. Does every way through it end in a `return`? "
            f"A call to super().{method}(...) needs one in front of it too."
        )

    def _table(self, verdict: list[str]) -> str:
        if not self._lines:
            return f"Before the first move:\n\n{indent(verdict)}"
        shown = [line if line.strip() == line and line else repr(line) for line in self._lines]
        width = min(max(map(len, shown)), LONGEST_COLUMN)
        *earlier, last = (f"{i:>2}  {line:<{width}}   " for i, line in enumerate(shown, 1))
        rows = [line + "ok" for line in earlier]
        # The verdict goes below its move, as long replies need the whole width.
        rows += [last.rstrip(), *(" " * 6 + line for line in verdict)]
        return f"Move {len(shown)} of this play goes wrong.\n\n{indent(rows)}"

    def _fail(self, verdict: list[str], cause: str) -> NoReturn:
        raise Mistake(with_prints(self._table(verdict), self._last_printed), cause)
