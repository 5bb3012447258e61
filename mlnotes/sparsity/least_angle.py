"""Least angle regression (LARS), and with its drop rule the exact path of the lasso."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, Ints, check_count, check_number
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity.squared_loss import SquaredLoss

__all__ = ["lars", "lars_path", "next_knots"]

MAX_SWAPS = 100_000  # at one knot: ties are settled in finitely many, unless rounding interferes


class Knot(NamedTuple):
    alpha: float
    w: Floats  # (d,)
    pull: Floats  # (d,)
    active: Ints  # on the piece below this knot, in order of entry


def lars(loss: SquaredLoss, drop: bool = True) -> Iterator[Knot]:
    """The knots of the path, from w = 0 down to alpha = 0.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> loss = SquaredLoss(np.eye(2), np.array([1.0, 6.0]))
    >>> [round(float(knot.alpha), 6) for knot in lars(loss)]
    [3.0, 0.5, 0.0]
    """
    w, signs, A = np.zeros(loss.d), np.zeros(loss.d), np.zeros(0, int)
    pull = loss.pull(w)
    alpha, swaps = np.abs(pull).max(), 0
    while alpha > 0:
        u, e = _least_squares(loss, A, w, pull)
        entry, leave = next_knots(loss, alpha, w, pull, u, e, signs)
        shares = np.maximum(entry, leave) if drop else entry
        j = shares.argmax()  # among ties, always the first
        s = shares[j]
        if s < 1:  # a step of length zero only changes the active set
            yield Knot(alpha, w, pull, A)
            alpha, w, swaps = s * alpha, _tidy(loss, u + s * (w - u)), 0
        elif (swaps := swaps + 1) > MAX_SWAPS:
            raise ValueError("Rounding hides the path. Standardize X.")
        if s > 0:
            A = A[j != A] if signs[j] else np.concatenate([A, [j]])
            signs[j] = np.sign(e[j])  # which is 0 for a feature that leaves
        w = np.where(signs, w, 0.0)
        pull = loss.pull(w)
    yield Knot(0.0, w, pull, A)


def next_knots(
    loss: SquaredLoss,
    alpha: float,
    w: Floats,
    pull: Floats,
    u: Floats,
    e: Floats,
    signs: Floats,
) -> tuple[Floats, Floats]:
    """The s at which each feature would enter, and leave; 0 for never.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> loss = SquaredLoss(np.eye(2), np.array([1.0, 6.0]))
    >>> w, u, signs = np.zeros(2), np.array([0, 6.0]), np.array([0, 1.0])
    >>> 3 * next_knots(loss, 3, w, loss.pull(w), u, loss.pull(u), signs)[0]
    array([0.5, 0. ])
    """
    slack = alpha - np.sign(e) * pull
    slack[slack <= loss.tolerance(w)] = 0  # a tie, but for rounding
    entry, leave = np.zeros(loss.d), np.zeros(loss.d)
    np.divide(abs(e), abs(e) + slack, out=entry, where=e != 0)
    np.divide(abs(u), abs(u) + abs(w), out=leave, where=signs * u < 0)
    return entry, leave


def _least_squares(loss: SquaredLoss, A: Ints, w: Floats, pull: Floats) -> tuple[Floats, Floats]:
    """The least-squares fit u on the columns A and its pulls e, with rounding error set to 0."""
    u, e = w.copy(), pull.copy()
    if len(A):
        solve = loss.solver(A, 0)
        for _ in range(2):  # the second pass removes the error of the first
            u[A] += solve(e[A])
            e = loss.pull(u)
    e[A] = 0
    e[np.abs(e) <= loss.tolerance(u)] = 0  # so a column in the span of A never enters
    return _tidy(loss, u), e


def _tidy(loss: SquaredLoss, w: Floats) -> Floats:
    """Zero the weights that are rounding error, so that those which leave together share a knot."""
    return np.where(np.abs(w) * loss.x_size > loss.rounding(w) / 2, w, 0.0)


def lars_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    method: str = "lar",
    alpha_min: float = 0,
    max_iter: int = 10_000,
) -> tuple[Floats, list[int], Floats]:
    """The decreasing alphas at the knots, the last active set, and a column of weights per knot.

    The path is linear between knots, and ends at `alpha_min`. With method="lasso" it minimizes
    ||y - X w||² / 2n + alpha ||w||₁; with "lar" no feature ever leaves. Features that tie share
    one knot. There is no intercept, so centre X and y first.

    >>> alphas, active, coefs = lars_path([[1, 0], [0, 1]], [2, 6], method="lasso")
    >>> alphas.round(3), active, coefs.round(3).tolist()
    (array([3., 1., 0.]), [1, 0], [[0.0, 0.0, 2.0], [0.0, 4.0, 6.0]])
    """
    if method not in ("lar", "lasso"):
        raise ValueError(f"method must be 'lar' or 'lasso', not {method!r}.")
    alpha_min = check_number(alpha_min, "alpha_min", at_least=0)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    loss = SquaredLoss(*check_data(X, y))
    alphas, weights, active = [], [], np.zeros(0, int)
    for knot in islice(lars(loss, drop=method == "lasso"), max_iter + 1):
        alphas.append(knot.alpha)
        weights.append(knot.w)
        if knot.alpha <= alpha_min:
            break
        active = knot.active
    else:
        warnings.warn(
            f"The path stops at alpha = {alphas[-1]:.3g}, after max_iter = {max_iter} pieces.",
            ConvergenceWarning,
            stacklevel=2,
        )
    if alphas[-1] < alpha_min:
        if len(alphas) > 1:
            s = (alpha_min - alphas[-1]) / (alphas[-2] - alphas[-1])
            weights[-1] = weights[-1] + s * (weights[-2] - weights[-1])
        alphas[-1] = alpha_min
    _warn_if_collinear(loss, active)
    return np.array(alphas), active.tolist(), np.array(weights).T


def _warn_if_collinear(loss: SquaredLoss, A: Ints) -> None:
    """Exactly dependent columns never enter, but nearly dependent ones do, at tiny alphas."""
    if len(A) < 2:
        return
    sizes = loss.x_size[A]
    correlations = loss.block(A) / sizes / sizes[:, None]
    # Cholesky's method fails just when an eigenvalue is below the amount taken off the diagonal.
    _, failed = dpotrf(correlations - 1e-10 * len(A) * np.eye(len(A)))
    if failed:
        warnings.warn(
            "The end of the path is unreliable: the active columns of X are nearly collinear. "
            "Centre X, remove redundant columns or raise alpha_min.",
            ConvergenceWarning,
            stacklevel=3,
        )
