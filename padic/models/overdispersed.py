"""A graph with superspreaders and no groups."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from padic.checks import real, whole
from padic.engine.compiling import kernel
from padic.engine.forest import Forest, absorb_all, begin, finish
from padic.engine.random import Word, gamma, poisson, stream, uniform
from padic.hierarchy import MAX_VERTICES
from padic.models.base import MAX_STORED_EDGES, Floats, Model, Stream, stored_edges, with_room


@dataclass(frozen=True, repr=False)
class Overdispersed(Model):
    """Vertices have gamma weights w, and i and j join with chance 1 - exp(-w_i w_j / sum of w).

    The weights have mean `mean_degree` and shape `dispersion`, the k of epidemiology: small k
    means superspreading, and large k gives ER. Degrees are negative-binomial, with variance
    mean + mean^2 / k, before loops and repeats are dropped; those matter only in a small graph.

    >>> Overdispersed(136, mean_degree=1.4, dispersion=0.5).graph(seed=1).number_of_nodes()
    136
    """

    DENSITY = "mean_degree"
    COST = 2.5
    n: int
    mean_degree: float
    dispersion: float

    def __post_init__(self) -> None:
        vars(self).update(
            n=whole("n", self.n, 1, MAX_VERTICES),
            mean_degree=real("mean_degree", self.mean_degree, 0),
            dispersion=real("dispersion", self.dispersion, 1e-3, 1e12),
        )
        stored_edges(self, self.mean_degree)

    @property
    def max_density(self) -> float:
        """The mean degree at which the edges would no longer fit in memory."""
        return 2 * (MAX_STORED_EDGES - 1) / self.n

    def degree_at(self, density: float) -> float:
        """Return the mean degree, with loops and repeats counted."""
        return density

    def _densities_at(self, degrees: Floats) -> Floats:
        return degrees

    @classmethod
    def candidates(cls, n: int, **fixed: Any) -> list[Self]:
        """Return the given dispersion, or else 24 from 0.02 to 50."""
        grid = [fixed.pop("dispersion")] if "dispersion" in fixed else np.geomspace(0.02, 50, 24)
        return [cls(n, 0.0, dispersion, **fixed) for dispersion in grid]

    def neighbours(self, factor: float, fixed: Sequence[str]) -> list[Self]:
        """Return the dispersions a factor above and below."""
        factors = () if "dispersion" in fixed else (factor, 1 / factor)
        return [replace(self, dispersion=self.dispersion * f) for f in factors]

    def _stream(self, densities: Floats) -> Stream:
        return functools.partial(_run, np.diff(densities, prepend=0) * self.n / 2, self.dispersion)


def _run(means: Floats, dispersion: float, forest: Forest, key: np.uint64, first: int) -> None:
    def attempt(room: int) -> int:
        return _grow(forest, key, first, means, dispersion, np.empty(2 * room, np.uint32))

    with_room(int(1.1 * means.sum()) + 4096, attempt)


@kernel
def _grow(
    forest: Forest, key: Word, first: int, means: Floats, k: float, ends: NDArray[np.uint32]
) -> int:
    """Only the weights' sum is drawn. Their shares are Dirichlet, so the ends are a Pólya urn."""
    n = len(forest.size)
    for row in range(len(forest.logged)):
        state, weight = gamma(stream(key, first + row), n * k)
        total = 0
        for grid in range(len(means)):
            state, count = poisson(state, means[grid] * weight / (n * k))
            total += count
            forest.ends[grid] = total
        if 2 * total > len(ends):
            return total
        for drawn in range(2 * total):
            if forest.stop[0]:
                return 0
            state, u = uniform(state)
            place = u * (n * k + drawn)
            # Either a copy of an earlier end, or a vertex by its starting weight k.
            ends[drawn] = min(n - 1, int(max(place - drawn, 0.0) * (1 / k)))
            ends[drawn] = ends[np.uint64(int(min(place, drawn)))]
        begin(forest, row)
        absorb_all(forest, ends)
        finish(forest)
    return 0
