"""Classifying documents and finding near-duplicates."""

from mlnotes.text.banding import (
    NearDuplicates,
    band_buckets,
    candidate_pairs,
    candidate_probability,
    choose_bands,
    near_duplicates,
)
from mlnotes.text.min_hashing import (
    bottom_k,
    bottom_k_estimate,
    minhash,
    minhash_estimate,
    smallest_hashes,
)
from mlnotes.text.naive_bayes import (
    BernoulliNB,
    ComplementNB,
    MultinomialNB,
    bernoulli_weights,
    complement_weights,
    multinomial_weights,
    normalize_weights,
)
from mlnotes.text.shingling import jaccard, shingles, split_words
from mlnotes.text.sim_hashing import hamming, simhash, simhash_votes
from mlnotes.text.weighting import TermWeighting

__all__ = [
    "BernoulliNB",
    "ComplementNB",
    "MultinomialNB",
    "NearDuplicates",
    "TermWeighting",
    "band_buckets",
    "bernoulli_weights",
    "bottom_k",
    "bottom_k_estimate",
    "candidate_pairs",
    "candidate_probability",
    "choose_bands",
    "complement_weights",
    "hamming",
    "jaccard",
    "minhash",
    "minhash_estimate",
    "multinomial_weights",
    "near_duplicates",
    "normalize_weights",
    "shingles",
    "simhash",
    "simhash_votes",
    "smallest_hashes",
    "split_words",
]
