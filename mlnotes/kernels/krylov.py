"""The leading eigenvectors of a centred Gram matrix, from products with it alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgeqrf, dormqr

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
    times: Callable[[Floats], Floats], n: int, count: int, spare: int, depth: int = 1
) -> Iterator[KrylovState]:
    """Solve the eigenproblem within a subspace V, then widen V by what the solution missed.

    `times(V)` is K V. A block of vectors finds tied eigenvalues, which a single vector would not,
    and `spare` vectors beyond the `count` that are wanted save whole passes. Where products are
    cheap, it pays to chain `depth` of them before each solution.
    """
    width = count + spare
    kept = 2 * width + 4 * spare + depth
    basis, products = np.empty((2, kept + depth * width, n)).transpose(0, 2, 1)
    size, missed = 0, np.random.default_rng(0).normal(size=(n, width))
    while True:
        for _ in range(depth):
            basis[:, size : size + width] = new = _new_directions(basis[:, :size], missed)
            products[:, size : size + width] = missed = times(new)
            size += width
        values, S = np.linalg.eigh(basis[:, :size].T @ products[:, :size])
        values, S = values[::-1][:kept], S[:, ::-1][:, :kept]
        V, KV, size = basis[:, :size] @ S, products[:, :size] @ S, len(values)
        basis[:, :size], products[:, :size] = V, KV
        means = KV[:, :width].sum(axis=0) / n
        missed = KV[:, :width] - means - V[:, :width] * values[:width]
        U, residuals = V[:, :count], np.hypot.reduce(missed[:, :count])
        yield KrylovState(values[:count], U, residuals, U @ means[:count])


def _new_directions(V: Floats, missed: Floats) -> Floats:
    """Unit vectors at right angles to V, and to the constant, which centring removes."""
    # Householder's Q is orthogonal even if `missed` is all rounding error. Form only its end.
    n, width = missed.shape
    known = np.concatenate([np.ones((1, n)), V.T, missed.T]).T
    room = 64 * known.shape[1] + 5000  # enough for LAPACK to work in blocks
    reflections, scales, *_ = dgeqrf(known, lwork=room, overwrite_a=True)
    last = np.eye(n, width, width - known.shape[1], order="F")
    return dormqr("L", "N", reflections, scales, last, room, overwrite_c=True)[0]
