import math

import networkx as nx
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from padic import Achlioptas, Hyperbolic, Overdispersed
from padic.models.graphs import graph_sampler
from padic.models.hyperbolic import half_sinh_squared
from tests import oracles

CASES = [
    *((Achlioptas(20, 16, rule), 9) for rule in ("sum", "product", "bohman-frieze")),
    (Achlioptas(5, 5, "product"), 3),
    (Hyperbolic(60, -7.6, 10, 0.2), 0.1),
    (Hyperbolic(60, -7.0, 1, 0.25), 0.15),
    (Hyperbolic(60, 0, 0.6, 1), 0.8),
    (Hyperbolic(4, -2, 0.1, 1), 0.7),
    (Overdispersed(50, 2, 0.3), 0.8),
    (Overdispersed(8, 3, 0.1), 1),
    (Overdispersed(50, 1.5, 20), 1),
]


def literal(model, rng):
    return getattr(oracles, type(model).__name__.lower())(**model.parameters, rng=rng)


@pytest.mark.parametrize(("model", "lower"), CASES, ids=str)
def test_points_sweeps_and_graphs_agree_with_the_literal_model(model, lower):
    rng = np.random.default_rng(1)
    swept = model.sweep([model.density, lower], 20_000, seed=1)
    for each, ours in zip([model, model.at(lower)], swept, strict=True):
        graphs = [literal(each, rng) for _ in range(1500)]
        theirs = [oracles.sizes(graph, 3) for graph in graphs]
        assert oracles.same_law(ours, theirs) > 1e-4
        assert oracles.same_law(each.largest_components(20_000, seed=2), theirs) > 1e-4
        degrees = [graph.sum(axis=0) for graph in graphs]
        counted = graph_sampler(each, None, 1, (1,)).draw(3, range(10_000))[0, :, 1:3]
        assert oracles.same_law(counted, [(d.sum() / 2, d @ d) for d in degrees]) > 1e-4


@given(st.sampled_from(CASES), st.integers(0, 2**32))
def test_a_graph_is_the_first_realization(case, seed):
    model = case[0]
    graph = model.graph(seed)
    assert list(graph) == list(range(model.n)) and nx.number_of_selfloops(graph) == 0
    expected = oracles.sizes(nx.to_scipy_sparse_array(graph), 4)
    assert model.largest_components(1, k=4, seed=seed)[0].tolist() == expected


@pytest.mark.parametrize(
    "model", [Achlioptas(1, 0), Hyperbolic(1, 1, 1, 1), Overdispersed(1, 2, 1)]
)
def test_one_vertex(model):
    assert model.largest_components(2, k=2).tolist() == [[1, 0], [1, 0]]
    assert model.graph().number_of_edges() == 0


def test_achlioptas_can_fill_the_graph():
    assert Achlioptas(30, 435, "sum").graph(seed=1).number_of_edges() == 435


def test_overdispersed_degrees_are_negative_binomial():
    degrees = [d for _, d in Overdispersed(100_000, 1.4, 0.5).graph(seed=1).degree]
    law = stats.nbinom(0.5, 0.5 / 1.9).rvs(100_000, random_state=1)
    assert oracles.same_law(np.c_[degrees], np.c_[law]) > 1e-4


@pytest.mark.parametrize(
    ("n", "weight", "k"), [(136, 128, 0.02), (8, 3, 0.1), (2, 3, 1), (60, 2, 9)]
)
def test_overdispersed_knows_the_mean_degree_of_its_graphs(n, weight, k):
    rng, model = np.random.default_rng(1), Overdispersed(n, weight, k)
    degrees = [oracles.overdispersed(n, weight, k, rng).sum() / n for _ in range(1500)]
    assert model.degree_at(weight) == pytest.approx(np.mean(degrees), abs=4 * stats.sem(degrees))
    assert model.densities_at([model.degree_at(weight)])[0] == pytest.approx(weight, rel=0.01)


def test_the_hyperbolic_distance_does_not_cancel():
    call = numba.njit(lambda *given: half_sinh_squared(*given))
    found = call(math.exp(20), math.exp(20), math.sinh(20) ** 2, 1e-8 / (2 * math.pi))
    assert 2 * math.asinh(found**0.5) == pytest.approx(2.048427302, abs=1e-9)


@pytest.mark.parametrize(("radius", "alpha"), [(0.5, 10), (4, 1), (20, 0.8), (20, 100)])
def test_large_hyperbolic_graphs_have_the_mean_degree_of_the_quadrature(radius, alpha):
    shape = Hyperbolic(100_000, radius - 2 * math.log(100_000), alpha, 0)
    model = shape.at(shape.densities_at([2])[0])
    edges = graph_sampler(model, None, 1, (1,)).draw(1, range(3))[0, :, 1]
    assert edges.mean() / 50_000 == pytest.approx(model.degree_at(model.D), rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Achlioptas(5, 3, "max"), "'sum', 'product', 'bohman-frieze'"),
        (lambda: Achlioptas(5, 11), "only 10 pairs"),
        (lambda: Achlioptas(5, 1.5), "whole number"),
        (lambda: Achlioptas(10**6, 10**10).largest_components(1), "limit for Achlioptas"),
        (lambda: Hyperbolic(136, -10, 1, 0.1), "radius.*C must be above -9.825"),
        (lambda: Hyperbolic(136, 0, 0, 0.1), "alpha must be above 0"),
        (lambda: Hyperbolic(136, 0, 1, 2), "fraction of the radius"),
        (lambda: Hyperbolic(10**6, -27, 1, 1).largest_components(1), "limit for Hyperbolic"),
        (lambda: Overdispersed(9, 1, 0), "dispersion must be"),
        (lambda: Overdispersed(9, -1, 1), "mean_degree must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
