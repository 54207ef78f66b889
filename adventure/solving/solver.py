"""Running a search on a game, and turning what it found into a verdict."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from adventure.chart import Chart
from adventure.errors import WorldError
from adventure.game import Game
from adventure.playable import Playable
from adventure.saving.bookmark import Bookmark
from adventure.solving.search import ClockMatters, Node, Search
from adventure.solving.verdict import TRIES_PER_STATE, DeadEnd, Layer, Verdict
from adventure.world import WorldFunction

MOST_STATES = 20_000
STATES_IN_A_HURRY = 2_000
# A state of a huge world takes longer to look at, so such a world gets fewer of them.
MOST_STATES_TIMES_ROOMS = 400_000


def solve(
    game: Playable | WorldFunction,
    limit: int | None = None,
    *,
    knows_codes: bool = False,
    shortest: bool = True,
    dead_ends: bool = False,
) -> Verdict:
    """Find a way to win from where the game stands, and leave the game as it is."""
    game = as_playable(game)
    limit = state_limit(game, limit)
    with borrowed(game, knows_codes) as start:
        nodes, complete = run(
            game, start, limit, "end" if dead_ends else "win", greedy=not (shortest or dead_ends)
        )
        verdict = judge(nodes, complete, limit, game.chart(), dead_ends)
        verdict.is_shortest = shortest or dead_ends
        if verdict.outcome == "gave up" and verdict.is_shortest:
            hurried, _ = run(game, start, min(limit, STATES_IN_A_HURRY), "win", greedy=True)
            if hurried[-1].won:
                verdict = Verdict(
                    "solved", verdict.states, limit, hurried[-1].route(), is_shortest=False
                )
        if start.sealed and verdict.outcome == "impossible":
            verdict = unsure(
                verdict, f"It can't tell states apart by what is in {start.sealed[0]}."
            )
        if verdict.solved and not wins(game, start, verdict.route):
            verdict = unsure(
                verdict, "A route that won once lost the next time. Is it down to chance?"
            )
        verdict.notes += notes_on_codes(game, knows_codes)
    return verdict


def search_layers(game: Playable | WorldFunction, limit: int | None = None) -> Iterator[Layer]:
    """Give the search as it spreads, a move at a time, up to the first layer with a win."""
    game = as_playable(game)
    with borrowed(game) as start:
        nodes, _ = run(game, start, state_limit(game, limit), "layer")
    reached: dict[str, None] = {}
    for depth, group in groupby(nodes, key=lambda node: node.depth):
        layer = list(group)
        rooms = dict.fromkeys(node.room for node in layer)
        reached.update(rooms)
        yield Layer(depth, len(layer), tuple(rooms), tuple(reached), any(n.won for n in layer))


def as_playable(game: Playable | WorldFunction) -> Playable:
    """Take a game as it is, and make one from a world function or a class of game."""
    if isinstance(game, type):
        game = game()
    if callable(game):
        return Game(game)
    if not hasattr(game, "options"):
        raise WorldError(
            f"the solver needs a game or a world function, not a {type(game).__name__}."
        )
    return game


def state_limit(game: Playable, limit: int | None) -> int:
    """Give the limit that was asked for, or one that suits the size of the world."""
    if limit is not None and limit < 1:
        raise ValueError(f"the limit is a number of states, so it is 1 or more, not {limit}.")
    return limit or max(1, min(MOST_STATES, MOST_STATES_TIMES_ROOMS // len(game.chart().places)))


@contextmanager
def borrowed(game: Playable, knows_codes: bool = False) -> Iterator[Bookmark]:
    """Lend a game to the search, with a bookmark of where it starts, and then put it back."""
    game.state()
    start = before = Bookmark(game)
    if before.sealed and game.moves:
        raise WorldError(
            f"the solver can't rewind {before.sealed[0]} to the middle of a game. Restart it first."
        )
    try:
        if knows_codes and isinstance(game, Game):
            game.clues.knows_every_code = True
            start = Bookmark(game)
        yield start
    finally:
        if before.sealed:
            game.restart()
        else:
            before.restore()


def run(
    game: Playable, start: Bookmark, limit: int, until: str, greedy: bool = False
) -> tuple[list[Node], bool]:
    """Search until a 'win', a winning 'layer' or the 'end'. Give the states, and if that is all."""
    timed = False
    while True:
        nodes: list[Node] = []
        winning_depth = None
        search = Search(game, start, timed, greedy)
        try:
            for node in search.explore(tries=limit * TRIES_PER_STATE):
                if until == "layer" and winning_depth not in (None, node.depth):
                    break
                nodes.append(node)
                winning_depth = node.depth if node.won else winning_depth
                if len(nodes) > limit or (node.won and until == "win"):
                    break
            return nodes, search.is_complete
        except ClockMatters:
            timed = True
        finally:
            start.restore()


def judge(
    nodes: list[Node], complete: bool, limit: int, chart: Chart, wants_dead_ends: bool
) -> Verdict:
    """Give the verdict on the states that a search found."""
    winners = [node for node in nodes if node.won]
    outcome = "solved" if winners else "impossible" if complete else "gave up"
    verdict = Verdict(outcome, min(len(nodes), limit), limit, winners[0].route() if winners else [])
    if complete and (wants_dead_ends or not winners):
        feats = {feat for node in nodes for feat in node.feats}
        barriers = [place.barrier for place in chart.places] + [w.barrier for w in chart.passages]
        keys = {barrier.key for barrier in barriers if barrier and barrier.state == "locked"}
        verdict.rooms_out_of_reach = [p.name for p in chart.places if ("room", p.name) not in feats]
        verdict.keys_out_of_reach = sorted(k for k in keys if k and ("item", k) not in feats)
    if complete and wants_dead_ends:
        verdict.dead_ends = find_dead_ends(nodes, winners)
    return verdict


def find_dead_ends(nodes: list[Node], winners: list[Node]) -> list[DeadEnd]:
    """Walk back from the wins. Give the shortest route for each way of leaving those states."""
    hopeful, queue = set(winners), list(winners)
    for node in queue:
        for source in node.sources:
            if source not in hopeful:
                hopeful.add(source)
                queue.append(source)
    found: dict[tuple[str, str], DeadEnd] = {}
    for node in nodes:
        if node.parent in hopeful and node not in hopeful and not node.over:
            found.setdefault((node.parent.room, node.line), DeadEnd(node.route(), node.room))
    return list(found.values())


def unsure(verdict: Verdict, why: str) -> Verdict:
    """Withdraw a verdict that can't be trusted."""
    return Verdict("gave up", verdict.states, verdict.limit, doubt=why)


def wins(game: Playable, start: Bookmark, route: list[str]) -> bool:
    """Replay a route from the start, to be sure of it."""
    if start.sealed:
        game.restart()
    for line in route:
        game.handle(line)
    return game.is_won()


def notes_on_codes(game: Playable, knows_codes: bool) -> list[str]:
    """Say what the verdict assumes about codes, if the game has any."""
    things = game.world.lockables() if isinstance(game, Game) else []
    keypads = [thing for thing in things if thing.latch.code]
    if keypads and knows_codes:
        return ["This is for a player who knows every code beforehand."]
    notes = ["This is for a player who uses a code only after learning it."] if keypads else []
    return notes + [
        f"Nothing gives away the code of the {thing.name}: name its clue with learnt_from."
        for thing in keypads
        if not thing.latch.clues
    ]
