"""The form on one core, from an upload to the answer."""

import os
import time

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from padic.widgets.upload import Workbench
from tests import oracles
from tests.benchmarks.timing import Row
from tests.inference.calibration import INTERVALS


def contacts(people, rng):
    """A log whose rows fall mostly within rooms of 25."""
    one = rng.integers(people, size=20 * people)
    near = one // 25 * 25 + rng.integers(25, size=len(one))
    other = np.where(rng.random(len(one)) < 0.9, near, rng.integers(people, size=len(one)))
    seconds = 20 * rng.geometric(0.2, len(one))
    return pd.DataFrame({"from": one, "to": other, "seconds": seconds}).to_csv(index=False), {}


def cases(count, rng):
    graph, _ = oracles.dated_outbreak(1.2, 0.5, INTERVALS["gamma"], rng, count // 10, count)
    infectors = {case: f"c{infector}" for infector, case in graph.edges}
    rows = [(f"c{v}", infectors.get(v), day) for v, day in graph.nodes(data="onset")]
    return pd.DataFrame(rows, columns=["id", "infector", "onset"]).to_csv(index=False), {}


def distances(samples, rng):
    places = rng.integers(0, 9, (samples // 4, 12)).repeat(4, 0) + rng.poisson(0.4, (samples, 12))
    names = [f"s{i}" for i in range(samples)]
    matrix = pd.DataFrame(squareform(pdist(places, "cityblock")).astype(int), names, names)
    return matrix.to_csv(), {"max_distance": 5}


def timed(make, size):
    content, options = make(size, np.random.default_rng(size))
    start = time.perf_counter()
    form = Workbench("file.csv", content, **options)
    read = time.perf_counter()
    form.button.click()
    form.worker.join()
    assert form.status.value == "Done.", form.message.value
    return (
        f"{make.__name__}, {size:,} ({len(content) / 1e6:.2f} MB)",
        read - start,
        time.perf_counter() - read,
    )


def run():
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cpus)])
    try:
        for make, sizes in (
            (contacts, (200, 20_000)),
            (cases, (200, 20_000)),
            (distances, (60, 1600)),
        ):
            timed(make, 100)  # Compile.
            for case, reading, running in (timed(make, size) for size in sizes):
                yield Row(f"{case}: from the upload to what was read", reading)
                yield Row(f"{case}: from Run to the answer", running)
    finally:
        os.sched_setaffinity(0, cpus)
