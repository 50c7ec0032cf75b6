import csv
import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from padic import datasets
from padic.modular import decompose
from tests.modular import oracles
from tests.modular.graphs import HARD, threshold

seeds, sizes = st.integers(0, 2**32), st.integers(1, 100)


def modules(tree):
    return {frozenset(node.vertices): node.kind for node in tree.nodes()}


@pytest.mark.parametrize(
    ("edges", "text"),
    [
        ("aa", "a"),
        ("ab", "series(a,b)"),
        ("aa bb", "parallel(a,b)"),
        ("ab bc cd", "prime(a,b,c,d)"),
        ("ab bc cd da", "series(parallel(a,c),parallel(b,d))"),
        ("ab ac ad ae", "series(a,parallel(b,c,d,e))"),
        ("ab ac bc cd de df", "prime(series(a,b),c,d,parallel(e,f))"),
        ("ab cd ae be ce de ef fg", "prime(parallel(series(a,b),series(c,d)),e,f,g)"),
    ],
)
def test_small_trees(edges, text):
    assert str(decompose(nx.Graph(edges.split()))) == text


def test_reference_trees(shared):
    with open(shared / "inputs" / "decompositions.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = [str(decompose(nx.from_graph6_bytes(row["graph6"].encode()))) for row in rows]
    assert rows and found == [row["tree"] for row in rows]


def test_every_graph_of_the_atlas():
    for graph in nx.graph_atlas_g()[1:]:
        tree = decompose(graph)
        assert modules(tree) == oracles.strong_modules(graph)
        assert nx.utils.edges_equal(tree.graph().edges, graph.edges)


@settings(max_examples=200)
@given(sizes, seeds)
def test_a_known_tree_comes_back_in_any_order_and_from_the_complement(n, seed):
    rng = random.Random(seed)
    graph, known = oracles.substitution(n, rng)
    tree = decompose(graph)
    assert modules(tree) == known
    assert decompose(nx.to_scipy_sparse_array(graph)) == tree
    for node in tree.nodes():
        earliest = [min(child.vertices) for child in node.children]
        assert earliest == sorted(earliest)

    shuffled = nx.empty_graph([f"v{v}" for v in rng.sample(range(n), n)])
    edges = rng.sample(list(graph.edges), len(graph.edges))
    shuffled.add_edges_from((f"v{a}", f"v{b}") for a, b in edges)
    renamed = {frozenset(f"v{v}" for v in module): kind for module, kind in known.items()}
    assert modules(decompose(shuffled)) == renamed

    swap = {"series": "parallel", "parallel": "series"}
    swapped = {module: swap.get(kind, kind) for module, kind in known.items()}
    assert modules(decompose(nx.complement(graph))) == swapped


@given(sizes, st.floats(0.5, 4), seeds)
def test_the_tree_of_a_sparse_graph_meets_the_definition(n, degree, seed):
    graph = nx.gnp_random_graph(n, degree / n, seed=seed)
    tree = decompose(graph)
    assert nx.utils.graphs_equal(tree.graph(), graph)
    assert all(oracles.is_prime(node.outer_graph()) for node in tree.nodes("prime"))
    for kind in ("series", "parallel"):
        assert all(child.kind != kind for node in tree.nodes(kind) for child in node.children)


@pytest.mark.parametrize(
    ("name", "root", "children", "inner"),
    [
        ("star", "series", 2, 2),
        ("edgeless", "parallel", 10**6, 1),
        ("matching", "parallel", 500_000, 500_001),
        ("path", "prime", 10**6, 1),
        ("subdivided star", "prime", 10**6, 1),
        ("star and matching", "parallel", 250_001, 250_003),
    ],
)
def test_a_million_vertices(name, root, children, inner):
    matrix = HARD[name](10**6)
    tree = decompose(matrix)
    facts = tree.statistics()
    assert (tree.root.kind, facts["root children"], facts["inner nodes"]) == (root, children, inner)
    assert facts["edges"] == matrix.nnz // 2


def test_a_tree_three_thousand_levels_deep_prints_and_exports():
    tree = decompose(threshold(3001))
    assert tree.statistics()["depth"] == 3000 and "depth 3,000" in repr(tree)
    assert str(tree).count("(") == tree.to_newick().count(")") == 3000
    assert (len(tree.table()), len(tree.membership()), len(tree.to_networkx())) == (
        2999,
        3001,
        6001,
    )


def test_a_complete_graph_is_one_node():
    tree = decompose(sparse.csr_array(np.ones((300, 300))))
    assert (tree.root.kind, tree.statistics()["inner nodes"]) == ("series", 1)


def summary(graph):
    tree = decompose(graph)
    keys = (
        "vertices,edges,root children,prime nodes,series nodes,parallel nodes,largest prime,depth"
    )
    return (tree.root.kind, *map(tree.statistics().get, keys.split(",")))


def test_the_karate_club():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda v: v + 1)
    assert summary(graph) == ("prime", 34, 78, 29, 1, 0, 2, 29, 2)
    twins = [node.vertices for node in decompose(graph).nodes("parallel")]
    assert twins == [(15, 16, 19, 21, 23), (18, 22)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mouse-1", ("prime", 29, 44, 25, 1, 0, 3, 25, 2)),
        ("mouse-2", ("parallel", 195, 214, 3, 1, 0, 19, 35, 3)),
        ("macaque", ("prime", 242, 3054, 234, 1, 0, 4, 234, 2)),
        ("cat", ("prime", 65, 730, 65, 1, 0, 0, 65, 1)),
        ("ecoli", ("parallel", 423, 519, 34, 4, 30, 50, 176, 5)),
        ("proteins", ("parallel", 1627, 11255, 285, 10, 366, 47, 30, 6)),
        ("genes", ("prime", 1045, 15291, 1044, 1, 1, 0, 1044, 2)),
    ],
)
def test_real_networks(sources, name, expected):
    assert summary(datasets.network(name)) == expected


def test_the_details_that_the_notebook_states(sources):
    cortex = datasets.network("mouse-1")
    a, b, _ = twins = list(decompose(cortex).nodes("parallel"))
    assert [node.size for node in twins] == [2, 2, 3]
    assert set(cortex[a.vertices[0]]) & set(cortex[b.vertices[0]]) == {"n2"}
    facts = decompose(datasets.network("ecoli")).statistics()
    assert (facts["series mean children"], facts["parallel mean children"]) == (2, 5.1)
    proteins = decompose(datasets.network("proteins"))
    largest = max(proteins.root.children, key=lambda node: node.size)
    assert (largest.size, largest.kind, len(largest.children)) == (108, "prime", 30)
