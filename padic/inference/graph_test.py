"""A graph against its own random rewirings: has it more short cycles, or more big clusters?"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from padic.engine.census import Ends, column
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.engine.rewiring import Keep, Rewiring
from padic.inference.monte_carlo import CLOSE_CALL_DRAWS, LEVEL, Estimate, is_close
from padic.models.base import Floats, Sampler

RANKS = 5  # The clusters after the largest count up to this rank.
SIZE_WEIGHT = 0.5
FIRST_LOOK = 99  # So many draws settle a graph that is plainly ordinary.


class Contrast(NamedTuple):
    """A count in the graph, and its mean over the rewirings."""

    seen: int
    expected: Estimate


class Rewired(NamedTuple):
    """How a graph compares with its rewirings."""

    p_value: float
    draws: int
    cycles: Contrast  # Triangles and 4-cycles. They are sampled in a large, dense graph.
    outside: Contrast  # The vertices in the second to fifth largest clusters.


def rewiring_test(ends: Ends, keep: Keep, simulations: int, key: int, pool: Pool | None) -> Rewired:
    """Rank a graph among up to `simulations` rewirings, or more in a close call."""
    graph = Rewiring.of(ends, RANKS, keep)
    Sampler(graph.draw, graph.seconds, 1, RANKS + 4).compile()
    [(row, centre)] = (
        pool.map(_start, [(graph, key)], "Rewiring") if pool else [_start((graph, key))]
    )
    sampler, counts, p_value = Sampler(centre.draw, graph.seconds, 1, len(row)), _counts(row), 0.0
    for stage, total in enumerate(
        [min(FIRST_LOOK, simulations), simulations, CLOSE_CALL_DRAWS * simulations]
    ):
        if p_value > 4 * LEVEL or (stage == 2 and not (pool and is_close(p_value))):
            break
        if missing := total + 1 - len(counts):
            drawn = sampler.samples(derive(key, 1, stage), missing, pool)[0]
            counts = np.vstack([counts, _counts(drawn)])
            p_value = _rank(counts)
    means, errors = counts[1:].mean(axis=0), counts[1:].std(axis=0) / (len(counts) - 1) ** 0.5
    cycles, outside = (
        Contrast(int(seen), Estimate(float(mean), float(error)))
        for seen, mean, error in zip(counts[0], means, errors, strict=True)
    )
    return Rewired(p_value, len(counts) - 1, cycles, outside)


def _start(job: tuple[Rewiring, int]) -> tuple[Floats, Rewiring]:
    graph, key = job
    return graph.row(), graph.centred(key)


def _counts(rows: Floats) -> Floats:
    cycles = rows[..., column("triangles")] + rows[..., column("four_cycles")]
    return np.column_stack([cycles, rows[..., 1:RANKS].sum(axis=-1)])


def _rank(counts: Floats) -> float:
    """The share of rows that score at least as high as the first. All rows set the scale alike."""
    steadied = np.column_stack([np.sqrt(counts[:, 0] + 0.4), np.log1p(counts[:, 1])])
    cycles, outside = ((steadied - steadied.mean(axis=0)) / (steadied.std(axis=0) + 1e-6)).T
    # Few clusters are no evidence against groups: many files hold only their largest one.
    scores = cycles + SIZE_WEIGHT * np.maximum(outside, 0)
    return float(np.mean(scores >= scores[0] - 1e-6))
