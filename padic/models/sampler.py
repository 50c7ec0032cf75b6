"""From a model's stream of edges to rows of component sizes, in chunks over workers."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.pool import Pool, chunks
from padic.engine.union_find import UnionFind, allocate_sets

Stream = Callable[[UnionFind, np.uint64, int], None]  # Takes a key, and the first realization.


class Sampler(NamedTuple):
    """`draw(key, rows)` gives an array of shape (steps, rows, width), at about `seconds` a row.

    The time is a formula, never a measurement, so that whatever it decides is reproducible.
    """

    draw: Callable[[int, range], NDArray[Any]]
    seconds: float
    steps: int
    width: int

    def blocks(
        self,
        key: int,
        realizations: int,
        pool: Pool | None = None,
        reduce: Callable[[NDArray[Any]], Any] = np.asarray,
    ) -> Iterator[Any]:
        """Yield each chunk's samples in order, reduced by their worker, or here without a pool."""
        task = functools.partial(_reduced, self.draw, reduce, key)
        parts = chunks(realizations, self.seconds, 4 * self.steps * self.width)
        if pool is None:
            return map(task, parts)
        self.compile()
        return pool.map(task, parts, "Simulating")

    def samples(self, key: int, realizations: int, pool: Pool | None = None) -> NDArray[Any]:
        """Return all the chunks' samples as one array."""
        return np.hstack(list(self.blocks(key, realizations, pool)))

    def compile(self) -> None:
        """Compile the kernels once, on the thread that shows progress, by drawing nothing."""
        self.draw(0, range(0))


def _reduced(draw: Callable[..., Any], reduce: Callable[..., Any], key: int, rows: range) -> Any:
    return reduce(draw(key, rows))


def sizes_of_stream(
    stream: Stream, n: int, steps: int, k: int, bins: tuple[int, ...], key: int, rows: range
) -> NDArray[np.int32]:
    """Return the largest and the binned sizes of these realizations of a stream."""
    sets = allocate_sets(n, steps, len(rows), k, bins)
    stream(sets, np.uint64(key), rows.start)
    return sets.out


def with_capacity(capacity: int, attempt: Callable[[int], int]) -> None:
    """Repeat `attempt` until it fits. It returns the capacity that it needs, and draws alike."""
    while (needed := attempt(capacity)) > capacity:
        capacity = needed + needed // 4
