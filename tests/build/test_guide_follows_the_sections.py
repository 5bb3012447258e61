"""An edit to a section reaches every page that is generated from it, or fails the build."""

import pytest

from tests.sample_book import SampleBook, cell

pytestmark = pytest.mark.xdist_group("guide")

FIRST = """\
---
file_format: mystnb
kernelspec:
  name: python3
guide:
  summary: Small <b>steps</b> & large.
  builds_on: []
  terms:
    stride | pace: The length $s$ of a step.
  formulas:
    eq-stride: How far you get.
---

# One

The **stride** gives

$$
d = n s
$$ (eq-stride)

:::{admonition} Common mistake: counting fence posts
:class: warning
There is one more.
:::
""" + cell("from mlnotes.part import walk")
PACKAGE = '''
__all__ = ["walk"]


def walk(n, s=2):
    """Go n * s, <i>not</i> more.

    >>> walk(3)
    6
    """
'''
GUIDE_PAGES = {
    "glossary": "# Glossary\n\n{{ glossary }}",
    "mistakes": "# Mistakes\n\n{{ mistakes }}",
    "paths": "# Paths\n\n## A walk\n\n{{ path: part/two }}\n\n## Map\n\n{{ map }}",
    "formulas/part": "{{ formula sheet }}",
    "api/part": "{{ api }}",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = SampleBook(tmp_path_factory.mktemp("guide"), {"part/one": "", "part/two": "# Two\n"})
    for slug, text in GUIDE_PAGES.items():
        book.write(f"book/{slug}.md", f"{text}\n")
    listed = "".join(f"      - file: book/{slug}\n" for slug in GUIDE_PAGES)
    book.write("_toc.yml", (book.root / "_toc.yml").read_text() + listed)
    book.write("mlnotes/part/__init__.py", PACKAGE)
    return book


def test_edits_reach_the_generated_pages(book):
    book.write("book/part/one.md", FIRST)
    book.make("book")
    assert "pace: see" in book.html("glossary")
    assert "n * s, &lt;i&gt;not&lt;/i&gt; more" in book.html("api/part")
    assert "A walk</a>, 1 of 1" in book.html("part/two")
    assert "Leads to" not in book.html("part/one")

    edited = FIRST.replace("pace", "gait").replace("n s", "n s + 7").replace("fence", "lamp")
    book.write("book/part/one.md", edited)
    book.write("book/part/two.md", "---\nguide:\n  builds_on: [part/one]\n---\n\n# Two\n")
    book.write("mlnotes/part/__init__.py", PACKAGE.replace("Go", "Stroll"))
    book.make("book")
    assert "gait: see" in book.html("glossary") and "pace: see" not in book.html("glossary")
    assert "lamp posts" in book.html("mistakes")
    assert "n s + 7" in book.html("formulas/part")
    assert "Stroll" in book.html("api/part")
    assert "One</a> (background)" in book.html("paths") and "Two</a><br>" in book.html("paths")
    assert "Small &lt;b&gt;steps&lt;/b&gt; &amp; large." in book.html("paths")
    assert "A walk</a>, 1 of 2" in book.html("part/one") and "Leads to" in book.html("part/one")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("(eq-stride)", "(eq-other)", "no equation has the label 'eq-stride'"),
        ("**stride**", "**step**", "does not use the term 'stride'"),
        ("[]", "[part/two]", "'part/two' is not an earlier section"),
        ("summary:", "sumary:", "sumary"),
    ],
)
def test_a_guide_that_has_drifted_from_its_section_fails_the_build(book, old, new, cause):
    book.write("book/part/one.md", FIRST.replace(old, new))
    output = book.make("book", succeeds=False)
    assert "book/part/one.md" in output and cause in output
