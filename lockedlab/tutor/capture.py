"""Runs a student's code quietly, and not for ever."""

import builtins
import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NoReturn

from adventure.watchdog import watchdog
from lockedlab.tutor.failure import Mistake

MOST_KEPT = 100_000  # characters


class Printed(io.StringIO):
    """Collects prints, and stops collecting when a runaway loop keeps on."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < MOST_KEPT else len(text)

    def take(self) -> str:
        """Give what was printed since the last time."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text


def _no_input(prompt: object = "") -> NoReturn:
    raise Mistake(
        "Your code called input().",
        "Nobody is at the keyboard when a check runs. Use the values that your code is given, "
        "and take input() out.",
    )


@contextmanager
def captured() -> Iterator[Printed]:
    """Collect prints, drop warnings, refuse `input()` and stop endless loops."""
    printed = Printed()
    real_input, builtins.input = builtins.input, _no_input
    logging_level = logging.root.manager.disable
    # nbgrader scores a cell 0 if it writes to stderr, and a log handler may hold the real one.
    logging.disable()
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(Printed()),
            warnings.catch_warnings(action="ignore"),
            watchdog(),
        ):
            yield printed
    finally:
        builtins.input = real_input
        logging.disable(logging_level)
