"""ER and the PARG on one core, per graph and per 40-point curve, beside the fastest peer."""

import math
from functools import partial

import numpy as np

import padic
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, best

CASES = [
    "136_137",
    "8.17_59",
    "2.2.2.2.2.2.2_2",
    "11.148_521",
    "10000_10007",
    "3.3.3.3.3.3.3.3.3_3",
    "100000_100003",
    "10.100.100_101",
    "1000000_1000003",
    "100.10000_10007",
    "10.10.10.10.10.10_11",
    ".".join("2" * 20) + "_2",
]


def peer_times(model, rng):
    """Seconds per graph. The slower peers sit out where their block matrix would be huge."""
    branching, chances = model.hierarchy.branching, list(model.probabilities.values())
    count = max(1, 500_000 // model.n)
    times = {"scipy": best(partial(peers.scipy_blocks, branching, chances, count, rng)) / count}
    if math.prod(branching[:-1]) <= 1000:
        blocks = peers.block_matrix(branching, chances)
        few = max(1, count // 10)
        times["igraph"] = best(partial(peers.igraph_blocks, *blocks, few), budget=0.3) / few
        if model.n <= 10_000:
            few = max(1, count // 100)
            times["networkx"] = best(partial(peers.networkx_blocks, *blocks, few), 1) / few
    return times


def run(cases=CASES, others=True):
    rng = np.random.default_rng(1)
    for notation in cases:
        model = padic.PARG(notation, p=0)
        n, branching = model.n, model.hierarchy.branching
        model = model.at(1.5 / n)
        name = f"{notation if len(notation) < 22 else '2.2. ... .2_2'}, n = {n:,}"
        count = max(10, 10_000_000 // n)
        model.largest_components(1)
        ours = best(partial(model.largest_components, count, seed=1, workers=1), 5) / count
        times = peer_times(model, rng)
        fastest = min(times, key=times.get)
        for peer, seconds in times.items():
            if others or peer == fastest:
                goal = (10 if n <= 10**5 else 8) if peer == fastest else None
                yield Row(f"graph, {name}", ours, peer, seconds, goal)

        grid = np.linspace(0.5, 2.5, 40) / n
        count //= 2
        ours = best(partial(model.sweep, grid, count, seed=1, workers=1), 5) / count
        few = max(1, 100_000 // n)
        chances = [list(model.at(p).probabilities.values()) for p in grid]

        def curve(branching=branching, chances=chances, few=few):
            return [peers.scipy_blocks(branching, each, few, rng) for each in chances]

        yield Row(f"curve, {name}", ours, "scipy", best(curve) / few, 100)

    for n, count in ((136, 1_000_000), (100_000, 1000)):
        draw = partial(padic.ER(n, 1.5 / n).largest_components, count, seed=1)
        one, two = (best(partial(draw, workers=workers), budget=3) for workers in (1, 2))
        yield Row(f"two threads, n = {n:,}", two, "one thread", one, 1.7)
