"""An explorer as ipywidgets, which draws each state when the reader asks for it."""

import asyncio
import traceback
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from mlnotes.widgets import markup
from mlnotes.widgets.controls import Choice, Dial, Steps, Toggle
from mlnotes.widgets.explorer import Explorer, ExplorerError, Picture, State

PAINTING_SECONDS = 0.03  # the browser gets the processor first
PAUSE_SECONDS = 0.1  # a reader who turns back would have to wait for anything longer


class LiveExplorer:
    def __init__(self, explorer: Explorer, first: Picture) -> None:
        self.explorer, self._picture = explorer, first
        self._cells_run, self._jumping = _cells_run(), False
        self._state = explorer.default
        self.drawing = widgets.HTML(self._html(first))
        self.inputs = [_input(dial) for dial in explorer.dials]
        for field in self.inputs:
            field.observe(self._redraw, "value")
        presets = {**explorer.presets, "Reset": explorer.default} if explorer.dials else {}
        self.presets = {title: self._preset(title, state) for title, state in presets.items()}

        self._players: list[widgets.Play] = []
        rows = [
            self._with_player(dial, field) if isinstance(dial, Steps) else field
            for dial, field in zip(explorer.dials, self.inputs, strict=True)
        ]
        caption = f'<div class="ml-caption">{markup.prose(explorer.caption)}</div>'
        self.box = widgets.VBox(
            [
                self.drawing,
                *rows,
                widgets.HBox(list(self.presets.values()), layout={"flex_flow": "row wrap"}),
                widgets.HTMLMath(markup.inline_styles() + caption),
            ]
        )
        self.box.add_class("ml-live").add_class("explorer" if explorer.dials else "ml-still")

    def _preset(self, title: str, state: State) -> widgets.Button:
        def jump(_: object) -> None:
            self._pause()
            self._jumping = True  # draw once, and never a state on the way
            for field, position in zip(self.inputs, state, strict=True):
                field.value = bool(position) if isinstance(field, widgets.Checkbox) else position
            self._jumping = False
            self._redraw()

        button = widgets.Button(description=title, layout={"width": "auto"})
        button.on_click(jump)
        return button

    def _with_player(self, steps: Steps, field: Any) -> widgets.HBox:
        last = len(steps.values) - 1

        def mover(icon: str, tooltip: str, by: int) -> widgets.Button:
            def move(_: object) -> None:
                self._pause()
                field.value = min(max(field.value + by, 0), last)

            button = widgets.Button(icon=icon, tooltip=tooltip, layout={"width": "2.6em"})
            button.on_click(move)
            return button

        play = widgets.Play(steps.default, 0, last, interval=round(steps.interval * 1000))
        play.show_repeat, play.layout.width = False, "6.5em"
        widgets.jslink((play, "value"), (field, "index"))
        self._players.append(play)
        movers = [mover("step-backward", "Back one", -1), mover("step-forward", "Forward one", 1)]
        return widgets.HBox([field, *movers, play], layout={"flex_flow": "row wrap"})

    def _pause(self) -> None:
        for play in self._players:
            play.playing = False

    def _redraw(self, _: object = None) -> None:
        if self._jumping:
            return
        if self._cells_run != _cells_run():  # the reader may have changed what a backdrop shows
            self._cells_run = _cells_run()
            self.explorer.forget_backdrops()
        before, self._state = self._state, tuple(int(field.value) for field in self.inputs)
        try:
            self._picture = self.explorer.render(self._state)
            self.drawing.value = self._html(self._picture)
        except ExplorerError as error:
            cause = "".join(traceback.format_exception(error.__cause__))
            self.drawing.value = (
                f'<div class="ml-stale">{markup.panels(self.explorer, self._picture)}</div>'
                f'<pre class="ml-error" role="alert">{escape(f"{error}")}\n\n{escape(cause)}</pre>'
            )
        else:
            with suppress(RuntimeError):  # outside a kernel there is no loop, and no idle time
                loop = asyncio.get_running_loop()
                loop.call_later(PAINTING_SECONDS, self._look_ahead, before, self._state)

    def _look_ahead(self, before: State, state: State) -> None:
        """A reader who moves a control often moves it again, and a new backdrop is slow to draw."""
        ahead = tuple(
            min(max(now + (now > then) - (now < then), 0), len(dial.texts) - 1)
            for then, now, dial in zip(before, state, self.explorer.dials, strict=True)
        )
        if state == self._state and self.explorer.backdrop_seconds < PAUSE_SECONDS:
            self.explorer.draw_backdrops(ahead)

    def _html(self, picture: Picture) -> str:
        readout = f'<div class="ml-readout"><span>{escape(picture.readout)}</span></div>'
        needs_readout = picture.readout or self.explorer.dials
        return markup.panels(self.explorer, picture) + (readout if needs_readout else "")


def _cells_run() -> int:
    shell = get_ipython()
    return shell.execution_count if shell else 0


def _input(dial: Dial) -> Any:
    """A widget whose value is the position of the dial."""
    look = {
        "description": markup.plain(dial.label),
        "description_allow_html": True,
        "tooltip": dial.label,
        "style": {"description_width": "13em"},
    }
    if isinstance(dial, Toggle):
        return widgets.Checkbox(bool(dial.default), layout={"width": "auto"}, **look)
    options = [(text, position) for position, text in enumerate(dial.texts)]
    kind = widgets.Dropdown if isinstance(dial, Choice) else widgets.SelectionSlider
    size = {"width": "44em", "max_width": "98%"}
    return kind(options=options, value=dial.default, layout=size, **look)
