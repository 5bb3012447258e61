"""Geometry in feature space, done with a kernel matrix alone."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats

__all__ = ["centre_gram", "squared_kernel_distances"]

ROUNDING = 1e-6  # as a share of the largest entry; generous, for matrices made in single precision


def centre_gram(K: ArrayLike) -> Floats:
    """The Gram matrix of the features after their mean has been subtracted.

    >>> centre_gram([[0, 0], [0, 4]]).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    gram = check_symmetric(K)
    centred = gram - gram.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


def squared_kernel_distances(K: ArrayLike) -> Floats:
    """‖φ(x) - φ(y)‖² for each pair of the points whose Gram matrix is K.

    >>> squared_kernel_distances([[1, 4], [4, 16]]).tolist()
    [[0.0, 9.0], [9.0, 0.0]]
    """
    gram = check_symmetric(K)
    squares = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram
    if squares.min() < -ROUNDING * np.abs(gram).max():
        raise ValueError("A squared distance is negative: not a Mercer kernel.")
    return squares.clip(0)


def check_symmetric(K: ArrayLike) -> Floats:
    gram = check_floats(K, "K", ndim=2)
    if gram.shape[0] != gram.shape[1]:
        raise ValueError(f"A Gram matrix must be square, not of the shape {gram.shape}.")
    sample = _sample(gram)
    if np.abs(sample - sample.T).max() > ROUNDING * np.abs(sample).max():
        raise ValueError("The kernel matrix is not symmetric, so this is not a Mercer kernel.")
    return gram


def check_mercer(K: Floats) -> None:
    """Refuse a matrix that is no Gram matrix, judging by at most 500 evenly spaced points."""
    sample = _sample(check_symmetric(K))
    if np.linalg.eigvalsh(sample)[0] < -ROUNDING * np.abs(sample).max() * len(sample):
        raise ValueError("The kernel matrix has a negative eigenvalue: not a Mercer kernel.")


def check_contrast(spread: float, size: float) -> None:
    """Refuse features whose squared spread is lost in rounding beside their squared size."""
    if not spread > max(1e-11 * size, 1e-290):
        raise ValueError(
            "This kernel cannot tell the rows of X apart, up to rounding. "
            "Standardize X, or change the kernel or gamma."
        )


def _sample(K: Floats) -> Floats:
    step = len(K) // 501 + 1
    return K[::step, ::step]
