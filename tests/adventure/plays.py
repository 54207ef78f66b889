"""What the tests of the game share."""

import random

from adventure import Item, Room, World

WIN = (
    "go north, go west, go east, take key, go west, use key, go west, take note, go east, "
    "go north, enter 1234, enter 4719, go north"
)


def play(game, lines):
    """Type the comma-separated lines, and give the replies."""
    return [game.handle(line) for line in lines.split(", ")]


def played(game, lines):
    play(game, lines)
    return game


def random_line(game, dice):
    """Mostly a line worth trying, and sometimes any verb with any word in sight."""
    if game.options() and dice.random() < 0.8:
        return dice.choice(game.options())
    verbs = [verb for verb in game.verbs() if verb != "save"]
    return f"{dice.choice(verbs)} {dice.choice(['', *game.opening().split()])}"


def join(one, direction, other, back):
    one.add_exit(direction, other)
    other.add_exit(back, one)


def random_world(seed, size, locks):
    """Give a world function: a tree with a few more passages, and keys dropped anywhere."""

    def world():
        dice = random.Random(seed)
        rooms = [Room(f"room {number}", "Bare.") for number in range(size)]
        pairs = [(number, dice.randrange(number)) for number in range(1, size)]
        pairs += [dice.sample(range(size), 2) for _ in range(dice.randrange(3))]
        for one, other in pairs:
            join(rooms[one], f"to {other}", rooms[other], f"to {one}")
        for number in dice.sample(range(1, size), locks):
            rooms[number].lock_with_key(f"key {number}")
            dice.choice(rooms).add_item(Item(f"key {number}", "A key."))
        return World(rooms, rooms[0], rooms[-1])

    return world
