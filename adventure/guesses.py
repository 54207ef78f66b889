"""What to try with a command that doesn't list its own arguments."""

import re
from types import CodeType
from typing import TYPE_CHECKING

from adventure.words import names

if TYPE_CHECKING:
    from adventure.commands import Command
    from adventure.game import Game

SHORT_PHRASE = re.compile(r"[a-z0-9]+( [a-z0-9]+){0,2}")


def guess_arguments(command: "Command", game: "Game") -> list[str]:
    """Guess: nothing, each thing in sight, each exit, and the words that execute() looks for."""
    room = game.current
    things = names([*game.inventory, *room.visible_items(), *room.openables()])
    words = phrases_in(getattr(command.execute, "__code__", None))
    return list(dict.fromkeys(["", *things, *room.exits, *sorted(words)]))


def phrases_in(value: object) -> set[str]:
    """Find the short lower-case strings in compiled code, such as `argument == "lever"`."""
    if isinstance(value, CodeType):
        value = value.co_consts
    if isinstance(value, tuple | frozenset):
        return {phrase for part in value for phrase in phrases_in(part)}
    return {value} if isinstance(value, str) and SHORT_PHRASE.fullmatch(value) else set()
