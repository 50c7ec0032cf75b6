import dataclasses
import math
import pickle
import random
import signal
import threading

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from padic.modular import ModularModel, decompose, diameter
from tests.modular import oracles
from tests.modular.graphs import HARD, matrix, ring, torus

seeds = st.integers(0, 2**32)
built = st.builds(
    lambda n, s: oracles.substitution(n, random.Random(s))[0], st.integers(1, 60), seeds
)
sparse = st.builds(
    lambda n, d, s: nx.gnp_random_graph(n, d / n, s), st.integers(1, 150), st.floats(0, 9), seeds
)


def assert_measures_match(graph):
    tree = decompose(graph)
    parts = [graph.subgraph(part).copy() for part in nx.connected_components(graph)]
    assert tree.number_of_edges() == graph.number_of_edges()
    assert tree.degrees() == dict(graph.degree)
    assert tree.triangles() == nx.triangles(graph)
    assert tree.clustering() == pytest.approx(nx.clustering(graph))
    assert tree.average_clustering() == pytest.approx(nx.average_clustering(graph))
    assert tree.component_sizes() == sorted(map(len, parts), reverse=True)
    assert tree.diameter() == max(map(nx.diameter, parts))


@pytest.mark.parametrize("graphs", [built, sparse], ids=["substitution", "sparse"])
@given(st.data())
def test_measures_equal_those_of_networkx(graphs, data):
    assert_measures_match(nx.relabel_nodes(data.draw(graphs), str))


def test_measures_on_small_and_regular_graphs():
    regular = [nx.cycle_graph(101), nx.hypercube_graph(6), nx.grid_2d_graph(9, 14)]
    for graph in nx.graph_atlas_g()[1:209] + regular:
        assert_measures_match(graph)


@given(built)
def test_outer_graphs_join_the_children_that_the_graph_joins(graph):
    for node in decompose(graph).nodes():
        speakers = [child.vertices[-1] for child in node.children]
        outer = nx.relabel_nodes(node.outer_graph(), dict(enumerate(speakers)))
        assert nx.utils.graphs_equal(outer, graph.subgraph(speakers))
        assert all(c.parent == node and c.depth == node.depth + 1 for c in node.children)


@given(built)
def test_exports_describe_the_same_tree(graph):
    tree = decompose(nx.relabel_nodes(graph, lambda v: (v, "x")))
    digraph, modules = tree.to_networkx(), tree.modules()
    assert nx.is_arborescence(digraph)
    for node in tree.nodes():
        assert list(digraph[node.number]) == [child.number for child in node.children]
        label = {"label": node.vertices[0]} if node.kind == "leaf" else {}
        assert digraph.nodes[node.number] == {"kind": node.kind, "size": node.size} | label
        if label and node.parent:
            assert modules[node.vertices[0]] == node.parent.number


@pytest.mark.parametrize("graphs", [built, sparse], ids=["substitution", "sparse"])
@given(st.data())
def test_the_tables_list_every_module_and_no_leftover(graphs, data):
    graph = nx.relabel_nodes(data.draw(graphs), lambda v: (v, "x"))
    tree = decompose(graph)

    def listed(node):
        component = nx.node_connected_component(graph, node.vertices[0])
        leftover = node.kind == "prime" and node.size > len(component) / 2
        return 1 < node.size < len(graph) and not leftover

    def above(node):
        return node.parent.number if node.parent and listed(node.parent) else None

    modules, vertices = {}, {}
    for node in filter(listed, tree.nodes()):
        outside = nx.node_boundary(graph, node.vertices)
        assert sorted(node.neighbours) == sorted(outside)
        members = ", ".join(map(str, node.vertices))
        modules[node.number] = [node.kind, node.size, above(node), len(outside), members]
    for leaf in tree.nodes("leaf"):
        row = [above(leaf), leaf.parent.kind, leaf.parent.size] if above(leaf) else None
        vertices[leaf.vertices[0]] = row or [None, "none", None]
    for frame, expected in (tree.table(), modules), (tree.membership(), vertices):
        assert {k: list(row.values()) for k, row in frame.to_dict("index").items()} == expected
    assert list(tree.membership().index) == list(graph)
    assert tree.table()["size"].is_monotonic_decreasing


def test_a_table_too_large_to_hold_is_refused():
    options = {"transitions": {"parallel": "series"}, "exponents": {"parallel": 4}}
    tree = ModularModel(10**5, root="series", gamma=9, **options).tree(seed=1)
    with pytest.raises(ValueError, match=r"use membership\(\)"):
        tree.table()
    assert len(tree.membership()) == tree.n


@given(st.lists(st.text() | st.text("(),:;[]'\" _{}\n"), min_size=1, unique=True))
def test_any_label_survives_newick(labels):
    tree = decompose(nx.path_graph(labels))
    assert oracles.newick_leaves(tree.to_newick()) == list(tree.root.vertices)


def test_one_vertex_is_a_leaf():
    tree = decompose(nx.empty_graph(["only"]))
    assert (tree.root.kind, tree.root.children, tree.root.parent) == ("leaf", (), None)
    assert (tree.to_newick(), tree.statistics()["levels"]) == ("only;", 1)


def test_trees_are_immutable_values():
    graph = nx.path_graph(5)
    tree = decompose(graph)
    graph.add_edge(0, 4)
    assert tree == pickle.loads(pickle.dumps(tree)) == decompose(nx.path_graph(5))
    assert len({tree, decompose(nx.path_graph(5)), decompose(graph)}) == 2
    other = nx.empty_graph(5)
    nx.add_path(other, [0, 2, 1, 3, 4])  # The same degrees, and other edges.
    assert tree != decompose(other)
    with pytest.raises(dataclasses.FrozenInstanceError):
        tree.seed = 1
    with pytest.raises(ValueError, match="read-only"):
        tree.shape.kind[0] = 1


def test_an_unknown_kind_or_node_is_refused():
    with pytest.raises(ValueError, match="at most 4"):
        decompose(nx.path_graph(4)).node(5)
    with pytest.raises(ValueError, match="'series'"):
        decompose(nx.path_graph(4)).nodes("complete")


def test_the_diameter_of_a_long_path():
    tree = decompose(HARD["path"](10**5))
    assert tree.diameter() == 10**5 - 1 and np.sum(list(tree.triangles().values())) == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_diameter_where_many_vertices_are_nearly_as_far_apart(seed):
    rng, n = np.random.default_rng(seed), 200 + 100 * seed
    ends = [rng.permutation(n) for _ in range(2 + seed % 3)]
    graph = matrix(n, np.tile(np.arange(n), len(ends)), np.concatenate(ends))
    assert decompose(graph).diameter() == shortest_path(graph, unweighted=True).max()


@pytest.mark.parametrize("reach", [1, 2, 3])
@pytest.mark.parametrize("n", [50_000, 50_001, 50_002])
def test_a_ring_takes_few_passes(n, reach, monkeypatch):
    passes, bfs = [], diameter._bfs
    monkeypatch.setattr(diameter, "_bfs", lambda *a: passes.append(1) or bfs(*a))
    assert decompose(ring(n, reach)).diameter() == math.ceil(n // 2 / reach)
    assert len(passes) < 100


@given(st.integers(5, 120), st.integers(1, 3), st.integers(0, 4), seeds)
def test_the_diameter_of_a_ring_with_shortcuts(n, reach, shortcuts, seed):
    graph = ring(n, reach) + matrix(
        n, *np.random.default_rng(seed).integers(n, size=(2, shortcuts))
    )
    assert decompose(graph).diameter() == shortest_path(graph, unweighted=True).max()


def test_a_long_search_for_the_diameter_can_be_interrupted(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job has none.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    decompose(nx.cycle_graph(9)).diameter()  # Compile first.
    tree = decompose(torus(401))  # Its search takes far longer than the timer.
    assert tree.root.kind == "prime"
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        tree.diameter()


@given(built)
def test_to_frame_has_a_row_for_each_node(graph):
    tree = decompose(nx.relabel_nodes(graph, lambda v: (v, "x")))
    for node, row in zip(tree.nodes(), tree.to_frame().itertuples(), strict=True):
        assert (row.kind, row.size, row.children) == (node.kind, node.size, len(node.children))
        assert row.label == (node.vertices[0] if node.kind == "leaf" else None)
        assert node.parent is None or row.parent == node.parent.number
