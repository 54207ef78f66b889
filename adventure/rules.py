"""The small functions with which an author bends the rules. Each one is given the game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from adventure.game import Game

# Allows or refuses an exit, and may call game.say() to explain.
Guard: TypeAlias = Callable[["Game"], bool]

# Fixed text, or a function that chooses the text.
Text: TypeAlias = str | Callable[["Game"], str]

# A fixed reply, or a function that acts and replies. It returns None to pass the line on.
Action: TypeAlias = str | Callable[["Game"], str | None]


def perform(action: Action | None, game: "Game") -> str | None:
    """Give an action's reply, or None if it has none."""
    return action(game) if callable(action) else action
