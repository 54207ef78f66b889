"""Many jobs on this machine's cores, and nothing left behind."""

import itertools
import os
import signal
import subprocess
import sys

import psutil
import pytest

from lockedlab.grading.running import Job, Runner, Settings, run_all
from tests.grading.running.notebooks import SMALL, is_gone, notebook, run, shown, wait_until

linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at Linux's processes")

DAEMON = """
import os, subprocess
daemon = subprocess.Popen(['sleep', '600'], start_new_session=True)
print(os.getpid(), daemon.pid, os.getcwd())
"""


def test_each_job_gets_its_own_result_from_one_of_several_workers():
    jobs = (Job(str(n), notebook("import os\nos.getppid()", f"{n} * 2")) for n in range(20))
    runs = list(run_all(jobs, Settings(jobs=2)))
    assert {each.key: shown(each) for each in runs} == {str(n): str(n * 2) for n in range(20)}
    assert len({shown(each, 0) for each in runs}) >= 2


def test_jobs_are_taken_only_a_few_ahead():
    numbers = itertools.count()
    with Runner(Settings(jobs=1)) as runner:
        next(runner.run_all(Job(str(n), notebook("1")) for n in numbers))
    assert next(numbers) < 10


def test_support_files_are_in_the_working_folder_and_do_not_count_as_disk_use(forks):
    files = {"worlds/lab.json": b"{}", "big": bytes(6_000_000)}
    result = run(forks, "open('worlds/lab.json').read()", files=files)
    assert (shown(result), result.incidents) == ("'{}'", [])


def test_a_failure_of_the_machinery_is_reported_and_the_next_job_runs(forks):
    jobs = [Job("bad", notebook("1"), {"../outside": b""}), Job("good", notebook("1"))]
    failures = {each.key: each.failure for each in forks.run_all(jobs)}
    assert "'../outside' lies outside" in failures["bad"]
    assert failures["good"] is None


@linux
def test_a_worker_that_dies_is_replaced():
    with Runner(Settings(**SMALL)) as runner:
        server = psutil.Process(int(shown(run(runner, "import os\nos.getppid()"))))
        home = server.cwd()
        server.parent().kill()
        assert shown(run(runner, "1 + 1")) == "2"
    wait_until(lambda: is_gone(server.pid))
    assert not os.path.lexists(home)


@linux
def test_no_process_or_file_outlives_its_submission(either):
    locked = "os.makedirs('a/b'); os.mkdir('a/b/c', 0o300); open('a/b/c/d', 'w').close()"
    *pids, folder = shown(run(either, DAEMON, locked), 0).split()[:3]
    wait_until(lambda: all(is_gone(int(pid)) for pid in pids))
    assert not os.path.lexists(folder)


@linux
@pytest.mark.parametrize("fresh_kernels", [False, True])
def test_no_process_or_file_outlives_a_killed_grader(tmp_path_factory, fresh_kernels):
    scratch = tmp_path_factory.mktemp("t")
    cells = notebook(DAEMON, "open('started', 'w').close()\nimport time\ntime.sleep(600)")
    program = (
        "from lockedlab.grading.running import *\n"
        f"settings = Settings(fresh_kernels={fresh_kernels}, wall_seconds=600)\n"
        f"list(run_all([Job('a', {cells!r})], settings))"
    )
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment) as grader:
        try:
            wait_until(lambda: list(scratch.glob("*/*/work/started")))
            family = psutil.Process(grader.pid).children(recursive=True)
            assert "sleep" in [member.name() for member in family]
        finally:
            grader.send_signal(signal.SIGKILL)
    wait_until(lambda: all(is_gone(member.pid) for member in family))
    assert list(scratch.iterdir()) == []


def test_importing_the_package_loads_nothing_slow_or_peculiar_to_posix():
    unwanted = {"nbformat", "nbgrader", "jsonschema", "IPython", "distributed", "resource"}
    program = f"import sys, lockedlab.grading.running; print(sys.modules.keys() & {unwanted})"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"set()"
