"""What data like these could have shown: the power against groups at their own n and density."""

import functools
from typing import NamedTuple

import numpy as np

from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.engine.rewiring import Keep
from padic.inference.chance import NULL_FAMILIES, PARTIAL_CHAINS
from padic.inference.graph_test import simulated_p_values
from padic.inference.monte_carlo import Estimate
from padic.inference.observation import Observation
from padic.inference.size_test import ROUGH, recording_of, size_test
from padic.interval import LEVEL
from padic.models.parg import PARG, blocks

INSIDE = 0.95  # The share of a reference's links that stay within their block.
REALIZATIONS = 200


class Power(NamedTuple):
    """How often the test would notice a reference hierarchy.

    `if_traced` is the same for sizes, if no case is known to be missed and no chain to be growing.
    """

    model: PARG
    power: Estimate
    if_traced: Estimate | None = None


def reference_hierarchy(n: int, count: int, degree: float) -> PARG:
    """Return so many equal blocks at a mean degree, or at the highest that they can hold.

    >>> reference_hierarchy(136, 8, 1.35)
    PARG('8.17_17', p=0.01, ratio=141.312)
    """
    size = n / count
    ratio = max(1, (n - size) / max(size - 1, 1) * INSIDE / (1 - INSIDE))
    return PARG(blocks(n, count, 0).hierarchy, 0, ratio=ratio).at_degree(degree)


def power_at(seen: Observation, seed: int, pool: Pool) -> tuple[Power, ...]:
    """Return the power against eight blocks, or fewer if the data are too few or too dense."""
    degree = 2 * (seen.edges or 0) / seen.n * seen.has_cycles
    for count in (8, 4, 2):
        if seen.n / count >= max(3, 1 + degree):
            return ((_of_graph if seen.has_cycles else _of_sizes)(seen, count, seed, pool),)
    return ()


def _of_graph(seen: Observation, count: int, seed: int, pool: Pool) -> Power:
    """A draw that is a forest counts as missed."""
    edges = len(seen.ends) // 2
    model = reference_hierarchy(seen.n, count, 2 * edges / seen.n)
    realizations = int(np.clip(1e5 / edges, 5, REALIZATIONS))
    draws = 99 if edges < 1000 else 19
    found = simulated_p_values(model, Keep.DEGREES, draws, derive(seed, 4), realizations, pool)
    return Power(model, Estimate.share(int(np.sum(found <= LEVEL)), realizations))


def _of_sizes(seen: Observation, count: int, seed: int, pool: Pool) -> Power:
    """The density is the one that gives as many clusters, or else as large a largest one."""
    recording, key = recording_of(seen), derive(seed, 4)
    target = recording.density(recording.summary.row(seen))

    def miss(model: PARG) -> float:
        rows = recording.sampler(model).samples(key, 2 + 4000 // seen.n)[0]
        return float(abs(recording.density(rows).mean() - target))

    makers = (
        functools.partial(reference_hierarchy, count=count, degree=d)
        for d in np.geomspace(0.2, 6, 36)
    )
    model = min(map(recording.model, makers), key=miss)
    realizations = int(np.clip(3e4 / seen.n, 20, REALIZATIONS))
    rows = recording.sampler(model).samples(derive(key, 1), realizations, pool)[0]
    test = size_test(recording, NULL_FAMILIES, None, seed)
    rejected = test.p_values(rows, pool, ROUGH) <= LEVEL
    traced = np.delete(rejected, NULL_FAMILIES.index(PARTIAL_CHAINS), axis=1)
    shares = (Estimate.share(int(x.all(axis=1).sum()), realizations) for x in (rejected, traced))
    return Power(model, *shares)
