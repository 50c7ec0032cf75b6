"""A graph with hubs and no groups."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from padic.checks import check_float, check_int
from padic.engine.compiling import kernel
from padic.engine.forest import Forest, absorb_all, begin, finish
from padic.engine.random import Word, gamma, poisson, stream, urn_draw
from padic.hierarchy import MAX_VERTICES
from padic.models.base import MAX_STORED_EDGES, Floats, Model, Stream, stored_edges, with_room


@dataclass(frozen=True, repr=False)
class Overdispersed(Model):
    """Unequal mixing: i and j join with chance 1 - exp(-w_i w_j / sum of w), for gamma weights w.

    The weights have mean `mean_degree` and shape `dispersion`: a small one makes hubs, and a large
    one gives ER. It is not the k of epidemiology, which belongs to `Chains`. In a large graph the
    degrees are negative-binomial, with that mean. In a small one the hubs run out of partners, and
    `degree_at` gives the mean degree that the graphs really have.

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
            n=check_int("n", self.n, 1, MAX_VERTICES),
            mean_degree=check_float("mean_degree", self.mean_degree, 0),
            dispersion=check_float("dispersion", self.dispersion, 1e-3, 1e12),
        )
        stored_edges(self, self.mean_degree)

    @property
    def max_density(self) -> float:
        """The mean degree at which the edges would no longer fit in memory."""
        return 2 * (MAX_STORED_EDGES - 1) / self.n

    def degree_at(self, density: float) -> float:
        """Return the mean degree at a mean weight, to within 1%."""
        return density * math.exp(np.interp(math.log1p(density), *_kept(self.n, self.dispersion)))

    def _throws_at(self, density: float) -> float:
        return density

    def _densities_at(self, degrees: Floats) -> Floats:
        """Hubs may fall short of a degree whatever their weight, so the search for one stops."""
        places, logs = _kept(self.n, self.dispersion)
        reached = np.maximum.accumulate(np.expm1(places) * np.exp(logs))
        weights = degrees / np.exp(np.interp(np.log1p(degrees), np.log1p(reached), logs))
        return np.asarray(np.minimum(weights, 128 + 4 * degrees))

    def __str__(self) -> str:
        shape = f"n={self.n}, dispersion={self.dispersion:.6g}"
        return f"Overdispersed({shape}) at mean weight {self.mean_degree:.6g}"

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


@functools.lru_cache(maxsize=256)
def _kept(n: int, dispersion: float) -> tuple[Floats, Floats]:
    """Tabulate log(1 + mean weight), and the log of the share of thrown pairs that make an edge.

    The weights' sum integrates out. The two ends' shares of it are Dirichlet, size-biased by the
    throw; their quantiles are spaced evenly in the logit, to resolve the tails.
    """
    from scipy.special import betaincinv, expit

    k, levels = min(dispersion, 1e6), expit(np.linspace(-11, 11, 23))
    masses = levels * (1 - levels) / (levels @ (1 - levels))
    one = betaincinv(k + 1, (n - 1) * k + 1, levels)[:, None]
    other = (1 - one) * (betaincinv(k + 1, (n - 2) * k, levels) if n > 2 else np.ones(23))
    places = np.linspace(1e-3, 3.5, 60) ** 2
    rates = np.expm1(places)[:, None, None] * one * other / k
    joined = -np.expm1(-n * k * np.log1p(rates)) / (n * k * rates)
    not_loops = max((n - 1) * k / (n * k + 1), 1e-100)
    return places, np.log(not_loops * joined @ masses @ masses)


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
            state = urn_draw(state, ends, drawn, n, k)
        begin(forest, row)
        absorb_all(forest, ends)
        finish(forest)
    return 0
