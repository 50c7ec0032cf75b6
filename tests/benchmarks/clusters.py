"""From a file of 5,000 samples' distances to addresses, beside pandas with scipy's linkage."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

import padic
from tests.benchmarks.timing import Row, best

SAMPLES = 5000
CUTS = np.array([12, 5, 0])


def distances(lineages, rng):
    """Each sample is a few mutations from an earlier one, or else starts a lineage."""
    places = rng.integers(0, 60, (SAMPLES, 12))
    for sample in range(lineages, SAMPLES):
        places[sample] = places[rng.integers(sample)] + rng.poisson(0.25, 12)
    return squareform(pdist(places, "cityblock")).astype(int)


def from_the_file(path, cuts):
    return padic.find_clusters(path, cuts).to_frame()


def by_a_graph(path, cuts):
    graph = padic.read_network(path, max_distance=max(cuts))
    return padic.find_clusters(graph, cuts).to_frame()


def peer(path, cuts):
    matrix = pd.read_csv(path, sep="\t", index_col=0).to_numpy()
    tree = linkage(squareform(matrix, checks=False), "single")
    return [fcluster(tree, cut, "distance") for cut in cuts]


def megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run():
    rng, names = np.random.default_rng(1), [f"ERR{i:07}" for i in range(SAMPLES)]
    cases = ("SNPs, 500 lineages", 500, 1), ("SNPs, 3 lineages", 3, 1), ("fractions", 500, 10**4)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "distances.tsv"
        for case, lineages, sites in cases:
            matrix = distances(lineages, rng)
            pd.DataFrame(matrix / sites if sites > 1 else matrix, names, names).to_csv(
                path, sep="\t"
            )
            other = partial(peer, path, CUTS / sites)
            for way in (from_the_file, by_a_graph):
                ours = partial(way, path, CUTS / sites)
                assert ours().iloc[:, 1:4].max().tolist() == [x.max() for x in other()]
                mine, theirs = best(ours, budget=5), best(other, budget=5)
                yield Row(f"{case}, {way.__name__.replace('_', ' ')}", mine, "pandas", theirs, 2)
                yield f"  peak memory: {megabytes(ours):.0f} MB, against {megabytes(other):.0f} MB"
