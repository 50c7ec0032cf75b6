"""Graphs with the same degrees, and as many edges under each node of a tree of groups."""

import numpy as np

from padic.engine import edge_set
from padic.engine.census import Ends
from padic.engine.compiling import kernel
from padic.engine.edge_set import ONE, Table, add, clear, edge_key
from padic.engine.instructions import mul_wide
from padic.engine.random import Word, draw
from padic.engine.rewiring import swap
from padic.groups.tree import GroupTree
from padic.network import Array

SWEEPS = 20  # So many swaps are tried for each edge: twice the usual advice for mixing.


def lowest_common_nodes(tree: GroupTree, ends: Array) -> tuple[Array, Array]:
    """Return each edge's lowest common node, and the branch of it that holds each of its ends."""
    nodes, branches = tree.leaves[ends], -1 - ends  # Within a lowest group, a vertex is a branch.
    while (apart := nodes[0] != nodes[1]).any():  # A later node is never an ancestor.
        climbs = apart & (nodes > nodes[::-1])
        branches, nodes = (
            np.where(climbs, nodes, branches),
            np.where(climbs, tree.parents[nodes], nodes),
        )
    return nodes[0], branches


def rewired(tree: GroupTree, ends: Array, key: int) -> Array:
    """Swap ends between edges that have the same lowest common node. Each edge keeps its place."""
    nodes, branches = lowest_common_nodes(tree, ends)
    order = np.argsort(nodes, kind="stable")
    spans = [2 * nodes[order].searchsorted(nodes[order], side) for side in ("left", "right")]
    cells = ends[:, order].T.astype(np.uint32).ravel()
    sides = branches[:, order].T.astype(np.int64).ravel()
    starts, stops = np.array(spans, np.uint64)
    _shuffle(cells, sides, starts, stops, edge_set.allocate(len(order)), np.uint64(key))
    return cells.reshape(-1, 2).T[:, np.argsort(order)]


@kernel
def _shuffle(
    ends: Ends, sides: Array, starts: Array, stops: Array, table: Table, state: Word
) -> None:
    clear(table)
    for edge in range(len(starts)):
        add(table, edge_key(ends[2 * edge], ends[2 * edge + 1]))
    for _ in range(SWEEPS):
        for edge in range(len(starts)):
            state, word = draw(state)
            place, word = mul_wide(word, stops[edge] - starts[edge])
            end = mul_wide(word, np.uint64(2))[0]
            one, other = np.uint64(2 * edge) + end, starts[edge] + place
            if sides[other] != sides[one ^ ONE] and sides[one] != sides[other ^ ONE]:
                if swap(ends, table, one, other):
                    sides[one], sides[other] = sides[other], sides[one]
