"""The conjugate prior of a Gaussian mixture, which keeps its components from collapsing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.latent.mixture import Mixture, stored_as

__all__ = ["MixturePrior"]


@dataclass(frozen=True, eq=False)
class MixturePrior:
    """π ~ Dirichlet(α, ..., α), Σₖ ~ inverse-Wishart(ν, Ψ) and μₖ | Σₖ ~ N(m, Σₖ / κ).

    For tied, diagonal or spherical covariances the prior is this same density, restricted to them.

    >>> MixturePrior.from_data([[0], [4]], n_components=2).Psi
    array([1.])
    """

    m: Floats  # (d,)
    kappa: float
    nu: float
    Psi: Floats  # (d, d), or (d,) for a diagonal matrix
    alpha: float = 1.0

    def __post_init__(self) -> None:
        for name in ("m", "Psi"):
            object.__setattr__(self, name, check_floats(getattr(self, name), name).copy())
        d = self.m.size
        if self.m.shape != (d,) or self.Psi.shape not in [(d,), (d, d)]:
            raise ValueError("m must have shape (d,), and Psi shape (d, d) or (d,).")
        check_positive_definite(self.Psi, "Psi", diagonal=self.Psi.ndim == 1)
        check_number(self.kappa, "kappa", above=0)
        check_number(self.nu, "nu", above=d - 1)
        check_number(self.alpha, "alpha", at_least=1)  # below 1 the density has no maximum

    @classmethod
    def from_data(cls, X: ArrayLike, n_components: int, strength: float = 1.0) -> "MixturePrior":
        """A prior in the units of `X`, which expects each component to fill 1/K of its volume.

        That expected covariance is Ψ / (ν - d - 1) at any `strength`; more holds Σₖ closer to it.
        """
        X = check_floats(X, "X")
        K = check_count(n_components, "n_components", at_least=1)
        strength = check_number(strength, "strength", above=0)
        if X.ndim != 2 or not np.ptp(X, axis=0).all():
            raise ValueError("X must be a table with no constant column, to set the prior's scale.")
        d = X.shape[1]
        expected = X.var(axis=0) / K ** (2 / d)
        return cls(m=X.mean(axis=0), kappa=0.01, nu=d + 1 + strength, Psi=strength * expected)

    @property
    def covariance_count(self) -> float:
        """How many observations the prior counts for in the update of a covariance."""
        return self.nu + len(self.m) + 2

    def update(self, fit: Mixture, n: int) -> Mixture:
        """Turn the M-step's maximum-likelihood `fit` to n points into the posterior mode."""
        counts, Psi = n * fit.weights, stored_as(self.Psi, fit.diagonal)
        weights = (counts + (self.alpha - 1)) / (n + len(counts) * (self.alpha - 1))
        means, covariances = [], []
        for n_k, x_bar, S in zip(counts, fit.means, fit.covariances, strict=True):
            pull = self.kappa / (self.kappa + n_k)
            conflict = pull * n_k * outer(x_bar - self.m, fit.diagonal)
            means.append((1 - pull) * x_bar + pull * self.m)
            covariances.append((Psi + n_k * S + conflict) / (n_k + self.covariance_count))
        return Mixture(weights, np.array(means), np.array(covariances))

    def log_density(self, mixture: Mixture) -> float:
        """log p(θ), up to a constant."""
        whiteners, log_dets = mixture.whiteners()
        Psi = stored_as(self.Psi, mixture.diagonal)
        total = self.covariance_count * log_dets.sum()
        for U, gap in zip(whiteners, mixture.means - self.m, strict=True):
            A = Psi + self.kappa * outer(gap, mixture.diagonal)
            total += np.sum(U * (A * U if mixture.diagonal else A @ U))  # tr(A Σ⁻¹)
        return float(xlogy(self.alpha - 1, mixture.weights).sum() - total / 2)


def outer(v: Floats, diagonal: bool) -> Floats:
    """v vᵀ, or only its diagonal."""
    return v**2 if diagonal else np.outer(v, v)


def check_positive_definite(matrices: Floats, name: str, diagonal: bool) -> None:
    """Refuse a matrix, or a stack of them, unless it is symmetric and positive definite."""
    diagonals = matrices if diagonal else matrices.diagonal(axis1=-2, axis2=-1)
    valid = bool((diagonals > 0).all())
    if valid and not diagonal:
        scale = np.sqrt(diagonals)
        unitless = matrices / scale[..., None] / scale[..., None, :]
        valid = (
            np.abs(unitless - unitless.mT).max() < 1e-6 and np.linalg.eigvalsh(unitless).min() > 0
        )
    if not valid:
        raise ValueError(f"{name} must be symmetric and positive definite.")
