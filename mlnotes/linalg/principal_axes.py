"""The directions in which centred data vary most: a quick way, and a careful one.

Each gives all min(n, d) squared singular values of X, largest first, and the leading right
singular vectors as the columns of V.
"""

from collections.abc import Callable

import numpy as np

from mlnotes.core import EPSILON, Floats, centre
from mlnotes.linalg.jacobi import jacobi_svd

__all__ = ["axes_by_eigenvectors"]

HowMany = Callable[[Floats], int]  # from the squared singular values to the number to keep
TRUSTED = 1e-6  # an eigenvalue this far below the largest still has about ten correct digits


def axes_by_eigenvectors(
    X: Floats, how_many: HowMany, gram: Floats | None = None
) -> tuple[Floats, Floats] | None:
    """Squared singular values and axes of a centred X; None if squaring is unsafe.

    Pass `gram` if the product is at hand. Of a tall X, only the shape is then used.

    >>> axes_by_eigenvectors(np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]]), how_many=len)[0]
    array([8., 2.])
    """
    n, d = X.shape
    wide = n <= d
    if gram is None:
        gram = X @ X.T if wide else X.T @ X
    squares, vectors = np.linalg.eigh(gram)
    squares, vectors = squares[::-1], vectors[:, ::-1]
    rank = min(n - 1, d)  # at most, since centred rows add up to zero
    squares[rank:] = 0
    K = how_many(squares)
    # The first value left out must be sound too: it leads the variance lost.
    if squares[min(K, rank - 1)] <= TRUSTED * squares[0]:
        return None
    if not wide:
        return None if has_tiny_column(gram) else (squares, vectors[:, :K])
    U = vectors[:, : min(K, rank)]
    V = X.T @ (U / np.sqrt(squares[: U.shape[1]]))  # the transpose trick
    return squares, with_one_more_axis(V) if rank < K else V


def has_tiny_column(gram: Floats) -> bool:
    """Whether rounding in the eigenvectors would spoil the rebuilding of some column."""
    squares = [square for square in gram.diagonal().tolist() if square > 0]
    return min(squares) < TRUSTED**2 * max(squares)


def with_one_more_axis(V: Floats) -> Floats:
    """Append a unit vector orthogonal to the columns of V."""
    axis = np.zeros(len(V))
    axis[np.einsum("jk,jk->j", V, V).argmin()] = 1  # the feature that V covers least
    axis -= V @ (V.T @ axis)
    return np.column_stack([V, axis / np.linalg.norm(axis)])


def axes_by_svd(X: Floats, how_many: HowMany) -> tuple[Floats, Floats]:
    """Work on X itself, and report as zero any variance that is only rounding error."""
    n, d = X.shape
    mean, X = centre(X)
    _, s, V = jacobi_svd(X)
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    # Each column is uncertain by the arithmetic here, and by its own storage beside its mean.
    rounding = EPSILON * (4 * np.sqrt(max(n, d)) * lengths + np.sqrt(n) * np.abs(mean) / 2)
    rounding[lengths == 0] = 0
    real = s > rounding @ np.abs(V)
    if not real.any():
        raise ValueError("The rows of X differ only by rounding error, so it has no axes.")
    order = np.argsort(~real, kind="stable")
    squares = np.where(real, s**2, 0)[order]
    K = how_many(squares)
    # Rounding error that outweighs a real column takes a part of that column with it.
    taken = np.abs(V[:, ~real]) @ s[~real]
    spoiled = np.any((taken > 1e-6 * lengths + 2 * rounding) & (lengths > 0))
    if spoiled and squares[:K].min(initial=np.inf) * TRUSTED < s[~real].max() ** 2:
        raise ValueError(
            "Rounding error in the large columns of X hides its smallest components. "
            "Standardize X, drop redundant columns, or ask for fewer components."
        )
    return squares, V[:, order[:K]]
