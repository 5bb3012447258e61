"""Linear regression in which each weight is either exactly zero or normal."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlnotes.core import Floats, centre, check_floats, check_number
from mlnotes.regression.linear_model import check_data

__all__ = ["SpikeAndSlab"]

Mask: TypeAlias = NDArray[np.bool_]

LARGEST_MODEL = 1000  # the time to score a model grows as the cube of its size


class SpikeAndSlab:
    """The data and the prior of a variable-selection problem.

    Each feature is in the model with probability `inclusion`. If it is, its weight is
    N(0, sigma² slab²), for the standardized feature. The intercept has a flat prior, and
    p(sigma²) is proportional to 1 / sigma². A model `gamma` is a mask with one entry a feature,
    and may hold at most 1,000 of them.

    >>> problem = SpikeAndSlab([[-1], [-1], [1], [1]], [0, 2, 4, 6])
    >>> problem.mean_weights([True]).round(3)
    array([1.6])
    """

    def __init__(
        self, X: ArrayLike, y: ArrayLike, inclusion: float = 0.5, slab: float = 1.0
    ) -> None:
        self.inclusion = check_number(inclusion, "inclusion", above=0, below=1)
        self.slab = check_number(slab, "slab", at_least=1e-6, at_most=1e6)
        features, response = check_data(X, y)
        self.n: int = features.shape[0]
        self.d: int = features.shape[1]
        _, table = centre(np.column_stack([features, response]))
        largest = np.abs(table).max(axis=0)
        if not largest.all():
            name = f"Column {largest.argmin()} of X" if largest[-1] else "y"
            raise ValueError(f"{name} is constant, so it cannot be standardized.")
        sd = largest * (table / largest).std(axis=0)
        self.y_sd = float(sd[-1])
        # At most d + 1 rows, with the same inner products as the standardized columns of [X y].
        self.table = _triangle(table / sd)

    @property
    def price(self) -> float:
        """What each feature takes from the log prior of a model."""
        return math.log1p(-self.inclusion) - math.log(self.inclusion)

    def log_evidence(self, gamma: ArrayLike) -> Floats:
        """log p(y | gamma), less that of the empty model."""
        R = self.factor(gamma, ridge=1 / self.slab**2)
        diagonal = np.abs(np.diagonal(R, axis1=-2, axis2=-1))
        log_det = 2 * np.log(self.slab * diagonal[..., :-1]).sum(axis=-1)
        S = diagonal[..., -1] ** 2  # y is standardized, so the empty model has S = n
        return -log_det / 2 - (self.n - 1) / 2 * np.log(S / self.n)

    def log_posterior(self, gamma: ArrayLike) -> Floats:
        """log p(gamma | y), less that of the empty model."""
        return self.log_evidence(gamma) - self.price * np.count_nonzero(np.asarray(gamma), axis=-1)

    def mean_weights(self, gamma: ArrayLike) -> Floats:
        """One model's posterior mean of w, in units of y per standard deviation of a feature."""
        mask = check_floats(gamma, "gamma", ndim=1)
        R = self.factor(mask, ridge=1 / self.slab**2)
        w = np.zeros(self.d)
        w[mask == 1] = np.linalg.solve(R[:-1, :-1], R[:-1, -1])
        return self.y_sd * w

    def factor(self, gamma: ArrayLike, ridge: float) -> Floats:
        """The triangular factor of a ridge fit, for one model or for rows of models of one size.

        Its top left block U has UᵀU = XᵀX + ridge I for the model's columns. Its last entry,
        squared, is the penalized sum of squares, found with no subtraction of large numbers.
        """
        mask = np.asarray(gamma)
        if mask.shape[-1:] != (self.d,) or np.count_nonzero(mask != mask.astype(bool)):
            raise ValueError(f"gamma must hold a 0 or a 1 for each of the {self.d} features.")
        sizes = mask.sum(axis=-1, keepdims=True)
        k, stack, rows = int(sizes.item(0)), mask.shape[:-1], len(self.table)
        if np.count_nonzero(sizes != k):
            raise ValueError("Models that are scored together must be of one size.")
        if k > LARGEST_MODEL:
            raise ValueError(
                f"A model with {k:,} features is past the limit of {LARGEST_MODEL:,}. "
                "Lower inclusion, or screen the features first."
            )
        columns = mask.nonzero()[-1].reshape(*stack, k)
        padded = np.zeros((*stack, k + 1, rows + k))
        padded[..., :k, :rows] = self.table.T[columns]
        if ridge:
            padded[..., :k, rows:] = math.sqrt(ridge) * np.eye(k)
        padded[..., k, :rows] = self.table[:, -1]
        return _triangle(padded.swapaxes(-1, -2))


def _triangle(matrices: Floats) -> Floats:
    """The R of a QR factorization."""
    return np.asarray(np.linalg.qr(matrices, mode="r"))
