"""Reading solutions and inverses off the reduced row echelon form."""

from typing import NamedTuple

import numpy as np

from mlnotes.linalg.entries import Matrix, identity_like, read_system
from mlnotes.linalg.row_reduction import reduce_fully

__all__ = ["SolutionSet", "inv", "solution_set"]


class SolutionSet(NamedTuple):
    """The solutions are `particular + null_space @ t`, for every t."""

    particular: Matrix | None  # (n,), with the free variables at 0; None if there is no solution
    null_space: Matrix  # (n, len(free)): its columns are a basis of the solutions of Ax = 0
    free: tuple[int, ...]  # the columns of A without a pivot


def solution_set(A: object, b: object) -> SolutionSet:
    """All the solutions of Ax = b, with the arithmetic and the size limits of `rref`.

    >>> x, N, free = solution_set([[1, 2, 0], [0, 0, 1]], [3, -2])
    >>> print(*x, "plus any multiple of", *N[:, 0])
    3 0 -2 plus any multiple of -2 1 0
    """
    if b is None:
        raise ValueError("b must be a vector, not None.")
    augmented, precision = read_system(A, b)
    n = augmented.shape[1] - 1
    tableau, all_pivots = reduce_fully(augmented, precision)
    pivots = [j for j in all_pivots if j < n]
    free = [j for j in range(n) if j not in pivots]

    # Put each row of [R c] where its pivot variable belongs: x = c + (I - R) x.
    identity = identity_like(augmented, n + 1)[:n]
    placed = 0 * identity
    placed[pivots] = tableau[: len(pivots), : n + 1]
    particular = None if n in all_pivots else placed[:, n]  # a pivot in b says that 0 = 1
    return SolutionSet(particular, (identity - placed)[:, free], tuple(free))


def inv(A: object) -> Matrix:
    """The inverse of A, by reducing [A I], with the arithmetic and the size limits of `rref`.

    >>> print(*inv([[1, 2], [3, 4]]).flat)
    -2 1 3/2 -1/2
    """
    matrix, precision = read_system(A)
    m, n = matrix.shape
    if m != n:
        raise ValueError(f"Only a square matrix has an inverse, and A is {m} by {n}.")
    tableau, pivots = reduce_fully(matrix, precision)
    if len(pivots) < n:
        j = min(set(range(n)) - set(pivots))
        raise np.linalg.LinAlgError(
            f"A is singular{'' if precision is None else ' to within rounding'}: its rank is "
            f"{len(pivots)}, not {n}. A[:, {j}] is "
            f"{'a combination of the columns before it' if matrix[:, j].any() else 'zero'}."
        )
    E = tableau[:, n:]
    if precision is None:
        return E
    return E + (np.eye(n) - E @ matrix) @ E  # one correction wins back digits lost on the way
