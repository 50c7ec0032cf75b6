"""What a line list says beside its clusters: who infected whom, when, and who came from outside."""

import re
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph
from scipy.special import xlogy

from padic.estimates import DROP
from padic.network import Array, Network

# Headings, by their letters in lower case.
_ONSET = re.compile(
    "(date|day|dt|time)?(of)?(symptoms?|illness|sx|rash)?onset(of)?(symptoms?)?(date|day|dt|time)?"
)
_IMPORTED, _YES = re.compile(r"(is)?imported(case)?"), ("1", "1.0", "true", "y", "yes")
FEWEST_COMPARED = 10  # Of early cases, and of late ones.


class Infections(NamedTuple):
    """Each link's infector and case, and its share: a case with two infectors is half of each's."""

    infectors: Array
    cases: Array
    shares: Array
    n: int

    @classmethod
    def of(cls, network: Network, onsets: Array | None = None) -> Infections:
        """Where two cases name each other, the one that fell ill first is the infector."""
        one, other = network.ends
        is_reversed = network.infectors == other
        if onsets is not None:
            is_reversed |= (network.infectors != one) & (onsets[other] < onsets[one])
        infectors, cases = np.where(is_reversed, [other, one], [one, other])
        return cls(infectors, cases, 1 / np.bincount(cases)[cases], len(network.labels))

    @property
    def offspring(self) -> Array:
        """How many others each case infected."""
        return np.bincount(self.infectors, self.shares, self.n)

    @property
    def is_first(self) -> Array:
        """Whether each case has no infector."""
        return np.asarray(np.bincount(self.cases, minlength=self.n) == 0)

    @property
    def generations(self) -> Array:
        """How many infections lie between each case and the first of its chain."""
        arcs = coo_array((self.shares, (self.infectors, self.cases)), (self.n, self.n))
        first = np.flatnonzero(self.is_first)
        return np.asarray(csgraph.dijkstra(arcs, indices=first, unweighted=True, min_only=True))


def columns_of(network: Network) -> list[Any]:
    """Return the names of the cases' attributes."""
    return list(dict.fromkeys(name for own in network.attributes.values() for name in own))


def letters(name: Any) -> str:
    """Return a heading without its letter case, marks and remarks in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", str(name).casefold())


def onset_column(network: Network) -> Any:
    """Return the attribute with the onsets: the reader's, one with a standard heading, or None."""
    return network.reading.get("onset") or next(
        (name for name in columns_of(network) if _ONSET.fullmatch(letters(name))), None
    )


def imported_cases(network: Network) -> dict[Any, Any]:
    """Return each case that is marked as imported, with the attribute that says so."""
    flags = {name for name in columns_of(network) if _IMPORTED.fullmatch(letters(name))}
    return {
        case: name
        for case, own in network.attributes.items()
        for name, value in own.items()
        if _IMPORTED.fullmatch(letters(value)) or (name in flags and str(value).lower() in _YES)
    }


def early_and_late(
    offspring: Array, exposures: Array, order: Array, k: float
) -> tuple[float, float] | None:
    """Return R for the first half of the cases and for the rest, if they differ at the 5% level.

    A case's exposure is the share of its offspring that can have shown.
    """
    if len(order) < 2 * FEWEST_COMPARED:
        return None
    ranked = np.argsort(order, kind="stable")
    middle = order[ranked[np.searchsorted(exposures[ranked].cumsum(), exposures.sum() / 2)]]
    is_early = order < middle if np.sum(order < middle) >= FEWEST_COMPARED else order <= middle
    if min(is_early.sum(), (~is_early).sum()) < FEWEST_COMPARED:
        return None

    def fitted(cases: Any) -> tuple[float, float]:
        counts = offspring[cases]
        R = counts.sum() / exposures[cases].sum()
        means = R * exposures[cases]
        return float(R), np.sum(xlogy(counts, means) - (k + counts) * np.log1p(means / k))

    (early, first), (late, rest), (_, both) = map(fitted, (is_early, ~is_early, slice(None)))
    return (early, late) if first + rest - both > DROP else None
