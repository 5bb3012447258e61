"""Coordinate descent, or shooting, for the lasso: ||y - X w||² / 2n + alpha ||w||₁."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, cycle, islice
from math import copysign

import numpy as np
from scipy.linalg.blas import daxpy, idamax
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, Seed, check_count, check_number
from mlnotes.sparsity.lasso import warn_if_unresolved
from mlnotes.sparsity.linear_model import LinearModel
from mlnotes.sparsity.squared_loss import PRECISION, SquaredLoss

__all__ = ["CoordinateLasso", "coordinate_descent", "coordinate_order", "kkt_violations"]


def coordinate_descent(
    loss: SquaredLoss, w: Floats, alpha: float, order: Iterable[int]
) -> Iterator[Floats]:
    """The start w, then the weights after minimizing over each w[j] in turn.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> loss = SquaredLoss(np.eye(2), np.array([3.0, 6.0]))
    >>> [w.tolist() for w in coordinate_descent(loss, [0, 0], alpha=1, order=[1, 0])]
    [[0.0, 0.0], [0.0, 4.0], [1.0, 4.0]]
    """
    w = np.array(w, dtype=float)
    pull, diagonal, gram_row = loss.pull(w), loss.diagonal.tolist(), _gram_rows(loss)
    yield w
    for j in order:
        old = w.item(j)
        z = pull.item(j) + diagonal[j] * old
        new = (z - copysign(alpha, z)) / diagonal[j] if abs(z) > alpha else 0.0
        if new != old:
            pull = daxpy(gram_row(j), pull, loss.d, old - new)  # pull + (old - new) * row
            w = w.copy()
            w[j] = new
        yield w


def _gram_rows(loss: SquaredLoss) -> Callable[[int], Floats]:
    """Row j of XᵀX / n. For wide data, only the rows of weights that move are computed."""
    if loss.gram is not None:
        return list(loss.gram).__getitem__
    return lru_cache(maxsize=2 * loss.n)(lambda j: loss.X[:, j] @ loss.X / loss.n)


def coordinate_order(d: int, selection: str = "cyclic", random_state: Seed = None) -> Iterator[int]:
    """An endless run of coordinates: in rotation, or drawn at random with replacement.

    >>> from itertools import islice
    >>> list(islice(coordinate_order(3), 5))
    [0, 1, 2, 0, 1]
    """
    d = check_count(d, "d", at_least=1)
    if selection == "cyclic":
        return cycle(range(d))
    if selection != "random":
        raise ValueError(f"selection must be 'cyclic' or 'random', not {selection!r}.")
    rng = np.random.default_rng(random_state)
    return chain.from_iterable(rng.integers(d, size=256).tolist() for _ in count())


def kkt_violations(loss: SquaredLoss, w: Floats, alpha: float) -> Floats:
    """How far each pull is from what the lasso's KKT conditions allow.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> kkt_violations(SquaredLoss(np.eye(2), np.array([1.0, 6.0])), np.zeros(2), alpha=1)
    array([0., 2.])
    """
    return np.maximum(excess_pull(loss.pull(w), w, alpha), 0)


def excess_pull(pull: Floats, w: Floats, alpha: float) -> Floats:
    """The same for the pulls of any loss, and negative where a zero weight has pull to spare."""
    return np.where(w, np.abs(pull - np.copysign(alpha, w)), np.abs(pull) - alpha)


class CoordinateLasso(LinearModel):
    """The lasso by coordinate descent, giving `coef_`, `intercept_` and `n_iter_` sweeps.

    A sweep is d updates. The fit stops once no KKT condition is out by more than tol * alpha,
    or than rounding error. The objective then exceeds its minimum by at most 2 tol of its value.

    >>> CoordinateLasso(alpha=0.5, fit_intercept=False).fit([[1], [0]], [3, 0]).coef_
    array([2.])
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        max_iter: int = 10_000,
        tol: float = 1e-8,
        selection: str = "cyclic",
        random_state: Seed = None,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.tol = tol
        self.selection = selection
        self.random_state = random_state

    def _solve(self, X: Floats, y: Floats) -> Floats:
        alpha = check_number(self.alpha, "alpha", above=0)
        allowed = alpha * check_number(self.tol, "tol", at_least=0)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        loss = SquaredLoss(X, y)
        order = coordinate_order(loss.d, self.selection, self.random_state)
        states = coordinate_descent(loss, np.zeros(loss.d), alpha, order)
        # The objective never rises, which bounds ||w||₁ and so every `loss.tolerance(w)` to come.
        x_size, most_weight = float(loss.x_size.max()), loss.y_size**2 / (2 * alpha)
        ceiling = alpha + allowed + PRECISION * x_size * (loss.y_size + x_size * most_weight)
        for sweep, w in enumerate(islice(states, loss.d, max_iter * loss.d + 1, loss.d), 1):
            self.n_iter_ = sweep
            pull = loss.pull(w)
            if abs(pull.item(idamax(pull))) > ceiling:  # this quick test rules out most sweeps
                continue
            excess = excess_pull(pull, w, alpha)
            if not np.count_nonzero(excess > np.maximum(allowed, loss.tolerance(w))):
                warn_if_unresolved(loss, w, alpha, 0)
                return w
        warnings.warn(
            f"The fit is not optimal after max_iter = {max_iter} sweeps, as happens when columns "
            "are highly correlated. Raise max_iter or alpha, or use Lasso.",
            ConvergenceWarning,
            stacklevel=3,
        )
        return w
