from functools import partial

import numpy as np
from scipy import optimize

from mlnotes import optimization as o
from tests.awkward.call import COUNTS, Call, Symmetry, scales, shifts

A, B = COUNTS[:6] + 1, np.array([50.0, 60, 70, 55, 65, 75])
COST = np.array([-3.0, -2, -4])
Q = np.array([[4.0, 1, 0], [1, 3, 1], [0, 1, 2]]) / 4
WALLS = dict(A_ub=A, b_ub=B)
SAME_WALLS = dict(rows=Symmetry("A_ub", "b_ub"), units=Symmetry("A_ub", "b_ub"))
START = o.QPState(np.zeros(3), np.ones(6), np.empty(0))


def last(states):
    return list(states)[-1]


def linear(function, run, **properties):
    """A way to the least cost of one linear program. It is given the walls and the costs."""

    def with_costs(solve):
        return lambda A_ub, b_ub: solve(np.resize(COST, np.shape(A_ub)[1]), A_ub, b_ub)

    return Call(function, WALLS, {}, with_costs(run), with_costs(highs), **SAME_WALLS | properties)


def highs(c, A_ub, b_ub):
    if np.ptp(np.log10(A_ub)) > 7 or not 1e-7 < A_ub.max() < 1e7:
        raise ValueError("HiGHS takes tiny entries and tiny violations to be zero.")
    return optimize.linprog(c, A_ub, b_ub).fun


def by_simplex(c, A_ub, b_ub):
    state = last(o.simplex(o.slack_tableau(c, A_ub, b_ub)))
    return c @ state.tableau.x if state.status == 0 else None


def by_barrier(c, A_ub, b_ub):
    inside = np.full(len(c), 0.5 / max(1 + np.sum(np.asarray(A_ub), axis=1) / b_ub, default=1))
    return c @ last(o.barrier(c, A_ub, b_ub, inside)).x


def program(A_ub, b_ub):
    d = np.shape(A_ub)[1]
    return o.check_program(Q if d == 3 else np.eye(d), np.resize(COST, d), A_ub, b_ub)


def quadratic(function, run, **properties):
    return Call(function, WALLS, run=lambda **walls: run(program(**walls)), **properties)


def by_quadprog(problem, method="active-set"):
    return o.quadprog(*problem, method=method).x


def finished(method):
    def run(problem):
        state = last(method(problem))
        return state.x if state.status == 0 else None

    return run


def descent(function):
    """The minimum of a bowl whose place and width come with the data."""

    def run(x, bottom, width):
        if np.size(x) not in (0, 3):
            x = np.resize(x, 3)

        def f(x):
            return (x - bottom) @ Q @ (x - bottom) / width**2

        derivatives = [lambda x: 2 * Q @ (x - bottom) / width**2]
        if function is o.newton:
            derivatives.append(lambda x: 2 * Q / width**2)
        return last(function(f, *derivatives, x)).x

    return Call(
        function,
        dict(x=np.array([1.0, 5, 2])),
        dict(bottom=-COST, width=1.0),
        run,
        lambda x, bottom, width: bottom,
        units=Symmetry("x", "bottom", "width", then=scales(1)),
        offset=Symmetry("x", "bottom", then=shifts),
    )


def halved(x):
    state = o.DescentState(x, x @ x, 2 * x)
    found = o.backtrack(lambda x: x @ x, lambda x: 2 * x, state, -2 * x, 2.5)
    return found and found[0].x


CALLS = [
    linear(o.linprog, lambda *problem: o.linprog(*problem).fun),
    linear(o.simplex, by_simplex),
    linear(o.barrier, by_barrier),
    Call(
        o.linprog,
        dict(c=COST),
        WALLS,
        lambda **problem: o.linprog(**problem).fun,
        units=Symmetry("c", then=scales(1)),
    ),
    Call(
        o.linprog,
        dict(A_eq=A[:2], b_eq=B[:2]),
        dict(c=-COST),
        lambda **problem: o.linprog(**problem).fun,
        rows=Symmetry("A_eq", "b_eq"),
        units=Symmetry("b_eq", then=scales(1)),
    ),
    Call(
        o.ellipsoid,
        dict(A_ub=A[:, :2], b_ub=B),
        dict(c=COST[:2], centre=[0, 0], radius=100),
        lambda **problem: COST[:2] @ last(o.ellipsoid(**problem)).best,
        **SAME_WALLS,
    ),
    Call(o.slack_tableau, WALLS, dict(c=COST)),
    Call(
        o.pivot,
        dict(b_ub=B),
        run=lambda b_ub: o.pivot(o.slack_tableau(COST, A, b_ub), 0, 0).x,
        units=Symmetry("b_ub", then=scales(1)),
    ),
    Call(
        o.barrier_step,
        dict(c=COST, G=A, slack=B),
        dict(mu=1.0),
        rows=Symmetry("G", "slack"),
        units=Symmetry("G", "slack"),
        step=True,
    ),
    Call(
        o.ellipsoid_cut,
        dict(z=-COST, L=A[:3], g=COST),
        run=lambda **given: o.ellipsoid_cut(**given)[0],
        units=Symmetry("z", "L", "g", then=scales(1)),
        offset=Symmetry("z", then=shifts),
        step=True,
    ),
    *(
        quadratic(o.quadprog, partial(by_quadprog, method=method), **SAME_WALLS)
        for method in ("active-set", "interior-point", "augmented-lagrangian")
    ),
    Call(
        o.quadprog,
        dict(Q=Q, c=COST),
        WALLS,
        lambda **problem: o.quadprog(**problem).x,
        units=Symmetry("Q", "c"),
    ),
    Call(o.check_program, dict(Q=Q, c=COST), WALLS),
    quadratic(o.active_set, finished(lambda p: o.active_set(p, 0 * p.c)), **SAME_WALLS),
    # These two ask for moderate units, which quadprog gives them.
    quadratic(o.interior_point, finished(o.interior_point), rows=SAME_WALLS["rows"]),
    quadratic(o.augmented_lagrangian, finished(o.augmented_lagrangian), rows=SAME_WALLS["rows"]),
    quadratic(
        o.interior_step,
        lambda p: o.interior_step(p, START, np.ones(6), 0.1)[0].x,
        rows=SAME_WALLS["rows"],
        step=True,
    ),
    quadratic(o.raise_prices, lambda p: o.raise_prices(p, START, -COST, 10), step=True),
    Call(
        o.conjugate_gradient,
        dict(Q=Q, c=COST),
        run=lambda Q, c: last(o.conjugate_gradient(Q, c)).x,
        oracle=lambda Q, c: np.linalg.solve((Q + Q.T) / 2, -c),
        units=Symmetry("Q", then=scales(-1)),
    ),
    descent(o.gradient_descent),
    descent(o.newton),
    Call(o.newton_direction, dict(H=Q, g=COST), units=Symmetry("H", "g"), step=True),
    Call(o.backtrack, dict(x=COST), run=halved, units=Symmetry("x", then=scales(1)), step=True),
]

WIDE, ROW = np.ones(10**5), np.ones((1, 10**5))
LIMITS = {
    "linprog": lambda: o.linprog(WIDE[:2001], np.ones((2001, 2001)), WIDE[:2001]),
    "barrier": lambda: next(o.barrier(WIDE, ROW, [1e6], WIDE)),
    "ellipsoid": lambda: next(o.ellipsoid(WIDE, ROW, [1e6], WIDE, 1)),
    "quadprog": partial(o.quadprog, [[1]], [1], ROW.T, WIDE),
    "gradient_descent": lambda: next(o.gradient_descent(np.sum, np.sign, WIDE)),
    "newton": lambda: next(o.newton(np.sum, np.sign, np.diag, WIDE)),
}
