import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from padic.adjacency import adjacency


def neighbours(graph):
    labels, indptr, indices = adjacency(graph)
    assert indptr.dtype == indices.dtype == np.int32 and indptr[-1] == len(indices)
    rows = {
        v: [labels[w] for w in indices[indptr[i] : indptr[i + 1]]] for i, v in enumerate(labels)
    }
    assert all(len(row) == len(set(row)) for row in rows.values())
    return {v: set(row) for v, row in rows.items()}


small, mixed = st.integers(0, 9), st.integers() | st.text(max_size=2) | st.tuples(st.booleans())


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@pytest.mark.parametrize("label", [small, mixed], ids=["small", "mixed"])
@given(st.data())
def test_a_graph_loses_only_its_loops_and_repeats(kind, label, data):
    graph = kind(data.draw(st.lists(st.tuples(label, label), min_size=1)))
    graph.add_node(data.draw(label))
    before = pickle.dumps(nx.to_dict_of_dicts(graph))
    assert list(adjacency(graph)[0]) == list(graph)
    assert neighbours(graph) == {v: set(graph[v]) - {v} for v in graph}
    assert pickle.dumps(nx.to_dict_of_dicts(graph)) == before


def test_a_view_of_a_graph():
    assert neighbours(nx.path_graph(9).subgraph([5, 4, 1])) == {1: set(), 4: {5}, 5: {4}}


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
@pytest.mark.parametrize("dtype", [bool, np.int8, float])
def test_every_sparse_format(form, kind, dtype):
    matrix = kind(np.array([[1, 2, 0], [3, 0, 0], [0, 0, 1]], dtype)).asformat(form)
    assert neighbours(matrix) == {0: {1}, 1: {0}, 2: set()}


def test_an_untidy_matrix_is_read_and_left_as_it_was():
    data, columns = [0.0, 1, 1, np.nan, 1], [2, 1, 1, 0, 0]
    matrix = sparse.csr_array((data, columns, [0, 4, 5, 5]), shape=(3, 3))
    before = pickle.dumps(matrix)
    assert neighbours(matrix) == {0: {1}, 1: {0}, 2: set()}
    assert pickle.dumps(matrix) == before


def test_symmetry_is_judged_rightly_for_every_matrix_of_four_rows():
    for bits in itertools.product([0, 1], repeat=12):
        dense = np.zeros((4, 4))
        dense[~np.eye(4, dtype=bool)] = bits
        if (dense == dense.T).all():
            assert len(adjacency(sparse.csr_array(dense))[2]) == sum(bits)
        else:
            with pytest.raises(ValueError, match=r"not symmetric.*matrix\.T"):
                adjacency(sparse.csr_array(dense))


@pytest.mark.parametrize(
    ("graph", "error", "message"),
    [
        (nx.DiGraph([(0, 1)]), ValueError, "to_undirected"),
        (nx.Graph(), ValueError, "no vertices"),
        (sparse.csr_array((0, 0)), ValueError, "no vertices"),
        (sparse.csr_array((2, 3)), ValueError, "square"),
        (sparse.coo_array(np.ones(3)), ValueError, "square"),
        (sparse.coo_array((2**31, 2**31)), ValueError, "at most"),
        (sparse.csr_array([[0, np.nan], [np.nan, 0]]), ValueError, "NaN"),
        (np.eye(2), TypeError, "csr_array"),
        ([(0, 1)], TypeError, "networkx.Graph"),
    ],
)
def test_bad_input_says_what_to_do(graph, error, message):
    with pytest.raises(error, match=message):
        adjacency(graph)
