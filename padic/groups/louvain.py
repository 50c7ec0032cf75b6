"""Louvain's method (Blondel et al. 2008), which proposes the groups that the score then judges."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from padic.adjacency import Floats, Ints
from padic.engine.compiling import kernel

MAX_VISITS = 20  # For each vertex, on average. Later moves gain next to nothing.
ROUNDING = 1e-9  # The gain that a move needs, so that rounding error makes none.


class Weighted(NamedTuple):
    """A graph in compressed sparse rows. Its `degrees` also count edges that the rows leave out."""

    indptr: Ints
    indices: Ints
    weights: Floats
    degrees: Floats

    @classmethod
    def of(cls, ends: NDArray[Any], weights: Floats) -> Weighted:
        """Return the graph of these edges, with sorted rows, so that their order has no effect."""
        tails, heads = np.hstack([ends, ends[::-1]]).astype(np.int32)
        rows = csr_array((np.tile(weights, 2), (tails, heads)))
        indptr, indices = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
        return cls(indptr, indices, rows.data, np.add.reduceat(rows.data, indptr[:-1]))

    def within(self, groups: Ints) -> Weighted:
        """Return the graph without its edges between groups."""
        kept = np.repeat(groups, np.diff(self.indptr)) == groups[self.indices]
        indptr = np.r_[0, kept.cumsum()][self.indptr].astype(np.int32)
        return Weighted(indptr, self.indices[kept], self.weights[kept], self.degrees)


def louvain(graph: Weighted, resolutions: Floats, rng: np.random.Generator) -> Ints:
    """Return each vertex's group, at a resolution for each vertex that its component shares."""
    groups = np.arange(len(resolutions), dtype=np.int32)
    penalties = resolutions / graph.degrees.sum()
    while True:
        found = _local_moves(graph, penalties, rng)
        if (count := found.max() + 1) == len(penalties):
            return groups
        merged = np.empty(count)
        merged[found] = penalties
        groups, penalties, graph = found[groups], merged, contract(graph, found)[0]


def renumber(groups: Ints) -> Ints:
    """Number the groups from 0, as they first appear."""
    numbers = np.full(groups.max() + 1, -1, np.int32)
    _number(groups, numbers)
    return numbers[groups]


def contract(graph: Weighted, groups: Ints) -> tuple[Weighted, Floats]:
    """Return the graph of the groups, and the weight of the edges inside each."""
    count = groups.max() + 1
    indices, weights = np.empty_like(graph.indices), np.empty_like(graph.weights)
    small = Weighted(np.zeros(count + 1, np.int32), indices, weights, np.zeros(count))
    inside, (first, entry_of) = np.zeros(count), np.full((2, count), -1)
    _contract(graph, groups, small, inside, first, np.empty(len(groups), np.int64), entry_of)
    used = small.indptr[-1]
    return Weighted(small.indptr, indices[:used], weights[:used], small.degrees), inside


def _local_moves(graph: Weighted, penalties: Floats, rng: np.random.Generator) -> Ints:
    n = len(penalties)
    groups, queue, queued = np.arange(n, dtype=np.int32), rng.permutation(n), np.ones(n, bool)
    totals, links, near = graph.degrees.copy(), np.zeros(n), np.empty(n + 1, np.int32)
    _move(graph, penalties, groups, totals, queue, queued, links, near)
    return renumber(groups)


@kernel
def _number(groups: Ints, numbers: Ints) -> None:
    count = 0
    for vertex in range(len(groups)):
        if numbers[groups[vertex]] < 0:
            numbers[groups[vertex]] = count
            count += 1


@kernel
def _contract(
    graph: Weighted,
    groups: Ints,
    small: Weighted,
    inside: Floats,
    first: NDArray[np.int64],
    following: NDArray[np.int64],
    entry_of: NDArray[np.int64],
) -> None:
    """Fill `small` and `inside`. `first` and `following` link the members of each group."""
    for vertex in range(len(groups)):
        following[vertex], first[groups[vertex]] = first[groups[vertex]], vertex
    used = 0
    for group in range(len(first)):
        vertex = first[group]
        while vertex >= 0:
            small.degrees[group] += graph.degrees[vertex]
            for at in range(graph.indptr[vertex], graph.indptr[vertex + 1]):
                other = groups[graph.indices[at]]
                if other == group:
                    inside[group] += graph.weights[at] / 2
                    continue
                if entry_of[other] < small.indptr[group]:  # It has none in this row yet.
                    entry_of[other], small.indices[used], small.weights[used] = used, other, 0
                    used += 1
                small.weights[entry_of[other]] += graph.weights[at]
            vertex = following[vertex]
        small.indptr[group + 1] = used


@kernel
def _move(
    graph: Weighted,
    penalties: Floats,
    groups: Ints,
    totals: Floats,
    queue: NDArray[np.int64],
    queued: NDArray[np.bool_],
    links: Floats,
    near: Ints,
) -> None:
    """Move vertices while modularity rises. Only a mover's neighbours are looked at again.

    `totals` are the groups' degrees. The vertex in hand has `links` to the groups that are `near`.
    """
    indptr, indices, weights, degrees = graph
    n = len(queue)
    head, waiting = 0, n
    for _ in range(MAX_VISITS * n):
        vertex = queue[head]
        head, waiting, queued[vertex] = (head + 1) % n, waiting - 1, False
        count = 0
        for at in range(indptr[vertex], indptr[vertex + 1]):
            group = groups[indices[at]]
            near[count] = group
            if links[group] == 0:
                count += 1
            links[group] += weights[at]
        best = own = groups[vertex]
        totals[own] -= degrees[vertex]
        penalty = penalties[vertex] * degrees[vertex]
        top = links[own] - penalty * totals[own] + ROUNDING
        for place in range(count):
            group = near[place]
            gain = links[group] - penalty * totals[group]
            if gain > top:
                best, top = group, gain
            links[group] = 0
        groups[vertex] = best
        totals[best] += degrees[vertex]
        if best != own:
            for at in range(indptr[vertex], indptr[vertex + 1]):
                other = indices[at]
                if not queued[other] and groups[other] != best:
                    queue[(head + waiting) % n], queued[other] = other, True
                    waiting += 1
        if not waiting:
            break
