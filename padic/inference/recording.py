"""How cluster sizes were recorded, and a model's draws as they would have been."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.inference.observation import Observation
from padic.inference.summary import SHORT_LIST, Summary
from padic.models.base import Model
from padic.models.sampler import Sampler

BIN_RATIO = 1.25  # Each class of sizes is so much wider than the last.
# Where small clusters are not listed, a model needs more vertices than the n that are.
TRIES = 3  # A draw is the nearest to n listed vertices of so many.
MAX_UNLISTED = 50  # At most so many times n are simulated.
PILOT_VERTICES = 3000  # About so many tell what share is listed.
SOME_LISTED = 0.1  # Added to the pilot's count of them, which may be 0.


@dataclass(frozen=True)
class Recording:
    """A summary of sizes, whose n counts only the members of clusters from the `smallest` up."""

    summary: Summary
    smallest: int = 1

    @classmethod
    def of(cls, seen: Observation) -> Recording:
        """Return how an observation's sizes were recorded."""
        summary = replace(Summary.of(seen), edges=None)
        if len(summary.bins) > 1:
            steps = np.arange(np.log(seen.n + 1) / np.log(BIN_RATIO) + 1)
            borders = np.rint(BIN_RATIO**steps).astype(int).tolist()
            bins = {1, seen.smallest, *(size for size in borders if size > seen.smallest)}
            summary = replace(summary, k=SHORT_LIST, bins=tuple(sorted(bins)))
        return cls(summary, seen.smallest)

    @property
    def complete(self) -> bool:
        """Whether every cluster is listed, single cases too."""
        return self.smallest == 1 and len(self.summary.bins) > 1 and not self.summary.listed

    @property
    def work(self) -> int:
        """About how many vertices a draw must simulate."""
        return self.summary.n if self.smallest == 1 else TRIES * self.summary.n

    def density(self, rows: NDArray[Any]) -> Floats:
        """Return what tells how dense each row is: its clusters, or else its largest size.

        Twice the root of a count has a spread of about 1.
        """
        summary = self.summary
        few = summary.listed or len(summary.bins) == 1
        counts = summary.largest(rows)[..., 0] if few else summary.components(rows)
        return np.asarray(2 * np.sqrt(counts))

    def sampler(self, model: Model) -> Sampler:
        """Return a sampler of a model's sizes, as they would have been recorded."""
        summary, density = self.summary, np.array([model.density], float)
        if self.smallest == 1:
            return summary.sampler(model, density)
        sampler = model.sampler(density, summary.k, (*self._unlisted, *summary.bins[1:]))
        draw = functools.partial(self._listed_only, sampler.draw, model.n)
        return Sampler(draw, TRIES * sampler.seconds, 1, summary.k + len(summary.bins) - 1)

    def model[M: Model](self, make: Callable[[int], M]) -> M:
        """Return the model that `make` gives for the number of vertices that suits the record."""
        n = self.summary.n
        model = make(n)
        if self.smallest > 1:
            for _ in range(2):  # The share that is listed changes a little with the size.
                density, bins = np.array([model.density], float), (*self._unlisted, self.smallest)
                rows = model.sampler(density, 1, bins).draw(0, range(2 + PILOT_VERTICES // n))[0]
                listed = model.n - (rows[:, 1:] @ self._unlisted).mean() + SOME_LISTED
                model = make(round(model.n * min(n / listed, MAX_UNLISTED * n / model.n)))
        return model

    @property
    def _unlisted(self) -> range:
        return range(1, self.smallest)

    def _listed_only(
        self, draw: Callable[..., NDArray[Any]], vertices: int, key: int, rows: range
    ) -> NDArray[Any]:
        """`draw` counts each unlisted size in a bin of its own. The summary has one for all."""
        k, n, unlisted = self.summary.k, self.summary.n, self._unlisted
        tries = draw(key, range(TRIES * rows.start, TRIES * rows.stop))
        tries = tries.reshape(len(rows), TRIES, tries.shape[-1])
        misses = abs(vertices - tries[..., k : k + len(unlisted)] @ unlisted - n)
        best = tries[None, np.arange(len(rows)), misses.argmin(axis=1)]
        found: NDArray[Any] = np.delete(best, slice(k + 1, k + len(unlisted)), axis=-1)
        self.summary.binned(found)[..., 0] = 0
        self.summary.largest(found)[self.summary.largest(found) < self.smallest] = 0
        return found
