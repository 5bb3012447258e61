"""What a section says about itself: the `guide` block of its front matter, checked against it."""

import re
from functools import cache
from typing import Any, NamedTuple

import yaml

from book._ext import pages

_EQUATION = re.compile(r"(?m)^ *\$\$\n((?:(?! *\$\$).*\n)+) *\$\$ \(([\w-]+)\)$")
_MISTAKE = re.compile(r"(?m)^:+\{admonition\} Common mistake: (.+)")
_UNSEEN = re.compile(r"\(eq-[\w-]+\)|\{[\w:]+\}`[^`]*`|\]\([^)]*\)")  # labels, keys and addresses


class Term(NamedTuple):
    names: list[str]  # the headword, then its synonyms
    definition: str

    @property
    def anchor(self) -> str:
        return "term" + words(self.names[0].replace("+", " plus")).rstrip().replace(" ", "-")

    def is_in(self, text: str) -> bool:
        """Whether text, as `words` gives it, has one of the names."""
        return any(mentions(name, text) for name in self.names)


class Formula(NamedTuple):
    label: str
    caption: str
    latex: str


class Facts(NamedTuple):
    summary: str
    builds_on: list[str]
    topics: list[str]
    terms: list[Term]
    formulas: list[Formula]
    mistakes: list[str]
    prose: str  # as `words` gives it


def words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.lower()), ""])


def mentions(name: str, text: str) -> int:
    stem = _stem(name)
    return sum(text.count(stem + ending) for ending in (" ", "s ", "es ")) if stem in text else 0


@cache
def _stem(name: str) -> str:
    return words(re.sub(r" \(.*\)$", "", name)).rstrip()


@cache
def facts(slug: str) -> Facts:
    head, _, body = pages.text_of(slug).removeprefix("---\n").partition("\n---\n")
    try:
        found = _read(body, **yaml.load(head, yaml.CSafeLoader).get("guide", {}))
        _check(slug, found)
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        raise pages.BookError(f"book/{slug}.md: in the front matter's guide: {error}") from None
    return found


def _read(
    body: str,
    summary: str = "",
    builds_on: Any = (),
    topics: Any = (),
    terms: Any = None,
    formulas: Any = None,
) -> Facts:
    equations = {label: latex for latex, label in _EQUATION.findall(body)}
    if unknown := (formulas or {}).keys() - equations.keys():
        raise ValueError(f"no equation has the label {min(unknown)!r}")
    return Facts(
        summary,
        list(builds_on),
        list(topics),
        [Term(names.split(" | "), text.strip()) for names, text in (terms or {}).items()],
        [Formula(label, text, equations[label]) for label, text in (formulas or {}).items()],
        _MISTAKE.findall(body),
        words(_UNSEEN.sub(" ", pages.without_code(body))),
    )


def _check(slug: str, found: Facts) -> None:
    order = pages.sections()
    earlier = order[: order.index(slug)] if slug in order else order
    if later := [other for other in found.builds_on if other not in earlier]:
        raise ValueError(f"{later[0]!r} is not an earlier section")
    if absent := [term.names[0] for term in found.terms if not term.is_in(found.prose)]:
        raise ValueError(f"the text does not use the term {absent[0]!r}")


@cache
def prerequisites(slug: str) -> frozenset[str]:
    """The sections that this one builds on, directly or not."""
    direct = facts(slug).builds_on
    return frozenset(direct).union(*map(prerequisites, direct))
