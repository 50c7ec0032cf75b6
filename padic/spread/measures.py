"""One network under each measure: as it is, with groups apart, cut evenly, or with people out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.estimates import Estimate
from padic.network import Array, Network
from padic.spread.contacts import Parting, rates_for
from padic.spread.percolation import Draws, percolate

AS_IT_IS = "as it is"
PICKS = "who join the groups", "best connected", "at random"
LEVELS, PEOPLE = range(2)  # The purposes of a key.


class Table(NamedTuple):
    """A row for each R and measure, with the draws behind it and its place in them."""

    frame: pd.DataFrame
    sources: list[tuple[Draws, int]]


@dataclass(frozen=True, eq=False)
class Study:
    """What is asked. A measure keeps the rate of transmission, and changes the weights."""

    network: Network
    weights: Array
    Rs: Array
    rates: Array
    partings: list[Parting]
    remaining: float
    realizations: int
    seed: int

    @property
    def n(self) -> int:
        """The number of people."""
        return len(self.network.labels)

    def afresh(self, purpose: int, realizations: int, Rs: Array | None = None) -> Study:
        """Return the same with other draws, and perhaps at other values of R."""
        rates = self.rates if Rs is None else rates_for(Rs, self.weights, self.n)
        Rs, seed = self.Rs if Rs is None else Rs, derive(self.seed, PEOPLE + purpose)
        return replace(self, Rs=Rs, rates=rates, realizations=realizations, seed=seed)

    def by_level(self, pool: Pool) -> Table:
        """Simulate the network as it is, and with each level's groups apart."""
        cut = [np.where(x.crosses(self.network.ends), self.remaining, 1) for x in self.partings]
        losses = [0.0, *(self._lost(share * self.weights) for share in cut)]
        # An even cut is the whole network at a lower rate, so one pass gives them all.
        lowered = np.outer(self.rates, 1 - np.array(losses))
        grid, places = np.unique(lowered, return_inverse=True)
        whole = self._draw(self.weights, grid, pool, LEVELS, 0)
        apart = [
            self._draw(share * self.weights, self.rates, pool, LEVELS, level)
            for level, share in enumerate(cut, 1)
        ]
        names = [AS_IT_IS, *(parting.name for parting in self.partings)]
        rows, sources = [], []
        for step, (R, evens) in enumerate(zip(self.Rs, places.reshape(lowered.shape), strict=True)):
            sources += (own := [(whole, evens[0]), *((draws, step) for draws in apart)])
            for name, lost, source, even in zip(names, losses, own, evens, strict=True):
                if_even = _columns("mean_size_if_even", whole.means(even)[0])
                rows.append({"R": R, "measure": name} | _figures(lost, *source) | if_even)
        return Table(pd.DataFrame(rows), sources)

    def without_people(self, parting: Parting, count: int, pool: Pool) -> pd.DataFrame:
        """Simulate the network with so many people out of all contact, picked in three ways."""
        ends, rows = self.network.ends, []
        scores = self.contact(parting.crosses(ends)), self.contact(np.True_)
        for way, name in enumerate(PICKS):
            if way < len(scores):
                picked = np.argsort(-scores[way], kind="stable")[:count]
                weights = np.where(np.isin(ends, picked).any(axis=0), 0, self.weights)
                lost, draws = (
                    self._lost(weights),
                    self._draw(weights, self.rates, pool, PEOPLE, way),
                )
            else:  # Each draw picks anew.
                lost = 1 - (1 - count / self.n) * (1 - count / (self.n - 1))
                draws = self._draw(self.weights, self.rates, pool, PEOPLE, way, absent=count)
            rows += [
                {"R": R, "picked": name, "people": count} | _figures(lost, draws, step)
                for step, R in enumerate(self.Rs)
            ]
        return pd.DataFrame(rows).sort_values("R", kind="stable", ignore_index=True)

    def contact(self, is_counted: Array | np.bool_) -> Array:
        """Return each person's total weight on these links."""
        weights = np.tile(np.where(is_counted, self.weights, 0), 2)
        return np.bincount(self.network.ends.ravel(), weights, self.n)

    def _lost(self, weights: Array) -> float:
        return float((self.weights - weights).sum() / self.weights.sum())

    def _draw(
        self, weights: Array, rates: Array, pool: Pool, *purpose: int, absent: int = 0
    ) -> Draws:
        key, ends = derive(self.seed, *purpose), self.network.ends
        return percolate(self.n, ends, weights, rates, key, self.realizations, pool, absent)


def _figures(lost: float, draws: Draws, step: int) -> dict[str, float]:
    size, large = draws.means(step)
    return {"contact_lost": lost} | _columns("mean_size", size) | _columns("large", large)


def _columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, f"{name}_stderr": estimate.stderr}
