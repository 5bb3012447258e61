"""Principal component analysis in a kernel's feature space."""

import warnings
from functools import partial
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import EPSILON, Floats, check_count
from mlnotes.core.columns import coarsest_precision
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.choice import Gamma, KernelFunction, TakesKernel
from mlnotes.kernels.gram import centre_gram, check_contrast
from mlnotes.kernels.krylov import KrylovState, block_krylov, gram_times
from mlnotes.linalg.pca import largest_entry_positive

__all__ = ["KernelPCA"]

MOST_ROWS = 100_000  # at which one pass takes about a minute
MOST_STORED_ROWS = 4000
MOST_UNSTORED_COMPONENTS = 100


class KernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TakesKernel):
    """PCA of the features φ(x), from the eigenvectors of the centred Gram matrix.

    `kernel` is "linear", "poly", "rbf", "cosine", "precomputed", or a function from two tables to
    their matrix. As in scikit-learn, `gamma=None` means 1 / d, and `eigenvalues_` are not divided
    by n. Rounding blurs them by up to about 1e-15 n max κ(x, x), and `n_components=None` keeps
    those above that level. If you ask for more, the extra components score 0, with a warning.

    Past 4,000 rows the matrix is never stored, and `n_components` must be at most 100. It is
    computed afresh in each of at most `max_iter` passes, so time grows as n² but memory as n.
    The limit is 100,000 rows.

    >>> model = KernelPCA().fit([[9], [10], [11]])
    >>> model.eigenvalues_, model.transform([[7]])
    (array([2.]), array([[3.]]))
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        kernel: str | KernelFunction = "linear",
        gamma: Gamma = None,
        degree: int = 3,
        coef0: float = 1,
        max_iter: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2)
        n = count = len(data)
        if self.n_components is not None:
            count = min(n, check_count(self.n_components, "n_components", at_least=1))
        passes = check_count(60 if self.max_iter is None else self.max_iter, "max_iter", at_least=1)
        precomputed, stored = self.kernel == "precomputed", n <= MOST_STORED_ROWS
        if not stored and (precomputed or count > MOST_UNSTORED_COMPONENTS):
            raise ValueError(
                f"With more than {MOST_STORED_ROWS:,} rows, n_components must be at most "
                f"{MOST_UNSTORED_COMPONENTS}, and the kernel must not be precomputed."
            )
        if n > MOST_ROWS:
            raise ValueError(f"KernelPCA takes at most {MOST_ROWS:,} rows. Fit it to a sample.")
        self._fix_kernel(data)
        if not precomputed:
            self.X_fit_ = data.copy()
        size = float((data.diagonal() if precomputed else self.kernel_.diagonal(data)).max())
        rounding = coarsest_precision(X) if precomputed else EPSILON
        noise = 4 * rounding * n * size
        if stored:
            K = data if precomputed else self.kernel_(data, data)
            means = K.mean(axis=0)
            values, U = _leading_eigenpairs(K, count)
            self.n_iter_ = 1
        else:
            values, U, _, means = self._iterate(data, count, passes, noise)
        real = values > noise
        check_contrast(real[0] * values[0] / n, size)
        if real.sum() < min(count, n - 1):
            self._report_lost(data, int(real.sum()), noise)

        kept = real if self.n_components is None else slice(None)
        self.eigenvalues_ = (values * real)[kept]
        self.eigenvectors_ = largest_entry_positive(U[:, kept].T).T
        A = self.eigenvectors_ / np.sqrt(np.where(real, values, np.inf)[kept])
        self._weights = A - A.mean(axis=0)  # each column sums to 0 already, up to rounding
        self._centre_scores = means @ self._weights
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The scores of each row. If precomputed, X is the kernel between new and training rows."""
        check_is_fitted(self, "eigenvalues_")
        data = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        if self.kernel == "precomputed":
            return data @ self._weights - self._centre_scores
        return self.kernel_.times(data, self.X_fit_, self._weights) - self._centre_scores

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        """The scores of the training rows, which need no further kernel values."""
        self.fit(X)
        return self.eigenvectors_ * np.sqrt(self.eigenvalues_)

    def _report_lost(self, X: Floats, found: int, noise: float) -> None:
        if self.kernel == "linear":
            varies = np.ptp(X, axis=0) > 1e-13 * np.abs(X).max(axis=0)
            if np.any(varies & (len(X) * (X - X[0]).var(axis=0) <= noise)):
                raise ValueError(
                    "A column of X is lost in rounding beside the others. "
                    "Standardize X, or use mlnotes.linalg.PCA."
                )
        if self.n_components is not None:
            warnings.warn(
                f"Components after number {found} score 0: their variance is zero, or lost in "
                "rounding. Ask for fewer, or standardize X.",
                stacklevel=3,
            )

    def _iterate(self, X: Floats, count: int, passes: int, noise: float) -> KrylovState:
        # Spare vectors cost little beside the kernel's values.
        states = block_krylov(partial(gram_times, self.kernel_, X), len(X), count, spare=30)
        excess = np.inf
        for step, state in enumerate(islice(states, passes), 1):
            self.n_iter_, before, excess = step, excess, _excess(state)
            # `noise` is a generous bound, so blame rounding only once progress has stopped.
            if excess <= 0 or 0.9 * before < excess <= 10 * noise:
                break
        else:
            warnings.warn(
                f"KernelPCA did not converge in {passes} passes. The leading eigenvalues may "
                "nearly tie, as with a very narrow kernel. Lower gamma or raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return state

    @property
    def _n_features_out(self) -> int:
        return len(self.eigenvalues_)


def _excess(state: KrylovState, tol: float = 1e-9) -> float:
    """The most by which a residual exceeds the share `tol` of its eigenvalue."""
    return float((state.residuals - tol * np.maximum(state.eigenvalues, 0)).max())


def _leading_eigenpairs(K: Floats, count: int) -> tuple[Floats, Floats]:
    """Those of the centred K. If few are wanted, a few products usually spare a factorization."""
    n = len(K)

    def times(V: Floats) -> Floats:
        # BLAS repacks K for each matrix product, which a few vectors do not repay.
        return K @ V if count > 5 else (K @ V.T[:, :, None])[:, :, 0].T

    if n > 40 * (count + 3):
        # Give up as soon as the error falls behind a steady pace that would beat LAPACK.
        pace = np.logspace(2, -9, min(n // (8 * count + 8), 100))
        states = block_krylov(times, n, count, spare=0, depth=4)
        for allowed, state in zip(pace, states, strict=False):
            if _excess(state) <= 0:
                return state.eigenvalues, state.eigenvectors
            if _excess(state, 10 * allowed) > 0:
                break
    centred = centre_gram(K)
    values, U = eigh(centred, subset_by_index=(n - count, n - 1))
    if len(values) < count:  # LAPACK can come back short when eigenvalues tie
        values, U = eigh(centred, driver="evd")
    return values[::-1][:count], U[:, ::-1][:, :count]
