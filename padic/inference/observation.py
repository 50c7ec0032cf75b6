"""What was seen of a network, and how: its largest few components, all of them, or the graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import component_sizes, edge_kind, edge_list
from padic.checks import check_int
from padic.engine.census import Counts, Ends, by_degree, census
from padic.engine.pool import Pool

NOTES = {
    "infections": "The links say who infected whom, and leave out all other contacts, "
    "so the cluster sizes carry the evidence.",
    "groups": "The links join all who share a group. They form cliques by construction, so the "
    "cluster sizes carry the evidence.",
}


@dataclass(frozen=True, init=False, repr=False)
class Observation:
    """The sizes of the largest components among n vertices, or of all if they sum to n.

    Parameters
    ----------
    n : int
        The number of vertices, single ones included.
    sizes : iterable of int
        The sizes, in any order. No cluster that is left out is larger than one that is listed.

    Attributes
    ----------
    n : int
        The number of vertices.
    sizes : tuple of int
        The sizes, descending.
    edge_kind : {"contacts", "infections", "groups"} or None
        What the edges stand for, if the observation comes from a graph.
    labels : sequence
        A graph's vertices.
    offspring : tuple of int or None
        How many others each case infected, if the graph says who infected whom.
    fragments : bool
        Whether the clusters are only pieces of larger ones, as `graph.graph["fragments"]` says.
        `read_network` sets it for a line list that has no row for most of its infectors.
    reading : str
        The file's name and options as JSON, if the graph comes from `read_network`.

    Examples
    --------
    >>> Observation(136, [17, 44, 11])
    Observation(n=136, sizes=(44, 17, 11))
    >>> Observation(4, [3, 1]).evidence
    'all sizes'
    """

    n: int
    sizes: tuple[int, ...]
    edge_kind: str | None = field(default=None, compare=False)
    labels: Sequence[Any] = field(default=(), compare=False)
    offspring: tuple[int, ...] | None = field(default=None, compare=False)
    fragments: bool = field(default=False, compare=False)
    reading: str = field(default="{}", compare=False)
    _ends: bytes | None = None  # The graph's edges, as pairs of 32-bit numbers.

    def __init__(self, n: int, sizes: Iterable[int]) -> None:
        n, given = check_int("n", n, 1), check_sizes(sizes)
        if sum(given) > n:
            raise ValueError(
                f"the sizes sum to {sum(given):,}, more than n = {n:,}; n counts every vertex"
            )
        if sum(given) < n and (not given or 0 in given):
            raise ValueError(
                "need one or more sizes, each at least 1; 0 may only pad a list that sums to n"
            )
        vars(self).update(n=n, sizes=tuple(sorted(filter(None, given), reverse=True)))

    @classmethod
    def from_graph(cls, graph: Any, *, sizes_only: bool | None = None) -> Observation:
        """Observe a networkx graph or a scipy sparse adjacency matrix.

        Parameters
        ----------
        graph : networkx.Graph or scipy sparse matrix
            Its edges are contacts, unless it is a forest, or `graph.graph["edge_kind"]` says
            "infections" or "groups", as `read_network` does for a line list or a membership table.
            An edge's attribute "infector" names the end that infected the other. A directed
            graph must be a forest whose edges run from infector to case.
        sizes_only : bool, optional
            Whether to set the edges aside. By default they are if "edge_kind" says so.

        Returns
        -------
        Observation
            All component sizes, and the edges unless they are set aside.

        Examples
        --------
        >>> import networkx as nx
        >>> Observation.from_graph(nx.complete_graph(4)).counts
        Counts(edges=6, squared_degrees=36, triangles=4, four_cycles=3)
        """
        graph = _undirected(graph)
        (labels, pairs), kind = edge_list(graph), edge_kind(graph)
        self = observe_edges(len(labels), pairs)
        if len(pairs) == self.n - len(self.sizes) and kind != "groups":  # It is a forest.
            offspring = _offspring(graph) if kind == "infections" else None
            vars(self).update(edge_kind="infections", offspring=offspring, labels=labels)
        else:
            vars(self).update(edge_kind=kind, labels=labels)
        if kind != "contacts" if sizes_only is None else sizes_only:
            vars(self).update(_ends=None)
        about = getattr(graph, "graph", {})
        vars(self).update(reading=about.get("padic_reading", "{}"))
        vars(self).update(fragments=bool(about.get("fragments")))
        return self

    @property
    def evidence(self) -> str:
        """One of "largest sizes", "all sizes" and "graph"."""
        if self._ends is not None:
            return "graph"
        return "all sizes" if sum(self.sizes) == self.n else "largest sizes"

    @property
    def singles_counted(self) -> bool:
        """Whether n takes in single cases. A whole list without one may have left them out."""
        return self.sizes[-1] == 1 or self.evidence == "largest sizes"

    @property
    def note(self) -> str:
        """Why a graph's edges were set aside, if they were."""
        return NOTES.get(self.edge_kind or "", "") if self._ends is None else ""

    @property
    def edges(self) -> int | None:
        """The number of edges, if the graph was seen."""
        return None if self._ends is None else len(self._ends) // 8

    @property
    def ends(self) -> Ends:
        """The edges that were seen, as positions in `labels`, two cells each."""
        return np.frombuffer(self._ends or b"", np.uint32)

    @property
    def has_cycles(self) -> bool:
        """Whether a graph was seen with more cycles than a few stray links give a forest.

        Up to 2% of the edges, and at most 10, may be stray, as where a case has two infectors.
        """
        edges = self.edges or 0
        return self.evidence == "graph" and edges - self.n + len(self.sizes) > min(10, edges / 50)

    @cached_property
    def counts(self) -> Counts | None:
        """The graph's edges, squared degrees, triangles and 4-cycles, if it was seen."""
        if self.edges is None:
            return None
        count = partial(census, self.n, by_degree(self.ends), edges=self.edges, k=1, bins=(1,))
        logged = np.array([self.edges], np.int64)
        count(logged[:0])  # Compile here. A dense graph takes long, so count it on a thread.
        [found] = Pool(1).map(count, [logged], "Counting cycles")
        return Counts(*map(int, found[0, 0, 1:]))

    @property
    def informative(self) -> bool:
        """False if ER matches exactly at p = 0 or 1: no edges, all edges, or one full size."""
        one_piece = self.sizes == (self.n,) and self.edges in (None, self.n * (self.n - 1) // 2)
        return self.sizes[0] > 1 and not one_piece

    def largest(self, k: int) -> Observation:
        """Return what someone would know who saw only the k largest sizes.

        Parameters
        ----------
        k : int
            How many sizes to keep.

        Returns
        -------
        Observation
            The same n, with those sizes and no edges.
        """
        return Observation(self.n, self.sizes[: check_int("k", k, 1)])

    def completed(self) -> Observation:
        """Fill in the sizes that were left out, if they can only be single cases.

        Returns
        -------
        Observation
            One with all sizes, or else this one.

        Examples
        --------
        >>> Observation(7, [4, 1]).completed()
        Observation(n=7, sizes=(4, 1, 1, 1))
        """
        rest = self.n - sum(self.sizes)
        if rest and 1 in (rest, self.sizes[-1]):
            return Observation(self.n, self.sizes + (1,) * rest)
        return self

    def __repr__(self) -> str:
        sizes = str(self.sizes)
        if len(self.sizes) > 8:
            sizes = f"{str(self.sizes[:6])[:-1]}, ... {len(self.sizes):,} in all)"
        edges = "" if self.edges is None else f", edges={self.edges}"
        return f"Observation(n={self.n}, sizes={sizes}{edges})" + f"\n{self.note}" * bool(self.note)


def observe_edges(n: int, pairs: NDArray[Any]) -> Observation:
    """Observe a simple graph on n vertices, whose edges are the rows of `pairs`."""
    seen = Observation(n, component_sizes(pairs, n).tolist())
    vars(seen).update(_ends=pairs.astype(np.uint32).tobytes())
    return seen


def as_observation(seen: Any) -> Observation:
    """Accept an observation, a graph, or a plain list of all cluster sizes."""
    if isinstance(seen, Observation):
        return seen
    if hasattr(type(seen), "adjacency") or hasattr(type(seen), "nnz"):
        return Observation.from_graph(seen)
    sizes = check_sizes(seen)
    return Observation(max(1, sum(sizes)), sizes)


def check_sizes(sizes: Iterable[int]) -> list[int]:
    """Return cluster sizes as a list, or say why they are none."""
    if getattr(sizes, "ndim", 1) > 1:
        raise TypeError(
            f"a {type(sizes).__name__} with rows and columns is no list of sizes; pass its one "
            "column of sizes, or make a graph with networkx.from_pandas_edgelist for a table of "
            "links or scipy.sparse.csr_array for an adjacency matrix"
        )
    if isinstance(sizes, str | bytes | Mapping | Set) or not isinstance(sizes, Iterable):
        raise TypeError(
            "need a list with one size for each cluster, such as [44, 2, 2, 1]; "
            f"got {type(sizes).__name__}"
        )
    return [check_int("a size", size) for size in sizes]


def _undirected(graph: Any) -> Any:
    """Turn a directed forest into the graph of its line list, and leave all else as it is."""
    if not hasattr(graph, "in_degree") or not len(graph):
        return graph
    import networkx as nx

    if not nx.is_branching(graph):
        return graph
    cases = nx.Graph(edge_kind="infections")
    cases.add_nodes_from(graph)
    cases.add_edges_from((u, v, {"infector": u}) for u, v in graph.edges())
    return cases


def _offspring(forest: Any) -> tuple[int, ...] | None:
    """How many each case infected, if each edge names its infector and no case has two."""
    edges = [(u, v, infector) for u, v, infector in forest.edges(data="infector") if u != v]
    infected = {v if infector == u else u for u, v, infector in edges if infector in (u, v)}
    if len(infected) < len(edges):
        return None
    counts = Counter(infector for *_, infector in edges)
    return tuple(counts[case] for case in forest)
