"""Returns on an investment, and the rates that state them by the year.

Values run down the rows, with a column for each asset. A pandas object that is indexed by dates is
put in order of date. Anything else is read oldest first, and an index of numbers must rise to
confirm it. Results keep pandas labels.
"""

import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number

__all__ = ["cagr", "effective_rate", "log_returns", "nominal_rate", "simple_returns"]

Labelled: TypeAlias = Floats | pd.Series | pd.DataFrame


def simple_returns(values: ArrayLike) -> Labelled:
    """R_t = (V_t - V_{t-1}) / V_{t-1}, labelled by the end of each period.

    >>> simple_returns([100, 150, 75])
    array([ 0.5, -0.5])
    """
    V, table = _history(values)
    return _label((V[1:] - V[:-1]) / V[:-1], table)


def log_returns(values: ArrayLike) -> Labelled:
    """log(V_t / V_{t-1}), labelled by the end of each period. A total loss gives -inf.

    >>> log_returns([100, 110, 100]).round(4)
    array([ 0.0953, -0.0953])
    """
    V, table = _history(values)
    return _label(_log_ratio(V[1:], V[:-1]), table)


def cagr(values: ArrayLike, years: float | None = None) -> Labelled | float:
    """The steady yearly return that leads from the first value to the last.

    `years` is the time between those two. Leave it out if dates give it.

    >>> round(cagr([100, 150, 121], years=2), 4)
    0.1
    """
    V, table = _history(values)
    T = _years_spanned(table) if years is None else check_number(years, "years", above=0)
    growth = np.expm1(_log_ratio(V[-1], V[0]) / T)
    if isinstance(table, pd.DataFrame):
        return pd.Series(growth, table.columns)
    return _label(growth, None)


def effective_rate(apr: ArrayLike, m: float) -> Labelled | float:
    """(1 + apr/m)^m - 1: a year's growth at a nominal rate compounded m times.

    Rates are fractions, so 12% is 0.12. `m=np.inf` compounds continuously.

    >>> round(effective_rate(0.12, 12), 4)
    0.1268
    """
    m = _check_frequency(m)
    rate = check_floats(apr, "apr", above=-m)
    log_growth = rate if m == math.inf else m * np.log1p(rate / m)
    return _label(np.expm1(log_growth), apr)


def nominal_rate(effective: ArrayLike, m: float) -> Labelled | float:
    """The APR that gives this effective rate when it is compounded m times a year.

    >>> round(nominal_rate(0.21, 2), 4)
    0.2
    """
    m = _check_frequency(m)
    log_growth = np.log1p(check_floats(effective, "effective", above=-1))
    return _label(log_growth if m == math.inf else m * np.expm1(log_growth / m), effective)


def _check_frequency(m: float) -> float:
    if np.array_equal(m, math.inf):
        return math.inf
    return check_number(m, "m, the compoundings a year,", above=0)


def _log_ratio(new: Floats, old: Floats) -> Floats:
    """log(new / old), keeping its digits for a tiny change and for a near-total loss."""
    change = new - old
    with np.errstate(divide="ignore"):
        return np.sign(change) * np.log1p(np.abs(change) / np.minimum(new, old))


def _history(values: Any) -> tuple[Floats, Any]:
    """The checked values, oldest first, as an array and in the form that they came in."""
    if isinstance(values, pd.Series | pd.DataFrame):
        dates = _dates(values.index)
        if dates is not None:
            values = values if dates.is_monotonic_increasing else values.iloc[dates.argsort()]
        elif not (values.index.is_monotonic_increasing and values.index.is_unique):
            # Sorting would be right for years, but wrong for row numbers left by an earlier sort.
            raise ValueError(
                "The index does not rise from row to row, so the order in time is unknown. If it "
                "holds years, use .sort_index(). If the rows are already oldest first, use "
                ".reset_index(drop=True)."
            )
    plain = isinstance(values, pd.Series) and values.dtype == float  # NumPy is slow to unwrap it
    V = check_floats(values.to_numpy() if plain else values, "values", at_least=0)
    if V.ndim not in (1, 2) or len(V) < 2:
        raise ValueError(f"values must be a list or table of two or more rows, not {V.shape}.")
    if np.count_nonzero(V[:-1]) < V[:-1].size:
        raise ValueError("Only the last value may be zero: there is no return on nothing.")
    return V, values


def _dates(index: pd.Index) -> pd.DatetimeIndex | None:
    """The dates that an index holds, if it holds any."""
    if isinstance(index, pd.MultiIndex):
        raise ValueError("The index has several levels. Unstack it to a column for each asset.")
    if isinstance(index, pd.CategoricalIndex):
        index = pd.Index(index.to_list())
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if index.inferred_type not in ("datetime64", "datetime", "date", "string"):
        return None
    try:
        plain = isinstance(index, pd.DatetimeIndex) and index.tz is None
        dates = index if plain else pd.to_datetime(index, format="ISO8601", utc=True, cache=False)
    except ValueError:
        raise ValueError(
            "The index holds text that is not of the form 1998-07-31, so its order is unknown. "
            "Convert it with pd.to_datetime, or pass the values alone, oldest first."
        ) from None
    if dates.hasnans or not dates.is_unique:
        raise ValueError("The index has missing or repeated dates.")
    return dates


def _years_spanned(table: Any) -> float:
    """Whole years up to the latest anniversary of the start, plus the share of the next."""
    dates = _dates(table.index) if isinstance(table, pd.Series | pd.DataFrame) else None
    if dates is None:
        raise ValueError("Give years, or pass a Series or DataFrame that is indexed by dates.")
    start, end = dates[0], dates[-1]
    whole = end.year - start.year
    if start + pd.DateOffset(years=whole) > end:
        whole -= 1
    before, after = (start + pd.DateOffset(years=k) for k in (whole, whole + 1))
    return whole + (end - before) / (after - before)


def _label(result: Floats, like: Any) -> Any:
    """`result` under the labels of the last rows of `like`, if that has labels."""
    if isinstance(like, pd.Series):
        return pd.Series(result, like.index[-len(result) :], name=like.name, copy=False)
    if isinstance(like, pd.DataFrame):
        return pd.DataFrame(result, like.index[-len(result) :], like.columns, copy=False)
    return result if result.ndim else float(result)
