"""Eigenvectors by repeated multiplication, and deflation to find the ones after the first."""

import math
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dgemv
from scipy.linalg.blas import dnrm2 as length  # never overflows by squaring

from mlnotes.core import Floats, Seed, check_count, check_floats, check_number, check_same_order

__all__ = ["PowerState", "deflation", "dominant_eigenpair", "eigsh", "power_iteration"]

Operator: TypeAlias = Any  # a table of numbers, or anything else that supports A @ x

# Deflation removes a direction twice, and each time rounding lets about 1e-16 of it through.
LEAK = 1e-28
LOST = 1e-24  # beside the largest eigenvalue; a smaller one has under four digits clear of the leak


class PowerState(NamedTuple):
    x: Floats  # (n,), of length 1
    eigenvalue: float  # the Rayleigh quotient xᵀAx
    residual: float  # ‖Ax - eigenvalue x‖, in the units of the eigenvalue


def power_iteration(A: Operator, start: ArrayLike) -> Iterator[PowerState]:
    """Multiply by A and rescale, without end. The caller decides when to stop.

    >>> states = power_iteration([[2, 0], [0, 1]], [3, 8])
    >>> next(states).x.round(2), next(states).x
    (array([0.35, 0.94]), array([0.6, 0.8]))
    """
    check_same_order(A, start, axis=-1)
    A, x = _operator(A), check_floats(start, "The start", ndim=1)
    _check_start(A, x)
    x = x / length(x)
    while True:
        y = _product(A, x)
        eigenvalue = float(x.dot(y))
        yield PowerState(x, eigenvalue, length(y - eigenvalue * x))
        if size := length(y):  # if Ax = 0, x is an eigenvector already
            x = y / size


def dominant_eigenpair(
    A: Operator, *, tol: float = 1e-12, max_iter: int = 10_000, random_state: Seed = 0
) -> tuple[float, Floats]:
    """The eigenvalue of largest modulus and a unit eigenvector, or else a LinAlgError.

    A must have a `shape`, or be a nested list. The start is random, so that it cannot miss the
    dominant direction by design. The eigenvector's largest entry is positive.

    >>> round(dominant_eigenpair([[-3, 0], [0, 2]])[0], 9)
    -3.0
    """
    A = _operator(A)
    start = np.random.default_rng(random_state).normal(size=A.shape[0])
    return _settle(power_iteration(A, start), tol, max_iter, noise=0)


def deflation(
    A: Operator, *, tol: float = 1e-12, max_iter: int = 10_000, random_state: Seed = 0
) -> Iterator[tuple[float, Floats]]:
    """The eigenpairs of a symmetric matrix, in order of decreasing modulus.

    >>> [round(eigenvalue, 9) for eigenvalue, v in deflation([[2, 1], [1, 2]])]
    [3.0, 1.0]
    """
    A, rng = _operator(A), np.random.default_rng(random_state)
    n, largest = A.shape[0], 0.0
    found = np.empty((n, 0))
    for _ in range(n):
        rest = _Deflated(A, found)
        start, other = (_remove(found, _remove(found, x)) for x in rng.normal(size=(2, n)))
        noise = _probe(rest, start, other, at_least=LEAK * largest)
        eigenvalue, v = _settle(power_iteration(rest, start), tol, max_iter, noise)
        if abs(eigenvalue) < LOST * largest:
            _check_not_lost(rest, eigenvalue, v, rng)
        found = np.vstack([found.T, v]).T  # stored by columns, as BLAS likes
        largest = max(largest, abs(eigenvalue))
        yield eigenvalue, v


def eigsh(
    A: Operator, k: int = 6, *, tol: float = 1e-12, max_iter: int = 10_000, random_state: Seed = 0
) -> tuple[Floats, Floats]:
    """The k eigenvalues of largest modulus of a symmetric matrix, and eigenvectors as columns.

    As in SciPy, they come in ascending order. Each has a relative error of about `tol`, or as
    near to that as rounding in the products with A allows. If some rows of A are in units so small
    that rounding hides an eigenvalue, at about 1e-24 of the largest, that raises a LinAlgError.

    >>> eigsh([[2, 1], [1, 2]], k=2)[0].round(9)
    array([1., 3.])
    """
    A = _operator(A)
    k = check_count(k, "k", at_least=1, at_most=A.shape[0])
    pairs = islice(deflation(A, tol=tol, max_iter=max_iter, random_state=random_state), k)
    values, vectors = zip(*sorted(pairs, key=lambda pair: pair[0]), strict=True)
    return np.array(values), np.column_stack(vectors)


def _settle(
    states: Iterator[PowerState], tol: float, max_iter: int, noise: float
) -> tuple[float, Floats]:
    """The first pair whose residual is small beside its eigenvalue, or is lost in `noise`."""
    tol = check_number(tol, "tol", above=0, below=1)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    for old, new in pairwise(islice(states, max_iter + 1)):
        allowed = max(tol * abs(old.eigenvalue), noise)
        # When the entries of x have very different units, a small residual alone can mislead.
        steady = abs(new.eigenvalue - old.eigenvalue) <= allowed
        growing = new.residual > max(old.residual, noise)
        if old.residual <= allowed and steady and not growing:
            return old.eigenvalue, old.x * np.sign(old.x[np.abs(old.x).argmax()])
    raise np.linalg.LinAlgError(
        f"No dominant eigenvalue emerged in {max_iter} steps. The largest two still sought have "
        "the same modulus (opposite signs, a complex pair, or a repeat with too few "
        "eigenvectors), or are so close that max_iter must be raised."
    )


def _check_not_lost(
    rest: "_Deflated", eigenvalue: float, v: Floats, rng: np.random.Generator
) -> None:
    """A vanishing eigenvalue must be sound or a true zero, which it is not if its rows are tiny."""
    if length(rest @ v - eigenvalue * v) < 1e-10 * abs(eigenvalue):
        return
    row_sizes = np.abs(_product(rest.A, rng.normal(size=len(v))))
    tiny = (row_sizes > 0) & (row_sizes < 1e-6 * row_sizes.max())
    if np.abs(v[tiny]).max(initial=0) > 1e-6:
        raise np.linalg.LinAlgError(
            f"The next eigenvalue is below {LOST:g} of the largest, and is lost in rounding error. "
            "Put the rows and columns of A in like units, or ask for fewer eigenvalues."
        )


class _Deflated(NamedTuple):
    """A, blind to the orthonormal columns of `found`."""

    A: Operator
    found: Floats

    def __matmul__(self, x: Floats) -> Floats:
        return _remove(self.found, _product(self.A, _remove(self.found, x)))


def _remove(V: Floats, x: Floats) -> Floats:
    """x - VVᵀx."""
    return dgemv(-1.0, V, x.dot(V), 1.0, x) if V.size else x


def _operator(A: Operator) -> Operator:
    if hasattr(A, "__array__") or not hasattr(A, "__matmul__"):
        check_same_order(A, getattr(A, "T", None))
        A = check_floats(A, "A", ndim=2)
    if hasattr(A, "shape") and (len(A.shape) != 2 or A.shape[0] != A.shape[1]):
        raise ValueError(f"A must be square, not of shape {A.shape}.")
    return A


def _check_start(A: Operator, x: Floats) -> None:
    if not x.any():
        raise ValueError("The start must not be zero.")
    if hasattr(A, "shape") and A.shape[1] != len(x):
        raise ValueError(f"The start has {len(x)} entries, but A has {A.shape[1]} columns.")


def _product(A: Operator, x: Floats) -> Floats:
    if isinstance(A, _Deflated):  # which checks the product inside it
        return A @ x
    y = np.asarray(A @ x).reshape(x.shape)
    if y.dtype.kind == "c" or not (math.isfinite(np.vdot(y, y)) or np.isfinite(y).all()):
        raise ValueError("A must hold real, finite numbers, with none missing (NaN).")
    return y


def _probe(A: Operator, u: Floats, v: Floats, at_least: float) -> float:
    """Check that A is symmetric, and return a generous measure of the rounding error in Ax.

    The entries of A may be out of reach, so two random vectors do both. Without rounding,
    A(u + cv) would equal Au + cAv.
    """
    u, v = u / length(u), v / length(v)
    Au, Av = A @ u, A @ v
    noise = 100 * max(length(A @ (u + c * v) - Au - c * Av) for c in (0.3, 0.7, 1.1))
    noise = max(noise, at_least)
    if abs(u @ Av - v @ Au) > 1e-8 * (length(Au) + length(Av)) + noise:
        raise ValueError("A must be symmetric. For other matrices, use dominant_eigenpair.")
    return float(noise)
