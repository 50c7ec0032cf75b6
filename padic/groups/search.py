"""One search for the best tree: propose groups, nest them, move vertices, and split again."""

import functools
import operator

import numpy as np

from padic.groups.dendrogram import Nesting, dissolve_weak_nodes, nest, one_group
from padic.groups.louvain import Ints, Weighted, louvain, renumber
from padic.groups.moves import move

# These were tuned on planted hierarchies, for the agreement with the truth in a given time.
PATIENCE = 2  # So many tries in a row may bring no gain; one more while no group is found.
FIRST_RESOLUTION = 0.5  # It doubles with each try.
SPLITS = (1.0, 1.3, 0.8, 1.0, 1.3)  # The resolution of each split, as a multiple of a group's rate.
GAIN_PER_DEGREE = 1e-4  # A split must gain one nat and so many for each edge end, to count.
TEMPERATURES = (1.0, 0.5, 0.0), (0.5, 0.0)  # Of each sweep, in each of two rounds.
MARGIN = 3.0  # The nats that an inner node must gain to be reported.
ROUNDING = 1e-6  # Scores that differ by less are the same.
SCORE = operator.attrgetter("score")


def search(graph: Weighted, key: int) -> Nesting:
    """Return the best tree that one run finds, which may be a single group."""
    rng = np.random.default_rng(key)
    best = _first_groups(graph, rng)
    if best.has_groups:
        best = _split_further(graph, best, rng)
    return dissolve_weak_nodes(nest(graph, renumber(best.leaves), margin=MARGIN))


def _first_groups(graph: Weighted, rng: np.random.Generator) -> Nesting:
    best, resolution, misses = one_group(graph), FIRST_RESOLUTION, 0
    while misses < (PATIENCE if best.has_groups else PATIENCE + 1):
        found = _refine(graph, louvain(graph, np.full(len(graph.degrees), resolution), rng), rng)
        misses = 0 if found.score > best.score + ROUNDING else misses + 1
        best, resolution = max(best, found, key=SCORE), 2 * resolution
    return best


def _split_further(graph: Weighted, best: Nesting, rng: np.random.Generator) -> Nesting:
    misses, worthwhile = 0, 1 + GAIN_PER_DEGREE * graph.degrees.sum()
    for factor in SPLITS:
        resolutions = best.rates[best.leaves] * factor
        found = _refine(graph, louvain(graph.within(best.leaves), resolutions, rng), rng)
        misses = 0 if found.score > best.score + worthwhile else misses + 1
        best = max(best, found, key=SCORE)
        if misses > PATIENCE:
            break
    return best


@functools.cache
def compile_kernels() -> None:
    """Search a path of three vertices on the thread that shows progress."""
    indptr, indices = np.array([[0, 1, 3, 4], [1, 0, 2, 1]], np.int32)
    search(Weighted(indptr, indices, np.ones(4, np.int32), np.array([1.0, 2, 1])), 0)


def _refine(graph: Weighted, groups: Ints, rng: np.random.Generator) -> Nesting:
    """Vertices move first among all the proposed groups, and then among those that are kept."""
    trees = [nest(graph, groups, fuse=False)]
    for temperatures in TEMPERATURES:
        moved = move(graph, trees[-1], temperatures, rng.integers(2**63))
        trees.append(nest(graph, renumber(moved)))
        if not trees[-1].has_groups:
            break
    return max(trees[1:], key=SCORE)
