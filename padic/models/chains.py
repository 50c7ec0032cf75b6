"""Independent chains of transmission, given their total number of cases."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_float, check_int, settle
from padic.engine.compiling import kernel, step
from padic.engine.instructions import mul_wide, prefetch
from padic.engine.random import Word, draw, peek, stream, urn_draw
from padic.engine.union_find import STEP, UnionFind, finish, link, reset, snapshot
from padic.hierarchy import MAX_VERTICES
from padic.models.base import Model
from padic.models.sampler import Stream

POISSON = 1e12  # The k that stands for infinity in arithmetic.
LARGE = 2**14  # With more cases than this, the arrays outgrow the cache.
FAR, NEAR = 16, 8  # So many edges early, the picks are prefetched, and then what they lead to.


@dataclass(frozen=True, repr=False)
class Chains(Model):
    """Independent chains of transmission with n cases in all: an outbreak without groups.

    Each case infects a negative-binomial number of others. The graph joins each case to its
    infector, so it is a forest of n (1 - R) chains, rounded, and at least one.

    Parameters
    ----------
    n : int
        The number of cases.
    R : float
        The reproduction number: how many others a case infects on average, from 0 to 1.
    k : float
        The dispersion. The offspring have variance R + R^2 / k, so a small k means
        superspreading, and `math.inf` gives Poisson offspring.

    Examples
    --------
    >>> Chains(136, R=0.66, k=0.15).graph(seed=1).number_of_edges()
    90
    """

    DENSITY = "R"
    COST = 2.0
    n: int
    R: float
    k: float

    def __post_init__(self) -> None:
        if check_float("R", self.R, 0) > 1:
            raise ValueError(
                f"R must be at most 1, got {self.R:g}: among chains that have ended, there are "
                "fewer infections than cases"
            )
        k = math.inf if self.k == math.inf else check_float("k", self.k, 1e-6)
        settle(self, n=check_int("n", self.n, 1, MAX_VERTICES), R=float(self.R), k=k)

    def _degree_at(self, density: float) -> float:
        return float(2 * self._infections(np.array(density)) / self.n)

    def _densities_at(self, degrees: Floats) -> Floats:
        return degrees / 2

    def _infections(self, densities: Floats) -> NDArray[np.int64]:
        return np.asarray(np.minimum(np.rint(densities * self.n), self.n - 1), np.int64)

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        return {"k": np.geomspace(0.02, 50, 16)}

    def _scaled(self, factor: float) -> dict[str, float]:
        return {"k": self.k * factor}

    def _stream(self, densities: Floats) -> Stream:
        return functools.partial(_run, self._infections(densities), min(self.k, POISSON))


def _run(
    infections: NDArray[np.int64], k: float, sets: UnionFind, key: np.uint64, first: int
) -> None:
    sets.ends[:] = infections
    infectors, roots = np.empty((2, len(sets.size)), np.uint32)
    _grow(sets, key, first, k, infectors, roots)


@kernel
def _grow(
    sets: UnionFind,
    key: Word,
    first: int,
    k: float,
    infectors: NDArray[np.uint32],
    roots: NDArray[np.uint32],
) -> None:
    """Pick a case with weight k + its offspring, and make another chain's root its child.

    After any number of steps the forest has the law of that many fewer chains, given n cases.
    """
    n, above = len(roots), sets.parent
    for row in range(len(sets.logged)):
        if sets.stop[0]:
            return
        state, done = stream(key, first + row), 0
        reset(sets, row)
        for case in range(n):
            roots[case] = case
        for edge in range(sets.ends[-1]):  # The urn needs nothing of the union-find.
            state = urn_draw(state, infectors, edge, n, k)
        for grid in range(len(sets.ends)):
            for edge in range(done, sets.ends[grid]):
                if n > LARGE and edge + FAR < sets.ends[-1]:
                    _prefetch_ahead(sets, infectors, roots, state, edge)
                case = infectors[np.uint64(edge)]
                root = above[above[above[case]]]
                while above[root] != root:
                    above[root] = above[above[root]]
                    root = above[root]
                above[case] = root
                state, word = draw(state)
                last = np.uint64(n - 1 - edge)
                place = mul_wide(word, last)[0]
                own = roots[place] == root  # The last root then stands in for the case's own.
                other = roots[last] if own else roots[place]
                roots[place] = root if own else roots[last]
                link(sets, other, root, case)
            snapshot(sets, grid)
            done, sets.cursor[STEP] = sets.ends[grid], grid + 1
        finish(sets)


@step
def _prefetch_ahead(
    sets: UnionFind,
    infectors: NDArray[np.uint32],
    roots: NDArray[np.uint32],
    state: Word,
    edge: int,
) -> None:
    """Prefetch what a far edge will pick, and what a nearer one's picks lead to."""
    last = len(roots) - 1 - edge
    prefetch(sets.parent, infectors[edge + FAR])
    prefetch(roots, mul_wide(peek(state, FAR), np.uint64(last - FAR))[0])
    above = sets.parent[infectors[edge + NEAR]]
    prefetch(sets.parent, above)
    prefetch(sets.size, above)
    prefetch(sets.size, roots[mul_wide(peek(state, NEAR), np.uint64(last - NEAR))[0]])
