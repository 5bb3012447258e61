"""Nearest neighbours by distance in a kernel's feature space."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.classification.preparation import labelled
from mlnotes.core import EPSILON, Floats, Ints, check_count
from mlnotes.core.columns import coarsest_precision
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.choice import Gamma, KernelFunction, TakesKernel
from mlnotes.kernels.distances import (
    FEW_COLUMNS,
    paired_squares,
    squared_distances,
    strips,
    true_places,
)
from mlnotes.kernels.functions import unit_rows
from mlnotes.kernels.gram import check_contrast

__all__ = ["KernelNeighborsClassifier"]

PROBES = 16  # rows whose distances are checked for rounding


class KernelNeighborsClassifier(ClassifierMixin, TakesKernel):
    """A vote among the training points with the least κ(x, x) + κ(xᵢ, xᵢ) - 2κ(x, xᵢ).

    The kernel's parameters are those of `KernelPCA`. With `kernel="precomputed"`, `fit` takes the
    Gram matrix, and the other methods take the kernel between new rows and training rows. Of equal
    distances the earlier row wins, and of equal votes the first of `classes_`. `fit` refuses a
    kernel whose rounding error hides the distances between neighbours, judging by 16 of the rows.

    The cosine kernel puts a row of zeros at distance 1 from every other row, which is nearer than
    any cosine below 1/2. Drop empty documents before you fit.

    >>> model = KernelNeighborsClassifier(1, kernel="cosine").fit([[9, 0], [1, 1]], ["a", "b"])
    >>> model.predict([[1, 0.1], [9, 7]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        kernel: str | KernelFunction = "linear",
        gamma: Gamma = None,
        degree: int = 3,
        coef0: float = 1,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, self.classes_, self._codes = labelled(self, X, y)
        self._k = check_count(self.n_neighbors, "n_neighbors", at_least=1, at_most=len(data))
        self._fix_kernel(data, centre=False)
        probes = np.arange(0, len(data), len(data) // PROBES + 1)
        if self.kernel == "precomputed":
            self._own = data.diagonal().copy()
            self._check_distances(data, probes, data[probes], coarsest_precision(X))
            return self
        self.X_fit_ = data.copy()
        if self.kernel in ("linear", "rbf"):
            check_contrast(cdist(data[:1], data, "sqeuclidean").max(), size=0)
        else:
            self._own = self.kernel_.diagonal(data)
            self._check_distances(data, probes, self.kernel_(data[probes], data), EPSILON)
        return self

    def neighbours(self, X: ArrayLike) -> Ints:
        """For each row of X, the positions of its nearest training rows, nearest first."""
        check_is_fitted(self, "classes_")
        data = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        if self.kernel in ("linear", "rbf"):
            # Both rank as Euclid does, and 2 - 2κ would round to 2 for all distant points.
            return np.concatenate([self._nearest(A) for A in strips(data, len(self.X_fit_))])
        # Terms that are the same all along a row, such as κ(x, x), change no ranks.
        halves = (self._own - self._own.min()) / 2
        if halves.max() < 4 * EPSILON * self._own.max():
            halves[:] = 0  # or their rounding errors would outweigh small values of κ
        blocks = [data] if self.kernel == "precomputed" else self.kernel_.blocks(data, self.X_fit_)
        return np.concatenate([self._least(halves - K) for K in blocks])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the neighbours."""
        nearest = self.neighbours(X)
        n, K = len(nearest), len(self.classes_)
        ballots = K * np.arange(n)[:, None] + self._codes[nearest]
        return np.bincount(ballots.ravel(), minlength=n * K).reshape(n, K) / self._k

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _check_distances(self, X: Floats, probes: Ints, K: Floats, precision: float) -> None:
        """Refuse distances that are lost in rounding. K holds the probes' rows of the matrix."""
        own = self._own[probes, None]
        squares = own + self._own - 2 * K
        # Neighbours are much closer than the farthest row, so leave digits to spare.
        check_contrast(squares.max() / 100, size=self._own.max())
        close = squares < 50 * precision * own
        close[np.arange(len(probes)), probes] = False
        if not close.any():
            return
        # Rows may truly coincide: x and 2x for the cosine, x and -x for an even power. With any
        # other kernel, true twins are known by having the same kernel values with the probes.
        seen = unit_rows(X) if self.kernel == "cosine" else abs(X) if self.kernel == "poly" else K.T
        confused = []
        for i, marks in zip(probes, close, strict=True):
            gaps = np.abs(seen[marks] - seen[i])
            confused.append(np.sum(gaps.max(axis=1) > 500 * precision * np.abs(seen[i]).max()))
        if max(confused) > self._k or np.count_nonzero(confused) > len(probes) / 2:
            raise ValueError(
                "Distances to neighbours are lost in rounding. Standardize X, and compute any "
                "kernel matrix in double precision."
            )

    def _nearest(self, A: Floats) -> Ints:
        squares = squared_distances(A, self.X_fit_)
        if squares.max() == np.inf:
            raise ValueError("The squared distances overflow. Rescale X.")
        if A.shape[1] <= FEW_COLUMNS:
            return self._least(squares)
        # A matrix product may round twins differently, so measure the contenders again.
        i, j = true_places(squares <= self._cut(squares) * (1 + 1e-10))
        return self._first(i, j, paired_squares(A, self.X_fit_, i, j))

    def _least(self, values: Floats) -> Ints:
        """The columns of the k least values in each row, in order, without sorting the rest."""
        i, j = true_places(values <= self._cut(values))
        return self._first(i, j, values[i, j])

    def _cut(self, values: Floats) -> Floats:
        """For each row, a bound that its k least values meet, and few others."""
        n, m = values.shape
        groups = min(m, 10 * self._k + m // 100)
        minima = values[:, : m - m % groups].reshape(n, -1, groups).min(axis=1)
        return np.partition(minima, self._k - 1, axis=1)[:, self._k - 1, None]

    def _first(self, rows: Ints, columns: Ints, values: Floats) -> Ints:
        """Of entries that are listed row by row, the columns of the k least in each row."""
        starts = rows.searchsorted(np.arange(rows[-1] + 1))
        return columns[np.lexsort((values, rows))[starts[:, None] + np.arange(self._k)]]
