"""Hierarchical random graphs: p-adic models, modular decomposition and a calibrated test.

Each name is imported on first use, so `import padic` is quick. `__init__.pyi` lists them.

>>> import padic
>>> padic.PARG("3.2.3_3", p=0.1).graph(seed=1).number_of_nodes()
18
"""

from importlib.metadata import version

import lazy_loader

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# `from padic import *` leaves out the subpackages, since two of them load drawing libraries.
__all__ = sorted(set(_names) - {"datasets", "modular", "plots", "widgets"})
__version__ = version("padic-networks")
