"""Gives Sphinx each page with its stored outputs, and publishes the explorers' states."""

from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from book._ext import execution, pages
from book._ext.fingerprint import digest
from book._ext.preview import built_slugs

STATES_FOLDER = "_explorers"


def read_page(text: str) -> nbformat.NotebookNode:
    notebook = pages.parse(text)
    notebook.metadata.pop("guide", None)  # read by guide/facts.py; myst-nb would only copy it about
    notebook.metadata.language_info = {"name": "python"}
    cells = pages.code_cells(notebook)
    stored = execution.stored_outputs([cell.source for cell in cells])
    for cell, outputs in zip(cells, stored, strict=True):
        cell.outputs = [nbformat.from_dict(_as_html(output)) for output in outputs]
    return notebook


def _as_html(output: dict[str, Any]) -> dict[str, Any]:
    if not (made := output.get("data", {}).get(execution.MIME_TYPE)):
        return output
    html = made["html"]
    if "states" in made:
        link = f'data-states="{STATES_FOLDER}/{_states_name(made)}"'
        html = html.replace("<figure ", f"<figure {link} ", 1)
    return output | {"data": {"text/html": html}}


def _states_name(made: dict[str, str]) -> str:
    return f"{digest(made['states'])}.js"


def _configure(app: Sphinx, config: Config) -> None:
    config.nb_custom_formats = {".md": f"{__name__}.read_page"}
    config.bibtex_bibfiles = sorted(map(str, pages.BOOK.glob("*/*.bib")))
    config.html_static_path.append(str(pages.ROOT / "mlnotes/widgets/widgets.css"))


def _run(app: Sphinx, *_: object) -> list[str]:
    execution.run_stale(built_slugs(app))
    return []


def _publish(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    # Scripts, because a page opened from file:// may not fetch data.
    scripts = {
        _states_name(made): f'document.currentScript.states="{made["states"]}";'
        for slug in built_slugs(app)
        for made in execution.kit_outputs(execution.stored_outputs(pages.code_of(slug)))
        if "states" in made
    }
    pages.fill_folder(Path(app.outdir, STATES_FOLDER), scripts)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure, priority=400)
    app.connect("env-get-outdated", _run, priority=400)
    app.connect("build-finished", _publish)
    app.add_css_file("widgets.css")
    return {}
