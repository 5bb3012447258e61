"""The sample autocorrelations of a series, its partial autocorrelations, and a test of them."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import next_fast_len
from scipy.special import chdtrc

from mlnotes.core import EPSILON, Floats, centre, check_count
from mlnotes.stats import Significance
from mlnotes.timeseries.levinson import durbin_levinson
from mlnotes.timeseries.series import check_series

__all__ = ["acf", "ljung_box", "pacf"]

MAX_PARTIAL_LAGS = 20_000  # the work grows as the square of this


def acf(y: ArrayLike, nlags: int) -> Floats:
    """The autocorrelations at lags 0 to `nlags`, with one mean and one divisor for all lags.

    >>> acf([1, 2, 3, 4], 3).round(2)
    array([ 1.  ,  0.25, -0.3 , -0.45])
    """
    deviations = _deviations(check_series(y))
    n = len(deviations)
    nlags = check_count(nlags, f"nlags, for {n} observations,", at_most=n - 1)
    length = next_fast_len(n + nlags, real=True)  # zeros keep the end from meeting the start
    spectrum = np.fft.rfft(deviations, length)
    # The sums of the products of deviations h steps apart.
    sums = np.fft.irfft(spectrum * spectrum.conj(), length)[: nlags + 1]
    return sums / sums[0]


def pacf(y: ArrayLike, nlags: int) -> Floats:
    """The partial autocorrelations at lags 0 to `nlags`, which may be at most 20,000.

    They are those of R, and of statsmodels with `method="ldb"`.

    >>> pacf([1, 2, 3, 4], 2).round(3)
    array([ 1.   ,  0.25 , -0.387])
    """
    r = acf(y, check_count(nlags, "nlags", at_most=MAX_PARTIAL_LAGS))
    return np.array([phi[-1] if len(phi) else 1.0 for phi, _ in durbin_levinson(r)])


def ljung_box(y: ArrayLike, nlags: int, *, model_df: int = 0) -> Significance:
    """Test independent noise against autocorrelation at lags 1 to `nlags`.

    For the residuals of an ARMA(p, q) model, `model_df` is p + q.

    >>> round(ljung_box([1, 2, 3, 4], 1).statistic, 3)
    0.5
    """
    model_df = check_count(model_df, "model_df")
    nlags = check_count(nlags, f"nlags, with model_df={model_df},", at_least=model_df + 1)
    y = check_series(y)
    n, r = len(y), acf(y, nlags)[1:]
    Q = n * (n + 2) * (r @ (r / (n - np.arange(1, nlags + 1))))
    return Significance(float(Q), float(chdtrc(nlags - model_df, Q)))


def _deviations(y: Floats) -> Floats:
    """From the mean, in a unit in which their squares can neither overflow nor vanish."""
    _, deviations = centre(np.ldexp(y, -math.frexp(np.abs(y).max())[1]))
    if np.abs(deviations).max() <= EPSILON:
        raise ValueError("y is constant, up to rounding, so it has no autocorrelations.")
    return deviations
