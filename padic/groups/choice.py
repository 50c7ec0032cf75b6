"""The searches of one network, with its weights and without, and which of them is reported."""

import functools
import math
from typing import NamedTuple

from padic.adjacency import Ints
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.groups.audit import overrated
from padic.groups.dendrogram import Nesting, one_group
from padic.groups.louvain import Weighted
from padic.groups.search import compile_kernels, search
from padic.groups.trimming import Trimmed, trim
from padic.groups.weights import POWERS, weighted
from padic.network import Network

MIN_BITS = 7.0  # Under an exact code, chance saves this much less than once in a hundred.
QUICK = 20_000  # With fewer edges, a search is over before a thread or a progress bar would pay.
SEARCH = 5  # The purpose of the searches' keys.


class Choice(NamedTuple):
    """The best tree at one power of the weights' ranks, and the groups in it that are reported."""

    bits: float
    power: float
    nesting: Nesting
    kept: Trimmed


def choose(network: Network, seed: int, pool: Pool) -> Choice | None:
    """Return the groups that save the most bits, if they save enough.

    The weights must add `MIN_BITS`. So that they do not win by a luckier search, every power also
    starts from the best groups of any.
    """
    powers = (0.0,) if network.ranks is None else (0.0, *POWERS)
    if network.edges < 2:
        return None
    compile_kernels()
    graphs = [(power, weighted(network, power)) for power in powers]

    def searches(turn: int, start: Ints | None) -> list[Choice]:
        task = functools.partial(_search, derive(seed, SEARCH, turn), start)
        quick = network.edges < QUICK and not pool.executor
        found = map(task, graphs) if quick else pool.map(task, graphs, "Finding groups")
        return [choice for choice in found if choice]

    found = searches(0, None)
    if found and len(powers) > 1:
        found += searches(1, max(found, key=_merit).nesting.leaves)
    return max((x for x in found if _merit(x) > MIN_BITS), key=_merit, default=None)


def _merit(choice: Choice) -> float:
    return choice.bits - MIN_BITS if choice.power else choice.bits


def _search(key: int, start: Ints | None, at: tuple[float, Weighted]) -> Choice | None:
    power, graph = at
    tree = search(graph, key, start)
    if not tree.has_groups:
        return None
    plain = one_group(graph)
    bits = (tree.score - plain.score) / math.log(2)
    checked = bits - (overrated(graph, tree) - overrated(graph, plain)) / math.log(2)
    if bits <= MIN_BITS or checked <= -MIN_BITS:
        return None
    kept = trim(graph, tree)
    return Choice(bits, power, tree, kept) if kept else None
