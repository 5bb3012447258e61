"""Printing a batch of pages, and learning where each of their anchors fell."""

import json
import tempfile
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from playwright.sync_api import Browser
from pypdf import PdfReader

from book._ext import pages
from tools import chromium
from tools.pdf.contents import Page

HERE = Path(__file__).parent
# A link to another batch leaves Chromium as a web address under this one. Binding turns it inwards.
INSIDE = "https://book.invalid/"
_TOP_MARGIN, _BOTTOM_MARGIN = 63, 72  # points
# matplotlib's fonts, so that the pages break alike on every machine.
_FONTS = {
    "STIXGeneral": "font-family: Text",
    "STIXGeneralItalic": "font-family: Text; font-style: italic",
    "STIXGeneralBol": "font-family: Text; font-weight: bold",
    "STIXGeneralBolIta": "font-family: Text; font-weight: bold; font-style: italic",
    "DejaVuSans": "font-family: Label",
    "DejaVuSansMono": "font-family: Code",
}


class Place(NamedTuple):
    page: int  # from 1, in the whole book
    top: float  # in points, from the foot of the page


class Heading(NamedTuple):
    level: int
    title: str
    name: str


class Printed(NamedTuple):
    pdf: PdfReader
    numbers: range
    places: dict[str, Place]  # by name: a slug, or `slug:anchor`
    headings: dict[str, list[Heading]]  # by slug
    lacks_numbers: bool


class Press(NamedTuple):
    browser: Browser
    site: Path
    slugs: list[str]  # of the whole book

    def print(self, batch: list[Page], first: int, numbers: dict[str, int]) -> Printed:
        """The batch as pages `first` onwards. `numbers` has the page of each name so far."""
        facts = {
            "inside": INSIDE,
            "slugs": self.slugs,
            "sections": pages.sections(),
            "numbers": numbers,
            "checksTitle": pages.hidden_cell_title("assert"),
        }
        with tempfile.TemporaryDirectory() as folder, chromium.tab(self.browser) as (tab, problems):
            document = Path(folder, "batch.html")
            document.write_text(self._html(batch, first), "utf-8")
            tab.goto(document.as_uri(), timeout=0)
            report = tab.evaluate("facts => prepare(JSON.parse(facts))", json.dumps(facts))
            if problems := problems + report["problems"]:
                raise pages.BookError(f"{batch[0].title!r} cannot be printed: {problems}")
            pdf = PdfReader(BytesIO(tab.pdf(prefer_css_page_size=True, print_background=True)))
        headings = {
            slug: [Heading(*heading) for heading in found]
            for slug, found in report["headings"].items()
        }
        span = range(first, first + len(pdf.pages))
        return Printed(pdf, span, _places(pdf, first), headings, report["lacksNumbers"])

    def _html(self, batch: list[Page], first: int) -> str:
        fonts = Path(str(files("matplotlib")), "mpl-data/fonts/ttf").as_uri()
        rules = [
            f'@font-face {{ {face}; src: url("{fonts}/{name}.ttf"); }}'
            for name, face in _FONTS.items()
        ]
        rules.append(f"@page {{ margin-top: {_TOP_MARGIN}pt; margin-bottom: {_BOTTOM_MARGIN}pt; }}")
        rules.append(f"@page :first {{ counter-increment: page {first}; }}")
        articles = []
        for index, page in enumerate(batch):
            footer = json.dumps(page.title, ensure_ascii=False)
            rules.append(f"@page page-{index} {{ @bottom-left {{ content: {footer}; }} }}")
            articles.append(
                f'<article class="{page.kind}" data-slug="{page.slug}" style="page: page-{index}">'
                f"{page.html}</article>"
            )
        static = self.site.resolve() / "_static"
        sheets = [static / name for name in ("katex/katex.min.css", "pygments.css", "widgets.css")]
        links = "".join(
            f'<link rel="stylesheet" href="{sheet.as_uri()}">'
            for sheet in [*sheets, HERE / "print.css"]
        )
        return (
            '<!doctype html><html lang="en-GB" data-theme="light"><meta charset="utf-8">'
            f"{links}<style>{''.join(rules)}</style>"
            f'<script src="{(HERE / "prepare.js").as_uri()}"></script>'
            f"<body hidden>{''.join(articles)}"  # laid out only once it has been cut down
        )


def _places(pdf: PdfReader, first: int) -> dict[str, Place]:
    found: dict[str, Any] = pdf.named_destinations
    head = pdf.pages[0].mediabox.top - _TOP_MARGIN
    # Chromium may leave the margin out of its reckoning. The highest anchor is just below it.
    error = max(each.top for each in found.values()) - head
    places = {}
    for name, each in found.items():
        place = Place(first + (pdf.get_destination_page_number(each) or 0), each.top - error)
        # Its rounding puts some anchors at the head of a page on the very foot of the one before.
        if place.top < _BOTTOM_MARGIN + 5:
            place = Place(place.page + 1, head)
        places[unquote(name.removeprefix("/"))] = place
    return places
