"""One search for the best tree: propose groups, nest them, move vertices, and split again."""

import functools
import operator

import numpy as np

from padic.adjacency import Ints
from padic.groups.audit import overrated
from padic.groups.dendrogram import Nesting, nest
from padic.groups.flattening import flatten, margin
from padic.groups.louvain import Weighted, louvain, renumber
from padic.groups.moves import move
from padic.groups.pooling import pooled
from padic.groups.trimming import trim

# These were tuned on planted hierarchies, for the agreement with the truth in a given time.
FIRST_RESOLUTIONS = (1.0, 0.5, 2.0)  # Each is tried only while there are no groups.
SPLITS = (1.0, 1.3, 0.8, 1.0, 1.3)  # The resolution of each split, as a multiple of a group's rate.
GAIN_PER_DEGREE = 1e-4  # A split must gain one nat and so many for each edge end, to go on.
TEMPERATURES = (1.0, 0.5, 0.0), (0.5, 0.0)  # Of each sweep, in each of two rounds.
SCORE = operator.attrgetter("score")


def search(graph: Weighted, key: int, start: Ints | None = None) -> Nesting:
    """Return the best tree that one run finds, afresh or from given groups. It may be one group."""
    rng = np.random.default_rng(key)
    best = _first_groups(graph, rng) if start is None else _refine(graph, renumber(start), rng)
    if not best.has_groups:
        return best
    groups = renumber(_split_further(graph, best, rng).leaves)
    return flatten(nest(graph, groups, margin=margin(int(groups.max()) + 1)))


@functools.cache
def compile_kernels() -> None:
    """Search a ring of three cliques on the thread that shows progress."""
    pairs = np.array(np.triu_indices(6, 1))
    ends = np.hstack([pairs, pairs + 6, pairs + 12, [[0, 7, 13], [6, 12, 1]]])
    graph = Weighted.of(ends, np.ones(ends.shape[1]))
    tree = search(graph, 0)
    overrated(graph, tree)
    trim(graph, tree)


def _first_groups(graph: Weighted, rng: np.random.Generator) -> Nesting:
    for resolution in FIRST_RESOLUTIONS:
        found = _refine(graph, louvain(graph, np.full(len(graph.degrees), resolution), rng), rng)
        if found.has_groups:
            break
    return found


def _split_further(graph: Weighted, best: Nesting, rng: np.random.Generator) -> Nesting:
    worthwhile = 1 + GAIN_PER_DEGREE * graph.degrees.sum()
    for factor in SPLITS:
        resolutions = best.rates[best.leaves] * factor
        found = _refine(graph, louvain(graph.within(best.leaves), resolutions, rng), rng)
        gain, best = found.score - best.score, max(best, found, key=SCORE)
        if gain < worthwhile:
            break
    return best


def _refine(graph: Weighted, groups: Ints, rng: np.random.Generator) -> Nesting:
    """Vertices move first among all the proposed groups, and then among those that are kept."""
    tree, rounds = nest(graph, groups, fuse=False), []
    for temperatures in TEMPERATURES:
        groups = renumber(move(graph, tree, temperatures, rng.integers(2**63)))
        tree = nest(graph, groups)
        if (fewer := pooled(graph, groups)) is not None:
            tree = max(tree, nest(graph, fewer), key=SCORE)
        rounds.append(tree)
        if not tree.has_groups:
            break
    return max(rounds, key=SCORE)
