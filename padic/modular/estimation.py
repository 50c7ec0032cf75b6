"""Estimate the parameters of `ModularModel` from trees."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from padic.adjacency import Floats, Ints
from padic.checks import check_seed
from padic.engine.random import derive
from padic.modular import growth
from padic.modular.arrays import LEAF, PARALLEL, PRIME, SERIES, Counts, Kinds
from padic.modular.decomposition import as_tree
from padic.modular.fitted import FittedModel, is_kept
from padic.modular.model import INNER, MAX_EXPONENT, ByKind, ModularModel
from padic.modular.tree import Tree
from padic.shown import Block, Result

MAX_GAMMA = 8.0  # By then the largest child takes nearly everything, and more makes no difference.
URN_VERTICES = 500_000  # Gamma rests on the smallest nodes, up to this many vertices in all.
# The urns are repeated to about so many vertices, which leaves little error of simulation.
SIMULATED_VERTICES, FEWEST_REPEATS, MOST_REPEATS = 200_000, 4, 1000
SLOPE_STEP = 0.1  # The slope at gamma is taken over this share of 1 + gamma, each way.
ROUNDING = 1e-9


class FittedParameter(NamedTuple):
    """A row of `ModularFit.to_frame`.

    Attributes
    ----------
    parameter : str
        Its name.
    value, stderr : float
        Its estimate, and the standard error of that.
    nodes : int
        The number of nodes that bear on it.
    """

    parameter: str
    value: float
    stderr: float
    nodes: int


@dataclass(frozen=True, repr=False)
class ModularFit(Result):
    """The result of `fit_model`.

    Attributes
    ----------
    model : FittedModel
        Draws look-alikes, which follow the graph's components, degrees and groups.
    parametric : ModularModel
        The paper's model, fitted to all nodes. It imitates the tree of a connected graph, but not
        its hubs or clustering.
    estimates : tuple of FittedParameter
        The `parameter`, `value`, `stderr` and `nodes` of each of that model's parameters. One that
        no node bears on keeps its default, with an error of NaN. One that the trees bound on one
        side only has an infinite error.
    seed : int
        The seed that repeats this result.
    """

    model: FittedModel
    parametric: ModularModel
    estimates: tuple[FittedParameter, ...]
    seed: int

    @property
    def parameters(self) -> dict[str, Any]:
        """Those of the `parametric` model, ready for JSON."""
        return self.parametric.parameters

    def to_frame(self) -> Any:
        """Return the estimates as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each parameter, with its `value`, `stderr` and `nodes`.
        """
        import pandas as pd

        return pd.DataFrame(self.estimates).set_index("parameter")

    def _blocks(self) -> list[Block]:
        return [self.to_frame().round(2).reset_index()]


def fit_model(*graphs: Any, seed: int | None = None) -> ModularFit:
    """Fit a random modular decomposition tree to one or more graphs.

    Kinds and exponents are found by maximum likelihood, with `max_children` left open. Gamma is
    the value at which simulated urns match the sum of the logarithms of the children's sizes, and
    `prime_degree` the one that matches the number of outer edges. The errors assume the model,
    and are rough for a parameter that only a few nodes bear on. The time is near-linear in the
    number of vertices, however deep the tree.

    Parameters
    ----------
    *graphs : networkx.Graph, scipy sparse matrix or Tree
        Undirected, and connected or not. The model's n is their mean size.
    seed : int, optional
        The same seed gives the same fit.

    Returns
    -------
    ModularFit
        A `model` that draws look-alikes, and the estimates for the paper's `parametric` one.

    Raises
    ------
    ValueError
        If no graph has four or more vertices, with some pairs joined and some not.

    Examples
    --------
    >>> club = padic.datasets.network("karate")
    >>> lookalike = fit_model(club, seed=1).model.graph(seed=1)
    >>> set(lookalike) == set(club), padic.decompose(lookalike).statistics()["largest prime"]
    (True, 29)
    """
    if not graphs:
        raise TypeError("fit_model needs at least one graph or tree")
    seed, trees = check_seed(seed), tuple(map(as_tree, graphs))
    if not any(t.n >= growth.PATH and 0 < t.number_of_edges() < math.comb(t.n, 2) for t in trees):
        raise ValueError(
            "there is nothing to fit in a graph that has under four vertices, no edges or every "
            "edge; pass a larger graph, or if it came from weights, choose another threshold"
        )
    n = round(sum(tree.n for tree in trees) / len(trees))
    columns = [np.concatenate(column) for column in zip(*map(_inner, trees), strict=True)]
    regrown = np.concatenate([~is_kept(tree)[tree.shape.kind != LEAF] for tree in trees])
    small, _ = _estimate(n, [column[regrown] for column in columns], seed)
    return ModularFit(FittedModel(trees, small, seed), *_estimate(n, columns, seed), seed)


def _estimate(
    n: int, columns: list[Any], seed: int
) -> tuple[ModularModel, tuple[FittedParameter, ...]]:
    """Fit the paper's model to some of the nodes of `_inner`."""
    kind, above, size, count, logs, links = columns
    default, found = ModularModel(n), []
    rows = []
    for parent, row in enumerate([*default.transitions, default.root]):
        chances = _kinds(parent, kind[above == parent], size[above == parent], row)
        rows.append(ByKind(*(chance.value for chance in chances)))
        found += [c for k, c in enumerate(chances) if k == PRIME or k != parent]
    exponents = [
        _exponent(k, size[kind == k], count[kind == k], default.exponents[k]) for k in range(LEAF)
    ]
    gamma = _gamma(size, count, logs, seed, default.gamma)
    degree = _prime_degree(count[kind == PRIME], links[kind == PRIME], default.prime_degree)
    model = ModularModel(
        default.n,
        root=rows[LEAF],
        transitions=ByKind(*rows[:LEAF]),
        exponents=ByKind(*(exponent.value for exponent in exponents)),
        gamma=gamma.value,
        prime_degree=degree.value,
    )
    return model, (*found, *exponents, gamma, degree)


def _inner(tree: Tree) -> list[Any]:
    """For each inner node: its kind, its parent's (LEAF for the root), its size, its number of
    children, the sum of the logarithms of their sizes, and its number of outer edges if prime."""
    kind, start, places = tree.shape.kind, tree.shape.start, tree.places
    above = np.where(places.parent < 0, LEAF, kind[places.parent])
    logs = np.bincount(places.parent[1:], np.log(places.size[1:]), len(kind))
    columns = kind, above, places.size, np.diff(start), logs, np.diff(tree.outer.rows[start]) // 2
    return [column[kind != LEAF] for column in columns]


def _moments(hits: int, misses: int) -> Floats:
    """The mean and mean square of a chance, from a uniform prior; so errors are never 0."""
    mean = (hits + 1) / (hits + misses + 2)
    return np.array([mean, mean * (hits + 2) / (hits + misses + 3)])


def _kinds(parent: int, kind: Kinds, size: Counts, default: ByKind[float]) -> list[FittedParameter]:
    """Only nodes of four or more vertices say how often a node is prime."""
    primes, series, parallel = np.bincount(kind, minlength=LEAF).tolist()
    large = int((size >= growth.PATH).sum())
    prime = primes / large if large else default.prime
    rest = _moments(large - primes, primes)
    shares = [(prime, _moments(primes, large - primes), large)]
    for k, own, other in (SERIES, series, parallel), (PARALLEL, parallel, series):
        if parent in (SERIES, PARALLEL):
            shares.append((0.0 if k == parent else 1 - prime, rest, large))
        else:
            part = own / (own + other) if own + other else default[k] / (1 - default.prime)
            shares.append(((1 - prime) * part, rest * _moments(own, other), len(kind)))
    name = "root is" if parent == LEAF else f"{INNER[parent]} to"
    return [
        FittedParameter(f"{name} {k}", p, math.sqrt(square - mean**2) if nodes else math.nan, nodes)
        for k, (p, (mean, square), nodes) in zip(INNER, shares, strict=True)
    ]


def _exponent(kind: int, size: Counts, count: Ints, default: float) -> FittedParameter:
    """At the maximum of the likelihood, the expected sum of log(children) is the observed one."""
    name, fewest = f"{INNER[kind]} exponent", growth.FEWEST[kind]
    size, count = size[size > fewest], count[size > fewest]
    if not len(size):
        return FittedParameter(name, default, math.nan, 0)
    logs = np.log(np.arange(fewest, size.max() + 1))

    def moments(exponent: float) -> tuple[float, float]:
        sums = [np.cumsum(np.exp(-exponent * logs) * logs**p)[size - fewest] for p in range(3)]
        mean = sums[1] / sums[0]
        return mean.sum(), (sums[2] / sums[0] - mean**2).sum()

    target = np.log(count).sum()
    value = _solve(lambda a: target - moments(a)[0], -MAX_EXPONENT, MAX_EXPONENT, 1e-6)
    error = moments(value)[1] ** -0.5 if abs(value) < MAX_EXPONENT else math.inf
    return FittedParameter(name, value, float(error), len(size))


def _gamma(size: Counts, count: Ints, logs: Floats, seed: int, default: float) -> FittedParameter:
    used = np.flatnonzero(size >= count + 2)  # With one vertex to spare, gamma has no effect.
    used = used[np.argsort(size[used], kind="stable")]
    used = used[size[used].cumsum() - size[used] < URN_VERTICES]  # A deep tree has n² in all.
    size, count, target = size[used], count[used], logs[used].sum()
    if not len(size):
        return FittedParameter("gamma", default, math.nan, 0)
    repeats = int(np.clip(SIMULATED_VERTICES // size.sum(), FEWEST_REPEATS, MOST_REPEATS))
    totals, counts = (np.tile(values, repeats).astype(np.int32) for values in (size, count))

    def simulate(gamma: float) -> Floats:
        rng = np.random.default_rng(derive(seed))
        weights = growth.urn_weights(int(size.max()), gamma)
        sizes = growth.urns(rng, totals, counts, weights)
        return np.add.reduceat(np.log(sizes), counts.cumsum() - counts).reshape(repeats, -1)

    def excess(gamma: float) -> float:  # It rises with gamma, as sizes grow more uneven.
        return float(target - simulate(gamma).sum() / repeats)

    value, error = _solve(excess, 0, MAX_GAMMA, 1e-3), math.inf
    low, high = max(value - SLOPE_STEP * (1 + value), 0), value + SLOPE_STEP * (1 + value)
    if value < MAX_GAMMA and (slope := (excess(high) - excess(low)) / (high - low)) > 0:
        error = math.sqrt(simulate(value).var(axis=0, ddof=1).sum() * (1 + 1 / repeats)) / slope
    return FittedParameter("gamma", value, error, len(size))


def _prime_degree(count: Ints, links: Ints, default: float) -> FittedParameter:
    k, extra = count[count > growth.PATH].astype(float), (links - count + 1).sum()
    if not len(k):
        return FittedParameter("prime_degree", default, math.nan, 0)
    sparsest, densest = 2 - 2 / k.min(), k.max() - 3 + 2 / k.max()
    value = _solve(lambda d: growth.spare_pairs(k, d)[1].sum() - extra, sparsest, densest, 1e-9)
    spare, joined = growth.spare_pairs(k, value)
    slope = k[(0 < joined) & (joined < spare)].sum() / 2
    spread = math.sqrt((joined * (1 - joined / spare)).sum())
    error = spread / slope if slope and sparsest < value < densest else math.inf
    return FittedParameter("prime_degree", value, float(error), len(k))


def _solve(rising: Any, low: float, high: float, tolerance: float) -> float:
    """Return the root of a rising function, or the end that it lies at or beyond."""
    from scipy.optimize import brentq

    if rising(high) <= ROUNDING:
        return float(high)
    return float(low if rising(low) >= -ROUNDING else brentq(rising, low, high, xtol=tolerance))
