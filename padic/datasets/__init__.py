"""The bundled tables, and the real networks that are downloaded on first use."""

from padic.datasets.bundled import observation, table
from padic.datasets.networks import Unavailable, available, complexes, gene_network, network

__all__ = [
    "Unavailable",
    "available",
    "complexes",
    "gene_network",
    "network",
    "observation",
    "table",
]
