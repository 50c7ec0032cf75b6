"""Single linkage: at each cut, the components of the links that are at least so close."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph

from padic.adjacency import components
from padic.network import Array

CLOSEST = 20  # So many links for each vertex are looked at first.


class Forest(NamedTuple):
    """A minimum spanning forest, the closest link first. It has its graph's clusters at any cut."""

    n: int
    ends: Array
    lengths: Array

    @classmethod
    def of(cls, n: int, ends: Array, lengths: Array) -> Forest:
        """Span a simple graph. The lengths may be 0 or negative."""
        if len(lengths) > CLOSEST * n:  # No longer link is needed within their components.
            is_needed = np.zeros(len(lengths), bool)
            is_needed[np.argpartition(lengths, CLOSEST * n)[: CLOSEST * n]] = True
            one, other = components(ends[:, is_needed].T, n)[ends]
            is_needed |= one != other
            ends, lengths = ends[:, is_needed], lengths[is_needed]
        distinct, ranks = np.unique(lengths, return_inverse=True)
        matrix = coo_array((ranks + 1.0, ends.astype(np.int32)), (n, n))  # To scipy, 0 is no link.
        tree = csgraph.minimum_spanning_tree(matrix).tocoo()
        order = np.argsort(tree.data, kind="stable")
        kept = np.array([tree.row, tree.col])[:, order]
        return cls(n, kept, distinct[tree.data[order].astype(int) - 1])

    def clusters(self, cut: float) -> Array:
        """Return each vertex's cluster, numbered from 0, among the links no longer than the cut."""
        return components(self.ends[:, self.lengths <= cut].T, self.n)

    def sizes(self, cut: float) -> Array:
        """Return the sizes of those clusters, the largest first."""
        return -np.sort(-np.bincount(self.clusters(cut)))

    def longest(self, cut: float, clusters: Array) -> Array:
        """Return the longest link that each of these clusters needs, or NaN for a single vertex."""
        longest, is_kept = np.full(clusters.max() + 1, np.nan), self.lengths <= cut
        np.fmax.at(longest, clusters[self.ends[0, is_kept]], self.lengths[is_kept])
        return longest
