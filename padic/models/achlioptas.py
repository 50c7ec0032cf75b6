"""Achlioptas processes: at each step two edges compete, and a rule picks one."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from padic.checks import check_float, check_int, check_option
from padic.engine.compiling import kernel, step
from padic.engine.edge_set import add, allocate, clear, contains, edge_key
from padic.engine.forest import Forest, begin, due, find, finish, push
from padic.engine.random import Word, distinct_pair, draw, stream
from padic.hierarchy import MAX_VERTICES
from padic.models.base import Floats, Model, Stream, stored_edges

RULES = ("sum", "product", "bohman-frieze")


@dataclass(frozen=True, repr=False)
class Achlioptas(Model):
    """Each step draws two different edges that are not yet present, and adds one of them.

    It adds the first if the sizes of the components at its ends have the smaller "sum" or
    "product", or under "bohman-frieze" if both its ends are isolated; otherwise the second.

    >>> Achlioptas(136, edges=100, rule="product").graph(seed=1).number_of_edges()
    100
    """

    DENSITY = "edges"
    COST = 6.0
    n: int
    edges: int
    rule: str = "product"

    def __post_init__(self) -> None:
        vars(self).update(n=check_int("n", self.n, 1, MAX_VERTICES))
        check_option("rule", self.rule, RULES)
        if check_float("edges", self.edges, 0) % 1:
            raise ValueError(f"edges must be a whole number, got {self.edges}")
        vars(self).update(edges=int(self.edges))
        if self.edges > self.max_density:
            raise ValueError(
                f"{self.n:,} vertices have only {self.max_density:,} pairs, fewer than "
                f"{self.edges:,} edges"
            )

    @property
    def max_density(self) -> int:
        """The number of pairs."""
        return math.comb(self.n, 2)

    def degree_at(self, density: float) -> float:
        """Return twice the edges per vertex."""
        return 2 * density / self.n

    def _densities_at(self, degrees: Floats) -> Floats:
        return np.floor(degrees * self.n / 2 + 1e-6)

    @classmethod
    def candidates(cls, n: int, **fixed: Any) -> list[Self]:
        """Return the given rule, or else all three."""
        rules = [fixed.pop("rule")] if "rule" in fixed else RULES
        return [cls(n, 0, rule, **fixed) for rule in rules]

    def _stream(self, densities: Floats) -> Stream:
        stored_edges(self, densities[-1])
        return functools.partial(_run, densities.astype(np.int64), RULES.index(self.rule))


def _run(ends: NDArray[np.int64], rule: int, forest: Forest, key: np.uint64, first: int) -> None:
    forest.ends[:] = ends
    _grow(forest, key, first, rule, allocate(int(ends[-1])))


@step
def _candidate(
    state: Word, forest: Forest, present: NDArray[np.uint64], other: Word
) -> tuple[Word, Word, int, int]:
    """The next state, an absent edge that is not `other`, and the sizes at its two ends."""
    while True:
        state, word = draw(state)
        u, v = distinct_pair(word, np.uint64(len(forest.size)))
        name, a, b = edge_key(u, v), find(forest, u), find(forest, v)
        if name != other and (a != b or not contains(present, name)):
            return state, name, int(forest.size[a]), int(forest.size[b])


@kernel
def _grow(forest: Forest, key: Word, first: int, rule: int, present: NDArray[np.uint64]) -> None:
    pairs = len(forest.size) * (len(forest.size) - 1) // 2
    for row in range(len(forest.logged)):
        state = stream(key, first + row)
        begin(forest, row)
        clear(present)
        absent = pairs
        while due(forest):
            state, name, a, b = _candidate(state, forest, present, np.uint64(0))
            if absent > 1:
                state, rival, c, d = _candidate(state, forest, present, name)
                wins = a + b < c + d if rule == 0 else a * b < (c * d if rule == 1 else 2)
                name = name if wins else rival
            add(present, name)
            absent -= 1
            push(forest, np.uint32(name >> np.uint64(32)), np.uint32(name))
        finish(forest)
