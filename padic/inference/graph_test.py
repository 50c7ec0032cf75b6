"""Contacts against their own random rewirings: have they more short cycles, clusters or groups?"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from padic.adjacency import Floats
from padic.engine.census import column
from padic.engine.pool import Pool, chunks
from padic.engine.random import derive
from padic.engine.rewiring import Keep, Rewiring, allows_swap, has_hubs
from padic.estimates import LEVEL, Estimate
from padic.groups.found import Groups, groups_of
from padic.inference.chance import EQUAL_MIXING
from padic.inference.monte_carlo import CLOSE_CALL_DRAWS, PLAIN, is_close
from padic.inference.nulls import Null
from padic.inference.observation import Observation, observe_network
from padic.models.base import Model
from padic.models.sampler import Sampler
from padic.network import Network

# The statistic. These were tuned for the power against the hierarchies of Hua & Hovestadt (2021).
RANKS = 5  # The clusters after the largest count up to this rank.
SIZE_WEIGHT = 0.5  # Of their members, beside the cycles' 1.
MASKED = 4  # Where 4-cycles outnumber triangles by this factor, triangles also count alone.
ROOT_OFFSET = 0.4  # The root of a count plus about 3/8 has a steady spread (Anscombe 1948).
TINY = 1e-6  # Stands in for a spread of 0, and for the gap between scores that tie.

# The draws are each one short of a round number, so that the p-values are round.
FEWEST_DRAWS, PILOT_DRAWS, POWER_DRAWS, MOST_DRAWS = 19, 99, 199, 1999
SMALL, LARGE = 2000, 400_000  # Edges: a small graph gets the most draws, and a large one 49.
EDGES_DRAWN = 2e7  # Between the two, the draws have about so many edges in all.
SECONDS_PER_VERTEX = 1e-4  # Rough, as measured: for the whole test of one drawn graph.
LEAST_BOUND = 0.001  # False groups were seen in none of thousands of graphs; no less is claimed.


class Contrast(NamedTuple):
    """A count in a graph, beside that in its rewirings.

    Attributes
    ----------
    seen : int
        The count in the graph. Cycles are sampled in a large, dense one.
    expected : Estimate
        Its mean over the rewirings.
    """

    seen: int
    expected: Estimate


class Rewired(NamedTuple):
    """How a graph compares with its rewirings.

    Attributes
    ----------
    p_value : float
        By these counts alone, without the search for groups.
    draws : int
        The number of rewirings.
    cycles : Contrast
        Triangles and 4-cycles together.
    outside : Contrast
        The vertices in the second to fifth largest clusters.
    triangles : Contrast
        Triangles alone. Only a graph with more of them than its rewirings can stand out.
    excess : {"cycles", "outside", "triangles"}
        The count that lies furthest above its rewirings'.
    null : Null
        The kind of rewiring.
    """

    p_value: float
    draws: int
    cycles: Contrast
    outside: Contrast
    triangles: Contrast
    excess: str
    null: Null


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RewiringNull(Null):
    """Random graphs that `keep` something of the data. That leaves no parameter open."""

    keep: Keep

    @property
    def keeps_degrees(self) -> bool:
        """Whether each vertex keeps its degree, as it does in the score of groups."""
        return self.keep is not Keep.EDGE_COUNT

    def can_differ(self, seen: Observation) -> bool:
        """Tell whether any draw can be another graph than the data."""
        return allows_swap(seen.ends) if self.keeps_degrees else seen.informative

    def sampler(self, seen: Observation) -> Rewiring:
        """Return the chain that draws them."""
        return Rewiring.of(seen.ends, RANKS, self.keep)


def _are_contacts(seen: Observation) -> bool:
    """Rewiring closes cycles and breaks trees apart, so it is no null for transmission."""
    return seen.has_cycles and seen.edge_kind != "correlations"


def _are_contacts_with_hubs(seen: Observation) -> bool:
    return _are_contacts(seen) and has_hubs(seen.ends)


def _have_only_weights_to_show(seen: Observation) -> bool:
    """Such as a complete graph, which is its own only rewiring."""
    return _are_contacts(seen) and seen.has_weights and not allows_swap(seen.ends)


def _has_edges(seen: Observation) -> bool:
    return bool(seen.edges)


REWIRING = RewiringNull(
    name="rewiring",
    wording="random links, with each member keeping its number of links",
    suits=_are_contacts,
    keep=Keep.DEGREES,
)
HUB_REWIRING = RewiringNull(
    name="rewiring that favours hubs",
    wording=f"{REWIRING.wording} and the best connected often linked to each other",
    suits=_are_contacts_with_hubs,
    keep=Keep.DEGREES_AND_HUBS,
    caveat="Where a few members have so many of the links, only strong groups can show.",
)
SAME_EDGE_COUNT = RewiringNull(  # Equal mixing, where the graph is seen.
    name=EQUAL_MIXING.name, wording=EQUAL_MIXING.wording, suits=_has_edges, keep=Keep.EDGE_COUNT
)
RANDOM_WEIGHTS = Null(
    name="random weights",
    wording="weights that follow only how active each member is",
    suits=_have_only_weights_to_show,
)
REWIRINGS = (REWIRING, HUB_REWIRING)


def default_draws(edges: int) -> int:
    """Return how many rewirings a graph gets, unless its user says."""
    if edges < SMALL:
        return MOST_DRAWS
    if edges > LARGE:
        return 49
    hundreds = math.ceil(min(10, EDGES_DRAWN / 100 / edges))
    return 100 * hundreds - 1


def rewiring_tests(
    seen: Observation, nulls: Sequence[RewiringNull], draws: int, key: int, pool: Pool | None
) -> list[Rewired]:
    """Return the test against each of the nulls that suits the graph, and can differ from it."""
    tests: list[Rewired] = []
    for null in reversed(nulls):  # The lenient ones come last.
        if null.suits(seen) and null.can_differ(seen):
            tests.insert(0, _rewiring_test(seen, null, draws, key, pool))
            if tests[0].p_value > PLAIN:  # The other nulls can no longer change the outcome.
                draws = min(draws, PILOT_DRAWS)
    return tests


def bounded_p_values(
    network: Network, tests: Sequence[Rewired], seed: int, pool: Pool
) -> tuple[list[float], Groups | None]:
    """Return each test's p-value, or a smaller bound from groups, and any search's result.

    Hubs make so many short cycles that groups can hide among them, and two sides hide them from
    triangles. But 2^bits is about a ratio of likelihoods, so by Markov's inequality chance saves b
    bits at most once in 2^b. Saying who is in which group costs about what one edge each saves, so
    a graph with no more edges than linked vertices is not searched.
    """
    p_values = [test.p_value for test in tests]
    by_degrees = any(isinstance(x.null, RewiringNull) and x.null.keeps_degrees for x in tests)
    unclear = any(test.p_value > max(LEVEL / 2, 1 / (1 + test.draws)) for test in tests)
    if not (by_degrees and unclear and network.edges > len(network.linked)):
        return p_values, None
    groups = groups_of(network, seed, pool)
    return [min(p_value, bound_of(groups)) for p_value in p_values], groups


def bound_of(groups: Groups) -> float:
    """Return how often at most chance would give such groups."""
    return max(2**-groups.bits, LEAST_BOUND)


def simulated_p_values(
    model: Model,
    nulls: Sequence[RewiringNull],
    draws: int | None,
    key: int,
    realizations: int,
    pool: Pool,
) -> Floats:
    """Return the p-value of each graph that a model draws, or NaN where its sizes must decide."""
    task = functools.partial(_p_values_of_draws, model, nulls, draws, key)
    parts = chunks(realizations, SECONDS_PER_VERTEX * model.n, np.dtype(float).itemsize)
    return np.concatenate(list(pool.map(task, parts, "Rewiring")))


def _p_values_of_draws(
    model: Model, nulls: Sequence[RewiringNull], draws: int | None, key: int, rows: range
) -> Floats:
    found = np.full(len(rows), np.nan)
    for place, row in enumerate(rows):
        network = Network(range(model.n), model._edges(key, row).T)
        seen = observe_network(network)
        if any(null.suits(seen) for null in nulls):
            count = draws or min(POWER_DRAWS, default_draws(network.edges))
            tests = rewiring_tests(seen, nulls, count, derive(key, row), None)
            found[place] = max(bounded_p_values(network, tests, key, Pool(1))[0], default=1.0)
    return found


def _rewiring_test(
    seen: Observation, null: RewiringNull, simulations: int, key: int, pool: Pool | None
) -> Rewired:
    """Rank a graph among up to `simulations` rewirings, or more in a close call."""
    graph = null.sampler(seen)
    graph.draw(0, range(0))  # Compile on this thread.
    start = functools.partial(_start, graph)
    [(row, centre)] = pool.map(start, [key], "Rewiring") if pool else [start(key)]
    sampler, counts, p_value = Sampler(centre.draw, graph.seconds, 1, len(row)), _counts(row), 0.0
    pilot = FEWEST_DRAWS if len(graph.ends) > 2 * LARGE else PILOT_DRAWS
    totals = min(pilot, simulations), simulations, CLOSE_CALL_DRAWS * simulations
    for stage, total in enumerate(totals):
        is_last = stage == len(totals) - 1
        if p_value > PLAIN or (is_last and not (pool and is_close(p_value))):
            break
        if missing := total + 1 - len(counts):
            drawn = sampler.samples(derive(key, 1, stage), missing, pool)[0]
            counts = np.vstack([counts, _counts(drawn)])
            p_value = rank(counts, needs_triangles=null.keeps_degrees)
    means, errors = counts[1:].mean(axis=0), counts[1:].std(axis=0) / (len(counts) - 1) ** 0.5
    cycles, outside, triangles = (
        Contrast(int(count), Estimate(float(mean), float(error)))
        for count, mean, error in zip(counts[0], means, errors, strict=True)
    )
    above = np.where(counts[0] > means, _standardised(counts)[0], -np.inf)
    excess = ("cycles", "outside", "triangles")[above.argmax()]
    return Rewired(p_value, len(counts) - 1, cycles, outside, triangles, excess, null)


def _start(graph: Rewiring, key: int) -> tuple[Floats, Rewiring]:
    return graph.row(), graph.centred(key)


def _counts(rows: Floats) -> Floats:
    triangles, squares = rows[..., column("triangles")], rows[..., column("four_cycles")]
    return np.column_stack([triangles + squares, rows[..., 1:RANKS].sum(axis=-1), triangles])


def _standardised(counts: Floats) -> Floats:
    """All rows set the scale alike, which keeps them exchangeable."""
    cycles, outside, triangles = counts.T
    stable = np.column_stack(
        [np.sqrt(cycles + ROOT_OFFSET), np.log1p(outside), np.sqrt(triangles + ROOT_OFFSET)]
    )
    return np.asarray((stable - stable.mean(axis=0)) / (stable.std(axis=0) + TINY))


def rank(counts: Floats, needs_triangles: bool = True) -> float:
    """Return the share of rows that score as high as the first; each has a `Rewired`'s counts.

    Two sides, such as men and women, make 4-cycles with no groups at all, but remove triangles.
    So a graph without extra triangles stands out no more than its triangles do. Against
    equal mixing alone, two sides are as good a finding as any.
    """
    cycles, outside, triangles = _standardised(counts).T
    # Few clusters are no evidence against groups: many files hold only their largest one.
    scores = cycles + SIZE_WEIGHT * np.maximum(outside, 0)
    all_cycles, _, all_triangles = counts.sum(axis=0)
    if all_cycles - all_triangles > MASKED * all_triangles > 0:
        scores = np.maximum(scores, triangles)
    p_value, counted = np.mean(scores >= scores[0] - TINY), counts[:, -1]
    if needs_triangles and counted[0] <= counted.mean():
        p_value = max(p_value, np.mean(counted >= counted[0]))
    return float(p_value)
