"""When the solvers tell their caller that rounding has eaten the answer."""

import warnings

from scipy.linalg import LinAlgWarning

from mlnotes.core import column_precision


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
