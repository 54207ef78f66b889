"""Times a newcomer's wait, from `git clone` to the first reply of the game in JupyterLab.

    python -m benchmarks.first_start

It clones the last commit, and installs with pip's cache off, so it includes the downloads.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from lockedlab import materials
from tests.browser.chromium import find_chromium, new_page
from tests.browser.jupyterlab import OpenNotebook


def play_a_move(notebook: OpenNotebook) -> None:
    console = notebook.console(notebook.panel.locator(".jp-CodeCell").first)
    notebook.page.keyboard.type("take flashlight\n")
    console.get_by_text("You pick up the flashlight").first.wait_for()


def start(clone: Path, browser: Browser) -> tuple[float, float]:
    """The seconds until JupyterLab listens, and until the game has answered."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "start.py", "--no-browser"],
        cwd=clone,
        env=os.environ | {"PIP_NO_CACHE_DIR": "1"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            found = (re.search(r"http://\S+", line) for line in process.stdout or [])
            address = next(filter(None, found))[0]
            listening = time.perf_counter() - began
            with new_page(browser) as page:
                page.goto(address)
                play_a_move(OpenNotebook(page, None).ready())
                return listening, time.perf_counter() - began
        finally:
            with suppress(psutil.NoSuchProcess):
                server = psutil.Process(process.pid)
                for each in [*server.children(recursive=True), server]:
                    each.kill()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        clone = Path(scratch, "locked-lab")
        began = time.perf_counter()
        subprocess.run(["git", "clone", "--quiet", materials.root().as_uri(), clone], check=True)
        print(f"git clone: {time.perf_counter() - began:.1f} s")
        for label in ("first start", "second start"):
            listening, playing = start(clone, browser)
            print(f"{label}: JupyterLab after {listening:.1f} s, the game after {playing:.1f} s")


if __name__ == "__main__":
    main()
