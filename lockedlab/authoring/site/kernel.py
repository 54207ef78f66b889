"""Runs in the browser as each kernel starts."""

import sys
from typing import Any

from IPython.core.getipython import get_ipython

MOST_WRITES = 4000  # a print makes two


class Gate:
    """Stops a cell that prints without end, which would leave the page no time for a click."""

    def __init__(self) -> None:
        self.writes = 0

    def reopen(self, *event: object) -> None:
        self.writes = 0

    def guard(self, stream: Any) -> None:
        write = stream.write

        def guarded(text: str) -> Any:
            self.writes += 1
            if self.writes == MOST_WRITES:
                raise KeyboardInterrupt("This cell printed too much. Does a loop never end?")
            return write(text) if self.writes < MOST_WRITES else None

        stream.write = guarded


def set_up(shell: Any) -> None:
    shell.Completer.use_jedi = False
    sys.dont_write_bytecode = True  # no __pycache__ among the student's files
    gate = Gate()
    shell.events.register("pre_run_cell", gate.reopen)
    kernel = sys.modules["pyodide_kernel"]
    gate.guard(kernel.stdout_stream)
    gate.guard(kernel.stderr_stream)


if sys.platform == "emscripten":
    set_up(get_ipython())
