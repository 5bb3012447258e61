"""Principal component analysis, as a scikit-learn transformer."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats, centre, check_count, check_floats
from mlnotes.core.blocks import blocks
from mlnotes.core.columns import rough_mean
from mlnotes.core.estimator_input import validate_data
from mlnotes.linalg.principal_axes import axes_by_eigenvectors, axes_by_svd

__all__ = ["PCA"]


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Centre the columns of X, without scaling them, and find the axes of greatest variance.

    `n_components` is a count, or a share between 0 and 1 that the variance kept must exceed, or
    None for all min(n, d). The axes are the rows of `components_`, each with its largest entry
    positive, and variances divide by n - 1. `whiten` scales each score to variance 1; along an
    axis with no variance the whitened score is 0.

    >>> model = PCA(0.75).fit([[2, 0], [-2, 0], [0, 1], [0, -1]])
    >>> model.explained_variance_ratio_, model.transform([[3, 4]])
    (array([0.8]), array([[3.]]))
    """

    def __init__(self, n_components: float | None = None, *, whiten: bool = False) -> None:
        self.n_components = n_components
        self.whiten = whiten

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self._check_parameters(min(data.shape))
        with np.errstate(over="ignore", invalid="ignore"):
            if len(data) > data.shape[1]:
                table, (gram, mean) = data, _gram_and_mean(data)
            else:
                mean, table = centre(data)
                gram = table @ table.T
            _check_spread(data, gram.trace())
        quick = axes_by_eigenvectors(table, self._how_many, gram)
        squares, V = quick or axes_by_svd(data, self._how_many)

        n, K = len(data), V.shape[1]
        self.n_samples_, self.n_components_ = n, K
        self.mean_ = mean
        self.components_ = largest_entry_positive(V.T)
        kept, lost = squares[:K], squares[K:]
        self.singular_values_ = np.sqrt(kept)
        self.explained_variance_ = kept / (n - 1)
        self.explained_variance_ratio_ = kept / squares.sum()
        self.noise_variance_ = float(lost.sum()) / max(len(lost), 1) / (n - 1)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The scores of each row of X."""
        check_is_fitted(self, "components_")
        data = validate_data(self, X, dtype=np.float64, reset=False)
        Z = (data - self.mean_) @ self.components_.T
        if self.whiten:
            spread = np.sqrt(self.explained_variance_)
            Z /= np.where(spread > 0, spread, np.inf)
        return Z

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The points that the rows of scores in X stand for."""
        check_is_fitted(self, "components_")
        Z = check_floats(X, "X", ndim=2)
        if Z.shape[1] != self.n_components_:
            raise ValueError(f"X has {Z.shape[1]} scores a row, not {self.n_components_}.")
        if self.whiten:
            Z = Z * np.sqrt(self.explained_variance_)
        return Z @ self.components_ + self.mean_

    def _check_parameters(self, most: int) -> None:
        wanted = self.n_components
        if isinstance(wanted, Integral):
            check_count(wanted, "n_components", at_least=1, at_most=most)
        elif not (wanted is None or (isinstance(wanted, Real) and 0 < float(wanted) < 1)):
            raise ValueError(
                "n_components must be an integer, a share strictly between 0 and 1, or None, "
                f"not {wanted!r}."
            )
        if self.whiten not in (True, False):
            raise ValueError(f"whiten must be True or False, not {self.whiten!r}.")

    def _how_many(self, squares: Floats) -> int:
        if self.n_components is None:
            return len(squares)
        if self.n_components >= 1:
            return int(self.n_components)
        kept = np.cumsum(squares)
        return int(np.argmax(kept / kept[-1] > self.n_components)) + 1

    @property
    def _n_features_out(self) -> int:
        return self.n_components_


def _gram_and_mean(X: Floats) -> tuple[Floats, Floats]:
    """XᵀX for the centred X, and the column means. Going by blocks spares a copy of X."""
    (n, d), ones = X.shape, np.ones(len(X))
    rough, gram, error = rough_mean(X, ones), np.zeros((d, d)), np.zeros(d)
    for rows in blocks(n, d, at_least=4 * d):
        block = X[rows] - rough
        gram += block.T @ block
        error += ones[: len(block)] @ block / n
    return gram - n * (error[:, None] * error), rough + error


def _check_spread(X: Floats, total_square: float) -> None:
    if not 1e-240 < total_square < 1e240:
        if (X[0] == X).all():
            raise ValueError("All the rows of X are equal, so it has no axes.")
        raise ValueError("The spread of X is too large or too small to square. Rescale X.")


def largest_entry_positive(axes: Floats) -> Floats:
    """Fix the sign of each row. Of entries that tie up to rounding, the first decides."""
    size = np.abs(axes)
    largest = (size >= (1 - 1e-9) * size.max(axis=1, keepdims=True)).argmax(axis=1)
    return axes * np.sign(axes[np.arange(len(axes)), largest])[:, None]
