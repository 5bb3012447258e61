"""Finding and reading the book's source files."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from sphinx.errors import SphinxError

ROOT = Path(__file__).resolve().parents[2]
BOOK = ROOT / "book"
BUILD = ROOT / "_build"
GUIDE_FOLDERS = ("api", "formulas", "parts")


class BookError(SphinxError):
    """A fault in the book's sources. The message starts with the page's name."""

    category = "The book has an error"


def source_of(slug: str) -> Path:
    return BOOK / f"{slug}.md"


def slug_of(docname: str) -> str:
    return docname.removeprefix("book/")


def text_of(slug: str) -> str:
    return source_of(slug).read_text("utf-8")


def is_section(slug: str) -> bool:
    """Whether this is `part/section`, in the contents or not yet, and no generated page."""
    return "/" in slug and part_of(slug) not in GUIDE_FOLDERS


def part_of(slug: str) -> str:
    return slug.split("/")[0]


@cache
def parts() -> dict[str, list[str]]:
    """The title of each part and the slugs of its sections, in reading order."""
    contents: Any = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    listed = {
        part["caption"]: [slug_of(chapter["file"]) for chapter in part["chapters"]]
        for part in contents["parts"]
    }
    found = {title: list(filter(is_section, slugs)) for title, slugs in listed.items()}
    return {title: slugs for title, slugs in found.items() if slugs}


def sections() -> list[str]:
    return [slug for slugs in parts().values() for slug in slugs]


def sections_of(part: str) -> list[str]:
    return [slug for slug in sections() if part_of(slug) == part]


def parse(text: str) -> NotebookNode:
    return read_myst_markdown_notebook(text, add_source_map=True)


def read(slug: str) -> NotebookNode:
    try:
        return parse(text_of(slug))
    except Exception as error:
        raise BookError(f"book/{slug}.md cannot be read: {error}") from None


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@cache
def code_of(slug: str) -> tuple[str, ...]:
    return tuple(cell.source for cell in code_cells(read(slug)))


def title_of(slug: str) -> str:
    if not (title := re.search(r"(?m)^# (.+)", text_of(slug))):
        raise BookError(f"book/{slug}.md has no title")
    return title[1]


def without_code(text: str) -> str:
    return re.sub(r"(?ms)^```.*?^```$", "", text)


def fill_folder(folder: Path, files: dict[str, str]) -> None:
    """Leave just these files in the folder."""
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    for leftover in set(folder.iterdir()) - {folder / name for name in files}:
        leftover.unlink()


def hidden_cell_title(code: str) -> str:
    return "The checks behind these numbers" if "assert" in code else "The set-up code"
