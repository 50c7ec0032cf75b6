"""`assess` on one core: beside igraph on one of the paper's curves, and as n grows."""

import subprocess
import sys
from functools import partial

import numpy as np

import padic
from padic.arithmetic import prime_from
from tests.benchmarks import peers
from tests.benchmarks.timing import Row, best

LARGE = """
import resource, time, padic
seen = padic.Observation.from_graph(padic.PARG("8.{size}_{prime}", 1.5 / {n}, {n}).graph(seed=1))
seen = {evidence}
start = time.perf_counter()
padic.assess(seen, seed=1, workers=1)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def tianjin():
    seen = padic.datasets.observation("tianjin")
    padic.assess(seen, seed=0)
    ours = best(partial(padic.assess, seen, seed=1, workers=1), 1)
    theirs = 0
    for np_ in np.linspace(
        1, 2, 20
    ):  # ER, igraph's quicker model; a tenth of the draws stand for all.
        theirs += 10 * best(partial(peers.igraph_blocks, [136], [[np_ / 136]], 2000), 1)
    return Row("assess, Tianjin", ours, "igraph, 20 x 20,000", theirs, 1)


def large(n, evidence):
    prime = prime_from(n // 2)
    code = LARGE.format(n=n, size=-(-n // 8), prime=prime, evidence=evidence)
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", code]).split()
    return Row(f"assess({evidence}), n = {n:,}", float(seconds), f"{int(megabytes)} MB")


def run():
    yield tianjin()
    for n in (1000, 10_000):
        for evidence in ("seen.largest(3)", "seen.sizes", "seen"):
            yield large(n, evidence)
