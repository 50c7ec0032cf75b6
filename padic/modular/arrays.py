"""The flat arrays that hold a modular decomposition tree."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from padic.adjacency import Ints

Kinds = NDArray[np.int8]
Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

# Cached kernels in other files have these numbers compiled in.
PRIME, SERIES, PARALLEL, LEAF = range(4)
KINDS = ("prime", "series", "parallel", "leaf")


class Shape(NamedTuple):
    """A tree whose nodes are numbered level by level from the root, siblings by smallest vertex.

    Node x has the children `range(start[x], start[x + 1])` and the smallest vertex `vertex[x]`.
    If its parent is prime, it is joined to the siblings `links[rows[x]:rows[x + 1]]`.
    """

    kind: Kinds
    start: Ints
    vertex: Ints
    rows: Ints
    links: Ints


class Places(NamedTuple):
    """Where each node lies: its vertices are `order[first[x]:first[x] + size[x]]`."""

    parent: Ints
    depth: Ints
    size: Counts
    first: Counts
    order: Ints


@njit(cache=True, nogil=True)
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
