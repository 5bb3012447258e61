"""The generated pages agree with the built sections."""

import doctest
import html
import re
from importlib import import_module

import pytest
from playwright.sync_api import expect

from book._ext import pages
from book._ext.guide.facts import facts
from book._ext.guide.paths import reading_paths
from tools import reader

PARTS = list(dict.fromkeys(map(pages.part_of, pages.sections())))


def built(site, slug):
    return (site / f"book/{slug}.html").read_text()


def as_text(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def test_every_section_describes_itself(slug):
    found = facts(slug)
    assert found.summary and found.topics and found.terms and found.formulas and found.mistakes


def test_a_path_has_each_prerequisite_before_it_is_needed():
    assert len(reading_paths()) == 3
    for path in reading_paths().values():
        assert all(set(facts(slug).builds_on) <= set(path[:i]) for i, slug in enumerate(path))


def test_a_path_can_be_followed_to_its_end_on_a_phone(visit, site):
    title = "A first statistics course"
    page = visit(site / "book/index.html", viewport=reader.PHONE, has_touch=True)
    page.locator("article").get_by_role("link", name=title).tap()
    onwards = page.locator("section:target .guide-steps a").first
    for slug in reading_paths()[title]:
        onwards.tap()
        page.wait_for_url(f"**/{slug}.html")
        onwards = page.locator(".guide-path", has_text=title).get_by_role("link").last
    expect(page.locator(".guide-path", has_text=title)).to_contain_text("this is the end")


def test_the_map_lights_up_what_a_section_needs(visit, site):
    page = visit(site / "book/paths.html", java_script_enabled=False)
    page.get_by_label("Show what comes before: Support vector machines").check()
    lit = page.locator(".guide-map-rows a").evaluate_all(
        "all => all.filter(a => +getComputedStyle(a).getPropertyValue('--lit')).map(a => a.text)"
    )
    assert {"Quadratic programming", "Vectors and derivatives", "Kernel functions"} < set(lit)
    assert not {"Support vector regression", "PageRank"} & set(lit)
    assert page.locator(".guide-map-note p:visible a").all_inner_texts() == lit[:-1]
    page.locator(".guide-map-rows").get_by_role("link", name="PageRank").click()
    page.wait_for_url("**/linalg/pagerank.html")


def test_the_gallery_has_a_picture_of_every_explorer(visit, site):
    wanted = [
        f"{slug}.html#figure-{name}"
        for slug in pages.sections()
        for name in re.findall(r'data-name="(\w+)"', built(site, slug))
    ]
    page = visit(site / "book/gallery.html")
    cards = page.locator(".guide-gallery a")
    assert cards.evaluate_all("all => all.map(a => a.getAttribute('href'))") == wanted
    cards.locator("img").evaluate_all(  # which fails if one is no picture
        "all => Promise.all(all.map(image => (image.loading = 'eager', image.decode())))"
    )
    cards.last.click()
    expect(page.locator(".explorer").last).to_be_in_viewport()


@pytest.mark.parametrize(
    "synonym, section",
    [
        ("KLIC", "probability/information"),
        ("Parzen window", "kernels/density-estimation"),
        ("Widrow-Hoff", "regression/least-squares"),
        ("Tikhonov", "sparsity/regularization"),
        ("EWMA", "timeseries/exponential-smoothing"),
    ],
)
def test_the_glossary_leads_from_a_synonym_to_its_section(visit, site, synonym, section):
    page = visit(site / "book/glossary.html")
    entry = page.locator("article p", has_text=re.compile(f"^{synonym}")).first
    if ": see " in entry.inner_text():
        entry.locator("a").click()
        entry = page.locator("p:has(dfn:target)")
    entry.locator(".guide-places a").first.click()
    page.wait_for_url(f"**/{section}.html#term-*")
    expect(page.locator(":target")).to_be_in_viewport()


def test_the_list_has_every_mistake_and_links_to_its_box(site, slug):
    def plain(titles):
        return [(number, re.sub(r"\W", "", as_text(title))) for number, title in titles]

    boxes = r'id="mistake-(\d+)">\s*<p class="admonition-title">Common mistake: (.*?)</p>'
    listed = re.findall(rf'(?s){slug}.html#mistake-(\d+)">(.*?)</a>', built(site, "mistakes"))
    assert plain(listed) == plain(re.findall(f"(?s){boxes}", built(site, slug)))
    assert len(listed) == built(site, slug).count("Common mistake:")


def test_a_sheets_formulas_are_those_in_the_text(site, slug):
    def first_display_after(text, mark):
        found = re.search(r'(?s)katex-display.*?x-tex">(.*?)</annotation>', text.split(mark)[1])
        return found[1].split()

    sheet, section = built(site, f"formulas/{pages.part_of(slug)}"), built(site, slug)
    anchors = re.findall(rf'{slug}.html#(equation-[^"]+)"', sheet)
    assert len(anchors) == len(facts(slug).formulas)
    for anchor in anchors:
        shown = first_display_after(sheet, f'#{anchor}"')
        assert shown == first_display_after(section, f'id="{anchor}"')


@pytest.mark.parametrize("part", [*PARTS, "core", "datasets"])
def test_each_example_of_the_reference_runs_alone(site, part):
    package = import_module(f"mlnotes.{part}")
    _, *pieces = re.split(rf'<div id="mlnotes\.{part}\.(\w+)">', built(site, f"api/{part}"))
    entries = dict(zip(pieces[::2], pieces[1::2], strict=True))
    assert entries.keys() == set(package.__all__)
    for name, entry in entries.items():
        examples = re.findall(r"(?s)highlight-pycon.*?<pre[^>]*>(.*?)</pre>", entry)
        for example in examples:
            test = doctest.DocTestParser().get_doctest(as_text(example), {}, name, name, 0)
            assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0, name
        if part in PARTS:
            thing = getattr(package, name)
            assert (
                examples
                or not callable(thing)
                or isinstance(thing, type)
                and not hasattr(thing, "fit")
            ), name
            assert any(f'href="../{slug}.html"' in entry for slug in pages.sections()), name
