"""The diameter of a graph, from its tree. Only the outer graph of a prime component is searched.

Each compiled call makes one pass over the edges, so a long search can be interrupted at once.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic import progress
from padic.adjacency import Ints
from padic.engine.compiling import kernel
from padic.engine.instructions import prefetch
from padic.modular.arrays import PRIME, Outer, Places, Shape
from padic.modular.measures import components

_LANDMARKS = 16  # Each costs three passes and an array; after them, the search goes bit-parallel.
_AHEAD = 24  # So many links early, a neighbour's words are prefetched.
_PASSES_PER_STEP = 4  # About what a step of the bit-parallel search costs, in plain passes.
_WORDS = 8  # Of 64 bits: one line of the processor's cache.
_BATCH = 64 * _WORDS


def diameter(shape: Shape, outer: Outer, places: Places) -> int:
    """Return the greatest distance within any component."""
    nodes = components(shape)
    kind, children = shape.kind[nodes], np.diff(shape.start)[nodes]
    longest = done = 0
    if (places.size[nodes] > np.maximum(children, 1)).any():
        longest = 2  # Two vertices of one child have a common neighbour in another child.
    elif children.any():
        longest = 1
    with progress.bar("Diameter", int(children[kind == PRIME].sum()) or 1) as advance:
        for x in nodes[kind == PRIME]:
            low, high = shape.start[x : x + 2].tolist()
            rows, done = outer.rows[low : high + 1], done + high - low
            links = outer.links[rows[0] : rows[-1]] - low
            for found, candidates in _search(rows - rows[0], links, longest):
                longest = found
                advance(done - candidates)
    return longest


def _search(rows: Ints, links: Ints, longest: int) -> Iterator[tuple[int, int]]:
    """Yield the longest distance so far, and the number of vertices that may end a longer one.

    A detour through a landmark bounds a distance. The landmarks are central: by turns the busiest
    vertex, and that with the least known eccentricity (Takes and Kosters 2011). After each comes a
    double sweep, from the outermost candidate and from the vertex farthest from that.
    """
    degree = np.diff(rows)
    candidates, eccentricity = np.arange(len(degree)), np.zeros_like(degree)
    landmarks = np.empty((0, len(degree)), np.int32)  # Their distances to the candidates.
    while len(candidates) > 1 and longest < len(degree) - 1:
        if len(landmarks) < _LANDMARKS:
            centre = eccentricity.argmin() if len(landmarks) % 2 else degree.argmax()
            landmarks = np.vstack([landmarks, _bfs(rows, links, centre)[candidates]])
            eccentricity[centre], degree[centre] = len(degree), 0  # Never a landmark again.
        outermost = landmarks.sum(axis=0)
        if len(landmarks) == _LANDMARKS and _PASSES_PER_STEP * longest < min(
            len(candidates), _BATCH
        ):
            order = np.argsort(-outermost)
            longest = max(longest, _multi_source_bfs(rows, links, candidates[order]))
            keep = np.isin(np.arange(len(order)), order[_BATCH:])
        else:
            one = _bfs(rows, links, candidates[outermost.argmax()])
            other = _bfs(rows, links, candidates[one[candidates].argmax()])
            longest = max(longest, int(one.max()), int(other.max()))
            eccentricity = np.maximum(eccentricity, np.maximum(one, other))
            keep = _may_exceed(one[candidates], other[candidates], longest)
        keep &= (landmarks > longest - landmarks.max(axis=1, keepdims=True)).all(axis=0)
        candidates, landmarks = candidates[keep], landmarks.compress(keep, axis=1)
        yield longest, len(candidates)


def _may_exceed(one: Ints, other: Ints, longest: int) -> NDArray[np.bool_]:
    """Mark the vertices with a partner to which the detours through both sources exceed `longest`.

    Two opposite vertices of a ring have a shortest path for every pair, and so mark next to none.
    """
    farthest = np.full(longest + 2, -longest, np.int32)
    np.maximum.at(farthest, one, other)
    # Entry d: the farthest from `other`, among those more than longest - d from `one`.
    return np.asarray(np.maximum.accumulate(farthest[::-1])[one] + other > longest)


def _multi_source_bfs(rows: Ints, links: Ints, vertices: NDArray[np.intp]) -> int:
    """Return the greatest distance from the first 512 `vertices` to any, with a bit for each."""
    reached, spare = np.zeros((2, len(rows) - 1, _WORDS), np.uint64)
    bit = np.arange(min(len(vertices), _BATCH), dtype=np.uint64)
    reached[vertices[bit], bit // 64] = 1 << bit % 64
    steps, every = 0, np.bitwise_or.reduce(reached[vertices])
    while (reached[vertices] != every).any():
        _advance_frontier(rows, links, reached, spare)
        reached, spare, steps = spare, reached, steps + 1
    return steps


@kernel
def _advance_frontier(
    rows: Ints, links: Ints, old: NDArray[np.uint64], new: NDArray[np.uint64]
) -> None:
    for v in range(len(old)):
        for word in range(_WORDS):
            new[v, word] = old[v, word]
        for i in range(rows[v], rows[v + 1]):
            prefetch(old, np.uint64(_WORDS * links[min(i + _AHEAD, len(links) - 1)]))
            w = links[i]
            for word in range(_WORDS):
                new[v, word] |= old[w, word]


def _bfs(rows: Ints, links: Ints, source: Any) -> Ints:
    distance = np.full(len(rows) - 1, -1, np.int32)
    _visit(rows, links, int(source), distance, np.empty_like(distance))
    return distance


@kernel
def _visit(rows: Ints, links: Ints, source: int, distance: Ints, queue: Ints) -> None:
    distance[source], queue[0], tail = 0, source, 1
    for head in range(len(queue)):
        v = queue[head]
        for i in range(rows[v], rows[v + 1]):
            if distance[links[i]] < 0:
                distance[links[i]], queue[tail] = distance[v] + 1, links[i]
                tail += 1
