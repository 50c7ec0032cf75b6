from io import StringIO

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import ER, Observation, export, read_network
from padic.engine.random import derive
from padic.inference.observation import as_observation
from padic.inference.summary import Summary
from tests import oracles


def test_a_graph_and_its_matrix_give_one_observation():
    graph = nx.disjoint_union(nx.karate_club_graph(), nx.empty_graph(2))
    matrix = nx.to_scipy_sparse_array(graph, weight=None)
    for seen in (Observation.from_graph(graph), as_observation(matrix)):
        assert (seen.n, seen.sizes, seen.evidence) == (36, (34, 1, 1), "graph")
        assert seen.counts == oracles.counts(matrix)


def test_a_marked_graph_gives_its_sizes_and_says_why():
    graph = nx.Graph([(1, 2), (3, 4)], edge_kind="groups")
    seen = Observation.from_graph(graph)
    assert seen == as_observation([2, 2]) and "cliques by construction" in repr(seen)
    assert Observation.from_graph(graph, sizes_only=False).edges == 2


def test_an_observation_says_how_it_was_collected():
    forest = Observation.from_graph(nx.Graph(["ab", "bc", "de"]))
    assert (forest.edge_kind, forest.singles_counted) == ("infections", False)
    assert forest.labels == list("abcde") and forest.offspring is None
    club = Observation.from_graph(nx.disjoint_union(nx.karate_club_graph(), nx.empty_graph(1)))
    assert (club.edge_kind, club.singles_counted, club.has_cycles) == ("contacts", True, True)
    assert Observation(9, [4, 3]).singles_counted and not as_observation([4, 3]).singles_counted


def test_offspring_need_one_infector_for_each_case():
    def offspring(rows):
        return Observation.from_graph(read_network(StringIO(f"id,infector\n{rows}"))).offspring

    assert offspring("a,\nb,a\nc,a\nd,c\ne,\n") == (2, 0, 1, 0, 0)
    assert offspring("a,\nb,\nc,a\nc,b\n") is None
    assert offspring("a,b\nb,a\nc,\n") is None
    assert Observation.from_graph(nx.DiGraph(["ab", "ac", "cd"])).offspring == (2, 0, 1, 0)


def test_a_directed_graph_is_infections_if_nearly_every_case_has_one_infector():
    twice = Observation.from_graph(nx.DiGraph(["ab", "ac", "bd", "cd", "ef"]))
    assert (twice.edge_kind, twice.sizes, twice.offspring) == ("infections", (4, 2), None)
    follows = nx.gnm_random_graph(30, 90, seed=1, directed=True)
    for graph in (follows, nx.cycle_graph(9, nx.DiGraph), nx.DiGraph(["ab"], edge_kind="contacts")):
        with pytest.raises(ValueError, match="to_undirected.*'infections'"):
            Observation.from_graph(graph)
    follows.graph["edge_kind"] = "infections"
    assert Observation.from_graph(follows).evidence == "all sizes"


def test_who_infected_whom_survives_an_export(tmp_path):
    graph = read_network(StringIO("id,infector\nb,a\nc,a\nd,c\na,\n"))
    again = read_network(export(graph, tmp_path / "cases.graphml"))
    assert (
        again.adj == graph.adj
        and as_observation(again).offspring == as_observation(graph).offspring
    )


def test_a_line_list_of_format_1_is_still_one(shared):
    seen = as_observation(read_network(shared / "inputs" / "exported" / "line-list.graphml"))
    assert (seen.edge_kind, seen.evidence, seen.sizes) == ("infections", "all sizes", (3, 2, 1))


@pytest.mark.parametrize("table", [pd.DataFrame([[3, 2], [1, 1]]), np.ones((3, 3), int)])
def test_a_table_is_no_list_of_sizes(table):
    for call in (as_observation, lambda sizes: Observation(50, sizes)):
        with pytest.raises(TypeError, match="rows and columns is no list of sizes"):
            call(table)
    assert as_observation(pd.Series([3, 1])).sizes == (3, 1)


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_value_is_no_vertex(missing):
    graph = nx.Graph()
    graph.add_nodes_from([1.0, missing, "a"])
    with pytest.raises(ValueError, match="a missing value.*dropna"):
        as_observation(graph)


@given(st.lists(st.integers(1, 30), min_size=12, max_size=40), st.integers(9, 11))
def test_each_listed_size_is_in_the_summary(sizes, listed):
    seen = Observation(sum(sizes), sizes).largest(listed)
    summary = Summary.of(seen)
    assert summary.components(summary.row(seen)) == listed
    model = ER(seen.n, 1 / seen.n)
    rows = summary.sampler(model, np.array([model.p])).samples(derive(1), 5)[0]
    for row, drawn in zip(rows, model.largest_components(5, listed, seed=1), strict=True):
        assert row.tolist() == summary.row(Observation(seen.n, drawn[drawn > 0])).tolist()


def test_sizes_come_in_any_order_and_may_be_padded():
    assert Observation(9, [2, 4, 3, 0]) == Observation(9, (4, 3, 2))


@pytest.mark.parametrize(
    ("n", "sizes", "error"),
    [
        (5, [4, 2], ValueError),
        (5, [], ValueError),
        (5, [3, 0], ValueError),
        (5, [-1], ValueError),
        (5, [2.5], TypeError),
        (5, {2: 1, 1: 3}, TypeError),
        (5, 4, TypeError),
        (0, [0], ValueError),
    ],
)
def test_bad_sizes(n, sizes, error):
    with pytest.raises(error):
        Observation(n, sizes)
