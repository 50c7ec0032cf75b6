import pickle
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from padic import PARG, GroupTree, datasets
from padic.modular import ModularModel, compare, decompose, fit_model, lookalikes
from padic.modular.fitted import rewire_prime
from tests.modular import oracles

REAL = ("karate", "mouse-1", "mouse-2", "macaque", "cat", "ecoli")
seeds = st.integers(0, 2**32)
graphs = st.one_of(
    st.builds(lambda n, s: oracles.substitution(n, random.Random(s))[0], st.integers(4, 70), seeds),
    st.builds(nx.gnm_random_graph, st.integers(20, 80), st.integers(10, 150), seeds),
)


def large_primes(tree):
    nodes = [node for node in tree.nodes("prime") if node.size >= 10]
    return [
        {frozenset(c.vertices): (c.kind, node.outer_graph().degree[i]) for i, c in children}
        for node in nodes
        for children in [enumerate(node.children)]
    ]


@given(graphs, seeds)
def test_a_lookalike_decomposes_into_its_tree_and_keeps_what_it_promises(graph, seed):
    assume(0 < nx.density(graph) < 1)
    original, model = decompose(graph), fit_model(graph, seed=1).model
    tree, drawn = model.tree(seed), model.graph(seed)
    assert decompose(drawn) == tree and set(drawn) == set(graph)
    assert tree.component_sizes() == original.component_sizes()
    found = large_primes(tree)
    assert all(children in found for children in large_primes(original))


@given(st.integers(10, 40), st.floats(0, 30), seeds)
def test_a_rewired_outer_graph_is_prime_with_the_same_degrees_and_groups(n, degree, seed):
    rng = np.random.default_rng(seed)
    root = (
        ModularModel(n, root="prime", exponents={"prime": -40}, prime_degree=degree).tree(seed).root
    )
    before, count = root.outer_edges(), len(root.children)
    sizes, group = rng.choice([1, 1, 2, 5], count), rng.integers(2, 5, count)
    parents = np.array([-1, 0, 0, 1, 1])  # Groups 3 and 4 lie under node 1.
    after = rewire_prime(before, sizes, GroupTree(parents, group, np.array([0, 1, 2, 2, 2])), rng)

    def facts(ends):
        pairs = [set(pair) for pair in group[ends.T].tolist()]
        nodes = Counter(min(p) if len(p) == 1 else int(2 not in p) for p in pairs)
        return nodes, dict(nx.Graph(ends.T.tolist()).degree), sizes[ends].prod(axis=0).sum()

    assert facts(after) == facts(before)
    assert oracles.is_prime(nx.Graph(after.T.tolist()))


def test_a_lookalike_follows_planted_groups_without_copying_them():
    graph = PARG("4.30_31", p=0.08).graph(seed=1)
    table = compare(graph, lookalikes(graph, fit_model(graph, seed=1).model, 10, seed=1))
    observed, drawn = table["observed"], table["ModularModel", "median"]
    assert drawn["clustering"] == pytest.approx(observed["clustering"], rel=0.15)
    assert table["ER", "median"]["clustering"] < observed["clustering"] / 2
    assert drawn["edges kept"] < 0.4  # Pairs of one block are joined with a chance of 0.3.


def test_on_six_real_networks_lookalikes_beat_er_and_barabasi_albert(sources):
    degrees = clustering = 0
    for name in REAL:
        graph = datasets.network(name)
        table = compare(graph, lookalikes(graph, fit_model(graph, seed=1).model, 31, seed=1))
        errors = table.xs("median", axis=1, level=1).sub(table["observed"], axis=0).abs()
        assert errors.loc["edges", "ModularModel"] <= 0.15 * graph.number_of_edges()
        assert errors.loc["degree distance", "ModularModel"] < errors.loc["degree distance", "ER"]
        assert table.loc["edges kept", ("ModularModel", "95%")] < 0.8
        degrees += errors.loc["degree distance"].idxmin() == "ModularModel"
        clustering += errors.loc["clustering"].idxmin() == "ModularModel"
    assert degrees >= 4 and clustering >= 4


def test_a_fit_to_several_graphs_follows_each_and_survives_pickling():
    model = fit_model(nx.karate_club_graph(), nx.florentine_families_graph(), seed=1).model
    trees = [model.tree(seed) for seed in range(12)]
    assert {tree.n for tree in trees} == {34, 15} and len(set(trees)) == 12
    assert pickle.loads(pickle.dumps(model)).tree(3) == trees[3]


def test_stars_beside_cliques_do_not_become_cliques():
    graph = nx.disjoint_union_all(
        [nx.star_graph(60), nx.windmill_graph(6, 5), nx.complete_graph(12)]
    )
    model = fit_model(graph, seed=1).model
    edges = [model.tree(seed).number_of_edges() for seed in range(20)]
    assert np.median(edges) == pytest.approx(graph.number_of_edges(), rel=0.15)
