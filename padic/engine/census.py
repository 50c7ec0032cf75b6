"""What a graph's edges add to its component sizes: degrees, triangles and 4-cycles."""

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import kernel
from padic.engine.forest import Forest, begin, find, finish, plant, push

COUNTS = ("edges", "squared degrees", "triangles", "4-cycles")


def census(
    n: int,
    log: NDArray[np.uint32],
    logged: NDArray[np.int64],
    edges: NDArray[np.int64],
    k: int,
    bins: tuple[int, ...],
) -> NDArray[np.float64]:
    """Replay logged streams, and describe each graph as it reaches each number of `edges`.

    Loops and repeats are passed over. A row holds the forest's snapshot, then `COUNTS`.
    """
    forest = plant(n, len(edges), len(logged), k, bins)
    forest.ends[:] = edges
    counts = np.zeros((len(edges), len(logged), len(COUNTS)))
    room = 2 * int(np.diff(logged, prepend=0).max(initial=0))
    lists = np.empty((3, n + 1), np.uint32)
    _replay(forest, log, logged, counts, lists[0], lists[1], lists[2], np.empty(room, np.uint32))
    return np.concatenate([forest.out, counts], axis=2)


@kernel
def _replay(
    forest: Forest,
    log: NDArray[np.uint32],
    logged: NDArray[np.int64],
    counts: NDArray[np.float64],
    first: NDArray[np.uint32],
    last: NDArray[np.uint32],
    marked: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
) -> None:
    for row in range(len(logged)):
        begin(forest, row)
        start = logged[row - 1] if row else 0
        for vertex in range(len(first)):
            last[vertex] = marked[vertex] = 0
        for cell in range(2 * start, 2 * logged[row]):
            last[log[cell]] += 1
        room = 0
        for vertex in range(len(first)):  # Each vertex gets room for all its throws.
            first[vertex] = room
            room += last[vertex]
            last[vertex] = first[vertex]
        edges = squared = triangles = squares = 0
        for grid in range(len(forest.ends)):
            while edges < forest.ends[grid] and start < logged[row] and not forest.stop[0]:
                u, v = log[2 * start], log[2 * start + 1]
                start += 1
                if find(forest, u) == find(forest, v):  # Only then can a cycle close.
                    if last[u] - first[u] > last[v] - first[v]:
                        u, v = v, u
                    for at in range(first[v], last[v]):
                        marked[neighbours[at]] = 1
                    new = u != v and marked[u] == 0
                    for at in range(first[u], last[u] if new else first[u]):
                        w = neighbours[at]
                        triangles += marked[w]
                        for beyond in range(first[w], last[w]):
                            squares += marked[neighbours[beyond]]
                    for at in range(first[v], last[v]):
                        marked[neighbours[at]] = 0
                    if not new:
                        continue
                squared += 2 * int(np.int64(last[u] - first[u] + last[v] - first[v])) + 2
                neighbours[last[u]], neighbours[last[v]] = v, u
                last[u] += 1
                last[v] += 1
                edges += 1
                push(forest, u, v)
            out = counts[grid, row]
            out[0], out[1], out[2], out[3] = edges, squared, triangles, squares
        finish(forest)
