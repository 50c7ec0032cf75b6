"""A fresh install's first figure, and the public functions that no peer has, small and large."""

import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

import padic
from padic.arithmetic import prime_from
from tests.benchmarks.timing import Row, best

FIRST_FIGURE = """
import padic, padic.widgets
model = padic.PARG("8.17_59", 0.01)
fig, ax = padic.plots.figure()
padic.plots.circles(ax, model.hierarchy, model.graph(1))
padic.plots.style.png(fig)
"""
FIRST_OF_CLUB = "import padic; club = padic.datasets.network('karate'); padic.{}"


def start_up(folder):
    for case, code in (
        ("import padic", "import padic"),
        ("first figure, compiling", FIRST_FIGURE),
        ("first figure, compiled before", FIRST_FIGURE),
        ("first groups, compiling", "import padic; padic.find_groups(padic.ER(99, 0.1).graph(1))"),
        ("first verdict on a graph, compiling", FIRST_OF_CLUB.format("assess(club, seed=1)")),
        (
            "first look-alike, compiling",
            FIRST_OF_CLUB.format("modular.fit_model(club).model.tree()"),
        ),
    ):
        cache = Path(folder, case.partition(",")[0])
        env = os.environ | {"NUMBA_CACHE_DIR": str(cache), "MPLBACKEND": "agg"}
        yield Row(
            case, best(partial(subprocess.check_call, [sys.executable, "-c", code], env=env), 1)
        )


def calls(n, folder):
    notation = f"9.{-(-n // 63)}.7_{prime_from(n // 7 + 9)}"
    model = padic.PARG(notation, 1.7 / n, n)
    labels = np.random.default_rng(1).choice(10**12, n, replace=False).tolist()
    graph, samples = model.graph(1), padic.ER(77, 0.02).largest_components(n, seed=1)
    few, seen = padic.Observation(77, [25, 9, 6]), padic.Observation.from_graph(graph)
    grouped = graph.copy()
    for label in grouped:
        grouped.nodes[label]["block"] = str(label % model.hierarchy.prime)
    exact = padic.ER(min(n, 2000), 1.3 / min(n, 2000))
    two = padic.Observation(exact.n, [exact.n // 3, 8])
    contacts = model.at_degree(6).graph(1)
    chains = padic.Chains(n, 0.63, 0.4)
    outbreak = padic.Observation.from_graph(chains.graph(1))
    return {
        "valuation, of n digits": lambda: padic.valuation(Fraction(3**n, 7), 3),
        "digits, of n digits": lambda: padic.digits(5**n - 2, 5),
        "Hierarchy, with its labels": lambda: padic.Hierarchy(notation, n).labels,
        "Hierarchy.from_labels, in a PARG": lambda: padic.PARG(
            padic.Hierarchy.from_labels(labels, 3), 0
        ),
        "PARG.graph": lambda: model.graph(2),
        "PARG.degree_distribution": model.degree_distribution,
        f"ER.probability (at {exact.n:,})": lambda: exact.probability(two.sizes),
        f"similarity, exact (at {exact.n:,})": lambda: padic.similarity(exact, two),
        "similarity, of n samples": lambda: padic.similarity(samples, few),
        "size_distribution, of n samples": lambda: padic.size_distribution(samples, 2, given=few),
        "Observation.from_graph, with counts": lambda: padic.Observation.from_graph(graph).counts,
        "fit, ER to three sizes": lambda: padic.fit(seen.largest(3), padic.ER, seed=1, workers=1),
        "fit, ER to the graph": lambda: padic.fit(seen, padic.ER, seed=1, workers=1),
        "fit_groups": lambda: padic.fit_groups(grouped, ["block"], seed=1, workers=1),
        "find_groups": lambda: padic.find_groups(contacts, seed=1, workers=1),
        "assess, a graph": lambda: repr(padic.assess(contacts, seed=1, workers=1)),
        "Chains.graph": lambda: chains.graph(2),
        "Chains, 100 realizations": lambda: chains.largest_components(100, seed=1, workers=1),
        "fit_chains": lambda: padic.fit_chains(outbreak),
        "fit_chains, with cases missed": lambda: padic.fit_chains(outbreak, observed=0.6),
        "export, to GraphML": lambda: padic.export(
            graph, Path(folder, "g.graphml"), overwrite=True
        ),
    }


def run():
    with tempfile.TemporaryDirectory() as folder:
        yield from start_up(folder)
        for call in calls(70, folder).values():  # Compile and import.
            call()
        for n in (211, 100_003):
            for case, call in calls(n, folder).items():
                yield Row(f"{case}, n = {n:,}", best(call, budget=0.3))
