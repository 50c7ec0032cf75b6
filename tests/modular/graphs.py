"""Large graphs as sparse matrices, for the tests and the benchmarks."""

import numpy as np
from scipy import sparse


def matrix(n, a, b):
    """The graph with an edge from each a[i] to b[i]."""
    a, b = np.asarray(a, np.int32), np.asarray(b, np.int32)
    a, b = a[a != b], b[a != b]
    return sparse.csr_array((np.ones(2 * len(a), bool), (np.r_[a, b], np.r_[b, a])), shape=(n, n))


def threshold(n):
    """Every other vertex is joined to all before it, so the tree has depth n - 1."""
    a, b = np.triu_indices(n, 1)
    return matrix(n, a[b % 2 == 1], b[b % 2 == 1])


def ring(n, reach=1):
    """Each vertex is joined to the next `reach` around a circle."""
    a = np.tile(np.arange(n), reach)
    return matrix(n, a, (a + np.repeat(np.arange(reach), n) + 1) % n)


def torus(side):
    return sparse.csr_array(sparse.kronsum(ring(side).astype(int), ring(side).astype(int)))


def _subdivided_star(n):
    v = np.arange(1, n)
    return matrix(n, v, np.where(v % 2, 0, v - 1))


def _star_and_matching(n):
    v = np.arange(n)
    return matrix(n, v, np.where(v < n // 2, 0, v ^ 1))


# Each of these makes some shortcut in the algorithm quadratic.
HARD = {
    "star": lambda n: matrix(n, np.zeros(n), np.arange(n)),
    "edgeless": lambda n: matrix(n, [], []),
    "matching": lambda n: matrix(n, np.arange(0, n, 2), np.arange(1, n, 2)),
    "path": lambda n: matrix(n, np.arange(n - 1), np.arange(1, n)),
    "subdivided star": _subdivided_star,
    "star and matching": _star_and_matching,
}
