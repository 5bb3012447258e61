"""What two discrete variables tell about each other, from a joint table or from their labels."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, check_distribution, check_floats
from mlnotes.probability.information import entropy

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
    return _shared_bits(*_distributions(x, y))


def symmetric_uncertainty(x: ArrayLike, y: ArrayLike | None = None) -> float:
    """2 I(X; Y) / (H(X) + H(Y)), from 0 to 1, with the arguments of `mutual_information`.

    Two constants have nothing to share, so their 0 / 0 is taken to be 0.

    >>> symmetric_uncertainty(["wet", "wet", "dry", "dry"], [7, 7, 3, 3])
    1.0
    """
    p_x, p_y, p_xy = _distributions(x, y)
    shared = _shared_bits(p_x, p_y, p_xy)
    return 2 * shared / (entropy(p_x) + entropy(p_y)) if shared > 0 else 0.0


def _shared_bits(p_x: Floats, p_y: Floats, p_xy: Floats) -> float:
    """I(X; Y) = H(X) + H(Y) - H(X, Y)."""
    H_x, H_y = entropy(p_x), entropy(p_y)
    shared = H_x + H_y - entropy(p_xy)
    return max(0.0, min(shared, H_x, H_y))  # only rounding can break these bounds


def _distributions(x: ArrayLike, y: ArrayLike | None) -> tuple[Floats, Floats, Floats]:
    """The two marginal distributions, and the probabilities of the pairs."""
    if y is None:
        table = check_floats(x, "A joint table", ndim=2, at_least=0)
        # Counts are refused: they cannot be told from two columns of numbered labels.
        joint = check_distribution(table, "With no second column y, the joint table x")
        return joint.sum(axis=1), joint.sum(axis=0), joint

    i, j = _number_labels(x, "x"), _number_labels(y, "y")
    n = len(i)
    if len(j) != n:
        raise ValueError(f"x and y must have one length, not {n} and {len(j)}.")
    # Count only the pairs that occur: the whole table could have n * n cells.
    pairs = np.unique(i * (j.max() + 1) + j, return_counts=True)[1]
    return np.bincount(i) / n, np.bincount(j) / n, pairs / n


def _number_labels(labels: ArrayLike, name: str) -> Ints:
    """Replace the different labels by 0, 1, 2, ..."""
    # As objects, so that NumPy does not turn 1 into "1" or NaN into "nan" beside a string.
    column = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if column.shape[1:] == (1,):
        column = column[:, 0]
    if column.ndim != 1 or column.size == 0:
        raise ValueError(f"{name} must be one column of labels, not the shape {column.shape}.")
    codes, kinds = pd.factorize(column)
    if codes.min() < 0 or np.ma.is_masked(labels):
        raise ValueError(f"{name} has missing values. Drop them or give them a label.")
    if any(isinstance(kind, float | np.floating) and not kind.is_integer() for kind in kinds):
        raise ValueError(f"{name} holds measurements, not labels. Put them in bins first.")
    return codes
