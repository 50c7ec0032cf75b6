"""Who belongs together: the nested groups of a graph."""

import functools
import json
import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from padic.checks import check_seed
from padic.engine.pool import Pool
from padic.engine.random import derive
from padic.groups.columns import known_groups
from padic.groups.dendrogram import MIN_CONTRAST, Nesting, one_group
from padic.groups.levels import edges_by_level, pairs_by_level
from padic.groups.lookalike import rewired
from padic.groups.louvain import Weighted
from padic.groups.moves import confidence
from padic.groups.ratio import Ratio, fit_ratio
from padic.groups.score import edge_score
from padic.groups.search import compile_kernels, search
from padic.groups.tree import NO_GROUP, GroupTree
from padic.network import SHAPED, Array, Network, vertex_index
from padic.shown import Block, Result

MIN_BITS = 7.0  # Under an exact code, chance saves this much less than once in a hundred.
MIN_RISE = 1e-3  # A group's height exceeds its parent's, even where its rate does not.
SMALL = 800  # With more vertices, the searches vary too little for a second pair to pay.
SEARCH = 5  # The purpose of the searches' keys.


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Result):
    """The answer of `find_groups`.

    A group has one number at all levels. One that does not split stands at the finer levels too.
    The result is false if there are no groups.

    Attributes
    ----------
    network : Network
        The graph, as arrays.
    bits : float
        The evidence: how much shorter the groups make a description of the graph, against one by
        its degrees alone. It is 0 if there are no groups.
    seed : int
        The seed that repeats this result.
    """

    network: Network
    bits: float
    seed: int
    _nesting: Nesting | None = None

    @cached_property
    def tree(self) -> GroupTree | None:
        """The groups' `parents` and `sizes`, and the vertices' `leaves`; None without groups."""
        if self._nesting is None:
            return None
        parents, heights = self._nesting.parents, np.log(self._nesting.rates)
        for node in range(1, len(parents)):
            heights[node] = max(heights[node], heights[parents[node]] + MIN_RISE)
        leaves = np.full(len(self.network.labels), NO_GROUP)
        leaves[self.network.linked] = self._nesting.leaves
        return GroupTree(parents, leaves, heights)

    @cached_property
    def _tree_or_root(self) -> GroupTree:
        network = self.network
        return self.tree or GroupTree.from_levels(np.empty(0), network.linked, len(network.labels))

    @cached_property
    def vertices(self) -> list[Any]:
        """The vertices that have an edge. Isolated ones belong to no group."""
        return [self.network.labels[place] for place in self.network.linked.tolist()]

    @cached_property
    def levels(self) -> Array:
        """The group of each of `vertices`, with a row for each level, coarsest first."""
        return self._tree_or_root.levels

    @property
    def partitions(self) -> tuple[dict[Any, int], ...]:
        """Each level as a mapping from vertices to groups, coarsest first; none without groups."""
        return tuple(dict(zip(self.vertices, row, strict=True)) for row in self.levels.tolist())

    @property
    def prime(self) -> int:
        """The smallest prime with a digit for each branch. It says nothing of the link rates."""
        return self._tree_or_root.prime

    @property
    def labels(self) -> dict[Any, int]:
        """Each vertex's p-adic label. Two share k groups if `prime`^k divides their difference."""
        return dict(zip(self.vertices, self._tree_or_root.labels(self.prime), strict=True))

    @cached_property
    def ratio(self) -> Ratio | None:
        """Whether one ratio serves all levels, and which; None without groups.

        It is fitted to the `steps`. The groups were chosen for their links, so where they are
        faint it runs high.
        """
        pairs, edges = (np.bincount(self.steps, counts) for counts in self.counts)
        return fit_ratio(pairs, edges) if len(pairs) > 1 else None

    @cached_property
    def counts(self) -> tuple[Array, Array]:
        """The pairs, and the edges, that share no group, one, two and so on."""
        return pairs_by_level(self.levels), edges_by_level(self.levels, self.network.linked_ends)

    @property
    def steps(self) -> Array:
        """How often the chance of a link has risen by each of `counts`.

        A level that adds under a half to it is no step: it only aligns branches of unequal depth.
        """
        chances = self.counts[1] / np.maximum(self.counts[0], 1)
        rises = chances[1:] > MIN_CONTRAST * chances[:-1]
        if not rises.any():
            return np.arange(len(chances))
        return np.cumsum([0, *rises])

    def table(self) -> pd.DataFrame:
        """Return a row for each group.

        Returns
        -------
        pandas.DataFrame
            The columns are its first `level`, its `parent` (0 for none), its `size`, and the
            `links` whose smallest shared group it is. Their `rate` is a multiple of what the
            degrees alone would give, and `bits` is how much better that rate explains them than
            the parent's does. Last come its `members`.
        """
        table = self._tree_or_root.table(self.network.labels)
        rows = _links_rate_and_bits(self._nesting) if self._nesting else []
        links = pd.DataFrame(rows, table.index, ["links", "rate", "bits"])
        return pd.concat([table.drop(columns="members"), links, table["members"]], axis=1)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each vertex.

        Returns
        -------
        pandas.DataFrame
            A column for each level; `confidence`, the chance of its smallest group given where all
            other vertices are; and `isolated`, for a vertex that has no edge and so no group.
        """
        columns = {f"level {k}": pd.array(row, "Int64") for k, row in enumerate(self.levels, 1)}
        if self._nesting:
            columns["confidence"] = confidence(Weighted.of(self.network), self._nesting).round(4)
        frame = pd.DataFrame(columns, index=self.network.linked)
        frame = frame.reindex(range(len(self.network.labels)))
        frame["isolated"] = ~frame.index.isin(self.network.linked)
        return frame.set_axis(vertex_index(self.network.labels))

    def compare(self, columns: Any) -> pd.DataFrame:
        """Compare known groupings with each level.

        Parameters
        ----------
        columns : str, list of str, mapping or DataFrame
            The known groups, as in `fit_groups`.

        Returns
        -------
        pandas.DataFrame
            The adjusted mutual information: 1 for the same groups, and about 0 for unrelated ones.
        """
        return agreement(self, known_groups(self.network, columns))

    def graph(self, seed: int | None = None) -> nx.Graph:
        """Draw a look-alike, with the same degrees and the same number of links in each group.

        Parameters
        ----------
        seed : int, optional
            By default it is fresh, and kept in `graph.graph["seed"]`.

        Returns
        -------
        networkx.Graph
            The same vertices and their attributes, with the edges rewired.
        """
        seed, ends = check_seed(seed), self.network.linked_ends
        if ends.size:
            ends = rewired(nesting_of(self), ends, derive(seed))
        graph = self.network.graph(self.network.linked[ends])
        graph.graph.update(seed=seed, parameters=json.dumps({"look-alike of": self.parameters}))
        return graph

    def to_newick(self) -> str:
        """Return the tree of groups in the Newick format.

        Returns
        -------
        str
            The vertices are its leaves. Isolated ones are children of the root.
        """
        return self._tree_or_root.to_newick(self.network.labels)

    @property
    def parameters(self) -> dict[str, Any]:
        """What was found, as plain values."""
        return {"groups": [len(np.unique(row)) for row in self.levels], "bits": round(self.bits, 1)}

    def __bool__(self) -> bool:
        return self._nesting is not None

    def _blocks(self) -> list[Block]:
        if not self:
            return ["No groups: the degrees alone describe this network as well."]
        counts = ", then ".join(f"{count:,}" for count in self.parameters["groups"])
        levels = "one level" if len(self.levels) == 1 else f"{len(self.levels)} nested levels"
        blocks = [f"Groups in {levels}: {counts}. The evidence is {self.bits:,.0f} bits."]
        blocks.append(str(self.ratio))
        if isolated := len(self.network.labels) - len(self.vertices):
            blocks.append(f"Isolated vertices, which are in no group: {isolated:,}.")
        return blocks


def find_groups(
    graph: Any,
    *,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Groups:
    """Find nested groups whose members link to each other more than their degrees would suggest.

    The groups are those that shorten a description of the graph most, so there is nothing to tune,
    and a graph without groups gets none. Geometry and cliques make groups too: they describe the
    network and prove no cause. Where there are groups, vertices that fit none, such as those of
    tiny components, are left together in a loose one.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
        Undirected. Weights, self-loops and repeated edges are ignored.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where the search's restarts run instead, such as a Dask client's `get_executor()`.

    Returns
    -------
    Groups
        The `partitions`, their evidence in `bits`, tables, p-adic `labels` and look-alikes.

    Raises
    ------
    ValueError
        If the graph is directed or empty, or its links are infections, shared groups or distances.

    Examples
    --------
    >>> found = find_groups(padic.PARG("3.4.20_23", p=0.05, ratio=12).graph(seed=1), seed=1)
    >>> [len(set(level.values())) for level in found.partitions]
    [3, 12]
    """
    network = Network.of(graph)
    if network.edge_kind in SHAPED:
        raise ValueError(
            f"{SHAPED[network.edge_kind]}. They have that shape whatever the groups, and cannot "
            "show them; test groups that you know with fit_groups"
        )
    return groups_of(network, check_seed(seed), Pool(workers, executor))


def groups_of(network: Network, seed: int, pool: Pool) -> Groups:
    """Return the best of two searches, or of four if those of a small graph disagree."""
    if network.edges < 2:
        return Groups(network, 0.0, seed)
    compile_kernels()
    graph, keys = Weighted.of(network), [derive(seed, SEARCH, restart) for restart in range(4)]
    task = functools.partial(search, graph)
    trees = list(pool.map(task, keys[:2], "Finding groups"))
    settled = trees[0].has_groups and math.isclose(trees[0].score, trees[1].score)
    if len(network.linked) < SMALL and not settled:
        trees += pool.map(task, keys[2:], "Finding groups")
    best = max(trees, key=lambda tree: tree.score)
    bits = (best.score - one_group(graph).score) / math.log(2)
    if bits <= MIN_BITS:
        return Groups(network, 0.0, seed)
    return Groups(network, bits, seed, best)


def nesting_of(groups: Groups) -> Nesting:
    """Return the groups with their counts of edges, or else all linked vertices as one group."""
    return groups._nesting or one_group(Weighted.of(groups.network))


def agreement(groups: Groups, columns: dict[str, pd.Categorical]) -> pd.DataFrame:
    """Return `Groups.compare`, for the result of `known_groups`."""
    from sklearn.metrics import adjusted_mutual_info_score

    known = (column.codes[groups.network.linked] for column in columns.values())
    rows = [
        [adjusted_mutual_info_score(x[x >= 0], y[x >= 0]) for y in groups.levels] for x in known
    ]
    return pd.DataFrame(rows, list(columns), [f"level {k + 1}" for k in range(len(groups.levels))])


def _links_rate_and_bits(tree: Nesting) -> list[tuple[int, float, float]]:
    rows = []
    for node, parent in enumerate(tree.parents.tolist()[1:], 1):
        edges, expected = tree.edges[[node, parent]], tree.expected[[node, parent]]
        shares = tree.degrees[[node, parent]] / tree.degrees[0]
        apart = sum(map(edge_score, edges, expected, shares))
        bits = (apart - edge_score(edges.sum(), expected.sum(), shares[1])) / math.log(2)
        rate = edges[0] / expected[0] if expected[0] else math.nan
        rows.append((int(edges[0]), rate, bits))
    return rows
