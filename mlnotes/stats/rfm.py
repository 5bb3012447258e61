"""Scoring customers by the recency, frequency and monetary value of their purchases."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, check_count, check_floats, same_labels

if TYPE_CHECKING:  # pandas is slow to import, and the rest of this part does without it
    import pandas as pd

__all__ = ["gains_curve", "quantile_scores", "rfm_scores", "rfm_table"]

MOST_BINS = 1_000_000


def rfm_table(purchases: pd.DataFrame, today: str | datetime.date) -> pd.DataFrame:
    """Summarize a log with the columns customer, date and amount, as at the end of `today`.

    Recency is the days since the last purchase, frequency the number of days with a purchase,
    and monetary the mean amount spent on such a day. Later purchases are left out. Dates are
    datetimes, read in their own time zone, or text such as "1997-09-30".

    >>> import pandas as pd
    >>> log = pd.DataFrame({"customer": 7, "date": ["1997-01-01", "1997-01-21"], "amount": [5, 9]})
    >>> rfm_table(log, today="1997-01-31").loc[7].to_dict()
    {'recency': 10.0, 'frequency': 2.0, 'monetary': 7.0}
    """
    import pandas as pd

    _check_columns(purchases, "purchases", ["customer", "date", "amount"])
    if purchases["customer"].isna().any():
        raise ValueError("Some purchases have no customer. Drop them or fill them in.")
    amount = check_floats(purchases["amount"], "amount", ndim=1, at_least=0)
    age = _day_numbers(pd.Series([today]), "today") - _day_numbers(purchases["date"], "date")
    log = pd.DataFrame({"customer": purchases["customer"].array, "age": age, "amount": amount})
    if age.max() < 0:
        raise ValueError(f"No purchase was made on or before {today}.")
    customers = log[age >= 0].groupby("customer", observed=True)
    frequency = customers["age"].nunique()
    monetary = _drop_rounding_error((customers["amount"].sum() / frequency).to_numpy())
    return pd.DataFrame(
        {"recency": customers["age"].min(), "frequency": frequency, "monetary": monetary}
    )


def quantile_scores(values: ArrayLike, bins: int = 5) -> Ints:
    """Scores from 1 to `bins`, by mid-rank, so that equal values score the same.

    >>> quantile_scores([1, 1, 1, 1, 1, 1, 2, 2, 3, 9])
    array([2, 2, 2, 2, 2, 2, 4, 4, 5, 5])
    """
    x = check_floats(values, "values", ndim=1)
    bins = check_count(bins, "bins", at_least=1, at_most=MOST_BINS)
    order = x.argsort()
    ordered = x[order]
    # Each run of equal values lies between two of these places in the order.
    ends = np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]).nonzero()[0]
    below, equal, scores = ends[:-1], ends[1:] - ends[:-1], np.empty_like(order)
    # Whole numbers throughout, so rounding cannot carry a run over an edge.
    scores[order] = (1 + bins * (2 * below + equal) // (2 * len(x))).repeat(equal)
    return scores


def rfm_scores(table: pd.DataFrame, bins: int = 5) -> pd.DataFrame:
    """The scores R, F and M of a table like `rfm_table`'s. Higher is better in each.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"recency": [3, 90], "frequency": [1, 4], "monetary": [20, 20]})
    >>> rfm_scores(table).to_dict("list")
    {'R': [4, 2], 'F': [2, 4], 'M': [3, 3]}
    """
    names = ["recency", "frequency", "monetary"]
    _check_columns(table, "table", names)
    recency, frequency, monetary = (check_floats(table[name], name, ndim=1) for name in names)
    return table[[]].assign(
        R=quantile_scores(-recency, bins),
        F=quantile_scores(frequency, bins),
        M=quantile_scores(_drop_rounding_error(monetary), bins),
    )


def gains_curve(priority: ArrayLike, revenue: ArrayLike) -> tuple[Floats, Floats]:
    """The shares of customers and of revenue reached, from the highest priority down.

    There is one point for each distinct priority, after (0, 0). The straight line between two
    points is what to expect from taking tied customers in a random order.

    >>> gains_curve([2, 1, 1, 1], [6, 0, 4, 0])
    (array([0.  , 0.25, 1.  ]), array([0. , 0.6, 1. ]))
    """
    rank = check_floats(priority, "priority", ndim=1)
    spent = check_floats(revenue, "revenue", ndim=1, at_least=0)
    if len(rank) != len(spent):
        raise ValueError(f"There are {len(rank)} priorities but {len(spent)} revenues.")
    if not same_labels(priority, revenue, axis=0):
        raise ValueError("priority and revenue must list the same customers in the same order.")
    if not spent.any():
        raise ValueError("Every revenue is zero, so there is nothing to take a share of.")
    _, group, sizes = np.unique(-rank, return_inverse=True, return_counts=True)
    reached = np.append(0, sizes).cumsum()
    captured = np.append(0, np.bincount(group, spent / spent.max())).cumsum()
    return reached / reached[-1], captured / captured[-1]


def _drop_rounding_error(amounts: Floats) -> Floats:
    """Keep 13 significant digits, so that 0.1 + 0.2 does not outrank 0.3."""
    return np.array([float(f"{amount:.13g}") for amount in amounts.tolist()])


def _check_columns(table: object, name: str, needed: list[str]) -> None:
    if not set(needed) <= set(getattr(table, "columns", [])):
        raise ValueError(f"{name} must be a DataFrame with the columns {', '.join(needed)}.")


def _day_numbers(dates: pd.Series, name: str) -> Ints:
    import pandas as pd

    if dates.dtype.kind in "biuf":
        raise ValueError(f"{name} holds numbers. Convert them to dates with pandas.to_datetime.")
    try:
        # A fixed format, since 03/04/1997 is in March or April according to where one lives.
        parsed = dates if dates.dtype.kind == "M" else pd.to_datetime(dates, format="ISO8601")
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must hold datetimes of one time zone, or text such as '1997-09-30'. "
            "Convert anything else with pandas.to_datetime."
        ) from None
    if parsed.isna().any():
        raise ValueError(f"{name} has missing values. Drop them or fill them in.")
    return parsed.dt.tz_localize(None).to_numpy().astype("datetime64[D]").astype(np.intp)
