"""What classifiers do to their data before they learn from it."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator

from mlnotes.core import Floats, Ints, centre
from mlnotes.core.blocks import blocks
from mlnotes.core.estimator_input import validate_labelled

ROUNDING = 1e-13  # a column that varies by less than this share of its size is constant
LARGEST = 1e100  # beyond this, or below its reciprocal, a product of two values may overflow
MOST_CLASSES = 1000  # for the learners that keep a number for each class and each row or node


def labelled(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray, Ints]:
    """As `validate_labelled`, with the features as floats that are safe to multiply."""
    features, classes, labels = validate_labelled(model, X, y, dtype=np.float64, order="C")
    if max(features.max(), -features.min()) > LARGEST:
        raise ValueError(f"X has values beyond {LARGEST:g}. Rescale it.")
    return features, classes, labels


def count_classes(classes: NDArray) -> int:
    """How many classes there are, if that is within the limit."""
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. "
            "If it is a measurement, use regression."
        )
    return len(classes)


class Units(NamedTuple):
    """An origin and a unit for each feature. A constant has an infinite unit, and so weight 0."""

    origin: Floats | float = 0.0
    unit: Floats | float = 1.0

    @classmethod
    def standard(cls, X: Floats, centred: bool = True) -> Self:
        n, d = X.shape
        origin, reach, squares = np.zeros((3, d))
        for some in blocks(d, n):
            columns = np.asfortranarray(X[:, some])  # in which NumPy goes down a column far faster
            if centred:
                origin[some], columns = centre(columns)
            reach[some] = np.abs(columns).max(axis=0)
            squares[some] = np.vecdot(columns.T, columns.T)
        varies = reach > ROUNDING * np.abs(origin)
        if np.any(reach[varies] < 1 / LARGEST):
            raise ValueError(f"A column of X varies by less than {1 / LARGEST:g}. Rescale it.")
        return cls(origin, np.where(varies, np.sqrt(squares / n), np.inf))

    def measure(self, X: Floats) -> Floats:
        Z = X - self.origin
        Z /= self.unit
        return Z

    def restore(self, W: Floats, b: Floats) -> tuple[Floats, Floats]:
        """Weights (K, d) and biases that act on X as `W` and `b` do on `measure(X)`."""
        W = W / self.unit
        return W, b - (W * self.origin).sum(axis=1)
