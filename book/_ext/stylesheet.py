"""Dropping the rules of a style sheet that no element of the site can match."""

import re
from collections.abc import Iterator, Set

_TOKEN = re.compile(r"""(?s)/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|[{};]""")
_COMMENT = re.compile(r"(?s)/\*.*?\*/")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def prune(css: str, classes: Set[str]) -> str:
    """Keep the selectors that need only these classes, and the licence notices.

    >>> prune("a.x,.y{top:0}@media print{.y{top:1}}p:not(.y){content:'}'}", {"x"})
    "a.x{top:0}p:not(.y){content:'}'}"
    """
    kept = []
    for head, body in _rules(css):
        kept += [notice for notice in _COMMENT.findall(head) if notice.startswith("/*!")]
        head = _COMMENT.sub("", head).strip()
        if body is None:
            kept.append(f"{head};")
            continue
        if head.startswith(("@media", "@supports")):
            body = prune(body, classes)
        elif not head.startswith("@"):
            head = ",".join(text for text, needed in _selectors(head) if needed <= classes)
        if head and body:
            kept.append(f"{head}{{{body}}}")
    return "".join(kept)


def _rules(css: str) -> Iterator[tuple[str, str | None]]:
    """Each outermost rule: what precedes its braces, and what is inside them, if it has any."""
    depth = start = opened = 0
    for token in _TOKEN.finditer(css):
        if token[0] == "{":
            opened = opened if depth else token.start()
            depth += 1
        elif token[0] == "}":
            depth -= 1
            if not depth:
                yield css[start:opened], css[opened + 1 : token.start()]
                start = token.end()
        elif token[0] == ";" and not depth:
            yield css[start : token.start()], None
            start = token.end()


def _selectors(head: str) -> Iterator[tuple[str, set[str]]]:
    """Each selector, and the classes it cannot match without: those outside any brackets."""
    outer, count = head, 1
    while count:
        outer, count = _BRACKETED.subn(lambda found: " " * len(found[0]), outer)
    for part in re.finditer("[^,]+", outer):
        yield head[part.start() : part.end()].strip(), set(re.findall(r"\.([\w-]+)", part[0]))
