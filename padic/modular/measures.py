"""Properties of a graph, computed from its tree without building the edges.

Every count is of vertices or of pairs of them, so it fits in 64 bits.
"""

import itertools

import numpy as np
from numba import njit
from numpy.typing import NDArray

from padic.adjacency import Ints
from padic.modular.arrays import PARALLEL, PRIME, SERIES, Counts, Kinds, Outer, Places, Shape
from padic.modular.prefetch import prefetch

_LANDMARKS = 16
_WORDS = 8  # Of 64 bits: one line of the processor's cache.


@njit(cache=True, nogil=True)
def reach(kind: Kinds, start: Ints, rows: Ints, links: Ints, size: Counts) -> tuple[Counts, Counts]:
    """For each node, count the vertices that it is joined to: in its siblings, and in all."""
    near, outside = np.zeros(len(kind), np.int64), np.zeros(len(kind), np.int64)
    for x in range(len(kind)):
        for c in range(start[x], start[x + 1]):
            if kind[x] == SERIES:
                near[c] = size[x] - size[c]
            for i in range(rows[c], rows[c + 1]):
                near[c] += size[links[i]]
            outside[c] = outside[x] + near[c]
    return near, outside


@njit(cache=True, nogil=True)
def triangles(
    kind: Kinds, start: Ints, rows: Ints, links: Ints, size: Counts, near: Counts, outside: Counts
) -> Counts:
    """For each node, count the edges among the vertices that it is joined to."""
    total = len(kind)
    inside, among = np.zeros(total, np.int64), np.zeros(total, np.int64)
    for x in range(total - 1, -1, -1):
        for c in range(start[x], start[x + 1]):
            inside[x] += 2 * inside[c] + size[c] * near[c]
        inside[x] //= 2

    # Pointing each link at its busier end finds every outer triangle once, in O(links^1.5).
    ahead, stop = np.empty_like(links), rows[:-1].copy()
    for a in range(total):
        for i in range(rows[a], rows[a + 1]):
            b = links[i]
            among[a] += inside[b]
            if (rows[a + 1] - rows[a], a) < (rows[b + 1] - rows[b], b):
                ahead[stop[a]] = b
                stop[a] += 1
    seen_by = np.full(total, -1, np.int32)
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

    for x in range(total):
        for c in range(start[x], start[x + 1]):
            if kind[x] == SERIES:
                among[c] = inside[x] - inside[c] - size[c] * near[c]
            among[c] += among[x] + outside[x] * near[c]
    return among


def components(shape: Shape) -> Ints:
    """Return the nodes that are the graph's connected components."""
    ends = shape.start[:2] if shape.kind[0] == PARALLEL else (0, 1)
    return np.arange(ends[0], ends[1], dtype=np.int32)


def diameter(shape: Shape, outer: Outer, places: Places) -> int:
    """Return the greatest distance within any component."""
    nodes = components(shape)
    kind, children = shape.kind[nodes], np.diff(shape.start)[nodes]
    # Two vertices of one child have a common neighbour in another child.
    longest = 2 if (places.size[nodes] > np.maximum(children, 1)).any() else int(children.any())
    for x in nodes[kind == PRIME]:
        low, high = shape.start[x], shape.start[x + 1]
        rows = outer.rows[low : high + 1]
        longest = _outer_diameter(rows - rows[0], outer.links[rows[0] : rows[-1]] - low, longest)
    return longest


def _outer_diameter(rows: Ints, links: Ints, longest: int) -> int:
    """Search from the outskirts until no two vertices left can be more than `longest` apart.

    A detour through a landmark bounds their distance. Central vertices make the best landmarks:
    by turns the busiest, and those with the least known eccentricity (Takes and Kosters 2011).
    """
    degree = np.diff(rows)
    left = np.arange(len(degree))
    known, landmarks = np.zeros_like(degree), np.empty((0, len(left)), np.int32)
    for turn in itertools.count():
        central = turn % 2 == 0 and len(landmarks) < _LANDMARKS
        if central:
            source = known.argmin() if turn % 4 else degree.argmax()
        else:
            source = left[landmarks.sum(axis=0).argmax()]
        distance = _distances(rows, links, int(source))
        farthest = int(distance.max())
        longest = max(longest, farthest)
        if len(landmarks) < _LANDMARKS:
            known = np.maximum(known, np.maximum(distance, farthest - distance))
            known[source], degree[source] = len(degree), 0  # Never a landmark again.
        near = distance[left]
        if central:
            landmarks = np.vstack([landmarks, near])
        keep = (near + near.max() > longest) & (near > 0)
        keep &= (landmarks > longest - landmarks.max(axis=1, keepdims=True)).all(axis=0)
        left, landmarks = left[keep], landmarks.compress(keep, axis=1)
        if len(landmarks) == _LANDMARKS and 4 * longest < min(len(left), 64 * _WORDS):
            outermost = np.argsort(-landmarks.sum(axis=0))
            longest = max(longest, _flood(rows, links, left[outermost]))
            rest = outermost[64 * _WORDS :]
            left, landmarks = left[rest], landmarks.take(rest, axis=1)
        if len(left) < 2:
            break
    return longest


def _flood(rows: Ints, links: Ints, vertices: NDArray[np.intp]) -> int:
    """Return the greatest distance from the first 512 `vertices` to any, with a bit for each."""
    reached, spare = np.zeros((2, len(rows) - 1, _WORDS), np.uint64)
    bit = np.arange(min(len(vertices), 64 * _WORDS), dtype=np.uint64)
    reached[vertices[bit], bit // 64] = 1 << bit % 64
    steps, every = 0, np.bitwise_or.reduce(reached[vertices])
    while (reached[vertices] != every).any():
        _spread(rows, links, reached, spare)
        reached, spare, steps = spare, reached, steps + 1
    return steps


@njit(cache=True, nogil=True)
def _spread(rows: Ints, links: Ints, old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
    for v in range(len(old)):
        for word in range(_WORDS):
            new[v, word] = old[v, word]
        for i in range(rows[v], rows[v + 1]):
            prefetch(old, _WORDS * links[min(i + 24, len(links) - 1)])
            w = links[i]
            for word in range(_WORDS):
                new[v, word] |= old[w, word]


@njit(cache=True, nogil=True)
def _distances(rows: Ints, links: Ints, source: int) -> Ints:
    distance, queue = np.full(len(rows) - 1, -1, np.int32), np.empty(len(rows) - 1, np.int32)
    distance[source], queue[0], tail = 0, source, 1
    for head in range(len(queue)):
        v = queue[head]
        for i in range(rows[v], rows[v + 1]):
            if distance[links[i]] < 0:
                distance[links[i]], queue[tail] = distance[v] + 1, links[i]
                tail += 1
    return distance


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
