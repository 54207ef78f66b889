"""Seeded choices that come out the same on every Python."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

Choice = TypeVar("Choice")


class Dice:
    """Built on random() alone: Python promises to keep its results, but not those of choice()."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed).random

    def choice(self, choices: Sequence[Choice]) -> Choice:
        """Pick one."""
        return choices[int(self.random() * len(choices))]

    def shuffled(self, things: Iterable[Choice]) -> list[Choice]:
        """Give the things in a random order."""
        return sorted(things, key=lambda _: self.random())
