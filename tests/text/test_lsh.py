from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from datasketch import MinHash, MinHashLSH
from hypothesis import given, settings
from hypothesis import strategies as st

from mlnotes.datasets import load
from mlnotes.text import (
    bottom_k,
    bottom_k_estimate,
    candidate_pairs,
    candidate_probability,
    choose_bands,
    hamming,
    jaccard,
    minhash,
    minhash_estimate,
    near_duplicates,
    shingles,
    simhash,
    simhash_votes,
    split_words,
)
from mlnotes.text.shingling import hash_items

CARTER = [shingles(text) for text in load("carter_paragraphs").text]


def numbered(start, stop, tag=""):
    return {f"{tag} {i}" for i in range(start, stop)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A rose is a rose is a rose.", {"a rose is", "rose is a", "is a rose"}),
        ("Two  WORDS", {"two words"}),
        ("", set()),
        (" ?!\n", set()),
        ("Straße ﬁn cafe\u0301", {"strasse fin café"}),
        ("我爱北京。", {"我 爱 北", "爱 北 京"}),
        ("\ufeffco\u00adoperate", {"cooperate"}),
        ("我爱\u200b北京", {"我 爱 北", "爱 北 京"}),
        ("हिन्दी भाषा", {"हिन्दी भाषा"}),
        ("🙂 \ud800", {"🙂 \ud800"}),
    ],
)
def test_shingles(text, expected):
    assert shingles(text) == expected


def test_hashes_are_the_same_in_every_process():
    assert hash_items(["rose", "北京"]).tolist() == [8152717589059841313, 9608528907674475608]
    assert minhash([{"rose", "北京"}], k=2).tolist() == [[1616980036, 2199230038]]
    assert simhash(["rose", "北京", "is"]) == 1535824720878837000


def test_awkward_strings_have_different_hashes():
    items = ["", "a", "a\0", "a\0b", "\0", "\ud800", "\ud801", "é", "🙂"]
    assert len({*hash_items(items), *hash_items(items, seed=1)}) == 2 * len(items)


@settings(max_examples=25)
@given(st.lists(st.text(st.characters()), max_size=4))
def test_a_signature_depends_on_its_own_set_alone(texts):
    sets = [shingles(text, 1) for text in texts]
    for items, signature in zip(sets, minhash(sets, 8), strict=True):
        np.testing.assert_array_equal(minhash([2 * sorted(items)], 4)[0], signature[:4])


def test_the_signature_of_a_union_is_the_smaller_at_each_place():
    signatures = minhash(CARTER)
    np.testing.assert_array_equal(minhash([set().union(*CARTER)])[0], signatures.min(axis=0))


@pytest.mark.parametrize(("own", "shared"), [(1, 1), (5, 30), (45, 10)])
def test_estimates_have_the_binomial_mean_and_variance(own, shared):
    trials, k, J = 500, 64, shared / (2 * own + shared)
    left = minhash([numbered(0, own + shared, t) for t in range(trials)], k)
    right = minhash([numbered(own, 2 * own + shared, t) for t in range(trials)], k)
    estimates, variance = list(map(minhash_estimate, left, right)), J * (1 - J) / k
    assert np.mean(estimates) == pytest.approx(J, abs=3.5 * np.sqrt(variance / trials))
    assert np.var(estimates) == pytest.approx(variance, rel=3.5 * np.sqrt(2 / trials))


@pytest.mark.parametrize(("k", "identical", "overlap"), [(2, 1 / 15, 2 / 5), (3, 0, 4 / 9)])
def test_bottom_k_is_unbiased_over_every_order(k, identical, overlap):
    """Dividing the sketches' overlap by k is the fault of sourmash-bio/sourmash #187."""
    sketches = [(sorted(p[:4])[:k], sorted(p[2:])[:k]) for p in permutations(range(6))]
    outcomes = [(bottom_k_estimate(a, b), a == b, len({*a} & {*b}) / k) for a, b in sketches]
    np.testing.assert_allclose(np.mean(outcomes, axis=0), [1 / 3, identical, overlap], atol=1e-12)


def test_bottom_k_is_exact_once_it_holds_the_union_and_unbiased_before():
    A, B = numbered(0, 10), numbered(4, 40)
    assert bottom_k_estimate(bottom_k(A), bottom_k(B)) == jaccard(A, B) == 6 / 40
    estimates = [bottom_k_estimate(bottom_k(A, 16, s), bottom_k(B, 16, s)) for s in range(300)]
    assert np.mean(estimates) == pytest.approx(6 / 40, abs=3 * np.sqrt(0.0049 / 300))


def test_empty_documents_resemble_nothing():
    sets = [set(), {"a"}, set(), {"a"}]
    signatures = minhash(sets)
    for other in (1, 2):
        assert jaccard(sets[0], sets[other]) == 0
        assert minhash_estimate(signatures[0], signatures[other]) == 0
        assert bottom_k_estimate(bottom_k(sets[0]), bottom_k(sets[other])) == 0
    assert near_duplicates(sets).pairs.tolist() == [[1, 3]]
    assert simhash([]) == simhash({}) == 0
    for few in ([], [set()], [{"a"}], [set()] * 3):
        assert near_duplicates(few).pairs.shape == (0, 2)


def test_candidates_are_datasketchs_given_its_signatures():
    sketches = MinHash.bulk([map(str.encode, items) for items in CARTER], num_perm=20)
    index, expected = MinHashLSH(num_perm=20, params=(10, 2)), []
    for j, sketch in enumerate(sketches):
        expected += [[i, j] for i in index.query(sketch)]
        index.insert(j, sketch)
    table = [sketch.hashvalues for sketch in sketches]
    assert candidate_pairs(table, 10, 2).tolist() == sorted(expected)


def test_candidates_are_those_of_brute_force():
    table = np.random.default_rng(0).integers(3, size=(30, 13))
    bands = table[:, :12].reshape(30, 4, 3)
    expected = [
        [i, j] for i, j in combinations(range(30), 2) if (bands[i] == bands[j]).all(1).any()
    ]
    for form in (table, np.asfortranarray(table), pd.DataFrame(table), table.tolist()):
        assert candidate_pairs(form, 4, 3).tolist() == expected
    assert candidate_pairs(np.ones((2, 256), dtype=int), 256, 1).tolist() == [[0, 1]]


def test_pairs_meet_as_often_as_the_curve_says():
    sets = [numbered(start, start + 9, t) for t in range(2000) for start in (0, 3)]
    found = len(candidate_pairs(minhash(sets, 15), 5, 3))
    assert found / 2000 == pytest.approx(candidate_probability(0.5, 5, 3), abs=0.035)
    np.testing.assert_allclose(candidate_probability([0, 1e-9, 1], 5, 3), [0, 5e-27, 1])


@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.5, 0.9, 1])
def test_chosen_bands_miss_at_most_one_in_a_hundred(threshold):
    bands, rows = choose_bands(threshold)
    assert bands * rows <= 128
    assert (1 - threshold**rows) ** bands <= 0.01


def test_near_duplicates_are_found_among_twenty_thousand():
    filler = np.random.default_rng(0).integers(10**6, size=(20_000 - len(CARTER), 12))
    found = near_duplicates(CARTER + [set(map(str, row)) for row in filler.tolist()])
    pairs = combinations(enumerate(CARTER), 2)
    expected = [[i, j] for (i, A), (j, B) in pairs if 3 * len(A & B) >= len(A) + len(B)]
    assert found.pairs.tolist() == expected
    assert len(expected) == 54 < found.compared < 1000
    assert found.similarities.min() >= 0.5


def test_simhash_counts_votes():
    words = split_words("the cat and the other cat")
    hashes = hash_items(words).tolist()
    votes = [sum(1 if h >> j & 1 else -1 for h in hashes) for j in range(64)]
    assert simhash_votes(words).tolist() == simhash_votes(Counter(words)).tolist() == votes
    assert simhash(["cat"]) == hashes[1]
    assert hamming(np.uint64(2**64 - 1), 1) == 63


@pytest.mark.parametrize("scale", [1e-9, 0.1, 1e9])
def test_simhash_ignores_the_units_of_the_weights(scale):
    words = sorted(numbered(0, 20))
    assert simhash(dict.fromkeys(words, scale)) == simhash(words)


def test_simhash_distance_measures_the_angle():
    A, B = numbered(0, 101), numbered(30, 131)
    distances = [hamming(simhash(A, seed), simhash(B, seed)) for seed in range(200)]
    assert np.mean(distances) == pytest.approx(64 * np.arccos(71 / 101) / np.pi, abs=0.75)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: shingles(np.nan), "must be a string"),
        (lambda: shingles("a b", 0), "size"),
        (lambda: minhash(["a text", "another"]), "Use shingles"),
        (lambda: jaccard("a text", "another"), "Use shingles"),
        (lambda: jaccard([1, 0, 0], [0, 1, 0]), "0s and 1s"),
        (lambda: simhash(pd.DataFrame({"word": ["a", "b"]})), "table"),
        (lambda: simhash(pd.Series({"a": 2, "b": 1})), "dict for weights"),
        (lambda: bottom_k_estimate(*minhash([{"a", "b"}, {"a"}])), "use minhash_estimate"),
        (lambda: simhash("a text"), "Use shingles"),
        (lambda: near_duplicates([{"a"}, None]), "Found None"),
        (lambda: minhash([{1, 2}]), "strings"),
        (lambda: minhash([{"a"}], k=10**9), "k must be at most"),
        (lambda: minhash([{"a"}], seed=-1), "seed"),
        (lambda: minhash_estimate([1, 2], [1]), "same k"),
        (lambda: bottom_k_estimate([1.0], [1.0]), "integers"),
        (lambda: candidate_pairs([[1, 2, 3]], 2, 2), "need 4 hashes"),
        (lambda: candidate_pairs(np.ones((20_000, 2), dtype=int), 1, 2), "exact duplicates"),
        (lambda: near_duplicates([], threshold=0), "threshold"),
        (lambda: simhash({"a": np.nan}), "NaN"),
        (lambda: hamming(1.0, 2), "integers"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
