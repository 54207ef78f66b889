"""A built site on a plain web server, and a student's visit to it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from lockedlab.cells import read_notebook
from tests.browser.jupyterlab import OpenNotebook

# A locator would search the whole page again at each change in it, and starve the kernel.
ALL_RUN = r"""() => {
    const prompts = [...document.querySelectorAll(".jp-InputPrompt")].map((p) => p.textContent);
    return /\d/.test(prompts.join()) && !prompts.includes("[*]:");
}"""


class Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}

    def log_message(self, *message):
        pass


@contextmanager
def serving(site):
    """Serve a site on loopback from a sub-path, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(site.name)}/"
        finally:
            server.shutdown()


class SiteNotebook(OpenNotebook):
    """The notebook that is in front. Its `path` is where a download goes."""

    kernel = "Python (Pyodide)"

    def run_all(self):
        """Run every cell, and wait until none is left to run."""
        self.menu("Run", "Run All Cells")
        self.page.wait_for_function(ALL_RUN, polling=500)

    def save(self):
        """Press Download, which saves first, and give the notebook that comes."""
        with self.page.expect_download() as download:
            self.panel.get_by_role("button", name="Download").click()
        self.downloaded_as = download.value.suggested_filename
        download.value.save_as(self.path)
        return read_notebook(self.path)


class Visit:
    """One browser's visits to the site, which note every request to anywhere else."""

    def __init__(self, page, address, downloads):
        self.page, self.address, self.elsewhere = page, address, []
        self.notebook = SiteNotebook(page, downloads / "download.ipynb")
        page.on("dialog", lambda leaving: leaving.accept())
        page.context.on("request", self._note)

    def _note(self, request):
        origin = "/".join(self.address.split("/")[:3]) + "/"
        if not request.url.removeprefix("blob:").startswith((origin, "data:")):
            self.elsewhere.append(request.url)

    def arrive(self):
        self.page.goto(self.address)
        return self.notebook.ready()

    def open(self, path, python=True):
        """Load the page anew with this notebook, and wait for Python if that is wanted."""
        self.page.goto(f"{self.address}lab/index.html?path={quote(path)}")
        tab = self.page.locator(f'#jp-main-dock-panel .lm-mod-current[title*="Path: {path}"]')
        tab.wait_for()
        return self.notebook.ready() if python else self.notebook.shown()

    def reload(self):
        self.page.reload()
        return self.notebook.ready()
