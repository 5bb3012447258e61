import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlnotes.core import take
from mlnotes.latent import BernoulliMixture, LatentClasses, latent_class_em, latent_class_m_step

# Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, section 20.3.2.
SWEETS = np.array(list(product([1, 0], repeat=3)))
COUNTS = np.array([273, 93, 104, 90, 79, 100, 94, 167])
START = LatentClasses([0.6, 0.4], [[0.6] * 3, [0.4] * 3])


def problem(seed, n=40, d=5, K=3):
    rng = np.random.default_rng(seed)
    start = LatentClasses(rng.dirichlet(np.ones(K)), rng.uniform(0.1, 0.9, (K, d)))
    return rng.integers(2, size=(n, d)), start


@parametrize_with_checks([BernoulliMixture(binarize=0.5, n_init=2)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_step_of_russell_and_norvig():
    run = take(latent_class_em(SWEETS, START, COUNTS), 10)
    weights, p = run[1].classes
    assert weights[0] == pytest.approx(0.6124, abs=6e-5)
    expected = [[0.6684, 0.6483, 0.6558], [0.3887, 0.3817, 0.3827]]
    np.testing.assert_allclose(p, expected, atol=6e-5, rtol=0)
    assert [round(state.log_likelihood) for state in run[:2]] == [-2044, -2021]
    truth = next(latent_class_em(SWEETS, ([0.5, 0.5], [[0.8] * 3, [0.3] * 3]), COUNTS))
    assert truth.log_likelihood == pytest.approx(-1982.214, abs=6e-4)
    assert run[9].log_likelihood < truth.log_likelihood < run[10].log_likelihood


def test_the_update_is_by_feature_and_so_does_not_memorize_the_table():
    X, counts = np.array([[1, 1], [1, 0], [0, 1], [0, 0]]), [4, 1, 1, 4]
    start = LatentClasses([0.5, 0.5], np.full((2, 2), 0.3))
    classes = take(latent_class_em(X, start, counts), 1)[-1].classes
    np.testing.assert_allclose(np.exp(classes.infer(X)[1]), 0.25)


@pytest.mark.parametrize("alpha", [0.01, 1, 5])
def test_a_step_is_naive_bayes_on_weighted_copies(alpha):
    X, start = problem(0)
    before, after = take(latent_class_em(X, start, alpha=alpha), 1)
    peer = BernoulliNB(alpha=alpha).fit(
        np.repeat(X, 3, axis=0), np.tile(range(3), len(X)), before.responsibilities.ravel()
    )
    np.testing.assert_allclose(after.classes.weights, np.exp(peer.class_log_prior_))
    np.testing.assert_allclose(after.classes.probabilities, np.exp(peer.feature_log_prob_))
    np.testing.assert_allclose(after.responsibilities, peer.predict_proba(X))


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("seed", range(5))
def test_the_objective_never_falls(seed, alpha):
    run = take(latent_class_em(*problem(seed), alpha=alpha), 60)
    assert np.diff([state.objective for state in run]).min() > -1e-10


@pytest.mark.parametrize("form", [np.bool_, np.uint8, pd.DataFrame, np.ndarray.tolist])
def test_known_labels_in_any_form_give_proportions(form):
    X, z = SWEETS.repeat(COUNTS, axis=0), np.arange(1000) % 2
    fitted = latent_class_m_step(form(X), form(np.eye(2)[z]))
    np.testing.assert_allclose(fitted.probabilities, pd.DataFrame(X).groupby(z).mean())


def test_probabilities_of_exactly_zero_and_one():
    classes = LatentClasses(np.array([0.3, 0.7]), np.array([[0, 1, 0.2], [0.5, 0.4, 0.9]]))
    expected = stats.bernoulli.pmf(SWEETS[:, None], classes.probabilities).prod(axis=2)
    np.testing.assert_allclose(np.exp(classes.log_joint(SWEETS)), expected * classes.weights)


def test_constant_columns_and_an_empty_class_change_nothing():
    padded = np.c_[SWEETS, np.ones(8), np.zeros(8)]
    p = np.pad(START.probabilities, [(0, 1), (0, 2)], constant_values=0.5)
    ours = take(latent_class_em(padded, ([0.6, 0.4, 0], p), COUNTS), 20)[-1]
    plain = take(latent_class_em(SWEETS, START, COUNTS), 20)[-1]
    assert ours.log_likelihood == pytest.approx(plain.log_likelihood)
    assert np.isfinite(ours.classes.probabilities).all()


def test_thousands_of_features_do_not_underflow():
    rng = np.random.default_rng(0)
    z = np.arange(30) < 10
    X = rng.random((30, 5000)) < np.where(z, 0.2, 0.8)[:, None]
    assert np.array_equal(BernoulliMixture(2, random_state=0).fit_predict(X), z)


def test_no_class_is_lost_on_wide_and_rare_features():
    rng, z = np.random.default_rng(0), np.arange(120) % 3
    X = rng.random((120, 1500)) < np.where(np.arange(1500) % 3 == z[:, None], 0.1, 0.01)
    found = BernoulliMixture(3, random_state=0).fit_predict(X)
    assert sorted(pd.crosstab(found, z).max()) == [40] * 3 and len(set(found)) == 3


def test_the_default_tolerance_reaches_the_top_of_a_slow_climb():
    model = BernoulliMixture(2, alpha=0, n_init=2, random_state=0).fit(SWEETS, sample_weight=COUNTS)
    best = COUNTS @ np.log(COUNTS / 1000)  # seven parameters match the seven frequencies
    assert 1000 * model.score(SWEETS, sample_weight=COUNTS) == pytest.approx(best, abs=1e-4)
    assert model.bic(SWEETS, COUNTS) == pytest.approx(-2 * best + 7 * np.log(1000))
    np.testing.assert_allclose(model.weights_, [0.5806, 0.4194], atol=1e-3)


@pytest.mark.parametrize("form", [np.ndarray.tolist, np.uint8, np.bool_, np.float32, pd.DataFrame])
def test_rows_in_any_form_equal_counts(form):
    model = BernoulliMixture(2, n_init=1, tol=1e-6, random_state=0)
    expected = model.fit(SWEETS, sample_weight=COUNTS).means_
    np.testing.assert_allclose(model.fit(form(SWEETS.repeat(COUNTS, axis=0))).means_, expected)


def test_pipeline_and_pickle():
    X = np.random.default_rng(0).normal(size=(50, 4))
    options = dict(n_components=2, n_init=1, random_state=0)
    piped = pickle.loads(pickle.dumps(make_pipeline(Binarizer(), BernoulliMixture(**options))))
    assert piped.fit(X).score(X) == BernoulliMixture(binarize=0, **options).fit(X).score(X)


def test_an_unseen_value_needs_a_pseudo_count():
    X = [[0, 1], [0, 0]]
    assert np.exp(BernoulliMixture().fit(X).score([[1, 1]])) == pytest.approx(1 / 4 * 1 / 2)
    with pytest.raises(ValueError, match="Row 1 of X has probability 0"):
        BernoulliMixture(alpha=0).fit(X).predict([[0, 1], [1, 1]])


def test_warnings():
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        BernoulliMixture(2, max_iter=2, random_state=0).fit(SWEETS, sample_weight=COUNTS)
    with pytest.warns(UserWarning, match="class is empty"):
        BernoulliMixture(2, random_state=0).fit(np.eye(30))
    with pytest.warns(UserWarning, match="cannot identify"):
        BernoulliMixture(2, n_init=1, random_state=0).fit(SWEETS * [1, 1, 0], None, COUNTS)
    with pytest.warns(UserWarning, match="cannot identify 3"):
        BernoulliMixture(3, n_init=1, tol=1e-3, random_state=0).fit(problem(0, n=200, d=4)[0])


def test_the_functions_refuse_what_the_estimator_does():
    with pytest.raises(ValueError, match="only 0 and 1"):
        START.infer(SWEETS + 1)
    with pytest.raises(ValueError, match="different orders"):
        next(latent_class_em(pd.DataFrame(SWEETS), START, pd.Series(COUNTS)[::-1]))


@pytest.mark.parametrize(
    ("X", "weights", "cause"),
    [
        (SWEETS + 1, None, "only 0 and 1"),
        ([[0, np.nan]], None, "NaN"),
        (SWEETS, -COUNTS, "at least 0"),
        (SWEETS, COUNTS[1:], "8 rows, but there are 7 weights"),
        (pd.DataFrame(SWEETS), pd.Series(COUNTS)[::-1], "different orders"),
    ],
)
def test_bad_data_are_refused_with_the_cause(X, weights, cause):
    with pytest.raises(ValueError, match=cause):
        BernoulliMixture().fit(X, sample_weight=weights)


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (([0.6, 0.6], START.probabilities), "sum to 1"),
        (([1], START.probabilities), "shape"),
        (([1], [[0.5, 0.5, 2]]), "at most 1"),
    ],
)
def test_a_bad_start_is_refused_with_the_cause(start, cause):
    with pytest.raises(ValueError, match=cause):
        next(latent_class_em(SWEETS, start))
