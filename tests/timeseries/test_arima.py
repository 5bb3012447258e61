import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats
from scipy.signal import lfilter
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from statsmodels.tsa.arima_process import arma_acovf

from mlnotes.datasets import load
from mlnotes.timeseries import ARIMA, ARMA, exact_errors, kalman_filter, profile_likelihood

HORMONE = load("hormone").level.to_numpy()
NILE = load("nile").flow.to_numpy()
AIR = np.log10(load("air_passengers").passengers.to_numpy())


@pytest.mark.parametrize(
    ("ar", "mean", "sigma2", "loglik", "aic"),
    [
        ([0.5739], 2.4133, 0.1975, -29.38, 64.76),
        ([0.6448, -0.0634, -0.2198], 2.3931, 0.1787, -27.09, 64.18),
    ],
)
def test_the_hormone_fits_that_r_prints(ar, mean, sigma2, loglik, aic):
    fit = ARIMA((len(ar), 0, 0)).fit(HORMONE)
    assert_allclose([*fit.ar_, fit.mean_, fit.sigma2_], [*ar, mean, sigma2], atol=2e-4, rtol=2e-4)
    assert_allclose([fit.loglik_, fit.aic_], [loglik, aic], atol=0.006, rtol=0)


def test_the_airline_model_that_r_prints():
    fit = ARIMA((0, 1, 1), seasonal_order=(0, 1, 1, 12)).fit(AIR)
    assert_allclose([*fit.ma_, *fit.seasonal_ma_], [-0.4018, -0.5569], atol=2e-4, rtol=0)
    assert_allclose(fit.sigma2_, 0.0002543, rtol=5e-4)
    assert abs(fit.loglik_ - 353.96) < 0.01 and fit.mean_ == 0


@pytest.mark.parametrize("ar", [[], [0.9], [1.2, -0.5], [0.3, -0.2, 0.1, 0.4]])
@pytest.mark.parametrize("ma", [[], [-1], [2], [0.4, 0.3, -0.5]])
def test_bands_kalman_filter_and_joint_normal_agree(ar, ma):
    process, y = ARMA.of(ar, ma), HORMONE[:15] - 2
    gamma = process.autocovariances(14)
    assert_allclose(gamma, arma_acovf(*process, 15), atol=1e-12)
    run = kalman_filter(y, *process.state_space())
    assert_allclose(
        run.log_likelihood, stats.multivariate_normal(cov=linalg.toeplitz(gamma)).logpdf(y)
    )
    errors, sd = exact_errors(y[:, None], process)
    assert_allclose(sd**2, run.innovation_covariances.ravel())
    assert_allclose(errors * sd[:, None], run.innovations, atol=1e-10)


@pytest.mark.parametrize(
    "model",
    [
        ARIMA((2, 0, 1)),
        ARIMA((0, 0, 0)),
        ARIMA((1, 1, 1), drift=True),
        ARIMA((0, 2, 2)),
        ARIMA((1, 0, 0), seasonal_order=(1, 1, 1, 4)),
    ],
)
def test_forecasts_are_conditional_moments(model):
    y, steps = HORMONE[:30], 9
    fit = model.fit(y)
    D = np.diff(np.eye(30 + steps), model.order[1], axis=0)
    D = D[4:] - D[:-4] if model.seasonal_order[1] else D
    C = fit.sigma2_ * linalg.toeplitz(fit.process_.autocovariances(len(D) - 1))
    w = D[:-steps, :30] @ y - fit.mean_
    assert_allclose(fit.loglik_, stats.multivariate_normal(cov=C[:-steps, :-steps]).logpdf(w))
    precision = D.T @ np.linalg.solve(C, D)
    pull = D.T @ np.linalg.solve(C, np.full(len(D), fit.mean_))
    V = np.linalg.inv(precision[30:, 30:])
    mean = V @ (pull[30:] - precision[30:, :30] @ y)
    assert_allclose(fit.forecast(steps), mean)
    assert_allclose(fit.forecast(1), mean[:1])
    limits = stats.norm(mean, np.sqrt(V.diagonal())).interval(0.8)
    assert_allclose(fit.forecast_interval(steps, 0.8), limits, atol=1e-7)


def test_a_conditional_autoregression_is_least_squares():
    X = np.c_[np.ones(46), HORMONE[1:-1], HORMONE[:-2]]
    (c, *ar), (squares,), *_ = np.linalg.lstsq(X, HORMONE[2:])
    fit = ARIMA((2, 0, 0), method="conditional").fit(HORMONE)
    expected = [*ar, c / (1 - sum(ar)), squares / 46]
    assert_allclose([*fit.ar_, fit.mean_, fit.sigma2_], expected, atol=1e-5)


def test_conditional_residuals_follow_the_recursion():
    fit = ARIMA((1, 0, 1), method="conditional").fit(HORMONE)
    y, e = HORMONE - fit.mean_, [0]
    for t in range(1, 48):
        e.append(y[t] - fit.ar_[0] * y[t - 1] - fit.ma_[0] * e[-1])
    assert_allclose(fit.residuals_, e[1:], atol=1e-12)
    assert_allclose(fit.loglik_, stats.norm(0, fit.sigma2_**0.5).logpdf(e[1:]).sum())


def test_the_mean_is_not_the_intercept():
    y = lfilter([1], [1, -0.5], 1 + np.random.default_rng(0).normal(size=20_000))
    fit = ARIMA().fit(y)
    assert_allclose([fit.mean_, *fit.ar_, fit.forecast(99)[-1]], [2, 0.5, 2], atol=0.03)


def test_roots_and_twins():
    explosive = ARMA.of([0.6, 0.6])
    assert round(1 / np.abs(explosive.inverse_roots()).max(), 3) == 0.884
    for method in (explosive.state_space, lambda: ARMA.of([1]).autocovariances(3)):
        with pytest.raises(ValueError, match="unit circle"):
            method()
    twins = ARMA.of(ma=[2]), ARMA.of(ma=[0.5])
    assert_allclose([np.divide(*twin.autocovariances(1)[::-1]) for twin in twins], 0.4)
    assert_allclose(*[profile_likelihood(HORMONE, twin, True, True).loglik for twin in twins])


@pytest.mark.parametrize("seed", range(4))
def test_no_point_of_a_grid_beats_the_fit_to_noise(seed):
    y, grid = np.random.default_rng(seed).normal(size=40), np.linspace(-0.95, 0.95, 12)
    best = max(profile_likelihood(y, ARMA.of(a, b), True, True).loglik for a in grid for b in grid)
    assert ARIMA((1, 0, 1)).fit(y).loglik_ >= best


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets(unit, offset):
    plain, moved = (ARIMA((1, 0, 1)).fit(y) for y in (NILE, NILE * unit + offset))
    assert_allclose(moved.loglik_ + 100 * np.log(unit), plain.loglik_)
    limits = (np.array(moved.forecast_interval(3)) - offset) / unit
    assert_allclose(limits, plain.forecast_interval(3), rtol=1e-5)


def test_containers_clones_and_pickles():
    model = ARIMA((1, 1, 0))
    with pytest.raises(NotFittedError):
        model.forecast()
    own = NILE.astype(float)
    expected = model.fit(own).forecast(3)
    assert (own == NILE).all()
    own[:] = 0
    assert_allclose(pickle.loads(pickle.dumps(model)).forecast(3), expected)
    for y in (list(NILE), NILE.astype(np.uint16), np.float32(NILE), pd.DataFrame(NILE)):
        assert_allclose(clone(model).fit(y).forecast(3), expected)


def test_a_pipeline_passes_the_series_alone():
    pipeline = make_pipeline(FunctionTransformer(np.log), ARIMA()).fit(NILE[:, None])
    assert_allclose(pipeline[-1].forecast(3), ARIMA().fit(np.log(NILE)).forecast(3))
    with pytest.raises(ValueError, match="series alone"):
        ARIMA().fit(np.arange(100), NILE)


def test_doubtful_fits_warn():
    with pytest.warns(ConvergenceWarning, match="still rising"):
        ARIMA((2, 0, 2), max_iter=1).fit(NILE)
    with pytest.warns(ConvergenceWarning, match="edge of stationarity"):
        ARIMA(method="conditional").fit(1.1 ** np.arange(40))


@pytest.mark.parametrize(
    ("model", "y", "cause"),
    [
        (ARIMA(), [1, np.nan, 3, 4, 2], "NaN"),
        (ARIMA(), [0.1] * 9, "constant"),
        (ARIMA((0, 2, 1)), np.arange(30) / 10, "constant"),
        (ARIMA((2, 0, 2)), [1, 3, 2, 5], "need more than 6"),
        (ARIMA((1, 0)), NILE, "order must be"),
        (ARIMA((1, -1, 0)), NILE, "d must be at least 0"),
        (ARIMA((500, 0, 0)), NILE, "at most 120"),
        (ARIMA(seasonal_order=(1, 0, 0, 1)), NILE, "period"),
        (ARIMA(method="css"), NILE, "method"),
        (ARIMA(drift="no"), NILE, "drift"),
    ],
)
def test_bad_input_is_named(model, y, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(y)


def test_a_noiseless_series_is_not_forecast_in_silence():
    with pytest.warns(ConvergenceWarning):
        fit = ARIMA((2, 0, 1)).fit((-1.0) ** np.arange(60))
    with pytest.raises(ValueError, match="edge of stationarity"):
        fit.forecast()


def test_autocovariances_at_very_long_lags():
    gamma = ARMA.of(ar=[0.9999]).autocovariances(100_000)
    assert_allclose(gamma, 0.9999 ** np.arange(100_001) / (1 - 0.9999**2))
