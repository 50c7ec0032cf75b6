"""Properties of a graph, computed from its tree without building the edges.

Every count is of vertices or of pairs of them, so it fits in 64 bits.
"""

import numpy as np

from padic.adjacency import Ints
from padic.engine.compiling import kernel
from padic.modular.arrays import PARALLEL, SERIES, Counts, Kinds, Outer, Places, Shape


def neighbour_counts(shape: Shape, outer: Outer, size: Counts) -> tuple[Counts, Counts]:
    """For each node, count the vertices that it is joined to: in its siblings, and in all."""
    near, outside = np.zeros((2, len(size)), np.int64)
    _count_neighbours(shape.kind, shape.start, *outer, size, near, outside)
    return near, outside


def triangles(shape: Shape, outer: Outer, size: Counts, near: Counts, outside: Counts) -> Counts:
    """For each node, count the edges among the vertices that it is joined to."""
    inside, among = np.zeros((2, len(size)), np.int64)
    _count_inner_edges(shape.start, size, near, inside)
    ahead, stop = np.empty_like(outer.links), outer.rows[:-1].copy()
    seen_by = np.full(len(size), -1, np.int32)
    _count_outer_triangles(*outer, size, inside, ahead, stop, seen_by, among)
    _pass_down(shape.kind, shape.start, size, near, outside, inside, among)
    return among


@kernel
def _count_neighbours(
    kind: Kinds, start: Ints, rows: Ints, links: Ints, size: Counts, near: Counts, outside: Counts
) -> None:
    for x in range(len(kind)):
        for c in range(start[x], start[x + 1]):
            if kind[x] == SERIES:
                near[c] = size[x] - size[c]
            for i in range(rows[c], rows[c + 1]):
                near[c] += size[links[i]]
            outside[c] = outside[x] + near[c]


@kernel
def _count_inner_edges(start: Ints, size: Counts, near: Counts, inside: Counts) -> None:
    for x in range(len(size) - 1, -1, -1):
        for c in range(start[x], start[x + 1]):
            inside[x] += 2 * inside[c] + size[c] * near[c]
        inside[x] //= 2


@kernel
def _count_outer_triangles(
    rows: Ints,
    links: Ints,
    size: Counts,
    inside: Counts,
    ahead: Ints,
    stop: Ints,
    seen_by: Ints,
    among: Counts,
) -> None:
    """Pointing each link at its busier end finds every outer triangle once, in O(links^1.5)."""
    total = len(size)
    for a in range(total):
        for i in range(rows[a], rows[a + 1]):
            b = links[i]
            among[a] += inside[b]
            if (rows[a + 1] - rows[a], a) < (rows[b + 1] - rows[b], b):
                ahead[stop[a]] = b
                stop[a] += 1
    for a in range(total):
        for i in range(rows[a], stop[a]):
            seen_by[ahead[i]] = a
        for i in range(rows[a], stop[a]):
            b = ahead[i]
            for j in range(rows[b], stop[b]):
                c = ahead[j]
                if seen_by[c] == a:
                    among[a] += size[b] * size[c]
                    among[b] += size[a] * size[c]
                    among[c] += size[a] * size[b]


@kernel
def _pass_down(
    kind: Kinds,
    start: Ints,
    size: Counts,
    near: Counts,
    outside: Counts,
    inside: Counts,
    among: Counts,
) -> None:
    """Add the edges that involve a parent's neighbours to those among a node's siblings."""
    for x in range(len(size)):
        for c in range(start[x], start[x + 1]):
            if kind[x] == SERIES:
                among[c] = inside[x] - inside[c] - size[c] * near[c]
            among[c] += among[x] + outside[x] * near[c]


def components(shape: Shape) -> Ints:
    """Return the nodes that are the graph's connected components."""
    ends = shape.start[:2] if shape.kind[0] == PARALLEL else (0, 1)
    return np.arange(ends[0], ends[1], dtype=np.int32)


def blocks(shape: Shape, outer: Outer, places: Places) -> Counts:
    """Return the solid blocks above the diagonal of the matrix in tree order; see `Tree.blocks`."""
    first, stop = places.first, places.first + places.size
    a = np.repeat(np.arange(len(first)), np.diff(outer.rows))
    a, b = a[a < outer.links], outer.links[a < outer.links]
    up = places.parent[1:]
    c = 1 + np.flatnonzero((shape.kind[up] == SERIES) & (stop[1:] < stop[up]))
    of_prime = np.column_stack([first[a], stop[a], first[b], stop[b]])
    of_series = np.column_stack([first[c], stop[c], stop[c], stop[places.parent[c]]])
    return np.concatenate([of_prime, of_series])


def expand(blocks: Counts) -> Counts:
    """Return the row and the column of every cell of these blocks."""
    top, bottom, left, right = blocks.T
    area = (bottom - top) * (right - left)
    block = np.repeat(np.arange(len(area)), area)
    cell = np.arange(len(block)) - (area.cumsum() - area)[block]
    down, across = np.divmod(cell, (right - left)[block])
    return np.array([top[block] + down, left[block] + across])
