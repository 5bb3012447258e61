"""The trimmed theme: it looks and works as the whole one does, and its dialogs are accessible."""

from pathlib import Path

import pydata_sphinx_theme
import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from book._ext.stylesheet import prune
from tools import axe, reader

SECTION = "book/stats/rfm.html"
STYLES = """() => [...document.querySelectorAll("body *:not(svg *, .katex *)")].flatMap(e =>
    [null, "::before", "::after"].map(part => {
        const s = getComputedStyle(e, part);
        return [s.content, s.display, s.color, s.background, s.font, s.margin, s.padding].join();
    }))"""


def test_pruning_keeps_whatever_could_match():
    kept = '@charset "x";/*! notice */[a=".gone,"]>:is(.gone,p){b:url("}.gone{")}@font-face{a:b}'
    assert prune(kept + "/* { */.gone .here{a:b}", {"here"}) == kept


def test_the_pruned_sheet_styles_a_page_as_the_whole_one_does(visit, site):
    page = visit(site / SECTION, reduced_motion="reduce")
    before = page.evaluate(STYLES)
    whole = next(Path(pydata_sphinx_theme.__file__).parent.rglob("pydata-sphinx-theme.css"))
    page.locator("link[href*=pydata-sphinx-theme]").evaluate(
        "(link, href) => new Promise(onload => Object.assign(link, { href, onload }))",
        whole.as_uri(),
    )
    page.evaluate("async () => { document.body.offsetHeight; await document.fonts.ready }")
    after = page.evaluate(STYLES)
    assert [style.replace(' / ""', "") for style in before] == after


def test_every_icon_is_in_the_cut_down_fonts(visit, site):
    shown = {ord(letter) for letter in "".join(visit(site / SECTION).evaluate(STYLES))}
    icons = {code for code in shown if 0xE000 <= code <= 0xF8FF}
    for path in site.glob("_static/vendor/**/*.woff"):
        with TTFont(path) as font:
            shown -= font.getBestCmap().keys()
    assert len(icons) > 8
    assert not icons & shown


def test_a_section_loads_no_search_index_and_no_script_holds_it_up(visit, site):
    page = visit(site / SECTION)
    assert page.locator("script[src]:not([defer], [src*=_explorers])").count() == 0
    assert page.locator("script[src*=searchindex], script[src*=fontawesome]").count() == 0


def test_dark_mode_is_remembered_and_code_can_be_copied(visit, site):
    page = visit(site / SECTION, permissions=["clipboard-read"])
    page.locator(".theme-switch-button").click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    code = page.locator(".cell_input:visible").first
    code.locator(".copybtn").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == code.locator("pre").inner_text().strip()


def test_an_equation_is_a_tab_stop_only_while_it_scrolls(visit, site):
    page = visit(site / "book/latent/em.html")
    stops = page.locator("section > div.math > .katex-display[tabindex='0']")
    expect(stops).to_have_count(0)
    page.set_viewport_size(reader.PHONE)
    expect(stops).not_to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_menus_and_search_are_accessible(visit, site, scheme):
    page = visit(site / SECTION, color_scheme=scheme, reduced_motion="reduce")
    assert axe.violations(page) == []
    page.set_viewport_size(reader.PHONE)
    for button in (".primary-toggle", ".secondary-toggle", ".search-button"):
        page.locator(f"{button}:visible").click()
        assert axe.violations(page, within="dialog[open]") == []
        page.keyboard.press("Escape")

    page.goto(f"{(site / 'search.html').as_uri()}?q=recency")
    result = page.locator("ul.search li a[href*=rfm]").first
    expect(result).to_be_visible()
    assert axe.violations(page) == []
    result.click()  # the section now marks the word
    expect(page.locator(".highlighted").first).to_be_attached()
    assert axe.violations(page) == []
