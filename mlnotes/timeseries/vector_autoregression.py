"""Several series that each depend linearly on the recent past of all of them."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack, svdvals
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import (
    EPSILON,
    Floats,
    centre,
    check_count,
    check_floats,
    check_same_order,
    column_precision,
)
from mlnotes.timeseries.series import check_spacing, half_width

__all__ = ["VAR", "companion", "impulse_responses", "lagged", "run_var"]

MOST_COLUMNS = 2000  # of the table of lags; factorizing it costs their square for each row
MOST_STEPS = 100_000
MOST_ENTRIES = 50_000_000  # in a table of responses


def lagged(Y: ArrayLike, p: int) -> Floats:
    """A row for each time t from p on, holding Y[t - 1], ..., Y[t - p] and then Y[t].

    >>> lagged([[1], [2], [3], [4]], 2).tolist()
    [[2.0, 1.0, 3.0], [3.0, 2.0, 4.0]]
    """
    Y = check_floats(Y, "Y", ndim=2)
    p = check_count(p, "p", at_most=len(Y) - 1)
    return np.hstack([Y[p - k : len(Y) - k] for k in [*range(1, p + 1), 0]])


def companion(A: ArrayLike) -> Floats:
    """The matrix that advances the p latest values, stacked newest first. A[k] is for lag k + 1.

    It may have at most 2,000 rows.

    >>> companion([[[0.5]], [[0.25]]]).tolist()
    [[0.5, 0.25], [1.0, 0.0]]
    """
    A = _check_coefficients(A)
    p, d, _ = A.shape
    check_count(p * d, "The number of lags times the number of series", at_most=MOST_COLUMNS)
    return np.vstack([np.hstack(list(A)), np.eye((p - 1) * d, p * d)])


def run_var(A: ArrayLike, past: ArrayLike, inputs: ArrayLike) -> Floats:
    """Continue `past` by y[t] = A[0] y[t - 1] + ... + A[p - 1] y[t - p] + inputs[t].

    Time runs along the first axis. A third axis, if there is one, holds separate runs.

    >>> run_var([[[0.5]]], past=[[8]], inputs=[[0], [1]]).tolist()
    [[4.0], [3.0]]
    """
    check_same_order(past, inputs, axis=-1)
    A, past = _check_coefficients(A), check_floats(past, "past")
    inputs = check_floats(inputs, "inputs")
    p, d, _ = A.shape
    if past.shape[1:2] != (d,) or past.shape[1:] != inputs.shape[1:] or len(past) < p:
        raise ValueError(f"past needs {p} or more rows of {d} series, like those of inputs.")
    y, oldest_first = np.concatenate([past[-p:], inputs]), np.concatenate(A[::-1], axis=1)
    with np.errstate(all="ignore"):
        for t in range(p, len(y)):
            y[t] += oldest_first @ y[t - p : t].reshape(p * d, *y.shape[2:])
    if not np.isfinite(y).all():
        raise ValueError("The process is explosive, and overflows in this many steps.")
    return y[p:]


def impulse_responses(A: ArrayLike, steps: int) -> Floats:
    """Entry [h, i, j] is what a unit error in series j adds to series i, h = 0..steps later.

    There may be at most 100,000 steps, and 50 million entries.

    >>> impulse_responses([[[0.5]]], 2).ravel().tolist()
    [1.0, 0.5, 0.25]
    """
    p, d, _ = _check_coefficients(A).shape
    steps = check_count(steps, "steps", at_most=min(MOST_STEPS, MOST_ENTRIES // d**2))
    kicks = np.zeros((steps + 1, d, d))
    kicks[0] = np.eye(d)
    return run_var(A, np.zeros((p, d, d)), kicks)


class VAR(BaseEstimator):
    """A vector autoregression with an intercept and `order` lags, fitted by least squares.

    `coef_[k, i, j]` is the weight of series j, k + 1 steps ago, in the equation for series i.
    `covariance_` divides by the residual degrees of freedom. `aic_` and `bic_` are per
    observation, as in statsmodels, and compare only fits that predict the same rows.
    `impact_` is the Cholesky factor of `covariance_`.
    Stability is not imposed: it holds if `radius_` is below 1.
    (order + 1) times the number of series may be at most 2,000.

    >>> model = VAR(1).fit([[0], [4], [2], [4], [2], [3]])
    >>> model.coef_.round(3).tolist(), model.forecast(1).round(3).tolist()
    ([[[-0.536]]], [[2.679]])
    """

    def __init__(self, order: int = 1):
        self.order = order

    def fit(self, Y: ArrayLike, y: None = None) -> Self:
        """Fit to a table with a column for each series and a row for each time, oldest first."""
        if y is not None:  # a Pipeline passes None
            raise ValueError("A VAR has no separate target. Make it a column of Y.")
        check_spacing(Y, "Y")
        given = Y
        Y, p = check_floats(Y, "Y", ndim=2), check_count(self.order, "order", at_least=1)
        T, d = len(Y) - p, Y.shape[1]
        k = d * p
        if k + d > MOST_COLUMNS:
            raise ValueError(f"(order + 1) times the number of series exceeds {MOST_COLUMNS}.")
        if k + d >= T:
            raise ValueError(f"{d} series with {p} lags need more than {p + k + d} rows of Y.")
        table = np.asfortranarray(Y)  # sums down the columns are then quick
        size = np.abs(table).max(axis=0)
        size[size == 0] = 1
        check_floats(size, "the size of each series", above=1e-100, below=1e100)
        level, table = centre(table)
        table = lagged(table, p)
        means = table.sum(axis=0) / T  # each lag leaves out other rows, so these are not quite 0
        table -= means
        means += np.tile(level, p + 1)
        R = np.triu(lapack.dgeqrf(table, lwork=64 * (k + d))[0][: k + d])  # NumPy's QR copies twice
        rounding = max(10 * EPSILON, *column_precision(given, d))  # coarser for float32
        if _nearly_singular(R / np.tile(size, p + 1), rounding * np.sqrt(table.size)):
            raise ValueError(
                "A series is constant, or an exact linear function of the others and the lags. "
                "Drop it."
            )
        W = lapack.dtrtrs(R[:k, :k], R[:k, k:])[0]
        self.coef_ = W.reshape(p, d, d).transpose(0, 2, 1)
        self.intercept_ = means[k:] - means[:k] @ W
        self.residuals_ = table[:, k:] - table[:, :k] @ W
        root = R[k:, k:].T * np.sign(R.diagonal()[k:])  # times its transpose, the residual squares
        self.impact_ = root / np.sqrt(T - k - 1)
        self.covariance_ = self.impact_ @ self.impact_.T
        log_det = 2 * np.log(root.diagonal() / np.sqrt(T)).sum()
        self.aic_ = float(log_det + 2 * d * (k + 1) / T)
        self.bic_ = float(log_det + np.log(T) * d * (k + 1) / T)
        self._latest = Y[-p:].copy()
        return self

    @property
    def radius_(self) -> float:
        """The largest modulus among the eigenvalues of the companion matrix."""
        return float(np.abs(np.linalg.eigvals(companion(self.coef_))).max())

    def forecast(self, steps: int = 1) -> Floats:
        """The expected values of the next `steps` rows."""
        check_is_fitted(self)
        steps = check_count(steps, "steps", at_least=1, at_most=MOST_STEPS)
        return run_var(self.coef_, self._latest, np.tile(self.intercept_, (steps, 1)))

    def forecast_interval(self, steps: int = 1, level: float = 0.95) -> tuple[Floats, Floats]:
        """Lower and upper limits for each value, given normal errors and the fitted parameters."""
        z, mean = half_width(level), self.forecast(steps)
        Theta = np.abs(self.orthogonal_responses(steps - 1))
        sd = np.hypot.accumulate(np.hypot.reduce(Theta, axis=2))  # squares could overflow
        return mean - z * sd, mean + z * sd

    def orthogonal_responses(self, steps: int) -> Floats:
        """Entry [h, i, j] is the response of series i to shock j of one standard deviation.

        The order of the columns matters: a shock moves no earlier series at h = 0.
        """
        check_is_fitted(self)
        return impulse_responses(self.coef_, steps) @ self.impact_


def _nearly_singular(R: Floats, limit: float) -> bool:
    """Whether the least singular value of a triangular matrix is below the limit."""
    # It is at least 1 over the inverse's Frobenius norm, which usually spares the SVD.
    inverse, singular = lapack.dtrtri(R)
    if not singular and lapack.dlange("F", inverse) * limit <= 1:
        return False
    return bool(svdvals(R)[-1] < limit)


def _check_coefficients(A: ArrayLike) -> Floats:
    A = check_floats(A, "A", ndim=3)
    if A.shape[1] != A.shape[2]:
        raise ValueError(f"A must hold one square matrix for each lag, not the shape {A.shape}.")
    return A
