"""What a significance test returns, and what an interval does."""

from typing import Generic, NamedTuple, TypeVar

__all__ = ["Interval", "Significance"]

End = TypeVar("End")


class Significance(NamedTuple):
    """A test's outcome. It unpacks as `statistic, pvalue`, as SciPy's results do."""

    statistic: float
    pvalue: float


class Interval(NamedTuple, Generic[End]):
    """The two ends of one interval, or two arrays with the ends of many."""

    low: End
    high: End
