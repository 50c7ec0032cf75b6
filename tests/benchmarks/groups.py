"""`find_groups` on one core, beside Infomap and graph-tool: agreement, time and false groups.

graph-tool is not a Python package to install with pip. Make an environment with conda-forge's
`graph-tool-base`, and set GRAPH_TOOL_PYTHON to its Python; without that, it is left out.
"""

import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.stats import sem

from padic import datasets, find_groups
from tests.benchmarks.timing import Row, in_parallel
from tests.groups.planted import (
    agreement,
    complexes_matched,
    planted,
    weighings,
    with_weights,
    without_groups,
)

PLANTED = [  # The branching, the size of a group, the ratio, the mean degree, and whether ragged.
    ((4, 4), 64, 7, 10, False),
    ((3, 3, 3), 40, 5, 15, False),
    ((2, 3, 3, 3), 24, 4, 16, False),
    ((6, 6), 40, 11, 8, True),
    ((4, 3, 3, 3), 24, 6, 12, True),
    ((5, 5, 5), 60, 11, 10, True),
]
REAL = ("school", "high-school", "workplace", "hospital", "football", "email")
PEER_SEEDS, SEEDS = 2, 20  # For graph-tool, which takes up to a minute, and for the others.


def ours(graph, seed):
    start = time.perf_counter()
    partitions = find_groups(graph, seed=seed, workers=1).partitions
    return time.perf_counter() - start, partitions


def infomap(graph, seed, whole=True, **options):
    """Timed as ours is, from the graph to its partitions; or else its search alone."""
    from infomap import Infomap, Options

    start = time.perf_counter()
    peer = Infomap(options=Options(silent=True, seed=seed + 1, **options))
    peer.add_links(graph.edges(data="weight", default=1))
    loaded, result = time.perf_counter(), peer.run()
    searching, paths = time.perf_counter() - loaded, result.multilevel_modules()
    levels = [dict(zip(paths, row, strict=True)) for row in zip(*paths.values(), strict=True)]
    return time.perf_counter() - start if whole else searching, levels


def graph_tool(graph, seed):
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "edges.npy"), [*graph.edges(data="weight", default=1)])
        script = Path(__file__).with_name("graph_tool_peer.py")
        command = [os.environ["GRAPH_TOOL_PYTHON"], "-P", "-W", "ignore", script, file, str(seed)]
        printed = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
    seconds, levels = json.loads(printed)
    return seconds, [dict(enumerate(level)) for level in levels]


def contest(name, graph, measure, weighted=False):
    """Each method's scores, as a mean over seeds; `measure` takes partitions of the graph."""
    linked = [v for v in graph if graph.degree[v]]
    numbered = nx.relabel_nodes(graph.subgraph(linked), {v: i for i, v in enumerate(linked)})
    if weighted:
        name += ", weighted"
    else:
        numbered = nx.Graph(list(numbered.edges))
    methods, times = {"ours": (ours, SEEDS), "Infomap": (infomap, SEEDS)}, {}
    is_too_slow = weighted and len(graph) > 1000  # graph-tool then takes minutes for each seed.
    if "GRAPH_TOOL_PYTHON" in os.environ and not is_too_slow:
        methods["graph-tool"] = graph_tool, PEER_SEEDS if len(graph) < 2000 else 1
    for method, (call, seeds) in methods.items():
        runs = [call(numbered, seed) for seed in range(seeds)]
        scores = [measure([{linked[v]: g for v, g in p.items()} for p in ps]) for _, ps in runs]
        times[method] = np.median([seconds for seconds, _ in runs])
        errors = f" ± {np.round(sem(scores), 3)}" if len(runs) > 1 else ""
        levels = sorted({len(partitions) for _, partitions in runs})
        yield f"{name}, {method}: {np.mean(scores, axis=0).round(3)}{errors}, levels {levels}"
    times["Infomap's search alone"] = np.median([infomap(numbered, s, False)[0] for s in range(5)])
    goals = {"graph-tool": 100} if weighted else {"graph-tool": 30, "Infomap": 0.5}
    own = times.pop("ours")
    for peer, seconds in times.items():
        yield Row(f"{name}, n = {len(graph):,}", own, peer, seconds, goals.get(peer))


def known_groups():
    for *shape, ragged in PLANTED:
        matrix, levels = planted(*shape, seed=2027, ragged=ragged)
        truths = [dict(enumerate(level)) for level in levels]
        yield f"{shape}{', ragged' if ragged else ''}", nx.from_scipy_sparse_array(matrix), truths
    for name in filter(datasets.available, REAL):
        graph = datasets.network(name)
        truth = {v: group for v, group in graph.nodes(data="gt") if group != "Teachers"}
        grades = [{v: group[0] for v, group in truth.items()}] if name == "school" else []
        yield name, graph, [*grades, truth]
    club = nx.karate_club_graph()
    yield "karate", club, [dict(club.nodes(data="club"))]


def protein_contests(name):
    graph = datasets.network(name)
    known = [set(members) & set(graph) for members in datasets.complexes().values()]
    known = [members for members in known if len(members) > 2]

    def measure(partitions):
        matched, precision = complexes_matched(known, partitions)
        return matched, precision, 2 / (len(known) / matched + 1 / precision)

    for weighted in (False, True):
        yield from contest(f"{name}: matched, precision, F", graph, measure, weighted)


def judged_without_groups(n, count):
    rng = np.random.default_rng([2027, n])
    for seed in range(1000, 1000 + count):
        for kind, graph in without_groups(n, seed).items():
            for weights, weighted in weighings(graph, rng).items():
                yield (kind, weights), bool(find_groups(weighted, seed=seed))


def false_groups():
    found, drawn, sizes = Counter(), Counter(), ((1000, 20), (200, 60), (60, 100), (20, 120))
    for case, has_groups in in_parallel((judged_without_groups, *size) for size in sizes):
        drawn[case] += 1
        found[case] += has_groups
    yield f"false groups: {found.total()} in {drawn.total():,} graphs, {max(drawn.values())} a kind"
    yield f"those by kind and weights: {dict(+found)}"
    noise = [nx.gnm_random_graph(1000, 2000, seed) for seed in range(20)]
    for regularized in (False, True):
        tops = (infomap(graph, 1, regularized=regularized)[1][0] for graph in noise)
        split = sum(len(set(top.values())) > 1 for top in tops)
        yield f"Infomap, regularized={regularized}: groups in {split} of 20 ER graphs"


def false_levels():
    shapes = [((40,), 20, 200, 8), ((60,), 15, 442, 8), ((100,), 10, 800, 8), ((100,), 30, 300, 12)]
    graphs = [planted(*shape, seed)[0] for shape in shapes for seed in range(1000, 1100)]
    false = sum(len(find_groups(graph, seed=1).levels) > 1 for graph in graphs)
    return f"a false level in {false} of {len(graphs)} flat partitions"


def shapes():
    makers = {
        "star": nx.star_graph,
        "K(2, n)": lambda n: nx.complete_bipartite_graph(2, n),
        "pairs": lambda n: nx.caveman_graph(n // 2, 2),
        "households": lambda n: nx.caveman_graph(n // 4, 4),
        "path": nx.path_graph,
    }
    for name, make in makers.items():
        for n in (10**4, 10**5):
            yield Row(f"{name}, n = {n:,}", ours(make(n), 1)[0])
    for count in (2, 20, 200):
        matrix = planted((count, 10), 100, 3 * count + 20, 10, seed=1)[0]
        yield Row(f"planted, {matrix.nnz // 2:,} edges", ours(matrix, 1)[0])
    graph = with_weights(nx.from_scipy_sparse_array(matrix), lambda u, v: u * v % 97)
    yield Row("the same with weights, from networkx", ours(graph, 1)[0])


def run():
    ours(nx.karate_club_graph(), 0)
    for name, graph, truths in known_groups():
        truths = [{v: x for v, x in truth.items() if graph.degree[v]} for truth in truths]

        def measure(partitions, truths=truths):
            return [agreement(truth, partitions) for truth in truths]

        yield from contest(name, graph, measure)
        if name in REAL and nx.is_weighted(graph):
            yield from contest(name, graph, measure, weighted=True)
    if datasets.available("collins", "krogan", "proteins"):
        yield from protein_contests("collins")
        yield from protein_contests("krogan")
    yield from shapes()
    yield from false_groups()
    yield false_levels()
