"""The checks that a time series and its forecasts pass before any work is done."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from mlnotes.core import Floats, Ints, check_floats, check_number


def check_series(y: ArrayLike, name: str = "y", *, at_least: int = 2) -> Floats:
    """Return `y` as a vector of finite floats, taken to be equally spaced and oldest first.

    A pandas index of dates, durations or rising whole numbers must bear that out.
    The result may share memory with `y`, so never write to it.

    >>> check_series([[3], [1], [4]])
    array([3., 1., 4.])
    """
    values = check_floats(y, name, ndim=1)
    if len(values) < at_least:
        raise ValueError(f"{name} needs at least {at_least} observations, not {len(values)}.")
    check_spacing(y, name)
    return values


def check_time_order(y: object, name: str = "y") -> None:
    """Refuse a pandas object whose index holds dates that do not run forwards."""
    for index in getattr(y, "axes", [])[:1]:
        dated = index.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64")
        if dated and not (index.is_monotonic_increasing and index.is_unique):
            raise ValueError(f"The dates of {name} must increase, with no repeats. Sort them.")


def check_spacing(y: object, name: str = "y") -> None:
    """Refuse a pandas object whose index runs backwards, or skips a step as after `dropna`."""
    check_time_order(y, name)
    for index in getattr(y, "axes", [])[:1]:
        steps = [np.diff(ticks) for ticks in _clocks(index)]
        if steps and not any(np.all((step > 0) & (step == step[:1])) for step in steps):
            raise ValueError(
                f"The index of {name} has gaps or uneven steps, which would shift the lags. "
                "Restore the missing rows and fill them in. If each row does count as one step, "
                f"as trading days do, pass {name}.to_numpy()."
            )


def check_no_target(target: object) -> None:
    """An estimator's `fit` takes a second argument only because a Pipeline passes None."""
    if target is not None:
        raise ValueError("Pass the series alone, without its times or a separate target.")


def half_width(level: float) -> float:
    """Of a normal interval that holds this share of the probability, in standard deviations."""
    return float(ndtri((1 + check_number(level, "level", above=0, below=1)) / 2))


def _clocks(index: Any) -> list[Ints]:
    """The index on each clock by which it might be equally spaced. Empty if none is needed."""
    kind = index.inferred_type
    if kind == "integer" and index.is_monotonic_increasing and index.is_unique:
        return [index.to_numpy()]
    if kind in ("period", "timedelta64"):
        return [index.astype(np.int64).to_numpy()]
    if kind not in ("datetime64", "datetime", "date") or getattr(index, "freq", None):
        return []  # pandas keeps `freq` only while no date is missing
    import pandas as pd  # already loaded, since it made the index

    dates = pd.DatetimeIndex(index)
    local = dates.tz_localize(None).to_numpy()
    elapsed = dates.tz_convert(None).to_numpy() if dates.tz else local  # without summer time
    days, months = local.astype("datetime64[D]"), local.astype("datetime64[M]")
    clocks = [times.astype(np.int64) for times in (elapsed, local, days, months)]
    if np.is_busday(days).all():
        clocks.append(np.busday_count(days[0], days))
    return clocks
