"""The Pólya urn: draws from a Dirichlet process's random distribution, without building it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from mlnotes.core import Floats, Ints, Seed, check_number
from mlnotes.latent.chinese_restaurant import seat_diners

__all__ = ["Urn", "draw_from_urn"]

Base: TypeAlias = Callable[[np.random.Generator], float]  # draws one number from G₀


class Urn(NamedTuple):
    atoms: Floats  # (K,) the values drawn from G₀, in order; they repeat only if G₀ has atoms
    counts: Ints  # (K,) how many of the draws each of them accounts for
    value: float | None  # the latest draw; None in the empty urn


def draw_from_urn(alpha: float, base: Base, seed: Seed = None) -> Iterator[Urn]:
    """The empty urn, then the urn after each draw, without end.

    `base` draws one value from G₀, as ``lambda rng: rng.normal()`` does.

    >>> from mlnotes.core import take
    >>> take(draw_from_urn(1e-9, lambda rng: rng.normal(), seed=0), 5)[-1].counts
    array([5])
    """
    rng = np.random.default_rng(seed)
    atoms = np.zeros(0)
    for counts, k in seat_diners(alpha, rng):
        if k == len(atoms):
            atoms = add_atom(atoms, base, rng)
        yield Urn(atoms, counts, None if k is None else float(atoms[k]))


def add_atom(atoms: Floats, base: Base, rng: np.random.Generator) -> Floats:
    """A copy of `atoms` with a fresh draw from G₀ at its end."""
    try:
        atom = base(rng)
    except TypeError as error:
        raise TypeError("base must be a function like lambda rng: rng.normal().") from error
    return np.append(atoms, check_number(atom, "a draw from base"))
