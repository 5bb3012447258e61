"""A convex quadratic program, and the KKT conditions by which its solvers are judged."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_same_order
from mlnotes.optimization.simplex_method import INACCURATE, OPTIMAL, UNFINISHED
from mlnotes.optimization.tableau import check_constraints

__all__ = ["QPState", "QuadraticProgram", "check_program"]

MAX_SIZE = 2000  # variables and constraints together
MAX_STEPS = 200
NOISE = 1e-13  # a sum this small beside its terms may be rounding error alone
TOLERANCE = 1e-9  # the largest KKT error that counts as solved
TINY = np.finfo(float).tiny


class QuadraticProgram(NamedTuple):
    """Minimize x @ Q @ x / 2 + c @ x subject to A @ x <= b and E @ x == e."""

    Q: Floats  # (d, d) symmetric and positive semidefinite
    c: Floats  # (d,)
    A: Floats  # (m, d)
    b: Floats  # (m,)
    E: Floats  # (k, d)
    e: Floats  # (k,)

    def objective(self, x: Floats) -> float:
        return float(x @ (self.Q @ x / 2 + self.c))

    def force(self, sizes: Floats) -> float:
        """The size of the terms in the gradient, given the sizes of the entries of x."""
        return float((np.abs(self.Q) @ sizes + np.abs(self.c)).max())

    def typical_size(self) -> float:
        """A middling one among the sizes of x that the constraints and the cost suggest."""
        rows = np.abs(np.concatenate([self.A, self.E, self.Q])).max(axis=1)
        return _typical(np.concatenate([self.b, self.e, self.c])[rows > 0] / rows[rows > 0])


class QPState(NamedTuple):
    x: Floats  # (d,)
    lam: Floats  # (m,) the multipliers λ of the inequalities
    nu: Floats  # (k,) the multipliers ν of the equalities
    status: int = UNFINISHED  # as for linprog; only the last state can have another


def check_program(
    Q: ArrayLike,
    c: ArrayLike,
    A_ub: ArrayLike | None = None,
    b_ub: ArrayLike | None = None,
    A_eq: ArrayLike | None = None,
    b_eq: ArrayLike | None = None,
) -> QuadraticProgram:
    """The program as arrays, if it is convex.

    The arguments and the limit of 2,000 variables and constraints are those of `quadprog`.

    >>> check_program([[2]], [-6], [[1]], [1]).objective(np.array([1.0]))
    -5.0
    """
    check_same_order(Q, c, A_ub, A_eq, axis=-1)
    Q, c = check_quadratic(Q, c)
    d = len(c)
    A, b = check_constraints(A_ub, b_ub, d, "ub")
    E, e = check_constraints(A_eq, b_eq, d, "eq")
    if (size := d + len(b) + len(e)) > MAX_SIZE:
        raise ValueError(
            f"{size:,} variables and constraints pass the limit of {MAX_SIZE:,} for dense solvers."
        )
    if not _is_semidefinite(Q):
        raise ValueError(
            "Q is not positive semidefinite: it has a negative eigenvalue, so the objective is "
            "not convex and a local minimum need not be global."
        )
    return QuadraticProgram(Q, c, A, b, E, e)


def check_quadratic(Q: ArrayLike, c: ArrayLike) -> tuple[Floats, Floats]:
    """c, and the symmetric part of Q, which is all that affects x @ Q @ x."""
    check_same_order(Q, getattr(Q, "T", None), c)
    Q, c = check_floats(Q, "Q", ndim=2), check_floats(c, "c", ndim=1)
    if Q.shape != c.shape * 2:
        raise ValueError(f"Q must have the shape {c.shape * 2} to match c, not {Q.shape}.")
    return (Q + Q.T) / 2, c


def check_start(x: ArrayLike, c: Floats) -> Floats:
    x = check_floats(x, "x", ndim=1)
    if x.shape != c.shape:
        raise ValueError(f"x must have the shape {c.shape} to match c, not {x.shape}.")
    return x.copy()


def _is_semidefinite(Q: Floats) -> bool:
    """Judged with a unit diagonal, so that large units cannot hide a negative eigenvalue."""
    curved = Q.diagonal() > 0
    if Q[~curved].any():
        return False
    units = np.sqrt(Q.diagonal()[curved])
    eigenvalues = np.linalg.eigvalsh(Q[curved][:, curved] / (units * units[:, None]))
    return bool(eigenvalues.min(initial=0) >= -10 * NOISE * eigenvalues.max(initial=0))


class KKT:
    """The KKT conditions of a problem, with the sizes of their terms worked out once."""

    def __init__(self, problem: QuadraticProgram) -> None:
        self.Q, self.c, A, b, E, e = problem
        self.rows, self.limits = np.concatenate([A, E]), np.concatenate([b, e])
        self.sizes = np.abs(self.Q), np.abs(self.c), np.abs(self.rows), np.abs(self.limits) + TINY
        self.typical = problem.typical_size()

    def error(self, state: QPState) -> float:
        """The worst breach of a condition, as a share of the size of the terms in it."""
        (x, lam, nu, _), (Q_size, c_size, row_size, limit_size) = state, self.sizes
        prices, m, x_size = np.concatenate([lam, nu]), len(lam), np.abs(x)
        # Each condition is judged by its own terms, so that one huge variable excuses no others.
        # Terms that should be zero never quite are, so each has a typical size as its floor.
        x_size = np.maximum(x_size, min(max(x_size.max(), 1e-6 * self.typical), self.typical))
        forces = Q_size.dot(x_size) + c_size
        forces = np.maximum(forces, _typical(forces)) + 1e-5 * np.abs(prices).dot(row_size)
        room = (self.limits - self.rows.dot(x)) / (row_size.dot(x_size) + limit_size)

        imbalance = (self.Q.dot(x) + self.c + prices.dot(self.rows)) / forces
        push = lam * (row_size[:m] / forces).max(axis=1)
        # The lesser of slack and push is zero just when both are non-negative and one is zero.
        breaches = np.concatenate([imbalance, room[m:], np.minimum(room[:m], push)])
        return float(np.abs(breaches).max())


def kkt_error(problem: QuadraticProgram, state: QPState) -> float:
    return KKT(problem).error(state)


def _typical(values: Floats) -> float:
    """The lower median of the non-zero sizes, or 1 if there are none."""
    sizes = np.abs(values[values != 0])
    sizes.sort()
    return float(sizes[(len(sizes) - 1) // 2]) if len(sizes) else 1.0


def until_solved(states: Iterator[tuple[QPState, float]]) -> Iterator[QPState]:
    """Follow endless states and their KKT errors until that is small and has no more to gain."""
    state, error = next(states)
    failure = UNFINISHED
    for _ in range(MAX_STEPS):
        if error <= NOISE:
            break
        try:
            new, new_error = next(states)
        except np.linalg.LinAlgError:
            failure = INACCURATE
            break
        if error <= min(new_error, TOLERANCE):
            break
        yield state
        state, error = new, new_error
    yield state._replace(status=OPTIMAL if error <= TOLERANCE else failure)
