"""The group lasso, which keeps or drops whole groups of columns."""

import math
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.blas import dnrm2
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, Ints, check_count, check_floats, check_number
from mlnotes.sparsity.group_bases import GroupBases
from mlnotes.sparsity.linear_model import LinearModel

__all__ = ["GroupLasso", "block_descent", "block_threshold"]


class BlockState(NamedTuple):
    weights: list[Floats]  # a vector for each group
    moved: float  # the total length of the sweep's moves, which bounds the error in any pull


def block_threshold(v: ArrayLike, threshold: float) -> Floats:
    """Shorten the vector v by `threshold`, stopping at zero.

    >>> block_threshold([3, 4], 1)
    array([2.4, 3.2])
    """
    threshold = check_number(threshold, "threshold", at_least=0)
    return _shorten(check_floats(v, "v", ndim=1), threshold)


def _shorten(v: Floats, threshold: float) -> Floats:
    length = math.hypot(*v.tolist())
    return (1 - threshold / length) * v if length > threshold else np.zeros(len(v))


def block_descent(blocks: Sequence[Floats], y: Floats, alpha: float) -> Iterator[BlockState]:
    """Give each group in turn its best weights. A block must have XᵀX / n = I.

    >>> from mlnotes.core import take
    >>> take(block_descent([np.array([[1.0], [-1.0]])], np.array([3.0, -3.0]), 1), 1)[1].weights
    [array([2.])]
    """
    n, residual, moved = len(y), y, math.inf
    w = [np.zeros(X.shape[1]) for X in blocks]
    while True:
        yield BlockState(w.copy(), moved)
        moved = 0.0
        for g, X in enumerate(blocks):
            v = w[g] + residual.dot(X) / n
            best = _shorten(v, alpha * math.sqrt(len(v)))  # the block soft threshold
            move, w[g] = best - w[g], best
            if length := math.hypot(*move.tolist()):
                residual = residual - X.dot(move)
                moved += length


class GroupLasso(LinearModel):
    """Minimize ||y - X w - b||² / 2n + alpha Σ_g sqrt(d_g) ||X_g w_g|| / sqrt(n).

    `groups` gives each column a label; by default each column is its own group. X_g holds the
    (centred) columns of group g, and d_g is their rank. If they are orthonormal the last factor
    is ||w_g||. Otherwise this form keeps the fit the same in any units or coding of a group.
    The KKT conditions are met to within `tol` times the spread of y.

    >>> X = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    >>> GroupLasso(alpha=2**-0.5, groups=["a", "a"]).fit(X, [7, -1, 1, -7]).coef_
    array([2.4, 3.2])
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        groups: ArrayLike | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-9,
        max_iter: int = 10_000,
    ) -> None:
        self.alpha = alpha
        self.groups = groups
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter

    def _solve(self, X: Floats, y: Floats) -> Floats:
        alpha = check_number(self.alpha, "alpha", at_least=0)
        tol = check_number(self.tol, "tol", above=0)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        groups = GroupBases(X, _number_groups(self.groups, X.shape[1]))
        n, unit = len(y), dnrm2(y) / math.sqrt(len(y)) or 1.0
        y, alpha = y / unit, alpha / unit

        # Most groups stay at zero, so sweep only those that break a KKT condition or come near.
        pulls = groups.pulls(y)
        chosen = (pulls > (alpha if len(pulls) > n else alpha / 2)) & _strongest(pulls, n)
        while True:
            members = [groups[g] for g in np.flatnonzero(chosen).tolist()]
            for state in self._sweeps([group.Z for group in members], y, alpha, tol, max_iter):
                if chosen.all():
                    continue
                residual = y - sum(g.Z.dot(v) for g, v in zip(members, state.weights, strict=True))
                excess = np.where(chosen, 0, groups.pulls(residual) - alpha)
                if excess.max() > tol:
                    chosen |= (excess > tol) & _strongest(excess, max(n, len(members)))
                    break
            else:
                w = np.zeros(X.shape[1])
                for group, weights in zip(members, state.weights, strict=True):
                    w[group.columns] = group.T.dot(weights)
                return unit * w

    def _sweeps(
        self, blocks: list[Floats], y: Floats, alpha: float, tol: float, max_iter: int
    ) -> Iterator[BlockState]:
        """The last state, and a few on the way, since too small a set of groups may crawl."""
        for sweep, state in enumerate(islice(block_descent(blocks, y, alpha), 1, max_iter + 1), 1):
            self.n_iter_ = sweep
            if state.moved <= tol or sweep == max_iter or sweep % 100 == 0:
                yield state
            if state.moved <= tol:
                return
        warnings.warn(
            f"The fit is not optimal after max_iter = {max_iter} sweeps. Different groups "
            "may be nearly collinear: merge them, or raise alpha or max_iter.",
            ConvergenceWarning,
            stacklevel=4,
        )


def _strongest(values: Floats, count: int) -> NDArray[np.bool_]:
    """Marks the `count` largest values, and any that tie with them."""
    place = max(len(values) - count, 0)
    return values >= np.partition(values, place)[place]


def _number_groups(groups: ArrayLike | None, d: int) -> Ints:
    if groups is None:
        return np.arange(d)
    labels = np.asarray(groups, dtype=object)
    if labels.shape != (d,) or any(label != label for label in labels):
        raise ValueError(f"groups must give one label to each of the {d} columns of X.")
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])
