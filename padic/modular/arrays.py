"""The flat arrays that hold a modular decomposition tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Ints
from padic.engine.compiling import jit

Kinds = NDArray[np.int8]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

# Cached kernels in other files have these numbers compiled in.
PRIME, SERIES, PARALLEL, LEAF = range(4)
KINDS = ("prime", "series", "parallel", "leaf")


class Shape(NamedTuple):
    """A tree whose nodes are numbered level by level from the root, siblings by smallest vertex.

    Node x has the children `range(start[x], start[x + 1])` and the smallest vertex `vertex[x]`.
    `indptr` and `indices` are the sparse rows of the graph, or of any part of it that holds the
    edges between the smallest vertices of the children of each prime node.
    """

    kind: Kinds
    start: Ints
    vertex: Ints
    indptr: Ints
    indices: Ints


class Outer(NamedTuple):
    """The outer graphs: a prime node's child x is joined to `links[rows[x]:rows[x + 1]]`."""

    rows: Ints
    links: Ints


class Places(NamedTuple):
    """Where each node lies: its vertices are `order[first[x]:first[x] + size[x]]`."""

    parent: Ints
    depth: Ints
    size: Counts
    first: Counts
    order: Ints


@jit
def locate(start: Ints, vertex: Ints) -> tuple[Ints, Ints, Counts, Counts, Ints]:
    """Return the fields of `Places`."""
    total = len(vertex)
    parent, depth = np.full(total, -1, np.int32), np.zeros(total, np.int32)
    size, first = np.zeros(total, np.int64), np.zeros(total, np.int64)
    for x in range(total - 1, -1, -1):
        size[x] = start[x] == start[x + 1]
        for c in range(start[x], start[x + 1]):
            size[x] += size[c]
    order = np.empty(size[0], np.int32)
    for x in range(total):
        at = first[x]
        order[at] = vertex[x]
        for c in range(start[x], start[x + 1]):
            parent[c], depth[c], first[c] = x, depth[x] + 1, at
            at += size[c]
    return parent, depth, size, first, order


@jit
def outer_graphs(
    kind: Kinds, start: Ints, vertex: Ints, indptr: Ints, indices: Ints
) -> tuple[Ints, Ints]:
    """Return the fields of `Outer`.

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
                    links[count] = stands_for[indices[i]]
                    count += links[count] >= start[x]  # Marks left by earlier nodes are all lower.
            rows[c + 1] = count
    return rows, links[:count].copy()
