"""The perceptron rule: go round the examples, and change the weights only after a mistake."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.classification.preparation import LARGEST, count_classes
from mlnotes.core import Floats, check_floats, check_number, check_same_order

__all__ = ["PerceptronState", "multiclass_rule", "perceptron_rule"]

BLOCK = 64  # scoring this many rows at once costs little more than scoring one


class PerceptronState(NamedTuple):
    w: Floats  # (d,), or (K, d) with a row for each class
    seen: int  # visits so far; the latest mistake was on row (seen - 1) % n


def perceptron_rule(X: ArrayLike, y: ArrayLike, cushion: float = 0) -> Iterator[PerceptronState]:
    """Yield w = 0, and then w after each mistake, for labels y of -1 and +1.

    A mistake is y w·x <= `cushion`. For an intercept, give X a column of ones. The states end
    once every row is right, and never if no boundary through the origin separates the rows.

    >>> *_, last = perceptron_rule([[2, 1], [1, 2]], [1, -1])
    >>> last.w
    array([ 1., -1.])
    """
    X, y = _checked(X, y)
    if (np.abs(y) != 1).any():
        raise ValueError("Each label in y must be -1 or +1.")
    n, d = X.shape
    signed = y[:, None] * X if y.min() < 0 else X  # no copy if no sign changes
    w = np.zeros(d)

    def margins(rows: slice) -> Floats:
        return signed[rows].dot(w)

    yield PerceptronState(w, 0)
    for visit in _mistakes(margins, n, cushion):
        w = w + signed[visit % n]
        yield PerceptronState(w, visit + 1)


def multiclass_rule(X: ArrayLike, y: ArrayLike, cushion: float = 0) -> Iterator[PerceptronState]:
    """For labels 0 to K - 1: add x to its own class's weights, and take it from its best rival's.

    >>> *_, last = multiclass_rule(np.eye(3), [0, 1, 2])
    >>> last.w.argmax(axis=0)
    array([0, 1, 2])
    """
    X, y = _checked(X, y)
    classes = np.unique(y)
    (n, d), K = X.shape, count_classes(classes)
    if K < 2 or np.any(classes != np.arange(K)):
        raise ValueError("y must hold each of the labels 0 to K - 1, for some K of 2 or more.")
    labels = y.astype(np.intp)
    own = labels == np.arange(K)[:, None]
    W = np.zeros((K, d))

    def margins(rows: slice) -> Floats:
        scores, is_own = W.dot(X[rows].T), own[:, rows]
        mine = scores.T[is_own.T]
        scores[is_own] = -np.inf  # a class is not its own rival
        return mine - np.maximum.reduce(scores)

    yield PerceptronState(W, 0)
    for visit in _mistakes(margins, n, cushion):
        x, k, W = X[visit % n], labels.item(visit % n), W.copy()
        scores = W.dot(x)
        scores[k] = -np.inf
        W[k] += x
        W[scores.argmax()] -= x
        yield PerceptronState(W, visit + 1)


def _mistakes(margins: Callable[[slice], Floats], n: int, cushion: float) -> Iterator[int]:
    """Go round n rows and yield the visits that are mistakes, until n in a row are not."""
    least = np.array(check_number(cushion, "cushion", at_least=0))  # converted once, not per block
    visit = streak = 0
    while streak < n:
        start = visit % n
        wrong = margins(slice(start, start + BLOCK + 2 * streak)) <= least
        first = wrong.tobytes().find(True)  # several times as quick as argmax
        if first >= 0:
            yield visit + first
            visit, streak = visit + first + 1, 0
        else:
            visit, streak = visit + len(wrong), streak + len(wrong)


def _checked(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    check_same_order(X, y)
    X, y = check_floats(X, "X", ndim=2), check_floats(y, "y", ndim=1)
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)} labels.")
    size = max(X.max(), -X.min())
    if size > LARGEST or 0 < size < 1 / LARGEST:
        raise ValueError(f"X has values of size {size:g}, whose products do not fit. Rescale it.")
    return X, y
