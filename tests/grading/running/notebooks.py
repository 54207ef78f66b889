"""Builds small notebooks and reads what became of them."""

import textwrap
import time

import psutil

from lockedlab.grading.running import Job

# Limits small enough to reach quickly. The wall clock stays far above a cell's honest needs.
SMALL = {
    "jobs": 1,
    "cpu_seconds": 0.5,
    "memory_mb": 400,
    "output_mb": 0.1,
    "disk_mb": 5,
    "files": 100,
    "tasks": 8,
}


class Graded(str):
    """The source of a test cell."""


def notebook(*sources):
    cells = []
    for number, source in enumerate(sources):
        grading = {"grade": True, "grade_id": f"test{number}", "points": 100, "solution": False}
        cells.append(
            {
                "id": f"cell{number}",
                "cell_type": "code",
                "source": textwrap.dedent(source).strip(),
                "metadata": {"nbgrader": grading} if isinstance(source, Graded) else {},
                "outputs": [],
                "execution_count": None,
            }
        )
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}


def run(runner, *sources, files=None):
    (result,) = runner.run_all([Job("student", notebook(*sources), files or {})])
    assert result.failure is None, result.failure
    return result


def shown(result, index=-1):
    """A cell's outputs as text, with each error as its name."""
    return "".join(
        output.get("text") or output.get("ename") or output["data"]["text/plain"]
        for output in result.notebook["cells"][index]["outputs"]
    )


def incidents(result):
    return [(incident.cell, incident.kind) for incident in result.incidents]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
