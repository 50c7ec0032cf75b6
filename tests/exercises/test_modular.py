"""Worked solutions to the exercises of notebooks 14 and 15."""

import networkx as nx
import numpy as np
import pytest

import padic
from padic.datasets import branching, network
from padic.modular import ModularModel, compare, count_modules, fit_model, lookalikes


def test_14_1_one_new_edge_takes_a_twin_out_of_its_module():
    club = network("karate").copy()
    club.add_edge(15, 1)
    assert padic.decompose(club).table()["members"].tolist() == ["16, 19, 21, 23", "18, 22"]


def test_14_2_the_complement_swaps_series_and_parallel():
    tiny = nx.Graph(["ab", "ac", "bc", "cd", "de", "df", "dg"])
    assert str(padic.decompose(nx.complement(tiny))) == "prime(parallel(a,b),c,d,series(e,f,g))"


def test_14_3_characters_who_share_all_their_scenes_are_joined_twins():
    graph = nx.les_miserables_graph()
    table, counts = padic.decompose(graph).table(), count_modules(graph, seed=1)
    assert counts.loc["series modules", "observed"] == (table["kind"] == "series").sum()
    assert (
        counts.loc["series modules", "p-value"] < 0.05 < counts.loc["parallel modules", "p-value"]
    )


def test_15_1_the_depth_grows_like_log_n_at_gamma_1_and_like_n_at_3():
    n = np.array([100, 1000, 10_000])
    even, uneven = (
        np.array([branching(size, 2, gamma=gamma).tree(seed=1).statistics()["depth"] for size in n])
        for gamma in (1, 3)
    )
    assert (even < 5 * np.log(n)).all() and (uneven > n / 10).all()


def test_15_2_the_windmills_clustering_is_matched_by_copying_it():
    graph = nx.windmill_graph(6, 5)
    table = compare(graph, lookalikes(graph, fit_model(graph, seed=1).model, seed=1))
    drawn = table["ModularModel", "median"]
    assert drawn["clustering"] == pytest.approx(nx.average_clustering(graph))
    assert drawn["edges kept"] == 1


def test_15_3_series_nodes_of_many_children_give_clustering():
    model = ModularModel(
        200, root="prime", transitions={"prime": "series"}, exponents={"prime": 2, "series": -10}
    )
    assert np.median([model.tree(seed).average_clustering() for seed in range(20)]) > 0.5
