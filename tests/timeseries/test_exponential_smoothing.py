import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from statsmodels.tsa import holtwinters

from mlnotes.datasets import load
from mlnotes.timeseries import Components, ExponentialSmoothing, holt_winters, smoothing_estimator
from mlnotes.timeseries.smoothing import additive_errors, differenced, first_guess

AIR = load("air_passengers").passengers.to_numpy()[:60]
SINGLE, HOLT = {}, dict(trend=True)
ADDITIVE = dict(trend=True, seasonal="additive", period=12)
MULTIPLICATIVE = dict(trend=True, seasonal="multiplicative", period=12)
METHODS = [SINGLE, HOLT, ADDITIVE, MULTIPLICATIVE, dict(seasonal="multiplicative", period=12)]


def levels(y, alpha, beta=0):
    return np.array([state.level for state in holt_winters(y, Components(0), alpha, beta)][1:])


def test_single_smoothing_gives_the_table_of_the_nist_handbook():
    """NIST/SEMATECH e-Handbook of Statistical Methods, 6.4.3.1."""
    y = [71, 70, 69, 68, 64, 65, 72, 78, 75, 75, 75, 70]
    model = ExponentialSmoothing(alpha=0.1).fit(y)
    table = [71, 70.9, 70.71, 70.44, 69.8, 69.32, 69.58, 70.43, 70.88, 71.29, 71.67]
    assert_allclose([*model.fitted_[1:], *model.forecast()], [*table, 71.5], atol=0.0051, rtol=0)
    assert model.sse_ / 11 == pytest.approx(19.0, abs=0.05)
    assert_allclose(model.fitted_[1:], model.level_[:-1])


def test_holt_gives_the_constants_and_forecasts_of_the_nist_handbook():
    """NIST/SEMATECH e-Handbook of Statistical Methods, 6.4.3.4."""
    y = [6.4, 5.6, 7.8, 8.8, 11.0, 11.6, 16.7, 15.3, 21.6, 22.4]
    for beta in 1, None:
        model = ExponentialSmoothing(trend=True, beta=beta).fit(y)
        assert (model.alpha_, model.beta_) == pytest.approx((0.3623, 1), abs=1e-4)
        assert_allclose([model.level_[0], model.trend_[0]], [6.4, 0.8])
        one_step = [7.2, 6.8, 7.8, 9.1, 11.4, 13.2, 17.4, 18.9, 23.1]
        assert_allclose(model.fitted_[1:], one_step, atol=0.051, rtol=0)
        assert_allclose(model.forecast(5), [25.8, 28.7, 31.7, 34.6, 37.6], atol=0.051, rtol=0)


def test_a_forecast_of_a_whole_cycle_uses_the_latest_season():
    """The values of R's HoltWinters. statsmodels 0.15 gives 18.621 in place of 20."""
    start = Components(10, seasons=(1, -4, -2, 5))
    *_, last = holt_winters([12, 7, 9, 16, 13, 8, 11, 20], start, 0.5, gamma=0.5)
    assert_allclose(last.forecast(8), [15.33984375, 10.07421875, 12.37890625, 20] * 2, rtol=1e-12)


def test_the_traders_double_average_is_one_case_of_holt():
    once = levels([0, 1, 1, 1], 0.5)
    assert_allclose(2 * once - levels(once, 0.5), [0, 0.75, 1, 1.0625])
    assert_allclose(levels([0, 1, 1, 1], 0.75, 1 / 3), [0, 0.75, 1, 1.0625])
    assert_allclose(levels([0, 1, 1, 1], 0.5, 0.5), [0, 0.5, 0.875, 1.09375])


@pytest.mark.parametrize("method", METHODS)
def test_the_fit_is_as_good_as_statsmodels_and_forecasts_alike(method):
    y = AIR[:55]  # ends in mid-cycle
    ours = ExponentialSmoothing(**method).fit(y)
    trend, seasonal = method.get("trend"), method.get("seasonal")
    peer = holtwinters.ExponentialSmoothing(
        y.astype(float),
        trend="add" if trend else None,
        seasonal=seasonal,
        seasonal_periods=method.get("period"),
        initialization_method="known",
        initial_level=ours.start_.level,
        initial_trend=ours.start_.trend if trend else None,
        initial_seasonal=ours.start_.seasons if seasonal else None,
    )
    same = peer.fit(
        ours.alpha_, smoothing_trend=ours.beta_, smoothing_seasonal=ours.gamma_, optimized=False
    )
    assert_allclose(ours.fitted_, same.fittedvalues)
    assert_allclose(ours.forecast(11), same.forecast(11))
    assert ours.sse_ <= peer.fit(use_brute=False).sse * (1 + 1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_no_random_constants_beat_the_fit(seed):
    rng = np.random.default_rng(seed)
    y = 50 + rng.normal(size=30).cumsum() * seed / 4 + rng.normal(size=30)
    kind = ["additive", "multiplicative"][seed % 2]
    model = ExponentialSmoothing(trend=True, seasonal=kind, period=4).fit(y)
    alpha, beta, share = rng.beta(0.5, 0.5, (3, 5000))
    states = holt_winters(y, model.start_, alpha, beta, share * (1 - alpha))
    assert model.sse_ <= sum(state.error**2 for state in states).min() * (1 + 1e-9)


@pytest.mark.parametrize("kind, join", [("additive", np.add), ("multiplicative", np.multiply)])
def test_a_noiseless_pattern_is_continued(kind, join):
    y = join(np.full(17, 10.0), np.resize([0.5, 1.25, 1.25], 17))
    y += np.arange(17) * (kind == "additive")
    model = ExponentialSmoothing(trend=True, seasonal=kind, period=3).fit(y[:10])
    assert_allclose(model.forecast(7), y[10:])


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_stays_constant(method):
    for alpha in 0.1, None:
        model = ExponentialSmoothing(alpha=alpha, **method).fit([100] * 24)
        assert_allclose([*model.fitted_, *model.forecast(3)], 100)
    assert ExponentialSmoothing().fit([0, 0, 0]).forecast() == 0


def test_an_offset_does_not_matter():
    plain, shifted = (ExponentialSmoothing(**ADDITIVE).fit(AIR + c) for c in (0, 1e9))
    assert_allclose(shifted.forecast(12) - 1e9, plain.forecast(12), atol=0.01)


@pytest.mark.parametrize(
    "dates, period",
    [
        (pd.date_range("1949", periods=26, freq="MS"), 12),
        (pd.period_range("1949", periods=26, freq="M"), 12),
        (pd.bdate_range("1949", periods=26), 5),
    ],
)
def test_dates_are_accepted_unless_a_gap_would_shift_the_seasons(dates, period):
    model = ExponentialSmoothing(seasonal="additive", period=period, alpha=0.3, gamma=0.3)
    y = pd.Series(AIR[:26])
    assert model.fit(y).sse_ == model.fit(y.set_axis(dates)).sse_
    with pytest.raises(ValueError, match="gaps"):
        model.fit(y.set_axis(dates).drop(dates[12]))


def test_a_fixed_gamma_leaves_alpha_the_rest():
    model = ExponentialSmoothing(**ADDITIVE, gamma=0.9).fit(AIR)
    assert model.gamma_ == 0.9 and 0 <= model.alpha_ <= 0.1


def test_it_clones_pickles_and_ends_a_pipeline():
    y = AIR.astype(float)
    model = ExponentialSmoothing(**HOLT).fit(y)
    assert np.array_equal(y, AIR)
    piped = make_pipeline(FunctionTransformer(), clone(model)).fit(y)[-1]
    assert_allclose(pickle.loads(pickle.dumps(piped)).forecast(3), model.forecast(3))
    with pytest.raises(NotFittedError):
        clone(model).forecast()
    with pytest.raises(ValueError, match="steps"):
        model.forecast(0)
    with pytest.raises(ValueError, match="series alone"):
        model.fit(np.arange(60), y)


def test_an_unfinished_search_warns(monkeypatch):
    monkeypatch.setattr(smoothing_estimator, "MOST_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        ExponentialSmoothing(**ADDITIVE).fit(AIR)


@pytest.mark.parametrize(
    "settings, y, cause",
    [
        (SINGLE, [1, np.nan, 2], "NaN"),
        (SINGLE, [1e200, 2e200], "size of y"),
        (SINGLE, pd.Series([1, 2], pd.to_datetime(["2001", "2000"])), "dates"),
        (HOLT, [1, 2, 3], "at least 4"),
        (ADDITIVE, AIR[:23], "at least 24"),
        (MULTIPLICATIVE, AIR - 104, "positive"),
        (MULTIPLICATIVE, 2.0 ** np.arange(24), "reaches 0"),
        (dict(ADDITIVE, alpha=0.3, beta=1, gamma=0.7), np.tile(AIR, 20), "without bound"),
        (dict(ADDITIVE, alpha=0.6, gamma=0.6), AIR, "1 - alpha"),
        (dict(alpha=1.1), AIR, "alpha"),
        (dict(beta=0.1), AIR, "trend=True"),
        (dict(period=12), AIR, "need seasonal"),
        (dict(seasonal="additive"), AIR, "period"),
        (dict(seasonal="mul", period=12), AIR, "seasonal must"),
        (dict(trend="mul"), AIR, "trend must"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, y, cause):
    with pytest.raises(ValueError, match=cause):
        ExponentialSmoothing(**settings).fit(y)


@pytest.mark.parametrize("period", [1, 2, 12])
@pytest.mark.parametrize("trend", [False, True])
def test_the_linear_filter_gives_the_errors_of_the_recursion(period, trend):
    start = first_guess(1.0 * AIR, trend, period, False)
    constants = 0.3, 0.2 * trend, 0.4 * (period > 1)
    expected = [state.error for state in holt_winters(iter(AIR), start, *constants)][1:]
    w = differenced(AIR - start.forecast(60), period, trend)
    errors = additive_errors(w, period, trend, *constants)
    assert_allclose(errors, expected, atol=1e-9)


def test_the_values_of_a_dictionary_are_a_series():
    states = holt_winters({"May": 8, "June": 8}.values(), Components(0), alpha=0.5)
    assert [state.level for state in states] == [0, 4, 6]
