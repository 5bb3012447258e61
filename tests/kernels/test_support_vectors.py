import pickle
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlnotes.core import take
from mlnotes.datasets import load
from mlnotes.kernels import SVC, SVR, rbf_kernel, smo, working_set

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(80, 3)), rng.normal(size=(30, 3))
Y = np.sin(2 * X[:, 0]) + X[:, 1] + rng.normal(scale=0.4, size=80)
SIGNS = np.where(Y > 0, 1, -1)


def duality_gap(model, X, y):
    """Primal minus dual, as a share of the primal, for the linear kernel."""
    w, beta = model.coef_[0], model.dual_coef_[0]
    f, dual = X @ w + model.intercept_, beta @ y[model.support_] - w @ w / 2
    assert np.abs(beta).max(initial=0) <= model.C and abs(beta.sum()) < 1e-9 * model.C
    if isinstance(model, SVR):
        losses = np.abs(y - f) - model.epsilon
        dual -= model.epsilon * np.abs(beta).sum()
    else:
        losses = 1 - y * f
    primal = w @ w / 2 + model.C * losses.clip(0).sum()
    return (primal - dual) / max(primal, 1e-9)


@parametrize_with_checks([SVC(), SVR()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("cuts", [[0], [-1, 0, 1]])
def test_classifier_matches_libsvm(kernel, cuts):
    labels = np.array(["wren", "owl", "tit", "auk"])[np.digitize(Y, cuts)]
    options = dict(kernel=kernel, C=2, coef0=1, tol=1e-8)
    ours = SVC(**options).fit(X + 1, labels)
    peer = svm.SVC(**options, break_ties=True).fit(X + 1, labels)
    assert_array_equal(ours.predict(NEW), peer.predict(NEW))
    assert_allclose(ours.decision_function(NEW), peer.decision_function(NEW), atol=1e-3)
    names = ["support_", "n_support_", "support_vectors_", "dual_coef_", "intercept_"]
    for name in names + ["coef_"] * (kernel == "linear"):
        assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("epsilon", [0, 0.3])
def test_regressor_matches_libsvm(kernel, epsilon):
    options = dict(kernel=kernel, epsilon=epsilon, coef0=1, tol=1e-8)
    ours, peer = SVR(**options).fit(X, Y + 5), svm.SVR(**options).fit(X, Y + 5)
    assert_allclose(ours.predict(NEW), peer.predict(NEW), atol=1e-4)
    for name in ["support_", "dual_coef_", "intercept_"]:
        assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-3)


@pytest.mark.parametrize("rows", [16, 512])
@pytest.mark.parametrize("seed", range(8))
def test_no_duality_gap_with_ties_twins_and_redundant_columns(seed, rows, monkeypatch):
    monkeypatch.setattr(working_set, "WORKING_ROWS", rows)
    chance = np.random.default_rng(seed)
    A = chance.integers(3, size=(40, [1, 2, 4, 60][seed % 4]))
    A = np.column_stack([A, A[:, 0], np.ones(40)])
    options = dict(kernel="linear", C=10 ** chance.uniform(-2, 2), tol=1e-10)
    signs, counts = chance.choice([-1, 1], 40), chance.integers(5, size=40)
    assert abs(duality_gap(SVC(**options).fit(A, signs), A, signs)) < 1e-6
    assert abs(duality_gap(SVR(**options, epsilon=seed / 8).fit(A, counts), A, counts)) < 1e-6


@pytest.mark.parametrize("epsilon", [0, 0.3])
def test_each_trade_is_feasible_and_downhill(epsilon):
    K, ones = rbf_kernel(X), np.ones(80)
    states = take(smo(K, Y, -ones, ones, epsilon), 1500)
    B = np.array([state.beta for state in states])
    objective = np.sum(B @ K * B, axis=1) / 2 - B @ Y + epsilon * np.abs(B).sum(axis=1)
    assert np.diff(objective).max() < 1e-12 and np.abs(B).max() == 1
    assert np.count_nonzero(np.diff(B, axis=0), axis=1).max() == 2
    assert_allclose(B.sum(axis=1), 0, atol=1e-12)
    peer = svm.SVR(gamma="auto", epsilon=epsilon, tol=1e-8).fit(X, Y)
    assert_allclose(K @ B[-1] + states[-1].intercept, peer.predict(X), atol=1e-4)


def test_two_points_hit_the_cap():
    model = SVC(kernel="linear", C=0.1).fit([[-1], [1]], [0, 1])
    assert_allclose(model.dual_coef_, [[-0.1, 0.1]])
    assert_allclose([model.coef_.item(), model.intercept_.item()], [0.2, 0], atol=1e-15)
    assert_allclose(SVC(kernel="linear", C=9).fit([[-1], [1]], [0, 1]).dual_coef_, [[-0.5, 0.5]])


def test_leave_one_out_bound():
    x, y = np.c_[[-3, -2, -1, 1, 2, 3]], [0, 0, 1, 0, 1, 1]
    model = SVC(kernel="linear")
    assert np.sum(cross_val_score(model, x, y, cv=LeaveOneOut()) == 0) == 2
    assert len(model.fit(x, y).support_) == 4


def test_a_wide_tube_has_no_support_vectors():
    model = SVR(epsilon=5).fit([[0], [1], [2]], [0, 1, 4])
    assert model.support_.size == 0
    assert_allclose(model.predict([[7]]), 2)
    assert_allclose(SVR(epsilon=0).fit(X, np.full(80, 3)).predict(NEW), 3)


def test_constant_features_give_the_majority_and_the_median():
    flat = np.ones((5, 2))
    assert SVC().fit(flat, list("abbab")).predict(flat[:1]) == "b"
    assert_allclose(SVR(epsilon=0).fit(flat, [9, 1, 2, 50, 3]).predict(flat), 3)


@pytest.mark.parametrize("unit, offset", [(1e-9, 0), (1e9, 0), (1, 1e9)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_units_and_offsets(unit, offset, kernel):
    C = unit**-2 if kernel == "linear" else 1
    moved = SVC(kernel=kernel, C=C).fit(X * unit + offset, SIGNS)
    expected = SVC(kernel=kernel).fit(X, SIGNS).decision_function(NEW)
    assert_allclose(moved.decision_function(NEW * unit + offset), expected, atol=5e-3)
    moved = SVR(kernel=kernel, C=unit, epsilon=0.1 * unit).fit(X, Y * unit + offset)
    expected = SVR(kernel=kernel).fit(X, Y).predict(NEW)
    assert_allclose((moved.predict(NEW) - offset) / unit, expected, atol=5e-3)


def test_an_outlier_can_recede_without_effect():
    near, far = (SVR().fit(X, np.r_[height, Y[1:]]).predict(NEW) for height in (10, 1e12))
    assert_allclose(near, far, atol=5e-3)


@pytest.mark.parametrize("far", [100, 1e12])
def test_a_wild_input_does_not_set_the_width(far):
    A, y = np.vstack([X, [0, far, 0]]), np.r_[Y, 0]
    peer = svm.SVR(gamma=1 / (3 * X.var())).fit(np.vstack([X, [0, 100, 0]]), y)
    assert_allclose(SVR().fit(A, y).predict(NEW), peer.predict(NEW), atol=5e-3)


def test_a_thin_tube_is_resolved_beside_large_responses():
    model = SVR(kernel="linear", C=1e4, epsilon=0.1).fit(X, 1e4 * X[:, 0])
    assert np.abs(model.predict(X) - 1e4 * X[:, 0]).max() < 0.11


def test_responses_that_are_mostly_rounding_dust():
    dusty, clean = (SVR().fit(X, np.where(Y > 1, Y, dust * Y)) for dust in (1e-17, 0))
    assert_allclose(dusty.predict(NEW), clean.predict(NEW), atol=5e-3)


def test_grams_beside_millimetres_converge():
    birds = load("penguins").dropna()
    sizes, signs = birds.iloc[:, 2:6].to_numpy(), np.where(birds.sex == "male", 1, -1)
    model = SVC(kernel="linear").fit(sizes, signs)
    assert abs(duality_gap(model, sizes, signs)) < 1e-3 and model.n_iter_ < 20_000


@pytest.mark.parametrize("C", [1, 100])
def test_a_kernel_of_low_rank_needs_few_trades(C):
    A = np.random.default_rng(2).normal(size=(300, 4))
    y = np.sin(2 * A[:, 0]) + A[:, 1]
    model = SVR(kernel="linear", C=C).fit(A, y)
    assert abs(duality_gap(model, A, y)) < 1e-3 and model.n_iter_ < 1000


@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_repeated_rows_need_no_more_support_vectors_than_in_libsvm(name):
    A, y = np.tile(X, (3, 1)), np.tile(SIGNS if name == "SVC" else Y, 3)
    ours = {"SVC": SVC, "SVR": SVR}[name](C=10, tol=1e-8).fit(A, y)
    peer = getattr(svm, name)(C=10, tol=1e-8).fit(A, y)
    assert len(ours.support_) <= len(peer.support_) and abs(ours.dual_coef_).max() <= 10
    f, expected = (getattr(m, "decision_function", m.predict)(NEW) for m in (ours, peer))
    assert_allclose(f, expected, atol=1e-4)


def test_twins_that_disagree_do_not_stall_the_active_set_steps():
    chance = np.random.default_rng(6)
    A = chance.normal(size=(80, 3))[chance.integers(80, size=250)]
    y = np.sin(2 * A[:, 0]) + chance.normal(scale=0.5, size=250)
    assert SVR(C=1e8).fit(A, y).n_iter_ < 4000


@pytest.mark.parametrize(("C", "unit"), [(1e308, 1e-150), (1e-320, 1)])
def test_an_active_set_step_that_overflows_is_dropped(C, unit):
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = SVC(kernel="linear", C=C, max_iter=100).fit(unit * X, SIGNS)
    assert np.isfinite(model.dual_coef_).all()


def test_failure_to_converge_is_reported():
    with pytest.warns(ConvergenceWarning, match="in 3 steps"):
        SVR(max_iter=3).fit(X, Y)
    with pytest.warns(ConvergenceWarning, match="rounding"):
        SVC(kernel="linear").fit(X * 1e9, SIGNS)


@pytest.mark.parametrize("machine, y", [(SVC, np.digitize(Y, [-1, 1])), (SVR, Y)])
def test_kernels_by_name_function_and_matrix(machine, y):
    expected = machine(gamma="auto").fit(X, y).predict(NEW)
    assert_allclose(machine(kernel=rbf_kernel).fit(X, y).predict(NEW), expected)
    stored = pickle.loads(pickle.dumps(machine(kernel="precomputed").fit(rbf_kernel(X), y)))
    assert_allclose(stored.predict(rbf_kernel(NEW, X)), expected)


@pytest.mark.parametrize("machine", [SVC, SVR])
@pytest.mark.parametrize("kind", [bool, np.uint8, np.float32])
def test_types_of_input(machine, kind):
    A, y = (X > 0).astype(kind), (Y > 0).astype(kind)
    model = make_pipeline(StandardScaler(with_mean=False, with_std=False), machine())
    expected = machine().fit(A.astype(float), y.astype(float)).predict(A)
    assert_allclose(model.fit(pd.DataFrame(A), pd.Series(y)).predict(A), expected)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: SVC(C=0).fit(X, SIGNS), "C must"),
        (lambda: SVC().fit(X, np.ones(80)), "one class"),
        (lambda: SVC().fit(X, ["a", "b", None, "a"] * 20), "missing"),
        (lambda: SVC().fit(X, pd.Series(["a", "b", None, "a"] * 20, dtype="string")), "missing"),
        (lambda: SVR(epsilon=-1).fit(X, Y), "epsilon"),
        (lambda: SVR(kernel=lambda A, B: -A @ B.T).fit(X, Y), "Mercer"),
        (lambda: next(smo(np.eye(2), [1, -1], [0], [1, 1])), "one value"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_memory_at_20_000_rows():
    A = np.random.default_rng(1).normal(size=(20_000, 2))
    tracemalloc.start()
    model = SVC(C=10).fit(A, A[:, 0] * A[:, 1] > 0)
    accuracy = model.score(A, A[:, 0] * A[:, 1] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.99 and peak < 50e6
