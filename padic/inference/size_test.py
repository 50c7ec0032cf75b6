"""Cluster sizes against each null family: a Monte Carlo p-value, maximised over its settings."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from padic import progress
from padic.adjacency import Floats
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.estimates import LEVEL
from padic.inference.chance import HIERARCHIES, SizeNull, settings
from padic.inference.classifier import LEARNING_RATES, Classifier
from padic.inference.graph_test import FEWEST_DRAWS
from padic.inference.monte_carlo import CLOSE_CALL_DRAWS, PLAIN, TIE, is_close
from padic.inference.recording import Recording

# The budgets are set for a test of a few seconds. They bear on its power and on its noise.
TRAINING_ROWS, TRAINING_VERTICES = 100_000, 4 * 10**7  # The most, for each null.
HIERARCHY_ROWS = 3  # Times as many, since the hierarchies vary more.
TRAINING_SKIP = 1000  # The training's settings come after those of any test.
FEWEST_TRAINING_DRAWS = 4  # At each setting.
TESTED_VERTICES, FEWEST_SIMULATIONS, MOST_SIMULATIONS = 6e6, 199, 20_000  # At one setting.
SCREEN, ROUGH, FULL, CLOSE_CALL = range(4)  # The stages of a test.
SHARES = (0.01, 0.08, 1, CLOSE_CALL_DRAWS)  # Each stage's draws, as a share of the simulations.
SURVIVORS = (10, 4, 3, 3)  # How many of a null's settings go on from each stage,
KEPT_SHARE = 1 / 3  # and what share of them at most.
MAX_Z = 6  # Data lie within so many standard deviations of their setting's mean density.
LEAST_SPREAD = 0.5  # Added to that deviation, which may be 0.
TASK_VERTICES, FEWEST_TASKS, ROWS_AT_ONCE = 10**6, 8, 1000
BLAS = ThreadpoolController()  # Made once: its search for libraries outlasts a small test.
type Job = tuple[Floats, int]  # A setting, and the key of its draws.


def default_simulations(n: int) -> int:
    """Return the draws behind a p-value, if each has so many vertices."""
    return int(np.clip(TESTED_VERTICES / n, FEWEST_SIMULATIONS, MOST_SIMULATIONS))


class NullDistribution(NamedTuple):
    """One setting's sorted scores, and the mean and spread of the draws' `Recording.density`."""

    scores: Floats
    centre: float
    spread: float


class SizeTest:
    """Scores are simulated at every setting, and then more often where the p-value is largest.

    All draws are kept, but which of them a p-value uses depends on its data alone.
    """

    def __init__(
        self,
        recording: Recording,
        nulls: tuple[SizeNull, ...],
        simulations: int | None,
        seed: int,
    ) -> None:
        self.recording, self.nulls, self.seed = recording, nulls, seed
        simulations = simulations or default_simulations(recording.work)
        self.draws = [
            max(FEWEST_DRAWS * (1 + stage), int(share * simulations))
            for stage, share in enumerate(SHARES)
        ]
        self._drawn: dict[tuple[int, ...], NullDistribution] = {}

    def p_values(self, rows: NDArray[Any], pool: Pool, last: int = CLOSE_CALL) -> Floats:
        """Return the p-values after the `last` stage, shaped (rows, families)."""
        with BLAS.limit(limits=1):
            found = self._up_to(min(last, FULL), rows, pool)
            close = is_close(found.max(axis=1))
            if last == CLOSE_CALL and close.any():
                found[close] = self._up_to(last, rows[close], pool)
        return found

    def _up_to(self, last: int, rows: NDArray[Any], pool: Pool) -> Floats:
        found = np.empty((len(rows), len(self.nulls)))
        for place, family in enumerate(self.nulls):
            given = np.zeros(len(rows), int)
            if family.given_clusters and self.recording.complete:
                given += self.recording.summary.components(rows).astype(int)
            for clusters in np.unique(given).tolist():
                these = given == clusters
                found[these, place] = self._max_p_value(place, clusters, rows[these], last, pool)
            if family.limit in self.nulls:
                found[:, place] = found[:, [place, self.nulls.index(family.limit)]].max(axis=1)
        return found

    def _max_p_value(
        self, place: int, clusters: int, rows: NDArray[Any], last: int, pool: Pool
    ) -> Floats:
        """The largest p-value over one family's settings, given the clusters unless they are 0."""
        family = self.nulls[place]
        points = settings(family)
        if clusters and family.given_clusters:
            points = family.given_clusters(self.recording.summary.n, clusters)
        classifier = train(self.recording, self.nulls, pool)
        describe = functools.partial(_describe, self.recording, classifier, place)
        scores, densities = describe(rows).T
        bars = scores - TIE
        wanted, worst = np.ones((len(points), len(rows)), bool), np.ones(len(rows))
        for stage in range(last + 1):
            needed = np.flatnonzero(wanted.any(axis=1)).tolist()
            nulls = self._nulls((place, clusters, stage), points, needed, describe, pool)
            found, heights = np.zeros((2, *wanted.shape))
            if nulls:
                below = np.array([null.scores.searchsorted(bars) for null in nulls])
                found[needed] = 1 - below / (1 + self.draws[stage])
                heights[needed] = [null.scores[-1:] for null in nulls]
            if stage == SCREEN:
                wanted = _plausible_settings(nulls, densities)
            found[~wanted] = 0
            worst = np.where(wanted.any(axis=0), found.max(axis=0), worst)
            # Among equal p-values, the higher scores go first. A clear answer needs no more draws.
            ranks = np.lexsort((-heights, -found), axis=0).argsort(axis=0)
            wanted &= ranks < min(SURVIVORS[stage], int(KEPT_SHARE * len(points)))
            if stage > SCREEN:
                wanted &= worst < PLAIN
            if stage >= FULL:
                wanted &= worst > LEVEL / 4
        return worst

    def _nulls(
        self,
        purpose: tuple[int, int, int],
        points: Floats,
        needed: list[int],
        describe: Any,
        pool: Pool,
    ) -> list[NullDistribution]:
        place, _, stage = purpose
        new = [(*purpose, setting) for setting in needed if (*purpose, setting) not in self._drawn]
        jobs = [(points[name[-1]], derive(self.seed, 2, *name)) for name in new]
        drawn = _draw(self.recording, self.nulls[place], jobs, self.draws[stage], describe, pool)
        for name, (scores, densities) in zip(new, map(np.transpose, drawn), strict=True):
            self._drawn[name] = NullDistribution(np.sort(scores), densities.mean(), densities.std())
        return [self._drawn[*purpose, setting] for setting in needed]


def _plausible_settings(nulls: Sequence[NullDistribution], densities: Floats) -> NDArray[np.bool_]:
    """Which settings could give each density. The nearest third stay: the truth may be between."""
    _, centres, spreads = zip(*nulls, strict=True)
    misses = abs(densities - np.array(centres)[:, None]) / (
        np.array(spreads)[:, None] + LEAST_SPREAD
    )
    return np.asarray(misses <= np.maximum(MAX_Z, np.quantile(misses, KEPT_SHARE, axis=0)))


size_test = functools.lru_cache(maxsize=4)(SizeTest)


@functools.lru_cache(maxsize=16)
def train(recording: Recording, nulls: tuple[SizeNull, ...], pool: Pool) -> Classifier:
    """Train the statistic on other settings than the test's, so that it cannot overfit those."""
    rows = []
    for place, family in enumerate((HIERARCHIES, *nulls)):
        total = min(TRAINING_ROWS, TRAINING_VERTICES // recording.work)
        if family is HIERARCHIES:
            total *= HIERARCHY_ROWS
        points = settings(family, TRAINING_SKIP)
        jobs = [(point, derive(0, place, setting)) for setting, point in enumerate(points)]
        draws = max(FEWEST_TRAINING_DRAWS, total // len(points))
        rows.append(np.array(_draw(recording, family, jobs, draws, np.asarray, pool)))
    with progress.bar("Training the statistic", len(LEARNING_RATES)) as advance:
        return Classifier.train(recording.summary, rows[0], rows[1:], advance)


def _draw(
    recording: Recording,
    family: SizeNull,
    jobs: Sequence[Job],
    draws: int,
    reduce: Callable[[NDArray[Any]], Any],
    pool: Pool,
) -> list[NDArray[Any]]:
    """Each job's rows, reduced where they were drawn. Short jobs share a task."""
    if not jobs:
        return []
    family.sampler(recording, jobs[0][0]).compile()
    task = functools.partial(_draw_each, recording, family, draws, reduce)
    size = 1 + min(len(jobs) // FEWEST_TASKS, TASK_VERTICES // (draws * recording.summary.n))
    parts = [jobs[first : first + size] for first in range(0, len(jobs), size)]
    return [x for part in pool.map(task, parts, f"Simulating {family.name}") for x in part]


def _draw_each(
    recording: Recording,
    family: SizeNull,
    draws: int,
    reduce: Callable[[NDArray[Any]], Any],
    jobs: Sequence[Job],
) -> list[NDArray[Any]]:
    found = []
    for point, key in jobs:
        sampler = family.sampler(recording, point)
        parts = (
            range(draws)[first : first + ROWS_AT_ONCE] for first in range(0, draws, ROWS_AT_ONCE)
        )
        found.append(np.concatenate([reduce(sampler.draw(key, rows)[0]) for rows in parts]))
    return found


def _describe(recording: Recording, classifier: Classifier, place: int, rows: Any) -> Floats:
    return np.column_stack([classifier(rows)[:, place], recording.density(rows)])
