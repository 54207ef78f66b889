"""A game's origin is how it stood before its first move. Restarts, saves and states build on it."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from adventure.clock import consults_the_clock
from adventure.saving.bookmark import Bookmark
from adventure.saving.changes import Change, changes_since
from adventure.words import names
from adventure.world import WorldFunction, build

if TYPE_CHECKING:
    from adventure.game import Game

# These change what the player reads, but not what the player can do.
ONLY_TEXT = {("game", "moves"), ("game._familiar", None), ("game._said", None)}
ANY_ORDER = ("inventory", "unlocked", "items")


class Origin:
    """Bookmarks a game at the last moment before it is played, when its set-up is complete."""

    def __init__(self, game: "Game", world_function: WorldFunction) -> None:
        self.game = game
        self.world_function = world_function
        self.bookmark: Bookmark | None = None
        # A subclass may count before it calls super().handle(), so the first line comes here.
        vars(game)["handle"] = self.first_line

    def first_line(self, line: str) -> str:
        """Stand in for the game's handle(), once."""
        self.mark()
        return type(self.game).handle(self.game, line)

    def mark(self) -> Bookmark:
        """Give the bookmark, making it now if there is none yet."""
        if vars(self.game).get("handle") == self.first_line:
            del vars(self.game)["handle"]
            self.bookmark = None
        if self.bookmark is None:
            self.game.clues.look_for(self.game.world)
            self.game.clues.notice(self.game)
            self.bookmark = self.now()
        self.keep_commands()
        return self.bookmark

    def now(self) -> Bookmark:
        """Bookmark the game as it is now."""
        game = self.game
        return Bookmark(game, leave_out=[game.checksum, game.world.original, game.world.recipe])

    def keep_commands(self) -> None:
        """Count the commands that were added since the first move as part of the set-up."""
        bookmark, commands = self.bookmark, self.game.commands
        if bookmark is not None and bookmark.saved["game.commands"] != commands:
            for word, command in commands.items():
                if id(command) not in bookmark.labels:
                    bookmark.add(f"game.commands.{word}", command)
            bookmark.saved["game.commands"] = dict(commands)

    def restore(self) -> None:
        """Take the game back. What a bookmark can't rewind, such as a generator, is built anew."""
        bookmark = self.mark()
        bookmark.restore()
        if any(not label.startswith("game.") or ".world." in label for label in bookmark.sealed):
            self.begin_in(self.world_function)

    def begin_in(self, world_function: WorldFunction) -> None:
        """Give a game that stands at its origin a fresh world, and make that the origin."""
        self.game._enter(build(world_function))
        self.world_function, self.bookmark = world_function, None
        self.mark()

    def changes(self) -> list[Change]:
        """List everything that has changed since the origin."""
        return changes_since(self.mark())

    def state(self) -> Hashable:
        """Give the changes that matter, with the move count only if the ending depends on it."""
        game = self.game
        changes = [in_any_order(change) for change in self.changes() if change[:2] not in ONLY_TEXT]
        clock = game.moves if consults_the_clock(game, game.is_over) else None
        return (game.current.name, tuple(sorted(names(game.inventory))), clock, *changes)


def in_any_order(change: Change) -> Change:
    """Make the order in which things were picked up or unlocked count for nothing."""
    label, name, value = change
    if (name or label.rpartition(".")[2]) in ANY_ORDER and isinstance(value, tuple):
        return label, name, tuple(sorted(value, key=repr))
    if label == "game.flags":
        return label, name, frozenset(value)
    return change
