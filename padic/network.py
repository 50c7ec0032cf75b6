"""The one form that a user's graph takes for every test, fit and search."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from padic.adjacency import edge_list
from padic.checks import check_option

Array = NDArray[Any]

# What a link can mean, and the edge attributes that may hold its number.
EDGE_KINDS = {
    "contacts": ("weight",),
    "infections": ("weight",),
    "groups": ("weight",),
    "correlations": ("correlation", "weight"),
    "distances": ("distance",),
}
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
    """

    labels: Sequence[Any]
    ends: Array
    values: Array | None = None
    attributes: Mapping[Any, Mapping[Any, Any]] = field(default_factory=dict)
    edge_kind: str = "contacts"
    infectors: Array | None = None
    fragments: bool = False
    reading: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Any) -> Network:
        """Copy what is needed of a graph.

        Parameters
        ----------
        graph : networkx.Graph or scipy sparse matrix
            `graph.graph["edge_kind"]` says what a link means; by default a contact. The edges of a
            directed graph must run from infector to case.

        Returns
        -------
        Network
            Without self-loops and repeated edges.
        """
        if isinstance(graph, nx.DiGraph):
            graph = _as_line_list(graph)
        labels, pairs = edge_list(graph)
        if not isinstance(graph, nx.Graph):
            return cls(labels, pairs.T, _matrix_values(graph, pairs))
        stated = graph.graph.get("edge_kind", "contacts")
        kind = check_option("the graph's edge_kind", stated, tuple(EDGE_KINDS))
        return cls(
            labels,
            pairs.T,
            values=_edge_values(graph, EDGE_KINDS[kind]),
            attributes={vertex: dict(own) for vertex, own in graph.nodes(data=True) if own},
            edge_kind=kind,
            infectors=_infectors(graph, labels) if kind == "infections" else None,
            fragments=bool(graph.graph.get("fragments")),
            reading=json.loads(graph.graph.get("padic_reading", "{}")),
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
        ends: Array = places[self.ends]
        return ends[:, (ends >= 0).all(axis=0)]

    def graph(self, ends: Array | None = None) -> nx.Graph:
        """Return the vertices, with their attributes, as a graph.

        Parameters
        ----------
        ends : numpy.ndarray, optional
            Edges to take in place of the network's own.

        Returns
        -------
        networkx.Graph
            Its edges have no attributes.
        """
        graph, pairs = nx.Graph(), (self.ends if ends is None else ends).T.tolist()
        graph.add_nodes_from((v, self.attributes.get(v, {})) for v in self.labels)
        graph.add_edges_from((self.labels[u], self.labels[v]) for u, v in pairs)
        return graph

    def __repr__(self) -> str:
        return f"<Network of {self.edge_kind}: vertices {len(self.labels):,}, edges {self.edges:,}>"


def vertex_index(labels: Sequence[Any]) -> pd.Index:
    """Return a table's index that keeps each label exactly: no integer becomes a float."""
    mixed = len(set(map(type, labels))) > 1
    return pd.Index(labels, dtype=object if mixed else None, name="vertex", tupleize_cols=False)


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


def _each_edge(graph: nx.Graph, name: str) -> list[Any]:
    """An attribute of each edge, in the order of `edge_list`. Repeated edges give their last."""
    simple = nx.Graph(graph) if graph.is_multigraph() else graph
    return [value for u, v, value in simple.edges(data=name) if u != v]


def _edge_values(graph: nx.Graph, names: tuple[str, ...]) -> Array | None:
    for name in names:
        values = _each_edge(graph, name)
        if any(value is not None for value in values):
            return np.asarray(pd.to_numeric(np.fromiter(values, object), errors="coerce"), float)
    return None


def _matrix_values(matrix: Any, pairs: Array) -> Array | None:
    if matrix.dtype.kind not in "iuf" or not len(pairs):
        return None
    return np.asarray(matrix.tocsr()[pairs[:, 0], pairs[:, 1]], float).ravel()


def _infectors(graph: nx.Graph, labels: Sequence[Any]) -> Array:
    place = {label: position for position, label in enumerate(labels)}
    return np.array([place.get(label, -1) for label in _each_edge(graph, "infector")], int)
