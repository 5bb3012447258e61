"""Logistic regression with an L1 penalty, by Newton steps that are each a weighted lasso."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, centre, check_count, check_number
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity.active_set import active_set
from mlnotes.sparsity.shooting import excess_pull
from mlnotes.sparsity.squared_loss import SquaredLoss

__all__ = ["l1_logistic", "lasso_newton_step"]


class State(NamedTuple):
    w: Floats  # (K,)
    b: float
    objective: float


def lasso_newton_step(
    Phi: Floats, y: Floats, w: Floats, b: float, alpha: float
) -> tuple[Floats, float]:
    """The w and b that minimize the log loss's quadratic model plus alpha ‖w‖₁.

    >>> Phi, y = np.array([[-1.0], [1.0]]), np.array([0.0, 1.0])
    >>> lasso_newton_step(Phi, y, np.zeros(1), 0, alpha=0.25)[0].round(6)
    array([1.])
    """
    f = Phi @ w + b
    p = expit(f)
    a = np.maximum(p * (1 - p), 1e-10)
    z = f + (y - p) / a
    (Phi_mean, Phi), (z_mean, z) = centre(Phi, a), centre(z, a)  # removes b
    squares = SquaredLoss(np.sqrt(a)[:, None] * Phi, np.sqrt(a) * z)
    *_, lasso = islice(active_set(squares, w, alpha), 1000)
    return lasso.w, float(z_mean - Phi_mean @ lasso.w)


def l1_logistic(Phi: ArrayLike, y: ArrayLike, alpha: float, max_iter: int = 100) -> Iterator[State]:
    """Lower the mean log loss plus alpha ‖w‖₁, for y in {0, 1}, until the KKT conditions hold.

    >>> from scipy.special import expit
    >>> *_, last = l1_logistic([[0, 1], [0, 0], [1, 1], [1, 0]], [0, 0, 1, 1], alpha=0.125)
    >>> expit(np.array([last.b, last.b + last.w[0]])).round(4), float(last.w[1])
    (array([0.25, 0.75]), 0.0)
    """
    features, labels = check_data(Phi, y)
    alpha, max_iter = check_number(alpha, "alpha", above=0), check_count(max_iter, "max_iter")
    if np.unique(labels).tolist() != [0, 1]:
        raise ValueError("y must hold both 0 and 1, and nothing else.")
    mean, features = centre(features)
    tolerance = 1e-6 * alpha + 1e-11 * features.std(axis=0)

    def at(w: Floats, b: float) -> State:
        losses = np.logaddexp(0, (1 - 2 * labels) * (features @ w + b))
        return State(w, b, float(losses.mean() + alpha * np.abs(w).sum()))

    state = at(np.zeros(features.shape[1]), float(logit(labels.mean())))
    for _ in range(max_iter + 1):
        w, b, objective = state
        yield State(w, float(b - mean @ w), objective)
        residuals = labels - expit(features @ w + b)
        pull = residuals @ features / len(labels)
        if np.all(excess_pull(pull, w, alpha) <= tolerance) and abs(residuals.mean()) < 1e-9:
            return
        new_w, new_b = lasso_newton_step(features, labels, w, b, alpha)
        for t in 0.5 ** np.arange(50):  # a whole step can overshoot
            state = at((1 - t) * w + t * new_w, (1 - t) * b + t * new_b)
            if state.objective <= objective * (1 + 1e-11):
                break
    warnings.warn(
        f"The fit is not optimal after {max_iter} Newton steps. Raise alpha.",
        ConvergenceWarning,
        stacklevel=2,
    )
