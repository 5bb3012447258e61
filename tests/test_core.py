from itertools import count

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.utils import validation

from mlnotes.core import check_count, check_floats, check_number, take
from mlnotes.core.estimator_input import validate_data, validate_labelled


@pytest.mark.parametrize("value", [np.nan, np.inf, "1", None, [1], 1j, 0, 2.5])
def test_a_bad_number_is_refused_by_name(value):
    with pytest.raises(ValueError, match="^rate must be"):
        check_number(value, "rate", above=0, at_most=2)


def test_counts_may_be_any_whole_number():
    assert [check_count(n, "n") for n in (np.int8(3), 1e3, 2**60 + 1)] == [3, 1000, 2**60 + 1]
    with pytest.raises(ValueError, match="whole number"):
        check_count(2.5, "n")


def test_take_runs_no_further_than_asked():
    states = count()
    assert take(states, 3) == [0, 1, 2, 3]
    assert next(states) == 4


@pytest.mark.parametrize(
    "values",
    [[1, 2], (1.0, 2.0), np.uint8([1, 2]), pd.Series([1, 2], dtype="Int64"), pd.DataFrame([1, 2])],
)
def test_a_vector_may_come_in_any_form(values):
    np.testing.assert_array_equal(check_floats(values, "x", ndim=1), [1.0, 2.0], strict=True)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1, np.nan], "missing"),
        ([1, None], "missing"),
        (pd.Series([1, None], dtype="Int64"), "missing"),
        (np.ma.masked_equal([1, 2], 2), "missing"),
        ([1, np.inf], "finite"),
        ([1, -1], "above 0"),
        (["1,5"], "real numbers"),
        ([1j], "real numbers"),
        (pd.to_datetime(["2020-01-01"]), "real numbers"),
        ([[1, 2], [3]], "real numbers"),
        ([[1, 2], [3, 4]], "1 dimension"),
        ([], "empty"),
    ],
)
def test_a_bad_vector_is_refused_with_the_cause(values, cause):
    with pytest.raises(ValueError, match=cause):
        check_floats(values, "x", ndim=1, above=0)


def test_an_array_of_no_dimensions_is_a_number():
    assert check_number(np.array(0.5), "rate") == 0.5
    assert check_count(np.array(2**60 + 1), "n") == 2**60 + 1
    for bad in np.array(np.nan), np.array("1"), np.ma.masked, 10**400:
        with pytest.raises(ValueError, match="^rate"):
            check_number(bad, "rate")


@pytest.mark.parametrize(
    "form", [list, np.array, lambda rows: pd.DataFrame(rows, columns=["x"]).assign(z=0.5)]
)
def test_huge_integers_are_refused_only_if_rounding_would_change_their_gaps(form):
    for check in (lambda X: check_floats(X, "X"), lambda X: validate_data(Ridge(), X, dtype=float)):
        with pytest.raises(ValueError, match="beyond 2\\^53"):
            check(form([[2**53], [2**53 + 1]]))
        assert check(form([[10**18 + 1], [2 * 10**18]]))[0, 0] == 1e18
        assert np.ptp(check(form([[2**60], [2**60 + 256]]))[:, 0]) == 256


TABLE = np.arange(12.0).reshape(4, 3)


@pytest.mark.parametrize(
    "options",
    [{}, {"order": "F"}, {"copy": True}, {"reset": False}, {"ensure_min_samples": 5}]
    + [{"ensure_non_negative": True}, {"dtype": np.float32}, {"skip_check_array": True}]
    + [{"accept_sparse": "csr", "dtype": kind} for kind in ("numeric", np.float64)],
)
def test_the_short_cut_for_clean_arrays_does_what_scikit_learn_would(options):
    def outcome(validate, named, data):
        model = Ridge()
        vars(model).update(n_features_in_=3, **named)
        try:
            checked = validate(model, *data, **options)
        except (TypeError, ValueError, Warning) as error:
            return str(error)
        X = checked[0] if isinstance(checked, tuple) else checked
        return (
            repr(checked),
            sparse.issparse(X) or X.flags.f_contiguous,
            X is data[0],
            repr(vars(model)),
        )

    y = TABLE[:, 0]
    tables = [TABLE, -TABLE, TABLE[:, :2], TABLE[:0], TABLE[:, :0], y, TABLE * np.nan]
    counts = sparse.csr_array(TABLE.astype(int))
    tables += [*map(sparse.csr_array, tables), counts, counts.tocsc(), counts > 3, counts * 1j]
    targets = [None, y, y > 1, y.astype(str), y[:3], y[:, None], y + np.inf, y * 1j]
    for data in [(X,) for X in tables] + [(X, t) for X in (TABLE, counts) for t in targets]:
        for named in {}, {"feature_names_in_": np.array(["a", "b", "c"], dtype=object)}:
            expected = outcome(validation.validate_data, named, data)
            assert outcome(validate_data, named, data) == expected


def test_labels_that_look_like_measurements_are_questioned():
    X = np.zeros((30, 1))
    with pytest.warns(UserWarning, match="regression"):
        validate_labelled(Ridge(), X, np.arange(30))
    with pytest.raises(ValueError, match="continuous"):
        validate_labelled(Ridge(), X, np.arange(30) % 2 / 2)
