"""A card for each explorer, with its first panel as a thumbnail."""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from sphinx.application import Sphinx

from book._ext import execution, pages
from book._ext.guide.contents import part_heading
from book._ext.guide.links import address

FOLDER = "_thumbnails"
_EXPLORER = re.compile(
    r'(?s)data-name="(\w+)".*?<svg role="img" aria-label="([^"]*)"'
    r'( viewBox="0 0 (\d+) (\d+)".*?</svg>)</div>'
)


class Card(NamedTuple):
    file: str
    svg: str
    html: str


def cards(here: str, _: str) -> str:
    return "\n\n".join(
        f'{part_heading(title)}\n\n<div class="guide-gallery">'
        f"{''.join(card.html for slug in slugs for card in _cards(slug))}</div>"
        for title, slugs in pages.parts().items()
    )


@cache
def _cards(slug: str) -> list[Card]:
    found = []
    for made in execution.kit_outputs(execution.stored_outputs(pages.code_of(slug))):
        if "states" in made:
            name, alt, drawing, width, height = next(_EXPLORER.finditer(made["html"])).groups()
            file = f"{slug.replace('/', '--')}--{name}.svg"
            controls = " · ".join(re.findall(r'class="ml-label">([^<]*)', made["html"]))
            html = (
                f'<a href="{address("gallery", slug, f"figure-{name}")}">'
                f'<img src="../{FOLDER}/{file}" alt="{alt}" loading="lazy" '
                f'width="{width}" height="{height}">'
                f"<strong>{escape(pages.title_of(slug))}</strong><span>{controls}</span></a>"
            )
            found.append(Card(file, f'<svg xmlns="http://www.w3.org/2000/svg"{drawing}', html))
    return found


def _write_thumbnails(app: Sphinx, error: Exception | None) -> None:
    if not error and "book/gallery" in app.env.found_docs and not app.config.preview_page:
        files = {card.file: card.svg for slug in pages.sections() for card in _cards(slug)}
        pages.fill_folder(Path(app.outdir, FOLDER), files)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("build-finished", _write_thumbnails)
    return {}
