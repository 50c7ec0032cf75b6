"""What a graph's edges add to its component sizes: degrees, triangles and 4-cycles."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine import edge_set
from padic.engine.compiling import kernel, routine
from padic.engine.edge_set import Table, add, clear, contains, edge_key
from padic.engine.instructions import prefetch
from padic.engine.union_find import UnionFind, allocate_sets, finish, reset, union_all

type Ends = NDArray[np.uint32]  # Edges, two cells each.
LARGE = 2**18  # With more ends than this, a graph outgrows the cache, and prefetching pays.
FAR, NEAR = 64, 32  # So many ends early, a vertex's place is prefetched, and then its cell.
VERTICES_AHEAD = 4  # The same for the rows of a vertex's neighbours; the cells come half as early.


class Counts(NamedTuple):
    """What a graph's edges add to its component sizes.

    Attributes
    ----------
    edges, squared_degrees : int
        The number of edges, and the sum of the squares of the degrees.
    triangles, four_cycles : int
        The numbers of those cycles.
    """

    edges: int
    squared_degrees: int
    triangles: int
    four_cycles: int


def column(name: str) -> int:
    """Return where one of the `Counts` stands in a row, counted from the row's end."""
    return Counts._fields.index(name) - len(Counts._fields)


class Census(NamedTuple):
    """One worker's arrays for describing graphs, a row each."""

    sets: UnionFind
    counts: NDArray[np.float64]
    first: NDArray[np.uint64]  # Where each vertex's neighbours start, and where they end.
    last: NDArray[np.uint64]
    paths: NDArray[np.int64]
    neighbours: NDArray[np.uint32]
    stride: int  # Cycles are counted at one highest vertex in so many, and scaled up.

    @classmethod
    def allocate(
        cls, n: int, edges: int, rows: int, k: int, bins: tuple[int, ...], stride: int = 1
    ) -> Census:
        """Return the arrays for `rows` graphs with at most that many edges."""
        first, last = np.empty((2, n), np.uint64)
        counts = np.zeros((rows, len(Counts._fields)))
        paths, neighbours = np.empty(n, np.int64), np.empty(2 * edges, np.uint32)
        return cls(
            allocate_sets(n, 1, rows, k, bins), counts, first, last, paths, neighbours, stride
        )

    def rows(self) -> NDArray[np.float64]:
        """Return each graph's largest sizes, binned sizes and `Counts`, shaped (1, rows, width)."""
        return np.concatenate([self.sets.out, self.counts[None]], axis=2)


def census(
    n: int, log: Ends, logged: NDArray[np.int64], edges: int, k: int, bins: tuple[int, ...]
) -> NDArray[np.float64]:
    """Replay logged streams without their self-loops and repeats, each up to that many `edges`."""
    capacity = min(edges, int(np.diff(logged, prepend=0).max(initial=0)))
    work = Census.allocate(n, capacity, len(logged), k, bins)
    _replay(work, log, logged, edge_set.allocate(capacity), np.empty(2 * capacity, np.uint32))
    return work.rows()


def by_degree(ends: Ends) -> Ends:
    """Drop the isolated vertices and number the others by rising degree, to count cycles fast."""
    degrees = np.bincount(ends)
    ranks = np.argsort(np.argsort(degrees, kind="stable")) - np.count_nonzero(degrees == 0)
    return np.asarray(ranks[ends], np.uint32)


@kernel
def _replay(work: Census, log: Ends, logged: NDArray[np.int64], table: Table, ends: Ends) -> None:
    for row in range(len(logged)):
        clear(table)
        cells = 0
        for edge in range(logged[row - 1] if row else 0, logged[row]):
            u, v = log[2 * edge], log[2 * edge + 1]
            if cells < len(ends) and u != v and not contains(table, edge_key(u, v)):
                add(table, edge_key(u, v))
                ends[cells], ends[cells + 1] = u, v
                cells += 2
        describe(work, ends[:cells], row)


@routine
def describe(work: Census, ends: Ends, row: int) -> None:
    """Fill one row from the edges of a simple graph."""
    sets, out = work.sets, work.counts[row]
    reset(sets, row)
    sets.ends[0] = len(ends) // 2
    union_all(sets, ends)
    finish(sets)
    out[0], out[1] = len(ends) // 2, _list_lower_neighbours(work, ends)
    out[2], out[3] = _cycles(work)


@routine
def _list_lower_neighbours(work: Census, ends: Ends) -> float:
    """Leave each vertex room for its higher neighbours too; return the sum of squared degrees."""
    first, last = work.first, work.last
    for vertex in range(len(last)):
        last[vertex] = work.paths[vertex] = 0
    for cell in range(len(ends)):
        last[ends[cell]] += np.uint64(1)
    capacity, squared = np.uint64(0), 0.0
    for vertex in range(len(last)):
        degree = last[vertex]
        first[vertex] = last[vertex] = capacity
        capacity += degree
        squared += np.float64(degree) * np.float64(degree)
    for cell in range(0, len(ends), 2):
        if len(ends) > LARGE and cell + FAR < len(ends):
            prefetch(last, max(ends[cell + FAR], ends[cell + FAR + 1]))
            prefetch(work.neighbours, last[max(ends[cell + NEAR], ends[cell + NEAR + 1])])
        u, v = ends[cell], ends[cell + 1]
        work.neighbours[last[max(u, v)]] = min(u, v)
        last[max(u, v)] += np.uint64(1)
    return squared


@routine
def _cycles(work: Census) -> tuple[Any, Any]:
    """Triangles and 4-cycles, each at its highest vertex v (Chiba & Nishizeki 1985).

    `paths[w]` counts the paths v-u-w through lower vertices. It starts from a base that rises
    with v, and so is never reset.
    """
    first, last, paths, neighbours = work.first, work.last, work.paths, work.neighbours
    triangles = squares = 0
    for v in range(len(first)):
        far, near = v + VERTICES_AHEAD, v + VERTICES_AHEAD // 2
        if len(neighbours) > LARGE and far < len(first):
            for u in neighbours[first[far] : last[far]]:
                prefetch(first, u)
                prefetch(last, u)
            for u in neighbours[first[near] : last[near]]:
                prefetch(neighbours, first[u])
                prefetch(neighbours, last[u])
        lower, base = neighbours[first[v] : last[v]], v << 32  # No count reaches 2^32.
        is_sampled = work.stride == 1 or (len(first) - 1 - v) % work.stride == 0
        if is_sampled and len(lower) > 1:
            for u in lower:
                for at in range(first[u], last[u]):
                    known = max(paths[neighbours[at]], base)
                    paths[neighbours[at]] = known + 1
                    squares += known - base
            for u in lower:
                triangles += max(paths[u] - base, 0)
            if work.sets.stop[0]:
                break
        for u in lower:
            neighbours[last[u]] = v
            last[u] += np.uint64(1)
    return triangles // 2 * work.stride, squares * work.stride
