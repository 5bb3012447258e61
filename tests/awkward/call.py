"""How a part describes its public functions to the shared tests.

Each `calls/<part>.py` has a list `CALLS`, and a dict `LIMITS` from a name to a function of no
arguments that asks for too much work.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.base import clone

GROUP = np.arange(60) % 3
COUNTS = np.random.default_rng(0).poisson(1 + 20 * np.eye(3)[GROUP]).astype(float)


class Symmetry:
    """Changing these arguments together changes the answer as `then(answer, change)` says.

    The change is an order of the rows, a factor or an offset. By default the answer stays.
    """

    def __init__(self, *names, then=lambda answer, change: answer, rtol=1e-6):
        self.names, self.then, self.rtol = names, then, rtol


def reorders(answer, order):
    return answer[order]


def scales(power):
    return lambda answer, factor: answer * factor**power


def shifts(answer, offset):
    return answer + offset


def numbers(result):
    """Any result as one array. A generator gives its first few states."""
    if isinstance(result, Iterator):
        result = list(islice(result, 5))
    if isinstance(result, Mapping):
        result = list(result.values())
    if isinstance(result, set | frozenset):
        result = sorted(result)
    if isinstance(result, tuple | list):
        return np.concatenate([[], *(numbers(each).ravel() for each in result)])
    if result is None or isinstance(result, str):
        return np.empty(0)
    array = result.toarray() if sparse.issparse(result) else np.asarray(result)
    return np.stack([array.real, array.imag], -1) if np.iscomplexobj(array) else array.astype(float)


@dataclass
class Call:
    """One sound call. A function may have several, each reading another part of its result."""

    function: Callable
    data: dict  # the array arguments; the awkward inputs spoil the first, and `y` if there is one
    options: dict = field(default_factory=dict)  # the others; with `random_state`, seeds are tested
    run: Callable | None = None  # called in place of the function, to pick out part of its result
    oracle: Callable | None = None  # takes the same arguments; must agree on each awkward input
    rows: Symmetry | None = None
    units: Symmetry | None = None
    offset: Symmetry | None = None
    gaps: bool = False  # NaN marks a gap, and is no error
    infinite: bool = False  # an infinite answer can be the right one
    takes_sparse: bool = False
    step: bool = False  # one step of an algorithm, whose caller has checked and converted the input

    def __call__(self, **changed):
        return numbers((self.run or self.function)(**self.data | self.options | changed))

    def __str__(self):
        return self.function.__name__


def answer(model, table):
    methods = ("predict_proba", "decision_function", "transform", "predict", "score_samples")
    return numbers(getattr(model, next(name for name in methods if hasattr(model, name)))(table))


def fitting(model, X=COUNTS, y=GROUP, **properties):
    """The call that fits an estimator and applies it to the same rows."""

    def run(X, y, **options):
        return answer(clone(model).set_params(**options).fit(X, y), X)

    seed = {"random_state": 0} if "random_state" in model.get_params() else {}
    return Call(type(model), dict(X=X, y=y), seed, run, **properties)
