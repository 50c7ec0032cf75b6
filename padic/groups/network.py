"""A graph as the searches and tests of groups keep it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from padic.adjacency import edge_kind, edge_list, to_sparse
from padic.groups.levels import Array
from padic.groups.louvain import Weighted


@dataclass(frozen=True, eq=False)
class Network:
    """Labels, edges as two rows of their positions, and a copy of the vertices' attributes."""

    vertices: Sequence[Any]
    ends: Array
    attributes: dict[Any, dict[Any, Any]] = field(default_factory=dict)
    edge_kind: str = "contacts"

    @classmethod
    def of(cls, graph: Any) -> Network:
        """Read a networkx graph or a scipy sparse matrix."""
        vertices, pairs = edge_list(graph)
        return cls(vertices, pairs.T, attributes_of(graph), edge_kind(graph))

    @cached_property
    def linked(self) -> Array:
        """The positions of the vertices that have an edge."""
        return np.flatnonzero(np.bincount(self.ends.ravel()))

    @cached_property
    def linked_ends(self) -> Array:
        """The edges, as positions in `linked`."""
        return self.among(self.linked)

    def among(self, kept: Array) -> Array:
        """Return the edges among some vertices, as positions in `kept`."""
        places = np.full(len(self.vertices), -1)
        places[kept] = np.arange(len(kept))
        ends: Array = places[self.ends]
        return ends[:, (ends >= 0).all(axis=0)]

    def weighted(self) -> Weighted:
        """Return the linked vertices' rows, sorted, so that the edges' order has no effect."""
        rows = to_sparse(self.linked_ends, len(self.linked))
        indptr, indices = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
        return Weighted(indptr, indices, rows.data.astype(np.int32), np.diff(indptr).astype(float))

    def graph(self, ends: Array) -> nx.Graph:
        """Return these vertices, with their attributes, joined by some edges."""
        graph = nx.Graph()
        graph.add_nodes_from((v, self.attributes.get(v, {})) for v in self.vertices)
        graph.add_edges_from((self.vertices[u], self.vertices[v]) for u, v in ends.T.tolist())
        return graph


def attributes_of(graph: Any) -> dict[Any, dict[Any, Any]]:
    """Return a copy of the vertices' attributes, if the graph is one of networkx."""
    data = graph.nodes(data=True) if hasattr(graph, "nodes") else ()
    return {vertex: dict(own) for vertex, own in data if own}
