"""An orthonormal basis for each group of columns, found for all groups of one size at once."""

from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats, Ints


class Group(NamedTuple):
    """One group, or with a further axis in front, a stack of groups of one size."""

    columns: Ints
    T: Floats
    Z: Floats  # X[:, columns] T, which has ZᵀZ / n = I


def orthonormalize(X: Floats) -> Floats:
    """A matrix T such that Z = X T spans the columns of X and has ZᵀZ / n = I.

    T is padded with columns of zeros if those of X are dependent. X may be a stack of matrices.

    >>> orthonormalize(np.array([[2.0, 4.0], [-2.0, -4.0]])).any(axis=0)
    array([ True, False])
    """
    n, width = X.shape[-2:]
    if width == 1:  # a single column needs only its length, if the squares are in range
        lengths = np.sqrt(np.vecdot(X.mT, X.mT))
        if np.all(lengths > 1e-140):
            return np.sqrt(n) / lengths[..., None]
    sizes = np.abs(X).max(axis=-2, keepdims=True)
    sizes[sizes == 0] = 1
    _, s, Vt = np.linalg.svd(X / sizes, full_matrices=False)
    s[s <= 1e-10 * s[..., :1]] = np.inf  # these directions are rounding error
    return np.sqrt(n) * Vt.mT / s[..., None, :] / sizes.mT


class GroupBases:
    """The groups of X, smallest first. Column j is in the group with the number `numbers[j]`."""

    def __init__(self, X: Floats, numbers: Ints) -> None:
        sizes, order = np.bincount(numbers), np.argsort(numbers, kind="stable")
        self.stacks = []
        for size in np.flatnonzero(np.bincount(sizes)):
            columns = order[sizes[numbers[order]] == size].reshape(-1, size)
            blocks = X.T[columns]
            T = orthonormalize(blocks.mT)
            bases = np.multiply(T, blocks, out=blocks) if size == 1 else T.mT @ blocks
            self.stacks.append(Group(columns, T, bases.mT))

    def __getitem__(self, g: int) -> Group:
        for columns, T, Z in self.stacks:
            if g < len(columns):
                rank = np.count_nonzero(T[g].any(axis=0))
                return Group(columns[g], T[g, :, :rank], Z[g, :, :rank])
            g -= len(columns)
        raise IndexError(g)

    def pulls(self, residual: Floats) -> Floats:
        """The length of each group's Zᵀr / n, over the square root of its rank."""
        squares = [
            np.sum((residual @ Z) ** 2, axis=1) / np.maximum(T.any(axis=1).sum(axis=1), 1)
            for _, T, Z in self.stacks
        ]
        return np.sqrt(np.concatenate(squares)) / len(residual)
