"""EM for naive Bayes with a hidden class, on features that are 0 or 1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from mlnotes.core import Floats, check_distribution, check_floats, check_number, check_same_order
from mlnotes.latent.expectation_maximization import e_step

__all__ = ["LatentClassState", "LatentClasses", "latent_class_em", "latent_class_m_step"]


class LatentClasses(NamedTuple):
    """Naive Bayes for features that are 0 or 1, with K classes that are never seen.

    >>> LatentClasses([0.5, 0.5], [[0.9], [0.3]]).infer([[1]])[0]
    array([[0.75, 0.25]])
    """

    weights: Floats  # (K,), the probability of each class
    probabilities: Floats  # (K, d), that feature j is 1 in class k

    def log_joint(self, X: ArrayLike) -> Floats:
        """The table of log p(x_i, k), (n, K). A row that no class can produce is an error."""
        X, p = np.asarray(X, dtype=float), np.asarray(self.probabilities, dtype=float)
        log_weights = xlogy(1, self.weights)  # which takes a 0 quietly
        # Zeros are set aside, because in a matrix product 0 log 0 would be NaN.
        never, always = p == 0, p == 1
        log_yes, log_no = np.log(p + never), np.log1p(always - p)
        table = (log_yes - log_no).dot(X.T)
        table += (log_no.sum(axis=1) + log_weights)[:, None]
        if np.count_nonzero(never | always):
            table[never @ X.T + always @ (1 - X.T) > 0] = -np.inf
            impossible = np.flatnonzero(table.max(axis=0) == -np.inf)
            if impossible.size:
                raise ValueError(
                    f"Row {impossible[0]} of X has probability 0 in every class. "
                    "Keep the probabilities away from 0 and 1, as alpha > 0 does."
                )
        return table.T

    def infer(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """The responsibilities, (n, K), and the log-probability of each row, (n,)."""
        return e_step(check_binary(check_floats(X, "X", ndim=2)), self)


class LatentClassState(NamedTuple):
    classes: LatentClasses
    responsibilities: Floats  # (n, K), under these classes
    log_likelihood: float
    objective: float  # what EM climbs: the log-likelihood, plus the log of any prior


def latent_class_m_step(X: ArrayLike, expected: ArrayLike, alpha: float = 0.0) -> LatentClasses:
    """Fit naive Bayes as if row i had been seen `expected[i, k]` times in class k.

    >>> latent_class_m_step([[1], [0]], expected=[[3, 0], [1, 4]]).probabilities.ravel()
    array([0.75, 0.  ])
    """
    expected = np.asarray(expected, dtype=float)
    n_k = expected.sum(axis=0)
    n_kj = expected.T @ np.asarray(X)
    total = n_k[:, None] + 2 * alpha
    p = np.full(n_kj.shape, 0.5)  # stays so in an empty class
    np.divide(n_kj + alpha, total, out=p, where=total > 0)
    return LatentClasses(n_k / n_k.sum(), np.minimum(p, 1))  # rounding may pass 1


def latent_class_em(
    X: ArrayLike, start: LatentClasses, counts: ArrayLike | None = None, alpha: float = 0.0
) -> Iterator[LatentClassState]:
    """The states of EM, without end. Row i was seen `counts[i]` times, by default once.

    `alpha` is a pseudo-count, added to the ones and to the zeros of each feature in each class.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import LatentClasses
    >>> start = LatentClasses([0.5, 0.5], [[0.6, 0.6], [0.4, 0.4]])
    >>> take(latent_class_em([[1, 1], [0, 0]], start, counts=[3, 1]), 50)[-1].classes.weights
    array([0.75, 0.25])
    """
    X, classes, counts = _checked(X, start, counts)
    alpha = check_number(alpha, "alpha", at_least=0)
    while True:
        r, log_probabilities = e_step(X, classes)
        log_likelihood, p = float(counts @ log_probabilities), classes.probabilities
        with np.errstate(divide="ignore"):
            log_prior = alpha * float(np.log(p * (1 - p)).sum()) if alpha else 0.0
        yield LatentClassState(classes, r, log_likelihood, log_likelihood + log_prior)
        classes = latent_class_m_step(X, counts[:, None] * r, alpha)


def check_binary(X: Floats) -> Floats:
    other = X[(X != 0) & (X != 1)]
    if other.size:
        raise ValueError(f"X must hold only 0 and 1, not {other[0]:g}. Recode or binarize it.")
    return X


def _checked(
    X: ArrayLike, start: LatentClasses, counts: ArrayLike | None
) -> tuple[Floats, LatentClasses, Floats]:
    check_same_order(X, counts)
    X = check_binary(check_floats(X, "X", ndim=2))
    n, d = X.shape
    weights = check_distribution(start[0], "weights", ndim=1)
    p = check_floats(start[1], "probabilities", ndim=2, at_least=0, at_most=1).copy()
    if p.shape != (len(weights), d):
        raise ValueError(f"probabilities must have the shape {(len(weights), d)}, not {p.shape}.")
    counts = np.ones(n) if counts is None else check_floats(counts, "counts", ndim=1, above=0)
    if len(counts) != n:
        raise ValueError(f"There are {len(counts)} counts for {n} rows of X.")
    return X, LatentClasses(weights, p), counts
