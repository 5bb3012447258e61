"""Checks on the arguments of plain functions, which spare them the import of scikit-learn."""

import math
from itertools import combinations, pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core.types import Floats

NUMBERS = (float, int, Real)  # Real covers the other two, but is slow to test
LARGEST_EXACT = 2.0**53  # past this, floats skip some of the whole numbers
SUM_TOLERANCE = 1e-6  # admits probabilities that were stored in single precision


def check_number(
    value: object,
    name: str,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    below: float = math.inf,
    at_most: float = math.inf,
) -> float:
    """Return `value` as a float if it is a finite number within the bounds."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if not isinstance(value, NUMBERS) or value != value or value in (-math.inf, math.inf):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    try:
        number = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large to hold as a float.") from None
    if above < number < below and at_least <= number <= at_most:
        return number
    rules = {
        f"above {above:g}": number > above,
        f"at least {at_least:g}": number >= at_least,
        f"below {below:g}": number < below,
        f"at most {at_most:g}": number <= at_most,
    }
    broken = next(rule for rule, holds in rules.items() if not holds)
    raise ValueError(f"{name} must be {broken}, not {value}.")


def check_count(value: object, name: str, *, at_least: int = 0, at_most: float = math.inf) -> int:
    """Return `value` as an int if it is a whole number within the bounds."""
    number = check_number(value, name, at_least=at_least, at_most=at_most)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}.")
    return int(value) if isinstance(value, Integral | np.ndarray) else int(number)


def check_floats(
    values: ArrayLike, name: str, *, ndim: int | None = None, **bounds: float
) -> Floats:
    """Return `values` as a non-empty array of finite floats, with bounds as for `check_number`.

    With `ndim=1`, a table of one column counts as a vector. The result may share memory with
    `values`, so never write to it.
    """
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype}")
        array = given.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers, with none missing: {error}.") from None
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(values.mask, np.nan, array)
    if ndim == 1 and array.shape[1:] == (1,):
        array = array[:, 0]
    if ndim is not None and array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), not the shape {array.shape}.")
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    flat = array.ravel("K")
    if not bounds and np.vdot(flat, flat) < LARGEST_EXACT**2:  # the usual case, in one quick pass
        return array
    for extreme in (flat.item(flat.argmin()), flat.item(flat.argmax())):  # quicker than min and max
        if math.isnan(extreme):
            raise ValueError(
                f"{name} has missing values (NaN). Fill them in, or drop them unless order matters."
            )
        check_number(extreme, f"Each value of {name}" if array.ndim else name, **bounds)
        if abs(extreme) >= LARGEST_EXACT:
            check_gaps_kept(values, name)
    return array


def check_distribution(values: ArrayLike, name: str, ndim: int | None = None) -> Floats:
    """A copy of `values` as probabilities, with the rounding error in their sum taken out.

    With `ndim=2` each row is a distribution. Otherwise all the entries together make one.
    """
    p = np.atleast_1d(check_floats(values, name, ndim=ndim, at_least=0))
    totals = p.sum(axis=1 if ndim == 2 else None, keepdims=True)
    worst = totals.item(abs(totals - 1).argmax())
    if abs(worst - 1) > SUM_TOLERANCE:
        subject = f"Each row of {name}" if ndim == 2 else name
        raise ValueError(f"{subject} must sum to 1, not {worst:.7g}. Divide counts by their total.")
    return p / totals


def check_weights(weights: ArrayLike | None, n: int, name: str = "weights") -> Floats:
    """One weight for each of n rows, none negative and not all zero. None gives equal weights."""
    if weights is None:
        return np.ones(n)
    checked = check_floats(weights, name, ndim=1, at_least=0)
    if len(checked) != n:
        raise ValueError(f"X has {n} rows, but there are {len(checked)} weights.")
    if not checked.any():
        raise ValueError("The weights are all zero.")
    return checked


def check_gaps_kept(values: Any, name: str) -> None:
    """Refuse integers so large and so close together that floats would distort their gaps."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return
    table = np.asarray(values.astype(object) if hasattr(values, "iloc") else values, dtype=object)
    whole = sorted({int(value) for value in table.flat if isinstance(value, int | np.integer)})
    if any(
        abs(int(float(b)) - int(float(a)) - (b - a)) > 1e-9 * (b - a) for a, b in pairwise(whole)
    ):
        raise ValueError(
            f"{name} has integers beyond 2^53, and rounding them to floats would change their "
            "differences. Subtract an offset first, or convert them to floats yourself."
        )


def check_unmasked(*arrays: object) -> None:
    """Refuse masked entries, which a conversion to a plain array would bring back into view."""
    if any(isinstance(a, np.ma.MaskedArray) and np.ma.is_masked(a) for a in arrays):
        raise ValueError("The data have masked values. Drop them or fill them in.")


def same_labels(first: object, second: object, axis: int) -> bool:
    """False if both are pandas objects that have the axis, and their labels along it differ."""
    a, b = getattr(first, "axes", []), getattr(second, "axes", [])
    return axis >= min(len(a), len(b)) or bool(a[axis].equals(b[axis]))


def check_same_order(*paired: Any, axis: int = 0) -> None:
    """Rows are paired by position, so refuse pandas objects whose labels pair them otherwise.

    With `axis=-1` it is the columns of each table that are paired, and the entries of a vector.
    """
    for a, b in combinations([each.axes[axis] for each in paired if hasattr(each, "iloc")], 2):
        if not a.equals(b) and len(a) == len(b) and a.isin(b).all() and b.isin(a).all():
            raise ValueError(
                "Two pandas indexes hold the same labels in different orders. "
                "Align them, or pass arrays to pair them by position."
            )


def all_finite(values: Floats) -> bool:
    """Whether nothing has overflowed. On small arrays, counting is quicker than `.all()`."""
    return np.count_nonzero(np.isfinite(values)) == values.size
