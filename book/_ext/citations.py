"""Citations as plain text, for the notebooks."""

from functools import cache
from typing import Any

from pybtex import plugin
from pybtex.database import parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from book._ext import pages

# pybtex reads every installed package's metadata for each citation: a quarter of Sphinx's time.
plugin._load_entry_point = cache(plugin._load_entry_point)


@cache
def _entries() -> dict[str, Any]:
    files = sorted(pages.BOOK.glob("*/*.bib"))
    return {key: entry for path in files for key, entry in parse_file(path).entries.items()}


def _entry(key: str) -> Any:
    if key not in _entries():
        raise ValueError(f"no .bib file has the key {key!r}")
    return _entries()[key]


def cite(keys: list[str], in_sentence: bool) -> str:
    """`Wu [1983]` in a sentence and `[Wu, 1983]` after one, as on the site."""
    works = [(_authors(key), _entry(key).fields["year"]) for key in keys]
    if in_sentence:
        return ", ".join(f"{who} &#91;{year}&#93;" for who, year in works)
    return "&#91;" + ", ".join(f"{who}, {year}" for who, year in works) + "&#93;"


def reference_list(keys: set[str]) -> str:
    entries = Style().format_entries([_entry(key) for key in sorted(keys)])
    return "\n".join(f"- {entry.text.render_as('text')}" for entry in entries)


def _authors(key: str) -> str:
    people = _entry(key).persons
    names = [
        str(Text.from_latex(" ".join([*person.prelast_names, *person.last_names])))
        for person in people.get("author") or people["editor"]
    ]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
