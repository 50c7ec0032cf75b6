"""The ordinary explanations of cluster sizes, and the hierarchies that are their alternative.

Each is a family of models, laid out over the unit cube so that its settings can be spread evenly.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from padic.inference.summary import Summary
from padic.models.base import Floats, Model
from padic.models.branching import ObservedChains
from padic.models.chains import Chains
from padic.models.er import ER
from padic.models.overdispersed import Overdispersed
from padic.models.parg import blocks
from padic.models.sampler import Sampler

M = TypeVar("M", bound=Model)

TRIES = 3  # Without single cases, a graph is the nearest to n linked vertices of so many.


@dataclass(frozen=True)
class Recording:
    """How sizes were recorded. Without single cases, n counts only those in larger clusters."""

    summary: Summary
    singles_counted: bool

    @property
    def complete(self) -> bool:
        """Whether every cluster is listed, single cases too."""
        return self.singles_counted and len(self.summary.bins) > 1 and not self.summary.listed

    @property
    def work(self) -> int:
        """About how many vertices a draw must simulate."""
        return self.summary.n * (1 if self.singles_counted else TRIES)

    def density(self, rows: NDArray[Any]) -> Floats:
        """Return what tells how dense each row is: its clusters, or else its largest size."""
        summary = self.summary
        few = summary.listed or len(summary.bins) == 1
        counts = summary.largest(rows)[..., 0] if few else summary.components(rows)
        return np.asarray(2 * np.sqrt(counts))

    def sampler(self, model: Model) -> Sampler:
        """Return a sampler of a model's sizes, as they would have been recorded."""
        sampler = self.summary.sampler(model, np.array([model.density], float))
        if self.singles_counted:
            return sampler
        draw = functools.partial(self._without_singles, sampler.draw, model.n)
        return sampler._replace(draw=draw, seconds=TRIES * sampler.seconds)

    def model(self, make: Callable[[int], M]) -> M:
        """Return the model that `make` gives for the number of vertices that suits the record."""
        n = self.summary.n
        model = make(n)
        for _ in range(0 if self.singles_counted else 2):
            sampler = model.sampler(np.array([model.density], float), 1, (1, 2))
            _, singles = sampler.draw(0, range(2 + 3000 // n))[0].mean(axis=0)
            model = make(round(model.n * min(n / (model.n - singles + 0.1), 50 * n / model.n)))
        return model

    def chains(self, R: float, k: float, **seen: Any) -> Sampler:
        """Return a sampler of chains; the keywords are those of `ObservedChains`."""
        summary, smallest = self.summary, 1 if self.singles_counted else 2
        model = ObservedChains(summary.n, R, k, smallest=smallest, **seen)
        return summary.cut(model.sampler(summary.k, summary.bins))

    def _without_singles(
        self, draw: Callable[..., NDArray[Any]], vertices: int, key: int, rows: range
    ) -> NDArray[Any]:
        summary = self.summary
        tries = draw(key, range(TRIES * rows.start, TRIES * rows.stop))
        tries = tries.reshape(len(rows), TRIES, tries.shape[-1])
        misses = abs(vertices - summary.binned(tries)[..., 0] - summary.n)
        found: NDArray[Any] = tries[None, np.arange(len(rows)), misses.argmin(axis=1)]
        summary.binned(found)[..., 0] = 0
        summary.largest(found)[summary.largest(found) == 1] = 0
        return found


class NullFamily(NamedTuple):
    """`sampler(recording, point)` draws at a point of the unit cube; so many `points` cover it.

    `given_clusters(n, clusters)` gives the points that make exactly so many clusters, if any do.
    `limit` is a simpler family nested in this one, so its p-value is a lower bound.
    """

    name: str
    sampler: Callable[[Recording, Floats], Sampler]
    points: int
    given_clusters: Callable[[int, int], Floats] | None = None
    limit: NullFamily | None = None


def _between(u: float, low: float, high: float) -> float:
    return float(low * (high / low) ** u)


def _degree(u: float, n: int) -> float:
    """Mean degrees from empty to connected, closest where a giant component forms."""
    return float(np.interp(u, [0, 0.12, 0.3, 0.88, 1], [0.02, 0.6, 1, 3, math.log(n) + 5]))


def _dispersion(u: float) -> float:
    return _between(u / 0.75, 0.03, 2) if u < 0.75 else 0.5 / max(1 - u, 1e-4)


def _equal_mixing(recording: Recording, point: Floats) -> Sampler:
    degree = _degree(point[0], recording.summary.n)
    return recording.sampler(recording.model(lambda n: ER(n, 0).at_degree(degree)))


def _unequal_mixing(recording: Recording, point: Floats) -> Sampler:
    dispersion = _between(point[1], 0.05, 20)
    threshold = dispersion / (1 + dispersion)  # The mean degree at which the giant forms.
    degree = _degree(point[0], recording.summary.n) * threshold ** (1 - point[0] ** 2)
    return recording.sampler(recording.model(lambda n: Overdispersed(n, degree, dispersion)))


def _traced_chains(recording: Recording, point: Floats) -> Sampler:
    R, k = 1 - point[0] ** 1.5, _dispersion(point[1])
    if recording.singles_counted:
        return recording.sampler(Chains(recording.summary.n, R, k))
    return recording.chains(max(R, 0.01), k)


def _chains_given(n: int, clusters: int) -> Floats:
    """The number of chains is sufficient for R, so only k is left open."""
    return np.column_stack([np.full(9, (clusters / n) ** (2 / 3)), np.linspace(0, 1, 9)])


def _partial_chains(recording: Recording, point: Floats) -> Sampler:
    """A third have ended. In the others, chains began all at once, or one after another."""
    R, k = 1 - 0.9 * point[0] ** 1.5, _dispersion(point[1])
    found, reported = min(1, 0.2 + point[2]), min(1, 0.1 + 1.5 * point[3])
    kind, share = divmod(min(3 * point[4], 2.999), 1)
    last = round(_between(share, 1, 10))
    generations = (None, range(last, last + 1), range(1, last + 2))[int(kind)]
    R *= 1.5 if generations else 1
    return recording.chains(R, k, found=found, reported=reported, generations=generations)


def _hierarchies(recording: Recording, point: Floats) -> Sampler:
    """Blocks of 2 to n / 2 vertices, at mean degrees where several big clusters arise."""
    n = recording.summary.n
    size = max(2, np.exp(np.interp(point[0], [0, 0.12, 0.93, 1], np.log([2, 8, n / 5, n / 2]))))
    degree = np.interp(point[1], [0, 0.95, 1], [1, 2.6, 8])
    leaving = _between(point[2], 0.01, 0.3)  # The odds that a link leaves its block.

    def make(n: int) -> Model:
        count = max(2, round(n / size))
        return blocks(n, count, (count - 1) * size / (size - 1) / leaving).at_degree(degree)

    return recording.sampler(recording.model(make))


EQUAL_MIXING = NullFamily("equal mixing", _equal_mixing, 64)
UNEQUAL_MIXING = NullFamily("unequal mixing", _unequal_mixing, 128, limit=EQUAL_MIXING)
TRACED_CHAINS = NullFamily("fully traced chains", _traced_chains, 128, _chains_given)
PARTIAL_CHAINS = NullFamily("partly seen chains", _partial_chains, 320, limit=TRACED_CHAINS)
HIERARCHIES = NullFamily("hierarchies", _hierarchies, 512)
NULL_FAMILIES = (EQUAL_MIXING, UNEQUAL_MIXING, TRACED_CHAINS, PARTIAL_CHAINS)
_OF_MODEL = {ER: EQUAL_MIXING, Overdispersed: UNEQUAL_MIXING, Chains: TRACED_CHAINS}


def families(null: type[Model] | Sequence[type[Model]] | None) -> tuple[NullFamily, ...]:
    """Return the families of these model classes, or all null families for None."""
    if null is None:
        return NULL_FAMILIES
    models = null if isinstance(null, list | tuple) else [null]
    if not models or not all(isinstance(m, type) and m in _OF_MODEL for m in models):
        raise ValueError(
            f"null must be padic.ER, padic.Overdispersed, padic.Chains, a list of them, or None "
            f"for every ordinary explanation; got {null!r}"
        )
    return tuple(family for model, family in _OF_MODEL.items() if model in models)


@functools.cache
def settings(family: NullFamily, skip: int = 0) -> Floats:
    """Return a family's points: the Halton sequence, stretched so that some lie on the faces."""
    from scipy.stats.qmc import Halton  # A slow import, which a graph's test does not need.

    points = Halton(5, scramble=False).fast_forward(1 + skip).random(family.points)
    return np.asarray((1.06 * points - 0.03).clip(0, 1))
