"""Information criteria: the fit of a model plus a charge for its parameters. Lower is better.

Arguments broadcast, so one call scores many models. `n_params` counts everything that was
estimated, including an intercept and a noise variance.
"""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats, check_same_order

__all__ = ["aic", "aicc", "bic", "loglik_from_rss"]


def loglik_from_rss(rss: ArrayLike, n: int) -> Floats:
    """The greatest log-likelihood of n observations with normal noise of unknown variance.

    >>> print(loglik_from_rss(2.7, n=4).round(3))
    -4.89
    """
    n, squares = check_count(n, "n", at_least=1), check_floats(rss, "rss", at_least=0)
    if not squares.all():
        raise ValueError("rss is 0: the likelihood of an exact fit has no maximum.")
    return -n / 2 * (np.log(squares) + np.log(2 * np.pi / n) + 1)


def aic(loglik: ArrayLike, n_params: ArrayLike) -> Floats:
    """Akaike's information criterion.

    >>> print(aic(loglik=-10, n_params=3))
    26.0
    """
    loglik, p = _check(loglik, n_params)
    return -2 * loglik + 2 * p


def aicc(loglik: ArrayLike, n_params: ArrayLike, n: int) -> Floats:
    """AIC corrected for small samples. It is infinite unless n > n_params + 1.

    >>> print(aicc(loglik=-10, n_params=3, n=10))
    30.0
    """
    loglik, p = _check(loglik, n_params)
    spare = check_count(n, "n", at_least=1) - p - 1
    charge = np.divide(2 * p * n, spare, out=np.full(p.shape, np.inf), where=spare > 0)
    return -2 * loglik + charge


def bic(loglik: ArrayLike, n_params: ArrayLike, n: int) -> Floats:
    """Schwarz's Bayesian information criterion.

    >>> print(bic(loglik=-10, n_params=3, n=10).round(1))
    26.9
    """
    loglik, p = _check(loglik, n_params)
    return -2 * loglik + p * np.log(check_count(n, "n", at_least=1))


def _check(loglik: ArrayLike, n_params: ArrayLike) -> tuple[Floats, Floats]:
    check_same_order(loglik, n_params)
    fit, p = check_floats(loglik, "loglik"), check_floats(n_params, "n_params", at_least=0)
    # A column against a row would otherwise pair every fit with every count.
    if fit.ndim and p.ndim and fit.shape[-p.ndim :] != p.shape:
        raise ValueError(f"loglik has the shape {fit.shape}, but n_params has {p.shape}.")
    return fit, p
