"""The p-adic random graph (Hua & Hovestadt 2021, eq. 1, normalised)."""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import numpy as np

from padic.arithmetic import prime_from
from padic.checks import check_float, settle
from padic.hierarchy import Balls, Hierarchy
from padic.models.blocks import BlockModel

# Factors that reach about half-way to the next hierarchy of the `grid`.
NEARBY_COUNTS, NEARBY_PRIMES = (0.93, 1, 1.07), (0.7, 1, 1.4)


@dataclass(frozen=True, init=False, repr=False)
class PARG(BlockModel):
    """Labels that differ by a multiple of r^l, and no higher power, join with chance ~ r^l.

    Parameters
    ----------
    hierarchy : str, Hierarchy or dict
        The labels and their prime, such as "8.17_59", or the keywords of `Hierarchy.from_labels`.
    p : float
        The mean probability over all pairs, so ER with the same p expects as many edges.
    n : int, optional
        Cut the hierarchy to its smallest labels.
    ratio : float, optional
        The ratio between the chances of successive levels, from 1 up. By default it is the prime
        r, as in Hua & Hovestadt (2021). Otherwise the prime only numbers the branches.

    Examples
    --------
    >>> model = PARG("8.17_59", p=1.49 / 136)
    >>> {level: round(p, 5) for level, p in model.probabilities.items()}
    {0: 0.00139, 1: 0.08209}
    """

    hierarchy: Hierarchy
    p: float
    n: int
    ratio: float

    def __init__(
        self,
        hierarchy: str | Hierarchy | dict[str, Any],
        p: float,
        n: int | None = None,
        ratio: float | None = None,
    ) -> None:
        if isinstance(hierarchy, dict):
            hierarchy = Hierarchy.from_labels(**hierarchy)
        if not isinstance(hierarchy, Hierarchy):
            hierarchy = Hierarchy(hierarchy, n)
        elif n is not None:
            hierarchy = hierarchy.cut(n)
        if ratio is None or ratio == hierarchy.prime:
            ratio = hierarchy.prime  # A whole number keeps the powers of a deep hierarchy exact.
        else:
            ratio = check_float("ratio", ratio, 1)
        settle(self, hierarchy=hierarchy, p=check_float("p", p, 0, 1), n=hierarchy.n, ratio=ratio)
        if self.p > self.max_density:
            raise ValueError(
                f"p = {self.p:g} would join the pairs of level {max(hierarchy.pairs)} of "
                f"{hierarchy} with probability {self.p / self.max_density:.6g}; the largest p "
                f"that works is {self.max_density!r}"
            )

    @property
    def max_density(self) -> float:
        """The p at which the innermost blocks are cliques."""
        pairs, ratio = self.hierarchy.pairs, Fraction(self.ratio)
        weight = sum(count * ratio**level for level, count in pairs.items())
        return float(weight / (math.comb(self.n, 2) * ratio ** max(pairs))) if pairs else 1.0

    @property
    def parameters(self) -> dict[str, Any]:
        """The notation, or else the labels and the prime, with p, n and a ratio of its own."""
        tree = self.hierarchy
        general = {"labels": list(tree._given), "prime": tree.prime}
        found = {"hierarchy": str(tree) if tree.branching else general, "p": self.p, "n": self.n}
        return found if self.ratio == tree.prime else found | {"ratio": self.ratio}

    @property
    def _balls(self) -> tuple[Balls, ...]:
        return self.hierarchy.balls

    @property
    def _closeness(self) -> dict[int, float]:
        pairs = self.hierarchy.pairs
        return {level: float(Fraction(self.ratio) ** (level - max(pairs))) for level in pairs}

    def _vertices(self) -> tuple[int, ...]:
        return self.hierarchy.ordered

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        return {"hierarchy": grid(n)}

    def _refinements(self) -> list[Self]:
        """The hierarchies with nearby innermost blocks, at a lower, equal or higher prime.

        They include the counts of blocks that make all blocks equal, where n allows that.
        """
        if len(self.hierarchy.branching) < 2:
            return []
        *outer, count, size = self.hierarchy.branching
        each = self.n / math.prod(outer)
        counts = [count * factor for factor in NEARBY_COUNTS]
        counts += [each / equal for equal in (size - 1, size) if equal]
        shapes = [(*outer, c, math.ceil(each / c)) for c in map(math.ceil, counts) if c > 1]
        notations = (
            _notation(shape, max(*shape, self.hierarchy.prime * factor))
            for shape in shapes
            for factor in NEARBY_PRIMES
            if shape[-1] > 1
        )
        return [type(self)(notation, 0.0, self.n) for notation in dict.fromkeys(notations)]

    def __repr__(self) -> str:
        shown = repr(self.hierarchy)
        if self.hierarchy.branching:
            shown = f"'{self.hierarchy}'"
        cut = f", n={self.n}" if self.n < math.prod(self.hierarchy.branching) else ""
        ratio = f", ratio={self.ratio:.6g}" if self.ratio != self.hierarchy.prime else ""
        return f"PARG({shown}, p={self.p:.6g}{cut}{ratio})"


def blocks(n: int, count: int, ratio: float) -> PARG:
    """Return n vertices in `count` even blocks, with the first usable prime from `ratio` on."""
    shape = count, -(-n // count)
    return PARG(_notation(shape, max(*shape, ratio)), 0.0, n)


def _notation(shape: Sequence[int], ratio: float) -> str:
    return f"{'.'.join(map(str, shape))}_{prime_from(round(ratio))}"


@functools.lru_cache(maxsize=4)
def grid(n: int) -> tuple[Hierarchy, ...]:
    """Return the hierarchies that a search tries: at most 331, each cut to n labels.

    - One level, which is ER.
    - Two levels: up to 22 numbers of blocks, from 2 to n / 3, evenly spaced in the logarithm, and
      pairs. Each has 12 primes, from the smallest that has digits enough up to 16 n.
    - Three levels: 2, 4, 8 or 16 blocks, each of 2, 4, 8 or 16 blocks of at least 3. Each has the
      smallest prime with digits enough, and those 3 and 9 times as large.
    - Deep: 2, 3 or 5 branches at every level, with that prime and one twice as large.

    >>> len(grid(136)), str(grid(136)[1])
    (277, '2.68_71')
    """
    shapes: list[tuple[list[int], Any]] = [([n], [n])]
    for blocks in [*map(round, np.geomspace(2, max(2, n / 3), 22)), -(-n // 2)]:
        shape = [blocks, -(-n // blocks)]
        if n >= 3:
            shapes.append((shape, np.geomspace(max(shape), 16 * n, 12)))
    for outer in (2, 4, 8, 16):
        for inner in (2, 4, 8, 16):
            shape = [outer, inner, -(-n // (outer * inner))]
            if n >= 3 * outer * inner:
                shapes.append((shape, max(shape) * np.array([1, 3, 9])))
    for branches in (2, 3, 5):
        levels = next(depth for depth in itertools.count(1) if branches**depth >= n)
        if levels > 2:
            shapes.append(([branches] * levels, [branches, 2 * branches]))
    notations = (_notation(shape, ratio) for shape, ratios in shapes for ratio in ratios)
    return tuple(Hierarchy(notation, n) for notation in dict.fromkeys(notations))
