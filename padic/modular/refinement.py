"""Partition refinement (Habib, Paul and Viennot 1999): an order that keeps each module together.

The arrays are unsigned, which spares numba its test for a negative index. Short loops are `while`
loops, which the compiler does not unroll: unrolling adds branches that cannot be predicted.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.engine.compiling import kernel, step
from padic.engine.instructions import prefetch

type Indices = NDArray[np.uint32]

# A part is a range of positions. Its fields lie together, so a visit misses the cache once.
_PART = np.dtype([(name, np.uint32) for name in ("start", "stop", "hits", "state")])
_IDLE, _STACKED, _FIRST_SLOT = range(3)  # A part's state; that of a queued one is its slot.
_SINGLETON = 0  # The part of any vertex that shares it with no other, which spares most look-ups.


def factorising_order(indptr: Indices, indices: Indices) -> Indices:
    """Order the vertices so that every strong module is an interval."""
    n = len(indptr) - 1
    order, parts = np.arange(n, dtype=np.uint32), np.empty(n + 1, _PART)
    parts[1] = 0, n, 0, _IDLE
    part_of, can_split = np.ones(n, np.uint32), np.ones(n, bool)
    first_pivot, lists = np.full(n + 1, n, np.uint32), np.empty((3, n + _FIRST_SLOT), np.uint32)
    _refine(indptr, indices, order, order.copy(), part_of, parts, can_split, first_pivot, lists)
    return order


@kernel
def _refine(
    indptr: Indices,
    indices: Indices,
    order: Indices,
    position: Indices,
    part_of: Indices,
    parts: Any,
    can_split: NDArray[np.bool_],
    first_pivot: Indices,
    lists: Indices,
) -> None:
    """Between rounds each part is a module. A round splits the first one around a centre, until
    the pieces are modules again.

    A vertex `can_split` until it is scanned with no neighbour in its own part. `first_pivot` is the
    vertex that was last scanned for a whole part, or n.
    """
    n, stack, touched, queue = len(order), lists[0], lists[1], lists[2]
    made, height, head, tail, cursor = 1, 0, _FIRST_SLOT, _FIRST_SLOT, 0
    while made < n:
        while part_of[order[cursor]] == _SINGLETON:
            cursor += 1
        whole = part_of[order[cursor]]
        centre = order[cursor] if first_pivot[whole] == n else first_pivot[whole]
        first_pivot[whole], middle, end = n, cursor, parts[whole].stop
        for i in range(indptr[centre], indptr[centre + 1]):
            if part_of[indices[i]] == whole:
                _move(order, position, indices[i], np.uint32(middle))
                middle += 1
        _move(order, position, centre, np.uint32(middle))
        if cursor < middle < end - 1:
            made += 1
            new = np.uint32(made)
            _split(order, part_of, parts, whole, new, middle - cursor, np.bool_(False))
            small, large = _by_size(parts, new, whole)
            stack[0], parts[small].state = small, _STACKED
            queue[tail], parts[large].state = large, tail
            height, tail = 1, tail + 1
        made += 1
        _split(order, part_of, parts, whole, np.uint32(made), np.int64(1), middle == end - 1)

        while (height > 0 or head < tail) and made < n:
            if height > 0:
                height -= 1
                pivot = stack[np.uint32(height)]
                count = _size(parts, pivot)
            else:  # With the stack empty the oldest part is a module: any one vertex stands for it.
                pivot, count = queue[np.uint32(head)], 1
                head += 1
                first_pivot[pivot] = order[parts[pivot].start]
            parts[pivot].state, here = _IDLE, np.int64(parts[pivot].start)
            low, high = min(here, middle), max(here, middle)  # Parts between split to the right.
            for at in range(here, here + count):
                y = order[np.uint32(at)]
                if not can_split[y]:
                    continue
                entry, listed, at_home = indptr[y], 0, False
                while entry < indptr[y + 1]:  # Move y's neighbours to one end of their parts.
                    w, entry = indices[entry], np.uint32(entry + 1)
                    p = part_of[w]
                    at_home |= p == pivot
                    part = parts[p]
                    if p == _SINGLETON or p == pivot or part.start >= end:
                        continue
                    prefetch(indices, indptr[w])
                    touched[np.uint32(listed)], moved = p, np.int64(part.hits)
                    if moved == 0:
                        listed += 1
                    right = (low < part.start) & (part.start < high)
                    to = part.stop - 1 - moved if right else part.start + moved
                    _move(order, position, w, np.uint32(to))
                    part.hits = moved + 1
                can_split[y] = at_home
                for k in range(listed):  # Split those ends off.
                    p = touched[k]
                    part = parts[p]
                    moved, part.hits = np.int64(part.hits), 0
                    if moved == _size(parts, p):
                        continue
                    made += 1
                    small = new = np.uint32(made)
                    right = (low < part.start) & (part.start < high)
                    _split(order, part_of, parts, p, new, moved, right)
                    slot = part.state
                    if slot != _STACKED:
                        small, large = _by_size(parts, new, p)
                        if slot == _IDLE:
                            slot, tail = np.uint32(tail), tail + 1
                        queue[slot], parts[large].state = large, slot
                    stack[np.uint32(height)], parts[small].state = small, _STACKED
                    height += 1


@step
def _size(parts: Any, part: Any) -> Any:
    return np.int64(parts[part].stop) - parts[part].start


@step
def _by_size(parts: Any, one: Any, other: Any) -> tuple[Any, Any]:
    return (one, other) if _size(parts, one) <= _size(parts, other) else (other, one)


@step
def _move(order: Indices, position: Indices, vertex: Any, to: Any) -> None:
    other, source = order[to], position[vertex]
    order[source], position[other] = other, source
    order[to], position[vertex] = vertex, to


@step
def _split(
    order: Indices, part_of: Indices, parts: Any, old: Any, new: Any, count: Any, right: Any
) -> None:
    """Make a `new` part of so many vertices at the `right` end of an `old` one, or at its left."""
    rest, piece = parts[old], parts[new]
    start, stop = np.int64(rest.start), np.int64(rest.stop)
    at = np.uint32(stop - count if right else start)
    piece.start, piece.stop, piece.hits, piece.state = at, at + count, 0, _IDLE
    rest.start, rest.stop = (start, stop - count) if right else (start + count, stop)
    while at < piece.stop:
        part_of[order[at]] = new if count > 1 else _SINGLETON
        at = np.uint32(at + 1)
    if stop - start - count == 1:
        part_of[order[rest.start]] = _SINGLETON
