import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import Network, Observation, assess, find_groups

pytestmark = pytest.mark.usefixtures("small_budgets")

EDGES = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(1, 99)), min_size=1)


def values_by_pair(network):
    pairs = (frozenset(network.labels[end] for end in ends) for ends in network.ends.T)
    return dict(zip(pairs, network.values if network.edges else (), strict=True))


@given(EDGES, st.sampled_from([nx.Graph, nx.MultiGraph]))
def test_each_edge_keeps_its_own_number(edges, kind):
    (graph := kind()).add_weighted_edges_from(edges)
    expected = {}
    for u, v, weight in edges:
        before = expected.get(frozenset((u, v)), 0) if graph.is_multigraph() else 0
        if u != v:
            expected[frozenset((u, v))] = before + weight
    assert values_by_pair(Network.of(graph)) == expected
    matrix = nx.to_scipy_sparse_array(nx.compose(nx.empty_graph(8, kind), graph))
    assert values_by_pair(Network.of(matrix)) == expected


def test_what_is_no_number_is_not_one():
    graph = nx.Graph([(1, 2, {"weight": "heavy"}), (2, 3), (3, 4, {"weight": "2.5"})])
    assert np.array_equal(Network.of(graph).values, [np.nan, np.nan, 2.5], equal_nan=True)
    assert Network.of(nx.path_graph(3)).values is None


def test_it_is_a_copy():
    graph = nx.Graph([("a", "b")])
    graph.add_node("a", ward=1)
    network = Network.of(graph)
    graph.add_node("a", ward=2)
    assert network.attributes == {"a": {"ward": 1}} and network.graph().adj == graph.adj


@pytest.mark.parametrize(
    "kind, null",
    [
        ("contacts", "rewiring"),
        ("correlations", "noise"),
        ("infections", "equal mixing"),
        ("groups", "equal mixing"),
        ("distances", "equal mixing"),
    ],
)
def test_what_a_link_means_decides_the_null(kind, null):
    graph = nx.disjoint_union_all(map(nx.complete_graph, (5, 4, 1)))
    graph.graph["edge_kind"] = kind
    assert assess(graph, seed=1).tests[0].name == null
    if null == "equal mixing":
        with pytest.raises(ValueError, match="whatever the groups"):
            find_groups(graph)


def test_an_unknown_meaning_is_refused():
    with pytest.raises(ValueError, match="edge_kind must be one of 'contacts'"):
        Observation.from_graph(nx.Graph([(1, 2)], edge_kind="friends"))
