"""Random numbers for kernels. A stream is one 64-bit counter, derived from (key, index)."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import kernel, step
from padic.engine.instructions import mul_wide

type Word = Any  # An unsigned 64-bit integer, which wraps around.
TABLED = 128.0  # Poisson counts up to this mean come from a table.
GOLDEN, MIXER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)  # From SplitMix64.
_INCREMENT = np.uint64(0xA0761D6478BD642F)  # From wyrand.
_ALIAS = np.uint64(2**24 - 1)  # An alias table's entry: 40 bits of threshold, then the alias.


def derive(seed: int, *purpose: int) -> int:
    """Return a 64-bit key, independent of those for other seeds and other purposes."""
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0])


@step
def stream(key: Word, index: int) -> Word:
    """The state that realization `index` starts from, scattered by SplitMix64's mixer."""
    z = key + np.uint64(index) * GOLDEN
    z = (z ^ (z >> np.uint64(30))) * MIXER
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@step
def draw(state: Word) -> tuple[Word, Word]:
    """The next state and 64 random bits, by Wang Yi's wyrand."""
    state += _INCREMENT
    high, low = mul_wide(state, state ^ np.uint64(0xE7037ED1A0B428DB))
    return state, high ^ low


@step
def peek(state: Word, ahead: Any) -> Word:
    """The bits that `draw` will give after so many other draws, to prefetch what they pick."""
    return draw(state + np.uint64(ahead) * _INCREMENT)[1]


@step
def uniform(state: Word) -> tuple[Word, float]:
    """The next state and a number strictly between 0 and 1, from the word's top 52 bits."""
    state, word = draw(state)
    return state, (np.int64(word >> np.uint64(12)) + 0.5) * 2.0**-52


@step
def distinct_pair(word: Word, size: Word) -> tuple[Word, Word]:
    """Two different numbers below `size`."""
    first, word = mul_wide(word, size)
    second = mul_wide(word, size - np.uint64(1))[0]
    return first, second + np.uint64(1) if second >= first else second


@step
def poisson(state: Word, mean: float) -> tuple[Word, int]:
    """The next state and a Poisson count: by inversion, or by Hörmann's (1993) rejection.

    The constants are those of his algorithm PTRS, which holds for means from 10 up.
    """
    if mean < 10:
        state, u = uniform(state)
        count, term = 0, math.exp(-mean)
        while u > term > 0:
            u -= term
            count += 1
            term *= mean / count
        return state, count
    b = 0.931 + 2.53 * math.sqrt(mean)
    a = -0.059 + 0.02483 * b
    while True:
        state, u = uniform(state)
        state, v = uniform(state)
        edge = 0.5 - abs(u - 0.5)
        count = math.floor((2 * a / edge + b) * (u - 0.5) + mean + 0.43)
        if edge >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return state, count
        if count >= 0 and (edge >= 0.013 or v <= edge):
            hat = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)
            if math.log(hat) <= count * math.log(mean) - mean - math.lgamma(count + 1.0):
                return state, count


@step
def gamma(state: Word, shape: float) -> tuple[Word, float]:
    """The next state and a gamma variate of scale 1, by Marsaglia & Tsang (2000)."""
    d = shape + 2 / 3  # This draws for shape + 1, and the last line brings it down.
    while True:
        state, radius = uniform(state)
        state, turn = uniform(state)
        state, u = uniform(state)
        normal = math.sqrt(-2 * math.log(radius)) * math.cos(2 * math.pi * turn)
        root = 1 + normal / math.sqrt(9 * d)
        v = root * root * root
        if v > 0 and math.log(u) < normal * normal / 2 + d * (1 - v + math.log(v)):
            state, u = uniform(state)
            return state, d * v * math.exp(math.log(u) / shape)


@step
def urn_draw(state: Word, balls: NDArray[np.uint32], drawn: int, n: int, weight: float) -> Word:
    """The next state. Writes `balls[drawn]` from a Pólya urn of n colours of that weight each."""
    state, u = uniform(state)
    place = u * (n * weight + drawn)
    # Either a copy of an earlier ball, or a colour by its starting weight.
    balls[drawn] = min(n - 1, int(max(place - drawn, 0.0) * (1 / weight)))
    balls[drawn] = balls[np.uint64(int(min(place, drawn)))]
    return state


@step
def alias_draw(word: Word, tables: NDArray[np.uint64], row: Word) -> Word:
    """An index from one row of `alias_tables`."""
    slot, word = mul_wide(word, np.uint64(tables.shape[1]))
    entry = tables[row, slot]
    return slot if (word | _ALIAS) < entry else entry & _ALIAS


def alias_tables(weights: NDArray[np.float64]) -> NDArray[np.uint64]:
    """Return Walker's alias table for each row of weights."""
    totals = weights.sum(axis=1, keepdims=True)
    shares = np.ascontiguousarray(weights / np.where(totals > 0, totals, 1) * weights.shape[1])
    tables = np.empty(weights.shape, np.uint64)
    _fill_aliases(shares, tables, np.empty(weights.shape[1], np.int64))
    return tables


def poisson_tables(means: NDArray[np.float64]) -> NDArray[np.uint64]:
    """Return alias tables of Poisson counts, good for the means up to `TABLED`."""
    means = np.where(means <= TABLED, means, 0)
    width = int(means.max() + 8 * means.max() ** 0.5 + 12)  # Under 1e-14 lies beyond.
    terms = np.ones((len(means), width))
    terms[:, 1:] = means[:, None] / np.arange(1, width)
    return alias_tables(terms.cumprod(axis=1))


@kernel
def _fill_aliases(
    shares: NDArray[np.float64], tables: NDArray[np.uint64], queue: NDArray[np.int64]
) -> None:
    slots = shares.shape[1]
    for row in range(len(shares)):
        # Slots under their share fill the queue's front, the others its end.
        small, large = 0, slots
        for slot in range(slots):
            tables[row, slot] = slot
            if shares[row, slot] < 1:
                queue[small] = slot
                small += 1
            else:
                large -= 1
                queue[large] = slot
        for place in range(slots):
            if not place < large < slots:
                break
            slot, donor = queue[place], queue[large]
            threshold = np.uint64(max(shares[row, slot], 0.0) * 2.0**40)
            tables[row, slot] = (threshold << np.uint64(24)) | np.uint64(donor)
            shares[row, donor] -= 1 - shares[row, slot]
            if shares[row, donor] < 1:
                large += 1
