"""Bracketing the densities worth trying, and choosing among models by successive halving."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from padic.adjacency import Floats
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.inference.metrics import Metric, mean_and_error
from padic.inference.summary import Summary
from padic.models.base import Model

MAX_DEGREE = 128.0  # Where a search stops, unless told otherwise; ER is connected long before.
JUST_UNDER = 1 - 1e-14  # Keeps rounding from carrying a mean degree over a bound.
# The budgets were tuned to match the scores of Hua & Hovestadt (2021) in a few seconds.
# A bracket takes up to 12 passes, each of 32 draws at 24 densities, until it spans over 5 of them.
PASSES, BRACKET_DRAWS, BRACKET_POINTS, NARROW = 12, 32, 24, 5
REACH = 4.0  # The first pass ends at this mean degree, and each wider one so many times further.
WIDE_DEGREE, WIDE_POINTS = 8, 32  # A further grid, for scores that may peak outside the bracket.
ROUND_SECONDS, MOST_DRAWS = 0.6, 100_000  # Of one round of halving, and of one model in it.
FEWEST_DRAWS, FEWEST_SIMILARITY_DRAWS = 8, 64  # A similarity rests on rare draws, and needs more.
KEPT_SPAN, KEPT_POINTS = 0.15, 12  # A model's next densities score within this share of its best.
NOISE_ERRORS = 3  # Or within so many standard errors.
ONE_IN = 4  # Of the models goes on to the next round.
HALVING, PATTERN_STEPS = 10, (1.4, 1.18, 1.09)  # The first stage's key; each step half the last.


class Curve(NamedTuple):
    """A score against density.

    Attributes
    ----------
    densities, mean_degrees : numpy.ndarray
        Where it was measured.
    values, stderr : numpy.ndarray
        The score, and its standard error.
    near : numpy.ndarray
        How many draws came near the data.
    """

    densities: Floats
    mean_degrees: Floats
    values: Floats
    stderr: Floats
    near: Floats


class Candidate(NamedTuple):
    """A model, the densities at which to try it next, and its last score: high is good."""

    model: Model
    densities: Floats
    score: float = -np.inf


def density_grid(model: Model, low: float, high: float, count: int) -> Floats:
    """Return densities from `low` to `high`, in steps that widen once the mean degree is large."""
    degrees = np.geomspace(model.degree_at(low) + 0.5, model.degree_at(high) + 0.5, count) - 0.5
    return _between(model, low, high, degrees)


def _between(model: Model, low: float, high: float, degrees: Floats) -> Floats:
    """The two ends as they are, and the densities of the degrees in between."""
    return np.unique(np.clip([low, *model.densities_at(degrees[1:-1]), high], low, high))


def bracket(model: Model, summary: Summary, target: Floats, top: float, key: int) -> Floats:
    """Return the densities, up to mean degree `top`, at which a model might give the target row.

    The largest size only grows with density, and the number of components only falls. So a few
    draws rule out all densities below one and above another, and a second pass zooms in.
    """
    if summary.edges is not None:
        return model.densities_at([2 * summary.edges / summary.n])
    ceiling, reach = model.densities_at([top * JUST_UNDER])[0], REACH
    low, high = 0.0, min(ceiling, model.densities_at([reach])[0])
    for attempt in range(PASSES):
        grid = density_grid(model, low, high, BRACKET_POINTS)
        rows = summary.sampler(model, grid).samples(derive(key, attempt), BRACKET_DRAWS)
        rising = np.stack([summary.largest(rows)[..., 0], -summary.components(rows)], axis=-1)
        wanted = np.array([target[0], -summary.components(target)])
        least, most = rising.min(axis=1), rising.max(axis=1)
        slack = (most - least) / 2  # With it, about four standard deviations from the mean.
        sparse = np.flatnonzero((wanted > most + slack).any(axis=1)).max(initial=0)
        dense = np.flatnonzero((wanted < least - slack).any(axis=1) | (least[:, 0] == model.n))
        if not len(dense) and reach and high < ceiling:
            reach *= REACH
            low, high = grid[sparse], min(ceiling, model.densities_at([reach])[0])
            continue
        first, last = sorted((int(sparse), int(dense.min(initial=len(grid) - 1))))
        if first == last:
            first, last = max(0, first - 1), min(len(grid) - 1, last + 1)
        low, high, reach = grid[first], grid[last], 0.0
        if last - first > NARROW or len(grid) < BRACKET_POINTS:
            break
    return density_grid(model, low, high, BRACKET_POINTS)


@dataclass(frozen=True)
class Search:
    """One observation's search. `effort` scales the simulation time that each round may take."""

    metric: Metric
    seed: int
    top: float = MAX_DEGREE
    density: float | None = None  # If the user fixed it.
    effort: float = 1.0

    def candidate(self, model: Model) -> Candidate:
        """Return a model with the densities to start from."""
        if self.density is not None:
            return Candidate(model, np.array([self.density], float))
        metric = self.metric
        densities = bracket(model, metric.summary, metric.target, self.top, derive(self.seed, 0))
        if metric.name in ("S", "binned"):  # These may peak where the largest size is far off.
            ends = model.densities_at(np.minimum([0, WIDE_DEGREE], self.top * JUST_UNDER))
            densities = np.union1d(densities, density_grid(model, ends[0], ends[1], WIDE_POINTS))
        return Candidate(model, densities)

    def draws(self, candidate: Candidate, seconds: float, least: int, most: int) -> int:
        """Return how many realizations fit into a time."""
        each = self.metric.summary.sampler(candidate.model, candidate.densities).seconds
        return max(least, min(most, int(seconds * self.effort / each)))

    def curve(
        self, candidate: Candidate, stage: int, draws: int, pool: Pool | None = None
    ) -> Curve:
        """Score a candidate at its densities. Each stage has draws of its own."""
        sampler = self.metric.summary.sampler(candidate.model, candidate.densities)
        blocks = sampler.blocks(derive(self.seed, 1, stage), draws, pool, self.metric.totals)
        *_, near = totals = functools.reduce(np.add, blocks)
        degrees = np.array([candidate.model.degree_at(density) for density in candidate.densities])
        return Curve(candidate.densities, degrees, *mean_and_error(totals), near)

    def narrowed(self, model: Model, curve: Curve, share: float, count: int) -> Candidate:
        """Return the range that scores within a `share` of the best, or within its noise."""
        scores = self.metric.sign * curve.values
        best = scores.argmax()
        margin = max(NOISE_ERRORS * curve.stderr[best], share * abs(scores[best]))
        kept = np.flatnonzero(scores >= scores[best] - margin)
        first, last = max(kept[0] - 1, 0), min(kept[-1] + 1, len(scores) - 1)
        # The new densities lie closest where the old ones did.
        degrees = np.interp(np.linspace(first, last, count), range(len(scores)), curve.mean_degrees)
        low, high = curve.densities[[first, last]]
        densities = _between(model, low, high, degrees)
        if count < last - first:  # A thinner grid might step over the best of two peaks.
            densities = np.union1d(densities, curve.densities[best])
        return Candidate(model, densities, float(scores[best]))

    def evaluate(self, stage: int, seconds: float, least: int, candidate: Candidate) -> Candidate:
        """Score one candidate on this thread, and narrow its densities."""
        curve = self.curve(candidate, stage, self.draws(candidate, seconds, least, MOST_DRAWS))
        if self.metric.sign < 0 and not curve.near.any():  # It cannot make the graph's edges.
            return candidate._replace(score=-np.inf)
        return self.narrowed(candidate.model, curve, KEPT_SPAN, KEPT_POINTS)

    def ranked(
        self, candidates: Sequence[Candidate], stage: int, least: int, pool: Pool
    ) -> list[Candidate]:
        """Score the candidates on at least so many fresh draws, and return them best first."""
        evaluate = functools.partial(self.evaluate, stage, ROUND_SECONDS / len(candidates), least)
        return sorted(
            pool.map(evaluate, candidates, "Searching"), key=lambda candidate: -candidate.score
        )

    def successive_halving(
        self, candidates: Sequence[Candidate], fixed: Sequence[str], pool: Pool
    ) -> Model:
        """Return the best model. Each round keeps a quarter, and scores those on fresh draws.

        Continuous shape parameters are then refined by three steps of pattern search.
        """
        least, stage, factors = FEWEST_DRAWS, HALVING, list(PATTERN_STEPS)
        if self.metric.sign > 0:
            least = max(least, int(FEWEST_SIMILARITY_DRAWS * self.effort))
        while True:
            if len(candidates) == 1:
                best = candidates[0].model
                others = best.neighbours(factors.pop(0), fixed) if factors else []
                if not others:
                    return best
                candidates = list(pool.map(self.candidate, [best, *others], "Refining"))
            ranked = self.ranked(candidates, stage, least, pool)
            if len(candidates) >= 2 * ONE_IN:  # Several go on, and can afford more draws each.
                least = round(least * (1 + 2 * self.effort))
            candidates, stage = ranked[: max(1, len(ranked) // ONE_IN)], stage + 1
