"""How much a shared group adds to the chance of a link, once activity is allowed for.

Vertices u and v are linked at the rate a(u) a(v) λ, where λ belongs to their closest shared level.
The activities a are fitted with it. Degrees cannot stand in for them: the members of a large group
have more links only because it is large.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg

from padic.estimates import Interval
from padic.groups.levels import edges_by_level
from padic.groups.ratio import clopper_pearson
from padic.network import Array

TINY = 1e-9  # Stands in for no information.
MAX_LOG = 20.0  # An activity that the data drive to 0 or infinity stops at this log.


class Activities(NamedTuple):
    """The fit: each vertex's activity, and each level's edges and those it expects at rate 1."""

    values: Array
    edges: Array
    expected: Array

    @property
    def rates(self) -> Array:
        """Each level's λ."""
        return np.asarray(self.edges / np.where(self.edges > 0, self.expected, 1))


def fit_activities(groups: Array, ends: Array, weights: Array) -> Activities:
    """Fit by maximum likelihood. `groups` has a row for each level, and edges may repeat."""
    degrees = np.bincount(ends.ravel(), np.tile(weights, 2), groups.shape[1])
    edges, is_linked = edges_by_level(groups, ends, weights), degrees > 0
    scale = np.sqrt(degrees[is_linked])  # In these units, all are about equally well known.

    def fitted(steps: Array) -> tuple[Activities, Array]:
        values = degrees.astype(float)
        values[is_linked] *= np.exp((steps / scale).clip(-MAX_LOG, MAX_LOG))
        partners = _partners(groups, values)
        return Activities(values, edges, partners @ values / 2), partners

    def misfit(steps: Array) -> tuple[float, Array]:
        fit, partners = fitted(steps)
        is_seen, surplus = edges > 0, fit.values * (fit.rates @ partners) - degrees
        value = edges[is_seen] @ np.log(fit.expected[is_seen]) - scale @ steps
        return value, surplus[is_linked] / scale

    options = {"ftol": 0, "gtol": 1e-5, "maxiter": 200}
    return fitted(minimize(misfit, 0 * scale, jac=True, method="L-BFGS-B", options=options).x)[0]


def preferences(groups: Array, ends: Array, weights: Array) -> list[Interval]:
    """Return each level's rate over that of the level before it, with a 95% interval.

    Given their sum, the two levels' edges are binomial. They count for less as the activities take
    up more of what they tell.
    """
    fit = fit_activities(groups, ends, weights)
    inner, outer = fit.edges[1:], fit.edges[:-1]
    with np.errstate(divide="ignore", invalid="ignore"):
        worth = np.where(inner * outer > 0, (1 / inner + 1 / outer) / _variances(groups, fit), 1)
        low, high = clopper_pearson(worth * inner, worth * (inner + outer))
        shares = np.array([inner / (inner + outer), low, high])
        odds = shares / (1 - shares) * fit.expected[:-1] / fit.expected[1:]
    bounds = np.where(np.isnan(odds), np.array([[np.nan], [0], [np.inf]]), odds)
    return [Interval(*column) for column in bounds.T.tolist()]


def _partners(groups: Array, values: Array) -> Array:
    """For each level and vertex, the sum over the others whose closest shared level that is."""
    within = [np.bincount(row, values)[row] for row in groups]
    return -np.diff([np.full(len(values), values.sum()), *within, values], axis=0)


def _variances(groups: Array, fit: Activities) -> Array:
    """Of the log of each preference, from the Fisher information that the activities leave."""
    by_level = fit.values * fit.rates[:, None] * _partners(groups, fit.values)
    degrees = by_level.sum(axis=0)
    scale = np.sqrt(np.where(degrees > 0, degrees, 1))

    def information(steps: Array) -> Array:
        partners = _partners(groups, fit.values * steps / scale)
        return np.asarray(steps + fit.values * (fit.rates @ partners) / scale)

    operator, shared = LinearOperator((len(scale),) * 2, information, dtype=float), by_level / scale
    solved = np.array([cg(operator, row, rtol=1e-7, maxiter=200)[0] for row in shared])
    values, vectors = np.linalg.eigh(np.diag(fit.edges) - shared @ solved.T)
    return np.asarray(np.diff(vectors, axis=0) ** 2 @ (1 / values.clip(TINY)))
