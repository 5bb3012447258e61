"""Explorers and quick checks as plain HTML, which the site's scripts bring to life."""

import json
import os
from collections.abc import Iterable
from html import escape
from typing import Any

from mlnotes.widgets import markup
from mlnotes.widgets.controls import Choice, Dial, Point, Steps, Toggle
from mlnotes.widgets.explorer import Explorer
from mlnotes.widgets.prerender import prerender

MIME_TYPE = "application/vnd.mlnotes+json"  # {"html": ..., and for explorers "states", "report"}
SITE_VARIABLE = "MLNOTES_SITE"


def building_site() -> bool:
    return os.environ.get(SITE_VARIABLE) == "1"


def explorer_output(explorer: Explorer) -> dict[str, str]:
    rendered = prerender(explorer)
    picture = explorer.render(explorer.default)
    readout = _readout(picture.readout, rendered.readouts)
    drawing = f'<div class="ml-drawing">{markup.panels(explorer, picture)}{readout}</div>'
    caption = f'<figcaption class="ml-caption">{markup.prose(explorer.caption)}</figcaption>'
    anchor = f'id="figure-{escape(explorer.name)}"'
    if not explorer.dials:
        return {"html": f'<figure class="ml-figure" {anchor}>{drawing}{caption}</figure>'}

    controls = "".join(
        _control(dial, name + axis)
        for name, control in explorer.controls.items()
        for dial, axis in zip(
            control.dials, [".x", ".y"] if isinstance(control, Point) else [""], strict=True
        )
    )
    presets = "".join(
        f'<button type="button" data-state="{_json(state)}">{escape(title)}</button>'
        for title, state in {**explorer.presets, "Reset": explorer.default}.items()
    )
    points = [_point(explorer, point) for point in explorer.points.values()]
    html = (
        f'<figure class="ml-figure explorer" {anchor} data-name="{explorer.name}" '
        f'data-points="{_json(points)}">{drawing}'
        f'<form class="ml-controls" autocomplete="off"><div class="ml-dials">{controls}</div>'
        f'<div class="ml-presets" role="group" aria-label="Presets">{presets}</div></form>'
        f"{caption}</figure>"
    )
    return {"html": html, "states": rendered.packed, "report": rendered.report}


def _readout(text: str, every_text: Iterable[str]) -> str:
    # The longest texts lie unseen under the real one, so that its box never changes height.
    longest = sorted(filter(None, every_text), key=lambda each: (len(each), each))[-6:]
    if not longest:
        return ""
    spacers = "".join(f'<span aria-hidden="true">{escape(each)}</span>' for each in longest)
    return f'<div class="ml-readout"><span role="status">{escape(text)}</span>{spacers}</div>'


def _control(dial: Dial, name: str) -> str:
    label, at = f'<span class="ml-label">{escape(dial.label)}</span>', dial.default
    # For links to a state. A `name` such as "before" would hide the form's method of that name.
    key = f'data-key="{escape(name)}"'
    if isinstance(dial, Toggle):
        field = f'<input type="checkbox" {key}{" checked" * at}>'
        return f'<div class="ml-dial ml-toggle"><label>{label}{field}</label></div>'
    if isinstance(dial, Choice):
        options = "".join(
            f'<option value="{index}"{" selected" * (index == at)}>{escape(text)}</option>'
            for index, text in enumerate(dial.texts)
        )
        field = f'<select {key} aria-label="{escape(dial.label)}">{options}</select>'
        return f'<div class="ml-dial"><label>{label}{field}</label></div>'
    field = (
        f'<input type="range" min="0" max="{len(dial.values) - 1}" value="{at}" {key} '
        f'data-values="{_json(dial.values)}" '
        f'aria-valuetext="{escape(dial.texts[at])}" data-texts="{_json(dial.texts)}">'
    )
    width = max(map(len, dial.texts))
    value = f'<span class="ml-value" style="min-width:{width}ch">{escape(dial.texts[at])}</span>'
    player = _player(dial) if isinstance(dial, Steps) else ""
    return f'<div class="ml-dial"><label>{label}{field}</label>{value}{player}</div>'


def _player(steps: Steps) -> str:
    label = escape(steps.label)
    return (
        f'<span class="ml-player" data-interval="{steps.interval * 1000:g}">'
        f'<button type="button" data-move="-1" aria-label="{label}: back one"></button>'
        f'<button type="button" data-play aria-pressed="false" aria-label="{label}: play"></button>'
        f'<button type="button" data-move="1" aria-label="{label}: forward one"></button></span>'
    )


def _point(explorer: Explorer, point: Point) -> dict[str, Any]:
    dials = [explorer.dials.index(dial) for dial in point.dials]
    return {"label": point.label, "panel": point.panel, "dials": dials}


def _json(value: object) -> str:
    return escape(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
