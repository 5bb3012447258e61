"""The EM algorithm for a mixture of normal distributions."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats
from mlnotes.latent.mixture import Mixture, scatter
from mlnotes.latent.prior import MixturePrior

__all__ = ["EMState", "e_step", "em", "m_step"]

COVARIANCE_TYPES = ("full", "tied", "diag", "spherical")
DIAGONAL_TYPES = ("diag", "spherical")
MOST_ENTRIES = 20_000_000  # in all the covariance matrices together
TINY = 1e-300  # stands in for a count of 0


class HasLogJoint(Protocol):
    """Any kind of mixture that can give the table of log p(x_i, k), (n, K)."""

    def log_joint(self, X: ArrayLike) -> Floats: ...


class EMState(NamedTuple):
    mixture: Mixture
    responsibilities: Floats  # (n, K), under this mixture
    log_likelihood: float  # summed over the points
    objective: float  # what EM climbs: the log-likelihood, plus the log of any prior


def e_step(X: ArrayLike, mixture: HasLogJoint) -> tuple[Floats, Floats]:
    """The responsibilities, (n, K), and the log-density of each point, (n,).

    >>> from mlnotes.latent import Mixture
    >>> pair = Mixture(np.array([0.5, 0.5]), np.array([[-1.0], [1.0]]), np.ones((2, 1, 1)))
    >>> e_step([[0.0]], pair)[0]
    array([[0.5, 0.5]])
    """
    log_joint = mixture.log_joint(X)
    top = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - top)  # each row peaks at 1, so never 0 / 0
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, (top + np.log(total)).ravel()


def m_step(X: ArrayLike, r: Floats, diagonal: bool = False) -> Mixture:
    """Fit each component to all the points, weighted by its column of `r`.

    >>> m_step([[0], [2], [9]], np.array([[1, 0], [1, 0], [0, 1]])).means.ravel()
    array([1., 9.])
    """
    X = np.asarray(X)
    counts = np.maximum(r.sum(axis=0), TINY)  # a component may be empty
    shares = (r / counts).T
    means = shares @ X
    covariances = [
        scatter(X - means[k], shares[k], diagonal)  # about the new mean
        for k in range(len(counts))
    ]
    return Mixture(counts / len(X), means, np.array(covariances))


def maximize(
    X: Floats,
    r: Floats,
    covariance_type: str,
    floor: Floats | float = 0.0,
    prior: MixturePrior | None = None,
) -> Mixture:
    """The M-step, followed by whatever the prior, the covariance type and the floor ask for."""
    n, d = X.shape
    mixture = m_step(X, r, diagonal=covariance_type in DIAGONAL_TYPES)
    shares = mixture.weights  # of a tied covariance
    if prior is not None:
        counts = n * mixture.weights + prior.covariance_count
        mixture, shares = prior.update(mixture, n), counts / counts.sum()
    weights, means, covariances = mixture
    if covariance_type == "tied":
        covariances[:] = covariances.T @ shares
    elif covariance_type == "spherical":
        covariances[:] = covariances.sum(axis=1, keepdims=True) / d
    return Mixture(weights, means, covariances).widened(floor)


def em(
    X: ArrayLike,
    start: Mixture,
    covariance_type: str = "full",
    floor: Floats | float = 0.0,
    prior: MixturePrior | None = None,
) -> Iterator[EMState]:
    """The states of EM, without end. `floor` is added to each variance.

    `covariance_type` is "full", "tied", "diag" or "spherical", and the first two are refused when
    K d² exceeds 20 million. With a `prior`, EM climbs to a mode of the posterior.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import Mixture
    >>> start = Mixture(np.ones(1), np.zeros((1, 1)), np.ones((1, 1, 1)))
    >>> take(em([[9], [11]], start), 1)[-1].mixture
    Mixture(weights=array([1.]), means=array([[10.]]), covariances=array([[[1.]]]))
    """
    X, mixture = _checked(X, start, covariance_type, prior)
    while True:
        r, log_densities = e_step(X, mixture)
        log_likelihood = float(log_densities.sum())
        log_prior = prior.log_density(mixture) if prior else 0.0
        yield EMState(mixture, r, log_likelihood, log_likelihood + log_prior)
        mixture = maximize(X, r, covariance_type, floor, prior)


def check_model(K: int, d: int, covariance_type: str, prior: MixturePrior | None) -> None:
    if covariance_type not in COVARIANCE_TYPES:
        raise ValueError(f"covariance_type must be in {COVARIANCE_TYPES}, not {covariance_type!r}.")
    if covariance_type not in DIAGONAL_TYPES and K * d * d > MOST_ENTRIES:
        raise ValueError(f"{d} features are too many for {K} matrices. Use 'diag' covariances.")
    if prior is not None and not (isinstance(prior, MixturePrior) and len(prior.m) == d):
        raise ValueError(f"prior must be None or a MixturePrior for {d} feature(s).")


def _checked(
    X: ArrayLike, start: Mixture, covariance_type: str, prior: MixturePrior | None
) -> tuple[Floats, Mixture]:
    # In Fortran order NumPy's inner loops run along the n points, not the few features.
    X = np.asfortranarray(check_floats(X, "X"))
    weights, means, covariances = (check_floats(part, "The start").copy() for part in start)
    if X.ndim != 2:
        raise ValueError(f"X must have shape (n, d), not {X.shape}.")
    K, d = weights.size, X.shape[1]
    if weights.ndim != 1 or means.shape != (K, d) or covariances.shape not in [(K, d, d), (K, d)]:
        raise ValueError(
            f"The start must have shapes (K,), (K, {d}) and (K, {d}, {d}) or (K, {d})."
        )
    if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
        raise ValueError("The starting weights must be non-negative and sum to 1.")
    check_model(K, d, covariance_type, prior)
    return X, Mixture(weights / weights.sum(), means, covariances)
