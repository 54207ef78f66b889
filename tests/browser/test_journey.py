"""The whole product, one lesson wide: play, get an exercise wrong and then right, and be graded."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from lockedlab import cells, materials
from lockedlab.authoring.samples import answered, load_samples, model_answers
from lockedlab.tutor.checks import PASSED
from tests.browser.jupyterlab import WALKTHROUGH

pytestmark = pytest.mark.browser

ID = "07-commands"
MARKS = {"browser": 6, "blank": 0, "half": 10}  # of 20: dark_cellar; nothing; hint and timer


def run(folder, *arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def gradebook(class_folder):
    from nbgrader.api import Gradebook  # takes seconds, which collecting the tests shouldn't

    return Gradebook(f"sqlite:///{class_folder / 'gradebook.db'}")


def marks(class_folder):
    with gradebook(class_folder) as book:
        return {work.student_id: work.score for work in book.assignment_submissions(ID)}


def test_a_student_wins_the_lab_mends_the_dark_cellar_and_is_graded(lab, page, tmp_path):
    with lab.open(page, materials.START_PAGE.as_posix()) as start:
        console = start.console(start.panel.locator(".jp-CodeCell").first)
        page.keyboard.type("\n".join([*WALKTHROUGH, ""]), delay=0)
        expect(console.locator(".ll-won")).to_have_text("You won in 10 moves.")
        expect(console.locator(".ll-typed")).to_have_text(WALKTHROUGH)

    own = materials.assignment(lab.folder / "exercises", ID)
    ids = [cells.grade_id(cell) for cell in cells.read_notebook(own)["cells"]]
    wrong = next(sample for sample in load_samples(ID) if sample.name == "forgets to return")
    models = model_answers(ID)
    with lab.open(page, own.relative_to(lab.folder).as_posix()) as notebook:
        setup, answer, check = (
            notebook.cells.nth(ids.index(name))
            for name in ("setup", "dark_cellar", "dark_cellar_light")
        )
        verdict = check.locator(".jp-OutputArea")
        notebook.run(setup)
        for code, message in [(wrong.code, wrong.message), (models["dark_cellar"], PASSED)]:
            notebook.rewrite(answer, code)
            notebook.run(answer)
            notebook.run(check)
            expect(verdict).to_contain_text(message)
        expect(verdict).not_to_contain_text("Not yet")
        notebook.save()

    uploads, class_folder = tmp_path / "uploads", tmp_path / "class"
    uploads.mkdir()
    shutil.copy(own, uploads / "browser.ipynb")
    cells.write_notebook(answered(ID, {}), uploads / "blank.ipynb")
    half = {name: models[name] for name in ("hint", "timer")}
    cells.write_notebook(answered(ID, half), uploads / "half.ipynb")
    run(tmp_path, "lockedlab", "grade", ID, uploads, "--class", class_folder)
    assert marks(class_folder) == MARKS

    # Without our results in the gradebook, stock nbgrader can't pass by leaving them alone.
    with gradebook(class_folder) as book:
        for student in MARKS:
            book.remove_submission(ID, student)
    run(class_folder, "nbgrader", "autograde", ID, "--force")
    assert marks(class_folder) == MARKS
