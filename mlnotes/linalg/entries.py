"""Choosing the arithmetic for row reduction: exact fractions where possible, or else floats."""

import math
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlnotes.core import Floats, check_floats, check_same_order, column_precision

Matrix: TypeAlias = NDArray[Any]  # of Fractions or of floats

MAX_EXACT_SIZE = 40
MAX_EXACT_DIGITS = 1000
MAX_FLOAT_SIZE = 500


def read_system(A: object, b: object = None) -> tuple[Matrix, Floats | None]:
    """A copy of A, or of [A b], and the relative precision of each column, or None if exact."""
    check_same_order(A, b)
    given = [_read(A, "A", ndim=2)] + ([] if b is None else [_read(b, "b", ndim=1)])
    m, n = given[0].shape
    if len(given[-1]) != m:
        raise ValueError(f"A has {m} rows, but b has {len(given[-1])} entries.")
    if any(part.dtype != object for part in given):
        precision = column_precision(A, n) + ([] if b is None else column_precision(b, 1))
        return np.column_stack(given).astype(float, copy=False), np.array(precision)
    if max(m, n) > MAX_EXACT_SIZE:
        raise ValueError(
            f"A is {m} by {n}, and exact work is limited to {MAX_EXACT_SIZE} rows and columns. "
            "Convert it to floats."
        )
    matrix = np.frompyfunc(_fraction, 1, 1)(np.column_stack(given))
    _check_digits(matrix)
    return matrix, None


def identity_like(matrix: Matrix, size: int) -> Matrix:
    """The identity matrix, in the same arithmetic as `matrix`."""
    return np.eye(size, dtype=object) * Fraction(1) if matrix.dtype == object else np.eye(size)


def _read(values: Any, name: str, ndim: int) -> Matrix:
    """An array of objects if every entry is an integer or a fraction, and otherwise of floats."""
    exact = _is_exact(values)
    try:
        # Exact entries are converted here only to be checked, so rounding them does no harm.
        floats = check_floats(np.asanyarray(values, float) if exact else values, name, ndim=ndim)
    except OverflowError:
        raise ValueError(f"{name} has an entry beyond 1e308, which is too large.") from None
    if max(floats.shape) > MAX_FLOAT_SIZE:
        raise ValueError(
            f"{name} has the shape {floats.shape}, and row reduction is limited to "
            f"{MAX_FLOAT_SIZE} rows and columns ({MAX_EXACT_SIZE} if exact). Use scipy.linalg."
        )
    # Left to itself, NumPy would round a list such as [2**63 + 1, -1] to floats.
    return np.asarray(values, dtype=object).reshape(floats.shape) if exact else floats


def _is_exact(values: Any) -> bool:
    if isinstance(values, np.ndarray) and values.dtype != object:
        return values.dtype.kind in "biu"
    return all(isinstance(x, Rational | np.bool_) for x in np.asarray(values, dtype=object).flat)


def _fraction(x: Any) -> Fraction:
    # NumPy's integers would overflow inside a Fraction.
    return (
        Fraction(int(x.numerator), int(x.denominator))
        if isinstance(x, Rational)
        else Fraction(int(x))
    )


def _check_digits(matrix: Matrix) -> None:
    """Every entry met on the way is a ratio of determinants, about as long as the rows together."""
    digits = 0.0
    for row in matrix:
        common = math.lcm(*(x.denominator for x in row))
        digits += math.log10(max(common, int(max(abs(row)) * common)))
        if digits > MAX_EXACT_DIGITS:
            raise ValueError(
                f"Exact work is limited to numbers of {MAX_EXACT_DIGITS} digits, and these entries "
                "could lead to longer ones. Convert them to floats."
            )
