"""When the solvers tell their caller that rounding has eaten the answer."""

import warnings

import numpy as np
from scipy.linalg import LinAlgWarning

from mlnotes.core import Floats, column_precision


def all_finite(values: Floats) -> bool:
    """Whether nothing has overflowed. On small arrays, counting is quicker than `.all()`."""
    return np.count_nonzero(np.isfinite(values)) == values.size


def precision(values: object) -> float:
    """The relative precision of the most coarsely stored column: about 1e-7 for float32."""
    return max(column_precision(values, 1))


def warn_if_inaccurate(relative_error: float) -> None:
    """Warn if an estimate of the error leaves fewer than four correct digits."""
    if relative_error > 1e-4:
        warnings.warn(
            f"Rounding may have changed the solution by {relative_error:.0e} of its size: "
            "the problem is ill-conditioned for the precision of its data, or entries grew "
            "during the factorization.",
            LinAlgWarning,
            stacklevel=4,
        )
