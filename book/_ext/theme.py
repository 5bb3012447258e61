"""Trims the theme to what the pages use, and mends what it leaves inaccessible."""

import logging
import re
import shutil
from pathlib import Path
from typing import Any

from fontTools import subset
from sphinx.application import Sphinx
from sphinx.config import Config

from book._ext.stylesheet import prune

_THEME_SHEETS = ["basic.css", "styles/*.css"]
_ICON_SHEET, _ICON_FONTS = "styles/pydata-sphinx-theme.css", "vendor/fontawesome/webfonts"
_UNUSED = [
    "locales",
    "**/*.map",
    "*macros.html",
    "scripts/fontawesome.js*",
    "styles/theme.css",
    f"{_ICON_FONTS}/*.ttf",
    f"{_ICON_FONTS}/*.woff2",
]
_PIECED_TOGETHER = {"bs-tooltip-auto"}  # a class whose name no script spells out
# Names, punctuation and spaces have the colour of plain code, and are most of its elements.
_PLAIN_TOKEN = re.compile(r'<span class="[npw]">([^<]*)</span>')
_MAY_SCROLL = re.compile(r'<(?:pre|span class="katex-display")(?=>)')


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(Path(__file__).with_name("templates")))
    config.html_context["default_mode"] = "light"  # without scripts; layout.html picks otherwise


def _edit_body(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: object) -> None:
    if "body" in context:
        # So that a keyboard can scroll them. scrolling.js takes the stop off those that fit.
        body = _MAY_SCROLL.sub(r'\g<0> tabindex="0"', context["body"])
        body = body.replace('role="doc-biblioentry"', 'role="listitem"')  # as ARIA now asks
        context["body"] = _PLAIN_TOKEN.sub(r"\1", body)


def _trim(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        trim(Path(app.outdir))


def trim(site: Path) -> None:
    """Cut down the theme's files, which Sphinx copies afresh whenever it writes a page."""
    static = site / "_static"
    icon_script = static / "scripts/fontawesome.js"
    if not icon_script.exists():  # nothing was written since the last trim
        return
    icon_script.unlink()  # first, because it names every icon
    classes = _classes_in(site)
    for sheet in (path for pattern in _THEME_SHEETS for path in static.glob(pattern)):
        sheet.write_text(prune(sheet.read_text("utf-8"), classes), "utf-8")
    _keep_only_used_icons(static)
    for path in {path for pattern in _UNUSED for path in static.glob(pattern)}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _classes_in(site: Path) -> set[str]:
    """The classes of the pages, and every word that a script might add as one."""
    texts = {path.read_bytes() for path in site.glob("_static/**/*.js")}
    for page in site.rglob("*.html"):
        texts.update(re.findall(rb'class="([^"]*)', page.read_bytes()))
    return _PIECED_TOGETHER | set(re.findall(r"[\w-]+", b" ".join(texts).decode()))


def _keep_only_used_icons(static: Path) -> None:
    sheets = " ".join(path.read_text("utf-8") for path in static.rglob("*.css"))
    icons = {int(code, 16) for code in re.findall(r"""["']\\([0-9a-f]{2,4})["']""", sheets)}
    icons |= set(map(ord, re.findall("[\ue000-\uf8ff]", sheets)))  # some are not escaped
    logging.getLogger("fontTools").setLevel(logging.WARNING)
    for whole in (static / _ICON_FONTS).glob("*.ttf"):
        options = subset.Options(flavor="woff", layout_features=[], name_IDs=["*"])
        font, cutter = subset.load_font(whole, options), subset.Subsetter(options)
        cutter.populate(unicodes=icons)
        cutter.subset(font)
        subset.save_font(font, whole.with_suffix(".woff"), options)
        font.close()
    sheet = static / _ICON_SHEET
    css = re.sub(r"\.woff2\)[^;}]*", ".woff)", sheet.read_text("utf-8"))
    # Empty alternative text, or a screen reader would take the icon for a button's name.
    sheet.write_text(re.sub(r'content:"\\[ef]\w{3}"', r'\g<0>;\g<0>/""', css), "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure, priority=400)
    app.connect("html-page-context", _edit_body, priority=900)
    app.connect("build-finished", _trim, priority=900)
    app.add_js_file("scrolling.js", defer="defer")
    return {}
