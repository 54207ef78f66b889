"""Saving and loading: the plain code where it is enough, and the packed code where it is not."""

from typing import TYPE_CHECKING, Any

from adventure.errors import CannotSaveError, InvalidSaveCodeError, WorldError
from adventure.saving.changes import Change, Reader, apply_changes, changes_since
from adventure.saving.checksums import crc32
from adventure.saving.origin import Origin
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
    return pack({"world": fingerprint(game), "shuffle": game.world.recipe, "changes": changes})


def parts_are_enough(origin: Origin, parts: list[str], changes: list[Change]) -> bool:
    """Try the four parts on the game itself, and see whether they make the same changes."""
    now = origin.now()
    try:
        origin.mark().restore()
        apply_parts(origin.game, split_code(";".join(parts), None))
        return origin.changes() == changes
    except InvalidSaveCodeError:
        return False
    finally:
        now.restore()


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


def read_code(game: "Game", origin: Origin, code: str) -> None:
    """Load a code of either form, or leave the game as it was."""
    start, world_function, now = origin.mark(), origin.world_function, origin.now()
    try:
        if is_packed(code):
            load_packed(game, origin, unpack(code))
        else:
            parts = split_code(code, game.checksum)
            if game.world.recipe is not None:
                raise InvalidSaveCodeError("it has no seed, and this game is shuffled.")
            origin.restore()
            apply_parts(game, parts)
    except BaseException:
        origin.bookmark, origin.world_function = start, world_function
        now.restore()
        raise


def load_packed(game: "Game", origin: Origin, facts: dict[str, Any]) -> None:
    """Go back to the start, shuffled as the code says, and make the code's changes."""
    try:
        origin.restore()
        if facts["shuffle"] != game.world.recipe:
            # Imported late: shuffling needs the Game class, which needs this module.
            from adventure.shuffling.shuffle import shuffled

            original = game.world.original or origin.world_function
            origin.begin_in(
                shuffled(original, **facts["shuffle"]) if facts["shuffle"] else original
            )
        if facts["world"] != fingerprint(game):
            raise LookupError
        apply_changes(origin.mark(), facts["changes"])
        # A checksum can be forged, so make sure that the result is a game that can be played.
        game.moves = read_moves(repr(game.moves))
        game.world.check()
        game.opening(), game.options(), game.chart(), game.heard(), write_parts(game)
    except MISREAD:
        raise InvalidSaveCodeError("it was saved in another world or under other rules.") from None


def fingerprint(game: "Game") -> str:
    """Tell worlds apart by the names of their rooms."""
    return crc32(";".join(sorted(game.rooms)))
