"""The row of numbers that stands for a graph, the same for the data and for every draw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.inference.observation import Observation
from padic.models.base import Floats, Model, Sampler

LEADING = 5  # How many of the largest sizes are kept beside the binned ones.
MOST_LISTED = 8  # How many are kept of a list that stops short of n.


def fibonacci_bins(n: int, first: int = 1) -> tuple[int, ...]:
    """Return the borders 1, 2, 3, 5, 8, ... from `first` on; the last bin holds n."""
    borders = [1, 2, 3, 5]
    while borders[-1] <= n:
        borders.append(borders[-1] + borders[-2])
    return tuple(border for border in borders if border >= first)


@dataclass(frozen=True)
class Summary:
    """The k largest sizes, the number of components in each bin, and a graph's `Counts`."""

    n: int
    k: int
    bins: tuple[int, ...] = (1,)
    edges: int | None = None

    @classmethod
    def of(cls, seen: Observation) -> Summary:
        """Return the summary for an observation's kind of evidence."""
        if seen.evidence == "largest sizes":
            return cls(seen.n, min(len(seen.sizes), MOST_LISTED))
        return cls(seen.n, LEADING, fibonacci_bins(seen.n), seen.edges)

    def row(self, seen: Observation) -> Floats:
        """Return the observation's row."""
        largest = [*seen.sizes, *[0] * self.k][: self.k]
        binned = -np.diff([np.sum(np.array(seen.sizes) >= border) for border in self.bins])
        counts = () if self.edges is None else seen.counts
        return np.array([*largest, *binned, *(counts or ())], float)

    def sampler(self, model: Model, densities: Floats) -> Sampler:
        """Return a sampler of rows. For a graph, the model grows until it has as many edges."""
        if self.edges is None:
            return model.sampler(densities, self.k, self.bins)
        return model.graph_sampler([self.edges], self.k, self.bins)

    def components(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Return the number of components in each row, or 0 unless the bins hold them all."""
        count = len(self.bins) - 1 if self.bins[0] == 1 else 0
        total: NDArray[Any] = rows[..., self.k : self.k + count].sum(axis=-1)
        return total

    def standardised(self, rows: NDArray[Any]) -> Floats:
        """Return the rows on a scale where chance moves each number by about 1.

        A size or a count x becomes 2 sqrt(x + 3/8), which steadies a Poisson count's variance.
        The degrees' variance becomes sqrt(n / 2) times the log of its ratio to their mean.
        """
        if len(self.bins) > 1:
            rows = np.insert(rows, self.k, self.components(rows), axis=-1)
        scaled: Floats = 2 * np.sqrt(rows + 0.375)
        if self.edges is not None:
            mean, square = 2 * rows[..., -4] / self.n, rows[..., -3] / self.n
            ratio = (square - mean**2 + 1 / self.n) / (mean + 1 / self.n)
            scaled[..., -3] = np.log(ratio) * (self.n / 2) ** 0.5
        return scaled
