"""Reading paths, which take in all that their goals build on, and the map of prerequisites."""

import re
from functools import cache
from html import escape

from book._ext import pages
from book._ext.guide.contents import with_summaries
from book._ext.guide.facts import facts, prerequisites
from book._ext.guide.links import in_a_row, link

MARGIN = 100  # the arcs' width, in the map's own units; a row is 1 high


def sections_towards(goals: str) -> list[str]:
    wanted = set(goals.split())
    if unknown := wanted - set(pages.sections()):
        raise pages.BookError(f"book/paths.md: there is no section {min(unknown)!r}")
    return _in_order(wanted.union(*map(prerequisites, wanted)))


@cache
def reading_paths() -> dict[str, list[str]]:
    """The title of each path in book/paths.md, and its sections."""
    text = pages.text_of("paths") if pages.source_of("paths").exists() else ""
    found = re.findall(r"(?ms)^## ([^\n]+)(?:(?!^## ).)*?^\{\{ path:(.*?) \}\}$", text)
    return {title: sections_towards(goals) for title, goals in found}


def steps(here: str, goals: str) -> str:
    path = sections_towards(goals)
    return with_summaries(here, path, background=set(path) - set(goals.split()))


def prerequisite_map(here: str, _: str) -> str:
    """The contents, with an arc for each prerequisite. Style rules alone light up a choice."""
    names = [name for title, slugs in pages.parts().items() for name in (title, *slugs)]
    row = {name: index for index, name in enumerate(names)}

    def lit_by(slug: str) -> str:
        later = [other for other in pages.sections() if slug in {other, *prerequisites(other)}]
        return " ".join(f"for-{row[other]}" for other in later)

    rows, arcs, notes, chosen = [], [], [], []
    for name, index in row.items():
        if name in pages.parts():
            rows.append(f'<div class="guide-map-part">{escape(name)}</div>')
            continue
        title = escape(pages.title_of(name))
        rows.append(
            f'<div class="{lit_by(name)}"><input type="radio" name="map" id="map-{index}" '
            f'aria-label="Show what comes before: {title}">{link(here, name)}</div>'
        )
        for earlier in facts(name).builds_on:
            bulge = MARGIN * (1 - 1.3 * ((index - row[earlier]) / len(names)) ** 0.6)
            start, end = row[earlier] + 0.5, index + 0.5
            curve = f"M{MARGIN} {start}C{bulge:.0f} {start} {bulge:.0f} {end} {MARGIN} {end}"
            arcs.append(f'<path class="{lit_by(name)}" d="{curve}"/>')
        before = in_a_row(link(here, slug) for slug in _in_order(prerequisites(name)))
        needs = f"Before <strong>{title}</strong>, read: {before}"
        alone = f"<strong>{title}</strong> needs no other section."
        notes.append(f'<p class="note-{index}">{needs if before else alone}</p>')
        chosen.append(f".guide-map:has(#map-{index}:checked) :is(.for-{index},.note-{index})")
    return (
        f'<div class="guide-map"><style>{",".join(chosen)}{{--lit:1;--shown:block}}</style>'
        f'<svg viewBox="0 0 {MARGIN} {len(names)}" preserveAspectRatio="none" role="img" '
        'aria-label="Arcs join each section in the list to the earlier ones that it builds on." '
        f'style="height:calc({len(names)} * var(--row))">{"".join(arcs)}</svg>'
        f'<div class="guide-map-rows">{"".join(rows)}</div>'
        f'<div class="guide-map-note" role="status">{"".join(notes)}</div></div>'
    )


def _in_order(slugs: set[str] | frozenset[str]) -> list[str]:
    return [slug for slug in pages.sections() if slug in slugs]
