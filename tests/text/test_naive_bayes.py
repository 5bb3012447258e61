import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, special, stats
from sklearn import naive_bayes
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.datasets import load
from mlnotes.text import BernoulliNB, ComplementNB, MultinomialNB, TermWeighting

RNG = np.random.default_rng(0)
Y = RNG.choice(3, size=60, p=[0.6, 0.3, 0.1])
X = RNG.poisson(RNG.gamma(0.5, 2, (3, 80))[Y])
X[0], X[:, 0], X[1:, 1] = 0, 0, 2  # an empty document, an unused word and one in all the others
MODELS = [BernoulliNB(), MultinomialNB(), ComplementNB(), ComplementNB(norm=True)]
each_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def chances(model, features, labels=Y):
    return clone(model).fit(features, labels).predict_proba(features)


def untidy(table):
    """The same table, with each count stored as that many ones, after a zero in every row."""
    rows = [np.append(0, np.repeat(np.arange(len(row)), row)) for row in table]
    data = np.concatenate([np.arange(len(row)) > 0 for row in rows]).astype(float)
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((data, np.concatenate(rows), ends), shape=table.shape)


@each_model
@pytest.mark.parametrize("alpha", [1e-3, 1, 30])
@pytest.mark.parametrize("scale", [1, 1e-9])
def test_it_agrees_with_scikit_learn(model, alpha, scale):
    ours = clone(model).set_params(alpha=alpha).fit(scale * X, Y)
    peer = getattr(naive_bayes, type(model).__name__)(**ours.get_params()).fit(scale * X, Y)
    for name in ["feature_count_", "feature_log_prob_", "class_count_", "class_log_prior_"]:
        np.testing.assert_allclose(getattr(ours, name), getattr(peer, name), rtol=1e-9)
    np.testing.assert_allclose(ours.predict_joint_log_proba(X), peer.predict_joint_log_proba(X))


@pytest.mark.parametrize("norm", [False, True])
def test_the_complement_ignores_the_units_of_a_query(norm):
    model = ComplementNB(norm=norm).fit(X, Y)
    np.testing.assert_array_equal(model.predict(1e-20 * X), model.predict(X))


def test_posteriors_follow_from_the_two_distributions():
    counts, coins = MultinomialNB().fit(X, Y), BernoulliNB().fit(X, Y)
    x, prior = X[5], np.log(np.bincount(Y) / len(Y))
    by_die = [stats.multinomial.logpmf(x, x.sum(), np.exp(w)) for w in counts.feature_log_prob_]
    by_coins = stats.bernoulli.logpmf(x > 0, np.exp(coins.feature_log_prob_)).sum(axis=1)
    for model, likelihood in [(counts, by_die), (coins, by_coins)]:
        expected = special.log_softmax(prior + likelihood)
        np.testing.assert_allclose(model.predict_log_proba([x])[0], expected, atol=1e-9)
    np.testing.assert_allclose(counts.predict_log_proba(X[:1])[0], prior)


def test_with_two_classes_the_complement_only_drops_the_prior():
    data = [[2, 1]] * 3 + [[1, 2]], [0, 0, 0, 1]
    plain, complement = MultinomialNB().fit(*data), ComplementNB().fit(*data)
    assert (plain.predict([[1, 2]]), complement.predict([[1, 2]])) == (0, 1)
    np.testing.assert_allclose(np.diff(plain.coef_, axis=0), np.diff(complement.coef_, axis=0))


@each_model
def test_the_form_of_the_input_does_not_matter(model):
    expected = chances(model, X.astype(float))
    forms = [X.tolist(), pd.DataFrame(X), X.astype(np.float32), sparse.coo_array(X), untidy(X)]
    for features in [*forms, X.astype(np.uint8), sparse.csc_matrix(X.astype(np.int8))]:
        np.testing.assert_allclose(chances(model, features, list(map(str, Y))), expected)
    np.testing.assert_allclose(chances(model, X > 0), chances(model, 1.0 * (X > 0)))


@pytest.mark.parametrize("model", [*MODELS, TermWeighting()], ids=repr)
def test_sparse_input_is_left_alone(model):
    features, before = untidy(X), untidy(X)
    fitted = clone(model).fit(features, Y)
    getattr(fitted, "predict", getattr(fitted, "transform", None))(features)
    for part in ["data", "indices", "indptr"]:
        np.testing.assert_array_equal(getattr(features, part), getattr(before, part))


@each_model
@pytest.mark.parametrize("features", [1e9 * X, X + 1e9, 0 * X, X[:, 2:3]])
def test_extreme_tables_give_probabilities(model, features):
    np.testing.assert_allclose(chances(model, features).sum(axis=1), 1)


@each_model
def test_bad_input_is_named(model):
    for features, labels, cause in [
        (-X, Y, "Negative"),
        (sparse.csr_array(-X), Y, "Negative"),
        (np.where(X == 3, np.nan, X), Y, "NaN"),
        (np.where(X == 3, None, X).tolist(), Y, "missing"),
        (1e200 * X, Y, "Rescale"),
        (X, 0 * Y, "one class"),
        (X, [None, *map(str, Y[1:])], "missing"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(model).fit(features, labels)
    with pytest.raises(ValueError, match="alpha"):
        clone(model).set_params(alpha=0).fit(X, Y)
    with pytest.raises(ValueError, match="Negative"):
        clone(model).fit(X, Y).predict(-X)


def test_weighting_follows_its_formula():
    n_j = (X > 0).sum(axis=0)
    expected = np.log(1 + X) * np.log(len(X) / n_j.clip(1))
    expected[1:] /= np.linalg.norm(expected[1:], axis=1, keepdims=True)
    np.testing.assert_allclose(TermWeighting().fit_transform(X), expected)
    np.testing.assert_allclose(TermWeighting().fit_transform(untidy(X)).toarray(), expected)
    nothing = TermWeighting(log=False, idf=False, unit_length=False)
    np.testing.assert_array_equal(nothing.fit_transform(X), X)


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1e9])
def test_lengths_are_one_in_any_units(scale):
    lengths = np.linalg.norm(TermWeighting().fit_transform(scale * X), axis=1)
    np.testing.assert_allclose(lengths, X.any(axis=1))


def test_a_word_unseen_in_training_gets_no_weight():
    assert not TermWeighting().fit(X).transform(np.eye(1, X.shape[1])).any()


def test_the_logarithms_are_not_scikit_learns():
    table = [[3], [0]]
    assert TermWeighting().fit(table).idf_ == pytest.approx([0.693], abs=5e-4)
    assert TfidfTransformer().fit(table).idf_ == pytest.approx([1.405], abs=5e-4)
    ours = TermWeighting(idf=False, unit_length=False).fit_transform(table)
    peer = TfidfTransformer(norm=None, use_idf=False, sublinear_tf=True).fit_transform(table)
    assert [ours[0, 0], ours[1, 0], peer[0, 0]] == pytest.approx([1.386, 0, 2.099], abs=5e-4)


def test_a_pickled_pipeline_recognizes_held_out_speeches():
    passages = load("union_passages")
    held = passages.groupby("president").year.rank(method="dense") % 2 == 0
    train, test = passages[~held], passages[held]
    recipe = make_pipeline(CountVectorizer(), TermWeighting(), ComplementNB(norm=True))
    restored = pickle.loads(pickle.dumps(recipe.fit(train.text, train.president)))
    assert restored.score(test.text, test.president) == pytest.approx(200 / 300)


@pytest.mark.parametrize("model", [*MODELS[:3], TermWeighting()], ids=repr)
def test_scikit_learn_accepts_the_estimator(model):
    check_estimator(model, on_skip=None)
