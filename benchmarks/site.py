"""Measures the site's size, and the time from a first visit to the first reply of the game.

    python -m benchmarks.site

The site is served on loopback without compression, so add the download time of your own line.
"""

import statistics
import tempfile
import time
import zlib
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import Browser, sync_playwright

from benchmarks.first_start import play_a_move
from lockedlab import cli
from tests.browser.chromium import find_chromium, new_page
from tests.site.visiting import Visit, serving

VISITS = 3


def size(files: set[Path]) -> str:
    contents = [path.read_bytes() for path in files if path.is_file()]
    plain, packed = sum(map(len, contents)), sum(len(zlib.compress(each)) for each in contents)
    return f"{len(contents)} files, {plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB compressed"


def first_visit(browser: Browser, address: str, site: Path) -> tuple[float, float, set[Path]]:
    """The seconds until the start page shows and until the game answers, and what was fetched."""
    urls = []
    with new_page(browser) as page:
        page.context.on("request", lambda request: urls.append(request.url))
        notebook = Visit(page, address, site.parent).notebook
        began = time.perf_counter()
        page.goto(address)
        notebook.shown()
        shown = time.perf_counter() - began
        play_a_move(notebook.ready())
        playing = time.perf_counter() - began
    paths = (url.removeprefix(address).partition("?")[0] for url in urls if url.startswith(address))
    return shown, playing, {site / unquote(path) for path in paths}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        began = time.perf_counter()
        if status := cli.main(["site", "--output", str(site)]):
            raise SystemExit(status)
        print(f"\nbuild: {time.perf_counter() - began:.1f} s")
        print(f"whole site: {size(set(site.rglob('*')))}")
        with serving(site) as address, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            visits = [first_visit(browser, address, site) for _ in range(VISITS)]
        shown, playing, fetched = zip(*visits, strict=True)
        print(f"a first visit fetches: {size(fetched[0])}")
        print(
            f"cold start, median of {VISITS}: the start page after "
            f"{statistics.median(shown):.1f} s, the game after {statistics.median(playing):.1f} s"
        )


if __name__ == "__main__":
    main()
