"""A game's origin is how it stood before its first move. Restarts, saves and states build on it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from adventure.clock import consults_the_clock
from adventure.saving.bookmark import Bookmark
from adventure.saving.changes import Change, changes_since
from adventure.world import WorldFunction, build

if TYPE_CHECKING:
    from adventure.game import Game

# These change what the player reads, but not what the player can do.
ONLY_TEXT = {("game", "moves"), ("game._familiar", None), ("game._said", None)}
ANY_ORDER = ("inventory", "unlocked", "items")


class Origin:
    """Bookmarks a game at the last moment before it is played, when its set-up is complete."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.bookmark: Bookmark | None = None
        # A subclass may count before it calls super().handle(), so the first line comes here.
        vars(game)["handle"] = self.first_line

    def first_line(self, line: str) -> Any:
        """Stand in for the game's handle(), once."""
        self.mark()
        return type(self.game).handle(self.game, line)

    def mark(self) -> Bookmark:
        """Give the bookmark, making it now if there is none yet."""
        if vars(self.game).get("handle") == self.first_line:
            del vars(self.game)["handle"]
        if self.bookmark is None:
            self.prepare()
            self.bookmark = self.now()
        self.keep_commands()
        return self.bookmark

    def prepare(self) -> None:
        """Finish the set-up just before it is bookmarked."""

    def now(self) -> Bookmark:
        """Bookmark the game as it is now."""
        return Bookmark(self.game)

    def keep_commands(self) -> None:
        """Count the commands that were added since the first move as part of the set-up."""
        bookmark, commands = self.bookmark, self.game.commands
        if bookmark is not None and bookmark.saved["game.commands"] != commands:
            for word, command in commands.items():
                if id(command) not in bookmark.labels:
                    bookmark.add(f"game.commands.{word}", command)
            bookmark.saved["game.commands"] = dict(commands)

    def restore(self) -> None:
        """Take the game back."""
        self.mark().restore()

    def undoer(self) -> Callable[[], None]:
        """Give a function that brings back this very moment."""
        start = self.mark()
        origin, moment, now = dict(vars(self)), start.moment(), self.now()

        def undo() -> None:
            vars(self).update(origin)
            start.go_to(moment)  # for parts that the game has let go of since its origin
            now.restore()

        return undo

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Undo whatever the block did to the game, if it raises."""
        undo = self.undoer()
        try:
            yield
        except BaseException:
            undo()
            raise

    def changes(self) -> list[Change]:
        """List everything that has changed since the origin."""
        return changes_since(self.mark())

    def state(self) -> Hashable:
        """Give the changes that matter, with the move count only if the ending depends on it."""
        changes = changes_since(self.mark(), ignore=ONLY_TEXT)
        clock = self.game.moves if consults_the_clock(self.game, self.game.is_over) else None
        return (clock, *map(in_any_order, changes))


class WorldOrigin(Origin):
    """The origin of a game whose rooms come from a world function."""

    def __init__(self, game: "Game", world_function: WorldFunction) -> None:
        super().__init__(game)
        self.world_function = world_function

    def prepare(self) -> None:
        self.game.clues.look_for(self.game.world)
        self.game.clues.notice(self.game)

    def now(self) -> Bookmark:
        game = self.game
        return Bookmark(game, leave_out=[game.checksum, game.world.original, game.world.recipe])

    def restore(self) -> None:
        """Take the game back. A world that can't be rewound, as with a generator, is built anew."""
        super().restore()
        if any(not path.startswith("game.") or ".world." in path for path in self.mark().sealed):
            self.begin_in(self.world_function)

    def begin_in(self, world_function: WorldFunction) -> None:
        """Give a game that stands at its origin a fresh world, and make that the origin."""
        self.game._enter(build(world_function))
        self.world_function, self.bookmark = world_function, None
        self.mark()


def in_any_order(change: Change) -> Change:
    """Make the order in which things were picked up, unlocked or flagged count for nothing."""
    label, name, value = change
    if (name or label.rpartition(".")[2]) in ANY_ORDER and isinstance(value, tuple):
        return label, name, tuple(sorted(value, key=repr))
    if label == "game.flags":
        return label, name, frozenset(value)
    return change
