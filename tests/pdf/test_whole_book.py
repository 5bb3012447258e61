"""The built site, printed into a temporary file."""

import re

import pytest

from book._ext import pages
from tests.pdf.reading import Pdf, Place, squeezed
from tools.pdf import print_book

pytestmark = pytest.mark.xdist_group("whole pdf")


@pytest.fixture(scope="module")
def path(site, tmp_path_factory):
    path = tmp_path_factory.mktemp("pdf") / "mlnotes.pdf"
    print_book(site, path)
    return path


@pytest.fixture(scope="module")
def pdf(path):
    return Pdf(path)


def as_typed(title):
    return title.replace("’", "'").replace("“", '"').replace("”", '"')


@pytest.fixture(scope="module")
def spans(pdf):
    """The first and last page of each part's opening, section and reference page, by title."""
    starts = [(level, title, place.page) for level, title, place in pdf.bookmarks if level < 2]
    ends = [number - 1 for *_, number in starts[1:]] + [pdf.length]
    return {
        (level, as_typed(title)): (first, last)
        for (level, title, first), last in zip(starts, ends, strict=True)
    }


def test_the_bookmarks_follow_the_book(spans):
    expected = [(0, "Contents")]
    for title, slugs in pages.parts().items():
        expected += [(0, title), *((1, as_typed(pages.title_of(slug))) for slug in slugs)]
    expected += [(0, "Reference"), (1, "Notation")]
    expected += [(1, f"{title}: formula sheet") for title in pages.parts()]
    expected += [(1, title) for title in ["Common mistakes", "Glossary and index", "References"]]
    assert list(spans) == expected


def test_each_bookmark_lands_on_its_heading(pdf):
    for _, title, place in pdf.bookmarks:
        if len(title) == 1:  # a letter of the index, which may be in the second column
            assert any(text == title and 0 < place.top - y < 40 for y, text in pdf.runs(place.page))
        elif title != "Reference":
            assert pdf.text_at(place, 140).startswith(squeezed(title))


def test_the_contents_give_the_page_of_each_bookmark(pdf, spans):
    lines = [f"{title}{place.page}" for level, title, place in pdf.bookmarks[1:] if level < 2]
    assert pdf.text(*spans[0, "Contents"]) == squeezed("Contents" + "".join(lines))


def test_each_page_bears_the_number_that_a_viewer_gives_it(pdf, spans):
    for (_, title), (first, last) in spans.items():
        for number in range(first, last + 1):
            assert as_typed(pdf.footer(number)).replace(squeezed(title), "") == str(number)


def test_every_solution_answer_and_setting_is_there(pdf, spans):
    for slug in pages.sections():
        source = pages.text_of(slug)
        first, last = spans[1, as_typed(pages.title_of(slug))]
        runs = [text for number in range(first, last + 1) for _, text in pdf.runs(number)]
        assert runs.count("Solution") == source.count("{admonition} Solution"), slug
        assert "".join(runs).count("Answer:") == source.count("quick_check("), slug
        assert "".join(runs).count("Settings.") == source.count("@explore("), slug


def test_the_index_gives_the_pages_that_its_links_lead_to(pdf, spans):
    first, last = spans[1, "Glossary and index"]
    for number in range(first, last + 1):
        runs = " ".join(text for _, text in pdf.runs(number))  # maths comes last, and has digits
        printed = {int(page) for page in re.findall(r", ?p\. ?(\d+)", runs)}
        linked = {place.page for place in pdf.links(number) if place.page < first}
        assert linked and linked <= printed


def test_links_stay_in_the_book_or_go_to_the_web(pdf, path):
    links = [link for number in range(1, pdf.length + 1) for link in pdf.links(number)]
    inside = [link for link in links if isinstance(link, Place)]
    assert len(inside) > 2000
    assert [place for place in inside if not pdf.text_at(place, 140)] == []
    assert all(re.match(r"https?://(?!book\.invalid)", link) for link in set(links) - set(inside))
    assert not re.search(
        rb"file:/|book\.invalid|" + re.escape(bytes(pages.ROOT)), path.read_bytes()
    )


def test_it_is_small_enough_to_download(path):
    assert path.stat().st_size < 30e6
