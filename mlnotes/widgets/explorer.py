"""An explorer: panels, controls and a function that draws any state of them."""

import inspect
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from mlnotes.widgets.controls import Control, Point
from mlnotes.widgets.panel import Panel
from mlnotes.widgets.scene import Scene
from mlnotes.widgets.style import FOCUS, SETTINGS

State = tuple[int, ...]  # the position of each dial
SCENES_KEPT = 48  # about a megabyte each
_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)%-])-(?=\d)")


class ExplorerError(Exception):
    """An explorer cannot be drawn or published; the message names it and the state."""


class Picture(NamedTuple):
    layers: list[list[str]]  # for each panel, pieces of SVG from the bottom up
    readout: str
    grids: list[list[list[float]]]  # for each point, its x and y stops as fractions of the panel
    cut_off: set[str]  # text that runs off a panel
    redrawn: bool  # whether a panel had to be drawn from scratch


class Explorer:
    def __init__(
        self,
        draw: Callable[..., str | None],
        panels: Sequence[Panel],
        controls: Mapping[str, Control],
        presets: Mapping[str, Mapping[str, Any]],
        caption: str,
        alt: str,
    ) -> None:
        self.draw, self.name, self.caption, self.alt = draw, draw.__name__, caption, alt
        self.panels, self.controls = list(panels), dict(controls)
        self._check_definition()
        self.dials = [dial for control in controls.values() for dial in control.dials]
        self.points = {name: c for name, c in controls.items() if isinstance(c, Point)}
        self.default = self.state()
        self.presets = {title: self.state(**values) for title, values in presets.items()}
        self._scenes: dict[tuple[int, ...], Scene] = {}
        self.backdrop_seconds = 0.0  # the wait for the last state that needed a new backdrop

    def state(self, /, **values: Any) -> State:
        """The state with these values, and the other controls at their defaults."""
        if unknown := values.keys() - self.controls.keys():
            raise ExplorerError(f"{self.name} has no control {min(unknown)!r}.")
        positions: list[int] = []
        for name, control in self.controls.items():
            defaults = [dial.default for dial in control.dials]
            positions += control.positions(values[name]) if name in values else defaults
        return tuple(positions)

    def values(self, state: State) -> dict[str, Any]:
        return {name: self.controls[name].value(at) for name, at in self._split(state).items()}

    def describe(self, state: State) -> str:
        """The explorer and its state, as in `em_steps(k=2, step=5)`."""
        settings = [
            f"{name}="
            + "/".join(d.texts[i] for d, i in zip(self.controls[name].dials, at, strict=True))
            for name, at in self._split(state).items()
        ]
        return f"{self.name}({', '.join(settings)})"

    def render(self, state: State) -> Picture:
        try:
            with matplotlib.rc_context(SETTINGS):
                return self._render(state)
        except Exception as error:
            message = f"{self.describe(state)} failed: {type(error).__name__}: {error}"
            raise ExplorerError(message) from error

    def draw_on(self, axes: Sequence[Axes], state: State) -> str:
        """Draw a state over the backdrops on `axes`, and return its read-out."""
        values = self.values(state)
        readout = self.draw(*axes, **values)
        if not isinstance(readout, str | None):
            raise TypeError(f"it returned {readout!r}, but a read-out is a string or None")
        for name, point in self.points.items():
            ring: dict[str, Any] = {"mfc": "none", "mec": FOCUS, "mew": 2, "ms": 13, "zorder": 10}
            axes[point.panel].plot(*values[name], "o", color=FOCUS, clip_on=False, **ring)
        return _HYPHEN_AS_MINUS.sub("−", readout or "")

    def draw_backdrops(self, state: State) -> None:
        """Get ready for a state. Any error is left for `render` to meet and report."""
        with suppress(Exception), matplotlib.rc_context(SETTINGS), self._borrowed_scenes(state):
            pass

    def forget_backdrops(self) -> None:
        self._scenes.clear()

    def _render(self, state: State) -> Picture:
        with self._borrowed_scenes(state) as scenes:
            readout = self.draw_on([scene.axes for scene in scenes], state)
            return Picture(
                layers=[scene.render() for scene in scenes],
                readout=readout,
                grids=[_grid(point, scenes[point.panel].axes) for point in self.points.values()],
                cut_off=set().union(*(scene.cut_off for scene in scenes)),
                redrawn=not all(scene.reusable for scene in scenes),
            )

    @contextmanager
    def _borrowed_scenes(self, state: State) -> Iterator[list[Scene]]:
        """They leave the cache while in use, so that an error cannot leave one half drawn."""
        values, positions = self.values(state), self._split(state)
        keys = [
            (index, *(i for name in panel.depends_on(values) for i in positions[name]))
            for index, panel in enumerate(self.panels)
        ]
        started, is_new = time.perf_counter(), any(key not in self._scenes for key in keys)
        scenes = [
            self._scenes.pop(key) if key in self._scenes else Scene(panel.new_axes(values))
            for key, panel in zip(keys, self.panels, strict=True)
        ]
        if is_new:
            self.backdrop_seconds = time.perf_counter() - started
        yield scenes
        for key, scene in zip(keys, scenes, strict=True):
            if scene.reusable:
                scene.reset()
                self._scenes[key] = scene
        while len(self._scenes) > SCENES_KEPT:
            del self._scenes[next(iter(self._scenes))]

    def _split(self, state: State) -> dict[str, list[int]]:
        positions = iter(state)
        return {name: [next(positions) for _ in c.dials] for name, c in self.controls.items()}

    def _check_definition(self) -> None:
        def require(condition: object, problem: str) -> None:
            if not condition:
                raise ExplorerError(f"{self.name} {problem}.")

        require(isinstance(self.alt, str) and self.alt.strip(), "needs alt text")
        require(isinstance(self.caption, str) and self.caption.strip(), "needs a caption")
        require(self.panels, "needs at least one Panel")
        for panel in self.panels:
            require(isinstance(panel, Panel), f"got {panel!r} in place of a Panel")
            for wanted in panel.parameters:
                known = wanted.name in self.controls or wanted.default is not wanted.empty
                require(known, f"has no control {wanted.name!r}, which a backdrop asks for")
        for name, control in self.controls.items():
            require(isinstance(control, Control), f"got {name}={control!r}, which is no control")
            if isinstance(control, Point):
                require(control.panel in range(len(self.panels)), f"has no panel for {name}")
        try:
            inspect.signature(self.draw).bind(*self.panels, **self.controls)
        except TypeError as error:
            require(False, f"must take one axes for each panel, then the controls: {error}")


def _grid(point: Point, axes: Axes) -> list[list[float]]:
    """Where the point can stop, in fractions of the panel from its left and from its top."""
    xs, ys = (dial.values for dial in point.dials)
    stops = [(x, ys[0]) for x in xs] + [(xs[0], y) for y in ys]
    fractions = axes.transData.transform(stops) / axes.figure.bbox.size
    across, up = fractions[: len(xs), 0], fractions[len(xs) :, 1]
    return [np.round(across, 4).tolist(), np.round(1 - up, 4).tolist()]
