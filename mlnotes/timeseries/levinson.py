"""The best linear predictors of a stationary series, each built from the one before."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats

__all__ = ["Predictor", "durbin_levinson", "extend_predictor"]


class Predictor(NamedTuple):
    phi: Floats  # (k,) the weights on the last k values, most recent first
    variance: float  # of the error of prediction, in the units of gamma


def extend_predictor(phi: Floats, kappa: float) -> Floats:
    """The weights of the next order, whose last is the partial autocorrelation `kappa`.

    >>> extend_predictor(np.array([0.5]), 0.2).tolist()
    [0.4, 0.2]
    """
    return np.concatenate([phi - kappa * phi[::-1], [kappa]])


def durbin_levinson(gamma: ArrayLike) -> Iterator[Predictor]:
    """Orders 0, 1, ... from autocovariances or autocorrelations, lag 0 first.

    >>> [(phi.tolist(), variance) for phi, variance in durbin_levinson([4, 2, 1])]
    [([], 4.0), ([0.5], 3.0), ([0.5, 0.0], 3.0)]
    """
    gamma = check_floats(gamma, "gamma", ndim=1)
    scale = float(gamma[0])
    if scale <= 0:
        raise ValueError(f"gamma starts with the variance, which must be above 0, not {scale}.")
    rho = gamma / scale
    phi, v = np.empty(0), 1.0
    yield Predictor(phi, scale)
    for k in range(1, len(rho)):
        _check_room(phi, v)
        kappa = _check_correlation(float(rho[k] - phi @ rho[k - 1 : 0 : -1]) / v, k)
        phi = extend_predictor(phi, kappa)
        v *= 1 - kappa**2
        yield Predictor(phi, scale * v)


def _check_room(phi: Floats, v: float) -> None:
    """Rounding blurs v by about 1e-16 (1 + |phi|^2). Dividing by it must leave five digits."""
    if v <= 1e-11 * (1 + phi.dot(phi)):
        raise ValueError(
            f"The last {len(phi)} value(s) predict the series perfectly, up to rounding, so "
            f"partial autocorrelations beyond lag {len(phi)} are undefined."
        )


def _check_correlation(kappa: float, lag: int) -> float:
    """Return `kappa` within [-1, 1], if only rounding can have put it outside."""
    if abs(kappa) <= 1:
        return kappa
    if abs(kappa) > 1 + 1e-5:
        raise ValueError(
            f"No stationary process has these autocovariances: the partial autocorrelation at "
            f"lag {lag} would be {kappa:.6g}."
        )
    return math.copysign(1, kappa)
