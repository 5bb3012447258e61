"""What every part shares: array types, checks on arguments, and running an iteration."""

from mlnotes.core.checks import (
    check_count,
    check_distribution,
    check_floats,
    check_number,
    check_same_order,
    check_unmasked,
    same_labels,
)
from mlnotes.core.columns import centre, column_precision
from mlnotes.core.iteration import take
from mlnotes.core.types import EPSILON, Floats, Ints, Seed

__all__ = [
    "EPSILON",
    "Floats",
    "Ints",
    "Seed",
    "centre",
    "check_count",
    "check_distribution",
    "check_floats",
    "check_number",
    "check_same_order",
    "check_unmasked",
    "column_precision",
    "same_labels",
    "take",
]
