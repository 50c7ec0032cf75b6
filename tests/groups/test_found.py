import itertools
import math
import pickle
from collections import Counter
from io import StringIO
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy

import padic
from padic import PARG, datasets, export, find_groups, plots
from padic.groups import cuts
from padic.groups.dendrogram import nest
from padic.groups.flattening import flatten
from padic.groups.louvain import Weighted, renumber
from padic.groups.pooling import pooled
from padic.plots.style import png
from tests import oracles
from tests.groups.planted import agreement, complexes_matched, planted, with_weights, without_groups


def path_to_root(tree, node):
    return [] if node < 0 else [node, *path_to_root(tree, tree.parents[node])]


def lowest_common(tree, u, v):
    return max(set(path_to_root(tree, tree.leaves[u])) & set(path_to_root(tree, tree.leaves[v])))


def literal_score(graph, tree):
    """Pair by pair, for a graph on the vertices 0, 1, ... with none isolated."""
    degree = graph.degree(weight="weight")
    total, score = 2 * graph.size("weight"), 0
    for node in range(len(tree.parents)):
        members = [v for v in graph if node in path_to_root(tree, tree.leaves[v])]
        pairs = [p for p in itertools.combinations(members, 2) if lowest_common(tree, *p) == node]
        edges = graph.edge_subgraph(pairs).size("weight")
        means = np.array([degree[u] * degree[v] / total for u, v in pairs])
        share = sum(degree[v] for v in members) / total
        score += math.lgamma(edges + 1) + math.log(share / 2)
        score -= (edges + 1) * math.log(means.sum() + share)
        if edges:
            p = np.average(means * edges / means.sum(), weights=means)
            p = min(1, p / (1 + (p - edges / len(pairs)) ** 2 / 2))
            score += edges / p * (xlogy(1 - p, 1 - p) + p)
        if children := np.flatnonzero(tree.parents == node).tolist():
            sizes = [
                sum(c in path_to_root(tree, tree.leaves[v]) for v in members) for c in children
            ]
            n, k = len(members), len(children)
            ways = math.factorial(n) // math.prod(map(math.factorial, sizes))
            score -= math.log(ways * math.comb(n - 1, k - 1) * k * (k - 1) / math.factorial(k))
    return score


def rows_of(graph):
    edges = np.array([*graph.edges(data="weight", default=1)], float)
    return Weighted.of(edges[:, :2].T, edges[:, 2])


def check_score(graph, groups, **options):
    tree = nest(rows_of(graph), renumber(np.array(groups, np.int32)), **options)
    for each in (tree, flatten(tree)):
        assert each.score == pytest.approx(literal_score(graph, each), abs=1e-9)
    return tree


def caves(seed, weighted):
    graph = nx.relaxed_caveman_graph(5, 6, 0.1, seed=seed)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    graph = nx.convert_node_labels_to_integers(nx.k_core(graph, 1))
    rng = np.random.default_rng(seed)
    return with_weights(graph, lambda u, v: rng.uniform(0.1, 1.5)) if weighted else graph


def test_the_score_is_the_literal_one_on_all_small_graphs():
    rng = np.random.default_rng(1)
    for graph in nx.graph_atlas_g()[1:]:
        if not nx.number_of_isolates(graph):
            check_score(graph, rng.integers(3, size=len(graph)), fuse=False)
            check_score(graph, range(len(graph)), fuse=False, margin=-9.0)


@given(st.integers(0, 10**6), st.integers(1, 12), st.booleans())
def test_the_score_is_the_literal_one_after_pruning(seed, count, weighted):
    graph = caves(seed, weighted)
    groups = np.arange(len(graph)) * count // len(graph)
    assert check_score(graph, groups).score >= check_score(graph, groups, fuse=False).score - 1e-9


def flat(groups):
    parents = np.append(-1, np.zeros(groups.max() + 1, int))
    return SimpleNamespace(parents=parents, leaves=groups + 1)


@given(st.integers(0, 10**6), st.integers(3, 12), st.booleans())
def test_pooling_raises_the_literal_score_of_flat_groups(seed, count, weighted):
    graph = caves(seed, weighted)
    groups = renumber((np.arange(len(graph)) * count // len(graph)).astype(np.int32))
    if (fewer := pooled(rows_of(graph), groups)) is not None:
        assert literal_score(graph, flat(fewer)) > literal_score(graph, flat(groups)) - 1e-9


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(1, 6), st.floats(0.001, 0.05)), min_size=1)
)
def test_the_cuts_are_the_best_of_all_choices(spans):
    first, length, worth = map(np.array, zip(*spans, strict=True))
    stop = np.minimum(first + length, 6)

    def merit(chosen):
        stands = np.array([(first <= cut) & (cut < stop) for cut in chosen])
        shown = worth @ stands.any(axis=0) + cuts.AGAIN * (stands @ worth).sum()
        return shown - cuts.MIN_WORTH * len(chosen)

    every = [(*some, 5) for k in range(6) for some in itertools.combinations(range(5), k)]
    assert merit(cuts._best_cuts(first, stop, worth, 6)) == pytest.approx(max(map(merit, every)))


@pytest.fixture(scope="module")
def found():
    graph = PARG("3.4.20_23", p=0.05, ratio=12).graph(seed=1)
    nx.set_node_attributes(graph, {v: f"${v % 23}$" for v in graph}, "town")
    graph.add_node("=alone")
    return graph, find_groups(graph, seed=1)


def test_a_planted_parg_is_recovered_with_its_ratio(found):
    graph, groups = found
    for k, partition in enumerate(groups.partitions, 1):
        assert agreement({v: v % 23**k for v in partition}, [partition]) > 0.95
    assert len(groups.partitions) == 2 and groups.bits > 1000
    assert groups.ratio.serves and groups.ratio.low < 12 < groups.ratio.high
    assert groups.compare("town").loc["town", "level 1"] > 0.95


def test_the_labels_balls_are_the_groups(found):
    labels, partitions, prime = found[1].labels, found[1].partitions, found[1].prime
    assert len(set(labels.values())) == len(labels) and "=alone" not in labels
    for u, v in itertools.combinations(list(labels)[::3], 2):
        shared = sum(partition[u] == partition[v] for partition in partitions)
        assert oracles.valuation(labels[u] - labels[v], prime) == shared


def test_the_tables(found):
    graph, groups = found
    frame, table = groups.to_frame(), groups.table()
    assert list(frame) == ["level 1", "level 2", "confidence", "isolated", "town"]
    assert list(frame.index) == list(graph) and frame.isolated.sum() == 1
    assert frame.loc["=alone"].isna().sum() == 4 and frame.confidence.mean() > 0.95
    for group, row in table.iterrows():
        members = frame.index[frame[f"level {row.level:.0f}"].fillna(0) == group]
        assert (len(members), len(graph.subgraph(members).edges)) == (row["size"], row.links)
        above = frame.loc[members, "level 1"] if row.level == 2 else [0]
        assert set(above) == {row.parent}
    assert (table.bits > 10).all() and list(table.index) == [1, 2, 3, *range(1, 13)]
    assert len(groups.ratio.chances) == len(groups.levels) + 1
    assert table.members.iloc[0].split(", ") == [
        str(v) for v, g in groups.partitions[0].items() if g == 1
    ]


def test_a_vertex_between_two_groups_is_unsure():
    graph = nx.disjoint_union(nx.complete_graph(12), nx.complete_graph(12))
    graph.add_edges_from([("both", 0), ("both", 12)])
    sure = find_groups(graph, seed=1).to_frame().confidence
    assert sure["both"] == pytest.approx(0.5, abs=0.15) and sure.drop("both").min() > 0.99


def test_a_look_alike_keeps_degrees_and_each_groups_links(found):
    graph, groups = found
    other, place = groups.graph(seed=1), {v: i for i, v in enumerate(groups.vertices)}

    def by_node(graph):
        return Counter(lowest_common(groups.tree, place[u], place[v]) for u, v in graph.edges)

    assert dict(other.degree) == dict(graph.degree) and by_node(other) == by_node(graph)
    assert len(nx.intersection(other, graph).edges) < 0.5 * len(graph.edges)
    assert other.adj == groups.graph(seed=1).adj != groups.graph(seed=2).adj


def test_exports(found, tmp_path):
    graph, groups = found
    table = pd.read_csv(export(groups, tmp_path / "groups.csv"))
    assert table["level 2"].dropna().tolist() == list(groups.partitions[1].values())
    assert table.vertex.iloc[-1] == "'=alone" and set(table.seed) == {1}
    again = nx.read_graphml(export(groups, tmp_path / "groups.graphml"))
    assert len(again.edges) == len(graph.edges) and again.nodes["=alone"]["isolated"]
    assert all(again.nodes[str(v)]["level 1"] == g for v, g in groups.partitions[0].items())
    assert again.nodes["0"]["town"] == "$0$"
    newick = export(groups, tmp_path / "groups.nwk").read_text().split("[")[0]
    assert newick.count("(") == newick.count(")") == 16 and newick.count(",") == len(graph) - 1


def test_an_export_keeps_the_users_columns_of_the_same_name(tmp_path):
    graph = nx.barbell_graph(8, 0)
    graph.add_node(0, confidence="high", own_confidence="low")
    again = nx.read_graphml(export(find_groups(graph, seed=1), tmp_path / "g.graphml")).nodes["0"]
    assert (again["own_own_confidence"], again["own_confidence"]) == ("high", "low")
    assert again["confidence"] > 0.9


def test_results_follow_the_seed_alone(found):
    graph = planted((4, 4), 32, 7, 10, seed=1)[0]
    first = find_groups(graph, workers=1)
    again = pickle.loads(pickle.dumps(find_groups(graph, seed=first.seed, workers=3)))
    assert (first.partitions, first.bits) == (again.partitions, again.bits)


def test_pictures(found):
    fig, axes = plots.figure(3, 2)
    for row, groups in zip(axes, (found[1], find_groups(nx.path_graph(5))), strict=True):
        plots.treemap(row[0], groups, "town")
        plots.matrix(row[1], groups)
        plots.link_rates(row[2], groups)
    assert {text.get_text() for text in axes[0, 0].texts} == set(map(str, range(1, 13)))
    assert [text.get_text() for text in axes[0, 1].get_yticklabels()] == [*map(str, range(1, 13))]
    assert png(fig).startswith(b"\x89PNG")
    assert axes[0, 0].get_legend().get_texts()[0].get_text() == r"\$0\$"
    assert np.count_nonzero(axes[0, 1].images[0].get_array()) == 2 * len(found[0].edges)
    with pytest.raises(ValueError, match="no attribute 'ward'.*town"):
        plots.treemap(axes[0, 0], found[1], "ward")


@pytest.mark.parametrize("n", [30, 100, 600])
def test_no_groups_where_there_are_none(n):
    graphs = [graph for seed in range(8) for graph in without_groups(n, seed).values()]
    assert np.mean([bool(find_groups(graph, seed=1).partitions) for graph in graphs]) <= 0.01


def test_a_result_is_true_only_if_it_has_groups():
    assert find_groups(nx.ring_of_cliques(4, 8), seed=1)
    assert not find_groups(nx.complete_graph(30), seed=1)


@pytest.mark.parametrize("find", [find_groups, padic.decompose])
def test_two_labels_never_share_a_newick_name(find):
    graph = nx.relabel_nodes(nx.ring_of_cliques(4, 8), {0: "1"})
    with pytest.raises(ValueError, match="same label as text"):
        find(graph).to_newick()


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(3), nx.path_graph(2), nx.complete_graph(30), nx.star_graph(40)]
)
def test_the_plainest_graphs_have_no_groups(graph, tmp_path):
    groups = find_groups(graph, seed=1)
    assert (groups.partitions, groups.bits, groups.ratio) == ((), 0, None)
    assert "No groups" in repr(groups) and groups.table().empty
    assert len(groups.to_frame()) == len(graph) and groups.graph(1).adj == graph.adj
    assert len(set(groups.labels.values())) == len(groups.vertices)
    assert all(export(groups, tmp_path / f"g.{end}").exists() for end in ("csv", "graphml", "nwk"))


@pytest.mark.parametrize("graph", [nx.Graph(), [(1, 2)], np.ones((2, 2))])
def test_it_refuses_what_decompose_refuses(graph):
    with pytest.raises((TypeError, ValueError)) as theirs:
        padic.decompose(graph)
    with pytest.raises(theirs.type) as ours:
        find_groups(graph)
    assert str(ours.value) == str(theirs.value)


@pytest.mark.parametrize("text", ["id,infector\na,\nb,a\n", "person,venue\na,inn\nb,inn\n"])
def test_line_lists_and_memberships_cannot_show_groups(text):
    with pytest.raises(ValueError, match="whatever the groups.*fit_groups"):
        find_groups(padic.read_network(StringIO(text)))


@pytest.mark.parametrize(
    ("name", "weight", "goal"),
    [
        ("school", "weight", 0.99),
        ("high-school", "weight", 0.99),
        ("workplace", "weight", 0.87),
        ("school", None, 0.92),
        ("high-school", None, 0.99),
        ("workplace", None, 0.68),
        ("football", None, 0.87),
        ("email", None, 0.67),
    ],
)
def test_real_groups(sources, name, weight, goal):
    graph = datasets.network(name)
    truth = {v: x for v, x in graph.nodes(data="gt") if x != "Teachers" and graph.degree[v]}
    runs = [find_groups(graph, weight=weight, seed=seed) for seed in range(30)]
    assert np.mean([agreement(truth, run.partitions) for run in runs]) >= goal
    assert {run.weights for run in runs} == {"used" if weight else "none"}


def test_the_doctors_are_a_group_by_their_time_together(sources):
    ward = datasets.network("hospital")
    doctors = {v for v, role in ward.nodes(data="gt") if role == "MED"}
    for seed in range(5):
        groups = nx.utils.groups(find_groups(ward, seed=seed).partitions[0]).values()
        assert max(len(doctors & group) / len(doctors | group) for group in groups) > 0.6
    assert padic.assess(ward, seed=1).outcome == "groups"
    assert padic.assess(ward, weight=None, seed=1).outcome == "chance"


@pytest.mark.parametrize(("name", "count", "goal"), [("collins", 145, 0.70), ("krogan", 169, 0.47)])
def test_protein_complexes(sources, name, count, goal):
    graph, scores = datasets.network(name), []
    known = [c for c in (set(c) & set(graph) for c in datasets.complexes().values()) if len(c) > 2]
    for seed in range(3):
        found = find_groups(graph, seed=seed)
        matched, precision = complexes_matched(known, found.partitions)
        scores.append(2 / (count / matched + 1 / precision))
        assert max(Counter(found.partitions[-1].values()).values()) < 300
    assert len(known) == count and np.mean(scores) > goal


def test_overlapping_sets_get_recall_and_precision():
    found = find_groups(nx.ring_of_cliques(4, 8), seed=1)
    known = {
        "whole": [*range(8)],
        "most": [*range(2, 10)],
        "across": [7, 8, 16, 24],
        "few": [1, 99],
    }
    for given_as in (known, [set(map(str, members)) for members in known.values()]):
        assert found.compare(given_as)["any level"].tolist() == pytest.approx(
            [2 / 3, 1 / 4, 4 / 11]
        )
    with pytest.raises(ValueError, match="no known set has 3 members"):
        found.compare([{"x", "y", "z"}])
