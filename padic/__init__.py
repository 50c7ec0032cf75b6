"""Hierarchical random graphs: p-adic models, modular decomposition and a calibrated test.

Each name is imported on first use, so `import padic` is instant.

>>> import padic
>>> padic.PARG("3.2.3_3", p=0.1).graph(seed=1).number_of_nodes()
18
"""

import importlib
from typing import TYPE_CHECKING, Any

_HOMES = {
    "arithmetic": ["digits", "distance", "norm", "valuation"],
    "groups.found": ["find_groups"],
    "groups.given": ["fit_groups"],
    "hierarchy": ["Hierarchy"],
    "inference.assess": ["assess"],
    "inference.chains": ["fit_chains"],
    "inference.fit": ["fit"],
    "inference.hierarchy_test": ["HierarchyTest"],
    "inference.observation": ["Observation"],
    "inference.similarity": ["similarity", "size_distribution"],
    "io": ["export", "read_network"],
    "models.achlioptas": ["Achlioptas"],
    "models.chains": ["Chains"],
    "models.er": ["ER"],
    "models.hyperbolic": ["Hyperbolic"],
    "models.overdispersed": ["Overdispersed"],
    "models.parg": ["PARG"],
    "modular": ["ModularModel", "Tree", "decompose"],
}
_MODULES = ["datasets", "plots", "widgets"]

if TYPE_CHECKING:  # For editors and type checkers; a test keeps this in step with _HOMES.
    from padic.arithmetic import digits as digits
    from padic.arithmetic import distance as distance
    from padic.arithmetic import norm as norm
    from padic.arithmetic import valuation as valuation
    from padic.groups.found import find_groups as find_groups
    from padic.groups.given import fit_groups as fit_groups
    from padic.hierarchy import Hierarchy as Hierarchy
    from padic.inference.assess import assess as assess
    from padic.inference.chains import fit_chains as fit_chains
    from padic.inference.fit import fit as fit
    from padic.inference.hierarchy_test import HierarchyTest as HierarchyTest
    from padic.inference.observation import Observation as Observation
    from padic.inference.similarity import similarity as similarity
    from padic.inference.similarity import size_distribution as size_distribution
    from padic.io import export as export
    from padic.io import read_network as read_network
    from padic.models.achlioptas import Achlioptas as Achlioptas
    from padic.models.chains import Chains as Chains
    from padic.models.er import ER as ER
    from padic.models.hyperbolic import Hyperbolic as Hyperbolic
    from padic.models.overdispersed import Overdispersed as Overdispersed
    from padic.models.parg import PARG as PARG
    from padic.modular import ModularModel as ModularModel
    from padic.modular import Tree as Tree
    from padic.modular import decompose as decompose
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("padic-networks")
    if name in _MODULES:
        return importlib.import_module(f"padic.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"padic.{home}"), name)
    raise AttributeError(f"module 'padic' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_MODULES, *(name for names in _HOMES.values() for name in names)]
