"""The mansion: fourteen rooms, made to be shuffled."""

from adventure.builder import WorldBuilder
from adventure.world import World

# No description says where its room lies, so each stays true in a shuffled layout.
ROOMS = {
    "hall": "A stuffed bear holds out a tray for your visiting card.",
    "parlour": "Dust sheets cover the chairs. One of them is snoring.",
    "library": "Ten thousand books, all about moths.",
    "study": "A portrait of your aunt. Its frame says: born in 1931.",
    "gallery": "The ancestors follow you with their eyes, and one with his ears.",
    "ballroom": "The chandelier still sways to a waltz.",
    "conservatory": "Something green has eaten the piano.",
    "dining room": "The table is laid for thirteen.",
    "kitchen": "Copper pans hang in order of size, like a family.",
    "scullery": "A tap drips into a century of washing-up.",
    "nursery": "The rocking horse has just stopped rocking.",
    "observatory": "The telescope points at the neighbours.",
    "strongroom": "Steel walls, and a doormat that says GO AWAY.",
    "vault": "Shelves of gold, and a card: I knew you would manage, dear.",
}

# Each row is a room, a direction, and the room that lies that way.
PASSAGES = [
    ("hall", "west", "parlour"),
    ("hall", "east", "dining room"),
    ("hall", "north", "gallery"),
    ("parlour", "north", "library"),
    ("library", "west", "study"),
    ("library", "east", "gallery"),
    ("dining room", "east", "kitchen"),
    ("kitchen", "north", "scullery"),
    ("gallery", "east", "nursery"),
    ("gallery", "north", "ballroom"),
    ("ballroom", "west", "conservatory"),
    ("ballroom", "east", "observatory"),
    ("ballroom", "north", "strongroom"),
    ("strongroom", "north", "vault"),
]
WAY_BACK = {"north": "south", "east": "west", "west": "east"}


def mansion() -> World:
    """Reach your late aunt's vault. Made for --shuffle."""
    house = WorldBuilder(
        start="hall",
        goal="vault",
        intro="Your aunt left you everything in her vault, provided that you can get in.",
    )
    exits: dict[str, dict[str, str]] = {name: {} for name in ROOMS}
    for room, direction, neighbour in PASSAGES:
        exits[room][direction] = neighbour
        exits[neighbour][WAY_BACK[direction]] = room
    for name, description in ROOMS.items():
        house.room(name, description, exits=exits[name])

    house.item("will", "It says: the code is the year of my birth, backwards.", at="observatory")
    house.item("copper key", "It smells of soap.", at="scullery")
    house.item("silver key", "It is cold as a fish.", at="study")
    house.item("glass key", "You can hardly see it.", at="conservatory")
    house.item("tiny key", "It might wind a toy. It might not.", at="nursery")

    house.lock("study", key="copper key")
    house.lock("ballroom", key="silver key")
    house.lock("observatory", key="glass key")
    house.lock("vault", key="tiny key")
    house.lock("strongroom", code="1391", learnt_from=["will", "study"])
    return house.build()
