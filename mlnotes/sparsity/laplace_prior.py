"""The Bayesian lasso of Park and Casella (2008), by Gibbs sampling.

y ~ N(b + X w, σ² I), and each w_j has the Laplace prior exp(-kappa |w_j| / σ) kappa / 2σ.
The priors on b and on log σ are flat.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dposv, dtrtrs

from mlnotes.core import Floats, Seed, centre, check_number
from mlnotes.regression.linear_model import check_data

__all__ = ["bayesian_lasso", "laplace_gibbs"]

MAX_FEATURES = 2000  # every sweep factors a d by d matrix


class Draw(NamedTuple):
    w: Floats  # (d,)
    sigma: float


def laplace_gibbs(X: Floats, y: Floats, kappa: float, rng: np.random.Generator) -> Iterator[Draw]:
    """Draw w, σ and the precisions 1/τ² in turn, for centred X and y.

    >>> x = np.linspace(-9, 9, 50)
    >>> next(laplace_gibbs(x[:, None], 3 * x, kappa=1, rng=np.random.default_rng(0))).w
    array([0.])
    """
    (n, d), XX, Xy = X.shape, X.T @ X, X.T @ y
    w, sigma, precision = np.zeros(d), y.std(), np.full(d, kappa**2 / 2)
    while True:
        yield Draw(w, sigma)
        w = _draw_normal(XX + np.diag(precision), Xy, sigma, rng)
        residual = y - X @ w
        squares = residual @ residual + precision @ w**2
        sigma = np.sqrt(squares / rng.chisquare(n - 1 + d))
        precision = rng.wald(kappa * sigma / np.abs(w), kappa**2)


def _draw_normal(M: Floats, target: Floats, sigma: float, rng: np.random.Generator) -> Floats:
    """A draw from N(M⁻¹ target, σ² M⁻¹)."""
    R, mean, singular = dposv(M, target)  # M = RᵀR
    if singular or (R.diagonal() ** 2 < 1e-13 * M.diagonal()).any():
        raise ValueError(
            "Columns of X are collinear, and at their scale the prior is lost to rounding. "
            "Standardize X, or raise kappa."
        )
    return mean + sigma * dtrtrs(R, rng.standard_normal(len(M)))[0]


def bayesian_lasso(
    X: ArrayLike, y: ArrayLike, kappa: float, *, random_state: Seed = None
) -> Iterator[Draw]:
    """An endless Markov chain of (w, sigma), the start first. Discard the early draws.

    The intercept is integrated out. The columns of X keep their units, so standardize them first.
    There may be at most 2,000 of them.

    >>> from mlnotes.core import take
    >>> x = np.arange(50)
    >>> draws = take(bayesian_lasso(x[:, None], 3 * x + x % 2, kappa=1, random_state=0), 300)
    >>> np.mean([draw.w for draw in draws[100:]], axis=0).round(1)
    array([3.])
    """
    X, y = check_data(X, y)
    kappa = check_number(kappa, "kappa", at_least=1e-50, at_most=1e50)  # Wald draws need κ⁴
    if X.shape[1] > MAX_FEATURES:
        raise ValueError(f"X has {X.shape[1]} columns, and the limit is {MAX_FEATURES}.")
    X, y = centre(X)[1], centre(y)[1]
    if not y.std():
        raise ValueError("y is constant, so there is no posterior for sigma.")
    return laplace_gibbs(X, y, kappa, np.random.default_rng(random_state))
