"""The modular decomposition of a graph, in O(n + m log n) time and without recursion.

Partition refinement (Habib, Paul and Viennot 1999) finds an order in which every strong module
is an interval. The vertices that tell neighbours in that order apart (Capelle, Habib and
de Montgolfier 2002) show which intervals are modules, and one sweep nests those into the tree.

The arrays are unsigned, which spares numba its test for a negative index. Short loops are `while`
loops, which the compiler does not unroll: unrolling adds branches that cannot be predicted.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Ints, adjacency
from padic.engine.compiling import jit
from padic.engine.instructions import prefetch
from padic.modular.arrays import LEAF, PARALLEL, PRIME, SERIES, Kinds, Shape
from padic.modular.tree import Tree

_Indices = NDArray[np.uint32]
_IDLE, _STACKED = 0, 1  # A part's state; a queued part has its slot in the queue, from 2 up.
_SINGLETON = 0  # The part of any vertex that shares it with no other, which spares most look-ups.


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
    order = _refine(*rows)
    shape = _level_order(*_build_tree(order, *_fractures(*rows, order)))
    return Tree(labels, Shape(*shape, indptr, indices))


def as_tree(graph: Any) -> Tree:
    """Return a tree as it is, and decompose a graph."""
    return graph if isinstance(graph, Tree) else decompose(graph)


@jit
def _refine(indptr: _Indices, indices: _Indices) -> _Indices:
    """Order the vertices so that every strong module is an interval.

    A part is a range of positions. Between rounds each is a module; a round splits the first
    one around a centre, until the pieces are modules again.
    """
    n = len(indptr) - 1
    order, position = np.arange(n, dtype=np.uint32), np.arange(n, dtype=np.uint32)
    part = np.ones(n, np.uint32)
    can_split = np.ones(n, np.bool_)  # False once scanned with no neighbour in its own part.
    table = np.empty((n + 1, 4), np.uint32)  # A row per part, so a visit misses the cache once.
    start, stop, hits, state = table[:, 0], table[:, 1], table[:, 2], table[:, 3]
    first_pivot = np.full(n + 1, n, np.uint32)  # The vertex last scanned for a whole part, or n.
    stack, touched = np.empty(n, np.uint32), np.empty(n, np.uint32)
    queue = np.empty(n + 2, np.uint32)
    start[1], stop[1], hits[1], state[1] = 0, n, 0, _IDLE
    parts, height, head, tail, cursor = 1, 0, 2, 2, 0

    def size(p: Any) -> Any:
        return np.int64(stop[p]) - start[p]

    def move(v: Any, to: Any) -> None:
        other, source = order[np.uint32(to)], position[v]
        order[source], position[other] = other, source
        order[np.uint32(to)], position[v] = v, to

    def split(old: Any, count: Any, right: Any) -> Any:
        """Give one end of a part the number `parts`."""
        new, a, b = np.uint32(parts), np.int64(start[old]), np.int64(stop[old])
        at = np.uint32(b - count if right else a)
        start[new], stop[new], hits[new], state[new] = at, at + count, 0, _IDLE
        start[old], stop[old] = (a, b - count) if right else (a + count, b)
        while at < stop[new]:
            part[order[at]] = new if count > 1 else _SINGLETON
            at = np.uint32(at + 1)
        if b - a - count == 1:
            part[order[start[old]]] = _SINGLETON
        return new

    while parts < n:
        while part[order[cursor]] == _SINGLETON:
            cursor += 1
        whole = part[order[cursor]]
        centre = order[cursor] if first_pivot[whole] == n else first_pivot[whole]
        assert part[centre] == whole
        first_pivot[whole], middle, end = n, cursor, stop[whole]
        for i in range(indptr[centre], indptr[centre + 1]):
            if part[indices[i]] == whole:
                move(indices[i], middle)
                middle += 1
        move(centre, middle)
        if cursor < middle < end - 1:
            parts += 1
            new = split(whole, middle - cursor, False)
            small, large = (new, whole) if size(new) <= size(whole) else (whole, new)
            stack[0], state[small], queue[tail], state[large] = small, _STACKED, large, tail
            height, tail = 1, tail + 1
        parts += 1
        split(whole, 1, middle == end - 1)

        while (height > 0 or head < tail) and parts < n:
            if height > 0:
                height -= 1
                pivot = stack[np.uint32(height)]
                count = size(pivot)
            else:  # With the stack empty the oldest part is a module: any one vertex stands for it.
                pivot, count = queue[np.uint32(head)], 1
                head += 1
                first_pivot[pivot] = order[start[pivot]]
            state[pivot], here = _IDLE, np.int64(start[pivot])
            low, high = min(here, middle), max(here, middle)  # Parts between split to the right.
            for at in range(here, here + count):
                y = order[np.uint32(at)]
                if not can_split[y]:
                    continue
                entry, listed, at_home = indptr[y], 0, False
                while entry < indptr[y + 1]:
                    w, entry = indices[entry], np.uint32(entry + 1)
                    p = part[w]
                    at_home |= p == pivot
                    if p == _SINGLETON or p == pivot or start[p] >= end:
                        continue
                    prefetch(indices, indptr[w])
                    touched[np.uint32(listed)], moved = p, np.int64(hits[p])
                    listed += moved == 0
                    right = (low < start[p]) & (start[p] < high)
                    move(w, stop[p] - 1 - moved if right else start[p] + moved)
                    hits[p] = moved + 1
                can_split[y] = at_home
                for k in range(listed):
                    p = touched[k]
                    moved, hits[p] = np.int64(hits[p]), 0
                    if moved == size(p):
                        continue
                    parts += 1
                    small = new = split(p, moved, (low < start[p]) & (start[p] < high))
                    slot = state[p]
                    if slot != _STACKED:
                        small, large = (new, p) if moved <= size(p) else (p, new)
                        if slot == _IDLE:
                            slot, tail = np.uint32(tail), tail + 1
                        queue[slot], state[large] = large, slot
                    stack[np.uint32(height)], state[small] = small, _STACKED
                    height += 1
    return order


@jit
def _fractures(indptr: _Indices, indices: _Indices, order: _Indices) -> tuple[_Indices, Kinds]:
    """For the gap after each position: the span of its two sides and of the vertices adjacent to
    just one of them, and the kind of node that would hold the two if they were twins."""
    n = len(order)
    table, span = np.full((n, 2), n, np.uint32), np.zeros((n + 1, 2), np.uint32)
    position, last_seen = table[:, 0], table[:, 1]
    lo, hi, twins = span[:, 0], span[:, 1], np.empty(n + 1, np.int8)  # Cell n takes the waste.
    for j in range(n):
        position[order[j]] = j
    for j in range(n):
        if j + 16 < n:
            prefetch(indptr, order[j + 16])
            prefetch(indices, indptr[order[j + 8]])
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
    return span, twins


@jit
def _build_tree(
    order: _Indices, span: _Indices, twins: Kinds
) -> tuple[_Indices, Kinds, _Indices, Any]:
    """Return each node's parent, kind and number of children, and the root. Leaves come first.

    An interval is a module if it holds the spans of its gaps. The sweep keeps the finished nodes
    on a stack, and frames for those at which a module may yet start: no span since reaches left
    of `opening`, and `needs` is the furthest right that one reaches before the next frame.
    """
    n = len(order)
    parent, children = np.empty(2 * n, np.uint32), np.zeros(2 * n, np.uint32)
    kind, finished = np.full(2 * n, LEAF, np.int8), np.empty(n, np.uint32)
    frames = np.empty((n, 3), np.uint32)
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
    return parent[:made], kind[:made], children[:made], node


@jit
def _level_order(
    parent: _Indices, kind: Kinds, children: _Indices, root: Any
) -> tuple[Kinds, Ints, Ints]:
    """Renumber the nodes as `Shape` has them."""
    total = len(kind)
    offset, free = np.empty(total, np.uint32), np.empty(total, np.uint32)
    child, smallest = np.empty(total, np.uint32), np.empty(total, np.uint32)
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

    old, start = np.empty(total, np.uint32), np.empty(total + 1, np.int32)
    kinds, vertex = np.full(total, LEAF, np.int8), np.empty(total, np.int32)
    old[0], placed = root, 1
    for y in range(total):
        was, start[y] = old[y], placed
        vertex[y] = was
        if was >= n:
            kinds[y], vertex[y] = kind[was], smallest[was]
            for i in range(offset[was], free[was]):
                old[np.uint32(placed)], placed = child[i], placed + 1
    start[total] = total
    return kinds, start, vertex
