"""Gives each room a square on a grid, following the compass wherever the exits allow."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from adventure.chart import Chart

Square = tuple[int, int]  # column, row
Neighbours = dict[str, list[tuple[str, Square | None]]]

COMPASS: dict[str, Square] = {
    "north": (0, -1),
    "south": (0, 1),
    "east": (1, 0),
    "west": (-1, 0),
    "northeast": (1, -1),
    "northwest": (-1, -1),
    "southeast": (1, 1),
    "southwest": (-1, 1),
}
SLOPES: dict[str, Square] = {"up": (0, -1), "down": (0, 1)}


def lay_out(chart: Chart) -> dict[str, Square]:
    """Place every room. Rooms joined by compass exits form a wing, which is placed whole."""
    level = neighbours(chart, COMPASS)
    sloping = neighbours(chart, COMPASS | SLOPES)
    squares: dict[str, Square] = {}
    taken: set[Square] = set()
    placed: list[str] = []

    def attach(room: str, near: Square, step: Square | None) -> None:
        wing = grow_wing(room, level, squares)
        for column, row in around(near, step):
            moved = {name: (column + x, row + y) for name, (x, y) in wing.items()}
            if taken.isdisjoint(moved.values()):
                squares.update(moved)
                taken.update(moved.values())
                placed.extend(moved)
                return

    for first in [chart.start, *(place.name for place in chart.places)]:
        if first not in squares:
            placed.clear()
            attach(first, (0, 0), (0, 0))
            for room in placed:  # the list grows as wings are attached
                for other, step in sloping[room]:
                    if other not in squares:
                        attach(other, squares[room], step)
    return squares


def neighbours(chart: Chart, steps: dict[str, Square]) -> Neighbours:
    """For each room, the rooms that it is joined to either way, and where they should lie."""
    found: Neighbours = defaultdict(list)
    for passage in chart.passages:
        found[passage.source].append((passage.target, steps.get(passage.direction)))
    for passage in chart.passages:
        step = steps.get(passage.direction)
        found[passage.target].append((passage.source, step and (-step[0], -step[1])))
    return found


def grow_wing(first: str, level: Neighbours, placed: dict[str, Square]) -> dict[str, Square]:
    """Spread out from one room along the compass exits that lead to free squares."""
    wing = {first: (0, 0)}
    taken = {(0, 0)}
    rooms = [first]
    for room in rooms:
        for other, step in level[room]:
            if step and other not in wing and other not in placed:
                square = (wing[room][0] + step[0], wing[room][1] + step[1])
                if square not in taken:
                    wing[other] = square
                    taken.add(square)
                    rooms.append(other)
    return wing


def around(centre: Square, step: Square | None) -> Iterator[Square]:
    """Every square, nearest to the centre first, and of those the ones in the step's direction."""
    across, down = step or (1, 0)
    yield centre[0] + across, centre[1] + down
    for distance in count(1):
        edge = range(-distance, distance + 1)
        ring = {(x, y) for x in edge for y in (-distance, distance)}
        ring |= {(y, x) for x, y in ring}
        ranked = sorted((-(x * across + y * down), abs(x) + abs(y), -x, y) for x, y in ring)
        for _, _, minus_x, y in ranked:
            yield centre[0] - minus_x, centre[1] + y
