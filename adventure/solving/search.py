"""Breadth-first search: try every command in every state, the nearest states first."""

import heapq
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial

from adventure.chart import Chart
from adventure.clock import consults_the_clock
from adventure.playable import Playable
from adventure.saving.bookmark import Bookmark, Moment


@dataclass(eq=False)
class Node:
    """A state of the game, and the way by which the search first got there."""

    parent: "Node | None"
    line: str
    depth: int
    room: str
    won: bool
    over: bool
    # The rooms seen, items held and barriers opened on the way here.
    feats: frozenset[tuple[str, ...]]
    moment: Moment
    sources: list["Node"] = field(default_factory=list)

    def route(self) -> list[str]:
        """List the commands that lead here."""
        lines, node = [], self
        while node.parent is not None:
            lines.append(node.line)
            node = node.parent
        return lines[::-1]


class ClockMatters(Exception):
    """A rule looked at the move count, so states that differ only in that are not the same."""


class Search:
    """One search of one game. A greedy one tries the most feats and the fullest backpack first."""

    def __init__(self, game: Playable, start: Bookmark, timed: bool, greedy: bool) -> None:
        self.game = game
        self.start = start
        self.timed = timed
        self.greedy = greedy
        self.is_complete = False
        self.nodes: dict[Hashable, Node] = {}
        self.queue: list[tuple[tuple[int, ...], int, int, Node]] = []

    def explore(self, tries: int) -> Iterator[Node]:
        """Give each state as it is found, until there are no more or the tries are used up."""
        self.start.restore()
        yield self.add(self.state(), None, "")
        while self.queue:
            node = heapq.heappop(self.queue)[-1]
            self.go_to(node)
            moves, reached = self.game.moves, node
            for line in self.game.options():
                if tries == 0:
                    return
                tries -= 1
                if reached is node and not self.start.sealed:
                    self.game.moves = moves  # the last line changed nothing else
                else:
                    self.go_to(node)
                if consults_the_clock(self.game, partial(self.play, line)) and not self.timed:
                    raise ClockMatters
                state = self.state()
                if state in self.nodes:
                    self.nodes[state].sources.append(node)
                else:
                    yield self.add(state, node, line)
                reached = self.nodes[state]
        self.is_complete = True

    def play(self, line: str) -> None:
        """Make one move, and ask all that a rule could hang on the move count."""
        self.game.handle(line)
        self.game.is_won()
        self.game.is_over()

    def state(self) -> Hashable:
        """Give what makes this state differ from others. A command can be learnt in play."""
        commands = len(getattr(self.game, "commands", ()))
        return self.game.state(), commands, self.game.moves if self.timed else None

    def go_to(self, node: Node) -> None:
        """Put the game in a node's state: by its bookmark if it can be, or else by replaying."""
        if self.start.sealed:
            self.game.restart()
            for line in node.route():
                self.game.handle(line)
        else:
            self.start.go_to(node.moment)

    def add(self, state: Hashable, parent: Node | None, line: str) -> Node:
        """Note the state that the game is in, and queue it unless the game has ended."""
        chart, won = self.game.chart(), self.game.is_won()
        feats = feats_in(chart) | (parent.feats if parent else frozenset())
        depth = parent.depth + 1 if parent else 0
        over = won or self.game.is_over()
        node = Node(parent, line, depth, chart.here, won, over, feats, self.start.moment())
        node.sources += [parent] if parent else []
        self.nodes[state] = node
        if not over:
            rank = (-len(feats), -len(chart.backpack)) if self.greedy else ()
            heapq.heappush(self.queue, (rank, depth, len(self.nodes), node))
        return node


def feats_in(chart: Chart) -> frozenset[tuple[str, ...]]:
    """Give the room that the player is in, what they hold, and what stands open."""
    feats: list[tuple[str, ...]] = [("room", chart.here)]
    feats += [("item", name) for name in chart.backpack]
    feats += [("lock", p.name) for p in chart.places if p.barrier and p.barrier.state == "open"]
    doors = [way for way in chart.passages if way.barrier and way.barrier.state == "open"]
    return frozenset(feats + [("door", way.source, way.direction) for way in doors])
