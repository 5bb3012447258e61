import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.classification import Categorical, LogisticRegression, logistic_descent
from mlnotes.core import take
from mlnotes.regression import Bernoulli, GLMLoss, Poisson, SeparationWarning, irls

both = pytest.mark.parametrize("K", [2, 3])


def sample(K, n=100, d=3, seed=0, strength=0.7):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, np.argmax(strength * X @ rng.normal(size=(d, K)) + rng.gumbel(size=(n, K)), axis=1)


def unpenalized(X, y, **options):
    return LogisticRegression(C=np.inf, **options).fit(X, y)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("solver", ["newton", "descent"])
@pytest.mark.parametrize(("C", "fit_intercept"), [(0.1, True), (1, False), (np.inf, True)])
def test_it_matches_scikit_learn(K, solver, C, fit_intercept):
    X, y = sample(K)
    y = np.array(["yes", "no", "maybe", "never"])[y]
    options = dict(C=C, fit_intercept=fit_intercept)
    ours = LogisticRegression(solver=solver, **options).fit(X, y)
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10, **options).fit(X, y)
    tolerance = 1e-8 if solver == "newton" else 1e-5
    assert_allclose(ours.coef_, peer.coef_, atol=tolerance)
    assert_allclose(ours.intercept_, peer.intercept_, atol=tolerance)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=tolerance)
    assert_array_equal(ours.predict(X), peer.predict(X))


def test_the_logit_is_the_inverse_of_the_sigmoid():
    assert_allclose([Bernoulli().mean(0.5), Bernoulli().link(0.5)], [0.622, 0], atol=5e-4)


def test_a_coefficient_is_a_log_odds_ratio():
    model = unpenalized(np.repeat([[0], [1]], 5, axis=0), [1, 0, 0, 0, 0, 1, 1, 1, 0, 0])
    assert_allclose([model.intercept_[0], model.coef_[0, 0]], np.log([1 / 4, 6]))


@pytest.mark.parametrize("solve", [irls, logistic_descent])
@pytest.mark.parametrize("seed", range(4))
def test_no_step_raises_the_loss(solve, seed):
    X, y = sample(3, seed=seed)
    for model in [
        GLMLoss(X**3, y == 0, Bernoulli(), penalty=seed),
        GLMLoss(X**3, y == np.arange(3)[:, None], Categorical(3), penalty=seed),
    ]:
        losses = [state.loss for state in take(solve(model), 20)]
        assert np.diff(losses).max() < 1e-12 and losses[-1] < losses[0]


@both
def test_it_warns_exactly_when_a_linear_program_can_separate_the_classes(K):
    verdicts = set()
    for seed in range(30):
        X, y = sample(K, n=25, d=2, seed=seed, strength=3)
        X = X.round() if seed % 2 else X  # ties put points on the boundary
        rows, classes = np.column_stack([np.ones(25), X]), np.eye(K)
        margins = np.array(
            [np.kron(classes[y[i]] - classes[k], rows[i]) for i in range(25) for k in np.unique(y)]
        )
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
        with warnings.catch_warnings(record=True, action="always") as caught:
            unpenalized(X, y)
        assert [w.category for w in caught] == [SeparationWarning] * (best.fun < -1e-6)
        verdicts.add(len(caught))
    assert verdicts == {0, 1}


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_separable_classes_are_still_told_apart(unit):
    X, y = unit * np.array([[1], [2], [3], [4]]), [0, 0, 1, 1]
    with pytest.warns(SeparationWarning, match="separable"):
        assert_array_equal(unpenalized(X, y).predict(X), y)
    with pytest.warns(ConvergenceWarning, match="separable"):
        unpenalized(X, y, solver="descent", max_iter=50)
    model = LogisticRegression().fit(X, y)  # a penalty restores the minimum
    errors = np.array([-1, -1, 1, 1]) * model.predict_proba(X)[range(4), [1, 1, 0, 0]]
    assert_allclose(model.coef_[0], errors @ (X - X.mean()), rtol=1e-6)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_a_distant_point_on_the_right_side_is_not_separation(far):
    X, y = sample(2)
    plain = unpenalized(X, y)
    outlier = far * np.sign(plain.coef_) * [1, 0, 0]
    assert_allclose(unpenalized(np.vstack([X, outlier]), [*y, 1]).coef_, plain.coef_, atol=1e-5)


@both
def test_units_offsets_and_redundant_columns(K):
    X, y = sample(K)
    expected = unpenalized(X, y).predict_proba(X)
    padded = np.column_stack([X, X[:, 0] - X[:, 1], np.full(100, 0.1)])
    for features in [1e-9 * X, 1e9 * X, X * [1e-9, 1, 1e9], X + 1e9, padded, padded + 1e6]:
        assert_allclose(unpenalized(features, y).predict_proba(features), expected, atol=1e-6)


@both
def test_more_features_than_rows(K):
    X, y = sample(K, n=12, d=30)
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, y)
    assert_allclose(LogisticRegression().fit(X, y).coef_, peer.coef_, atol=1e-8)


@both
def test_huge_scores_give_probabilities(K):
    X, y = sample(K)
    assert set(unpenalized(X, y).predict_proba(1e9 * X).ravel()) == {0, 1}


def test_any_coding_of_the_labels_will_do():
    X, y = sample(2)
    X = np.abs(4 * X).round()
    X.flags.writeable = y.flags.writeable = False
    expected = unpenalized(X, y).predict_proba(X)
    for features, labels in [
        (X.tolist(), y.tolist()),
        (X.astype(np.uint8), y.astype(bool)),
        (X.astype(np.float32), 2 * y - 1),
        (pd.DataFrame(X), pd.Series(y).map({0: "a", 1: "b"}).astype("category")),
    ]:
        model = unpenalized(features, labels)
        assert_allclose(model.predict_proba(features), expected)


@pytest.mark.parametrize(
    ("options", "X", "y", "message"),
    [
        ({}, [[0], [1]], ["a", "a"], "one class"),
        ({}, [[0], [np.nan]], [0, 1], "NaN"),
        ({}, [[0], [1]], [0.2, 0.7], "continuous"),
        ({}, pd.DataFrame([0, 1]), pd.Series([0, 1], index=[1, 0]), "different orders"),
        ({}, np.eye(3, 1501), [0, 1, 2], "limit"),
        ({"C": 0}, [[0], [1]], [0, 1], "C must be above 0"),
        ({"solver": "lbfgs"}, [[0], [1]], [0, 1], "solver"),
    ],
)
def test_bad_input_is_named(options, X, y, message):
    with pytest.raises(ValueError, match=message):
        LogisticRegression(**options).fit(X, y)


def test_descent_refuses_a_loss_without_a_greatest_curvature():
    with pytest.raises(ValueError, match="Bernoulli"):
        next(logistic_descent(GLMLoss([[0], [1]], [1, 2], Poisson())))


def test_scikit_learn_accepts_the_estimator():
    check_estimator(LogisticRegression(), on_skip=None)
