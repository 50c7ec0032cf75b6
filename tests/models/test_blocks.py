import json
import math
import re
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from padic import ER, PARG, Hierarchy
from padic.models.parg import grid
from tests import oracles

RAGGED = Hierarchy.from_labels([*range(14), 27, 54, 81, 108, 28, 55, 30, 243, 486, 3**7], 3)
SHAPES = [Hierarchy("40_41"), Hierarchy("2.2.2.2.2.2_2"), Hierarchy("3.1.4.5_7", n=47), RAGGED]


def chances(model):
    return oracles.pair_chances(model.hierarchy.labels, model.hierarchy.prime, model.p)


@pytest.mark.parametrize("hierarchy", SHAPES, ids=str)
def test_points_and_sweeps_agree_with_a_coin_per_pair(hierarchy):
    top = min(PARG(hierarchy, 0).max_density, 3 / hierarchy.n)
    densities, rng = [top, top / 4, top / 2], np.random.default_rng(1)
    swept = PARG(hierarchy, 0).sweep(densities, 30_000, seed=1)
    for p, ours in zip(densities, swept, strict=True):
        model = PARG(hierarchy, p)
        table = chances(model)
        theirs = [oracles.sizes(oracles.coin_flips(table, rng), 3) for _ in range(2500)]
        assert oracles.same_law(ours, theirs) > 1e-4
        assert oracles.same_law(model.largest_components(30_000, seed=2), theirs) > 1e-4


@pytest.mark.parametrize("share", [0.6, 1])
def test_each_pair_has_its_own_probability(share):
    model = PARG(Hierarchy.from_labels([0, 1, 2, 3, 4, 6, 8, 11], 2), 0)
    model, draws = model.at(share * model.max_density), 1500
    found = sum(nx.to_numpy_array(model.graph(seed)) for seed in range(draws))
    for i, j in zip(*np.triu_indices(model.n, 1), strict=True):
        assert stats.binomtest(int(found[i, j]), draws, min(1, chances(model)[i, j])).pvalue > 1e-5


def test_the_published_pair_probabilities():
    found = PARG("8.17_59", 1.49 / 136).probabilities
    assert found == pytest.approx({0: 0.00139139, 1: 0.08209182}, abs=5e-9)


@given(st.sampled_from(SHAPES), st.floats(0, 1), st.integers(0, 2**70))
def test_a_graph_is_the_first_realization(hierarchy, share, seed):
    model = PARG(hierarchy, share**3 * PARG(hierarchy, 0).max_density)
    graph = model.graph(seed)
    assert tuple(graph) == hierarchy.labels and nx.number_of_selfloops(graph) == 0
    expected = oracles.sizes(nx.to_scipy_sparse_array(graph), model.n + 2)
    assert model.largest_components(1, k=model.n + 2, seed=seed)[0].tolist() == expected


@given(st.lists(st.floats(0, 0.2), min_size=1, max_size=6))
def test_a_sweep_only_grows_and_keeps_the_callers_order(densities):
    swept = PARG("4.9_11", 0).sweep(densities, 20, seed=1)
    order = np.argsort(densities)
    assert np.array_equal(swept[order], PARG("4.9_11", 0).sweep(sorted(densities), 20, seed=1))
    assert (np.diff(swept[order, :, 0], axis=0) >= 0).all()


def test_a_graph_records_the_fresh_seed_that_draws_it_again():
    graph = ER(30, 0.2).graph()
    assert nx.utils.graphs_equal(graph, ER(30, 0.2).graph(graph.graph["seed"]))


def test_the_extremes():
    assert ER(1, 0.5).largest_components(1).tolist() == [[1, 0, 0]]
    assert list(PARG("1_2", 1).graph()) == [0]
    assert ER(9, 0).sweep([0, 1e-17, 1], 1, k=2).tolist() == [[[1, 1]], [[1, 1]], [[9, 0]]]
    assert ER(10**6, 1).largest_components(1).tolist() == [[10**6, 0, 0]]
    assert ER(10**5, 0.5).largest_components(1).tolist() == [[10**5, 0, 0]]


def test_a_hierarchy_of_many_slabs_has_the_right_edges_in_each_part():
    model = PARG("700.100_701", 1 / 69_990, n=69_990)
    u, v = np.transpose(model.graph(seed=1).edges) % 701
    inside = np.bincount(u[u == v] // 100)  # By hundreds of blocks.
    between, within = (model.probabilities[i] * model.hierarchy.pairs[i] for i in (0, 1))
    assert abs((u != v).sum() - between) < 4 * between**0.5
    assert len(inside) == 7 and (abs(inside - within / 7) < 4 * (within / 7) ** 0.5).all()


def test_more_than_2_to_the_32_pairs():
    n = 300_000
    giant = ER(n, 2 / n).largest_components(30, k=1, seed=1)[:, 0] / n
    assert abs(giant.mean() - 0.796812) < 4 * stats.sem(giant)  # The root of g = 1 - exp(-2g).
    edges = PARG("3.100000_100003", 0.2 / n).graph(seed=1).number_of_edges()
    assert abs(edges - 0.1 * n) < 4 * math.sqrt(0.1 * n)


@pytest.mark.parametrize(
    "model", ["ER(10**7, 1.5e-7)", f"PARG('{'.'.join('2' * 24)}_2', 1.5e-7, 10**7)"]
)
def test_under_40_bytes_a_vertex(model):
    code = f"""
import tracemalloc
from padic import ER, PARG
ER(9, 0.1).largest_components(1)
tracemalloc.start()
{model}.largest_components(1, workers=1)
print(tracemalloc.get_traced_memory()[1] / 1e7)"""
    assert 10 < float(subprocess.check_output([sys.executable, "-c", code])) < 40


@pytest.mark.parametrize(
    "hierarchy",
    [Hierarchy("2.2_2"), Hierarchy("2.3_5", n=5), Hierarchy.from_labels([0, 1, 2, 4, 8], 2)],
    ids=str,
)
def test_the_degree_law_matches_enumeration(hierarchy):
    model = PARG(hierarchy, 0.9 * PARG(hierarchy, 0).max_density)
    expected = np.zeros(model.n)
    for graph, chance in oracles.every_graph(chances(model)):
        expected += np.bincount([d for _, d in graph.degree], minlength=model.n) * chance / model.n
    assert model.degree_distribution() == pytest.approx(expected, rel=1e-12)


def test_degree_laws_at_scale():
    assert ER(50, 0.3).degree_distribution() == pytest.approx(stats.binom.pmf(range(50), 49, 0.3))
    assert ER(1, 0.3).degree_distribution().tolist() == [1]
    law = PARG("7.100.300_307", 1e-5, n=200_001).degree_distribution()
    assert (law.sum(), law @ np.arange(200_001)) == pytest.approx((1, 2))


def test_a_probability_above_one_names_the_level_and_a_p_that_works():
    with pytest.raises(ValueError, match="level 1 of 8.17_59") as caught:
        PARG("8.17_59", 0.2)
    largest = float(re.search(r"works is (\S+)", str(caught.value))[1])
    assert PARG("8.17_59", largest).probabilities[1] == 1
    with pytest.raises(ValueError, match="largest p that works"):
        PARG("8.17_59", 0).sweep([0.01, 0.2], 10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ER(5, math.nan), "p must be at least 0 and at most 1"),
        (lambda: ER(5, 1.5), "p must be"),
        (lambda: PARG("2.2_2", -0.1), "p must be"),
        (lambda: ER(0, 0.5), "n must be at least 1"),
        (lambda: ER(10**12, 0), "at most 100,000,000"),
        (lambda: ER(5, 0).sweep([], 5), "one or more"),
        (lambda: ER(5, 0).sweep([math.nan], 5), "p must be"),
        (lambda: ER(5, 0).largest_components(0), "realizations must be"),
        (lambda: ER(5, 0).largest_components(10**12), "limit is 4 GiB"),
        (lambda: ER(5, 0).largest_components(1, seed=-1), "seed must be"),
        (lambda: ER(10**6, 0.5).graph(), "limit is 20,000,000"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("n", [1, 2, 3, 7, 136, 1628, 10_000])
def test_the_search_grid_is_bounded_and_fits_n(n):
    assert 1 <= len(set(grid(n))) == len(grid(n)) <= 331
    assert {hierarchy.n for hierarchy in grid(n)} == {n}
    assert n < 100 or {1, 2, 3} < {len(hierarchy.pairs) for hierarchy in grid(n)}


def test_the_ratio_may_differ_from_the_prime():
    model = PARG("3.2.4_5", p=0.2, ratio=2.8)
    labels = oracles.labels("3.2.4_5")
    chances = oracles.pair_chances(labels, 5, 0.2, ratio=2.8)
    assert list(model.probabilities.values()) == pytest.approx(np.unique(chances)[1:])
    rng, low = np.random.default_rng(1), model.at(0.06)
    literal = [oracles.sizes(oracles.coin_flips(0.3 * chances, rng), 3) for _ in range(1500)]
    assert oracles.same_law(low.largest_components(20_000, seed=1), literal) > 1e-4
    assert PARG(**model.parameters) == model and low != PARG("3.2.4_5", p=0.06)
    assert repr(model) == "PARG('3.2.4_5', p=0.2, ratio=2.8)"
    assert PARG("3.2.4_5", p=0.1, ratio=5.0) == PARG("3.2.4_5", p=0.1)
    with pytest.raises(ValueError, match="ratio must be at least 1"):
        PARG("3.2.4_5", p=0.2, ratio=0.5)


@pytest.mark.parametrize("hierarchy", SHAPES, ids=str)
def test_the_parameters_make_the_model_again(hierarchy):
    model = PARG(hierarchy, 0.001)
    assert PARG(**json.loads(json.dumps(model.parameters))) == model
