"""Squared Euclidean distances that keep their digits, and the rows that lie far from the rest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from mlnotes.core import Floats

FEW_COLUMNS = 16  # up to here, subtracting every pair is as quick as a matrix product
MOST_CANCELLATION = 100
TILE = 256  # a square of this side stays in the processor's cache


def squared_distances(A: Floats, B: Floats) -> Floats:
    """‖a - b‖² for each row a of A and b of B.

    With many columns, ‖a‖² + ‖b‖² - 2aᵀb is far quicker than subtracting each pair. It is kept
    only where it cancels at most two digits.
    """
    if A.shape[1] <= FEW_COLUMNS:
        return cdist(A, B, "sqeuclidean")
    squares, origin = np.empty((len(A), len(B))), middle(B)
    with np.errstate(over="ignore", invalid="ignore"):
        for rows, columns in tiles(len(A), len(B), upper=B is A):
            U = A[rows] - origin
            V = U if B is A and rows == columns else B[columns] - origin
            sizes = np.vecdot(U, U)[:, None] + np.vecdot(V, V)
            tile = U @ V.T
            tile *= -2
            tile += sizes
            sizes /= MOST_CANCELLATION
            recompute(tile, A[rows], B[columns], ~(tile > sizes))
            squares[rows, columns] = tile
            if B is A and rows != columns:
                squares[columns, rows] = tile.T
    return squares


def tiles(n: int, m: int, upper: bool) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of each tile of an n by m matrix, or of its upper half."""
    for i in range(0, n, TILE):
        for j in range(i if upper else 0, m, TILE):
            yield slice(i, i + TILE), slice(j, j + TILE)


def middle(X: Floats) -> Floats:
    """A point amid the rows, despite a few wild ones. Measuring from it removes any offset."""
    sample = X[:: len(X) // 15 + 1]
    return np.sort(sample, axis=0)[len(sample) // 2]


def recompute(squares: Floats, A: Floats, B: Floats, doubtful: NDArray[np.bool_]) -> None:
    """Overwrite the doubtful entries of `squares`, subtracting first and then squaring."""
    places = np.flatnonzero(doubtful)
    if len(places) > squares.size // 8:
        squares[:] = cdist(A, B, "sqeuclidean")
        return
    step = TILE**2 // A.shape[1] + 1
    for first in range(0, len(places), step):
        i, j = np.divmod(places[first : first + step], len(B))
        offsets = A[i] - B[j]
        squares[i, j] = np.einsum("ij,ij->i", offsets, offsets)


def wild_rows(X: Floats) -> NDArray[np.bool_]:
    """Marks the wild rows, if a twentieth of the rows hold most of the variance.

    A wild row is over four times as far from the median as 95% of the rows are.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.sort(cdist(X.mean(axis=0)[None], X, "sqeuclidean")[0])
        if not squares[-(len(X) // 20 + 1) :].sum() > squares.sum() / 2:
            return np.zeros(len(X), dtype=bool)
    squares = cdist(np.median(X, axis=0)[None], X, "sqeuclidean")[0]
    if not squares.any():
        return np.zeros(len(X), dtype=bool)
    return squares > 4**2 * np.quantile(squares[squares > 0], 0.95, method="lower")


def without_wild_rows(X: Floats) -> Floats:
    """The wildest rows can hide others, so look until none is left."""
    while (wild := wild_rows(X)).any():
        X = X[~wild]
    return X
