"""Random rewirings of a graph, by Besag & Clifford's (1989) parallel scheme.

A reversible chain runs from the data to a centre, and from there once for each draw. If the data
are uniform among the graphs that the chain can reach, then data and draws are exchangeable, so a
rank among them is an exact p-value however slowly the chain mixes.
"""

import math
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine import edge_set
from padic.engine.census import Census, Ends, by_degree, describe
from padic.engine.compiling import kernel, step
from padic.engine.edge_set import ONE, Table, add, clear, contains, edge_key, prefetch_edge, remove
from padic.engine.instructions import mul_wide, prefetch
from padic.engine.random import Word, derive, draw, peek, stream, uniform

# The chain's length bears on the power alone. These lengths were tuned on the paper's hierarchies.
SWAPS_PER_EDGE = 2
MOVES_PER_SWAP = 3  # A move shifts one end, where a swap shifts two and keeps the degrees.
MIN_ACCEPTED = 0.1  # A dense graph refuses most swaps, and gets at most 1 / this times as many.
MAX_CHANCE = 0.98  # A chance of 1 would freeze the chain.
HUB_CHANCE = 0.25  # Hubs are a pair that is at least this likely to be joined.
FITTING_ROUNDS = 30  # Of the weights in Chung and Lu's model.
# Past both these numbers of paths of two edges, a graph's cycles are sampled.
MAX_PATHS, MAX_PATHS_PER_EDGE = 1e7, 50
SECONDS_PER_MOVE, SECONDS_PER_PATH, SECONDS_PER_DRAW = 3e-8, 1e-9, 1e-6  # Rough, as measured.
LARGE = 2**15  # With more ends than this, the set of edges outgrows the cache.
AHEAD = 16  # So many swaps or edges early, a large graph's ends are prefetched.


class Keep(Enum):
    """What the draws share with the data, and how they are weighted."""

    DEGREES = auto()  # All such graphs are equally likely.
    DEGREES_AND_HUBS = auto()  # As Chung & Lu's (2002) model weights them: hubs join hubs more.
    EDGE_COUNT = auto()  # With the same vertices linked: ER, given its isolated vertices.


class Rewiring(NamedTuple):
    """Draws graphs like a given one.

    Its rows are those of `Census`, with the `k` largest sizes and without isolated vertices.
    """

    ends: Ends
    n: int
    k: int
    keep: Keep
    weights: NDArray[np.float64]  # A pair's product is its chance in Chung and Lu's model.
    moves: int
    stride: int
    seconds: float  # A rough time for each draw.

    @classmethod
    def of(cls, ends: Ends, k: int, keep: Keep) -> Rewiring:
        """Prepare a simple graph with at least one edge.

        Only what the chain preserves may set its length and the statistic.
        """
        ends = by_degree(ends)
        degrees, edges = np.bincount(ends), len(ends) // 2
        n, weights = len(degrees), np.zeros(0)
        accepted = (1 - edges / math.comb(n, 2)) ** 2
        moves = int(SWAPS_PER_EDGE * edges / max(accepted, MIN_ACCEPTED))
        if keep is Keep.DEGREES_AND_HUBS:
            weights = _weights(degrees)
        if keep is Keep.EDGE_COUNT:  # The order of the degrees would set the data apart.
            ends = np.random.default_rng(0).permutation(n).astype(np.uint32)[ends]
            degrees, moves = np.full(n, 2 * edges / n), MOVES_PER_SWAP * moves
        lower = np.cumsum(degrees) / (2 * edges)  # The share of ends at vertices up to each.
        paths = float((degrees**2 * (1 - lower) * (1 + lower)).sum() / 2)
        stride = math.ceil(max(1, paths / max(MAX_PATHS, MAX_PATHS_PER_EDGE * edges)))
        seconds = SECONDS_PER_MOVE * moves + SECONDS_PER_PATH * paths / stride + SECONDS_PER_DRAW
        return cls(ends, n, k, keep, weights, moves, stride, seconds)

    def row(self) -> NDArray[np.float64]:
        """Return the row of the graph itself."""
        found: NDArray[np.float64] = self._replace(moves=0).draw(0, range(1))[0, 0]
        return found

    def centred(self, key: int) -> Rewiring:
        """Return the same, starting from the chain's centre."""
        return self._replace(ends=self._run(derive(key, 0), range(1))[1])

    def draw(self, key: int, rows: range) -> NDArray[np.float64]:
        """Return a row for each of these runs of the chain, shaped (1, rows, width)."""
        return self._run(key, rows)[0].rows()

    def _run(self, key: int, rows: range) -> tuple[Census, Ends]:
        edges, ends = len(self.ends) // 2, np.empty_like(self.ends)
        work = Census.allocate(self.n, edges, len(rows), self.k, (1,), self.stride)
        chain = _Chain(self.ends, ends, edge_set.allocate(edges), self.moves)
        if self.keep is Keep.EDGE_COUNT:
            _move_ends(work, chain, np.empty(self.n, np.uint32), np.uint64(key), rows.start)
        else:
            _swap_ends(work, chain, self.weights, np.uint64(key), rows.start)
        return work, ends


class _Chain(NamedTuple):
    start: Ends
    ends: Ends
    table: Table
    moves: int


def has_hubs(ends: Ends) -> bool:
    """Tell whether some pair is so likely to be joined that the weighting of graphs matters."""
    second, first = np.sort(np.bincount(ends))[-2:]
    return bool(first * second > HUB_CHANCE * len(ends))


def _weights(degrees: NDArray[np.int64]) -> NDArray[np.float64]:
    """Weights whose products, capped at 1, give each vertex its degree on average."""
    values, places, counts = np.unique(degrees, return_inverse=True, return_counts=True)
    weights = values / degrees.sum() ** 0.5
    for _ in range(FITTING_ROUNDS):
        chances = np.minimum(np.outer(weights, weights), 1)
        weights *= (values / (chances @ counts - chances.diagonal())) ** 0.5
    return np.asarray(weights[places])


def allows_swap(ends: Ends) -> bool:
    """Tell whether another graph has these degrees: it does unless this is a threshold graph.

    Those meet each inequality of Erdős and Gallai with equality (Hammer, Ibaraki & Simeone 1978).
    """
    degrees = -np.sort(-np.bincount(ends))
    ranks = np.flatnonzero(degrees > np.arange(len(degrees))) + 1
    at_least = np.searchsorted(-degrees, -ranks, side="right")
    return bool((at_least != degrees[: len(ranks)] + 1).any())


@kernel
def _swap_ends(
    work: Census, chain: _Chain, weights: NDArray[np.float64], key: Word, first: int
) -> None:
    """Swap ends between edges. With `weights`, the Metropolis rule accepts each swap."""
    ends, cells = chain.ends, np.uint64(len(chain.ends))
    for row in range(len(work.counts)):
        _restart(chain)
        state, coins = stream(key, first + row), stream(~key, first + row)
        for _ in range(chain.moves):
            if work.sets.stop[0]:
                return
            if len(ends) > LARGE:
                _prefetch_ahead(chain, state)
            state, word = draw(state)
            one, other = _two_places(word, cells, cells)
            if len(weights):
                coins, u = uniform(coins)
                if u > _odds_ratio(ends, weights, one, other):
                    continue
            swap(ends, chain.table, one, other)
        describe(work, ends, row)


@kernel
def _move_ends(
    work: Census, chain: _Chain, degrees: NDArray[np.uint32], key: Word, first: int
) -> None:
    """Move single ends to other vertices."""
    ends = chain.ends
    for row in range(len(work.counts)):
        _restart(chain)
        for vertex in range(len(degrees)):
            degrees[vertex] = 0
        for cell in range(len(ends)):
            degrees[ends[cell]] += 1
        state = stream(key, first + row)
        for _ in range(chain.moves):
            if work.sets.stop[0]:
                return
            if len(ends) > LARGE:
                _prefetch_ahead(chain, state)
            state, word = draw(state)
            one, to = _two_places(word, np.uint64(len(ends)), np.uint64(len(degrees)))
            _move(ends, chain.table, degrees, one, to)
        describe(work, ends, row)


@step
def _restart(chain: _Chain) -> None:
    start, ends, table, _ = chain
    clear(table)
    for cell in range(0, len(ends), 2):
        if len(ends) > LARGE and cell + 2 * AHEAD < len(ends):
            prefetch_edge(table, edge_key(start[cell + 2 * AHEAD], start[cell + 2 * AHEAD + 1]))
        ends[cell], ends[cell + 1] = start[cell], start[cell + 1]
        add(table, edge_key(start[cell], start[cell + 1]))


@step
def _two_places(word: Word, first_bound: Word, second_bound: Word) -> tuple[Word, Word]:
    first, word = mul_wide(word, first_bound)
    return first, mul_wide(word, second_bound)[0]


@step
def _prefetch_ahead(chain: _Chain, state: Word) -> None:
    """Prefetch the ends of a far swap, and the slots of a nearer one."""
    ends, cells = chain.ends, np.uint64(len(chain.ends))
    one, other = _two_places(peek(state, np.int64(AHEAD)), cells, cells)
    prefetch(ends, one)
    prefetch(ends, other)
    one, other = _two_places(peek(state, np.int64(AHEAD // 2)), cells, cells)
    for a in (ends[one], ends[other]):
        for b in (ends[one ^ ONE], ends[other ^ ONE]):
            prefetch_edge(chain.table, edge_key(a, b))


@step
def _odds_ratio(ends: Ends, weights: NDArray[np.float64], one: Word, other: Word) -> Any:
    """How much likelier the graph is after `swap`. The chances themselves cancel."""
    a, b = weights[ends[one]], weights[ends[one ^ ONE]]
    c, d = weights[ends[other]], weights[ends[other ^ ONE]]
    before = (1 - min(a * b, MAX_CHANCE)) * (1 - min(c * d, MAX_CHANCE))
    after = (1 - min(c * b, MAX_CHANCE)) * (1 - min(a * d, MAX_CHANCE))
    return before / after


@step
def swap(ends: Ends, table: Table, one: Word, other: Word) -> bool:
    """Turn a-b and c-d into c-b and a-d, unless that makes a self-loop or a repeat; say which."""
    a, b, c, d = ends[one], ends[one ^ ONE], ends[other], ends[other ^ ONE]
    if c == b or a == d or contains(table, edge_key(c, b)) or contains(table, edge_key(a, d)):
        return False
    remove(table, edge_key(a, b))
    remove(table, edge_key(c, d))
    add(table, edge_key(c, b))
    add(table, edge_key(a, d))
    ends[one], ends[other] = c, a
    return True


@step
def _move(ends: Ends, table: Table, degrees: NDArray[np.uint32], one: Word, to: Word) -> None:
    """Turn a-b into c-b, unless that makes a self-loop or a repeat, or isolates a."""
    a, b, c = ends[one], ends[one ^ ONE], np.uint32(to)
    if c != b and degrees[a] > 1 and not contains(table, edge_key(c, b)):
        remove(table, edge_key(a, b))
        add(table, edge_key(c, b))
        degrees[a] -= 1
        degrees[c] += 1
        ends[one] = c
