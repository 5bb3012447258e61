"""`make pdf` on a sample book: what goes on paper, and when the site offers it."""

import re

import pytest

from tests.pdf.reading import Pdf, squeezed
from tests.sample_book import SampleBook, cell

pytestmark = pytest.mark.xdist_group("pdf")

EXPLORER = """
from mlnotes.widgets import Choice, Panel, Slider, Toggle, explore, quick_check
@explore(Panel(xlim=(0, 1), ylim=(0, 1)), caption="A level line.", alt="A line",
         height=Slider(0, 1, "Height", count=3, default=0.5),
         dash=Choice(["-", ":"], "Dash"), grid=Toggle("Grid"))
def drawing_code(axes, height, dash, grid):
    axes.axhline(height, linestyle=dash)
    return f"level {height:g}"
"""
CHECKS = """
quick_check("Which?", answer="Tea", explanations={"Milk": "Too cold.", "Tea": "It is hot."})
quick_check("How much?", answer=-2 / 3, tolerance=0.01, explanations={1: "No.", -2 / 3: "A debt."})
"""
ONE = (
    "# One\n\nSee [the sum](two.md#a-long-sum), and {cite:t}`sample2000`.\n"
    + cell(EXPLORER, "hide-input")
    + cell(CHECKS, "remove-input")
    + cell("assert 'folded check'", "hide-cell")
    + "\n## Exercises\n\n::::{admonition} Exercise 1\n:class: exercise\nMultiply.\n\n"
    ":::{admonition} Solution\n:class: solution\nUse a machine.\n:::\n::::\n"
    + cell("print(6 * 7000)", "solution")
)
TWO = (
    "# Two\n\nThere is {eq}`eq-sum`.\n\n"
    + "Padding.\n\n" * 40
    + f"## A long sum\n\n$$\n{'1 + ' * 50}987\n$$ (eq-sum)\n\n"
    + f"|{' heading |' * 20}\n|{'---|' * 20}\n|{' cell |' * 19} corner |\n"
    + cell(f"wide = [{'0, ' * 60}654]")
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("a path with spaces")
    book = SampleBook(root, {"part/one": ONE, "part/two": TWO})
    book.make("pdf")
    return book


@pytest.fixture(scope="module")
def pdf(book):
    return Pdf(book.site / "mlnotes.pdf")


def offers(book):
    """The files that the site's links to a PDF lead to, by page."""
    return {
        page.relative_to(book.site).as_posix(): [(page.parent / each).resolve() for each in found]
        for page in book.site.rglob("*.html")
        if (found := re.findall(r'href="([^"]*\.pdf)"', page.read_text()))
    }


def test_the_title_page_has_the_licences_and_the_contents_have_the_pages(pdf):
    assert all(squeezed(words) in pdf.text(1) for words in ["mlnotes", "CC BY 4.0", "MIT licence"])
    assert pdf.text(2).startswith("ContentsApart3One3Two")
    outline = [(level, title) for level, title, _ in pdf.bookmarks]
    assert outline[:7] == [
        (0, "Contents"),
        (0, "A part"),
        (1, "One"),
        (2, "Exercises"),
        (1, "Two"),
        (2, "A long sum"),
        (0, "Reference"),
    ]


def test_a_section_shows_stills_answers_and_solutions(pdf):
    text = pdf.text(1, pdf.length)
    shown = [
        "level 0.5",
        "Settings. Height: 0.5 · Dash: - · Grid: off",
        "A level line.",
        "Milk",
        "Answer: B. It is hot.",
        "Answer: about −0.6667. A debt.",
        "Solution Use a machine. print(6 * 7000) 42000",
    ]
    assert [words for words in shown if squeezed(words) not in text] == []
    left_out = ["drawing_code", "folded check", "Too cold", "Reset", "Type a number"]
    assert [words for words in left_out if squeezed(words) in text] == []


def test_links_lead_to_a_heading_a_reference_and_an_equation(pdf):
    heading, *citations = pdf.links(3)
    assert pdf.text_at(heading).startswith("Alongsum")
    assert "ASampleWork" in pdf.text_at(citations[0])
    two = next(place for _, title, place in pdf.bookmarks if title == "Two")
    (equation,) = pdf.links(two.page)
    assert equation.page > two.page and "(1)" in pdf.text_at(equation)


def test_what_is_too_wide_is_shrunk_or_wrapped(pdf):
    # Chromium leaves out the text that falls off the page.
    text = squeezed("".join(page.extract_text() for page in pdf.reader.pages[2:]))
    assert all(end in text for end in ["987", "corner", "654]"])


def test_the_front_page_and_every_header_offer_it(book, visit):
    found, target = offers(book), (book.site / "mlnotes.pdf").resolve()
    assert found.pop("book/index.html") == [target] * 2
    others = ["notation", "references", "part/one", "part/two"]
    assert found == {f"book/{slug}.html": [target] for slug in others}
    page = visit(book.site / "book/part/one.html", viewport={"width": 390, "height": 800})
    box = page.get_by_role("link", name="PDF", exact=True).bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390


def test_the_offer_lasts_until_the_text_changes(book, pdf):
    path, before = book.site / "mlnotes.pdf", offers(book)
    book.make("book")
    assert path.exists() and offers(book) == before

    book.write_section("part/two", TWO + "\nA second edition.\n")
    assert "the old PDF is gone" in book.make("book")
    assert not path.exists() and not offers(book)

    assert "no-chromium" in book.make(
        "pdf", succeeds=False, CHROMIUM=str(book.root / "no-chromium")
    )
    assert not list(book.site.glob("mlnotes.*")) and not offers(book)

    book.make("pdf")
    again = Pdf(path)
    assert "Asecondedition." in again.text(3, again.length) and offers(book) == before
