"""A guard for functions that pair the entries of two tables by position."""


def check_same_labels(first: object, second: object, names: str) -> None:
    """Refuse two pandas objects whose labels differ.

    `value_counts` sorts by frequency, so two of its results seldom line up.
    """
    for left, right in zip(getattr(first, "axes", []), getattr(second, "axes", []), strict=False):
        if not left.equals(right):
            raise ValueError(f"{names} must list the same outcomes in the same order.")


check_same_order = check_same_labels  # the name by which mlnotes.stats imports it
