"""The modular decomposition tree, whether found in a graph or grown at random."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic import checks
from padic.groups.newick import newick_label
from padic.modular import measures
from padic.modular.arrays import KINDS, LEAF, PRIME, Counts, Outer, Places, Shape, link, locate
from padic.modular.diameter import diameter

MAX_EDGES = 10_000_000  # networkx needs about 1.5 GB for this many.


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A graph as a tree of nested modules; `decompose` and `ModularModel.tree` make one.

    The leaves are the vertices. The children of a series node are all joined to each other, those
    of a parallel node not at all, and those of a prime node by an outer graph with no modules of
    its own. A generated tree records its `model` and `seed`; a decomposed one has None for both.
    Two trees are equal if they describe the same graph, with its labels in the same order.

    >>> import networkx as nx, padic
    >>> tree = padic.decompose(nx.Graph(["ab", "ac", "bc", "cd"]))
    >>> tree
    <Tree of 4 vertices and 4 edges: a series root with 2 children, depth 3>
    >>> print(tree)
    series(parallel(series(a,b),d),c)

    The graph's properties come from the tree alone, however many edges there are:

    >>> tree.n, tree.number_of_edges(), tree.diameter(), tree.component_sizes()
    (4, 4, 2, [4])
    >>> tree.degrees()
    {'a': 2, 'b': 2, 'c': 3, 'd': 1}
    >>> tree.triangles()
    {'a': 1, 'b': 1, 'c': 1, 'd': 0}
    >>> round(tree.clustering()["c"], 3), round(tree.average_clustering(), 3)
    (0.333, 0.583)
    """

    labels: Sequence[Any]
    shape: Shape
    model: Any = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.labels, range):
            object.__setattr__(self, "labels", tuple(self.labels))
        _read_only(self.shape)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return len(self.labels)

    @property
    def root(self) -> "Node":
        """The node that holds every vertex."""
        return Node(self, 0)

    def nodes(self, kind: str | None = None) -> Iterator["Node"]:
        """Return the nodes level by level: all, or those of one kind.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> [node.vertices for node in tree.nodes("parallel")]
        [('c', 'd')]
        """
        numbers: Sequence[int] = range(len(self.shape.kind))
        if kind is not None:
            code = KINDS.index(checks.check_option("kind", kind, KINDS))
            numbers = np.flatnonzero(self.shape.kind == code).tolist()
        return (Node(self, x) for x in numbers)

    @cached_property
    def places(self) -> Places:
        """Arrays with each node's parent, depth, size and place in the order of the leaves."""
        return Places(*_read_only(locate(self.shape.start, self.shape.vertex)))

    @cached_property
    def outer(self) -> Outer:
        """Arrays with the outer graphs of all prime nodes; `Node.outer_graph` draws on them."""
        return Outer(*_read_only(link(*self.shape)))

    def statistics(self) -> dict[str, float]:
        """Return the statistics of Ludeña, Mendez and Bolivar (2018).

        A kind's share is of the inner nodes, and a mean over no nodes is NaN. The depth counts
        the steps from the root to the deepest leaf; the levels count the root's too.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> facts = tree.statistics()
        >>> facts["prime share"], facts["largest prime"], facts["depth"], facts["levels"]
        (0.5, 4, 2, 3)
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
        """Return the number of edges in the graph."""
        return int(self._reach[0] @ self.places.size) // 2

    def degrees(self) -> dict[Any, int]:
        """Return each vertex's degree."""
        return self._by_label(self._reach[1])

    def triangles(self) -> dict[Any, int]:
        """Return the number of triangles that each vertex is in."""
        return self._by_label(self._triangles)

    def clustering(self) -> dict[Any, float]:
        """Return the share of pairs of each vertex's neighbours that are joined; 0 if no pairs."""
        return self._by_label(self._clustering())

    def average_clustering(self) -> float:
        """Return the mean of `clustering` over all vertices."""
        return float(self._clustering()[self._leaves].mean())

    def component_sizes(self) -> list[int]:
        """Return the sizes of the connected components, largest first."""
        return sorted(self.places.size[measures.components(self.shape)].tolist(), reverse=True)

    def diameter(self) -> int:
        """Return the greatest distance between two vertices of the same component.

        Only a component that is a prime node needs a search, of its outer graph. At worst, as on
        a ring, that takes one pass over the outer graph for each child; a random outer graph of
        100,000 children takes about a second, and one of a million over a minute. A long search
        shows its progress, and can be interrupted.
        """
        return diameter(self.shape, self.outer, self.places)

    def modules(self) -> dict[Any, int]:
        """Return, for each vertex, the number of the node just above it, as in `to_frame`.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> tree.modules()
        {'a': 0, 'b': 0, 'c': 3, 'd': 3, 'e': 0}
        """
        return self._by_label(np.maximum(self.places.parent, 0))

    def blocks(self) -> Counts:
        """Return the edges as solid blocks above the diagonal of the adjacency matrix.

        The matrix is in the order of `root.vertices`. A row (a, b, c, d) says that all positions
        in range(a, b) are joined to all in range(c, d).

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> tree.blocks().tolist()
        [[0, 1, 1, 2], [1, 2, 2, 4], [2, 4, 4, 5]]
        """
        return measures.blocks(self.shape, self.outer, self.places)

    def graph(self) -> Any:
        """Return the networkx graph, if it has at most `MAX_EDGES` edges (ten million).

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> list(tree.graph().edges)
        [('a', 'b'), ('b', 'c'), ('b', 'd'), ('c', 'e'), ('d', 'e')]
        """
        graph = _empty_graph(self.labels, self.number_of_edges())
        v = self.root.vertices
        blocks = self.blocks().tolist()
        graph.add_edges_from(edge for a, b, c, d in blocks for edge in product(v[a:b], v[c:d]))
        return graph

    def to_frame(self) -> Any:
        """Return a pandas table with a row for each node. Only leaves have a label.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> print(tree.to_frame().iloc[[0, 3, 5]].to_string())
           node  parent      kind  depth  size  children label
        0     0    <NA>     prime      0     5         4  None
        3     3       0  parallel      1     2         2  None
        5     5       3      leaf      2     1         0     c
        """
        import pandas as pd

        kind, places = self.shape.kind, self.places
        labels = np.full(len(kind), None)
        labels[self._leaves] = np.fromiter(self.labels, object, self.n)
        columns = {
            "node": np.arange(len(kind)),
            "parent": pd.arrays.IntegerArray(places.parent.astype(int), places.parent < 0),
            "kind": np.array(KINDS)[kind],
            "depth": places.depth,
            "size": places.size,
            "children": np.diff(self.shape.start),
            "label": pd.Series(labels, dtype=object),
        }
        return pd.DataFrame(columns)

    def to_networkx(self) -> Any:
        """Return the tree as a networkx DiGraph on the nodes' numbers, from parent to child.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> tree.to_networkx().nodes[5]
        {'kind': 'leaf', 'size': 1, 'label': 'c'}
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
        """Return the tree in the Newick format of phylogenetics, inner nodes named by kind.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> tree.to_newick()
        '(a,b,(c,d)parallel,e)prime;'
        """
        return self._text(newick_label, "(", "){}") + ";"

    def __str__(self) -> str:
        return self._text(str, "{}(", ")")

    def __repr__(self) -> str:
        if self.n == 1:
            return "<Tree of 1 vertex: a leaf>"
        edges = self.number_of_edges()
        return (
            f"<Tree of {self.n:,} vertices and {edges:,} edge{'s' * (edges != 1)}: a "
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

    def _text(self, name: Callable[[Any], str], opening: str, closing: str) -> str:
        kind, start, vertex = (array.tolist() for array in self.shape[:3])
        pieces: list[str] = []
        stack: list[int | str] = [0]
        while stack:
            x = stack.pop()
            if isinstance(x, str):
                pieces.append(x)
            elif kind[x] == LEAF:
                pieces.append(name(self.labels[vertex[x]]))
            else:
                pieces.append(opening.format(KINDS[kind[x]]))
                stack.append(closing.format(KINDS[kind[x]]))
                for child in range(start[x + 1] - 1, start[x], -1):
                    stack += child, ","
                stack.append(start[x])
        return "".join(pieces)

    @cached_property
    def _leaves(self) -> NDArray[np.intp]:
        """The node of each vertex."""
        nodes = np.flatnonzero(self.shape.kind == LEAF)
        leaves = np.empty_like(nodes)
        leaves[self.shape.vertex[nodes]] = nodes
        return leaves

    @cached_property
    def _reach(self) -> tuple[Counts, Counts]:
        kind, start = self.shape[:2]
        return measures.reach(kind, start, *self.outer, self.places.size)

    @cached_property
    def _triangles(self) -> Counts:
        kind, start = self.shape[:2]
        return measures.triangles(kind, start, *self.outer, self.places.size, *self._reach)

    def _clustering(self) -> NDArray[Any]:
        degree = self._reach[1]
        return self._triangles / np.maximum(degree * (degree - 1) // 2, 1)

    def _by_label(self, values: NDArray[Any]) -> dict[Any, Any]:
        return dict(zip(self.labels, values[self._leaves].tolist(), strict=True))


@dataclass(frozen=True, slots=True, repr=False)
class Node:
    """A view of one node of a tree: a strong module of the graph.

    >>> import networkx as nx, padic
    >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
    >>> node = tree.root.children[2]
    >>> node
    <parallel node 3: 2 vertices in 2 children>
    >>> node.kind, node.vertices, node.size, node.depth, node.parent.kind
    ('parallel', ('c', 'd'), 2, 1, 'prime')
    """

    tree: Tree
    number: int

    @property
    def kind(self) -> str:
        """One of "prime", "series", "parallel" and "leaf"."""
        return KINDS[int(self.tree.shape.kind[self.number])]

    @property
    def children(self) -> tuple["Node", ...]:
        """The nodes just below, in the order of their earliest vertices."""
        return tuple(Node(self.tree, x) for x in self._below())

    @property
    def parent(self) -> "Node | None":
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

    def outer_graph(self) -> Any:
        """Return the outer (quotient) graph, in networkx: its vertex i stands for `children[i]`.

        >>> import networkx as nx, padic
        >>> tree = padic.decompose(nx.Graph(["ab", "bc", "bd", "ce", "de"]))
        >>> list(tree.root.outer_graph().edges)
        [(0, 1), (1, 2), (2, 3)]
        """
        rows, links = self.tree.outer
        below = self._below()
        count = len(below)
        if self.kind == "series":
            graph = _empty_graph(range(count), count * (count - 1) // 2)
            graph.add_edges_from(combinations(range(count), 2))
            return graph
        rows = rows[below.start : below.stop + 1]
        graph = _empty_graph(range(count), (rows[-1] - rows[0]) // 2)
        a, b = np.repeat(np.arange(count), np.diff(rows)), links[rows[0] : rows[-1]] - below.start
        graph.add_edges_from(zip(a[a < b].tolist(), b[a < b].tolist(), strict=True))
        return graph

    def _below(self) -> range:
        return range(*self.tree.shape.start[self.number : self.number + 2])

    def __repr__(self) -> str:
        if self.kind == "leaf":
            return f"<leaf {self.vertices[0]!r}>"
        children = len(self._below())
        return f"<{self.kind} node {self.number}: {self.size:,} vertices in {children:,} children>"


def _read_only(arrays: Sequence[NDArray[Any]]) -> Sequence[NDArray[Any]]:
    for array in arrays:
        array.setflags(write=False)
    return arrays


def _empty_graph(labels: Sequence[Any], edges: int) -> Any:
    if edges > MAX_EDGES:
        raise ValueError(
            f"the graph has {edges:,} edges, and at most {MAX_EDGES:,} are built; the tree's own "
            "degrees(), triangles(), clustering(), diameter() and component_sizes() need none"
        )
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(labels)
    return graph
