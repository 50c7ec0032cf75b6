"""Rates of rejection on graphs from the literal oracle, for the tests and the full study."""

import numpy as np

from padic import HierarchyTest, Observation
from padic.inference.metrics import Metric
from padic.inference.plausibility import LEVEL, check
from padic.inference.search import Search
from tests import oracles

KINDS = ("largest sizes", "all sizes", "graph")
POWER_GOALS = {("8.17_59", 1.49): (0.27, 0.47, 0.87), ("7.20_179", 1.9): (0.85, 0.92, 0.98)}


def observe(matrix, kind):
    if kind == "graph":
        return Observation.from_graph(matrix)
    return Observation(matrix.shape[0], oracles.sizes(matrix, 3 if kind == KINDS[0] else None))


def build_test(n, kind, seed):
    like = oracles.coin_flips(oracles.er_chances(n, 1 / n), np.random.default_rng(0))
    return HierarchyTest(observe(like, kind), seed=seed)


def graphs(chances, count, seed):
    rng = np.random.default_rng(seed)
    return [oracles.coin_flips(chances, rng) for _ in range(count)]


def parg_chances(notation, n, p):
    return oracles.pair_chances(oracles.labels(notation, n), int(notation.split("_")[1]), p)


def rejected(test, matrices):
    return np.mean([test.p_value(observe(matrix, test.evidence)) <= 0.05 for matrix in matrices])


def ruled_out(shapes, matrices, kind):
    """How often the check of `assess` rejects every one of these shapes."""
    searches = (Search(Metric.of(observe(m, kind)), seed) for seed, m in enumerate(matrices))
    return np.mean([all(check(s, shape).merit <= LEVEL for shape in shapes) for s in searches])


def error(share, count):
    return (share * (1 - share) / count) ** 0.5
