"""Measures the console's reply time in real JupyterLab: from Enter to the frame after the reply.

Run it from the top of the checkout: python -m benchmarks.console
"""

import argparse
import statistics
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import HOW_TO_GET_IT, find_chromium, new_page
from tests.browser.jupyterlab import learning

TARGET_MS = 50
LINES = ["go north", "go east", "look", "go west", "inventory", "go south"]
# Timed inside the page, so that Playwright's own round trips aren't counted.
STOPWATCH = """root => {
    let pressed;
    root.addEventListener("keydown", event => (pressed = event.timeStamp), true);
    new MutationObserver(() =>
        requestAnimationFrame(() => window.stopped(performance.now() - pressed))
    ).observe(root.querySelector(".ll-log"), { childList: true });
}"""


def measure(count: int) -> list[float]:
    """The milliseconds that each of so many commands took."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        learning(Path(scratch, "course")) as lab,
        sync_playwright() as playwright,
    ):
        page = new_page(playwright.chromium.launch(executable_path=find_chromium()))
        name = lab.write("play.ipynb", "from adventure import Console\nConsole()")
        with lab.open(page, name) as notebook:
            notebook.console(notebook.cells.first).evaluate(STOPWATCH)
            times = []
            for line in islice(cycle(LINES), count):
                page.evaluate("() => { window.lap = new Promise(done => (window.stopped = done)) }")
                page.keyboard.insert_text(line)
                page.keyboard.press("Enter")
                times.append(page.evaluate("window.lap"))
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=200)
    count = max(parser.parse_args().commands, 2)
    if find_chromium() is None:
        sys.exit(HOW_TO_GET_IT)
    times = measure(count)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{count} commands: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
    print(f"Target: a median under {TARGET_MS} ms: {'met' if median < TARGET_MS else 'missed'}.")
    return int(median >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
