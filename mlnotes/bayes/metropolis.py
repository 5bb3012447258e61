"""Metropolis-Hastings: sample from a density that is known only up to a constant factor."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Seed, check_floats, check_number

__all__ = ["Move", "RandomWalk", "ScalingWalk", "metropolis_hastings"]


class Move(NamedTuple):
    x: Floats  # where the chain is now: a number or an array, like the start
    candidate: Floats
    accepted: bool


def metropolis_hastings(
    log_target: Callable[[Floats], float],
    start: ArrayLike,
    propose: Callable[[Floats, np.random.Generator], tuple[Floats, float]],
    seed: Seed = None,
) -> Iterator[Move]:
    """Yield the start, then each move of an endless chain.

    `propose(x, rng)` returns a candidate x' and log q(x | x') - log q(x' | x).

    >>> from mlnotes.bayes import RandomWalk
    >>> chain = metropolis_hastings(lambda x: -x * x / 2, 0, RandomWalk(2), 0)
    >>> round(np.var([next(chain).x for _ in range(2000)]))
    1
    """
    rng = np.random.default_rng(seed)
    x = _read_only(check_floats(start, "start"))
    log_f = _logarithm(log_target(x), "log_target", x)
    if log_f == -math.inf:
        raise ValueError("The target is zero at the start. Start where it is positive.")
    yield Move(x, x, accepted=True)
    while True:
        candidate, log_a2 = _checked(propose(x, rng), x.shape)
        log_f_new = _logarithm(log_target(candidate), "log_target", candidate)
        log_a1 = log_f_new - log_f
        # The logarithm of a uniform draw is minus an exponential draw.
        accepted = -rng.standard_exponential() < log_a1 + log_a2
        if accepted:
            x, log_f = candidate, log_f_new
        yield Move(x, candidate, accepted)


@dataclass(frozen=True)
class RandomWalk:
    """Add normal noise, of standard deviation `width`, to each coordinate.

    >>> candidate, log_ratio = RandomWalk(0.5)(np.zeros(3), np.random.default_rng(0))
    >>> candidate.shape, log_ratio
    ((3,), 0.0)
    """

    width: float

    def __post_init__(self) -> None:
        check_number(self.width, "width", above=0)

    def __call__(self, x: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
        return x + rng.normal(0, self.width, x.shape), 0.0


class ScalingWalk(RandomWalk):
    """A random walk in log x, for a target that lives on the positive numbers.

    >>> candidate, log_ratio = ScalingWalk(0.5)(np.ones(1), np.random.default_rng(0))
    >>> np.allclose(log_ratio, np.log(candidate))
    True
    """

    def __call__(self, x: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
        if not (x > 0).all():
            raise ValueError(f"ScalingWalk needs positive coordinates, not {x}.")
        step = rng.normal(0, self.width, x.shape)
        return x * np.exp(step), step.sum()  # q(x | x') / q(x' | x) is x' / x


def _read_only(values: Floats) -> Floats:
    """A copy that a careless proposal or target cannot change."""
    copy = np.array(values, dtype=float)
    copy.setflags(write=False)
    return copy[()]  # a lone number becomes a scalar


def _checked(proposed: tuple[Floats, float], shape: tuple[int, ...]) -> tuple[Floats, float]:
    if not isinstance(proposed, tuple | list) or len(proposed) != 2:
        raise ValueError("propose must return a candidate and its log ratio, 0 if symmetric.")
    candidate, log_a2 = _read_only(proposed[0]), proposed[1]
    if candidate.shape != shape or not all(map(math.isfinite, candidate.flat)):
        raise ValueError(f"A candidate must be finite, with the shape {shape}, not {candidate}.")
    return candidate, _logarithm(log_a2, "The proposal's log ratio", candidate)


def _logarithm(value: float, name: str, x: Floats) -> float:
    """Refuse NaN, which would otherwise pass for a rejection."""
    number = np.asarray(value, dtype=float)
    if number.size != 1 or not number.item() < math.inf:
        raise ValueError(f"{name} must be one number, finite or -inf, but at {x} it is {value}.")
    return float(number.item())
