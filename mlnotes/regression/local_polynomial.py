"""Local regression: a weighted polynomial fit around each query point."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats, check_number

__all__ = ["Window", "local_shares", "smoother_matrix"]

REACH = {"tricube": 1.001, "uniform": 1.001, "gaussian": 4.0}  # in radii; no weight lies beyond
MAX_MATRIX = 10**7  # entries; making a smoother matrix of this size takes about 600 MB
MAX_WEIGHTS = 10**9  # in one pass over the queries, which then takes tens of seconds
FARTHEST = 10**5  # radii of the window at the end of the data, for a query beyond it


@dataclass(frozen=True)
class Window:
    """Which points count as near a query, and how much each of them counts.

    The window reaches to the nearest `frac` of the points, rounded down but at least two, unless
    a fixed `radius` is given. The Gaussian kernel has a standard deviation of 0.4 radii.

    >>> u, weights = Window(frac=1).weigh(np.array([0.0, 1, 2]), at=np.array([0.0]))
    >>> weights.round(2)
    array([[1.  , 0.67, 0.  ]])
    """

    frac: float = 2 / 3
    kernel: str = "tricube"
    radius: float | None = None

    def __post_init__(self) -> None:
        check_number(self.frac, "frac", above=0, at_most=1)
        if self.kernel not in REACH:
            raise ValueError(f"kernel must be one of {', '.join(REACH)}, not {self.kernel!r}.")
        if self.radius is not None:
            check_number(self.radius, "radius", above=0, below=1e100)

    def radii(self, x: Floats, at: Floats) -> Floats:
        """The radius h at each query."""
        x = np.sort(x)
        if self.radius is not None:
            return np.maximum(self.radius, _distance_to_neighbour(x, at, 1))
        q = min(max(int(self.frac * len(x) + 1e-9), 2), len(x))  # 0.29 * 100 falls short of 29
        return _distance_to_neighbour(x, at, q)

    def weigh(self, x: Floats, at: Floats, radii: Floats | None = None) -> tuple[Floats, Floats]:
        """The offsets u = (x - query) / h and their weights, with one row for each query."""
        h = (self.radii(x, at) if radii is None else radii)[:, None]
        # A radius of zero then leaves the points tied with the query inside, and the rest outside.
        h = np.maximum(h, np.finfo(float).tiny)
        limit = REACH[self.kernel] * h
        u = x - at[:, None]
        np.minimum(np.maximum(u, -limit, out=u), limit, out=u)
        u /= h
        distance = np.abs(u)
        if self.kernel == "gaussian":
            return u, np.exp(-0.5 * (u / 0.4) ** 2) * (distance < 3.99)
        rim = 1 + 1e-9
        if self.kernel == "uniform":
            return u, (distance <= rim).astype(float)
        root = 1 - u * u * distance
        root[root < 1e-9] = 0  # so that rounding cannot split points tied at the rim
        weights = root * root * root
        if not (totals := weights.sum(axis=1)).all():  # all the neighbours are equally far away
            weights[totals == 0] = distance[totals == 0] <= rim
        return u, weights

    def check_queries(self, x: Floats, at: ArrayLike | None) -> Floats:
        """The queries as a vector (x by default), if a fixed radius leaves none without data."""
        queries = x if at is None else check_values(at if np.ndim(at) else np.ravel(at), "at")
        if self.radius is not None:
            stranded = queries[self.radii(x, queries) > self.radius]
            if stranded.size:
                raise ValueError(f"No x is within the radius of {stranded[0]:g}. Widen it.")
        if at is not None:
            self._check_extrapolation(x, queries)
        return queries

    def _check_extrapolation(self, x: Floats, at: Floats) -> None:
        ends = np.clip(at, x.min(), x.max())
        if (outside := at != ends).any() and np.ptp(x) > 0:
            h = np.minimum(self.radii(x, ends[outside]), np.ptp(x))
            excess = np.abs(at - ends)[outside] / FARTHEST - np.where(h > 0, h, np.ptp(x))
            if excess.max() > 0:
                raise ValueError(
                    f"The query {at[outside][excess.argmax()]:g} is over {FARTHEST:,} windows "
                    "beyond the data. From there, rounding blurs the points together."
                )


def local_shares(u: Floats, weights: Floats, degree: int) -> Floats:
    """Each response's share in the weighted polynomial fit at u = 0, one row per query.

    >>> local_shares(np.array([[1.0, 2.0]]), np.ones((1, 2)), degree=1)
    array([[ 2., -1.]])
    """
    a = weights / weights.sum(axis=1, keepdims=True)

    def inner(f: Floats, g: Floats) -> Floats:
        return np.vecdot(f, a * g)[:, None]

    # Measuring from ū keeps the digits of points that are bunched far from the query.
    u_bar = np.vecdot(a, u)[:, None]
    centred = u - u_bar
    # Each orthonormal polynomial is kept as its values at the points, and its value at 0.
    basis = [(np.ones(1), np.ones(1))]
    for _ in range(degree):
        p, p_at_0 = centred * basis[-1][0], -u_bar * basis[-1][1]
        before = inner(p, p) + u_bar**2
        for q, q_at_0 in basis:
            overlap = inner(p, q)
            p, p_at_0 = p - overlap * q, p_at_0 - overlap * q_at_0
        after = inner(p, p)
        # If nothing is left, there are too few distinct points for this degree.
        length = np.sqrt(np.where(after > 1e-16 * before, after, np.inf))
        basis.append((p / length, p_at_0 / length))
    return a * sum(p * p_at_0 for p, p_at_0 in basis)


def smoother_matrix(
    x: ArrayLike,
    frac: float = 2 / 3,
    *,
    degree: int = 1,
    kernel: str = "tricube",
    radius: float | None = None,
    at: ArrayLike | None = None,
) -> Floats:
    """The matrix L for which L @ y is `lowess` with these options and no robustness steps.

    It has a row for each query and a column for each x. The limit is ten million entries.

    >>> smoother_matrix([0, 1, 2, 3], 0.5, at=[0.5])
    array([[0.5, 0.5, 0. , 0. ]])
    """
    points, window = check_values(x, "x"), Window(frac, kernel, radius)
    queries = window.check_queries(points, at)
    if len(queries) * len(points) > MAX_MATRIX:
        raise ValueError(f"The matrix would have more than {MAX_MATRIX:,} entries. Use lowess.")
    u, weights = window.weigh(points, queries)
    return local_shares(u, weights, check_count(degree, "degree", at_most=2))


def local_fit(
    x: Floats, y: Floats, trust: Floats, at: Floats, window: Window, degree: int
) -> Floats:
    """The fit at each query, with every point's weight multiplied by its `trust`."""
    x, y, trust = np.array([x, y, trust]).take(np.argsort(x), axis=1)
    at, places = np.unique(at, return_inverse=True)
    h = window.radii(x, at)
    first = np.searchsorted(x, at - REACH[window.kernel] * h)
    last = np.searchsorted(x, at + REACH[window.kernel] * h, side="right")
    if np.sum(last - first) > MAX_WEIGHTS:
        raise ValueError(
            f"The windows hold more than {MAX_WEIGHTS:,} points in all. Narrow them, "
            "or ask for a grid of queries with `at` and no robustness steps."
        )

    # A few neighbouring queries at a time, against only the points that they reach.
    fit, abandoned = np.empty(len(at)), np.zeros(len(at), dtype=bool)
    size = np.clip(12_000 // np.max(last - first), 1, 64)
    for start in range(0, len(at), size):
        rows = slice(start, start + size)
        near = slice(first[rows].min(), last[rows].max())
        u, weights = window.weigh(x[near], at[rows], h[rows])
        trusted = weights * trust[near]
        abandoned[rows] = empty = trusted.sum(axis=1) == 0
        if empty.any():
            trusted[empty] = weights[empty]
        fit[rows] = local_shares(u, trusted, degree) @ y[near]

    # One wild point can cost a whole window its trust. Draw that window afresh among the trusted
    # points, unless they are so far away that the plain fit above is the better guide.
    if abandoned.any():
        kept = trust > 0
        redo = abandoned & (_distance_to_neighbour(x[kept], at, 1) <= 1.5 * h)
        if redo.any():
            fit[redo] = local_fit(x[kept], y[kept], trust[kept], at[redo], window, degree)
    return fit[places]


def check_values(values: ArrayLike, name: str) -> Floats:
    """A vector of floats that are small enough to add and subtract."""
    return check_floats(values, name, ndim=1, above=-1e300, below=1e300)


def _distance_to_neighbour(sorted_x: Floats, at: Floats, q: int) -> Floats:
    # The q nearest points are consecutive. Their run moves on when the query passes a midpoint.
    start = np.searchsorted((sorted_x[:-q] + sorted_x[q:]) / 2, at)
    return np.maximum(at - sorted_x[start], sorted_x[start + q - 1] - at)
