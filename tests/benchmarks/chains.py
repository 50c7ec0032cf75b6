"""`Chains` beside numpy, and `fit_chains`, on one core."""

from functools import partial

import numpy as np

import padic
from tests.benchmarks.timing import Row, best

rng = np.random.default_rng(1)


def largest(sizes):
    return -np.sort(-sizes, axis=1)[:, :3]


def by_generations(model, count):
    """All chains of many outbreaks at once. Their total is left free, which is a cheaper job."""
    sizes = np.ones(count * round(model.n * (1 - model.R)), int)
    active, newest = np.arange(len(sizes)), sizes.copy()
    while len(active):
        newest = rng.negative_binomial(model.k * newest, model.k / (model.k + model.R))
        active, newest = active[newest > 0], newest[newest > 0]
        sizes[active] += newest
    return largest(sizes.reshape(count, -1))


def by_cycle_lemma(model, count):
    """The same law as ours: Dirichlet-multinomial offspring, cut into chains as a walk."""
    n, chains = model.n, round(model.n * (1 - model.R))
    steps = rng.multinomial(n - chains, rng.dirichlet(np.full(n, model.k), count)) - 1
    lowest = np.minimum.accumulate(np.hstack([steps, steps]).cumsum(axis=1), axis=1)
    ends = np.nonzero(np.diff(lowest[:, n - 1 :]))[1].reshape(count, chains)
    return largest(np.diff(ends, append=ends[:, :1] + n))


def run():
    for model in (padic.Chains(136, 0.66, 0.15), padic.Chains(100_000, 0.8, 0.5)):
        count, grid = 4_000_000 // model.n, np.linspace(0.5, 1, 40) * model.R
        model.largest_components(1)
        ours = best(partial(model.largest_components, count, seed=1, workers=1)) / count
        for name, peer, goal in (("same law", by_cycle_lemma, 10), ("any n", by_generations, None)):
            theirs = best(partial(peer, model, count // 8)) / (count // 8)
            yield Row(f"graph, {model}", ours, f"numpy, {name}", theirs, goal)
        ours = best(partial(model.sweep, grid, count, seed=1, workers=1)) / count
        theirs = sum(best(partial(by_cycle_lemma, model.at(R), count // 8), 1) for R in grid[2::4])
        yield Row(f"curve, {model}", ours, "numpy, same law", 4 * theirs / (count // 8), 100)
    for case in ("hong-kong", "mers", "tianjin-traced"):
        fit = partial(padic.fit_chains, padic.datasets.observation(case))
        yield Row(f"fit_chains, {case}", best(fit), "goal 0.05 s")
