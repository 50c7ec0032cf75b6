"""What was seen of a network, and how: its largest few components, all of them, or the graph."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from padic.adjacency import component_sizes
from padic.checks import check_int, settle
from padic.engine.census import Counts, Ends, by_degree, census
from padic.engine.pool import Pool
from padic.network import SHAPED, Network

FRAGMENTS = "most infectors have no row, so the clusters are only fragments of the outbreak"
# A forest may have so many stray links, as where a case has two infectors, and still count as one.
MAX_STRAYS, MAX_STRAY_SHARE = 10, 0.02
SHOWN_SIZES = 6  # Of a long list.


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Observation:
    """The sizes of the largest components among n vertices, or of all if they sum to n.

    Parameters
    ----------
    n : int
        The number of vertices, single ones included.
    sizes : iterable of int
        The sizes, in any order. No cluster that is left out is larger than one that is listed.
    smallest : int, optional
        The smallest cluster that would have been listed; n then counts only the members of such
        clusters. By default that is 1, or 2 for a whole list with no single case.
    fragments : bool
        Whether the clusters are only pieces of larger ones, which no test or fit can use.
        `read_network` marks a line list so if it has no row for most of its infectors.
    network : Network, optional
        The graph that has these components, as `from_graph` gives it.
    sizes_only : bool
        Whether that graph's edges are set aside.

    Examples
    --------
    >>> Observation(136, [17, 44, 11])
    Observation(n=136, sizes=(44, 17, 11))
    >>> Observation(4, [3, 1]).evidence
    'all sizes'
    """

    n: int
    sizes: tuple[int, ...]
    smallest: int
    fragments: bool
    network: Network | None
    sizes_only: bool

    def __init__(
        self,
        n: int,
        sizes: Iterable[int],
        *,
        smallest: int | None = None,
        fragments: bool = False,
        network: Network | None = None,
        sizes_only: bool = False,
    ) -> None:
        n, given = check_int("n", n, 1), check_sizes(sizes)
        if sum(given) > n:
            raise ValueError(
                f"the sizes sum to {sum(given):,}, more than n = {n:,}; n counts every vertex"
            )
        if sum(given) < n and (not given or 0 in given):
            raise ValueError(
                "need one or more sizes, each at least 1; 0 may only pad a list that sums to n"
            )
        ordered = tuple(sorted(filter(None, given), reverse=True))
        settle(self, n=n, sizes=ordered, smallest=_check_smallest(smallest, n, ordered))
        settle(self, fragments=fragments, network=network, sizes_only=sizes_only)

    @classmethod
    def from_graph(
        cls, graph: Any, *, sizes_only: bool | None = None, weight: str | None = "weight"
    ) -> Observation:
        """Observe a networkx graph or a scipy sparse adjacency matrix.

        Parameters
        ----------
        graph : networkx.Graph or scipy sparse matrix
            Its edges are contacts, unless it is a forest or `graph.graph["edge_kind"]` says
            "infections", "groups", "correlations" or "distances", as `read_network` sets it. An
            edge's attribute "infector" names the end that infected the other. The edges of a
            directed graph must run from infector to case.
        sizes_only : bool, optional
            Whether to set the edges aside. By default they are for infections, groups and
            distances, which have their shape by construction.
        weight : str or None
            The edge attribute that says how strong a contact is, or None to ignore any.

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
        return observe_network(Network.of(graph, weight), sizes_only)

    @property
    def evidence(self) -> str:
        """One of "largest sizes", "all sizes" and "graph"."""
        if self.edges is not None:
            return "graph"
        return "all sizes" if sum(self.sizes) == self.n else "largest sizes"

    @property
    def singles_counted(self) -> bool:
        """Whether n takes in single cases. A whole list without one may have left them out."""
        return self.smallest == 1

    @property
    def edge_kind(self) -> str | None:
        """What a graph's edges stand for. Contacts that form a forest count as infections."""
        if self.network is None:
            return None
        if self.network.edge_kind == "contacts" and self.spare_edges == 0:
            return "infections"
        return self.network.edge_kind

    @property
    def labels(self) -> Sequence[Any]:
        """A graph's vertices."""
        return self.network.labels if self.network else ()

    @property
    def reading(self) -> Mapping[str, Any]:
        """The file's name and options, if the graph comes from `read_network`."""
        return self.network.reading if self.network else {}

    @cached_property
    def offspring(self) -> tuple[int, ...] | None:
        """How many others each case infected, if a forest names the one infector of each."""
        if self.network is None or self.network.infectors is None or self.spare_edges:
            return None
        infectors, (one, other) = self.network.infectors, self.network.ends
        named = (infectors == one) | (infectors == other)
        cases = np.where(infectors == one, other, one)[named]
        if len(np.unique(cases)) < self.network.edges:
            return None
        return tuple(np.bincount(infectors, minlength=self.n).tolist())

    @property
    def note(self) -> str:
        """Why a graph's edges were set aside, if they were."""
        return why_sizes_only(self.edge_kind) if self.sizes_only else ""

    @property
    def edges(self) -> int | None:
        """The number of edges, if the graph was seen."""
        return self.network.edges if self.network and not self.sizes_only else None

    @cached_property
    def ends(self) -> Ends:
        """The edges that were seen, as positions in `labels`, two cells each."""
        if self.network is None or self.sizes_only:
            return np.zeros(0, np.uint32)
        return self.network.ends.T.astype(np.uint32).ravel()

    @property
    def spare_edges(self) -> int:
        """How many more edges a graph has than a forest with its clusters would."""
        return self.network.edges - self.n + len(self.sizes) if self.network else 0

    @property
    def has_cycles(self) -> bool:
        """Whether a graph was seen with more cycles than a few stray links give a forest."""
        return self.edges is not None and not is_nearly_a_forest(self.edges, self.spare_edges)

    @property
    def has_weights(self) -> bool:
        """Whether links that are tested differ in weight. A bad weight raises a ValueError."""
        is_tested = self.has_cycles or (self.edge_kind == "correlations" and not self.sizes_only)
        return self.network is not None and is_tested and self.network.ranks is not None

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
        return Observation(self.n, self.sizes[: check_int("k", k, 1)], fragments=self.fragments)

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
            return Observation(self.n, self.sizes + (1,) * rest, fragments=self.fragments)
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Observation):
            return NotImplemented
        return self._key == other._key and np.array_equal(self.ends, other.ends)

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[Any, ...]:
        return self.n, self.sizes, self.smallest, self.edges

    def __repr__(self) -> str:
        sizes = str(self.sizes)
        if len(self.sizes) > SHOWN_SIZES + 2:
            sizes = f"{str(self.sizes[:SHOWN_SIZES])[:-1]}, ... {len(self.sizes):,} in all)"
        fields = [f"n={self.n}", f"sizes={sizes}"]
        if self.smallest != _check_smallest(None, self.n, self.sizes):
            fields.append(f"smallest={self.smallest}")
        if self.edges is not None:
            fields.append(f"edges={self.edges}")
        return f"Observation({', '.join(fields)})\n{self.note}".strip()


def is_nearly_a_forest(edges: int, spare_edges: int) -> bool:
    """Tell whether the edges beyond a forest's are few enough to be stray links."""
    return spare_edges <= min(MAX_STRAYS, MAX_STRAY_SHARE * edges)


def why_sizes_only(edge_kind: str | None) -> str:
    """Say why such links are no evidence, or nothing if they are."""
    if edge_kind not in SHAPED:
        return ""
    return f"{SHAPED[edge_kind]}, so the cluster sizes carry the evidence."


def observe_network(network: Network, sizes_only: bool | None = None) -> Observation:
    """Observe a network, as `Observation.from_graph` does a graph."""
    if sizes_only is None:
        sizes_only = network.edge_kind in SHAPED
    n = len(network.labels)
    sizes = component_sizes(network.ends.T, n).tolist()
    return Observation(
        n, sizes, fragments=network.fragments, network=network, sizes_only=sizes_only
    )


def observe(seen: Any, weight: str | None = "weight") -> Observation:
    """Accept an observation, a graph, or a plain list of all cluster sizes."""
    if isinstance(seen, Observation):
        if seen.network is None or weight == "weight":
            return seen
        raise ValueError("an Observation has its weights already; give weight= to its from_graph")
    if hasattr(type(seen), "adjacency") or hasattr(type(seen), "nnz"):
        return Observation.from_graph(seen, weight=weight)
    sizes = check_sizes(seen)
    return Observation(max(1, sum(sizes)), sizes)


def as_observation(seen: Any) -> Observation:
    """Accept the same for a fit or a score, to which fragments would give a wrong answer."""
    found = observe(seen)
    if found.fragments:
        raise ValueError(f"in this line list {FRAGMENTS}; add a row for each infector")
    return found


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


def _check_smallest(smallest: int | None, n: int, sizes: tuple[int, ...]) -> int:
    is_whole = sum(sizes) == n
    if smallest is None:
        return 2 if is_whole and sizes[-1] > 1 else 1
    if (smallest := check_int("smallest", smallest, 1)) > sizes[-1]:
        raise ValueError(
            f"a cluster of {sizes[-1]:,} is listed, under smallest={smallest}; leave out the "
            "smaller clusters, or lower smallest"
        )
    if smallest > 1 and not is_whole:
        raise ValueError(
            f"smallest={smallest} needs every cluster from that size up; pass the plain list, or "
            "leave smallest out if these are the largest among all n members"
        )
    return smallest
