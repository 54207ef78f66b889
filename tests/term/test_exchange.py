import getpass
import sys

import pytest

from tests.grading.classroom import Classroom
from tests.platforms.samples import save
from tests.term.office import work

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there")


def test_an_assignment_goes_round_the_exchange(office, tmp_path, monkeypatch):
    """The student's side is stock nbgrader, in a folder of their own."""
    exchange, student = tmp_path / "exchange", getpass.getuser()
    # Each nbgrader command would spend seconds importing this optional checker of web addresses.
    save(tmp_path / "quick" / "rfc3987_syntax.py", "raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "quick"))
    exchange.mkdir()
    exchange.chmod(0o777)
    where = [f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path / 'cache'}"]
    home = Classroom(tmp_path / "home", "1-sums")
    home.root.mkdir()
    theirs = ["1-sums", "--course=fall", *where]
    office.folder.create()
    office.set_policy(
        'zone = "UTC"\nlate = {per_day = 10, at_most = 20}\nassignments.1-sums.due = 2020-01-01'
    )

    office.nbgrader("generate_assignment", "1-sums")
    office.nbgrader("release_assignment", "1-sums", *where)
    home.nbgrader("fetch_assignment", *theirs)
    notebook = home.root / "1-sums" / "1-sums.ipynb"
    assert "YOUR CODE HERE" in notebook.read_text(encoding="utf-8")
    assert "assert" not in notebook.read_text(encoding="utf-8")
    save(notebook, work("1-sums", 9))
    home.nbgrader("submit", *theirs)
    office.nbgrader("collect", "1-sums", *where)
    assert f"1 was late: {student}" in office.grade()
    office.nbgrader("release_feedback", "1-sums", *where)
    home.nbgrader("fetch_feedback", *theirs)

    (page,) = (path.read_text(encoding="utf-8") for path in home.root.rglob("1-sums.html"))
    assert "<b>7</b> of 10" in page and "one holds the id" in page
    assert "assert one" not in page
