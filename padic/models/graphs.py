"""A model's draws as simple graphs, with their degrees and short cycles."""

import functools

import numpy as np

from padic.adjacency import Floats
from padic.engine.census import Counts, census, column
from padic.models.base import Model
from padic.models.sampler import Sampler

SECONDS_PER_STEP, SECONDS_PER_PATH = 1e-8, 1e-9  # Rough, as measured.
MARGINS = (1.1, 2.5, 8)  # Loops and repeats waste edges, so so many times as many are tried.
DEVIATIONS = 5  # And so many standard deviations more.
STEPS = 32  # Of density on the way, which keep the stream in order of density.


def graph_sampler(model: Model, edges: int | None, k: int, bins: tuple[int, ...]) -> Sampler:
    """Return a sampler of each graph's `census`, once it has grown to that many edges.

    Without `edges`, each graph is drawn at the model's own density.
    """
    degree = model._stream_degree(model.density) if edges is None else 2 * edges / model.n
    work = model.n * (
        (1 + degree) * SECONDS_PER_STEP * (2 + model.COST) + degree**2 * SECONDS_PER_PATH
    )
    width = k + len(bins) - 1 + len(Counts._fields)
    draw = functools.partial(_census, model, edges, k, bins)
    return Sampler(draw, work + SECONDS_PER_STEP * width, 1, width)


def _census(
    model: Model, edges: int | None, k: int, bins: tuple[int, ...], key: int, rows: range
) -> Floats:
    if edges is None:
        sets = model._logged(np.array([model.density], float), key, rows)
        return census(model.n, sets.log, sets.logged, len(sets.log), k, bins)
    for margin in MARGINS:  # A model that still falls short shows it in its edge count.
        ample = margin * (edges + DEVIATIONS * edges**0.5 + DEVIATIONS)
        grid = model.densities_at(np.geomspace(edges / 2 + 1, ample, STEPS) * 2 / model.n)
        sets = model._logged(np.unique(np.minimum(grid, model._max_ordered)), key, rows)
        found = census(model.n, sets.log, sets.logged, edges, k, bins)
        reached = found[0, :, column("edges")]
        is_hopeless = grid[-1] == model.max_density or reached.max(initial=0) < edges / 3
        if is_hopeless or (reached == edges).all():
            break
    return found
