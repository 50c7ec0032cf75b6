"""A graph with hubs and no groups."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_float, check_int, settle
from padic.engine.compiling import kernel
from padic.engine.random import Word, gamma, poisson, stream, urn_draw
from padic.engine.union_find import UnionFind, finish, reset, union_all
from padic.hierarchy import MAX_VERTICES
from padic.models.base import MAX_STORED_EDGES, Model
from padic.models.sampler import Stream, room_for, with_capacity

MAX_WEIGHT, WEIGHT_PER_DEGREE = 128, 4  # Beyond these, more weight only draws repeats of a hub.
# The grids that give the mean degree within 1%: of quantiles' logits, and of log(1 + mean weight).
_LOGITS, _LOG_WEIGHTS = np.linspace(-11, 11, 23), np.linspace(1e-3, 3.5, 60) ** 2


@dataclass(frozen=True, repr=False)
class Overdispersed(Model):
    """Unequal mixing: i and j join with chance 1 - exp(-w_i w_j / sum of w), for gamma weights w.

    In a large graph the degrees are negative-binomial. In a small one the hubs run out of
    partners, and `degree_at` gives the mean degree that the graphs really have.

    Parameters
    ----------
    n : int
        The number of vertices.
    mean_degree : float
        The mean of the weights.
    dispersion : float
        Their shape: a small one makes hubs, and a large one gives ER. It is not the k of
        epidemiology, which belongs to `Chains`.

    Examples
    --------
    >>> round(Overdispersed(136, mean_degree=8, dispersion=0.2).degree_at(8), 1)
    4.7
    """

    DENSITY = "mean_degree"
    COST = 2.5
    n: int
    mean_degree: float
    dispersion: float

    def __post_init__(self) -> None:
        settle(
            self,
            n=check_int("n", self.n, 1, MAX_VERTICES),
            mean_degree=check_float("mean_degree", self.mean_degree, 0),
            dispersion=check_float("dispersion", self.dispersion, 1e-3, 1e12),
        )
        self._stored_edges(self.mean_degree)

    @property
    def max_density(self) -> float:
        """The mean degree at which the edges would no longer fit in memory."""
        return 2 * (MAX_STORED_EDGES - 1) / self.n

    def _degree_at(self, density: float) -> float:
        return density * math.exp(
            np.interp(math.log1p(density), *_edge_fractions(self.n, self.dispersion))
        )

    def _stream_degree(self, density: float) -> float:
        return density

    def _densities_at(self, degrees: Floats) -> Floats:
        """Hubs may fall short of a degree whatever their weight, so the search for one stops."""
        places, logs = _edge_fractions(self.n, self.dispersion)
        reached = np.maximum.accumulate(np.expm1(places) * np.exp(logs))
        weights = degrees / np.exp(np.interp(np.log1p(degrees), np.log1p(reached), logs))
        return np.asarray(np.minimum(weights, MAX_WEIGHT + WEIGHT_PER_DEGREE * degrees))

    def __str__(self) -> str:
        shape = f"n={self.n}, dispersion={self.dispersion:.6g}"
        return f"Overdispersed({shape}) at mean weight {self.mean_degree:.6g}"

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        return {"dispersion": np.geomspace(0.02, 50, 24)}

    def _scaled(self, factor: float) -> dict[str, float]:
        return {"dispersion": self.dispersion * factor}

    def _stream(self, densities: Floats) -> Stream:
        return functools.partial(_run, np.diff(densities, prepend=0) * self.n / 2, self.dispersion)


@functools.lru_cache(maxsize=256)
def _edge_fractions(n: int, dispersion: float) -> tuple[Floats, Floats]:
    """Tabulate log(1 + mean weight), and the log of the share of drawn pairs that make an edge.

    The weights' sum integrates out. The two ends' shares of it are Dirichlet, size-biased by the
    draw; their quantiles are spaced evenly in the logit, to resolve the tails.
    """
    from scipy.special import betaincinv, expit

    k, levels = min(dispersion, 1e6), expit(_LOGITS)  # By 10^6 it is ER.
    masses = levels * (1 - levels) / (levels @ (1 - levels))
    one = betaincinv(k + 1, (n - 1) * k + 1, levels)[:, None]
    other = (1 - one) * (betaincinv(k + 1, (n - 2) * k, levels) if n > 2 else np.ones_like(levels))
    rates = np.expm1(_LOG_WEIGHTS)[:, None, None] * one * other / k
    joined = -np.expm1(-n * k * np.log1p(rates)) / (n * k * rates)
    not_loops = max((n - 1) * k / (n * k + 1), 1e-100)
    return _LOG_WEIGHTS, np.log(not_loops * joined @ masses @ masses)


def _run(means: Floats, dispersion: float, sets: UnionFind, key: np.uint64, first: int) -> None:
    def attempt(capacity: int) -> int:
        return _grow(sets, key, first, means, dispersion, np.empty(2 * capacity, np.uint32))

    with_capacity(room_for(means.sum()), attempt)


@kernel
def _grow(
    sets: UnionFind, key: Word, first: int, means: Floats, k: float, ends: NDArray[np.uint32]
) -> int:
    """Only the weights' sum is drawn. Their shares are Dirichlet, so the ends are a Pólya urn."""
    n = len(sets.size)
    for row in range(len(sets.logged)):
        state, weight = gamma(stream(key, first + row), n * k)
        total = 0
        for grid in range(len(means)):
            state, count = poisson(state, means[grid] * weight / (n * k))
            total += count
            sets.ends[grid] = total
        if 2 * total > len(ends):
            return total
        for drawn in range(2 * total):
            if sets.stop[0]:
                return 0
            state = urn_draw(state, ends, drawn, n, k)
        reset(sets, row)
        union_all(sets, ends)
        finish(sets)
    return 0
