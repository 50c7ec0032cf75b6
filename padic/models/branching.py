"""The law of one chain's size, and outbreaks of chains that were not seen whole."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from padic.adjacency import Floats
from padic.engine.compiling import kernel
from padic.engine.random import Word, stream, uniform
from padic.engine.union_find import LARGEST, UnionFind, finish, reset
from padic.models.sampler import Sampler, sizes_of_stream

MAX_CHAIN = 2**14  # The largest chain that `ObservedChains` draws.
NEWTON_STEPS = 12  # At most, for the generating function of ended chains, which is a fixed point.
DAMPING = 1e-4  # What a power series' terms shrink by, halfway round the circle of `_circle`.
RESOLUTION = 1e-11  # A smaller term is the transform's rounding error.
SECONDS_PER_CASE = 6e-9  # Rough, as measured.


def log_offspring(counts: Any, parents: Any, R: Any, k: float) -> Floats:
    """Return the log of the chance that so many `parents` infect `counts` others in all."""
    from scipy.special import betaln, xlogy

    total = k * parents
    ways = -betaln(total, counts + 1) - np.log(total + counts)
    return np.asarray(ways + xlogy(counts, R / k) - (total + counts) * np.log1p(R / k))


def log_chain_size(sizes: Any, R: float, k: float) -> Floats:
    """Return the log of the chance that a chain from one case ends at each size (Dwass 1969).

    >>> np.exp(log_chain_size(np.array([1, 2]), R=1, k=1)).round(6).tolist()
    [0.5, 0.125]
    """
    return np.asarray(log_offspring(sizes - 1, sizes, R, k) - np.log(sizes))


def recorded_sizes(top: int, R: float, k: float, found: float, generations: range | None) -> Floats:
    """Return the chance that 0, 1, ..., `top` cases of a chain are found, good to 1e-11.

    The chain has ended, or was followed for a number of generations drawn from a range.
    """
    z = _circle(top)
    x, value = 1 - found + found * z, np.zeros_like(z)

    def grown(value: Any) -> Any:
        """The generating function of one case's chain, from that of each offspring's."""
        return x * (1 + R / k * (1 - value)) ** -k

    if generations is None:
        for _ in range(NEWTON_STEPS):
            image = grown(value)
            step = (image - value) / (1 - image * R / (1 + R / k * (1 - value)))
            value += step
            if abs(step).max() < RESOLUTION:  # Each step squares the error.
                break
        return _coefficients(value, top)
    latest = x
    for generation in range(1, generations.stop):
        latest = grown(latest)
        if generation in generations:
            value += latest
    return _coefficients(value / len(generations), top)


@dataclass(frozen=True)
class ObservedChains:
    """The sizes of independent chains as they were recorded, given n recorded cases in all.

    Each case is `found` with some chance. A chain is reported if one of its found cases is, each
    with the chance `reported`, and if it has at least the `smallest` size. With `generations`,
    the chains are still growing: each was followed for one of these numbers of generations.
    """

    n: int
    R: float
    k: float
    found: float = 1.0
    reported: float = 1.0
    generations: range | None = None
    smallest: int = 1

    @functools.cached_property
    def chances(self) -> Floats:
        """The chance that a chain is recorded with each size from 0 up that n allows."""
        top = min(self.n, MAX_CHAIN)
        law = recorded_sizes(top, self.R, self.k, self.found, self.generations)
        law *= 1 - (1 - self.reported) ** np.arange(top + 1)
        law[: self.smallest] = 0
        return law

    def law(self) -> Floats:
        """Return those chances among the chains that are recorded."""
        return np.asarray(self.chances / self.chances.sum())

    def sampler(self, k: int, bins: tuple[int, ...]) -> Sampler:
        """Return a sampler of the k largest sizes and the counts between `bins`."""
        law = self.law()
        top = min(self.n, 2 * MAX_CHAIN)  # By then the chance of hitting a total is constant.
        z = _circle(top)
        transform = np.fft.rfft(law * abs(z[0]) ** np.arange(len(law)), 2 * len(z) - 2)
        fill = functools.partial(_run, law, _coefficients(1 / (1 - transform), top))
        draw = functools.partial(sizes_of_stream, fill, self.n, 1, k, bins)
        return Sampler(draw, SECONDS_PER_CASE * self.n, 1, k + len(bins) - 1)


def _circle(top: int) -> NDArray[np.complex128]:
    """Where to evaluate a power series for its terms up to `top`; later ones fold in damped."""
    half = 1 << top.bit_length()
    return np.asarray(np.exp((np.log(DAMPING) - 1j * np.pi * np.arange(half + 1)) / half))


def _coefficients(values: NDArray[np.complex128], top: int) -> Floats:
    terms = np.fft.irfft(values)[: top + 1] * (1 / DAMPING) ** (
        np.arange(top + 1) / (len(values) - 1)
    )
    return np.where(terms > RESOLUTION, terms, 0)


def _run(law: Floats, hits: Floats, sets: UnionFind, key: np.uint64, first: int) -> None:
    _partition(sets, key, first, law, hits)


@kernel
def _partition(sets: UnionFind, key: Word, first: int, law: Floats, hits: Floats) -> None:
    """Draw sizes from a law, given that they sum to n. `hits[t]` is the chance that sums hit t."""
    histogram, horizon = sets.histogram, len(hits) - 1
    for row in range(len(sets.logged)):
        state, left = stream(key, first + row), len(sets.size)
        reset(sets, row)
        histogram[1] = 0
        while left and not sets.stop[0]:
            state, u = uniform(state)
            rest, size = u * hits[min(left, horizon)], 1
            for size in range(1, min(left + 1, len(law))):
                rest -= law[size] * hits[min(left - size, horizon)]
                if rest < 0:
                    break
            histogram[size] += 1
            sets.cursor[LARGEST] = max(sets.cursor[LARGEST], size)
            left -= size
        finish(sets)
