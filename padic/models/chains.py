"""Independent chains of transmission, given their total number of cases."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from padic.checks import check_float, check_int
from padic.engine.compiling import kernel, step
from padic.engine.forest import STEP, Forest, begin, finish, hang, snapshot
from padic.engine.instructions import mul_wide, prefetch
from padic.engine.random import Word, draw, peek, stream, urn_draw
from padic.hierarchy import MAX_VERTICES
from padic.models.base import Floats, Model, Stream

POISSON = 1e12  # The k that stands for infinity in arithmetic.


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
        vars(self).update(n=check_int("n", self.n, 1, MAX_VERTICES), R=float(self.R), k=k)

    @property
    def max_density(self) -> float:
        """At R = 1, all cases are in one chain."""
        return 1.0

    def degree_at(self, density: float) -> float:
        """Return about 2 R: each infection has two ends."""
        return float(2 * self._infections(np.array(density)) / self.n)

    def _densities_at(self, degrees: Floats) -> Floats:
        return degrees / 2

    def _infections(self, densities: Floats) -> NDArray[np.int64]:
        return np.asarray(np.minimum(np.rint(densities * self.n), self.n - 1), np.int64)

    @classmethod
    def candidates(cls, n: int, **fixed: Any) -> list[Self]:
        """Return the given k, or else 16 from 0.02 to 50."""
        grid = [fixed.pop("k")] if "k" in fixed else np.geomspace(0.02, 50, 16)
        return [cls(n, 0.0, k, **fixed) for k in grid]

    def neighbours(self, factor: float, fixed: Sequence[str]) -> list[Self]:
        """Return the k a factor above and below."""
        return [replace(self, k=self.k * f) for f in (factor, 1 / factor) if "k" not in fixed]

    def _stream(self, densities: Floats) -> Stream:
        return functools.partial(_run, self._infections(densities), min(self.k, POISSON))


def _run(
    infections: NDArray[np.int64], k: float, forest: Forest, key: np.uint64, first: int
) -> None:
    forest.ends[:] = infections
    infectors, roots = np.empty((2, len(forest.size)), np.uint32)
    _grow(forest, key, first, k, infectors, roots)


@kernel
def _grow(
    forest: Forest,
    key: Word,
    first: int,
    k: float,
    infectors: NDArray[np.uint32],
    roots: NDArray[np.uint32],
) -> None:
    """Pick a case with weight k + its offspring, and hang another chain's root under it.

    After any number of steps the forest has the law of that many fewer chains, given n cases.
    """
    n, above = len(roots), forest.parent
    for row in range(len(forest.logged)):
        if forest.stop[0]:
            return
        state, done = stream(key, first + row), 0
        begin(forest, row)
        for case in range(n):
            roots[case] = case
        for edge in range(forest.ends[-1]):  # The urn needs nothing of the forest.
            state = urn_draw(state, infectors, edge, n, k)
        for grid in range(len(forest.ends)):
            for edge in range(done, forest.ends[grid]):
                if n > 2**14 and edge + 16 < forest.ends[-1]:
                    _look_ahead(forest, infectors, roots, state, edge)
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
                hang(forest, other, root, case)
            snapshot(forest, grid)
            done, forest.now[STEP] = forest.ends[grid], grid + 1
        finish(forest)


@step
def _look_ahead(
    forest: Forest, infectors: NDArray[np.uint32], roots: NDArray[np.uint32], state: Word, edge: int
) -> None:
    """Prefetch what a far edge will pick, and what a nearer one's picks lead to."""
    last = len(roots) - 1 - edge
    prefetch(forest.parent, infectors[edge + 16])
    prefetch(roots, mul_wide(peek(state, 16), np.uint64(last - 16))[0])
    above = forest.parent[infectors[edge + 8]]
    prefetch(forest.parent, above)
    prefetch(forest.size, above)
    prefetch(forest.size, roots[mul_wide(peek(state, 8), np.uint64(last - 8))[0]])
