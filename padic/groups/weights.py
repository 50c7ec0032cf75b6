"""Weights as evidence, by their order alone.

Raw durations have so heavy a tail that a few links hide the groups. Each link counts as a power of
its rank instead, scaled so that a sum of links has a variance equal to its mean, as a count has.
"""

from typing import Literal

import numpy as np

from padic.adjacency import Floats
from padic.groups.louvain import Weighted
from padic.network import Network

POWERS = (0.25, 1.0, 4.0)  # From slighting only the weakest links to heeding only the strongest.
WEIGHTS = {
    "used": "The weights were used, by their order: they make the groups clearer.",
    "left aside": "The weights were left aside: they make the groups no clearer.",
}
type Use = Literal["none", "used", "left aside"]


def use_of(network: Network, helped: bool) -> Use:
    """Say what became of a network's weights."""
    if network.ranks is None:
        return "none"
    return "used" if helped else "left aside"


def strengths(network: Network, power: float) -> Floats:
    """Return what each link counts for. At power 0, the weights are left aside."""
    if not power or network.ranks is None:
        return np.ones(network.edges)
    counted = network.ranks**power
    in_order = np.sort(counted)  # So that not even rounding depends on the order of the links.
    return np.asarray(counted * in_order.sum() / (in_order**2).sum())


def weighted(network: Network, power: float) -> Weighted:
    """Return the graph that is searched. Its vertices are the network's, `in_order`."""
    return Weighted.of(network.among(network.in_order), strengths(network, power))
