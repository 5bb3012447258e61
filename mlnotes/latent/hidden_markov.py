"""Hidden Markov models that emit symbols: forward-backward, Viterbi and Baum-Welch.

Symbols are the whole numbers from 0, and NaN marks a time when nothing was observed. Several
sequences are given end to end, with their `lengths`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, Seed, check_count, check_distribution, check_floats
from mlnotes.latent.distribution_rows import shares
from mlnotes.latent.kmeans import first_true_row
from mlnotes.latent.trellis import (
    LEAST_LOG,
    MOST_PAIRED,
    log_scan,
    longest_log_scan,
    max_scan,
    sum_scan,
)

__all__ = [
    "HMM",
    "BaumWelchState",
    "HMMPosterior",
    "baum_welch",
    "baum_welch_m_step",
    "forward_backward",
    "viterbi",
]

GAP = -1  # the code of a missing observation
MOST_SYMBOLS = 1_000_000
MOST_ENTRIES = 50_000_000  # in a table with a row for each state
BLOCK_ENTRIES = 40_000  # of the step matrices held at one time
BLOCK_LENGTH = 7000  # times in one block


class HMM(NamedTuple):
    """A hidden Markov model with K states and M symbols. Each row of each table sums to 1.

    >>> alternating = HMM([1, 0], [[0, 1], [1, 0]], [[1, 0, 0], [0, 0, 1]])
    >>> alternating.sample(4, seed=0)
    (array([0, 2, 0, 2]), array([0, 1, 0, 1]))
    """

    initial: Floats  # π, (K,)
    transition: Floats  # A, (K, K), from the row's state to the column's
    emission: Floats  # B, (K, M), from the row's state to the column's symbol

    def sample(self, length: int, seed: Seed = None) -> tuple[Ints, Ints]:
        """A sequence of symbols, and the states that emitted them."""
        T = check_count(length, "length", at_least=1)
        first, A, B = (table.cumsum(axis=-1)[..., :-1] for table in check_hmm(self))
        moves, emits = np.random.default_rng(seed).random((2, T))
        x, z = np.empty((2, T), dtype=np.intp)
        for t in range(T):
            z[t] = (A[z[t - 1]] if t else first).searchsorted(moves[t], "right")
            x[t] = B[z[t]].searchsorted(emits[t], "right")
        return x, z


class HMMPosterior(NamedTuple):
    filtered: Floats  # (T, K), the state given the observations so far
    smoothed: Floats  # (T, K), the state given them all
    starts: Floats  # (K,), the expected number of sequences that start in each state
    moves: Floats  # (K, K), the expected number of moves from state to state
    emissions: Floats  # (K, M), the expected number of each symbol from each state
    log_likelihood: float


class BaumWelchState(NamedTuple):
    model: HMM
    posterior: HMMPosterior  # under this model
    log_likelihood: float

    @property
    def objective(self) -> float:
        return self.log_likelihood


class Trellis:
    """A model laid along the data, as one matrix for each time: log A[j, k] + log B[k, x_t]."""

    def __init__(self, model: HMM, x: Ints, is_first: np.ndarray) -> None:
        self.K, self.M = model.emission.shape
        check_size(self.K, self.M, len(x))
        self.x, self.is_first = x, is_first
        with np.errstate(divide="ignore"):
            self.log_initial, self.log_A, log_B = map(np.log, model)
        # A gap picks the added last column, and so favours no state.
        self.log_B = np.concatenate([log_B, np.zeros((self.K, 1))], axis=1)

    def blocks(self, longest: int = BLOCK_LENGTH) -> list[slice]:
        size, T = max(1, min(longest, BLOCK_ENTRIES // self.K**2)), len(self.x)
        return [slice(t, min(t + size, T)) for t in range(0, T, size)]

    def steps(self, block: slice) -> Floats:
        evidence, first = self.log_B.take(self.x[block], axis=1), self.is_first[block].nonzero()[0]
        if self.K > MOST_PAIRED:  # the same numbers, with each time's together in memory
            steps = np.add(self.log_A, evidence.T[:, None].copy()).transpose(1, 2, 0)
        else:
            steps = self.log_A[:, :, None] + evidence
        if first.size:  # a new sequence starts from π, wherever the last one ended
            steps[:, :, first] = self.log_initial[:, None] + evidence[:, first]
        return steps

    def forward(self, scan: Callable[[Floats, Floats], Floats], blocks: list[slice]) -> Floats:
        """log α or δ, (K, T + 1). Column 0 is a dummy state before the first observation."""
        log_alpha = np.empty((self.K, len(self.x) + 1))
        log_alpha[0, 0], log_alpha[1:, 0] = 0, -np.inf
        for block in blocks:
            log_alpha[:, 1:][:, block] = scan(log_alpha[:, block.start], self.steps(block))
        if log_alpha[:, -1].max() == -np.inf:
            t = np.argmax(log_alpha.max(axis=0) == -np.inf) - 1
            raise ValueError(
                f"The model gives the data probability 0: no path can emit the symbol "
                f"{self.x[t]} at position {t}."
            )
        return log_alpha

    def log_alpha(self) -> Floats:
        return self.forward(log_scan, self.blocks(longest_log_scan(self.K)))

    def posterior(self) -> HMMPosterior:
        """Filter forwards, then hand each state's probability back to the states before it.

        This gives the same γ and ξ as β does. It only ever shares out a total of 1, so it needs
        no logarithms.
        """
        log_alpha = self.log_alpha()
        filtered = normalized(log_alpha.copy())
        gamma, moves = filtered.copy(), np.zeros((self.K, self.K))
        for block in self.blocks()[::-1]:
            came_from = normalized(log_alpha[:, None, block] + self.steps(block))  # p(j | k, past)
            backwards = came_from.swapaxes(0, 1)[:, :, ::-1]
            gamma[:, block] = sum_scan(gamma[:, block.stop], backwards)[:, ::-1]
            moves += np.einsum(
                "jkt,kt->jk", came_from, gamma[:, 1:][:, block] * ~self.is_first[block]
            )
        gamma = gamma[:, 1:] / gamma[:, 1:].sum(axis=0)
        codes = self.x - GAP
        emissions = [np.bincount(codes, row, self.M + 1)[1:] for row in gamma]
        return HMMPosterior(
            filtered=filtered[:, 1:].T,
            smoothed=gamma.T,
            starts=gamma.dot(self.is_first),
            moves=moves,
            emissions=np.array(emissions),
            log_likelihood=float(np.logaddexp.reduce(log_alpha[:, -1])),
        )

    def best_path(self) -> tuple[float, Ints]:
        """Find the best way to reach each state, then follow the best of all back to its start."""
        delta, path = self.forward(max_scan, self.blocks()), np.empty(len(self.x), dtype=np.intp)
        state = int(delta[:, -1].argmax())
        if self.K > MOST_PAIRED:  # a table of every state's predecessor would go mostly unread
            before, into, is_first = delta.T, list(self.log_A.T), self.is_first.tobytes()
            for t in reversed(range(len(path))):
                path[t] = state
                state = (before[t] if is_first[t] else before[t] + into[state]).argmax()
        else:
            for block in self.blocks()[::-1]:
                ways = self.steps(block)
                ways += delta[:, None, block]
                came_from = first_true_row(ways == ways.max(axis=0)).T.astype(np.uint8).tobytes()
                back = bytearray([state])  # Python reads bytes much faster than arrays
                for row in range(len(came_from) - self.K, -1, -self.K):
                    back.append(state := came_from[row + state])
                path[block] = back[-2::-1]
        return float(delta[:, -1].max()), path


def normalized(logs: Floats) -> Floats:
    """The distributions, one in each column, proportional to exp(logs), which they overwrite."""
    logs -= logs.max(axis=0, initial=LEAST_LOG)  # a column of log 0 becomes zeros
    weights = np.exp(logs, out=logs)
    weights /= np.maximum(weights.sum(axis=0), 1.0)
    return weights


def forward_backward(x: ArrayLike, model: HMM, lengths: ArrayLike | None = None) -> HMMPosterior:
    """What the symbols `x` say about the hidden states.

    Symbols are whole numbers from 0, with NaN for a gap. Several sequences are given end to end,
    with their `lengths`. States times observations may be at most 50 million.

    >>> from mlnotes.latent import HMM
    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.8, 0.2], [0.1, 0.9]])
    >>> forward_backward([1, 1], umbrella).filtered[:, 1].round(3)
    array([0.818, 0.883])
    """
    return lay_out(x, model, lengths).posterior()


def viterbi(x: ArrayLike, model: HMM, lengths: ArrayLike | None = None) -> tuple[float, Ints]:
    """The greatest log p(x, z), and a path z that has it.

    The arguments are those of `forward_backward`.

    >>> from mlnotes.latent import HMM
    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.8, 0.2], [0.1, 0.9]])
    >>> viterbi([1, 1, 0, 1], umbrella)[1]
    array([1, 1, 0, 1])
    """
    return lay_out(x, model, lengths).best_path()


def baum_welch_m_step(posterior: HMMPosterior, old: HMM) -> HMM:
    """Turn each row of expected counts into shares. A row with none stays as it was.

    >>> from mlnotes.latent import HMM, forward_backward
    >>> coin = HMM(np.ones(1), np.ones((1, 1)), np.full((1, 2), 0.5))
    >>> baum_welch_m_step(forward_backward([0, 1, 1, 1], coin), coin).emission
    array([[0.25, 0.75]])
    """
    return HMM(
        shares(posterior.starts, old.initial),
        shares(posterior.moves, old.transition),
        shares(posterior.emissions, old.emission),
    )


def baum_welch(
    x: ArrayLike, start: HMM, lengths: ArrayLike | None = None
) -> Iterator[BaumWelchState]:
    """The states of EM for a hidden Markov model, without end.

    `x` and `lengths` are as for `forward_backward`. A zero in `start` stays zero.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import HMM
    >>> umbrella = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.8, 0.2], [0.1, 0.9]])
    >>> take(baum_welch([0, 0, 0, 1, 1, 1], umbrella), 50)[-1].model.transition.round(2)
    array([[0.67, 0.33],
           [0.  , 1.  ]])
    """
    model = check_hmm(start)
    symbols, is_first = check_sequences(x, lengths, model.emission.shape[1])
    while True:
        posterior = Trellis(model, symbols, is_first).posterior()
        yield BaumWelchState(model, posterior, posterior.log_likelihood)
        model = baum_welch_m_step(posterior, model)


def lay_out(x: ArrayLike, model: HMM, lengths: ArrayLike | None) -> Trellis:
    model = check_hmm(model)
    return Trellis(model, *check_sequences(x, lengths, model.emission.shape[1]))


def check_size(K: int, M: int, T: int) -> None:
    if K * max(K, M, T) > MOST_ENTRIES:
        raise ValueError(
            f"{K} states are too many for {T} observations of {M} symbols: a table would have "
            f"over {MOST_ENTRIES:,} entries."
        )


def check_hmm(model: HMM) -> HMM:
    initial, A, B = map(check_distribution, model, HMM._fields, (1, 2, 2))
    K = len(initial)
    if A.shape != (K, K) or len(B) != K:
        raise ValueError(f"With {K} states, transition must be {K} by {K} and emission {K} by M.")
    return HMM(initial, A, B)


def check_sequences(
    x: ArrayLike, lengths: ArrayLike | None, M: int = MOST_SYMBOLS
) -> tuple[Ints, np.ndarray]:
    """The symbols, with GAP for NaN, and whether each is the first of its sequence."""
    try:
        values = np.ma.filled(np.asanyarray(x).astype(float, casting="same_kind"), np.nan)
    except (TypeError, ValueError):
        raise ValueError(
            "The symbols must be numbers in one flat sequence, with NaN for a gap. Encode labels "
            "with np.unique(x, return_inverse=True), and join sequences and give their lengths."
        ) from None
    gaps = np.isnan(values)
    values[gaps] = 0  # in our own copy
    known = check_floats(values, "x", ndim=1, at_least=0)
    if known.max() >= M or np.count_nonzero((symbols := known.astype(np.intp)) != known):
        raise ValueError(f"Each symbol must be a whole number from 0 to {M - 1}.")
    symbols[gaps.ravel()] = GAP
    T = len(known)
    is_first = np.zeros(T, dtype=bool)
    is_first[0] = True
    if lengths is not None:
        sizes = check_floats(lengths, "lengths", ndim=1, at_least=1)
        if sizes.sum() != T or (sizes % 1).any():
            raise ValueError(
                f"lengths must be whole numbers that sum to {T}, the number of symbols."
            )
        is_first[sizes[:-1].cumsum().astype(np.intp)] = True
    return symbols, is_first
