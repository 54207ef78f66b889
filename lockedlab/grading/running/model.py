"""What goes into a run and what comes out of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lockedlab.cells import Notebook


@dataclass(frozen=True)
class Job:
    """A notebook to run, and the support files to put in its working folder."""

    key: str
    notebook: Notebook
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    """Where notebooks run, and within which limits."""

    jobs: int | None = None
    cpu_seconds: float = 5
    fresh_kernels: bool = False
    scheduler: str | None = None
    preload: tuple[str, ...] = ()


@dataclass(frozen=True)
class Incident:
    """Why a cell was stopped. `cell` is its index among all the notebook's cells."""

    cell: int
    kind: str
    message: str


@dataclass(frozen=True)
class Run:
    """An executed notebook. `failure` is set only when the machinery failed, not the student."""

    key: str
    notebook: Notebook
    incidents: list[Incident] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    failure: str | None = None
