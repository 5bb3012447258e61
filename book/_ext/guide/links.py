"""Links between the site's pages, as HTML that Markdown passes through."""

import posixpath
from collections.abc import Iterable
from html import escape

from book._ext import pages


def address(here: str, target: str, anchor: str = "") -> str:
    path = posixpath.relpath(f"{target}.html", posixpath.dirname(here) or ".")
    return escape(f"{path}#{anchor}" if anchor else path)


def link(here: str, target: str, anchor: str = "", html: str = "") -> str:
    """From the page `here`. Its text is `html`, or else the target's title."""
    return f'<a href="{address(here, target, anchor)}">{html or escape(pages.title_of(target))}</a>'


def in_a_row(links: Iterable[str]) -> str:
    return " · ".join(links)  # titles have commas of their own
