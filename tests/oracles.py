"""Slow, literal versions of the models. Nothing here imports the package."""

import heapq
import itertools
import math
from fractions import Fraction

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import chi2_contingency


def valuation(x, prime):
    power = 0
    while x % prime ** (power + 1) == 0:
        power += 1
    return power


def labels(notation, n=None):
    """Hua & Hovestadt's eq. 2."""
    shape, prime = notation.split("_")
    digits = itertools.product(*(range(int(u)) for u in shape.split(".")))
    return sorted(sum(a * int(prime) ** i for i, a in enumerate(each)) for each in digits)[:n]


def pair_chances(labels, prime, p, ratio=None):
    """Their eq. 1, normalised, as an upper triangle."""
    n = len(labels)
    weights = np.zeros((n, n))
    for i, j in itertools.combinations(range(n), 2):
        weights[i, j] = (ratio or prime) ** valuation(labels[j] - labels[i], prime)
    return weights * (p * math.comb(n, 2) / weights.sum())


def er_chances(n, p):
    return np.triu(np.full((n, n), p), 1)


def coin_flips(chances, rng):
    """One coin per pair; a symmetric sparse matrix."""
    upper = rng.random(chances.shape) < chances
    return csr_array(upper | upper.T)


def groups_with_hubs(n, groups, inside, exponent, degree, rng):
    """Equal groups that keep a share of their links `inside`, with weights from a power law."""
    weights, group = np.minimum(1 + rng.pareto(exponent - 1, n), n / 12), np.arange(n) % groups
    same = group[:, None] == group
    rates = np.outer(weights, weights) * np.where(same, inside * (groups - 1), 1 - inside)
    return coin_flips(np.triu(-np.expm1(-rates * degree * n / rates.sum()), 1), rng)


def two_sided(left, right, degree, rng, within=0, exponent=math.inf):
    """Random links between two sides, but for a share `within` them; perhaps with hubs."""
    side = np.arange(left + right) < left
    weights = rng.random(len(side)) ** (-1 / (exponent - 1))
    rates = np.outer(weights, weights) * np.where(side[:, None] == side, within, 1 - within)
    return coin_flips(np.triu(rates * degree * len(side) / rates.sum(), 1), rng)


def overdispersed(n, mean_degree, dispersion, rng):
    weights = rng.gamma(dispersion, mean_degree / dispersion, n)
    return coin_flips(np.triu(1 - np.exp(-np.outer(weights, weights) / weights.sum()), 1), rng)


def hyperbolic(n, C, alpha, D, rng):
    """As the paper prints it, which is accurate enough on small discs."""
    radius = 2 * math.log(n) + C
    r = np.arccosh(1 + (math.cosh(alpha * radius) - 1) * rng.random(n)) / alpha
    angle = rng.uniform(0, 2 * math.pi, n)
    cosh = np.outer(np.cosh(r), np.cosh(r))
    cosh -= np.cos(angle[:, None] - angle) * np.outer(np.sinh(r), np.sinh(r))
    return coin_flips(np.triu(cosh < math.cosh(D * radius), 1), rng)


def achlioptas(n, edges, rule, rng):
    absent = list(itertools.combinations(range(n), 2))
    matrix, part = np.zeros((n, n), bool), [{v} for v in range(n)]
    for _ in range(edges):
        one, other = rng.choice(len(absent), 2, replace=len(absent) < 2)
        a, b, c, d = (len(part[v]) for v in absent[one] + absent[other])
        first = {"sum": a + b < c + d, "product": a * b < c * d, "bohman-frieze": a == b == 1}[rule]
        u, v = absent.pop(one if first else other)
        matrix[u, v] = matrix[v, u] = True
        joined = part[u] | part[v]
        for w in joined:
            part[w] = joined
    return csr_array(matrix)


def sizes(matrix, k=None):
    """Component sizes, descending; padded or cut to k."""
    found = sorted(np.bincount(connected_components(matrix, directed=False)[1]).tolist())[::-1]
    return found if k is None else (found + [0] * k)[:k]


def counts(matrix):
    """Edges, squared degrees, triangles and 4-cycles."""
    graph = nx.from_scipy_sparse_array(matrix)
    lengths = [len(cycle) for cycle in nx.simple_cycles(graph, length_bound=4)]
    squares = sum(degree**2 for _, degree in graph.degree)
    return graph.number_of_edges(), squares, lengths.count(3), lengths.count(4)


def every_graph(chances):
    """Each graph on a few vertices, with its exact probability."""
    n = len(chances)
    pairs = list(itertools.combinations(range(n), 2))
    for present in itertools.product([False, True], repeat=len(pairs)):
        graph = nx.empty_graph(n)
        graph.add_edges_from(itertools.compress(pairs, present))
        odds = [chances[pair] for pair in pairs]
        yield graph, math.prod(p if on else 1 - p for p, on in zip(odds, present, strict=True))


def connected_chance(n, p):
    """The textbook recursion, in exact fractions."""
    q, found = 1 - Fraction(p), [None, Fraction(1)]
    for m in range(2, n + 1):
        parts = (math.comb(m - 1, s - 1) * found[s] * q ** (s * (m - s)) for s in range(1, m))
        found.append(1 - sum(parts))
    return found[n]


def same_law(ours, theirs):
    """The smallest p-value of a two-sample chi-squared test on each column, in up to 8 classes."""
    worst = 1.0
    for a, b in zip(np.transpose(ours), np.transpose(theirs), strict=True):
        borders = np.unique(
            np.quantile(np.concatenate([a, b]), np.arange(1, 8) / 8, method="lower")
        )
        table = np.array([np.bincount(borders.searchsorted(x), minlength=8) for x in (a, b)])
        table = table[:, table.sum(axis=0) > 0]
        if table.shape[1] > 1:
            worst = min(worst, chi2_contingency(table).pvalue)
    return worst


def chain(R, k, rng, generations=math.inf, most=math.inf):
    """Each case's infector, one case at a time, from case 0. It stops once past `most` cases."""
    infectors, depths, case = [None], [0], 0
    while case < len(infectors) <= most:
        if depths[case] < generations:
            count = rng.poisson(R if k == math.inf else rng.gamma(k, R / k))
            infectors += [case] * count
            depths += [depths[case] + 1] * count
        case += 1
    return infectors


def dated_outbreak(R, k, interval, rng, introductions=10, cases=300, days=150):
    """A line list as a DiGraph, and its last day: the first with so many cases, if any is.

    `interval(rng)` draws a serial interval. Introductions come in the first ten days.
    """
    waiting = sorted((rng.uniform(0, 10), -1) for _ in range(introductions))
    graph = nx.DiGraph(edge_kind="infections")
    while waiting and waiting[0][0] < days + 1:
        (time, infector), case = heapq.heappop(waiting), len(graph)
        assert case < 100 * cases, "these intervals let chains run back in time without end"
        graph.add_node(case, onset=math.floor(time))
        if infector >= 0:
            graph.add_edge(infector, case)
        if len(graph) == cases:
            days = max(onset for _, onset in graph.nodes(data="onset"))
        for _ in range(rng.poisson(rng.gamma(k, R / k))):
            heapq.heappush(waiting, (time + interval(rng), case))
    return graph, days


def snp_distances(n, R, k, rate, sampled, rng, generations=math.inf, apart=100):
    """The distances of n samples from chains, with Poisson mutations at each infection."""
    genomes = []
    while len(genomes) != n:
        found = []
        for infector in chain(R, k, rng, generations, most=3 * n / sampled):
            count = rng.poisson(apart / 2 if infector is None else rate)
            inherited = set() if infector is None else found[infector]
            found.append(inherited | set(rng.random(count)))
        genomes += [genome for genome in found if rng.random() < sampled]
        genomes = genomes if len(genomes) <= n else []
    return np.array([[len(a ^ b) for b in genomes] for a in genomes])


def sir_outbreak(graph, rate, rng):
    """One outbreak's size. Each case is infectious for a time of 1, and meets at rate x weight."""
    cases = [list(graph)[rng.integers(len(graph))]]
    for case in cases:
        for other, link in graph[case].items():
            if other not in cases and rng.exponential() < rate * link.get("weight", 1):
                cases.append(other)
    return len(cases)


def outbreak_law(graph, rate):
    """The chance of each size from 1 up, over every set of links that could transmit."""
    law, links = np.zeros(len(graph)), list(graph.edges(data="weight", default=1))
    for coins in itertools.product((False, True), repeat=len(links)):
        chance, opened = 1, nx.empty_graph(graph.nodes)
        for coin, (u, v, weight) in zip(coins, links, strict=True):
            chance *= 1 - math.exp(-rate * weight) if coin else math.exp(-rate * weight)
            opened.add_edges_from([(u, v)] if coin else [])
        for person in graph:
            law[len(nx.node_connected_component(opened, person)) - 1] += chance / len(graph)
    return law


def recorded_size(R, k, rng, found=1, generations=math.inf, most=math.inf):
    """One coin per case. `generations` may be a range, for chains that began at different times."""
    depth = rng.choice(generations) if isinstance(generations, range) else generations
    return int((rng.random(len(chain(R, k, rng, depth, most))) < found).sum())


def outbreak(n, R, k, rng, smallest=1, found=1, generations=math.inf):
    """Recorded sizes that sum to n: chains are added up to it, and a miss starts over."""
    sizes = []
    while sum(sizes) != n:
        size = recorded_size(R, k, rng, found, generations, most=3 * n / found + 50)
        sizes += [size] * (size >= smallest)
        sizes = sizes if sum(sizes) <= n else []
    return sorted(sizes, reverse=True)


def chains(n, R, k, rng):
    """n (1 - R) chains, drawn again until they hold n cases; a symmetric sparse matrix."""
    while True:
        drawn = [chain(R, k, rng, most=n) for _ in range(n - round(n * R))]
        if sum(map(len, drawn)) == n:
            trees = [
                nx.Graph({case: [by] * (case > 0) for case, by in enumerate(c)}) for c in drawn
            ]
            return nx.to_scipy_sparse_array(nx.disjoint_union_all(trees))


def graphs_like(graph, same):
    """Every graph on these vertices with as many edges, for which `same(other)` holds."""
    for edges in itertools.combinations(itertools.combinations(graph, 2), len(graph.edges)):
        other = nx.empty_graph(graph)
        other.add_edges_from(edges)
        if same(other):
            yield other


def correlations(n, measurements, rng, groups=0, strength=0, draw=None):
    """Pearson's r of n profiles. In each of so many `groups`, r is `strength` on average."""
    profiles = (draw or rng.normal)(size=(n, measurements))
    if groups:
        shared = rng.normal(size=(groups, measurements))[np.arange(n) % groups]
        profiles = (1 - strength) ** 0.5 * profiles + strength**0.5 * shared
    return np.corrcoef(profiles)


def strongest_pairs(matrix, degree, either_sign=False):
    """The graph of the most similar pairs, with about that mean degree, marked as such."""
    u, v = np.triu_indices(len(matrix), 1)
    strength = abs(matrix[u, v]) if either_sign else matrix[u, v]
    top = np.argsort(-strength)[: round(degree * len(matrix) / 2)]
    graph = nx.empty_graph(len(matrix))
    graph.add_weighted_edges_from(
        zip(u[top].tolist(), v[top].tolist(), matrix[u, v][top], strict=True)
    )
    graph.graph["edge_kind"] = "correlations"
    return graph


def infections_with_strays(n, R, k, share, rng):
    """Rows of infector and case for about n cases, with a `share` of further links at random."""
    rows, cases = [], 0
    while cases < n:
        infectors = chain(R, k, rng, most=n)
        rows += [(cases + by, cases + case) for case, by in enumerate(infectors) if case]
        cases += len(infectors)
    linked = sorted({end for row in rows for end in row})
    strays = (rng.choice(linked, 2, replace=False) for _ in range(round(share * len(rows))))
    return rows + [tuple(pair.tolist()) for pair in strays]
