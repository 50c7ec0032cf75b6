"""From the links that a file lists to a simple networkx graph."""

import gc
import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from padic.io import words
from padic.io.links import MAX_VERTICES, Array, Links, Request, within_limit


def assemble(links: Links, nodes: int | dict[str, Any] | None, request: Request) -> nx.Graph:
    """Return the graph of `links`, with the further `nodes`: a total, or what `listed` returns."""
    total = within_limit("Vertices that the file declares", links.declared, MAX_VERTICES)
    _simplify(links, request)
    graph = _graph(links)
    for name, values in links.attributes.items():
        nx.set_node_attributes(graph, values, name)
    _name_infectors(graph, links)
    if isinstance(nodes, int):
        if nodes < len(graph):
            raise ValueError(f"nodes={nodes} is the total, but the file names {len(graph):,}.")
        total = nodes
    elif nodes is not None:
        unlisted = [label for label in graph if label not in nodes]
        request.tally("Vertices of the file that nodes= does not list", len(unlisted))
        if request.similar != "keep":
            _check_spelling([label for label in nodes if label not in graph], unlisted)
        graph.add_nodes_from(nodes.items())
    number = 0
    while len(graph) < total:
        number += 1
        graph.add_node(f"isolated {number}")
    request.tally("Isolated vertices added", len(graph) - len(links.labels))
    if not graph:
        raise ValueError("The file names no vertex. Export it again.")
    return graph


def _name_infectors(graph: nx.Graph, links: Links) -> None:
    """Two cases that name each other leave their edge without an infector."""
    pairs = set(map(tuple, [] if links.infections is None else links.infections.tolist()))
    for first, second in pairs:
        infector, case = links.labels[first], links.labels[second]
        if (second, first) not in pairs and graph.has_edge(infector, case):
            graph[infector][case]["infector"] = infector


def listed(nodes: Any) -> dict[str, Any]:
    """Return the attributes of each vertex of `nodes=`, by its label as a file would spell it."""
    if hasattr(nodes, "columns"):  # Going through a data frame would give its headings.
        raise TypeError(
            "nodes cannot be a table; pass its column of labels, or keep its other columns with "
            "table.set_index(column).to_dict('index')"
        )
    if isinstance(nodes, str | bytes) or not isinstance(nodes, Iterable):
        raise TypeError(f"nodes must be a list of labels or their total number, got {nodes!r}")
    found = {}
    for node in nodes:
        data = nodes[node] if isinstance(nodes, Mapping) else {}
        if not isinstance(data, Mapping):
            raise TypeError(f"nodes must map a label to a dict of its attributes, got {data!r}")
        if not pd.isna(node):  # pandas holds the ids of a column that has gaps as floats.
            label = str(node).removesuffix(".0") if isinstance(node, float) else str(node)
            found[words.tidy(label)] = dict(data)
    found.pop("", None)
    return found


def _check_spelling(added: list[str], unlisted: list[str]) -> None:
    """Refuse to add 7 as an isolated vertex beside the file's 007."""
    in_file = dict(zip(words.likenesses(unlisted, zeros=True), unlisted, strict=True))
    for form, label in zip(words.likenesses(added, zeros=True), added, strict=True):
        if form in in_file:
            raise ValueError(
                f"nodes= has {label!r} where the file has {in_file[form]!r}. Spell the labels as "
                "the file does, or say similar='keep' if these are two vertices."
            )


def _simplify(links: Links, request: Request) -> None:
    """Apply the threshold, drop loops and merge repeats, of which the heaviest stays."""
    pairs, weights, n = links.pairs, links.weights, len(links.labels)
    wanted = pairs[:, 0] != pairs[:, 1]
    request.tally("Loops left out", int((~wanted).sum()))
    if weights is None and request.threshold is not None and len(pairs):
        raise ValueError(f"This {links.kind} has no weights: leave out threshold=.")
    keys: Array = pairs.min(axis=1) * n + pairs.max(axis=1)
    if weights is None:
        keys = np.sort(keys[wanted])
    else:
        strength = np.abs(weights) if request.absolute else weights
        if len(known := weights[~np.isnan(weights)]):
            request.notes.append(f"Weights run from {known.min():g} to {known.max():g}.")
        if request.threshold is None:
            strong, what = weights != 0, "Links of weight 0 left out"
        else:
            if unknown := np.isnan(weights[wanted]).sum():
                request.doubts.append(f"Links left out because they have no weight: {unknown:,}.")
            wanted &= ~np.isnan(weights)
            strong = strength >= request.threshold
            _doubt_scale(np.abs(known), request.threshold, request)
            measure = " in absolute value" if request.absolute else ""
            what = f"Links below {request.threshold:g}{measure} left out"
        request.tally(what, int((wanted & ~strong).sum()))
        kept = np.flatnonzero(wanted & strong)
        kept = kept[np.lexsort((-strength[kept], keys[kept]))]
        keys, weights = keys[kept], weights[kept]
    fresh = np.diff(keys, prepend=-1) != 0
    request.tally("Repeated or reversed links merged", int((~fresh).sum()))
    links.pairs = np.column_stack(np.divmod(keys[fresh], max(n, 1)))
    links.weights = None if weights is None else weights[fresh]
    if weights is not None and request.threshold is None and 2 * fresh.sum() == n * (n - 1) > 12:
        request.doubts.append("Every pair has a weight, so all are joined. Set threshold=.")


def _doubt_scale(sizes: Array, threshold: float, request: Request) -> None:
    """STRING's scores run up to 1 in some of its files, and up to 1000 in others."""
    if len(sizes) and threshold > 0 and not sizes.min() / 100 < threshold < 10 * sizes.max():
        request.doubts.append(
            f"threshold={threshold:g} is on another scale than the weights, whose sizes run from "
            f"{sizes.min():g} to {sizes.max():g}."
        )


def _graph(links: Links) -> nx.Graph:
    """Fill networkx's two dicts a vertex at a time, in a third of `add_edges_from`'s time."""
    ends = links.pairs.ravel()
    order = np.argsort(ends, kind="stable")
    degrees = np.bincount(ends, minlength=len(links.labels)).tolist()
    neighbours = np.array(links.labels, dtype=object)[ends[order ^ 1]]
    collecting = gc.isenabled()
    gc.disable()  # Millions of new dicts would start one futile collection after another.
    try:
        if links.weights is None:
            data: list[dict[str, float]] = [{} for _ in range(len(links.pairs))]
        else:
            data = [{} if math.isnan(w) else {"weight": w} for w in links.weights.tolist()]
        halves = zip(neighbours, np.fromiter(data, object, len(data))[order // 2], strict=True)
        graph = nx.Graph()
        graph._node = {label: {} for label in links.labels}
        graph._adj = graph._node.copy()
        graph._adj.update(
            zip(links.labels, (dict(islice(halves, d)) for d in degrees), strict=True)
        )
    finally:
        if collecting:
            gc.enable()
    return graph
