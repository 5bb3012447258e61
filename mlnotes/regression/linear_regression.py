"""Least squares by QR, for columns in any units and of any rank."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dgeqrt

from mlnotes.core import EPSILON, Floats, check_floats, check_same_order
from mlnotes.core.blocks import centre_in_place
from mlnotes.core.checks import check_weights
from mlnotes.core.columns import column_lengths
from mlnotes.core.estimator_input import validate_data
from mlnotes.regression.linear_model import LinearPredictor, check_data
from mlnotes.regression.shortest_solution import solve_shortest, upper_triangle

__all__ = ["LeastSquaresFit", "LinearRegression", "least_squares"]

RESOLUTION = 1e-12  # a smaller share of a column's spread is taken to be rounding error


class LeastSquaresFit(NamedTuple):
    coef: Floats  # (d,): w, the shortest of them if several fit equally well
    intercept: float  # b, or 0 if none was fitted
    residual_norm: float  # the square root of the (weighted) residual sum of squares
    rank: int  # how many independent parameters were fitted, counting the intercept
    n: int  # how many rows have a positive weight
    x_mean: Floats  # (d,): the (weighted) column means, or zeros without an intercept
    y_mean: float
    mean_variance: float  # Var(y_mean) / σ², which is 1/n if unweighted, or 0 without an intercept
    whitener: Floats  # (d, r): M such that √weights (X - x_mean) M has orthonormal columns
    columns: tuple[object, ...]  # the labels of the features, if X was a DataFrame

    @property
    def rss(self) -> float:
        """The (weighted) residual sum of squares."""
        return self.residual_norm**2

    def predict(self, X: ArrayLike) -> Floats:
        """ŷ at each row of X, or at X itself if it is a single row."""
        return self.y_mean + self._centred(X) @ self.coef

    def variance_factor(self, X: ArrayLike) -> Floats:
        """Var(ŷ) / σ² at each row x of X, which is xᵀ(XᵀX)⁻¹x with any intercept included in x."""
        white = self._centred(X) @ self.whitener
        return self.mean_variance + np.vecdot(white, white)

    def _centred(self, X: ArrayLike) -> Floats:
        rows, columns = check_floats(X, "X"), tuple(getattr(X, "columns", ()))
        if rows.shape[-1:] != self.coef.shape:
            raise ValueError(
                f"The fit has {self.coef.size} features, but X has the shape {rows.shape}."
            )
        if columns and self.columns and columns != self.columns:
            raise ValueError(f"X must have the columns {self.columns}, in that order.")
        return rows - self.x_mean


def least_squares(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None, *, fit_intercept: bool = True
) -> LeastSquaresFit:
    """Minimize the sum of weightsᵢ (yᵢ - xᵢᵀw - b)².

    A column that is within rounding error of a combination of the others counts as collinear. If
    that is a close call, there is a warning.

    >>> fit = least_squares([[0], [1], [2]], [1, 3, 5])
    >>> fit.coef.round(9), round(fit.intercept, 9)
    (array([2.]), 1.0)
    """
    check_same_order(X, y, weights)
    columns = tuple(getattr(X, "columns", ()))
    X, y = check_data(X, y)
    n, d = X.shape
    table = np.empty((n, d + 1), order="F")
    table[:, :d], table[:, d] = X, y
    means, total = np.zeros(d + 1), float(n)
    if weights is not None:
        weights = check_weights(weights, n)
        n, total = int(np.count_nonzero(weights)), float(weights.sum())
    if fit_intercept:
        centre_in_place(table, means, weights)
    if weights is not None:
        table *= np.sqrt(weights)[:, None]

    # Reflecting y along with X leaves a small triangle [R, Qᵀy] that poses the same problem.
    if len(table) > d:  # a wide table is no larger than its triangle
        table = upper_triangle(dgeqrt(min(8, d + 1), table, overwrite_a=True)[0], d + 1)
    spread = column_lengths(table[:, :d])
    rounding = RESOLUTION * spread + 4 * EPSILON * np.sqrt(total) * np.abs(means[:d])
    coef, residual_norm, whitener = solve_shortest(table[:, :d], table[:, d], rounding)
    return LeastSquaresFit(
        coef,
        float(means[d] - means[:d] @ coef),
        residual_norm,
        whitener.shape[1] + bool(fit_intercept),
        n,
        means[:d],
        float(means[d]),
        1 / total if fit_intercept else 0.0,
        whitener,
        columns,
    )


class LinearRegression(LinearPredictor):
    """Minimize ‖y - X w - b‖² for one response, giving `coef_` and `intercept_`.

    Of several solutions it gives the shortest. `rank_` is the rank of X, after any centring, and
    `fit_` is the `LeastSquaresFit`, from which standard errors and intervals follow.

    >>> LinearRegression(fit_intercept=False).fit([[1, 1], [2, 2]], [2, 4]).coef_.round(9)
    array([1., 1.])
    """

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = validate_data(self, X, y, skip_check_array=True)
        self.fit_ = least_squares(X, y, sample_weight, fit_intercept=self.fit_intercept)
        self.coef_, self.intercept_ = self.fit_.coef, self.fit_.intercept
        self.rank_ = self.fit_.whitener.shape[1]
        return self
