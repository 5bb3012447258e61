import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn import decomposition
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.core import take
from mlnotes.latent import (
    NMF,
    MatrixFactorization,
    Ratings,
    als,
    coordinate_update,
    multiplicative_update,
    nmf_steps,
    ridge_rows,
    sgd,
    sgd_step,
)
from mlnotes.latent.rating_factors import _independent_batches

rng = np.random.default_rng(0)
FULL = 3 + rng.normal(size=(30, 2)) @ rng.normal(size=(2, 20))
GAPPY = np.where(rng.random(FULL.shape) < 0.6, FULL, np.nan)
COUNTS = rng.poisson(9 * rng.random((30, 3)) ** 2 @ rng.random((3, 8)) ** 2)
for shared in (FULL, GAPPY, COUNTS):
    shared.flags.writeable = False


def test_a_gap_is_not_a_zero():
    Q = np.array([[0, 1], [0, 2], [0, 3.0]])
    assert_allclose(ridge_rows(Ratings.of([[2, 4, np.nan]]), 0, Q, 0), [[0, 2]], atol=1e-12)
    assert ridge_rows(Ratings.of([[2, 4, 0]]), 0, Q, 0)[0, 1] < 0


def test_each_row_is_a_ridge_regression():
    Q = np.random.default_rng(1).normal(size=(20, 3))
    for p, row in zip(ridge_rows(Ratings.of(GAPPY), 3, Q, 2), GAPPY[:5], strict=False):
        seen = ~np.isnan(row)
        Z = np.column_stack([np.ones(20), Q[:, 1:]])
        peer = Ridge(2, fit_intercept=False).fit(Z[seen], (row - 3 - Q[:, 0])[seen])
        assert_allclose(p, peer.coef_)


def test_without_gaps_als_soft_thresholds_the_singular_values():
    R = np.random.default_rng(0).normal(size=(8, 6))
    R = R - R.mean(axis=0)
    R = R - R.mean(axis=1, keepdims=True)
    U, s, Vt = np.linalg.svd(R, full_matrices=False)
    ratings = Ratings.of(R)
    fit = take(als(ratings, 5, 1.0, seed=0), 300)[-1].predict(ratings.rows, ratings.columns)
    assert_allclose(fit, (U * np.maximum(s - 1, 0) @ Vt).ravel(), atol=1e-6)


def test_als_never_climbs_and_sgd_nears_the_same_minimum():
    ratings = Ratings.of(GAPPY)
    values = [state.objective(ratings, 2) for state in take(als(ratings, 2, 2, seed=0), 60)]
    assert np.all(np.diff(values) <= 1e-10)
    last = take(sgd(ratings, 2, 2, rate=0.01, seed=0), 150)[-1]
    assert values[-1] < last.objective(ratings, 2) < 1.01 * values[-1]


def test_a_step_follows_the_gradient_of_one_rating():
    def loss(v):
        p, q = v[:3], v[3:]
        return (4 - p[0] - q[0] - p[1:] @ q[1:]) ** 2 + 0.3 * p @ p + 0.7 * q @ q

    v = np.random.default_rng(0).normal(size=6)
    moved = np.hstack(sgd_step(v[None, :3], v[None, 3:], 4, 0.3, 0.7, rate=0.1))[0]
    assert_allclose(moved, v - 0.1 * approx_fprime(v, loss), atol=1e-6)
    one = np.array([[0, 1.0]])
    assert_allclose((4 - sgd_step(one, one, 4, 0, 0, rate=0.1)[0][0, 1]) ** 2, 5.76)


def test_a_pass_visits_each_rating_once_and_no_batch_has_a_clash():
    ratings = Ratings.of(GAPPY)
    batches = _independent_batches(ratings, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(ratings.values)))
    for batch in batches:
        assert len(set(ratings.rows[batch])) == len(set(ratings.columns[batch])) == len(batch)


def test_the_rate_that_suits_one_scale_diverges_on_another():
    with pytest.raises(ValueError, match="diverged"):
        take(sgd(Ratings.of(1000 * GAPPY), 2, 1, rate=0.01, seed=0), 5)


def test_a_low_rank_table_is_recovered_in_old_and_new_rows():
    model = MatrixFactorization(2, alpha=0.03, tol=1e-3, random_state=0).fit(GAPPY[:25])
    filled = model.transform(GAPPY)
    assert np.sqrt(np.mean((filled - FULL) ** 2)) < 0.03
    assert_array_equal(filled[~np.isnan(GAPPY)], GAPPY[~np.isnan(GAPPY)])


def test_the_default_penalty_keeps_the_factors_of_a_small_table():
    errors = (MatrixFactorization(random_state=0).fit_transform(GAPPY) - FULL)[np.isnan(GAPPY)]
    assert np.sqrt(np.mean(errors**2)) < FULL.std() / 2


def test_empty_rows_and_columns_and_a_constant_table():
    table = np.pad(GAPPY, (0, 1), constant_values=np.nan)
    assert_allclose(MatrixFactorization().fit_transform(table)[-1, -1], np.nanmean(GAPPY))
    assert_array_equal(MatrixFactorization().fit_transform([[0.1, np.nan], [0.1, 0.1]]), 0.1)
    with pytest.raises(ValueError, match="no observed"):
        MatrixFactorization().fit([[np.nan]])
    with pytest.raises(ValueError, match="gaps with zeros"):
        Ratings.of(sparse.eye_array(2))
    with pytest.raises(ValueError, match="alpha must be at least"):
        MatrixFactorization(alpha=0).fit(GAPPY)


def nmf_start():
    rng = np.random.default_rng(1)
    return rng.random((30, 3)), rng.random((3, 8))


@pytest.mark.parametrize(
    ("update", "solver"), [(multiplicative_update, "mu"), (coordinate_update, "cd")]
)
def test_nmf_steps_equal_scikit_learns_and_never_climb(update, solver):
    states = take(nmf_steps(COUNTS, *nmf_start(), update), 20)
    W, H = nmf_start()
    peer = decomposition.NMF(3, init="custom", solver=solver, tol=0, max_iter=20)
    assert_allclose(states[-1].W, peer.fit_transform(COUNTS, W=W, H=H), atol=1e-9)
    assert_allclose(states[-1].H, peer.components_, atol=1e-9)
    assert np.all(np.diff([np.linalg.norm(COUNTS - W @ H) for W, H in states]) < 0)


@pytest.mark.parametrize("solver", ["cd", "mu"])
def test_nmf_is_as_good_as_scikit_learns(solver):
    model = NMF(3, solver=solver, random_state=0)
    W = model.fit_transform(COUNTS)
    peer = decomposition.NMF(3, solver=solver, max_iter=5000, random_state=0).fit(COUNTS)
    assert min(W.min(), model.components_.min()) >= 0
    error = np.linalg.norm(COUNTS - model.inverse_transform(W))
    assert_allclose(model.reconstruction_err_, error, rtol=1e-3)
    assert error <= 1.001 * peer.reconstruction_err_


def test_multiplicative_nmf_does_not_stop_where_it_only_stalls():
    model = NMF(3, solver="mu", random_state=1).fit(COUNTS)
    peer = decomposition.NMF(3, init="custom", tol=0, max_iter=300)
    peer.fit(COUNTS, W=model.transform(COUNTS), H=model.components_.copy())
    assert model.reconstruction_err_ <= 1.0005 * peer.reconstruction_err_


@pytest.mark.parametrize("solver", ["cd", "mu"])
def test_no_part_is_left_empty_or_as_a_copy_of_another(solver):
    X = np.kron(np.diag([100, 10, 1]), np.ones((4, 3)))
    for seed in range(4):
        model = NMF(3, solver=solver, random_state=seed)
        assert_allclose(model.inverse_transform(model.fit_transform(X)), X, atol=0.01)


def test_nmf_ignores_units_and_containers():
    def weights(X):
        return NMF(3, random_state=0).fit_transform(X)

    expected = weights(COUNTS)
    for unit in (1e-200, 1e9):
        assert_allclose(weights(COUNTS * unit) / unit, expected, atol=1e-8)
    for X in (COUNTS.astype(np.uint8), pd.DataFrame(COUNTS), sparse.csr_array(COUNTS)):
        assert_allclose(weights(X), expected, atol=1e-8)


@pytest.mark.parametrize("solver", ["cd", "mu"])
@pytest.mark.parametrize("K", [2, 4, 9])
def test_nmf_is_exact_on_degenerate_tables(solver, K):
    rank_one = np.outer([0, 1, 2, 2, 5], [3, 0, 1, 1, 2, 2])
    for X in (np.zeros((5, 6)), np.ones((5, 6)), rank_one, rank_one.T):
        model = NMF(K, solver=solver, random_state=0)
        assert_allclose(model.inverse_transform(model.fit_transform(X)), X, atol=1e-3)


def test_trouble_is_reported():
    with pytest.raises(ValueError, match="Negative"):
        NMF(2).fit(FULL)
    with pytest.raises(ValueError, match="at most 100,000,000"):
        NMF(2).fit(sparse.eye_array(20_000))
    with pytest.warns(ConvergenceWarning, match="nearly equal"):
        NMF(3, random_state=0).fit(COUNTS + 1e9)
    for Model in (NMF, MatrixFactorization):
        with pytest.warns(ConvergenceWarning, match="did not converge"):
            Model(3, max_iter=2, random_state=0).fit(COUNTS)


@pytest.mark.parametrize(
    "model", [NMF(1, random_state=0), MatrixFactorization(alpha=10, random_state=0)]
)
def test_scikit_learn_accepts_the_estimator(model):
    check_estimator(model, on_skip=None)
    pipeline = make_pipeline(model, Ridge()).fit(COUNTS, FULL[:, 0])
    copy = pickle.loads(pickle.dumps(pipeline))
    assert_array_equal(copy.predict(COUNTS), pipeline.predict(COUNTS))


def test_nmf_leaves_a_saddle():
    # Mixing the nearly equal entries is a saddle. The best fit keeps the two largest.
    X = np.diag([1, 0.999, 0.99, 0.9, 0.5])
    model = NMF(2, solver="mu", random_state=51).fit(X)
    assert model.reconstruction_err_ == pytest.approx(np.linalg.norm([0.99, 0.9, 0.5]), rel=1e-3)


def test_nmf_passes_a_flat_saddle_at_a_low_tolerance():
    X = np.eye(8) + 0.01 * np.random.default_rng(0).random((8, 8))
    assert NMF(3, tol=1e-8, random_state=14).fit(X).reconstruction_err_ < 2.2343


def test_nmf_leaves_the_entries_of_a_sparse_table_in_their_order():
    X = sparse.csr_array(([1.0, 2, 3, 4], [1, 0, 1, 0], [0, 3, 4]))
    NMF(1, random_state=0).fit(X)
    assert X.data.tolist() == [1, 2, 3, 4]


def test_a_coordinate_update_takes_whole_numbers():
    H = coordinate_update(np.array([[1, 1]]), np.array([[3, 6]]), np.array([[2]]))
    assert H.tolist() == [[1.5, 3]]


def test_nmf_gives_up_multiplicative_updates_that_crawl():
    X = load_wine().data
    floor = np.linalg.norm(np.linalg.svd(X, compute_uv=False)[3:])
    assert NMF(3, solver="mu", random_state=43).fit(X).reconstruction_err_ < 1.005 * floor


def test_nmf_converges_when_one_column_dwarfs_the_rest():
    X = load_wine().data
    floor = np.linalg.norm(np.linalg.svd(X, compute_uv=False)[3:])
    assert NMF(3, random_state=8).fit(X).reconstruction_err_ < 1.002 * floor
