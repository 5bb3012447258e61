"""Gauss-Jordan elimination, and the elementary row operations that it is made of."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from mlnotes.core import Floats
from mlnotes.core.checks import all_finite
from mlnotes.linalg.entries import Matrix, identity_like, read_system
from mlnotes.linalg.rank_one import subtract_outer
from mlnotes.linalg.rounding import Rounding

__all__ = ["RowOperation", "RowState", "row_reduce", "rref"]


class RowOperation(NamedTuple):
    """Swap `row` with `other`, scale it by `factor`, or add `factor` times `other` to it."""

    kind: Literal["swap", "scale", "add"]
    row: int
    other: int
    factor: Fraction | float = 1

    def apply(self, matrix: Matrix) -> Matrix:
        """A copy with the operation done. On the identity, this gives the elementary matrix."""
        result = np.asarray(matrix) + 0 * self.factor  # a copy that can hold the factor's type
        if self.kind == "swap":
            result[[self.row, self.other]] = result[[self.other, self.row]]
        elif self.kind == "scale":
            result[self.row] *= self.factor
        else:
            result[self.row] += self.factor * result[self.other]
        return result

    def __str__(self) -> str:
        row, other = f"row {self.row + 1}", f"row {self.other + 1}"
        factor = f"{self.factor:.6g}" if isinstance(self.factor, float) else self.factor
        return {
            "swap": f"Swap {row} and {other}",
            "scale": f"Multiply {row} by {factor}",
            "add": f"Add {factor} times {other} to {row}",
        }[self.kind]


class RowState(NamedTuple):
    matrix: Matrix
    operation: RowOperation | None  # what led here; None at the start


def clear_column(M: Matrix, r: int, j: int, source: int) -> None:
    """Turn column j into a 1 in row r and zeros elsewhere, using the pivot in row `source`."""
    M[r], M[source] = M[source], M[r].copy()  # swap
    pivot_row = M[r] / M[r, j]  # scale
    subtract_outer(M, M[:, j], pivot_row)  # from each row i, take M[i, j] times the pivot row
    M[r] = pivot_row


class GaussJordan:
    """Turns M = [A I] into [EA E], one column of A at a time. No precision means exact."""

    def __init__(self, A: Matrix, precision: Floats | None) -> None:
        self.M = np.ascontiguousarray(np.concatenate([A, identity_like(A, len(A))], axis=1))
        self.rounding = None if precision is None else Rounding(A, precision)
        self.pivots: list[int] = []

    def find_pivot(self, j: int) -> int | None:
        """Tidy rounding error out of column j, and name the row with its pivot, if it has one."""
        M, r = self.M, len(self.pivots)
        if self.rounding:
            M[:, j] = _finite(self.rounding.without_noise(M, j, r))
        if not len(candidates := M[r:, j].nonzero()[0]):
            return None
        if self.rounding:
            return self.rounding.choose_pivot(M[:, j], j, r)
        return r + int(candidates[0])  # in exact work, any non-zero entry will do

    def clear(self, j: int, source: int | None) -> None:
        if source is not None:
            clear_column(self.M, len(self.pivots), j, source)
            self.pivots.append(j)

    def result(self) -> Matrix:
        return (_finite(self.M) if self.rounding else self.M) + 0  # which turns -0.0 into 0.0


def reduce_fully(A: Matrix, precision: Floats | None) -> tuple[Matrix, tuple[int, ...]]:
    """[EA E], where EA is the reduced form, and its pivots. The arguments are `read_system`'s."""
    work = GaussJordan(A, precision)
    with np.errstate(all="ignore"):  # `_finite` catches overflow
        for j in range(A.shape[1]):
            work.clear(j, work.find_pivot(j))
    return work.result(), tuple(work.pivots)


def _finite(values: Floats) -> Floats:
    if not all_finite(values):
        raise ValueError("Row reduction overflowed. Put the rows and columns in milder units.")
    return values


def rref(A: object) -> tuple[Matrix, tuple[int, ...]]:
    """The reduced row echelon form of A, and its pivot columns. Their number is the rank.

    Integers and fractions give exact Fractions, for up to 40 rows and columns and numbers of
    about 1,000 digits. One float makes the work floating-point, for up to 500 rows and columns.
    An entry then counts as zero if rounding the entries of A could account for it. Digits lost
    beforehand, as in forming P - I from a P near I, cannot be seen: use fractions for those. The
    rare matrix on which elimination is unstable in floats gets an error.

    >>> rref([[1, 2], [2, 4]])[0].astype(int).tolist()
    [[1, 2], [0, 0]]
    >>> rref([[0.1 + 0.2, 0.3], [1, 1]])[1], rref([[1e-30, 0], [0, 1e30]])[1]
    ((0,), (0, 1))
    """
    matrix, precision = read_system(A)
    tableau, pivots = reduce_fully(matrix, precision)
    return tableau[:, : matrix.shape[1]], pivots


def row_reduce(A: object) -> Iterator[RowState]:
    """Yield A, then the matrix after each elementary operation on the way to `rref(A)`.

    >>> for state in list(row_reduce([[0, 2], [1, 3]]))[1:]:
    ...     print(state.operation)
    Swap row 1 and row 2
    Multiply row 2 by 1/2
    Add -3 times row 2 to row 1
    """
    return _states(*read_system(A))  # so that bad input fails at the call


def _states(A: Matrix, precision: Floats | None) -> Iterator[RowState]:
    # A state is held back until the next operation, so that rounding error is tidied out of it.
    work, state = GaussJordan(A, precision), RowState(A.copy(), None)
    for j in range(A.shape[1]):
        with np.errstate(all="ignore"):
            source = work.find_pivot(j)
            state.matrix[:, j] = work.M[:, j]
            work.clear(j, source)
        if source is not None:
            for operation in _operations(state.matrix[:, j].tolist(), len(work.pivots) - 1, source):
                yield state
                state = RowState(operation.apply(state.matrix), operation)
        state.matrix[:, j] = work.M[:, j]
    work.result()  # refuses an overflow in the last step
    yield state


def _operations(entries: list[Fraction | float], r: int, source: int) -> Iterator[RowOperation]:
    """What `clear_column` did to these entries, leaving out whatever changed nothing."""
    if source != r:
        entries[r], entries[source] = entries[source], entries[r]
        yield RowOperation("swap", r, source)
    if entries[r] != 1:
        yield RowOperation("scale", r, r, 1 / entries[r])
    for i, entry in enumerate(entries):
        if i != r and entry != 0:
            yield RowOperation("add", i, r, -entry)
