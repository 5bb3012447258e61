import json

import pytest

from book._ext import notebooks, pages
from book._ext.plain_markdown import PlainMarkdown

NOT_PARTS = {"api", "formulas", "parts"}


def convert(text):
    return PlainMarkdown(text).convert(text)


def test_the_committed_notebooks_match_the_book():
    stale = [
        str(path.relative_to(pages.ROOT))
        for path, text in notebooks.generate_all(pages.ROOT / "notebooks").items()
        if not path.exists() or path.read_text("utf-8") != text
    ]
    assert stale == [], "Run `make notebooks`, after moving aside any that you edited."


def test_the_contents_the_book_and_the_notebooks_hold_the_same_sections():
    paths = [path for path in pages.BOOK.glob("*/*.md") if path.parent.name not in NOT_PARTS]
    written = [f"{path.parent.name}/{path.stem}" for path in paths]
    generated = filter(notebooks.is_untouched, (pages.ROOT / "notebooks").glob("[!.]*/*.ipynb"))
    assert sorted(pages.sections()) == sorted(written)
    assert sorted(f"{path.parent.name}/{path.stem}" for path in generated) == sorted(written)
    start = notebooks.generate(notebooks.START)
    assert [slug for slug in written if f"({slug}.ipynb)" not in start] == []


def add_output(notebook):
    code = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    code["outputs"].append({"output_type": "stream", "name": "stdout", "text": "1"})


@pytest.mark.parametrize(
    "change",
    [
        add_output,
        lambda notebook: notebook["cells"].pop(),
        lambda notebook: notebook["cells"].reverse(),
        lambda notebook: notebook["cells"][0]["source"].append("my note"),
        lambda notebook: notebook["metadata"].clear(),
        lambda notebook: notebook.clear(),
    ],
)
def test_any_change_makes_a_notebook_the_readers(tmp_path, change):
    path = tmp_path / "mine.ipynb"
    text = notebooks.generate(pages.sections()[0])
    path.write_bytes(text.replace("\n", "\r\n").encode())  # as git may check it out on Windows
    assert notebooks.is_untouched(path)
    notebook = json.loads(text)
    change(notebook)
    path.write_text(json.dumps(notebook))
    assert not notebooks.is_untouched(path)


def test_equations_are_numbered_and_referred_to():
    text = "See {eq}`b`.\n\n$$\nx\n$$ (a)\n\n$$\ny\n$$ (b)"
    assert convert(text) == "See (2).\n\n$$\nx\n\\tag{1}\n$$\n\n$$\ny\n\\tag{2}\n$$"


def test_links_point_at_notebooks():
    text = (
        "## Why it works\n[a](../p/q.md#x) [b](../index.md) [c](#why-it-works) [d](https://e/f.md)"
    )
    assert convert(text).splitlines()[1] == (
        "[a](../p/q.ipynb) [b](../start-here.ipynb) [c](#Why-it-works) [d](https://e/f.md)"
    )


def test_code_is_left_alone():
    text = "```python\nprint('{eq}`a` [x](y.md) $$')\n```"
    assert convert(text) == text


def test_maths_that_looks_like_markup_is_left_alone():
    text = r"$\mathbb{E}[X](1 - p)$ and $\hat{w}$`x`"
    assert convert(text) == text


@pytest.mark.parametrize(
    "text",
    [
        ":::{note}\nx\n:::",
        ":::{admonition} No class\nx\n:::",
        "```{figure} a.png\n```",
        "{ref}`elsewhere`",
        "(target)=",
        "A footnote[^1].",
        "The scores sum to\n1. So they are shares.",
        "Too close:\n$$\nx\n$$",
    ],
)
def test_markup_that_jupyterlab_cannot_show_is_refused(text):
    with pytest.raises(ValueError, match="cannot show|blank line"):
        convert(text)
