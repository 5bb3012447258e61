"""Factorizing a table with gaps. Entry (i, j) is predicted by mean + b_i + c_j + p_i · q_j.

Both algorithms lower the sum of squared errors on the observed entries, plus alpha times the sum
of the squares of b, c, p and q. A gap is NaN.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from mlnotes.core import Floats, Ints, Seed, check_count, check_floats, check_number

__all__ = ["Factors", "Ratings", "als", "ridge_rows", "sgd", "sgd_step"]

MAX_RANK = 100  # ALS holds a square matrix of this size for every row
MOST_ENTRIES = 200_000_000  # in all of those matrices together


class Ratings(NamedTuple):
    """The observed entries of a table: `values[t]` is in `rows[t]` and `columns[t]`.

    >>> Ratings.of([[5, np.nan], [np.nan, 2]]).values
    array([5., 2.])
    """

    rows: Ints
    columns: Ints
    values: Floats
    shape: tuple[int, int]

    @classmethod
    def of(cls, R: ArrayLike) -> "Ratings":
        """The entries of R that are not NaN."""
        if sparse.issparse(R):
            raise ValueError("A sparse matrix confuses gaps with zeros. Mark the gaps with NaN.")
        table: Floats = np.ma.filled(np.ma.asarray(R, dtype=float), np.nan)
        if table.ndim != 2:
            raise ValueError(f"R must be a table, not of shape {table.shape}.")
        if np.isinf(table).any():
            raise ValueError("R has infinite entries. Mark a gap with NaN.")
        rows, columns = np.nonzero(~np.isnan(table))
        return cls(rows, columns, table[rows, columns], table.shape)

    def flipped(self) -> "Ratings":
        return Ratings(self.columns, self.rows, self.values, self.shape[::-1])


class Factors(NamedTuple):
    """The overall mean, and an offset and K factors for each row and each column.

    >>> Factors(3.0, np.array([[0.5, 2.0]]), np.array([[-1.0, 1.0]])).predict([0], [0])
    array([4.5])
    """

    mean: float
    P: Floats  # (rows, 1 + K): b_i, then p_i
    Q: Floats  # (columns, 1 + K): c_j, then q_j

    def predict(self, rows: Ints, columns: Ints) -> Floats:
        p, q = self.P.take(rows, axis=0), self.Q.take(columns, axis=0)
        return self.mean + p[:, 0] + q[:, 0] + np.einsum("tk,tk->t", p[:, 1:], q[:, 1:])

    def objective(self, ratings: Ratings, alpha: float) -> float:
        errors = ratings.values - self.predict(ratings.rows, ratings.columns)
        return float(errors @ errors + alpha * (np.sum(self.P**2) + np.sum(self.Q**2)))


def ridge_rows(ratings: Ratings, mean: float, Q: Floats, alpha: float) -> Floats:
    """The best P for this Q: a ridge regression for each row, on the columns that it rated.

    >>> from mlnotes.latent import Ratings
    >>> ridge_rows(Ratings.of([[4, 5, np.nan]]), mean=3, Q=np.zeros((3, 1)), alpha=1)
    array([[1.]])
    """
    i, j, r, shape = ratings
    rated = sparse.coo_array((np.ones(len(r)), (i, j)), shape)
    targets = sparse.coo_array((r - mean - Q[j, 0], (i, j)), shape)
    Z = np.column_stack([np.ones(len(Q)), Q[:, 1:]])
    size = Z.shape[1]
    outer = (Z[:, :, None] * Z[:, None, :]).reshape(len(Z), -1)
    grams = (rated @ outer).reshape(-1, size, size) + alpha * np.eye(size)
    return np.linalg.solve(grams, (targets @ Z)[..., None])[..., 0]


def als(ratings: Ratings, rank: int, alpha: float, seed: Seed = None) -> Iterator[Factors]:
    """Alternating least squares: the best P for Q, then the best Q for P.

    The rank may be at most 100, and (rank + 1)² times the longer side at most 200 million.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import Ratings
    >>> ratings = Ratings.of([[1, 2], [3, np.nan]])
    >>> take(als(ratings, rank=0, alpha=0.01), 500)[-1].predict([1], [1]).round(1)
    array([4.])
    """
    alpha = check_number(alpha, "alpha", at_least=1e-6)  # or rounding could undo the penalty
    mean, P, Q = _start(ratings, _affordable(rank, ratings), np.random.default_rng(seed))
    while True:
        yield Factors(mean, P, Q)
        P = ridge_rows(ratings, mean, Q, alpha)
        Q = ridge_rows(ratings.flipped(), mean, P, alpha)


def sgd_step(
    p: Floats, q: Floats, target: Floats, p_share: Floats, q_share: Floats, rate: float
) -> tuple[Floats, Floats]:
    """Step down the gradient of one rating's loss. Each row is another rating.

    >>> one = np.array([[0.0, 1.0]])
    >>> sgd_step(one, one, target=4, p_share=0, q_share=0, rate=0.1)[0]
    array([[0.6, 1.6]])
    """
    along_p, along_q = q.copy(), p.copy()  # the derivatives of the prediction
    along_p[:, 0] = along_q[:, 0] = 1
    error = (target - q[:, 0] - np.vecdot(p, along_p))[:, None]
    return (
        p + 2 * rate * (error * along_p - p_share * p),
        q + 2 * rate * (error * along_q - q_share * q),
    )


def sgd(
    ratings: Ratings, rank: int, alpha: float, rate: float, seed: Seed = None
) -> Iterator[Factors]:
    """Stochastic gradient descent, one rating a step, with a state after each pass through them.

    `rate` must suit the scale of the ratings, and a run that diverges is an error.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import Ratings
    >>> ratings = Ratings.of([[1, 2], [3, np.nan]])
    >>> take(sgd(ratings, rank=0, alpha=0, rate=0.1, seed=0), 99)[-1].predict([1], [1]).round(1)
    array([4.])
    """
    alpha, rate = check_number(alpha, "alpha", at_least=0), check_number(rate, "rate", above=0)
    rng = np.random.default_rng(seed)
    state = _start(ratings, rank, rng)
    i, j, r, _ = ratings
    shares = [alpha / np.bincount(k)[k, None] for k in (i, j)]
    terms = (i, j, r - state.mean, *shares)
    rounds = [[term[batch] for term in terms] for batch in _independent_batches(ratings, rng)]
    ceiling = 100 * state.objective(ratings, alpha)
    while True:
        yield state
        P, Q = state.P.copy(), state.Q.copy()
        with np.errstate(over="ignore", invalid="ignore"):
            for k in rng.permutation(len(rounds)):
                i, j, target, p_share, q_share = rounds[k]
                P[i], Q[j] = sgd_step(P[i], Q[j], target, p_share, q_share, rate)
            state = Factors(state.mean, P, Q)
            if not state.objective(ratings, alpha) <= ceiling:
                raise ValueError("SGD has diverged. Lower the rate, or rescale the ratings.")


def _independent_batches(ratings: Ratings, rng: np.random.Generator) -> list[Ints]:
    """Sets of ratings with no row or column in common, whose steps can be taken all at once."""
    order = rng.permutation(len(ratings.values))
    row_busy, column_busy = ([0] * count for count in ratings.shape)  # a bit for each batch
    batches: dict[int, list[int]] = {}
    for t, i, j in np.column_stack([order, ratings.rows[order], ratings.columns[order]]).tolist():
        busy = row_busy[i] | column_busy[j]
        first_free = ~busy & (busy + 1)
        row_busy[i] |= first_free
        column_busy[j] |= first_free
        batches.setdefault(first_free.bit_length(), []).append(t)
    return [np.array(batch) for batch in batches.values()]


def _affordable(rank: int, ratings: Ratings) -> int:
    if max(ratings.shape) * (check_count(rank, "The rank") + 1) ** 2 > MOST_ENTRIES:
        raise ValueError(f"Rank {rank} is too high for ALS on a table of shape {ratings.shape}.")
    return rank


def _start(ratings: Ratings, rank: int, rng: np.random.Generator) -> Factors:
    """Zero offsets, and small random factors for whatever has a rating. Zeros would never move."""
    K = check_count(rank, "The rank", at_most=MAX_RANK)
    values = check_floats(ratings.values, "the list of ratings", above=-1e100, below=1e100)
    P, Q = (np.zeros((count, 1 + K)) for count in ratings.shape)
    for factors, indices in [(P, ratings.rows), (Q, ratings.columns)]:
        seen = np.unique(indices)
        factors[seen, 1:] = rng.normal(scale=0.1 * np.sqrt(values.std()), size=(len(seen), K))
    return Factors(float(values.mean()), P, Q)
