"""A panel kept alive between states, so that each state draws only the artists that it adds."""

import copy
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.text import Text

from mlnotes.widgets.panel import WIDTH
from mlnotes.widgets.renderer import Renderer


@cache
def _renderer(height: int) -> Renderer:
    return Renderer(WIDTH, height)  # shared, as matplotlib caches text sizes for each renderer


class Scene:
    """Draw on `axes`, call `render`, then `reset` if the scene is still `reusable`."""

    def __init__(self, axes: Axes) -> None:
        self.axes, self._renderer = axes, _renderer(round(axes.figure.bbox.height))
        # Polar and 3D axes do more than draw their children; a "best" legend dodges the state's.
        legends: Any = axes.findobj(Legend)
        self.reusable = type(axes) is Axes and all(legend._loc != 0 for legend in legends)
        self.cut_off: set[str] = set()
        self._retitled: list[Text] = []
        if self.reusable:
            self._remember_backdrop()

    def render(self) -> list[str]:
        """The picture as layers of SVG, from the bottom up."""
        self.reusable = self.reusable and not self._backdrop_changed()
        if not self.reusable:
            return [self._draw(self.axes.figure)]
        self._retitled = [title for title in self._titles if title.stale]
        layers: list[str] = []
        for is_known, run in groupby(self._artists(), key=self._is_known):
            if is_known:
                layers.append(self._joined(tuple(run)))
            else:
                layers.extend(map(self._draw, run))
        return [layer for layer in layers if layer]

    def reset(self) -> None:
        """Take away all that was drawn over the backdrop."""
        for artist in self.axes.get_children():
            if artist not in self._children:
                artist.remove()
        del self.axes.containers[self._container_count :]
        for title in self._retitled:
            original = self._titles[title]
            title.update_from(original)
            title.set(text=original.get_text(), position=original.get_position())
            title.stale = False
        self._retitled = []
        for name, colour_cycle in self._colour_cycles.items():
            setattr(self.axes, name, _copy_cycle(colour_cycle))
        self.axes.dataLim.set(self._data_limits.frozen())

    def _remember_backdrop(self) -> None:
        axes: Any = self.axes
        axes.get_xlim()  # settles any pending autoscaling
        locator = axes.get_axes_locator()
        axes.apply_aspect(locator(axes, self._renderer) if locator else None)
        titles = (axes.title, axes._left_title, axes._right_title)
        self._fragments = {artist: self._draw(artist) for artist in self._artists()}
        self._runs: dict[tuple[Artist, ...], str] = {}
        self._titles = {title: _copy_title(title) for title in titles}
        self._children = set(axes.get_children())
        self._container_count = len(axes.containers)
        self._data_limits = axes.dataLim.frozen()
        self._colour_cycles = {
            name: _copy_cycle(getattr(axes, name))
            for name in ("_get_lines", "_get_patches_for_fill")
        }
        self._frame = self._describe_frame()
        self._tick_rules = [
            (rule, dict(vars(rule)))
            for axis in (axes.xaxis, axes.yaxis)
            for ticker in (axis.major, axis.minor)
            for rule in (ticker.locator, ticker.formatter)
        ]
        self._watched = [a for a in axes.figure.findobj() if a not in (axes, axes.figure, *titles)]
        for artist in (*self._watched, *titles):
            artist.stale = False

    def _describe_frame(self) -> tuple[Any, ...]:
        """The settings whose change marks no artist as stale."""
        axes: Any = self.axes
        return (
            (axes.get_xlim(), axes.get_ylim(), axes.get_autoscalex_on(), axes.get_autoscaley_on()),
            (axes.margins(), axes.get_aspect(), axes.get_box_aspect(), axes.get_anchor()),
            (axes.axison, axes.get_frame_on(), axes.get_visible(), axes.get_adjustable()),
            (axes.get_position(original=True).bounds, axes.figure.get_children()),
            axes.titleOffsetTrans.get_matrix().tolist(),
        )

    def _backdrop_changed(self) -> bool:
        return (
            self._describe_frame() != self._frame
            or any(artist.stale for artist in self._watched)
            or not self._children.issubset(self.axes.get_children())
            or any(
                vars(rule)[name] is not value
                for rule, settings in self._tick_rules
                for name, value in settings.items()
            )
        )

    def _artists(self) -> list[Artist]:
        """What `Figure.draw` would draw, in its order, with the axes opened up."""
        axes: Any = self.axes
        framed = axes.axison and axes.get_frame_on()
        left_out = {axes.patch, *([] if framed else axes.spines.values())}
        left_out.update([] if axes.axison else [axes.xaxis, axes.yaxis])
        by_height = attrgetter("zorder")
        inside = sorted((a for a in axes.get_children() if a not in left_out), key=by_height)
        inside = [axes.patch, *inside] if framed else inside
        outside = sorted(axes.figure.get_children()[1:], key=by_height)
        return [a for each in outside for a in (inside if each is axes else [each])]

    def _is_known(self, artist: Artist) -> bool:
        return artist in self._fragments and artist not in self._retitled

    def _joined(self, run: tuple[Artist, ...]) -> str:
        if run not in self._runs:
            self._runs[run] = "".join(self._fragments[artist] for artist in run)
        return self._runs[run]

    def _draw(self, artist: Artist) -> str:
        self._renderer.cut_off = self.cut_off
        return self._renderer.fragment(artist)


def _copy_title(title: Text) -> Text:
    original = Text(*title.get_position(), title.get_text())
    original.update_from(title)
    return original


def _copy_cycle(colour_cycle: Any) -> Any:
    """matplotlib has no public way to rewind the default colours, so keep a copy of their state."""
    duplicate = copy.copy(colour_cycle)
    vars(duplicate).update({name: copy.copy(value) for name, value in vars(duplicate).items()})
    return duplicate
