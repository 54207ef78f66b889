"""What the console, the terminal and the solver need from a game, however it is built."""

from collections.abc import Hashable
from typing import Protocol

from adventure.chart import Chart


class Playable(Protocol):
    """Any object with these members can be played, drawn and solved."""

    moves: int

    def handle(self, line: str) -> str:
        """Carry out one typed line and return the reply."""

    def options(self) -> list[str]:
        """List the commands worth trying now. A code is among them only once it is learnt."""

    def state(self) -> Hashable:
        """Give everything that the rest of the game depends on, as one value."""

    def is_won(self) -> bool:
        """Has the player won?"""

    def is_over(self) -> bool:
        """Has the game ended, won or not?"""

    def restart(self) -> None:
        """Go back to before the first move, keeping the rules and the added commands."""

    def opening(self) -> str:
        """Give the text that a player reads first. It costs no move."""

    def verbs(self) -> list[str]:
        """List the words that a line can start with."""

    def chart(self) -> Chart:
        """Give the map as it is now."""
