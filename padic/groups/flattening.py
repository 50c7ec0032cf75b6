"""Dissolving the levels that chance would give.

Any forty groups can be sorted into a few heaps with more links inside. Dissolving one such heap
only lowers the score, so they are also tried together.
"""

import math
from typing import Any

import numpy as np
from scipy.special import gammaln

from padic.adjacency import Floats
from padic.groups.dendrogram import MIN_CONTRAST, Nesting
from padic.groups.score import node_score

MARGIN = 3.0  # In nats: an inner node that gains less is there one time in twenty by chance.
EDGES, EXPECTED, SQUARED, PAIRS, PARTS, LOG_FACTORIALS, SIZE, SHARE = range(
    8
)  # As in `node_score`.


def margin(groups: int) -> float:
    """Return what an inner node must gain. The more groups, the more could have been joined."""
    return MARGIN + math.log(groups)


def flatten(tree: Nesting) -> Nesting:
    """From the bottom up, dissolve each node's inner children that do not pay."""
    parents, count, sizes = tree.parents.copy(), len(tree.parents), tree.sizes
    parts = np.bincount(parents[1:], minlength=count)
    if np.count_nonzero(parts) < 2:
        return tree
    logs, shares = (
        np.bincount(parents[1:], gammaln(sizes[1:] + 1), count),
        tree.degrees / tree.degrees[0],
    )
    sums = np.column_stack([*tree.of_edges, parts, logs, sizes, shares])
    needed, kept = margin(int(np.sum(parts == 0))), np.ones(count, bool)
    inner = np.flatnonzero(parts)
    for node in inner[::-1]:
        while len(children := inner[(parents[inner] == node) & kept[inner]]):
            weak = children[_weak(sums[node], sums[children], needed)]
            if not len(weak):
                break
            for child in weak:
                sums[node] = _dissolved(sums[node], sums[child])
                parents[parents == child], kept[child] = node, False
    numbers = np.append(kept.cumsum() - 1, -1).astype(np.int32)
    columns = (values[kept] for values in (sizes, tree.degrees, *sums.T[:PARTS]))
    return Nesting(numbers[tree.leaves], numbers[parents[kept]], *columns)


def _weak(parent: Floats, children: Floats, needed: float) -> Any:
    """Return as many of the faintest children as the score is best without.

    One whose pairs are linked about as often as its parent's goes in any case. It may score, by
    gathering groups whose degrees are alike, but it is no group.
    """
    own, around = children[:, EDGES] * parent[PAIRS], parent[EDGES] * children[:, PAIRS]
    if (is_alike := (own < MIN_CONTRAST * around) & (around < MIN_CONTRAST * own)).any():
        return is_alike
    order = np.argsort(children[:, EDGES] / children[:, EXPECTED], kind="stable")
    scores, lost = [_score(parent)], 0.0
    for child in children[order]:
        parent, lost = _dissolved(parent, child), lost + _score(child) - needed
        scores.append(_score(parent) - lost)
    return order[: np.argmax(scores)]


def _score(sums: Floats) -> float:
    return node_score(*sums.tolist())


def _dissolved(parent: Floats, child: Floats) -> Floats:
    """The parent's sums, once it has the child's children in the child's place."""
    sums = parent + child
    sums[PARTS] -= 1
    sums[LOG_FACTORIALS] -= math.lgamma(child[SIZE] + 1)
    sums[SIZE], sums[SHARE] = parent[SIZE], parent[SHARE]
    return sums
