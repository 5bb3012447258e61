import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from mlnotes.optimization import gradient_descent, newton, newton_direction


def without_hessian(f, gradient, hessian, x, **options):
    return gradient_descent(f, gradient, x, **options)


both = pytest.mark.parametrize("method", [without_hessian, newton])


def hyperbola(centre, unit=1.0, height=1.0, offset=0.0):
    """A convex function on which Newton's method diverges unless it backtracks."""

    def r(x):
        return np.hypot(1, (x - centre) / unit)

    return (
        lambda x: offset + height * r(x).sum(),
        lambda x: height * (x - centre) / unit**2 / r(x),
        lambda x: np.diag(height / unit**2 / r(x) ** 3),
    )


@both
@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10**6))
def test_falls_to_the_minimum_that_scipy_finds(method, seed):
    rng = np.random.default_rng(seed)
    A, start = rng.normal(size=(8, 3)), 5 * rng.normal(size=3)

    def f(x):
        return special.logsumexp(A @ x) + x @ x / 2

    def hessian(x):
        p = special.softmax(A @ x)
        return A.T @ (np.diag(p) - np.outer(p, p)) @ A + np.eye(3)

    states = list(method(f, lambda x: special.softmax(A @ x) @ A + x, hessian, start))
    np.testing.assert_array_equal(states[0].x, start)
    assert np.all(np.diff([state.fun for state in states]) < 1e-13)
    assert np.abs(states[-1].gradient).max() < 1e-12
    np.testing.assert_allclose(states[-1].x, optimize.minimize(f, start).x, atol=1e-4)


def test_newton_follows_the_rosenbrock_valley():
    states = list(newton(optimize.rosen, optimize.rosen_der, optimize.rosen_hess, [-1.2, 1]))
    np.testing.assert_allclose(states[-1].x, 1, rtol=1e-12)
    assert len(states) < 30


@both
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("height", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets(method, unit, height, offset):
    centre = unit * np.array([3.0, -7.0])
    *_, last = method(*hyperbola(centre, unit, height, offset), [0, 0])
    np.testing.assert_allclose(last.x, centre, rtol=1e-10)


def test_mixed_units_are_solved_by_newton_and_reported_by_gradient_descent():
    unit = np.array([1e-9, 1e9])
    problem = hyperbola(3 * unit, unit)
    np.testing.assert_allclose(list(newton(*problem, unit))[-1].x, 3 * unit)
    with pytest.warns(RuntimeWarning, match="different units"):
        list(without_hessian(*problem, unit))


@both
def test_steps_back_into_the_domain(method):
    problem = lambda x: np.sum(x - np.log(x)), lambda x: 1 - 1 / x, lambda x: np.diag(x**-2)
    np.testing.assert_allclose(list(method(*problem, [30]))[-1].x, 1)


@both
def test_a_line_of_minima(method):
    problem = lambda x: (x.sum() - 2) ** 2, lambda x: np.full(2, 2 * (x.sum() - 2))
    *_, last = method(*problem, lambda x: np.full((2, 2), 2), [5, 1])
    assert last.x.sum() == pytest.approx(2) and np.abs(last.x).max() < 10


def test_newton_direction_leads_down_where_the_curvature_is_negative():
    np.testing.assert_allclose(newton_direction(np.diag([2.0, -4]), np.ones(2)), [-0.5, -0.25])


@both
def test_failures_are_never_silent(method):
    f, gradient, hessian = hyperbola(np.zeros(1))
    with pytest.warns(RuntimeWarning, match="in 1 steps"):
        list(method(optimize.rosen, optimize.rosen_der, optimize.rosen_hess, [0, 0], max_iter=1))
    with pytest.warns(RuntimeWarning, match="gradient is wrong"):
        list(method(f, lambda x: -gradient(x), hessian, [2]))
    cap = lambda x: -x @ x, lambda x: -2 * x, lambda x: [[-2]]
    with pytest.warns(RuntimeWarning, match="peak"):
        list(method(*cap, [0]))
    with pytest.raises(ValueError, match="no minimum"):
        list(method(*cap, [1]))


@both
def test_bad_input(method):
    f, gradient, hessian = hyperbola(np.zeros(2))
    with pytest.raises(ValueError, match="NaN"):
        list(method(f, gradient, hessian, [0, np.nan]))
    with pytest.raises(ValueError, match="gradient must have the shape"):
        list(method(f, lambda x: x[:1], hessian, [1, 1]))
    with pytest.raises(ValueError, match="objective at the start"):
        list(method(lambda x: np.inf, gradient, hessian, [1, 1]))


@both
def test_a_saddle_that_no_axis_reveals(method):
    with pytest.warns(RuntimeWarning, match="saddle"):
        list(method(np.prod, lambda x: x[::-1], lambda x: [[0, 1], [1, 0]], [0, 0]))


def test_gradient_descent_reports_a_valley_too_narrow_to_follow():
    y = np.linspace(0, 1, 20)
    X = np.column_stack([np.ones(20), y + 1e9])
    problem = lambda w: np.sum((X @ w - y) ** 2), lambda w: 2 * X.T @ (X @ w - y)
    with pytest.warns(RuntimeWarning, match="Stopped short"):
        list(gradient_descent(*problem, [0, 0]))
