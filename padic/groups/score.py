"""The evidence for a tree of groups, node by node, in nats.

Vertices u and v are joined at the rate λ k(u) k(v) / 2m, where k is the degree and λ belongs to
the lowest node above both. Each λ is integrated out, under an exponential prior whose mean would
keep all of the node's edges inside it. Each node also pays for describing how it splits.

A Poisson number of edges would give each pair of a clique a chance of only 1 / e, so small dense
groups could never pay. `saturation` adds what it gains that a pair has at most one edge.
"""

import math
from typing import Any

import numpy as np

from padic.engine.compiling import kernel, step

_TABLED = np.array([math.lgamma(count + 1) for count in range(2**14)])  # Looking up is faster.


@step
def log_factorial(count: float) -> float:
    """Of any number from 0 up: weighted edges are no whole numbers."""
    whole = np.int64(count)
    return _TABLED[whole] if whole == count and whole < len(_TABLED) else math.lgamma(count + 1)


@step
def exposure(degree: float, squares: float, total: float) -> float:
    """The edges that a node expects at rate 1, from its degree and its children's squared ones."""
    return (degree * degree - squares) / (2 * total)


@step
def saturation(edges: float, expected: float, squared: float, pairs: float) -> float:
    """The sum of (1 - p) log(1 - p) + p over a node's pairs, as if all were like a linked one.

    `squared` is the sum of the squares of what each pair expects at rate 1. Hubs put that chance
    far above the share of pairs that are linked, though their own stops at 1, so it is then damped.
    """
    if edges == 0 or squared <= 0:
        return 0.0
    chance = edges * squared / (expected * expected)
    return edges * saturation_of_one(chance / (1 + (chance - edges / pairs) ** 2 / 2))


@step
def saturation_of_one(chance: float) -> float:
    """What an edge gains, where its like are there with this chance."""
    return 1.0 if chance >= 1 else 1 + (1 - chance) * math.log1p(-chance) / chance


@step
def edge_score(edges: float, expected: float, squared: float, pairs: float, share: float) -> float:
    """The log marginal likelihood of a node's edges. It holds a `share` of all degrees."""
    poisson = log_factorial(edges) + math.log(share / 2) - (edges + 1) * math.log(expected + share)
    return poisson + saturation(edges, expected, squared, pairs)


@step
def split_cost(size: float, parts: float, log_factorials: float) -> float:
    """What it takes to say how many `parts` there are, their sizes, and who is in which."""
    members = log_factorial(size) - log_factorials - log_factorial(parts)
    sizes = log_factorial(size - 1) - log_factorial(parts - 1) - log_factorial(size - parts)
    return members + sizes + math.log(parts * (parts - 1))


@kernel
def node_score(
    edges: float,
    expected: float,
    squared: float,
    pairs: float,
    parts: float,
    logs: float,
    size: float,
    share: float,
) -> float:
    """The score of a node's edges, less the cost of its `parts` if it has any."""
    score = edge_score(edges, expected, squared, pairs, share)
    return score - split_cost(size, parts, logs) if parts else score


@kernel
def tree_score(
    parents: Any,
    sizes: Any,
    degrees: Any,
    edges: Any,
    expected: Any,
    squared: Any,
    pairs: Any,
    parts: Any,
    logs: Any,
) -> float:
    """The sum over a tree whose root comes first, and each parent before its children.

    `parts` and `logs` are zeros, in which each node's children and their log factorials add up.
    """
    score = 0.0
    for node in range(len(parents) - 1, -1, -1):
        score += edge_score(
            edges[node], expected[node], squared[node], pairs[node], degrees[node] / degrees[0]
        )
        if parts[node]:
            score -= split_cost(sizes[node], parts[node], logs[node])
        if node:
            parts[parents[node]] += 1
            logs[parents[node]] += log_factorial(sizes[node])
    return score
