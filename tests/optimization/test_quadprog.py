import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import linalg, optimize

from mlnotes.core import take
from mlnotes.optimization import (
    QPState,
    active_set,
    augmented_lagrangian,
    check_program,
    interior_point,
    quadprog,
    quadratic_program,
)
from mlnotes.optimization.quadratic_program import kkt_error

each_method = pytest.mark.parametrize(
    "method", ["active-set", "interior-point", "augmented-lagrangian"]
)
seeds = st.integers(0, 10**6)
FREE = (None, None)


def awkward(seed, whole=True):
    """A problem built round a known minimum, with singular Q, repeated rows and idle contacts."""
    rng = np.random.default_rng(seed)

    def draw(*shape):
        return rng.integers(-2, 3, shape) * 1.0 if whole else rng.normal(size=shape)

    d = rng.integers(1, 7)
    B, x = draw(rng.integers(d + 2), d), draw(d)
    A, E = draw(rng.integers(2, 3 * d), d), draw(rng.integers(d // 2 + 1), d)
    Q, A, E = B.T @ B, np.vstack([A, 2 * A[0], -A[1]]), np.vstack([E, E.sum(axis=0)])
    slack = np.abs(draw(len(A))) * rng.integers(2, size=len(A))
    lam = np.abs(draw(len(A))) * (slack == 0) * rng.integers(2, size=len(A))
    c = -Q @ x - lam @ A - draw(len(E)) @ E
    return (Q, c, A, A @ x + slack, E, E @ x), x @ Q @ x / 2 + c @ x


def assert_kkt(result, Q, c, A, b, E, e):
    assert result.status == 0 and result.success
    x, lam, nu = result.x, -result.ineqlin.marginals, -result.eqlin.marginals
    np.testing.assert_allclose(Q @ x + c + lam @ A + nu @ E, 0, atol=1e-7)
    np.testing.assert_allclose(E @ x, e, atol=1e-8)
    np.testing.assert_allclose(lam * (b - A @ x), 0, atol=1e-7)
    np.testing.assert_allclose(result.ineqlin.residual, b - A @ x, atol=1e-12)
    assert np.all(A @ x <= b + 1e-8) and np.all(lam >= 0)


@each_method
@settings(max_examples=40, deadline=None)
@given(seeds, st.booleans())
@example(247, True)  # x = 0 and c = 0, so only opposing walls exert any force
@example(48, True)  # no cost at all
def test_kkt_conditions_on_degenerate_problems(method, seed, whole):
    problem, least = awkward(seed, whole)
    result = quadprog(*problem, method=method)
    assert_kkt(result, *problem)
    assert result.fun == pytest.approx(least, abs=1e-7)


@each_method
@settings(max_examples=15, deadline=None)
@given(seeds)
def test_against_slsqp(method, seed):
    rng = np.random.default_rng(seed)
    B, A, E = (rng.normal(size=(rows, 5)) for rows in (12, 8, 2))
    Q, c, b, e = B.T @ B / 12, 3 * rng.normal(size=5), rng.uniform(0.1, 1, 8), np.zeros(2)
    peer = optimize.minimize(
        lambda x: (x @ Q @ x / 2 + c @ x, Q @ x + c),
        np.zeros(5),
        jac=True,
        method="SLSQP",
        constraints=[optimize.LinearConstraint(E, e, e), optimize.LinearConstraint(A, ub=b)],
        tol=1e-13,
    )
    np.testing.assert_allclose(quadprog(Q, c, A, b, E, e, method).x, peer.x, atol=1e-5)


@each_method
@settings(max_examples=40, deadline=None)
@given(seeds)
def test_status_against_highs(method, seed):
    (Q, c, A, b, E, e), _ = awkward(seed)
    rng = np.random.default_rng(seed + 1)
    keep = rng.random(len(b)) < 0.5
    keep[0] = True
    c, A, b = rng.integers(-2, 3, len(c)), A[keep], b[keep] - rng.integers(2, size=keep.sum())
    result = quadprog(Q, c, A, b, E, e, method)
    level = np.vstack([E, Q])
    if optimize.linprog(0 * c, A, b, E, e, bounds=FREE).status == 2:
        assert result.status == 2 and result.x is None
    elif optimize.linprog(c, A, 0 * b, level, np.zeros(len(level)), bounds=(-1, 1)).fun < -1e-7:
        assert result.status == 3 and result.x is None
    else:
        assert_kkt(result, Q, c, A, b, E, e)


@each_method
@settings(max_examples=20, deadline=None)
@given(seeds)
def test_every_row_and_variable_in_its_own_units(method, seed):
    (Q, c, A, b, E, e), least = awkward(seed)
    rng = np.random.default_rng(seed)
    u, v, w, (cost,) = (10.0 ** rng.integers(-9, 10, n) for n in (len(c), len(b), len(e), 1))
    scaled = cost * Q * np.outer(u, u), cost * c * u, A * np.outer(v, u), b * v
    result = quadprog(*scaled, E * np.outer(w, u), e * w, method)
    assert result.fun / cost == pytest.approx(least, abs=1e-7)
    assert np.all(A @ (result.x * u) <= b + 1e-7)


@each_method
def test_nonnegative_least_squares(method):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 25)), rng.normal(size=60)
    result = quadprog(X.T @ X, -y @ X, -np.eye(25), np.zeros(25), method=method)
    np.testing.assert_allclose(result.x, optimize.nnls(X, y)[0], atol=1e-9)


@each_method
def test_beales_cycling_example(method):
    c = [-0.75, 150, -0.02, 6]
    A = np.vstack([[0.25, -60, -0.04, 9], [0.5, -90, -0.02, 3], [0, 0, 1, 0], -np.eye(4)])
    result = quadprog(np.zeros((4, 4)), c, A, [0, 0, 1, 0, 0, 0, 0], method=method)
    np.testing.assert_allclose(result.x, [0.04, 0, 1, 0], atol=1e-9)


@each_method
def test_small_cases(method):
    def solve(*problem):
        return quadprog(*problem, method=method)

    trough = [[1, 0], [0, 0]]
    assert solve(trough, [0, -1]).status == 3
    assert solve(trough, [0, -1e-9], [[0, -1]], [0]).status == 3
    assert solve(trough, [0, -1], [[0, 1]], [5]).fun == pytest.approx(-5)
    assert solve(trough, [-2, 0]).fun == pytest.approx(-2)
    assert solve([[0]], [0]).fun == 0
    assert solve([[1]], [0], [[0]], [-1]).status == 2
    assert solve([[1]], [0], [[1], [-1]], [1, -1 - 1e-7]).status == 2
    assert solve([[1]], [0], None, None, [[1], [2]], [1, 3]).status == 2
    assert "infeasible" in solve(trough, [0, -1], [[1, 0], [-1, 0]], [0, -1]).message
    # Only the symmetric part counts, and a weak curvature is not mistaken for none.
    np.testing.assert_allclose(solve([[2, 2], [0, 2]], [-3, -3]).x, [1, 1])
    np.testing.assert_allclose(solve([[1, 0], [0, 1e-18]], [-1, -1]).x, [1, 1e18])


@each_method
def test_offsets_distant_walls_and_rounded_zeros(method):
    far = quadprog(np.eye(2), [-1e9 - 3, -1e9 - 1], [[1, 1]], [2e9 + 1], method=method)
    np.testing.assert_allclose(far.x - 1e9, [1.5, -0.5], atol=1e-3)
    A = [[1, 1], [np.cos(np.pi / 2), 1], [1, 0], [-1, 0], [0, -1]]
    near = quadprog(np.eye(2), [-3, -1], A, [1, 2, 1e9, 1e9, 1e9], method=method)
    np.testing.assert_allclose(near.x, [1.5, -0.5])


@each_method
def test_ill_conditioned(method):
    Q = linalg.hilbert(6)
    result = quadprog(Q, -Q.sum(axis=1), -np.eye(6), np.zeros(6), method=method)
    np.testing.assert_allclose(result.x, 1, atol=1e-5)


@pytest.mark.parametrize(
    "Q", [[[-2, 0], [0, 0]], [[1, 2], [2, 1]], [[1e18, 0], [0, -1]], [[0, 1e-9], [1e-9, 1]]]
)
def test_refuses_a_negative_eigenvalue(Q):
    with pytest.raises(ValueError, match="not positive semidefinite"):
        quadprog(Q, [0, 0], [[1, 0], [-1, 0]], [2, 1])


def test_active_set_stays_feasible_and_never_climbs():
    rng = np.random.default_rng(1)
    problem = check_program(
        np.diag([1, 5, 0, 20]), 30 * rng.normal(size=4), rng.normal(size=(20, 4)), np.ones(20)
    )
    states = list(active_set(problem, np.zeros(4)))
    assert [state.status for state in states] == [1] * (len(states) - 1) + [0] and len(states) > 3
    assert np.all(np.diff([problem.objective(state.x) for state in states]) < 1e-12)
    assert all(np.all(problem.A @ state.x <= 1 + 1e-12) for state in states)
    with pytest.raises(ValueError, match="feasible point"):
        next(active_set(problem, np.full(4, 100)))


def test_the_other_methods_approach_from_inside_and_outside():
    problem = check_program([[1]], [-3], [[1]], [1])
    inside = take(interior_point(problem), 10)  # later states are within rounding of the wall
    assert all(state.x[0] < 1 and state.lam[0] > 0 for state in inside)
    outside = [state.x[0] for state in augmented_lagrangian(problem, rho=3)]
    np.testing.assert_allclose(outside[1:4], 1 + 2 / 4.0 ** np.arange(1, 4), rtol=1e-4)


@pytest.mark.parametrize(("x", "lam"), [(1, 1), (2, 1), (0, 3), (4, -1)])
def test_kkt_error_sees_each_breach(x, lam):
    problem = check_program([[1]], [-3], [[1]], [4 if lam < 0 else 1])
    assert kkt_error(problem, QPState(np.array([x]), np.array([lam]), np.empty(0))) > 0.1


def test_an_unfinished_run_warns(monkeypatch):
    monkeypatch.setattr(quadratic_program, "MAX_STEPS", 2)
    with pytest.warns(RuntimeWarning, match="limit on steps"):
        result = quadprog([[1]], [-3], [[1]], [1], method="interior-point")
    assert result.status == 1 and result.x is None


def test_inputs():
    Q, c, A, b = np.eye(2), np.array([-3.0, -1]), np.ones((1, 2)), np.ones(1)
    for array in Q, c, A, b:
        array.flags.writeable = False
    tables = quadprog(pd.DataFrame(Q.astype(int)), pd.Series(c), A.tolist(), [1])
    np.testing.assert_array_equal(tables.x, quadprog(Q, c, A, b).x)
    for arguments, cause in [
        ((Q, [1, np.nan]), "NaN"),
        ((Q, [1]), "Q must have the shape"),
        ((Q, c, A), "both A_ub and b_ub"),
        ((Q, c, A, b, None, None, "simplex"), "method must be"),
        ((Q, c, np.ones((2000, 2)), np.ones(2000)), "limit of 2,000"),
    ]:
        with pytest.raises(ValueError, match=cause):
            quadprog(*arguments)


@each_method
@pytest.mark.parametrize("huge", [1e6, 1e9])
def test_a_huge_variable_does_not_spoil_the_others(method, huge):
    result = quadprog(np.eye(3), [-3, -1, -huge], [[1, 1, 0]], [1], method=method)
    np.testing.assert_allclose(result.x, [1.5, -0.5, huge])


@pytest.mark.parametrize(("x", "lam"), [([3, 1], 0), ([0.5, 0.5], 1.5)])
def test_a_huge_variable_hides_no_breach(x, lam):
    problem = check_program(np.eye(3), [-3, -1, -1e12], [[1, 1, 0]], [1])
    assert kkt_error(problem, QPState(np.append(x, 1e12), np.array([lam]), np.empty(0))) > 0.01


@each_method
def test_an_equality_of_rounding_noise_gives_no_false_success(method):
    # It drives x to 1e16 along a trough, where neighbouring floats differ widely in cost.
    with pytest.warns(RuntimeWarning):
        result = quadprog([[1, 3], [3, 9]], [-1, -3], None, None, [[1e-16, 0]], [0.7], method)
    assert not result.success and result.x is None
