"""Documents as sets of short runs of words, and hashes of them that never change."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from mlnotes.core import check_count

__all__ = ["jaccard", "shingles", "split_words"]

MOST_WORDS = 5 * 10**7  # in all the shingles of one text

# Thai and Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)


def split_words(text: str) -> list[str]:
    """The words, without case or punctuation. In a script without spaces, the characters.

    >>> split_words("Café, CAFE\u0301! 東京")
    ['café', 'café', '東', '京']
    """
    if not isinstance(text, str):
        raise ValueError(f"A document must be a string, not {type(text).__name__}.")
    text = unicodedata.normalize("NFKC", text).casefold()
    kinds = {ord(c): unicodedata.category(c) for c in set(text)}
    changes = {c: " " for c, kind in kinds.items() if kind.startswith("P")}  # punctuation
    changes |= {c: "" for c, kind in kinds.items() if kind == "Cf"}  # invisible marks
    return UNSPACED.sub(r" \g<0> ", text.translate(changes)).split()


def shingles(text: str, size: int = 3) -> set[str]:
    """Every run of `size` words. A shorter text is one shingle, and an empty one has none.

    >>> sorted(shingles("To be, or not to be", size=2))
    ['be or', 'not to', 'or not', 'to be']
    """
    words = split_words(text)
    size = min(check_count(size, "size", at_least=1), len(words))
    count = len(words) - size + 1
    if size * count > MOST_WORDS:
        raise ValueError(f"The shingles would hold over {MOST_WORDS:,} words. Lower size.")
    runs = zip(*(words[start : start + count] for start in range(size)), strict=True)
    return set(map(" ".join, runs))


def jaccard(A: Iterable[object], B: Iterable[object]) -> float:
    """The share of the union that is in both sets. An empty set resembles nothing.

    >>> jaccard({1, 2, 3}, {2, 3, 4})
    0.5
    """
    A, B = as_set(A), as_set(B)
    shared = len(A & B)
    return shared / (len(A) + len(B) - shared) if shared else 0.0


def hash_items(items: Iterable[str], seed: int = 0) -> NDArray[np.uint64]:
    """64 bits for each string, by SipHash. Unlike `hash`, it is the same in every process."""
    key = f"{check_count(seed, 'seed', at_most=2**63):016x}"
    check_collection(items)
    try:
        encoded = [str.encode(item, "utf-8", "surrogatepass") for item in items]
    except TypeError:
        raise ValueError(
            "Give strings: map(str, ...) for numbers, or a dict for weights."
        ) from None
    return hash_array(np.array(encoded, dtype=object), hash_key=key, categorize=False)


def as_set(items: Iterable) -> set:
    if isinstance(items, set):
        return items
    check_collection(items)
    members = set(items)
    if members and members <= {0, 1}:
        raise ValueError("Found a row of 0s and 1s. Give its members: set(np.flatnonzero(row)).")
    return members


def check_collection(items: object) -> None:
    """Python would read a string as its letters, and a DataFrame as its column names."""
    if isinstance(items, str | bytes):
        raise ValueError("Found a text where a set was expected. Use shingles(text).")
    if not isinstance(items, Iterable):
        raise ValueError(f"Found {items!r} where a set was expected.")
    if getattr(items, "ndim", 1) > 1:
        raise ValueError("Found a table where a set was expected. Give one column of it.")
