"""Ridge regression: minimize ||y - X w||² + alpha ||w||²."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpocon, dposv

from mlnotes.core import EPSILON, Floats, check_floats, check_number
from mlnotes.linalg.jacobi import jacobi_svd
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity.linear_model import LinearModel
from mlnotes.sparsity.squared_loss import PRECISION

__all__ = ["Ridge", "ridge_path"]

MOST_ALPHAS = 100_000
MOST_COEFFICIENTS = 5 * 10**7  # 400 MB


def ridge_path(X: ArrayLike, y: ArrayLike, alphas: ArrayLike) -> Floats:
    """Ridge coefficients with no intercept, one column for each alpha.

    >>> ridge_path([[1], [0]], [3, 0], alphas=[0, 4]).round(3)
    array([[3. , 0.6]])
    """
    X, y = check_data(X, y)
    alphas = check_floats(alphas, "alphas", ndim=1, at_least=0)
    check_path_size(X.shape[1], len(alphas))
    U, s, V = thin_svd(X, alphas.min())
    gain = s[:, None] / (s[:, None] ** 2 + alphas)
    return V @ (gain * (U.T @ y)[:, None])


def check_path_size(d: int, count: int) -> None:
    if count > MOST_ALPHAS or d * count > MOST_COEFFICIENTS:
        raise ValueError(
            f"{count:,} alphas for {d:,} features are past the limit of {MOST_ALPHAS:,} alphas "
            f"and {MOST_COEFFICIENTS:,} coefficients. Use fewer alphas."
        )


def thin_svd(X: Floats, least_alpha: float) -> tuple[Floats, Floats, Floats]:
    """U, s and V such that X = U diag(s) Vᵀ, without the directions that are rounding error."""
    U, s, V = jacobi_svd(X)
    lengths = np.linalg.norm(X, axis=0)
    # Centring magnifies the rounding in the data, so the cut-off is well above machine precision.
    real = s > max(PRECISION, EPSILON * max(X.shape)) * (lengths @ np.abs(V))
    # What is dropped must be a negligible part of each column, or be silenced by the penalty.
    dropped = ~real & (s**2 > 1e-10 * least_alpha)
    if np.any((np.abs(V[:, dropped]) @ s[dropped] > 1e-6 * lengths) & (lengths > 0)):
        raise ValueError(
            "Rounding among large, collinear columns of X swamps a far smaller column. "
            "Standardize X, or raise alpha."
        )
    return U[:, real], s[real], V[:, real]


class Ridge(LinearModel):
    """Minimize ||y - X w - b||² + alpha ||w||², giving `coef_` and `intercept_`.

    With alpha = 0 this is least squares, and of several solutions it gives the shortest.

    >>> Ridge(alpha=4, fit_intercept=False).fit([[1], [0]], [3, 0]).coef_.round(3)
    array([0.6])
    """

    def __init__(self, alpha: float = 1.0, *, fit_intercept: bool = True) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def _solve(self, X: Floats, y: Floats) -> Floats:
        alpha = check_number(self.alpha, "alpha", at_least=0)
        tall = X.shape[0] >= X.shape[1]
        # (XᵀX + alpha I)⁻¹ Xᵀ y equals Xᵀ (X Xᵀ + alpha I)⁻¹ y, so solve the smaller system.
        system, target = (X.T.dot(X), y.dot(X)) if tall else (X.dot(X.T), y)
        diagonal = system.ravel("K")[:: len(system) + 1]
        diagonal += alpha
        factor, solution, singular = dposv(system, target, lower=True)
        doubtful = alpha < 1e-7 * diagonal.sum()  # the trace over alpha bounds the condition number
        if singular or (doubtful and dpocon(factor, np.linalg.norm(system, 1), "L")[0] < 1e-7):
            return ridge_path(X, y, [alpha])[:, 0]  # slower, but it loses half as many digits
        return solution if tall else X.T @ solution
