"""Time to a readable page, and its bytes, against the same page in stock Jupyter Book."""

import gzip
import logging
import mimetypes
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit

import nbformat
import yaml
from playwright.sync_api import Browser

from book._ext import execution, pages
from book._ext.build import build, site_folder
from tools import chromium, npm, reader

# The lightest, the median and the heaviest, by the size of their HTML.
SLUGS = ["stats/rfm", "classification/logistic-regression", "latent/dirichlet-process"]
ROUNDS = 5
MATHJAX = "3.2.2"

# Resolves at the first frame with all of the text and maths, in their own fonts.
READABLE = """window.readable = new Promise((resolve) => {
    addEventListener("DOMContentLoaded", async () => {
        await window.MathJax?.startup.promise;
        document.body.offsetHeight; // layout is what asks for the fonts
        await document.fonts.ready;
        requestAnimationFrame(() => {
            const afterFrame = new MessageChannel();
            afterFrame.port1.onmessage = () => resolve(performance.now());
            afterFrame.port2.postMessage(0);
        });
    });
})"""
# The kit, replaced by what an author has without it: a PNG of the default state, and Markdown.
WITHOUT_THE_KIT = """
import ipywidgets
from IPython.display import Markdown, display
import mlnotes.widgets as kit
from benchmarks.stock import show_with_interact

def explore(*panels, caption, alt, presets=None, **controls):
    def show(draw):
        explorer = kit.Explorer(draw, panels, controls, {}, caption, alt)
        show_with_interact(explorer)
        display(Markdown(caption))
        return explorer
    return show

ipywidgets.interact = lambda draw, **fields: draw(**{k: f.value for k, f in fields.items()})
kit.explore = kit.figure = explore
kit.quick_check = lambda question, **_: display(Markdown(question))
"""


class Server(NamedTuple):
    address: str
    sent: list[int]  # the size of each response's body


class Visit(NamedTuple):
    milliseconds: float
    kilobytes: float


def build_stock(root: Path) -> Path:
    """The sections as notebooks in a Jupyter Book with default settings, and a local MathJax."""
    for slug in SLUGS:
        notebook = pages.read(slug)
        for cell in notebook.cells:
            cell.source = cell.source.replace(":class: solution", ":class: dropdown")
            if "solution" in cell.metadata.get("tags", []):
                cell.metadata.tags = ["hide-cell"]
        first = nbformat.v4.new_code_cell(WITHOUT_THE_KIT, metadata={"tags": ["remove-cell"]})
        notebook.cells.insert(0, first)
        notebook.metadata.kernelspec.display_name = "Python 3"
        del notebook.metadata["source_map"]
        client = execution.new_client(notebook, root)
        client.store_widget_state = False  # it would add two large scripts to the page
        client.execute(env=execution.kernel_environment(root, for_site=False), cleanup_kc=True)
        (root / "book" / slug).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, root / f"book/{slug}.ipynb")
    (root / "book/index.md").write_text("# mlnotes\n")
    shutil.copy(pages.source_of("references"), root / "book")
    chapters = [{"file": f"book/{slug}"} for slug in [*SLUGS, "references"]]
    contents = {"format": "jb-book", "root": "book/index", "chapters": chapters}
    sphinx = {"mathjax_path": "mathjax/tex-mml-chtml.js", "nb_render_markdown_format": "myst"}
    settings = {
        "bibtex_bibfiles": sorted(map(str, pages.BOOK.glob("*/*.bib"))),
        "execute": {"execute_notebooks": "off"},
        "sphinx": {"config": sphinx},
    }
    (root / "_toc.yml").write_text(yaml.dump(contents))
    (root / "_config.yml").write_text(yaml.dump(settings))
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if result.returncode:  # otherwise it only warns, of links to sections that are left out
        sys.exit(result.stdout + result.stderr)
    site = root / "_build/html"
    (site / "_static/mathjax").symlink_to(npm.package("mathjax", MATHJAX) / "es5")
    return site


@contextmanager
def serve(site: Path) -> Iterator[Server]:
    """A loopback server that gzips each file once, as a static host does."""
    sent: list[int] = []
    packed: dict[Path, bytes] = {}

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self) -> None:
            path = site / urlsplit(self.path).path.lstrip("/")
            if ".." in path.relative_to(site).parts or not path.is_file():
                return self.send_error(404)
            if path not in packed:
                packed[path] = gzip.compress(path.read_bytes(), 6)
            sent.append(len(packed[path]))
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "font/woff2")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(packed[path])))
            self.end_headers()
            self.wfile.write(packed[path])

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}", sent)
        finally:
            server.shutdown()


def visit(browser: Browser, server: Server, slug: str, to_the_end: bool = False) -> Visit:
    """Open the page with an empty cache, and count bytes until it asks for no more."""
    server.sent.clear()
    failed: list[str] = []
    # Not chromium.tab, whose check of each request would slow the page that makes more.
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(READABLE)
        page.on("requestfailed", lambda request: failed.append(request.url))
        page.goto(f"{server.address}/book/{slug}.html")
        milliseconds = page.evaluate("readable")
        assert page.locator("article .math").count()
        assert not page.locator("article .math:not(:has(.katex, mjx-container))").count()
        assert page.locator("article :is(img, .ml-panel)").count()
        requests = 0
        while requests < (requests := len(server.sent)):
            page.wait_for_timeout(300)
        if to_the_end:
            list(reader.explorers(page))
        assert not failed, failed
    return Visit(milliseconds, sum(server.sent) / 1000)


def compare_pages() -> None:
    logging.getLogger("traitlets").setLevel(logging.WARNING)  # it announces each kernel
    if not all(map(build, SLUGS)):
        sys.exit(1)
    with tempfile.TemporaryDirectory() as folder:
        stock_site = build_stock(Path(folder))
        print(
            "\n| Page | Readable, ms | Stock, ms | Ratio | On opening, kB | Stock, kB | Ratio "
            "| With every explorer's states, kB | Ratio |\n|---" + "|--:" * 8 + "|"
        )
        with chromium.launch() as browser, serve(stock_site) as stock:
            for slug in SLUGS:
                with serve(site_folder(slug)) as ours:
                    print(_row(browser, ours, stock, slug), flush=True)


def _row(browser: Browser, ours: Server, stock: Server, slug: str) -> str:
    # These two visits also warm the servers. The rest alternate, so that noise hits both.
    whole, _ = (visit(browser, each, slug, to_the_end=True).kilobytes for each in (ours, stock))
    rounds = [(*visit(browser, ours, slug), *visit(browser, stock, slug)) for _ in range(ROUNDS)]
    time, size, stock_time, stock_size = map(median, zip(*rounds, strict=True))
    return (
        f"| {slug} | {time:.0f} | {stock_time:.0f} | {time / stock_time:.2f} "
        f"| {size:.0f} | {stock_size:.0f} | {size / stock_size:.2f} "
        f"| {whole:.0f} | {whole / stock_size:.2f} |"
    )
