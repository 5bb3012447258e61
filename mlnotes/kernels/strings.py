"""A kernel on strings, which counts the substrings that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from mlnotes.core import Floats, check_count, check_number
from mlnotes.kernels.functions import check_size

__all__ = ["string_kernel", "substring_counts"]

MOST_CHARACTERS = 5 * 10**8  # in all the substrings of one text


def substring_counts(text: str, length: int) -> Counter[str]:
    """How often each substring of this length occurs, overlaps included.

    >>> substring_counts("banana", 3)
    Counter({'ana': 2, 'ban': 1, 'nan': 1})
    """
    length = check_count(length, "length", at_least=1)
    if length * (len(text) - length) > MOST_CHARACTERS:
        raise ValueError(f"The substrings would hold over {MOST_CHARACTERS:,} characters.")
    return Counter([text[i : i + length] for i in range(len(text) - length + 1)])


def string_kernel(
    X: Iterable[str], Y: Iterable[str] | None = None, *, length: int | Mapping[int, float] = 3
) -> Floats:
    """The sum over substrings s of weight(s) count(s, x) count(s, y), for each x in X and y in Y.

    One `length` gives the spectrum kernel, with weight 1. A mapping gives the weight of each of
    several lengths. Capitals, spaces and punctuation count as they stand. The matrix may have at
    most 100 million entries.

    >>> string_kernel(["abab"], ["ab", "ba"], length={1: 1, 2: 1})
    array([[6., 5.]])
    """
    rows = _check_strings(X, "X")
    columns = rows if Y is None else _check_strings(Y, "Y")
    check_size(len(rows), len(columns))
    weights = length if isinstance(length, Mapping) else {length: 1}
    if not weights:
        raise ValueError("length is empty.")
    K = np.zeros((len(rows), len(columns)))
    for k, weight in weights.items():
        weight = check_number(weight, "Each weight", at_least=0, at_most=1e200)
        counts = _count_table(rows if Y is None else rows + columns, k)
        right = counts[-len(columns) :].T.tocsr()
        for i in range(0, len(rows), 500):  # a sparse product takes more room than a dense one
            part = slice(i, min(i + 500, len(rows)))
            K[part] += weight * (counts[part] @ right).toarray()
    return K


def _count_table(texts: list[str], length: int) -> csr_array:
    """A row for each text, and a column for each substring that occurs at all."""
    column_of: dict[str, int] = defaultdict(count().__next__)  # numbers each one on first sight
    counts: list[int] = []
    columns: list[int] = []
    ends = [0]
    for text in texts:
        found = substring_counts(text, length)
        counts += found.values()
        columns += map(column_of.__getitem__, found)
        ends.append(len(counts))
    entries = np.fromiter(counts, float), np.fromiter(columns, np.intp), ends
    return csr_array(entries, shape=(len(texts), len(column_of) + 1))


def _check_strings(texts: Iterable[str], name: str) -> list[str]:
    # A loop would give a string's letters, a dictionary's keys, or a set in no fixed order.
    misleading = isinstance(texts, str | Mapping | set | frozenset)
    if misleading or not isinstance(texts, Iterable) or getattr(texts, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a list of strings, or one column of a table.")
    listed = list(texts)
    if not listed:
        raise ValueError(f"{name} is empty.")
    for text in listed:
        if not isinstance(text, str):
            raise ValueError(f"{name} must hold only strings, with none missing, not {text!r}.")
    return listed
