"""A union-find that reads a stream of edges, and takes a snapshot at each grid value.

A model's kernel calls `begin`, writes into `ends` how many edges its stream has at each grid
value, hands the edges over with `absorb` or `push`, and calls `finish`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import routine, step
from padic.engine.instructions import prefetch, top_bit
from padic.engine.pool import stop_flag

BATCH = 1024
AHEAD = 24  # How many edges early a large forest asks for their vertices.
WINDOW = np.uint64(64)  # Sizes searched at once, for the next largest.
_BITS = np.uint32(1) << np.arange(32, dtype=np.uint32)
STEP, TAKEN, LARGEST, ROW, LOGGED = range(5)  # The cells of Forest.now.
ONE = np.uint64(1)  # Unsigned indices spare numba a test for negative ones.


class Forest(NamedTuple):
    """One worker's arrays, reused from one realization to the next: 12 bytes a vertex."""

    parent: NDArray[np.uint32]
    size: NDArray[np.uint32]  # Valid at roots.
    tally: NDArray[np.uint32]  # How many components have each size.
    now: NDArray[np.int64]
    ends: NDArray[np.int64]
    batch: NDArray[np.uint32]  # The edges to absorb next, two cells each.
    bins: NDArray[np.int64]  # Borders of the size classes to count; one border for none.
    out: NDArray[np.int32]  # By grid value and realization: the largest sizes, then the counts.
    log: NDArray[np.uint32]  # Room for the stream itself; empty unless it is wanted.
    logged: NDArray[np.int64]  # The stream's length so far, after each realization.
    stop: NDArray[np.uint8]


def plant(
    n: int, steps: int, rows: int, k: int, bins: tuple[int, ...] = (1,), room: int = 0
) -> Forest:
    """Return a forest for `rows` realizations, which logs their edges if given `room`."""
    cells = np.empty((3, n + 64), np.uint32)
    return Forest(
        cells[0, :n],
        cells[1, :n],
        cells[2],
        np.array([0, 0, n + 63, 0, 0], np.int64),
        np.zeros(steps, np.int64),
        np.zeros(2 * (BATCH + AHEAD), np.uint32),
        np.array(bins, np.int64),
        np.empty((steps, rows, k + len(bins) - 1), np.int32),
        np.empty(2 * room, np.uint32),
        np.zeros(rows, np.int64),
        stop_flag(),
    )


@step
def begin(forest: Forest, row: int) -> None:
    """Make every vertex a component of its own."""
    parent, size, tally, now = forest.parent, forest.size, forest.tally, forest.now
    for vertex in range(len(parent)):
        parent[vertex] = vertex
    for vertex in range(len(parent)):
        size[vertex] = 1
    for each in range(now[LARGEST] + 1):
        tally[each] = 0
    tally[1] = len(parent)
    now[STEP], now[TAKEN], now[LARGEST], now[ROW] = 0, 0, 1, row
    now[LOGGED] = forest.logged[row - 1] if row else 0


@step
def find(forest: Forest, vertex: Any) -> Any:
    """The root above a vertex."""
    root = forest.parent[forest.parent[vertex]]
    while forest.parent[root] != root:
        root = forest.parent[root]
    return root


@step
def hungry(forest: Forest) -> bool:
    """Whether more edges matter: the graph is not yet connected, or its edges are logged."""
    return forest.stop[0] == 0 and (forest.now[LARGEST] < len(forest.size) or len(forest.log) > 0)


@step
def due(forest: Forest) -> int:
    """How many edges to put into the batch next."""
    return min(BATCH, forest.ends[-1] - forest.now[TAKEN]) if hungry(forest) else 0


@step
def put(forest: Forest, edge: int, u: Any, v: Any) -> None:
    """Write an edge into the batch."""
    forest.batch[np.uint64(2 * edge)], forest.batch[np.uint64(2 * edge + 1)] = u, v


@routine
def absorb(forest: Forest, count: int) -> None:
    """Join the first `count` edges of the batch, with a snapshot at each end that is passed."""
    now, log = forest.now, forest.log
    if len(log):
        for cell in range(min(2 * count, len(log) - 2 * now[LOGGED])):
            log[2 * now[LOGGED] + cell] = forest.batch[cell]
        now[LOGGED] += count
    grid, taken, done = now[STEP], now[TAKEN], int(np.int64(0))
    while True:
        upto = count if grid == len(forest.ends) - 1 else min(count, forest.ends[grid] - taken)
        now[LARGEST] = _join(
            forest.parent, forest.size, forest.tally, forest.batch, done, upto, now[LARGEST]
        )
        if upto == count:
            break
        snapshot(forest, grid)
        done = upto
        grid += 1
    now[STEP], now[TAKEN] = grid, taken + count


@step
def absorb_all(forest: Forest, edges: NDArray[np.uint32]) -> None:
    """Join a whole stream that is stored, two cells an edge."""
    while due(forest):
        count, start = due(forest), 2 * forest.now[TAKEN]
        for cell in range(2 * count):
            forest.batch[cell] = edges[start + cell]
        absorb(forest, count)


@routine
def _join(
    parent: NDArray[np.uint32],
    size: NDArray[np.uint32],
    tally: NDArray[np.uint32],
    batch: NDArray[np.uint32],
    first: int,
    last: int,
    top: int,
) -> int:
    """Union by size; returns the largest size. The order of the lines is what makes it fast.

    A store whose address is known late holds up the loads behind it. So the next edge climbs two
    hops before this one links, both roots are written whichever wins, and the tally is a turn late.
    """
    largest, big, small = np.uint64(top), np.uint64(0), np.uint64(0)
    next_a = parent[parent[batch[np.uint64(2 * first)]]]
    next_b = parent[parent[batch[np.uint64(2 * first + 1)]]]
    for edge in range(first, last):
        a, b = parent[next_a], parent[next_b]
        next_a = parent[parent[batch[np.uint64(2 * edge + 2)]]]
        next_b = parent[parent[batch[np.uint64(2 * edge + 3)]]]
        if len(parent) > 2**16:
            for cell in range(2):
                prefetch(parent, batch[np.uint64(2 * (edge + AHEAD) + cell)])
                above = parent[batch[np.uint64(2 * (edge + AHEAD // 2) + cell)]]
                prefetch(parent, above)
                prefetch(size, above)
        tally[big] -= 1
        tally[small] -= 1
        tally[big + small] += 1
        while (parent[a] != a) | (parent[b] != b):
            a, b = parent[a], parent[b]
        big, small = np.uint64(size[a]), np.uint64(size[b])
        root = b if big < small else a
        small *= np.uint64(a != b)  # An edge within a component adds nothing.
        parent[a] = parent[b] = root
        size[a] = size[b] = big + small
        largest = max(largest, big + small)
    tally[big] -= 1
    tally[small] -= 1
    tally[big + small] += 1
    return int(np.int64(largest))


@step
def push(forest: Forest, u: Any, v: Any) -> None:
    """Join one edge."""
    forest.batch[0], forest.batch[1] = u, v
    absorb(forest, int(np.int64(1)))  # Not the literal, for which numba would compile it again.


@step
def hang(forest: Forest, other: Any, root: Any, vertex: Any) -> None:
    """Join the root `other` to a vertex under another `root`, for a model that tracks its roots.

    Such a model takes each `snapshot` itself, and counts it in `now[STEP]`.
    """
    size, tally, now = forest.size, forest.tally, forest.now
    joined = size[root] + size[other]
    tally[size[root]] -= 1
    tally[size[other]] -= 1
    tally[joined] += 1
    forest.parent[other], size[root], now[LARGEST] = root, joined, max(now[LARGEST], joined)
    if len(forest.log):
        if 2 * now[LOGGED] < len(forest.log):
            forest.log[2 * now[LOGGED]], forest.log[2 * now[LOGGED] + 1] = vertex, other
        now[LOGGED] += 1


@step
def finish(forest: Forest) -> None:
    """Take the snapshots that remain."""
    for grid in range(forest.now[STEP], len(forest.ends)):
        snapshot(forest, grid)
    forest.logged[forest.now[ROW]] = forest.now[LOGGED]


@step
def snapshot(forest: Forest, grid: int) -> None:
    """Write the largest and the binned sizes at one grid value."""
    tally, bins, largest = forest.tally, forest.bins, np.uint64(forest.now[LARGEST])
    out = forest.out[np.uint64(grid), np.uint64(forest.now[ROW])]
    k = len(out) - len(bins) + 1
    out[0] = largest
    tally[largest] -= 1
    tally[0] = 2**31  # Size 0 never runs out, and pads the list.
    second = min(largest, np.uint64(len(forest.size)) - largest)  # A bound on the next size.
    base, present, used = (second // WINDOW + ONE) * WINDOW, np.uint64(0), np.uint64(0)
    for rank in range(1, k):
        while present == 0:  # One bit for each size of the next window down.
            base -= WINDOW
            present = _occupied(tally, base)
        bit = top_bit(present)
        out[np.uint64(rank)] = base + bit
        used += ONE
        spent = np.uint64(used == tally[base + bit])
        present ^= spent << bit
        used *= ONE - spent
    for index in range(len(bins) - 1):
        low, high = bins[index], bins[index + 1]
        count = np.int64(low <= np.int64(largest) < high)
        for each in range(low, min(high, np.int64(second) + 1)):
            count += tally[np.uint64(each)]
        out[k + index] = count
    tally[largest] += 1


@routine
def _occupied(tally: NDArray[np.uint32], base: Any) -> Any:
    """A bit for each size of the window that some component has. Two halves vectorise best."""
    low = high = none = np.uint32(0)
    for each in range(32):
        size = base + np.uint64(each)
        low = np.uint32(low | (_BITS[each] if tally[size] else none))
        high = np.uint32(high | (_BITS[each] if tally[size + np.uint64(32)] else none))
    return np.uint64(low) | np.uint64(high) << np.uint64(32)
