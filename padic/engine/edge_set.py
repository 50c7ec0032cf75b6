"""A hash set of undirected edges, by linear probing. An empty slot holds 0."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import step
from padic.engine.instructions import mul_wide, prefetch
from padic.engine.random import Word

Table = NDArray[np.uint64]
ONE = np.uint64(1)


def allocate(edges: int) -> Table:
    """Return a table with room for that many edges. A sparse one is quicker while it is cached."""
    return np.empty(max(3 * edges, min(16 * edges, 2**16)) + 8, np.uint64)


@step
def clear(table: Table) -> None:
    """Remove every edge."""
    for slot in range(len(table)):
        table[slot] = 0


@step
def edge_key(u: Any, v: Any) -> Word:
    """The number that stands for an edge between two different vertices."""
    return np.uint64(min(u, v)) << np.uint64(32) | np.uint64(max(u, v))


@step
def slot_of(table: Table, key: Word) -> Word:
    """Where an edge is, or else the empty slot where it would go."""
    slot = _home(table, key)
    while table[slot] != 0 and table[slot] != key:
        slot = _after(table, slot)
    return slot


@step
def contains(table: Table, key: Word) -> bool:
    """Whether the edge is in the set."""
    return bool(table[slot_of(table, key)] != 0)


@step
def add(table: Table, key: Word) -> None:
    """Put an edge into the set."""
    table[slot_of(table, key)] = key


@step
def remove(table: Table, key: Word) -> None:
    """Take an edge out, and insert again those that may have probed past it."""
    slot = slot_of(table, key)
    table[slot] = 0
    slot = _after(table, slot)
    while table[slot] != 0:
        moved, table[slot] = table[slot], 0
        add(table, moved)
        slot = _after(table, slot)


@step
def prefetch_slot(table: Table, key: Word) -> None:
    """Ask for an edge's slot to be brought into the cache."""
    prefetch(table, _home(table, key))


@step
def _home(table: Table, key: Word) -> Word:
    high, low = mul_wide(key, np.uint64(0x9E3779B97F4A7C15))
    return mul_wide((high ^ low) * np.uint64(0xBF58476D1CE4E5B9), np.uint64(len(table)))[0]


@step
def _after(table: Table, slot: Word) -> Word:
    return slot + ONE if slot + ONE < np.uint64(len(table)) else np.uint64(0)
