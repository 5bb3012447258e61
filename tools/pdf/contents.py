"""Which of the site's pages go into the PDF, in what order, and what comes before them."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import yaml

from book._ext import pages
from book._ext.notebooks import github_repository

_ARTICLE = re.compile(r"(?s)<article[^>]*>(.*)</article>")
_TITLE = re.compile(r"(?s)<h1>([^<]*)")
# For screen readers. Left in, each formula would be in the PDF's text twice.
_MATHML = re.compile(r'(?s)<span class="katex-mathml">.*?</math></span>')


class Page(NamedTuple):
    slug: str
    kind: str  # front, opening, section or reference
    title: str
    html: str


class Part(NamedTuple):
    title: str
    opening: Page | None
    pages: list[Page]

    @property
    def start(self) -> str:
        return (self.opening or self.pages[0]).slug


@cache
def settings() -> dict[str, Any]:
    return yaml.safe_load((pages.ROOT / "_config.yml").read_text("utf-8"))


def read_parts(site: Path) -> list[Part]:
    def read(slug: str, kind: str) -> Page:
        html = _ARTICLE.findall((site / f"book/{slug}.html").read_text("utf-8"))[0]
        return Page(slug, kind, unescape(_TITLE.findall(html)[0]), _MATHML.sub("", html))

    def is_written(slug: str) -> bool:
        return pages.source_of(slug).exists()

    parts, sheets = [], []
    for title, slugs in pages.parts().items():
        name = pages.part_of(slugs[0])
        opening = read(f"parts/{name}", "opening") if is_written(f"parts/{name}") else None
        parts.append(Part(title, opening, [read(slug, "section") for slug in slugs]))
        sheets.append(f"formulas/{name}")
    ending = filter(is_written, ["notation", *sheets, "mistakes", "glossary", "references"])
    return [*parts, Part("Reference", None, [read(slug, "reference") for slug in ending])]


def batches(parts: list[Part]) -> Iterator[list[Page]]:
    """The pages to print at one go. An opening is printed twice, so it goes alone."""
    for part in parts:
        if part.opening:
            yield [part.opening]
        yield part.pages


def front_matter(parts: list[Part]) -> Page:
    def line(slug: str, title: str, style: str = "") -> str:
        return f'<p class="{style}"><a href="{slug}.html">{escape(title)}</a></p>'

    lines = []
    for part in parts:
        lines.append(line(part.start, part.title, "part"))
        lines += [line(page.slug, page.title) for page in part.pages]
    repository = github_repository(pages.ROOT)
    address = escape(f"https://github.com/{repository}")
    html = Template(Path(__file__).with_name("front.html").read_text("utf-8")).substitute(
        {key: escape(settings()[key]) for key in ("title", "author", "copyright")},
        source=f'<p>The source is at <a href="{address}">{address}</a>.</p>' if repository else "",
        contents="".join(lines),
    )
    return Page("front", "front", "Contents", html)
