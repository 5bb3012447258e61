"""How an estimator turns its parameters `kernel`, `gamma`, `degree` and `coef0` into a function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from mlnotes.core import Floats, check_floats
from mlnotes.kernels.distances import without_wild_rows
from mlnotes.kernels.functions import cosine_kernel, linear_kernel, polynomial_kernel, rbf_kernel
from mlnotes.kernels.gram import check_mercer

__all__ = ["Kernel", "make_kernel"]

KernelFunction: TypeAlias = Callable[[Floats, Floats], Floats]
Gamma: TypeAlias = float | str | None

BLOCK_ENTRIES = 2**17  # 1 MB, which stays in the processor's cache
MOST_POOLING = 100  # the variance of all entries, over the mean variance within a column
MOST_WIDENING = 4  # the same, over the variance without the wild rows


@dataclass(frozen=True, eq=False)
class Kernel:
    """A kernel with its parameters fixed, as `make_kernel` gives it.

    `kernel(X, Y)` is the matrix for the rows of the arrays X and Y.

    >>> X = np.array([[1.0], [2.0]])
    >>> Kernel(lambda X, Y: X @ Y.T).times(X, X, np.ones(2))
    array([3., 6.])
    """

    function: KernelFunction
    gamma: float | None = None  # the number in use, if the kernel has one
    origin: Floats | None = None  # subtracted from every row first

    def __call__(self, X: Floats, Y: Floats) -> Floats:
        if self.origin is None:
            return self.function(X, Y)
        moved = X - self.origin
        return self.function(moved, moved if Y is X else Y - self.origin)

    def diagonal(self, X: Floats) -> Floats:
        """κ(x, x) for each row of X."""
        if getattr(self.function, "func", None) is rbf_kernel:
            return np.ones(len(X))
        if self.function is cosine_kernel and self.origin is None:
            return X.any(axis=1).astype(float)
        parts = (X[i : i + 128] for i in range(0, len(X), 128))
        return np.concatenate([self(part, part).diagonal().copy() for part in parts])

    def blocks(self, X: Floats, Y: Floats) -> Iterator[Floats]:
        """The matrix for X and Y, a few rows at a time."""
        if self.origin is not None:
            X, Y = X - self.origin, Y - self.origin
        rows = max(8, min(Y.shape[1], 100), BLOCK_ENTRIES // len(Y))  # each block must read all Y
        for i in range(0, len(X), rows):
            yield self.function(X[i : i + rows], Y)

    def times(self, X: Floats, Y: Floats, weights: Floats) -> Floats:
        """`kernel(X, Y) @ weights`, without ever holding the whole matrix."""
        if len(Y) == 0:
            return np.zeros((len(X), *weights.shape[1:]))
        return np.concatenate([block @ weights for block in self.blocks(X, Y)])


def make_kernel(
    kernel: str | KernelFunction,
    X: ArrayLike,
    *,
    gamma: Gamma = "scale",
    degree: int = 3,
    coef0: float = 0.0,
    centre: bool = False,
) -> Kernel:
    """The kernel for the training rows X, with the meanings of scikit-learn's `SVC`.

    `kernel` is "linear", "poly", "rbf", "cosine" or a function from two tables to their matrix.
    `gamma` is a number, "scale" for 1 / (d X.var()), or "auto" or None for 1 / d. "scale"
    refuses data in which the gaps between the columns' means make up over 99% of that variance.
    Unlike scikit-learn's, it leaves out a few wild rows if they make up over 75% of it.

    `centre` measures the linear kernel from the middle of X, which becomes `origin`, so that a
    large offset costs no digits. Ask for it if moving all the features φ(x) together changes
    nothing, as with distances, PCA or a free intercept. The intercept for the unmoved data is
    then b - wᵀorigin.

    >>> X = np.array([[0.0], [2.0]]) + 1e9
    >>> make_kernel("rbf", X).gamma, make_kernel("linear", X, centre=True)(X, X).tolist()
    (1.0, [[1.0, -1.0], [-1.0, 1.0]])
    """
    X = check_floats(X, "X", ndim=2)
    if callable(kernel):
        return Kernel(partial(_call_and_check, kernel))
    if kernel == "linear":
        return Kernel(linear_kernel, origin=np.median(X, axis=0) if centre else None)
    if kernel == "cosine":
        return Kernel(cosine_kernel)
    if kernel not in ("poly", "rbf"):
        raise ValueError(
            f"kernel must be 'linear', 'poly', 'rbf', 'cosine' or a function, not {kernel!r}."
        )
    number = _gamma_for(X, gamma)
    function = partial(rbf_kernel, gamma=number)
    if kernel == "poly":
        function = partial(polynomial_kernel, degree=degree, gamma=number, coef0=coef0)
    function(X[:1], X[:1])  # a bad parameter fails now, not at the first prediction
    return Kernel(function, number)


class TakesKernel(BaseEstimator):
    """An estimator that needs a Mercer kernel, which may also be "precomputed"."""

    kernel: str | KernelFunction
    gamma: Gamma
    degree: int
    coef0: float

    def _fix_kernel(self, X: Floats, centre: bool = True) -> None:
        """Set `kernel_`, unless X is the Gram matrix already."""
        if self.kernel == "precomputed":
            check_mercer(X)
            return
        self.kernel_ = make_kernel(
            self.kernel, X, gamma=self.gamma, degree=self.degree, coef0=self.coef0, centre=centre
        )
        if callable(self.kernel):
            check_mercer(self.kernel_(X[:500], X[:500]))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


def _gamma_for(X: Floats, gamma: Gamma) -> float:
    if gamma is None or gamma == "auto":
        return 1 / X.shape[1]
    if not isinstance(gamma, str):
        return gamma
    if gamma != "scale":
        raise ValueError(f"gamma must be a positive number, 'scale' or 'auto', not {gamma!r}.")
    bulk = without_wild_rows(X)
    if bulk is not X and 0 < MOST_WIDENING * _variances(bulk)[0] < _variances(X)[0]:
        X = bulk
    variance, within = _variances(X)
    if variance == 0 and X.min() == X.max():
        return 1.0
    if not 1e-290 < variance < 1e290:
        raise ValueError("The spread of X is too large or too small to square. Rescale X.")
    if 0 < MOST_POOLING * within < variance:
        raise ValueError(
            "gamma='scale' pools all the columns, and their means differ so much more than they "
            "vary that all rows would look alike. Standardize X, or give gamma as a number."
        )
    return 1 / (X.shape[1] * variance)


def _variances(X: Floats) -> tuple[float, float]:
    """The variance of all the entries, and the mean of the columns' own variances."""
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = X - X[0]
        means = np.full(len(X), 1 / len(X)) @ deviations
        deviations -= means
        within = float(np.vdot(deviations, deviations)) / X.size
        return within + float((X[0] - X[0, 0] + means).var()), within


def _call_and_check(
    function: Callable[[Floats, Floats], ArrayLike], X: Floats, Y: Floats
) -> Floats:
    K = function(X, Y)
    if np.shape(K) != (len(X), len(Y)):
        raise ValueError(
            "A kernel function must take two tables and return a value for each pair of rows: "
            f"the shape {(len(X), len(Y))}, not {np.shape(K)}."
        )
    return check_floats(K, "The kernel's result").copy()
