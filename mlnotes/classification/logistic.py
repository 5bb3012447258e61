"""Logistic regression: a generalized linear model for the probability of each class."""

import warnings
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.exceptions import ConvergenceWarning

from mlnotes.classification.categorical import Categorical
from mlnotes.classification.linear_classifier import LinearClassifier
from mlnotes.classification.preparation import count_classes, labelled
from mlnotes.core import Floats, check_count, check_number
from mlnotes.regression import Bernoulli, GLMLoss, GLMState, irls
from mlnotes.regression.glm_loss import check_size

__all__ = ["LogisticRegression", "logistic_descent"]

SLOW = (
    "Gradient descent did not converge in {} steps. The classes may be separable, or nearly so: "
    "Newton's method will tell."
)


def logistic_descent(model: GLMLoss, max_iter: int = 10_000) -> Iterator[GLMState]:
    """Step against the gradient, at a rate that can never raise the log loss.

    >>> from mlnotes.regression import Bernoulli, GLMLoss
    >>> model = GLMLoss([[0], [1]], [0.5, 0.75], Bernoulli())
    >>> *_, last = logistic_descent(model)
    >>> np.exp(last.coef).round(4)
    array([3.])
    """
    rate = 1 / _greatest_curvature(model)
    state = model.start
    yield state
    if not state.theta.size:  # no intercept, and features that are all zero
        return
    for _ in range(check_count(max_iter, "max_iter")):
        step = -rate * model.gradient(state)
        state = model.at(state.theta + step)
        yield state
        # Short steps can also mean flat ground; Newton's step measures the distance left.
        short = model.movement(state, step).max() < 1e-8
        if short and model.movement(state, model.newton_step(state)[0]).max() < 1e-6:
            return
    warnings.warn(SLOW.format(max_iter), ConvergenceWarning, stacklevel=2)


def _greatest_curvature(model: GLMLoss) -> float:
    if not isinstance(model.family, Bernoulli | Categorical):
        raise ValueError("logistic_descent needs the Bernoulli or the categorical family.")
    variance = 1 / 4 if isinstance(model.family, Bernoulli) else 1 / 2  # at its greatest
    bound = variance * (model.Z.T * model.weights) @ model.Z + model.R.T @ model.R
    return float(np.linalg.eigvalsh(bound).max(initial=variance))


class LogisticRegression(LinearClassifier):
    """Minimizes the summed log loss plus ‖w‖²/(2C), with a softmax for more than two classes.

    As in scikit-learn, the penalty is on by default. `C=np.inf` gives maximum likelihood, or a
    warning if the classes are separable and there is no maximum. `solver` is "newton" or "descent",
    and `max_iter` defaults to 100 or 10,000 steps. The limits are 3,000 free coefficients and
    1,000 classes.

    >>> X, y = [[0], [0], [0], [1], [1], [1]], ["no", "no", "yes", "no", "yes", "yes"]
    >>> np.exp(LogisticRegression(C=np.inf).fit(X, y).coef_).round(6)  # the odds ratio
    array([[4.]])
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        fit_intercept: bool = True,
        solver: str = "newton",
        max_iter: int | None = None,
    ) -> None:
        self.C = C
        self.fit_intercept = fit_intercept
        self.solver = solver
        self.max_iter = max_iter

    def fit(self, X: Any, y: Any) -> Self:
        if self.solver not in ("newton", "descent"):
            raise ValueError(f'solver must be "newton" or "descent", not {self.solver!r}.')
        penalty = 0 if np.inf == self.C else 1 / check_number(self.C, "C", above=0)
        X, self.classes_, labels = labelled(self, X, y)
        K = count_classes(self.classes_)
        check_size((K - 1) * X.shape[1])
        if K == 2:
            model = GLMLoss(X, labels, Bernoulli(), None, penalty, self.fit_intercept)
            to_scores = np.ones((1, 1))
        else:
            family, indicators = Categorical(K), labels == np.arange(K)[:, None]
            model = GLMLoss(X, indicators, family, None, penalty, self.fit_intercept)
            to_scores = family.Q
        solve = irls if self.solver == "newton" else logistic_descent
        cap = () if self.max_iter is None else (check_count(self.max_iter, "max_iter"),)
        steps, state = deque(enumerate(solve(model, *cap)), maxlen=1).pop()
        self.n_iter_ = np.array([steps])
        self.coef_ = to_scores @ np.atleast_2d(state.coef)
        self.intercept_ = to_scores @ np.atleast_1d(state.intercept)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class, (n, K). With two, the score is the second's log-odds."""
        scores = self.decision_function(X)
        return expit(np.outer(scores, [-1, 1])) if scores.ndim == 1 else softmax(scores, axis=1)
