"""The one form that a user's graph takes for every test, fit and search."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from padic.adjacency import edge_list
from padic.checks import check_option

type Array = NDArray[Any]

# What a link can mean, and the edge attributes that may hold its number.
EDGE_KINDS = {
    "contacts": ("weight",),
    "infections": ("weight",),
    "groups": ("weight",),
    "correlations": ("correlation", "weight"),
    "distances": ("distance",),
}
ADDITIVE = ("contacts", "groups")  # Two such links between one pair weigh as much as their sum.
RESERVED = ("vertex", "seed", "parameters", "padic_version")  # Every export has these columns.
# These kinds have their shape by construction, whatever else is true.
SHAPED = {
    "infections": "The links say who infected whom, and leave out all other contacts",
    "groups": "The links join all who share a group, and form cliques by construction",
    "distances": "The links join samples that are close, and form cliques by construction",
}
# In a list of infections, at most this share of the links may name a case again. In random
# contacts that are dense enough for cycles, over a fifth do.
MAX_REPEATED_CASES = 0.15


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """A simple undirected graph as arrays, with what its links mean.

    Attributes
    ----------
    labels : sequence
        The vertices.
    ends : numpy.ndarray
        The edges, as two rows of positions in `labels`.
    values : numpy.ndarray or None
        Each edge's weight, correlation or distance, or NaN; None if no edge has a number.
    attributes : mapping
        The attributes of each vertex that has any, by its label.
    edge_kind : {"contacts", "infections", "groups", "correlations", "distances"}
        What a link means. It decides what the network is tested against.
    infectors : numpy.ndarray or None
        For infections, the position of each edge's infector, or -1 if that is not known.
    fragments : bool
        Whether the clusters are only pieces of larger ones.
    reading : mapping
        The file's name and options, if the graph comes from `read_network`.
    edge_attributes : sequence of mapping
        Those of each edge, as the graph holds them; empty for a matrix.
    value_name : str
        The attribute that the `values` come from.
    """

    labels: Sequence[Any]
    ends: Array
    values: Array | None = None
    attributes: Mapping[Any, Mapping[Any, Any]] = field(default_factory=dict)
    edge_kind: str = "contacts"
    infectors: Array | None = None
    fragments: bool = False
    reading: Mapping[str, Any] = field(default_factory=dict)
    edge_attributes: Sequence[Mapping[Any, Any]] = ()
    value_name: str = "weight"

    @classmethod
    def of(cls, graph: Any, weight: str | None = "weight") -> Network:
        """Copy what is needed of a graph.

        Parameters
        ----------
        graph : networkx.Graph or scipy sparse matrix
            `graph.graph["edge_kind"]` says what a link means; by default a contact. The edges of a
            directed graph must run from infector to case.
        weight : str or None
            The edge attribute that holds the weights, or None to leave them out.

        Returns
        -------
        Network
            Without self-loops. Repeated edges become one, and their weights add up.
        """
        if isinstance(graph, nx.DiGraph):
            graph = _as_line_list(graph)
        labels, pairs = edge_list(graph)
        if not isinstance(graph, nx.Graph):
            return cls(labels, pairs.T, None if weight is None else _matrix_values(graph, pairs))
        stated = graph.graph.get("edge_kind", "contacts")
        kind = check_option("the graph's edge_kind", stated, tuple(EDGE_KINDS))
        edges = _edge_attributes(graph, weight if kind in ADDITIVE else None)
        name, values = _edge_values(edges, kind, weight)
        return cls(
            labels,
            pairs.T,
            values=values,
            attributes={vertex: dict(own) for vertex, own in graph.nodes(data=True) if own},
            edge_kind=kind,
            infectors=_infectors(edges, labels) if kind == "infections" else None,
            fragments=bool(graph.graph.get("fragments")),
            reading=json.loads(graph.graph.get("padic_reading", "{}")),
            edge_attributes=edges,
            value_name=name,
        )

    @property
    def edges(self) -> int:
        """The number of edges."""
        return int(self.ends.shape[1])

    @cached_property
    def linked(self) -> Array:
        """The positions of the vertices that have an edge."""
        return np.flatnonzero(np.bincount(self.ends.ravel()))

    @cached_property
    def linked_ends(self) -> Array:
        """The edges, as positions in `linked`."""
        return self.among(self.linked)

    @cached_property
    def in_order(self) -> Array:
        """`linked`, sorted by the labels as text, so that the order of a file's rows is lost."""
        return in_text_order(self.labels, self.linked)

    @property
    def cut(self) -> Any:
        """The greatest distance or the threshold that the graph was read with, or None."""
        return self.reading.get("max_distance" if self.edge_kind == "distances" else "threshold")

    @cached_property
    def ranks(self) -> Array | None:
        """Each weight's mid-rank, between 0 and 1; None unless the links differ in weight.

        A correlation weighs by its size, and a link with no weight ranks in the middle.
        """
        if self.values is None or self.edge_kind == "distances":
            return None
        weights, is_known = self._strengths, ~np.isnan(self.values)
        self.check_weights()
        _, which, counts = np.unique(weights[is_known], return_inverse=True, return_counts=True)
        if len(counts) < 2:
            return None
        ranks = np.full(self.edges, 0.5)
        ranks[is_known] = ((counts.cumsum() - counts / 2) / len(which))[which]
        return ranks

    @property
    def _strengths(self) -> Array:
        assert self.values is not None
        return abs(self.values) if self.edge_kind == "correlations" else self.values

    def check_weights(self) -> None:
        """Raise a ValueError that names a link whose weight is negative or no finite number."""
        if self.values is not None:
            for edge in np.flatnonzero(
                ~(np.isfinite(self.values) & (self._strengths >= 0))
            ).tolist():
                self._check_absent(edge)

    def _check_absent(self, edge: int) -> None:
        assert self.values is not None
        value = self.values[edge].item()
        if self.edge_attributes:
            value = self.edge_attributes[edge].get(self.value_name)
        if value is not None:
            u, v = (self.labels[end] for end in self.ends[:, edge])
            raise ValueError(
                f"the link between {u!r} and {v!r} has the weight {value!r}, and a weight must be "
                "a finite number from 0 up; correct it, or leave the weights out with weight=None"
            )

    def among(self, kept: Array) -> Array:
        """Return the edges among some vertices.

        Parameters
        ----------
        kept : numpy.ndarray
            Their positions in `labels`.

        Returns
        -------
        numpy.ndarray
            Two rows of positions in `kept`.
        """
        places = np.full(len(self.labels), -1)
        places[kept] = np.arange(len(kept))
        ends: Array = places.take(self.ends)
        return ends.compress((ends >= 0).all(axis=0), axis=1)

    def is_among(self, kept: Array) -> Array:
        """Tell which edges `among` returns.

        Parameters
        ----------
        kept : numpy.ndarray
            The vertices' positions in `labels`.

        Returns
        -------
        numpy.ndarray
            For each edge, whether both of its ends are kept.
        """
        return np.asarray(np.isin(self.ends, kept).all(axis=0))

    def with_attributes(self, found: pd.DataFrame) -> pd.DataFrame:
        """Put the vertices' attributes beside what was found about them.

        Parameters
        ----------
        found : pandas.DataFrame
            A row for each vertex, in the order of `labels`.

        Returns
        -------
        pandas.DataFrame
            Indexed by vertex. An attribute whose name is taken gets "own_" in front.
        """
        return beside(found, self.labels, [self.attributes.get(v, {}) for v in self.labels])

    def graph(self, ends: Array | None = None) -> nx.Graph:
        """Return the vertices, with their attributes, as a graph.

        Parameters
        ----------
        ends : numpy.ndarray, optional
            Edges to take in place of the network's own. Each has only the number of the one in
            whose place it stands.

        Returns
        -------
        networkx.Graph
            A new graph.
        """
        graph, pairs = nx.Graph(), (self.ends if ends is None else ends).T.tolist()
        graph.add_nodes_from((v, self.attributes.get(v, {})) for v in self.labels)
        data = self.edge_attributes if ends is None and self.edge_attributes else self._numbers()
        edges = zip(pairs, data, strict=True)
        graph.add_edges_from((self.labels[u], self.labels[v], own) for (u, v), own in edges)
        return graph

    def _numbers(self) -> list[dict[str, float]]:
        values = np.full(self.edges, np.nan) if self.values is None else self.values
        return [{} if math.isnan(x) else {self.value_name: x} for x in values.tolist()]

    def __repr__(self) -> str:
        return f"<Network of {self.edge_kind}: vertices {len(self.labels):,}, edges {self.edges:,}>"


def with_any_distances(graph: Any, weight: str | None) -> Network:
    """Return `Network.of`, but take links that state nothing but a "distance" as distances."""
    network = Network.of(graph, weight)
    if network.values is None and "edge_kind" not in getattr(graph, "graph", {}):
        name, values = _edge_values(network.edge_attributes, "distances", None)
        if values is not None and not any("weight" in own for own in network.edge_attributes):
            return replace(network, edge_kind="distances", values=values, value_name=name)
    return network


def in_text_order(labels: Sequence[Any], places: Array) -> Array:
    """Return rising positions in the order of their labels as text, the shortest first."""
    if isinstance(labels, range):
        return places
    texts = list(map(str, labels))
    return np.array(sorted(places.tolist(), key=lambda v: (len(texts[v]), texts[v])), int)


def vertex_index(labels: Sequence[Any]) -> pd.Index:
    """Return a table's index that keeps each label exactly: no integer becomes a float."""
    mixed = len(set(map(type, labels))) > 1
    return pd.Index(labels, dtype=object if mixed else None, name="vertex", tupleize_cols=False)


def beside(
    found: pd.DataFrame, labels: Sequence[Any], attributes: Sequence[Mapping[Any, Any]]
) -> pd.DataFrame:
    """Return `Network.with_attributes`, for any vertices."""
    index = vertex_index(labels)
    own = pd.DataFrame(attributes, index, dtype=object).rename(columns=str)
    for name in own.columns.intersection([*found, *RESERVED]):
        free = next(f"{'own_' * i}{name}" for i in count(1) if f"{'own_' * i}{name}" not in own)
        own = own.rename(columns={name: free})
    return pd.concat([found.set_axis(index), own], axis=1)


def names_cases_once(links: int, cases: int) -> bool:
    """Tell whether so many links, to so many different ends, may each name a case's infector."""
    return links - cases <= max(1, MAX_REPEATED_CASES * links)


def _as_line_list(arcs: nx.DiGraph) -> nx.Graph:
    """Return the undirected graph of infections, whose edges name their infectors."""
    stated = arcs.graph.get("edge_kind")
    cases = sum(degree > 0 for _, degree in arcs.in_degree)
    has_first_case = cases < len(arcs) or not arcs
    if stated != "infections":
        if stated or not (has_first_case and names_cases_once(arcs.size(), cases)):
            raise ValueError(
                "the graph is directed; make it undirected with graph.to_undirected() or, if its "
                "edges run from infector to case, set graph.graph['edge_kind'] = 'infections'"
            )
    graph = nx.Graph()
    graph.graph.update(arcs.graph, edge_kind="infections")
    graph.add_nodes_from(arcs.nodes(data=True))
    for u, v, own in arcs.edges(data=True):
        graph.add_edges_from([(u, v, own | {"infector": None if arcs.has_edge(v, u) else u})])
    return graph


def _edge_attributes(graph: nx.Graph, additive: str | None) -> list[dict[Any, Any]]:
    """In the order of `edge_list`. Repeated edges give their last, or the sum of one attribute."""
    if not graph.is_multigraph():
        return [own for u, v, own in graph.edges(data=True) if u != v]
    merged: dict[tuple[Any, Any], dict[Any, Any]] = {}
    for u, v, own in graph.edges(data=True):
        before = merged.get((u, v), {})
        merged[u, v] = before | own
        if additive in before and additive in own:
            both = _as_numbers([before[additive], own[additive]])
            merged[u, v][additive] = (both.sum() if both.min() >= 0 else both.min()).item()
    return [own for (u, v), own in merged.items() if u != v]


def _edge_values(
    edges: Sequence[Mapping[Any, Any]], kind: str, weight: str | None
) -> tuple[str, Array | None]:
    """Return the attribute that holds the links' numbers, and those, if there are any."""
    if weight is not None and not isinstance(weight, str):
        raise TypeError(f"weight must name an edge attribute, or be None; got {weight!r}")
    if weight is not None and "distance" in weight.lower():
        raise ValueError(
            f"{weight!r} is no weight: a large weight means close, and a large distance far. Leave "
            "it out, or give each link a weight that falls with its distance"
        )
    names = EDGE_KINDS[kind]
    if kind != "distances" and weight != "weight":
        names = () if weight is None else (weight,)
    for name in names if any(edges) else ():
        values = [own.get(name) for own in edges]
        if any(value is not None for value in values):
            return name, _as_numbers(values)
    if edges and names == (weight,) != ("weight",):
        present = sorted({str(name) for own in edges for name in own})
        raise ValueError(f"the edges have no attribute {weight!r}; they have {present}")
    return "weight", None


def _as_numbers(values: list[Any]) -> Array:
    return np.asarray(pd.to_numeric(np.fromiter(values, object), errors="coerce"), float)


def _matrix_values(matrix: Any, pairs: Array) -> Array | None:
    if matrix.dtype.kind not in "iuf" or not len(pairs):
        return None
    return np.asarray(matrix.tocsr()[pairs[:, 0], pairs[:, 1]], float).ravel()


def _infectors(edges: list[dict[Any, Any]], labels: Sequence[Any]) -> Array:
    place = {label: position for position, label in enumerate(labels)}
    return np.array([place.get(own.get("infector"), -1) for own in edges], int)
