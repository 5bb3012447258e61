"""The formula sheets and the list of common mistakes."""

from html import escape
from textwrap import dedent

from docutils.nodes import make_id

from book._ext import pages
from book._ext.guide.contents import part_heading
from book._ext.guide.facts import facts
from book._ext.guide.links import link


def formulas(here: str, _: str) -> str:
    slugs = pages.sections_of(here.split("/")[1])
    title = next(title for title, each in pages.parts().items() if each == slugs)
    blocks = [
        f"# {title}: formula sheet",
        "Symbols follow [the book's notation](../notation.md), and each formula links to its place "
        "in the text.",
    ]
    for slug in slugs:
        blocks += [f"## {pages.title_of(slug)}"] if facts(slug).formulas else []
        for label, caption, latex in facts(slug).formulas:
            source = link(here, slug, make_id(f"equation-{label}"), "In the text.")
            entry = [f"{caption.strip()} {source}", f"$$\n{dedent(latex)}$$"]
            blocks += ['<div class="guide-formula">', *entry, "</div>"]
    return "\n\n".join(blocks)


def formula_sheets(here: str, _: str) -> str:
    return "\n".join(
        f"- {link(here, f'formulas/{pages.part_of(slugs[0])}', html=escape(title))}"
        for title, slugs in pages.parts().items()
    )


def mistakes(here: str, _: str) -> str:
    blocks = []
    for title, slugs in pages.parts().items():
        blocks.append(part_heading(title))
        for slug in filter(lambda slug: facts(slug).mistakes, slugs):
            items = (
                f"- Mistake: {link(here, slug, f'mistake-{number}', _opened(claim))}"
                for number, claim in enumerate(facts(slug).mistakes, 1)
            )
            blocks += [f"**{pages.title_of(slug)}**", "\n".join(items)]
    return "\n\n".join(blocks)


def _opened(claim: str) -> str:
    """Straight after a tag, Sphinx would take an opening quotation mark for a closing one."""
    return f"“{claim[1:]}" if claim.startswith('"') else claim
