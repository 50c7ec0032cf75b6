"""Modular decomposition, and random graphs grown from its tree."""

from padic.modular.comparison import compare, lookalikes
from padic.modular.decomposition import decompose
from padic.modular.estimation import ModularFit, fit_model
from padic.modular.model import ModularModel, urn
from padic.modular.tree import Node, Tree

__all__ = [
    "ModularFit",
    "ModularModel",
    "Node",
    "Tree",
    "compare",
    "decompose",
    "fit_model",
    "lookalikes",
    "urn",
]
