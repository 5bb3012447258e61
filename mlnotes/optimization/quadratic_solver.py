"""One call for convex quadratic programs: balance the units, run a method, check the answer."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import EPSILON, Floats
from mlnotes.optimization.active_set_method import active_set
from mlnotes.optimization.interior_point_method import interior_point
from mlnotes.optimization.linear_program import (
    Constraints,
    LinprogResult,
    balancing_factors,
    linprog,
    refusing_overflow,
)
from mlnotes.optimization.method_of_multipliers import augmented_lagrangian
from mlnotes.optimization.quadratic_program import (
    NOISE,
    TOLERANCE,
    QuadraticProgram,
    check_program,
    kkt_error,
)
from mlnotes.optimization.simplex_method import INACCURATE, OPTIMAL, UNBOUNDED, UNFINISHED

__all__ = ["QuadprogResult", "quadprog"]

METHODS = {
    "active-set": active_set,
    "interior-point": lambda problem, _: interior_point(problem),
    "augmented-lagrangian": lambda problem, _: augmented_lagrangian(problem),
}


class QuadprogResult(LinprogResult):
    """The fields of linprog's result. The marginals are minus the multipliers λ and ν."""

    @property
    def message(self) -> str:
        if self.status == UNFINISHED:
            return "The method reached its limit on steps."
        return super().message


def quadprog(
    Q: ArrayLike,
    c: ArrayLike,
    A_ub: ArrayLike | None = None,
    b_ub: ArrayLike | None = None,
    A_eq: ArrayLike | None = None,
    b_eq: ArrayLike | None = None,
    method: str = "active-set",
) -> QuadprogResult:
    """Minimize x @ Q @ x / 2 + c @ x subject to A_ub @ x <= b_ub and A_eq @ x == b_eq.

    Unlike in linprog, x may be negative. Q must be positive semidefinite, and there may be 2,000
    variables and constraints in all. The other methods are "interior-point" and
    "augmented-lagrangian". Statuses 1 and 4 also warn.

    >>> result = quadprog([[1, 0], [0, 1]], [-3, -1], [[1, 1]], [1])
    >>> result.status, result.x.round(9), result.ineqlin.marginals.round(9)
    (0, array([ 1.5, -0.5]), array([-1.5]))
    """
    if method not in METHODS:
        raise ValueError(f"method must be one of {list(METHODS)}, not {method!r}.")
    given = check_program(Q, c, A_ub, b_ub, A_eq, b_eq)
    # A large cost can mean small units or, against curvature, a large x. Try both readings.
    for costs in given.c, given.c * (given.Q.diagonal() == 0):
        with refusing_overflow():
            result = _solve(given, costs, method)
        if result.status not in (UNFINISHED, INACCURATE):
            return result
    warnings.warn(result.message, RuntimeWarning, stacklevel=2)
    return result


def _solve(given: QuadraticProgram, costs: Floats, method: str) -> QuadprogResult:
    problem, x_unit, lam_unit, nu_unit = _balance(given, costs)

    _, c, A, b, E, e = problem
    start = np.zeros(len(c))
    if (b < 0).any() or e.any():
        # Any feasible point will do. Writing x as a difference frees it from linprog's x >= 0.
        found = linprog(np.zeros(2 * len(c)), np.hstack([A, -A]), b, np.hstack([E, -E]), e)
        if found.x is None:
            return QuadprogResult(found.status, 0)
        start = found.x[: len(c)] - found.x[len(c) :]
    if _falls_for_ever(problem):
        return QuadprogResult(UNBOUNDED, 0)

    *earlier, last = METHODS[method](problem, start)
    if last.status == UNFINISHED:
        return QuadprogResult(UNFINISHED, len(earlier))
    solved = last.status == OPTIMAL and kkt_error(problem, last) <= TOLERANCE
    if not solved or _lost_in_rounding(problem, last.x):
        return QuadprogResult(INACCURATE, len(earlier))
    x = last.x * x_unit
    ineqlin = Constraints(given.b - given.A @ x, 0.0 - last.lam * lam_unit)
    eqlin = Constraints(given.e - given.E @ x, 0.0 - last.nu * nu_unit)
    return QuadprogResult(OPTIMAL, len(earlier), x, given.objective(x), ineqlin, eqlin)


def _balance(
    problem: QuadraticProgram, costs: Floats
) -> tuple[QuadraticProgram, Floats, Floats, Floats]:
    """The same problem with entries near 1, and the units of its x, λ and ν."""
    Q, c, A, b, E, e = problem
    sizes = np.abs(np.concatenate([A, E, [np.sqrt(Q.diagonal()), costs]]))
    # An entry dwarfed in both its row and its column, like cos(π/2), says nothing about units.
    telling = sizes > NOISE / 100 * np.minimum.outer(sizes.max(axis=1), sizes.max(axis=0))
    rows, columns = balancing_factors(sizes * telling)
    A_rows, E_rows = rows[: len(b)], rows[len(b) : -2]
    Q, c = Q * np.outer(columns, columns), c * columns
    A, E = A * np.outer(A_rows, columns), E * np.outer(E_rows, columns)
    b, e = b * A_rows, e * E_rows

    # Guess the size of x: as far as the constraints force it, or the cost draws it and they allow.
    Q_size, c_size = np.abs(Q).max(), np.abs(c).max()
    forced = np.concatenate([-b, np.abs(e)]).max(initial=0)
    walls = np.abs(np.concatenate([b, e]))
    limits = walls[walls > NOISE * min(walls.max(initial=0), 1)].tolist()
    drawn = min(limits + ([c_size / Q_size] if Q_size else []), default=0)
    size = 2.0 ** np.frexp(max(forced, drawn))[1]
    force = 2.0 ** np.frexp(max(Q_size * size, c_size))[1]
    balanced = QuadraticProgram(Q * size / force, c / force, A, b / size, E, e / size)
    return balanced, columns * size, A_rows * force, E_rows * force


def _lost_in_rounding(problem: QuadraticProgram, x: Floats) -> bool:
    """Whether x is so far along a flat direction that its cost is not known to six digits."""
    terms = problem._replace(Q=np.abs(problem.Q), c=np.abs(problem.c)).objective
    ordinary = terms(np.full_like(x, problem.typical_size()))
    return bool(EPSILON * terms(np.abs(x)) > 1e-6 * max(abs(problem.objective(x)), ordinary))


def _falls_for_ever(problem: QuadraticProgram) -> bool:
    """Whether some direction p has Q p = 0, A p <= 0, E p = 0 and c @ p < 0."""
    Q, c, A, b, E, e = problem
    curvatures = np.linalg.eigvalsh(Q)
    if curvatures[0] > NOISE * curvatures[-1]:
        return False
    # Moving every wall to the origin keeps those directions, and makes the origin feasible.
    cone = problem._replace(b=0 * b, e=0 * e)
    *_, last = active_set(cone, 0 * c)
    return last.status == UNBOUNDED
