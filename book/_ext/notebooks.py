"""`make notebooks`: generate `notebooks/` from `book/`, leaving alone any that a reader changed."""

import json
import sys
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book._ext import citations, pages
from book._ext.colab import COLAB_SET_UP
from book._ext.fingerprint import digest
from book._ext.plain_markdown import PlainMarkdown
from book._ext.repository import github_repository

START = "start-here"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
# A folded cell shows its first line, so that line says what is inside and gives nothing away.
FOLDED = {
    "hide-input": "# The code for the output below (click to unfold)",
    "remove-input": "# Run this cell to see its output",
    "hide-cell": "# {title} (click to unfold)",
    "solution": "# The solution's code (click to unfold)",
}
# JupyterLab unfolds an output when its cell runs, so widgets.css hides the one after this mark.
SOLUTION_FOLLOWS = '\n\n<div class="ml-solution-follows"></div>'
WELCOME = """\
# Start here

Each section of **mlnotes** is a notebook. Open one below, then choose **Run ▸ Run All Cells** to
bring its figures to life. The sliders run real code: unfold it, change it or the data, and run the
cell again.

The notebooks are yours to edit, and nothing in the project overwrites one that you have changed. On
Binder they vanish when you leave, so download any that you want to keep.

[Notation](notation.ipynb) lists the symbols."""


def generate(slug: str, source: str | None = None) -> str:
    """The text of a page's notebook, without outputs.

    On Colab it installs mlnotes from the URL `source`, by default this book's GitHub repository.
    """
    if slug == START:
        return _serialize([new_markdown_cell(text) for text in _contents()])
    markdown = PlainMarkdown(pages.source_of(slug).read_text("utf-8"))
    try:
        cells = [
            _code_cell(cell)
            if cell.cell_type == "code"
            else new_markdown_cell(markdown.convert(cell.source))
            for cell in pages.read(slug).cells
        ]
    except ValueError as error:
        raise pages.BookError(f"book/{slug}.md: {error}") from None
    for text, code in pairwise(cells):
        if code.metadata.get("tags") == ["solution"] and text.cell_type == "markdown":
            text.source += SOLUTION_FOLLOWS
    if "code" in (kinds := [cell.cell_type for cell in cells]):
        cells.insert(kinds.index("code"), colab_cell(_own_source() if source is None else source))
    if markdown.cited:
        cells.append(
            new_markdown_cell(f"## References\n\n{citations.reference_list(markdown.cited)}")
        )
    return _serialize(cells)


def generate_all(folder: Path) -> dict[Path, str]:
    """The notebooks to commit. They name no repository, so they are the same in every fork."""
    slugs = [START, "notation", *pages.sections()]
    return {folder / f"{slug}.ipynb": generate(slug, source="") for slug in slugs}


def colab_cell(source: str) -> NotebookNode:
    return _folded_cell(COLAB_SET_UP.replace("SOURCE", source), "colab")


def is_untouched(path: Path) -> bool:
    """Whether this notebook is as some run of the generator left it."""
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["metadata"].pop("mlnotes_digest") == _digest(notebook)
    except (ValueError, KeyError, TypeError):
        return False


def update(folder: Path) -> list[Path]:
    """Bring the folder up to date, and return the edited notebooks that were left as they are."""
    wanted, kept = generate_all(folder), []
    for path, text in wanted.items():
        if path.exists() and not is_untouched(path):
            kept.append(path)
        elif not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f".{path.name}.partial")
            partial.write_text(text, "utf-8")
            partial.replace(path)
    return kept


def _contents() -> Iterable[str]:
    yield WELCOME
    for title, slugs in pages.parts().items():
        links = "\n".join(f"- [{pages.title_of(slug)}]({slug}.ipynb)" for slug in slugs)
        yield f"## {title}\n\n{links}"


def _code_cell(cell: NotebookNode) -> NotebookNode:
    tags = cell.metadata.get("tags", [])
    if not tags:
        return new_code_cell(cell.source)
    if len(tags) > 1 or tags[0] not in FOLDED:
        raise ValueError(f"a cell has the tags {tags}; use one of {', '.join(FOLDED)}")
    first_line = FOLDED[tags[0]].format(title=pages.hidden_cell_title(cell.source))
    return _folded_cell(f"{first_line}\n{cell.source}", tags[0])


def _folded_cell(code: str, tag: str) -> NotebookNode:
    # Colab folds by cellView, and JupyterLab by source_hidden.
    metadata = {"cellView": "form", "jupyter": {"source_hidden": True}, "tags": [tag]}
    return new_code_cell(code, metadata=metadata)


def _own_source() -> str:
    name = github_repository(pages.ROOT)
    return f"git+https://github.com/{name}" if name else ""


def _serialize(cells: list[NotebookNode]) -> str:
    for index, cell in enumerate(cells):
        repeats = sum(earlier.source == cell.source for earlier in cells[:index])
        cell.id = digest(cell.source, str(repeats))[:8]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    notebook.metadata.mlnotes_digest = _digest(json.loads(nbformat.writes(notebook)))
    return nbformat.writes(notebook) + "\n"


def _digest(notebook: object) -> str:
    return digest(json.dumps(notebook, sort_keys=True))


if __name__ == "__main__":
    try:
        for edited in update(pages.ROOT / "notebooks"):
            name = edited.relative_to(pages.ROOT)
            print(f"Kept your edited {name}. Move or delete it to get a fresh one.")
    except pages.BookError as problem:
        sys.exit(str(problem))
