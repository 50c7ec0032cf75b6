"""The rival models on one core, per graph and per 40-point curve, beside the fastest peer."""

import math
import random
from functools import partial

import numpy as np
from scipy.spatial import KDTree

import padic
from tests.benchmarks.peers import in_batches
from tests.benchmarks.timing import Row, best

rng = np.random.default_rng(1)


def scipy_overdispersed(model, realizations):
    def edges(graphs):
        scale = model.mean_degree / model.dispersion
        stubs = rng.poisson(rng.gamma(model.dispersion, scale, model.n * graphs))
        ends = np.repeat(np.arange(model.n * graphs), stubs)
        ends = ends[np.argsort(ends // model.n + rng.random(len(ends)))]
        u, v = ends[:-1:2], ends[1::2]
        same = u // model.n == v // model.n
        return u[same], v[same]

    return in_batches(model.n, realizations, edges)


def scipy_hyperbolic(model, realizations):
    """A k-d tree on the Poincaré disc finds the candidates; the graphs of a batch are stacked."""

    def edges(graphs):
        count, alpha = model.n * graphs, model.alpha
        r = np.arccosh(1 + (math.cosh(alpha * model.radius) - 1) * rng.random(count)) / alpha
        z = np.tanh(r / 2) * np.exp(2j * math.pi * rng.random(count))
        room, limit = 1 - abs(z) ** 2, math.sinh(model.D * model.radius / 2)
        points = np.column_stack([z.real + 9 * (np.arange(count) // model.n), z.imag])
        tree = KDTree(points, balanced_tree=False, compact_nodes=False)
        u, v = tree.query_pairs(limit * room.max(), output_type="ndarray").T
        close = abs(z[u] - z[v]) ** 2 < limit**2 * room[u] * room[v]
        return u[close], v[close]

    return in_batches(model.n, realizations, edges, vertices=20_000)


def networkit_hyperbolic(model, realizations):
    """NetworKit has only D = 1, which it sets by the mean degree."""
    import networkit

    networkit.setNumberOfThreads(1)
    options = model.n, model.degree_at(model.D), 2 * model.alpha + 1
    generator = networkit.generators.HyperbolicGenerator(*options)
    for _ in range(realizations):
        graph = generator.generate()  # Kept by name: the next line does not hold on to it.
        components = networkit.components.ConnectedComponents(graph)
        components.run()
        sorted(components.getComponentSizes().values())[-3:]


def python_achlioptas(model, realizations, stops=()):
    """No library has it. This loop can stop at many edge counts, as ours does."""
    n, uniform, stops = model.n, random.random, set(stops)
    for _ in range(realizations):
        parent, size, present = list(range(n)), [1] * n, set()

        def candidate(parent=parent, present=present):
            while True:
                a, b = u, v = int(uniform() * n), int(uniform() * n)
                if u != v and (u, v) not in present and (v, u) not in present:
                    while parent[a] != a:
                        a = parent[a]
                    while parent[b] != b:
                        b = parent[b]
                    return (u, v), a, b

        for step in range(1, model.edges + 1):
            one, other = candidate(), candidate()
            edge, a, b = (
                one if size[one[1]] * size[one[2]] < size[other[1]] * size[other[2]] else other
            )
            present.add(edge)
            if a != b:
                a, b = (a, b) if size[a] >= size[b] else (b, a)
                parent[b], size[a], size[b] = a, size[a] + size[b], 0
            if step in stops or step == model.edges:
                sorted(size)[-3:]


def run():
    for n in (136, 100_000):
        natural = 2 * math.log(n)
        cases = [
            ("overdispersed", padic.Overdispersed(n, 0, 0.5), 1.5, "scipy", scipy_overdispersed),
            (
                "flat hyperbolic",
                padic.Hyperbolic(n, 0.5 - natural, 10, 0),
                2.5,
                "scipy",
                scipy_hyperbolic,
            ),
            (
                "hyperbolic, D = 1",
                padic.Hyperbolic(n, 1, 1, 0),
                9,
                "NetworKit",
                networkit_hyperbolic,
            ),
            ("Achlioptas", padic.Achlioptas(n, 0), 1.5, "Python", python_achlioptas),
        ]
        for name, shape, degree, peer, theirs in cases:
            model = shape.at(shape.densities_at([degree])[0])
            count, few = max(4, 1_000_000 // n), max(1, 40_000 // n)
            model.largest_components(1)
            theirs(model, 1)
            ours = best(partial(model.largest_components, count, seed=1, workers=1)) / count
            each = best(partial(theirs, model, few)) / few
            yield Row(f"graph, {name}, n = {n:,}", ours, peer, each, 2)

            grid = model.densities_at(np.linspace(0.5, 1, 40) * model.degree_at(model.density))
            ours = best(partial(model.sweep, grid, count, seed=1, workers=1)) / count
            if peer == "Python":
                curve = best(partial(theirs, model, few, grid.astype(int).tolist())) / few
            else:  # Every fourth density stands for the three beside it.
                curve = (
                    4 * sum(best(partial(theirs, model.at(d), few), 1) for d in grid[2::4]) / few
                )
            yield Row(f"curve, {name}, n = {n:,}", ours, peer, curve, 20)
