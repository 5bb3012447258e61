import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import mixture
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlnotes.datasets import load
from mlnotes.latent import GaussianMixture, MixturePrior

FAITHFUL = load("faithful").to_numpy()
FAITHFUL.flags.writeable = False
KINDS = ["full", "tied", "diag", "spherical"]
every_kind = pytest.mark.parametrize("kind", KINDS)


def fit(X, K=2, kind="full", **options):
    return GaussianMixture(K, covariance_type=kind, **{"random_state": 0} | options).fit(X)


@parametrize_with_checks([GaussianMixture(covariance_type=kind) for kind in KINDS])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("kind", "weights", "means", "sds"),
    [
        ("tied", [0.36085, 0.63915], [54.61364, 80.09031], [5.86909]),
        ("full", [0.360887, 0.639113], [54.61489, 80.09109], [5.87124, 5.86772]),
    ],
)
def test_waiting_times_as_in_mixtools(kind, weights, means, sds):
    # Benaglia, Chauveau, Hunter and Young (2009), Journal of Statistical Software 32(6).
    X = FAITHFUL[:, 1:]
    model = fit(X, 2, kind, means_init=[[55], [80]], tol=1e-12)
    assert_allclose(model.weights_, weights, atol=5e-5, rtol=0)
    assert_allclose(model.means_.ravel(), means, atol=1e-3, rtol=0)
    assert_allclose(np.sqrt(model.covariances_.ravel()), sds, atol=1e-3, rtol=0)
    assert model.score(X) * len(X) == pytest.approx(-1034.002, abs=1e-3)


@every_kind
def test_steps_and_scores_match_scikit_learn(kind):
    P = np.array([[4, -0.1], [-0.1, 0.02]])
    precisions = {
        "full": [P, 2 * P, P],
        "tied": P,
        "diag": [np.diag(P)] * 3,
        "spherical": [1, 2, 3],
    }
    options = {
        "covariance_type": kind,
        "weights_init": [0.2, 0.3, 0.5],
        "means_init": FAITHFUL[:3],
        "precisions_init": np.array(precisions[kind], float),
        "reg_covar": 0.01,
        "max_iter": 7,
        "tol": 0,
    }
    ours, peer = GaussianMixture(3, **options), mixture.GaussianMixture(3, **options)
    for model in ours, peer:
        with pytest.warns(ConvergenceWarning, match="did not converge"):
            model.fit(FAITHFUL)
    fitted = [name for name in vars(ours) if name.endswith("_") and name != "lower_bound_"]
    assert len(fitted) == 8
    for name in fitted:
        assert_allclose(getattr(ours, name), getattr(peer, name), strict=True)
    assert ours.lower_bound_ == pytest.approx(peer.score(FAITHFUL))  # the peer's lags by a step
    for name in ["predict", "predict_proba", "score", "score_samples", "bic", "aic"]:
        assert_allclose(getattr(ours, name)(FAITHFUL), getattr(peer, name)(FAITHFUL), atol=1e-10)


@every_kind
def test_samples_come_from_the_model(kind):
    model = fit(FAITHFUL, 2, kind)
    X, z = model.sample(100_000)
    for k, (weight, mean, S) in enumerate(zip(*model.mixture_, strict=True)):
        white = (X[z == k] - mean) @ np.linalg.inv(
            np.linalg.cholesky(np.diag(S) if S.ndim == 1 else S).T
        )
        assert np.mean(z == k) == pytest.approx(weight, abs=0.006)
        assert_allclose(white.T @ white / len(white), np.eye(2), atol=0.03)


@every_kind
@pytest.mark.parametrize("with_prior", [False, True])
@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets_change_nothing(kind, with_prior, unit, offset):
    X = FAITHFUL * unit + offset
    plain, moved = (
        fit(Z, 2, kind, prior=MixturePrior.from_data(Z, 2) if with_prior else None)
        for Z in (FAITHFUL, X)
    )
    assert_allclose(moved.predict_proba(X), plain.predict_proba(FAITHFUL), atol=1e-5)
    assert_allclose(moved.covariances_ / unit**2, plain.covariances_, rtol=1e-5)


@pytest.mark.parametrize("kind", KINDS[:3])
def test_each_feature_may_have_its_own_unit(kind):
    X = FAITHFUL * [1e9, 1e-9]
    assert_allclose(fit(X, 3, kind).score(X), fit(FAITHFUL, 3, kind).score(FAITHFUL))


def test_distant_clusters_keep_their_own_variances():
    near, far = np.random.default_rng(0).normal(size=(2, 100, 1))
    model = fit(np.r_[near, far + 1e9])
    assert_allclose(np.sort(model.covariances_.ravel()), sorted([near.var(), far.var()]), 1e-6)


def test_distant_clusters_keep_their_tied_variance():
    near, far = np.random.default_rng(0).normal(size=(2, 100, 1))
    X = np.r_[near, far + 1e9]
    model, variance = fit(X, 2, "tied"), (near.var() + far.var()) / 2
    assert_allclose(model.score(X), np.log(0.5) - np.log(2 * np.pi * np.e * variance) / 2, 1e-6)


def test_the_default_tolerance_crosses_a_plateau():
    precisions = [np.diag(4 / FAITHFUL.var(axis=0))] * 2
    start = {"means_init": [[2, 90], [4.8, 50]], "precisions_init": precisions}
    assert fit(FAITHFUL, tol=1e-3, **start).score(FAITHFUL) * 272 < -1280
    assert fit(FAITHFUL, **start).score(FAITHFUL) * 272 == pytest.approx(-1130.264, abs=1e-3)


@pytest.mark.parametrize("kind", KINDS[:3])
@pytest.mark.parametrize("extra", [np.full(272, 1e9 + 0.1), np.zeros(272)])
def test_a_constant_column_is_reported_and_does_no_harm(kind, extra):
    X = np.c_[FAITHFUL, extra]
    with pytest.warns(ConvergenceWarning, match="constant or collinear"):
        model = fit(X, 2, kind)
    assert_allclose(model.predict_proba(X), fit(FAITHFUL, 2, kind).predict_proba(FAITHFUL), 0, 1e-6)


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_collinear_column_is_reported_and_does_no_harm(kind):
    X = np.c_[FAITHFUL, FAITHFUL.sum(axis=1)]
    with pytest.warns(ConvergenceWarning, match="constant or collinear"):
        model = fit(X, 2, kind)
    assert_allclose(model.means_[:, :2], fit(FAITHFUL, 2, kind).means_, rtol=1e-4)


@pytest.mark.parametrize("reg_covar", [None, 1e-6, 0])
def test_a_collapsed_run_loses_to_a_sound_one(reg_covar):
    X = FAITHFUL[:30, 1:]
    model = fit(X, 3, n_init=20, reg_covar=reg_covar)
    assert model.covariances_.min() > 0.1
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        collapsed = fit(X, 3, means_init=[[52], [62], [80]], precisions_init=[[[0.2]]] * 3)
    assert collapsed.score(X) > model.score(X)


def test_a_start_that_collapses_onto_a_few_outliers_is_replaced():
    X, z = load_breast_cancer(return_X_y=True)
    for seed in range(6):
        assert adjusted_rand_score(z, fit(X, random_state=seed).predict(X)) > 0.7


def test_a_yes_or_no_column_does_not_capture_the_start():
    rng = np.random.default_rng(0)
    z = rng.integers(3, size=400)
    X = np.c_[rng.normal(8 * z), rng.normal(size=400), rng.integers(2, size=400)]
    for seed in range(20):
        assert adjusted_rand_score(z, fit(X, 3, random_state=seed).predict(X)) == 1


@every_kind
def test_duplicates(kind):
    X = [[0, 0]] * 3 + [[1, 2]] * 3 + [[5, 5]] * 2
    with pytest.raises(ValueError, match="only 3 distinct"):
        fit(X, 4, kind)
    with pytest.raises(ValueError, match="collapsed"):
        fit(X, 3, kind, reg_covar=0, means_init=[[0, 0], [1, 2], [5, 5]])
    with pytest.warns(ConvergenceWarning, match="collapsed"):
        assert_allclose(np.sort(fit(X, 3, kind).weights_), [2 / 8, 3 / 8, 3 / 8])
    assert fit(X, 3, kind, prior=MixturePrior.from_data(X, 3)).converged_


@every_kind
@pytest.mark.parametrize("start", [{"means_init": [[3, 70], [1e4, 1e4]]}, {"weights_init": [1, 0]}])
def test_an_empty_component_is_reported(kind, start):
    with pytest.warns(ConvergenceWarning, match=r"\[1\] are empty"):
        model = fit(FAITHFUL, 2, kind, **start)
    assert_allclose(model.score(FAITHFUL), fit(FAITHFUL, 1, kind).score(FAITHFUL))


def test_wide_data():
    z = np.arange(20) % 2
    X = np.random.default_rng(0).normal(size=(20, 5000)) + 3 * z[:, None]
    tracemalloc.start()
    models = [fit(X, 2, "diag", prior=prior) for prior in (None, MixturePrior.from_data(X, 2))]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes
    for model in models:
        assert len(set(model.predict(X) ^ z)) == 1
    with pytest.raises(ValueError, match="too many"):
        fit(X)
    with pytest.warns(ConvergenceWarning, match="collapsed|too few rows"):
        assert len(set(fit(X[:, :50]).predict(X[:, :50]) ^ z)) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"K": 0}, "n_components"),
        ({"K": 273}, "n_samples"),
        ({"kind": "banded"}, "covariance_type"),
        ({"tol": -1}, "tol"),
        ({"reg_covar": -1}, "reg_covar"),
        ({"n_init": 0}, "n_init"),
        ({"prior": 1}, "prior"),
        ({"weights_init": [0.5, 0.6]}, "sum to 1"),
        ({"means_init": [1, 2]}, "means_init"),
        ({"precisions_init": np.ones((2, 2, 2))}, "precisions_init"),
        ({"X": FAITHFUL * np.nan}, "NaN"),
        ({"X": FAITHFUL * 1e200}, "Rescale"),
        ({"X": FAITHFUL * 1e-200}, "Rescale"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        fit(**{"X": FAITHFUL} | options)


def test_the_default_starts_reach_the_summit_that_one_start_can_miss():
    X = load("penguins").loc[:, "bill_length_mm":"body_mass_g"].dropna()
    summit = fit(X, 3).score(X)
    assert fit(X, 3, random_state=1, n_init=1).score(X) < summit - 0.1
    assert fit(X, 3, random_state=1).score(X) == pytest.approx(summit)
