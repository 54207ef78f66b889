"""Small tools for the words that players type and read."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Protocol, TypeVar

COMPASS = ("north", "south", "east", "west")


class Named(Protocol):
    """Anything with a name: a room, an item, a door."""

    name: str


Thing = TypeVar("Thing", bound=Named)


def tidy(text: str) -> str:
    """Make the text lower case, with single spaces between its words."""
    return " ".join(text.lower().split())


def find(name: str, things: Iterable[Thing]) -> Thing | None:
    """Give the first thing with this name, in any letter case, or None."""
    wanted = tidy(name)
    for thing in things:
        if tidy(thing.name) == wanted:
            return thing
    return None


def names(things: Iterable[Named]) -> list[str]:
    """List the names of some things."""
    return [thing.name for thing in things]


def in_compass_order(directions: Iterable[str]) -> list[str]:
    """Put north, south, east and west first, and leave the others in their order."""
    return sorted(directions, key=lambda way: COMPASS.index(way) if way in COMPASS else 4)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Suggest the closest choice, as a sentence to add to a message, or give ''."""
    near = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def count(number: int, noun: str) -> str:
    """Write '1 move' or '2 moves'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def paragraph(*lines: str) -> str:
    """Join the lines that are not empty."""
    return "\n".join(line for line in lines if line)
