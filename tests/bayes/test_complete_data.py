import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn import naive_bayes
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.bayes import GaussianNB, conditional_table, family_counts
from mlnotes.datasets import load

BIRDS = load("penguins").dropna()
SIZES, SPECIES = BIRDS.loc[:, "bill_length_mm":"body_mass_g"], BIRDS.species
X, Y = SIZES.to_numpy(), SPECIES.to_numpy()
NETWORK = {"sex": [], "species": [], "island": ["species", "sex"]}


def chances(features, labels=Y, **options):
    return GaussianNB(**options).fit(features, labels).predict_proba(features)


def test_counts_equal_a_cross_tabulation():
    counts = family_counts(BIRDS, NETWORK)
    expected = pd.crosstab([BIRDS.species, BIRDS.sex], BIRDS.island)
    assert counts["island"].to_dict() == expected.to_dict()
    assert counts["sex"].loc["all"].to_dict() == BIRDS.sex.value_counts().to_dict()


def test_two_fair_flips_add_their_logarithms():
    counts = family_counts(pd.DataFrame({"flip": ["H", "T"]}), {"flip": []})["flip"]
    assert np.sum(np.log(conditional_table(counts).to_numpy())) == pytest.approx(-1.386, abs=5e-4)


def test_no_other_table_is_likelier_and_the_prior_gives_a_dirichlet_mean():
    counts = family_counts(BIRDS, NETWORK)["island"]
    N, best = counts.to_numpy(), conditional_table(counts).to_numpy()
    others = 0.99 * best + 0.01 * np.random.default_rng(0).dirichlet([1] * 3, (200, 6))
    assert special.xlogy(N, others).sum(axis=(1, 2)).max() < special.xlogy(N, best).sum()
    assert_allclose(conditional_table(counts, 2), [stats.dirichlet(row + 2).mean() for row in N])


def test_counts_may_be_a_list():
    assert_allclose(conditional_table([[1, 3], [2, 0]]), [[0.25, 0.75], [1, 0]])


def test_an_empty_row_keeps_its_prior_and_has_no_mle():
    data = pd.DataFrame({"a": pd.Categorical(["x", "x"], ["x", "y"]), "b": [True, False]})
    counts = family_counts(data, {"a": [], "b": "a"})["b"]
    assert conditional_table(counts, 1).loc["y"].tolist() == [0.5, 0.5]
    with pytest.raises(ValueError, match="row y has no data"):
        conditional_table(counts)


@pytest.mark.parametrize(
    ("data", "parents", "cause"),
    [
        (BIRDS, {"sex": ["island"], "island": ["sex"]}, "cycle"),
        (BIRDS, {"sex": ["island"]}, "nodes of the network"),
        (BIRDS, {"age": []}, "one column"),
        (BIRDS[:0], NETWORK, "empty"),
        (load("penguins"), NETWORK, "missing"),
        (X, NETWORK, "DataFrame"),
        (BIRDS, {**dict.fromkeys(SIZES, ()), "sex": list(SIZES)}, "cells"),
    ],
)
def test_a_bad_network_names_its_cause(data, parents, cause):
    with pytest.raises(ValueError, match=cause):
        family_counts(data, parents)


@pytest.mark.parametrize("priors", [None, [0.2, 0.5, 0.3]])
def test_naive_bayes_equals_scikit_learns(priors):
    ours = GaussianNB(priors=priors, var_smoothing=0).fit(SIZES, SPECIES)
    peer = naive_bayes.GaussianNB(priors=priors, var_smoothing=0).fit(SIZES, SPECIES)
    for name in ("theta_", "var_", "class_prior_", "class_count_"):
        assert_allclose(getattr(ours, name), getattr(peer, name))
    assert_allclose(ours.predict_joint_log_proba(SIZES), peer.predict_joint_log_proba(SIZES))
    assert_allclose(chances(X, priors=priors), peer.predict_proba(SIZES), atol=1e-8)
    assert_array_equal(ours.predict(SIZES), peer.predict(SIZES))


def test_many_classes_and_more_features_than_rows():
    labels = np.repeat([f"class {k}" for k in range(30)], 4)
    wide = np.random.default_rng(0).normal(size=(120, 800))
    expected = naive_bayes.GaussianNB().fit(wide, labels).predict(wide + 0.5)
    assert_array_equal(GaussianNB().fit(wide, labels).predict(wide + 0.5), expected)


@pytest.mark.parametrize(
    "changed",
    [X * 1e-9, X * 1e9, X * [1e-9, 1, 1e9, 1e-80], X + 1e9, X.tolist(), np.float32(X)]
    + [np.uint16(np.round(X * 10))],
)
def test_units_offsets_and_types_do_not_matter(changed):
    assert_allclose(chances(changed), chances(X), atol=1e-5)


@pytest.mark.parametrize("constant", [0, 0.1, 1e9 + 0.1, np.where(Y == "Adelie", 0.3, 0.1 + 0.2)])
def test_a_constant_feature_is_ignored_even_when_it_changes(constant):
    model = GaussianNB().fit(np.c_[X, np.zeros(len(X)) + constant], Y)
    assert_allclose(model.predict_proba(np.c_[X, np.full(len(X), 7)]), chances(X))


def test_only_constant_features_leave_the_prior():
    assert_allclose(chances(np.ones((4, 2)), list("aaab")), [[0.75, 0.25]] * 4)


def test_a_class_without_spread_borrows_the_nearest_value():
    model = GaussianNB(var_smoothing=0).fit([[2], [2], [2], [5], [9], [20]], list("aaabbc"))
    assert_allclose(model.var_[:, 0], [np.var([2, 2, 2, 5]), 4, np.var([20, 9])])


def test_a_true_point_mass_is_still_told_apart():
    x = np.r_[np.zeros(200), np.random.default_rng(0).normal(size=200)][:, None]
    assert GaussianNB().fit(x, x[:, 0] == 0).score(x, x[:, 0] == 0) == 1


def test_blank_pixels_do_not_veto_a_digit():
    pixels = load("digits")
    digit = pixels.pop("digit")
    ours, peer = (
        model.fit(pixels[::2], digit[::2]).score(pixels[1::2], digit[1::2])
        for model in (GaussianNB(), naive_bayes.GaussianNB())
    )
    assert ours > peer + 0.05


def test_a_distant_class_does_not_blur_the_others():
    far = X + 1e9 * (Y == "Gentoo")[:, None]
    near = Y != "Gentoo"
    assert_allclose(chances(far)[near, :2], chances(X[near], Y[near]), atol=1e-7)


def test_a_copy_of_each_feature_doubles_the_log_odds():
    once, twice = (
        np.diff(GaussianNB(priors=[1 / 3] * 3).fit(Z, Y).predict_log_proba(Z))
        for Z in (X, np.c_[X, X])
    )
    assert_allclose(twice, 2 * once)


def test_priors_are_matched_by_label_and_may_be_zero():
    assert_allclose(chances(X, priors=SPECIES.value_counts(normalize=True)), chances(X))
    assert not chances(X, priors=[0.5, 0, 0.5])[:, 1].any()


@pytest.mark.parametrize(
    ("features", "labels", "options", "cause"),
    [
        (X, Y, dict(priors=[0.5, 0.5]), "3 classes"),
        (X, Y, dict(priors=[1, 1, 1]), "sum to 1"),
        (X, Y, dict(priors=pd.Series([0.2, 0.5, 0.3])), "index of priors"),
        (X, Y, dict(var_smoothing=-1), "var_smoothing"),
        (X * 1e-200, Y, {}, "Rescale"),
        (X * 1e200, Y, {}, "Rescale"),
        (X * np.nan, Y, {}, "NaN"),
        (SIZES, SPECIES[::-1], {}, "different orders"),
    ],
)
def test_bad_input_names_its_cause(features, labels, options, cause):
    with pytest.raises(ValueError, match=cause):
        GaussianNB(**options).fit(features, labels)


def test_a_row_beyond_all_classes_is_refused():
    with pytest.raises(ValueError, match="too far"):
        GaussianNB().fit(X, Y).predict(X * 1e200)


def test_rounding_never_passes_for_a_tie():
    model = GaussianNB().fit([[0], [2], [10], [12]], list("aabb"))
    assert model.predict([[-1e9], [1e9]]).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="too far"):
        model.predict([[1e20]])


def test_scikit_learn_accepts_the_estimator():
    check_estimator(GaussianNB(), on_skip=None)
