"""Squared Euclidean distances that keep their digits, and the rows that lie far from the rest."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from mlnotes.core import Floats, Ints
from mlnotes.core.blocks import blocks
from mlnotes.core.columns import middle

FEW_COLUMNS = 16  # up to here, subtracting every pair is as quick as a matrix product
MOST_CANCELLATION = 50  # ‖a‖² over ‖a - b‖², which keeps ‖b‖² over it below 66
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
            sizes = np.vecdot(U, U)[:, None]
            tile = np.matmul(U, V.T, out=squares[rows, columns])
            tile *= -2
            tile += sizes + np.vecdot(V, V)
            doubtful = ~(tile > sizes / MOST_CANCELLATION)
            i, j = true_places(doubtful)
            if V is U:  # redo the mirror images too, so that the matrix stays exactly symmetric
                doubtful[j, i] = True
                i, j = true_places(doubtful)
            if len(i) > tile.size // 8:
                tile[:] = cdist(A[rows], B[columns], "sqeuclidean")
            elif len(i):
                tile[i, j] = paired_squares(A[rows], B[columns], i, j)
            if B is A and rows != columns:
                squares[columns, rows] = tile.T
    return squares


def tiles(n: int, m: int, upper: bool) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of each tile of an n by m matrix, or of its upper half."""
    for i in range(0, n, TILE):
        for j in range(i if upper else 0, m, TILE):
            yield slice(i, i + TILE), slice(j, j + TILE)


def strips(queries: Floats, n: int) -> Iterator[Floats]:
    """The queries, as many at a time as suits `squared_distances` to n other rows."""
    fewest = 1 if queries.shape[1] <= FEW_COLUMNS else 100
    return (queries[rows] for rows in blocks(len(queries), n, at_least=fewest))


def true_places(marks: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """As `marks.nonzero()`, which is far slower on a table than on a vector."""
    return np.divmod(marks.ravel().nonzero()[0], marks.shape[1])


def paired_squares(A: Floats, B: Floats, i: Ints, j: Ints) -> Floats:
    """‖A[i] - B[j]‖² for each pair of positions, subtracting first and then squaring."""
    squares = np.empty(len(i))
    for pairs in blocks(len(i), A.shape[1]):
        offsets = A[i[pairs]]
        offsets -= B[j[pairs]]
        squares[pairs] = np.einsum("ij,ij->i", offsets, offsets)
    return squares


def wild_rows(X: Floats) -> NDArray[np.bool_]:
    """Marks the wild rows, if a twentieth of the rows hold most of the variance.

    A wild row is over four times as far from the median as 95% of the rows are.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.sort(cdist(np.full((1, len(X)), 1 / len(X)) @ X, X, "sqeuclidean")[0])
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
