"""Every lesson is held to the same standard."""

import re
from urllib.parse import unquote

import pytest

from lockedlab import cells, materials
from lockedlab.authoring import samples, taught
from lockedlab.tutor.questions import ANSWER

ROOT = materials.root()
PATHS = sorted(ROOT.glob("course/*.ipynb"))
LESSONS = {int(path.stem[:2]): cells.read_notebook(path) for path in PATHS}
WEEKS = [path.stem for path in PATHS[1:]]
STORED = [*PATHS, *sorted(ROOT.glob("solutions/*/*.ipynb"))]
MOST_WORDS_IN_A_ROW = 220

each_week = pytest.mark.parametrize("week", WEEKS)
each_notebook = pytest.mark.parametrize("path", STORED, ids=lambda p: f"{p.parent.name}/{p.stem}")


def sources(notebook, kind):
    return [cells.text(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


def calls(notebook, function):
    return sum(len(re.findall(rf"^{function}\(", code, re.M)) for code in sources(notebook, "code"))


def outputs(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


def test_there_are_fifteen_lessons_each_with_an_assignment():
    assert list(LESSONS) == list(range(16))
    assert samples.chosen() == WEEKS


@each_week
def test_a_lesson_plays_predicts_errs_asks_and_leads_on(week):
    lesson = LESSONS[int(week[:2])]
    prose = "\n".join(sources(lesson, "markdown"))
    assert any("Console(" in cells.text(cell["source"]) for cell in lesson["cells"][:4])
    assert calls(lesson, "predict") >= 3
    assert calls(lesson, "quiz") >= 2
    assert any(output["output_type"] == "error" for output in outputs(lesson))
    assert calls(lesson, "show_source") or int(week[:2]) < 6
    for link in (f"../exercises/{week}/{week}.ipynb", "glossary.md", "errors.md"):
        assert f"]({link}" in prose


@each_week
def test_nothing_is_used_before_it_is_taught(week):
    number = int(week[:2])
    assert not taught.too_early(taught.used_in(LESSONS[number]), number, LESSONS)
    assert not taught.too_early(taught.used_in(samples.solution(week)), number, LESSONS)


@each_week
def test_a_lesson_shows_all_that_it_is_said_to_introduce(week):
    number = int(week[:2])
    due = {name for name, lesson in taught.LESSON_OF.items() if lesson == number}
    assert not due - taught.used_in(LESSONS[number])


@each_week
def test_a_lesson_has_no_wall_of_text(week):
    words = 0
    for cell in LESSONS[int(week[:2])]["cells"]:
        text = cells.text(cell["source"])
        words = words + len(re.findall(r"\w\S*", text)) if cell["cell_type"] == "markdown" else 0
        assert words <= MOST_WORDS_IN_A_ROW, text


@each_week
def test_every_prediction_offers_what_the_code_really_prints(week):
    found = [each["data"] for each in outputs(LESSONS[int(week[:2])]) if "data" in each]
    answers = [data[ANSWER] for data in found if ANSWER in data]
    assert answers
    assert [answer for answer in answers if not (answer["foreseen"] and answer["right"])] == []


@each_notebook
def test_every_cell_was_run_and_in_order(path):
    code = [cell for cell in cells.read_notebook(path)["cells"] if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))


@each_notebook
def test_a_stored_notebook_has_no_dead_widget_and_none_of_its_authors_paths(path):
    text = path.read_text(encoding="utf-8")
    assert cells.WIDGET_VIEW not in text
    assert not re.search(r"/(home|Users|root|tmp)/|ipykernel_\d|\w:\\\\Users", text)
    assert cells.read_notebook(path)["metadata"]["kernelspec"]["name"] == "python3"


@each_notebook
def test_every_link_leads_somewhere(path):
    prose = "\n".join(sources(cells.read_notebook(path), "markdown"))
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert links
    assert [link for link in links if not (path.parent / unquote(link)).exists()] == []
