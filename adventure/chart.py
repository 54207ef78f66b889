"""A chart is a game's map as plain facts, ready to be drawn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Barrier:
    """Something in the way: a lock, a door or a guard."""

    kind: str  # "key", "code", "door" or "guard"
    state: str  # "locked", "closed" or "open"
    key: str | None = None  # the name of the item that fits it


@dataclass(frozen=True)
class Place:
    """A room, what lies in it, and the lock on the room itself."""

    name: str
    items: tuple[str, ...] = ()
    barrier: Barrier | None = None


@dataclass(frozen=True)
class Passage:
    """One way from a room to another. Most have a twin that leads back."""

    source: str
    direction: str
    target: str
    command: str  # what the player types to take it
    barrier: Barrier | None = None


@dataclass(frozen=True)
class Chart:
    """The whole world at one moment."""

    places: tuple[Place, ...]
    passages: tuple[Passage, ...]
    start: str
    here: str
    goal: str | None = None
    backpack: tuple[str, ...] = ()
