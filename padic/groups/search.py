"""One search for the best tree: propose groups, nest them, move vertices, and split again."""

from __future__ import annotations

import functools
import math

import numpy as np
from numba import njit

from padic.engine.pool import stop_flag
from padic.groups.dendrogram import Nesting, nest, without_faint_nodes
from padic.groups.louvain import Floats, Ints, Weighted, louvain, renumber

PATIENCE = 2  # So many tries in a row may bring no gain.
MAX_SPLITS = 8
HEATS = (1.0, 0.7, 0.0, 0.0)  # The temperature of each sweep over the vertices.
MARGIN = 3.0  # The nats that an inner node must gain to be reported.
ROUNDS = 3


def search(graph: Weighted, key: int) -> Nesting:
    """Return the best tree that one run finds, which may be a single group."""
    rng, n = np.random.default_rng(key), len(graph.degrees)
    best, resolution, misses = nest(graph, np.zeros(n, np.int32)), 0.5, 0
    while misses < PATIENCE + (len(best.parents) == 1):
        found = _polish(graph, louvain(graph, np.full(n, resolution), rng), rng)
        misses = 0 if found.score > best.score + 1e-6 else misses + 1
        best, resolution = max(best, found, key=_score), 2 * resolution
    misses = 0
    for turn in range(MAX_SPLITS * (len(best.parents) > 1)):
        resolutions = best.rates[best.leaves] * (1.0, 1.3, 0.8)[turn % 3]
        found = _polish(graph, louvain(graph.within(best.leaves), resolutions, rng), rng)
        misses = 0 if found.score > best.score + 1 + 1e-4 * graph.degrees.sum() else misses + 1
        best = max(best, found, key=_score)
        if misses > PATIENCE:
            break
    return without_faint_nodes(nest(graph, renumber(best.leaves), margin=MARGIN))


@functools.cache
def compile_kernels() -> None:
    """Search a path of three vertices on this thread, where an interrupt is heard."""
    indptr, indices = np.array([[0, 1, 3, 4], [1, 0, 2, 1]], np.int32)
    search(Weighted(indptr, indices, np.ones(4, np.int32), np.array([1.0, 2, 1])), 0)


def confidence(graph: Weighted, tree: Nesting) -> Floats:
    """Return the chance of each vertex's own group, given the places of all the others."""
    return _sweep(graph, tree, tree.rates, np.zeros(0), np.random.default_rng(0))[1]


def _score(tree: Nesting) -> float:
    return tree.score


def _polish(graph: Weighted, groups: Ints, rng: np.random.Generator) -> Nesting:
    """Vertices move first among all the proposed groups, and then among those that pay."""
    tree = nest(graph, groups, fuse=False)
    best = None
    for turn in range(ROUNDS):
        stop_flag()
        heats = np.array(HEATS if turn < ROUNDS - 1 else HEATS[-2:])
        tree = nest(graph, renumber(_sweep(graph, tree, tree.rates, heats, rng)[0]))
        best = max(best or tree, tree, key=_score)
        if len(tree.parents) == 1:
            break
    return best or tree


@njit(cache=True, nogil=True)
def _sweep(
    graph: Weighted, tree: Nesting, rates: Floats, heats: Floats, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """With the rates fixed, draw each vertex's group among its neighbours', once for each heat.

    A group's log-likelihood is a sum along its path to the root. With no heats, nothing moves.
    Returns the groups, and the chance of each vertex's group before its last move.
    """
    leaves, sizes, degrees = tree.leaves.copy(), tree.sizes.copy(), tree.degrees.copy()
    parents, count = tree.parents, len(rates)
    rises, prices = np.log(rates / rates[parents]), (rates - rates[parents]) / degrees[0]
    links, gains, near = np.zeros(count), np.empty(count + 1), np.empty(count + 1, np.int32)
    chances = np.ones(len(leaves))
    for turn in range(max(1, len(heats))):
        for vertex, degree in enumerate(graph.degrees):
            near[0] = own = leaves[vertex]
            found = 1
            for at in range(graph.indptr[vertex], graph.indptr[vertex + 1]):
                near[found] = leaf = leaves[graph.indices[at]]
                found += links[leaf] == 0 and leaf != own
                links[leaf] += 1
            for leaf in near[:found]:
                _add_along(links, parents, parents[leaf], links[leaf])
            _add_along(degrees, parents, own, -degree)
            sizes[own] -= 1
            best = 0
            for place in range(found):
                node, gain = near[place], math.log(sizes[near[place]] + 0.1)
                while node > 0:
                    gain += links[node] * rises[node] - degree * degrees[node] * prices[node]
                    node = parents[node]
                gains[place] = gain
                best = place if gain > gains[best] else best
            for leaf in near[:found]:
                while leaf > 0 and links[leaf]:
                    links[leaf], leaf = 0, parents[leaf]
            if not len(heats):
                best, chances[vertex] = 0, 1 / np.exp(gains[:found] - gains[0]).sum()
            elif heats[turn]:
                best = _draw(gains, found, gains[best], heats[turn], rng)
            leaves[vertex] = near[best]
            sizes[near[best]] += 1
            _add_along(degrees, parents, near[best], degree)
    return leaves, chances


@njit(cache=True, nogil=True, inline="always")
def _add_along(values: Floats, parents: Ints, node: int, amount: float) -> None:
    while node > 0:
        values[node] += amount
        node = parents[node]


@njit(cache=True, nogil=True, inline="always")
def _draw(gains: Floats, count: int, top: float, heat: float, rng: np.random.Generator) -> int:
    total = 0.0
    for place in range(count):
        total += math.exp((gains[place] - top) / heat) if gains[place] > top - 10 else 0.0
        gains[place] = total
    mark, place = rng.random() * total, 0
    while gains[place] < mark:
        place += 1
    return place
