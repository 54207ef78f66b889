import pytest

from lockedlab.grading.running import Runner, Settings
from tests.grading.running.notebooks import SMALL


@pytest.fixture(scope="session")
def forks():
    with Runner(Settings(**SMALL)) as runner:
        yield runner


@pytest.fixture(scope="session")
def kernels():
    with Runner(Settings(**SMALL | {"cpu_seconds": 1.5}, fresh_kernels=True)) as runner:
        yield runner


@pytest.fixture(params=["forks", "kernels"])
def either(request):
    return request.getfixturevalue(request.param)
