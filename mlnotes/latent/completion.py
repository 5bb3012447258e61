"""Filling the gaps in a table by matrix factorization."""

import warnings
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats, Seed, centre, check_count, check_number
from mlnotes.core.estimator_input import validate_data
from mlnotes.latent.rating_factors import Ratings, als, ridge_rows

__all__ = ["MatrixFactorization"]


class MatrixFactorization(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Learns a table's columns by ALS. `transform` then fills the NaNs of old or new rows.

    The entries share one unit, which is divided out (as `scale_`) before `alpha` is applied.
    Choose `alpha` on held-out entries: noisy ratings may need 10, which would switch off the
    factors of a small table. The fit stops when a round lowers the objective by less than the
    share `tol`. Predictions are not clipped to the range of the data.

    `n_components` may be at most 100.

    >>> table = [[1, 2, 3], [2, 3, 4], [3, 4, np.nan]]
    >>> MatrixFactorization(0, alpha=0.001).fit_transform(table)[2].round(1)
    array([3., 4., 5.])
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        alpha: float = 3.0,
        tol: float = 1e-6,
        max_iter: int = 2000,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        tol = check_number(self.tol, "tol", at_least=0)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        table = self._table(X, reset=True)
        values = table[~np.isnan(table)]
        if not values.size:
            raise ValueError("X has no observed entries.")
        mean, deviations = centre(values)
        self.mean_ = float(mean)
        self.scale_ = float(np.hypot.reduce(deviations) / np.sqrt(values.size)) or 1.0
        ratings = Ratings.of((table - self.mean_) / self.scale_)

        objective = np.inf
        rounds = als(ratings, self.n_components, self.alpha, self.random_state)
        for step, state in enumerate(islice(rounds, 1, max_iter + 1), 1):
            self.n_iter_, self.factors_ = step, state
            before, objective = objective, state.objective(ratings, self.alpha)
            if before - objective <= tol * objective:
                return self
        message = f"ALS did not converge in {max_iter} rounds. Raise alpha or max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "factors_")
        table = self._table(X, reset=False)
        mean, _, Q = self.factors_
        P = ridge_rows(Ratings.of((table - self.mean_) / self.scale_), mean, Q, self.alpha)
        gaps = np.isnan(table)
        Z = np.column_stack([np.ones(len(Q)), Q[:, 1:]])
        table[gaps] = self.mean_ + self.scale_ * (mean + Q[:, 0] + P @ Z.T)[gaps]
        return table

    def _table(self, X: ArrayLike, reset: bool) -> Floats:
        if isinstance(X, np.ma.MaskedArray):
            X = np.ma.filled(X.astype(float), np.nan)
        return validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", copy=True, reset=reset
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
