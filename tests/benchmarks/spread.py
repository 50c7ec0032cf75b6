"""`simulate_outbreaks` on one core, beside batched scipy and EoN."""

from functools import partial

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import padic
from padic.spread.contacts import contact_weights, rates_for
from tests.benchmarks.timing import Row, best

CURVE = np.linspace(0.1, 4, 40)


def scipy_mean(network, chances, draws, rng, vertices=100_000):
    """A coin for each link, and many draws laid out as one block-diagonal matrix."""
    n, (u, v), total = len(network.labels), network.ends.astype(np.int32), 0
    size = max(1, min(vertices // n, 10 * vertices // len(u)))
    for done in range(0, draws, size):
        count = min(size, draws - done)
        row, link = np.divmod(
            np.flatnonzero(rng.random((count, len(u)), np.float32) < chances), len(u)
        )
        ends = u[link] + n * row, v[link] + n * row
        matrix = coo_array((np.ones(len(row), bool), ends), (n * count,) * 2).tocsr()
        sizes = np.bincount(connected_components(matrix, directed=False)[1])
        total += sizes @ sizes
    return total / n / draws


def networks():
    rng = np.random.default_rng(1)
    for name in ("hospital", "high-school"):
        if padic.datasets.available(name):
            yield name, padic.datasets.network(name)
    for n, edges in ((75, 600), (10**4, 10**5), (10**5, 10**6)):
        u, v = rng.integers(n, size=(2, edges))
        for kind, weights in (("equal", np.ones(edges)), ("heavy-tailed", rng.pareto(1, edges))):
            upper = coo_array((weights, (np.minimum(u, v), np.maximum(u, v))), (n, n)).tocsr()
            upper.data[:] = weights[: upper.nnz]
            yield f"{edges:,} edges, {kind}", upper + upper.T


def beside_scipy(name, graph):
    network, rng = padic.Network.of(graph), np.random.default_rng(1)
    weights, n = contact_weights(network), len(network.labels)
    draws, few = max(2000, 10**8 // n // 2), max(3, 10**5 // n)
    for case, Rs, goal in (("a draw", np.array([2.0]), 10), ("a curve", CURVE, 100)):
        draws = min(draws, 10**7 // len(Rs))
        ours = partial(padic.simulate_outbreaks, graph, Rs, realizations=draws, seed=1, workers=1)
        chances = [-np.expm1(-b * weights).astype(np.float32) for b in rates_for(Rs, weights, n)]
        theirs = best(lambda c=chances: [scipy_mean(network, x, few, rng) for x in c]) / few
        yield Row(f"{name}: {case}", best(ours) / draws, "scipy, batched", theirs, goal)


def beside_eon(name, graph, runs=300):
    """The times for an error of 1 in the mean size."""
    import EoN

    ours = partial(padic.simulate_outbreaks, graph, 2, seed=1, workers=1)
    rate, error = ours().rate, ours().to_frame()["mean_size_stderr"][0]
    rng, people, sizes = np.random.default_rng(1), list(graph), []

    def delay(u, v):
        return rng.exponential() / (rate * graph[u][v]["weight"])

    def outbreaks():
        for first in rng.choice(len(people), runs):
            options = {"trans_time_fxn": delay, "rec_time_fxn": lambda _: 1}
            run = EoN.fast_nonMarkov_SIR(graph, **options, initial_infecteds=[people[first]])
            sizes.append(run[3][-1])

    theirs = best(outbreaks) / runs * np.var(sizes)
    return Row(f"{name}: the mean, to ± 1", best(ours) * error**2, "EoN", theirs, 1000)


def run():
    padic.simulate_outbreaks(nx.karate_club_graph())
    for name, graph in networks():
        yield from beside_scipy(name, graph)
        if isinstance(graph, nx.Graph):
            yield beside_eon(name, graph)
