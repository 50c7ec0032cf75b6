"""How well found groups agree with known ones: a partition, or sets that may overlap."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from padic.groups.tree import GroupTree
from padic.groups.trimming import SMALLEST
from padic.network import Network

MATCH = 0.25  # The least overlap² / (size x size) of a match, as is usual for protein complexes.


def mutual_information(tree: GroupTree, columns: dict[str, pd.Categorical]) -> pd.DataFrame:
    """Return a row for each known partition. A vertex in no group counts as one of its own."""
    from sklearn.metrics import adjusted_mutual_info_score

    known = (column.codes[tree.placed] for column in columns.values())
    rows = [
        [adjusted_mutual_info_score(x[x >= 0], y[x >= 0]) for y in tree.branches] for x in known
    ]
    return pd.DataFrame(rows, list(columns), tree.level_names)


def as_sets(known: Any) -> list[Collection[Any]] | None:
    """Return the sets of members that `known` lists, or None if it gives partitions."""
    items = list(known.values() if isinstance(known, Mapping) else known)
    is_set = [isinstance(x, set | frozenset | list | tuple | np.ndarray) for x in items]
    return items if items and all(is_set) else None


def matches(tree: GroupTree, network: Network, sets: list[Collection[Any]]) -> pd.DataFrame:
    """Return the recall, the precision and F, at each level and at any."""
    place = {str(network.labels[v]): i for i, v in enumerate(tree.placed.tolist())}
    known = [{place[str(v)] for v in members if str(v) in place} for members in sets]
    known = [members for members in known if len(members) >= SMALLEST]
    if not known:
        raise ValueError(
            f"no known set has {SMALLEST} members that are linked in the graph, whose labels are "
            f"such as {network.labels[0]!r}"
        )
    sizes = np.array([len(members) for members in known])
    rows, members = np.repeat(range(len(known)), sizes), [v for own in known for v in own]
    hits = []  # For each level, its groups and the pairs of a known set and a group that match.
    for nodes in tree.nodes:
        shape = len(known), len(tree.parents)
        overlaps = csr_array((np.ones(len(rows)), (rows, nodes[members])), shape).tocoo()
        is_match = overlaps.data**2 >= MATCH * sizes[overlaps.row] * tree.sizes[overlaps.col]
        is_match &= overlaps.col > 0
        could_match = (nodes > 0) & (MATCH * tree.sizes[nodes] <= sizes.max())
        hits.append(
            [set(x) for x in (overlaps.row[is_match], overlaps.col[is_match], nodes[could_match])]
        )
    hits.append([set().union(*(level[part] for level in hits)) for part in range(3)])
    columns = [
        _scores(len(found) / len(known), len(right) / max(len(groups), 1))
        for found, right, groups in hits
    ]
    return pd.DataFrame(columns, [*tree.level_names, "any level"], ["recall", "precision", "F"]).T


def _scores(recall: float, precision: float) -> tuple[float, float, float]:
    return recall, precision, 2 * recall * precision / (recall + precision) if recall else 0.0
