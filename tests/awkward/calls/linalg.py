from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np
import scipy.linalg

from mlnotes import linalg as la
from mlnotes.core import centre
from tests.awkward.call import COUNTS, Call, Symmetry, fitting, reorders, scales

SQUARE = np.array([[9.0, 1, 2, 0], [3, 7, 0, 1], [1, 0, 2, 4], [12, 2, 1, 1]])
SIDE = np.array([1.0, 2, 3, 5])
SYMMETRIC = SQUARE.T @ SQUARE
LINKS = (np.random.default_rng(0).random((8, 8)) < 0.4) * (1.0 + np.arange(8))
LINEAR = Symmetry("A", then=scales(1))
INVERSE = Symmetry("A", then=scales(-1))


def product(factorize):
    return lambda A: np.linalg.multi_dot(factorize(A))


def last(states):
    return list(states)[-1]


def exactly(function):
    """The function's answer on floats, as it would be without rounding."""
    fractions = np.frompyfunc(Fraction, 1, 1)
    return lambda **given: function(**{name: fractions(array) for name, array in given.items()})


def solver(function, A, b, pick=lambda answer: answer):
    def run(A, b):
        try:
            return pick(function(A, b))
        except scipy.linalg.LinAlgWarning:
            return None

    def oracle(A, b):
        if np.linalg.cond(A / abs(A).max(axis=0)) > 1e9:
            raise ValueError("Only four digits are promised here, which the Hilbert test holds.")
        return exactly(lambda A, b: la.inv(A.T @ A) @ (A.T @ b))(A=A, b=b)

    return Call(function, dict(A=A, b=b), {}, run, oracle, Symmetry("A", "b"), INVERSE)


def ranking(function, pick=lambda answer: answer):
    def run(adjacency):
        if hasattr(adjacency, "columns"):  # rows and columns must name the same nodes
            adjacency = adjacency.set_axis(adjacency.index, axis=1)
        return pick(function(adjacency))

    data = dict(adjacency=LINKS)
    return Call(function, data, run=run, units=Symmetry("adjacency"), takes_sparse=True)


def renumbered(function):
    """Renumbering the nodes moves the rows and the columns together, and the scores with them."""

    def run(numbers):
        nodes = numbers.argsort().argsort()
        return np.transpose(function(LINKS[np.ix_(nodes, nodes)]))

    rows = Symmetry("numbers", then=reorders)
    return Call(function, dict(numbers=np.arange(8)), run=run, rows=rows, step=True)


def truncated(A, rank):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return U[:, :rank] * s[:rank] @ Vt[:rank]


def dominant(A, **_):
    values = np.linalg.eigvals(A)
    return values[np.abs(values).argmax()].real


CALLS = [
    Call(la.rref, dict(A=COUNTS[:4].T), rows=Symmetry("A"), units=Symmetry("A")),
    Call(
        la.row_reduce,
        dict(A=COUNTS[:4].T),
        run=lambda A: last(la.row_reduce(A)).matrix,
        rows=Symmetry("A"),
        units=Symmetry("A"),
    ),
    Call(
        la.inv,
        dict(A=SQUARE),
        oracle=exactly(la.inv),
        rows=Symmetry("A", then=lambda answer, order: answer[:, order]),
        units=INVERSE,
    ),
    Call(
        la.solution_set,
        dict(A=SQUARE[:3], b=SIDE[:3]),
        rows=Symmetry("A", "b"),
        units=Symmetry("A", "b"),
    ),
    Call(la.lu, dict(A=SQUARE), run=product(la.lu), oracle=lambda A: A),
    Call(la.lu, dict(A=SQUARE), run=lambda A: la.lu(A)[2], rows=Symmetry("A"), units=LINEAR),
    Call(
        la.lu_steps,
        dict(A=SQUARE),
        run=lambda A: last(la.lu_steps(A)).L,
        rows=Symmetry("A"),
        units=Symmetry("A"),
    ),
    solver(la.solve, SQUARE, SIDE),
    Call(
        la.solve_triangular,
        dict(b=SIDE, T=np.triu(SQUARE)),
        oracle=lambda b, T: scipy.linalg.solve_triangular(T, b),
        units=Symmetry("T", then=scales(-1)),
    ),
    Call(la.qr, dict(A=COUNTS), run=product(la.qr), oracle=lambda A: A),
    Call(la.qr, dict(A=COUNTS), run=lambda A: abs(la.qr(A)[1]), rows=Symmetry("A"), units=LINEAR),
    Call(
        la.householder,
        dict(A=COUNTS),
        run=lambda A: abs(last(la.householder(A)).R),
        rows=Symmetry("A"),
        units=LINEAR,
    ),
    solver(la.lstsq, COUNTS[:30], COUNTS[30:, 0], lambda answer: answer[0]),
    Call(
        la.jacobi_svd,
        dict(A=COUNTS),
        run=lambda A: la.jacobi_svd(A)[1],
        oracle=lambda A: scipy.linalg.svdvals(A),
        rows=Symmetry("A"),
        units=LINEAR,
    ),
    Call(
        la.low_rank_approximation,
        dict(A=COUNTS),
        dict(rank=2),
        oracle=truncated,
        rows=Symmetry("A", then=reorders),
        units=LINEAR,
    ),
    fitting(
        la.PCA(),
        rows=Symmetry("X", "y", then=reorders),
        units=Symmetry("X", then=scales(1)),
        offset=Symmetry("X"),
    ),
    fitting(
        la.PCA(2, whiten=True),
        COUNTS[:40].reshape(8, 15),
        np.arange(8),
        rows=Symmetry("X", "y", then=reorders),
        units=Symmetry("X"),
        offset=Symmetry("X"),
    ),
    Call(
        la.axes_by_eigenvectors,
        dict(X=COUNTS),
        run=lambda X: (la.axes_by_eigenvectors(centre(X)[1], len) or [None])[0],
        rows=Symmetry("X"),
        units=Symmetry("X", then=scales(2)),
        step=True,
    ),
    Call(
        la.power_iteration,
        dict(A=SQUARE, start=SIDE),
        run=lambda A, start: [state.x for state in islice(la.power_iteration(A, start), 5)],
        units=Symmetry("A", "start"),
        takes_sparse=True,
    ),
    Call(
        la.dominant_eigenpair,
        dict(A=SQUARE),
        dict(random_state=0),
        lambda A, **seed: la.dominant_eigenpair(A, **seed)[0],
        dominant,
        units=LINEAR,
        takes_sparse=True,
    ),
    Call(
        la.deflation,
        dict(A=SYMMETRIC),
        dict(random_state=0),
        lambda A, **seed: [v for _, v in la.deflation(A, **seed)],
        units=Symmetry("A"),
        takes_sparse=True,
    ),
    Call(
        la.eigsh,
        dict(A=SYMMETRIC),
        dict(random_state=0),
        lambda A, **seed: la.eigsh(A, np.shape(A)[0], **seed)[0],
        lambda A, **_: np.linalg.eigvalsh(A),
        units=LINEAR,
        takes_sparse=True,
    ),
    ranking(la.follow_probabilities),
    ranking(la.surf),
    ranking(la.pagerank),
    ranking(la.hits),
    renumbered(la.pagerank),
    renumbered(la.hits),
    ranking(la.reinforce, lambda states: [state[1:] for state in islice(states, 5)]),
    Call(
        la.pagerank,
        dict(v=1.0 + np.arange(8)),
        run=lambda v: la.pagerank(LINKS, personalization=getattr(v, "values", v)),
        units=Symmetry("v"),
    ),
]


def ones(*shape):
    return np.broadcast_to(1.0, shape)


LIMITS = {
    "rref, floats": partial(la.rref, ones(2, 10**6)),
    "rref, integers": partial(la.rref, np.eye(41, dtype=int)),
    "rref, digits": partial(la.rref, [[10**300] * 4] * 4),
    "row_reduce": partial(la.row_reduce, ones(10**6, 2)),
    "inv": partial(la.inv, ones(501, 501)),
    "solution_set": partial(la.solution_set, ones(10**6, 2), ones(10**6)),
    "lu": partial(la.lu, ones(2001, 2001)),
    "solve": partial(la.solve, ones(2001, 2001), ones(2001)),
    "qr": partial(la.qr, ones(2200, 2200)),
    "qr, complete": partial(la.qr, ones(10**6, 1), "complete"),
    "lstsq": partial(la.lstsq, ones(2200, 2200), ones(2200)),
}
