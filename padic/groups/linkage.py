"""Average linkage: merge the two clusters with the most edges per product of their degrees.

This is Paris (Bonald et al. 2018), by nearest-neighbour chains. Clusters are numbered as they are
made, after the vertices, so the last is the root.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.engine.compiling import kernel, routine
from padic.groups.louvain import Weighted

type Numbers = NDArray[np.int64]
NONE = -1
LOPSIDED = (
    100  # By this factor in their lists, a cluster joins its nearest whether that agrees or not.
)
TIE = 1 + 1e-12  # A factor that breaks a tie, and is too near 1 to do more.


class _Clusters(NamedTuple):
    """Each cluster's edges form a linked list of entries, so that two lists join in one step."""

    above: Numbers  # The cluster that each was merged into, or else itself.
    degrees: Floats
    first: Numbers  # The ends of its list.
    last: Numbers
    lengths: Numbers
    entry_of: Numbers  # Its entry in the list that is being shortened.
    following: Numbers  # These three hold for each entry.
    ends: Numbers
    weights: Floats


def average_linkage(graph: Weighted) -> tuple[Numbers, Floats]:
    """Return each cluster's two children, and the weight of the edges between them."""
    count, entries = len(graph.degrees), len(graph.indices)
    children, crossing = np.zeros((2 * count - 1, 2), np.int64), np.zeros(2 * count - 1)
    above, degrees = np.arange(2 * count), np.zeros(2 * count)
    first, last, lengths, entry_of, chain = np.full((5, 2 * count), NONE)
    ends, weights = graph.indices.astype(np.int64), graph.weights.astype(float)
    following = np.arange(1, entries + 1)
    clusters = _Clusters(above, degrees, first, last, lengths, entry_of, following, ends, weights)
    degrees[:count] = graph.degrees
    made = _merge(clusters, graph.indptr, chain, children, crossing)
    if made < len(children):  # Components are joined last, from the smallest up.
        roots = np.flatnonzero(above[:made] == np.arange(made))
        roots = roots[np.argsort(degrees[roots], kind="stable")]
        children[made:, 0] = np.arange(made - 1, len(children) - 1)
        children[made, 0], children[made:, 1] = roots[0], roots[1:]
    return children, crossing


@kernel
def _merge(
    clusters: _Clusters,
    indptr: NDArray[np.int32],
    chain: Numbers,
    children: Numbers,
    crossing: Floats,
) -> int:
    """Follow nearest neighbours until two are each other's. Return the number of clusters.

    A hub would read its whole list again for each of its leaves, so those join it unasked.
    """
    above, degrees, first, last, lengths, _, following, _, _ = clusters
    made = len(indptr) - 1
    for vertex in range(made):
        lengths[vertex] = indptr[vertex + 1] - indptr[vertex]
        if lengths[vertex]:
            first[vertex], last[vertex] = indptr[vertex], indptr[vertex + 1] - 1
            following[last[vertex]] = NONE
    length = start = 0
    while length > 0 or start < made:
        if length == 0:
            if above[start] == start:
                chain[0], length = start, 1
            start += 1
            continue
        a = chain[length - 1]
        before = chain[length - 2] if length > 1 else NONE
        _shorten(clusters, a)
        b, edges = _nearest(clusters, a, before)
        if b == NONE:
            length -= 1
        elif b != before and lengths[b] < LOPSIDED * lengths[a]:
            chain[length] = b
            length += 1
        else:
            children[made, 0], children[made, 1], crossing[made] = a, b, edges
            above[a] = above[b] = made
            degrees[made], lengths[made] = degrees[a] + degrees[b], lengths[a] + lengths[b]
            first[made], following[last[a]], last[made] = first[a], first[b], last[b]
            made += 1
            length -= 2 if b == before else 1
    return made


@routine
def _shorten(clusters: _Clusters, a: int) -> None:
    """Leave one entry in a cluster's list for each of its neighbours."""
    above, _, first, last, lengths, entry_of, following, ends, weights = clusters
    entry, kept = first[a], NONE
    first[a], lengths[a] = NONE, 0
    while entry != NONE:
        end = ends[entry]
        while above[end] != end:
            above[end] = above[above[end]]
            end = above[end]
        if end != a and entry_of[end] != NONE:
            weights[entry_of[end]] += weights[entry]
        elif end != a:
            if kept == NONE:
                first[a] = entry
            else:
                following[kept] = entry
            ends[entry], entry_of[end], kept = end, entry, entry
            lengths[a] += 1
        entry = following[entry]
    if kept != NONE:
        following[kept] = NONE
    last[a] = kept


@routine
def _nearest(clusters: _Clusters, a: int, before: int) -> tuple[int, float]:
    """Return the nearest cluster in a shortened list, and the weight of its edges.

    A tie goes to the cluster `before` in the chain, or the chain might never end.
    """
    _, degrees, first, _, _, entry_of, following, ends, weights = clusters
    entry, best, top, edges = first[a], NONE, 0.0, 0.0
    while entry != NONE:
        end = ends[entry]
        closeness = weights[entry] / (degrees[end] * degrees[a])
        if end == before:
            closeness *= TIE
        if closeness > top:
            best, top, edges = end, closeness, weights[entry]
        entry_of[end], entry = NONE, following[entry]
    return best, edges
