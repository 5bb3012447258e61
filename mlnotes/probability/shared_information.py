"""What two discrete variables tell about each other, from a joint table or from their labels."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mlnotes.core import Ints, check_distribution, check_floats, check_same_order
from mlnotes.probability.information import mean_surprisal

__all__ = ["mutual_information", "symmetric_uncertainty"]


def mutual_information(x: ArrayLike, y: ArrayLike | None = None) -> float:
    """I(X; Y) in bits, from two columns of labels or from one joint table.

    A table holds probabilities that sum to 1. Labels are paired by position, and give the
    mutual information of the sample, which on average overstates that of its source.

    >>> mutual_information([[0.5, 0], [0, 0.5]])
    1.0
    >>> mutual_information(["wet", "wet", "dry", "dry"], [0, 1, 0, 1])
    0.0
    """
    return _shared_bits(*_entropies(x, y))


def symmetric_uncertainty(x: ArrayLike, y: ArrayLike | None = None) -> float:
    """2 I(X; Y) / (H(X) + H(Y)), from 0 to 1, with the arguments of `mutual_information`.

    Two constants have nothing to share, so their 0 / 0 is taken to be 0.

    >>> symmetric_uncertainty(["wet", "wet", "dry", "dry"], [7, 7, 3, 3])
    1.0
    """
    H_x, H_y, H_xy = _entropies(x, y)
    shared = _shared_bits(H_x, H_y, H_xy)
    return 2 * shared / (H_x + H_y) if shared > 0 else 0.0


def _shared_bits(H_x: float, H_y: float, H_xy: float) -> float:
    """I(X; Y) = H(X) + H(Y) - H(X, Y)."""
    return max(0.0, min(H_x + H_y - H_xy, H_x, H_y))  # only rounding can break these bounds


def _entropies(x: ArrayLike, y: ArrayLike | None) -> list[float]:
    """H(X), H(Y) and H(X, Y)."""
    return [mean_surprisal(counts / counts.sum()) for counts in _frequencies(x, y)]


def _frequencies(x: ArrayLike, y: ArrayLike | None) -> tuple[NDArray, NDArray, NDArray]:
    """How often each x, each y and each pair occurs, as counts or as probabilities."""
    if y is None:
        table = check_floats(x, "A joint table", ndim=2, at_least=0)
        # Counts are refused: they cannot be told from two columns of numbered labels.
        joint = check_distribution(table, "With no second column y, the joint table x")
        return joint.sum(axis=1), joint.sum(axis=0), joint

    check_same_order(x, y)
    i, j = _number_labels(x, "x"), _number_labels(y, "y")
    n = len(i)
    if len(j) != n:
        raise ValueError(f"x and y must have one length, not {n} and {len(j)}.")
    x_counts, y_counts = np.bincount(i), np.bincount(j)
    pairs = i * len(y_counts) + j
    if len(x_counts) * len(y_counts) > n:  # it can reach n * n, so count only the pairs that occur
        return x_counts, y_counts, np.unique(pairs, return_counts=True)[1]
    return x_counts, y_counts, np.bincount(pairs)


def _number_labels(labels: ArrayLike, name: str) -> Ints:
    """Replace the different labels by different numbers from 0 to n - 1."""
    # As objects, so that NumPy does not turn 1 into "1" or NaN into "nan" beside a string.
    column = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if column.shape[1:] == (1,):
        column = column[:, 0]
    if column.ndim != 1 or column.size == 0:
        raise ValueError(f"{name} must be one column of labels, not the shape {column.shape}.")
    if column.dtype.kind == "i" and not np.ma.is_masked(labels):
        low, high = int(column[column.argmin()]), int(column[column.argmax()])
        if high - low < len(column):  # they are numbered already
            return column.astype(np.intp, copy=False) - low
    codes, kinds = pd.factorize(column)
    if codes.min() < 0 or np.ma.is_masked(labels):
        raise ValueError(f"{name} has missing values. Drop them or give them a label.")
    if column.dtype.kind in "fO" and any(
        isinstance(kind, float | np.floating) and not kind.is_integer() for kind in kinds
    ):
        raise ValueError(f"{name} holds measurements, not labels. Put them in bins first.")
    return codes
