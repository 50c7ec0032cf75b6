"""How near the look-alikes of `fit_model` come to real networks, beside ER and Barabási-Albert."""

from functools import partial

import numpy as np

from padic import datasets
from padic.modular import compare, count_modules, decompose, fit_model, lookalikes
from tests.benchmarks.timing import Row, best
from tests.modular.graphs import matrix

NETWORKS = ("karate", "mouse-1", "mouse-2", "macaque", "cat", "ecoli")
ROWS = ["edges", "degree distance", "clustering", "edges kept"]


def run():
    for name in filter(datasets.available, NETWORKS):
        graph = datasets.network(name)
        table = compare(graph, lookalikes(graph, fit_model(graph, seed=2).model, 400, seed=2))
        yield f"{name}, 400 graphs of each model\n{table.loc[ROWS].round(3).to_string()}"
    count_modules(graph, 2)
    for n in (10**3, 10**5):
        tree = decompose(matrix(n, *np.random.default_rng(1).integers(n, size=(2, 2 * n))))
        model = fit_model(tree, seed=1).model
        yield Row(f"first look-alike, {2 * n:,} edges", best(partial(model.tree, 1), 1))
        yield Row(f"each further one, {2 * n:,} edges", best(partial(model.tree, 2)))
        seconds = best(partial(count_modules, tree, seed=1, workers=1), 1)
        yield Row(f"count_modules, {2 * n:,} edges", seconds)
