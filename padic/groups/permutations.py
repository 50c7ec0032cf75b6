"""Permutation tests of nested groups: of all levels together, and of each given the others."""

import functools
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from padic.engine.compiling import kernel
from padic.engine.instructions import mul_wide
from padic.engine.pool import Pool, chunks
from padic.engine.random import Word, derive, draw, stream
from padic.groups.levels import pairs_by_level
from padic.groups.preference import fit_activities
from padic.groups.ratio import log_likelihood
from padic.network import Array

SECONDS_PER_STEP = 3e-9  # Rough, as measured: for one part or one end, at one level.
ROW_BYTES = 16  # Of a shuffle's two counts.
TIE = 1e-6  # Scores within this of each other are equal, and a tie counts against the data.
HANDICAP = 1.0  # The standard deviations by which the weights must raise a score, to count.


class Shuffles(NamedTuple):
    """How many there are, their seed, and where they run."""

    permutations: int
    seed: int
    pool: Pool


class _Parts(NamedTuple):
    """What a test moves whole. A part trades places only with those that have the same `first`."""

    groups: Array  # The group at each place, with a row for each level.
    first: Array
    ends: Array  # The edges between two parts, with a row for each end.
    weights: Array
    activities: Array


def p_values(
    groups: Array, ends: Array, weightings: list[Array], shuffles: Shuffles
) -> tuple[list[float], Array | None]:
    """Return the p-value of all levels together and then of each, and the weighting that helped.

    The data and each shuffle alike take their best score, so the tests stay exact.
    """
    plain = _scores(groups, ends, None, shuffles)
    weighted = [_scores(groups, ends, weights, shuffles) - HANDICAP for weights in weightings]
    scores = np.max([plain, *weighted], axis=0)
    gains = [(own[:, 0] - plain[:, 0].clip(HANDICAP)).max() for own in weighted]
    helped = weightings[np.argmax(gains)] if max(gains, default=0) > 0 else None
    return np.mean(scores >= scores[:, :1] - TIE, axis=1).tolist(), helped


def _scores(groups: Array, ends: Array, weights: Array | None, shuffles: Shuffles) -> Array:
    """A row for each test, with the data's standardised score and then each shuffle's."""
    n, pairs = groups.shape[1], pairs_by_level(groups)
    every = np.array([np.zeros(n, int), *groups, np.arange(n)])
    counted = np.ones(ends.shape[1]) if weights is None else weights
    inside = _shuffled(_parts(every[:-1], every[-1], ends, counted), shuffles, 0)[1]
    edges = (-np.diff(inside, append=0)).clip(0)
    if weights is None:
        scores = [log_likelihood(edges, pairs, edges / pairs)]
    else:
        scores = [xlogy(edges, edges / pairs).sum(axis=1)]
    for level in range(1, len(groups) + 1):
        parts = _with_activities(
            _parts(every[level - 1 : level + 1], every[level + 1], ends, counted)
        )
        (around, expected), (_, inside) = _shuffled(parts, shuffles, level).mT
        # Parts differ in activity, so a shuffle changes what is expected too.
        scores.append((inside - expected) / np.sqrt(abs(expected * (around - expected)) + TIE))
    rows = np.array(scores)
    return np.asarray((rows - rows.mean(axis=1)[:, None]) / (rows.std(axis=1)[:, None] + TIE**0.5))


def _parts(groups: Array, parts: Array, ends: Array, weights: Array) -> _Parts:
    """Gather the vertices into parts, and keep the edges between parts of one coarsest group."""
    members = np.unique(parts, return_index=True)[1]  # One vertex of each part.
    order = np.argsort(groups[0, members], kind="stable")
    groups, links = groups[:, members[order]], np.argsort(order)[parts[ends]]
    kept = (links[0] != links[1]) & (groups[0, links[0]] == groups[0, links[1]])
    places = (
        x.astype(np.uint32, "C")
        for x in (groups, groups[0].searchsorted(groups[0]), links[:, kept])
    )
    return _Parts(*places, weights[kept], np.zeros(len(order)))  # type: ignore[call-arg]


def _with_activities(parts: _Parts) -> _Parts:
    """Fit them as if the finer level did not matter. The product of two is the edges expected."""
    if not len(parts.weights):
        return parts
    fit = fit_activities(parts.groups[:1], parts.ends, parts.weights)
    return parts._replace(activities=fit.values * np.sqrt(fit.rates[1]))


def _shuffled(parts: _Parts, shuffles: Shuffles, test: int) -> Array:
    """Shuffle the parts, and sum the expected and the real edges inside each level's groups.

    The result has the shape (2, 1 + permutations, levels), and starts with the data.
    """
    task = functools.partial(_count, parts, derive(shuffles.seed, test))
    seconds = SECONDS_PER_STEP * len(parts.groups) * (len(parts.first) + parts.ends.size)
    first, rest = (
        task(range(1)),
        chunks(shuffles.permutations, seconds, ROW_BYTES),
    )  # Compiles here.
    rest = [range(rows.start + 1, rows.stop + 1) for rows in rest]
    return np.hstack([first, *shuffles.pool.map(task, rest, "Permutations")])


def _count(parts: _Parts, key: int, rows: range) -> Array:
    found, totals = np.zeros((2, len(rows), len(parts.groups))), np.empty(len(parts.first))
    places, own = np.empty((2, len(parts.first)), np.uint32)
    _count_inside(parts, np.uint64(key), rows.start, places, own, totals, found)
    return found


@kernel
def _count_inside(
    parts: _Parts, key: Word, start: int, places: Array, own: Array, totals: Array, found: Array
) -> None:
    for row in range(found.shape[1]):
        state = stream(key, start + row)
        for part in range(len(places)):  # Fisher and Yates's shuffle, from the front.
            state, word = draw(state)
            other = parts.first[part] + mul_wide(word, np.uint64(part + 1 - parts.first[part]))[0]
            if start + row == 0:  # The data themselves.
                other = np.uint64(part)
            places[part] = places[other]
            places[other] = part
        for level in range(len(parts.groups)):
            expected = edges = 0.0
            for part in range(len(places)):
                own[part], totals[part] = parts.groups[level, places[part]], 0
            for part in range(len(places)):
                expected += totals[own[part]] * parts.activities[part]
                totals[own[part]] += parts.activities[part]
            for edge in range(parts.ends.shape[1]):
                weight = parts.weights[edge]
                edges += weight if own[parts.ends[0, edge]] == own[parts.ends[1, edge]] else 0.0
            found[0, row, level], found[1, row, level] = expected, edges
