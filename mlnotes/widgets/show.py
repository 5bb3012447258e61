"""Putting explorers, figures and source code on a page."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from IPython.display import Markdown, display

from mlnotes.widgets import markup, static
from mlnotes.widgets.controls import Control
from mlnotes.widgets.explorer import Explorer
from mlnotes.widgets.live import LiveExplorer
from mlnotes.widgets.panel import Panel

Draw = Callable[..., str | None]
_EXAMPLES = re.compile(r'\n\n *>>> .*(?:\n(?! *""").+)*')
_ONE_LINE = re.compile(r'(?m)^( *"""\S.*(?<!"))\n *"""$')


def explore(
    *panels: Panel,
    caption: str,
    alt: str,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Control,
) -> Callable[[Draw], Explorer]:
    """Show the decorated function as a figure with controls.

    The function takes one matplotlib `Axes` for each panel, then the value of each control by
    name, and may return a line of text to show under the figure.
    """

    def show(draw: Draw) -> Explorer:
        explorer = Explorer(draw, panels, controls, presets or {}, caption, alt)
        if static.building_site():
            bundle = {static.MIME_TYPE: static.explorer_output(explorer)}
        else:
            picture = explorer.render(explorer.default)
            bundle = LiveExplorer(explorer, picture).box._repr_mimebundle_()
            bundle |= {"image/svg+xml": markup.still(explorer, picture), "text/plain": alt}
        display(bundle, raw=True)
        return explorer

    return show


def figure(*panels: Panel, caption: str, alt: str) -> Callable[[Draw], Explorer]:
    """Show the decorated function, which takes one `Axes` for each panel, as a fixed figure."""
    return explore(*panels, caption=caption, alt=alt)


def show_source(*definitions: Callable[..., object]) -> None:
    """Show the code of functions or classes, as it stands in their files, less any examples."""
    blocks, previous = [], None
    for definition in definitions:
        heading = f"# From {definition.__module__}\n" if definition.__module__ != previous else ""
        source = textwrap.dedent(inspect.getsource(definition))
        blocks.append(heading + _ONE_LINE.sub(r'\1"""', _EXAMPLES.sub("", source)))
        previous = definition.__module__
    code = "\n\n".join(blocks)
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    display(Markdown(f"{fence}python\n{code}{fence}"))
