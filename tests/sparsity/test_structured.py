import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog, lsq_linear
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.core import take
from mlnotes.sparsity import (
    ElasticNet,
    GroupLasso,
    block_descent,
    block_threshold,
    fused_lasso,
    grid_edges,
)
from mlnotes.sparsity.fusion import edge_differences
from mlnotes.sparsity.group_bases import orthonormalize

GROUPS = np.array([0, 1, 0, 2, 1, 0, 3, 3])


def regression(seed=0, n=40):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 8)) + rng.normal(size=(n, 1))
    return X, X[:, :2] @ [2, -1] + rng.normal(size=n)


def test_block_threshold_keeps_the_direction_or_gives_zero():
    assert_allclose(block_threshold([3, 4], 1), [2.4, 3.2])
    assert_allclose(block_threshold([-3e-200], 1e-200), [-2e-200])
    assert_array_equal(block_threshold([3, 4], 5), 0)
    assert_array_equal(block_threshold([0, 0], 0), 0)


@pytest.mark.parametrize("n", [6, 40])
@pytest.mark.parametrize("alpha", [0.05, 0.3, 5])
def test_group_lasso_meets_its_kkt_conditions(n, alpha):
    X, y = regression(n=n)
    model = GroupLasso(alpha, groups=GROUPS).fit(X, y)
    residual, X = y - model.predict(X), X - X.mean(axis=0)
    assert abs(residual.mean()) < 1e-12
    for g in range(4):
        block, w = X[:, g == GROUPS], model.coef_[g == GROUPS]
        explained = block @ np.linalg.lstsq(block, residual)[0]
        price = alpha * np.sqrt(n * len(w))
        if w.any():
            assert_allclose(explained, price * block @ w / np.linalg.norm(block @ w), atol=1e-7)
        else:
            assert np.linalg.norm(explained) <= price + 1e-7


@pytest.mark.parametrize("seed", range(3))
def test_groups_left_out_of_the_sweeps_on_wide_data_meet_their_conditions(seed):
    rng = np.random.default_rng(seed)
    X = scale(rng.normal(size=(12, 150)) + rng.normal(size=(12, 1)))
    y, groups = X[:, 0] - X[:, 1] + X[:, 2], rng.integers(80, size=150)
    expected = linear_model.Lasso(0.2, tol=1e-13, max_iter=10**5).fit(X, y).coef_
    assert_allclose(GroupLasso(0.2).fit(X, y).coef_, expected, atol=1e-6)
    residual = y - GroupLasso(0.1, groups=groups).fit(X, y).predict(X)
    bases = [np.linalg.qr(X[:, groups == g]).Q for g in np.unique(groups)]
    assert max(np.mean((residual @ Q) ** 2) / 12 for Q in bases) == pytest.approx(0.1**2)


def test_a_first_choice_of_groups_that_crawls_is_widened():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 200)), rng.normal(size=30)
    assert_allclose(GroupLasso(0, max_iter=300).fit(X, y).predict(X), y, atol=1e-7)


def test_no_sweep_raises_the_objective():
    X, y = regression()
    blocks = [X[:, g == GROUPS] @ orthonormalize(X[:, g == GROUPS]) for g in range(4)]
    values = [
        np.mean((y - np.hstack(blocks) @ np.concatenate(w)) ** 2) / 2
        + 0.1 * sum(np.sqrt(len(v) * v @ v) for v in w)
        for w, _ in take(block_descent(blocks, y, 0.1), 10)
    ]
    assert np.all(np.diff(values) < 0)


def test_groups_of_one_are_the_lasso_and_no_penalty_is_least_squares():
    X, y = regression()
    lasso = linear_model.Lasso(0.1, tol=1e-13).fit(scale(X), y)
    assert_allclose(GroupLasso(0.1).fit(scale(X), y).coef_, lasso.coef_, atol=1e-7)
    plain = linear_model.LinearRegression().fit(X, y)
    assert_allclose(GroupLasso(0, groups=GROUPS).fit(X, y).coef_, plain.coef_, atol=1e-7)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_offsets_and_redundant_columns_leave_the_group_fit_alone(unit):
    X, y = regression()
    X = X.round()
    expected = GroupLasso(0.2, groups=GROUPS).fit(X, y).predict(X)
    wider = np.column_stack([X + 1e9, X[:, 0] - X[:, 2], np.full(40, 0.1)])
    wider[:, 1] = X[:, 1] * unit
    model = GroupLasso(0.2 * unit, groups=[*GROUPS, 0, "constant"]).fit(wider, y * unit)
    assert_allclose(model.predict(wider) / unit, expected, atol=1e-5)


def test_the_baseline_of_a_factor_does_not_matter():
    rng = np.random.default_rng(0)
    dummies = pd.get_dummies(rng.choice(list("abc"), 30))
    y = dummies.to_numpy() @ [0, 1, 3] + rng.normal(size=30)
    fits = [
        GroupLasso(0.3, groups=["factor"] * X.shape[1]).fit(X, y).predict(X)
        for X in (dummies, dummies[["a", "b"]], dummies[["b", "c"]])
    ]
    assert np.ptp(fits[0]) > 1
    assert_allclose(fits[1:], [fits[0]] * 2)


def test_group_lasso_is_an_estimator():
    check_estimator(GroupLasso(0.01), on_skip=None)
    _, y = regression()
    assert_allclose(GroupLasso().fit(np.ones((40, 2)), y).predict([[3, 3]]), y.mean())


def test_group_lasso_reports_bad_groups_and_an_unfinished_fit():
    for groups in ([0, 1], [np.nan] * 8):
        with pytest.raises(ValueError, match="one label to each of the 8"):
            GroupLasso(groups=groups).fit(*regression())
    with pytest.warns(ConvergenceWarning, match="not optimal"):
        GroupLasso(0.01, max_iter=2).fit(*regression())


def test_the_elastic_net_with_two_separate_strengths():
    l1, l2, n = 2, 1, 2
    model = ElasticNet((l1 / 2 + l2) / n, l1_ratio=l1 / (l1 + 2 * l2), fit_intercept=False)
    assert_allclose(model.fit([[1], [0]], [3, 0]).coef_, 1)


@pytest.mark.parametrize("edges", [None, [(0, 1)]])
def test_two_readings(edges):
    assert_allclose(fused_lasso([0, 4], l2=1, edges=edges), [1, 3])
    assert_allclose(fused_lasso([0, 4], l2=1e300, edges=edges), [2, 2])
    assert_allclose(fused_lasso([1, 1], l2=1.5, edges=edges), [1, 1])


@pytest.mark.parametrize("seed", range(30))
def test_a_chain_with_ties_equals_the_dual_solution(seed):
    rng = np.random.default_rng(seed)
    y, l2 = rng.integers(4, size=rng.integers(2, 30)), rng.choice([0.1, 0.5, 1, 3])
    D = np.diff(np.eye(len(y)), axis=0)
    expected = y - D.T @ lsq_linear(D.T, y, (-l2, l2), method="bvls", tol=1e-13).x
    assert_allclose(fused_lasso(y, l2=l2), expected, atol=1e-10)
    assert_allclose(fused_lasso(y, l2=l2, edges=grid_edges(1, len(y))), expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_tensions_exist_that_meet_the_kkt_conditions_on_a_graph(seed):
    rng = np.random.default_rng(seed)
    y, l1, l2 = rng.integers(-3, 4, size=20), 0.3, rng.choice([0.1, 0.5, 1])
    edges = grid_edges(4, 5) if seed % 2 else rng.integers(20, size=(25, 2))
    w = fused_lasso(y, l1=l1, l2=l2, edges=edges)
    A = np.vstack([l1 * np.eye(20), l2 * edge_differences(edges, 20).toarray()])
    bounds = [(sign, sign) if sign else (-1, 1) for sign in np.sign((A @ w).round(9))]
    assert linprog(np.zeros(len(A)), A_eq=A.T, b_eq=y - w, bounds=bounds).success


def test_a_long_chain_meets_its_kkt_conditions():
    y = np.random.default_rng(0).normal(size=50_000) + np.repeat([0, 1, 0, 2, 1], 10_000)
    w = fused_lasso(y, l2=50)
    u, signs = np.cumsum(w - y), np.sign(np.diff(w))
    assert np.abs(u).max() <= 50 + 1e-6
    assert abs(u[-1]) < 1e-6
    assert_allclose(u[:-1][signs != 0], 50 * signs[signs != 0])


@pytest.mark.parametrize("edges", [None, grid_edges(4, 5)])
def test_fusion_ignores_units_offsets_containers_and_the_size_of_an_outlier(edges):
    y = np.random.default_rng(0).integers(9, size=20)
    y.flags.writeable = False
    expected = fused_lasso(y, l2=1, edges=edges)
    for unit in (1e-9, 1e9):
        assert_allclose(fused_lasso(y * unit, l2=unit, edges=edges) / unit, expected)
    assert_allclose(fused_lasso(y + 1e9, l2=1, edges=edges) - 1e9, expected, atol=1e-6)
    for given in (y.tolist(), y.astype(np.uint8), y.astype(np.float32), pd.DataFrame(y)):
        assert_array_equal(fused_lasso(given, l2=1, edges=edges), expected)
    near, far = (fused_lasso([spike, *y[1:]], l2=1, edges=edges) for spike in (100, 1e9))
    assert_allclose(far[1:], near[1:], atol=1e-5)


def test_with_nothing_to_fuse_only_the_threshold_acts():
    assert_array_equal(fused_lasso([3], l1=1, l2=1), [2])
    assert_allclose(fused_lasso([3, -5], l1=1, l2=1, edges=[]), [2, -4])


def test_fusion_reports_bad_input_and_an_unfinished_fit():
    for y, edges, message in [
        ([0, np.nan], None, "NaN"),
        ([0, 1], [(0, 2)], "below 2"),
        ([0, 1], [(0, 0.5)], "whole numbers"),
        (np.eye(2), None, "1 dimension"),
    ]:
        with pytest.raises(ValueError, match=message):
            fused_lasso(y, l2=1, edges=edges)
    with pytest.warns(ConvergenceWarning, match="ADMM"):
        fused_lasso(regression()[1], l2=1, edges=grid_edges(5, 8), max_iter=2)
