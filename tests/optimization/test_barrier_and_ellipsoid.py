from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from mlnotes.optimization import barrier, barrier_step, ellipsoid, ellipsoid_cut

seeds = st.integers(0, 2**32 - 1)
units = st.sampled_from([1e-9, 1, 1e9])
SMALL = [-3, -2], [[1, 1], [1, 3]], [4, 6]


def bounded_problem(rng, largest):
    """Small integers give ties and repeated rows. A vector of ones is strictly feasible."""
    d, m = rng.integers(1, largest, 2)
    A = np.vstack([rng.integers(-2, 3, (m, d)), np.ones(d)])
    return rng.integers(-2, 3, d), A, A.sum(axis=1) + rng.integers(1, 3, m + 1)


@given(seeds, units)
def test_barrier_follows_the_central_path_to_the_optimum(seed, unit):
    rng = np.random.default_rng(seed)
    c, A, b = bounded_problem(rng, 10)
    lowest = linprog(c, A, b).fun
    u, w = unit ** rng.uniform(-1, 1, len(b)), unit ** rng.uniform(-1, 1, len(c))
    _, *path = barrier(unit * c * w, A * np.outer(u, w), b * u, 1 / w)
    for state in path:
        x, y = state.x * w, state.y * u / unit
        assert np.all(x > 0) and np.all(A @ x < b)
        assert c @ x - lowest <= state.gap / unit + 1e-12
        if c.any():
            assert_allclose(c + y @ A, state.mu / unit / x, atol=1e-6)
    assert_allclose(c @ x, lowest, atol=1e-6)


@pytest.mark.parametrize("x", [[1e-12, 1e-12], [4 - 1e-9, 1e-10]])
def test_barrier_from_a_corner(x):
    *_, last = barrier(*SMALL, x)
    assert_allclose(last.x, [4, 0], atol=1e-7)


@pytest.mark.parametrize(
    ("problem", "optimum"),
    [
        (([1, 2], [[-1, -1]], [-1], [1e9, 1e9]), [1, 0]),
        (([1, 2], [[1, 1]], [1], [0.2, 0.2]), [0, 0]),
        (([-1], [[1], [-1]], [1e9 + 1, -1e9], [1e9 + 0.2]), [1e9 + 1]),
    ],
)
def test_barrier_from_afar_to_zero_and_with_an_offset(problem, optimum):
    *_, last = barrier(*problem)
    assert np.all(last.x > 0)
    assert_allclose(last.x, optimum, rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ((*SMALL, [0, 1]), "strictly feasible"),
        ((*SMALL, [1]), "a value for each"),
        ((*SMALL, [1, 1], 1), "shrink"),
        (([-1, -1], [[1, -1]], [1], [1, 1]), "unbounded"),
        (([1, 0], [[1, -1]], [1], [1, 1]), "unbounded"),
        (([-1, -1], [[1, -1], [-1, 1]], [1, 1], [1, 1]), "unbounded"),
    ],
)
def test_barrier_refuses(problem, cause):
    with pytest.raises(ValueError, match=cause):
        list(barrier(*problem))


@settings(max_examples=30)
@given(seeds, units)
def test_ellipsoid_reaches_the_optimum(seed, unit):
    c, A, b = bounded_problem(np.random.default_rng(seed), 6)
    *_, last = ellipsoid(c / unit, A, b * unit, np.zeros(len(c)), 10 * unit)
    x = last.best / unit
    assert np.all(x >= 0) and np.all(A @ x <= b + 1e-12)
    assert_allclose(c @ x, linprog(c, A, b).fun, atol=1e-7)


@given(seeds, st.integers(1, 6))
def test_a_cut_keeps_the_half_and_sheds_volume(seed, d):
    rng = np.random.default_rng(seed)
    z, L, g = rng.normal(size=d), rng.normal(size=(d, d)), rng.normal(size=d)
    u = rng.normal(size=(d, 200))
    offsets = L @ (u / np.linalg.norm(u, axis=0))
    new_z, new_L = ellipsoid_cut(z, L, g)
    kept = (z - new_z)[:, None] + offsets[:, g @ offsets <= 0]
    assert np.linalg.norm(np.linalg.solve(new_L, kept), axis=0).max() <= 1 + 1e-9
    assert 0 < np.linalg.det(new_L) / np.linalg.det(L) < np.exp(-1 / (2 * d + 2))


def test_ellipsoid_keeps_the_optimum_though_its_centres_leave_the_polygon():
    states = list(ellipsoid(*SMALL, [0, 0], 10))
    assert all(np.linalg.norm(np.linalg.solve(s.L, [4, 0] - s.z)) <= 1 for s in states)
    assert any(a.z.min() >= 0 > b.z.min() for a, b in pairwise(states))


@pytest.mark.parametrize(("radius", "unit"), [(1e9, 1), (10, 1e9)])
def test_ellipsoid_in_a_ball_far_too_large(radius, unit):
    c, A, b = SMALL
    w = np.array([unit, 1])
    *_, last = ellipsoid(c * w, A * w, b, [0, 0], radius)
    assert_allclose(last.best * w, [4, 0], atol=1e-6)


def test_an_ellipsoid_that_collapses_onto_a_flat_set_yields_no_nan():
    for k in range(1, 5):
        with suppress(ValueError):
            for state in ellipsoid([-1, -1], [[k, -1], [-k, 1], [1, 0]], [0, 0, 1], [0, 0], 30):
                assert np.isfinite(state.z).all()


def test_ellipsoid_stays_in_its_ball():
    *_, last = ellipsoid([-3, -4], [], [], [0, 0], 5)
    assert_allclose(last.best, [3, 4], atol=1e-3)


@pytest.mark.parametrize(
    ("A", "b"), [([[1, 1]], [-1]), ([[0, 0]], [-1]), ([[-1, -1]], [-99]), ([[1, 1]], [0])]
)
def test_ellipsoid_refuses_a_set_without_volume(A, b):
    with pytest.raises(ValueError, match="no feasible points"):
        list(ellipsoid([1, 2], A, b, [0.3, 0.7], 10))


def test_barrier_step_refuses_a_singular_hessian():
    with pytest.raises(np.linalg.LinAlgError, match="No constraint limits"):
        barrier_step(np.ones(2), np.array([[1.0, 0], [-1, 0]]), np.ones(2), mu=1)


def test_barrier_is_on_the_path_even_where_the_cost_hardly_moves_it():
    # The offset makes the first mu huge, so each early stage starts almost at its centre.
    for x, mu, y, _ in list(barrier([1], [[1], [-1]], [1e6 + 1, -1e6], x=[1e6 + 0.5]))[1:]:
        assert abs(1 + y[0] - y[1] - mu / x[0]) < 1e-8 * y.sum()
