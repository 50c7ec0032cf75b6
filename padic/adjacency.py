"""From a networkx graph or a sparse matrix to the flat arrays that compiled code reads."""

import sys
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import kernel

type Ints = NDArray[np.int32]
type Floats = NDArray[np.float64]
MAX_ENTRIES = 2**31 - 1  # Vertices, and entries of the matrix, are counted in 32 bits.
_NO_VERTICES = "the graph has no vertices; it needs at least one"


def adjacency(graph: Any) -> tuple[Sequence[Any], Ints, Ints]:
    """Return the labels of an undirected graph, and its edges as compressed sparse rows.

    The neighbours of vertex `i`, whose label is `labels[i]`, are
    `indices[indptr[i]:indptr[i + 1]]`, in no set order. Both arrays are new, and int32.

    `graph` is a networkx graph or a scipy sparse matrix, whose labels are its row numbers.
    Self-loops, repeated edges, stored zeros and weights are ignored, so a matrix need only be
    symmetric in which of its entries are zero.

    >>> import networkx as nx
    >>> labels, indptr, indices = adjacency(nx.Graph([("a", "b"), ("b", "b"), ("b", "c")]))
    >>> labels, indptr.tolist(), indices.tolist()
    (['a', 'b', 'c'], [0, 1, 3, 4], [1, 0, 2, 1])
    """
    # Whoever made the graph has imported its library, so neither is imported here.
    networkx, sparse = sys.modules.get("networkx"), sys.modules.get("scipy.sparse")
    if networkx and isinstance(graph, networkx.Graph):
        return _from_networkx(graph)
    if sparse and sparse.issparse(graph):
        return _from_matrix(graph)
    raise TypeError(
        f"need a networkx graph or a scipy sparse matrix, got {type(graph).__name__}; use "
        "networkx.Graph(edges) for a list of edges, or scipy.sparse.csr_array(a) for a dense matrix"
    )


def edge_list(graph: Any) -> tuple[Sequence[Any], Ints]:
    """Return the labels, and each edge once as a row of two positions in them, the lower first."""
    labels, indptr, indices = adjacency(graph)
    rows = np.repeat(np.arange(len(labels), dtype=np.int32), np.diff(indptr))
    return labels, np.column_stack([rows, indices])[rows < indices]


def to_sparse(ends: NDArray[Any], n: int) -> Any:
    """Return the adjacency matrix of n vertices with these edges; each end has a row."""
    from scipy.sparse import csr_array

    both = np.hstack([ends, ends[::-1]]).astype(np.int32)
    return csr_array((np.ones(both.shape[1], bool), tuple(both)), (n, n))


def components(pairs: NDArray[Any], n: int) -> NDArray[np.intp]:
    """Return the component of each of n vertices, numbered from 0, given a row for each edge."""
    from scipy.sparse import coo_array, csgraph

    matrix = coo_array((np.ones(len(pairs)), pairs.T.astype(np.int32)), (n, n))
    return np.asarray(csgraph.connected_components(matrix, directed=False)[1], np.intp)


def component_sizes(pairs: NDArray[Any], n: int) -> NDArray[np.intp]:
    """Return the size of each of those components."""
    return np.bincount(components(pairs, n))


def _from_networkx(graph: Any) -> tuple[Sequence[Any], Ints, Ints]:
    if graph.is_directed():
        raise ValueError("the graph is directed; make it undirected with graph.to_undirected()")
    labels = list(map(itemgetter(0), graph.adjacency()))
    rows = list(map(itemgetter(1), graph.adjacency()))
    n = len(labels)
    if n == 0:
        raise ValueError(_NO_VERTICES)
    indptr = np.zeros(n + 1, np.int32)
    np.fromiter(map(len, rows), np.int32, n).cumsum(out=indptr[1:])
    neighbours, count = chain.from_iterable(rows), int(indptr[-1])
    kinds = set(map(type, labels))
    if not kinds <= {int, str, tuple}:
        _refuse_missing(labels)
    if kinds == {int} and min(labels) >= 0 and (top := max(labels)) < 8 * n:
        place = np.empty(top + 1, np.int32)  # A table of small ints is faster than hashing them.
        place[np.fromiter(labels, np.intp, n)] = np.arange(n, dtype=np.int32)
        indices = place[np.fromiter(neighbours, np.intp, count)]
    else:
        number = dict(zip(labels, range(n), strict=True))
        indices = np.fromiter(map(number.__getitem__, neighbours), np.int32, count)
    return labels, indptr, indices[: _drop_loops(indptr, indices)]


def _refuse_missing(labels: list[Any]) -> None:
    import pandas as pd

    if len(found := np.flatnonzero(pd.isna(np.fromiter(labels, object, len(labels))))):
        raise ValueError(
            f"one vertex is {labels[found[0]]}, a missing value, and would join all whose link is "
            "unknown; drop those rows first, as with table.dropna(), and add their cases with "
            "graph.add_nodes_from(), or read the file with read_network"
        )


def _from_matrix(matrix: Any) -> tuple[Sequence[Any], Ints, Ints]:
    n = matrix.shape[0]
    if matrix.shape != (n, n):
        raise ValueError(f"an adjacency matrix must be square, got the shape {matrix.shape}")
    if n == 0:
        raise ValueError(_NO_VERTICES)
    if max(n, matrix.nnz) > MAX_ENTRIES:
        raise ValueError(f"a matrix may have at most {MAX_ENTRIES:,} rows, and as many entries")
    rows = matrix if matrix.format in ("csr", "csc") else matrix.tocsr()
    data, indptr, indices = rows.data, rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
    all_edges = np.count_nonzero(data) == len(data) == indptr[-1] == len(indices)
    if all_edges and not _missing(data) and _is_clean(indptr, indices):
        return range(n), indptr, indices

    rows = rows.copy()
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if _missing(rows.data) > _missing(rows.diagonal()):
        raise ValueError(
            "the matrix has NaN off its diagonal; put 0 for no edge, or a number for an edge"
        )
    indptr, indices = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
    indices = indices[: _drop_loops(indptr, indices)]
    if not _is_clean(indptr, indices):
        raise ValueError(
            "the matrix is not symmetric, so its graph is directed; "
            "make it undirected with abs(matrix) + abs(matrix.T)"
        )
    return range(n), indptr, indices


def _missing(values: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.isnan(values))) if values.dtype.kind in "fc" else 0


@kernel
def _drop_loops(indptr: Ints, indices: Ints) -> int:
    """Close up both arrays in place, and return the number of entries left."""
    kept = start = 0
    for v in range(len(indptr) - 1):
        stop = indptr[v + 1]
        for i in range(start, stop):
            w = indices[np.uint32(i)]
            indices[np.uint32(kept)] = w
            if w != v:
                kept += 1
        start, indptr[v + 1] = stop, kept
    return kept


def _is_clean(indptr: Ints, indices: Ints) -> bool:
    """Is the matrix symmetric, with sorted rows, no repeats and no self-loops?"""
    return _all_mirrored(indptr, indices, indptr.astype(np.uint32))


@kernel
def _all_mirrored(indptr: Ints, indices: Ints, unmatched: NDArray[np.uint32]) -> bool:
    """In a clean matrix, each upper entry's mirror is the first `unmatched` one of its row."""
    n = len(indptr) - 1
    for v in range(n):
        if not unmatched[v] <= indptr[v + 1] <= len(indices):
            return False
        previous = v
        for i in range(unmatched[v], np.uint32(indptr[v + 1])):
            w = np.uint32(indices[i])
            if not previous < w < n or unmatched[w] >= len(indices) or indices[unmatched[w]] != v:
                return False
            unmatched[w] += 1
            previous = int(w)
    return True
