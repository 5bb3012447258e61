"""Every public function and estimator, through the shared table. `-k stats/` picks one part."""

import inspect
import traceback
import warnings
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from book._ext import pages
from tests.awkward.call import numbers
from tests.awkward.caps import capped
from tests.awkward.inputs import AWKWARD, FORMS, MISSING

PARTS = list(dict.fromkeys(slug.split("/")[0] for slug in pages.sections()))
TABLES = {part: import_module(f"tests.awkward.calls.{part}") for part in PARTS}


def each_call(that=lambda call: True):
    chosen = [(part, call) for part in PARTS for call in TABLES[part].CALLS if that(call)]
    return pytest.mark.parametrize("call", [pytest.param(c, id=f"{p}/{c}") for p, c in chosen])


def assert_close(got, expected, rtol=1e-6, label=""):
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    assert_allclose(got, expected, rtol=rtol, atol=rtol * size, equal_nan=False, err_msg=label)


def outcome(call, data):
    """The answer, or the complaint: a warning of no convergence, or an error raised on purpose."""
    try:
        with capped(seconds=20):
            return call(**data)
    except ConvergenceWarning as warning:
        return warning
    except ValueError as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        is_ours = place.filename.startswith(str(pages.ROOT / "mlnotes"))
        if place.line.startswith("raise") and (is_ours or "/sklearn/utils/" in place.filename):
            return error
        raise


def spoilt(call, table):
    return {name: data for name, spoil in table.items() if (data := spoil(call.data))}


@pytest.mark.parametrize("part", PARTS, ids="{}/".format)
def test_the_table_has_every_public_function_and_estimator(part):
    package = import_module(f"mlnotes.{part}")
    public = [getattr(package, name) for name in package.__all__]
    wanted = {each for each in public if inspect.isfunction(each) or hasattr(each, "fit")}
    missing = wanted - {call.function for call in TABLES[part].CALLS}
    assert sorted(each.__name__ for each in missing) == []


@each_call()
def test_a_call_repeats_itself_and_leaves_its_input_and_the_global_seed_alone(call):
    copies = {name: np.copy(array) for name, array in call.data.items()}
    before = np.random.get_state()[1:3]  # noqa: NPY002
    first = call(**copies)
    assert first.size and not np.isnan(first).any()
    for name, array in copies.items():
        assert_array_equal(array, call.data[name])
    assert_array_equal(call(), first)
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


@each_call(lambda call: call.data and not call.step)
def test_any_form_of_the_data_gives_the_same_answer(call):
    expected = call()
    for form, convert in FORMS.items():
        data = {name: convert(np.asarray(array)) for name, array in call.data.items()}
        assert_close(call(**data), expected, label=form)
    name, main = next(iter(call.data.items()))
    for kind in (sparse.csr_array, sparse.coo_matrix) if call.takes_sparse else ():
        assert_close(call(**{name: kind(main)}), expected, label="sparse")


@each_call(lambda call: call.data)
def test_awkward_data_give_a_sound_answer_or_a_complaint(call, subtests):
    for name, data in spoilt(call, AWKWARD).items():
        same_shapes = all(np.shape(data[k]) == np.shape(call.data[k]) for k in data)
        if call.step and not same_shapes:
            continue
        with subtests.test(name):
            result = outcome(call, data)
            if isinstance(result, Exception):
                continue
            assert not np.isnan(result).any()
            assert call.infinite or np.isfinite(result).all()
            if call.oracle and (truth := oracle_on(call, data)) is not None:
                assert_close(result, truth, label=name)


def oracle_on(call, data):
    """None where the oracle itself refuses, warns or gives NaN."""
    with warnings.catch_warnings(action="error"):
        try:
            truth = numbers(call.oracle(**data | call.options))
        except (ValueError, ArithmeticError, Warning):
            return None
    return None if np.isnan(truth).any() else truth


@each_call(lambda call: call.oracle)
def test_the_oracle_answers_the_clean_call(call):
    assert_close(call(), numbers(call.oracle(**call.data | call.options)))


@each_call(lambda call: call.data and not call.step)
def test_missing_values_are_refused_or_are_gaps(call):
    results = {name: outcome(call, data) for name, data in spoilt(call, MISSING).items()}
    if call.gaps:
        gap, masked = results.pop("NaN"), results.pop("masked")
        assert not isinstance(gap, Exception), gap
        assert isinstance(masked, ValueError) or np.array_equal(masked, gap, equal_nan=True)
    for name, result in results.items():
        assert isinstance(result, ValueError), name


@each_call(lambda call: call.rows)
def test_row_order(call):
    expected, rule = call(), call.rows
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(call.data[rule.names[0]]))
        got = call(**{name: call.data[name][order] for name in rule.names})
        assert_close(got, rule.then(expected, order), rule.rtol)


@each_call(lambda call: call.rows and len(call.rows.names) > 1 and not call.step)
def test_pandas_rows_in_different_orders_are_matched_or_refused(call):
    arrays = {name: np.asarray(call.data[name]) for name in call.rows.names}
    tables = {name: (pd.Series, pd.DataFrame)[a.ndim - 1](a) for name, a in arrays.items()}
    for name, table in tables.items():
        result = outcome(call, tables | {name: table.sample(frac=1, random_state=2)})
        if not isinstance(result, ValueError):  # then only the order of its rows may differ
            assert_close(np.sort(result, axis=None), np.sort(call(), axis=None), label=name)


@each_call(lambda call: call.units)
def test_units(call):
    expected, rule, given = call(), call.units, call.data | call.options
    for factor in (1e-9, 3.7, 1e9):
        got = call(**{name: given[name] * factor for name in rule.names})
        assert_close(got, rule.then(expected, factor), rule.rtol, f"units of {factor}")


@each_call(lambda call: call.offset)
def test_offsets(call):
    rule, given = call.offset, call.data | call.options
    for offset in (3.7, 1e9):
        moved = {name: given[name] + offset for name in rule.names}
        # Adding the offset rounds the data, which is no fault of the function's.
        expected = call(**{name: array - offset for name, array in moved.items()})
        got, wanted = call(**moved), rule.then(expected, offset)
        allowed = rule.rtol * np.abs(expected).max() + 8 * np.spacing(np.abs(wanted).max())
        assert_allclose(got, wanted, rtol=0, atol=allowed, equal_nan=False)


@pytest.mark.parametrize(
    "too_much",
    [pytest.param(f, id=f"{p}/{name}") for p in PARTS for name, f in TABLES[p].LIMITS.items()],
)
def test_work_past_a_limit_is_refused_quickly(too_much):
    with pytest.raises(ValueError, match=r"\d"), capped(seconds=2):
        too_much()
