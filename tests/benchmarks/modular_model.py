"""The tree model beside plain Python, and answers from its tree beside igraph's."""

import bisect
import itertools
import math
import random
from functools import partial

import igraph
import numpy as np

from padic.modular import ModularModel, Tree, decompose, fit_model
from tests.benchmarks.timing import Row, best
from tests.modular.graphs import matrix, ring, torus

FEWEST = (4, 2, 2)


def _plain_urn(rng, total, k, weight):
    sizes, sums = [1] * k, [0.0] * (k + 1) + [1.0] * (k - 1)
    for i in range(k - 1, 0, -1):
        sums[i] = sums[2 * i] + sums[2 * i + 1]
    leader, left = 0, total - k
    while left:
        bound = 1.0
        if weight[sizes[leader]] > 8 * sums[1]:
            bound = sums[1] / (sums[1] + weight[sizes[leader]])
            run = min(left, int(rng.expovariate(-math.log1p(-bound))))
            sizes[leader] += run
            left -= run
            if not left:
                break
        left -= 1
        u, i = rng.random() * bound * (sums[1] + weight[sizes[leader]]), 1
        if u >= sums[1]:
            sizes[leader] += 1
            continue
        while i < k:
            i *= 2
            if u >= sums[i]:
                u, i = u - sums[i], i + 1
        c = i - k
        sizes[c] += 1
        changes = [(i, weight[sizes[c]])]
        if sizes[c] > sizes[leader]:
            changes, leader = [(i, 0.0), (k + leader, weight[sizes[leader]])], c
        for i, value in changes:
            sums[i] = value
            while i > 1:
                i //= 2
                sums[i] = sums[2 * i] + sums[2 * i + 1]
    return sizes


def _plain_prime(rng, k, degree):
    seen, spare = [{1}, {0, 2}, {1, 3}, {2}], (k - 1) * (k - 4) / 2
    chance = min(max(degree * k / 2 - k + 1, 1e-9) / max(spare, 1), 1 - 1e-9)
    rate = -math.log1p(-chance)
    skip = int(rng.expovariate(rate))
    for new in range(4, k):
        count = 1
        while skip < new - 2:
            count, skip = count + 1, skip + 1 + int(rng.expovariate(rate))
        skip -= new - 2
        while True:
            drawn = rng.sample(range(new), count)
            mine = set(drawn)
            suspects = itertools.chain(drawn, seen[drawn[0]])
            if not any(seen[v] == (mine - {v} if v in mine else mine) for v in suspects):
                break
        seen.append(mine)
        for v in drawn:
            seen[v].add(new)
    return seen


def plain_tree(model, seed):
    """The same algorithm with lists, sets and `random`: (kind, children's sizes, outer graph)."""
    rng, n = random.Random(seed), model.n
    weight = [size**model.gamma for size in range(n + 1)]
    laws = [
        list(itertools.accumulate(k**-exponent for k in range(fewest, n + 1)))
        for fewest, exponent in zip(FEWEST, model.exponents, strict=True)
    ]
    pending, nodes = [(n, model.root)], []
    for size, (prime, series, parallel) in pending:
        u = rng.random() * (prime * (size >= 4) + series + parallel)
        kind = (u < series + parallel) + (u < parallel)
        law = laws[kind]
        k = FEWEST[kind] + bisect.bisect(law, rng.random() * law[size - FEWEST[kind]])
        sizes = _plain_urn(rng, size, k, weight)
        nodes.append((kind, sizes, None if kind else _plain_prime(rng, k, model.prime_degree)))
        pending += [(child, model.transitions[kind]) for child in sizes if child > 1]
    return nodes


def _deep(n, gamma):
    exponents = {"prime": 2.5, "series": 3, "parallel": 2.5}
    return ModularModel(n, root="series", exponents=exponents, gamma=gamma)


def _answers(tree):
    fresh = Tree(tree.labels, tree.shape)  # Nothing is remembered from the last call.
    return fresh.degrees(), fresh.triangles()


def _diameters():
    def random_graph(n):
        return matrix(n, *np.random.default_rng(1).integers(n, size=(2, 2 * n)))

    decompose(random_graph(2000)).diameter()
    for name, graph in {"ring": ring(20_000), "odd torus": torus(101)}.items():
        built = igraph.Graph(decompose(graph).edges().T.tolist())
        case, ours = f"diameter, {name} of {graph.shape[0]:,}", best(decompose(graph).diameter)
        yield Row(case, ours, "igraph", best(built.diameter, 1))
    for name, build in {"ring": ring, "random graph": random_graph}.items():
        for n in (10**5, 10**6):
            yield Row(f"diameter, {name} of {n:,}", best(decompose(build(n)).diameter, 1))


def run():
    _answers(ModularModel(50).tree(1))
    models = {"defaults": ModularModel(10**5)}
    models |= {f"few children, gamma {gamma}": _deep(10**5, gamma) for gamma in (0, 1, 2, 10)}
    for name, model in models.items():  # Trees vary much in their cost, so each side grows five.
        ours = sum(best(partial(model.tree, seed)) for seed in range(5)) / 5
        theirs = sum(best(partial(plain_tree, model, seed), 1) for seed in range(5)) / 5
        yield Row(f"tree of 100,000, {name}", ours, "plain Python", theirs, 20)
    yield Row("tree of 1,000,000, defaults", best(partial(ModularModel(10**6).tree, 1)))
    for gamma in (0, 1, 2, 10):
        yield Row(
            f"tree of 1,000,000, few children, gamma {gamma}",
            best(partial(_deep(10**6, gamma).tree, 1)),
        )
    tree = _deep(10**6, 1).tree(1)
    yield Row(
        f"degrees and triangles, {tree.number_of_edges():.1e} edges", best(partial(_answers, tree))
    )

    fit_model(_deep(100, 10).tree(1), seed=1)
    for n, gamma in itertools.product((10**4, 10**5, 10**6), (1, 10)):
        tree = _deep(n, gamma).tree(1)
        case = f"fit_model, {n:,} vertices, depth {tree.statistics()['depth']:,}"
        yield Row(case, best(partial(fit_model, tree, seed=1)))
    yield from _diameters()

    tree = ModularModel(5000, root="series").tree(1)
    blocks = tree.blocks().tolist()
    built = igraph.Graph(
        5000, [e for a, b, c, d in blocks for e in itertools.product(range(a, b), range(c, d))]
    )
    theirs = best(lambda: (built.degree(), built.transitivity_local_undirected()), 1)
    case = f"degrees and triangles, 5,000 vertices, {built.ecount():,} edges"
    yield Row(case, best(partial(_answers, tree)), "igraph", theirs, 100)
