import json
import random
from pathlib import Path

import pytest

from lockedlab.cells import WIDGET_VIEW, read_notebook, text, write_notebook
from lockedlab.cli import main
from lockedlab.errors import UserError
from lockedlab.student.copies import student_copy
from lockedlab.student.folder import default_folder, fresh_copy, update
from lockedlab.student.manifest import MANIFEST

LESSON, EXERCISE, GLOSSARY = "course/01-a.ipynb", "exercises/01-a/01-a.ipynb", "course/glossary.md"
PRINTED = {"output_type": "stream", "name": "stdout", "text": "42\n"}


def cell(source, outputs=(), count=None):
    fields = {"source": source, "outputs": list(outputs), "execution_count": count}
    return {"cell_type": "code", "metadata": {}, **fields}


def publish(materials, name, *sources):
    path = materials / name
    path.parent.mkdir(parents=True, exist_ok=True)
    write_notebook({"metadata": {}, "cells": [cell(s, [PRINTED], 1) for s in sources]}, path)


def sources(path):
    return [text(cell["source"]) for cell in read_notebook(path)["cells"]]


def edit(path, source):
    notebook = read_notebook(path)
    notebook["cells"].append(cell(source))
    write_notebook(notebook, path)


def run_and_save(path):
    """Change all that JupyterLab changes when a notebook is run to its end and saved."""
    notebook = read_notebook(path)
    notebook["metadata"]["language_info"] = {"version": "3.13"}
    ran = [cell(source.splitlines(keepends=True), [PRINTED], 7) for source in sources(path)]
    path.write_text(json.dumps({**notebook, "cells": [*ran, cell("")]}), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def materials(tmp_path):
    materials = tmp_path / "materials"
    publish(materials, LESSON, "one", "two\nlines")
    publish(materials, EXERCISE, "stub", "check")
    publish(materials, "solutions/01-a/01-a.ipynb", "answer")
    publish(materials, "course/.ipynb_checkpoints/01-a-checkpoint.ipynb", "old")
    (materials / GLOSSARY).write_text("# Words\n", encoding="utf-8")
    return materials


@pytest.fixture
def folder(tmp_path, materials):
    folder = tmp_path / "mön cours (1)"
    update(folder, materials)
    return folder


def test_a_new_folder_gets_lessons_and_exercises_unrun_and_nothing_else(folder):
    names = {path.relative_to(folder).as_posix() for path in contents(folder)}
    assert names == {LESSON, EXERCISE, GLOSSARY, MANIFEST.as_posix()}
    assert read_notebook(folder / LESSON)["cells"] == [cell("one"), cell("two\nlines")]


def test_a_students_copy_keeps_only_still_forms_and_copying_again_changes_nothing():
    forms = {"text/plain": "<Console>", "text/html": "<b>Run</b>"}
    still = {"output_type": "display_data", "data": forms, "metadata": {"lockedlab": "still"}}
    live = {**still, "output_type": "execute_result", "data": {**forms, WIDGET_VIEW: {}}}
    spoiler = {**still, "metadata": {}}
    notebook = {"metadata": {"widgets": {}}, "cells": [cell("x", [PRINTED, live, spoiler], 3)]}
    copy = student_copy(notebook)
    assert copy == {"metadata": {}, "cells": [cell("x", [still])]}
    assert student_copy(copy) == copy
    assert WIDGET_VIEW in live["data"]


def test_with_nothing_new_no_file_is_touched(folder, materials):
    run_and_save(folder / LESSON)
    edit(folder / EXERCISE, "mine")
    before = contents(folder)
    changes = update(folder, materials)
    assert contents(folder) == before
    assert not (changes.added or changes.updated or changes.beside)


def test_a_notebook_that_was_only_run_is_updated_and_keeps_its_outputs(folder, materials):
    run_and_save(folder / LESSON)
    publish(materials, LESSON, "better", "two\nlines")
    publish(materials, "course/02-b.ipynb", "next")
    changes = update(folder, materials)
    assert (changes.added, changes.updated, changes.beside) == (["course/02-b.ipynb"], [LESSON], {})
    expected = [cell("better"), cell("two\nlines", [PRINTED], 7)]
    assert read_notebook(folder / LESSON)["cells"] == expected


def test_when_both_sides_changed_the_new_one_goes_beside_once(folder, materials):
    edit(folder / EXERCISE, "mine")
    (folder / GLOSSARY).write_text("my words", encoding="utf-8")
    before = (folder / EXERCISE).read_bytes()
    publish(materials, EXERCISE, "stub", "better check")
    (materials / GLOSSARY).write_text("# More words\n", encoding="utf-8")
    beside = update(folder, materials).beside
    assert beside == {EXERCISE: "exercises/01-a/01-a-new.ipynb", GLOSSARY: "course/glossary-new.md"}
    assert (folder / EXERCISE).read_bytes() == before
    assert sources(folder / beside[EXERCISE]) == ["stub", "better check"]
    (folder / beside[EXERCISE]).unlink()
    assert update(folder, materials).beside == {}


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b'{"cells": [3]}', b"\xff\xfe"])
def test_a_damaged_notebook_is_kept(folder, materials, damage):
    (folder / EXERCISE).write_bytes(damage)
    publish(materials, EXERCISE, "better")
    assert EXERCISE in update(folder, materials).beside
    assert (folder / EXERCISE).read_bytes() == damage


@pytest.mark.parametrize(
    "damage", [b"", b"{", b"[]", b"\xff", b'{"format": "1"}', b'{"format": 1, "files": {"a": 3}}']
)
def test_a_damaged_manifest_costs_a_spare_copy_at_most(folder, materials, damage):
    edit(folder / EXERCISE, "mine")
    (folder / MANIFEST).write_bytes(damage)
    changes = update(folder, materials)
    assert (changes.had_record, list(changes.beside)) == (False, [EXERCISE])
    assert "mine" in sources(folder / EXERCISE)
    publish(materials, LESSON, "better")
    assert update(folder, materials).updated == [LESSON]


def test_a_folder_from_a_later_version_is_left_alone(folder, materials):
    (folder / MANIFEST).write_text('{"format": 2}', encoding="utf-8")
    before = contents(folder)
    with pytest.raises(UserError, match="newer version"):
        update(folder, materials)
    assert contents(folder) == before


@pytest.mark.parametrize("seed", range(25))
def test_updating_loses_nothing_whatever_happens(folder, materials, monkeypatch, seed):
    dice = random.Random(seed)
    written = []
    replace = Path.replace

    def interrupted(path, target):
        if dice.random() < 0.5:
            raise KeyboardInterrupt
        return replace(path, target)

    for step in range(40):
        own = dice.choice(sorted(folder.rglob("*.ipynb")))
        event = dice.choice(["edit", "run", "publish", "publish", "forget", "fresh", "interrupt"])
        if event == "edit":
            edit(own, f"mine {step}")
            written.append((own, f"mine {step}"))
        elif event == "run":
            run_and_save(own)
        elif event == "forget":
            (folder / MANIFEST).unlink(missing_ok=True)
        elif event == "fresh":
            fresh_copy(folder, materials, EXERCISE)
        else:
            publish(materials, dice.choice([LESSON, EXERCISE]), f"edition {step}")
        with monkeypatch.context() as patch:
            if event == "interrupt":
                patch.setattr(Path, "replace", interrupted)
            try:
                update(folder, materials)
            except KeyboardInterrupt:
                continue
        assert all(source in sources(path) for path, source in written)
        for name in (LESSON, EXERCISE):
            copies = (folder / name).parent.glob("*.ipynb")
            assert any(sources(materials / name)[0] in sources(copy) for copy in copies)
    assert not list(folder.rglob("*.draft"))


def test_a_fresh_copy_never_replaces_one_that_was_worked_in(folder, materials):
    first = fresh_copy(folder, materials, "exercises/01-a")
    assert first == folder / "exercises/01-a/01-a-fresh.ipynb"
    edit(first, "second try")
    second = fresh_copy(folder, materials, r"my-course\exercises\01-a\01-a.ipynb")
    assert (second.name, sources(second)) == ("01-a-fresh-2.ipynb", ["stub", "check"])
    assert "second try" in sources(first)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("01-a", "could be course/01-a or exercises/01-a"), ("course/1-a", "mean course/01-a")],
)
def test_an_unclear_name_for_a_fresh_copy_gets_the_choices(folder, materials, wanted, message):
    with pytest.raises(UserError, match=message):
        fresh_copy(folder, materials, wanted)


@pytest.mark.parametrize("inside", [".", "course", "exercises/01-a"])
def test_the_originals_are_never_used_as_a_students_folder(materials, inside):
    before = contents(materials)
    with pytest.raises(UserError, match="originals"):
        update(materials / inside, materials)
    assert contents(materials) == before


def test_the_default_folder_is_the_course_folder_one_is_in_or_a_new_one(folder, materials):
    assert default_folder(folder) == default_folder(folder / "exercises") == folder
    assert default_folder(materials) == materials / "my-course"


def test_learn_says_what_it_kept_and_where_the_copies_are(folder, materials, monkeypatch, capsys):
    monkeypatch.setattr("lockedlab.materials.root", lambda: materials)
    edit(folder / EXERCISE, "mine")
    publish(materials, EXERCISE, "better")
    assert main(["learn", str(folder), "--fresh", "course/01-a"]) == 0
    said = capsys.readouterr().out
    assert f"Your {EXERCISE} is kept as it is" in said
    assert "01-a-new.ipynb" in said and "course/01-a-fresh.ipynb" in said


def test_learn_names_a_folder_that_it_cannot_use(folder, materials, monkeypatch, capsys):
    monkeypatch.setattr("lockedlab.materials.root", lambda: materials)
    assert main(["learn", str(folder / GLOSSARY)]) == 2
    assert "name another folder" in capsys.readouterr().err
