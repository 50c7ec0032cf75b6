"""Reading an edge list, beside pandas.read_csv and networkx.from_pandas_edgelist.

PADIC_EDGES sets the number of edges, a million by default; 10000000 shows the growth.
"""

import gc
import os
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from padic.io import read_network
from tests.benchmarks.timing import Row, best


def tables(edges):
    rng = np.random.default_rng(1)
    for case, n in (("numbers", edges // 5), ("numbers, dense", edges // 200), ("sparse", edges)):
        yield case, pd.DataFrame(rng.integers(n, size=(edges, 2)), columns=["source", "target"])
    named = "gene" + pd.DataFrame(rng.integers(edges // 50, size=(edges, 2))).astype(str)
    named.columns = ["source", "target"]
    yield "names and weights", named.assign(weight=rng.uniform(0.1, 1, edges).round(3))


def settled(read):
    """Time a reader, with the first garbage collection after it, which it may have put off."""
    gc.collect()
    return best(lambda: (read(), gc.collect(0)))


def run():
    edges = int(os.environ.get("PADIC_EDGES", 10**6))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.csv"
        for case, table in tables(edges):
            table.to_csv(path, index=False)
            weight = "weight" if "weight" in table else None

            def peer(weight=weight):
                return nx.from_pandas_edgelist(pd.read_csv(path), edge_attr=weight)

            def read(weight=weight):
                return read_network(path, repeats="max" if weight else None)

            # By turns, as the time of so much allocation drifts from run to run.
            times = [(settled(read), settled(peer)) for _ in range(3)]
            ours, theirs = np.min(times, axis=0)
            yield Row(f"read {edges:,} edges: {case}", ours, "pandas + networkx", theirs, 0.8)
