import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.datasets import macrodata
from statsmodels.tsa.vector_ar import var_model

from mlnotes.datasets import load
from mlnotes.timeseries import VAR, companion, impulse_responses, run_var

Y = load("us_macro")[["inflation", "unemployment", "interest"]].to_numpy()


def test_the_data_equal_statsmodels_copy():
    names = ["year", "quarter", "realgdp", "realcons", "realinv", "infl", "unemp", "tbilrate"]
    assert_allclose(load("us_macro"), macrodata.load_pandas().data[names][1:])


@pytest.mark.parametrize("p", [1, 2, 5])
def test_everything_agrees_with_statsmodels(p):
    ours, peer = VAR(p).fit(Y), var_model.VAR(Y).fit(p)
    for got, expected in [
        (ours.coef_, peer.coefs),
        (ours.intercept_, peer.intercept),
        (ours.residuals_, peer.resid),
        (ours.covariance_, peer.sigma_u),
        ([ours.aic_, ours.bic_], [peer.aic, peer.bic]),
        (ours.radius_, 1 / np.abs(peer.roots).min()),
        (impulse_responses(ours.coef_, 9), peer.ma_rep(9)),
        (ours.orthogonal_responses(9), peer.orth_ma_rep(9)),
        ([ours.forecast(7), *ours.forecast_interval(7, 0.8)], peer.forecast_interval(Y, 7, 0.2)),
    ]:
        assert_allclose(got, expected, atol=1e-9)


@pytest.mark.parametrize("p, d", [(1, 1), (1, 3), (3, 1), (4, 2)])
def test_responses_are_corners_of_powers_of_the_companion(p, d):
    A = np.random.default_rng(p).normal(scale=0.4, size=(p, d, d))
    powers = [np.linalg.matrix_power(companion(A), h)[:d, :d] for h in range(7)]
    assert_allclose(impulse_responses(A, 6), powers, atol=1e-12)


def test_the_residuals_rebuild_the_series():
    model = VAR(3).fit(Y)
    assert_allclose(run_var(model.coef_, Y[:3], model.intercept_ + model.residuals_), Y[3:])


def test_the_intercept_is_not_the_mean():
    assert run_var([[[0.5]]], [[0]], np.ones((60, 1)))[-1] == pytest.approx(2)


def test_one_series_is_an_ordinary_regression_on_its_past():
    model = VAR().fit(Y[:, :1])
    expected = np.polyfit(Y[:-1, 0], Y[1:, 0], 1)
    assert_allclose([model.coef_.item(), model.intercept_.item()], expected)


def test_units_offsets_and_containers_do_not_matter():
    plain, units = VAR(2).fit(Y), np.array([1e-9, 1, 1e9])
    scaled = VAR(2).fit(Y * units)
    assert_allclose(np.divide(scaled.forecast_interval(5), units), plain.forecast_interval(5))
    assert scaled.radius_ == pytest.approx(plain.radius_)
    assert_allclose(VAR(2).fit(Y + 1e9).forecast(5) - 1e9, plain.forecast(5), atol=1e-4)
    whole = (Y + 10).round()
    for form in whole.tolist(), whole.astype(np.uint8), whole.astype("f4"), pd.DataFrame(whole):
        assert_allclose(VAR(2).fit(form).coef_, VAR(2).fit(whole).coef_)


def test_the_intervals_of_an_explosive_fit_do_not_overflow_before_its_forecasts():
    model = VAR().fit(1.1 ** np.arange(50)[:, None] + Y[:50, :1])
    assert np.isfinite(model.forecast_interval(5000)).all() and model.forecast(5000)[-1] > 1e160


def test_it_keeps_its_own_copy_pickles_and_ends_a_pipeline():
    mine = np.asfortranarray(Y).copy("F")
    model = VAR(2).fit(mine)
    assert np.array_equal(mine, Y)
    mine[:] = 0
    pipeline = make_pipeline(StandardScaler(), clone(model)).fit(Y)
    scaler, piped = pickle.loads(pickle.dumps(pipeline))
    assert_allclose(scaler.inverse_transform(piped.forecast(4)), model.forecast(4))
    with pytest.raises(NotFittedError):
        clone(model).forecast()


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: VAR().fit(np.c_[Y, np.full(len(Y), 0.1)]), "constant"),
        (lambda: VAR().fit(np.c_[Y, np.zeros(len(Y))]), "constant"),
        (lambda: VAR().fit(np.c_[Y, Y.sum(axis=1) + 1e9]), "linear function"),
        (lambda: VAR().fit(np.c_[Y[1:], Y[:-1, 0]]), "linear function"),
        (lambda: VAR().fit(np.c_[Y, Y.sum(axis=1)].astype("f4")), "linear function"),
        (lambda: VAR().fit(pd.DataFrame(Y).assign(all=np.float32(Y.sum(1)))), "linear function"),
        (lambda: VAR(2).fit(Y[:11]), "more than 11 rows"),
        (lambda: VAR().fit(Y.T), "rows"),
        (lambda: VAR(1000).fit(Y), "exceeds"),
        (lambda: VAR().fit(Y, Y[:, 0]), "no separate target"),
        (lambda: VAR(0).fit(Y), "order"),
        (lambda: VAR().fit(Y[:, 0]), "dimension"),
        (lambda: VAR().fit(Y * 1e200), "size"),
        (lambda: VAR().fit(np.where(Y > 14, np.nan, Y)), "NaN"),
        (lambda: VAR().fit(pd.DataFrame(Y, pd.date_range("2000", periods=202))[::-1]), "dates"),
        (lambda: VAR().fit(Y).forecast_interval(2, 95), "level"),
        (lambda: impulse_responses([[[2]]], 2000), "explosive"),
        (lambda: companion(np.ones((1, 2, 3))), "square"),
        (lambda: run_var(np.ones((2, 3, 3)), Y[:1], Y), "2 or more rows"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_dropped_row_is_refused():
    with pytest.raises(ValueError, match="gaps"):
        VAR(1).fit(load("us_macro")[["inflation", "interest"]].drop(index=50))


def test_many_lags_of_single_precision_levels_are_not_mistaken_for_dependence():
    walks = np.random.default_rng(0).normal(size=(400, 10)).cumsum(axis=0)
    levels = (1e4 + walks / 10).astype("f4")
    np.testing.assert_allclose(VAR(12).fit(levels).coef_, VAR(12).fit(levels.astype(float)).coef_)
