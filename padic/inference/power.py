"""What data like these could have shown: the power against groups at their own n and density."""

import functools
from typing import NamedTuple

import numpy as np

from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.estimates import LEVEL, Estimate
from padic.inference.chance import PARTIAL_CHAINS, SIZE_NULLS
from padic.inference.graph_test import FEWEST_DRAWS, PILOT_DRAWS, REWIRINGS, simulated_p_values
from padic.inference.observation import Observation
from padic.inference.recording import Recording
from padic.inference.size_test import ROUGH, size_test
from padic.models.parg import PARG, blocks

# The reference: eight equal blocks, as Hua & Hovestadt (2021) propose for Tianjin, or fewer.
BLOCKS, SMALLEST_BLOCK = (8, 4, 2), 3
INSIDE = 0.95  # The share of its links that stay within their block.
DEGREES = np.geomspace(0.2, 6, 36)  # Those that are tried, for the one that suits some sizes.
# The budgets are set for a few seconds.
REALIZATIONS, FEWEST_GRAPHS, FEWEST_LISTS = 200, 5, 20
EDGES_DRAWN, MEMBERS_DRAWN, PILOT_MEMBERS = 1e5, 3e4, 4000
FEW_EDGES = 1000  # A graph with more gets the fewest rewirings.


class Power(NamedTuple):
    """How often the test would notice equal groups that keep 95% of their links inside.

    Attributes
    ----------
    model : PARG
        Those groups, at the data's own size and density. All their members are alike, so this says
        nothing of groups among hubs.
    power : Estimate
        The share of its draws that are more than chance.
    if_traced : Estimate or None
        The same for sizes, if it is known that no case is missed and no chain is growing.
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
    degree = len(seen.ends) / seen.n if seen.has_cycles else 0
    for count in BLOCKS:
        if seen.n / count >= max(SMALLEST_BLOCK, 1 + degree):
            measure = _of_graph if seen.has_cycles else _of_sizes
            return (measure(seen, count, seed, pool),)
    return ()


def _of_graph(seen: Observation, count: int, seed: int, pool: Pool) -> Power:
    """A draw that is a forest counts as missed."""
    edges = len(seen.ends) // 2
    model = reference_hierarchy(seen.n, count, 2 * edges / seen.n)
    realizations = int(np.clip(EDGES_DRAWN / edges, FEWEST_GRAPHS, REALIZATIONS))
    draws = PILOT_DRAWS if edges < FEW_EDGES else FEWEST_DRAWS
    found = simulated_p_values(model, REWIRINGS, draws, derive(seed, 4), realizations, pool)
    return Power(model, Estimate.share(int(np.sum(found <= LEVEL)), realizations))


def _of_sizes(seen: Observation, count: int, seed: int, pool: Pool) -> Power:
    """The density is the one that gives as many clusters, or else as large a largest one."""
    recording, key = Recording.of(seen), derive(seed, 4)
    target = recording.density(recording.summary.row(seen))

    def miss(model: PARG) -> float:
        rows = recording.sampler(model).samples(key, 2 + PILOT_MEMBERS // seen.n)[0]
        return float(abs(recording.density(rows).mean() - target))

    makers = (functools.partial(reference_hierarchy, count=count, degree=d) for d in DEGREES)
    model = min(map(recording.model, makers), key=miss)
    realizations = int(np.clip(MEMBERS_DRAWN / seen.n, FEWEST_LISTS, REALIZATIONS))
    rows = recording.sampler(model).samples(derive(key, 1), realizations, pool)[0]
    test = size_test(recording, SIZE_NULLS, None, seed)
    rejected = test.p_values(rows, pool, ROUGH) <= LEVEL
    traced = np.delete(rejected, SIZE_NULLS.index(PARTIAL_CHAINS), axis=1)
    shares = (Estimate.share(int(x.all(axis=1).sum()), realizations) for x in (rejected, traced))
    return Power(model, *shares)
