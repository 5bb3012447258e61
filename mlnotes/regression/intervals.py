"""Intervals for the mean response, for one new response, and for most future responses.

Those that take a fit assume a true linear model with independent normal noise, and hold at each
row of X separately. After a weighted fit, a new response is taken to have the weight 1.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import chdtrc, chndtrix, softmax, stdtrit

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.regression.diagnostics import check_full_rank, residual_sd
from mlnotes.regression.linear_regression import LeastSquaresFit
from mlnotes.stats import Interval

__all__ = [
    "confidence_interval",
    "distribution_free_interval",
    "prediction_interval",
    "tolerance_factor",
    "tolerance_interval",
]


def confidence_interval(
    fit: LeastSquaresFit, X: ArrayLike, level: float = 0.95
) -> Interval[Floats]:
    """Holds the mean response at a row of X with probability `level`.

    >>> from mlnotes.regression import least_squares
    >>> fit = least_squares([[0], [1], [2], [3]], [1, 3, 2, 5])
    >>> np.ravel(confidence_interval(fit, [[1.5]])).round(2)
    array([0.25, 5.25])
    """
    y_hat, s, h = _at(fit, X)
    half = _t_quantile(fit, level) * s * np.sqrt(h)
    return Interval(y_hat - half, y_hat + half)


def prediction_interval(
    fit: LeastSquaresFit, X: ArrayLike, level: float = 0.95
) -> Interval[Floats]:
    """Holds one new response at a row of X with probability `level`.

    >>> from mlnotes.regression import least_squares
    >>> fit = least_squares([[0], [1], [2], [3]], [1, 3, 2, 5])
    >>> np.ravel(prediction_interval(fit, [[1.5]])).round(2)
    array([-2.84,  8.34])
    """
    y_hat, s, h = _at(fit, X)
    half = _t_quantile(fit, level) * s * np.sqrt(1 + h)
    return Interval(y_hat - half, y_hat + half)


def tolerance_interval(
    fit: LeastSquaresFit, X: ArrayLike, level: float = 0.95, *, content: float = 0.95
) -> Interval[Floats]:
    """Holds at least the share `content` of responses at a row of X, with probability `level`.

    Like the other intervals of a fit, it assumes a true linear model with independent normal noise,
    and returns arrays `low` and `high` that hold at each row separately.

    >>> from mlnotes.regression import least_squares
    >>> fit = least_squares([[0], [1], [2], [3]], [1, 3, 2, 5])
    >>> np.ravel(tolerance_interval(fit, [[1.5]])).round()
    array([-8., 14.])
    """
    y_hat, s, h = _at(fit, X)
    distinct, where = np.unique(h, return_inverse=True)
    k = [tolerance_factor(one, fit.n - fit.rank, level, content=content) for one in distinct]
    half = s * np.array(k)[where]
    return Interval(y_hat - half, y_hat + half)


def tolerance_factor(h: float, dof: int, level: float = 0.95, *, content: float = 0.95) -> float:
    """The k of the tolerance interval ŷ ± ks, if Var(ŷ) = hσ² and s has `dof` degrees of freedom.

    >>> round(tolerance_factor(1 / 10, dof=9), 3)
    3.393
    """
    h, dof = check_number(h, "h", at_least=0), check_count(dof, "dof", at_least=1)
    level, content = _check_share(level, "level"), _check_share(content, "content")
    # Average over ŷ's error by the midpoint rule, on a finer grid where the integrand is steeper.
    nodes = 50 + int(min(h, 1) * (400 + 40 * np.sqrt(dof)))
    z = (np.arange(nodes) + 0.5) * 8 / nodes
    chances, r = softmax(-(z**2) / 2), _needed_half_width(np.sqrt(h) * z, content)

    def excess(log_k: float) -> float:
        return float(chances @ chdtrc(dof, dof * (r / np.exp(log_k)) ** 2)) - level

    return float(np.exp(brentq(excess, np.log(r[0]) - 5, np.log(r[-1]) + 40)))


def _needed_half_width(miss: Floats, content: float) -> Floats:
    """The r for which miss ± r holds the share `content` of a standard normal distribution."""
    near = np.minimum(miss, 10)  # farther out only one end matters, and r grows as the miss does
    return np.sqrt(chndtrix(content, 1, near**2)) + (miss - near)


def distribution_free_interval(sample: ArrayLike, level: float = 0.95) -> tuple[float, float]:
    """Holds one more value, exchangeable with the sample, with probability at least `level`.

    >>> distribution_free_interval(range(1, 100), level=0.9)
    (5.0, 95.0)
    """
    values, level = np.sort(check_floats(sample, "sample", ndim=1)), _check_share(level, "level")
    tail = (1 - level) / 2 * (1 + 1e-12)  # 1 - 0.9 is a little under 0.1 in floating point
    j = int(tail * (len(values) + 1))
    if j == 0:
        raise ValueError(f"The level {level} needs at least {np.ceil(1 / tail) - 1:.0f} values.")
    return float(values[j - 1]), float(values[-j])


def _at(fit: LeastSquaresFit, X: ArrayLike) -> tuple[Floats, float, Floats]:
    """The predictions, the estimate s of σ, and each prediction's variance over σ²."""
    check_floats(X, "X", ndim=2)
    check_full_rank(fit)
    return fit.predict(X), residual_sd(fit), fit.variance_factor(X)


def _t_quantile(fit: LeastSquaresFit, level: float) -> float:
    return float(stdtrit(fit.n - fit.rank, (1 + _check_share(level, "level")) / 2))


def _check_share(value: float, name: str) -> float:
    return check_number(value, name, above=0, below=1)
