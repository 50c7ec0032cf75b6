"""The diameter of a graph, from its tree. Only the outer graph of a prime component is searched.

Each compiled call makes one pass over the edges, so a long search can be interrupted at once.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.typing import NDArray

from padic import progress
from padic.adjacency import Ints
from padic.engine.instructions import prefetch
from padic.modular.arrays import PRIME, Outer, Places, Shape
from padic.modular.measures import components

Steps = Iterator[tuple[int, int]]  # The longest distance so far, and the vertices still in doubt.

_QUICK = 5_000  # A search of fewer children needs no progress bar.
_LANDMARKS = 16
_WORDS = 8  # Of 64 bits: one line of the processor's cache.


def diameter(shape: Shape, outer: Outer, places: Places) -> int:
    """Return the greatest distance within any component."""
    nodes = components(shape)
    kind, children = shape.kind[nodes], np.diff(shape.start)[nodes]
    # Two vertices of one child have a common neighbour in another child.
    longest = 2 if (places.size[nodes] > np.maximum(children, 1)).any() else int(children.any())
    for x in nodes[kind == PRIME]:
        low, high = shape.start[x], shape.start[x + 1]
        rows = outer.rows[low : high + 1]
        search = _search(rows - rows[0], outer.links[rows[0] : rows[-1]] - low, longest)
        if high - low > _QUICK:
            search = _shown(search, int(high - low))
        longest = max(found for found, _ in search)
    return longest


def _shown(search: Steps, children: int) -> Steps:
    """Pass on the steps of a search, with a bar of the children that it has ruled out."""
    with progress.bar("Diameter", children) as advance:
        for longest, left in search:
            advance(children - left)
            yield longest, left


def _search(rows: Ints, links: Ints, longest: int) -> Steps:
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
        yield longest, len(left)
        if len(left) < 2:
            return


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
            prefetch(old, np.uint64(_WORDS * links[min(i + 24, len(links) - 1)]))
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
