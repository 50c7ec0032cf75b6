"""A graph beside those that a fitted `ModularModel` grows, and beside two simpler models."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from padic import checks
from padic.checks import check_seed
from padic.engine.random import derive
from padic.modular.decomposition import as_tree, decompose
from padic.modular.model import ModularModel
from padic.modular.tree import MAX_EDGES, Tree

_COMPARED = (
    "root children",
    "prime nodes",
    "series nodes",
    "parallel nodes",
    "largest prime",
    "depth",
)


def lookalikes(
    graph: Any, model: ModularModel, realizations: int = 100, seed: int | None = None
) -> dict[str, list[Tree]]:
    """Return trees grown by `model`, and those of ER and Barabási-Albert graphs of `graph`'s size.

    The ER graphs have exactly its number of edges. In the Barabási-Albert graphs a new vertex
    brings one of two numbers of edges, mixed to come as near to that as they can.

    >>> import networkx as nx
    >>> drawn = lookalikes(nx.karate_club_graph(), ModularModel(34), 5, seed=1)
    >>> list(drawn), drawn["ER"][0].number_of_edges()
    (['ModularModel', 'ER', 'Barabási-Albert'], 78)
    """
    import networkx as nx

    if not isinstance(model, ModularModel):
        raise TypeError(f"need a ModularModel, such as a fit's .model; got {type(model).__name__}")
    tree, seed = as_tree(graph), check_seed(seed)
    n = checks.check_int("the number of vertices", tree.n, 4)
    m = checks.check_int("the number of edges", tree.number_of_edges(), 0, MAX_EDGES)
    seeds = [derive(seed, i) for i in range(checks.check_int("realizations", realizations, 2))]
    few = max(1, int(n - math.sqrt(max(n * n - 4 * m, 0))) // 2)  # k each makes k(n - k) edges.
    share = min(max(few + 1 - (m - few - 1) / max(n - few - 2, 1), 0), 1)
    return {
        "ModularModel": [model.tree(s) for s in seeds],
        "ER": [decompose(nx.gnm_random_graph(n, m, s)) for s in seeds],
        "Barabási-Albert": [
            decompose(nx.dual_barabasi_albert_graph(n, few, few + 1, share, s)) for s in seeds
        ],
    }


def compare(graph: Any, drawn: Mapping[str, Sequence[Tree]]) -> Any:
    """Return a pandas table of a graph's statistics beside those of its `lookalikes`.

    Each model has three columns: the median, and the ends of the middle 90% of its graphs.

    >>> import networkx as nx
    >>> club = nx.karate_club_graph()
    >>> table = compare(club, lookalikes(club, ModularModel(34), 5, seed=1))
    >>> table.loc["edges", "ER"].to_dict()
    {'median': 78.0, '5%': 78.0, '95%': 78.0}
    """
    import pandas as pd

    columns = {("observed", ""): pd.Series(_summary(as_tree(graph)))}
    for name, trees in drawn.items():
        table = pd.DataFrame(map(_summary, trees))
        for title, level in (("median", 0.5), ("5%", 0.05), ("95%", 0.95)):
            columns[name, title] = table.quantile(level, interpolation="nearest")
    return pd.DataFrame(columns)


def _summary(tree: Tree) -> dict[str, float]:
    facts, degrees = tree.statistics(), list(tree.degrees().values())
    return {
        "edges": facts["edges"],
        "median degree": float(np.median(degrees)),
        "largest degree": max(degrees),
        "clustering": tree.average_clustering(),
        "diameter": tree.diameter(),
        "largest component": tree.component_sizes()[0],
    } | {name: facts[name] for name in _COMPARED}
