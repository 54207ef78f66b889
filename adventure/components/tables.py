"""The component game's data. Everything is known by its id: its position in an array."""

from dataclasses import dataclass

DIRECTIONS = {"n": "north", "s": "south", "e": "east", "w": "west"}


@dataclass
class Description:
    """A short name and a long text."""

    name: str
    text: str


@dataclass
class ItemRow:
    """An item is no more than the id of its description."""

    description: int


@dataclass
class RoomRow:
    """A description, up to four doors by direction, and at most one item."""

    description: int
    doors: dict[str, int]
    item: int | None


@dataclass
class DoorRow:
    """One direction of a passage. The way back is another door, with a lock of its own."""

    description: int
    target: int


@dataclass
class Player:
    """A room to stand in, and at most one item."""

    room: int
    item: int | None


@dataclass
class Tables:
    """A whole world. A door is locked exactly while `locks` has an entry for it."""

    descriptions: list[Description]
    items: list[ItemRow]
    rooms: list[RoomRow]
    doors: list[DoorRow]
    locks: dict[int, int]  # from a door's id to the id of the item that unlocks it
    player: Player
    goal: int
    intro: str = ""

    def name_of(self, row: ItemRow | RoomRow | DoorRow) -> str:
        """Give the short name of an item, a room or a door."""
        return self.descriptions[row.description].name
