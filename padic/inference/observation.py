"""What was seen of a network: its largest few components, all of them, or the graph itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.checks import whole
from padic.engine.census import census
from padic.engine.pool import Pool


class Counts(NamedTuple):
    """What a graph's edges add to its component sizes."""

    edges: int
    squared_degrees: int
    triangles: int
    four_cycles: int


@dataclass(frozen=True, init=False, repr=False)
class Observation:
    """The sizes of the largest components among n vertices, or of all if they sum to n.

    The sizes may come in any order. `note` says why a graph's edges were set aside, if they were.

    >>> Observation(136, [17, 44, 11])
    Observation(n=136, sizes=(44, 17, 11))
    >>> Observation(4, [3, 1]).evidence
    'all sizes'
    """

    n: int
    sizes: tuple[int, ...]
    note: str = field(compare=False)
    _ends: bytes | None  # The graph's edges, as pairs of 32-bit numbers.

    def __init__(self, n: int, sizes: Iterable[int]) -> None:
        n, given = whole("n", n, 1), _listed(sizes)
        if sum(given) > n:
            raise ValueError(
                f"the sizes sum to {sum(given):,}, more than n = {n:,}; n counts every vertex"
            )
        if sum(given) < n and (not given or 0 in given):
            raise ValueError(
                "need one or more sizes, each at least 1; 0 may only pad a list that sums to n"
            )
        ordered = tuple(sorted(filter(None, given), reverse=True))
        vars(self).update(n=n, sizes=ordered, note="", _ends=None)

    @classmethod
    def from_graph(cls, graph: Any, *, sizes_only: bool | None = None) -> Observation:
        """Observe a networkx graph or a scipy sparse adjacency matrix.

        A line list is a forest, and a membership table a set of cliques, by construction. For
        those `read_network` marks the graph, and only its sizes count unless `sizes_only=False`.

        >>> import networkx as nx
        >>> Observation.from_graph(nx.complete_graph(4)).counts
        Counts(edges=6, squared_degrees=36, triangles=4, four_cycles=3)
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        from padic.adjacency import adjacency

        labels, indptr, indices = adjacency(graph)
        n, columns = len(labels), indices.astype(np.int32)
        matrix = csr_array((np.ones(len(columns)), columns, indptr.astype(np.int64)), (n, n))
        self = cls(n, np.bincount(connected_components(matrix, directed=False)[1]).tolist())
        reason = getattr(graph, "graph", {}).get("sizes_only", "")
        if sizes_only or (sizes_only is None and reason):
            vars(self).update(note=str(reason))
        else:
            rows = np.repeat(np.arange(n, dtype=np.int32), np.diff(indptr))
            vars(self).update(_ends=np.column_stack([rows, columns])[rows < columns].tobytes())
        return self

    @property
    def evidence(self) -> str:
        """One of "largest sizes", "all sizes" and "graph"."""
        if self._ends is not None:
            return "graph"
        return "all sizes" if sum(self.sizes) == self.n else "largest sizes"

    @property
    def edges(self) -> int | None:
        """The number of edges, if the graph was seen."""
        return None if self._ends is None else len(self._ends) // 8

    @cached_property
    def counts(self) -> Counts | None:
        """The graph's edges, squared degrees, triangles and 4-cycles, if it was seen."""
        if self._ends is None:
            return None
        ends: NDArray[np.uint32] = np.frombuffer(self._ends, np.uint32).copy()
        edges = np.array([self.edges], np.int64)
        count = partial(census, self.n, ends, edges=edges, k=1, bins=(1,))
        count(edges[:0])  # Compile here; then count on a thread, as a dense graph takes long.
        [found] = Pool(1).map(count, [edges], "Counting cycles")
        return Counts(*map(int, found[0, 0, 1:]))

    @property
    def informative(self) -> bool:
        """False if ER matches exactly at p = 0 or 1: no edges, all edges, or one full size."""
        one_piece = self.sizes == (self.n,) and self.edges in (None, self.n * (self.n - 1) // 2)
        return self.sizes[0] > 1 and not one_piece

    def largest(self, k: int) -> Observation:
        """Return what someone would know who saw only the k largest sizes.

        >>> Observation(9, [4, 3, 2]).largest(2)
        Observation(n=9, sizes=(4, 3))
        """
        return Observation(self.n, self.sizes[: whole("k", k, 1)])

    def __repr__(self) -> str:
        sizes = str(self.sizes)
        if len(self.sizes) > 8:
            sizes = f"{str(self.sizes[:6])[:-1]}, ... {len(self.sizes):,} in all)"
        edges = "" if self.edges is None else f", edges={self.edges}"
        return f"Observation(n={self.n}, sizes={sizes}{edges})" + f"\n{self.note}" * bool(self.note)


def observed(seen: Observation | Iterable[int]) -> Observation:
    """Accept an observation, or a plain list of all cluster sizes."""
    if isinstance(seen, Observation):
        return seen
    if hasattr(seen, "adj") or hasattr(seen, "nnz"):
        return Observation.from_graph(seen)
    sizes = _listed(seen)
    return Observation(max(1, sum(sizes)), sizes)


def _listed(sizes: Iterable[int]) -> list[int]:
    if isinstance(sizes, str | Mapping | Set) or not isinstance(sizes, Iterable):
        raise TypeError(
            "need a list with one size for each cluster, such as [44, 2, 2, 1]; "
            f"got {type(sizes).__name__}"
        )
    return [whole("a size", size) for size in sizes]
