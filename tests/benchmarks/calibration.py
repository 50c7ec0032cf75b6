"""False alarms of `assess` with its defaults, on literal simulations."""

import itertools
import math

import networkx as nx
import numpy as np
from scipy.stats import binom

import padic
from padic.estimates import LEVEL
from tests import oracles
from tests.benchmarks.timing import in_parallel
from tests.inference.calibration import edge_list, error, genetic_clusters, p_values, with_linked

SIZES = {50: 400, 136: 400, 1000: 150}  # The most data sets at each n.
# A case ends after a batch that leaves it so far under 5% as an 8% rate would once in 50.
BATCH, TOO_HIGH, RARELY = 50, 0.08, 0.02
CHAINS = [
    *({"R": R, "k": k} for R in (0.3, 0.8, 0.95) for k in (0.1, 0.5, math.inf)),
    *({"R": R, "k": k, "found": 0.25} for R in (0.5, 0.95) for k in (0.1, math.inf)),
    *(
        {"R": R, "k": k, "generations": g}
        for R, g in ((0.8, 1), (0.95, 3))
        for k in (0.1, math.inf)
    ),
    {"R": 0.9, "k": 0.3, "found": 0.5, "generations": range(1, 6)},
    {"R": 1.3, "k": 2, "generations": range(1, 8)},
    # These lie outside the ranges that the score was trained on and the test simulates.
    {"R": 0.9, "k": 0.02},
    {"R": 0.95, "k": 0.5, "found": 0.1},
    {"R": 2, "k": 0.2, "generations": 2},
    {"R": 1.05, "k": 1, "generations": 20},
]


def line(case, share, count, goal):
    return f"{case:<88} {share:.3f} ± {error(share, count):.3f}  goal {goal}"


def row(case, data, **options):
    """The false alarms among `data`, which are drawn only as they are needed."""
    alarms = []
    for batch in itertools.batched(data, BATCH, strict=False):
        alarms.extend(p_values(batch, seed=2, **options) <= LEVEL)
        if binom.cdf(sum(alarms), len(alarms), TOO_HIGH) < RARELY:
            break
    return line(f"{case} ({len(alarms)})", np.mean(alarms), len(alarms), "at most 0.05")


def power_law(n, rng):
    """Weights with a tail of exponent 2.5, which no family of the test has."""
    weights = 0.5 * (1 + rng.pareto(1.5, n))
    return oracles.coin_flips(np.triu(np.outer(weights, weights) / weights.sum(), 1), rng)


def mixing(rng):
    for degree in (0.5, 1.2, 2, 6):
        yield (
            f"ER, mean degree {degree}",
            lambda n, d=degree: oracles.coin_flips(oracles.er_chances(n, d / n), rng),
        )
    for degree, dispersion in ((0.6, 0.5), (1.4, 0.1), (4, 0.5)):
        yield (
            f"hubs, mean weight {degree}, dispersion {dispersion}",
            lambda n, d=degree, k=dispersion: oracles.overdispersed(n, d, k, rng),
        )
    yield "power-law hubs", lambda n: power_law(n, rng)


def networks(n, count, rng):
    for name, draw in mixing(rng):
        matrices = [draw(n) for _ in range(count)]
        yield row(f"n = {n}, {name}, graph", matrices)
        yield row(f"n = {n}, {name}, sizes", map(oracles.sizes, matrices))
        if n < 1000:  # A dense coin for each pair of several thousand vertices takes too long.
            matrices = list(itertools.islice(with_linked(n, draw), count // 2))
            yield row(f"n = {n}, {name}, edge list", map(edge_list, matrices))
            sizes = [[size for size in oracles.sizes(m) if size > 1] for m in matrices]
            yield row(f"n = {n}, {name}, sizes from 2 up", sizes)
        else:
            # A forest's test is built for its own n, so those are left to the smaller sizes.
            lists = map(padic.Observation.from_graph, map(edge_list, matrices))
            if looped := [seen for seen in lists if seen.has_cycles]:
                yield row(f"n = {n}, {name}, edge lists with loops", looped)
    for exponent, degree in ((1.8, 4), (2.1, 10)):
        drawn = (oracles.groups_with_hubs(n, 2, 0.5, exponent, degree, rng) for _ in range(count))
        yield row(f"n = {n}, hubs with exponent {exponent} and mean weight {degree}", drawn)
    for within, exponent in ((0, math.inf), (0.05, math.inf), (0.2, math.inf), (0, 2.5)):
        drawn = (
            oracles.two_sided(n // 3, n - n // 3, 5, rng, within, exponent) for _ in range(count)
        )
        yield row(f"n = {n}, two sides, {within:.0%} within, exponent {exponent}", drawn)
    seeds = rng.integers(2**31, size=count).tolist()
    for links in (1, 2):
        grown = (nx.barabasi_albert_graph(n, links, seed) for seed in seeds)
        yield row(f"n = {n}, Barabási-Albert with {links} links a step", grown)
    trees = [nx.random_labeled_tree(n, seed=seed) for seed in seeds]
    for tree in trees:
        tree.remove_edges_from([edge for edge in tree.edges if rng.random() < 0.2])
    yield row(f"n = {n}, a uniform tree with a fifth of its links missed", trees)
    for R, k in ((0.68, 0.2), (0.8, 0.5), (0.9, math.inf)):
        model = padic.Chains(n, R, k)
        yield row(f"{model}, graph", map(model.graph, seeds))


def outbreaks(n, count, rng):
    for smallest, setting in itertools.product((1, 2), CHAINS):
        data = (oracles.outbreak(n, rng=rng, smallest=smallest, **setting) for _ in range(count))
        yield row(f"n = {n}, chains from {smallest} up, {setting}", data)
    for smallest, setting in itertools.product((5,), CHAINS[3:9] + CHAINS[-8:-5]):
        data = (oracles.outbreak(n, rng=rng, smallest=smallest, **setting) for _ in range(count))
        yield row(f"n = {n}, a register from {smallest} up, {setting}", data, smallest=smallest)


def genomes(n, count, rng):
    """Literal mutations are slow to draw, so the largest size is left out."""
    chains = ({"R": 0.6, "k": 0.3}, {"R": 0.9, "k": 5}, {"R": 1.4, "k": 0.5, "generations": 4})
    cases = itertools.product(chains, ((0.3, 0), (0.3, 5), (2, 2), (2, 12), (6, 5)), (1, 0.3))
    for setting, (rate, cut), sampled in cases if n < 1000 else ():
        setting = setting | {"rate": rate, "sampled": sampled}
        data = (genetic_clusters(n, cut, rng, **setting) for _ in range(count // 2))
        yield row(f"n = {n}, genomes within {cut}, {setting}", data)


def noise(n, count, rng):
    """Each test searches up to 99 networks for groups, so the largest size is left out."""
    cases = itertools.product((4, 12), (5, 12, 40), (False, True)) if n < 1000 else ()
    for degree, measurements, either_sign in cases:
        matrices = (oracles.correlations(n, measurements, rng) for _ in range(count // 4))
        drawn = (oracles.strongest_pairs(matrix, degree, either_sign) for matrix in matrices)
        sign = "either sign" if either_sign else "positive"
        yield row(f"n = {n}, noise of {measurements} measurements, degree {degree}, {sign}", drawn)


def run(sizes=SIZES):
    """The long jobs go first, so that no core waits at the end."""
    jobs = itertools.product(reversed(sizes.items()), (outbreaks, networks, genomes, noise))
    return in_parallel((part, n, count, np.random.default_rng(n)) for (n, count), part in jobs)
