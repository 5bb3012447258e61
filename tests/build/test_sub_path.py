"""GitHub Pages serves a project's site under /name/, so nothing may assume the server's root."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from book._ext import pages
from tools import chromium, reader

SLUG = "sparsity/regularization"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def address(site, tmp_path):
    (tmp_path / "served/some").mkdir(parents=True)
    (tmp_path / "served/some/sub-path").symlink_to(site)
    handler = partial(QuietHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/some/sub-path/"
        server.shutdown()


def test_a_reader_can_search_explore_and_download(browser, site, address):
    # The tab counts a request outside the sub-path as a problem, even one to this server.
    with chromium.tab(browser, address) as (page, problems):
        page.context.on("response", lambda r: r.status < 400 or problems.append(r.url))
        page.goto(address)
        page.wait_for_url(f"{address}book/index.html")
        page.locator(".search-button-field:visible").click()
        page.locator("input[type=search]:visible").fill("lasso")
        page.keyboard.press("Enter")
        page.locator(f"ul.search li a[href*='book/{SLUG}.html']").first.click()
        expect(page.locator("article h1")).to_contain_text(pages.title_of(SLUG))

        explorer = next(reader.explorers(page))
        drawing, dial = explorer.locator(".ml-panels"), reader.dials(explorer)[0]
        before = drawing.inner_html()
        dial.move(0 if dial.position() else dial.size - 1)
        expect(drawing).not_to_have_js_property("innerHTML", before)

        page.evaluate("scrollTo(0, 0)")
        with page.expect_download() as download:
            page.locator("a.btn-download-notebook-button").click()
        assert download.value.suggested_filename == "regularization.ipynb"
        assert download.value.path().read_bytes() == (site / f"notebooks/{SLUG}.ipynb").read_bytes()
        page.evaluate("document.fonts.ready.then(() => null)")
    assert problems == []
