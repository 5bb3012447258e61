"""The lasso and the elastic net, for one penalty or along a path. Both minimize

||y - X w||² / 2n + alpha (l1_ratio ||w||₁ + (1 - l1_ratio) ||w||² / 2).
"""

import warnings
from itertools import islice
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity.active_set import active_set
from mlnotes.sparsity.linear_model import LinearModel
from mlnotes.sparsity.ridge import MOST_ALPHAS, Ridge, check_path_size, ridge_path
from mlnotes.sparsity.squared_loss import FLOOR, SquaredLoss

__all__ = ["ElasticNet", "Lasso", "enet_path", "lasso_path", "soft_threshold"]


def soft_threshold(z: ArrayLike, threshold: float) -> Floats:
    """Move each z towards zero by `threshold`, stopping there.

    >>> soft_threshold([-3, 0.5, 2], 1)
    array([-2.,  0.,  1.])
    """
    threshold = check_number(threshold, "threshold", at_least=0)
    values = check_floats(z, "z")
    return values - np.clip(values, -threshold, threshold)


def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    eps: float = 1e-3,
    alphas: int | ArrayLike = 100,
    max_iter: int = 1000,
) -> tuple[Floats, Floats, Floats]:
    """The lasso for each of many penalties: `enet_path` with l1_ratio = 1.

    >>> alphas, coefs, dual_gaps = lasso_path([[1], [0]], [3, 0], alphas=[0.5, 1, 2])
    >>> alphas, coefs.round(3)
    (array([2. , 1. , 0.5]), array([[0., 1., 2.]]))
    """
    return enet_path(X, y, l1_ratio=1, eps=eps, alphas=alphas, max_iter=max_iter)


def enet_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    l1_ratio: float = 0.5,
    eps: float = 1e-3,
    alphas: int | ArrayLike = 100,
    max_iter: int = 1000,
) -> tuple[Floats, Floats, Floats]:
    """The alphas in decreasing order, a column of coefficients for each, and the duality gaps.

    `alphas` is a list, or the length of a geometric grid that runs from the least alpha at which
    w = 0 down to `eps` times that. There is no intercept, so centre X and y first. A path may have
    100,000 alphas, and 50 million coefficients in all.

    >>> alphas, coefs, dual_gaps = enet_path([[1], [0]], [3, 0], alphas=[1, 3])
    >>> alphas, coefs.round(3)
    (array([3., 1.]), array([[0., 1.]]))
    """
    X, y = check_data(X, y)
    l1_ratio = check_number(l1_ratio, "l1_ratio", at_least=0, at_most=1)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    loss = SquaredLoss(X, y)
    grid = _grid(loss, l1_ratio, eps, alphas)
    check_path_size(loss.d, len(grid))
    l1, l2 = grid * l1_ratio, grid * (1 - l1_ratio)
    W, gaps = np.zeros((len(grid), loss.d)), np.zeros(len(grid))

    end = np.count_nonzero(l1)  # from here on the problem is ridge, which has a formula
    if end < len(grid):
        W[end:] = ridge_path(X, y, loss.n * l2[end:]).T
    if end:
        path = _follow_path(loss, l1[:end], l2[:end], max_iter)
        W[:end] = loss.without_residue(path, l2[:end, None])
        warn_if_unresolved(loss, W[end - 1], l1[end - 1], l2[end - 1])
        gaps[:end] = _dual_gap(loss, W[:end], l1[:end], l2[:end])
    return grid, W.T, gaps


def _grid(loss: SquaredLoss, l1_ratio: float, eps: float, alphas: int | ArrayLike) -> Floats:
    if not isinstance(alphas, Integral):
        return np.sort(check_floats(alphas, "alphas", ndim=1, at_least=0))[::-1]
    if l1_ratio == 0:
        raise ValueError("With l1_ratio = 0 no alpha makes w zero, so give alphas as a list.")
    count = check_count(alphas, "alphas", at_least=1, at_most=MOST_ALPHAS)
    powers = np.arange(count) / max(count - 1, 1)
    return np.abs(loss.Xy).max() / l1_ratio * check_number(eps, "eps", above=0, at_most=1) ** powers


def _minimize(
    loss: SquaredLoss, w: Floats, l1: float, l2: float, max_iter: int
) -> tuple[Floats, int]:
    """The solver's last w, and the number of times that it checked the KKT conditions."""
    states = list(islice(active_set(loss, w, l1, l2), max_iter))
    if not states[-1].optimal:
        warnings.warn(
            f"The fit is not optimal after max_iter = {max_iter} rounds. "
            "Standardize X, or raise alpha or max_iter.",
            ConvergenceWarning,
            stacklevel=3,
        )
    return states[-1].w, len(states)


def _follow_path(loss: SquaredLoss, l1: Floats, l2: Floats, max_iter: int) -> Floats:
    """One solution in each row. Guess the signs, and call the solver only where that fails."""
    W = np.zeros((len(l1), loss.d))
    span = min(max(600 // loss.d, 2), 32)  # guesses are cheap while their arrays are small
    k, misses, signs = 0, 0, np.zeros(loss.d)
    while k < len(l1):
        if misses < 4 and np.count_nonzero(signs) <= (2 * loss.n if l2[k] else loss.n):
            ahead = slice(k, k + span)
            solutions, signs = _guess_ahead(loss, signs, l1[ahead, None], l2[ahead, None])
        else:
            w, _ = _minimize(loss, W[max(k - 1, 0)], l1[k], l2[k], max_iter)
            solutions, signs = w[None], np.sign(w)
        W[k : k + len(solutions)] = solutions
        k += len(solutions)
        misses = 0 if len(solutions) else misses + 1
    return W


def _guess_ahead(loss: SquaredLoss, signs: Floats, l1: Floats, l2: Floats) -> tuple[Floats, Floats]:
    """The solutions for as many of these penalties as keep these signs, and the next signs.

    For fixed signs, w solves a linear system. It meets the KKT conditions if soft-thresholding
    gives back those signs, and if not, the signs that come back are a good next guess.
    """
    A = signs.nonzero()[0]
    W, exact = np.zeros((len(l1), loss.d)), len(l1)
    if len(A):
        targets = loss.Xy[A] - l1 * signs[A]
        if l2[0, 0] and (few := 200 // len(A)) > 4:  # each l2 has its own matrix, so try only a few
            W, l1, exact = W[:few], l1[:few], min(few, exact)
            W[:, A] = loss.solve_each(A, l2[:few], targets[:few])
        else:  # one matrix, which for the elastic net only foretells the later rows
            W[:, A] = loss.solve(A, l2[0, 0], targets)
            exact = 1 if l2[0, 0] else exact
    z = loss.diagonal * W + loss.pull(W)
    implied = np.sign(z) * (np.abs(z) > l1)
    wrong = (implied != signs).ravel().nonzero()[0]
    k = min(wrong.item(0) // loss.d, exact) if len(wrong) else exact
    return W[:k], implied[min(k, len(W) - 1)]


def _dual_gap(loss: SquaredLoss, w: Floats, l1: Floats | float, l2: Floats | float) -> Floats:
    """A bound on how far the objective is above its minimum, for one w or a stack of them."""
    pull = loss.pull(w) - (l2 * w.T).T
    feasible = l1 / np.maximum(l1, np.abs(pull).max(axis=-1))  # scales the residual into the dual
    work = np.vecdot(w, pull)
    squares = loss.y_size**2 - w.dot(loss.Xy) - work
    gap = (1 - feasible) ** 2 * squares / 2 + l1 * np.vecdot(w, np.sign(w)) - feasible * work
    return np.maximum(gap, 0)


def warn_if_unresolved(loss: SquaredLoss, w: Floats, l1: float, l2: float) -> None:
    """Among collinear columns only the penalty chooses, and it cannot if rounding hides it."""
    hidden = loss.tolerance(w) > max(l1, l2 and l2 * np.abs(w).max()) / 100
    if l2 and np.count_nonzero(faint := l2 < 1e4 * FLOOR * loss.diagonal):
        # Among columns that tie under the L1 penalty, the L2 penalty alone shares out the weight.
        hidden |= faint & (np.abs(loss.pull(w)) >= l1 - loss.tolerance(w))
    count = np.count_nonzero(hidden)
    if count > 1 and (
        count > loss.n
        or np.linalg.matrix_rank(loss.X[:, hidden] / loss.x_size[hidden], rtol=1e-5) < count
    ):
        warnings.warn(
            "The coefficients are unreliable: columns of X are nearly collinear, and at their "
            "scale the penalty is lost to rounding. Centre and standardize X, or raise alpha.",
            ConvergenceWarning,
            stacklevel=3,
        )


class ElasticNet(LinearModel):
    """The elastic net with an intercept, giving `coef_`, `intercept_`, `dual_gap_` and `n_iter_`.

    The solver stops when the KKT conditions hold to rounding error, so there is no `tol` to set.

    >>> ElasticNet(alpha=1, fit_intercept=False).fit([[1], [0]], [3, 0]).coef_.round(3)
    array([1.])
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        max_iter: int = 1000,
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def _solve(self, X: Floats, y: Floats) -> Floats:
        alpha = check_number(self.alpha, "alpha", at_least=0)
        l1_ratio = check_number(self.l1_ratio, "l1_ratio", at_least=0, at_most=1)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        l1, l2 = alpha * l1_ratio, alpha * (1 - l1_ratio)
        if l1 == 0:
            self.n_iter_, self.dual_gap_ = 1, 0.0
            return Ridge(len(y) * l2, fit_intercept=False).fit(X, y).coef_
        loss = SquaredLoss(X, y)
        w, self.n_iter_ = _minimize(loss, np.zeros(loss.d), l1, l2, max_iter)
        w = loss.without_residue(w, l2)
        warn_if_unresolved(loss, w, l1, l2)
        self.dual_gap_ = float(_dual_gap(loss, w, l1, l2))
        return w


class Lasso(ElasticNet):
    """Minimize ||y - X w - b||² / 2n + alpha ||w||₁. Of several solutions it gives one.

    >>> Lasso(alpha=0.5, fit_intercept=False).fit([[1], [0]], [3, 0]).coef_.round(3)
    array([2.])
    """

    def __init__(
        self, alpha: float = 1.0, *, fit_intercept: bool = True, max_iter: int = 1000
    ) -> None:
        super().__init__(alpha, l1_ratio=1.0, fit_intercept=fit_intercept, max_iter=max_iter)
