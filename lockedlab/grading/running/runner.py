"""Runs many notebooks."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from lockedlab.grading.running.model import Job, Run, Settings


class Runner:
    """Runs notebooks, each in a kernel of its own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def run_all(self, jobs: Iterable[Job]) -> Iterator[Run]:
        import json

        import nbclient
        import nbformat

        for job in jobs:
            notebook = nbformat.reads(json.dumps(job.notebook), 4)
            with tempfile.TemporaryDirectory() as folder:
                for name, content in job.files.items():
                    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(folder, name).write_bytes(content)
                nbclient.execute(
                    notebook, folder, allow_errors=True, kernel_name="python3", timeout=30,
                    interrupt_on_timeout=True, record_timing=False,
                )  # fmt: skip
            yield Run(job.key, json.loads(json.dumps(notebook)))


def run_all(jobs: Iterable[Job], settings: Settings) -> Iterator[Run]:
    """Run every job, and yield the results as they come."""
    with Runner(settings) as runner:
        yield from runner.run_all(jobs)


def isolation_warning(settings: Settings) -> str | None:
    """What to tell the instructor when isolation is missing or partial."""
    return "Submissions are not isolated: their code can do whatever you can."
