"""A hash set of undirected edges, in buckets of one cache line.

A bucket has seven slots, which hold 0 when empty, and counts the edges that overflowed past it.
So an operation seldom reads a second line or takes a branch that the processor cannot predict.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import step
from padic.engine.instructions import matches, mul_wide, prefetch, top_bit
from padic.engine.random import GOLDEN, MIXER, Word

type Table = NDArray[np.uint64]
ONE, EMPTY = np.uint64(1), np.uint64(0)
SLOTS, BUCKET = np.uint64(7), np.uint64(8)  # The overflow count follows the slots.
SLOT_BITS = np.uint64(2**7 - 1)
EDGES_PER_BUCKET = 2.5  # At this load under 1% of the buckets overflow.
SMALL = 2**12  # Up to so many edges, each can have a bucket and the table still fits the cache.


def allocate(edges: int) -> Table:
    """Return a table with room for that many edges, aligned to cache lines."""
    buckets, width = max(int(edges / EDGES_PER_BUCKET), min(edges, SMALL)) + 1, int(BUCKET)
    padded = np.empty((buckets + 1) * width, np.uint64)
    skipped = -padded.ctypes.data // padded.itemsize % width
    return padded[skipped : skipped + buckets * width]


@step
def clear(table: Table) -> None:
    """Remove every edge."""
    for cell in range(len(table)):
        table[cell] = 0


@step
def edge_key(u: Any, v: Any) -> Word:
    """The number that stands for an edge between two different vertices."""
    return np.uint64(min(u, v)) << np.uint64(32) | np.uint64(max(u, v))


@step
def contains(table: Table, key: Word) -> bool:
    """Whether the edge is in the set."""
    bucket = _home(table, key)
    buckets = len(table) // np.int64(BUCKET)
    for _ in range(buckets):  # In a tiny table, every bucket may count an overflow.
        found = _slots_with(table, bucket, key) != 0
        if found | (table[bucket + SLOTS] == 0):
            return bool(found)
        bucket = _next(table, bucket)
    return False


@step
def add(table: Table, key: Word) -> None:
    """Put in an edge that is absent."""
    _replace(table, _home(table, key), EMPTY, key, ONE)


@step
def remove(table: Table, key: Word) -> None:
    """Take out an edge that is present."""
    _replace(table, _home(table, key), key, EMPTY, ~EMPTY)  # Adding all ones subtracts 1.


@step
def prefetch_edge(table: Table, key: Word) -> None:
    """Ask for an edge's bucket to be brought into the cache."""
    prefetch(table, _home(table, key))


@step
def _replace(table: Table, bucket: Word, old: Word, new: Word, overflow: Word) -> None:
    while _slots_with(table, bucket, old) == 0:
        table[bucket + SLOTS] += overflow
        bucket = _next(table, bucket)
    table[bucket + top_bit(_slots_with(table, bucket, old))] = new


@step
def _slots_with(table: Table, bucket: Word, key: Word) -> Word:
    return matches(table, bucket, key) & SLOT_BITS


@step
def _home(table: Table, key: Word) -> Word:
    high, low = mul_wide(key, GOLDEN)
    return mul_wide((high ^ low) * MIXER, np.uint64(len(table)))[0] & ~SLOTS


@step
def _next(table: Table, bucket: Word) -> Word:
    return bucket + BUCKET if bucket + BUCKET < np.uint64(len(table)) else np.uint64(0)
