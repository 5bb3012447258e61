"""Three transforms that make word counts suit a multinomial model better."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.core.estimator_input import validate_data
from mlnotes.text.counts import COUNTS, TakesCounts, as_counts, row_lengths, tidied

__all__ = ["TermWeighting"]


class TermWeighting(OneToOneFeatureMixin, TransformerMixin, TakesCounts):
    """Take log(1 + count), multiply by log(n / n_j), and scale each document to length 1.

    Each step can be switched off. Word j is in n_j of the n training documents, and if it is in
    none then `idf_[j]` is 0. An empty document stays empty, and sparse input stays sparse.

    >>> TermWeighting(unit_length=False).fit_transform([[3, 1], [0, 1]]).round(3)
    array([[0.961, 0.   ],
           [0.   , 0.   ]])
    """

    def __init__(self, *, log: bool = True, idf: bool = True, unit_length: bool = True) -> None:
        self.log = log
        self.idf = idf
        self.unit_length = unit_length

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        self._count_documents(self._counts(X, reset=True))
        return self

    def transform(self, X: ArrayLike) -> Any:
        check_is_fitted(self, "idf_")
        return _in_form_of(X, self.reweigh(self._counts(X, reset=False)))

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        """`fit` and then `transform`, reading X only once."""
        counts = self._counts(X, reset=True)
        self._count_documents(counts)
        return _in_form_of(X, self.reweigh(counts))

    def reweigh(self, X: sparse.csr_array) -> sparse.csr_array:
        """The three steps. Each keeps a zero at zero, so only the stored counts need change."""
        X = tidied(X).astype(float)  # a copy
        if self.log:
            np.log1p(X.data, out=X.data)
        if self.idf:
            X.data *= self.idf_[X.indices]
        X.eliminate_zeros()
        if self.unit_length:
            X.data /= np.repeat(row_lengths(X), np.diff(X.indptr))
        return X

    def _counts(self, X: ArrayLike, reset: bool) -> sparse.csr_array:
        return tidied(as_counts(validate_data(self, X, reset=reset, **COUNTS)))

    def _count_documents(self, counts: sparse.csr_array) -> None:
        n, d = counts.shape
        n_j = np.bincount(counts.indices, minlength=d)
        self.idf_ = np.log(n / np.where(n_j > 0, n_j, n))


def _in_form_of(given: ArrayLike, table: sparse.csr_array) -> Any:
    return table if sparse.issparse(given) else table.toarray()
