"""From a graph, and last week's table, to this week's clusters."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import pandas as pd

from padic.checks import check_cut, one_or_many
from padic.groups.clusters import Clusters, check_cuts, level_names
from padic.io.earlier import read_earlier
from padic.io.files import File
from padic.io.network import read_distances
from padic.network import Network, with_any_distances


def find_clusters(
    graph: Any,
    cuts: float | Iterable[float] | None = None,
    *,
    previous: Clusters | pd.DataFrame | File | None = None,
    weight: str = "weight",
) -> Clusters:
    """Say who is in which cluster, and give each vertex an address.

    Two vertices share a cluster if a chain of links joins them, each within the cut. That is single
    linkage, so the clusters of several cuts nest.

    Parameters
    ----------
    graph : networkx.Graph, scipy sparse matrix, or file of distances
        Any network or line list. Its links are distances if `read_network` or
        `graph.graph["edge_kind"]` says so, or if they have a "distance" and no weight. A file or
        DataFrame of distances is read up to the largest cut, which is faster where many are close.
    cuts : float or list of float, optional
        Greatest distances or least weights, in any order. A link at the cut counts. By default
        the clusters are the graph's components.
    previous : Clusters, DataFrame or file, optional
        An earlier result with the same cuts, its `to_frame()`, or its export. Its clusters keep
        their numbers, and those that merge keep that of the largest. No number is given twice, as
        long as the table keeps the `parameters` that `export` writes.
    weight : str
        The edge attribute that holds the weights.

    Returns
    -------
    Clusters
        The `partitions` and `addresses`, a table of vertices, one of clusters, and any `changes`.

    Raises
    ------
    ValueError
        If a cut lies beyond the one that the graph was read with, a link has no number or a
        negative distance, or `previous` has other cuts.

    Examples
    --------
    >>> import networkx as nx
    >>> snps = nx.Graph([("a", "b", {"distance": 0}), ("b", "c", {"distance": 4})])
    >>> find_clusters(snps, cuts=[5, 0]).addresses
    {'a': '1.1', 'b': '1.1', 'c': '1.2'}
    """
    given = [] if cuts is None else [check_cut("a cut", cut) for cut in one_or_many(cuts)]
    network = _network(graph, weight, given)
    checked = () if cuts is None else check_cuts(network, given)
    if previous is None:
        return Clusters(network, checked)
    table = previous.to_frame() if isinstance(previous, Clusters) else previous
    earlier = read_earlier(table, network.labels, level_names(network, checked))
    return Clusters(network, checked, earlier)


def _network(graph: Any, weight: str, cuts: list[float]) -> Network:
    if isinstance(graph, str | PathLike | pd.DataFrame) or hasattr(graph, "read"):
        if not cuts:
            raise ValueError("a file needs cuts=; for its components, pass read_network(file)")
        return read_distances(graph, max(cuts))
    return with_any_distances(graph, weight)
