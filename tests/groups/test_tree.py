import itertools

import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from padic import GroupTree, fit_groups
from tests import oracles

PATHS = st.lists(st.none() | st.tuples(*[st.integers(0, 2)] * 3), min_size=1).filter(any)


@given(PATHS)
def test_levels_labels_and_members_are_those_of_the_paths(paths):
    placed = np.flatnonzero([path is not None for path in paths])
    digits = np.array([paths[v] for v in placed])
    levels = [np.unique(digits[:, :k], axis=0, return_inverse=True)[1] for k in (1, 2, 3)]
    tree = GroupTree.from_levels(np.array(levels), placed, len(paths))
    labels = tree.labels(tree.prime)
    for i, j in itertools.combinations(range(len(placed)), 2):
        shared = sum(row[i] == row[j] for row in levels)
        assert sum(tree.levels[:, i] == tree.levels[:, j]) == shared
        assert oracles.valuation(labels[i] - labels[j], tree.prime) == shared
    for group, row in tree.table(range(len(paths))).iterrows():
        members = placed[tree.levels[row.level - 1] == group]
        assert row.members == ", ".join(map(str, members))
        assert row["size"] == len(members)
    assert tree.to_newick(range(len(paths))).count(",") == len(paths) - 1


def test_given_groups_keep_their_names():
    graph = nx.ring_of_cliques(4, 3)
    known = {
        "side": {v: "LR"[v // 6] for v in graph},
        "house": {v: 10 * (v // 3) for v in range(11)},
    }
    table = fit_groups(graph, known, seed=1).table()
    assert table[["column", "name", "parent", "members"]].to_numpy().tolist() == [
        ["side", "L", 0, "0, 1, 2, 3, 4, 5"],
        ["side", "R", 0, "6, 7, 8, 9, 10"],
        ["house", 0, 1, "0, 1, 2"],
        ["house", 10, 1, "3, 4, 5"],
        ["house", 20, 2, "6, 7, 8"],
        ["house", 30, 2, "9, 10"],
    ]
