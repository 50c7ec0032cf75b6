"""From the tree that scores best to the groups that are reported.

The score must put every vertex somewhere, so it pools those that fit nowhere. A reported group
is connected, links more than the group around it, and is no mere background to the others.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel
from padic.groups.cuts import last_levels
from padic.groups.dendrogram import MIN_CONTRAST, Nesting
from padic.groups.louvain import Weighted

SMALLEST = 3  # Two vertices are a link, and no group.
FAR_SPARSER = 10  # By this factor than its siblings, a group is only what they leave over.


class Trimmed(NamedTuple):
    """The groups that are left. Node 0 is the root, and holds the vertices that fit none."""

    parents: Ints
    leaves: Ints
    heights: Ints  # The last level at which each stands.
    sources: Ints  # The node of the whole tree that each comes from.
    rates: Floats  # The links inside each, as a multiple of what the degrees predict.


def trim(graph: Weighted, tree: Nesting) -> Trimmed | None:
    """Leave each vertex in the last group that it truly belongs to; None if no group is left."""
    count, paths = len(tree.parents), _paths(tree)
    inside, is_main = np.zeros(paths.shape), np.ones(paths.shape, bool)
    inside[0] = graph.degrees
    for depth in range(1, len(paths)):
        is_main[depth], inside[depth] = _main_pieces(graph, paths[depth])

    members = np.where(is_main, paths, count)
    sizes, ends, degree, squares = (
        _totals(members, values, count) for values in (1, inside, graph.degrees, graph.degrees**2)
    )
    rates = np.divide(ends * degree[0], degree**2 - squares, np.zeros(count), where=ends > 0)
    is_group = np.append((sizes >= SMALLEST) & ~_is_background(tree, paths, inside), False)

    parents, leaves = _descend(members, is_group, rates)
    if not leaves.any():
        return None
    nodes = np.append(0, np.flatnonzero(parents >= 0))
    above = np.append(-1, nodes.searchsorted(parents[nodes[1:]]))
    heights = np.full(count + 1, -1)
    heights[nodes] = last_levels(above, sizes[nodes], tree.rates[nodes])
    if (heights[nodes] < 0).any():
        parents, leaves = _descend(members, heights > 0, rates)

    nodes, numbers = _largest_first(parents.tolist(), sizes.tolist()), np.full(count + 1, -1)
    numbers[nodes] = np.arange(len(nodes))
    return Trimmed(numbers[parents[nodes]], numbers[leaves], heights[nodes], nodes, rates[nodes])


def _descend(members: Ints, is_group: NDArray[np.bool_], rates: Floats) -> tuple[Ints, Ints]:
    """Return each group's parent or else -1, and each vertex's last group."""
    parents, leaves = np.full(len(rates), -1), np.zeros(members.shape[1], int)
    for nodes in members[1:]:
        joins = np.flatnonzero(is_group[nodes])
        joins = joins[rates[nodes[joins]] > rates[leaves[joins]]]
        parents[nodes[joins]], leaves[joins] = leaves[joins], nodes[joins]
    return parents, leaves


def _largest_first(parents: list[int], sizes: list[float]) -> Ints:
    """List the root and the nodes that have a parent, each followed by all that lie within it."""
    lines: dict[int, list[tuple[float, int]]] = {0: []}
    for node, parent in enumerate(parents):
        if parent >= 0:
            lines[node] = [*lines[parent], (-sizes[node], node)]
    return np.array(sorted(lines, key=lines.__getitem__))


def _paths(tree: Nesting) -> Ints:
    """Each vertex's node, with a row for each depth. Below its leaf stands the number of nodes."""
    count, lines = len(tree.parents), [[0]]
    for node, parent in enumerate(tree.parents.tolist()[1:], 1):
        lines.append([*lines[parent], node])
    depth = max(map(len, lines))
    padded = [line + [count] * (depth - len(line)) for line in lines]
    return np.array(padded, np.int32).T.take(tree.leaves, axis=1)


def _totals(paths: Ints, values: Floats | int, count: int) -> Floats:
    """Add up a number for each vertex, or for each entry of `paths`, over each node."""
    weights = np.full(paths.shape, values, float)
    return np.asarray(np.bincount(paths.ravel(), weights.ravel(), count + 1)[:count], float)


def _main_pieces(graph: Weighted, nodes: Ints) -> tuple[NDArray[np.bool_], Floats]:
    """Tell who is connected, within its node, to most of that node; and count its links there."""
    (pieces, stack), inside = np.full((2, len(nodes)), -1, np.int32), np.zeros(len(nodes))
    _label_pieces(graph, nodes, pieces, stack, inside)
    return 2 * np.bincount(pieces)[pieces] > np.bincount(nodes)[nodes], inside


@kernel
def _label_pieces(graph: Weighted, nodes: Ints, pieces: Ints, stack: Ints, inside: Floats) -> None:
    for first in range(len(nodes)):
        if pieces[first] >= 0:
            continue
        pieces[first], stack[0], waiting = first, first, 1
        while waiting:
            waiting -= 1
            vertex = stack[waiting]
            for at in range(graph.indptr[vertex], graph.indptr[vertex + 1]):
                other = graph.indices[at]
                if nodes[other] == nodes[vertex]:
                    inside[vertex] += graph.weights[at]
                    if pieces[other] < 0:
                        pieces[other], stack[waiting] = first, other
                        waiting += 1


def _is_background(tree: Nesting, paths: Ints, inside: Floats) -> NDArray[np.bool_]:
    """Tell which nodes link more than their degrees predict only because their siblings do.

    Where tight groups lie in a random graph, the rest have few others to link to, and keep as many
    links inside as they would at random. That alone also holds for true groups that lie far apart.
    So the rest must also be far sparser, or else link to each other hardly more than to outsiders.
    """
    count, above, sizes = len(tree.parents), tree.parents[1:], tree.sizes[1:]
    all_links = _totals(paths, inside, count) / 2
    links, pairs = all_links[1:], sizes * (sizes - 1) / 2
    ends = _totals(paths[1:], inside[:-1], count)[1:]  # Of its links within its parent.
    siblings_links, siblings_pairs = (np.bincount(above, x)[above] - x for x in (links, pairs))
    outside_links, outside_pairs = ends - 2 * links, sizes * (tree.sizes[above] - sizes)

    is_random = 4 * links * (all_links[above] - siblings_links) < MIN_CONTRAST * ends**2
    is_sparser = MIN_CONTRAST * links * siblings_pairs < siblings_links * pairs
    is_far_sparser = FAR_SPARSER * links * siblings_pairs < siblings_links * pairs
    links_out = links * outside_pairs < MIN_CONTRAST * outside_links * pairs
    return np.append(False, is_random & (is_far_sparser | (is_sparser & links_out)))
