"""A Monte Carlo goodness-of-fit test: could a model, at any density, have given the data?"""

from typing import NamedTuple

import numpy as np

from padic.adjacency import Floats
from padic.engine.random import derive
from padic.estimates import LEVEL
from padic.inference.monte_carlo import TIE
from padic.inference.search import Candidate, Search
from padic.models.base import Model

SCREEN = 0.01  # The part of the level that the first stage spends.
SCREEN_DRAWS, FULL_DRAWS = 99, 499
PILOT_GRAPHS, FAR_OFF = 12, 12  # So few graphs rule a model out at so many standard deviations.
RIDGE = 0.05  # Added to each variance, which is about 1.


class Tested(NamedTuple):
    """A model's p-value, and the model with the densities that pass, or all if none does."""

    candidate: Candidate
    p_value: float


def goodness_of_fit(search: Search, model: Model) -> Tested:
    """Return the largest p-value over the densities, so a model is rejected only if each is.

    A first stage of 99 draws rejects at the 1% level. At the densities that are left, 499 fresh
    draws give a p-value, to which that 0.01 is added.
    """
    candidate, summary = search.candidate(model), search.metric.summary
    target = summary.stabilised(search.metric.target)

    def draws(densities: Floats, stage: int, count: int) -> Floats:
        rows = summary.sampler(model, densities).samples(derive(search.seed, 2, stage), count)
        return summary.stabilised(rows)

    if summary.has_graph:  # Graphs are costly, and most real ones are plainly far off.
        pilot = draws(candidate.densities, 0, PILOT_GRAPHS)[0]
        if (abs(pilot.mean(axis=0) - target) > FAR_OFF * (pilot.std(axis=0) + 1)).any():
            return Tested(candidate, SCREEN)
    left = candidate.densities[
        p_values(draws(candidate.densities, 1, SCREEN_DRAWS), target) > SCREEN
    ]
    if not len(left):
        return Tested(candidate, SCREEN)
    found = np.minimum(1, p_values(draws(left, 2, FULL_DRAWS), target) + SCREEN).round(6)
    passed = left[found > LEVEL]
    return Tested(Candidate(model, passed) if len(passed) else candidate, float(found.max()))


def p_values(draws: Floats, target: Floats) -> Floats:
    """Rank the target among each density's draws by Mahalanobis distance from their centre.

    The target joins the draws before the centre and covariance are taken, so under the model all
    rows are exchangeable and the rank is exact. A ridge keeps one rare count from dominating.
    """
    rows = np.concatenate([np.broadcast_to(target, (len(draws), 1, len(target))), draws], axis=1)
    rows -= rows.mean(axis=1, keepdims=True)
    covariance = rows.mT @ rows / rows.shape[1] + RIDGE * np.eye(len(target))
    distances = ((rows @ np.linalg.inv(covariance)) * rows).sum(axis=2)
    ranks: Floats = (distances >= distances[:, :1] - TIE).mean(axis=1)
    return ranks
