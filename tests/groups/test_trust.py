"""Small groups are found, and no group, level or confidence claims more than the graph holds."""

import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from padic import PARG, assess, find_groups
from padic.groups import linkage
from padic.groups.louvain import Weighted
from tests.groups.planted import planted


def groups_in(found):
    return [group for level in found.partitions for group in nx.utils.groups(level).values()]


def test_small_groups():
    assert groups_in(find_groups(nx.caveman_graph(2, 5), seed=1)) == [{*range(5)}, {*range(5, 10)}]
    club = nx.karate_club_graph()
    for weight in ("weight", None):
        assert all(find_groups(club, weight=weight, seed=seed) for seed in range(20))
        assert assess(club, weight=weight, seed=1).outcome == "groups"


@given(st.integers(0, 10**6), st.integers(2, 8), st.floats(0.3, 3))
def test_a_group_is_connected_and_links_more_than_its_degrees_predict(seed, count, degree):
    rest = nx.gnm_random_graph(200, int(100 * degree), seed)
    graph = nx.disjoint_union(nx.relaxed_caveman_graph(count, 9, 0.2, seed), rest)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    found = find_groups(graph, seed=seed)
    for group, rate in zip(groups_in_order(found), found.table()["rate"], strict=True):
        degrees = np.array([graph.degree[v] for v in group])
        expected = (degrees.sum() ** 2 - degrees @ degrees) / (4 * graph.size())
        assert len(group) >= 3 and nx.is_connected(graph.subgraph(group))
        assert 1 < rate == pytest.approx(graph.subgraph(group).size() / expected)
    for coarse, fine in zip(found.partitions, found.partitions[1:], strict=False):
        assert all(len({coarse[v] for v in own}) == 1 for own in nx.utils.groups(fine).values())


def groups_in_order(found):
    for level in map(nx.utils.groups, found.partitions):
        yield from (level[number] for number in range(1, len(level) + 1))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_background_is_in_no_group(seed):
    graph = nx.gnm_random_graph(1000, 2000, seed)
    graph.add_edges_from(nx.caveman_graph(20, 10).edges)
    graph.add_edges_from((v, -v) for v in range(1000, 1050))
    found = find_groups(graph, seed=1)
    [level], frame = found.partitions, found.to_frame()
    assert len({level[v] for v in range(200)}) == max(level.values()) == 20 and len(level) < 260
    assert f"fit no group: {len(found.vertices) - len(level):,}" in repr(found)
    assert frame["confidence"].notna().equals(frame["level 1"].notna())
    assert len(set(found.labels.values())) == len(found.vertices)


@pytest.mark.parametrize(("count", "size", "ratio"), [(40, 20, 200), (100, 10, 800)])
def test_a_flat_partition_gets_no_upper_level(count, size, ratio):
    graphs = (planted((count,), size, ratio, 8, seed)[0] for seed in range(40))
    assert np.mean([len(find_groups(graph, seed=1).levels) != 1 for graph in graphs]) <= 0.05


def test_a_flat_parg_is_not_rejected():
    model = PARG("60.15_61", p=8 / 900, ratio=442)
    runs = [find_groups(model.graph(seed), seed=1) for seed in range(20)]
    assert sum(len(run.levels) == 1 and run.ratio.serves for run in runs) >= 19


@pytest.mark.parametrize("shape", [((3, 3, 3), 40, 5, 15), ((2, 3, 3, 3), 24, 4, 16)])
def test_a_planted_hierarchy_has_its_number_of_levels_in_every_run(shape):
    graph, levels = planted(*shape, seed=1)
    assert {len(find_groups(graph, seed=seed).levels) for seed in range(10)} == {len(levels)}


def test_confidence_is_the_share_that_is_right_at_each_degree():
    frames = []
    for seed in range(30):
        matrix, [truth] = planted((5,), 160, 25, 4, seed)
        frame = find_groups(matrix, seed=1).to_frame()
        frame = frame.assign(truth=truth, degree=matrix.sum(axis=1).clip(max=4)).dropna()
        commonest = frame.groupby("level 1")["truth"].transform(lambda x: x.mode()[0])
        frames.append(frame.assign(right=frame["truth"] == commonest))
    every = pd.concat(frames)
    for _, like in every.groupby(["degree", pd.cut(every["confidence"], 4)], observed=True):
        error = 2 * stats.sem(like["right"]) if len(like) < 1000 else 0
        assert abs(like["right"].mean() - like["confidence"].mean()) <= 0.05 + error
    assert every.query("degree == 1")["confidence"].mean() < 0.9


@pytest.mark.parametrize("weight", ["weight", None])
def test_the_order_of_the_rows_has_no_effect(weight):
    graph = nx.les_miserables_graph()
    first, edges = find_groups(graph, weight=weight, seed=1), list(graph.edges(data=True))
    for seed in range(8):
        random.Random(seed).shuffle(edges)
        again = find_groups(nx.Graph([(v, u, own) for u, v, own in edges]), weight=weight, seed=1)
        assert (again.partitions, again.bits) == (first.partitions, first.bits)
        assert again.to_frame().sort_index().equals(first.to_frame().sort_index())


@pytest.mark.parametrize("hubs", [1, 2, 3])
def test_the_leaves_of_hubs_join_with_all_their_edges(hubs):
    graph = nx.complete_bipartite_graph(hubs, 500)
    children, crossing = linkage.average_linkage(
        Weighted.of(np.array(graph.edges).T, np.ones(graph.size()))
    )
    members = [{v} for v in graph]
    for (one, other), edges in zip(children[len(graph) :], crossing[len(graph) :], strict=True):
        assert edges == nx.cut_size(graph, members[one], members[other])
        members.append(members[one] | members[other])
    assert members[-1] == set(graph)
