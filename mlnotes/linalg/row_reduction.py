"""Gauss-Jordan elimination, and the elementary row operations that it is made of."""

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from mlnotes.core import Floats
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


class Sweep(NamedTuple):
    """The work on one column."""

    entries: Matrix  # the column as it was found
    source: int | None  # the row that supplied its pivot, if it has one
    pivots: tuple[int, ...]  # the pivot columns so far
    result: Matrix  # the column afterwards


def clear_column(M: Matrix, r: int, j: int, source: int) -> None:
    """Turn column j into a 1 in row r and zeros elsewhere, using the pivot in row `source`."""
    M[r], M[source] = M[source], M[r].copy()  # swap
    pivot_row = M[r] / M[r, j]  # scale
    subtract_outer(M, M[:, j], pivot_row)  # from each row i, take M[i, j] times the pivot row
    M[r] = pivot_row


def gauss_jordan(M: Matrix, precision: Floats | None) -> Iterator[Sweep]:
    """Turn M = [A I] into [EA E] in place, one column of A at a time. No precision means exact."""
    n = M.shape[1] - len(M)
    rounding = None if precision is None else Rounding(M[:, :n], precision)
    pivots: list[int] = []
    for j in range(n):
        r, source = len(pivots), None
        with np.errstate(all="ignore"):  # overflow is caught below
            if rounding:
                M[:, j] = _finite(rounding.without_noise(M, j, r))
            entries = M[:, j].copy()
            if len(candidates := entries[r:].nonzero()[0]):
                # In exact work, any non-zero entry will do.
                source = (
                    rounding.choose_pivot(entries, j, r) if rounding else r + int(candidates[0])
                )
                clear_column(M, r, j, source)
                pivots.append(j)
        yield Sweep(entries, source, tuple(pivots), M[:, j].copy())
    if rounding:
        _finite(M)


def reduce_fully(A: Matrix, precision: Floats | None) -> tuple[Matrix, tuple[int, ...]]:
    """[EA E], where EA is the reduced form, and its pivots. The arguments are `read_system`'s."""
    M = _beside_identity(A)
    last = deque(gauss_jordan(M, precision), maxlen=1)[0]
    return M + 0, last.pivots  # adding zero turns -0.0 into 0.0


def _beside_identity(A: Matrix) -> Matrix:
    return np.ascontiguousarray(np.hstack([A, identity_like(A, len(A))]))


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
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
    state = RowState(A.copy(), None)
    for j, sweep in enumerate(gauss_jordan(_beside_identity(A), precision)):
        state.matrix[:, j] = sweep.entries
        for operation in _operations(sweep):
            yield state
            state = RowState(operation.apply(state.matrix), operation)
        state.matrix[:, j] = sweep.result
    yield state


def _operations(sweep: Sweep) -> Iterator[RowOperation]:
    """What `clear_column` did, one row at a time, leaving out whatever changed nothing."""
    if sweep.source is None:
        return
    r, entries = len(sweep.pivots) - 1, sweep.entries.tolist()
    if sweep.source != r:
        entries[r], entries[sweep.source] = entries[sweep.source], entries[r]
        yield RowOperation("swap", r, sweep.source)
    if entries[r] != 1:
        yield RowOperation("scale", r, r, 1 / entries[r])
    for i, entry in enumerate(entries):
        if i != r and entry != 0:
            yield RowOperation("add", i, r, -entry)
