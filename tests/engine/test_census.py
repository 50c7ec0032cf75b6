import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from padic.engine.census import census
from tests import oracles


@given(st.data(), st.integers(1, 90), st.integers(1, 6))
def test_snapshots_and_counts_match_networkx_along_any_stream(data, n, k):
    ends = st.integers(0, n - 1) | st.integers(0, min(n - 1, 5))
    stream = data.draw(st.lists(st.tuples(ends, ends), max_size=120))
    stream += [(v, v + 1) for v in range(data.draw(st.integers(0, n - 1)))]
    marks = sorted(data.draw(st.lists(st.integers(0, len(stream) + 1), min_size=1, max_size=5)))
    log, bins = np.array(stream * 2, np.uint32).ravel(), (1, 2, 5, 40, 100)
    distinct = list(dict.fromkeys(frozenset(edge) for edge in stream if edge[0] != edge[1]))
    for mark in marks:
        [rows] = census(n, log, np.array([1, 2]) * len(stream), mark, k, bins)
        graph = nx.empty_graph(n)
        graph.add_edges_from(map(tuple, distinct[:mark]))
        matrix = nx.to_scipy_sparse_array(graph)
        binned = np.histogram(oracles.sizes(matrix), bins)[0]
        expected = [*oracles.sizes(matrix, k), *binned, *oracles.counts(matrix)]
        assert rows.tolist() == [expected, expected]  # The second reuses the first's arrays.
