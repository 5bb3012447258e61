"""Controls, and the errors that an author gets."""

import asyncio
import time
import warnings

import numpy as np
import pytest

from mlnotes.widgets import (
    Choice,
    Explorer,
    ExplorerError,
    Panel,
    Point,
    Slider,
    Steps,
    explore,
    quick_check,
)
from mlnotes.widgets.live import PAINTING_SECONDS, PAUSE_SECONDS, LiveExplorer
from mlnotes.widgets.prerender import prerender

FIXED = Panel(xlim=(0, 1), ylim=(0, 1))


def explorer_of(draw, **controls):
    return Explorer(draw, [FIXED], controls, {}, "caption", "alt")


def test_sliders_offer_tidy_values():
    assert Slider(-0.3, 0.3, "x", count=7).values == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]
    logarithmic = Slider(1, 10_000, "n", count=5, log=True)
    assert logarithmic.texts == ["1", "10", "100", "1,000", "10,000"]
    assert all(isinstance(value, int) for value in logarithmic.values)
    assert Slider(1, 10, "x", count=3, log=True, default=3.16).default == 1
    assert Slider.over([1, 2, 5], "n", default=5).default == 2


def test_a_choice_may_hold_arrays_and_tuples():
    options = {"a": np.zeros(3), "b": np.ones(2), "c": (1, 2), "d": "text", "e": None}
    choice = Choice(options, "Data")
    assert [choice.position(v) for v in (np.ones(2), (1, 2), "text", None)] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider(0, 1, ""), "needs a label"),
        (lambda: Slider(1, 0, "x"), "high end"),
        (lambda: Slider(0, 1, "x", log=True), "low end"),
        (lambda: Slider(0, 1, "x", count=3, default=0.3), "has no value 0.3"),
        (lambda: Slider(1, 1.0001, "x"), "would read the same"),
        (lambda: Slider.over([2, 1], "x"), "must increase"),
        (lambda: Steps(500, "t", default=501), "has no value 501"),
        (lambda: Choice(["only"], "x"), "at least two"),
        (lambda: quick_check("?", answer="c", explanations={"a": "", "b": ""}), "among the keys"),
        (lambda: quick_check("?", answer=1, tolerance=1, explanations={1: "", 2: ""}), "overlaps"),
    ],
)
def test_a_bad_control_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("panel", "changes", "message"),
    [
        (FIXED, {"alt": " "}, "needs alt text"),
        (FIXED, {"caption": ""}, "needs a caption"),
        (FIXED, {"presets": {"p": {"steps": 1}}}, "no control 'steps'"),
        (FIXED, {"step": [1, 2]}, "no control"),
        (FIXED, {"extra": Steps(2, "x")}, "one axes for each panel"),
        (FIXED, {"step": Point(Slider(0, 1, "x"), Slider(0, 1, "y"), "p", panel=1)}, "no panel"),
        (Panel(lambda axes, k: None), {}, "backdrop asks for"),
    ],
)
def test_a_bad_definition_is_refused(panel, changes, message):
    arguments = {"step": Steps(2, "Step"), "caption": "c", "alt": "a"} | changes
    with pytest.raises(ExplorerError, match=message):
        explore(panel, **arguments)(lambda axes, step: None)


def test_too_many_states_are_refused_before_any_is_drawn():
    drawn = []

    def crowded(axes, a, b):
        drawn.append(a)

    with pytest.raises(ExplorerError, match="crowded has 2,601 states"):
        prerender(explorer_of(crowded, a=Steps(50, "a"), b=Steps(50, "b")))
    assert drawn == []


def test_too_many_bytes_are_refused():
    def heavy(axes, seed):
        axes.scatter(*np.random.default_rng(seed).random((2, 20_000)))

    with pytest.raises(ExplorerError, match="heavy takes over 1 MB"):
        prerender(explorer_of(heavy, seed=Steps(15, "Seed")))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda axes: np.log(np.zeros(1)), r"faulty\(step=2\) failed: RuntimeWarning"),
        (lambda axes: axes.text(0.9, 0.5, "a long label"), r"faulty\(step=2\), 'a long label'"),
    ],
)
def test_the_site_refuses_a_warning_or_clipped_text_in_any_state(fault, message):
    def faulty(axes, step):
        if step == 2:
            fault(axes)

    with warnings.catch_warnings(action="ignore"), pytest.raises(ExplorerError, match=message):
        prerender(explorer_of(faulty, step=Steps(3, "Step")))


def test_a_live_error_shows_with_its_state_and_then_clears():
    def faulty(axes, step):
        axes.plot([0, 1], [0, step], color="red")
        if step == 2:
            raise ValueError("<b>no</b>")

    explorer = explorer_of(faulty, step=Steps(3, "Step"))
    view = LiveExplorer(explorer, explorer.render(explorer.default))
    first = view.drawing.value
    view.inputs[0].value = 2
    assert "faulty(step=2) failed: ValueError: &lt;b&gt;no&lt;/b&gt;" in view.drawing.value
    view.inputs[0].value = 0
    assert view.drawing.value == first


def test_a_backdrop_is_drawn_once_for_each_value_that_it_names():
    drawn = []
    panel = Panel(lambda axes, b: drawn.append(b), xlim=(0, 1), ylim=(0, 1))
    controls = {"a": Steps(2, "a"), "b": Steps(59, "b")}
    prerender(Explorer(lambda axes, a, b: None, [panel], controls, {}, "caption", "alt"))
    assert drawn == list(range(60))


def live_over(backdrop):
    panel = Panel(backdrop, xlim=(0, 1), ylim=(0, 1))
    explorer = Explorer(lambda axes, step: None, [panel], {"step": Steps(9, "s")}, {}, "c", "a")
    return LiveExplorer(explorer, explorer.render(explorer.default))


async def move(view, *steps):
    for step in steps:
        view.inputs[0].value = step
    await asyncio.sleep(2 * PAINTING_SECONDS)


def test_a_slow_backdrop_is_not_drawn_ahead():
    drawn = []
    view = live_over(lambda axes, step: (drawn.append(step), time.sleep(PAUSE_SECONDS)))
    asyncio.run(move(view, 1))
    assert drawn == [0, 1]


def test_the_next_backdrop_is_drawn_ahead_and_its_error_waits_for_the_reader(monkeypatch):
    monkeypatch.setattr("mlnotes.widgets.live.PAUSE_SECONDS", 600)  # on a busy machine too
    drawn = []

    def backdrop(axes, step):
        drawn.append(step)
        assert step < 4, "too far"

    view = live_over(backdrop)
    asyncio.run(move(view, 1))
    assert drawn == [0, 1, 2]
    asyncio.run(move(view, 2, 1))  # turned back before there was time to look ahead to 3
    assert drawn == [0, 1, 2]
    asyncio.run(move(view, 3))
    assert drawn == [0, 1, 2, 3, 4] and "too far" not in view.drawing.value
    asyncio.run(move(view, 4))
    assert "step=4) failed: AssertionError: too far" in view.drawing.value
