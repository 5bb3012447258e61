"""The active-set method: guess which inequalities hold with equality, and mend the guess."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack, qr, qr_delete, qr_insert

from mlnotes.core import Floats
from mlnotes.optimization.quadratic_program import (
    NOISE,
    TOLERANCE,
    QPState,
    QuadraticProgram,
    check_start,
)
from mlnotes.optimization.simplex_method import OPTIMAL, UNBOUNDED, ratio_test

__all__ = ["active_set"]

STEPS_PER_ROW = 50  # for each variable and constraint; a typical problem needs about one


def active_set(problem: QuadraticProgram, x: ArrayLike) -> Iterator[QPState]:
    """From a feasible x, slide along a working set of walls, changing one a step.

    >>> from mlnotes.optimization import check_program
    >>> problem = check_program([[2]], [-6], [[1]], [1])  # minimize x² - 6x with x <= 1
    >>> [state.x.item() for state in active_set(problem, [0])]
    [0.0, 1.0]
    """
    Q, c, A, *_ = problem
    x, face = _feasible(problem, x), Face(problem)
    stalled = False
    for _ in range(STEPS_PER_ROW * sum(A.shape)):
        x = face.nearest(x)  # sheds the rounding error of earlier steps
        gradient = Q @ x + c
        state = QPState(x, *face.multipliers(gradient))
        noise = face.noise(state)
        p, longest = face.way_down(gradient, noise)
        if p.any():
            room = face.room(x, p)
            step = room.min(initial=longest)
            if step == np.inf:
                yield state._replace(status=UNBOUNDED)
                return
            if step < longest:
                face.add(int(room.argmin()))
            x, stalled = x + step * p, step == 0
        else:
            push = state.lam * face.A_size
            pulling = np.flatnonzero(push < -10 * noise)
            if not len(pulling):
                yield state._replace(lam=np.maximum(state.lam, 0), status=OPTIMAL)
                return
            # At a crowded corner, taking the first (Bland's rule) prevents cycling.
            face.drop(int(pulling[0] if stalled else push.argmin()))
        yield state


class Face:
    """The points where the equalities and the working inequalities hold exactly.

    Their normals are the columns of U @ R, a QR factorization that is updated as they change.
    The remaining columns of U span the directions that stay on the face.
    """

    def __init__(self, problem: QuadraticProgram) -> None:
        self.problem = problem
        self.working: list[int] = []
        self.A_size, self.E_size = np.abs(problem.A).max(axis=1), np.abs(problem.E).max(axis=1)
        self.flat = NOISE / 10 * np.abs(problem.Q).sum(axis=1).max()  # less is no curvature
        self.U, R, order = qr(problem.E.T, pivoting=True, check_finite=False)
        rank = np.sum(np.abs(R.diagonal()) > 10 * NOISE * np.abs(R).max(initial=0))
        self.R, self.equalities = R[:, :rank], order[:rank]  # the others repeat these

    def add(self, i: int) -> None:
        wall, k = self.problem.A[i], self.R.shape[1]
        self.U, self.R = qr_insert(self.U, self.R, wall, k, "col", check_finite=False)
        self.working.append(i)

    def drop(self, i: int) -> None:
        column = len(self.equalities) + self.working.index(i)
        self.U, self.R = qr_delete(self.U, self.R, column, which="col", check_finite=False)
        self.working.remove(i)

    def nearest(self, x: Floats) -> Floats:
        _, _, A, b, E, e = self.problem
        misses = np.concatenate([(e - E @ x)[self.equalities], (b - A @ x).take(self.working)])
        x = x + self.U[:, : len(misses)] @ self._solve(misses, transposed=True)
        sizes = np.abs(x)
        return np.where(sizes > NOISE**2 * sizes.max(), x, 0)  # so that zeros are exact

    def room(self, x: Floats, p: Floats) -> Floats:
        """How many times p we can move from x before meeting each wall."""
        slack, approach = self.problem.b - self.problem.A @ x, self.problem.A @ p
        approach[approach <= 10 * NOISE * self.A_size * np.abs(p).max()] = 0
        slack[slack <= NOISE * self.A_size * np.abs(x).max()] = 0
        return ratio_test(slack, approach)

    def multipliers(self, gradient: Floats) -> tuple[Floats, Floats]:
        """The λ and ν that come closest to balancing the gradient."""
        forces = self._solve(-gradient @ self.U[:, : self.R.shape[1]])
        lam, nu = np.zeros(len(self.problem.b)), np.zeros(len(self.problem.e))
        rank = len(self.equalities)
        nu[self.equalities], lam[self.working] = forces[:rank], forces[rank:]
        return lam, nu

    def noise(self, state: QPState) -> float:
        """How much of the gradient rounding could explain. Nearly parallel walls add their own."""
        sizes = np.abs(state.x)
        from_walls = np.abs(state.lam) @ self.A_size + np.abs(state.nu) @ self.E_size
        return NOISE * (self.problem.force(sizes + 1e-3 * sizes.max()) + from_walls / 100)

    def way_down(self, gradient: Floats, noise: float) -> tuple[Floats, float]:
        """A direction on the face, zero at its minimum, and how far along it the cost falls."""
        Z = self.U[:, self.R.shape[1] :]
        g = gradient @ Z
        if np.abs(g).max(initial=0) <= noise:
            return np.zeros(len(Z)), 0
        H = Z.T @ self.problem.Q @ Z
        _, failed = lapack.dpotrf(H - self.flat * np.eye(len(g)))
        if not failed:  # Cholesky's factorization exists, so every direction curves upwards
            return -Z @ lapack.dposv(H, g)[1], 1
        curvatures, V = np.linalg.eigh(H)
        slopes, flat = g @ V, curvatures <= self.flat
        if np.abs(slopes[flat]).max(initial=0) > 100 * noise:
            return -Z @ (V[:, flat] @ slopes[flat]), np.inf
        bending = ~flat & (np.abs(slopes) > noise)
        return -Z @ (V[:, bending] @ (slopes[bending] / curvatures[bending])), 1

    def _solve(self, b: Floats, transposed: bool = False) -> Floats:
        """The solution of R x = b, or of R' x = b, leaving out R's rows of zeros."""
        x, singular = lapack.dtrtrs(self.R[: len(b)], b, trans=transposed) if len(b) else (b, 0)
        if singular:
            raise np.linalg.LinAlgError("The walls of the working set are not independent.")
        return x


def _feasible(problem: QuadraticProgram, start: ArrayLike) -> Floats:
    _, c, A, b, E, e = problem
    x = check_start(start, c)
    sizes = np.abs(np.concatenate([A, E])).sum(axis=1) * np.abs(x).max()
    if (np.concatenate([A @ x - b, np.abs(E @ x - e)]) > 10 * TOLERANCE * sizes).any():
        raise ValueError("The active-set method must start at a feasible point.")
    return x
