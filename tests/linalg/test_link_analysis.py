import tracemalloc
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, sparse

from mlnotes.core import take
from mlnotes.datasets import load
from mlnotes.linalg import follow_probabilities, hits, pagerank, reinforce, surf

both = pytest.mark.parametrize("rank", [pagerank, hits])
# Sparse enough to have dead ends, self-links, separate pieces and ties.
graphs = st.integers(1, 7).flatmap(
    lambda n: arrays(float, (n, n), elements=st.sampled_from([0, 0, 0, 1, 1, 3]), fill=st.nothing())
)


def adjacency(*edges):
    """Nodes are numbered from 1."""
    L = np.zeros((np.max(edges),) * 2)
    L[tuple(np.transpose(edges) - 1)] = 1
    return L


def star(leaves):
    return adjacency(*[(1, 2 + leaf) for leaf in range(leaves)])


SURVEY = adjacency((1, 3), (1, 5), (2, 1), (3, 5), (5, 4), (5, 3), (6, 5))
SEESAW = adjacency((1, 2), (2, 1), (3, 1))


def solved_pagerank(L, alpha, v):
    S = np.array([row / row.sum() if row.any() else v for row in L])
    return np.linalg.solve(np.eye(len(L)) - alpha * S.T, (1 - alpha) * v)


def test_hits_reproduces_langville_and_meyer():
    """SIAM Review 47 (2005), 135-161, as quoted in the tests of NetworkX."""
    hubs, authorities = hits(SURVEY)
    assert_allclose(hubs, [0.366025, 0, 0.211325, 0, 0.211325, 0.211325], rtol=0, atol=1e-6)
    assert_allclose(authorities, [0, 0, 0.366025, 0.133975, 0.5, 0], rtol=0, atol=1e-6)


def test_hubs_link_and_authorities_are_linked_to_and_both_are_rescaled():
    L = adjacency((1, 3), (2, 3))
    assert_allclose(hits(L), [[0.5, 0.5, 0], [0, 0, 1]])
    states = take(reinforce(L), 10)
    assert_allclose(states[0].hubs, 1 / 3)
    assert_allclose(states[10].hubs, [0.5, 0.5, 0])
    assert_allclose(np.linalg.matrix_power(L @ L.T, 10) @ states[0].hubs, [1024 / 3, 1024 / 3, 0])


def test_the_start_decides_a_tie_and_hits_says_so():
    L = adjacency((1, 2), (3, 4))
    assert_allclose(take(reinforce(L, [3, 1, 1, 1]), 5)[-1].authorities, [0, 0.75, 0, 0.25])
    with pytest.warns(UserWarning, match="repeated"):
        assert_allclose(hits(L), [[0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5]])


@pytest.mark.parametrize(
    "L",
    [
        np.eye(3),
        nx.to_numpy_array(nx.path_graph(6)),
        nx.to_numpy_array(nx.barbell_graph(10, 20)),
        sparse.block_diag([sparse.random_array((3000, 3000), density=0.003, rng=0)] * 2),
    ],
    ids=["self-links", "connected but bipartite", "a gap below rounding", "large twins"],
)
def test_ties_are_found(L):
    with pytest.warns(UserWarning, match="repeated"):
        hits(L)


@given(graphs)
def test_hits_projects_equal_scores_on_the_top_eigenspace_and_warns_only_of_ties(L):
    assume(L.any())
    values, vectors = np.linalg.eigh(L @ L.T)
    top = vectors[:, values > values[-1] * (1 - 1e-12)]
    assume(top.shape[1] == np.sum(values > 0.99 * values[-1]))
    h = top @ top.sum(axis=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scores = hits(L)
    assert_allclose(scores, [h / h.sum(), h @ L / (h @ L).sum()], atol=1e-7)
    assert len(caught) == (top.shape[1] > 1)


def test_the_stronger_piece_takes_everything_however_slowly():
    L = linalg.block_diag(star(200), star(199))
    assert_allclose(hits(L)[0], np.eye(len(L))[0], atol=1e-7)
    with pytest.raises(np.linalg.LinAlgError, match="did not converge in 100 steps"):
        hits(L, max_iter=100)


def test_a_near_tie_is_not_mistaken_for_convergence():
    with pytest.raises(np.linalg.LinAlgError, match="gap between the top two"):
        hits(np.diag([1, 1 - 1e-8]), max_iter=1000)


def test_pagerank_of_three_nodes():
    L = adjacency((1, 2), (1, 3), (2, 3), (3, 1))
    assert_array_equal(follow_probabilities(L).toarray(), [[0, 0.5, 0.5], [0, 0, 1], [1, 0, 0]])
    assert_allclose(pagerank(L, 0.85), [0.3878, 0.2148, 0.3974], atol=5e-5)


def test_without_jumps_the_surfer_may_oscillate_or_depend_on_the_start():
    ranks = [state.rank for state in take(surf(SEESAW, 1), 3)[1:]]
    assert_allclose(ranks, np.array([[2, 1, 0], [1, 2, 0], [2, 1, 0]]) / 3, atol=1e-15)
    pairs = adjacency((1, 2), (2, 1), (3, 4), (4, 3))
    for start in ([0.5, 0.5, 0, 0], [0.1, 0.1, 0.4, 0.4]):
        assert_allclose(take(surf(pairs, 1, start), 5)[-1].rank, start)
    assert_allclose(pagerank(pairs), 0.25)
    with pytest.raises(ValueError, match="below 1. Without jumps"):
        pagerank(SEESAW, 1)


@given(graphs, st.sampled_from([0, 0.3, 0.85, 0.97]), st.booleans())
def test_pagerank_solves_the_linear_system_and_its_bound_holds(L, alpha, personal):
    weights = np.arange(len(L))[::-1] + np.eye(len(L))[0] if personal else np.ones(len(L))
    exact = solved_pagerank(L, alpha, weights / weights.sum())
    given_weights = weights if personal else None
    assert np.abs(pagerank(L, alpha, personalization=given_weights) - exact).sum() < 1.01e-10
    for rank, bound in take(surf(L, alpha, given_weights), 15):
        assert rank.min() >= 0 and rank.sum() == pytest.approx(1, abs=1e-14)
        assert np.abs(rank - exact).sum() <= bound + 1e-13


def test_slow_pagerank_is_right_or_says_how_many_steps_it_needs():
    exact = solved_pagerank(SEESAW, 0.999, np.full(3, 1 / 3))
    assert np.abs(pagerank(SEESAW, 0.999) - exact).sum() < 1e-10
    with pytest.raises(np.linalg.LinAlgError, match="146 is enough"):
        pagerank(SEESAW, max_iter=20)
    pagerank(SEESAW, max_iter=146)


def test_both_agree_with_networkx_on_weighted_roget():
    arcs = load("roget")
    weights = np.random.default_rng(0).uniform(0.5, 2, len(arcs))
    ends = arcs["source"].cat.codes, arcs["target"].cat.codes
    L = sparse.csr_array((weights, ends), shape=(1022, 1022))
    graph = nx.from_scipy_sparse_array(L, create_using=nx.DiGraph)
    expected = [nx.pagerank(graph, tol=1e-15, max_iter=500), *nx.hits(graph, tol=1e-14)]
    for ours, theirs in zip([pagerank(L), *hits(L)], expected, strict=True):
        assert_allclose(ours, list(theirs.values()), rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    "L", [np.zeros((4, 4)), sparse.csr_array((4, 4)), 0 * sparse.eye_array(4, format="csr")]
)
def test_no_links(L):
    assert_allclose(pagerank(L), 0.25)
    with pytest.raises(ValueError, match="no links"):
        hits(L)


@both
@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        pd.DataFrame,
        lambda L: pd.DataFrame(L, columns=list("abcdef")),
        lambda L: pd.DataFrame(L, index=list("abcdef"), columns=list("abcdef")),
        lambda L: L.astype(bool),
        lambda L: sparse.csc_matrix(100 * L.astype(np.int8)),
        lambda L: sparse.coo_array(L.astype(np.float32)),
        sparse.lil_array,
        sparse.dok_array,
        sparse.dia_array,
        sparse.bsr_array,
        *[lambda L, unit=unit: unit * L for unit in (1e-320, 1e-9, 1e9, 1e308)],
    ],
)
def test_format_and_units_do_not_matter(rank, convert):
    assert_allclose(rank(convert(SURVEY)), rank(SURVEY), atol=1e-14)


@both
def test_repeated_entries_add_and_stored_zeros_are_not_links_and_the_input_is_kept(rank):
    parts = [1.0, 2.0, 1.0, 0.0, 5.0], [2, 1, 2, 0, 1], [0, 3, 4, 5]
    L = sparse.csr_array(parts, shape=(3, 3))
    assert_allclose(rank(L), rank([[0, 2, 2], [0, 0, 0], [0, 5, 0]]))
    assert (L.data.tolist(), L.indices.tolist(), L.indptr.tolist()) == parts


@both
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("L", "message"),
    [
        ([[0, -1], [1, 0]], "at least 0"),
        ([[0, np.nan], [1, 0]], "NaN"),
        ([[0, np.inf], [1, 0]], "finite"),
        ([[0, 1j], [1, 0]], "real numbers"),
        ([[0, 1, 1], [1, 0, 1]], "square"),
        ([1, 2], "shape"),
        (np.empty((0, 0)), "empty|square"),
    ],
)
def test_bad_graphs(rank, form, L, message):
    with pytest.raises(ValueError, match=message):
        rank(form(L))


@both
@pytest.mark.parametrize("targets", [["b", "c"], [1, 2], [2, 3], [1.0, 2.0]])
def test_a_table_whose_rows_and_columns_are_different_nodes_is_refused(rank, targets):
    sources = ["a", "b"] if targets[0] == "b" else [0, 1]
    with pytest.raises(ValueError, match="same nodes"):
        rank(pd.crosstab(np.array(sources), np.array(targets)))


@both
@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
def test_repeated_entries_do_not_overflow_a_narrow_type(rank, dtype):
    ends = [0] * 257 + [1], [1] * 256 + [2, 2]
    L = sparse.coo_array((np.ones(258, dtype), ends), shape=(3, 3))
    assert_allclose(rank(L), rank([[0, 256, 1], [0, 0, 1], [0, 0, 0]]))


@pytest.mark.parametrize("nodes", [["a", "b", "c"], None])
def test_weights_labelled_in_another_order_are_refused(nodes):
    L = pd.DataFrame(SEESAW, nodes, nodes) if nodes else sparse.csr_array(SEESAW)
    weights = pd.Series([1, 2, 5], nodes)
    expected = solved_pagerank(SEESAW, 0.85, np.array([1, 2, 5]) / 8)
    assert_allclose(pagerank(L, personalization=weights), expected)
    with pytest.raises(ValueError, match="another order"):
        pagerank(L, personalization=weights.iloc[::-1])
    with pytest.raises(ValueError, match="another order"):
        next(reinforce(L, weights.iloc[::-1]))


def test_bad_options():
    for alpha in (-0.1, 85, np.nan):
        with pytest.raises(ValueError, match="alpha must be"):
            pagerank(SEESAW, alpha)
    for weights in ([0, 0, 0], [1, 1], [1, -1, 1]):
        with pytest.raises(ValueError, match="personalization"):
            pagerank(SEESAW, personalization=weights)
    with pytest.raises(ValueError, match="some node with links"):
        next(reinforce(adjacency((1, 2)), [0, 1]))


@both
@pytest.mark.parametrize("edges", [10**5, 10**6])
def test_memory_is_proportional_to_the_edges(rank, edges):
    """Cubing sends links to a few nodes, so that LLᵀ would be far from sparse."""
    n = edges // 10
    ends = (n * np.random.default_rng(0).random((2, edges)) ** [[1], [3]]).astype(int)
    L = sparse.coo_array((np.ones(edges), tuple(ends)), shape=(n, n))
    tracemalloc.start()
    try:
        scores = rank(L)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40 * edges
    assert_allclose(np.sum(scores, axis=-1), 1)
