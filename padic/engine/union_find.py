"""A union-find that reads a stream of edges, and takes a snapshot at each grid value.

A model's kernel calls `reset`, writes into `ends` how many edges its stream has at each grid
value, hands the edges over with `union_batch` or `union`, and calls `finish`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import routine, step
from padic.engine.instructions import prefetch, top_bit
from padic.engine.pool import stop_flag

BATCH = 1024  # Edges that are drawn before any is joined; they fit the fastest cache.
LARGE = 2**16  # With more vertices than this, the arrays outgrow the cache.
AHEAD = 24  # How many edges early a large union-find asks for their vertices.
WINDOW = np.uint64(64)  # Sizes searched at once, for the next largest.
_BITS = np.uint32(1) << np.arange(32, dtype=np.uint32)
STEP, EDGES_READ, LARGEST, ROW, LOGGED = range(5)  # The cells of UnionFind.cursor.
ONE = np.uint64(1)  # Unsigned indices spare numba a test for negative ones.


class UnionFind(NamedTuple):
    """One worker's arrays, reused from one realization to the next: 12 bytes a vertex."""

    parent: NDArray[np.uint32]
    size: NDArray[np.uint32]  # Valid at roots.
    histogram: NDArray[np.uint32]  # How many components have each size.
    cursor: NDArray[np.int64]
    ends: NDArray[np.int64]
    batch: NDArray[np.uint32]  # The edges to join next, two cells each.
    bins: NDArray[np.int64]  # Boundaries of the size classes to count; a single one for none.
    out: NDArray[np.int32]  # By grid value and realization: the largest sizes, then the counts.
    log: NDArray[np.uint32]  # The stream itself; empty unless it is wanted.
    logged: NDArray[np.int64]  # The stream's length so far, after each realization.
    stop: NDArray[np.uint8]


def allocate_sets(
    n: int, steps: int, rows: int, k: int, bins: tuple[int, ...] = (1,), capacity: int = 0
) -> UnionFind:
    """Return a union-find for `rows` realizations, which logs their edges if given `capacity`."""
    cells = np.empty((3, n + int(WINDOW)), np.uint32)
    return UnionFind(
        cells[0, :n],
        cells[1, :n],
        cells[2],
        np.array([0, 0, cells.shape[1] - 1, 0, 0], np.int64),  # The first reset clears all sizes.
        np.zeros(steps, np.int64),
        np.zeros(2 * (BATCH + AHEAD), np.uint32),
        np.array(bins, np.int64),
        np.empty((steps, rows, k + len(bins) - 1), np.int32),
        np.empty(2 * capacity, np.uint32),
        np.zeros(rows, np.int64),
        stop_flag(),
    )


@step
def reset(sets: UnionFind, row: int) -> None:
    """Make every vertex a component of its own."""
    parent, size, histogram, cursor = sets.parent, sets.size, sets.histogram, sets.cursor
    for vertex in range(len(parent)):
        parent[vertex] = vertex
    for vertex in range(len(parent)):
        size[vertex] = 1
    for each in range(cursor[LARGEST] + 1):
        histogram[each] = 0
    histogram[1] = len(parent)
    cursor[STEP], cursor[EDGES_READ], cursor[LARGEST], cursor[ROW] = 0, 0, 1, row
    cursor[LOGGED] = sets.logged[row - 1] if row else 0


@step
def find(sets: UnionFind, vertex: Any) -> Any:
    """The root above a vertex."""
    root = sets.parent[sets.parent[vertex]]
    while sets.parent[root] != root:
        root = sets.parent[root]
    return root


@step
def needs_edges(sets: UnionFind) -> bool:
    """Whether more edges matter: the graph is not yet connected, or its edges are logged."""
    return sets.stop[0] == 0 and (sets.cursor[LARGEST] < len(sets.size) or len(sets.log) > 0)


@step
def batch_size(sets: UnionFind) -> int:
    """How many edges to put into the batch next."""
    return min(BATCH, sets.ends[-1] - sets.cursor[EDGES_READ]) if needs_edges(sets) else 0


@step
def write_edge(sets: UnionFind, edge: int, u: Any, v: Any) -> None:
    """Write an edge into the batch."""
    sets.batch[np.uint64(2 * edge)], sets.batch[np.uint64(2 * edge + 1)] = u, v


@routine
def union_batch(sets: UnionFind, count: int) -> None:
    """Join the first `count` edges of the batch, with a snapshot at each end that is passed."""
    cursor, log = sets.cursor, sets.log
    if len(log):
        for cell in range(min(2 * count, len(log) - 2 * cursor[LOGGED])):
            log[2 * cursor[LOGGED] + cell] = sets.batch[cell]
        cursor[LOGGED] += count
    grid, taken, done = cursor[STEP], cursor[EDGES_READ], int(np.int64(0))
    while True:
        upto = count if grid == len(sets.ends) - 1 else min(count, sets.ends[grid] - taken)
        cursor[LARGEST] = _join(
            sets.parent, sets.size, sets.histogram, sets.batch, done, upto, cursor[LARGEST]
        )
        if upto == count:
            break
        snapshot(sets, grid)
        done = upto
        grid += 1
    cursor[STEP], cursor[EDGES_READ] = grid, taken + count


@step
def union_all(sets: UnionFind, edges: NDArray[np.uint32]) -> None:
    """Join a whole stream that is stored, two cells an edge."""
    while batch_size(sets):
        count, start = batch_size(sets), 2 * sets.cursor[EDGES_READ]
        for cell in range(2 * count):
            sets.batch[cell] = edges[start + cell]
        union_batch(sets, count)


@routine
def _join(
    parent: NDArray[np.uint32],
    size: NDArray[np.uint32],
    histogram: NDArray[np.uint32],
    batch: NDArray[np.uint32],
    first: int,
    last: int,
    top: int,
) -> int:
    """Union by size; returns the largest size. The order of the lines is what makes it fast.

    A store whose address is known late holds up the loads behind it. So the next edge climbs two
    hops before this one links, both roots are written whichever wins, and sizes are counted late.
    """
    largest, big, small = np.uint64(top), np.uint64(0), np.uint64(0)
    next_a = parent[parent[batch[np.uint64(2 * first)]]]
    next_b = parent[parent[batch[np.uint64(2 * first + 1)]]]
    for edge in range(first, last):
        a, b = parent[next_a], parent[next_b]
        next_a = parent[parent[batch[np.uint64(2 * edge + 2)]]]
        next_b = parent[parent[batch[np.uint64(2 * edge + 3)]]]
        if len(parent) > LARGE:
            for cell in range(2):
                prefetch(parent, batch[np.uint64(2 * (edge + AHEAD) + cell)])
                above = parent[batch[np.uint64(2 * (edge + AHEAD // 2) + cell)]]
                prefetch(parent, above)
                prefetch(size, above)
        histogram[big] -= 1
        histogram[small] -= 1
        histogram[big + small] += 1
        while (parent[a] != a) | (parent[b] != b):
            a, b = parent[a], parent[b]
        big, small = np.uint64(size[a]), np.uint64(size[b])
        root = b if big < small else a
        if a == b:  # An edge within a component adds nothing.
            small = np.uint64(0)
        parent[a] = parent[b] = root
        size[a] = size[b] = big + small
        largest = max(largest, big + small)
    histogram[big] -= 1
    histogram[small] -= 1
    histogram[big + small] += 1
    return int(np.int64(largest))


@step
def union(sets: UnionFind, u: Any, v: Any) -> None:
    """Join one edge."""
    sets.batch[0], sets.batch[1] = u, v
    union_batch(sets, int(np.int64(1)))  # Not the literal, for which numba would compile it again.


@step
def link(sets: UnionFind, other: Any, root: Any, vertex: Any) -> None:
    """Join the root `other` to a vertex under another `root`, for a model that tracks its roots.

    Such a model takes each `snapshot` itself, and counts it in `cursor[STEP]`.
    """
    size, histogram, cursor = sets.size, sets.histogram, sets.cursor
    joined = size[root] + size[other]
    histogram[size[root]] -= 1
    histogram[size[other]] -= 1
    histogram[joined] += 1
    sets.parent[other], size[root], cursor[LARGEST] = root, joined, max(cursor[LARGEST], joined)
    if len(sets.log):
        if 2 * cursor[LOGGED] < len(sets.log):
            sets.log[2 * cursor[LOGGED]], sets.log[2 * cursor[LOGGED] + 1] = vertex, other
        cursor[LOGGED] += 1


@step
def finish(sets: UnionFind) -> None:
    """Take the snapshots that remain."""
    for grid in range(sets.cursor[STEP], len(sets.ends)):
        snapshot(sets, grid)
    sets.logged[sets.cursor[ROW]] = sets.cursor[LOGGED]


@step
def snapshot(sets: UnionFind, grid: int) -> None:
    """Write the largest and the binned sizes at one grid value."""
    histogram, bins, largest = sets.histogram, sets.bins, np.uint64(sets.cursor[LARGEST])
    out = sets.out[np.uint64(grid), np.uint64(sets.cursor[ROW])]
    k = len(out) - len(bins) + 1
    out[0] = largest
    histogram[largest] -= 1
    histogram[0] = 2**31  # Size 0 never runs out, and pads the list.
    second = min(largest, np.uint64(len(sets.size)) - largest)  # A bound on the next size.
    base, present, used = (second // WINDOW + ONE) * WINDOW, np.uint64(0), np.uint64(0)
    for rank in range(1, k):
        while present == 0:  # One bit for each size of the next window down.
            base -= WINDOW
            present = _occupied(histogram, base)
        bit = top_bit(present)
        out[np.uint64(rank)] = base + bit
        used += ONE
        if used == histogram[base + bit]:
            present, used = present ^ (ONE << bit), np.uint64(0)
    for index in range(len(bins) - 1):
        low, high = bins[index], bins[index + 1]
        count = 1 if low <= np.int64(largest) < high else 0
        for each in range(low, min(high, np.int64(second) + 1)):
            count += histogram[np.uint64(each)]
        out[k + index] = count
    histogram[largest] += 1


@routine
def _occupied(histogram: NDArray[np.uint32], base: Any) -> Any:
    """A bit for each size of the window that some component has. Two halves vectorise best."""
    low = high = none = np.uint32(0)
    for each in range(32):
        size = base + np.uint64(each)
        low = np.uint32(low | (_BITS[each] if histogram[size] else none))
        high = np.uint32(high | (_BITS[each] if histogram[size + np.uint64(32)] else none))
    return np.uint64(low) | np.uint64(high) << np.uint64(32)
