"""Could one shape, at any density, have produced the data? A Monte Carlo test in two stages."""

from __future__ import annotations

import numpy as np

from padic.engine.random import derive
from padic.inference.monte_carlo import LEVEL
from padic.inference.search import Entry, Search
from padic.models.base import Floats, Model

SCREEN = 0.01  # The part of the level that the first stage spends, on 99 draws.


def check(search: Search, model: Model) -> Entry:
    """Return the shape with its p-value as the merit, and the densities that pass.

    The p-value is the largest over the densities, so a shape is out only if every one is. Where
    the data are the oddest of 100 at each, it is 0.01. Elsewhere 499 fresh draws give it, plus
    the 0.01 already spent.
    """
    entry, summary = search.entry(model), search.metric.summary
    target = summary.standardised(search.metric.target)

    def draws(densities: Floats, stage: int, count: int) -> Floats:
        rows = summary.sampler(model, densities).samples(derive(search.seed, 2, stage), count)
        return summary.standardised(rows)

    if summary.edges is not None:  # Graphs are dear, and most real ones are plainly far off.
        glance = draws(entry.densities, 0, 12)[0]
        if (abs(glance.mean(axis=0) - target) > 12 * (glance.std(axis=0) + 1)).any():
            return entry._replace(merit=SCREEN)
    left = entry.densities[p_values(draws(entry.densities, 1, 99), target) > SCREEN]
    if not len(left):
        return entry._replace(merit=SCREEN)
    found = np.minimum(1, p_values(draws(left, 2, 499), target) + SCREEN).round(6)
    passed = left[found > LEVEL]
    return Entry(model, passed if len(passed) else entry.densities, float(found.max()))


def p_values(draws: Floats, target: Floats) -> Floats:
    """Rank the target among each density's draws by Mahalanobis distance from their centre.

    The target joins the draws before the centre and covariance are taken, so under the model all
    rows are exchangeable and the rank is exact. A ridge keeps one rare count from dominating.
    """
    rows = np.concatenate([np.broadcast_to(target, (len(draws), 1, len(target))), draws], axis=1)
    rows -= rows.mean(axis=1, keepdims=True)
    covariance = rows.mT @ rows / rows.shape[1] + 0.05 * np.eye(len(target))
    distances = ((rows @ np.linalg.inv(covariance)) * rows).sum(axis=2)
    ranks: Floats = (distances >= distances[:, :1] - 1e-9).mean(axis=1)
    return ranks
