"""What a question about one feature tells us about the class, and the best such question."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

from mlnotes.core import Floats, Ints, check_floats
from mlnotes.core.blocks import blocks

__all__ = ["split_gain", "threshold_bits"]

TIE = 1e-13  # sums of bits that differ by less than this share of n log n are equal


def n_log_n(counts: ArrayLike) -> Floats:
    return xlogy(counts, counts) / math.log(2)


def label_bits(counts: NDArray) -> Floats:
    """nH, the entropy of the classes times their total, for counts along the last axis."""
    return n_log_n(counts.sum(axis=-1)) - n_log_n(counts).sum(axis=-1)


def split_gain(table: ArrayLike) -> float:
    """The information gain in bits, from counts with a row for each child and a column a class.

    >>> split_gain([[4, 0], [0, 4]])
    1.0
    """
    counts = check_floats(table, "table", ndim=2, at_least=0)
    if not counts.any():
        raise ValueError("table has no cases in it.")
    shares = counts / counts.sum()
    return max(0.0, float(label_bits(shares.sum(axis=0)) - label_bits(shares).sum()))


def threshold_bits(labels: Ints, counts: Ints, f: Floats) -> Floats:
    """The bits left in the two children by a cut after each of the first n - 1 cases.

    Row j of `labels` holds the classes in the order of feature j, `counts` is their tally,
    and f[c] is c log₂ c.

    >>> f = np.array([0, 0, 2, 3 * np.log2(3)])
    >>> threshold_bits(np.array([[0, 0, 1]]), np.array([2, 1]), f)
    array([[2., 0.]])
    """
    d, n = labels.shape
    bits = np.empty((d, n - 1))
    bits[:] = f[1:n] + f[n - 1 : 0 : -1]
    for k in counts.nonzero()[0].tolist():
        left = (labels[:, :-1] == k).cumsum(axis=1)
        f_k = f[: counts[k] + 1]
        bits -= (f_k + f_k[::-1]).take(left)  # f(left) + f(right)
    return bits


class Split(NamedTuple):
    feature: int
    threshold: float  # NaN for a categorical feature
    answers: Ints  # for each child: 0 at or below the threshold and 1 above, or its category
    table: Ints  # (children, K) counts
    bits: float  # left in the children


class Examples(NamedTuple):
    """What every node of a growing tree looks things up in."""

    X: Floats  # (n, d), stored by rows
    labels: Ints
    categorical: Sequence[int]
    has_ties: list[bool]  # for each feature
    f: Floats  # f[c] is c log₂ c


def best_split(
    data: Examples, order: NDArray[np.integer], counts: Ints, smallest: int, widest: float
) -> Split | None:
    """The split of greatest gain that gives every child `smallest` cases, if there is one.

    Row j of `order` lists the node's cases, sorted by feature j. Ties go to the first feature and
    lowest threshold. A categorical split may have at most `widest` children.
    """
    X, labels, categorical, has_ties, f = data
    (d, n), K = order.shape, len(counts)
    best, tie = None, TIE * f.item(n)
    for some in blocks(d, n):
        cases, features = order[some].astype(np.intp), range(d)[some]
        classes = labels.take(cases)
        bits = threshold_bits(classes, counts, f)
        if any(has_ties[some]):
            values = X.take(cases * d + np.arange(d)[some, None])
            bits[values[:, 1:] == values[:, :-1]] = np.inf  # no threshold parts equal values
        if smallest > 1:
            bits[:, : smallest - 1] = bits[:, 1 - smallest :] = np.inf

        by_category = {}
        for j in [features.index(j) for j in categorical if j in features]:
            answers, child = np.unique(X[cases[j], features[j]], return_inverse=True)
            table = np.bincount(child * K + classes[j], minlength=len(answers) * K).reshape(-1, K)
            allowed = 1 < len(table) <= widest and table.sum(axis=1).min() >= smallest
            bits[j] = remaining = label_bits(table).sum() if allowed else np.inf
            by_category[j] = Split(features[j], math.nan, answers.astype(np.intp), table, remaining)

        fewest = bits.item(bits.argmin())
        if fewest >= (best.bits - tie if best else math.inf):
            continue
        j, i = divmod(int((bits <= fewest + tie).argmax()), n - 1)
        if j in by_category:
            best = by_category[j]
        else:
            left, feature = np.bincount(classes[j, : i + 1], minlength=K), features[j]
            threshold = _between(X.item(cases[j, i], feature), X.item(cases[j, i + 1], feature))
            table = np.array([left, counts - left])
            best = Split(feature, threshold, np.arange(2), table, bits.item(j, i))
    return best


def _between(below: float, above: float) -> float:
    middle = below / 2 + above / 2  # between neighbouring floats this can round up to `above`
    return middle if middle < above else below
