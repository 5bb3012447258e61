from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.core import take
from mlnotes.sparsity import (
    CoordinateLasso,
    Lasso,
    SquaredLoss,
    coordinate_descent,
    coordinate_order,
    kkt_violations,
)

SELECTIONS = ["cyclic", "random"]


def sample(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    return X, X[:, :3].sum(axis=1) + rng.normal(size=n)


def objective(X, y, w, alpha):
    return np.mean((y - X @ w) ** 2) / 2 + alpha * np.abs(w).sum()


def test_scikit_learn_accepts_the_estimator():
    check_estimator(CoordinateLasso(), on_skip=None)


@pytest.mark.parametrize("shape", [(60, 8), (15, 30)])
@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_fit_meets_the_kkt_conditions_and_agrees_with_scikit_learn(shape, selection):
    X, y = sample(*shape)
    ours = CoordinateLasso(0.3, tol=1e-10, selection=selection, random_state=0).fit(X, y)
    w, pull = ours.coef_, X.T @ (y - ours.predict(X)) / len(y)
    assert_allclose(pull[w != 0], 0.3 * np.sign(w[w != 0]), rtol=1e-8)
    assert np.all(np.abs(pull[w == 0]) <= 0.3) and not w.all()
    theirs = linear_model.Lasso(0.3, tol=1e-13, max_iter=10**5).fit(X, y)
    assert_allclose([*w, ours.intercept_], [*theirs.coef_, theirs.intercept_], atol=1e-7)


@given(st.integers(0, 2**32), st.sampled_from([3, 9]), st.sampled_from(SELECTIONS))
def test_each_update_minimizes_over_its_own_coordinate(seed, n, selection):
    X, y = sample(n, 5, seed)
    loss, order = SquaredLoss(X, y), list(islice(coordinate_order(5, selection, seed), 8))
    states = list(coordinate_descent(loss, X[0], 0.3, order))
    for j, before, after in zip(order, states[:-1], states[1:], strict=True):
        assert_array_equal(np.delete(before, j), np.delete(after, j))
        assert objective(X, y, after, 0.3) <= objective(X, y, before, 0.3) + 1e-12
        assert kkt_violations(loss, after, 0.3)[j] < 1e-12


def test_the_update_is_a_step_from_the_old_weight():
    loss = SquaredLoss(np.array([[1.0]]), np.array([3.0]))
    assert [w.item() for w in take(coordinate_descent(loss, [1], 0, [0]), 1)] == [1, 3]


def test_violations_by_hand():
    loss = SquaredLoss(2 * np.eye(4), np.array([6.0, 1, 6, -6]))  # pulls at 0: 3, 1/2, 3, -3
    assert_allclose(kkt_violations(loss, np.array([0.0, 0, 2, 1]), 1), [2, 0, 0, 5])


@pytest.mark.parametrize("tol", [0.3, 1e-2, 1e-4])
def test_tol_bounds_the_excess_objective(tol):
    X, y = sample(20, 12)
    w = CoordinateLasso(0.05, tol=tol, fit_intercept=False).fit(X, y).coef_
    best = Lasso(0.05, fit_intercept=False).fit(X, y).coef_
    assert 0 < 1 - objective(X, y, best, 0.05) / objective(X, y, w, 0.05) <= 2 * tol


def test_random_order_is_uniform_seeded_and_with_replacement():
    draws = np.fromiter(coordinate_order(4, "random", 0), int, 8000)
    assert_allclose(np.bincount(draws) / 8000, 0.25, atol=0.02)
    assert np.mean(draws[1:] == draws[:-1]) == pytest.approx(0.25, abs=0.02)
    assert_array_equal(draws[:9], np.fromiter(coordinate_order(4, "random", 0), int, 9))


def test_units_offsets_constants_and_twins():
    X, y = sample(40, 4)
    for design, response, alpha in [
        (X * 1e-9, y * 1e-9, 1e-19),
        (X * 1e9, y * 1e9, 0.1),
        (X * [1e9, 1, 1e-9, 1], y, 0.1),
        (np.c_[X + 1e9, np.full(40, 0.1)], y + 1e9, 0.1),
        (X > 0, y, 0.01),
    ]:
        expected = Lasso(alpha).fit(design, response).coef_
        assert_allclose(CoordinateLasso(alpha).fit(design, response).coef_, expected, rtol=1e-6)
    twins = CoordinateLasso(0.1).fit(np.c_[X, X[:, 0]], y).coef_
    assert twins[0] + twins[4] == pytest.approx(Lasso(0.1).fit(X, y).coef_[0])


def test_a_crawl_along_a_narrow_valley_is_not_taken_for_convergence():
    X, y = sample(40, 2)
    with pytest.warns(ConvergenceWarning, match="highly correlated"):
        model = CoordinateLasso(0.1, fit_intercept=False, max_iter=50).fit(X + 1e4, y + 1e4)
    assert model.n_iter_ == 50


@pytest.mark.parametrize(
    "options", [{"selection": "x"}, {"alpha": 0}, {"tol": -1}, {"max_iter": 0}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        CoordinateLasso(**options).fit(*sample(5, 2))
