"""How often the interval for R from dates holds the truth, and what a fit takes."""

import itertools

import numpy as np

import padic
from tests import oracles
from tests.benchmarks.calibration import line
from tests.benchmarks.timing import Row, best, in_parallel
from tests.inference.calibration import INTERVALS, dated_fits

COUNT = 300


def coverage(R, law, seed):
    fits = dated_fits(R, law, COUNT, np.random.default_rng(seed))
    case = f"R = {R}, {law} intervals: median {np.nanmedian([x.R.value for x in fits]):.2f}"
    yield line(case, np.mean([x.R.low <= R <= x.R.high for x in fits]), COUNT, "at least 0.9")


def run():
    for cases in (1000, 30_000):
        rng = np.random.default_rng(1)
        graph, _ = oracles.dated_outbreak(1.5, 0.5, INTERVALS["normal"], rng, 30, cases)
        padic.fit_chains(graph)
        yield Row(
            f"fit_chains, {len(graph):,} dated cases", best(lambda g=graph: padic.fit_chains(g))
        )
    settings = enumerate(itertools.product((0.5, 1, 1.5, 2.5), INTERVALS), 100)
    yield from in_parallel((coverage, *setting, seed) for seed, setting in settings)
