"""An orthonormal basis for each group of columns, found for all groups of one size at once."""

from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats, Ints
from mlnotes.core.blocks import blocks


class Group(NamedTuple):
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
        self.X, self.stacks = X, []
        sizes, order = np.bincount(numbers), numbers.argsort(kind="stable")
        for size in np.bincount(sizes).nonzero()[0].tolist():
            columns = order[sizes[numbers[order]] == size].reshape(-1, size)
            runs = (columns[some] for some in blocks(len(columns), size * len(X)))
            T = np.concatenate([orthonormalize(X.T[run].mT) for run in runs])
            self.stacks.append((columns, T, T.any(axis=1).sum(axis=1)))

    def __getitem__(self, g: int) -> Group:
        for columns, T, ranks in self.stacks:
            if g < len(columns):
                basis = T[g, :, : ranks[g]]
                return Group(columns[g], basis, self.X[:, columns[g]].dot(basis))
            g -= len(columns)
        raise IndexError(g)

    def pulls(self, residual: Floats) -> Floats:
        """The length of each group's Zᵀr / n, over the square root of its rank."""
        sums, squares = residual.dot(self.X), []
        for columns, T, ranks in self.stacks:
            pull = np.einsum("gi,gij->gj", sums[columns], T)
            squares.append(np.einsum("gj,gj->g", pull, pull) / np.maximum(ranks, 1))
        return np.sqrt(np.concatenate(squares)) / len(residual)
