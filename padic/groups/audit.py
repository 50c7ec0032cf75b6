"""A second look at a tree's score, edge by edge.

The search gives all pairs of a node one `saturation`. Among large hubs, or where nearly all pairs
are linked, that rewards sorting the vertices by degree, which makes no groups.
"""

import math

from padic.adjacency import Floats
from padic.engine.compiling import kernel
from padic.groups.dendrogram import Nesting
from padic.groups.louvain import Weighted
from padic.groups.score import saturation, saturation_of_one


def overrated(graph: Weighted, tree: Nesting) -> float:
    """Return the nats that the score loses if each edge saturates at its own pair's chance."""
    return _overrated(graph, tree, tree.rates / tree.degrees[0])


@kernel
def _overrated(graph: Weighted, tree: Nesting, rates: Floats) -> float:
    nats = 0.0
    for node in range(len(rates)):
        nats += saturation(
            tree.edges[node], tree.expected[node], tree.squared[node], tree.pairs[node]
        )
    for vertex in range(len(graph.degrees)):
        for at in range(graph.indptr[vertex], graph.indptr[vertex + 1]):
            other = graph.indices[at]
            if other > vertex:
                break
            node, higher = tree.leaves[vertex], tree.leaves[other]
            while node != higher:  # A later node is never an ancestor.
                node, higher = tree.parents[max(node, higher)], min(node, higher)
            mean = rates[node] * graph.degrees[vertex] * graph.degrees[other]
            nats -= graph.weights[at] * saturation_of_one(mean)
            if mean > 1:  # A chance stops at 1, where Poisson's law would miss further edges.
                nats -= mean - 1 - graph.weights[at] * math.log(mean)
    return nats
