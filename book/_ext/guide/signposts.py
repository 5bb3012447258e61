"""What a section gains on the site: links to its neighbours, and anchors for the guide pages."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from book._ext import pages
from book._ext.guide import api
from book._ext.guide.facts import Term, facts, words
from book._ext.guide.links import in_a_row, link
from book._ext.guide.paths import reading_paths


def html(slug: str) -> tuple[str, str]:
    """What goes under the title, and what goes at the end."""
    before = [link(slug, other) for other in facts(slug).builds_on]
    later = [link(slug, other) for other in pages.sections() if slug in facts(other).builds_on]
    lines = [_next_on_path(slug, title, path) for title, path in reading_paths().items()]
    lines += [_line("Leads to", later), _line("In the package", api.links_from(slug))]
    ending = f'<nav class="guide-onwards" aria-label="Where next">{"".join(lines)}</nav>'
    return _line("Builds on", before), ending if any(lines) else ""


def _line(title: str, links: list[str]) -> str:
    return f'<p class="guide-line"><b>{title}:</b> {in_a_row(links)}</p>' if links else ""


def _next_on_path(slug: str, title: str, path: list[str]) -> str:
    if slug not in path:
        return ""
    done, name = path.index(slug) + 1, link(slug, "paths", nodes.make_id(title), escape(title))
    following = f"next, {link(slug, path[done])}" if path[done:] else "this is the end"
    return (
        f'<p class="guide-line guide-path"><b>{name}, {done} of {len(path)}:</b> {following}.</p>'
    )


def _mark_page(app: Sphinx, doctree: nodes.document) -> None:
    if not pages.is_section(slug := pages.slug_of(app.env.docname)):
        return
    if app.config.preview_page:
        facts(app.config.preview_page)  # checks it, and reads no other section
        return
    boxes = (box for box in doctree.findall(nodes.admonition) if box.children)
    for number, box in enumerate(
        (box for box in boxes if box[0].astext().startswith("Common mistake: ")), 1
    ):
        box["ids"].append(f"mistake-{number}")
    kinds = (nodes.strong, nodes.paragraph, nodes.section)
    places = [(node, words(node.astext())) for kind in kinds for node in doctree.findall(kind)]
    for term in facts(slug).terms:
        _place_of(term, places)["ids"].append(term.anchor)
    page, (opening, ending) = next(doctree.findall(nodes.section)), html(slug)
    page.insert(1, nodes.raw("", opening, format="html"))
    page.append(nodes.raw("", ending, format="html"))


def _place_of(term: Term, places: list[tuple[Any, str]]) -> nodes.Element:
    """Where the term alone is in bold, or else where it is first used."""
    names = {words(name.partition(" (")[0]).strip() for name in term.names}
    exact = (node for node, text in places if {text.strip(), text.strip()[:-1]} & names)
    used = (node for node, text in places if term.is_in(text))
    return next(exact, None) or next(used, None) or places[0][0]


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", _mark_page, priority=400)  # before maths takes the commas
    return {}
