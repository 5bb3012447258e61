"""Support vector machines against scikit-learn's, which call the compiled LIBSVM."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import svm

from benchmarks.case import Case
from mlnotes import kernels
from mlnotes.core import Floats


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5))
    y = np.sin(2 * X[:, 0]) + 2 * X[:, 1] + rng.normal(scale=0.1, size=n)
    rows = max(400, n // 10)  # where the peer would take many seconds over them all
    wide = np.hstack([X[:rows], rng.normal(size=(rows, 195))])
    fewer = f", only {rows} rows" * (rows < n)
    problems: list[tuple[str, str, Floats, Any, dict[str, Any]]] = [
        ("SVC", "RBF", X, y > 0, {}),
        ("SVC", "RBF, C = 100", X, y > 0, {"C": 100}),
        ("SVC", "linear", X, y > 0, {"kernel": "linear"}),
        ("SVR", "RBF", X, y, {"epsilon": 0.3}),
        ("SVR", f"linear{fewer}", X[:rows], y[:rows], {"kernel": "linear"}),
        ("SVC", f"RBF, d = 200{fewer}", wide, y[:rows] > 0, {}),
        ("SVR", f"RBF, d = 200{fewer}", wide, y[:rows], {"epsilon": 0.3}),
    ]
    for name, setting, table, target, options in problems:
        ours, peer = (
            partial(_fit, getattr(library, name)(**options), table, target)
            for library in (kernels, svm)
        )
        yield Case(f"{name}, {setting}", ours, "scikit-learn", peer, _close)


def _fit(model: Any, X: Floats, y: Any) -> Floats:
    model.fit(X, y)
    return getattr(model, "decision_function", model.predict)(X[:200])


def _close(ours: Floats, peer: Floats) -> None:
    np.testing.assert_allclose(ours, peer, atol=0.01 * peer.std())
