"""The bundled tables, the papers' models, and real networks that are downloaded on first use."""

from padic.datasets.bundled import observation, table
from padic.datasets.networks import Unavailable, available, complexes, gene_network, network
from padic.datasets.published import bag_graph, branching, published_models

__all__ = [
    "Unavailable",
    "available",
    "bag_graph",
    "branching",
    "complexes",
    "gene_network",
    "network",
    "observation",
    "published_models",
    "table",
]
