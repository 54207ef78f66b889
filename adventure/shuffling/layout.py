"""Moving the rooms and the start."""

from adventure.shuffling.dice import Dice
from adventure.world import World


def shuffle_layout(world: World, dice: Dice) -> None:
    """Keep the shape of the map, and let rooms swap places on it."""
    rooms = list(world.rooms.values())
    # Guards and doors belong to their exits, so the rooms at both ends stay, as keypads do.
    fixed = {room for room in rooms if room.is_code_lock or room.name == world.goal}
    for room in rooms:
        for way in [*room.guards, *room.doors]:
            fixed |= {room, room.exits[way]}
    movable = [room for room in rooms if room not in fixed]
    successor = {room: room for room in fixed} | dict(
        zip(movable, dice.shuffled(movable), strict=True)
    )
    exits = {successor[room]: room.exits for room in rooms}
    for room in rooms:
        room.exits = {way: successor[target] for way, target in exits[room].items()}


def shuffle_start(world: World, dice: Dice) -> None:
    """Start in any room that is neither locked nor the goal."""
    rooms = [
        room for room in world.rooms.values() if not room.is_locked and room.name != world.goal
    ]
    if rooms:
        world.start = dice.choice(rooms).name
