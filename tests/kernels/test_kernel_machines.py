import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn import linear_model
from sklearn.datasets import load_iris, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.kernels import KernelMachineClassifier, KernelMachineRegressor, l1_logistic

X, LABELS = make_moons(80, noise=0.25, random_state=0)
Y = np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng(0).normal(scale=0.1, size=80)


@pytest.mark.parametrize(
    "model",
    [
        KernelMachineRegressor(),
        KernelMachineClassifier(10),
        KernelMachineClassifier(10, penalty="l1", alpha=0.01),
    ],
)
def test_estimator_checks(model):
    check_estimator(model, on_skip=None)


def test_l2_fits_match_scikit_learn():
    model = KernelMachineRegressor(10, gamma=2, alpha=0.01).fit(X, Y)
    Phi = rbf_kernel(X, model.centroids_, gamma=2)
    np.testing.assert_allclose(model.predict(X), linear_model.Ridge(0.8).fit(Phi, Y).predict(Phi))
    for y in LABELS, np.digitize(Y, [0, 1]):
        ours = KernelMachineClassifier(model.centroids_, gamma=2, alpha=0.01).fit(X, y)
        peer = linear_model.LogisticRegression(C=1 / 0.8, tol=1e-10).fit(Phi, y)
        np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(Phi), atol=1e-6)


def test_l1_regression_matches_scikit_learn():
    model = KernelMachineRegressor("all", gamma=3, penalty="l1", alpha=0.02).fit(X, Y)
    Phi = rbf_kernel(X, gamma=3)
    peer = linear_model.Lasso(0.02, tol=1e-12, max_iter=100_000).fit(Phi, Y)
    np.testing.assert_allclose(model.predict(X), peer.predict(Phi), atol=1e-6)
    assert len(model.centroids_) == np.count_nonzero(peer.coef_) < 20


@pytest.mark.parametrize("alpha", [0.1, 0.01, 0.001])
def test_l1_logistic_descends_to_the_minimum(alpha):
    Phi = rbf_kernel(X, X[:15], gamma=2)
    both = np.c_[np.ones(80), Phi, -Phi]  # w is the difference of two non-negative vectors
    price = np.r_[0, np.full(30, alpha)]

    def objective(v):
        f = both @ v
        value = np.mean(np.logaddexp(0, f) - LABELS * f) + price @ v
        return value, (expit(f) - LABELS) @ both / 80 + price

    bounds = [(None, None)] + [(0, None)] * 30
    peer = minimize(objective, np.zeros(31), jac=True, bounds=bounds, tol=1e-14)
    states = list(l1_logistic(Phi, LABELS, alpha))
    assert np.all(np.diff([state.objective for state in states]) < 1e-10)
    assert states[-1].objective == pytest.approx(peer.fun, abs=1e-9)
    np.testing.assert_allclose(Phi @ states[-1].w + states[-1].b, both @ peer.x, atol=1e-3)


def test_l1_logistic_warns_at_its_cap():
    with pytest.warns(ConvergenceWarning, match="1 Newton steps"):
        list(l1_logistic(X, LABELS, 0.001, max_iter=1))


@pytest.mark.parametrize("Model", [KernelMachineRegressor, KernelMachineClassifier])
def test_kkt_holds_for_candidates_beyond_one_batch(Model):
    data, y = make_moons(700, noise=0.25, random_state=1)
    model = Model("all", gamma=2, penalty="l1", alpha=0.003).fit(data, y)
    fit = (
        model.predict(data) if Model is KernelMachineRegressor else model.predict_proba(data)[:, 1]
    )
    assert np.abs(rbf_kernel(data, gamma=2) @ (y - fit) / 700).max() < 0.003 * 1.0002
    pulls = rbf_kernel(model.centroids_, data, gamma=2) @ (y - fit) / 700
    np.testing.assert_allclose(pulls, 0.003 * np.sign(model.coef_).ravel(), rtol=1e-4)


def test_three_classes_against_the_rest():
    iris = load_iris()
    names = iris.target_names[iris.target]
    model = KernelMachineClassifier("all", penalty="l1", alpha=0.003).fit(iris.data, names)
    assert model.score(iris.data, names) > 0.95 and len(model.centroids_) < 20
    alone = KernelMachineClassifier("all", penalty="l1", alpha=0.003)
    alone.fit(iris.data, names == "versicolor")
    np.testing.assert_allclose(
        model.decision_function(iris.data)[:, 1], alone.decision_function(iris.data), atol=1e-4
    )


def test_no_survivors_leaves_the_base_rate():
    model = KernelMachineClassifier(penalty="l1", alpha=10).fit(X, np.arange(80) < 20)
    assert len(model.centroids_) == 0
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[0.75, 0.25]])
    mean = KernelMachineRegressor(penalty="l1", alpha=10).fit(X, Y).predict(X[:1])
    assert mean == pytest.approx([Y.mean()])


def test_separable_classes_and_a_tiny_penalty():
    data, y = make_moons(60, noise=0.02, random_state=0)
    for penalty in "l1", "l2":
        model = KernelMachineClassifier(penalty=penalty, alpha=1e-8).fit(data, y)
        assert model.score(data, y) == 1


def test_a_kernel_need_not_be_mercer():
    x, y, grid = np.array([[0], [1], [3], [4]]), [1, 5, -2, 0], np.linspace(0, 4, 9)
    model = KernelMachineRegressor("all", kernel=cdist, alpha=1e-10).fit(x, y)
    np.testing.assert_allclose(model.predict(grid[:, None]), np.interp(grid, x[:, 0], y), atol=1e-6)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_offsets_and_constant_columns_change_nothing(penalty, unit, offset):
    moved = np.c_[X * unit + [offset, 0], np.full(80, 0.1)]
    model = KernelMachineRegressor(20, penalty=penalty)
    expected = model.fit(X, Y).predict(X) + offset
    np.testing.assert_allclose(model.fit(moved, Y + offset).predict(moved), expected, 0, 1e-4)


@pytest.mark.parametrize("wild", [[[60, 0]], [[1e12, 0]], [[0, -1e4], [1e9, 0], [1e20, 1e20]]])
@pytest.mark.parametrize("centroids", [20, 100])
def test_wild_rows_leave_the_default_fit_to_the_others(wild, centroids):
    data, y = np.vstack([X, wild]), np.r_[Y, [5] * len(wild)]
    model = KernelMachineRegressor(centroids).fit(data, y)
    clean = KernelMachineRegressor(centroids - len(wild)).fit(X, Y)
    spelt_out = KernelMachineRegressor(
        np.vstack([clean.centroids_, wild]), gamma=clean.kernel_.gamma
    )
    np.testing.assert_allclose(model.predict(data), spelt_out.fit(data, y).predict(data), atol=1e-8)
    assert model.score(X, Y) > clean.score(X, Y) - 0.01


def test_fewer_distinct_rows_than_centroids():
    data = np.repeat([[False], [True]], 10, axis=0)
    model = KernelMachineRegressor(5).fit(data, np.repeat([3, 7], 10).astype(np.uint8))
    assert len(model.centroids_) == 2
    np.testing.assert_allclose(model.predict([[0], [1]]), [3, 7], atol=0.01)


def test_centroids_must_have_the_columns_of_the_data():
    frame, words = pd.DataFrame(X, columns=["a", "b"]), np.array(["up", "down"])[LABELS]
    with pytest.raises(ValueError, match="same columns"):
        KernelMachineClassifier(frame[["b", "a"]]).fit(frame, words)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (dict(centroids=0), "at least 1"),
        (dict(centroids="some"), "a count, 'all'"),
        (dict(centroids=[[1, 2, 3]]), "2 columns"),
        (dict(penalty="l0"), "penalty must be"),
        (dict(alpha=0), "alpha must be above 0"),
        (dict(kernel="poly"), "'rbf' or a function"),
    ],
)
def test_errors_name_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        KernelMachineRegressor(**options).fit(X, Y)
