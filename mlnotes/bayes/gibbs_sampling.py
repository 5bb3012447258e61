"""Gibbs sampling: redraw each coordinate in turn, given all the others."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Seed, check_floats, check_number

__all__ = ["gibbs"]


def gibbs(
    conditionals: Sequence[Callable[[Floats, np.random.Generator], float]],
    start: ArrayLike,
    seed: Seed = None,
) -> Iterator[Floats]:
    """Yield the start, then the state after each sweep, without end.

    `conditionals[j](x, rng)` draws coordinate j given the rest of x.

    >>> chain = gibbs([lambda x, rng: x[1] + 1, lambda x, rng: 2 * x[0]], [0, 0])
    >>> next(chain), next(chain)
    (array([0., 0.]), array([1., 2.]))
    """
    rng = np.random.default_rng(seed)
    x = check_floats(start, "start", ndim=1).copy()
    if len(conditionals) != len(x):
        raise ValueError(f"start has {len(x)} coordinates. Give one conditional for each.")
    while True:
        yield x.copy()
        for j, draw in enumerate(conditionals):
            value = np.asarray(draw(x.copy(), rng)).item()
            x[j] = check_number(value, f"Coordinate {j}")  # the next draw sees this at once
