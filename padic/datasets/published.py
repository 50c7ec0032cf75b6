"""The random graphs behind the two papers' figures, which several notebooks use."""

from typing import Any

import networkx as nx
import numpy as np

from padic.checks import check_int, check_option
from padic.models.achlioptas import Achlioptas
from padic.models.base import Model
from padic.models.er import ER
from padic.models.hyperbolic import Hyperbolic
from padic.models.parg import PARG
from padic.modular.model import ModularModel


def published_models(case: str) -> dict[str, Model]:
    """Return the models that Hua & Hovestadt (2021) fit to a case, at the settings they print.

    Parameters
    ----------
    case : {"proteins", "youth", "tianjin", "tianjin-merged"}
        A name that `observation` takes.

    Returns
    -------
    dict of str to Model
        By the key of its score in ``table("published")``. A hierarchy with more labels than
        vertices keeps its smallest.

    Examples
    --------
    >>> published_models("tianjin")["tianjin-PARG"]
    PARG('8.17_59', p=0.0109559)
    """
    cases: dict[str, dict[str, Model]] = {
        "proteins": {
            "ER": ER(1628, 1.035 / 1628),
            "PARG": PARG("11.148_521", 1.2 / 1628),
            "PARG-caption": PARG("11.148_521", 1.225 / 1628),
        },
        "youth": {
            "ER": ER(136, 1.08 / 136),
            "PARG": PARG("10.14_353", 1.75 / 136, n=136),
            "Achlioptas": Achlioptas(136, 100, "product"),
            "Hyperbolic": Hyperbolic(136, C=-9.3, alpha=10, D=0.0684),
        },
        "tianjin": {
            "ER": ER(136, 1.379 / 136),
            "PARG": PARG("8.17_59", 1.49 / 136),
            "Achlioptas": Achlioptas(136, 93, "bohman-frieze"),
            "Hyperbolic": Hyperbolic(136, C=-9.65, alpha=1, D=0.04294),
        },
        "tianjin-merged": {"ER": ER(136, 1.41 / 136), "PARG": PARG("7.20_179", 1.9 / 136, n=136)},
    }
    models = cases[check_option("case", case, tuple(cases))]
    return {f"{case}-{name}": model for name, model in models.items()}


def bag_graph(n: int, seed: int | None = None) -> nx.Graph:
    """Grow the Barabási-Albert tree of Ludeña, Mendez & Bolivar (2018), by igraph's "bag" method.

    Each new vertex joins an old one with a chance proportional to its degree + 1.

    Parameters
    ----------
    n : int
        The number of vertices.
    seed : int, optional
        Makes the draw repeatable.

    Returns
    -------
    networkx.Graph
        A tree on the vertices 0 to n - 1, in order of arrival.
    """
    rng, bag, graph = np.random.default_rng(seed), [0], nx.empty_graph(check_int("n", n, 1))
    for new in range(1, n):
        old = bag[rng.integers(len(bag))]
        graph.add_edge(new, old)
        bag += [old, new, new]  # Each vertex is in the bag once, and once more for each edge.
    return graph


def branching(n: int, k: int, **options: Any) -> ModularModel:
    """Return the simple case in which we check the formulas of Ludeña, Mendez & Bolivar (2018).

    Parameters
    ----------
    n : int
        The number of vertices.
    k : int
        The number of children of each node that has so many vertices.
    **options
        Further keywords of `ModularModel`. Its `exponents` or `max_children` replace ours.

    Returns
    -------
    ModularModel
        Its trees have a series root and no prime node.
    """
    both = ("series", "parallel")
    options.setdefault("exponents", dict.fromkeys(both, -40))
    options.setdefault("max_children", dict.fromkeys(both, k))
    return ModularModel(n, root="series", transitions={"parallel": "series"}, **options)
