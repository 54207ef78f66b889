"""Judges a student's own game by playing it, whatever its theme."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from adventure import CannotSaveError, Game, InvalidSaveCodeError, Room, check_world, solve
from adventure.parser import parse
from adventure.solving.checkup import rooms_without
from adventure.words import tidy
from adventure.worlds.catalogue import WORLD_FUNCTIONS
from lockedlab.tutor.checks import Test
from lockedlab.tutor.failure import Mistake
from lockedlab.tutor.values import indent

FEWEST_ROOMS = 6
SHORTEST_TEXT = 10  # characters, in a room's description or a guard's reason
MOST_STATES = 500  # well inside a check's time, so a failing one ends with its own message
STATES_BEFORE_WALKTHROUGH = 200  # still enough to find a short cut round the puzzles
USE_FLAGS = "Keep whatever changes in game.flags, not in a variable outside your functions."
IF_SKIPPED = (
    "If the solver skips a puzzle that you did build, look for an exit that leads round it, or "
    "for a fact that is left over from an earlier game because it isn't kept in game.flags."
)


def description_of(room: Room, game: Game) -> str:
    """A room's text, as a player who stood there at the start would read it."""
    if not callable(room.description):
        return tidy(str(room.description))
    here, game.current = game.current, room
    try:
        return tidy(str(room.description(game)))
    finally:
        game.current = here


def shipped_descriptions() -> set[str]:
    """The texts of the rooms that come with the course."""
    games = map(Game, WORLD_FUNCTIONS.values())
    return {description_of(room, game) for game in games for room in game.rooms.values()}


def play(game: Game, lines: Iterable[str]) -> Game:
    """Type these lines, and give the game back."""
    for line in lines:
        game.handle(line)
    return game


def facts(game: Game) -> dict[str, object]:
    """What a save must bring back. Replies are left out, as an author may vary them by chance."""
    chart = game.chart()
    return {
        "the room": chart.here,
        "the backpack": sorted(chart.backpack),
        "the move count": game.moves,
        "game.flags": game.flags,
        "the locks": [thing.latch.state.value for thing in game.world.lockables()],
        "the items lying about": [sorted(place.items) for place in chart.places],
    }


class Playtest:
    """Making one demands rooms of the author's own. Each method demands one thing more."""

    def __init__(self, test: Test, make_game: Callable[[], Game]) -> None:
        self._test = test
        self._make_game = make_game
        game = self._new_game()
        test.require(
            self._new_game() is not game,
            "make_game() gives the same game twice.",
            "Make the Game inside make_game(), so that each player gets a fresh one.",
        )
        self._demand_own_rooms(game)

    def _new_game(self) -> Game:
        made = self._test.call(self._make_game)
        made.satisfies(
            lambda game: isinstance(game, Game),
            "a Game",
            why="Make it with game = Game(your_world_function), and end with `return game`.",
        )
        game: Game = made.value
        return game

    def _demand_own_rooms(self, game: Game) -> None:
        shipped = shipped_descriptions()
        texts = {name: description_of(room, game) for name, room in game.rooms.items()}
        copied = [name for name, text in texts.items() if text in shipped]
        bare = [name for name, text in texts.items() if len(text) < SHORTEST_TEXT]
        own = [name for name in texts if name not in copied + bare]
        evidence = [f"Rooms that count: {', '.join(own) or 'none'}"]
        if copied:
            evidence.append(f"Described as in the course's own worlds: {', '.join(copied)}")
        if bare:
            evidence.append(f"With hardly a description: {', '.join(bare)}")
        self._test.require(
            len(own) >= FEWEST_ROOMS,
            indent(evidence),
            f"Write at least {FEWEST_ROOMS} rooms of your own, each with a description of "
            f"{SHORTEST_TEXT} characters or more. The other checks wait for this one.",
        )

    def winning_route(self) -> list[str]:
        """Demand that the solver wins, led by a walkthrough if need be, and give its commands."""
        game = self._new_game()
        walkthrough = getattr(game, "walkthrough", None)
        limit = MOST_STATES if walkthrough is None else STATES_BEFORE_WALKTHROUGH
        verdict = solve(game, limit, shortest=False)
        if verdict.outcome == "gave up" and walkthrough is not None:
            return self._route_among(self._winning_moves(walkthrough))
        if verdict.outcome == "impossible":
            raise Mistake(
                indent(str(check_world(self._new_game(), MOST_STATES)).splitlines()),
                "The solver can't win your game, and above is what the world check found. Does "
                "each guard return True once the player may pass? If you can win the game by "
                "hand, list what your command accepts in its arguments() method, "
                "and give each code a clue with learnt_from.",
            )
        self._test.require(
            verdict.solved,
            indent(str(verdict).splitlines()),
            "The solver found no win in time. Run check_world(make_game(), limit=1000), and let no "
            "counter grow for ever. If the game is just big, win it by hand and list your moves in "
            'make_game(), above its return: game.walkthrough = ["take key", "go north", ...]',
        )
        self._test.require(
            verdict.route,
            "The game is won before the first move.",
            "Choose a goal that the player has yet to reach.",
        )
        return verdict.route

    def _route_among(self, moves: list[str]) -> list[str]:
        """Search again with only these moves to choose from, which leaves far fewer states."""
        game, options = self._new_game(), list(dict.fromkeys(moves))
        game.options = lambda: options  # type: ignore[method-assign]
        verdict = solve(game, MOST_STATES, shortest=False)
        self._test.require(
            verdict.solved,
            indent(str(verdict).splitlines()),
            "The solver finds no win even with the moves of game.walkthrough. Leave out those that "
            "a win doesn't need, and give each code a clue with learnt_from.",
        )
        return verdict.route

    def _winning_moves(self, walkthrough: Any) -> list[str]:
        """Demand that the author's moves win, and give them up to the winning one."""
        self._test.that("game.walkthrough", walkthrough).satisfies(
            lambda lines: isinstance(lines, list | tuple) and {*map(type, lines)} == {str},
            "a list of moves",
            why='Write each move as a string of its own: ["take key", "go north"].',
        )
        game, transcript = self._new_game(), []
        for count, line in enumerate(walkthrough, start=1):
            reply = str(game.handle(line)).partition("\n")[0]
            transcript.append(f"{line}: {reply}")
            if game.is_won():
                return list(walkthrough[:count])
        raise Mistake(
            indent(transcript),
            "The solver gave up, and game.walkthrough doesn't win. Find the first reply above "
            "that you didn't expect. Is a move missing there, or at the end?",
        )

    def has_a_joined_map(self) -> None:
        """Demand that exits lead to every room, or that the winning play gets there otherwise."""
        game = self._new_game()
        joined = rooms_without(game.chart(), None)
        if joined != set(game.rooms):
            for line in self.winning_route():
                joined |= rooms_without(play(game, [line]).chart(), None)
        self._test.require(
            joined >= set(game.rooms),
            f"No exit leads from the start to: {', '.join(sorted(set(game.rooms) - joined))}",
            "An exit goes one way only. Name each room in the exits of a neighbour.",
        )

    def has_a_lock(self) -> None:
        """Demand that the winning play opens something that was locked."""
        route, game = self.winning_route(), self._new_game()
        locked, opened = set(), False
        for line in route:
            locked |= {thing for thing in game.world.lockables() if thing.latch.is_locked}
            game.handle(line)
            opened = opened or any(not thing.latch.is_locked for thing in locked)
        self._test.require(
            opened,
            _won_by(route),
            "That play opens no lock. Lock a room, a door or a container that the player can't "
            f"do without.\n{IF_SKIPPED}",
        )

    def has_a_guard(self) -> None:
        """Demand a guard that refuses with a reason during the winning play, and also allows."""
        route = self.winning_route()
        answers: dict[str, set[str]] = {}
        for step in range(len(route)):
            # Asking a guard may change the game, so each step gets a new one.
            for place, answer in _ask_guards(play(self._new_game(), route[:step])):
                answers.setdefault(place, set()).add(answer)
            if any({"allows", "explains"} <= said for said in answers.values()):
                return
        found = [f"The guard on {place} {_fault_of(said)}." for place, said in answers.items()]
        raise Mistake(
            "\n".join([_won_by(route), "", *(found or ["No exit has a guard."])]),
            "Put a guard on an exit that the player needs. Until they have found or done "
            "something, it gives a sentence to game.say() and returns False. From then on it "
            f"returns True.\n{IF_SKIPPED}",
        )

    def has_a_command(self) -> None:
        """Demand that the win needs a command of the author's, and that each move gets a reply."""
        route, game = self.winning_route(), self._new_game()
        usual, playing = [], self._test.play(game)
        for line in route:
            if not _is_authors(game, line):
                usual.append(line)
            elif line != route[0]:
                self._test.play(self._new_game()).type(line, why="A refusal is a reply too.")
            playing.type(line, why="A command returns its reply, as text.")
        self._test.require(
            not play(self._new_game(), usual).is_won(),
            _won_by(usual),
            "That play needs no command of yours. Add one with game.add_command(), and let a guard "
            f"or the goal depend on what it does. {USE_FLAGS}",
        )

    def restores_saves(self, every_move: bool = False) -> None:
        """Demand that a save from half-way, or from each move, can be played on in a new game."""
        route = self.winning_route()
        for step in range(len(route)) if every_move else [len(route) // 2]:
            saved, loaded = play(self._new_game(), route[:step]), self._new_game()
            moment = f"The game was saved after: {', '.join(route[:step]) or 'no moves'}"
            try:
                loaded.load(saved.save_code())
            except (CannotSaveError, InvalidSaveCodeError) as error:
                raise Mistake(
                    f"{moment}\n\n{indent([f'{type(error).__name__}: {error}'])}",
                    "The save fails. make_game() must build the same world each time, and "
                    "game.flags should hold plain values such as numbers, text, True and False.",
                ) from None
            lost = [name for name, value in facts(saved).items() if facts(loaded)[name] != value]
            if not (lost or play(loaded, route[step:]).is_won()):
                lost = ["the rest of the play, which no longer wins"]
            self._test.require(
                not lost,
                f"{moment}\nIn a new game that loads the code, this differs: {', '.join(lost)}",
                f"The save doesn't bring everything back. {USE_FLAGS}",
            )


def _won_by(route: list[str]) -> str:
    return f"The solver wins like this: {', '.join(route)}"


def _ask_guards(game: Game) -> Iterator[tuple[str, str]]:
    """Each guard's place, and whether it 'allows', 'refuses', or refuses and 'explains'."""
    for room in game.rooms.values():
        game.current = room
        for way, guard in list(room.guards.items()):
            try:
                allows = guard(game)
            except Exception:  # it may rely on what a player does on the way to it
                continue
            refusal = "explains" if len(game.heard()) >= SHORTEST_TEXT else "refuses"
            yield f"the {way} exit of {room.name!r}", "allows" if allows else refusal


def _fault_of(answers: set[str]) -> str:
    if "allows" not in answers:
        return "never lets the player through"
    if "refuses" in answers:
        return (
            f"refuses without saying why in {SHORTEST_TEXT} characters or more "
            "(use game.say, not print)"
        )
    return "always lets the player through"


def _is_authors(game: Game, line: str) -> bool:
    """Is this line answered by an action, or by a command that the package didn't write?"""
    verb, argument = parse(game, line)
    if f"{verb} {argument}".strip() in {*game.current.actions, *game.world.actions}:
        return True
    return verb in game.commands and not game.commands[verb].execute.__module__.startswith(
        "adventure."
    )
