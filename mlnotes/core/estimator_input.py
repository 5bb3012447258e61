"""scikit-learn's checks on an estimator's data, and those that it leaves out.

`mlnotes.core` does not import this module, so that plain functions load without scikit-learn.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import validation
from sklearn.utils.multiclass import check_classification_targets

from mlnotes.core.checks import LARGEST_EXACT, check_gaps_kept, check_same_order, check_unmasked
from mlnotes.core.types import Ints

DISCRETE = "biuU"  # the kinds of array that can hold neither a fraction nor a gap


def validate_data(model: BaseEstimator, *data: Any, **options: Any) -> Any:
    """As scikit-learn's, for X or for X and y, but it refuses masks and rows that do not pair."""
    # scikit-learn takes longer over clean arrays than a small fit does, so they go round it.
    if _is_clean(model, *data, **options):
        model.n_features_in_ = data[0].shape[1]
        X = data[0]
        if not sparse.issparse(X):
            X = np.array(X, order=options.get("order", "K"), copy=options.get("copy") or None)
        return X if len(data) == 1 else (X, data[1])
    check_unmasked(*data)
    check_same_order(data[0], data[-1])
    checked = validation.validate_data(model, *data, **options)
    X = checked[0] if isinstance(checked, tuple) and len(data) > 1 else checked
    if _holds_doubles(X) and np.any(np.abs(X) >= LARGEST_EXACT):
        check_gaps_kept(data[0], "X")
    return checked


def _is_clean(
    model: BaseEstimator,
    X: Any,
    *targets: Any,
    reset: bool = True,
    dtype: object = np.float64,
    ensure_min_samples: int = 1,
    **others: Any,
) -> bool:
    """Whether scikit-learn would have nothing to convert or object to. In any doubt, no."""
    return (
        others.keys() <= {"order", "copy", "accept_sparse", "skip_check_array"}
        and (
            (dtype is np.float64 and _is_finite(X))
            or (dtype == "numeric" and others == {"accept_sparse": "csr"} and _is_clean_csr(X))
        )
        and X.ndim == 2
        and X.size > 0
        and X.shape[0] >= ensure_min_samples
        and all(_is_discrete(y) or _is_finite(y) for y in targets)
        and all(y.shape == X.shape[:1] for y in targets)
        and not hasattr(model, "feature_names_in_")
        and (reset or getattr(model, "n_features_in_", None) == X.shape[1])
    )


def _is_clean_csr(X: Any) -> bool:
    is_csr = sparse.issparse(X) and X.format == "csr"
    return is_csr and (_is_discrete(X.data) or _is_finite(X.data))


def _holds_doubles(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype == np.float64


def _is_finite(values: Any) -> bool:
    return _holds_doubles(values) and math.isfinite(np.vdot(flat := values.ravel("K"), flat))


def _is_discrete(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype.kind in DISCRETE


def validate_labelled(
    model: BaseEstimator, X: Any, y: Any, **options: Any
) -> tuple[Any, NDArray, Ints]:
    """The features, the sorted classes, and each row's place among the classes."""
    given = np.array(y, dtype=object) if isinstance(y, list | tuple) else y  # or NaN becomes "nan"
    if y is not None and not _is_discrete(y) and np.any(pd.isna(given)):
        raise ValueError("y has missing labels (None or NaN). Drop those rows.")
    features, y = validate_data(model, X, y, **options)
    if not _is_discrete(y):
        check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if _is_discrete(y) and len(classes) > max(2, len(y) // 2):
        check_classification_targets(y)  # which may warn that y looks like a measurement
    if len(classes) < 2:
        raise ValueError("y holds only one class, so there is nothing to tell apart.")
    return features, classes, labels
