"""An ARMA process of mean zero: its roots, autocovariances, state-space form and likelihoods."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.signal import lfilter

from mlnotes.core import Floats, check_count, check_floats
from mlnotes.timeseries.state_space import Belief, StateSpace

__all__ = ["ARMA", "conditional_errors", "exact_errors"]

MOST_LAGS = 2000  # finding roots costs their cube
MOST_TERMS = 10_000_000  # weights or autocovariances


class ARMA(NamedTuple):
    """phi(B) y = theta(B) e, with shocks e of variance 1. Build one with `ARMA.of`.

    Roots and the state-space form are found for up to 2,000 lags.

    >>> ARMA.of(ar=[0.5]).weights(4).tolist()
    [1.0, 0.5, 0.25, 0.125]
    """

    phi: Floats  # 1, -phi_1, ..., -phi_p
    theta: Floats  # 1, theta_1, ..., theta_q

    @classmethod
    def of(cls, ar: ArrayLike = (), ma: ArrayLike = ()) -> "ARMA":
        """The process y[t] = ar[0] y[t - 1] + ... + e[t] + ma[0] e[t - 1] + ..."""
        phi, theta = check_floats(np.r_[-1, ar], "ar"), check_floats(np.r_[1, ma], "ma")
        return cls(-phi, theta)

    def inverse_roots(self) -> np.ndarray:
        """1 / z for each root z of phi. All are inside the unit circle if the shocks die away."""
        check_count(len(self.phi) - 1, "The number of AR lags", at_most=MOST_LAGS)
        return np.roots(self.phi)

    def weights(self, count: int) -> Floats:
        """psi_0, psi_1, ...: the response to a single shock."""
        shock = np.eye(1, check_count(count, "count", at_least=1, at_most=MOST_TERMS))[0]
        return lfilter(self.theta, self.phi, shock)

    def autocovariances(self, nlags: int) -> Floats:
        """gamma_0, ..., gamma_nlags of the stationary process."""
        nlags = check_count(nlags, "nlags", at_most=MOST_TERMS)
        self._check_stationary()
        return _moments(self, nlags + 1)[0]

    def state_space(self) -> tuple[StateSpace, Belief]:
        """A model whose first state is y, and the stationary distribution of its states."""
        self._check_stationary()
        k = max(len(self.phi) - 1, len(self.theta))
        check_count(len(self.theta) - 1, "The number of MA lags", at_most=MOST_LAGS)
        F = np.eye(k, k=1)
        F[:, 0] = -_padded(self.phi[1:], k)
        g = _padded(self.theta, k)
        Q = np.outer(g, g)
        # State j is the sum over i of phi[i + j + 1] y[t - 1 - i] and theta[i + j] e[t - i].
        # Its covariance with the first state starts off the solution of P = F P F' + Q.
        gamma, psi = _moments(self, k + 1)[0], self.weights(k)
        top = linalg.hankel(F[:, 0]) @ gamma[1:] + linalg.hankel(g) @ psi
        cross = np.outer(F[:, 0], np.r_[top[1:], 0])
        P = Q + top[0] * np.outer(F[:, 0], F[:, 0]) + cross + cross.T
        for j in range(k - 2, -1, -1):
            P[j, :-1] += P[j + 1, 1:]
        return StateSpace(F, np.eye(1, k), Q, 0), Belief(np.zeros(k), P)

    def _check_stationary(self) -> None:
        if (np.abs(self.inverse_roots()) >= 1 - 1e-12).any():
            raise ValueError("A root of phi is on or inside the unit circle: shocks never fade.")


def conditional_errors(y: Floats, process: ARMA) -> Floats:
    """The shocks after time p, if those up to it were 0. Each column of y is a series.

    >>> from mlnotes.timeseries import ARMA
    >>> conditional_errors(np.array([4.0, 3.0, 1.0]), ARMA.of(ar=[0.5])).tolist()
    [1.0, -0.5]
    """
    phi, theta = process
    moving_average = lfilter(phi, 1, y, axis=0)[len(phi) - 1 :]
    return lfilter([1], theta, moving_average, axis=0)


def exact_errors(y: Floats, process: ARMA) -> tuple[Floats, Floats]:
    """The Kalman filter's innovations over their standard deviations, and those deviations.

    The process must be stationary. Applying phi(B) after time p leaves a moving average, so the
    covariance matrix is banded, and its Cholesky factor gives every innovation at once
    (Ansley, 1979). Each column of y is a series.

    >>> from mlnotes.timeseries import ARMA
    >>> errors, sd = exact_errors(np.array([[5.0], [4.0]]), ARMA.of(ar=[0.6]))
    >>> errors.ravel().round(3), sd.round(3)
    (array([4., 1.]), array([1.25, 1.  ]))
    """
    phi, theta = process
    p, width = len(phi) - 1, max(len(phi) - 1, len(theta))
    w = np.array(y, dtype=float, order="F")
    for series in np.atleast_2d(w.T):
        series[p:] = np.convolve(phi, series)[p : len(series)]
    bands = np.empty((len(y), width))  # bands[t, h] = Cov(w[t], w[t + h])
    bands[:] = _padded(_lagged_products(theta, theta), width)
    if p:
        gamma, cross = _moments(process, width)
        for t in range(min(p, len(y))):
            bands[t, : p - t], bands[t, p - t :] = gamma[: p - t], cross[p - t :]
    L, failed = linalg.lapack.dpbtrf(bands.T, lower=True, overwrite_ab=True)
    if failed:
        raise np.linalg.LinAlgError("The covariance of the series is not positive definite.")
    return linalg.lapack.dtbtrs(L, w, uplo="L")[0], L[0]


def _moments(process: ARMA, count: int) -> tuple[Floats, Floats]:
    """Cov(y[t], y[t + h]) and Cov(y[t], phi(B) y[t + h]), for h below `count`."""
    phi, theta = process
    p = len(phi) - 1
    # The first q + 1 weights. A zero on the end keeps lfilter off its slow path when p is 0.
    psi = lfilter([1.0], _padded(phi, p + 2), theta)
    cross = _padded(_lagged_products(theta, psi), max(count, p + 1))
    # The sum over i of phi[i] gamma[|h - i|] is cross[h]. The first p + 1 of these equations
    # stand alone, and each later one gives one more gamma.
    equations = np.zeros((p + 1, p + 1))
    for h in range(p + 1):
        equations[h, : h + 1] = phi[h::-1]
        equations[h, 1 : p + 1 - h] += phi[h + 1 :]
    *_, gamma, singular = linalg.lapack.dgesv(equations, cross[: p + 1])
    if singular:
        raise np.linalg.LinAlgError("A root of phi is on the unit circle.")
    if count > p + 1:
        drive = np.concatenate([np.convolve(phi, gamma)[: p + 1], cross[p + 1 :]])
        gamma = lfilter([1], phi, drive)
    return gamma[:count], cross[:count]


def _lagged_products(a: Floats, b: Floats) -> Floats:
    return np.correlate(a, b, "full")[len(b) - 1 :]


def _padded(values: Floats, size: int) -> Floats:
    padded = np.zeros(size)
    padded[: len(values)] = values[:size]
    return padded
