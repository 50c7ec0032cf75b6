import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import Chains
from padic.models.branching import ObservedChains, log_chain_size
from tests import oracles


@pytest.mark.parametrize(("R", "k"), [(0.7, 0.3), (0.8, math.inf), (0.5, 2)])
def test_points_sweeps_and_degrees_agree_with_literal_chains(R, k):
    rng, model = np.random.default_rng(1), Chains(20, R, k)
    literal = [oracles.chains(20, R, k, rng) for _ in range(800)]
    theirs = [oracles.sizes(matrix, 4) for matrix in literal]
    assert oracles.same_law(model.largest_components(20_000, 4, seed=1), theirs) > 1e-4
    assert oracles.same_law(model.sweep([0.2, R, 0.95], 20_000, 4, seed=2)[1], theirs) > 1e-4
    degrees = [matrix.sum(axis=0) for matrix in literal]
    ours = [np.array([d for _, d in model.graph(seed).degree]) for seed in range(2000)]
    described = ([(d.max(), d @ d) for d in each] for each in (ours, degrees))
    assert oracles.same_law(*described) > 1e-4


@given(
    st.integers(1, 200), st.floats(0, 1), st.sampled_from([0.01, 1, math.inf]), st.integers(0, 99)
)
def test_a_graph_is_a_forest_and_the_first_realization(n, R, k, seed):
    model = Chains(n, R, k)
    graph = model.graph(seed)
    assert nx.is_forest(graph) and len(graph.edges) == min(round(n * R), n - 1)
    sizes = oracles.sizes(nx.to_scipy_sparse_array(graph), 3)
    assert model.largest_components(1, seed=seed)[0].tolist() == sizes


@given(st.floats(0.01, 1), st.floats(0.02, 1e4), st.sampled_from([1, 7, 136, 5000]))
def test_the_series_agrees_with_the_closed_form(R, k, n):
    exact = np.exp(log_chain_size(np.arange(1, n + 1), R, k))
    assert ObservedChains(n, R, k).law()[1:] == pytest.approx(exact / exact.sum(), abs=1e-7)


@pytest.mark.parametrize(
    "seen",
    [{}, {"found": 0.3}, {"generations": range(2, 3), "smallest": 2}, {"generations": range(1, 4)}],
    ids=str,
)
def test_recorded_chains_agree_with_literal_ones(seen):
    rng = np.random.default_rng(1)
    literal = [oracles.outbreak(30, 0.7, 0.5, rng, **seen) for _ in range(1500)]
    theirs = [[*(sizes + [0, 0])[:3], sizes.count(1), sizes.count(2)] for sizes in literal]
    ours = ObservedChains(30, 0.7, 0.5, **seen).sampler(3, (1, 2, 3)).samples(1, 20_000)[0]
    assert oracles.same_law(ours, theirs) > 1e-4


def test_a_chain_is_reported_if_one_of_its_cases_is():
    whole, part = ObservedChains(9, 0.7, 0.5).law(), ObservedChains(9, 0.7, 0.5, reported=0.5).law()
    assert part[2] / part[1] == pytest.approx(whole[2] / whole[1] * 0.75 / 0.5)


def test_a_large_outbreak_sums_to_n():
    rows = ObservedChains(10**5, 0.3, 1).sampler(1, tuple(range(1, 200))).samples(1, 4)[0]
    assert (rows[:, 1:] @ np.arange(1, 199)).tolist() == [10**5] * 4


@pytest.mark.parametrize(
    ("R", "k", "message"),
    [(1.2, 1, "at most 1.*have ended"), (-1, 1, "R must"), (0.5, 0, "k must")],
)
def test_bad_input(R, k, message):
    with pytest.raises(ValueError, match=message):
        Chains(10, R, k)
