import pickle
import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hmmlearn import hmm
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from mlnotes.core import take
from mlnotes.latent import HMM, CategoricalHMM, baum_welch, forward_backward, viterbi

UMBRELLA = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.8, 0.2], [0.1, 0.9]])


def random_model(rng, K, M, zeros=0.0):
    def rows(count, size):
        table = rng.random((count, size)) * (rng.random((count, size)) >= zeros)
        table[range(count), rng.integers(size, size=count)] += 0.1
        return table / table.sum(axis=1, keepdims=True)

    return HMM(rows(1, K)[0], rows(K, K), rows(K, M))


def every_path(x, model):
    """All the paths z, and p(x, z) for each."""
    initial, A, B = model
    z = np.array(list(product(range(len(A)), repeat=len(x))))
    emitted = B[z, x].prod(axis=1)
    return z, initial[z[:, 0]] * A[z[:, :-1], z[:, 1:]].prod(axis=1) * emitted


def peer_of(model, **options):
    K, M = np.shape(model.emission)
    peer = hmm.CategoricalHMM(K, n_features=M, init_params="", **options)
    peer.startprob_, peer.transmat_, peer.emissionprob_ = map(np.array, model)
    return peer


@pytest.mark.parametrize("zeros", [0, 0.5])
@pytest.mark.parametrize(("K", "T"), [(1, 5), (2, 1), (2, 2), (2, 11), (3, 7), (3, 8), (11, 4)])
def test_against_every_path(K, T, zeros):
    rng = np.random.default_rng(K * T)
    model = random_model(rng, K, 3, zeros)
    x, _ = model.sample(T, rng)
    z, joint = every_path(x, model)
    weights, visits = joint / joint.sum(), np.eye(K)[z]
    smoothed = np.tensordot(weights, visits, 1)

    ours = forward_backward(x, model)
    assert ours.log_likelihood == pytest.approx(np.log(joint.sum()))
    assert_allclose(ours.smoothed, smoothed)
    assert_allclose(ours.starts, smoothed[0])
    assert_allclose(ours.moves, np.einsum("p,ptj,ptk->jk", weights, visits[:, :-1], visits[:, 1:]))
    assert_allclose(ours.emissions, smoothed.T @ np.eye(3)[x])
    for t in range(T):
        paths, so_far = every_path(x[: t + 1], model)
        assert_allclose(ours.filtered[t], np.bincount(paths[:, -1], so_far) / so_far.sum())

    log_best, path = viterbi(x, model)
    assert log_best == pytest.approx(np.log(joint.max()))
    assert joint[(z == path).all(axis=1)] == pytest.approx(joint.max())


@pytest.mark.parametrize(
    ("K", "lengths"), [(3, [50]), (3, [1, 30, 1, 2, 17]), (8, [625, 900]), (15, [200, 250])]
)
def test_against_hmmlearn(K, lengths):
    rng = np.random.default_rng(K)
    model, x = random_model(rng, K, 4), rng.integers(4, size=(sum(lengths), 1))
    peer, ours = peer_of(model, n_iter=3, tol=0), forward_backward(x, model, lengths)
    assert ours.log_likelihood == pytest.approx(peer.score(x, lengths), rel=1e-12)
    assert_allclose(ours.smoothed, peer.predict_proba(x, lengths))

    log_best, path = viterbi(x, model, lengths)
    assert log_best == pytest.approx(peer.decode(x, lengths)[0], rel=1e-12)
    moves = model.transition[np.roll(path, 1), path]
    firsts = np.cumsum(lengths) - lengths
    moves[firsts] = model.initial[path[firsts]]
    assert np.log(moves * model.emission[path, x[:, 0]]).sum() == pytest.approx(log_best, rel=1e-12)

    fitted = take(baum_welch(x, model, lengths), 3)[-1].model
    peer.fit(x, lengths)
    for a, b in zip(fitted, [peer.startprob_, peer.transmat_, peer.emissionprob_], strict=True):
        assert_allclose(a, b)


@pytest.mark.parametrize("seed", range(5))
def test_the_likelihood_never_falls_and_zeros_stay(seed):
    model = random_model(np.random.default_rng(seed), 3, 4, zeros=0.3)
    x = np.concatenate([model.sample(30, seed + i)[0] for i in range(3)]).astype(float)
    x[::7] = np.nan
    run = take(baum_welch(x, model, [30] * 3), 25)
    assert np.diff([state.log_likelihood for state in run]).min() > -1e-10
    assert not run[-1].model.transition[model.transition == 0].any()


def test_the_last_time_is_not_counted_as_a_departure():
    start = HMM([0.5, 0.5], np.full((2, 2), 0.5), np.eye(2))
    assert take(baum_welch([0, 1, 0], start), 1)[-1].model.transition[0, 1] == 1


def test_a_state_seen_only_last_keeps_its_row():
    start = HMM(np.full(3, 1 / 3), np.full((3, 3), 1 / 3), np.eye(3))
    after = take(baum_welch([0, 0, 1, 0, 1, 1, 2], start), 1)[-1]
    assert_allclose(3 * after.model.transition, [[1, 2, 0], [1, 1, 1], [1, 1, 1]])
    assert after.log_likelihood == pytest.approx(np.log(4 / 729), abs=1e-9)


@pytest.mark.parametrize("K", [2, 5, 20])
def test_the_sum_over_equally_good_paths_does_not_overflow(K):
    model = HMM(np.full(K, 1 / K), np.full((K, K), 1 / K), np.full((K, 2), 0.5))
    assert_allclose(forward_backward([0] * 2000, model).log_likelihood, 2000 * np.log(0.5))


def test_100_000_steps():
    x = np.random.default_rng(0).integers(2, size=(100_000, 1))
    ours, peer = forward_backward(x, UMBRELLA), peer_of(UMBRELLA, implementation="scaling")
    assert ours.log_likelihood == pytest.approx(peer.score(x), rel=1e-11)
    assert_allclose(ours.smoothed, peer.predict_proba(x), atol=1e-9)
    assert ours.moves.sum() == pytest.approx(99_999, abs=1e-6)


def test_100_000_steps_from_left_to_right():
    # The opening symbols make state 0 less probable than any float, yet it is the right one.
    x = np.repeat([1, 0, 1], [1000, 59_000, 40_000])
    A = [[0.99, 0.01, 0], [0, 1, 0], [0, 0, 1]]  # state 2 is out of reach
    start = HMM([1, 0, 0], A, [[0.9, 0.1], [0.1, 0.9], [0.5, 0.5]])
    before, after = take(baum_welch(x, start), 1)
    assert before.posterior.filtered[999, 0] == 0
    assert before.posterior.smoothed[999, 0] == pytest.approx(1)
    assert before.log_likelihood == pytest.approx(peer_of(start).score(x[:, None]), rel=1e-10)
    assert np.array_equal(viterbi(x, start)[1], np.arange(100_000) >= 60_000)
    assert after.log_likelihood > before.log_likelihood
    assert after.model.transition[0, 1] == pytest.approx(1 / 60_000, rel=1e-4)
    for table in after.model:
        assert_allclose(table.sum(axis=-1), 1)


def test_a_hundred_states_need_no_table_of_every_step_or_every_triple():
    rng = np.random.default_rng(0)
    model, x = random_model(rng, 100, 4), rng.integers(4, size=(200, 1))
    tracemalloc.start()
    try:
        smoothed, (log_best, _) = forward_backward(x, model).smoothed, viterbi(x, model)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4e6  # K³ floats are 8 MB, and TK² are 16 MB
    assert_allclose(smoothed, peer_of(model).predict_proba(x))
    assert log_best == pytest.approx(peer_of(model).decode(x)[0])


def test_a_gap_is_summed_over():
    filled = [forward_backward([1, symbol, 0], UMBRELLA) for symbol in (0, 1)]
    p = np.exp([posterior.log_likelihood for posterior in filled])
    for x in ([1, np.nan, 0], np.ma.masked_equal([1, 9, 0], 9), pd.Series([1, None, 0])):
        gap = forward_backward(x, UMBRELLA)
        assert gap.log_likelihood == pytest.approx(np.log(p.sum()))
        assert_allclose(gap.smoothed, np.average([f.smoothed for f in filled], 0, p))
        assert gap.emissions.sum() == pytest.approx(2)


def test_viterbi_keeps_to_one_of_two_tied_paths():
    alternating = HMM([0.5, 0.5], [[0, 1], [1, 0]], [[1], [1]])
    assert np.diff(viterbi(np.zeros(21), alternating)[1]).all()


def test_samples_follow_the_model():
    model = random_model(np.random.default_rng(0), 3, 4)
    x, z = model.sample(20_000, 0)
    assert_allclose(pd.crosstab(z[:-1], z[1:], normalize="index"), model.transition, atol=0.03)
    assert_allclose(pd.crosstab(z, x, normalize="index"), model.emission, atol=0.03)


@pytest.mark.parametrize("form", [np.uint8, np.bool_, np.float32, pd.Series, pd.DataFrame])
def test_symbols_in_any_form(form):
    x = [1, 1, 0, 1, 0]
    expected = forward_backward(x, UMBRELLA).smoothed
    assert np.array_equal(forward_backward(form(x), UMBRELLA).smoothed, expected)


@pytest.mark.parametrize(
    ("x", "model", "lengths", "cause"),
    [
        ([0, 2], UMBRELLA, None, "from 0 to 1"),
        ([0, 0.5], UMBRELLA, None, "whole number"),
        ([0, -1], UMBRELLA, None, "at least 0"),
        ([0, np.inf], UMBRELLA, None, "finite"),
        ([], UMBRELLA, None, "empty"),
        (["a", "b"], UMBRELLA, None, "Encode labels"),
        ([[0, 1], [0]], UMBRELLA, None, "one flat sequence"),
        ([[0, 1], [0, 1]], UMBRELLA, None, "dimension"),
        ([0, 1], UMBRELLA, [1, 2], "sum to 2"),
        ([0, 1], UMBRELLA, [2, 0], "at least 1"),
        ([0, 1], UMBRELLA._replace(transition=[[0.9, 0.3], [0.1, 0.7]]), None, "row of transition"),
        ([0, 1], UMBRELLA._replace(initial=[1]), None, "1 by 1"),
        ([0, 0, 1, 0], HMM([1, 0], np.eye(2), np.eye(2)), None, "symbol 1 at position 2"),
    ],
)
def test_bad_input_is_refused_with_the_cause(x, model, lengths, cause):
    for infer in (forward_backward, viterbi):
        with pytest.raises(ValueError, match=cause):
            infer(x, model, lengths)


def test_the_estimator_finds_the_summit_that_hmmlearn_reaches_from_the_truth():
    truth = HMM([1, 0], [[0.95, 0.05], [0.1, 0.9]], [[0.8, 0.1, 0.1], [0.1, 0.2, 0.7]])
    x, lengths = truth.sample(1000, 0)[0][:, None], [400, 600]
    model = CategoricalHMM(2, n_init=2, random_state=0).fit(x, lengths)
    summit = peer_of(truth._replace(initial=[0.5, 0.5]), n_iter=1000, tol=1e-8).fit(x, lengths)
    assert model.score(x, lengths) == pytest.approx(summit.score(x, lengths), abs=1e-4)
    assert_allclose(sorted(np.diag(model.transmat_)), sorted(np.diag(summit.transmat_)), atol=1e-3)
    peer = peer_of(model.model_)
    assert model.score(x, lengths) == pytest.approx(peer.score(x, lengths))
    assert_allclose(model.predict_proba(x, lengths), peer.predict_proba(x, lengths), atol=1e-10)
    assert np.array_equal(model.predict(x, lengths), peer.predict(x, lengths))


def test_pipeline_clone_and_pickle():
    X = np.array(list("ab" * 10))[:, None]
    piped = clone(make_pipeline(OrdinalEncoder(), CategoricalHMM(2, n_init=3, random_state=0)))
    restored = pickle.loads(pickle.dumps(piped.fit(X)))
    assert restored.score(X) == pytest.approx(0, abs=1e-6)
    assert np.diff(restored.predict(X)).all()


def test_the_estimator_says_what_went_wrong():
    with pytest.warns(ConvergenceWarning):
        CategoricalHMM(2, n_iter=1, random_state=0).fit([0, 1, 1, 0, 2])
    with pytest.raises(NotFittedError):
        CategoricalHMM().score([0])
    with pytest.raises(ValueError, match="missing"):
        CategoricalHMM().fit([np.nan])
    with pytest.raises(ValueError, match="from 0 to 999999"):
        CategoricalHMM().fit([0, 1e9])
