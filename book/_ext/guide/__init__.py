"""Pages generated from the sections. A line `{{ name }}` in a page stands for generated text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from sphinx.application import Sphinx

from book._ext import pages
from book._ext.fingerprint import digest
from book._ext.guide import api, contents, gallery, glossary, paths, sheets, signposts

# Each takes the page's slug and whatever follows a colon in the braces.
WRITERS: dict[str, Callable[[str, str], str]] = {
    "api": api.module_page,
    "api modules": api.module_list,
    "contents": contents.parts,
    "formula sheet": sheets.formulas,
    "formula sheets": sheets.formula_sheets,
    "gallery": gallery.cards,
    "glossary": glossary.entries,
    "map": paths.prerequisite_map,
    "mistakes": sheets.mistakes,
    "path": paths.steps,
    "sections": contents.sections,
}
_PLACEHOLDER = re.compile(r"(?ms)^\{\{ ([a-z ]+)(?::(.*?))? \}\}$")


def key_of(slug: str) -> str:
    """A digest of what is generated on this page."""
    if slug in pages.sections():
        return digest(*signposts.html(slug))
    if slug.startswith("api/"):  # writing it imports the package, which takes seconds
        return api.key_of(slug)
    return digest(_expanded(slug, pages.text_of(slug)))


@cache
def _expanded(slug: str, text: str) -> str:
    def write(found: re.Match[str]) -> str:
        if found[1] not in WRITERS:
            raise pages.BookError(f"book/{slug}.md: {found[0]} is none of {', '.join(WRITERS)}")
        return WRITERS[found[1]](slug, found[2] or "")

    return _PLACEHOLDER.sub(write, text)


def _expand(app: Sphinx, docname: str, source: list[str]) -> None:
    if not pages.is_section(slug := pages.slug_of(docname)):
        source[0] = _expanded(slug, source[0])


def setup(app: Sphinx) -> dict[str, Any]:
    for name in ("gallery", "search", "signposts"):
        app.setup_extension(f"{__name__}.{name}")
    app.connect("source-read", _expand, priority=600)  # after a preview has cut the page down
    app.add_css_file("guide.css")
    return {}
