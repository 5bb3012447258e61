"""The lists of sections on the front page and in each part's opening."""

from collections.abc import Container, Iterable
from html import escape

from book._ext import pages
from book._ext.guide.facts import facts
from book._ext.guide.links import in_a_row, link


def parts(here: str, _: str) -> str:
    cards = "".join(
        f"<div><h3>{link(here, f'parts/{pages.part_of(slugs[0])}', html=escape(title))}</h3>"
        f"<ul>{''.join(f'<li>{link(here, slug)}</li>' for slug in slugs)}</ul></div>"
        for title, slugs in pages.parts().items()
    )
    return f'<div class="guide-parts">{cards}</div>'


def sections(here: str, _: str) -> str:
    part = here.split("/")[1]
    more = [
        link(here, f"formulas/{part}", html="Formula sheet"),
        link(here, "mistakes", f"part-{part}", "Common mistakes"),
        link(here, "gallery", f"part-{part}", "Explorers"),
        link(here, f"api/{part}", html=f"<code>mlnotes.{part}</code>"),
    ]
    return f"{with_summaries(here, pages.sections_of(part))}\n\n<p>{in_a_row(more)}</p>"


def with_summaries(here: str, slugs: Iterable[str], background: Container[str] = ()) -> str:
    items = (
        f"<li>{link(here, slug)}{' (background)' * (slug in background)}<br>"
        f"{escape(facts(slug).summary)}</li>"
        for slug in slugs
    )
    return f'<ol class="guide-steps">{"".join(items)}</ol>'


def part_heading(title: str) -> str:
    """A heading with the anchor `part-<name>`."""
    return f'<div id="part-{pages.part_of(pages.parts()[title][0])}"></div>\n\n## {title}'
