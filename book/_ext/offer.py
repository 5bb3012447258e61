"""Prints the PDF for `make pdf`, and has the site offer it for as long as it matches the pages.

The links go into the finished pages, so that one can come or go without Sphinx writing them again.
"""

import os
import posixpath
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from book._ext import pages
from book._ext.fingerprint import digest, digest_files

NAME = "mlnotes.pdf"
_OFFER = re.compile(r"<!--pdf-->.*?<!--/pdf-->")
_HEADER = re.compile(r'<div class="article-header-buttons">')
_INTRODUCTION = re.compile(r"(?s)<article.*?</h1>.*?(?=</?section)")


def _finish(app: Sphinx, error: Exception | None) -> None:
    if app.config.preview_page:
        return
    site = Path(app.outdir)
    pdf, record = site / NAME, site.parent / "pdf-key"
    is_wanted = os.environ.get("MLNOTES_PDF") == "1" and not error
    if not (is_wanted or pdf.exists() or record.exists()):
        return
    key = _key(site)
    if not (pdf.exists() and record.exists() and record.read_text() == key):
        # In this order, an interruption leaves no link without its file.
        _set_links(site, offered=False)
        pdf.unlink(missing_ok=True)
        record.unlink(missing_ok=True)
        if not is_wanted:
            print("The pages have changed, so the old PDF is gone. `make pdf` prints a new one.")
            return
        from tools.pdf import print_book  # needs packages that `make book` does not install

        print_book(site, pdf)
        record.write_text(key)
    _set_links(site, offered=True)
    if is_wanted:
        print(f"The PDF is {pdf}")


def _key(site: Path) -> str:
    """A digest of all that the PDF is made from."""
    texts = (digest(_OFFER.sub("", path.read_text("utf-8"))) for path in _pages_of(site))
    return digest(*texts, digest_files(pages.ROOT.glob("tools/pdf/*")))


def _pages_of(site: Path) -> list[Path]:
    return sorted(site.glob("book/**/*.html"))


def _set_links(site: Path, offered: bool) -> None:
    for path in _pages_of(site):
        before = path.read_text("utf-8")
        html = _OFFER.sub("", before)
        if offered:
            html = _with_links(html, path.relative_to(site).as_posix())
        if html != before:
            path.write_text(html, "utf-8")


def _with_links(html: str, page: str) -> str:
    address = posixpath.relpath(NAME, posixpath.dirname(page))
    offers = {
        _HEADER: f'<a class="btn btn-sm" href="{address}" style="font-size:0.85rem;font-weight:600"'
        ' title="The whole book as a PDF">PDF</a>'
    }
    if page == "book/index.html":
        offers[_INTRODUCTION] = (
            f'<p>To read on paper or offline, take <a href="{address}">the whole book as a PDF</a>,'
            " with still figures and every solution.</p>"
        )
    for place, offer in offers.items():
        html = place.sub(rf"\g<0><!--pdf-->{offer}<!--/pdf-->", html, count=1)
    return html


def setup(app: Sphinx) -> dict[str, Any]:
    # After old pages are removed, and before the theme is trimmed to the classes in use.
    app.connect("build-finished", _finish, priority=800)
    return {}
