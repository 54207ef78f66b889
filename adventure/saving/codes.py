"""Saving and loading: the plain code where it is enough, and the packed code where it is not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from adventure.errors import CannotSaveError, InvalidSaveCodeError, WorldError
from adventure.saving.changes import Change, Reader, apply_changes, changes_since
from adventure.saving.checksums import crc32
from adventure.saving.origin import Origin, WorldOrigin
from adventure.saving.packed import is_packed, pack, unpack
from adventure.saving.plain import apply_parts, join_parts, read_moves, split_code, write_parts

if TYPE_CHECKING:
    from adventure.game import Game

MISREAD = (LookupError, TypeError, ValueError, AttributeError, RecursionError, WorldError)


def write_code(game: "Game", origin: Origin) -> str:
    """Give the shortest form of code that brings the game back exactly."""
    parts = write_parts(game)
    # Flags are always written: whoever loads the code may not have set the same ones at the start.
    changes = changes_since(origin.mark(), always=["game.flags"] if game.flags else [])
    check_savable(origin, changes)
    if game.world.recipe is None and parts_are_enough(origin, parts, changes):
        return join_parts(parts, game.checksum)
    return pack({"world": fingerprint(origin), "shuffle": game.world.recipe, "changes": changes})


def parts_are_enough(origin: Origin, parts: list[str], changes: list[Change]) -> bool:
    """Try the four parts on the game itself, and see whether they make the same changes."""
    undo = origin.undoer()
    try:
        origin.mark().restore()
        apply_parts(origin.game, split_code(";".join(parts), None))
        return origin.changes() == changes
    except InvalidSaveCodeError:
        return False
    finally:
        undo()


def check_savable(origin: Origin, changes: list[Change]) -> None:
    """Raise CannotSaveError if the game holds something that no code could bring back."""
    start = origin.mark()
    advice = "Keep what changes in numbers, text, lists, sets, dicts and items."
    for label in start.sealed:
        kind = type(start.parts[label]).__name__
        raise CannotSaveError(f"a code can't hold the {kind} in {label}. {advice}")
    reader = Reader(start)
    for label, name, value in changes:
        try:
            reader.read(value, counted=name is not None)
        except MISREAD:
            place = f"{label}.{name}" if name else label
            raise CannotSaveError(f"a code can't hold what is now in {place}. {advice}") from None


def read_code(game: "Game", origin: WorldOrigin, code: str) -> None:
    """Load a code of either form, or leave the game as it was."""
    with origin.all_or_nothing():
        origin.restore()
        if is_packed(code):
            load_packed(game, origin, unpack(code))
            return
        parts = split_code(code, game.checksum)
        if game.world.recipe is not None:
            raise InvalidSaveCodeError("it has no seed, and this game is shuffled.")
        apply_parts(game, parts)


def load_packed(game: "Game", origin: WorldOrigin, facts: dict[str, Any]) -> None:
    """Shuffle the world as the code says, and make the code's changes."""
    with refusing_misfits():
        if facts["shuffle"] != game.world.recipe:
            # Imported late: shuffling needs the Game class, which needs this module.
            from adventure.shuffling.shuffle import shuffled

            world = game.world.original or origin.world_function
            origin.begin_in(shuffled(world, **facts["shuffle"]) if facts["shuffle"] else world)
        load_changes(origin, facts, fingerprint(origin))
        game.world.check()
        write_parts(game)
        game.heard()


def load_changes(origin: Origin, facts: dict[str, Any], world: str) -> None:
    """Make a code's changes. A checksum can be forged, so see that the result can be played."""
    if facts["world"] != world:
        raise LookupError(world)
    apply_changes(origin.mark(), facts["changes"])
    game = origin.game
    game.moves = read_moves(repr(game.moves))
    for attempt in (game.opening, game.options, game.chart):
        attempt()


@contextmanager
def refusing_misfits() -> Iterator[None]:
    """Turn whatever goes wrong with a packed code's contents into a refusal."""
    try:
        yield
    except MISREAD:
        raise InvalidSaveCodeError("it was saved in another world or under other rules.") from None


def fingerprint(origin: Origin) -> str:
    """Tell worlds apart by the rooms that they start with."""
    return crc32(";".join(sorted(origin.mark().saved["game.rooms"])))
