import itertools
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from padic.modular import compare, count_modules, decompose


def counts(graph):
    tree = decompose(graph)
    kinds = tree.table()["kind"].tolist()
    return [*map(kinds.count, ("prime", "series", "parallel")), tree.membership()["module"].count()]


def test_the_rewirings_have_the_mean_of_all_graphs_with_those_degrees():
    graph = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (3, 5)])
    graph.add_node(6)
    degrees, every = [d for _, d in sorted(graph.degree)], []
    for edges in itertools.combinations(itertools.combinations(range(6), 2), 6):
        if np.bincount(np.ravel(edges), minlength=7).tolist() == degrees:
            every.append(counts(nx.compose(nx.empty_graph(7), nx.Graph(edges))))
    table = count_modules(graph, 999, seed=1)
    assert table["observed"].tolist() == counts(graph)
    assert (abs(table["rewired"] - np.mean(every, axis=0)) <= 4 * table["stderr"]).all()
    tail = (np.array(every) >= counts(graph)).mean(axis=0)
    assert (abs(table["p-value"] - tail) <= 4 * np.sqrt(tail * (1 - tail) / 999) + 0.001).all()


def test_planted_twins_are_noticed_on_any_workers():
    graph = nx.lexicographic_product(nx.gnm_random_graph(30, 60, seed=1), nx.path_graph(2))
    table = count_modules(graph, 19, seed=1, workers=1)
    assert table.loc["series modules", "p-value"] == 1 / 20
    with ThreadPoolExecutor(2) as executor:
        assert table.equals(count_modules(graph, 19, seed=1, executor=executor))


def test_a_graph_with_nothing_to_rewire_is_refused():
    with pytest.raises(ValueError, match="edges to rewire must be at least 2"):
        count_modules(nx.path_graph(2))


def test_kept_edges_are_matched_by_label():
    path = nx.path_graph("abcde")
    others = {
        "copy": nx.path_graph("edcba"),
        "other": nx.path_graph("dbcea"),
        "star": nx.star_graph(4),
    }
    table = compare(path, {name: [decompose(graph)] for name, graph in others.items()})
    medians = table.xs("median", axis=1, level=1)
    assert medians.loc["edges kept"].tolist() == pytest.approx([1, 0.25, np.nan], nan_ok=True)
    assert medians.loc["degree distance"].tolist() == pytest.approx([0, 0, 2 / 5])
