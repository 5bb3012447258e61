"""Checks on observed counts, and on what a null hypothesis says about them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats
from mlnotes.probability.outcome_order import check_same_labels


def check_cells(counts: ArrayLike, name: str, *, ndim: int) -> Floats:
    """Return a vector or table of whole counts as floats."""
    cells = check_floats(counts, name, ndim=ndim, at_least=0, at_most=1e15)
    if np.count_nonzero(cells != np.floor(cells)):
        raise ValueError(f"{name} must hold whole counts, not proportions or measurements.")
    if min(cells.shape) < 2:
        raise ValueError(f"{name} needs at least two categories along each axis.")
    if not np.count_nonzero(cells):
        raise ValueError(f"{name} holds no observations: every count is zero.")
    if ndim == 2 and 0 in cells.sum(axis=0).tolist() + cells.sum(axis=1).tolist():
        raise ValueError(f"{name} has an empty row or column, which leaves nothing to compare.")
    # Totals leave the statistic alone but add degrees of freedom, so the p-value would be too big.
    for labels, lines in zip(getattr(counts, "axes", []), (cells, cells.T), strict=False):
        named_total = str(labels[-1]).lower() in ("all", "total")
        if named_total and np.array_equal(lines[-1], lines[:-1].sum(axis=0)):
            raise ValueError(f"{name} includes its own totals, as {labels[-1]!r}. Leave them out.")
    return cells


def check_null(
    f_obs: ArrayLike, null: ArrayLike | None, name: str, *, as_counts: bool = False
) -> tuple[Floats, Floats]:
    """Return the counts, and the null's chance of each cell: equal if `null` is None."""
    counts = check_cells(f_obs, "f_obs", ndim=1)
    if null is None:
        return counts, np.full(len(counts), 1 / len(counts))
    check_same_labels(f_obs, null, f"f_obs and {name}")
    shares = check_floats(null, name, ndim=1, above=0)
    if len(shares) != len(counts):
        raise ValueError(f"f_obs has {len(counts)} cells but {name} has {len(shares)}.")
    total = counts.sum() if as_counts else 1
    if not math.isclose(shares.sum(), total, rel_tol=1e-6):
        raise ValueError(f"{name} must add up to {total:.10g}, not {shares.sum():.10g}.")
    return counts, shares / shares.sum()
