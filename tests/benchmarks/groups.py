"""`find_groups` on one core, beside Infomap and graph-tool: agreement, time and false groups.

graph-tool is not a Python package to install with pip. Make an environment with conda-forge's
`graph-tool-base`, and set GRAPH_TOOL_PYTHON to its Python; without that, it is left out.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.stats import sem

from padic import datasets, find_groups
from padic.groups import search
from padic.groups.dendrogram import one_group
from padic.groups.louvain import Weighted
from padic.network import Network
from tests.benchmarks.timing import Row
from tests.groups.planted import agreement, complexes_matched, planted, without_groups

PLANTED = [  # The branching, the size of a group, the ratio, the mean degree, and whether ragged.
    ((4, 4), 64, 7, 10, False),
    ((3, 3, 3), 40, 5, 15, False),
    ((2, 3, 3, 3), 24, 4, 16, False),
    ((6, 6), 40, 11, 8, True),
    ((4, 3, 3, 3), 24, 6, 12, True),
    ((5, 5, 5), 60, 11, 10, True),
]


def ours(graph, seed):
    start = time.perf_counter()
    partitions = find_groups(graph, seed=seed, workers=1).partitions
    return time.perf_counter() - start, partitions


def infomap(graph, seed):
    from infomap import Infomap

    peer = Infomap(silent=True, seed=seed + 1)
    peer.add_links(graph.edges)
    start = time.perf_counter()
    peer.run()
    seconds, paths = time.perf_counter() - start, peer.get_multilevel_modules()
    return seconds, [
        dict(zip(paths, row, strict=True)) for row in zip(*paths.values(), strict=True)
    ]


def graph_tool(graph, seed):
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "edges.npy"), np.array(graph.edges))
        script = Path(__file__).with_name("graph_tool_peer.py")
        command = [os.environ["GRAPH_TOOL_PYTHON"], "-P", "-W", "ignore", script, file, str(seed)]
        printed = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
    seconds, levels = json.loads(printed)
    return seconds, [dict(enumerate(level)) for level in levels]


def contest(name, graph, measure):
    """Each method's scores, as a mean over seeds; `measure` takes partitions of the graph."""
    linked = [v for v in graph if graph.degree[v]]
    numbered = nx.relabel_nodes(graph.subgraph(linked), {v: i for i, v in enumerate(linked)})
    peers = {"Infomap": infomap}
    if "GRAPH_TOOL_PYTHON" in os.environ:
        peers["graph-tool"] = graph_tool
    times, seeds = {}, range(2 if len(graph) < 2000 else 1)
    for method, call in {"ours": ours, **peers}.items():
        runs = [call(numbered, seed) for seed in (range(5) if method == "ours" else seeds)]
        scores = [measure([{linked[v]: g for v, g in p.items()} for p in ps]) for _, ps in runs]
        times[method] = np.mean([seconds for seconds, _ in runs])
        errors = f" ± {np.round(sem(scores), 3)}" if len(runs) > 1 else ""
        yield f"{name}, {method}: {np.mean(scores, axis=0).round(3)}{errors}"
    for peer in peers:
        goal = 30 if peer == "graph-tool" and len(graph) >= 1000 else None
        yield Row(f"{name}, n = {len(graph):,}", times["ours"], peer, times[peer], goal)


def known_groups():
    for *shape, ragged in PLANTED:
        matrix, levels = planted(*shape, seed=2027, ragged=ragged)
        truths = [dict(enumerate(level)) for level in levels]
        yield f"{shape}{', ragged' if ragged else ''}", nx.from_scipy_sparse_array(matrix), truths
    for name in filter(datasets.available, ("school", "football", "email")):
        graph = datasets.network(name)
        truth = {v: group for v, group in graph.nodes(data="gt") if group != "Teachers"}
        grades = [{v: group[0] for v, group in truth.items()}] if name == "school" else []
        yield name, graph, [*grades, truth]


def false_groups():
    """If the bits bound a p-value, a saving of x bits has a chance of at most 2^-x."""
    bits = []
    for n, count in ((20, 150), (60, 100), (200, 30), (1000, 5)):
        for seed in range(1000, 1000 + count):
            for network in map(Network.of, without_groups(n, seed).values()):
                if network.ends.size:
                    trees = [search.search(Weighted.of(network), key) for key in range(4)]
                    bits.append(
                        (max(t.score for t in trees) - one_group(Weighted.of(network)).score)
                        / np.log(2)
                    )
    counts = {x: int(np.sum(np.array(bits) > x + 1e-6)) for x in (0, 1, 3, 7)}
    return f"of {len(bits):,} graphs without groups, so many save over x bits: {counts}"


def run():
    ours(nx.karate_club_graph(), 0)
    for name, graph, truths in known_groups():
        yield from contest(name, graph, lambda ps, ts=truths: [agreement(t, ps) for t in ts])
    if datasets.available("collins", "proteins"):
        graph = datasets.network("collins")
        known = [set(members) & set(graph) for members in datasets.complexes().values()]
        known = [members for members in known if len(members) > 2]
        yield from contest(
            "Collins: matched, precision", graph, lambda p: complexes_matched(known, p)
        )
    for count in (2, 20, 200):
        matrix = planted((count, 10), 100, 3 * count + 20, 10, seed=1)[0]
        yield Row(f"planted, {matrix.nnz // 2:,} edges", ours(matrix, 1)[0])
    yield false_groups()
