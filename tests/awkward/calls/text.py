import numpy as np
from scipy import sparse
from sklearn import naive_bayes

from mlnotes import text
from tests.awkward.call import COUNTS, Call, Symmetry, fitting, reorders

TABLE = COUNTS[:4]
SETS = [text.shingles(line, 2) for line in ("to be or not to be", "to be or not to go", "", "so")]
HASHES = np.uint32([9, 4, 7, 1, 8, 3])
SIGNATURES = np.random.default_rng(0).integers(2, size=(12, 6))
FITTED_ROWS = Symmetry("X", "y", then=reorders)


def library(name):
    def probabilities(X, y):
        if X.max() > 1e6:
            raise ValueError("Scores this large leave no digits to compare.")
        return getattr(naive_bayes, name)().fit(X, y).predict_proba(X)

    return probabilities


def weighted_densely(X, y):
    n_j = np.count_nonzero(X, axis=0)
    table = np.log1p(X) * np.log(len(X) / np.where(n_j, n_j, len(X)))
    lengths = np.linalg.norm(table, axis=1, keepdims=True)
    return table / np.where(lengths, lengths, 1)


def on_items(function, run, **options):
    """The numbers of an array stand for a document's words, whose order cannot matter."""

    def on_words(words, **options):
        return run([str(word) for word in words.tolist()], **options)

    return Call(
        function, dict(words=COUNTS[:, 0]), options, on_words, rows=Symmetry("words"), step=True
    )


def weights(function, **properties):
    rows = Symmetry("N", then=reorders)
    return Call(function, dict(N=TABLE), dict(alpha=0.5), rows=rows, step=True, **properties)


CALLS = [
    *(
        fitting(
            getattr(text, name)(),
            oracle=library(name),
            rows=FITTED_ROWS,
            units=Symmetry("X") if name == "BernoulliNB" else None,
            takes_sparse=True,
        )
        for name in ("BernoulliNB", "MultinomialNB", "ComplementNB")
    ),
    fitting(text.TermWeighting(), oracle=weighted_densely, rows=FITTED_ROWS, takes_sparse=True),
    fitting(text.TermWeighting(log=False), units=Symmetry("X"), takes_sparse=True),
    weights(text.multinomial_weights, units=Symmetry("N", "alpha")),
    weights(text.complement_weights, units=Symmetry("N", "alpha")),
    Call(
        text.bernoulli_weights,
        dict(D=TABLE),
        dict(alpha=0.5),
        lambda D, alpha: text.bernoulli_weights(D, D.max(axis=1), alpha)[0],
        rows=Symmetry("D", then=reorders),
        units=Symmetry("D", "alpha"),
        step=True,
    ),
    Call(
        text.normalize_weights,
        dict(W=TABLE),
        rows=Symmetry("W", then=reorders),
        units=Symmetry("W"),
        step=True,
    ),
    Call(text.split_words, {}, run=lambda: [len(word) for word in text.split_words("To be, 東京")]),
    Call(text.shingles, {}, run=lambda: len(text.shingles("To be, or not to be"))),
    on_items(text.jaccard, lambda words: text.jaccard(words, ["1.0", "2.0"])),
    on_items(text.minhash, lambda words: text.minhash([words], k=8)),
    on_items(text.bottom_k, text.bottom_k, k=8),
    on_items(text.simhash, text.simhash),
    on_items(text.simhash_votes, text.simhash_votes),
    on_items(text.near_duplicates, lambda words: text.near_duplicates([words, *SETS, words])),
    Call(text.smallest_hashes, {}, dict(x=HASHES, starts=np.array([0, 2]), a=HASHES, c=HASHES)),
    Call(text.minhash_estimate, {}, dict(first=HASHES, second=HASHES % 8)),
    Call(text.bottom_k_estimate, {}, dict(first=np.sort(HASHES), second=np.arange(6))),
    Call(text.hamming, {}, dict(first=2**64 - 1, second=5)),
    Call(text.band_buckets, dict(signatures=SIGNATURES), dict(bands=2, rows=3), step=True),
    Call(
        text.candidate_pairs,
        dict(signatures=SIGNATURES),
        run=lambda signatures: len(text.candidate_pairs(signatures, bands=2, rows=3)),
        rows=Symmetry("signatures"),
    ),
    Call(
        text.candidate_probability,
        dict(J=np.linspace(0, 1, 9)),
        dict(bands=4, rows=3),
        rows=Symmetry("J", then=reorders),
    ),
    Call(text.choose_bands, {}, dict(threshold=0.6)),
]

LIMITS = {
    "colliding pairs": lambda: text.candidate_pairs(np.zeros((50_000, 2), int), bands=2, rows=1),
    "many hashes": lambda: text.minhash(SETS, k=10**9),
    "many long signatures": lambda: text.minhash(SETS * 10_000, k=50_000),
    "a long sketch": lambda: text.bottom_k(SETS[0], k=10**10),
    "long shingles": lambda: text.shingles("word " * 200_000, size=100_000),
    "many classes": lambda: text.ComplementNB().fit(np.ones((60_000, 1)), np.arange(60_000) // 3),
    "many weights": lambda: text.MultinomialNB().fit(
        sparse.csr_array((3000, 10**6)), np.arange(3000) // 3
    ),
}
