"""The build never passes a fault and never shows a stale output."""

import os
import signal
import time

import pytest

from tests.sample_book import SampleBook, cell, sections_run

pytestmark = pytest.mark.xdist_group("build")

SECTIONS = {
    "part/one": "# One\n\n## A heading\n" + cell("from mlnotes.first import x\nprint('x =', x)"),
    "part/two": "# Two\n\nSee [one](one.md#a-heading).\n"
    + cell("from mlnotes import second\nprint('y =', second.y)"),
    "part/three": "# Three\n" + cell("import mlnotes.third"),
}
EXPLORER = """
from mlnotes.widgets import Panel, Steps, explore
@explore(Panel(xlim=(0, 1), ylim=(0, 1)), step=Steps({last}, "Step"), caption="c", alt="a")
def fragile(axes, step):
    return str(1 / (step - 3))
"""
FAULTS = {
    "failing cell": (cell("1 / 0"), "ZeroDivisionError"),
    "syntax error": (cell("x = = 1"), "SyntaxError"),
    "warning": (cell("import warnings\nwarnings.warn('mind this')"), "mind this"),
    "bad LaTeX": (r"$\nosuch{x}$", "nosuch"),
    "bad LaTeX in a caption": (
        cell(EXPLORER.format(last=2).replace('"c"', r'r"$\nosuch$"')),
        "nosuch",
    ),
    "dead link": ("[gone](gone.md)", "gone"),
    "dead anchor": ("[gone](one.md#gone)", "gone"),
    "dead equation": ("{eq}`eq-gone`", "eq-gone"),
    "dead citation": ("{cite:t}`gone1999`", "gone1999"),
    "markup for the site only": ("```{note}\nText.\n```", "{note}"),
    "error in one state": (cell(EXPLORER.format(last=5)), "fragile(step=3) failed"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = SampleBook(tmp_path_factory.mktemp("a path with spaces"), SECTIONS)
    book.write("mlnotes/second/__init__.py", "from mlnotes.first import x\n\ny = 10 * x\n")
    return book


@pytest.fixture
def book(built):
    """The sample book, sound and up to date, whatever the test before did to it."""
    for slug, text in SECTIONS.items():
        if not (built.root / f"book/{slug}.md").read_text().endswith(text):
            built.write_section(slug, text)
    built.write("mlnotes/first/__init__.py", "x = 1\n")
    built.write("mlnotes/third/__init__.py", "")
    built.make("book")
    return built


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_every_build_and_names_its_page(book, fault):
    text, cause = FAULTS[fault]
    book.write_section("part/three", f"{SECTIONS['part/three']}\n{text}\n")
    for _ in range(2):
        output = book.make("book", succeeds=False)
        assert "part/three.md" in output
        assert cause in output


def test_renaming_a_heading_breaks_the_unchanged_page_that_links_to_it(book):
    book.write_section("part/one", SECTIONS["part/one"].replace("A heading", "Another"))
    for _ in range(2):
        assert "part/two.md" in book.make("book", succeeds=False)


def test_editing_a_part_reruns_just_the_pages_that_use_it(book):
    assert sections_run(book.make("book")) == set()
    book.write("mlnotes/first/__init__.py", "x = 7\n")
    assert sections_run(book.make("book")) == {"part/one", "part/two"}
    assert "x = 7" in book.html("part/one")
    assert "y = 70" in book.html("part/two")
    book.write("mlnotes/third/table.csv", "1,2\n")
    assert sections_run(book.make("book")) == {"part/three"}


def test_editing_prose_runs_nothing(book):
    book.write_section("part/three", SECTIONS["part/three"] + "\nFresh words.\n")
    assert sections_run(book.make("book")) == set()
    assert "Fresh words." in book.html("part/three")


def test_an_edit_rewrites_other_pages_only_if_they_show_it(book):
    other = book.site / "book/part/two.html"
    written = other.stat().st_mtime_ns
    book.write_section("part/three", SECTIONS["part/three"] + "\nA quokka.\n")
    book.make("book")
    assert other.stat().st_mtime_ns == written
    assert "quokka" in (book.site / "searchindex.js").read_text()
    book.write_section("part/three", "# A new title\n\n{cite:p}`sample2000`\n")
    book.make("book")
    assert "A new title" in other.read_text()
    assert "Sample Press" in book.html("references")


def test_undoing_an_edit_after_a_failed_build_undoes_its_outputs(book):
    book.write("mlnotes/first/__init__.py", "x = 7\n")
    book.write_section("part/three", SECTIONS["part/three"] + "\n$\\nosuch$\n")
    book.make("book", succeeds=False)
    book.write("mlnotes/first/__init__.py", "x = 1\n")
    book.write_section("part/three", SECTIONS["part/three"])
    book.make("book")
    assert "x = 1" in book.html("part/one")


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_recovers(book, tmp_path, interruption):
    started = tmp_path / "started"
    stall = f"""
import pathlib, time
if not (flag := pathlib.Path({str(started)!r})).exists():
    flag.touch()
    time.sleep(100)
print("went", "through")
"""
    book.write_section("part/three", SECTIONS["part/three"] + cell(stall))
    # A shell's background job ignores SIGINT, and the build would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = book.start("book")
    signal.signal(signal.SIGINT, inherited)
    while not started.exists():
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.05)
    os.killpg(process.pid, interruption)
    process.communicate(timeout=60)
    assert process.returncode != 0
    assert sections_run(book.make("book")) == {"part/three"}
    assert "went through" in book.html("part/three")


def test_files_cut_short_by_a_crash_are_made_again(book):
    whole = book.html("part/one")
    for name in ("html/book/part/one.html", "html/searchindex.js", ".doctrees/environment.pickle"):
        os.truncate(book.root / "_build" / name, 100)
    book.make("book")
    assert book.html("part/one") == whole
    assert "part/one" in (book.site / "searchindex.js").read_text()


def test_several_pages_build_at_once_despite_a_fault_elsewhere(book):
    book.write_section("part/three", "# Three\n" + cell("1 / 0"))
    book.write("mlnotes/first/__init__.py", "x = 4\n")
    builds = [book.start("page", f"P=part/{name}") for name in ("one", "two", "two")]
    outputs = [process.communicate()[0] for process in builds]
    assert [process.returncode for process in builds] == [0, 0, 0], outputs
    assert "y = 40" in (book.root / "_build/pages/part/two/html/book/part/two.html").read_text()


def test_an_unknown_page_lists_the_known_ones(built):
    assert "part/one, part/three, part/two" in built.make("page", "P=part/1", succeeds=False)


def test_an_edited_notebook_survives_and_is_not_published(book):
    book.make("notebooks")
    mine, other = book.root / "notebooks/part/one.ipynb", book.root / "notebooks/part/two.ipynb"
    edited = mine.read_text().replace("# One", "# My own notes")
    mine.write_text(edited)
    for slug in ("part/one", "part/two"):
        book.write_section(slug, SECTIONS[slug] + "\nA new edition.\n")

    assert "Kept your edited notebooks/part/one.ipynb" in book.make("notebooks")
    assert "A new edition." in other.read_text()
    for target in ("help", "page", "look", "clean", "book"):
        book.make(target, "P=part/one")
    assert mine.read_text() == edited
    assert "My own notes" not in (book.site / "notebooks/part/one.ipynb").read_text()
