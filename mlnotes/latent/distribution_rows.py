"""Tables whose rows are distributions: making them from counts."""

import numpy as np

from mlnotes.core import Floats


def shares(counts: Floats, old: Floats) -> Floats:
    """Each row divided by its total. A row with no counts keeps its `old` values."""
    totals = counts.sum(axis=-1, keepdims=True)
    return np.divide(counts, totals, out=old.copy(), where=totals > 0)
