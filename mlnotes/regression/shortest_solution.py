"""The shortest of the best solutions to Aw ≈ y, by QR with column pivoting."""

import warnings

import numpy as np
from scipy.linalg import LinAlgWarning
from scipy.linalg.lapack import dgeqp3, dormqr, dtrtri, dtrtrs

from mlnotes.core import Floats, Ints
from mlnotes.core.columns import column_lengths


def solve_shortest(A: Floats, y: Floats, rounding: Floats) -> tuple[Floats, float, Floats]:
    """The shortest best w, ‖y - Aw‖ and the whitener, given the rounding error in each column.

    It overwrites A.
    """
    d, varying = len(rounding), int(np.count_nonzero(A.any(axis=0)))
    units = np.where(rounding > 0, rounding, 1)
    A /= units
    # Pivoting takes next the column farthest from those already taken, and Rₖₖ is that distance.
    packed, order, tau = _pivoted_qr(A)
    distances = np.abs(packed.diagonal())
    r = int(np.count_nonzero(distances > 1))
    if r and distances[r - 1] < (1e4 if r < min(len(A) - 1, varying) else 10):
        warnings.warn(
            "Some columns of X are so nearly collinear or constant that rounding may decide the "
            "fit. Drop some, or centre a variable before taking its powers.",
            LinAlgWarning,
            stacklevel=3,
        )
    rotated = _reflect(packed, tau, y, "T")
    coef, residual_norm = np.zeros(d), float(np.hypot.reduce(rotated[r:], initial=0))
    if r == 0:
        return coef, residual_norm, np.zeros((d, 0))
    kept, R = order[:r], upper_triangle(packed, r)
    z = dtrtrs(R, rotated[:r])[0]
    if r == d:
        coef[kept] = z / units[kept]
    else:
        coef[order] = _shortest(_recipes(R, packed[:r], units[order]), z)
    whitener = np.zeros((d, r))
    whitener[kept] = dtrtri(R)[0] / units[kept, None]
    return coef, residual_norm, whitener


def _recipes(R: Floats, top: Floats, units: Floats) -> Floats:
    """How to make each column out of the kept ones, from the top rows of the factorization."""
    recipes, noise = dtrtrs(R, top)[0], 1 / column_lengths(R)[:, None]
    recipes[:, : len(R)] = np.eye(len(R))
    recipes[np.abs(recipes) < noise] = 0
    recipes *= units
    return recipes


def _shortest(C: Floats, z: Floats) -> Floats:
    """The shortest w with Cw = z, which is the solution that lies in the row space of C."""
    by_size = np.argsort(-np.abs(C).max(axis=0))  # so that large columns cannot swamp small ones
    for row in C:  # a row at a time, so as not to hold another copy
        row[:] = row[by_size]
    packed, rows, tau = _pivoted_qr(C.T)
    w = np.zeros(len(by_size))
    w[: len(z)] = dtrtrs(packed, z[rows], trans=1)[0]
    w[by_size] = _reflect(packed, tau, w, "N")
    return w


# SciPy's `qr` takes several times as long over a small table as these calls to LAPACK do.
def _pivoted_qr(A: Floats) -> tuple[Floats, Ints, Floats]:
    """R with Q's reflections packed below it, the order of the columns, and the reflections' τ."""
    workspace = (3 + min(len(A) // 8, 32)) * (A.shape[1] + 1)
    packed, order, tau, *_ = dgeqp3(A, workspace, overwrite_a=True)
    return packed, order - 1, tau


def _reflect(packed: Floats, tau: Floats, v: Floats, transpose: str) -> Floats:
    """Qv, or Qᵀv if `transpose` is "T"."""
    return dormqr("L", transpose, packed[:, : len(tau)], tau, v, 1)[0]


def upper_triangle(packed: Floats, size: int) -> Floats:
    """The leading square of R, without the reflections packed below it."""
    places = np.arange(size)
    return np.multiply(packed[:size, :size], places[:, None] <= places, order="F")
