"""From a tree of unequal depth to levels, and from levels to p-adic labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.arithmetic import prime_from
from padic.groups.dendrogram import Nesting

Array = NDArray[Any]


def cut(tree: Nesting) -> Array:
    """Return each vertex's node at each level, coarsest first, so that every node is in a level.

    A level is the largest groups whose rate exceeds some threshold. Depth would not do: one weak
    extra node would put true siblings at different levels. Each threshold is chosen to lie well
    within the spans of as many vertices' groups as it can.
    """
    parents, heights = tree.parents, np.log(tree.rates)
    for node in range(1, len(parents)):
        heights[node] = max(heights[node], heights[parents[node]] + 1e-3)
    inner = np.isin(np.arange(len(parents)), parents)
    left, thresholds = np.flatnonzero(inner)[1:], [np.inf]
    while len(left):
        low, high = heights[parents[left]], heights[left]
        tries = ((low + high) / 2)[np.argsort(-tree.sizes[left], kind="stable")[:200], None]
        margins = np.minimum(tries - low, high - tries).clip(0)
        best = (np.sqrt(margins) @ tree.sizes[left]).argmax()
        thresholds.append(tries[best, 0])
        left = left[margins[best] == 0]
    levels, nodes = [], tree.leaves
    for threshold in sorted(thresholds, reverse=True):
        while (rises := heights[parents[nodes]] > threshold).any():
            nodes = np.where(rises, parents[nodes], nodes)
        levels.append(nodes)
    return np.array(levels[::-1] if len(parents) > 1 else []).reshape(-1, len(nodes))


def pairs_by_level(groups: Array) -> Array:
    """Count the pairs whose closest shared group is of each level, after those that share none."""
    n, sizes = groups.shape[1], [np.bincount(row) for row in groups]
    return -np.diff([n * (n - 1) // 2, *(int(size @ (size - 1)) // 2 for size in sizes), 0])


def edges_by_level(groups: Array, ends: Array) -> Array:
    """Count the edges in the same way; `ends` has a row for each end."""
    inside = [np.count_nonzero(row[ends[0]] == row[ends[1]]) for row in groups]
    return -np.diff([ends.shape[1], *inside, 0])


def digits_of(groups: Array) -> Array:
    """Number each group within the one around it, and each vertex within its own."""
    n = groups.shape[1]
    rows, span = [], max(n, int(groups.max(initial=0)) + 1)
    for above, row in zip([np.zeros(n), *groups], [*groups, np.arange(n)], strict=True):
        firsts = above.astype(np.int64) * span
        distinct, which = np.unique(firsts + row, return_inverse=True)
        rows.append(which - np.searchsorted(distinct, firsts))
    return np.array(rows)


def least_prime(digits: Array) -> int:
    """Return the smallest prime that has all these digits."""
    return prime_from(int(digits.max(initial=0)) + 1)


def labels_of(digits: Array, prime: int) -> list[int]:
    """Return each vertex's label, whose lowest digit is its coarsest group."""
    return [sum(d * prime**k for k, d in enumerate(row)) for row in digits.T.tolist()]
