"""The flat arrays that hold a modular decomposition tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Ints
from padic.engine.compiling import kernel

type Kinds = NDArray[np.int8]
type Counts = NDArray[np.int64]

PRIME, SERIES, PARALLEL, LEAF = range(4)
KINDS = ("prime", "series", "parallel", "leaf")


class Shape(NamedTuple):
    """A tree whose nodes are numbered level by level from the root, siblings by smallest vertex.

    Attributes
    ----------
    kind : numpy.ndarray
        Each node's kind: 0 for prime, 1 for series, 2 for parallel and 3 for a leaf.
    start, vertex : numpy.ndarray
        Node x has the children `range(start[x], start[x + 1])` and the smallest vertex `vertex[x]`.
    indptr, indices : numpy.ndarray
        The sparse rows of the graph, or of any part of it that holds the edges between the smallest
        vertices of the children of each prime node.
    """

    kind: Kinds
    start: Ints
    vertex: Ints
    indptr: Ints
    indices: Ints


class Outer(NamedTuple):
    """The outer graphs.

    Attributes
    ----------
    rows, links : numpy.ndarray
        A prime node's child x is joined to `links[rows[x]:rows[x + 1]]`.
    """

    rows: Ints
    links: Ints


class Places(NamedTuple):
    """Where each node lies.

    Attributes
    ----------
    parent, depth : numpy.ndarray
        The node above it, or -1, and its number of steps from the root.
    size, first, order : numpy.ndarray
        The vertices of node x are `order[first[x]:first[x] + size[x]]`.
    """

    parent: Ints
    depth: Ints
    size: Counts
    first: Counts
    order: Ints


def locate(shape: Shape) -> Places:
    """Return where each node lies."""
    total, n = len(shape.kind), len(shape.indptr) - 1
    size, first = np.zeros((2, total), np.int64)
    parent, depth = np.full(total, -1, np.int32), np.zeros(total, np.int32)
    places = Places(parent, depth, size, first, np.empty(n, np.int32))
    _locate(shape.start, shape.vertex, *places)
    return places


def outer_graphs(shape: Shape) -> Outer:
    """Return the outer graphs of all prime nodes."""
    stands_for = np.zeros(len(shape.indptr) - 1, np.int32)
    rows = np.zeros(len(shape.kind) + 1, np.int32)
    links = np.empty(len(shape.indices) + 1, np.int32)
    count = _list_outer_links(*shape, stands_for, rows, links)
    return Outer(rows, links[:count].copy())


@kernel
def _locate(
    start: Ints, vertex: Ints, parent: Ints, depth: Ints, size: Counts, first: Counts, order: Ints
) -> None:
    for x in range(len(vertex) - 1, -1, -1):
        if start[x] == start[x + 1]:
            size[x] = 1
        for c in range(start[x], start[x + 1]):
            size[x] += size[c]
    for x in range(len(vertex)):
        at = first[x]
        order[at] = vertex[x]
        for c in range(start[x], start[x + 1]):
            parent[c], depth[c], first[c] = x, depth[x] + 1, at
            at += size[c]


@kernel
def _list_outer_links(
    kind: Kinds,
    start: Ints,
    vertex: Ints,
    indptr: Ints,
    indices: Ints,
    stands_for: Ints,
    rows: Ints,
    links: Ints,
) -> int:
    """A vertex may be read at many levels, but each has as many edges of its own to pay for it."""
    count = 0
    for x in range(len(kind)):
        if kind[x] == PRIME:
            for c in range(start[x], start[x + 1]):
                stands_for[vertex[c]] = c
        for c in range(start[x], start[x + 1]):
            if kind[x] == PRIME:
                for i in range(indptr[vertex[c]], indptr[vertex[c] + 1]):
                    links[count] = sibling = stands_for[indices[i]]
                    if sibling >= start[x]:  # Marks left by earlier nodes are all lower.
                        count += 1
            rows[c + 1] = count
    return count
