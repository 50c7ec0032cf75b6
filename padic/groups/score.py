"""The evidence for a tree of groups, node by node, in nats.

Vertices u and v are joined at the rate λ k(u) k(v) / 2m, where k is the degree and λ belongs to
the lowest node above both. Each λ is integrated out, under an exponential prior whose mean would
keep all of the node's edges inside it. Each node also pays for describing how it splits.
"""

import math
from typing import Any

import numpy as np

from padic.engine.compiling import kernel, step

_TABLED = np.array([math.lgamma(count + 1) for count in range(2**14)])  # Looking up is faster.


@step
def log_factorial(count: float) -> float:
    """Of a whole number."""
    return _TABLED[int(count)] if count < len(_TABLED) else math.lgamma(count + 1)


@step
def exposure(degree: float, squares: float, total: float) -> float:
    """The edges that a node expects at rate 1, from its degree and its children's squared ones."""
    return (degree * degree - squares) / (2 * total)


@kernel
def edge_score(edges: float, expected: float, share: float) -> float:
    """The log marginal likelihood of a node's edges. It holds a `share` of all degrees."""
    return log_factorial(edges) + math.log(share / 2) - (edges + 1) * math.log(expected + share)


@step
def split_cost(size: float, parts: float, log_factorials: float) -> float:
    """What it takes to say how many `parts` there are, their sizes, and who is in which."""
    members = log_factorial(size) - log_factorials - log_factorial(parts)
    sizes = log_factorial(size - 1) - log_factorial(parts - 1) - log_factorial(size - parts)
    return members + sizes + math.log(parts * (parts - 1))


@kernel
def tree_score(
    parents: Any, sizes: Any, degrees: Any, edges: Any, expected: Any, parts: Any, logs: Any
) -> float:
    """The sum over a tree whose root comes first, and each parent before its children.

    `parts` and `logs` are zeros, in which each node's children and their log factorials add up.
    """
    score = 0.0
    for node in range(len(parents) - 1, -1, -1):
        score += edge_score(edges[node], expected[node], degrees[node] / degrees[0])
        if parts[node]:
            score -= split_cost(sizes[node], parts[node], logs[node])
        if node:
            parts[parents[node]] += 1
            logs[parents[node]] += log_factorial(sizes[node])
    return score
