"""Power means against SciPy, and returns against pandas."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.case import Case
from mlnotes import foundations

agree = partial(np.testing.assert_allclose, rtol=1e-12, atol=1e-14)


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    a, w = rng.lognormal(size=(2, n))
    for label, weights in [("", None), (", weighted", w)]:
        for name, exponent in [("gmean", ()), ("hmean", ()), ("pmean", (0.3,)), ("pmean", (2.5,))]:
            yield Case(
                name + "".join(f", p = {p}" for p in exponent) + label,
                partial(getattr(foundations, name), a, *exponent, weights=weights),
                "SciPy",
                partial(getattr(stats, name), a, *exponent, weights=weights),
                agree,
            )
    table = a.reshape(10, -1)
    yield Case(
        f"gmean, 10 by {table.shape[1]}",
        partial(foundations.gmean, table),
        "SciPy",
        partial(stats.gmean, table),
        agree,
    )
    walk = np.exp(rng.normal(scale=0.01, size=n).cumsum())
    prices = pd.Series(walk, pd.date_range("1970-01-01", periods=n))
    yield Case(
        "simple_returns, dated",
        partial(foundations.simple_returns, prices),
        "pandas",
        lambda: prices.sort_index().pct_change().dropna(),
        agree,
    )
    yield Case(
        "log_returns, dated",
        partial(foundations.log_returns, prices),
        "pandas",
        lambda: np.log(prices.sort_index()).diff().dropna(),
        agree,
    )
