"""A model's draws as simple graphs: their edges, and their degrees and short cycles."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from padic.engine.census import Counts, census, column
from padic.engine.union_find import UnionFind, allocate_sets
from padic.models.sampler import Sampler

if TYPE_CHECKING:
    from padic.models.base import Floats, Model


def draw_edges(model: Model, key: int, row: int) -> NDArray[np.int64]:
    """Return the sorted edges of one realization, a row each, without self-loops and repeats."""
    sets = _record(model, np.array([model.density], float), key, range(row, row + 1))
    u, v = sets.log[: 2 * sets.logged[0]].reshape(-1, 2).T
    codes = np.minimum(u, v).astype(np.int64) * model.n + np.maximum(u, v)
    return np.column_stack(np.divmod(np.unique(codes[u != v]), model.n))


def graph_sampler(model: Model, edges: int | None, k: int, bins: tuple[int, ...]) -> Sampler:
    """Return a sampler of each graph's `census`, once it has grown to that many edges.

    Without `edges`, each graph is drawn at the model's own density.
    """
    degree = model._stream_degree(model.density) if edges is None else 2 * edges / model.n
    work = model.n * ((1 + degree) * 1e-8 * (2 + model.COST) + degree**2 * 1e-9)
    width = k + len(bins) - 1 + len(Counts._fields)
    draw = functools.partial(_census, model, edges, k, bins)
    return Sampler(draw, work + 1e-8 * width, 1, width)


def _census(
    model: Model, edges: int | None, k: int, bins: tuple[int, ...], key: int, rows: range
) -> Floats:
    if edges is None:
        sets = _record(model, np.array([model.density], float), key, rows)
        return census(model.n, sets.log, sets.logged, len(sets.log), k, bins)
    for margin in (1.1, 2.5, 8):  # A model that still falls short shows it in its edge count.
        ample = margin * (edges + 5 * edges**0.5 + 5)
        # Fine steps keep the stream in order of density.
        grid = model.densities_at(np.geomspace(edges / 2 + 1, ample, 32) * 2 / model.n)
        sets = _record(model, np.unique(np.minimum(grid, model._max_ordered)), key, rows)
        found = census(model.n, sets.log, sets.logged, edges, k, bins)
        reached = found[0, :, column("edges")]
        if grid[-1] == model.max_density or (reached == edges).all() or reached.max() < edges / 3:
            break
    return found


def _record(model: Model, densities: Floats, key: int, rows: range) -> UnionFind:
    """Run the stream with its edges logged."""
    stream = model._stream(densities)
    capacity = int(len(rows) * (0.6 * model.n * model._stream_degree(densities[-1]) + 50)) + 1
    while True:  # The same key gives the same stream, so a second pass fits exactly.
        sets = allocate_sets(model.n, len(densities), len(rows), 1, capacity=capacity)
        stream(sets, np.uint64(key), rows.start)
        if (needed := int(sets.logged.max(initial=0))) <= capacity:
            return sets
        capacity = needed
