"""The ellipsoid method for linear programs: trap the optimum, and keep shrinking the trap."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_number
from mlnotes.optimization.tableau import check_inequalities

__all__ = ["EllipsoidState", "ellipsoid", "ellipsoid_cut"]

GAP = 1e-9  # as a share of the size of the cost
SMALLEST = 1e-15  # a cost below this share of its range over the first ball counts as zero
THINNEST = 1e-28  # give up once the volume is that of a ball of this share of the first radius


class EllipsoidState(NamedTuple):
    z: Floats  # (d,) the centre, which need not be feasible
    L: Floats  # (d, d) the ellipsoid is z + L @ u for all u of length at most 1
    g: Floats  # (d,) the next cut keeps the points with g @ (x - z) <= 0
    best: Floats | None  # the cheapest feasible centre so far


def ellipsoid_cut(z: Floats, L: Floats, g: Floats) -> tuple[Floats, Floats]:
    """The smallest ellipsoid around the half of (z, L) in which g @ (x - z) <= 0.

    >>> ellipsoid_cut(np.zeros(2), 3 * np.eye(2), g=np.array([1, 0]))[0]
    array([-1.,  0.])
    """
    d = len(z)
    normal = L.T @ g
    v = normal / _length(normal)
    Lv = L @ v
    along, across = d / (d + 1), d / math.sqrt(d**2 - 1) if d > 1 else 0
    return z - Lv / (d + 1), across * L + Lv[:, None] * ((along - across) * v)


def ellipsoid(
    c: ArrayLike, A_ub: ArrayLike, b_ub: ArrayLike, centre: ArrayLike, radius: float
) -> Iterator[EllipsoidState]:
    """Minimize c @ x with A_ub @ x <= b_ub and x >= 0, within `radius` of `centre`.

    The feasible part of the ball must have some volume. The last `best` is above the minimum by
    at most a billionth of |c| @ best, or of the cost's range over the ball if that is smaller.
    With d variables it takes tens of d² steps, so keep d small; past 2,000 it is refused.

    >>> *_, last = ellipsoid([-3, -2], [[1, 1], [1, 3]], [4, 6], centre=[0, 0], radius=10)
    >>> last.best.round(5)
    array([4., 0.])
    """
    c, G, h, centre = check_inequalities(c, A_ub, b_ub, centre, "centre")
    radius = check_number(radius, "radius", above=0)
    d, lengths = len(c), np.linalg.norm(G, axis=1)
    z, L, best = centre, radius * np.eye(d), None
    lengths[lengths == 0] = 1
    spread = 2 * radius * float(np.linalg.norm(c))
    lowest = enough = math.inf  # the cost of `best`, and a floor that would prove it near enough
    for _ in range(math.ceil(-2 * d * (d + 1) * math.log(THINNEST))):
        excess, cost = G.dot(z) - h, c.dot(z)
        worst = (excess / lengths).argmax()
        if excess[worst] > 0:
            g = G[worst]
        elif _length(z - centre) > radius:
            g = z - centre
        else:
            g = c
            if cost < lowest:
                best, lowest = z, cost
                enough = cost - GAP * min(max(np.abs(c).dot(z), SMALLEST * spread), spread)
        yield EllipsoidState(z, L, g, best)

        if cost - _length(c.dot(L)) >= enough:  # the lowest cost in the ellipsoid
            return
        width = _length(L.T.dot(g))
        if width == 0 or (best is None and excess[worst] >= width):
            break  # the ellipsoid has collapsed, or is all on the wrong side
        z, L = ellipsoid_cut(z, L, g)
    raise ValueError("The ball holds no feasible points, or too thin a set of them to search.")


def _length(v: Floats) -> float:
    return math.sqrt(v.dot(v))
