"""Joining the printed batches into one PDF, with its links and bookmarks."""

from typing import Any
from urllib.parse import unquote

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, Fit, FloatObject, NameObject, NullObject, TextStringObject

from book._ext.pages import BookError
from tools.pdf.contents import Part, settings
from tools.pdf.press import INSIDE, Place, Printed

_HEADROOM = 8  # points to show above the target of a link


def bind(printed: list[Printed], parts: list[Part]) -> PdfWriter:
    book = PdfWriter()
    for batch in printed:
        for page in batch.pdf.pages:
            book.add_page(page)
    places = {name: place for batch in printed for name, place in batch.places.items()}
    _drop_slivers(book)
    _turn_links_inwards(book, places)
    _add_bookmarks(book, places, printed, parts)
    book.add_metadata({"/Title": settings()["title"], "/Author": settings()["author"]})
    book.root_object[NameObject("/Lang")] = TextStringObject("en-GB")
    book.page_mode = "/UseOutlines"
    return book


def _drop_slivers(book: PdfWriter) -> None:
    """A link in a page's first or last line can leave a sliver of itself on the page beside."""

    def height(link: Any) -> float:
        return link["/Rect"][3] - link["/Rect"][1]

    for page in book.pages:
        if links := page.annotations:
            links[:] = [link for link in links if height(link.get_object()) > 2]


def _turn_links_inwards(book: PdfWriter, places: dict[str, Place]) -> None:
    sheets = [page.indirect_reference for page in book.pages]
    for page in book.pages:
        for reference in page.annotations or []:
            link: Any = reference.get_object()
            if not (address := link.get("/A", {}).get("/URI", "")).startswith(INSIDE):
                continue
            if (name := unquote(address.removeprefix(INSIDE))) not in places:
                raise BookError(f"A link leads to {name}, which is not in the PDF")
            number, top = places[name]
            view = [NameObject("/XYZ"), NullObject(), FloatObject(top + _HEADROOM), NullObject()]
            link[NameObject("/Dest")] = ArrayObject([sheets[number - 1], *view])
            del link["/A"]


def _add_bookmarks(
    book: PdfWriter, places: dict[str, Place], printed: list[Printed], parts: list[Part]
) -> None:
    def add(title: str, name: str, parent: Any = None) -> Any:
        number, top = places[name]
        view = Fit.xyz(top=top + _HEADROOM)
        return book.add_outline_item(
            title=title, page_number=number - 1, parent=parent, fit=view, is_open=False
        )

    headings = {slug: found for batch in printed for slug, found in batch.headings.items()}
    add("Contents", "front:contents")
    for part in parts:
        parents = [add(part.title, part.start)]
        for page in part.pages:
            for level, title, name in headings[page.slug]:
                parents[level:] = [add(title, name, parents[:level][-1])]
