"""Cutting a measurement into intervals where the classes change, after Fayyad and Irani (1993)."""

import math

import numpy as np
from numpy.typing import ArrayLike
from sklearn.dummy import DummyClassifier

from mlnotes.classification.information_gain import label_bits, split_gain
from mlnotes.classification.preparation import count_classes, labelled
from mlnotes.classification.tree_growth import grow_tree
from mlnotes.core import Floats, Ints, check_floats

__all__ = ["entropy_cuts"]


def entropy_cuts(x: ArrayLike, y: ArrayLike) -> Floats:
    """The increasing cut points of x for the labels y. `np.searchsorted(cuts, x)` bins by them.

    >>> entropy_cuts(range(20), ["low"] * 8 + ["high"] * 12)
    array([7.5])
    """
    values = check_floats(x, "x", ndim=1)
    column = x.to_frame() if hasattr(x, "to_frame") else values[:, None]  # a Series keeps its index
    X, classes, labels = labelled(DummyClassifier(), column, y)
    count_classes(classes)
    return np.sort([split.threshold for _, split in grow_tree(X, labels, worthwhile=_cut_pays)])


def _cut_pays(table: Ints) -> bool:
    counts = np.vstack([table.sum(axis=0), table])  # the interval, then its two parts
    sizes, classes = counts.sum(axis=1), np.count_nonzero(counts, axis=1)
    KH, K1H1, K2H2 = classes * label_bits(counts) / sizes
    cost = math.log2(sizes[0] - 1) + math.log2(3 ** int(classes[0]) - 2) - (KH - K1H1 - K2H2)
    return bool(sizes[0] * split_gain(table) > cost)
