"""Modular decomposition, and random graphs grown from its tree."""

from padic.modular.arrays import Outer, Places, Shape
from padic.modular.comparison import compare, count_modules, lookalikes
from padic.modular.decomposition import decompose
from padic.modular.estimation import FittedParameter, ModularFit, fit_model
from padic.modular.fitted import FittedModel
from padic.modular.model import ByKind, ModularModel, urn
from padic.modular.tree import Node, Tree

__all__ = [
    "ByKind",
    "FittedModel",
    "FittedParameter",
    "ModularFit",
    "ModularModel",
    "Node",
    "Outer",
    "Places",
    "Shape",
    "Tree",
    "compare",
    "count_modules",
    "decompose",
    "fit_model",
    "lookalikes",
    "urn",
]
