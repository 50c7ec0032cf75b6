"""Modular decomposition, and random graphs grown from its tree."""

from padic.modular.comparison import compare, count_modules, lookalikes
from padic.modular.decomposition import decompose
from padic.modular.estimation import ModularFit, fit_model
from padic.modular.fitted import FittedModel
from padic.modular.model import ModularModel, urn
from padic.modular.tree import Node, Tree

__all__ = [
    "FittedModel",
    "ModularFit",
    "ModularModel",
    "Node",
    "Tree",
    "compare",
    "count_modules",
    "decompose",
    "fit_model",
    "lookalikes",
    "urn",
]
