"""The launch buttons follow the repository and the settings."""

import pytest

from tests.sample_book import SampleBook

pytestmark = pytest.mark.xdist_group("buttons")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = SampleBook(tmp_path_factory.mktemp("buttons"), {"part/one": "# One\n"})
    book.make("book")
    return book


def test_buttons_follow_the_repository(book):
    assert "mybinder" not in book.html("part/one")
    assert "github.com" not in book.html("part/one")
    book.make("book", GITHUB_REPOSITORY="some-class/the.notes")
    page = book.html("part/one")
    binder = "https://mybinder.org/v2/gh/some-class/the.notes/main"
    assert f'href="{binder}?urlpath=lab/tree/notebooks/part/one.ipynb"' in page
    assert 'href="../../notebooks/part/one.ipynb"' in page
    assert "# One" in (book.site / "notebooks/part/one.ipynb").read_text()
    assert "mybinder" not in book.html("notation")
    book.make("book")
    assert "mybinder" not in book.html("part/one")
