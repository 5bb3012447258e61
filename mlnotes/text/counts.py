"""Tables of word counts, with a row for each document and a column for each word."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from mlnotes.core import Floats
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
    X = sparse.csr_array(X if sparse.issparse(X) else X.astype(float, copy=False))
    values = X.data.astype(float, copy=False)
    least = values.min(initial=0)
    if np.isnan(least):  # a None in a list gets past scikit-learn's check
        raise ValueError("X has missing values (None or NaN). An absent word has the count 0.")
    if least < 0:
        raise ValueError("Negative values in data: X must hold counts.")
    if values.max(initial=0) > LARGEST_COUNT:
        raise ValueError(f"X has counts beyond {LARGEST_COUNT:.1e}. Rescale it.")
    return X if values is X.data else with_values(X, values)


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
    X = tidied(X)
    return with_values(X, np.ones(X.nnz))


def with_values(X: sparse.csr_array, values: Floats) -> sparse.csr_array:
    """A table with these values in the places of X's. The two share their record of the places."""
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def row_lengths(X: sparse.csr_array) -> Floats:
    """The Euclidean length of each row of a tidy table, or 1 for an empty row."""
    lengths, filled = np.ones(X.shape[0]), np.diff(X.indptr) > 0
    starts = X.indptr[:-1][filled]
    if X.data.min(initial=1) < 1e-150:  # hypot is slower, but its squares cannot underflow
        lengths[filled] = np.hypot.reduceat(X.data, starts)
    else:
        lengths[filled] = np.sqrt(np.add.reduceat(X.data**2, starts))
    return lengths
