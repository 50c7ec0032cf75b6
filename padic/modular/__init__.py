"""Modular decomposition, and random graphs grown from its tree."""

from padic.modular.decomposition import decompose
from padic.modular.tree import Node, Tree

__all__ = ["Node", "Tree", "decompose"]
