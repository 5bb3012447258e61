import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from mlnotes.datasets import load
from mlnotes.sparsity import (
    ElasticNet,
    Lasso,
    SquaredLoss,
    active_set,
    enet_path,
    lasso_path,
    ridge_path,
    soft_threshold,
)

TOY = [[1], [0]], [3, 0]
seeds = st.integers(0, 2**32)


def sample(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    return X, X[:, :3].sum(axis=1) + rng.normal(size=n)


def objective(X, y, w, l1, l2=0):
    return np.mean((y - X @ w) ** 2) / 2 + l1 * np.abs(w).sum() + l2 * w @ w / 2


def assert_kkt(X, y, w, l1, l2=0):
    pull = X.T @ (y - X @ w) / len(y) - l2 * w
    excess = np.where(w == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(w)))
    assert np.all(excess <= 1e-9 * np.linalg.norm(X, axis=0) * np.linalg.norm(y) / len(y))


@pytest.fixture(scope="module")
def diabetes():
    """Centred, with columns of unit length, as in Efron et al. (2004)."""
    table = load("diabetes").to_numpy()
    table = table - table.mean(axis=0)
    return table[:, :-1] / np.linalg.norm(table[:, :-1], axis=0), table[:, -1]


@pytest.mark.parametrize("shape", [(60, 8), (15, 30)])
@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0.05])
def test_fit_and_path_agree_with_scikit_learn(shape, l1_ratio):
    X, y = sample(*shape)
    tight = {"tol": 1e-13, "max_iter": 10**6}
    ours = ElasticNet(0.1, l1_ratio=l1_ratio).fit(X, y)
    theirs = linear_model.ElasticNet(0.1, l1_ratio=l1_ratio, **tight).fit(X, y)
    assert_allclose([*ours.coef_, ours.intercept_], [*theirs.coef_, theirs.intercept_], atol=1e-8)

    alphas, coefs, gaps = enet_path(X, y, l1_ratio=l1_ratio)
    their_alphas, their_coefs, _ = linear_model.enet_path(X, y, l1_ratio=l1_ratio, **tight)
    assert_allclose(alphas, their_alphas)
    assert_allclose(coefs, their_coefs, atol=1e-7)
    assert gaps.max() < 1e-9


@given(seeds, st.sampled_from([0, 0.3]))
def test_the_solver_descends_from_anywhere_to_the_best_of_all_sign_patterns(seed, l2):
    X, y = sample(8, 4, seed)
    start = np.random.default_rng(seed).integers(-3, 4, size=4).astype(float)
    states = list(active_set(SquaredLoss(X, y), start.copy(), 0.2, l2))
    values = [objective(X, y, state.w, 0.2, l2) for state in states]

    best = np.inf
    for signs in map(np.array, product([-1, 0, 1], repeat=4)):
        w, A = np.zeros(4), signs != 0
        system = X[:, A].T @ X[:, A] / 8 + l2 * np.eye(A.sum())
        w[A] = np.linalg.solve(system, X[:, A].T @ y / 8 - 0.2 * signs[A])
        best = min(best, objective(X, y, w, 0.2, l2))
    assert_array_equal(states[0].w, start)
    assert np.all(np.diff(values) < 1e-14)
    assert values[-1] == pytest.approx(best, rel=1e-12)


@settings(max_examples=200)
@given(
    seeds,
    st.integers(1, 14),
    st.integers(1, 14),
    st.sampled_from(["ties", "copies", "many copies", "rank 2", "units"]),
    st.sampled_from([1, 0.999, 0.5]),
)
def test_kkt_holds_on_awkward_designs(seed, n, d, kind, l1_ratio):
    rng = np.random.default_rng(seed)
    X, y = sample(n, d, seed)
    X, y = {
        "ties": (np.sign(X.round()), y.round()),
        "copies": (np.hstack([X, -X, 0 * X]), y),
        "many copies": (np.tile(X, 120), y),
        "rank 2": (rng.normal(size=(n, 2)) @ rng.integers(-1, 2, size=(2, d)), y),
        "units": (X * rng.choice([1e-9, 1, 1e9], size=d), y),
    }[kind]
    alphas, coefs, _ = enet_path(X, y, l1_ratio=l1_ratio, alphas=12)
    cold = ElasticNet(alphas[-1], l1_ratio=l1_ratio, fit_intercept=False).fit(X, y).coef_
    for alpha, w in [*zip(alphas, coefs.T, strict=True), (alphas[-1], cold)]:
        assert_kkt(X, y, w, alpha * l1_ratio, alpha * (1 - l1_ratio))


def test_the_diabetes_path_of_efron_and_others(diabetes):
    _, coefs, _ = lasso_path(*diabetes, alphas=[*np.geomspace(3, 1e-3, 2000), 0])
    changes = np.diff((coefs != 0).astype(int)).T
    actions = [changes[k, j] * (j + 1) for k, j in np.argwhere(changes)]
    norms = np.abs(coefs).sum(axis=0)
    assert actions == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1, -7, 7]
    assert norms[-1] == pytest.approx(3460, abs=0.05)
    assert_array_equal(np.flatnonzero(coefs[:, np.searchsorted(norms, 1000)]) + 1, [3, 4, 7, 9])


def test_a_larger_penalty_can_keep_more_features(diabetes):
    counts = [np.count_nonzero(Lasso(a).fit(*diabetes).coef_) for a in (0.001, 0.004, 0.008)]
    assert counts == [10, 9, 10]


def test_tied_features_enter_together():
    """The kind of input in scikit-learn's issue 2746. The columns are orthogonal."""
    X, y = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], [4.5, -0.5, -0.5, -3.5]
    assert_allclose(Lasso(0.25, fit_intercept=False).fit(X, y).coef_, [1.75, 1.75, 0.25], 1e-12)
    alphas, coefs, _ = lasso_path(X, y, alphas=[0.25, 0.5, 0.5, 1, 2, 3])
    assert_allclose(coefs.T, [soft_threshold([2, 2, 0.5], a) for a in alphas], atol=1e-12)


def test_soft_thresholding_is_not_the_answer_for_correlated_columns():
    X = np.linalg.cholesky([[1, 0.6], [0.6, 1]]).T
    assert_allclose(Lasso(0.5, fit_intercept=False).fit(X, X @ [3, 2]).coef_, [2.375, 1.375])


def test_the_conventions_for_alpha():
    assert_allclose(Lasso(0.5, fit_intercept=False).fit(*TOY).coef_, [2])
    assert_allclose(ElasticNet(1, l1_ratio=0.5, fit_intercept=False).fit(*TOY).coef_, [1])
    assert_allclose(ElasticNet(2, l1_ratio=0, fit_intercept=False).fit(*TOY).coef_, [0.6])
    assert_allclose(enet_path(*TOY, l1_ratio=0, alphas=[0, 2])[1], [[0.6, 3]])


def test_copies_share_the_weight_equally_only_in_the_elastic_net():
    X, y = sample(30, 4)
    doubled = np.column_stack([X, X[:, 0]])
    net, lasso = (Model(0.1).fit(doubled, y).coef_ for Model in (ElasticNet, Lasso))
    assert net[0] == pytest.approx(net[4], rel=1e-10) and net[0] > 0
    assert_allclose([lasso[0] + lasso[4], *lasso[1:4]], Lasso(0.1).fit(X, y).coef_, rtol=1e-10)


@pytest.mark.parametrize(("x_unit", "y_unit"), list(product([1e-9, 1e9], repeat=2)))
@pytest.mark.parametrize("shape", [(40, 8), (8, 40)])
def test_a_change_of_units_rescales_the_answer(shape, x_unit, y_unit):
    X, y = sample(*shape)
    w = Lasso(0.05 * x_unit * y_unit).fit(X * x_unit, y * y_unit).coef_
    assert_allclose(w * x_unit / y_unit, Lasso(0.05).fit(X, y).coef_, rtol=1e-9)
    coefs = lasso_path(X * x_unit, y * y_unit)[1]
    assert_allclose(coefs * x_unit / y_unit, lasso_path(X, y)[1], atol=1e-9)


@pytest.mark.parametrize("alpha", [0, 1e-25])
def test_a_vanishing_penalty_gives_least_squares_in_mixed_units(alpha):
    X, y = sample(30, 3)
    units = np.array([1e-9, 1, 1e9])
    expected = linear_model.LinearRegression().fit(X, y).coef_
    assert_allclose(Lasso(alpha).fit(X * units, y).coef_ * units, expected, rtol=1e-10)


@pytest.mark.parametrize("l1_ratio", [1, 0.01, 0])
def test_wide_data_need_no_d_by_d_matrix(l1_ratio):
    X, y = sample(100, 20_000)
    tracemalloc.start()
    w = ElasticNet(0.2, l1_ratio=l1_ratio, fit_intercept=False).fit(X, y).coef_
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_kkt(X, y, w, 0.2 * l1_ratio, 0.2 * (1 - l1_ratio))
    assert peak < 4 * X.nbytes


@pytest.mark.parametrize("l1_ratio", [1, 0.5])
def test_stopping_early_warns_and_the_gap_bounds_the_damage(l1_ratio):
    X, y = sample(20, 50)
    options = {"alpha": 0.05, "l1_ratio": l1_ratio, "fit_intercept": False}
    with pytest.warns(ConvergenceWarning, match="max_iter = 3"):
        early = ElasticNet(**options, max_iter=3).fit(X, y)
    l1, l2 = 0.05 * l1_ratio, 0.05 * (1 - l1_ratio)
    value = objective(X, y, early.coef_, l1, l2)
    best = objective(X, y, ElasticNet(**options).fit(X, y).coef_, l1, l2)

    # The elastic net is a lasso with d extra rows, and its dual point is a scaled residual.
    rows, target = np.vstack([X, np.sqrt(20 * l2) * np.eye(50)]), np.append(y, np.zeros(50))
    point = target - rows @ early.coef_
    point *= 20 * l1 / np.abs(rows.T @ point).max()
    assert early.dual_gap_ == pytest.approx(value - (point @ target - point @ point / 2) / 20)
    assert 0 < value - best <= early.dual_gap_


def test_a_penalty_lost_to_rounding_warns_if_it_matters():
    X, y = sample(10, 30)
    with pytest.warns(ConvergenceWarning, match="lost to rounding"):
        Lasso(1).fit(X * 1e9, y * 1e9)
    with pytest.warns(ConvergenceWarning, match="Centre and standardize"):
        lasso_path(X[:, :4] + 1e9, y + 1e9, alphas=[0.1])


@pytest.mark.parametrize("shape", [(60, 3), (400, 10), (30, 80)])
def test_the_elastic_net_shares_equally_between_twins_in_any_units_or_warns(shape):
    X = np.random.default_rng(0).normal(size=shape)
    y, X[:, -1] = 3 * X[:, 0] + X[:, 1] + X[:, -1], X[:, 0]
    for unit in (1, 1e2, 1e4):
        w = ElasticNet(0.1).fit(X * unit, y).coef_
        assert w[0] == pytest.approx(w[-1], rel=1e-4, abs=0) and w[0] > 0
    for unit in (1e6, 1e7, 1e9):
        with pytest.warns(ConvergenceWarning, match="lost to rounding"):
            ElasticNet(0.1).fit(X * unit, y)
    ElasticNet(0.1).fit(X[:, :2] * 1e7, y)  # without twins, there is nothing to warn of


def test_the_lasso_beats_ridge_only_if_the_truth_is_sparse():
    rng, errors = np.random.default_rng(0), np.zeros((2, 2))
    for _, (row, w) in product(range(50), enumerate([np.eye(60)[0], np.full(60, 60**-0.5)])):
        X = rng.normal(size=(30, 60))
        y = X @ w + 0.5 * rng.normal(size=30)
        paths = lasso_path(X, y, alphas=30)[1], ridge_path(X, y, np.geomspace(0.01, 1000, 30))
        errors[row] += [((path.T - w) ** 2).sum(axis=1).min() / 50 for path in paths]
    # The means of 600 runs. A mean of 50 has a standard error of at most 0.013.
    assert_allclose(errors, [[0.054, 0.64], [0.89, 0.64]], atol=0.04)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: enet_path(*TOY, l1_ratio=0), "give alphas as a list"),
        (lambda: enet_path(*TOY, l1_ratio=2), "l1_ratio must be at most 1"),
        (lambda: lasso_path(*TOY, alphas=[]), "alphas is empty"),
        (lambda: lasso_path(*TOY, alphas=[np.nan]), "alphas has missing values"),
        (lambda: Lasso().fit([[1], [2]], [1, None]), "y has missing values"),
        (lambda: lasso_path(*TOY, eps=0), "eps must be above 0"),
        (lambda: lasso_path([[1], [2]], [1, 2, 3]), "inconsistent numbers of samples"),
        (lambda: Lasso(max_iter=0).fit(*TOY), "max_iter must be at least 1"),
        (lambda: soft_threshold([1], -1), "threshold must be at least 0"),
        (lambda: soft_threshold([np.nan], 1), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_feature_whose_pull_ties_with_the_bound_gets_an_exact_zero():
    rng = np.random.default_rng(0)
    steps = np.tri(40)[:, 1:]  # equal neighbours in y give tied pulls
    for _ in range(20):
        y = rng.integers(3, size=40) + np.repeat([0, 3], 20)
        _, path, _ = lasso_path(steps - steps.mean(axis=0), y - y.mean(), alphas=20)
        for w in (path, Lasso(alpha=0.03).fit(steps, y).coef_):
            assert np.abs(w[w != 0]).min() > 1e-6
