"""Runs submissions: a function from a notebook to an executed notebook."""

from lockedlab.grading.running.model import Incident, Job, Run, Settings
from lockedlab.grading.running.runner import Runner, isolation_warning, run_all

__all__ = ["Incident", "Job", "Run", "Runner", "Settings", "isolation_warning", "run_all"]
