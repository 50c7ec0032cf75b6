"""The ordinary explanations of cluster sizes, and the hierarchies that are their alternative.

A test tries settings all over each one's ranges, and takes the most favourable. The spacing of a
parameter only decides where those settings lie closest.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from padic.adjacency import Floats
from padic.inference.nulls import Null, Parameter, by_ratio
from padic.inference.observation import Observation
from padic.inference.recording import Recording
from padic.models.base import Model
from padic.models.branching import ObservedChains
from padic.models.chains import Chains
from padic.models.er import ER
from padic.models.overdispersed import Overdispersed
from padic.models.parg import blocks
from padic.models.sampler import Sampler

GROWING_R = 1.5  # Chains that still grow may have up to this R, where ended ones have up to 1.
LEAST_R = 0.01  # At 0 there would be no chain of two.
RARELY_LISTED = 1e-7  # No register rests on chains that reach its smallest size so seldom.
GIVEN_POINTS = 9  # The values of k that are tried where the number of chains fixes R.
OVERHANG = 0.03  # The share of the settings that lie at each end of a range.
_DEGREE_PLACES = (0, 0.12, 0.3, 0.88, 1)  # Most settings lie where a giant component forms.


def _has_clusters(seen: Observation) -> bool:
    return 1 < seen.sizes[0] < seen.n


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SizeNull(Null):
    """A family of models of cluster sizes."""

    suits: Callable[[Observation], bool] = _has_clusters
    make_sampler: Callable[..., Sampler]  # Takes a recording, and each parameter by its name.
    points: int  # So many settings cover the ranges.
    reason: str = ""  # Completes "These clusters could be chance: ...".
    precedence: int = 0  # Of the nulls that remain, a verdict gives the reason of the lowest.
    model: type[Model] | None = None  # The class that stands for it in `HierarchyTest`.
    limit: SizeNull | None = None  # A simpler null within this one, whose p-value is a lower bound.
    is_outbreak: bool = False
    # Takes n and a number of clusters, and gives the points that make exactly so many.
    given_clusters: Callable[[int, int], Floats] | None = None

    def setting(self, point: Floats, n: int) -> dict[str, Any]:
        """Return each parameter's value at a point of the unit cube."""
        return {x.name: x.at(place, n) for x, place in zip(self.parameters, point, strict=False)}

    def sampler(self, recording: Recording, point: Floats) -> Sampler:
        """Return a sampler of sizes at a point of the unit cube."""
        return self.make_sampler(recording, **self.setting(point, recording.summary.n))


@functools.cache
def settings(null: SizeNull, skip: int = 0) -> Floats:
    """Return a null's points: the Halton sequence, stretched so that some lie on the faces."""
    from scipy.stats.qmc import Halton  # A slow import, which a graph's test does not need.

    sequence = Halton(len(null.parameters), scramble=False).fast_forward(1 + skip)
    return np.asarray(((1 + 2 * OVERHANG) * sequence.random(null.points) - OVERHANG).clip(0, 1))


def _connected(n: int) -> float:
    """A mean degree at which over 99% of random graphs are connected."""
    return math.log(n) + 5


def _half(n: int) -> float:
    return n / 2


def _degree_knots(low: float, high: float) -> list[float]:
    return [low, 0.6, 1, 3, high]


def _around_the_giant(place: float, low: float, high: float) -> float:
    return float(np.interp(place, _DEGREE_PLACES, _degree_knots(low, high)))


def _near_the_top(place: float, low: float, high: float) -> float:
    """Sizes change fastest with R as it nears 1."""
    return float(high - (high - low) * place**1.5)


def _up_to_poisson(place: float, low: float, high: float) -> float:
    """Three quarters lie below 2, by ratio. The rest are even in 1 / k."""
    if place < 0.75:
        return by_ratio(place / 0.75, low, 2)
    return 0.5 / max(1 - place, 0.5 / high)


def _often_the_top(slope: float, place: float, low: float, high: float) -> float:
    return min(high, low + slope * place)


def _ended_or_growing(place: float, low: float, high: float) -> range | None:
    """A third have ended. In a third all chains began at once, and in the rest one by one."""
    if place < 1 / 3:
        return None
    if place < 2 / 3:
        age = round(by_ratio(3 * place - 1, low, high - 1))
        return range(age, age + 1)
    oldest = 1 + round(by_ratio(3 * place - 2, low, high - 1))
    return range(1, oldest + 1)


def _mostly_middling(place: float, low: float, high: float) -> float:
    """Most blocks have from 8 members to a fifth of all."""
    logs = np.interp(place, [0, 0.12, 0.93, 1], np.log([low, 8, 2 * high / 5, high]))
    return float(max(low, np.exp(logs)))


def _mostly_sparse(place: float, low: float, high: float) -> float:
    """Past a mean degree of 2.6, the blocks seldom show as several big clusters."""
    return float(np.interp(place, [0, 0.95, 1], [low, 2.6, high]))


DEGREE = Parameter(
    "degree", "links per member, from nearly none to connected", 0.02, _connected, _around_the_giant
)
DISPERSION = Parameter(
    "k", "the dispersion: small for superspreading, large for none", 0.03, 5000, _up_to_poisson
)


def _equal_mixing(recording: Recording, degree: float) -> Sampler:
    return recording.sampler(recording.model(lambda n: ER(n, 0).at_degree(degree)))


def _unequal_mixing(recording: Recording, degree: float, evenness: float) -> Sampler:
    """Hubs form a giant component at a lower degree, so the sparser settings shrink towards it."""
    knots = _degree_knots(DEGREE.low, DEGREE.highest(recording.summary.n))
    giant, place = evenness / (1 + evenness), np.interp(degree, knots, _DEGREE_PLACES)
    weight = degree * giant ** (1 - place**2)
    return recording.sampler(recording.model(lambda n: Overdispersed(n, weight, evenness)))


def _traced_chains(recording: Recording, R: float, k: float) -> Sampler:
    if recording.smallest == 1:
        return recording.sampler(Chains(recording.summary.n, R, k))
    return _recorded_chains(recording, max(R, LEAST_R), k)


def _chains_given(n: int, clusters: int) -> Floats:
    """The number of chains is sufficient for R, so only k is left open."""
    place = (clusters / n) ** (2 / 3)  # Where `_near_the_top` gives R = 1 - clusters / n.
    return np.column_stack([np.full(GIVEN_POINTS, place), np.linspace(0, 1, GIVEN_POINTS)])


def _partial_chains(
    recording: Recording, R: float, k: float, generations: range | None, **shares: float
) -> Sampler:
    R = GROWING_R * R if generations else R
    return _recorded_chains(recording, R, k, generations=generations, **shares)


def _recorded_chains(recording: Recording, R: float, k: float, **seen: Any) -> Sampler:
    summary = recording.summary
    chains = ObservedChains(summary.n, R, k, smallest=recording.smallest, **seen)
    if chains.chances.sum() < RARELY_LISTED:  # Ended chains at R = 1 reach any size.
        chains = ObservedChains(summary.n, 1, k, smallest=recording.smallest)
    return summary.cut(chains.sampler(summary.k, summary.bins))


def _hierarchies(recording: Recording, size: float, degree: float, leaving: float) -> Sampler:
    def make(n: int) -> Model:
        count = max(2, round(n / size))
        return blocks(n, count, (count - 1) * size / (size - 1) / leaving).at_degree(degree)

    return recording.sampler(recording.model(make))


EQUAL_MIXING = SizeNull(
    name="equal mixing",
    wording="random links, with everyone equally likely to meet",
    reason="random links give such sizes",
    precedence=1,
    model=ER,
    parameters=(DEGREE,),
    make_sampler=_equal_mixing,
    points=64,
)
UNEQUAL_MIXING = SizeNull(
    name="unequal mixing",
    wording="random links, with some far more connected than others",
    reason="random links give such sizes, if some are far more connected than others",
    precedence=2,
    model=Overdispersed,
    parameters=(
        DEGREE._replace(meaning="as for equal mixing; hubs lower the sparse end further"),
        Parameter("evenness", "the gamma shape of the members' activity: small for hubs", 0.05, 20),
    ),
    make_sampler=_unequal_mixing,
    points=128,
    limit=EQUAL_MIXING,
)
TRACED_CHAINS = SizeNull(
    name="fully traced chains",
    wording="independent chains of transmission, fully traced",
    reason="ordinary chains of transmission give such sizes",
    precedence=0,
    model=Chains,
    parameters=(Parameter("R", "how many others a case infects", 0, 1, _near_the_top), DISPERSION),
    make_sampler=_traced_chains,
    points=128,
    is_outbreak=True,
    given_clusters=_chains_given,
)
PARTIAL_CHAINS = SizeNull(
    name="partly seen chains",
    wording="independent chains with cases missed, or still growing",
    reason="chains of transmission give such sizes, if some are only partly seen",
    precedence=3,
    parameters=(
        Parameter("R", f"as above, and {GROWING_R} times that if they grow", 0.1, 1, _near_the_top),
        DISPERSION,
        Parameter(
            "found", "the chance that a case is found", 0.2, 1, functools.partial(_often_the_top, 1)
        ),
        Parameter(
            "reported",
            "the chance that a found case gets its cluster reported",
            0.1,
            1,
            functools.partial(_often_the_top, 1.5),
        ),
        Parameter("generations", "how long chains that grow have run", 1, 11, _ended_or_growing),
    ),
    make_sampler=_partial_chains,
    points=320,
    is_outbreak=True,
    limit=TRACED_CHAINS,
)
SIZE_NULLS = (EQUAL_MIXING, UNEQUAL_MIXING, TRACED_CHAINS, PARTIAL_CHAINS)

HIERARCHIES = SizeNull(  # No null, but what the statistic learns to tell from them.
    name="hierarchies",
    wording="equal blocks that keep most links inside",
    parameters=(
        Parameter("size", "the members of a block", 2, _half, _mostly_middling),
        Parameter("degree", "links per member", 1, 8, _mostly_sparse),
        Parameter("leaving", "the odds that a link leaves its block", 0.01, 0.3),
    ),
    make_sampler=_hierarchies,
    points=512,
)
