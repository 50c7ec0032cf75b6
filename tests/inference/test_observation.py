import networkx as nx
import pytest

from padic import Observation
from padic.inference.observation import observed
from tests import oracles


def test_a_graph_and_its_matrix_give_one_observation():
    graph = nx.disjoint_union(nx.karate_club_graph(), nx.empty_graph(2))
    matrix = nx.to_scipy_sparse_array(graph, weight=None)
    for seen in (Observation.from_graph(graph), observed(matrix)):
        assert (seen.n, seen.sizes, seen.evidence) == (36, (34, 1, 1), "graph")
        assert seen.counts == oracles.counts(matrix)


def test_a_marked_graph_gives_its_sizes_and_says_why():
    graph = nx.Graph([(1, 2), (3, 4)], sizes_only="It is a forest by construction.")
    seen = Observation.from_graph(graph)
    assert seen == observed([2, 2]) and "forest by construction" in repr(seen)
    assert Observation.from_graph(graph, sizes_only=False).edges == 2


def test_sizes_come_in_any_order_and_may_be_padded():
    assert Observation(9, [2, 4, 3, 0]) == Observation(9, (4, 3, 2))


@pytest.mark.parametrize(
    ("n", "sizes", "error"),
    [
        (5, [4, 2], ValueError),
        (5, [], ValueError),
        (5, [3, 0], ValueError),
        (5, [-1], ValueError),
        (5, [2.5], TypeError),
        (5, {2: 1, 1: 3}, TypeError),
        (5, 4, TypeError),
        (0, [0], ValueError),
    ],
)
def test_bad_sizes(n, sizes, error):
    with pytest.raises(error):
        Observation(n, sizes)
