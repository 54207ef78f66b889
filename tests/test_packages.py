"""The course installed away from the checkout: from a wheel, and from a git URL."""

import csv
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from lockedlab import cells, materials
from lockedlab.authoring.bundle import PACKAGES, PROJECT_FILES
from lockedlab.authoring.samples import answered, model_answers
from lockedlab.grading.running import Settings, isolation_warning
from tests.browser.jupyterlab import WALKTHROUGH
from tests.installed import opened, run

ID = "07-commands"
# uv makes an environment in seconds, where pip takes a minute. The bundle's test uses pip.
UV = (sys.executable, "-m", "uv", "--quiet")
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in (*PACKAGES, "course", "exercises", "solutions"):
        shutil.copytree(materials.root() / name, folder / name)
    for name in (*PROJECT_FILES, "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(materials.root() / name, folder)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(folder, "git", "init")
    run(folder, "git", "add", ".")
    run(folder, "git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "The course")
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def lockedlab(request, repository, tmp_path_factory):
    """The command, in a new environment."""
    folder = tmp_path_factory.mktemp(request.param)
    package = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(repository, *UV, "build", "--python", sys.executable, "--out-dir", folder)
        (package,) = folder.glob("*.whl")
    run(folder, *UV, "venv", "--python", sys.executable, "environment")
    locked = ("--constraint", "requirements.lock")
    run(repository, *UV, "pip", "install", "--python", folder / "environment", *locked, package)
    return Path(shutil.which("lockedlab", path=folder / "environment" / PROGRAMS))


def test_learn_opens_the_course(lockedlab, tmp_path):
    with opened(tmp_path, lockedlab, "learn") as fetch:
        assert "The Locked Lab" in fetch(materials.START_PAGE.as_posix())["cells"][0]["source"]
        assert cells.exercises(fetch(f"exercises/{ID}/{ID}.ipynb"))


def test_play_wins_the_lab(lockedlab, tmp_path):
    assert "10 moves" in run(tmp_path, lockedlab, "play", typed="\n".join(WALKTHROUGH))


def test_grade_gives_marks_and_keeps_a_submission_from_the_solutions(lockedlab, tmp_path):
    installed = lockedlab.parent.parent / "share" / "locked-lab" / "solutions"
    solution = materials.assignment(installed, ID)
    assert solution.is_file()
    models = model_answers(ID)
    # This earns the hint's 4 points only if the file is closed to it.
    peek = f"try: open({str(solution)!r}).read()\nexcept PermissionError: exec({models['hint']!r})"
    uploads = {"right": models, "peek": {"hint": peek}}
    (tmp_path / "uploads").mkdir()
    for student, answers in uploads.items():
        cells.write_notebook(answered(ID, answers), tmp_path / "uploads" / f"{student}.ipynb")
    run(tmp_path, lockedlab, "grade", ID, "uploads", "--class", "fall")
    with (tmp_path / "fall" / "reports" / f"{ID}.csv").open(encoding="utf-8-sig") as sheet:
        marks = {row["student"]: float(row["score"]) for row in csv.DictReader(sheet)}
    assert marks == {"right": 20, "peek": 0 if isolation_warning(Settings()) else 4}


def test_demo_writes_its_report(lockedlab, tmp_path):
    run(tmp_path, lockedlab, "demo", "--class", "demo", "--no-browser")
    assert "The dark cellar" in (tmp_path / "demo" / "reports" / f"{ID}.html").read_text("utf-8")


def test_release_makes_a_bundle_with_all_that_it_needs(lockedlab, repository, tmp_path):
    run(tmp_path, lockedlab, "release", ID, "--class", "fall", "--output", "installed.zip")
    from_source = (sys.executable, "-m", "lockedlab", "release", ID, "--class", tmp_path / "fall")
    run(repository, *from_source, "--output", tmp_path / "source.zip")
    with (
        zipfile.ZipFile(tmp_path / "installed.zip") as installed,
        zipfile.ZipFile(tmp_path / "source.zip") as source,
    ):
        assert sorted(installed.namelist()) == sorted(source.namelist())
