"""The Kalman filter, its smoother and ARIMA against statsmodels."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa.arima import model as peer_arima
from statsmodels.tsa.statespace.kalman_smoother import (
    SMOOTHER_STATE,
    SMOOTHER_STATE_COV,
    KalmanSmoother,
)

from benchmarks.case import Case
from mlnotes.timeseries import ARIMA, ARMA, StateSpace, kalman_filter, kalman_smoother

close = partial(assert_allclose, atol=1e-5)


def kalman_cases(n: int, missing: float = 0, note: str = "") -> Iterator[Case]:
    rng = np.random.default_rng(0)
    y = rng.normal(size=n).cumsum()
    y[rng.random(n) < missing] = np.nan
    F, Q, start = np.array([[1.0, 1], [0, 1]]), np.diag([0.5, 0.1]), (np.zeros(2), np.eye(2))
    model = StateSpace(F, [1, 0], Q, 2)

    def peer() -> Any:
        smoother = KalmanSmoother(
            1,
            2,
            transition=F,
            design=np.eye(1, 2),
            state_cov=Q,
            obs_cov=[[2.0]],
            selection=np.eye(2),
        )
        smoother.bind(y)
        smoother.initialize_known(*start)
        return smoother

    yield Case(
        f"kalman_filter, 2 states{note}",
        lambda: kalman_filter(y, model, start).filtered.mean,
        "statsmodels",
        lambda: peer().filter().filtered_state.T,
        close,
    )
    yield Case(
        "kalman_smoother, 2 states",
        lambda: kalman_smoother(kalman_filter(y, model, start), model).mean,
        "statsmodels",
        lambda: peer().smooth(SMOOTHER_STATE | SMOOTHER_STATE_COV).smoothed_state.T,
        close,
    )


def arima_case(n: int, ar: list[float], ma: list[float]) -> Case:
    y = lfilter(*ARMA.of(ar, ma)[::-1], np.random.default_rng(0).normal(size=n))
    order = (len(ar), 0, len(ma))
    return Case(
        f"ARIMA{order}",
        lambda: ARIMA(order).fit(y).loglik_,
        "statsmodels",
        lambda: peer_arima.ARIMA(y, order=order).fit(cov_type="none", low_memory=True).llf,
        partial(assert_allclose, atol=1e-3),
    )


def cases(n: int) -> Iterator[Case]:
    yield from kalman_cases(n)
    yield next(kalman_cases(n // 10, 0.1, ", n/10 times, a tenth missing"))
    yield arima_case(n, [1.2, -0.5], [])
    yield arima_case(n, [0.7], [0.4])
