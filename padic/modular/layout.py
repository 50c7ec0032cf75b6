"""Places in the plane, as complex numbers, that keep each module of a graph together."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic import checks
from padic.modular.arrays import Floats
from padic.modular.tree import Node, Tree

Points = NDArray[np.complex128]
MAX_DRAWN = 20_000


def discs(tree: Tree) -> tuple[Points, Floats]:
    """Return the centre and radius of a disc for each node, which holds those of its children."""
    checks.check_int("the number of vertices drawn", tree.n, 1, MAX_DRAWN)
    start, total = tree.shape.start, len(tree.shape.kind)
    centre, radius = np.zeros(total, complex), np.ones(total)
    for x in np.flatnonzero(np.diff(start))[::-1]:
        below = slice(start[x], start[x + 1])
        points, radii = outer_layout(Node(tree, x), radius[below]), radius[below]
        box = [
            ((part + radii).max() + (part - radii).min()) / 2 for part in (points.real, points.imag)
        ]
        centre[below] = points - complex(*box)
        radius[x] = (abs(centre[below]) + radii).max() + 0.2
    for x in range(1, total):
        centre[x] += centre[tree.places.parent[x]]
    return centre, radius


def outer_layout(node: Node, radii: Floats | None = None) -> Points:
    """Return places for a node's children, as discs of these radii, with joined ones close."""
    count = checks.check_int("the number of children drawn", len(node.children), 1, MAX_DRAWN)
    radii = np.ones(count) if radii is None else radii
    if node.kind != "prime":
        return _rings(radii)
    points = _by_distance(node.outer_graph())
    # The largest disc makes its own room, so that nested primes do not swell level by level.
    points *= 1.3 * np.linalg.norm(np.sort(radii)[:-1]) / points.std()
    return _push_apart(points, 1.25 * radii)


def _rings(radii: Floats) -> Points:
    """Pack discs in rings, the largest innermost."""
    order, points = np.argsort(-radii, kind="stable"), np.zeros(len(radii), complex)
    done, edge = 0, 0.0
    if len(radii) > 6 or len(radii) == 2 or radii[order[0]] > 1.5 * radii[order[1]]:
        done, edge = 1, radii.max()
    while done < len(radii):
        widest = radii[order[done]]
        distance = edge + widest if done else widest / np.sin(np.pi / len(radii))
        ring = order[done : done + int(np.pi / np.arcsin(widest / distance) + 1e-9)]
        points[ring] = distance * np.exp(2j * np.pi * (np.arange(len(ring)) + 0.25) / len(ring))
        done, edge = done + len(ring), distance + widest
    return points


def _by_distance(graph: Any) -> Points:
    """Scale the distances to a few pivots (Brandes and Pich 2007); polish a small graph."""
    import networkx as nx
    from scipy.sparse.csgraph import shortest_path

    pivots = np.linspace(0, len(graph) - 1, min(len(graph), 50)).astype(int)
    squares = shortest_path(nx.to_scipy_sparse_array(graph), unweighted=True, indices=pivots).T ** 2
    squares -= squares.mean(axis=0)
    u, s, _ = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
    xy = u[:, :2] * np.sqrt(s[:2])
    xy = xy / xy.std() + np.random.default_rng(0).normal(0, 0.02, xy.shape)
    if len(graph) <= 250:
        xy = np.array(list(nx.kamada_kawai_layout(graph, pos=dict(enumerate(xy))).values()))
    return np.asarray(xy @ [1, 1j])


def _push_apart(points: Points, radii: Floats) -> Points:
    from scipy.spatial import KDTree

    for _ in range(40):
        xy = np.c_[points.real, points.imag]
        near = KDTree(xy).query_ball_point(xy, 2 * radii)
        a = np.repeat(np.arange(len(near)), list(map(len, near)))
        b = np.fromiter(chain.from_iterable(near), int)
        gap = points[b] - points[a]
        overlap = np.maximum(radii[a] + radii[b] - abs(gap), 0) * (radii[b] <= radii[a]) * (a != b)
        if overlap.max() < 0.1:
            break
        # The smaller disc gives way; equal ones push each other, half the way each.
        push = np.exp(1j * np.angle(gap)) * overlap * np.where(radii[a] == radii[b], 0.5, 1)
        np.add.at(points, b, push / np.sqrt(np.maximum(np.bincount(b, overlap > 0)[b], 1)))
    return points
