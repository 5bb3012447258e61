from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.linalg import hilbert

from mlnotes.optimization import linear_program, linprog, pivot, simplex, slack_tableau
from mlnotes.optimization.tableau import rebuild

seeds = st.integers(0, 2**32 - 1)
CYCLING = [-10, 57, 9, 24], [[0.5, -5.5, -2.5, 9], [0.5, -1.5, -0.5, 1], [1, 0, 0, 0]], [0, 0, 1]


def klee_minty(d):
    powers = 10.0 ** np.arange(d)
    return -powers[::-1], np.eye(d) + np.tril(2 * np.outer(powers, 1 / powers), -1), powers**2


def degenerate_problem(rng, size):
    """Many constraints through one point, with dependent equalities; any status may result."""
    d, m, e = rng.integers(1, size), rng.integers(0, size), rng.integers(0, size // 2)
    rows = rng.integers(-3, 4, (m + e, d)) if rng.random() < 0.5 else rng.normal(size=(m + e, d))
    A, E = np.split(rows * (rng.random(rows.shape) < rng.choice([0.2, 0.5, 1])), [m])
    E = np.vstack([E, rng.integers(-2, 3, (2, e)) @ E])
    x = rng.integers(0, 3, d) * (rng.random(d) < 0.5)
    b = A @ x + (rng.random(m) < 0.25) - (rng.random(m) < 0.5) * (rng.random() < 0.2)
    c = rng.integers(-3, 4, d)
    if rng.random() < 0.5:  # bounded, and with ties among the costs
        c = rng.integers(0, 2, d) - rng.integers(0, 2, m) @ A
    return c, A, b, E, E @ x


@pytest.mark.parametrize("decades", [0, 9])
@settings(max_examples=150)
@given(seeds, st.sampled_from([5, 15, 50]))
def test_agrees_with_highs_in_any_units(decades, seed, size):
    rng = np.random.default_rng(seed)
    c, A, b, E, f = degenerate_problem(rng, size)
    peer = optimize.linprog(c, A, b, E, f)
    u, v, w, (money,) = (10 ** rng.uniform(-decades, decades, len(a)) for a in (b, f, c, [1]))
    ours = linprog(money * c * w, A * np.outer(u, w), b * u, E * np.outer(v, w), f * v)
    assert ours.status == peer.status
    if ours.success:
        x, y, z = ours.x * w, ours.ineqlin.marginals * u / money, ours.eqlin.marginals * v / money
        assert_allclose([ours.fun / money, c @ x, b @ y + f @ z], peer.fun, atol=1e-7)
        assert np.all(x >= 0) and np.all(A @ x <= b + 1e-8) and np.allclose(E @ x, f)
        assert np.all(y <= 0) and np.all(c - y @ A - z @ E >= -1e-8)
    else:
        assert ours.x is None and ours.fun is None


@given(seeds)
def test_marginals_and_residuals_are_scipys(seed):
    rng = np.random.default_rng(seed)
    A, x = rng.random((7, 6)), rng.random(6)
    problem = rng.normal(size=6), A[:5], A[:5] @ x + 0.1, A[5:], A[5:] @ x
    ours, peer = linprog(*problem), optimize.linprog(*problem)
    assert_allclose(ours.x, peer.x, atol=1e-8)
    for kind in "ineqlin", "eqlin":
        assert_allclose(getattr(ours, kind), [peer[kind].residual, peer[kind].marginals], atol=1e-8)


def test_minimizes():
    A, b = [[1, 1], [1, 3]], [4, 6]
    result = linprog([-3, -2], A, b)
    assert (result.x.tolist(), result.fun) == ([4, 0], -12)
    assert linprog([3, 2], A, b).fun == 0


@pytest.mark.parametrize("d", [3, 8, 25])
def test_klee_minty_cube(d):
    """Klee and Minty (1972), in the form of Chvátal (1983)."""
    result = linprog(*klee_minty(d))
    assert_allclose(result.x, np.eye(d)[-1] * 100.0 ** (d - 1), rtol=1e-12)
    assert_allclose(result.fun, -(100.0 ** (d - 1)), rtol=1e-12)


@pytest.mark.parametrize("d", [3, 6])
def test_the_most_negative_cost_visits_every_vertex_of_the_cube(d):
    assert len(list(simplex(slack_tableau(*klee_minty(d))))) == 2**d


def test_escapes_chvatals_cycle():
    states = list(simplex(slack_tableau(*CYCLING)))
    assert set(states[6].tableau.basic) == set(states[0].tableau.basic)
    assert states[-1].status == 0
    result = linprog(*CYCLING)
    assert_allclose([states[-1].tableau.x, result.x], [[1, 0, 1, 0]] * 2, atol=1e-12)
    assert_allclose(result.fun, -1)


def test_balanced_transport_has_a_redundant_row():
    A = np.vstack([np.kron(np.eye(2), np.ones(3)), np.tile(np.eye(3), 2)])
    c, b = [8, 6, 10, 9, 12, 13], np.array([20000, 30000, 10000, 25000, 15000])
    result = linprog(c, A_eq=A, b_eq=b)
    assert_allclose(result.x, [0, 20000, 0, 10000, 5000, 15000], rtol=0, atol=1e-6)
    assert result.fun == 465000
    assert linprog(c, A_eq=A, b_eq=b + [0, 0, 0, 0, 0.001]).status == 2


def test_assignment_is_highly_degenerate():
    costs = np.random.default_rng(0).integers(0, 9, (25, 25))
    A = np.vstack([np.kron(np.eye(25), np.ones(25)), np.tile(np.eye(25), 25)])
    best = costs[optimize.linear_sum_assignment(costs)].sum()
    assert_allclose(linprog(costs.ravel(), A_eq=A, b_eq=np.ones(50)).fun, best)


@pytest.mark.parametrize(
    ("problem", "status", "x"),
    [
        (([1, 0],), 0, [0, 0]),
        (([1, -1e-30],), 3, None),
        (([1], [], [], np.empty((0, 1)), []), 0, [0]),
        (([1], [[0]], [-1e-30]), 2, None),
        (([-1, -1], [[1, -1], [-1, 1]], [-1, -1]), 2, None),  # so is its dual
        (([1], [[-1], [1]], [-1e9 - 1, 1e9]), 2, None),
        (([-1], [[-1], [1]], [-1e9, 1e9 + 1]), 0, [1e9 + 1]),
        (([1], [[-1], [1]], [-1 - 5e-11, 1]), 2, None),
        (([1, 1], [[-1, 0], [0, 1], [1, -1]], [-1.7e9, 1.7e9 + 60, -60.25]), 2, None),  # Unix times
        (([1, 1], None, None, [[1, 1], [1, 1]], [1e10, 1e10 + 1]), 2, None),
        (([-1, 0], [[1, 1], [0, -1]], [1e12 + 1, -1e12]), 0, [1, 1e12]),
        (([1e12 + 1, 1e12], None, None, [[1, 1]], [1]), 0, [0, 1]),
        (([-1e9, -1e-9], np.eye(2), [1e-9, 1e9]), 0, [1e-9, 1e9]),
        (([-2, -1], [[1, 1], [1, 0]], [1e20, 1]), 0, [1, 1e20]),
        (([-1, -1], [[1, 6e-17], [6e-17, 1]], [1, 2]), 0, [1, 2]),
        (([1, 1], None, None, [[1, 0], [0, 1], [1, 1]], [0.1, 0.2, 0.3]), 0, [0.1, 0.2]),
    ],
)
def test_edge_cases(problem, status, x):
    result = linprog(*problem)
    assert result.status == status
    if x is not None:
        assert_allclose(result.x, x, rtol=1e-12)


def test_ill_conditioned_equalities():
    A = hilbert(7)
    assert_allclose(linprog(np.ones(7), A_eq=A, b_eq=A.sum(axis=1)).x, 1, rtol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_a_thin_ill_conditioned_set_is_not_called_empty(seed):
    rng = np.random.default_rng(seed)
    m, d = rng.integers(6, 25, 2)
    U, s, Vt = np.linalg.svd(rng.normal(size=(m, d)), full_matrices=False)
    A, e = U * np.geomspace(1, 1e-8, len(s)) @ Vt, m // 3
    x, slack = rng.integers(0, 3, d), rng.integers(0, 2, m) * (np.arange(m) >= e)
    b, c = A @ x + slack, (x == 0) - (slack == 0) @ A  # so that x meets the KKT conditions
    result = linprog(c, A[e:], b[e:], A[:e], b[:e])
    y = np.append(result.eqlin.marginals, result.ineqlin.marginals)
    assert_allclose(result.fun, c @ x, atol=1e-6)
    assert_allclose(b @ y, result.fun, rtol=0, atol=1e-6)
    assert np.all(c - y @ A >= -1e-6) and np.all(y[e:] <= 0)


@given(seeds)
def test_each_phase_only_improves(seed):
    c, A, b, *_ = degenerate_problem(np.random.default_rng(seed), 12)
    tables = [state.tableau.T for state in simplex(slack_tableau(c, A, b))]
    violated = np.array([np.sum(T[:-1, -1] < 0) for T in tables])
    assert np.all(np.diff(violated) <= 0)
    assert np.all(np.diff(np.array([-T[-1, -1] for T in tables])[violated == 0]) <= 1e-9)


def test_pivots_and_rebuilding_give_the_inverse_of_the_basis():
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(3, 4)), rng.normal(size=3)
    start, full = slack_tableau(rng.normal(size=4), A, b), np.column_stack([A, np.eye(3), b])
    for j, k in combinations(range(4), 2):
        moved = pivot(pivot(start, 0, j), 2, k)
        expected = np.linalg.solve(full[:, moved.basic], full[:, [*moved.nonbasic, -1]])
        assert_allclose(moved.T[:-1], expected)
        assert_allclose(rebuild(moved, start).T, moved.T)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (([1, np.nan],), "c has missing"),
        (([1], [[1]]), "both A_ub and b_ub"),
        (([1], [[1]], [np.inf]), "b_ub must be a finite"),
        (([1], None, None, [[1, 2]], [1]), "A_eq needs a row"),
        (([-1e200], [[1]], [1e200]), "overflows"),
        (([-1], [[1e-200]], [1e200]), "overflows"),
        (([-1e308, -1e308], np.eye(2), [1, 1]), "overflows"),
    ],
)
def test_names_the_cause_of_bad_input(problem, cause):
    with pytest.raises(ValueError, match=cause):
        linprog(*problem)


@pytest.mark.parametrize(("limit", "status"), [("PIVOTS_PER_VARIABLE", 1), ("TOLERANCE", 4)])
def test_warns_when_it_cannot_vouch_for_an_answer(monkeypatch, limit, status):
    monkeypatch.setattr(linear_program, limit, -1)
    with pytest.warns(RuntimeWarning):
        assert linprog(*CYCLING).status == status
