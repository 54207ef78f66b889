"""ipykernel's own shell, run without a kernel's sockets and threads."""

import ast
import asyncio
import builtins
import getpass
import signal
import sys
import traceback
import warnings
from contextlib import AbstractContextManager, nullcontext
from types import FrameType, SimpleNamespace, TracebackType
from typing import Any, NoReturn

import comm
from ipykernel.compiler import XCachingCompiler
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.error import StdinNotImplementedError
from traitlets.config import Config

from lockedlab.grading.running.inside.wire import Stream, Wire

# A cell with none of these holds no magic, shell escape or request for help.
ESCAPES = ("%", "!", "?", "\n,", "\n;", "\n/")
MOST_FRAMES = 30


def refuse_input(prompt: object = "", stream: object = None) -> NoReturn:
    raise StdinNotImplementedError(
        "raw_input was called, but this frontend does not support input requests."
    )


class Shell:
    """Runs cells as `IPythonKernel.do_execute` does."""

    def __init__(self) -> None:
        self.wire = Wire()
        self._running = False
        config = Config()
        # `In` and `Out` work without the database, whose thread a fork would lose.
        config.HistoryManager.enabled = False
        self.ipython: Any = ZMQInteractiveShell.instance(
            config=config, compiler_class=XCachingCompiler
        )
        self._connect()
        self._cut_costs()

    def _connect(self) -> None:
        wire, ipython = self.wire, self.ipython
        for publisher in (ipython.displayhook, ipython.display_pub):
            # Only a real session passes the trait's check.
            publisher._trait_values["session"] = wire
        request = {"header": {"msg_id": "cell"}}
        ipython.kernel = SimpleNamespace(
            shell=ipython, eventloop=None, get_parent=lambda *_: request
        )

        class Comm(comm.base_comm.BaseComm):
            """No browser listens. The supervisor needs only to know when `Output` captures."""

            def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
                if msg_type == "comm_msg" and "msg_id" in (data or {}).get("state", {}):
                    wire.post(msg_type, {"comm_id": self.comm_id, "data": data})

        comm.create_comm = Comm

    def _cut_costs(self) -> None:
        """Leave out work that changes no mark and takes most of a submission's time."""
        ipython = self.ipython
        ipython.InteractiveTB.structured_traceback = self._plain_traceback
        # These two keep a second copy of each output, for the %notebook magic.
        ipython._format_exception_for_storage = lambda *_, **__: {}
        ipython._tee = no_tee
        manager = ipython.input_transformer_manager
        transform = manager.do_token_transforms

        def transform_if_needed(lines: list[str]) -> Any:
            source = "".join(lines)
            suspect = any(escape in f"\n{source}" for escape in ESCAPES)
            return transform(lines) if suspect and not is_python(source) else lines

        manager.do_token_transforms = transform_if_needed

    def _plain_traceback(
        self, kind: type, error: BaseException, trace: TracebackType | None, **_: Any
    ) -> list[str]:
        """A traceback without the colours, which cost more than running the notebook."""
        while trace and "IPython" in trace.tb_frame.f_code.co_filename:
            trace = trace.tb_next
        lines = "".join(traceback.format_exception(kind, error, trace, limit=-MOST_FRAMES))
        for file, count in self.ipython.compile._filename_map.items():
            lines = lines.replace(f'File "{file}"', f"Cell In[{count}]")
        return lines.splitlines()

    def take_over(self) -> None:
        """Replace the standard streams, `input` and Ctrl-C with a kernel's."""
        sys.stdout, sys.stderr = Stream(self.wire, "stdout", 1), Stream(self.wire, "stderr", 2)
        builtins.input = getpass.getpass = refuse_input

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._running:
            raise KeyboardInterrupt

    async def run(self, source: str) -> dict[str, Any]:
        """Run a cell inside the event loop, and return the content of its reply."""
        ipython = self.ipython
        signal.signal(signal.SIGINT, self._interrupt)
        self._running = True
        try:
            if code := self._awaiting(source):
                result = await ipython.run_cell_async(source, True, transformed_cell=code)
                ipython.events.trigger("post_execute")
                ipython.events.trigger("post_run_cell", result)
            else:
                result = ipython.run_cell(source, store_history=True)
            await asyncio.sleep(0)
            error = result.error_in_exec
            error = error if result.error_before_exec is None else result.error_before_exec
        except KeyboardInterrupt as interrupt:
            error = interrupt
        finally:
            self._running = False
        ipython.payload_manager.clear_payload()
        if error is None and not getattr(ipython, "_last_traceback_during_displayhook", False):
            return {"status": "ok"}
        return {"status": "error", "ename": type(error).__name__, "evalue": describe(error)}

    def _awaiting(self, source: str) -> str | None:
        """The cell as Python, if it awaits at its top level."""
        if "await" not in source and "async" not in source:
            return None
        try:
            code: str = self.ipython.transform_cell(source)
        except Exception:
            return None
        return code if self.ipython.should_run_async(source, transformed_cell=code) else None


def no_tee(channel: str) -> AbstractContextManager[None]:
    return nullcontext()


def describe(error: object) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def is_python(source: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(source)
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            return False
    return True
