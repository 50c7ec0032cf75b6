"""Permutation tests of nested groups: of all levels together, and of each given the others."""

import functools
from typing import NamedTuple

import numpy as np

from padic.engine.compiling import kernel
from padic.engine.instructions import mul_wide
from padic.engine.pool import Pool, chunks
from padic.engine.random import Word, derive, draw, stream
from padic.groups.levels import pairs_by_level
from padic.groups.ratio import log_likelihood
from padic.network import Array

SECONDS_PER_STEP = 3e-9  # Rough, as measured: for one part or one end, at one level.
ROW_BYTES = 16  # Of a shuffle's two counts.
TIE = 1e-9  # Scores within this share of each other are equal, and a tie counts against the data.


class _Parts(NamedTuple):
    """What a test moves whole. A part trades places only with those that have the same `first`."""

    groups: Array  # The group at each place, with a row for each level.
    first: Array
    sizes: Array
    ends: Array  # The edges between two parts, with a row for each end.


def p_values(groups: Array, ends: Array, permutations: int, seed: int, pool: Pool) -> list[float]:
    """Return the p-value of all levels together, and then that of each."""
    n, pairs = groups.shape[1], pairs_by_level(groups)
    every = np.array([np.zeros(n, int), *groups, np.arange(n)])
    inside = _shuffles(every[:-1], every[-1], ends, permutations, derive(seed, 0), pool)[1]
    edges = -np.diff(inside, append=0)
    scores = [log_likelihood(edges, pairs, edges / pairs)]
    for level in range(1, len(groups) + 1):
        two, parts, key = every[level - 1 : level + 1], every[level + 1], derive(seed, level)
        (around, own), (links, inside) = _shuffles(two, parts, ends, permutations, key, pool).mT
        share = own / around  # Parts differ in size, so a shuffle changes this too.
        scores.append((inside - share * links) / np.sqrt(share * (1 - share)))
    return [float(np.mean(x >= x[0] - TIE * (1 + abs(x[0])))) for x in scores]


def _shuffles(groups: Array, parts: Array, ends: Array, count: int, key: int, pool: Pool) -> Array:
    """Shuffle the parts within the coarsest groups, and count the pairs and edges between them.

    The result has the shape (2, 1 + count, levels), and starts with the data.
    """
    members = np.unique(parts, return_index=True)[1]  # One vertex of each part.
    order = np.argsort(groups[0, members], kind="stable")
    groups, links = groups[:, members[order]], np.argsort(order)[parts[ends]]
    links = links[:, (links[0] != links[1]) & (groups[0, links[0]] == groups[0, links[1]])]
    fields = groups, groups[0].searchsorted(groups[0]), np.bincount(parts)[order], links
    task = functools.partial(_count, _Parts(*(x.astype(np.uint32, "C") for x in fields)), key)
    seconds = SECONDS_PER_STEP * len(groups) * (len(order) + links.size)
    first = task(range(1))  # Compiles on this thread.
    rest = [range(rows.start + 1, rows.stop + 1) for rows in chunks(count, seconds, ROW_BYTES)]
    return np.hstack([first, *pool.map(task, rest, "Permutations")])


def _count(parts: _Parts, key: int, rows: range) -> Array:
    found = np.zeros((2, len(rows), len(parts.groups)), np.int64)
    places, own, totals = np.empty((3, len(parts.sizes)), np.uint32)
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
            pairs = edges = 0
            for part in range(len(places)):
                own[part], totals[part] = parts.groups[level, places[part]], 0
            for part in range(len(places)):
                pairs += np.int64(totals[own[part]]) * parts.sizes[part]
                totals[own[part]] += parts.sizes[part]
            for edge in range(parts.ends.shape[1]):
                if own[parts.ends[0, edge]] == own[parts.ends[1, edge]]:
                    edges += 1
            found[0, row, level], found[1, row, level] = pairs, edges
