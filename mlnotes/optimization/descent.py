"""Walking downhill on a smooth function: gradient descent and Newton's method."""

import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from mlnotes.core import EPSILON, Floats, check_count, check_floats, check_number
from mlnotes.core.checks import all_finite

__all__ = ["DescentState", "backtrack", "gradient_descent", "newton", "newton_direction"]

Objective = Callable[[Floats], float]
Derivative = Callable[[Floats], ArrayLike]

TIE = 16 * EPSILON  # values of f that are relatively this close may differ by rounding alone
MAX_VARIABLES = 4000


class DescentState(NamedTuple):
    x: Floats  # (d,)
    fun: float
    gradient: Floats  # (d,)


def gradient_descent(
    f: Objective, gradient: Derivative, x: ArrayLike, max_iter: int = 10_000
) -> Iterator[DescentState]:
    """Step against the gradient, trying first twice the rate that worked last time.

    It ends at a stationary point, which is a global minimum if `f` is convex, or else warns.
    Telling a minimum from a saddle takes a square matrix, so there may be 4,000 variables at most.

    >>> *_, last = gradient_descent(lambda x: (x[0] - 3) ** 2, lambda x: 2 * (x - 3), [0])
    >>> last.x.round(6)
    array([3.])
    """

    def steps(state: DescentState) -> Iterator[DescentState]:
        rate = max(np.abs(state.x).max(), 1) / np.abs(state.gradient).max()
        while found := backtrack(f, gradient, state, -state.gradient, rate):
            state, rate = found[0], 2 * found[1]
            yield state

    return _supervise(steps, f, gradient, x, max_iter)


def newton(
    f: Objective, gradient: Derivative, hessian: Derivative, x: ArrayLike, max_iter: int = 1000
) -> Iterator[DescentState]:
    """Step to the bottom of the local quadratic model, or as far towards it as pays.

    It ends at a stationary point, which is a global minimum if `f` is convex, or else warns.
    `hessian` gives the matrix of second derivatives at x. There may be 4,000 variables.

    >>> *_, last = newton(lambda x: np.cosh(x[0] - 3), lambda x: np.sinh(x - 3),
    ...                   lambda x: [np.cosh(x - 3)], [0])
    >>> last.x.round(6)
    array([3.])
    """

    def steps(state: DescentState) -> Iterator[DescentState]:
        while True:
            H = _checked(hessian(state.x), "The Hessian", state.x.shape * 2)
            found = backtrack(f, gradient, state, newton_direction(H, state.gradient), 1)
            if not found:
                return
            state = found[0]
            yield state

    return _supervise(steps, f, gradient, x, max_iter)


def newton_direction(H: Floats, g: Floats) -> Floats:
    """Solve H p = -g, first making any curvature positive that is not, so that p leads down.

    >>> newton_direction(np.diag([4.0, -1.0]), np.array([2.0, 2.0]))
    array([-0.5, -2. ])
    """
    units = np.sqrt(np.abs(H.diagonal()))
    units[units == 0] = 1
    H, g = H / units / units[:, None], g / units
    # LAPACK solves by Cholesky's factorization, which needs a positive definite H.
    _, p, indefinite = lapack.dposv(H, -g, lower=True)
    if indefinite:
        curvatures, V = np.linalg.eigh(H)
        p = -V @ (V.T @ g / np.maximum(np.abs(curvatures), 1e-8))
    return p / units


def backtrack(
    f: Objective, gradient: Derivative, state: DescentState, direction: Floats, rate: float
) -> tuple[DescentState, float] | None:
    """Halve the rate until f falls by a quarter of what its slope promises, if it ever does.

    >>> from mlnotes.optimization import DescentState
    >>> at_one = DescentState(x=np.ones(1), fun=1.0, gradient=np.array([2.0]))
    >>> backtrack(lambda x: x @ x, lambda x: 2 * x, at_one, -at_one.gradient, rate=4)[1]
    0.5
    """
    slope = state.gradient @ direction
    while 0 < rate < np.inf and np.count_nonzero((x := state.x + rate * direction) != state.x):
        with np.errstate(all="ignore"):  # outside f's domain, inf and NaN fail both tests
            fun = float(f(x))
        if abs(fun - state.fun) <= TIE * abs(state.fun):
            # f is too flat to judge the step, but its gradient still can.
            trial = _state(x, fun, gradient)
            flatter = trial.gradient @ trial.gradient < state.gradient @ state.gradient
            if flatter and trial.gradient @ direction <= -slope / 2:
                return trial, rate
        elif fun <= state.fun + rate * slope / 4:
            return _state(x, fun, gradient), rate
        rate /= 2
    return None


def _supervise(
    steps: Callable[[DescentState], Iterator[DescentState]],
    f: Objective,
    gradient: Derivative,
    start: ArrayLike,
    max_iter: int,
) -> Iterator[DescentState]:
    """Run `steps` until x stops changing, and warn if that is not for a good reason."""
    x, max_iter = check_floats(start, "x", ndim=1).copy(), check_count(max_iter, "max_iter")
    if len(x) > MAX_VARIABLES:
        raise ValueError(
            f"{len(x):,} variables pass the limit of {MAX_VARIABLES:,}. Use scipy.optimize."
        )
    first = state = _state(x, check_number(f(x), "The objective at the start"), gradient)
    yield state
    reach = np.abs(x)
    for count, new in enumerate(steps(state) if state.gradient.any() else (), start=1):
        if count > max_iter:
            warnings.warn(f"No minimum found in {max_iter} steps.", RuntimeWarning, stacklevel=2)
            return
        now = np.abs(new.x)
        if -new.fun > 1e100 or np.count_nonzero(now > 1e100):
            raise ValueError("The objective seems to have no minimum: it falls without end.")
        yield new
        # An entry that tends to zero is judged by its earlier size, unless it came from afar.
        size = np.minimum(reach, 1000 * np.maximum(now, 1))
        moved = np.count_nonzero(np.abs(new.x - state.x) > EPSILON * size)
        state, reach = new, np.maximum(reach, now)
        if not moved:
            break

    with np.errstate(all="ignore"):
        stopped_short = _can_fall(f, gradient, state, np.where(reach > 0, reach, 1), first.fun)
    if stopped_short:
        warnings.warn(
            "Stopped short of a minimum: this is a saddle or a peak, or the gradient is wrong, "
            "or the variables are in very different units.",
            RuntimeWarning,
            stacklevel=2,
        )


def _can_fall(
    f: Objective, gradient: Derivative, state: DescentState, reach: Floats, first_fun: float
) -> bool:
    """Whether f falls along some axis, or along the direction in which it curves least."""
    x, fun, g = state
    if any(f(x + p) < fun - 1e3 * TIE * abs(fun) for p in 1e-4 * _both_ways(np.diag(reach))):
        return True

    h = 1e-4 * np.maximum(reach, 1)
    H = (np.array([gradient(x + p) for p in np.diag(h)]) - g) / h[:, None]
    units = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    H = (H + H.T) / np.outer(units, units)
    if not np.isfinite(H).all():
        return False
    valley = np.linalg.eigh(H)[1][:, 0] / units
    size = abs(fun) + 1e-8 * abs(first_fun)
    for p in _both_ways(valley[None] / np.abs(valley / reach).max()):
        lowest = fun
        for length in (10.0**power for power in range(-4, 31)):
            value = f(x + length * p)
            if not value <= lowest + 1e3 * TIE * size:
                break  # what lies beyond a rise is another valley
            lowest = min(lowest, value)
            if lowest < fun - 1e-4 * size:
                return True
    return False


def _both_ways(directions: Floats) -> Floats:
    return np.concatenate([directions, -directions])


def _state(x: Floats, fun: float, gradient: Derivative) -> DescentState:
    return DescentState(x, fun, _checked(gradient(x), "The gradient", x.shape))


def _checked(values: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    array = np.array(values, dtype=float)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}.")
    if not all_finite(array):
        raise ValueError(f"{name} holds NaN or infinity.")
    return array
