"""The modular decomposition tree, whether found in a graph or grown at random."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic import checks
from padic.modular import arrays, measures, tables
from padic.modular.arrays import KINDS, LEAF, PRIME, Counts, Outer, Places, Shape
from padic.modular.diameter import diameter
from padic.newick import nested_text, newick_names
from padic.shown import counted

MAX_EDGES = 10_000_000  # networkx needs about 1.5 GB for this many.


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A graph as a tree of nested modules; `decompose` and `ModularModel.tree` make one.

    The leaves are the vertices. The children of a series node are all joined to each other, those
    of a parallel node not at all, and those of a prime node by an outer graph with no modules of
    its own. Degrees, triangles and distances come from the tree alone, however many edges there
    are. Two trees are equal if they describe the same graph, with its labels in the same order.

    Attributes
    ----------
    labels : sequence
        The graph's vertices.
    shape : Shape
        The nodes and outer graphs, as flat arrays.
    model : ModularModel, FittedModel or None
        The model that grew the tree, if one did.
    seed : int or None
        The seed with which it did.
    source : networkx.Graph or scipy sparse matrix, or None
        The graph that was decomposed. An export takes its attributes.

    Examples
    --------
    >>> import networkx as nx
    >>> tree = padic.decompose(nx.Graph(["ab", "ac", "bc", "cd"]))
    >>> print(tree)
    series(parallel(series(a,b),d),c)
    >>> tree.degrees(), tree.diameter()
    ({'a': 2, 'b': 2, 'c': 3, 'd': 1}, 2)
    """

    labels: Sequence[Any]
    shape: Shape
    model: Any = None
    seed: int | None = None
    source: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.labels, range):
            checks.settle(self, labels=tuple(self.labels))
        _read_only(self.shape)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.labels)

    @property
    def root(self) -> Node:
        """The node that holds every vertex."""
        return Node(self, 0)

    def node(self, number: int) -> Node:
        """Return one node.

        Parameters
        ----------
        number : int
            Its number, as in the index of `table` or the column `module` of `membership`.

        Returns
        -------
        Node
            The module, with its vertices, neighbours and children.
        """
        return Node(
            self, checks.check_int("the node's number", number, 0, len(self.shape.kind) - 1)
        )

    def nodes(self, kind: str | None = None) -> Iterator[Node]:
        """Return the nodes level by level.

        Parameters
        ----------
        kind : {"prime", "series", "parallel", "leaf"}, optional
            Only nodes of this kind.

        Returns
        -------
        iterator of Node
            The root comes first.
        """
        numbers: Sequence[int] = range(len(self.shape.kind))
        if kind is not None:
            code = KINDS.index(checks.check_option("kind", kind, KINDS))
            numbers = np.flatnonzero(self.shape.kind == code).tolist()
        return (Node(self, x) for x in numbers)

    @cached_property
    def places(self) -> Places:
        """Arrays with each node's parent, depth, size and place in the order of the leaves."""
        return _read_only(arrays.locate(self.shape))

    @cached_property
    def outer(self) -> Outer:
        """Arrays with the outer graphs of all prime nodes; `Node.outer_graph` draws on them."""
        return _read_only(arrays.outer_graphs(self.shape))

    def statistics(self) -> dict[str, float]:
        """Return the statistics of Ludeña, Mendez and Bolivar (2018).

        Returns
        -------
        dict
            The numbers of "vertices", "edges", "root children" and "inner nodes". For each kind, as
            in "prime nodes", "prime share" (of the inner nodes) and "prime mean children" (NaN if
            there are none). The most children of a prime node, as "largest prime". The "depth",
            which counts the steps from the root to the deepest leaf, and the "levels", one more.
        """
        children, depth = np.diff(self.shape.start), int(self.places.depth[-1])
        inner = len(children) - self.n
        facts: dict[str, float] = {"vertices": self.n, "edges": self.number_of_edges()}
        facts |= {"root children": int(children[0]), "inner nodes": inner}
        for code, name in enumerate(KINDS[:LEAF]):
            counts = children[self.shape.kind == code]
            facts[f"{name} nodes"] = len(counts)
            facts[f"{name} share"] = len(counts) / inner if inner else np.nan
            facts[f"{name} mean children"] = float(counts.mean()) if len(counts) else np.nan
        largest = int(children[self.shape.kind == PRIME].max(initial=0))
        return facts | {"largest prime": largest, "depth": depth, "levels": depth + 1}

    def number_of_edges(self) -> int:
        """Count the graph's edges.

        Returns
        -------
        int
            The count, which may be far more than `graph` can build.
        """
        return int(self._neighbours[0] @ self.places.size) // 2

    def degrees(self) -> dict[Any, int]:
        """Count each vertex's neighbours.

        Returns
        -------
        dict
            The degree of each vertex.
        """
        return self._by_label(self._neighbours[1])

    def triangles(self) -> dict[Any, int]:
        """Count the triangles that each vertex is in.

        Returns
        -------
        dict
            The count for each vertex.
        """
        return self._by_label(self._triangles)

    def clustering(self) -> dict[Any, float]:
        """Return the local clustering coefficients.

        Returns
        -------
        dict
            For each vertex, the share of pairs of its neighbours that are joined; 0 if no pairs.
        """
        return self._by_label(self._clustering())

    def average_clustering(self) -> float:
        """Return the average clustering coefficient.

        Returns
        -------
        float
            The mean of `clustering` over all vertices.
        """
        return float(self._clustering()[self._leaves].mean())

    def component_sizes(self) -> list[int]:
        """Return the sizes of the connected components.

        Returns
        -------
        list of int
            The largest comes first.
        """
        return sorted(self.places.size[measures.components(self.shape)].tolist(), reverse=True)

    def diameter(self) -> int:
        """Return the greatest distance between two vertices of the same component.

        Only a component that is a prime node needs a search, of its outer graph. Trees, grids,
        rings and ring lattices take a few passes over it. At worst the time is quadratic: up to a
        pass for each child on a torus with odd sides, and a pass for each step of the diameter and
        each 512 children on a random graph. A long search shows progress, and can be interrupted.

        Returns
        -------
        int
            The number of edges on the longest shortest path.
        """
        return diameter(self.shape, self.outer, self.places)

    def modules(self) -> dict[Any, int]:
        """Return the node just above each vertex, be it a module of `table` or a leftover.

        Returns
        -------
        dict
            The node's number for each vertex. `membership` tells the two apart.
        """
        return self._by_label(np.maximum(self.places.parent, 0))

    def blocks(self) -> Counts:
        """Return the edges as solid blocks above the diagonal of the adjacency matrix.

        Returns
        -------
        numpy.ndarray
            A row (a, b, c, d) says that all positions in range(a, b) of `root.vertices` are joined
            to all in range(c, d).
        """
        return measures.blocks(self.shape, self.outer, self.places)

    def edges(self) -> Counts:
        """Return the graph's edges as an array.

        Returns
        -------
        numpy.ndarray
            Two rows, with the positions in `labels` of each edge's ends.

        Raises
        ------
        ValueError
            If there are more than ten million edges.
        """
        _check_edges(self.number_of_edges())
        return self.places.order[measures.expand(self.blocks())].astype(np.int64)

    def graph(self) -> Any:
        """Return the graph that the tree describes.

        Returns
        -------
        networkx.Graph
            Its vertices are the `labels`, in that order.

        Raises
        ------
        ValueError
            If there are more than ten million edges.
        """
        return _networkx(self.labels, self.edges())

    def table(self) -> Any:
        """Return a row for each module, the largest first.

        Single vertices and the whole graph are not listed. Nor is a *leftover* prime node, one
        that holds more than half of its component: it is the part that does not decompose.

        Returns
        -------
        pandas.DataFrame
            Indexed by the number that `node` takes. It has the module's `kind`, its `size`, its
            `parent` (missing unless that is listed too), the number of `neighbours` that its
            members share outside it, and the `members` as text.

        Raises
        ------
        ValueError
            If the modules nest so deeply that they have over 20 million members in all.

        Examples
        --------
        >>> club = padic.decompose(padic.datasets.network("karate"))
        >>> club.table()  # doctest: +NORMALIZE_WHITESPACE
                    kind  size  parent  neighbours             members
        module
        15      parallel     5    <NA>           2  15, 16, 19, 21, 23
        17      parallel     2    <NA>           2              18, 22
        """
        return tables.module_table(self, self._neighbours[1])

    def membership(self) -> Any:
        """Return a row for each vertex, with the module of `table` that lies just above it.

        Returns
        -------
        pandas.DataFrame
            Indexed by vertex, with the columns `module`, `module_kind` and `module_size`. A vertex
            that hangs from the root or from a leftover prime node is in no module: its kind is
            "none", and the other two are missing.
        """
        return tables.vertex_table(self, self._leaves)

    def to_frame(self) -> Any:
        """Return a row for each node of the tree, leaves and leftover prime nodes included.

        Returns
        -------
        pandas.DataFrame
            The `node`'s number, its `parent`, `kind`, `depth`, `size` and number of `children`,
            and a leaf's `label`.
        """
        return tables.node_table(self, self._leaves)

    def to_networkx(self) -> Any:
        """Return the tree itself as a graph on the nodes' numbers.

        Returns
        -------
        networkx.DiGraph
            Edges run from parent to child. A node has a `kind` and a `size`, and a leaf a `label`.
        """
        import networkx as nx

        tree = nx.DiGraph()
        rows = enumerate(zip(self.shape.kind.tolist(), self.places.size.tolist(), strict=True))
        tree.add_nodes_from((x, {"kind": KINDS[kind], "size": size}) for x, (kind, size) in rows)
        leaves = dict(zip(self._leaves.tolist(), self.labels, strict=True))
        nx.set_node_attributes(tree, leaves, "label")
        tree.add_edges_from((up, x) for x, up in enumerate(self.places.parent.tolist()) if x)
        return tree

    def to_newick(self) -> str:
        """Return the tree in the Newick format of phylogenetics.

        Returns
        -------
        str
            Inner nodes are named by kind, as in ``(a,b,(c,d)parallel,e)prime;``.
        """
        return self._text(newick_names(self.labels), name_first=False) + ";"

    def __str__(self) -> str:
        return self._text(list(map(str, self.labels)), name_first=True)

    def __repr__(self) -> str:
        if self.n == 1:
            return "<Tree of 1 vertex: a leaf>"
        return (
            f"<Tree of {self.n:,} vertices and {counted(self.number_of_edges(), 'edge')}: a "
            f"{self.root.kind} root with {self.shape.start[1] - 1:,} children, "
            f"depth {self.places.depth[-1]:,}>"
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self is other or (
            tuple(self.labels) == tuple(other.labels)
            and all(np.array_equal(self.shape[i], other.shape[i]) for i in range(3))
            and np.array_equal(self._sorted_links(), other._sorted_links())
        )

    def __hash__(self) -> int:
        return hash((self.n, len(self.shape.kind)))

    def _sorted_links(self) -> Counts:
        total = len(self.shape.kind)
        return np.sort(
            np.repeat(np.arange(total) * total, np.diff(self.outer.rows)) + self.outer.links
        )

    def _text(self, labels: list[str], name_first: bool) -> str:
        kind, start, vertex = (array.tolist() for array in self.shape[:3])
        names = [labels[v] if k == LEAF else KINDS[k] for k, v in zip(kind, vertex, strict=True)]
        return nested_text(list(map(range, start[:-1], start[1:], strict=True)), names, name_first)

    @cached_property
    def _leaves(self) -> NDArray[np.intp]:
        """The node of each vertex."""
        nodes = np.flatnonzero(self.shape.kind == LEAF)
        leaves = np.empty_like(nodes)
        leaves[self.shape.vertex[nodes]] = nodes
        return leaves

    @cached_property
    def _neighbours(self) -> tuple[Counts, Counts]:
        return measures.neighbour_counts(self.shape, self.outer, self.places.size)

    @cached_property
    def _triangles(self) -> Counts:
        return measures.triangles(self.shape, self.outer, self.places.size, *self._neighbours)

    def _clustering(self) -> NDArray[Any]:
        degree = self._neighbours[1]
        return self._triangles / np.maximum(degree * (degree - 1) // 2, 1)

    def _by_label(self, values: NDArray[Any]) -> dict[Any, Any]:
        return dict(zip(self.labels, values[self._leaves].tolist(), strict=True))


@dataclass(frozen=True, slots=True, repr=False)
class Node:
    """A view of one node of a tree: a strong module of the graph.

    Attributes
    ----------
    tree : Tree
        The tree that it belongs to.
    number : int
        Its number there. Nodes are numbered level by level, and the root is 0.
    """

    tree: Tree
    number: int

    @property
    def kind(self) -> str:
        """One of "prime", "series", "parallel" and "leaf"."""
        return KINDS[int(self.tree.shape.kind[self.number])]

    @property
    def children(self) -> tuple[Node, ...]:
        """The nodes just below, in the order of their earliest vertices."""
        return tuple(Node(self.tree, x) for x in self._below())

    @property
    def parent(self) -> Node | None:
        """The node just above, or None for the root."""
        return Node(self.tree, int(self.tree.places.parent[self.number])) if self.number else None

    @property
    def size(self) -> int:
        """The number of vertices."""
        return int(self.tree.places.size[self.number])

    @property
    def depth(self) -> int:
        """The number of steps from the root."""
        return int(self.tree.places.depth[self.number])

    @property
    def vertices(self) -> tuple[Any, ...]:
        """The labels of the vertices, child by child."""
        first = self.tree.places.first[self.number]
        numbers = self.tree.places.order[first : first + self.size].tolist()
        return tuple(map(self.tree.labels.__getitem__, numbers))

    @property
    def neighbours(self) -> tuple[Any, ...]:
        """The labels of the vertices outside the module that are joined to it."""
        first, (a, b, c, d) = self.tree.places.first[self.number], self.tree.blocks().T
        spans = np.r_[
            np.c_[c, d][(a <= first) & (first < b)], np.c_[a, b][(c <= first) & (first < d)]
        ]
        outside = spans[(spans[:, 0] < first) | (spans[:, 0] >= first + self.size)]
        labels = self.tree.root.vertices
        return tuple(v for start, stop in sorted(outside.tolist()) for v in labels[start:stop])

    def outer_edges(self) -> Counts:
        """Return the edges of `outer_graph` as an array.

        Returns
        -------
        numpy.ndarray
            Two rows, with the positions in `children` of each edge's ends.
        """
        below, (rows, links) = self._below(), self.tree.outer
        if self.kind == "series":
            _check_edges(len(below) * (len(below) - 1) // 2)
            return np.array(np.triu_indices(len(below), 1))
        rows = rows[below.start : below.stop + 1]
        ends = np.array([np.repeat(below, np.diff(rows)), links[rows[0] : rows[-1]]], np.int64)
        return ends[:, ends[0] < ends[1]] - below.start

    def outer_graph(self) -> Any:
        """Return the outer (quotient) graph, in which each child is one vertex.

        Returns
        -------
        networkx.Graph
            Its vertex i stands for `children[i]`.

        Raises
        ------
        ValueError
            If there are more than ten million edges.
        """
        return _networkx(range(len(self._below())), self.outer_edges())

    def _below(self) -> range:
        return range(*self.tree.shape.start[self.number : self.number + 2])

    def __repr__(self) -> str:
        if self.kind == "leaf":
            return f"<leaf {self.vertices[0]!r}>"
        children = len(self._below())
        return f"<{self.kind} node {self.number}: {self.size:,} vertices in {children:,} children>"


def _read_only[Arrays: (Shape, Places, Outer)](fields: Arrays) -> Arrays:
    for array in fields:
        array.setflags(write=False)
    return fields


def _check_edges(count: int) -> None:
    if count > MAX_EDGES:
        raise ValueError(
            f"the graph has {count:,} edges, and at most {MAX_EDGES:,} are built; the tree's own "
            "degrees(), triangles(), clustering(), diameter() and component_sizes() need none"
        )


def _networkx(labels: Sequence[Any], ends: Counts) -> Any:
    import networkx as nx

    _check_edges(ends.shape[1])
    graph = nx.empty_graph(labels)
    graph.add_edges_from(zip(*np.fromiter(labels, object)[ends], strict=True))
    return graph
