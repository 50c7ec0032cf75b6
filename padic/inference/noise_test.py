"""Correlations against those of pure noise: are their groups any clearer?

Similarity is transitive, so noise has far more triangles than its rewirings, and only groups are
evidence. But with few measurements noise has groups too: its profiles are then points on a sphere
of few dimensions, and fall into patches. So the evidence for groups is ranked among that of noise.
"""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv
from threadpoolctl import threadpool_limits

from padic.adjacency import Floats
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.groups.found import Groups, groups_of
from padic.inference.graph_test import FEWEST_DRAWS, PILOT_DRAWS
from padic.inference.monte_carlo import PLAIN
from padic.inference.nulls import Null, Parameter
from padic.inference.observation import Observation
from padic.network import Network

MEASUREMENTS = Parameter(
    "measurements", "the length of a profile, as the cut and the triangles imply it", 3, 1000
)
BLOCK = 2**22  # So many correlations are held at once.
QUANTILES = 16  # For each of two angles, in the share of paths that close to a triangle.


def _are_correlations(seen: Observation) -> bool:
    return seen.edge_kind == "correlations" and bool(seen.edges) and seen.informative


NOISE = Null(
    name="noise",
    wording="similarities between profiles of pure noise",
    suits=_are_correlations,
    parameters=(MEASUREMENTS,),
)


class Noise(NamedTuple):
    """Of n profiles of independent normal values, the `share` most correlated pairs are linked."""

    n: int
    measurements: int
    share: float
    either_sign: bool

    @classmethod
    def like(cls, seen: Observation, network: Network) -> Noise:
        """Return the noise with as many links and linked vertices, and the fewest groups to fear.

        Fewer measurements give more triangles, and a higher cut for the same share of pairs. True
        groups raise both, so each implies too few, and the larger number is the better one.
        """
        per_linked = 2 * network.edges / len(network.linked)
        degree = brentq(lambda mean: mean / -np.expm1(-mean) - per_linked, 1e-9, per_linked + 1)
        n = round(2 * network.edges / degree)
        values = np.full(1, np.nan) if network.values is None else network.values
        cut, counts = abs(values).min(), seen.counts
        assert counts is not None
        closed = 6 * counts.triangles / (counts.squared_degrees - 2 * counts.edges)
        share = min(1, degree / (n - 1))
        for place in np.linspace(1, 0, 200):
            noise = cls(n, round(MEASUREMENTS.at(place, n)), share, bool((values < 0).any()))
            if noise.cut >= cut or noise.transitivity >= closed:
                break
        return noise

    @property
    def cut(self) -> float:
        """The correlation from which a pair is linked."""
        return float(self._correlations(np.ones(1))[0])

    @property
    def transitivity(self) -> float:
        """The chance that two neighbours of a vertex are linked, and with one sign."""
        one = self._correlations((np.arange(QUANTILES) + 0.5) / QUANTILES)
        other = one[:, None]
        needed = (self.cut - one * other) / np.sqrt((1 - one**2) * (1 - other**2))
        shape = max(self.measurements - 3, 1e-9) / 2  # Of their partial correlation.
        return float(betainc(shape, shape, (1 - needed.clip(-1, 1)) / 2).mean())

    def network(self, key: int) -> Network:
        """Draw one network."""
        # A profile less its mean has one dimension fewer.
        points = np.random.default_rng(key).normal(size=(self.n, self.measurements - 1))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        step, cut, found = max(1, BLOCK // self.n), self.cut, []
        for first in range(0, self.n, step):
            correlations = points[first : first + step] @ points[first:].T
            linked = (abs(correlations) if self.either_sign else correlations) >= cut
            ends = first + np.array(linked.nonzero())
            found.append(ends[:, ends[0] < ends[1]])
        return Network(range(self.n), np.hstack(found))

    def _correlations(self, quantiles: Floats) -> Floats:
        """Those of the links, from the strongest down. (1 - r) / 2 has a beta law."""
        tail = self.share / 2 if self.either_sign else self.share
        shape = (self.measurements - 2) / 2
        return np.asarray(1 - 2 * betaincinv(shape, shape, tail * quantiles))


def noise_p_value(seen: Observation, groups: Groups, draws: int | None, pool: Pool) -> float:
    """Rank the bits that groups save on each link among those of noise, all without weights."""
    plain = (
        groups_of(replace(groups.network, values=None), groups.seed, pool)
        if groups.power
        else groups
    )
    if not plain:
        return 1.0
    task = functools.partial(_bits_per_link, Noise.like(seen, groups.network))
    keys = [derive(groups.seed, 1, row) for row in range(draws or PILOT_DRAWS)]
    scores = [plain.bits / groups.network.edges]
    with threadpool_limits(1):
        for part in (keys[:FEWEST_DRAWS], keys[FEWEST_DRAWS:]):
            scores += pool.map(task, part, "Simulating noise")
            if (p_value := float(np.mean(np.array(scores) >= scores[0]))) > PLAIN:
                break
    return p_value


def _bits_per_link(noise: Noise, key: int) -> float:
    network = noise.network(key)
    return groups_of(network, key, Pool(1)).bits / max(network.edges, 1)
