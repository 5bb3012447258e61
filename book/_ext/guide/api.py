"""The reference to `mlnotes`, from its signatures and docstrings and the sections' imports."""

import doctest
import inspect
import re
from functools import cache
from importlib import import_module
from typing import Any

from book._ext import pages
from book._ext.fingerprint import digest, fingerprint, imported_names
from book._ext.guide.links import in_a_row, link

ALIASES = {"np": "numpy", "pd": "pandas"}
_CODE = re.compile(r"(`+[^`]+`+)")


def module_list(here: str, _: str) -> str:
    names = [pages.part_of(slugs[0]) for slugs in pages.parts().values()]
    return "\n".join(
        f"- {link(here, f'api/{name}', html=f'`mlnotes.{name}`')}: {purpose}"
        for name, purpose in zip(names, map(str.lower, pages.parts()), strict=True)
    )


def key_of(slug: str) -> str:
    name = slug.removeprefix("api/")
    users = [(pages.title_of(s), s, _imports(s).get(name)) for s in pages.sections()]
    return digest(fingerprint([f"import mlnotes.{name}"]), repr(users))


def links_from(slug: str) -> list[str]:
    """To the entries of the algorithms that a section imports."""
    return [
        link(slug, f"api/{part}", f"mlnotes.{part}.{name}", f"<code>{name}</code>")
        for part, names in _imports(slug).items()
        for name in names
        if pages.sections_of(part) and pages.source_of(f"api/{part}").exists()
    ]


def module_page(here: str, _: str) -> str:
    part = here.removeprefix("api/")
    package = import_module(f"mlnotes.{part}")
    public = {name: getattr(package, name) for name in sorted(package.__all__, key=str.lower)}
    blocks = [f"# mlnotes.{part}", _docstring(package.__doc__ or "", package)]
    for name, thing in public.items():
        blocks += [f'<div id="mlnotes.{part}.{name}"></div>', f"## `{name}`"]
        if inspect.isfunction(thing) or inspect.isclass(thing):
            blocks += [_fenced("python", _outline(thing)), _docstring(_own_doc(thing), package)]
        else:
            blocks.append(_fenced("python", f"{name} = {thing!r}"))
        if pages.sections_of(part):
            blocks.append(_used_in(here, part, name, public))
    return "\n\n".join(blocks)


@cache
def _imports(slug: str) -> dict[str, list[str]]:
    """The names that a section imports from each part."""
    found: dict[str, list[str]] = {}
    names = {name for cell in pages.code_of(slug) for name in imported_names(cell)}
    for whole in [name.split(".")[1] for name in names if name.count(".") == 1]:
        used = re.findall(rf"(?<![\w.]){whole}\.\w+", "\n".join(pages.code_of(slug)))
        names |= {f"mlnotes.{name}" for name in used}
    for name in sorted(names):
        if name.count(".") == 2:
            found.setdefault(name.split(".")[1], []).append(name.split(".")[2])
    return found


def _used_in(here: str, part: str, name: str, public: dict[str, Any]) -> str:
    """The sections that import it; or else its file, or a file one import away, and so on."""
    file_of = {other: inspect.getmodule(thing) for other, thing in public.items()}
    imports = {f: set(map(inspect.getmodule, vars(f).values())) for f in file_of.values() if f}
    wanted, files = {name}, imports.keys() & {file_of[name]}
    for verb in ("Used in", "See", "See", "See"):
        if users := [s for s in pages.sections() if wanted & set(_imports(s).get(part, []))]:
            return f'<p class="guide-line">{verb}: {in_a_row(link(here, s) for s in users)}</p>'
        wanted = {other for other, file in file_of.items() if file in files}
        importers = {file for file in imports if imports[file] & files} - files
        files |= importers or {file for file in imports for near in files if file in imports[near]}
    return ""


def _own_doc(thing: Any) -> str:
    is_automatic = hasattr(thing, "_fields") and thing.__doc__.startswith(f"{thing.__name__}(")
    return "" if is_automatic else thing.__doc__ or ""


def _outline(thing: Any) -> str:
    """A function's signature, or a class's with its fields and methods."""
    if hasattr(thing, "with_traceback"):  # an error or a warning
        return f"class {thing.__name__}({thing.__base__.__name__})"
    if hasattr(thing, "_fields"):
        fields = re.findall(
            rf"(?m)^    (?:{'|'.join(thing._fields)}): .*", inspect.getsource(thing)
        )
        lines = [f"class {thing.__name__}(NamedTuple):", *fields]
    else:
        lines = [_signature(thing.__name__, thing)]
    for name, member in inspect.getmembers(thing) if inspect.isclass(thing) else ():
        is_property = isinstance(member, property)
        function = inspect.unwrap(member.fget if is_property else member)
        is_ours = inspect.isfunction(function) and function.__module__.startswith("mlnotes")
        if is_ours and not name.startswith("_"):
            summary = inspect.cleandoc(function.__doc__ or "").split("\n\n")[0].splitlines()
            head = f".{name}" if is_property else _signature(f".{name}", function)
            lines += [f"    {head}", *(f"        # {line}" for line in summary)]
    return "\n".join(lines)


def _signature(name: str, function: Any) -> str:
    """Without types, which are aliases that a reader has not met."""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    text = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    return name + re.sub(r"<(?:function|ufunc) '?([\w.<>]+)[^>]*>", r"\1", text)


def _docstring(text: str, package: Any) -> str:
    """Prose stays text but for `code`. Examples gain the imports that let them run alone."""
    blocks = re.split(r"\n\s*\n", inspect.cleandoc(text))
    examples = "\n".join(block for block in blocks if block.lstrip().startswith(">>>"))
    prose = [
        _fenced("text", inspect.cleandoc(f"\n{block}"))
        if re.search(r"(?m)^ ", block)
        else "".join(
            piece if index % 2 else re.sub(r"([\\*_\[\]<>$#&|:+-])", r"\\\1", piece)
            for index, piece in enumerate(_CODE.split(block))
        )
        for block in blocks
        if not block.lstrip().startswith(">>>")
    ]
    if not examples:
        return "\n\n".join(prose)
    code = "".join(example.source for example in doctest.DocTestParser().get_examples(examples))
    used = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", code))
    used -= set(re.findall(r"\w+", " ".join(re.findall(r"import (.*)", code))))
    imports = [f">>> import {full} as {short}" for short, full in ALIASES.items() if short in used]
    if names := sorted(used & set(package.__all__)):
        imports.append(f">>> from {package.__name__} import {', '.join(names)}")
    return "\n\n".join([*prose, _fenced("pycon", "\n".join([*imports, examples]))])


def _fenced(language: str, code: str) -> str:
    return f"````{language}\n{code}\n````"
