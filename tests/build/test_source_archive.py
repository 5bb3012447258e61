"""The book builds from a source archive, on a machine without git."""

import shutil

from book._ext import pages
from tests import binder
from tests.sample_book import SampleBook, cell


def test_an_archive_builds_without_git_in_a_path_with_spaces(tmp_path):
    book = SampleBook(tmp_path / "clone", {"part/one": "# One\n" + cell("print(6 * 7000)")})
    shutil.copy(pages.ROOT / ".gitignore", book.root)
    binder.commit_everything(book.root)
    binder.run("git", "archive", "--output", tmp_path / "book.zip", "HEAD", cwd=book.root)
    shutil.rmtree(book.root)
    book.root = tmp_path / "my downloads/the book"
    book.site = book.root / "_build/html"
    shutil.unpack_archive(tmp_path / "book.zip", book.root)

    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/make").symlink_to(shutil.which("make"))
    book.make("book", PATH=str(tmp_path / "bin"))
    assert "42000" in book.html("part/one")
    assert (book.site / "notebooks/part/one.ipynb").exists()
