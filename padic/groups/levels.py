"""Pairs and edges, counted by the closest level of groups that they share."""

import numpy as np

from padic.network import Array


def pairs_by_level(groups: Array) -> Array:
    """Count the pairs whose closest shared group is of each level, after those that share none."""
    n, sizes = groups.shape[1], [np.bincount(row) for row in groups]
    return -np.diff([n * (n - 1) // 2, *(int(size @ (size - 1)) // 2 for size in sizes), 0])


def edges_by_level(groups: Array, ends: Array, weights: Array | None = None) -> Array:
    """Count the edges in the same way, or add up their weights; `ends` has a row for each end."""
    levels = np.sum(groups[:, ends[0]] == groups[:, ends[1]], axis=0)
    return np.bincount(levels, weights, len(groups) + 1)
