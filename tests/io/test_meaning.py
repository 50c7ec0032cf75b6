"""What the reader takes a link to mean."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from padic import PARG, UnclearFile, export, read_network
from tests import oracles

pytestmark = pytest.mark.usefixtures("small_budgets")

NAMES = [f"g{i}" for i in range(12)]
MATRIX = pd.DataFrame(oracles.correlations(12, 20, np.random.default_rng(1)), NAMES, NAMES)
PAIRS = pd.DataFrame(
    [(a, b, MATRIX[a][b]) for a in NAMES for b in NAMES if a < b], columns=["from", "to", "value"]
)
STRONG = PAIRS[PAIRS["value"] > 0.2]
MINUTES = (100 * MATRIX.abs()).round().where(~np.eye(12, dtype=bool), 0)


@pytest.mark.parametrize(
    "table, options, meaning",
    [
        (MATRIX, {"threshold": 0.3}, "correlations"),
        (100 * MATRIX.abs(), {"threshold": 30}, "correlations"),
        (MATRIX - np.eye(12), {"threshold": 0.3}, "correlations"),
        (PAIRS, {"threshold": 0.3}, "correlations"),
        (STRONG.rename(columns={"value": "Correlation"}), {}, "correlations"),
        (STRONG, {"threshold": 0.3, "absolute": True}, "correlations"),
        (STRONG, {"edge_kind": "correlations"}, "correlations"),
        (STRONG, {"threshold": 0.3}, "contacts"),
        (MATRIX, {"threshold": 0.3, "edge_kind": "contacts"}, "contacts"),
        (MINUTES, {"threshold": 30, "distances": False}, "contacts"),
        ((MATRIX > 0.3).astype(int), {}, "contacts"),
        (1 - MATRIX.round(9), {"max_distance": 0.7}, "distances"),
    ],
)
def test_the_meaning_of_numbers_also_survives_an_export(table, options, meaning, tmp_path):
    graph = read_network(table, **options)
    again = read_network(export(graph, tmp_path / "network.graphml"))
    assert graph.graph["edge_kind"] == again.graph["edge_kind"] == meaning
    assert again.adj == graph.adj


@pytest.mark.parametrize("columns", [["source", "target"], ["case", "contact"]])
@pytest.mark.parametrize("order", [1, -1])
def test_near_trees_are_a_question_and_trees_are_none(columns, order):
    rows = [(f"p{case // 3}", f"p{case}")[::order] for case in range(1, 100)]
    assert nx.is_tree(read_network(pd.DataFrame(rows, columns=columns)))
    rows += [(f"p{v}", f"p{v + 40}") for v in range(40, 44)]
    with pytest.raises(UnclearFile, match="What does a link mean") as asked:
        read_network(table := pd.DataFrame(rows, columns=columns))
    meanings = [read_network(table, **x).graph["edge_kind"] for x in asked.value.choices.values()]
    assert meanings == ["infections", "contacts"]


def test_sparse_contacts_are_no_question():
    for seed in range(100):
        table = nx.to_pandas_edgelist(PARG("8.17_59", 1.49 / 136).graph(seed))
        assert read_network(table).graph["edge_kind"] == "contacts"
