"""A guard for functions that pair the entries of two tables by position."""

from mlnotes.core import same_labels


def check_same_labels(first: object, second: object, names: str) -> None:
    """Refuse two pandas objects whose labels differ.

    `value_counts` sorts by frequency, so two of its results seldom line up.
    """
    if not (same_labels(first, second, axis=0) and same_labels(first, second, axis=1)):
        raise ValueError(f"{names} must list the same outcomes in the same order.")
