"""Linear programming against HiGHS, on problems whose matrices have about n entries."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize

from benchmarks.case import Case
from mlnotes.optimization import barrier, ellipsoid, linprog


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    problems: dict[str, tuple[Any, ...]] = {}
    side = round(n**0.5)
    for m, d in [(side, side), (n // 10, 10), (10, n // 10)]:
        A = rng.normal(size=(m, d))
        b, c = A @ rng.random(d) + rng.random(m), rng.random(d) - rng.random(m) @ A
        problems[f"inequalities, {m} by {d}"] = c, A, b

    k = round((n / 2) ** (1 / 3))
    A = np.vstack([np.kron(np.eye(k), np.ones(k)), np.tile(np.eye(k), k)])
    problems[f"assignment, {2 * k} by {k * k}"] = rng.random(k * k), None, None, A, np.ones(2 * k)

    for name, problem in problems.items():
        ours, peer = partial(linprog, *problem), partial(optimize.linprog, *problem)
        yield Case(f"linprog, {name}", ours, "SciPy (HiGHS)", peer, _check)

    A = rng.random((n // 10, 10))
    c, b, inside = -rng.random(10), A.sum(axis=1) * (1 + rng.random(len(A))), np.full(10, 0.5)
    for name, solve in [
        ("barrier", lambda: c @ _last(barrier(c, A, b, inside)).x),
        ("ellipsoid", lambda: c @ _last(ellipsoid(c, A, b, inside, radius=100)).best),
    ]:
        yield Case(
            f"{name}, {len(A)} by 10",
            solve,
            "SciPy (HiGHS, interior point)",
            lambda: optimize.linprog(c, A, b, method="highs-ipm").fun,
            partial(np.testing.assert_allclose, rtol=1e-7),
        )


def _last(states: Iterator[Any]) -> Any:
    return deque(states, maxlen=1).pop()


def _check(ours: Any, peer: Any) -> None:
    assert ours.status == peer.status == 0
    np.testing.assert_allclose(ours.fun, peer.fun, rtol=1e-8)
