"""What the penalized regressions share: an unpenalized intercept."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, centre
from mlnotes.core.estimator_input import validate_data
from mlnotes.regression.linear_model import LinearPredictor, check_data


class LinearModel(LinearPredictor, ABC):
    """Predicts X w + b. A subclass finds w, and the intercept b is never penalized."""

    fit_intercept: bool

    @abstractmethod
    def _solve(self, X: Floats, y: Floats) -> Floats:
        """The coefficients of the fit without an intercept."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, response = check_data(*validate_data(self, X, y, skip_check_array=True))
        x_mean, y_mean = np.zeros(features.shape[1]), np.zeros(())
        if self.fit_intercept:
            (x_mean, features), (y_mean, response) = centre(features), centre(response)
        self.coef_ = self._solve(features, response)
        self.intercept_ = float(y_mean - x_mean @ self.coef_)
        return self
