"""Rates of rejection on data from the literal oracles, for the tests and the full study."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.stats import binom

from padic import HierarchyTest, Observation, assess, fit_chains
from padic.estimates import LEVEL
from padic.inference.goodness_of_fit import goodness_of_fit
from padic.inference.metrics import Metric
from padic.inference.search import Search
from tests import oracles

KINDS = ("largest sizes", "all sizes", "graph")
POWER_AGAINST_ER = {("8.17_59", 1.49): (0.27, 0.47, 0.87), ("7.20_179", 1.9): (0.85, 0.92, 0.98)}
INTERVALS = {  # Serial intervals, in days. The last puts 8% of onsets before the infector's.
    "gamma": lambda rng: rng.gamma(4, 1.25),
    "log-normal": lambda rng: rng.lognormal(1.4, 0.6),
    "uniform": lambda rng: rng.uniform(2, 12),
    "two peaks": lambda rng: rng.normal(rng.choice([4, 12]), 1),
    # Its mean must exceed sqrt(2 log R) deviations, or chains run back in time without end.
    "normal": lambda rng: rng.normal(5, 3.5),
}


def observe(matrix, kind):
    if kind == "graph":
        return Observation.from_graph(matrix)
    return Observation(matrix.shape[0], oracles.sizes(matrix, 3 if kind == KINDS[0] else None))


def build_test(n, kind, seed, null=None, simulations=None):
    like = oracles.coin_flips(oracles.er_chances(n, 2 / n), np.random.default_rng(0))
    return HierarchyTest(observe(like, kind), null=null, simulations=simulations, seed=seed)


def graphs(chances, count, seed):
    rng = np.random.default_rng(seed)
    return [oracles.coin_flips(chances, rng) for _ in range(count)]


def parg_chances(notation, n, p):
    return oracles.pair_chances(oracles.labels(notation, n), int(notation.split("_")[1]), p)


def edge_list(matrix):
    """The graph without its isolated vertices."""
    return nx.Graph(zip(*matrix.nonzero(), strict=True))


def with_linked(linked, draw):
    """An edge list that names exactly so many vertices; `draw(n)` makes a graph on n."""
    n = linked
    for _ in range(3):  # Find the n at which that is typical.
        n = round(n * linked / np.mean([np.count_nonzero(draw(n).sum(axis=0)) for _ in range(10)]))
    while True:
        if np.count_nonzero((matrix := draw(max(n, linked))).sum(axis=0)) == linked:
            yield matrix


def rejected(test, matrices):
    return np.mean([test.p_value(observe(matrix, test.evidence)) <= 0.05 for matrix in matrices])


def p_values(data, seed=1, **options):
    return np.array([assess(each, seed=seed, **options).p_value for each in data])


def holds_level(p_values):
    """Whether as few p-values lie under each level as a valid test gives 199 times in 200.

    A few hundred draws bound the false alarms at 5% only loosely. At 25% and 50% they show
    p-values that are too small by a factor of two, even where the test is conservative.
    """
    levels = np.array([LEVEL, 0.25, 0.5])
    counts = np.sum(np.asarray(p_values)[:, None] <= levels, axis=0)
    return bool((counts <= binom.isf(0.005, len(p_values), levels)).all())


def ruled_out(shapes, matrices, kind):
    """How often the check of `compare` rejects every one of these shapes."""
    searches = (Search(Metric.of(observe(m, kind)), seed) for seed, m in enumerate(matrices))
    return np.mean(
        [all(goodness_of_fit(s, shape).p_value <= LEVEL for shape in shapes) for s in searches]
    )


def error(share, count):
    return (share * (1 - share) / count) ** 0.5


def dated_fits(R, law, count, rng):
    """Fits of outbreaks that are cut off at 300 cases, or on day 20 if they die out."""
    options = {"introductions": 80, "days": 20} if R <= 1 else {"introductions": 20}
    drawn = (oracles.dated_outbreak(R, 0.5, INTERVALS[law], rng, **options) for _ in range(count))
    return [fit_chains(graph) for graph, _ in drawn]


def genetic_clusters(n, cut, rng, **setting):
    """The sizes of the clusters of n samples from chains with mutations."""
    return oracles.sizes(csr_array(oracles.snp_distances(n, rng=rng, **setting) <= cut))


def covered(R, k, chains, count, rng, smallest=1, observed=1, generations=None):
    """How often the intervals of `fit_chains` hold R, and k. `generations` may be a range."""
    hits = []
    for _ in range(count):
        sizes, ages = [], []
        while len(sizes) < chains:
            age = int(rng.choice(generations)) if isinstance(generations, range) else generations
            if (size := oracles.recorded_size(R, k, rng, observed, age or np.inf)) >= smallest:
                sizes.append(size)
                ages.append(age)
        fit = fit_chains(sizes, smallest=smallest, observed=observed, generations=ages)
        hits.append((fit.R.low <= R <= fit.R.high, fit.k.low <= k <= fit.k.high))
    return np.mean(hits, axis=0)
