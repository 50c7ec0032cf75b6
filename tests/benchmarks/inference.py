"""`assess` on one core: beside igraph on one of the paper's curves, and as the data grow."""

import subprocess
import sys
from functools import partial

import numpy as np

import padic
from padic.inference import size_test
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, best

LARGE = """
import time, networkx as nx, padic
repr(padic.assess(nx.karate_club_graph()))
seen = padic.Observation.from_graph({graph})
seen = {evidence}
start = time.perf_counter()
repr(padic.assess(seen, seed=1, workers=1))
seconds = time.perf_counter() - start
# ru_maxrss would also count the parent's memory.
print(seconds, int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024)
"""


def tianjin():
    seen = padic.datasets.observation("tianjin")
    padic.assess(seen, seed=0)
    size_test.train.cache_clear()
    ours = best(lambda: repr(padic.assess(seen, seed=1, workers=1)), 1)
    theirs = 0
    # ER, igraph's quicker model; a tenth of the draws stand for all.
    for np_ in np.linspace(1, 2, 20):
        theirs += 10 * best(partial(peers.igraph_blocks, [136], [[np_ / 136]], 2000), 1)
    return Row("assess, Tianjin", ours, "igraph, 20 x 20,000", theirs, 1)


def large(graph, evidence="seen"):
    code = LARGE.format(graph=graph, evidence=evidence)
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", code]).split()
    return Row(f"{evidence}, of {graph}", float(seconds), f"{int(megabytes)} MB")


def comparison(n):
    result = padic.assess(padic.Observation(n, [n // 3, n // 8, n // 12]), seed=1, workers=1)
    return Row(f"compare, three sizes among {n:,}", best(result.compare, 1))


def run():
    yield tianjin()
    yield from map(comparison, (136, 2000))
    if padic.datasets.available("school"):
        yield large("padic.datasets.network('school')")
    for n in (1000, 100_000):
        for evidence in ("seen.largest(3)", "seen.sizes"):
            yield large(f"padic.Chains({n}, 0.8, 0.5).graph(1)", evidence)
    for n in (2000, 20_000, 200_000):  # Each has five edges for a vertex.
        yield large(f"nx.powerlaw_cluster_graph({n}, 5, 0.3, seed=1)")
        yield large(f"padic.ER({n}, 10 / {n}).graph(1)")
