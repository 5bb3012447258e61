"""Finding one's way round the built site, from file://."""

import html
import re
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from book._ext import notebooks, pages
from tools import reader


@pytest.mark.parametrize("viewport", [reader.PHONE, {"width": 1280, "height": 720}])
def test_the_first_screen_has_an_explorer_to_play_with(visit, site, viewport):
    explorer = visit(site / "book/index.html", viewport=viewport).locator(".explorer")
    expect(explorer).to_have_attribute("data-ready", "true")
    for part in (".ml-panels", "input[type=range]"):
        expect(explorer.locator(part)).to_be_in_viewport(ratio=1)
    before = reader.screenshot(explorer.locator(".ml-panels"))
    explorer.locator("input[type=range]").press("End")
    assert reader.screenshot(explorer.locator(".ml-panels")) != before


def test_the_root_leads_to_a_front_page_that_lists_every_section(visit, site):
    page = visit(site / "index.html")
    page.wait_for_url("**/book/index.html")
    for slug in pages.sections():
        expect(page.locator(f"article a[href='{slug}.html']").first).to_be_visible()


def test_no_internal_link_is_broken(site):
    texts = {
        path: path.read_text() for path in [*site.glob("*.html"), *site.glob("book/**/*.html")]
    }
    anchors = {path: set(re.findall(r'\sid="([^"]+)"', text)) for path, text in texts.items()}
    broken = []
    for path, text in texts.items():
        for address in set(
            re.findall(r'<(?:a|img|link|script)\s[^>]*?(?:href|src)="([^"]*)"', text)
        ):
            url = urlsplit(html.unescape(address))
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            is_there = target.is_file() and target.is_relative_to(site)
            if not url.scheme and not (
                is_there and unquote(url.fragment) in {"", *anchors.get(target, ())}
            ):
                broken.append((str(path.relative_to(site)), address))
    assert len(texts) > len(pages.sections()) and broken == []


def test_the_phone_menu_opens_a_section(visit, site):
    page = visit(site / "book/index.html", viewport=reader.PHONE, has_touch=True)
    slug = pages.sections()[-1]
    link = page.locator(f".bd-docs-nav a[href='{slug}.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").tap()
    link.tap()
    page.wait_for_url(re.compile(f"{slug}.html$"))


def test_the_download_button_gives_the_notebook(visit, site, slug):
    page = visit(site / f"book/{slug}.html")
    link = page.locator("a.btn-download-notebook-button").get_attribute("href")
    assert (site / f"book/{slug}").parent.joinpath(link).read_text() == notebooks.generate(slug)


def test_states_stay_out_of_the_pages_and_the_search_index(site, slug):
    assert "H4sI" not in (site / f"book/{slug}.html").read_text()  # how gzip starts, in base 64
    assert (site / "searchindex.js").stat().st_size < 30_000 * len(pages.sections())
