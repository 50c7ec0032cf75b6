"""The modular decomposition of a graph, in O(n + m log n) time and without recursion.

Partition refinement (Habib, Paul and Viennot 1999) finds an order in which every strong module
is an interval. The vertices that tell neighbours in that order apart (Capelle, Habib and
de Montgolfier 2002) show which intervals are modules, and one sweep nests those into the tree.
"""

from typing import Any

import numpy as np

from padic.adjacency import Ints, adjacency
from padic.engine.compiling import kernel
from padic.engine.instructions import prefetch
from padic.modular.arrays import LEAF, PARALLEL, PRIME, SERIES, Kinds, Shape
from padic.modular.refinement import Indices, factorising_order
from padic.modular.tree import Tree

AHEAD = 16  # So many vertices early, a row's place is prefetched; half as early, the row.


def decompose(graph: Any) -> Tree:
    """Return the modular decomposition of a graph: the tree of its strong modules.

    A module is a set of vertices that every other vertex is joined to wholly or not at all, and a
    strong one overlaps no other. Modules are exact, so one wrong edge can break one. For groups
    whose members only tend to link to each other, use `find_groups`.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
        Undirected. Weights, loops and repeated edges are ignored.

    Returns
    -------
    Tree
        Children come in the order in which the graph lists their earliest vertices.

    Raises
    ------
    ValueError
        If the graph is directed or has no vertices.

    Examples
    --------
    >>> import networkx as nx
    >>> tree = decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
    >>> print(tree)
    prime(a,b,parallel(c,d),e)
    >>> tree.table()["members"].tolist()
    ['c, d']
    """
    labels, indptr, indices = adjacency(graph)
    rows = indptr.view(np.uint32), indices.view(np.uint32)
    order = factorising_order(*rows)
    shape = _in_level_order(*_nested_modules(order, *_fractures(*rows, order)))
    return Tree(labels, Shape(*shape, indptr, indices), source=graph)


def as_tree(graph: Any) -> Tree:
    """Return a tree as it is, and decompose a graph."""
    return graph if isinstance(graph, Tree) else decompose(graph)


def _fractures(indptr: Indices, indices: Indices, order: Indices) -> tuple[Indices, Kinds]:
    """For the gap after each position: the span of its two sides and of the vertices adjacent to
    just one of them, and the kind of node that would hold the two if they were twins."""
    n = len(order)
    span, twins = np.zeros((n + 1, 2), np.uint32), np.empty(n + 1, np.int8)  # Row n takes waste.
    _find_cutters(indptr, indices, order, np.full((n, 2), n, np.uint32), span, twins)
    return span, twins


def _nested_modules(
    order: Indices, span: Indices, twins: Kinds
) -> tuple[Indices, Kinds, Indices, int]:
    """Return each node's parent, kind and number of children, and the root. Leaves come first."""
    n = len(order)
    (parent, children), kind = np.zeros((2, 2 * n), np.uint32), np.full(2 * n, LEAF, np.int8)
    finished, frames = np.empty(n, np.uint32), np.empty((n, 3), np.uint32)
    made, root = _sweep(order, span, twins, parent, kind, children, finished, frames)
    return parent[:made], kind[:made], children[:made], root


def _in_level_order(
    parent: Indices, kind: Kinds, children: Indices, root: int
) -> tuple[Kinds, Ints, Ints]:
    """Renumber the nodes as `Shape` has them."""
    total = len(kind)
    start, vertex = np.empty(total + 1, np.int32), np.empty(total, np.int32)
    kinds, work = np.empty(total, np.int8), np.empty((5, total), np.uint32)
    _renumber(parent, kind, children, root, work, kinds, start, vertex)
    return kinds, start, vertex


@kernel
def _find_cutters(
    indptr: Indices, indices: Indices, order: Indices, table: Indices, span: Indices, twins: Kinds
) -> None:
    n = len(order)
    position, last_seen, lo, hi = table[:, 0], table[:, 1], span[:, 0], span[:, 1]
    for j in range(n):
        position[order[j]] = j
    for j in range(n):
        if j + AHEAD < n:
            prefetch(indptr, order[j + AHEAD])
            prefetch(indices, indptr[order[j + AHEAD // 2]])
        v, gap = order[j], np.uint32(j - 1 if j else n)
        lo[j], hi[j], twins[gap] = j, j + 1, SERIES if last_seen[v] == gap else PARALLEL
        entry, low, high = indptr[v], gap, gap
        while entry < indptr[v + 1]:
            w, entry = indices[entry], np.uint32(entry + 1)
            # Unless the vertex before v is joined to w too, w cuts this gap and its previous one.
            previous, at, last_seen[w] = last_seen[w], position[w], j
            cutter = at if previous != gap else gap
            low, high = min(low, cutter), max(high, cutter)
            lo[previous], hi[previous] = min(lo[previous], cutter), max(hi[previous], cutter)
        lo[gap], hi[gap] = min(lo[gap], low), max(hi[gap], high)
    for u in range(n):
        previous = last_seen[u]
        lo[previous], hi[previous] = min(lo[previous], position[u]), max(hi[previous], position[u])


@kernel
def _sweep(
    order: Indices,
    span: Indices,
    twins: Kinds,
    parent: Indices,
    kind: Kinds,
    children: Indices,
    finished: Indices,
    frames: Indices,
) -> tuple[int, Any]:
    """Nest the intervals that are modules. Return the number of nodes, and the root.

    An interval is a module if it holds the spans of its gaps. The sweep keeps the finished nodes
    on a stack, and frames for those at which a module may yet start: no span since reaches left
    of `opening`, and `needs` is the furthest right that one reaches before the next frame.
    """
    n = len(order)
    opening, base, needs = frames[:, 0], frames[:, 1], frames[:, 2]
    made, height, top = n, 0, -1
    for j in range(n):
        node, first = order[j], np.uint32(j)
        while top >= 0 and needs[top] <= j:  # The least module that ends here and extends `node`.
            bottom = int(np.int64(base[top]))
            joint = twins[first - 1] if height - bottom == 1 else PRIME
            if joint != PRIME and kind[finished[bottom]] == joint:  # One more twin.
                above = finished[bottom]
            else:
                above, made = np.uint32(made), made + 1
                kind[above], children[above] = joint, height - bottom
                for i in range(bottom, height):
                    parent[finished[i]] = above
            parent[node] = above
            children[above] += 1
            node, first, height, top = above, opening[top], bottom, top - 1
        if j < n - 1:
            finished[height], low, high = node, span[j, 0], span[j, 1]
            if low >= first:
                top += 1
                opening[top], base[top], needs[top] = first, height, high
            else:
                while opening[top] > low:
                    high, top = max(high, needs[top]), top - 1
                needs[top] = max(needs[top], high)
            height += 1
    return made, node


@kernel
def _renumber(
    parent: Indices,
    kind: Kinds,
    children: Indices,
    root: int,
    work: Indices,
    kinds: Kinds,
    start: Ints,
    vertex: Ints,
) -> None:
    """List each node's children by their smallest vertices, and then visit the nodes by level."""
    total = len(kind)
    offset, free, child, smallest, old = work[0], work[1], work[2], work[3], work[4]
    n, taken = total, 0
    while children[n - 1]:
        n -= 1
        offset[n] = free[n] = taken
        taken += children[n]
    for v in range(n):
        x = np.uint32(v)
        while x != root:  # Climb through the nodes whose smallest vertex is v.
            up = parent[x]
            slot = free[up]
            child[slot], free[up] = x, slot + 1
            if slot != offset[up]:
                break
            x, smallest[up] = up, v

    old[0], placed = root, 1
    for y in range(total):
        was, start[y] = old[y], placed
        kinds[y], vertex[y] = kind[was], was
        if was >= n:
            vertex[y] = smallest[was]
            for i in range(offset[was], free[was]):
                old[np.uint32(placed)], placed = child[i], placed + 1
    start[total] = total
