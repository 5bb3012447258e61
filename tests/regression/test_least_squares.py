from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import LinAlgWarning
from sklearn import linear_model
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator
from statsmodels.regression.linear_model import WLS

from mlnotes.core import take
from mlnotes.datasets import load
from mlnotes.regression import (
    LinearRegression,
    batch_descent,
    least_squares,
    leave_one_out_residuals,
    leverage,
    lms,
    residual_sd,
    standard_errors,
)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 19, size=(30, 3)).astype(float)
    y = X @ [2, 0, 1] + rng.integers(0, 7, size=30)
    X.flags.writeable = y.flags.writeable = False
    return X, y


def exact_fit(X, y):
    """The normal equations in rational arithmetic, with the intercept first."""
    A = np.vectorize(Fraction)(np.column_stack([np.ones(len(y)), X, y]))
    M = A[:, :-1].T @ A
    for k in range(len(M)):
        pivot = M[k] / M[k, k]
        M -= np.outer(M[:, k], pivot)
        M[k] = pivot
    return M[:, -1].astype(float)


def test_scikit_learn_accepts_the_estimator():
    check_estimator(LinearRegression(), on_skip=None)


def test_longley_has_the_values_that_nist_certifies():
    X = load("longley")
    y = X.pop("employed")
    fit = least_squares(X, y)
    certified = [
        (-3482258.63459582, 890420.383607373),
        (15.0618722713733, 84.9149257747669),
        (-0.035819179292591, 0.0334910077722432),
        (-2.02022980381683, 0.488399681651699),
        (-1.03322686717359, 0.214274163161675),
        (-0.0511041056535807, 0.22607320006937),
        (1829.15146461355, 455.478499142212),
    ]
    found = np.column_stack([[fit.intercept, *fit.coef], standard_errors(fit)])
    assert_allclose(found, certified, rtol=1e-11)
    assert_allclose(residual_sd(fit), 304.854073561965, rtol=1e-11)


def test_wampler2_is_recovered():
    X, w = np.arange(21.0)[:, None] ** np.arange(1, 6), 0.1 ** np.arange(1, 6)
    assert_allclose(least_squares(X, 1 + X @ w).coef, w, rtol=1e-10)


def test_ten_raw_powers_are_all_kept_and_twenty_bring_a_warning():
    x = np.linspace(-8.8, -3.1, 40)  # the range of NIST's Filip
    X, y = x[:, None] ** np.arange(1, 21), np.tanh(2 * x + 12)
    fit = least_squares(X[:, :10], y)
    exact, lengths = exact_fit(X[:, :10], y)[1:], np.linalg.norm(X[:, :10], axis=0)
    # QR bounds the error of the whole vector, with each column scaled to length 1.
    assert np.linalg.norm((fit.coef - exact) * lengths) < 1e-6 * np.linalg.norm(exact * lengths)
    with pytest.warns(LinAlgWarning, match="nearly collinear"):
        least_squares(X, y)


@pytest.mark.parametrize("intercept", [True, False])
def test_weighted_fit_agrees_with_statsmodels_and_ignores_rows_of_no_weight(data, intercept):
    X, y = data
    weights = np.arange(30) / 7
    fit = least_squares(X, y, weights, fit_intercept=intercept)
    design = np.column_stack([np.ones(30), X]) if intercept else X
    peer = WLS(y[1:], design[1:], weights[1:]).fit()
    assert_allclose(fit.coef, peer.params[-3:])
    assert_allclose(standard_errors(fit), peer.bse)
    assert_allclose(fit.rss, peer.ssr)


@pytest.mark.parametrize(("n", "d", "rank"), [(20, 6, 3), (5, 40, 5), (8, 8, 8), (1, 3, 1)])
def test_of_several_solutions_the_shortest_is_given(n, d, rank):
    rng = np.random.default_rng(n)
    X, y = rng.normal(size=(n, rank)) @ rng.normal(size=(rank, d)), rng.normal(size=n)
    X *= 10 ** rng.uniform(-1, 1, d)
    plain = LinearRegression(fit_intercept=False).fit(X, y)
    assert plain.rank_ == rank
    assert_allclose(plain.coef_, np.linalg.pinv(X, 1e-10) @ y, atol=1e-10)
    centred = np.linalg.pinv(X - X.mean(axis=0), 1e-10) @ (y - y.mean())
    assert_allclose(LinearRegression().fit(X, y).coef_, centred, atol=1e-10)


def test_units_offsets_twins_and_constants(data):
    X, y = data
    w = linear_model.LinearRegression().fit(X, y).coef_
    units = np.array([1e9, 1, 1e-9])
    assert_allclose(least_squares(X * units, y).coef * units, w)
    assert_allclose(least_squares(X * 1e-200, y * 1e-200).coef, w)
    assert_allclose(least_squares(X + 1e12, y + 1e12).coef, w)
    crowded = np.column_stack([X * units, X * units, np.full(30, 0.1)])
    assert_allclose(least_squares(crowded, y).coef, [*w / units / 2, *w / units / 2, 0])


def test_columns_that_differ_only_by_rounding_are_collinear(data):
    X, y = data
    celsius = X[:, 0] / 7
    assert least_squares(np.column_stack([celsius, celsius + 1e9]), y).rank == 2
    assert least_squares(scale(np.column_stack([celsius, celsius + 273.15])), y).rank == 2


def test_bad_input_is_named(data):
    X, y = data
    for call, message in [
        (lambda: least_squares(X, y * np.nan), "NaN"),
        (lambda: least_squares(X, y, -y), "at least 0"),
        (lambda: least_squares(X, y, y[1:]), "29 weights"),
        (lambda: least_squares(pd.DataFrame(X), pd.Series(y)[::-1]), "different orders"),
        (lambda: least_squares(X, pd.Series(y), pd.Series(y)[::-1]), "different orders"),
        (lambda: least_squares(X, np.ma.masked_equal(y, y[0])), "masked"),
        (lambda: least_squares(X, y).predict(X[:, :1]), "3 features"),
        (lambda: least_squares(X, y).predict([1, 2, np.nan]), "NaN"),
        (lambda: standard_errors(least_squares(X[:, [0, 0]], y)), "collinear"),
        (lambda: standard_errors(least_squares(X[:4], y[:4])), "no noise"),
        (lambda: leave_one_out_residuals(np.eye(30)[:, 7:8], y), "Row 7 has leverage 1"),
        (lambda: leave_one_out_residuals(X[:3], y[:3]), "leverage 1"),
        (lambda: next(lms(X, y, 0.1, start=[0])), "3 columns"),
        (lambda: take(batch_descent(X, y, 1), 1000), "diverge"),
        (lambda: take(lms(X, y, 1), 1000), "diverge"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_only_an_intercept_takes_the_line_through_the_means():
    X, y = [[1], [2], [3]], [2, 2, 2]
    assert_allclose(LinearRegression().fit(X, y).predict([[2]]), 2)
    assert_allclose(LinearRegression(fit_intercept=False).fit(X, y).predict([[2]]), 12 / 7)


def test_leave_one_out_on_four_points():
    errors = leave_one_out_residuals([[0], [1], [2], [3]], [1, 3, 2, 5])
    assert round(np.mean(errors**2), 4) == 2.2166


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("far", [20, 1e3, 1e9])
def test_leave_one_out_equals_refitting_even_with_a_remote_row(data, far, intercept):
    X, y = data[0].copy(), data[1]
    X[4, 0] = far
    peer = linear_model.LinearRegression(fit_intercept=intercept, tol=1e-14)
    expected = y - cross_val_predict(peer, X, y, cv=LeaveOneOut())
    assert_allclose(leave_one_out_residuals(X, y, fit_intercept=intercept), expected, rtol=1e-5)


def test_leverage_is_the_diagonal_of_the_projection_whatever_the_rank(data):
    design = np.column_stack([np.ones(30), data[0]])
    assert_allclose(leverage(design), np.diag(design @ np.linalg.pinv(design)))


def test_batch_descent_converges_just_below_the_critical_rate_and_not_above(data):
    X, y = scale(data[0]), data[1]
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 30).max()
    path = np.array(take(batch_descent(X, y, 0.95 * limit), 300))
    assert np.all(np.diff(np.linalg.norm(y - path[:50] @ X.T, axis=1)) < 0)
    assert_allclose(path[-1], np.linalg.lstsq(X, y)[0])
    assert np.abs(take(batch_descent(X, y, 1.05 * limit), 300)[-1]).max() > 1e6


def test_the_first_step_is_downhill():
    for method in batch_descent, lms:
        assert_array_equal(take(method([[1]], [1], rate=1), 1), [[0], [1]])


def test_lms_cycles_unless_its_rate_decays():
    assert_allclose(take(lms([[1], [1]], [0, 2], 0.5), 100)[-2:], [[2 / 3], [4 / 3]])
    assert_allclose(take(lms([[1], [1]], [0, 2], 1, decay=1), 100)[-1], 1)


def test_lms_agrees_with_scikit_learn(data):
    peer = linear_model.SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=1e-3, shuffle=False
    )
    assert_allclose(take(lms(*data, 1e-3), 30)[-1], peer.partial_fit(*data).coef_)


@pytest.mark.parametrize("convert", [np.array, list, pd.DataFrame])
def test_integers_that_floats_would_blur_are_refused(convert):
    steps = np.arange(5)
    with pytest.raises(ValueError, match=r"X has integers beyond 2\^53"):
        LinearRegression().fit(convert([[2**60 + 100 * k] for k in range(5)]), steps)
    model = LinearRegression().fit(convert([[2**60 + 2**40 * k] for k in range(5)]), steps)
    assert model.coef_[0] * 2**40 == pytest.approx(1)
