"""The locked lab: five rooms, one key and one code."""

from adventure.item import Item
from adventure.room import Room
from adventure.world import World


def lab() -> World:
    """Escape from the lab before morning."""
    lab = Room("lab", "Benches, beakers and one humming fridge. Everyone else has gone home.")
    corridor = Room("corridor", "A long, dim hallway. At its north end a keypad glows.")
    storeroom = Room(
        "storeroom", "Boxes to the ceiling. A calendar says: stocktaking is on October 19."
    )
    office = Room("office", "A desk, a dead plant and a mug of very cold coffee.")
    lobby = Room("lobby", "Glass doors slide apart, and the night air smells of rain.")

    lab.add_exit("north", corridor)
    corridor.add_exit("south", lab)
    corridor.add_exit("east", storeroom)
    storeroom.add_exit("west", corridor)
    corridor.add_exit("west", office)
    office.add_exit("east", corridor)
    corridor.add_exit("north", lobby)
    lobby.add_exit("south", corridor)

    lab.add_item(Item("flashlight", "It is dented, but it works."))
    storeroom.add_item(Item("key", "It is small and brass, worn smooth by years of use."))
    office.add_item(Item("note", "It says: the code is 47, then the day of the stocktaking."))

    office.lock_with_key("key")
    lobby.lock_with_code("4719", learnt_from="note")

    world = World([lab, corridor, storeroom, office, lobby], start="lab", goal="lobby")
    world.intro = "You nodded off at your bench, and the building locked itself. Reach the lobby."
    world.clues_on_the_way["lobby"] = ("storeroom",)
    return world
