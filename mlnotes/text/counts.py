"""Tables of word counts, with a row for each document and a column for each word."""

from copy import copy
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from mlnotes.core import Floats, Ints
from mlnotes.stats.smoothing import LARGEST_COUNT


class TakesCounts(BaseEstimator):
    """Tells scikit-learn that an estimator accepts sparse input, and nothing negative."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


COUNTS: dict[str, Any] = dict(accept_sparse="csr", dtype="numeric")  # for `validate_data`


def as_counts(X: Any) -> sparse.csr_array:
    """A validated table as sparse floats. It may share memory with `X`, so never write to it."""
    X = X if sparse.issparse(X) else sparse.csr_array(X.astype(float, copy=False))
    values = X.data.astype(float, copy=False)
    least = values.min(initial=0)
    if np.isnan(least):  # a None in a list gets past scikit-learn's check
        raise ValueError("X has missing values (None or NaN). An absent word has the count 0.")
    if least < 0:
        raise ValueError("Negative values in data: X must hold counts.")
    if values.max(initial=0) > LARGEST_COUNT:
        raise ValueError(f"X has counts beyond {LARGEST_COUNT:.1e}. Rescale it.")
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def tidied(X: sparse.csr_array) -> sparse.csr_array:
    """X with each count stored once, and no zeros. It is a copy only if that changes anything."""
    if X.has_canonical_format and X.data.all():
        return X
    X = X.copy()
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def presence(X: sparse.csr_array) -> sparse.csr_array:
    """1 where a word occurs in a document, however often."""
    ones = copy(tidied(X))  # shallow, so the two share their record of the places
    ones.data = np.ones(ones.nnz)
    return ones


def class_totals(X: sparse.csr_array, labels: Ints, K: int) -> Floats:
    """The sum of the rows in each of K classes, (K, d)."""
    d = X.shape[1]
    cells = np.repeat(labels * d, np.diff(X.indptr))
    cells += X.indices
    return np.bincount(cells, X.data, K * d).reshape(K, d).astype(float, copy=False)


def row_lengths(X: sparse.csr_array) -> Floats:
    """The Euclidean length of each row of a tidy table, or 1 for an empty row."""
    lengths, filled = np.ones(X.shape[0]), np.diff(X.indptr) > 0
    starts = X.indptr[:-1][filled]
    if X.data.min(initial=1) < 1e-150:  # hypot is slower, but its squares cannot underflow
        lengths[filled] = np.hypot.reduceat(X.data, starts)
    else:
        lengths[filled] = np.sqrt(np.add.reduceat(X.data**2, starts))
    return lengths
