"""LU, QR and power iteration against LAPACK and ARPACK."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.linalg
from scipy import sparse
from scipy.sparse import linalg as arpack

from benchmarks.case import Case
from mlnotes.linalg import dominant_eigenpair, eigsh, lstsq, lu, qr, solve, solve_triangular


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    m = math.isqrt(n)
    square, b = rng.normal(size=(m, m)), rng.normal(size=m)
    tall, y = rng.normal(size=(n, 10)), rng.normal(size=n)
    rows: list[tuple[Any, Any, Any]] = [
        (lu, scipy.linalg.lu, (square,)),
        (solve, scipy.linalg.solve, (square, b)),
        (solve_triangular, scipy.linalg.solve_triangular, (scipy.linalg.lu(square)[2], b)),
        (qr, partial(scipy.linalg.qr, mode="economic"), (tall,)),
        (qr, partial(scipy.linalg.qr, mode="economic"), (tall.T,)),
        (lstsq, scipy.linalg.lstsq, (tall, y)),
        (lstsq, scipy.linalg.lstsq, (rng.normal(size=(2 * m, m)), y[: 2 * m])),
    ]
    for ours, peer, arguments in rows:
        name = "{}, {} by {}".format(ours.__name__, *arguments[0].shape)
        yield Case(name, partial(ours, *arguments), "SciPy", partial(peer, *arguments), _same)

    links = sparse.random_array((n, n), density=10 / n, rng=rng, format="csr")
    yield Case(
        f"dominant_eigenpair, sparse {n} by {n}",
        lambda: dominant_eigenpair(links)[0],
        "SciPy",
        lambda: arpack.eigs(links, k=1, tol=1e-12, v0=y)[0][0],
        np.testing.assert_allclose,
    )
    spiked = (links + links.T + sparse.diags_array(200 / np.arange(1, n + 1))).tocsr()
    yield Case(
        f"eigsh, 3 pairs of sparse {n} by {n}",
        lambda: eigsh(spiked, k=3)[0],
        "SciPy",
        lambda: np.sort(arpack.eigsh(spiked, k=3, tol=1e-12, v0=y)[0]),
        np.testing.assert_allclose,
    )


def _same(ours: Any, theirs: Any) -> None:
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, other, rtol=1e-8, atol=1e-11)
