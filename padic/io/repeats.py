"""One link for each pair, however many rows a file has for it."""

from typing import Any

import numpy as np

from padic.io.reading import Links, Reading, question

ROUNDING = 1e-9  # Two sums that differ by less are the same.


def merge_repeats(links: Links, reading: Reading) -> Links:
    """Return each pair once, its lower end first, without loops and missing ends.

    Durations and counts add up, and so do the rows of a log with no numbers. Of similarities and
    distances the closest stays. A file that only lists its pairs both ways repeats nothing.
    """
    if links.kind == "matrix" and reading.max_distance is not None:  # It has merged its halves.
        return links
    low, high = np.minimum(*links.pairs.T), np.maximum(*links.pairs.T)
    reading.tally("Loops left out", ((low >= 0) & (low == high)).sum())
    rows = np.flatnonzero((low >= 0) & (low < high))
    if links.weights is not None:
        rows = rows[np.argsort(-reading.closeness(links.weights[rows]), kind="stable")]
    codes = (high * len(links.labels) + low)[rows]
    _, first, pair = np.unique(codes, return_index=True, return_inverse=True)
    kept = rows[first]
    reading.tally("Repeated or reversed links merged", len(rows) - len(kept))
    weights = None if links.weights is None else links.weights[kept]
    if len(kept) < len(rows) and _may_add_up(links, reading):
        weights = _added_up(links, rows, pair, reading, weights)
    if weights is None and reading.has_cut and len(kept):
        raise question("weight", columns=list(reading.unused))
    data = [links.edge_data[row] for row in kept] if links.edge_data else []
    pairs = np.column_stack([low[kept], high[kept]])
    return links._replace(pairs=pairs, weights=weights, edge_data=data)


def _may_add_up(links: Links, reading: Reading) -> bool:
    if reading.repeats:
        return reading.repeats == "sum"
    kind = reading.edge_kind or links.graph_data.get("edge_kind", "contacts")
    is_score = reading.is_score or reading.of_similarity or reading.absolute or reading.of_distance
    return kind == "contacts" and not is_score and reading.weight is not False


def _added_up(links: Links, rows: Any, pair: Any, reading: Reading, strongest: Any) -> Any:
    """Return each pair's sum, or its `strongest` number if the rows only mirror each other."""
    values = np.ones(len(rows)) if links.weights is None else links.weights[rows]
    is_known, is_forward = ~np.isnan(values), links.pairs[rows, 0] < links.pairs[rows, 1]
    values, counts = np.where(is_known, values, 0), np.bincount(pair)
    sums = np.where(np.bincount(pair, is_known) > 0, np.bincount(pair, values), np.nan)
    if not reading.repeats:
        balances = (
            np.bincount(pair, np.where(is_forward, x, -x))
            for x in (1, np.arcsinh(np.nan_to_num(values)))
        )
        is_even = np.max(np.abs(list(balances)), axis=0) <= ROUNDING
        if is_even[counts > 1].all():
            if counts.max() == 2:
                return strongest
            sums[counts > 1] /= 2
        if not (reading.is_amount or (values == 1).all()):
            if links.edge_data and not reading.needs_weights:  # A graph's file states its edges.
                reading.report.append("Of a pair's several weights, the largest was kept.")
                return strongest
            u, v = links.pairs[rows[pair == np.argmax(np.where(is_even, 0, counts))][0]]
            raise question("repeats", one=links.labels[u], other=links.labels[v])
    reading.tally("Rows that have no number to add", np.sum(~is_known))
    what = "its number of rows" if links.weights is None else "the sum over its rows"
    reading.report.append(
        f"A pair's weight is {what}: {np.fmin.reduce(sums):g} to {np.fmax.reduce(sums):g}."
    )
    return sums
