"""Achlioptas processes: at each step two edges compete, and a rule picks one."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.checks import check_float, check_int, check_option, settle
from padic.engine.compiling import kernel, step
from padic.engine.edge_set import add, allocate, clear, contains, edge_key
from padic.engine.random import Word, distinct_pair, draw, stream
from padic.engine.union_find import UnionFind, batch_size, find, finish, reset, union
from padic.hierarchy import MAX_VERTICES
from padic.models.base import Model
from padic.models.sampler import Stream

RULES = ("sum", "product", "bohman-frieze")
SUM, PRODUCT, BOHMAN_FRIEZE = range(len(RULES))


@dataclass(frozen=True, repr=False)
class Achlioptas(Model):
    """Each step draws two different edges that are not yet present, and adds one of them.

    Parameters
    ----------
    n : int
        The number of vertices.
    edges : int
        The number of steps, and so of edges.
    rule : {"product", "sum", "bohman-frieze"}
        The first edge is added if the sizes of the components at its ends have the smaller
        product or sum, or under "bohman-frieze" if both its ends are isolated; else the second.

    Examples
    --------
    The product rule delays the giant component, which ER has by now:

    >>> print(Achlioptas(1000, edges=700).largest_components(500, seed=1)[:, 0].mean() < 30)
    True
    """

    DENSITY = "edges"
    COST = 6.0
    n: int
    edges: int
    rule: str = "product"

    def __post_init__(self) -> None:
        settle(self, n=check_int("n", self.n, 1, MAX_VERTICES))
        check_option("rule", self.rule, RULES)
        if check_float("edges", self.edges, 0) % 1:
            raise ValueError(f"edges must be a whole number, got {self.edges}")
        settle(self, edges=int(self.edges))
        if self.edges > self.max_density:
            raise ValueError(
                f"{self.n:,} vertices have only {self.max_density:,} pairs, fewer than "
                f"{self.edges:,} edges"
            )

    @property
    def max_density(self) -> int:
        """The number of pairs."""
        return math.comb(self.n, 2)

    def _degree_at(self, density: float) -> float:
        return 2 * density / self.n

    def _densities_at(self, degrees: Floats) -> Floats:
        return np.floor(degrees * self.n / 2 + 1e-6)  # Rounding error must not lose an edge.

    @classmethod
    def _grid(cls, n: int) -> dict[str, Iterable[Any]]:
        return {"rule": RULES}

    def _stream(self, densities: Floats) -> Stream:
        self._stored_edges(densities[-1])
        return functools.partial(_run, densities.astype(np.int64), RULES.index(self.rule))


def _run(ends: NDArray[np.int64], rule: int, sets: UnionFind, key: np.uint64, first: int) -> None:
    sets.ends[:] = ends
    _grow(sets, key, first, rule, allocate(int(ends[-1])))


@step
def _candidate(
    state: Word, sets: UnionFind, present: NDArray[np.uint64], other: Word
) -> tuple[Word, Word, int, int]:
    """The next state, an absent edge that is not `other`, and the sizes at its two ends."""
    while True:
        state, word = draw(state)
        u, v = distinct_pair(word, np.uint64(len(sets.size)))
        name, a, b = edge_key(u, v), find(sets, u), find(sets, v)
        if name != other and (a != b or not contains(present, name)):
            return state, name, int(sets.size[a]), int(sets.size[b])


@kernel
def _grow(sets: UnionFind, key: Word, first: int, rule: int, present: NDArray[np.uint64]) -> None:
    pairs = len(sets.size) * (len(sets.size) - 1) // 2
    for row in range(len(sets.logged)):
        state = stream(key, first + row)
        reset(sets, row)
        clear(present)
        absent = pairs
        while batch_size(sets):
            state, name, a, b = _candidate(state, sets, present, np.uint64(0))
            if absent > 1:
                state, second, c, d = _candidate(state, sets, present, name)
                if rule == SUM:
                    wins = a + b < c + d
                elif rule == PRODUCT:
                    wins = a * b < c * d
                else:
                    wins = (a == 1) & (b == 1)
                name = name if wins else second
            add(present, name)
            absent -= 1
            union(sets, np.uint32(name >> np.uint64(32)), np.uint32(name))
        finish(sets)
