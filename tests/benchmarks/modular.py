"""Modular decomposition beside SageMath's.

`python -m tests.benchmarks.modular FAMILY N` runs one sparse case.
"""

import gc
import sys
from functools import partial

import networkx as nx
import numpy as np
from scipy import sparse

from padic.modular import decompose
from tests.benchmarks.timing import Row, best
from tests.modular.graphs import HARD, matrix, threshold


def _small_world(n, rng):
    a = np.tile(np.arange(n), 2)
    b = (a + np.repeat([1, 2], n)) % n
    return a, np.where(rng.random(2 * n) < 0.1, rng.integers(n, size=2 * n), b)


SPARSE = {
    "random": lambda n, rng: rng.integers(n, size=(2, 2 * n)),
    "tree": lambda n, rng: (np.arange(1, n), rng.integers(np.arange(1, n))),
    "path": lambda n, rng: (np.arange(n - 1), np.arange(1, n)),
    "small-world": _small_world,
}


def _cograph(levels):
    """Unions and joins by turns, on shuffled vertices."""
    v = np.random.default_rng(1).permutation(2**levels)
    return sparse.csr_array(np.frexp(v[:, None] ^ v)[1] % 2 == 1)


def _beside_sage(case, matrices, goals):
    """Time a matrix against Sage's own graph type, then a networkx graph with its conversion.

    The collector is told to pass over the inputs, which would otherwise slow Sage.
    """
    from sage.graphs.graph import Graph

    graphs = [nx.empty_graph(a.shape[0]) for a in matrices]
    for graph, a in zip(graphs, matrices, strict=True):
        graph.add_edges_from(zip(*(ends.tolist() for ends in sparse.triu(a).coords), strict=True))
    gc.freeze()
    converted = []

    def to_sage():
        converted[:] = map(Graph, graphs)

    conversion = best(to_sage)
    gc.freeze()
    theirs = best(lambda: [graph.modular_decomposition() for graph in converted])
    converted.clear()
    ours = best(lambda: list(map(decompose, matrices)), 7)
    yield Row(f"{case}, sparse matrix", ours, "Sage", theirs, goals[0])
    ours = best(lambda: list(map(decompose, graphs)), 7)
    yield Row(f"{case}, networkx", ours, "Sage, converting", conversion + theirs, goals[1])
    gc.unfreeze()


def _sparse_case(family, n):
    edges = SPARSE[family](n, np.random.default_rng(1))
    return _beside_sage(f"{family}, {n:,} vertices", [matrix(n, *edges)], (15, 4))


def run():
    decompose(nx.path_graph(5))
    for n in (10**3, 10**4, 10**5, 10**6):
        for family in SPARSE:
            yield from _sparse_case(family, n)
    yield from others()


def others():
    yield from _beside_sage("dense cograph, 2,048 vertices", [_cograph(11)], (2, 2))
    rng = np.random.default_rng(1)
    small = [matrix(50, *rng.integers(50, size=(2, rng.integers(25, 300)))) for _ in range(1000)]
    yield from _beside_sage("1,000 graphs of 50 vertices", small, (2, 2))
    for name, build in HARD.items():  # Sage crashes on the star and is quadratic on the matching.
        for n in (10**5, 10**6):
            yield Row(f"{name}, {n:,} vertices", best(partial(decompose, build(n))))
    for n in (1000, 3000):
        yield Row(f"threshold graph, depth {n:,}", best(partial(decompose, threshold(n + 1))))


if __name__ == "__main__":
    decompose(nx.path_graph(5))
    print(*_sparse_case(sys.argv[1], int(sys.argv[2])), sep="\n")
