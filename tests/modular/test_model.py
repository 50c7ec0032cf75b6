import dataclasses
import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from padic.modular import ModularModel, decompose, urn
from tests.modular import oracles

KINDS = ("prime", "series", "parallel")


def chances(*kinds):
    weights = st.lists(st.integers(0, 3), min_size=len(kinds), max_size=len(kinds)).filter(any)
    return weights.map(lambda w: {kind: x / sum(w) for kind, x in zip(kinds, w, strict=True)})


parameters = st.fixed_dictionaries(
    {
        "root": chances(*KINDS),
        "transitions": st.fixed_dictionaries(
            {
                "prime": chances(*KINDS),
                "series": chances("prime", "parallel"),
                "parallel": chances("prime", "series"),
            }
        ),
        "exponents": st.fixed_dictionaries(
            dict.fromkeys(KINDS, st.floats(-3, 5) | st.floats(-40, 40))
        ),
        "max_children": st.dictionaries(st.sampled_from(KINDS), st.integers(4, 12)),
        "gamma": st.floats(0, 3) | st.floats(0, 1e308),
        "prime_degree": st.floats(0, 8) | st.floats(0, 1e308),
    }
)


def assert_follows(counts, law):
    """A chi-squared test at the level 1e-4, with the rare outcomes pooled."""
    assert set(counts) <= {outcome for outcome, chance in law.items() if chance > 0}
    total = sum(counts.values())
    cells = np.array(
        [(counts[outcome], total * chance) for outcome, chance in law.items() if chance]
    )
    rare = cells[:, 1] < 5
    cells = np.vstack([cells[~rare], cells[rare].sum(axis=0)]) if rare.any() else cells
    assert stats.chisquare(*cells.T).pvalue > 1e-4


@settings(max_examples=300)
@given(st.integers(4, 90), parameters, st.integers(0, 2**64))
def test_decomposing_a_generated_graph_gives_back_its_tree(n, options, seed):
    model = ModularModel(n, **options)
    tree, graph = model.tree(seed), model.graph(seed)
    assert decompose(graph) == tree
    assert tree.degrees() == dict(graph.degree) and tree.root.vertices == tuple(range(n))
    for kind, most in options["max_children"].items():
        assert all(len(node.children) <= most for node in tree.nodes(kind))


@pytest.mark.parametrize("n", range(1, 9))
def test_the_smallest_trees_agree_with_brute_force(n):
    model = ModularModel(n, root={"prime": 0.5, "series": 0.25, "parallel": 0.25})
    for tree in map(model.tree, range(40)):
        found = {frozenset(node.vertices): node.kind for node in tree.nodes()}
        assert found == oracles.strong_modules(tree.graph())
        assert tree.triangles() == nx.triangles(tree.graph())


@pytest.mark.parametrize(("n", "degree"), [(30_000, 0), (30_000, 2.2), (300, 150), (300, 400)])
def test_large_outer_graphs_are_prime_and_as_dense_as_asked(n, degree):
    model = ModularModel(n, root="prime", exponents={"prime": -40}, prime_degree=degree)
    outer = model.tree(seed=1).root.outer_graph()
    k = len(outer)
    assert decompose(outer).statistics()["largest prime"] == k > 0.8 * n
    expected = np.clip(degree * k / 2, k - 1, (k - 1) * (k - 2) / 2)
    assert abs(outer.number_of_edges() - expected) <= 4 * np.sqrt(expected - (k - 1))


@pytest.mark.parametrize(
    ("n", "k", "gamma"),
    [
        (9, 3, 0),
        (9, 4, 0.5),
        (12, 5, 1),
        (60, 2, 1),
        (40, 3, 1.5),
        (80, 2, 2),
        (14, 4, 4),
        (9, 3, 200),
    ],
)
def test_the_urn_follows_the_literal_one(n, k, gamma):
    sizes = urn(n, k, gamma, 100_000, seed=1)
    law = {s: p for s, p in oracles.urn_law(n, k, gamma).items() if p > 1e-30}
    assert_follows(Counter(map(tuple, sizes.tolist())), law)


@pytest.mark.parametrize(("n", "k"), [(20, 4), (500, 2), (300, 37)])
def test_the_linear_urn_has_the_closed_moments(n, k):
    a, b = urn(n, k, 1, 40_000, seed=2)[:, [0, -1]].T.astype(float)
    for sample, exact in [
        (a, n / k),
        (a * b, n * (n + 1) / (k * (k + 1))),
        (b * (b - 1), 2 * n * (n - k) / (k * (k + 1))),
        ((a - n / k) * (b - n / k), -n * (n - k) / (k * k * (k + 1))),
    ]:
        assert abs(sample.mean() - exact) < 4 * stats.sem(sample)


def test_the_root_follows_its_laws():
    root, exponents = (
        dict(zip(KINDS, (0.5, 0.2, 0.3), strict=True)),
        dict(zip(KINDS, (-1, 2, 0), strict=True)),
    )
    model = ModularModel(9, root=root, exponents=exponents, max_children={"series": 5})
    ranges = {"prime": range(4, 10), "series": range(2, 6), "parallel": range(2, 10)}
    law = {
        (kind, k): root[kind] * k ** -exponents[kind] / sum(j ** -exponents[kind] for j in ks)
        for kind, ks in ranges.items()
        for k in ks
    }
    roots = [model.tree(seed).root for seed in range(4000)]
    assert_follows(Counter((node.kind, len(node.children)) for node in roots), law)


def test_the_defaults_give_all_kinds_under_a_large_prime():
    facts = [ModularModel(200).tree(seed).statistics() for seed in range(100)]
    assert np.mean([all(f[f"{kind} nodes"] for kind in KINDS) for f in facts]) > 0.7
    assert np.median([f["largest prime"] for f in facts]) > 100
    assert 2 <= np.median([f["depth"] for f in facts]) <= 5


@pytest.mark.parametrize("gamma", [0, 1, 3, 1e9])
def test_a_million_vertices_at_any_gamma(gamma):
    options = {"transitions": {"parallel": "series"}, "exponents": {"parallel": 4}}
    tree = ModularModel(10**6, root="series", gamma=gamma, **options).tree(seed=1)
    assert tree.number_of_edges() > 10**10 and tree.component_sizes() == [10**6]
    assert (tree.statistics()["depth"] > 10**5) == (gamma > 1)
    with pytest.raises(ValueError, match=r"at most 10,000,000.*degrees\(\)"):
        tree.graph()


def test_counts_past_32_bits():
    model = ModularModel(
        300_000,
        root="series",
        exponents={"series": -40, "parallel": -40},
        max_children={"series": 3},
        gamma=0,
    )
    tree = model.tree(seed=1)
    small = [child.size for child in tree.root.children]
    assert len(small) == 3 and tree.triangles()[0] >= small[1] * small[2] > 2**32
    assert 0.5 <= tree.average_clustering() < 0.501


def test_a_tree_records_how_to_grow_it_again():
    model = ModularModel(60, gamma=2)
    tree = model.tree()
    assert tree.model == model and tree == model.tree(tree.seed) and tree.seed != model.tree().seed
    assert len({model, pickle.loads(pickle.dumps(model)), dataclasses.replace(model, n=61)}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.gamma = 1


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"root": {"prime": 0.5, "series": 0.7, "parallel": -0.2}}, ValueError, "at least 0"),
        ({"root": {"prime": 0.5}}, ValueError, "sum to 1"),
        ({"root": "leaf"}, ValueError, "one of 'prime'"),
        ({"transitions": {"prime": {"series": 0.3}}}, ValueError, "sum to 1"),
        ({"transitions": {"series": "series"}}, ValueError, "forbidden"),
        ({"transitions": {"parallel": {"parallel": 0.1, "prime": 0.9}}}, ValueError, "forbidden"),
        ({"gamma": -0.1}, ValueError, "gamma must be at least 0"),
        ({"gamma": np.nan}, ValueError, "gamma"),
        ({"n": 3, "root": "prime"}, ValueError, "four vertices"),
        ({"n": 0}, ValueError, "n must be"),
        ({"n": 10**8}, ValueError, "at most 10,000,000"),
        ({"n": 10**6, "prime_degree": 1000}, ValueError, "lower prime_degree"),
        ({"exponents": 2}, TypeError, "dict"),
        ({"exponents": {"series": 99}}, ValueError, "at most 40"),
        ({"max_children": {"prime": 3}}, ValueError, "at least 4"),
    ],
)
def test_bad_parameters(options, error, message):
    with pytest.raises(error, match=message):
        ModularModel(**{"n": 10} | options)
