import copy
import math
import pickle
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import tree as sklearn_tree
from sklearn.datasets import load_iris
from sklearn.metrics import mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.classification import (
    DecisionTreeClassifier,
    entropy_cuts,
    prune_chi_square,
    prune_cost_complexity,
    prune_mdl,
    split_gain,
)
from mlnotes.datasets import load

CORNERS, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def fit(X, y, **options):
    return DecisionTreeClassifier(**options).fit(X, y)


def noisy(seed, n=200, d=3, K=3):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, d)).astype(np.float32).astype(float)
    return X, (X @ rng.standard_normal((d, K)) + rng.standard_normal((n, K))).argmax(axis=1)


def from_table(table):
    """One categorical column and the labels that have these counts."""
    cells = [cell for cell, count in np.ndenumerate(table) for _ in range(count)]
    return [[f"c{child}"] for child, _ in cells], [k for _, k in cells]


@pytest.fixture(scope="module")
def penguins():
    birds = load("penguins").dropna()
    return birds.drop(columns="species"), birds["species"]


def test_restaurant_gains():
    # Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, section 19.3.
    patrons, cuisine = [[0, 2], [4, 0], [2, 4]], [[1, 1], [1, 1], [2, 2], [2, 2]]
    assert split_gain(patrons) == pytest.approx(0.541, abs=5e-4)
    assert split_gain(cuisine) == pytest.approx(0, abs=1e-15)
    X = pd.DataFrame(
        {
            "Type": ["French", "Italian", "Thai", "Thai", "Burger", "Burger"] * 2,
            "Patrons": ["Some"] * 4 + ["Full"] * 6 + ["None"] * 2,
        }
    )
    rules = fit(X, ["wait"] * 6 + ["go"] * 6, max_depth=1).rules()
    assert "Patrons = None: go (2 of 2)" in rules.splitlines()


def test_a_child_may_have_more_entropy_and_a_name_gains_everything():
    assert split_gain([[1, 1], [0, 8]]) == pytest.approx(0.269, abs=5e-4)
    assert split_gain([[1, 0]] + [[0, 1]] * 9) == pytest.approx(0.469, abs=5e-4)


def test_a_constant_gains_nothing():
    assert split_gain([[3, 7, 11]]) == 0
    assert split_gain([[3], [7], [11]]) == 0


def test_early_stopping_misses_xor_and_pruning_keeps_it():
    assert fit(CORNERS, XOR).score(CORNERS, XOR) == 1
    assert fit(CORNERS, XOR, min_impurity_decrease=0.01).score(CORNERS, XOR) == 0.5
    for options in [{"pruning": "chi-square"}, {"pruning": "mdl"}, {"ccp_alpha": 0.1}]:
        assert fit(CORNERS * 20, XOR * 20, **options).score(CORNERS, XOR) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_root_has_the_greatest_mutual_information(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(40, 3)), rng.integers(4, size=40)
    questions = [X[:, 0]] + [X[:, j] > s for j in (1, 2) for s in range(3)]
    best = max(mutual_info_score(answers, y) for answers in questions)
    model = fit(X, y, max_depth=1, categorical_features=[0])
    assert mutual_info_score(model.apply(X), y) == pytest.approx(best)
    assert split_gain(model.tree_.counts[1:]) == pytest.approx(best / math.log(2))


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 3},
        {"max_leaf_nodes": 9},
        {"min_samples_leaf": 20},
        {"min_impurity_decrease": 0.03},
        {"ccp_alpha": 0.03},
    ],
)
def test_agrees_with_scikit_learn(options):
    (X, y), new = noisy(0, n=400, K=5), noisy(1)[0]
    peer = sklearn_tree.DecisionTreeClassifier(criterion="entropy", random_state=0, **options)
    ours, peer = fit(X, y, **options), peer.fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(new), peer.predict_proba(new))
    assert (ours.get_depth(), ours.get_n_leaves()) == (peer.get_depth(), peer.get_n_leaves())


def test_the_pruning_path_is_scikit_learns_and_each_price_gives_its_tree():
    X, y = noisy(0, n=400)
    ours = DecisionTreeClassifier(min_samples_leaf=15).cost_complexity_pruning_path(X, y)
    peer = sklearn_tree.DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=15, random_state=0
    ).cost_complexity_pruning_path(X, y)
    np.testing.assert_allclose(ours.ccp_alphas, peer.ccp_alphas)
    np.testing.assert_allclose(ours.impurities, peer.impurities)
    for alpha, impurity in zip(ours.ccp_alphas, ours.impurities, strict=True):
        shares = fit(X, y, min_samples_leaf=15, ccp_alpha=alpha).predict_proba(X)
        assert stats.entropy(shares, base=2, axis=1).mean() == pytest.approx(impurity)


def all_costs(tree, leaf_cost, split_cost, node=0):
    """The cost of every pruned version of a branch, the unpruned one last."""
    below = [all_costs(tree, leaf_cost, split_cost, child) for child in tree.children()[node]]
    splits = [split_cost(tree, node) + sum(parts) for parts in product(*below)] if below else []
    return [leaf_cost(tree.counts[node].tolist()), *splits]


@pytest.mark.parametrize("seed", range(6))
def test_pruning_finds_the_cheapest_of_all_subtrees(seed):
    X, y = noisy(seed)
    X[:, 0] = np.digitize(X[:, 0], [-0.5, 0.5])
    tree = fit(X, y, max_leaf_nodes=13, categorical_features=[0]).tree_

    def message(counts):
        orders = math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
        return 1 + math.log2(math.comb(sum(counts) + 2, 2) * orders)

    def question(tree, node):
        return 1 + math.log2(3 * (tree.counts[node].sum() - 1 if tree.feature[node] else 1))

    def priced(counts):
        return sum(counts) / 200 * stats.entropy(counts, base=2) + 0.04

    for pruned, costs in [
        (prune_mdl(tree, 3), (message, question)),
        (prune_cost_complexity(tree, 0.04), (priced, lambda *_: 0)),
    ]:
        assert all_costs(pruned, *costs)[-1] == pytest.approx(min(all_costs(tree, *costs)))


@pytest.mark.parametrize("table", [[[5, 4], [4, 4]], [[9, 2, 4], [3, 6, 4], [1, 1, 5]]])
def test_chi_square_pruning_turns_at_pearsons_uncorrected_p_value(table):
    p = stats.chi2_contingency(table, correction=False).pvalue
    tree = fit(*from_table(table)).tree_
    absent_class = tree._replace(counts=np.pad(tree.counts, [(0, 0), (0, 1)]))
    for stump in tree, absent_class:
        sizes = [len(prune_chi_square(stump, p * nudge).parent) for nudge in (0.999, 1.001)]
        assert sizes == [1, 1 + len(table)]


def test_entropy_cuts_of_iris_are_wekas():
    # The bins that weka.filters.supervised.attribute.Discretize makes of iris.arff.
    X, y = load_iris(return_X_y=True)
    expected = [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]
    np.testing.assert_allclose([entropy_cuts(x, y) for x in X.T], expected)


def cuts_by_search(x, y):
    """Fayyad and Irani's rule, recounting the labels for every threshold."""

    def describe(labels):
        counts = np.unique(labels, return_counts=True)[1] / len(labels)
        return len(labels), len(counts), -counts @ np.log2(counts)

    values, (n, K, H) = np.unique(x), describe(y)
    options = []
    for s in (values[1:] + values[:-1]) / 2:
        (n1, K1, H1), (n2, K2, H2) = describe(y[x < s]), describe(y[x > s])
        options.append((round(n1 * H1 + n2 * H2, 9), s, K * H - K1 * H1 - K2 * H2))
    if K == 1 or not options:
        return []
    remaining, s, tables = min(options)
    if n * H - remaining <= math.log2((n - 1) * (3**K - 2)) - tables:
        return []
    return [*cuts_by_search(x[x < s], y[x < s]), s, *cuts_by_search(x[x > s], y[x > s])]


def test_entropy_cuts_match_a_plain_search():
    rng = np.random.default_rng(0)
    for _ in range(40):
        y = rng.integers(4, size=40)
        x = np.round(3 * y + 2 * rng.standard_normal(40))
        np.testing.assert_allclose(entropy_cuts(x, y), cuts_by_search(x, y))


def test_entropy_cuts_leave_noise_and_constants_whole():
    assert entropy_cuts(range(100), [0, 1] * 50).size == 0
    assert entropy_cuts([5] * 100, [0, 1] * 50).size == 0


def test_a_tree_may_be_deeper_than_the_recursion_limit():
    n = sys.getrecursionlimit() + 200
    X, y = np.arange(n)[:, None], np.arange(n) % 2
    model = pickle.loads(pickle.dumps(copy.deepcopy(fit(X, y, ccp_alpha=1e-9))))
    assert model.get_depth() == n - 1 and model.score(X, y) == 1
    assert len(model.rules().splitlines()) == 2 * (n - 1)
    assert len(prune_mdl(model.tree_, 1).parent) == len(prune_chi_square(model.tree_).parent) == 1
    assert model.cost_complexity_pruning_path(X, y).impurities[-1] == pytest.approx(1)


def test_hundreds_of_classes_with_names():
    x = np.arange(900)
    names = [f"class {k}" for k in x // 3]
    model = fit(x[:, None], names)
    assert model.predict(x[:, None]).tolist() == names and model.get_n_leaves() == 300


@pytest.mark.parametrize("unit, offset", [(1e-9, 0), (1e9, 0), (1, 1e9), (1e-300, 0)])
def test_units_offsets_constants_and_copies_change_nothing(unit, offset):
    X, y = noisy(2)
    changed = np.column_stack([X * unit + offset, X, np.ones(len(X))])
    np.testing.assert_array_equal(fit(changed, y).apply(changed), fit(X, y).apply(X))


def test_neighbouring_floats_are_told_apart_and_equal_rows_are_not():
    X = 1 + np.finfo(float).eps * np.arange(4)[:, None]
    assert fit(X, [0, 1, 0, 1]).score(X, [0, 1, 0, 1]) == 1
    model = fit([[1]] * 4, list("abbb"))
    assert model.predict_proba([[1]]).tolist() == [[0.25, 0.75]]
    assert model.rules() == "always: b (3 of 4)"


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32, object])
def test_types_of_number(dtype):
    assert fit(np.array(CORNERS, dtype), XOR).rules() == fit(CORNERS, XOR).rules()


def test_containers_and_row_order_change_nothing(penguins):
    X, y = penguins
    before, model = X.copy(), fit(X, y)
    for same in [X.to_numpy(), X.to_numpy().tolist(), X.astype({"island": "category"})]:
        np.testing.assert_array_equal(fit(same, y.tolist()).apply(same), model.apply(X))
    assert fit(X[::-1], y[::-1]).rules() == model.rules()
    assert model.score(X, y) == 1 and list(model.categories_) == [0, 5]
    pd.testing.assert_frame_equal(X, before)


def test_an_unmet_category_gets_the_shares_of_the_node_that_asks():
    X = [[0, "a"], [0, "c"], [0, "c"], *[[1, "a"], [1, "b"], [1, "c"]] * 2]
    model = fit(X, [0, 1, 1] + [2] * 6)
    np.testing.assert_allclose(model.predict_proba([[0, "b"], [0, "z"]]), [[1 / 3, 2 / 3, 0]] * 2)


@pytest.mark.parametrize("fitted, asked", [(1, "1"), ("1", 1)])
def test_a_category_may_not_change_between_number_and_text(fitted, asked):
    model = fit([[fitted], [2 * fitted]], [0, 1], categorical_features=[0])
    with pytest.raises(ValueError, match="not both"):
        model.predict([[asked]])


def test_limits_hold_for_many_way_splits(penguins):
    X, y = penguins
    ringed = X.assign(ring=[f"ring {i}" for i in range(len(X))])
    assert fit(ringed, y).get_n_leaves() == len(X)
    assert fit(ringed, y, min_samples_leaf=2).rules() == fit(X, y, min_samples_leaf=2).rules()
    for limit in range(2, 7):
        assert fit(ringed, y, max_leaf_nodes=limit).get_n_leaves() == limit


@pytest.mark.parametrize(
    "X, options, message",
    [
        ([["a"], [None]], {}, "missing"),
        ([[1.0], [np.nan]], {}, "missing"),
        ([["$1,200"], ["3,5"]], {}, "numbers as text"),
        ([[1.5], ["?"]], {}, "numbers as text"),
        (np.array([[1.5, "a"], [2.5, "b"]]), {}, "numbers as text"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=2)}), {}, "dates"),
        ([[0], [1]], {"categorical_features": [1]}, "names or positions"),
        ([[0], [1]], {"categorical_features": [False]}, "names or positions"),
        ([[0], [1]], {"pruning": "chi2"}, "pruning must be"),
        ([[0], [1]], {"pruning": "chi-square", "significance": 5}, "significance"),
        ([[0], [1]], {"max_depth": 0}, "max_depth"),
        ([[0], [1]], {"ccp_alpha": -1}, "ccp_alpha"),
    ],
)
def test_bad_input_is_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit(X, [0, 1], **options)


def test_rows_and_columns_must_line_up(penguins):
    X, y = penguins
    with pytest.raises(ValueError, match="different orders"):
        fit(X, y[::-1])
    with pytest.raises(ValueError, match="different orders"):
        entropy_cuts(X["body_mass_g"], y[::-1])
    with pytest.raises(ValueError, match="same order"):
        fit(X, y).predict(X[X.columns[::-1]])


def test_is_a_scikit_learn_estimator():
    check_estimator(DecisionTreeClassifier(), on_skip=None)
    X, y = noisy(3)
    assert make_pipeline(StandardScaler(), DecisionTreeClassifier()).fit(X, y).score(X, y) == 1


def test_taking_the_features_one_at_a_time_grows_the_same_tree(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(150, 5)), rng.integers(3, size=150)
    X[:, 1], X[:, 2], X[:, 4] = X[:, 1].round(), X[:, 0], rng.integers(4, size=150)
    model = DecisionTreeClassifier(categorical_features=[4])
    whole = model.fit(X, y).rules()
    monkeypatch.setattr("mlnotes.core.blocks.CELLS_AT_ONCE", 1)
    assert model.fit(X, y).rules() == whole
