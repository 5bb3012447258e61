"""The glossary and index: each term with its definition, synonyms and places in the book."""

import unicodedata
from collections import defaultdict
from html import escape
from itertools import groupby

from book._ext import pages
from book._ext.guide.facts import Term, facts, mentions, words
from book._ext.guide.links import in_a_row, link

OTHER_PLACES = 3


def entries(here: str, _: str) -> str:
    found: dict[str, list[str]] = defaultdict(list)
    owners: dict[str, str] = {}
    for slug in pages.sections():
        for term in facts(slug).terms:
            if (owner := owners.setdefault(term.anchor, slug)) != slug:
                raise pages.BookError(f"book/{slug}.md: {owner} defines {term.names[0]!r} already")
            headword, *synonyms = term.names
            found[_place(headword)].append(_entry(here, slug, term))
            # A synonym that starts as the headword does would only point at its neighbour.
            for name in (name for name in synonyms if _place(name)[:5] != _place(headword)[:5]):
                target = f'<a href="#{term.anchor}">{escape(headword)}</a>'
                found[_place(name)].append(f'<p class="guide-see">{escape(name)}: see {target}</p>')
    letters = {letter: list(places) for letter, places in groupby(sorted(found), _initial)}
    jumps = " ".join(f'<a href="#letter-{letter}">{letter}</a>' for letter in letters)
    blocks = [f'<nav class="guide-letters" aria-label="Letters">{jumps}</nav>']
    for letter, places in letters.items():
        blocks.append(f'<h2 id="letter-{letter}">{letter}</h2>')
        blocks += [entry for place in places for entry in found[place]]
    return "\n\n".join(blocks)


def _entry(here: str, slug: str, term: Term) -> str:
    headword, *synonyms = map(escape, term.names)
    also = f" ({'; '.join(synonyms)})" if synonyms else ""
    places = [link(here, slug, term.anchor), *(link(here, s) for s in _others(slug, term))]
    return (
        f'<dfn id="{term.anchor}">{headword}</dfn>{also}. {term.definition} '
        f'<span class="guide-places">{in_a_row(places)}</span>'
    )


def _others(slug: str, term: Term) -> list[str]:
    """The sections that use the term most. A lone word, such as MAP, may mean another thing."""
    telling = [n for n in term.names if "(" not in n and (" " in n or n.istitle())]
    counts = {
        other: sum(mentions(name, facts(other).prose) for name in telling)
        for other in pages.sections()
    }
    used = [other for other, count in counts.items() if count and other != slug]
    return sorted(used, key=lambda other: -counts[other])[:OTHER_PLACES]


def _place(name: str) -> str:
    """A key to sort by, with accents dropped and Greek letters spelt out."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    spelt = (unicodedata.name(c).split()[-1] if c.isalpha() > c.isascii() else c for c in letters)
    return words("".join(spelt)).strip()


def _initial(place: str) -> str:
    return place[0].upper() if place[:1].isalpha() else "0–9"
