"""What a page's outputs depend on: its code, the parts that it imports, and the environment."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from book._ext.pages import ROOT

PACKAGE = ROOT / "mlnotes"


def digest(*pieces: str | bytes) -> str:
    return hashlib.sha256(repr(pieces).encode()).hexdigest()[:16]


def digest_files(paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return digest(*(f"{path.relative_to(ROOT)} {digest(path.read_bytes())}" for path in files))


@cache
def imported_names(code: str) -> set[str]:
    """What this code imports from the package, as in `mlnotes.latent.em`."""
    try:
        nodes = list(_statements(ast.parse(code))) if "mlnotes" in code else []
    except SyntaxError:
        return set()  # running it will report the error, in its place
    names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name for name in names if name.startswith("mlnotes.")}


def imported_parts(code: str) -> set[str]:
    return {name.split(".")[1] for name in imported_names(code)}


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but many times faster for staying out of expressions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def fingerprint(cells: Sequence[str]) -> str:
    parts: set[str] = set()
    found = set().union(*map(imported_parts, cells))
    while found:
        parts |= found
        found = set().union(*(_part(name)[1] for name in found)) - parts
    return digest(_environment(), *cells, *(_part(name)[0] for name in sorted(parts)))


@cache
def _part(name: str) -> tuple[str, set[str]]:
    """A digest of the part's files, and the parts that it imports."""
    files = [*(PACKAGE / name).rglob("*"), *PACKAGE.glob(f"{name}.py")]
    sources = [path.read_text("utf-8") for path in files if path.suffix == ".py"]
    return digest_files(files), set().union(*map(imported_parts, sources))


@cache
def _environment() -> str:
    installed = {f"{d.name} {d.version}" for d in distributions()}
    runner = [PACKAGE / "__init__.py", Path(__file__).with_name("execution.py")]
    return digest(sys.version, digest_files(runner), *sorted(installed))
