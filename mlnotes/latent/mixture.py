"""A mixture of normal distributions: its parameters, its density, and draws from it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.spatial.distance import cdist
from scipy.special import xlogy

from mlnotes.core import Floats, Ints, Seed

__all__ = ["Mixture"]

LOG_2PI = math.log(2 * math.pi)
NOT_POSITIVE = (
    "A covariance is not positive definite: its component is empty or has collapsed onto points "
    "that do not vary in every direction. Use fewer components, a prior, or a higher floor "
    "(reg_covar)."
)


class Mixture(NamedTuple):
    """K normal distributions in d dimensions, and the probability of each. Pass arrays.

    >>> standard = Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)))
    >>> np.exp(standard.log_joint([[0.0]])).round(4)
    array([[0.3989]])
    """

    weights: Floats  # (K,)
    means: Floats  # (K, d)
    covariances: Floats  # (K, d, d), or (K, d) for diagonal matrices

    @property
    def diagonal(self) -> bool:
        return self.covariances.ndim == 2

    def widened(self, amount: Floats | float) -> "Mixture":
        """The same mixture with `amount` added to every variance."""
        (K, d), S = self.means.shape, self.covariances.astype(float, order="C")
        variances = S if self.diagonal else S.reshape(K, -1)[:, :: d + 1]
        variances += amount
        return Mixture(self.weights, self.means, S)

    def whiteners(self) -> tuple[Floats, Floats]:
        """Triangular matrices U with U Uᵀ = Σ⁻¹, stored like the covariances, and log det Σ."""
        S = self.covariances
        if self.diagonal:
            if S.min() <= 0:
                raise np.linalg.LinAlgError(NOT_POSITIVE)
            return 1 / np.sqrt(S), np.log(S).sum(axis=1)
        U = np.empty(S.shape)
        for k in range(len(S)):
            root, singular = dpotrf(S[k])  # Cholesky's factorization
            if singular:
                raise np.linalg.LinAlgError(NOT_POSITIVE)
            U[k] = dtrtri(root)[0]  # inverts a triangular matrix
        return U, -2 * np.log(U.diagonal(0, 1, 2)).sum(axis=1)

    def log_joint(self, X: ArrayLike) -> Floats:
        """log πₖ + log N(xᵢ | μₖ, Σₖ), with a row for each point and a column for each k."""
        X, d = np.asarray(X), self.means.shape[1]
        if X.shape[1:] != (d,):
            raise ValueError(f"X must have shape (n, {d}), not {X.shape}.")
        distances, log_dets = self._mahalanobis(X)
        log_peaks = xlogy(1, self.weights) - (d * LOG_2PI + log_dets) / 2  # xlogy takes a 0 quietly
        return log_peaks - 0.5 * distances.T

    def _mahalanobis(self, X: Floats) -> tuple[Floats, Floats]:
        """(xᵢ - μₖ)ᵀ Σₖ⁻¹ (xᵢ - μₖ), with a row for each k, and log det Σₖ."""
        if not (self.diagonal or np.count_nonzero(self.covariances != self.covariances[0])):
            # One change of coordinates serves every component.
            U, log_det = Mixture(self.weights, self.means, self.covariances[:1]).whiteners()
            origin = self.means[self.weights.argmax()]  # so that a large offset costs no digits
            means, points = (self.means - origin).dot(U[0]), (X - origin).dot(U[0])
            return cdist(means, points, "sqeuclidean"), log_det
        U, log_dets = self.whiteners()
        K, d = self.means.shape
        distances = np.empty((K, len(X)))
        scales = U[:, None] ** 2 if self.diagonal else np.ones((1, d))
        block = max(256, 2**17 // (K * d))  # so many rows at a time stay in the processor's cache
        for i in range(0, len(X), block):
            deviations = X[i : i + block].T - self.means[:, :, None]  # (K, d, block)
            white = deviations if self.diagonal else U.mT @ deviations
            distances[:, None, i : i + block] = scales @ np.square(white, out=white)
        return distances, log_dets

    def sample(self, n: int, random_state: Seed = None) -> tuple[Floats, Ints]:
        """`n` points, grouped by component, and the component that each came from."""
        rng = np.random.default_rng(random_state)
        z = np.repeat(np.arange(len(self.weights)), rng.multinomial(n, self.weights))
        X = rng.standard_normal((n, self.means.shape[1]))
        for k, S in enumerate(self.covariances):
            noise = X[z == k]
            X[z == k] = noise * np.sqrt(S) if self.diagonal else noise @ np.linalg.cholesky(S).T
        return X + self.means[z], z


def scatter(deviations: Floats, weights: Floats, diagonal: bool) -> Floats:
    """The weighted sum of v vᵀ over the rows v of `deviations`, or only its diagonal."""
    if diagonal:
        return weights.dot(np.square(deviations))
    return (weights * deviations.T).dot(deviations)


def stored_as(matrix: Floats, diagonal: bool) -> Floats:
    """One matrix, given whole or by its diagonal, in whichever of those forms is asked for."""
    return matrix if (matrix.ndim == 1) == diagonal else np.diag(matrix)
