"""The leading eigenvectors of a centred Gram matrix, from products with it alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr_multiply

from mlnotes.core import Floats
from mlnotes.kernels.choice import Kernel
from mlnotes.kernels.distances import tiles


class KrylovState(NamedTuple):
    eigenvalues: Floats  # (count,), largest first
    eigenvectors: Floats  # (n, count)
    residuals: Floats  # (count,): how far each pair is from satisfying its equation
    means: Floats  # (n,): the means of K's columns, projected on the eigenvectors


def gram_times(kernel: Kernel, X: Floats, V: Floats) -> Floats:
    """K V, in one pass over the upper half of K."""
    product = np.zeros(V.shape)
    for rows, columns in tiles(len(X), len(X), upper=True):
        K = kernel(X[rows], X[columns])
        product[rows] += K @ V[columns]
        if columns != rows:
            product[columns] += K.T @ V[rows]
    return product


def block_krylov(
    times: Callable[[Floats], Floats], n: int, count: int, spare: int
) -> Iterator[KrylovState]:
    """Solve the eigenproblem within a subspace V, then widen V by what the solution missed.

    `times(V)` is K V. A block of vectors finds tied eigenvalues, which a single vector would not,
    and `spare` vectors beyond the `count` that are wanted save whole passes.
    """
    width = count + spare
    V = KV = np.empty((n, 0))
    missed = np.random.default_rng(0).normal(size=(n, width))
    while True:
        new = _new_directions(V, missed)
        V, KV = np.hstack([V, new]), np.hstack([KV, times(new)])
        values, S = np.linalg.eigh(V.T @ KV)
        best = np.argsort(-values)[: 2 * width + 4 * spare]
        values, V, KV = values[best], V @ S[:, best], KV @ S[:, best]
        means = KV[:, :width].mean(axis=0)
        missed = KV[:, :width] - means - V[:, :width] * values[:width]
        U, residuals = V[:, :count], np.hypot.reduce(missed[:, :count])
        yield KrylovState(values[:count], U, residuals, U @ means[:count])


def _new_directions(V: Floats, missed: Floats) -> Floats:
    """Unit vectors at right angles to V, and to the constant, which centring removes."""
    # Householder's Q is orthogonal even if `missed` is all rounding error. Form only its end.
    known = np.vstack([np.ones(len(V)), V.T, missed.T]).T
    last = np.eye(known.shape[1])[:, -missed.shape[1] :]
    return qr_multiply(known, last, mode="left", overwrite_a=True)[0]
