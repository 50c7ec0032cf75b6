"""The quickest ways that we know to get component sizes from other libraries."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def batched_sizes(n, graphs, u, v, k=3):
    """The k largest sizes of many graphs, laid out as one block-diagonal matrix."""
    total = n * graphs
    matrix = coo_array((np.ones(len(u)), (u, v)), shape=(total, total)).tocsr()
    count, labels = connected_components(matrix, directed=False)
    sizes = np.bincount(labels)
    if graphs == 1:
        return np.sort(np.partition(sizes, -min(k, count))[-k:])[None, ::-1]
    # Components are numbered in the order of their first vertices.
    firsts = np.append(labels[::n], count)
    owner = np.repeat(np.arange(graphs), np.diff(firsts))
    ranked = n - np.sort(owner * (n + 1) + n - sizes) % (n + 1)
    places = firsts[:-1, None] + np.arange(k)
    return np.where(places < firsts[1:, None], ranked[np.minimum(places, count - 1)], 0)


def in_batches(n, realizations, edges, vertices=100_000):
    """`edges(graphs)` gives the ends of a batch's edges; batches this large ran fastest."""
    size = max(1, vertices // n)
    counts = [min(size, realizations - done) for done in range(0, realizations, size)]
    return np.concatenate([batched_sizes(n, graphs, *edges(graphs)) for graphs in counts])


def scipy_blocks(branching, chances, realizations, rng):
    """A regular hierarchy, by Poisson throws into the balls of each level."""
    n = int(np.prod(branching))
    rises = np.diff(-np.log1p(-np.asarray(chances)), prepend=0)

    def edges(graphs):
        us, vs, size = [], [], n
        for branches, rise in zip(branching, rises, strict=True):
            count = rng.poisson(rise * size * n * graphs / 2)
            u = rng.integers(n * graphs, size=count, dtype=np.int32)
            us.append(u)
            vs.append(u - u % size + rng.integers(size, size=count, dtype=np.int32))
            size //= branches
        return np.concatenate(us), np.concatenate(vs)

    return in_batches(n, realizations, edges)


def block_matrix(branching, chances):
    """The sizes of the innermost blocks, and the chance of an edge between each two."""
    matrix = np.array([[chances[-1]]])
    for branches, chance in zip(branching[-2::-1], chances[-2::-1], strict=True):
        same = np.kron(np.eye(branches), np.ones_like(matrix))
        matrix = np.kron(np.eye(branches), matrix) + (1 - same) * chance
    return [branching[-1]] * len(matrix), matrix.tolist()


def igraph_blocks(sizes, matrix, realizations):
    import igraph

    for _ in range(realizations):
        if len(sizes) == 1:
            graph = igraph.Graph.Erdos_Renyi(sizes[0], matrix[0][0])
        else:
            graph = igraph.Graph.SBM(matrix, sizes)
        sorted(graph.connected_components().sizes())[-3:]


def networkx_blocks(sizes, matrix, realizations):
    import networkx as nx

    for _ in range(realizations):
        if len(sizes) == 1:
            graph = nx.fast_gnp_random_graph(sizes[0], matrix[0][0])
        else:
            graph = nx.stochastic_block_model(sizes, matrix)
        sorted(map(len, nx.connected_components(graph)))[-3:]
