"""From the links that a file lists to a simple networkx graph."""

import math
from typing import Any

import networkx as nx
import numpy as np

from padic.engine.compiling import no_collections
from padic.io.reading import Links, Reading, question

FEW = 4  # Among so few vertices, a link for every pair is no surprise.


def assemble(links: Links, reading: Reading) -> nx.Graph:
    """Return the graph of the links that pass the cut. Of repeats, the strongest stays."""
    low, high, n = np.minimum(*links.pairs.T), np.maximum(*links.pairs.T), len(links.labels)
    reading.tally("Loops left out", ((low >= 0) & (low == high)).sum())
    rows = np.flatnonzero((low >= 0) & (low < high))
    if links.weights is not None:
        rows = _cut(links.weights, rows, reading)
    kept = rows[np.unique((high * n + low)[rows], return_index=True)[1]]
    reading.tally("Repeated or reversed links merged", len(rows) - len(kept))
    weights = np.full(len(kept), np.nan) if links.weights is None else links.weights[kept]
    if not reading.has_cut and n > FEW and len(kept) == math.comb(n, 2) and np.ptp(weights) > 0:
        raise question("cut", low=weights.min(), high=weights.max())
    name = "weight" if reading.max_distance is None else "distance"
    data = ({} if math.isnan(x) else {name: x} for x in weights.tolist())
    if links.edge_data:
        data = (links.edge_data[i] | weight for i, weight in zip(kept, data, strict=True))
    ends = np.array(links.labels, dtype=object)[[low[kept], high[kept]]].tolist()
    if links.weights is not None or links.edge_data:
        ends.append(data)
    graph = nx.Graph()
    with no_collections():
        graph.add_nodes_from(links.labels)
        graph.add_edges_from(zip(*ends, strict=True))
    for label, own in links.vertex_data.items():
        graph.nodes[label].update((k, x) for k, x in own.items() if str(x) not in reading.missing)
    return graph


def _cut(weights: Any, rows: Any, reading: Reading) -> Any:
    """Return those of the rows that pass, the strongest first."""
    strength = np.abs(weights[rows]) if reading.absolute else weights[rows]
    if reading.max_distance is not None:
        if (strength < 0).any():
            raise question("number", labels=[f"{np.nanmin(strength):g}"])
        strength = -strength
        kept, what = strength >= -reading.max_distance, f"further than {reading.max_distance:g}"
    elif reading.threshold is not None:
        kept, what = strength >= reading.threshold, f"below {reading.threshold:g}"
    else:
        kept, what = strength != 0, "of weight 0"
    reading.tally(f"Links {what} left out", (~kept & ~np.isnan(strength)).sum())
    reading.tally("Links with no number left out", (~kept & np.isnan(strength)).sum())
    return rows[kept][np.argsort(-strength[kept], kind="stable")]
