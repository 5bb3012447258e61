import math
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from mlnotes.bayes.chain_diagnostics import effective_sample_size, r_hat
from mlnotes.bayes.gibbs_sampling import gibbs
from mlnotes.bayes.metropolis import RandomWalk, ScalingWalk, metropolis_hastings
from mlnotes.core import take

RHO = 0.9
NORMAL_PAIR = [
    lambda x, rng: rng.normal(RHO * x[1], math.sqrt(1 - RHO**2)),
    lambda x, rng: rng.normal(RHO * x[0], math.sqrt(1 - RHO**2)),
]


def walk(log_target, start, propose, steps=10_000):
    return np.array([m.x for m in take(metropolis_hastings(log_target, start, propose, 0), steps)])


def normal(x):
    return -np.sum(x**2) / 2


def gamma_3(x):
    return 2 * math.log(x) - x if x > 0 else -math.inf


def autoregression(r, shape):
    return lfilter([1], [1, -r], np.random.default_rng(0).normal(size=shape))


def test_random_walk_has_the_known_acceptance_rate_and_moments():
    x = walk(normal, 0, RandomWalk(2.4))
    assert np.mean(np.diff(x) != 0) == pytest.approx(2 / np.pi * np.arctan(2 / 2.4), abs=0.015)
    assert [x.mean(), x.var()] == pytest.approx([0, 1], abs=0.07)


@pytest.mark.parametrize("propose", [RandomWalk(3), ScalingWalk(1.3)])
def test_a_gamma_is_recovered(propose):
    x = walk(gamma_3, 1, propose)
    assert x.mean() == pytest.approx(3, abs=0.12)
    assert np.mean(x < 2) == pytest.approx(1 - 5 * math.exp(-2), abs=0.03)


def test_dropping_the_proposal_ratio_gives_another_gamma():
    x = walk(gamma_3, 1, lambda x, rng: (ScalingWalk(1.3)(x, rng)[0], 0))
    assert x.mean() == pytest.approx(2, abs=0.12)


def test_scaling_corrects_every_coordinate():
    x = walk(lambda x: np.log(x) @ [1, 4] - x.sum(), [1, 1], ScalingWalk(0.8))
    assert x.mean(axis=0) == pytest.approx([2, 5], rel=0.06)


def test_a_lopsided_discrete_proposal():
    p, q = np.array([0.6, 0.3, 0.1]), np.array([0.2, 0.2, 0.6])

    def propose(x, rng):
        new = q.cumsum().searchsorted(rng.random())
        return new, math.log(q[int(x)] / q[new])

    x = walk(lambda x: math.log(p[int(x)]), 0, propose).astype(int)
    assert np.bincount(x) / len(x) == pytest.approx(p, abs=0.03)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_and_the_normalizing_constant_do_not_matter(unit):
    scaled = walk(lambda x: normal(x / unit) - 1e5, 0, RandomWalk(unit), 200)
    assert scaled / unit == pytest.approx(walk(normal, 0, RandomWalk(1), 200))


def test_a_rejection_repeats_the_state():
    moves = take(metropolis_hastings(normal, 0, RandomWalk(3), seed=0), 50)
    assert {move.accepted for move in moves} == {True, False}
    for before, after in pairwise(moves):
        assert after.x == (after.candidate if after.accepted else before.x)


@pytest.mark.parametrize(
    ("target", "start", "propose", "cause"),
    [
        (gamma_3, -1, RandomWalk(1), "zero at the start"),
        (lambda x: 0 if x == 0 else math.nan, 0, RandomWalk(1), "log_target"),
        (lambda x: math.inf, 0, RandomWalk(1), "log_target"),
        (lambda x: -(x**2), [0, 0], RandomWalk(1), "one number"),
        (normal, math.nan, RandomWalk(1), "NaN"),
        (normal, 0, ScalingWalk(1), "positive"),
        (normal, 0, lambda x, rng: (x, math.nan), "log ratio"),
        (normal, [0, 0], lambda x, rng: (1, 0), "shape"),
        (normal, 0, lambda x, rng: x + 1, "a candidate and its log ratio"),
        (normal, [0, 0], lambda x, rng: x + 1, "a candidate and its log ratio"),
        (normal, [0, 0], lambda x, rng: (np.add(x, 1, out=x), 0), "read-only"),
    ],
)
def test_metropolis_names_the_cause(target, start, propose, cause):
    with pytest.raises(ValueError, match=cause):
        walk(target, start, propose, 5)


def test_a_width_must_be_positive():
    with pytest.raises(ValueError, match="width"):
        ScalingWalk(0)


def test_gibbs_keeps_the_correlation_that_stale_values_lose():
    draws = np.array(take(gibbs(NORMAL_PAIR, [0, 0], seed=0), 10_000))
    assert np.corrcoef(draws.T)[0, 1] == pytest.approx(RHO, abs=0.015)
    assert draws.var(axis=0) == pytest.approx([1, 1], abs=0.1)

    rng, stale = np.random.default_rng(0), [[0, 0]]
    for _ in range(10_000):
        stale.append([draw(stale[-1], rng) for draw in NORMAL_PAIR])
    assert np.corrcoef(np.transpose(stale))[0, 1] == pytest.approx(0, abs=0.08)


def test_gibbs_uses_the_newest_values_and_changes_no_earlier_state():
    start = np.array([0.0, 0.0])
    states = take(gibbs([lambda x, rng: x[1] + 1, lambda x, rng: x[:1] + 0.5], start), 2)
    assert np.array_equal(states, [[0, 0], [1, 1.5], [2.5, 3]]) and not start.any()


def test_gibbs_cannot_cross_between_two_diagonal_states():
    copies = [lambda x, rng: x[1] == 1, lambda x, rng: x[0] == 1]
    assert np.all(take(gibbs(copies, [1, 1]), 20))
    assert not np.any(take(gibbs(copies, [0, 0]), 20))


def test_gibbs_names_the_cause():
    with pytest.raises(ValueError, match="one conditional for each"):
        next(gibbs(NORMAL_PAIR, [0, 0, 0]))
    with pytest.raises(ValueError, match="Coordinate 0"):
        take(gibbs([lambda x, rng: math.nan], [0]), 1)


@pytest.mark.parametrize("r", [-0.5, 0, 0.5, 0.9])
def test_effective_sample_size_of_an_autoregression(r):
    x = autoregression(r, (4, 50_000))
    assert x.size / effective_sample_size(x) == pytest.approx((1 + r) / (1 - r), rel=0.05)


def test_thinning_loses_information():
    x = autoregression(0.9, 2_000_000)
    whole, thinned = (len(x) / effective_sample_size(kept) for kept in (x, x[::10]))
    assert [whole, thinned] == pytest.approx([19, 20.71], rel=0.03)


# From arviz-stats 0.8.0: rhat, and ess with method="mean", which ends its sum a little differently.
@pytest.mark.parametrize(
    ("change", "expected_r_hat", "expected_size"),
    [
        (lambda z: z, 1.0006994367612316, 2003.26),
        (lambda z: z + np.c_[[0, 0, 0, 1]], 1.089666602431169, 31.40),
        (lambda z: z * np.c_[[1, 1, 1, 3]], 1.1637390804508678, 2120.54),
        (np.round, 1.0002484700416354, 2019.79),
        (lambda z: z.cumsum(axis=1), 1.8149614449657607, 6.03),
        (lambda z: z[:, 2:] + z[:, 1:-1] + z[:, :-2], 1.0034849598069864, 657.01),
    ],
)
def test_diagnostics_agree_with_arviz(change, expected_r_hat, expected_size):
    chains = change(np.random.default_rng(0).normal(size=(4, 501)))
    assert r_hat(chains) == pytest.approx(expected_r_hat, rel=1e-12)
    assert effective_sample_size(chains) == pytest.approx(expected_size, rel=0.015)


@pytest.mark.parametrize("diagnostic", [effective_sample_size, r_hat])
def test_diagnostics_ignore_units_and_containers(diagnostic):
    x = autoregression(0.8, 400).round()
    same = [1e-200 * x, 1e200 * x, x + 1e9, list(x), x[:, None], pd.Series(x)]
    for draws in [*same, x.astype(np.float32), (x - x.min()).astype(np.uint8)]:
        assert diagnostic(draws) == pytest.approx(diagnostic(x), rel=2e-3)
    assert diagnostic(x > 0) == diagnostic(1.0 * (x > 0))


@pytest.mark.parametrize("moves", [1, 5, 300])
def test_a_chain_that_moves_and_then_sticks_is_worth_a_draw_or_two(moves):
    chain = np.zeros(1001)
    chain[:moves] = np.random.default_rng(0).normal(size=moves)
    assert effective_sample_size(chain) < 2.1 and r_hat(chain) == math.inf
    others = np.random.default_rng(1).normal(size=(3, 1001))
    assert effective_sample_size([chain, *others]) < 35


def test_independent_draws_of_a_rare_event_are_not_a_stall():
    hits = np.random.default_rng(0).random(2000) < 0.01
    assert effective_sample_size(hits) > 1500 and r_hat(hits) < 1.01


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rate", [0.002, 0.005])
def test_a_wait_of_half_a_chain_for_a_rare_event_is_not_a_stall(rate, seed):
    hits = np.random.default_rng(seed).random((4, 1000)) < rate
    assert effective_sample_size(hits) > 3000 and r_hat(hits) < 1.01


def test_a_stall_is_seen_at_a_value_that_other_chains_share():
    rng = np.random.default_rng(0)
    discrete, late = rng.integers(-1, 2, (4, 1000)), rng.normal(size=(4, 1000))
    discrete[0, 300:] = late[:, :700] = 0
    for chains in discrete, late:
        assert effective_sample_size(chains) < 35 and r_hat(chains) == math.inf


def test_stuck_and_alternating_chains():
    stuck = [[0.1] * 100, [0.7] * 100]
    assert r_hat(stuck) == math.inf and effective_sample_size(stuck) < 3
    assert effective_sample_size([0, 1] * 50) == 200 and r_hat([0, 1] * 50) < 1


@pytest.mark.parametrize("diagnostic", [effective_sample_size, r_hat])
@pytest.mark.parametrize(
    ("chains", "cause"),
    [
        (np.full(100, 0.1), "never change"),
        (np.arange(400).reshape(100, 4), "row for each chain"),
        (np.ones((2, 50, 3)), "one quantity"),
        ([1, 2, 3], "at least 20"),
        ([math.nan] * 50, "NaN"),
    ],
)
def test_diagnostics_name_the_cause(diagnostic, chains, cause):
    with pytest.raises(ValueError, match=cause):
        diagnostic(chains)
