"""The row of numbers that stands for a graph, the same for the data and for every draw."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.engine.census import column
from padic.inference.observation import Observation
from padic.models.base import Model
from padic.models.graphs import graph_sampler
from padic.models.sampler import Sampler

LEADING = 5  # How many of the largest sizes are kept beside the binned ones.
SHORT_LIST = 8  # A list that stops short of n is binned too, if it is longer than this.


def fibonacci_bins(n: int, first: int = 1) -> tuple[int, ...]:
    """Return the bin boundaries 1, 2, 3, 5, 8, ... from `first` on; the last bin holds n."""
    borders = [1, 2, 3, 5]
    while borders[-1] <= n:
        borders.append(borders[-1] + borders[-2])
    return tuple(border for border in borders if border >= first)


@dataclass(frozen=True)
class Summary:
    """The k largest sizes, the number of components in each bin, and a graph's `Counts`.

    With `listed`, the bins hold only that many components, the largest.
    """

    n: int
    k: int
    bins: tuple[int, ...] = (1,)
    edges: int | None = None
    listed: int | None = None

    @classmethod
    def of(cls, seen: Observation) -> Summary:
        """Return the summary for an observation's kind of evidence."""
        if seen.evidence != "largest sizes":
            return cls(seen.n, LEADING, fibonacci_bins(seen.n), seen.edges)
        if len(seen.sizes) <= SHORT_LIST:
            return cls(seen.n, len(seen.sizes))
        return cls(seen.n, SHORT_LIST, fibonacci_bins(seen.n), listed=len(seen.sizes))

    @property
    def has_graph(self) -> bool:
        """Whether the rows end in a graph's `Counts`. Its edge count then fixes the density."""
        return self.edges is not None

    def row(self, seen: Observation) -> Floats:
        """Return the observation's row."""
        sizes = np.array(seen.sizes[: self.listed])
        largest = [*sizes[: self.k], *[0] * self.k][: self.k]
        binned = -np.diff([np.sum(sizes >= border) for border in self.bins])
        counts = seen.counts if self.has_graph else ()
        return np.array([*largest, *binned, *(counts or ())], float)

    def sampler(self, model: Model, densities: Floats) -> Sampler:
        """Return a sampler of rows. For a graph, the model grows until it has as many edges."""
        if self.has_graph:
            return graph_sampler(model, self.edges, self.k, self.bins)
        return self.cut(model.sampler(densities, self.k, self.bins))

    def cut(self, sampler: Sampler) -> Sampler:
        """Return a sampler that bins only as many components as were listed."""
        if self.listed is None:
            return sampler
        return sampler._replace(draw=functools.partial(self._cut, sampler.draw))

    def _cut(self, draw: Callable[..., NDArray[Any]], key: int, rows: range) -> NDArray[Any]:
        found = draw(key, rows)
        at_least = np.minimum(self.binned(found)[..., ::-1].cumsum(axis=-1), self.listed or self.n)
        self.binned(found)[..., ::-1] = np.diff(at_least, prepend=0)
        return found

    def largest(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Return the largest sizes of each row."""
        return rows[..., : self.k]

    def binned(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Return each row's number of components in each bin."""
        return rows[..., self.k : self.k + len(self.bins) - 1]

    def components(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Return the number of components in each row, or 0 unless the bins start at size 1."""
        total: NDArray[Any] = self.binned(rows).sum(axis=-1)
        return total if self.bins[0] == 1 else np.zeros_like(total)

    def stabilised(self, rows: NDArray[Any]) -> Floats:
        """Return the rows after a variance-stabilising transform: each has a spread of about 1.

        A size or a count x becomes 2 sqrt(x + 3/8), the Anscombe transform. The degrees' variance
        becomes sqrt(n / 2) times the log of its ratio to their mean.
        """
        if len(self.bins) > 1:
            rows = np.insert(rows, self.k, self.components(rows), axis=-1)
        scaled: Floats = 2 * np.sqrt(rows + 3 / 8)
        if self.has_graph:
            mean = 2 * rows[..., column("edges")] / self.n
            square = rows[..., column("squared_degrees")] / self.n
            ratio = (square - mean**2 + 1 / self.n) / (mean + 1 / self.n)
            scaled[..., column("squared_degrees")] = np.log(ratio) * (self.n / 2) ** 0.5
        return scaled
