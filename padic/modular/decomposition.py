"""The modular decomposition of a graph, in O(n + m log n) time and without recursion.

Partition refinement (Habib, Paul and Viennot 1999) finds an order in which every strong module
is an interval. Brackets around the vertices that tell neighbours in that order apart (Capelle,
Habib and de Montgolfier 2002) then give the tree.
"""

from typing import Any

import numpy as np
from numba import njit

from padic.adjacency import Ints, adjacency
from padic.modular.arrays import LEAF, PARALLEL, PRIME, SERIES, Kinds, Shape
from padic.modular.tree import Tree

_IDLE, _STACKED = -1, -2  # A part's state; a queued part has its slot in the queue instead.
_NONE = -1


def decompose(graph: Any) -> Tree:
    """Return the tree of a graph's strong modules.

    A module is a set of vertices that every other vertex sees wholly or not at all, and a strong
    one overlaps no other. `graph` is an undirected networkx graph or a symmetric scipy sparse
    matrix. Loops, repeated edges and weights are ignored. Children come in the order in which
    the graph lists their earliest vertices.

    >>> import networkx as nx
    >>> tree = decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
    >>> print(tree)
    prime(a,b,parallel(c,d),e)
    >>> tree.root.kind, tree.root.children[2].vertices
    ('prime', ('c', 'd'))
    """
    labels, indptr, indices = adjacency(graph)
    order = _refine(indptr, indices)
    kind, start, vertex = _by_level(*_nest(order, *_fractures(indptr, indices, order)))
    return Tree(labels, Shape(kind, start, vertex, *_outer(indptr, indices, kind, start, vertex)))


@njit(cache=True, nogil=True)
def _refine(indptr: Ints, indices: Ints) -> Ints:
    """Order the vertices so that every strong module is an interval.

    A part is a range of positions. Between rounds each is a module; a round splits the first
    one around a centre, until the pieces are modules again.
    """
    n = len(indptr) - 1
    order, position = np.arange(n, dtype=np.int32), np.arange(n, dtype=np.int32)
    part = np.zeros(n, np.int32)  # _NONE once a vertex is alone, which spares most look-ups.
    table = np.empty((n, 4), np.int32)  # One row per part, so that a visit misses the cache once.
    start, size, hits, state = table[:, 0], table[:, 1], table[:, 2], table[:, 3]
    speaker = np.full(n, _NONE, np.int32)  # The vertex last scanned for a whole part.
    stack, queue, touched = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    start[0], size[0], hits[0], state[0] = 0, n, 0, _IDLE
    parts, height, head, tail, cursor = 1, 0, 0, 0, 0

    def move(v: int, to: int) -> None:
        other, source = order[np.uint32(to)], position[np.uint32(v)]
        order[np.uint32(source)], position[np.uint32(other)] = other, source
        order[np.uint32(to)], position[np.uint32(v)] = v, to

    def carve(old: int, new: int, count: int, right: bool) -> None:
        first = start[old] + size[old] - count if right else start[old]
        start[new], size[new], hits[new], state[new] = first, count, 0, _IDLE
        size[old] -= count
        if not right:
            start[old] += count
        for i in range(first, first + count):
            part[np.uint32(order[np.uint32(i)])] = new if count > 1 else _NONE
        if size[old] == 1:
            part[order[start[old]]] = _NONE

    while parts < n:
        while part[order[cursor]] == _NONE:
            cursor += 1
        whole = part[order[cursor]]
        end = cursor + size[whole]
        centre = order[cursor] if speaker[whole] == _NONE else speaker[whole]
        assert part[centre] == whole
        speaker[whole] = _NONE
        middle = cursor
        for i in range(indptr[centre], indptr[centre + 1]):
            if part[np.uint32(indices[np.uint32(i)])] == whole:
                move(indices[np.uint32(i)], middle)
                middle += 1
        move(centre, middle)
        if cursor < middle < end - 1:
            carve(whole, parts, middle - cursor, False)
            small, large = (parts, whole) if size[parts] <= size[whole] else (whole, parts)
            stack[0], state[small], queue[tail], state[large] = small, _STACKED, large, tail
            parts, height, tail = parts + 1, 1, tail + 1
        carve(whole, parts, 1, middle == end - 1)
        parts += 1

        while (height > 0 or head < tail) and parts < n:
            if height > 0:
                height -= 1
                pivot = stack[height]
                count = size[pivot]
            else:  # With the stack empty the oldest part is a module: one vertex speaks for it.
                pivot, count = queue[head], 1
                head += 1
                speaker[pivot] = order[start[pivot]]
            state[pivot] = _IDLE
            here = start[pivot]
            low, high = min(here, middle), max(here, middle)
            for at in range(here, here + count):
                y, listed = order[np.uint32(at)], 0
                for i in range(indptr[y], indptr[y + 1]):
                    w = indices[np.uint32(i)]
                    p = part[np.uint32(w)]
                    if p < 0 or p == pivot or start[p] >= end:
                        continue
                    if hits[p] == 0:
                        touched[listed] = p
                        listed += 1
                    right = low < start[p] < high
                    move(w, start[p] + (size[p] - 1 - hits[p] if right else hits[p]))
                    hits[p] += 1
                for i in range(listed):
                    p = touched[i]
                    moved, hits[p] = hits[p], 0
                    if moved == size[p]:
                        continue
                    carve(p, parts, moved, low < start[p] < high)
                    small, slot = parts, state[p]
                    if slot != _STACKED:
                        small, large = (parts, p) if moved <= size[p] else (p, parts)
                        if slot == _IDLE:
                            slot, tail = tail, tail + 1
                        queue[slot], state[large] = large, slot
                    stack[height], state[small] = small, _STACKED
                    parts, height = parts + 1, height + 1
    return order


@njit(cache=True, nogil=True)
def _fractures(indptr: Ints, indices: Ints, order: Ints) -> tuple[Ints, Ints, Kinds]:
    """For each gap in the order: the span of the vertices adjacent to just one of its two sides,
    and the kind of node that would hold those two if they were twins."""
    n = len(order)
    table = np.full((n, 2), -1, np.int32)
    position, stamp = table[:, 0], table[:, 1]  # The stamp is the last position to see a vertex.
    for j in range(n):
        position[np.uint32(order[j])] = j
    lo, hi, twins = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int8)
    for i in range(indptr[order[0]], indptr[order[0] + 1]):
        stamp[indices[i]] = 0
    for j in range(n - 1):
        a, b, low, high = order[j], order[j + 1], j, j + 1
        twins[j] = SERIES if stamp[b] == j else PARALLEL
        for i in range(indptr[b], indptr[b + 1]):
            w = np.uint32(indices[np.uint32(i)])
            cutter = position[w] if stamp[w] != j else j
            low, high, stamp[w] = min(low, cutter), max(high, cutter), j + 1
        for i in range(indptr[a], indptr[a + 1]):
            w = np.uint32(indices[np.uint32(i)])
            cutter = position[w] if stamp[w] == j else j
            low, high = min(low, cutter), max(high, cutter)
        lo[j], hi[j] = low, high
    return lo, hi, twins


@njit(cache=True, nogil=True)
def _nest(order: Ints, lo: Ints, hi: Ints, twins: Kinds) -> tuple[Ints, Kinds]:
    """Return each node's parent and kind. Leaves are numbered by vertex, and the root is last."""
    n = len(order)
    opens, closes = np.zeros(n, np.int32), np.zeros(n, np.int32)
    opens[0] = closes[n - 1] = 1
    for j in range(n - 1):
        left, right = lo[j] < j, hi[j] > j + 1
        opens[np.uint32(lo[j])] += left
        closes[j] += left
        opens[j + 1] += right
        closes[np.uint32(hi[j])] += right

    parent, kind = np.empty(2 * n, np.int32), np.full(2 * n, LEAF, np.int8)
    node, first = np.empty(n, np.int32), np.empty(n + 1, np.int32)  # A stack of finished nodes.
    frames = np.empty((2 * n + 1, 4), np.int32)  # Open brackets, above one that is never closed.
    opening, base, low, high = frames[:, 0], frames[:, 1], frames[:, 2], frames[:, 3]
    low[0] = high[0] = 0
    made, height, top = n, 0, 0
    for j in range(n):
        for _ in range(opens[j]):
            top += 1
            opening[top], base[top], low[top], high[top] = j, height, j, j
        node[height], first[height] = order[j], j
        height += 1
        for _ in range(closes[j]):
            bottom = base[top]
            is_module = low[top] >= opening[top] and high[top] <= j
            low[top - 1], high[top - 1] = min(low[top - 1], low[top]), max(high[top - 1], high[top])
            top -= 1
            if not is_module or height - bottom == 1:
                continue
            first[height] = j + 1
            kept = run = bottom
            while run < height:  # Each run of twins becomes one node.
                stop = run + 1
                while stop < height:
                    gap = first[stop] - 1
                    if lo[gap] < first[stop - 1] or hi[gap] >= first[stop + 1]:
                        break
                    stop += 1
                merged = node[run]
                if stop - run > 1:
                    for i in range(run, stop):
                        parent[node[i]] = made
                    kind[made], merged = twins[first[run + 1] - 1], made
                    made += 1
                node[kept], first[kept] = merged, first[run]
                kept, run = kept + 1, stop
            if kept - bottom > 1:
                for i in range(bottom, kept):
                    parent[node[i]] = made
                kind[made], node[bottom] = PRIME, made
                made += 1
            height = bottom + 1
        if j < n - 1:
            low[top], high[top] = min(low[top], lo[j]), max(high[top], hi[j])
    return parent[: made - 1], kind[:made]


@njit(cache=True, nogil=True)
def _by_level(parent: Ints, kind: Kinds) -> tuple[Kinds, Ints, Ints]:
    """Renumber the nodes as `Shape` has them."""
    total = len(kind)
    offset, filled = np.zeros(total + 1, np.int32), np.zeros(total, np.int32)
    for x in range(total - 1):
        offset[parent[x] + 1] += 1
    for x in range(total):
        offset[x + 1] += offset[x]
    child, smallest = np.empty(total, np.int32), np.empty(total, np.int32)
    for v in range(total):
        if kind[v] != LEAF:
            break
        x, smallest[v] = v, v
        while x < total - 1:  # Climb through the nodes whose smallest vertex is v.
            up = parent[x]
            child[offset[up] + filled[up]] = x
            filled[up] += 1
            if filled[up] > 1:
                break
            x, smallest[up] = up, v

    old, start = np.empty(total, np.int32), np.empty(total + 1, np.int32)
    kinds, vertex = np.empty(total, np.int8), np.empty(total, np.int32)
    old[0], start[0] = total - 1, 1
    for x in range(total):
        was = old[x]
        kinds[x], vertex[x], start[x + 1] = kind[was], smallest[was], start[x] + filled[was]
        for i in range(filled[was]):
            old[start[x] + i] = child[offset[was] + i]
    return kinds, start, vertex


@njit(cache=True, nogil=True)
def _outer(
    indptr: Ints, indices: Ints, kind: Kinds, start: Ints, vertex: Ints
) -> tuple[Ints, Ints]:
    """Read the outer graphs of prime nodes off the rows of their children's smallest vertices.

    A vertex may be read at many levels, but each level has as many edges of its own to pay for it.
    """
    stands_for = np.zeros(len(indptr) - 1, np.int32)
    rows, links = np.zeros(len(kind) + 1, np.int32), np.empty(len(indices) + 1, np.int32)
    count = 0
    for x in range(len(kind)):
        if kind[x] == PRIME:
            for c in range(start[x], start[x + 1]):
                stands_for[vertex[c]] = c
        for c in range(start[x], start[x + 1]):
            if kind[x] == PRIME:
                for i in range(indptr[vertex[c]], indptr[vertex[c] + 1]):
                    sibling = stands_for[np.uint32(indices[np.uint32(i)])]
                    links[np.uint32(count)] = sibling
                    count += sibling >= start[x]  # Marks left by earlier nodes are all lower.
            rows[c + 1] = count
    return rows, links[:count].copy() if 2 * count < len(links) else links[:count]
