"""Places in the plane, as complex numbers, that keep each module together; and lines between."""

from itertools import chain
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from padic import checks
from padic.adjacency import Floats, to_sparse
from padic.modular.arrays import PRIME, Counts
from padic.modular.decomposition import decompose
from padic.modular.tree import Node, Tree
from padic.plots.packing import Points, nested_circles, side_by_side
from padic.plots.style import COLORS

MAX_DRAWN = 20_000
MAX_LINES = 30_000
_POLISHED = 250  # Kamada and Kawai's method takes about a second for this many vertices.
_SMALL, _PUSHES, _PUSHES_IF_LARGE = 2000, 40, 10  # A larger graph gets a rougher layout.
_PIVOTS = 50  # As Brandes and Pich advise.
# Chosen by eye, in units of a vertex's radius or as factors.
_SPREAD, _CLEARANCE, _JITTER, _HARMLESS_OVERLAP = 1.3, 1.25, 0.02, 0.1
_CELL, _HEAP = 8, 30  # So many discs in a cell of this width are a heap.


def discs(tree: Tree) -> tuple[Points, Floats]:
    """Return the centre and radius of a disc for each node, which holds those of its children."""
    checks.check_int("the number of vertices drawn", tree.n, 1, MAX_DRAWN)

    def arrange(node: int, radii: Floats) -> Points | None:
        return outer_layout(Node(tree, node), radii) if tree.shape.kind[node] == PRIME else None

    return nested_circles(tree.places.parent, arrange)


def vertex_points(tree: Tree, centre: Points) -> Points:
    """Pick the leaves' centres from those of `discs`, in the order of the labels."""
    leaves = np.flatnonzero(np.diff(tree.shape.start) == 0)
    return centre[leaves[tree.shape.vertex[leaves].argsort()]]


def component_layout(n: int, edges: tuple[tuple[int, int], ...], springs: bool) -> Points:
    """Place a connected graph's vertices in the square from -1 to 1, by springs or by modules."""
    import networkx as nx

    graph = nx.empty_graph(n)
    graph.add_edges_from(edges)
    if springs and len(edges) <= MAX_LINES:
        xy = np.array(list(nx.spring_layout(graph, method="force", seed=1).values()))
    else:
        tree = decompose(graph)
        points = vertex_points(tree, discs(tree)[0])
        xy = nx.rescale_layout(np.c_[points.real, points.imag])
    return np.asarray(xy @ [1, 1j])


def outer_layout(node: Node, radii: Floats | None = None) -> Points:
    """Return places for a node's children, as discs of these radii, with joined ones close."""
    count = checks.check_int("the number of children drawn", len(node.children), 1, MAX_DRAWN)
    radii = np.ones(count) if radii is None else radii
    if node.kind != "prime":
        return side_by_side(radii)
    polish = count <= _POLISHED and node.tree.n <= _SMALL
    points = _pivot_mds(node.outer_edges(), count, polish)
    # The largest disc makes its own room, so that nested primes do not swell level by level.
    points *= _SPREAD * np.linalg.norm(np.sort(radii)[:-1]) / points.std()
    return _push_apart(points, _CLEARANCE * radii)


def _pivot_mds(ends: Counts, n: int, polish: bool) -> Points:
    """Scale the distances to a few pivots (Brandes and Pich 2007), and perhaps polish that."""
    import networkx as nx
    from scipy.sparse.csgraph import shortest_path

    matrix, pivots = to_sparse(ends, n), np.linspace(0, n - 1, min(n, _PIVOTS)).astype(int)
    squares = shortest_path(matrix, "D", unweighted=True, indices=pivots).T ** 2
    squares -= squares.mean(axis=0)
    u, s, _ = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
    xy = u[:, :2] * np.sqrt(s[:2])
    xy = xy / xy.std() + np.random.default_rng(0).normal(0, _JITTER, xy.shape)
    if polish:
        graph = nx.from_scipy_sparse_array(matrix.astype(float))
        xy = np.array(list(nx.kamada_kawai_layout(graph, pos=dict(enumerate(xy))).values()))
    return np.asarray(xy @ [1, 1j])


def _push_apart(points: Points, radii: Floats) -> Points:
    from scipy.spatial import KDTree

    # Scatter any heap first: its pairs would not fit in memory.
    _, cell, heap = np.unique(np.round(points / _CELL), return_inverse=True, return_counts=True)
    noise = np.random.default_rng(0).normal(size=(len(points), 2)) @ [1, 1j]
    points = points + noise * np.sqrt(np.maximum(heap[cell] - _HEAP, 0))
    for _ in range(_PUSHES if len(points) <= _SMALL else _PUSHES_IF_LARGE):
        xy = np.c_[points.real, points.imag]
        near = KDTree(xy).query_ball_point(xy, 2 * radii)
        a = np.repeat(np.arange(len(near)), list(map(len, near)))
        b = np.fromiter(chain.from_iterable(near), int)
        gap = points[b] - points[a]
        gives_way = (radii[b] <= radii[a]) & (a != b)
        overlap = np.where(gives_way, np.maximum(radii[a] + radii[b] - abs(gap), 0), 0)
        if overlap.max() < _HARMLESS_OVERLAP:
            break
        # The smaller disc gives way; equal ones push each other, half the way each.
        push = np.exp(1j * np.angle(gap)) * overlap * np.where(radii[a] == radii[b], 0.5, 1)
        np.add.at(points, b, push / np.sqrt(np.maximum(np.bincount(b, overlap > 0)[b], 1)))
    return points


def draw_edges(ax: Axes, points: Points, ends: Counts, width: float | None = None) -> None:
    """Join pairs of points by lines: at most `MAX_LINES`, picked at random, with a note if so."""
    count = ends.shape[1]
    if count > MAX_LINES:
        ends = ends[:, np.random.default_rng(0).choice(count, MAX_LINES, replace=False)]
        note(ax, f"{MAX_LINES:,} of {count:,} edges are drawn")
    segments = np.stack([points.real, points.imag], axis=1)[ends.T]
    width = width or min(1, 12 / np.sqrt(len(segments) + 1))
    style: dict[str, Any] = {"colors": COLORS["neutral"], "linewidths": width, "zorder": 1}
    ax.add_collection(LineCollection(list(segments), **style))


def note(ax: Axes, text: str) -> None:
    """Say under a picture what it leaves out."""
    ax.text(0.5, 0, text, ha="center", va="top", size=8, transform=ax.transAxes)
