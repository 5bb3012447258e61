"""Building one section alone. The pages that it links to keep only their headings."""

import posixpath
import re
from typing import Any

from sphinx.application import Sphinx

from book._ext import pages


def linked_pages(slug: str) -> list[str]:
    targets = re.findall(r"\]\(([^):#]+)\.md[)#]", pages.text_of(slug))
    slugs = {posixpath.normpath(f"{posixpath.dirname(slug) or '.'}/{path}") for path in targets}
    return sorted(other for other in slugs if pages.source_of(other).exists())


def built_slugs(app: Sphinx) -> list[str]:
    """The pages that are built in full."""
    if app.config.preview_page:
        return [app.config.preview_page]
    return sorted(map(pages.slug_of, app.env.found_docs))


def _keep_headings(app: Sphinx, docname: str, source: list[str]) -> None:
    if app.config.preview_page not in ("", pages.slug_of(docname)) and docname != "book/references":
        source[0] = "\n\n".join(re.findall(r"(?m)^#+ .*", pages.without_code(source[0])))


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("preview_page", "", "env")
    app.connect("source-read", _keep_headings)
    return {}
