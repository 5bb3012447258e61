"""Learning the tables of a discrete Bayesian network from complete data."""

import math
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlnotes.core import Ints, check_floats, check_number

__all__ = ["conditional_table", "family_counts"]

MAX_CELLS = 1_000_000


def family_counts(
    data: pd.DataFrame, parents: Mapping[str, Sequence[str]]
) -> dict[str, pd.DataFrame]:
    """For each node, how often it took each value (column) at each setting of its parents (row).

    A variable's values are those in `data`. To allow for others, make its column a pandas
    category. A table may have up to a million cells.

    >>> days = pd.DataFrame({"rain": [0, 0, 1], "wet": [0, 1, 1]})
    >>> family_counts(days, {"rain": [], "wet": ["rain"]})["wet"].to_numpy()
    array([[1, 1],
           [0, 1]])
    """
    graph = {node: [of] if isinstance(of, str) else list(of) for node, of in parents.items()}
    _check_network(data, graph)
    variables = {node: _coded(data[node]) for node in graph}
    return {node: _count(variables, node, of) for node, of in graph.items()}


def conditional_table(counts: ArrayLike, alpha: float = 0) -> pd.DataFrame:
    """Add `alpha` to every count, and scale each row to sum to 1.

    This is the posterior mean under Dirichlet(alpha, ..., alpha), or with 0 the MLE.

    >>> conditional_table([[3, 0], [1, 1]], alpha=1).to_numpy()
    array([[0.8, 0.2],
           [0.5, 0.5]])
    """
    N = check_floats(counts, "counts", ndim=2, at_least=0)
    N = N + check_number(alpha, "alpha", at_least=0)
    rows, columns = pd.DataFrame(counts).axes
    totals = N.sum(axis=1, keepdims=True)
    if not totals.all():
        row = rows[totals.argmin()]
        raise ValueError(f"The row {row} has no data, and so no unique MLE. Use alpha > 0.")
    return pd.DataFrame(N / totals, rows, columns)


def _coded(column: pd.Series) -> tuple[Ints, pd.Index]:
    """Each row's place among the values of the variable, and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "O":
        categorical = pd.Categorical(column)
        codes, values = categorical.codes, categorical.categories
    else:
        codes, values = column.factorize(sort=True)  # the same, but quicker
    if len(column) == 0 and not isinstance(column.dtype, pd.CategoricalDtype):
        raise ValueError(f"data is empty, so the values of {column.name!r} are unknown.")
    if (codes < 0).any():
        raise ValueError(
            f"Column {column.name!r} has missing values, but the data must be complete."
        )
    if column.dtype.kind == "f" and np.isinf(values).any():
        raise ValueError(
            f"Column {column.name!r} has infinite values. Give them a category by name."
        )
    return codes, values


def _count(
    variables: dict[str, tuple[Ints, pd.Index]], node: str, parents: list[str]
) -> pd.DataFrame:
    codes, levels = zip(*(variables[name] for name in [*parents, node]), strict=True)
    *settings, values = levels
    shape = [len(level) for level in levels]
    if math.prod(shape) > MAX_CELLS:
        raise ValueError(f"The table of {node!r} would have more than {MAX_CELLS:,} cells.")
    cells = np.ravel_multi_index(codes, shape)
    counts = np.bincount(cells, minlength=math.prod(shape)).reshape(-1, len(values))
    if len(parents) > 1:
        rows = pd.MultiIndex.from_product(settings, names=parents)
    else:
        rows = settings[0].rename(parents[0]) if parents else pd.Index(["all"])
    return pd.DataFrame(counts, rows, values.rename(node), copy=False)


def _check_network(data: pd.DataFrame, graph: dict[str, list[str]]) -> None:
    if not isinstance(data, pd.DataFrame):
        raise ValueError("data must be a DataFrame, with a column for each node.")
    names = data.columns.tolist()
    for node, parents in graph.items():
        if names.count(node) != 1:
            raise ValueError(f"data must have exactly one column named {node!r}.")
        if len(set(parents) & set(graph)) != len(parents):
            raise ValueError(f"The parents of {node!r} must be distinct nodes of the network.")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise ValueError(f"The network has a cycle: {error.args[1]}.") from None
