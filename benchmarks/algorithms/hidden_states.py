"""Hidden Markov models against hmmlearn, and latent classes against EM made of BernoulliNB."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from hmmlearn import hmm
from numpy.testing import assert_allclose
from sklearn.naive_bayes import BernoulliNB

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.latent import (
    HMM,
    LatentClasses,
    baum_welch,
    forward_backward,
    latent_class_em,
    viterbi,
)

STEPS, SYMBOLS = 5, 8


def chain_cases(n: int, K: int, size: str = "") -> Iterator[Case]:
    rng = np.random.default_rng(0)
    A = 0.7 * np.eye(K) + 0.3 * rng.dirichlet(np.ones(K), K)
    model = HMM(np.full(K, 1 / K), A, rng.dirichlet(np.ones(SYMBOLS), K))
    x = model.sample(n, rng)[0][:, None]

    def peer() -> hmm.CategoricalHMM:
        """With hmmlearn's default recursions, which are in logarithms as ours are."""
        chain = hmm.CategoricalHMM(K, n_features=SYMBOLS, init_params="", n_iter=STEPS, tol=0)
        chain.startprob_, chain.transmat_, chain.emissionprob_ = model
        return chain

    given = peer()
    yield Case(
        f"forward_backward, {K} states{size}",
        lambda: forward_backward(x, model).smoothed,
        "hmmlearn",
        lambda: given.predict_proba(x),
        assert_allclose,
    )
    yield Case(
        f"viterbi, {K} states{size}",
        lambda: viterbi(x, model)[0],
        "hmmlearn",
        lambda: given.decode(x)[0],
        assert_allclose,
    )
    yield Case(
        f"baum_welch, {K} states, {STEPS} steps",
        lambda: next(islice(baum_welch(x, model), STEPS, None)).model.transition,
        "hmmlearn",
        lambda: peer().fit(x).transmat_,
        assert_allclose,
    )


def class_case(n: int, K: int = 4, d: int = 20, size: str = "") -> Case:
    rng = np.random.default_rng(0)
    X = (rng.random((n, d)) < rng.random((K, d))[rng.integers(K, size=n)]).astype(float)
    start = LatentClasses(np.full(K, 1 / K), rng.uniform(0.25, 0.75, (K, d)))
    copies, labels, first = X.repeat(K, axis=0), np.tile(range(K), n), start.infer(X)[0]

    def peer() -> Floats:
        r = first
        for _ in range(STEPS):
            r = BernoulliNB(binarize=None).fit(copies, labels, r.ravel()).predict_proba(X)
        return r

    return Case(
        f"latent_class_em, {STEPS} steps{size}",
        lambda: next(islice(latent_class_em(X, start, alpha=1), STEPS, None)).responsibilities,
        "scikit-learn",
        peer,
        partial(assert_allclose, atol=1e-12),
    )


def cases(n: int) -> Iterator[Case]:
    yield from chain_cases(n, K=2)
    yield from chain_cases(n, K=4)
    yield from islice(chain_cases(n // 10, K=30, size=", n/10 symbols"), 2)
    yield class_case(n)
    yield class_case(n // 10, d=300, size=", n/10 rows, 300 features")
