"""From a model's stream of edges to rows of component sizes, in chunks over workers."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from padic.engine.pool import Pool, chunks
from padic.engine.union_find import UnionFind, allocate_sets

type Stream = Callable[[UnionFind, np.uint64, int], None]  # Takes a key, and the first realization.


class Sampler(NamedTuple):
    """Draws rows of component sizes.

    Attributes
    ----------
    draw : callable
        `draw(key, rows)` gives an array of shape (steps, rows, width), for a range of realizations.
    seconds : float
        About what a row takes. It is a formula, never a measurement, so that whatever it decides is
        reproducible.
    steps, width : int
        The numbers of densities and of columns.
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
        """Draw chunk by chunk.

        Parameters
        ----------
        key, realizations : int
            Which draws, and how many.
        pool : Pool, optional
            The workers; by default this thread.
        reduce : callable
            What a worker makes of each chunk.

        Returns
        -------
        iterator
            Those results, in order.
        """
        task = functools.partial(_reduced, self.draw, reduce, key)
        parts = chunks(realizations, self.seconds, 4 * self.steps * self.width)
        if pool is None:
            return map(task, parts)
        self.compile()
        return pool.map(task, parts, "Simulating")

    def samples(self, key: int, realizations: int, pool: Pool | None = None) -> NDArray[Any]:
        """Draw all at once.

        Parameters
        ----------
        key, realizations : int
            Which draws, and how many.
        pool : Pool, optional
            The workers; by default this thread.

        Returns
        -------
        numpy.ndarray
            Of shape (steps, realizations, width).
        """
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


def room_for(edges: float) -> int:
    """Return a capacity that a Poisson number of edges with this mean hardly ever exceeds."""
    return int(1.1 * edges) + 4096


def with_capacity(capacity: int, attempt: Callable[[int], int]) -> None:
    """Repeat `attempt` until it fits. It returns the capacity that it needs, and draws alike."""
    while (needed := attempt(capacity)) > capacity:
        capacity = needed + needed // 4
