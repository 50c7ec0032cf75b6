import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networkx.algorithms.threshold import is_threshold_graph
from scipy.stats import chisquare

from padic.engine import rewiring
from padic.engine.census import column
from padic.engine.rewiring import Keep, Rewiring, allows_swap
from tests import oracles

GRAPHS = st.builds(nx.gnm_random_graph, st.integers(2, 14), st.integers(1, 40), st.integers(0, 999))


def ends_of(graph):
    return np.array(graph.edges, np.uint32).ravel()


def graph_of(chain):
    return nx.Graph(chain.ends.reshape(-1, 2).tolist())


@given(GRAPHS, st.sampled_from(Keep), st.integers(0, 2**32))
def test_a_rewiring_is_simple_keeps_what_it_should_and_is_counted_right(graph, keep, key):
    start = Rewiring.of(ends_of(graph), 3, keep)
    end = start.centred(key)
    before, after = graph_of(start), graph_of(end)
    assert len(after.edges) == len(graph.edges) and not nx.number_of_selfloops(after)
    assert set(after) == set(before)
    assert keep is Keep.EDGE_COUNT or dict(after.degree) == dict(before.degree)
    matrix = nx.to_scipy_sparse_array(after)
    assert end.row().tolist() == [*oracles.sizes(matrix, 3), *oracles.counts(matrix)]


@pytest.mark.parametrize("keep", Keep)
def test_the_chain_has_the_stated_law(keep):
    edges = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (3, 5)]
    chain = Rewiring.of(ends_of(nx.Graph(edges[: 4 if keep is Keep.EDGE_COUNT else 6])), 1, keep)
    graph = graph_of(chain)

    def same(other):
        kept = dict(other.degree) == dict(graph.degree)
        return not nx.number_of_isolates(other) if keep is Keep.EDGE_COUNT else kept

    def name(graph):
        return frozenset(map(frozenset, graph.edges))

    def odds(u, v):
        if keep is not Keep.DEGREES_AND_HUBS:
            return 1
        chance = chain.weights[u] * chain.weights[v]
        return chance / (1 - min(chance, rewiring.MAX_CHANCE))

    law = {name(g): math.prod(odds(*e) for e in g.edges) for g in oracles.graphs_like(graph, same)}
    seen = Counter(name(graph_of(chain._replace(moves=3000).centred(key))) for key in range(4000))
    assert set(seen) <= set(law) and len(law) > 10
    expected = np.array(list(law.values())) * 4000 / sum(law.values())
    assert chisquare([seen[each] for each in law], expected).pvalue > 1e-3


@given(GRAPHS)
def test_only_threshold_graphs_allow_no_swap(graph):
    assert allows_swap(ends_of(graph)) != is_threshold_graph(graph)


def test_sampled_cycles_are_near_the_count():
    chain = Rewiring.of(ends_of(nx.gnm_random_graph(900, 150_000, seed=1)), 1, Keep.DEGREES)
    assert chain.stride > 1
    sampled, counted = chain.row(), chain._replace(stride=1).row()
    for name in ("triangles", "four_cycles"):
        assert sampled[column(name)] == pytest.approx(counted[column(name)], rel=0.02)
