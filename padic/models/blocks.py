"""Graphs whose pairs join independently, with a chance set by their smallest common ball.

Level l has the hazard h(l) = -log(1 - p(l)). Each ball gets a Poisson number of uniform pairs,
with mean (its hazard less its parent's) x its pairs. The hazards along a pair's balls add up to
h(l), so the pair is hit at least once with exactly p(l), at a cost of O(n + edges).
"""

import functools
from abc import abstractmethod
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.engine.compiling import kernel, step
from padic.engine.instructions import mul_wide
from padic.engine.random import (
    TABLED,
    Word,
    alias_draw,
    alias_tables,
    distinct_pair,
    draw,
    poisson,
    poisson_tables,
    stream,
)
from padic.engine.union_find import (
    UnionFind,
    batch_size,
    finish,
    needs_edges,
    reset,
    union,
    union_batch,
    write_edge,
)
from padic.hierarchy import Balls
from padic.models.base import Model
from padic.models.sampler import Stream

SLAB = 2**14  # So many vertices' arrays fit the cache.


class BlockModel(Model):
    """The base of ER and the PARG."""

    DENSITY = "p"
    p: float

    @property
    @abstractmethod
    def _balls(self) -> tuple[Balls, ...]:
        """Every ball, with the deepest level last."""

    @property
    @abstractmethod
    def _closeness(self) -> dict[int, float]:
        """Each level's probability, as a share of the deepest level's."""

    @property
    def probabilities(self) -> dict[int, float]:
        """The chance that a pair is joined, by the level at which its labels part."""
        return {level: self.p / self.max_density * c for level, c in self._closeness.items()}

    def _degree_at(self, density: float) -> float:
        return (self.n - 1) * density

    def _densities_at(self, degrees: Floats) -> Floats:
        return degrees / max(1, self.n - 1)

    @property
    def _max_ordered(self) -> float:
        return self.max_density * (1 - 1e-9)  # Cliques are added last, vertex by vertex.

    def degree_distribution(self) -> Floats:
        """Return the exact chance that a uniformly chosen vertex has degree 0, 1, ..., n - 1.

        A vertex's degree is a sum of one binomial per level (Hua & Hovestadt 2021, eq. 3).

        Returns
        -------
        numpy.ndarray
            The n chances.

        Examples
        --------
        >>> padic.PARG("2.2_2", p=1 / 3).degree_distribution().round(5).tolist()
        [0.28125, 0.46875, 0.21875, 0.03125]
        """
        from scipy.stats import binom

        chances = self.probabilities
        law = np.zeros(self.n)
        for partners, vertices in self._neighbourhoods().items():
            own = np.ones(1)
            for level, count in partners:
                mean = count * chances[level]
                reach = min(count, int(mean + 40 * mean**0.5 + 200))  # Beyond it, floats are 0.
                own = np.convolve(own, binom.pmf(np.arange(reach + 1), count, chances[level]))
            law[: len(own)] += own * (vertices / self.n)
        return law

    def _neighbourhoods(self) -> Counter[tuple[tuple[int, int], ...]]:
        """Count the vertices by how many others part from them at each level."""
        paths: list[tuple[tuple[int, int], ...]] = [()]  # The (level, size) of nested balls.
        path_of = np.zeros(self.n, np.int32)
        for level, _, size, starts in self._balls:
            parents, which = np.unique(path_of[starts], return_inverse=True)
            path_of[starts[:, None] + np.arange(size)] = len(paths) + which[:, None]
            paths += [(*paths[parent], (level, size)) for parent in parents]
        found: Counter[tuple[tuple[int, int], ...]] = Counter()
        for path, vertices in zip(paths, np.bincount(path_of).tolist(), strict=False):
            inner = [size for _, size in path[1:]] + [1]
            found[tuple((a[0], a[1] - b) for a, b in zip(path, inner, strict=False))] += vertices
        return +found

    def _stream(self, densities: Floats) -> Stream:
        balls = self._balls or (Balls(0, -1, 1, np.zeros(1, np.uint32)),)
        if len(densities) == 1:  # Draw in one slab of balls after another, each in the cache.
            balls = tuple(slab for group in balls for slab in _slabs(group))
        closeness = {-1: 0.0, 0: 0.0} | self._closeness
        share = densities[:, None] / self.max_density
        own = share * [closeness[ball.level] for ball in balls]
        above = share * [closeness[ball.above] for ball in balls]
        # A probability of 1 has no hazard. Those balls are made cliques after the last draw.
        hazards = np.log1p(-above, where=own < 1, out=np.zeros_like(own))
        hazards -= np.log1p(-own, where=own < 1, out=np.zeros_like(own))
        means = np.diff(hazards * [float(b.pairs) for b in balls], axis=0, prepend=0).clip(0)
        counts = [len(ball.starts) for ball in balls]
        groups = np.array([np.cumsum([0, *counts[:-1]]), counts, [b.size for b in balls]])
        totals = means.sum(axis=1) if len(densities) > 1 else means[0]
        plan = _Plan(
            totals,
            poisson_tables(totals),
            alias_tables(means),
            np.ascontiguousarray(groups.T, np.uint64),
            np.concatenate([ball.starts for ball in balls]),
            int((own[-1] == 1).sum()),
        )
        return functools.partial(_run, plan)


def _slabs(group: Balls) -> list[Balls]:
    count = max(1, SLAB // group.size)
    firsts = range(0, len(group.starts), count)
    return [group._replace(starts=group.starts[first : first + count]) for first in firsts]


class _Plan(NamedTuple):
    """Pairs are drawn in runs: one per group of balls, or in a sweep one per density."""

    means: Floats  # How many pairs each run draws.
    counts: NDArray[np.uint64]  # Alias tables of that number.
    shares: NDArray[np.uint64]  # By density, alias tables of the group that a pair falls into.
    groups: NDArray[np.uint64]  # Each group's place in `starts`, its number of balls, their size.
    starts: NDArray[np.uint32]
    cliques: int  # How many groups, the last ones, end as cliques.


def _run(plan: _Plan, sets: UnionFind, key: np.uint64, first: int) -> None:
    _grow(plan, sets, key, first, np.empty(len(plan.means), np.int64))


@kernel
def _grow(plan: _Plan, sets: UnionFind, key: Word, first: int, left: NDArray[np.int64]) -> None:
    groups, mixed = plan.groups, len(sets.ends) > 1 and len(plan.groups) > 1
    for row in range(len(sets.logged)):
        state = stream(key, first + row)
        reset(sets, row)
        total = 0
        for run in range(len(left)):
            if plan.means[run] <= TABLED:
                state, word = draw(state)
                left[run] = alias_draw(word, plan.counts, np.uint64(run))
            else:
                state, left[run] = poisson(state, plan.means[run])
            total += left[run]
            sets.ends[min(run, len(sets.ends) - 1)] = total
        current = np.uint64(0)
        while batch_size(sets):
            count, filled = batch_size(sets), 0
            while True:
                upto = min(count, filled + left[current])
                if mixed:
                    for edge in range(filled, upto):
                        state, word = draw(state)
                        group = alias_draw(word, plan.shares, current)
                        place, balls, size = groups[group, 0], groups[group, 1], groups[group, 2]
                        state = _draw_pair(state, plan, place, balls, size, sets, edge)
                else:
                    group = min(current, np.uint64(len(groups) - 1))
                    place, balls, size = groups[group, 0], groups[group, 1], groups[group, 2]
                    for edge in range(filled, upto):
                        state = _draw_pair(state, plan, place, balls, size, sets, edge)
                left[current] -= upto - filled
                filled = upto
                if filled == count:
                    break
                current += np.uint64(1)
            union_batch(sets, count)
        _cliques(plan, sets)
        finish(sets)


@step
def _draw_pair(
    state: Word, plan: _Plan, place: Word, balls: Word, size: Word, sets: UnionFind, edge: int
) -> Word:
    """One word picks a ball and two of its vertices, evenly to within 2 x pairs / 2^64."""
    state, word = draw(state)
    ball, word = mul_wide(word, balls)
    tiled = balls * size == np.uint64(len(sets.size))  # Then no look-up is needed.
    start = ball * size if tiled else np.uint64(plan.starts[place + ball])
    u, v = distinct_pair(word, size)
    write_edge(sets, edge, start + u, start + v)
    return state


@step
def _cliques(plan: _Plan, sets: UnionFind) -> None:
    for group in range(len(plan.groups) - plan.cliques, len(plan.groups)):
        place, size = np.int64(plan.groups[group, 0]), np.int64(plan.groups[group, 2])
        for ball in range(place, place + np.int64(plan.groups[group, 1])):
            start = np.int64(plan.starts[ball])
            centres = size if len(sets.log) else 1  # Unless edges are logged, a star will do.
            for u in range(start, start + centres):
                if not needs_edges(sets):
                    return
                for v in range(u + 1, start + size):
                    union(sets, np.uint32(u), np.uint32(v))
