"""What all linear models share: checks on the input, and the prediction X w + b."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, check_X_y

from mlnotes.core import Floats, check_floats, check_same_order, check_unmasked
from mlnotes.core.checks import LARGEST_EXACT, check_gaps_kept
from mlnotes.core.estimator_input import validate_data


def check_data(X: Any, y: Any) -> tuple[Floats, Floats]:
    """X as an (n, d) array and y as an (n,) array, both of finite floats."""
    check_same_order(X, y)
    # scikit-learn's check takes longer than a small fit, so clean arrays go round it.
    clean = all(type(a) is np.ndarray and a.dtype == np.float64 and a.size for a in (X, y))
    if not (clean and X.ndim == 2 and y.shape == X.shape[:1] and _squares_are_finite(X, y)):
        check_unmasked(X, y)
        given = X
        X, y = check_X_y(X, y, dtype=np.float64, y_numeric=True)
        y = check_floats(y, "y")
        if max(X.max(), -X.min()) >= LARGEST_EXACT:
            check_gaps_kept(given, "X")
        if not _squares_are_finite(X, y):
            raise ValueError("The squares of X or y overflow. Rescale the data.")
    return X, y


def _squares_are_finite(*arrays: Floats) -> bool:
    flat = (a.ravel(order="K") for a in arrays)
    return all(math.isfinite(np.vdot(a, a)) for a in flat)


class LinearPredictor(RegressorMixin, BaseEstimator):
    """Predicts X w + b, once a subclass has found w and b."""

    coef_: Floats
    intercept_: float

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "coef_")
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_
