"""Kernels on vectors. Each gives the matrix of κ(x, y) for the rows x of X and y of Y.

Without Y, it is the Gram matrix of X with itself. Without `gamma`, that is 1 / d.
A matrix may have at most 100 million entries.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.core.columns import column_lengths
from mlnotes.kernels.distances import TILE, squared_distances
from mlnotes.stats import whiten

__all__ = ["cosine_kernel", "gaussian_kernel", "linear_kernel", "polynomial_kernel", "rbf_kernel"]

MOST_ENTRIES = 10**8  # 800 MB


def linear_kernel(X: ArrayLike, Y: ArrayLike | None = None) -> Floats:
    """xᵀy, for each row x of X and y of Y. Without Y, it is the Gram matrix of X.

    >>> linear_kernel([[1, 2]], [[3, 4], [-2, 1]])
    array([[11.,  0.]])
    """
    A, B = _check_pair(X, Y)
    with np.errstate(over="ignore", invalid="ignore"):
        return _check_finite(A @ B.T)


def polynomial_kernel(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 1,
) -> Floats:
    """(gamma xᵀy + coef0) to the power `degree`. A negative coef0 would not give a Mercer kernel.

    >>> polynomial_kernel([[1, 2]], [[3, 4]], degree=2, gamma=1)
    array([[144.]])
    """
    A, B = _check_pair(X, Y)
    degree = check_count(degree, "degree", at_least=1, at_most=1000)
    gamma, coef0 = _check_gamma(gamma, A), check_number(coef0, "coef0", at_least=0)
    with np.errstate(over="ignore", invalid="ignore"):
        K = A @ B.T
        for i in range(0, len(K), TILE):
            rows = K[i : i + TILE]
            rows *= gamma
            rows += coef0
            base = rows.copy()
            for _ in range(degree - 1):  # many times faster than ** on negative numbers
                rows *= base
    return _check_finite(K)


def rbf_kernel(X: ArrayLike, Y: ArrayLike | None = None, gamma: float | None = None) -> Floats:
    """exp(-gamma ‖x - y‖²), where gamma = 1 / (2 sigma²), for each row x of X and y of Y.

    >>> rbf_kernel([[0, 0]], [[0, 0], [3, 4]], gamma=1 / 50).round(4)
    array([[1.    , 0.6065]])
    """
    A, B = _check_pair(X, Y)
    K = squared_distances(A, B)  # ‖x‖² - 2xᵀy + ‖y‖² alone would cancel far from the origin
    with np.errstate(over="ignore"):
        K *= -_check_gamma(gamma, A)
    return np.exp(K, out=K)


def gaussian_kernel(X: ArrayLike, Y: ArrayLike | None = None, *, covariance: ArrayLike) -> Floats:
    """exp(-½ (x - y)ᵀ Σ⁻¹ (x - y)), for a matrix Σ or a vector that holds its diagonal.

    >>> gaussian_kernel([[0, 0]], [[2, 0], [0, 30]], covariance=[4, 900]).round(4)
    array([[0.6065, 0.6065]])
    """
    A, B = _check_pair(X, Y)
    if isinstance(covariance, pd.Series | pd.DataFrame) and isinstance(X, pd.DataFrame):
        names = list(covariance.index)
        if set(names) == set(X.columns) and names != list(X.columns):
            raise ValueError("covariance must list the columns of X in the same order.")
    Sigma, d = check_floats(covariance, "covariance"), A.shape[1]
    if Sigma.shape not in [(d,), (d, d)]:
        raise ValueError(f"covariance must have the shape ({d},) or ({d}, {d}), not {Sigma.shape}.")
    variances = Sigma if Sigma.ndim == 1 else np.diag(Sigma)
    sigma = np.sqrt(check_floats(variances, "the diagonal of covariance", above=0))
    origin = np.median(B, axis=0)  # removes any large offset before the products round it
    if Sigma.ndim == 1:
        return rbf_kernel((A - origin) / sigma, (B - origin) / sigma, gamma=0.5)
    if np.any(np.abs(Sigma - Sigma.T) > 1e-6 * np.outer(sigma, sigma)):
        raise ValueError("covariance must be symmetric.")
    return rbf_kernel(whiten(A - origin, Sigma), whiten(B - origin, Sigma), gamma=0.5)


def cosine_kernel(X: ArrayLike, Y: ArrayLike | None = None) -> Floats:
    """xᵀy / (‖x‖ ‖y‖), or 0 if either is zero, as for an empty document.

    >>> cosine_kernel([[3, 4]], [[30, 40], [1, 0], [0, 0]])
    array([[1. , 0.6, 0. ]])
    """
    A, B = _check_pair(X, Y)
    U = unit_rows(A)
    K = U @ (U if B is A else unit_rows(B)).T
    return K.clip(-1, 1, out=K)


def check_size(rows: int, columns: int) -> None:
    """Refuse a kernel matrix that would fill the memory."""
    if rows * columns > MOST_ENTRIES:
        raise ValueError(
            f"A {rows:,} by {columns:,} kernel matrix is past the limit of {MOST_ENTRIES:,} "
            "entries. Compute it a block of rows at a time."
        )


def unit_rows(X: Floats) -> Floats:
    """Each row divided by its length. A row of zeros stays as it is."""
    lengths = column_lengths(X.T)
    lengths[lengths == 0] = 1
    return X / lengths[:, None]


def _check_pair(X: ArrayLike, Y: ArrayLike | None) -> tuple[Floats, Floats]:
    if hasattr(X, "toarray") or hasattr(Y, "toarray"):
        raise ValueError("Kernels take dense tables. Convert a sparse matrix with .toarray().")
    if hasattr(X, "columns") and hasattr(Y, "columns") and list(X.columns) != list(Y.columns):  # type: ignore[union-attr]
        raise ValueError("X and Y must have the same columns in the same order.")
    A = check_floats(X, "X", ndim=2)
    B = A if Y is None or Y is X else check_floats(Y, "Y", ndim=2)
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"X has {A.shape[1]} features, but Y has {B.shape[1]}.")
    check_size(len(A), len(B))
    return A, B


def _check_gamma(gamma: float | None, X: Floats) -> float:
    return 1 / X.shape[1] if gamma is None else check_number(gamma, "gamma", above=0)


def _check_finite(K: Floats) -> Floats:
    if not (np.vdot(K, K) < np.inf or np.isfinite(K).all()):  # the first is quicker
        raise ValueError("The kernel's values overflow. Rescale X.")
    return K
