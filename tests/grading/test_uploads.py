"""Folders of uploads are read as they come, and names from users stay text."""

import os

import pytest

from lockedlab.errors import UserError
from lockedlab.grading.uploads import read_folder, safe_name
from tests.grading.classroom import upload

HOSTILE = [
    "../up",
    "a/b",
    "a\\b",
    "a_b",
    "..",
    ".",
    "",
    " ",
    "CON",
    "nul.txt",
    "a.",
    "*",
    "[ab]",
    "<b>",
    'a"b',
    "a\nb",
    "é" * 300,
    "é" * 301,
    "\udcff",
    ".hidden",
]


def test_both_layouts_are_read_and_clutter_is_not(tmp_path):
    for name in [
        "ann.ipynb",
        "b.o.b.ipynb.txt",
        "cy/week/x.ipynb",
        "cy/.venv/y",
        "__MACOSX/z",
        ".DS_Store",
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = {each.student: [file.name for file in each.files] for each in read_folder(tmp_path)}
    assert found == {"ann": ["ann.ipynb"], "b.o.b": ["b.o.b.ipynb.txt"], "cy": ["week/x.ipynb"]}


@pytest.mark.skipif(os.name == "nt", reason="making links needs special rights")
def test_a_link_to_the_solutions_is_not_followed(room, tmp_path):
    (tmp_path / "in" / "ann").mkdir(parents=True)
    for link in ("ann/ps1.ipynb", "bob.ipynb"):
        (tmp_path / "in" / link).symlink_to(room.root / "source/ps1/ps1.ipynb")
    ann, bob = read_folder(tmp_path / "in")
    assert (ann.files, bob.files) == ([], [])
    assert "is a link" in bob.problem


@pytest.mark.parametrize(("name", "cause"), [("nowhere", "does not exist"), (".", "is empty")])
def test_a_folder_without_uploads_is_refused_with_the_layout(tmp_path, name, cause):
    with pytest.raises(UserError, match=f"{cause}.*STUDENT.ipynb"):
        read_folder(tmp_path / name)


@pytest.mark.parametrize("name", ["s1042", "o'brien", "Zoë Ng", "李雷", "अनिल", "a.b@uni.edu"])
def test_an_ordinary_id_is_kept(name):
    assert safe_name(name) == name


def test_other_ids_become_safe_and_stay_apart():
    names = [safe_name(name) for name in HOSTILE]
    assert len(set(names)) == len(HOSTILE)
    assert [safe_name(name) for name in names] == names
    assert not set("".join(names)) & set('/\\<>"*[]\n')
    assert not [name for name in names if name.startswith(".") or len(name.encode()) > 100]


def test_ids_and_names_stay_text_in_paths_pages_and_the_sheet(room, tmp_path):
    sly = upload("=SUM(1)", name="<img src=x>.ipynb", first_name="<script>", last_name="@cmd")
    room.grade(sly, *(upload(name) for name in HOSTILE))
    assert [path.name for path in tmp_path.iterdir()] == ["fall"]
    assert list(room.totals().values()) == [9] * (len(HOSTILE) + 1)
    assert room.sheet()["'=SUM(1)"]["last_name"] == "'@cmd"
    assert "&lt;script&gt;" in room.page("=SUM(1)")
    assert "<img" not in room.page("=SUM(1)")
