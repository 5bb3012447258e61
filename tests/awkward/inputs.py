"""The awkward inputs. Each spoils a call's clean arrays, or gives None if it does not apply."""

import numpy as np
import pandas as pd


def _main(data):
    return next(iter(data.values()))


def _change(spoil, ndim=(0, 1, 2, 3)):
    def change(data):
        name, main = next(iter(data.items()))
        return data | {name: spoil(main)} if np.ndim(main) in ndim else None

    return change


def _pick_rows(rows):
    def pick(data):
        if np.ndim(_main(data)) == 0:
            return None
        n = len(_main(data))
        return {k: v[rows(n)] if np.shape(v)[:1] == (n,) else v for k, v in data.items()}

    return pick


def _labels(spoil):
    def change(data):
        suited = "y" in data and np.ndim(_main(data)) == 2
        return data | {"y": spoil(_main(data), data["y"])} if suited else None

    return change


def _last_column(values):
    return _change(lambda X: np.column_stack([X[:, :-1], values(X)]), ndim=(2,))


def _one_entry(value):
    def spoil(main):
        spoilt = np.array(main, dtype=float)
        spoilt.flat[spoilt.size // 2] = value
        return spoilt

    return _change(spoil)


def _wide(data):
    widen = _change(lambda X: np.hstack([np.roll(X, k, axis=0) for k in range(8)]), ndim=(2,))
    return (wider := widen(data)) and _pick_rows(lambda n: np.arange(min(n, 6)))(wider)


# Each must give a finite answer that agrees with the oracle, or an error that names the cause.
AWKWARD = {
    "ties": _change(lambda x: np.where(x > np.median(x), np.max(x), np.min(x))),
    "all equal": _change(lambda x: np.full(np.shape(x), np.max(x))),
    "all zero": _change(np.zeros_like),
    "duplicate rows": _pick_rows(lambda n: np.arange(n) // 3),
    "one row": _pick_rows(lambda n: [0]),
    "no rows": _pick_rows(lambda n: np.arange(0)),
    "constant column": _last_column(lambda X: np.full(len(X), 0.1)),
    "collinear columns": _last_column(lambda X: 3 * X[:, 0]),
    "ill-conditioned": _last_column(lambda X: X[:, 0] + 1e-10 * X[:, -1]),
    "more features than rows": _wide,
    "separable classes": _labels(lambda X, y: (X[:, 0] > np.median(X[:, 0])).astype(int)),
    "an empty class": _labels(lambda X, y: np.where(y == np.median(y), np.max(y), y)),
    "one class": _labels(lambda X, y: np.full_like(y, np.max(y))),
    "units of 1e-9": _change(lambda x: x * 1e-9),
    "units of 1e9": _change(lambda x: x * 1e9),
    "offset of 1e9": _change(lambda x: x + 1e9),
    "one wild value": _one_entry(1e12),
    "long": _pick_rows(lambda n: np.arange(10 * n) % n),
}
# Each must give an error that names the cause, unless NaN marks a gap.
MISSING = {
    "NaN": _one_entry(np.nan),
    "masked": _change(lambda x: np.ma.array(x, mask=np.isnan(_one_entry(np.nan)({0: x})[0]))),
    "infinity": _one_entry(np.inf),
}


def _integers(array):
    whole = np.array_equal(array, np.clip(np.round(array), 0, 255))
    return array.astype(np.uint8) if whole else array


def _labelled(array):
    kind = {1: pd.Series, 2: pd.DataFrame}.get(array.ndim)
    return kind(array, index=1000 + np.arange(len(array))[::-1]) if kind else array


# Each is applied to every array, and must leave the answer as it was.
FORMS = {
    "lists": np.ndarray.tolist,
    "small integers": _integers,
    "column-major": lambda array: np.array(array, order="F"),
    "pandas": _labelled,
}
