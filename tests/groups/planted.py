"""Graphs with known nested groups, and graphs with none. Nothing here imports the package."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_mutual_info_score


def planted(branching, size, ratio, degree, seed, ragged=False):
    """A sparse matrix, and each level's groups. Ragged groups are unequal, as are their members."""
    rng, paths = np.random.default_rng(seed), [()]
    for count in branching:
        counts = rng.integers(2, 2 * count - 1, len(paths)) if ragged else [count] * len(paths)
        paths = [(*path, i) for path, c in zip(paths, counts, strict=True) for i in range(c)]
    sizes = rng.integers(size // 3, 5 * size // 3, len(paths)) if ragged else size
    digits = np.repeat(paths, sizes, axis=0)
    n, depths = len(digits), range(len(branching) + 1)
    levels = [
        np.unique(np.c_[np.zeros(n), digits[:, :k]], axis=0, return_inverse=True)[1] for k in depths
    ]
    weights = rng.gamma(2, size=n) if ragged else np.ones(n)
    rises = np.diff(float(ratio) ** np.array(depths), prepend=0)
    masses = [
        rise * np.bincount(level, weights) ** 2 for rise, level in zip(rises, levels, strict=True)
    ]
    scale, marks, ends = n * degree / 2 / sum(m.sum() for m in masses), weights.cumsum(), []
    for level, mass in zip(levels, masses, strict=True):
        group, totals = (
            np.repeat(range(len(mass)), rng.poisson(scale * mass)),
            np.bincount(level, weights),
        )
        ends.append(
            marks.searchsorted(totals.cumsum()[group] - rng.random((2, len(group))) * totals[group])
        )
    u, v = np.hstack(ends).clip(max=n - 1)
    upper = csr_array((np.ones(np.sum(u != v)), (u[u != v], v[u != v])), (n, n))
    return csr_array(upper + upper.T > 0), levels[1:]


def agreement(truth, partitions):
    """The adjusted mutual information at the best level. A vertex in no group is one of its own."""
    found = ([str(level.get(v, f"alone {v}")) for v in truth] for level in partitions)
    return max((adjusted_mutual_info_score([*truth.values()], x) for x in found), default=0.0)


def with_weights(graph, weight_of):
    """A copy, in which `weight_of(u, v)` weighs each edge."""
    weighted = nx.Graph(graph)
    weighted.add_weighted_edges_from((u, v, weight_of(u, v)) for u, v in graph.edges())
    return weighted


def weighings(graph, rng):
    """The graph as it is, and with weights that hold no groups, by name."""
    activity = dict(zip(graph, rng.lognormal(size=len(graph)), strict=True))
    return {
        "none": graph,
        "random": with_weights(graph, lambda u, v: rng.lognormal()),
        "by activity": with_weights(graph, lambda u, v: activity[u] * activity[v]),
        "by degree": with_weights(graph, lambda u, v: graph.degree[u] * graph.degree[v]),
    }


def without_groups(n, seed):
    """One graph of each kind that has no groups, by name."""
    rng = np.random.default_rng(seed)
    weights = 1 + rng.pareto(1.5, n)
    stubs = np.minimum(2 * weights, n // 3).astype(int)
    stubs[0] += stubs.sum() % 2
    return {
        **{
            f"ER, mean degree {d}": nx.fast_gnp_random_graph(n, d / n, seed)
            for d in (0.5, 1.5, 4, 15)
        },
        "ER, p = 0.5": nx.gnp_random_graph(min(n, 200), 0.5, seed),
        "power law, Chung-Lu": nx.expected_degree_graph(2 * weights, seed, selfloops=False),
        "power law, configuration": nx.Graph(nx.configuration_model(stubs.tolist(), seed=seed)),
        **{f"Barabási-Albert, {m}": nx.barabasi_albert_graph(n, m, seed) for m in (1, 3)},
        **{f"regular, {d}": nx.random_regular_graph(d, n, seed) for d in (1, 3, 8)},
        "heavy hubs": nx.expected_degree_graph(5 * weights, seed, selfloops=False),
        "two sides": nx.bipartite.gnmk_random_graph(n // 3, n - n // 3, 3 * n, seed),
        "two sides, dense": nx.bipartite.random_graph(10, min(n, 300), 0.9, seed),
        "ER, p = 0.9": nx.gnp_random_graph(min(n, 100), 0.9, seed),
        "complete": nx.complete_graph(min(n, 80)),
        "uniform tree": nx.random_labeled_tree(n, seed=seed),
    }


def complexes_matched(complexes, partitions):
    """How many complexes a group of 3 to 200 matches, and the share of such groups that match one.

    A match has an overlap^2 / (size x size) of 0.25 or more.
    """
    groups = {
        frozenset(g) for p in partitions for g in nx.utils.groups(p).values() if 3 <= len(g) <= 200
    }
    hits = np.array(
        [[len(g & c) ** 2 >= 0.25 * len(g) * len(c) for g in groups] for c in complexes]
    )
    return int(hits.any(axis=1).sum()), float(hits.any(axis=0).mean())
