"""Gives the search page each section's names, so that search.js can put that section first."""

import json
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from book._ext import pages
from book._ext.guide.facts import facts

NAMES = "search-names.js"


def _add_scripts(app: Sphinx, pagename: str, *_: object) -> None:
    if pagename != "search" or app.config.preview_page:
        return
    table = [
        {
            "page": f"book/{slug}",
            "title": escape(pages.title_of(slug)),
            "summary": escape(facts(slug).summary),
            "topics": [pages.title_of(slug), *facts(slug).topics],
            "terms": {term.anchor: term.names for term in facts(slug).terms},
        }
        for slug in pages.sections()
    ]
    Path(app.outdir, "_static").mkdir(exist_ok=True)
    Path(app.outdir, "_static", NAMES).write_text(f"const SECTIONS = {json.dumps(table)};", "ascii")
    for script in (NAMES, "search.js"):
        app.add_js_file(script, defer="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", _add_scripts)
    return {}
