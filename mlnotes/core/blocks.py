"""Going through a large table a piece at a time, so that no temporary array is as large as it."""

from mlnotes.core.columns import centre
from mlnotes.core.types import Floats

CELLS_AT_ONCE = 30_000  # few enough to stay in the processor's cache


def blocks(count: int, cells: int, at_least: int = 1) -> list[slice]:
    """Slices that cover `count` rows or columns, each of which holds so many `cells`.

    >>> blocks(5, cells=10_000)
    [slice(0, 3, None), slice(3, 6, None)]
    """
    size = max(CELLS_AT_ONCE // (cells or 1), at_least)
    if count <= size:
        return [slice(None)]
    return [slice(start, start + size) for start in range(0, count, size)]


def centre_in_place(table: Floats, means: Floats, weights: Floats | None) -> None:
    """Overwrite the columns of `table` with their deviations, and `means` with their means."""
    for some in blocks(table.shape[1], len(table), at_least=4):
        means[some], table[:, some] = centre(table[:, some], weights)
