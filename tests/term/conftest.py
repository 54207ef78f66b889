import pytest

from tests.term.office import Office


@pytest.fixture
def office(tmp_path, capsys):
    return Office(tmp_path, capsys)
