"""The evidence for a tree of groups, node by node, in nats.

Vertices u and v are joined at the rate λ k(u) k(v) / 2m, where k is the degree and λ belongs to
the lowest node above both. Each λ is integrated out, under an exponential prior whose mean would
keep all of the node's edges inside it. Each node also pays for describing how it splits.
"""

import math
from typing import Any

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def exposure(degree: float, squares: float, total: float) -> float:
    """The edges that a node expects at rate 1, from its degree and its children's squared ones."""
    return (degree * degree - squares) / (2 * total)


@njit(cache=True, nogil=True)
def edge_score(edges: float, expected: float, share: float) -> float:
    """The log marginal likelihood of a node's edges. It holds a `share` of all degrees."""
    return math.lgamma(edges + 1) + math.log(share / 2) - (edges + 1) * math.log(expected + share)


@njit(cache=True, nogil=True)
def split_cost(size: float, parts: float, log_factorials: float) -> float:
    """What it takes to say how many `parts` there are, their sizes, and who is in which."""
    members = math.lgamma(size + 1) - log_factorials - math.lgamma(parts + 1)
    sizes = math.lgamma(size) - math.lgamma(parts) - math.lgamma(size - parts + 1)
    return members + sizes + math.log(parts * (parts - 1))


@njit(cache=True, nogil=True)
def tree_score(parents: Any, sizes: Any, degrees: Any, edges: Any, expected: Any) -> float:
    """The sum over a tree whose root comes first, and each parent before its children."""
    parts, log_factorials, score = np.zeros(len(parents)), np.zeros(len(parents)), 0.0
    for node in range(len(parents) - 1, -1, -1):
        score += edge_score(edges[node], expected[node], degrees[node] / degrees[0])
        if parts[node]:
            score -= split_cost(sizes[node], parts[node], log_factorials[node])
        if node:
            parts[parents[node]] += 1
            log_factorials[parents[node]] += math.lgamma(sizes[node] + 1)
    return score
