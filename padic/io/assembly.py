"""From the links that a file lists to a simple networkx graph."""

import math
from typing import Any

import networkx as nx
import numpy as np

from padic.engine.compiling import no_collections
from padic.io.reading import Links, Reading, question

FEW = 4  # Among so few vertices, a link for every pair is no surprise.


def assemble(links: Links, reading: Reading) -> nx.Graph:
    """Return the graph of the links that pass the cut. They list each pair once."""
    n, kept = len(links.labels), np.arange(len(links.pairs))
    weights = np.full(len(kept), np.nan)
    if links.weights is not None:
        kept = np.flatnonzero(passes(links.weights, reading))
        weights = links.weights[kept]
    if n > FEW and len(links.pairs) == math.comb(n, 2):
        _check_complete(links, reading)
    name = "distance" if reading.of_distance else "weight"
    data = ({} if math.isnan(x) else {name: x} for x in weights.tolist())
    if links.edge_data:  # Their own "weight" may be the distances, or be unwanted.
        dropped = "weight" if reading.of_distance or reading.weight is False else None
        others = ({k: x for k, x in links.edge_data[i].items() if k != dropped} for i in kept)
        data = (own | weight for own, weight in zip(others, data, strict=True))
    ends = np.array(links.labels, dtype=object)[links.pairs[kept].T].tolist()
    if links.weights is not None or links.edge_data:
        ends.append(data)
    graph = nx.Graph()
    with no_collections():
        graph.add_nodes_from(links.labels)
        graph.add_edges_from(zip(*ends, strict=True))
    for label, own in links.vertex_data.items():
        graph.nodes[label].update((k, x) for k, x in own.items() if str(x) not in reading.missing)
    return graph


def _check_complete(links: Links, reading: Reading) -> None:
    """A list of every pair is a table of their numbers, and needs a cut to be a network."""
    if reading.has_cut or reading.is_amount or reading.weight is False:
        return
    if links.weights is not None and not reading.numbers:
        low, high = np.fmin.reduce(links.weights), np.fmax.reduce(links.weights)
        if low < high:
            raise question("cut", low=low, high=high)
    elif reading.numbers:
        raise question("every_pair", columns=reading.numbers)


def passes(weights: Any, reading: Reading) -> Any:
    """Tell which numbers make a link."""
    closeness = reading.closeness(weights)
    if reading.max_distance is not None:
        kept, what = closeness >= -reading.max_distance, f"further than {reading.max_distance:g}"
    elif reading.threshold is not None:
        kept, what = closeness >= reading.threshold, f"below {reading.threshold:g}"
    else:
        kept, what = (closeness != 0) | reading.of_distance, "of weight 0"
    reading.tally(f"Links {what} left out", (~kept & ~np.isnan(weights)).sum())
    reading.tally("Links with no number left out", (~kept & np.isnan(weights)).sum())
    return kept
