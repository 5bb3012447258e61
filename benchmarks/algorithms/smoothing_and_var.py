"""Exponential smoothing and vector autoregression against statsmodels."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from statsmodels.tsa import holtwinters
from statsmodels.tsa.vector_ar import var_model

from benchmarks.case import Case
from mlnotes.timeseries import VAR, ExponentialSmoothing, run_var


def no_worse(our_sse: float, peer_sse: float) -> None:
    assert our_sse <= peer_sse * (1 + 1e-6)


def smoothing(name: str, y: np.ndarray, seasonal: bool, beta: float | None = None) -> Case:
    """Both sides fit the constants alone, from the same start."""
    settings: dict[str, Any]
    settings = dict(trend=True, seasonal="additive", period=12, beta=beta) if seasonal else {}
    start = ExponentialSmoothing(**settings).fit(y[:24]).start_
    known = dict(initialization_method="known", initial_level=start.level)
    if seasonal:
        known |= dict(trend="add", seasonal="add", seasonal_periods=12)
        known |= dict(initial_trend=start.trend, initial_seasonal=start.seasons)
    return Case(
        name,
        lambda: ExponentialSmoothing(**settings).fit(y).sse_,
        "statsmodels",
        lambda: holtwinters.ExponentialSmoothing(y, **known).fit(smoothing_trend=beta).sse,
        no_worse,
    )


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    y = 0.3 * rng.normal(size=n).cumsum() + rng.normal(size=n)
    yield smoothing("single smoothing, fitted", y, seasonal=False)
    y = y + 3 * np.sin(np.arange(n) * np.pi / 6)
    if n <= 1000:
        yield smoothing("Holt-Winters, fitted", y, seasonal=True)
    else:  # a search for all three constants takes each side two seconds
        yield smoothing("Holt-Winters, alpha and gamma fitted", y, seasonal=True, beta=0.01)

    wide = rng.normal(size=(max(n // 10, 400), 100))
    yield Case(
        "VAR(1) of 100 series, at most 2,000 rows",
        lambda: VAR(1).fit(wide).coef_,
        "statsmodels",
        lambda: var_model.VAR(wide).fit(1).coefs,
        partial(assert_allclose, atol=1e-10),
    )
    A = rng.normal(scale=0.1, size=(4, 5, 5))
    Y = run_var(A, np.zeros((4, 5)), rng.normal(size=(n, 5)))
    yield Case(
        "VAR(4) of 5 series, with responses",
        lambda: VAR(4).fit(Y).orthogonal_responses(20),
        "statsmodels",
        lambda: var_model.VAR(Y).fit(4).orth_ma_rep(20),
        partial(assert_allclose, atol=1e-10),
    )
