"""Stick breaking: a Dirichlet process's random distribution, built one atom at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats, Ints, Seed, check_number
from mlnotes.latent.chinese_restaurant import add_one
from mlnotes.latent.polya_urn import Base, add_atom

__all__ = ["Stick", "StickSample", "break_stick", "draw_from_stick"]


class Stick(NamedTuple):
    atoms: Floats  # (K,) where each piece is put, in order of breaking
    weights: Floats  # (K,) the length of each piece
    rest: float  # the length still unbroken


class StickSample(NamedTuple):
    stick: Stick  # broken only as far as the draws have needed
    counts: Ints  # (K,) draws that have landed on each piece


def break_stick(alpha: float, base: Base, seed: Seed = None) -> Iterator[Stick]:
    """The whole stick, then the pieces after each break, without end.

    >>> from mlnotes.core import take
    >>> stick = take(break_stick(2, lambda rng: rng.normal(), seed=0), 5)[-1]
    >>> len(stick.atoms), round(float(stick.weights.sum() + stick.rest), 9)
    (5, 1.0)
    """
    alpha = check_number(alpha, "alpha", above=0)
    rng = np.random.default_rng(seed)
    atoms, weights, rest = np.zeros(0), np.zeros(0), 1.0
    while True:
        yield Stick(atoms, weights, rest)
        # Beta(1, alpha), drawn as a pair so that neither part is lost to rounding.
        beta, one_minus_beta = rng.dirichlet([1, alpha])
        weights = np.append(weights, beta * rest)
        atoms = add_atom(atoms, base, rng)
        rest *= float(one_minus_beta)


def draw_from_stick(alpha: float, base: Base, seed: Seed = None) -> Iterator[StickSample]:
    """No draws, then the counts after each draw from one stick, without end.

    A draw that lands on the unbroken rest breaks off the next piece and takes that, so nothing
    is truncated. The counts and atoms have exactly the law of the Pólya urn's.

    >>> from mlnotes.core import take
    >>> int(take(draw_from_stick(2, lambda rng: rng.normal(), seed=0), 20)[-1].counts.sum())
    20
    """
    rng = np.random.default_rng(seed)
    breaks = break_stick(alpha, base, rng)
    stick, counts = next(breaks), np.zeros(0, dtype=np.intp)
    while True:
        yield StickSample(stick, counts)
        k = int(rng.choice(len(counts) + 1, p=np.append(stick.weights, stick.rest)))
        if k == len(counts):
            stick = next(breaks)
        counts = add_one(counts, k)
