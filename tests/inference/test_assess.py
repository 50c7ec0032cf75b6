import json
import math
import pickle
import re
import warnings
from dataclasses import replace
from io import StringIO

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from padic import (
    ER,
    NULLS,
    PARG,
    Chains,
    ChanceTest,
    HierarchyTest,
    Observation,
    UnclearFile,
    assess,
    datasets,
    find_groups,
    fit,
    fit_chains,
    read_network,
    similarity,
)
from tests import oracles
from tests.budgets import small_budgets
from tests.inference.calibration import edge_list, graphs, holds_level, p_values, with_linked

LADDER = ["equal mixing", "unequal mixing", "fully traced chains", "partly seen chains"]
ORDINARY = "These clusters could be chance: ordinary chains of transmission give such sizes."


def within_level(data, **options):
    return holds_level(p_values(data, **options))


def check_rewirings(data):
    """The p-values hold their level, and this check would notice if they were halved."""
    found = p_values(data)
    assert holds_level(found) and not holds_level(found / 2)


@pytest.fixture(scope="module")
def hong_kong():
    return assess(datasets.observation("hong-kong"), seed=1)


@pytest.mark.parametrize(("rate", "cut", "sampled"), [(0.3, 0, 1), (2, 5, 0.4)])
def test_chains_with_mutations_are_chance(rate, cut, sampled):
    rng, graphs = np.random.default_rng(1), []
    for _ in range(40):
        distances = oracles.snp_distances(50, 0.8, 0.5, rate, sampled, rng)
        graphs.append(read_network(pd.DataFrame(distances), max_distance=cut))
    assert holds_level(p_values(graphs))


def test_hong_kong_is_chains_and_not_mixing(hong_kong):
    assert [test.name for test in hong_kong.tests] == LADDER
    assert [test.ruled_out for test in hong_kong.tests] == [True, True, False, False]
    assert hong_kong.p_value == max(test.p_value for test in hong_kong.tests)
    assert hong_kong.outcome == "chance" and hong_kong.verdict.startswith(ORDINARY)
    assert "R = 0.74 (0.57 to 0.98)" in hong_kong.verdict and "k = 0.33" in hong_kong.verdict
    assert json.loads(json.dumps(hong_kong.parameters))["verdict"] == hong_kong.verdict
    assert pickle.loads(pickle.dumps(hong_kong)).verdict == hong_kong.verdict


def test_the_verdict_has_one_p_value_and_no_model_name(hong_kong):
    assert hong_kong.verdict.count("p-value") == 1
    assert not re.search(r"\b(ER|PARG|Overdispersed|null)\b", hong_kong.verdict)


def test_the_power_is_that_at_the_datas_own_size_and_density(hong_kong):
    [(model, power, if_traced)] = hong_kong.power
    clusters = (model.largest_components(500, k=266, seed=1) > 0).sum(axis=1)
    assert model.n == 266 and clusters.mean() == pytest.approx(68, rel=0.1)
    assert 0 < power.value <= if_traced.value and "of the time" not in hong_kong.verdict
    assert "sizes seldom show groups" in hong_kong.verdict


@pytest.mark.parametrize(
    ("found", "opening"),
    [
        ((0.5, 0.5, 0.5, 0.5), ORDINARY),
        ((0.5, 0.5, 0.01, 0.5), "These clusters could be chance: random links give such sizes."),
        ((0.01, 0.01, 0.01, 0.0502), "These clusters could be chance, though it is a close call"),
        ((0.01, 0.01, 0.01, 0.05), "These clusters are more than chance, though it is a close"),
        ((0.01, 0.01, 0.01, 0.01), "These clusters are more than chance: no ordinary"),
    ],
)
def test_the_words_follow_the_fields(hong_kong, found, opening):
    tests = tuple(map(ChanceTest, LADDER, found, strict=True))
    text = replace(hong_kong, tests=tests).verdict
    assert text.startswith(opening) and f"The p-value is {max(found)}:" in text
    assert ("R = " in text) == (max(found[2:]) > 0.05)


@pytest.mark.parametrize("case", ["mers", "tianjin", "tianjin-traced"])
def test_real_outbreaks_could_be_chance(case):
    assert assess(datasets.observation(case), seed=1).finding == ORDINARY


def test_a_school_is_more_than_chance_and_its_rewiring_is_not(sources):
    school = datasets.network("school")
    result = assess(school, seed=1)
    assert result.p_value == 0.001 and result.finding.endswith("its members fall into groups.")
    assert result.outcome == "groups" and "prove no cause" in result.verdict
    assert result.groups.partitions == find_groups(school, seed=1).partitions
    nx.double_edge_swap(school, 30_000, 10**6, seed=1)
    assert assess(school, seed=1).outcome == "chance"


@pytest.mark.parametrize("singles", [0, 30])
def test_seventy_households_are_no_chance(singles):
    sizes = [4] * 70 + [1] * singles
    stars = nx.disjoint_union_all(nx.star_graph(size - 1) for size in sizes)
    cliques = nx.disjoint_union_all(map(nx.complete_graph, sizes))
    assert all(assess(seen, seed=1).p_value < 0.002 for seen in (sizes, stars, cliques))
    assert ("every cluster of 2 or more" in assess(sizes, seed=1).verdict) == (not singles)
    if singles:  # Leaving out one single case changes nothing.
        assert assess(Observation(310, sizes[:-1]), seed=1).tests == assess(sizes, seed=1).tests


def test_every_listed_size_counts():
    assert assess(Observation(310, [4] * 70), seed=1).p_value < 0.002


@pytest.mark.parametrize("smallest", [1, 2])
def test_false_alarms_on_literal_chains(smallest):
    rng = np.random.default_rng(1)
    for setting in (
        {"R": 0.8, "k": 0.3},
        {"R": 0.8, "k": math.inf},
        {"R": 0.95, "k": 0.1, "found": 0.25},
        {"R": 0.95, "k": math.inf, "generations": 3},
    ):
        data = [oracles.outbreak(50, rng=rng, smallest=smallest, **setting) for _ in range(100)]
        assert within_level(data), setting


def test_false_alarms_on_random_edge_lists():
    rng = np.random.default_rng(1)
    for degree in (0.6, 1.5):
        drawn = with_linked(
            50, lambda n, d=degree: oracles.coin_flips(oracles.er_chances(n, d / n), rng)
        )
        assert within_level([edge_list(next(drawn)) for _ in range(150)])


def test_false_alarms_on_hubs():
    """Against equally likely rewirings alone, over half of these are called more than chance."""
    rng = np.random.default_rng(1)
    check_rewirings([oracles.overdispersed(200, 10, 0.3, rng) for _ in range(200)])


def test_no_power_is_claimed_among_hubs():
    verdict = assess(nx.barabasi_albert_graph(60, 3, seed=1), seed=1).verdict
    assert "only strong groups can show" in verdict and "%" not in verdict


def test_the_four_cycles_of_hubs_mask_no_triangles():
    """Holme and Kim's graph closes triangles, yet has fewer 4-cycles than its rewirings."""
    result = assess(nx.powerlaw_cluster_graph(2000, 5, 0.3, seed=1), seed=1)
    cycles, triangles = result.rewired.cycles, result.rewired.triangles
    assert cycles.seen < cycles.expected.value and triangles.seen > triangles.expected.value
    assert result.p_value < 0.01 and "members: 3,941, against" in result.verdict
    assert "friends of friends" in result.verdict and "fall into groups" not in result.finding
    assert assess(nx.barabasi_albert_graph(2000, 5, seed=1), seed=1).outcome == "chance"


@pytest.mark.parametrize("groups, inside", [(2, 0.9), (4, 0.7)])
def test_hubs_hide_no_groups(groups, inside):
    rng = np.random.default_rng(1)
    drawn = [oracles.groups_with_hubs(1000, groups, inside, 2.1, 10, rng) for _ in range(4)]
    results = [assess(matrix, seed=1) for matrix in drawn]
    assert {(result.outcome, result.close) for result in results} == {("groups", False)}
    hidden = next(result for result in results if result.rewired.p_value > 0.05)
    assert hidden.p_value_is_bound and "p-value is below 0.001" in hidden.verdict
    assert HierarchyTest(hidden.seen, seed=1).p_value(hidden.seen) == 0.001
    mixed = [oracles.groups_with_hubs(1000, groups, 1 / groups, 2.1, 10, rng) for _ in range(8)]
    assert not any(assess(matrix, seed=1).groups for matrix in mixed)


def test_the_internet_has_groups_and_its_rewiring_has_none(shared):
    graph = read_network(shared / "inputs" / "published" / "as20graph.txt")
    assert assess(graph, seed=1).outcome == "groups"
    nx.double_edge_swap(graph, 50_000, 10**6, seed=1)
    assert assess(graph, seed=1).outcome == "chance"


@pytest.mark.parametrize(
    "within, exponent",
    [(0, math.inf), (0.03, math.inf), (0.15, math.inf), (0.2, math.inf), (0, 2.5)],
)
def test_false_alarms_on_two_sides(within, exponent):
    """By their 4-cycles alone, from half to nearly all of the plain ones are more than chance."""
    rng = np.random.default_rng(1)
    check_rewirings([oracles.two_sided(80, 120, 8, rng, within, exponent) for _ in range(200)])


@pytest.mark.parametrize("order", [1, -1])
def test_dense_sides_are_no_groups_in_either_order(order):
    for seed in range(10):
        drawn, graph = nx.bipartite.random_graph(10, 300, 0.9, seed), nx.Graph()
        graph.add_nodes_from(list(drawn)[::order])
        graph.add_edges_from(drawn.edges)
        assert assess(graph, seed=1).finding.endswith("no more triangles than random links give.")
        graph.add_edges_from(
            nx.complete_graph("abcd").edges
        )  # A true group gives the sides no way in.
        found = find_groups(graph, seed=1)
        assert found.partitions == (dict.fromkeys("abcd", 1),)


def test_groups_across_two_sides_are_noticed():
    chances = np.kron(np.eye(4) * 0.14 + 0.005, [[0, 1], [1, 0]])
    result = assess(nx.stochastic_block_model([25] * 8, chances, seed=1), seed=1)
    assert result.outcome == "groups" and result.p_value_is_bound


@pytest.mark.parametrize("measurements, either_sign", [(5, True), (8, False), (40, False)])
def test_false_alarms_on_correlations_of_noise(measurements, either_sign):
    """All beat their rewirings, and with few measurements they have groups too."""
    rng = np.random.default_rng(1)
    drawn = (oracles.correlations(60, measurements, rng) for _ in range(60))
    networks = [oracles.strongest_pairs(matrix, 8, either_sign) for matrix in drawn]
    assert within_level(networks)
    assert bool(find_groups(networks[0], seed=1)) == (measurements < 40)


def test_correlated_groups_are_noticed_from_their_matrix():
    matrix = oracles.correlations(100, 40, np.random.default_rng(1), groups=4, strength=0.4)
    names = [f"g{i}" for i in range(100)]
    result = assess(read_network(pd.DataFrame(matrix, names, names), threshold=0.4), seed=1)
    assert result.tests == (("noise", 0.01),) and result.groups.parameters["groups"][-1] == 4
    assert "taken as similarities" in result.verdict and result.power == ()


def test_real_correlations_have_groups(sources):
    assert assess(datasets.gene_network(0.43), seed=1).outcome == "groups"


def test_a_list_of_infections_with_stray_links_is_asked_about():
    rng = np.random.default_rng(1)
    for share in (0.03, 0.08):
        rows = oracles.infections_with_strays(300, 0.95, 0.5, share, rng)
        rows += [(rows[0][0], case) for _, case in rows[1:12] if rows[0][0] != _]  # Surely cycles.
        table = pd.DataFrame(rows, columns=["source", "target"])
        with pytest.raises(UnclearFile, match="(?s)What does a link mean.*edge_kind='infections'"):
            read_network(table)
        told = Observation.from_graph(read_network(table, edge_kind="infections"))
        assert told == Observation.from_graph(nx.DiGraph(rows)) and told.evidence == "all sizes"
        assert Observation.from_graph(read_network(table, edge_kind="contacts")).has_cycles


@pytest.mark.parametrize("smallest", [3, 5])
def test_false_alarms_on_registers_of_large_outbreaks(smallest):
    rng = np.random.default_rng(1)
    for setting in ({"k": 0.3}, {"k": math.inf}, {"k": math.inf, "generations": 3}):
        data = [
            oracles.outbreak(100, 0.8, rng=rng, smallest=smallest, **setting) for _ in range(80)
        ]
        assert within_level(data, smallest=smallest), setting
    result = assess(data[0], smallest=smallest, seed=1)
    assert result.chains.smallest == smallest and f"of {smallest} or more" in result.verdict
    assert HierarchyTest(result.seen, seed=1).p_value(data[0]) == result.p_value
    assert assess([10] * 10, smallest=smallest, seed=1).outcome == "structure"


@small_budgets()
def test_a_verdict_on_a_list_without_small_clusters_says_what_it_assumed():
    assert "If small ones were left out" in assess([4] * 5, seed=1).verdict


@pytest.mark.parametrize(
    "seen, message", [([5, 4], "4 is listed, under smallest=5"), (Observation(30, [9, 7]), "every")]
)
def test_a_smallest_size_that_the_data_contradict(seen, message):
    with pytest.raises(ValueError, match=message):
        assess(seen, smallest=5)


@settings(max_examples=40)
@given(st.integers(20, 80), st.sampled_from([0, 0.3, 0.6, 0.9]), st.integers(0, 999))
def test_each_sentence_about_counts_is_true(n, rewired, seed):
    graph = nx.disjoint_union_all(
        nx.watts_strogatz_graph(n, 2 + 2 * part, rewired, seed) for part in range(1 + seed % 2)
    )
    graph.add_edges_from([(0, 5), (1, 9), (3, 12)])
    result = assess(graph, seed=1)
    claims = {"more triangles": "triangles", "more short": "cycles", "more big": "outside"}
    for words, name in claims.items():
        seen, expected = getattr(result.rewired, name)
        if f"no {words}" in result.finding:
            assert seen <= expected.value
        elif words in result.finding:
            assert seen > expected.value
    assert not re.search("shuffl|prime|label|times as many", result.verdict)


@small_budgets()
def test_a_forest_is_transmission_whatever_its_headings():
    forest = Chains(50, 0.8, 0.5).graph(seed=1)
    rows = "".join(f"p{u},p{v}\n" for u, v in forest.edges)
    read = read_network(StringIO("from,to\n" + rows), nodes=50)
    sizes = [len(part) for part in nx.connected_components(forest)]
    assert assess(read, seed=1).tests == assess(sizes, seed=1).tests


@small_budgets()
def test_a_stray_link_does_not_make_an_outbreak_a_hierarchy():
    forest = Chains(136, 0.8, math.inf).graph(seed=1)
    hub = max(forest, key=forest.degree)
    forest.add_edge(*list(forest[hub])[:2])
    assert [test.name for test in assess(forest, seed=1).tests] == LADDER


def test_a_close_call_gets_more_draws():
    results = [assess(m, seed=1) for m in graphs(oracles.er_chances(60, 4 / 60), 60, seed=1)]
    close = [result for result in results if result.close]
    assert close and all(r.rewired.draws == 5 * 1999 and "close call" in r.finding for r in close)
    assert min(result.rewired.draws for result in results) == 99


def test_a_graph_past_twenty_thousand_vertices():
    result = assess(PARG("6000.5_60013", 3 / 30_000).graph(seed=1), seed=1)
    assert result.outcome != "chance" and result.rewired.cycles.seen > 1000


@pytest.mark.parametrize(
    "seen",
    [
        nx.empty_graph(40),
        nx.star_graph(9),
        nx.complete_graph(9),
        nx.complete_multipartite_graph(1, 1, 6),
        [1],
        Observation(500, [500]),
        Observation(90, [1, 1]),
    ],
)
def test_no_information_cannot_tell(seen):
    result = assess(seen)
    assert (result.p_value, result.outcome, result.tests) == (1, "untestable", ())
    assert "cannot tell" in result.verdict and "cannot tell" in repr(result)


@pytest.mark.parametrize("seen", [[2, 1], [2, 2], nx.cycle_graph(4)])
@small_budgets()
def test_the_smallest_data(seen):
    assert "could be chance" in assess(seen, seed=1).verdict


@given(
    st.integers(2, 9), st.integers(2, 9), st.integers(8, 40), st.integers(0, 2), st.integers(0, 99)
)
def test_no_small_graph_of_two_sides_stands_out(left, right, edges, strays, seed):
    graph = nx.bipartite.gnmk_random_graph(left, right, edges, seed)
    graph.add_edges_from((v, v + 1) for v in range(strays))
    seen = Observation.from_graph(graph)
    assume(seen.has_cycles)
    with warnings.catch_warnings(action="error"):
        tests = HierarchyTest(seen, simulations=19, seed=1).run(seen).tests
    assert all(0 < test.p_value <= 1 and test.name in {x.name for x in NULLS} for test in tests)
    if nx.is_bipartite(graph):
        assert not any(test.ruled_out for test in tests)


def test_a_huge_job_says_what_it_would_cost():
    with pytest.raises(ValueError, match=r"roughly [\d,]+ minutes.*force=True"):
        assess(Observation(10**8, [5000, 4000]))


def test_the_table_is_instant_and_starts_no_comparison(hong_kong, monkeypatch):
    monkeypatch.setattr("padic.inference.assess.compare", None)
    table = hong_kong.to_frame()
    assert list(table["explanation"]) == LADDER and set(table["outcome"]) == {"chance"}


@small_budgets()
def test_real_data_from_the_file_to_the_verdict(sources, tmp_path):
    school = assess(read_network(datasets.networks.fetch("school")), seed=1)
    assert school.outcome == "groups" and len(school.groups.vertices) == 236
    for case, R in (("hong-kong", "0.74"), ("tianjin-traced", "0.70")):
        sizes = datasets.observation(case).sizes
        clusters = [f"cluster {i}" for i, size in enumerate(sizes) for _ in range(size)]
        pd.DataFrame({"cluster": clusters}).to_csv(tmp_path / "cases.csv", index_label="case")
        result = assess(read_network(tmp_path / "cases.csv"), seed=1)
        assert result.finding == ORDINARY and f"R = {R} " in result.verdict


def test_one_hospitals_cases_with_their_infectors_are_only_fragments():
    outbreak = Chains(2000, R=0.9, k=0.5).graph(seed=1)
    infector = {case: parent for parent, case in nx.dfs_edges(outbreak)}

    def line_list(cases):
        rows = "".join(f"{v + 1000},{infector[v] + 1000 if v in infector else ''}\n" for v in cases)
        return read_network(StringIO("id,infector\n" + rows))

    result = assess(sample := line_list(range(0, 2000, 10)), seed=1)
    assert "only fragments" in result.finding and result.outcome == "untestable"
    assert result.chains is None and HierarchyTest(sample, null=ER).p_value(sample) == 1
    few, drawn = result.seen.largest(3), Chains(200, 0.5, 1).largest_components(9)
    for fitting in (fit_chains, lambda x: fit(x, ER), lambda x: similarity(drawn, x)):
        for seen in (sample, few):
            with pytest.raises(ValueError, match="only fragments.*a row for each infector"):
                fitting(seen)
    with pytest.raises(ValueError, match="only fragments"):
        result.compare()
    assert not Observation.from_graph(line_list(outbreak)).fragments
    assert not Observation.from_graph(line_list(infector)).fragments  # A list of pairs.
