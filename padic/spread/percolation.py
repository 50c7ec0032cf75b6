"""Which links transmit, as a stream of edges for the engine, and the outbreaks that they make.

At the rate b, a link of weight w is hit by a Poisson number of infectious contacts with mean b w,
and transmits if it is hit at all. So the light links are drawn by throwing hits at them, at a cost
that does not depend on how many links there are. A heavy one would be hit over and over, and gets a
coin instead. The graph only grows with b, so one pass serves a whole grid of rates.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import kernel, routine, step
from padic.engine.instructions import mul_wide, prefetch
from padic.engine.pool import Pool, chunks
from padic.engine.random import (
    TABLED,
    Word,
    alias_draw,
    alias_tables,
    draw,
    peek,
    poisson,
    poisson_tables,
    stream,
    uniform,
)
from padic.engine.union_find import (
    AHEAD,
    BATCH,
    UnionFind,
    allocate_sets,
    reset,
    snapshot,
    union_batch,
)
from padic.estimates import Estimate
from padic.network import Array

LARGE = 4  # An outbreak is large if it reaches one person in so many.
# A link with more hits is heavy. On a grid its coin costs more, as it must also say when.
HEAVY, HEAVY_ON_A_GRID = 0.3, 1.5
SECONDS_PER_PERSON = 1e-8  # In one draw; rough, as measured.
CACHED = 2**15  # More links than this outgrow the cache, and are asked for early.
HALF = np.uint64(32)  # A random word makes two coins.
type Words = NDArray[np.uint64]  # Edges, each with its two ends in one word.


class Draws(NamedTuple):
    """What the draws gave at each rate.

    A draw of all links gives the outbreak of every first case: its component. So each draw has a
    mean size, and a share of first cases whose outbreak is large. By rate, `sums` adds up these two
    and their squares, and `others` counts all components but the largest by their size. `largest`
    has a row for each draw.
    """

    sums: Array
    others: Array
    largest: Array

    def means(self, grid: int) -> list[Estimate]:
        """Return the mean size and the chance of a large outbreak, at one rate.

        Where all draws agree, one more might not have, so an error is never 0.
        """
        count = len(self.largest)
        means, squares = self.sums[grid] / count
        errors = np.sqrt(np.maximum(squares - means**2, 1 / count) / (count - 1))
        return list(map(Estimate, means.tolist(), errors.tolist(), strict=True))

    def law(self, grid: int, n: int) -> Array:
        """Return the chance that an outbreak has each size from 1 to n, at one rate."""
        counts = np.bincount(self.largest[:, grid], minlength=n + 1)
        counts[: self.others.shape[1]] += self.others[grid]
        return np.asarray((counts * np.arange(n + 1))[1:] / (n * len(self.largest)))


class _Links(NamedTuple):
    light: Words
    aliases: NDArray[np.uint64]  # To pick a light link by its weight.
    hits: Array  # Their mean number from each rate to the next.
    counts: NDArray[np.uint64]  # To draw those numbers.
    heavy: Words
    chances: NDArray[np.uint32]  # At the highest rate, in 32 bits.
    scales: Array  # One over their weights.
    rates: Array


class _Room(NamedTuple):
    """One worker's arrays."""

    batch: Words  # That of the union-find.
    opened: Words  # The heavy links that transmit, in the order of the rates.
    ends: Array  # How many do by each rate.
    tossed: Array  # Their positions, and the first rate of each.
    is_absent: Array


def percolate(
    n: int,
    ends: Array,
    weights: Array,
    rates: Array,
    key: int,
    count: int,
    pool: Pool,
    absent: int = 0,
) -> Draws:
    """Draw the links `count` times at rising rates, with so many people `absent` at random."""
    task = functools.partial(_run, n, _split(ends, weights, rates), absent, key)
    task(range(0))  # Compile here, where progress is shown.
    parts = chunks(count, SECONDS_PER_PERSON * n, bytes_each=4 * len(rates))
    sums, others, largest = np.zeros((len(rates), 2, 2)), np.zeros((len(rates), 1), np.int64), []
    for part in pool.map(task, parts, "Simulating outbreaks"):
        if (wider := part.others.shape[1] - others.shape[1]) > 0:
            others = np.pad(others, ((0, 0), (0, wider)))
        others[:, : part.others.shape[1]] += part.others
        sums += part.sums
        largest.append(part.largest)
    return Draws(sums, others, np.vstack(largest))


def _split(ends: Array, weights: Array, rates: Array) -> _Links:
    edges = np.ascontiguousarray(ends.T, np.uint32).view(np.uint64).ravel()
    is_heavy = rates[-1] * weights > (HEAVY if len(rates) == 1 else HEAVY_ON_A_GRID)
    is_light, heavy = ~is_heavy & (weights > 0), weights[is_heavy]
    light = weights[is_light] if is_light.any() else np.zeros(1)
    chances = np.minimum(-np.expm1(-rates[-1] * heavy) * 2**32, 2**32 - 1).astype(np.uint32)
    hits = np.diff(rates, prepend=0) * light.sum()
    aliases = alias_tables(light[None])
    return _Links(
        edges[is_light],
        aliases,
        hits,
        poisson_tables(hits),
        edges[is_heavy],
        chances,
        1 / heavy,
        rates,
    )


def _run(n: int, links: _Links, absent: int, key: int, rows: range) -> Draws:
    sets, steps, heavy = allocate_sets(n, 1, 1, 2), len(links.rates), len(links.heavy)
    batch, opened = sets.batch.view(np.uint64), np.empty(heavy + 1, np.uint64)
    tossed = np.empty((2, heavy + 1), np.uint32)
    room = _Room(batch, opened, np.zeros(steps + 1, np.int64), tossed, np.zeros(n, np.uint8))
    others, largest = (
        np.zeros((steps, n // 2 + 1), np.int64),
        np.zeros((len(rows), steps), np.int32),
    )
    out = Draws(np.zeros((steps, 2, 2)), others, largest)
    widest = _outbreaks(sets, links, room, out, absent, np.uint64(key), rows.start)
    return out._replace(others=out.others[:, : widest + 1].copy())


@kernel
def _outbreaks(
    sets: UnionFind, links: _Links, room: _Room, out: Draws, absent: int, key: Word, first: int
) -> int:
    """Returns the largest size among the `others`."""
    widest = 0
    for row in range(len(out.largest)):
        if sets.stop[0]:
            break
        state = stream(key, first + row)
        reset(sets, 0)
        if absent:
            state = _pick_absent(state, room.is_absent, absent)
        state = _toss(state, links, room)
        for grid in range(len(links.rates)):
            if links.hits[grid] <= TABLED:
                state, word = draw(state)
                hits = int(np.int64(alias_draw(word, links.counts, np.uint64(grid))))
            else:
                state, hits = poisson(state, links.hits[grid])
            done = room.ends[grid]
            while hits or done < room.ends[grid + 1]:
                thrown = min(hits, BATCH)
                taken = min(room.ends[grid + 1] - done, BATCH - thrown)
                state = _fill(state, links, room, thrown, done, taken)
                if absent:
                    _leave_out(sets.batch, thrown + taken, room.is_absent)
                union_batch(sets, thrown + taken)
                hits, done = hits - thrown, done + taken
            widest = max(widest, _tally(sets, out, grid, row))
    return widest


@routine
def _toss(state: Word, links: _Links, room: _Room) -> Word:
    """Fill `opened` and `ends`."""
    chances, which, when, count = links.chances, room.tossed[0], room.tossed[1], np.uint64(0)
    word = np.uint64(0)
    for link in range(len(chances)):
        word >>= HALF
        if link % 2 == 0:
            state, word = draw(state)
        which[count] = link
        count += np.uint64(np.uint32(word) < chances[link])
    ends, steps = room.ends, len(links.rates)
    if steps == 1:
        for place in range(count):
            room.opened[place] = links.heavy[which[place]]
        ends[1] = count
        return state
    for grid in range(steps + 1):
        ends[grid] = 0
    for place in range(count):  # The rate at which it is first hit, given that it is by the last.
        state, u = uniform(state)
        rate = -math.log(1 - u * chances[which[place]] * 2.0**-32) * links.scales[which[place]]
        grid = 0
        for each in range(steps - 1):
            grid += int(links.rates[each] < rate)
        when[place] = grid
        ends[grid] += 1
    for grid in range(steps):
        ends[grid + 1] += ends[grid]
    for place in range(count):
        ends[when[place]] -= 1
        room.opened[ends[when[place]]] = links.heavy[which[place]]
    return state


@step
def _fill(state: Word, links: _Links, room: _Room, thrown: int, first: int, taken: int) -> Word:
    """Write light links into the batch, and then heavy ones. Apart, the loads of a loop overlap."""
    batch, slots = room.batch, links.aliases[0]
    for edge in range(thrown):
        state, word = draw(state)
        batch[edge] = alias_draw(word, links.aliases, np.uint64(0))
        if len(links.light) > CACHED:
            prefetch(slots, mul_wide(peek(state, AHEAD), np.uint64(len(slots)))[0])
            prefetch(links.light, batch[edge])
    for edge in range(thrown):
        batch[edge] = links.light[batch[edge]]
    for edge in range(taken):
        batch[np.uint64(thrown + edge)] = room.opened[np.uint64(first + edge)]
    return state


@step
def _pick_absent(state: Word, is_absent: Array, count: int) -> Word:
    """Floyd's way to pick a subset."""
    for person in range(len(is_absent)):
        is_absent[person] = 0
    for last in range(len(is_absent) - count, len(is_absent)):
        state, u = uniform(state)
        person = int(u * (last + 1))
        is_absent[last if is_absent[person] else person] = 1
    return state


@step
def _leave_out(batch: Array, count: int, is_absent: Array) -> None:
    for edge in range(count):
        if is_absent[batch[2 * edge]] or is_absent[batch[2 * edge + 1]]:
            batch[2 * edge] = batch[2 * edge + 1]


@step
def _tally(sets: UnionFind, out: Draws, grid: int, row: int) -> Any:
    """Record the components so far, and return the size of the second largest."""
    snapshot(sets, 0)
    histogram, others, n = sets.histogram, out.others[grid], len(sets.size)
    largest, second = np.int64(sets.out[0, 0, 0]), np.int64(sets.out[0, 0, 1])
    least = -(-n // LARGE)
    squares, large = largest * largest, largest if largest >= least else 0
    histogram[largest] -= 1
    for size in range(1, second + 1):
        others[np.uint64(size)] += histogram[np.uint64(size)]
        squares += size * size * np.int64(histogram[np.uint64(size)])
    for size in range(least, second + 1):
        large += size * np.int64(histogram[size])
    histogram[largest] += 1
    sums, mean, share = out.sums[np.uint64(grid)], squares * (1 / n), large * (1 / n)
    sums[0, 0] += mean
    sums[0, 1] += share
    sums[1, 0] += mean * mean
    sums[1, 1] += share * share
    out.largest[np.uint64(row), np.uint64(grid)] = largest
    return second
