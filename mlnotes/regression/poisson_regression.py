"""Regression for counts, in which each feature multiplies the mean."""

from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import d2_tweedie_score
from sklearn.utils import Tags

from mlnotes.core import Floats, check_count, check_number, check_same_order
from mlnotes.core.checks import check_weights
from mlnotes.core.estimator_input import validate_data
from mlnotes.regression.families import Poisson
from mlnotes.regression.glm_loss import GLMLoss
from mlnotes.regression.linear_model import LinearPredictor, check_data
from mlnotes.regression.reweighting import irls

__all__ = ["PoissonRegressor"]


class PoissonRegressor(LinearPredictor):
    """Predicts exp(Xw + b), minimizing half the mean deviance plus `alpha` ‖w‖²/2.

    As in scikit-learn, the penalty is on by default: `alpha=0` gives maximum likelihood. For
    counts with unequal exposures, fit count / exposure, with the exposure as `sample_weight`.
    The limit is 3,000 features.

    >>> PoissonRegressor(alpha=0).fit([[0], [0], [1]], [1, 3, 6]).predict([[2]]).round(6)
    array([18.])
    """

    def __init__(self, alpha: float = 1.0, *, fit_intercept: bool = True, max_iter: int = 100):
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_same_order(X, y, sample_weight)
        if isinstance(y, np.ndarray) and y.dtype.kind in "iu":
            y = y.astype(float)  # floats take the quick way through check_data
        X, y = check_data(*validate_data(self, X, y, skip_check_array=True))
        weights = check_weights(sample_weight, len(X))
        penalty = check_number(self.alpha, "alpha", at_least=0) * weights.sum()
        model = GLMLoss(X, y, Poisson(), weights, penalty, self.fit_intercept)
        steps = irls(model, check_count(self.max_iter, "max_iter"))
        self.n_iter_, state = deque(enumerate(steps), maxlen=1).pop()
        self.coef_, self.intercept_ = state.coef, float(state.intercept)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return np.exp(super().predict(X))

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """D²: the share of a constant model's deviance that the fit removes."""
        return d2_tweedie_score(y, self.predict(X), sample_weight=sample_weight, power=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = True
        return tags
