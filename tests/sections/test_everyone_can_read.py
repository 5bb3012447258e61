"""Every page of the built site, section or not: accessible in both themes, and fits a phone."""

import re

from playwright.sync_api import expect

from book._ext.build import site_folder, slug_argument
from tools import axe, reader

SHOW_ALL = """() => {
    for (const fold of document.querySelectorAll("article details")) fold.open = true;
    for (const reply of document.querySelectorAll(".ml-replies > *")) reply.hidden = false;
}"""
# Most elements add no new pair of colours, yet they take most of axe's time.
KEEP_ONLY_COLOURS = """() => {
    for (const maths of document.querySelectorAll(".katex:not(:has([style*=color]))"))
        maths.replaceChildren("maths");
    for (const drawing of document.querySelectorAll(".ml-panel > svg")) drawing.replaceChildren();
    for (const code of document.querySelectorAll(".highlight pre")) {
        const kinds = new Map([...code.children].map((token) => [token.className, token]));
        code.replaceChildren("code", ...[...kinds.values()].flatMap((token) => ["\\n", token]));
    }
}"""


def pytest_generate_tests(metafunc):
    if chosen := metafunc.config.getoption("section"):
        names = {f"book/{slug_argument(chosen)}.html"}
    else:
        built = {path.relative_to(site_folder()) for path in site_folder().rglob("*.html")}
        names = {"search.html", *map(str, built)} - {"index.html"}  # the root only redirects
    metafunc.parametrize("name", sorted(names))


def test_the_page_is_accessible_and_fits_a_phone(visit, site, name):
    """One load serves all: every rule on a light phone, then the colours on a dark laptop."""
    page = visit(site / name, viewport=reader.PHONE)
    page.evaluate(SHOW_ALL)
    it_fits_a_phone(page)
    every_picture_is_described(page)
    assert axe.violations(page) == []

    page.evaluate(KEEP_ONLY_COLOURS)
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")  # no colours in mid-fade
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert axe.violations(page, axe.COLOUR_RULES) == []


def it_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    # The theme hides what overflows the article, so measure what could be cut off.
    # MathML is for screen readers, and is never painted.
    too_wide = page.evaluate(
        """() => [...document.querySelectorAll("article *")]
            .filter(e => !e.parentElement.closest("svg, .katex-mathml, .katex-base"))
            .filter(e => e.getBoundingClientRect().right > 390.5)
            .filter(e => {
                while (!(e = e.parentElement).matches("article"))
                    if (/auto|scroll/.test(getComputedStyle(e).overflowX)) return false;
                return true;
            })
            .map(e => e.outerHTML.slice(0, 200))"""
    )
    assert too_wide == []
    widths = page.locator(".ml-figure .ml-panel").evaluate_all("all => all.map(e => e.offsetWidth)")
    assert all(width >= 320 for width in widths)


def every_picture_is_described(page):
    # A picture may be marked as decoration only inside a link that has words.
    texts = page.locator("article :is(img, svg, canvas)").evaluate_all(
        """all => all.filter(e => !e.parentElement.closest(".katex, button, svg"))
            .filter(e => !(e.matches("[alt=''], [aria-hidden]") && e.closest("a")?.innerText))
            .map(e => e.closest(".ml-panels")?.querySelector("svg") ?? e)
            .map(e => e.alt || e.ariaLabel || e.querySelector("title")?.textContent || "")"""
    )
    for text in texts:
        assert len(text.split()) >= 5, f"{text!r} describes no picture"
        assert not re.search(r"\.(png|svg|jpe?g)\b|Figure size|\\[a-z]+", text), text
    ids = page.locator(".ml-figure").evaluate_all("all => all.map(figure => figure.id)")
    assert len(set(ids) - {""}) == len(ids), "each figure needs a function name of its own"
