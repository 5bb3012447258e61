"""Survival and hazard, estimated from lifetimes of which some are censored on the right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, check_floats, same_labels

__all__ = ["LifeTable", "hazard_rates", "kaplan_meier"]


class LifeTable(NamedTuple):
    """One entry for each distinct time. An estimate holds from its time until the next."""

    times: Floats
    at_risk: Ints  # just before the time, so including those censored at it
    events: Ints
    survival: Floats  # Kaplan-Meier
    standard_error: Floats  # of the survival, by Greenwood's formula; 0 once the survival is 0
    cumulative_hazard: Floats  # Nelson-Aalen


def kaplan_meier(times: ArrayLike, observed: ArrayLike) -> LifeTable:
    """Estimate survival. `observed` is 1 where a time ended in the event, and 0 if censored.

    >>> kaplan_meier([1, 2, 3, 4], observed=[1, 0, 1, 0]).survival.tolist()
    [0.75, 0.75, 0.375, 0.375]
    """
    t, seen = check_lifetimes(times, observed)
    order = t.argsort()
    t, seen = t[order], seen[order]
    first = np.concatenate([[True], t[1:] != t[:-1]]).nonzero()[0]  # of each distinct time
    n, d = len(t) - first, np.add.reduceat(seen, first).astype(np.intp)
    hazard = d / n
    survival = (1 - hazard).cumprod()
    greenwood = (hazard / np.maximum(n - d, 1)).cumsum()  # n = d only where survival is 0
    return LifeTable(t[first], n, d, survival, survival * np.sqrt(greenwood), hazard.cumsum())


def hazard_rates(times: ArrayLike, observed: ArrayLike, edges: ArrayLike) -> Floats:
    """Events per unit of time at risk, in each interval (a, b] between neighbouring edges.

    >>> hazard_rates([1, 3, 4], [1, 1, 0], edges=[0, 2, 4]).round(3)
    array([0.2  , 0.333])
    """
    t, seen = check_lifetimes(times, observed)
    edges = check_floats(edges, "edges", ndim=1, at_least=0)
    if len(edges) < 2 or np.any(np.diff(edges) <= 0):
        raise ValueError("edges must be two or more increasing times.")
    if edges[-2] >= t.max():
        raise ValueError(f"Nobody is at risk after {t.max():g}, so start no interval there.")
    if seen[t == 0].any():
        raise ValueError("An event at time 0 had no time at risk, so it has no rate.")
    # A lifetime passes through some whole intervals, and ends part of the way through the next.
    m, ends_in = len(edges), edges.searchsorted(t)
    ended, events, partway = (
        np.bincount(ends_in, weights, m + 1) for weights in (None, seen, t - edges[ends_in - 1])
    )
    passed_through = len(t) - ended.cumsum()[1:m]
    return events[1:m] / (passed_through * np.diff(edges) + partway[1:m])


def check_lifetimes(times: ArrayLike, observed: ArrayLike) -> tuple[Floats, Floats]:
    """The times, none negative, and a 0 or 1 for each."""
    t = check_floats(times, "times", ndim=1, at_least=0)
    seen = check_floats(observed, "observed", ndim=1)
    if len(seen) != len(t):
        raise ValueError(f"There are {len(t)} times, but observed has {len(seen)} values.")
    if not same_labels(times, observed, 0):
        raise ValueError("times and observed have different indexes. Align them first.")
    if np.count_nonzero(seen) != np.count_nonzero(seen == 1):
        raise ValueError("observed must be 1 for an event and 0 for a censored time.")
    return t, seen
