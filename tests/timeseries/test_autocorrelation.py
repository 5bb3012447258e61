import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import toeplitz
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa import stattools

from mlnotes.datasets import load
from mlnotes.timeseries import acf, durbin_levinson, ljung_box, pacf
from mlnotes.timeseries.series import check_series

SUNSPOTS = load("sunspots").sunspots.to_numpy()
COUNTS = np.random.default_rng(0).integers(0, 200, 60)


def partials(gamma):
    return [phi[-1] for phi, _ in list(durbin_levinson(gamma))[1:]]


def test_sunspots_agree_with_statsmodels():
    assert_allclose(acf(SUNSPOTS, 308), stattools.acf(SUNSPOTS, nlags=308, fft=False), atol=1e-14)
    assert_allclose(pacf(SUNSPOTS, 40), stattools.pacf(SUNSPOTS, 40, method="ldb"), atol=1e-12)


@pytest.mark.parametrize("model_df", [0, 3])
def test_ljung_box_agrees_with_statsmodels(model_df):
    expected = acorr_ljungbox(COUNTS, [10], model_df=model_df).iloc[0]
    assert_allclose(ljung_box(COUNTS, 10, model_df=model_df), expected)


@pytest.mark.parametrize(
    ("y", "certified", "rtol"),
    [
        ([10000001, 10000003, 10000002], -0.5, 1e-12),
        ([1000000.2] + [1000000.1, 1000000.3] * 500, -0.999, 1e-8),
        ([10000000.2] + [10000000.1, 10000000.3] * 500, -0.999, 1e-7),
    ],
)
def test_nist_numacc_1_3_and_4(y, certified, rtol):
    assert_allclose(acf(y, 1)[1], certified, rtol=rtol)


def test_the_nile_has_the_yule_walker_fit_that_r_prints():
    *_, (phi, _) = durbin_levinson(acf(load("nile").iloc[:, -1], 2))
    assert_allclose(phi, [0.4081, 0.1812], rtol=0, atol=6e-5)


def test_an_autoregression_cuts_off_and_a_moving_average_does_not():
    assert_allclose(partials([1, 0.5, 0.25, 0.125]), [0.5, 0, 0], atol=1e-15)
    theta, k = 0.5, np.arange(1, 5)
    expected = -((-theta) ** k) * (1 - theta**2) / (1 - theta ** (2 * k + 2))
    assert_allclose(partials([1 + theta**2, theta, 0, 0, 0]), expected)


@pytest.mark.parametrize("seed", range(10))
def test_each_predictor_solves_its_equations(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(size=rng.integers(2, 30)).cumsum()
    gamma = y.var() * acf(y, len(y) - 1)
    assert_allclose(gamma[1:].sum(), -gamma[0] / 2)
    states = list(durbin_levinson(gamma))
    for k, (phi, variance) in enumerate(states):
        assert_allclose(toeplitz(gamma)[:k, :k] @ phi, gamma[1 : k + 1], atol=1e-11)
        assert_allclose(variance, gamma[0] - phi @ gamma[1 : k + 1])
    assert np.all(np.diff([state.variance for state in states]) <= 0)


@pytest.mark.parametrize("function", [acf, pacf, ljung_box])
def test_units_offsets_and_containers_change_nothing(function):
    clean = COUNTS.astype(float)
    expected = function(clean, 8)
    dated = pd.Series(clean, pd.period_range("2000-01", periods=60, freq="M"))
    forms = [clean.tolist(), COUNTS.astype("uint8"), clean.astype("float32"), dated.to_frame()]
    for y in [*forms, clean + 1e9, clean - 1e15, *np.outer([1e-300, 1e-9, 1e9, 1e305], clean)]:
        assert_allclose(function(y, 8), expected, atol=1e-13)
    assert_allclose(function(clean > 99, 8), function(1.0 * (clean > 99), 8))
    assert_array_equal(clean, COUNTS)


def test_lag_zero_alone():
    assert acf([1, 2], 0).tolist() == pacf([1, 2], 0).tolist() == [1]


def test_a_sinusoid_is_predicted_perfectly_from_two_values():
    gamma = np.cos(0.7 * np.arange(4))
    *_, (phi, variance) = durbin_levinson(gamma[:3])
    assert_allclose(phi, [2 * np.cos(0.7), -1])
    assert 0 <= variance < 1e-14
    with pytest.raises(ValueError, match="last 2 .* perfectly"):
        partials(gamma)


def test_a_noiseless_pulse_is_refused_once_rounding_takes_over():
    t = np.linspace(-10, 10, 400)
    with pytest.raises(ValueError, match="perfectly, up to rounding"):
        pacf(t * np.exp(-(t**2)), 20)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: acf([0.1] * 7, 2), "constant"),
        (lambda: acf([0, 0, 0], 1), "constant"),
        (lambda: acf([0.3, 0.1 + 0.2, 0.3], 1), "constant"),
        (lambda: acf([1, np.nan, 2], 1), "missing"),
        (lambda: acf([1, 2, 4], 3), "3 observations, must be at most 2"),
        (lambda: acf([1, 2, 4], 1.5), "whole"),
        (lambda: acf(np.eye(3), 1), "1 dimension"),
        (lambda: acf([1], 0), "at least 2 observations"),
        (lambda: pacf(np.arange(10**5), 50_000), "at most 20000"),
        (lambda: ljung_box(COUNTS, 2, model_df=2), "at least 3"),
        (lambda: partials([0, 0]), "variance"),
        (lambda: partials([1, 0.9, 0]), "No stationary process"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("years", [["2002", "2001", "2000"], ["2000", "2001", "2001"]])
def test_dates_must_run_forwards(years):
    with pytest.raises(ValueError, match="dates of y must increase"):
        check_series(pd.Series([1, 2, 4], pd.to_datetime(years)))


def dates(freq, **options):
    """Without their `freq`, as if read from a file. The clocks change in the first week."""
    return pd.DatetimeIndex(pd.date_range("2021-03-26", periods=60, freq=freq, **options).tolist())


@pytest.mark.parametrize(
    "index",
    [
        *map(dates, ["ms", "h", "D", "B", "W", "28D", "MS", "ME", "BME", "WOM-1FRI", "QE", "YS"]),
        *[dates(freq, tz="Europe/London") for freq in ["h", "D", "B", "MS"]],
        dates("MS") + pd.Timedelta(days=14),
        pd.Index(dates("B").date),
        pd.bdate_range("2021-03-26", periods=60, freq="C", holidays=["2021-04-02"]),
        pd.period_range("2000", periods=60, freq="Q"),
        pd.timedelta_range(0, periods=60, freq="s"),
        pd.RangeIndex(1700, 2000, 5),
    ],
)
def test_a_calendar_passes_until_a_row_goes_missing(index):
    y = pd.Series(COUNTS, index)
    assert_array_equal(check_series(y), COUNTS)
    for row in (1, 30, 58):
        with pytest.raises(ValueError, match="gaps or uneven steps"):
            acf(y.drop(index[row]), 1)


def test_labels_that_are_not_times_are_ignored():
    for labels in (["a", "b", "d"], [7, 0, 2], [5, 5, 5]):
        assert check_series(pd.Series([3, 1, 4], labels)).tolist() == [3, 1, 4]
