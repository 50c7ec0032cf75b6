"""Weights count by their order, where they add something, and go wherever the graph goes."""

import math

import networkx as nx
import numpy as np
import pytest

import padic
from padic import assess, export, find_groups, fit_groups, plots
from tests.groups.planted import agreement, planted, weighings, with_weights, without_groups


@pytest.fixture
def complete():
    """Everyone meets everyone, but longest within one of three teams."""
    rng = np.random.default_rng(1)
    graph = with_weights(nx.complete_graph(45), lambda u, v: rng.lognormal(2.5 * (u % 3 == v % 3)))
    nx.set_node_attributes(graph, {v: v % 3 for v in graph}, "team")
    nx.set_edge_attributes(graph, "ward", "place")
    return graph


def test_a_complete_graph_can_have_groups(complete):
    found = find_groups(complete, seed=1)
    assert found.compare("team").to_numpy().tolist() == [[1]] and "were used" in repr(found)
    result = assess(complete, seed=1)
    assert result.outcome == "groups" and result.p_value_is_bound and "were used" in result.verdict
    assert not find_groups(complete, weight=None)
    assert assess(complete, weight=None).outcome == "untestable"
    noise = assess(weighings(complete, np.random.default_rng(1))["random"], seed=1)
    assert noise.outcome == "chance" and "its weights show no groups" in noise.finding


@pytest.mark.parametrize("unit", [lambda x: 3600 * x, math.log1p, lambda x: f"{x:.12f}"])
def test_only_the_order_counts(complete, unit):
    other = with_weights(complete, lambda u, v: unit(complete[u][v]["weight"]))
    first, again = find_groups(complete, seed=1), find_groups(other, seed=1)
    assert (first.partitions, first.bits) == (again.partitions, again.bits)


def test_any_attribute_a_matrix_or_repeated_edges_may_hold_them(complete):
    seconds = nx.Graph((u, v, {"seconds": x}) for u, v, x in complete.edges(data="weight"))
    halves = nx.MultiGraph()
    halves.add_weighted_edges_from(2 * [(u, v, x / 2) for u, v, x in complete.edges(data="weight")])
    bits = find_groups(complete, seed=1).bits
    assert find_groups(seconds, weight="seconds", seed=1).bits == bits
    assert find_groups(nx.to_scipy_sparse_array(complete), seed=1).bits == bits
    assert find_groups(halves, seed=1).bits == bits


def test_equal_weights_give_the_result_of_none():
    graph = nx.ring_of_cliques(5, 7)
    same, none = (
        find_groups(with_weights(graph, lambda u, v: 20), seed=1),
        find_groups(graph, seed=1),
    )
    assert (repr(same), same.partitions, same.weights) == (repr(none), none.partitions, "none")


def test_weights_that_are_noise_are_left_aside_at_no_cost():
    costs, uses, rng = [], [], np.random.default_rng(1)
    for seed in range(20):
        matrix, [_, truth] = planted((3, 4), 25, 7, 10, seed)
        graph = nx.k_core(nx.from_scipy_sparse_array(matrix), 1)
        runs = [find_groups(x, seed=1) for x in [*weighings(graph, rng).values()][:2]]
        plain, noisy = (agreement({v: truth[v] for v in graph}, run.partitions) for run in runs)
        costs.append(plain - noisy)
        uses.append(runs[1].weights)
    assert np.mean(costs) <= 0.02 and uses.count("left aside") >= 19


@pytest.mark.parametrize("n", [30, 200])
def test_no_groups_where_the_weights_hold_none(n):
    rng = np.random.default_rng(1)
    graphs = (graph for seed in range(4) for graph in without_groups(n, seed).values())
    found = [find_groups(x, seed=1) for graph in graphs for x in weighings(graph, rng).values()]
    assert np.mean(list(map(bool, found))) <= 0.01


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "long", [1, 2]])
@pytest.mark.parametrize("call", [find_groups, assess, lambda x, **k: fit_groups(x, "team", **k)])
def test_a_bad_weight_names_its_link_and_the_way_out(complete, bad, call):
    complete[3][7]["weight"] = bad
    with pytest.raises(ValueError, match="between 3 and 7 has the weight .*weight=None"):
        call(complete)
    call(complete, weight=None)


def test_a_link_with_no_weight_ranks_in_the_middle_and_a_correlation_by_its_size():
    graph = nx.Graph([(0, 1, {"weight": -0.9}), (1, 2), (2, 3, {"weight": 0.5})])
    graph.graph["edge_kind"] = "correlations"
    assert padic.Network.of(graph).ranks.tolist() == [0.75, 0.5, 0.25]


def test_distances_and_unknown_names_are_no_weights(complete):
    far = nx.Graph((u, v, {"distance": x}) for u, v, x in complete.edges(data="weight"))
    assert find_groups(far).weights == "none"
    with pytest.raises(ValueError, match="'distance' is no weight"):
        find_groups(far, weight="distance")
    with pytest.raises(ValueError, match="no attribute 'hours'.*'distance'"):
        find_groups(far, weight="hours")
    complete.graph["edge_kind"] = "distances"
    assert fit_groups(complete, "team", permutations=19).weights == "none"


def test_a_look_alike_keeps_each_groups_weights():
    graph = nx.les_miserables_graph()
    found = find_groups(graph, seed=1)
    other = found.graph(seed=1)
    for members in [graph, *nx.utils.groups(found.partitions[-1]).values()]:
        own, new = (
            sorted(x for *_, x in g.subgraph(members).edges(data="weight")) for g in (graph, other)
        )
        assert own == new
    assert other.edges != graph.edges


@pytest.mark.parametrize("analyse", [find_groups, padic.decompose])
def test_graphml_keeps_every_attribute(complete, analyse, tmp_path):
    again = nx.read_graphml(export(analyse(complete), tmp_path / "a.graphml"), int)
    assert again.adj == complete.adj and again.nodes[4]["team"] == 1


def test_the_matrix_is_darker_for_heavier_links(complete):
    ax = plots.figure()[1]
    plots.matrix(ax, find_groups(complete, seed=1))
    shades = ax.images[0].get_array()
    assert shades[:15, :15].mean() > 1.3 * shades[:15, 15:].mean()
