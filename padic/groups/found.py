"""Who belongs together: the nested groups of a graph."""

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
from padic.groups.agreement import as_sets, matches, mutual_information
from padic.groups.choice import Choice, choose
from padic.groups.columns import known_groups
from padic.groups.dendrogram import MIN_CONTRAST, Nesting
from padic.groups.levels import edges_by_level, pairs_by_level
from padic.groups.lookalike import lowest_common_nodes, rewired
from padic.groups.moves import confidence
from padic.groups.ratio import Ratio, fit_ratio
from padic.groups.score import node_score
from padic.groups.tree import LEFT_OUT, GroupTree
from padic.groups.weights import WEIGHTS, Use, use_of, weighted
from padic.network import SHAPED, Array, Network
from padic.shown import Block, Result

CONFIDENCE = 6  # The purpose of the key that measures it.


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Result):
    """The answer of `find_groups`.

    Each level numbers its groups from 1, the largest first within the group around them. One that
    does not split stands at the finer levels too. The result is false if there are no groups.

    Attributes
    ----------
    network : Network
        The graph, as arrays.
    seed : int
        The seed that repeats this result.
    """

    network: Network
    seed: int
    _choice: Choice | None = None

    @property
    def bits(self) -> float:
        """The evidence: how much the groups shorten a description by degrees alone, or else 0."""
        return self._choice.bits if self._choice else 0.0

    @property
    def power(self) -> float:
        """The power of its weight's rank that each link counted for; 0 if all counted alike."""
        return self._choice.power if self._choice else 0.0

    @property
    def weights(self) -> Use:
        """What became of the weights: "used", "left aside", or "none" if no two differ."""
        return use_of(self.network, self.power > 0)

    @cached_property
    def tree(self) -> GroupTree | None:
        """The groups' `parents` and `sizes`, and the vertices' `leaves`; None without groups."""
        if self._choice is None:
            return None
        kept, leaves = self._choice.kept, np.full(len(self.network.labels), LEFT_OUT)
        leaves[self.network.in_order] = kept.leaves
        return GroupTree(kept.parents, leaves, kept.heights)

    @cached_property
    def _tree_or_root(self) -> GroupTree:
        network = self.network
        return self.tree or GroupTree.from_levels(np.empty(0), network.linked, len(network.labels))

    @cached_property
    def vertices(self) -> list[Any]:
        """The vertices that have an edge."""
        return [self.network.labels[place] for place in self.network.linked.tolist()]

    @cached_property
    def levels(self) -> Array:
        """The group of each of `vertices`, or 0, with a row for each level, coarsest first."""
        return self._tree_or_root.levels

    @property
    def partitions(self) -> tuple[dict[Any, int], ...]:
        """Each level, coarsest first, as a mapping to groups from the vertices that are in one."""
        rows = (zip(self.vertices, row, strict=True) for row in self.levels.tolist())
        return tuple({vertex: group for vertex, group in row if group} for row in rows)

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

        It is fitted to the `steps`, and has a chance for each of `counts`. The groups were chosen
        for their links, so where they are faint it runs high.
        """
        pairs, edges = (np.bincount(self.steps, counts) for counts in self.counts)
        if len(pairs) < 2:
            return None
        chances = self.counts[1] / np.maximum(self.counts[0], 1)
        return fit_ratio(pairs, edges)._replace(chances=tuple(chances.tolist()))

    @cached_property
    def counts(self) -> tuple[Array, Array]:
        """The pairs, and the edges, that share no group, one, two and so on."""
        branches = self._tree_or_root.branches
        return pairs_by_level(branches), edges_by_level(branches, self.network.linked_ends)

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
        """Return a row for each group of each level.

        Returns
        -------
        pandas.DataFrame
            Indexed by the group's number: its `level`, its `parent` at the level before (0 at level
            1), its `size`, and the `links` inside it. Their `rate` is a multiple of what the
            degrees alone would give, with any weights that were used. `bits` is how much better a
            rate of its own explains them than that of the group around it. Last come its `members`.
        """
        tree = self._tree_or_root
        table, nodes = tree.table(self.network.labels), tree.groups["node"].to_numpy()
        links = tree.totals(lowest_common_nodes(tree, self.network.ends)[0])
        rates, bits = np.zeros((2, 1))
        if self._choice:
            kept = self._choice.kept
            rates, bits = kept.rates, _bits_of_nodes(self._choice.nesting)[kept.sources]
        members = table.pop("members").to_numpy()
        return table.assign(
            links=links[nodes], rate=rates[nodes], bits=bits[nodes], members=members
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each vertex.

        Returns
        -------
        pandas.DataFrame
            Its group at each level, which is missing where it fits none; `confidence`, the chance
            that it belongs in its smallest group; whether it is `isolated`; and its attributes.
        """
        names, linked = self._tree_or_root.level_names, self.network.linked
        frame = pd.DataFrame(self.levels.T, linked, names, "Int64").replace(0, pd.NA)
        frame = frame.reindex(range(len(self.network.labels)))
        if self._choice:
            frame["confidence"] = self._confidence
        frame["isolated"] = ~frame.index.isin(linked)
        return self.network.with_attributes(frame)

    @cached_property
    def _confidence(self) -> pd.Series:
        assert self._choice is not None
        graph, kept = weighted(self.network, self.power), self._choice.kept
        homes, key = kept.sources[kept.leaves], derive(self.seed, CONFIDENCE)
        chances = confidence(graph, self._choice.nesting, homes, key)
        return pd.Series(chances, self.network.in_order)[kept.leaves > 0]

    def compare(self, columns: Any) -> pd.DataFrame:
        """Compare known groups with each level.

        Parameters
        ----------
        columns : str, list of str, mapping or DataFrame
            Known partitions, as in `fit_groups`. Or sets of members that may overlap, such as
            protein complexes, as a list or as a mapping from their names.

        Returns
        -------
        pandas.DataFrame
            For each partition, the adjusted mutual information: 1 for the same groups, and about 0
            for unrelated ones. For sets, `recall` is the share of those with three linked members
            that a group matches, `precision` the share of groups that match one, and `F` their
            harmonic mean. A match has an overlap² / (size x size) of 0.25 or more, and a group
            that is too large to match any set is not counted.
        """
        if sets := as_sets(columns):
            return matches(self._tree_or_root, self.network, sets)
        return mutual_information(self._tree_or_root, known_groups(self.network, columns))

    def graph(self, seed: int | None = None) -> nx.Graph:
        """Draw a look-alike, with the same degrees and the same number of links in each group.

        Parameters
        ----------
        seed : int, optional
            By default it is fresh, and kept in `graph.graph["seed"]`.

        Returns
        -------
        networkx.Graph
            The same vertices and their attributes, with the edges rewired. Each group keeps the
            weights of its links.
        """
        seed, ends = check_seed(seed), self.network.ends
        if ends.size:
            ends = rewired(self._tree_or_root, ends, derive(seed))
        graph = self.network.graph(ends)
        graph.graph.update(seed=seed, parameters=json.dumps({"look-alike of": self.parameters}))
        return graph

    def to_newick(self) -> str:
        """Return the tree of groups in the Newick format.

        Returns
        -------
        str
            The vertices are its leaves. Those in no group are children of the root.
        """
        return self._tree_or_root.to_newick(self.network.labels)

    @property
    def parameters(self) -> dict[str, Any]:
        """What was found, as plain values."""
        groups = self.levels.max(axis=1, initial=0).tolist()
        return {"groups": groups, "bits": round(self.bits, 1), "weights": self.weights}

    def __bool__(self) -> bool:
        return self._choice is not None

    def _blocks(self) -> list[Block]:
        if not self:
            tried = "" if self.weights == "none" else ", with its weights or without"
            return [f"No groups: the degrees alone describe this network as well{tried}."]
        counts = ", then ".join(f"{count:,}" for count in self.parameters["groups"])
        levels = "one level" if len(self.levels) == 1 else f"{len(self.levels)} nested levels"
        blocks = [f"Groups in {levels}: {counts}. The evidence is {self.bits:,.0f} bits."]
        if self.weights != "none":
            blocks.append(WEIGHTS[self.weights])
        blocks.append(str(self.ratio))
        nowhere, not_finest = np.sum(self.levels[[0, -1]] == 0, axis=1).tolist()
        left = {
            "Isolated vertices, which are in no group": len(self.network.labels)
            - len(self.vertices),
            "Linked vertices that fit no group": nowhere,
            "Vertices in a large group that fit none of the smallest": not_finest - nowhere,
        }
        return blocks + [f"{who}: {count:,}." for who, count in left.items() if count]


def find_groups(
    graph: Any,
    *,
    weight: str | None = "weight",
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Groups:
    """Find nested groups whose members link to each other more than their degrees would suggest.

    The groups are those that shorten a description of the graph most, so there is nothing to tune,
    and a graph without groups gets none. Geometry and cliques make groups too: they describe the
    network and prove no cause. A group is connected, and has three members or more. A vertex that
    fits none is in none.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
        Undirected. Self-loops are ignored, and the weights of repeated edges add up.
    weight : str or None
        The edge attribute that says how strong a link is, or None to ignore any. Only the order of
        the weights counts, and they are left aside unless they make the groups clearer. So groups
        that differ in nothing else need far heavier links inside.
    seed : int, optional
        The same seed gives the same result, on any workers and in any order of the vertices and
        edges. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where a large graph is searched instead, such as a Dask client's `get_executor()`.

    Returns
    -------
    Groups
        The `partitions`, their evidence in `bits`, tables, p-adic `labels` and look-alikes.

    Raises
    ------
    ValueError
        If the graph is directed or empty, or its links are infections, shared groups or distances;
        or if a weight is negative or no finite number.

    Examples
    --------
    >>> found = find_groups(padic.PARG("3.4.20_23", p=0.05, ratio=12).graph(seed=1), seed=1)
    >>> [len(set(level.values())) for level in found.partitions]
    [3, 12]
    """
    network = Network.of(graph, weight)
    if network.edge_kind in SHAPED:
        raise ValueError(
            f"{SHAPED[network.edge_kind]}. They have that shape whatever the groups, and cannot "
            "show them; find_clusters says who is in which cluster, and fit_groups tests groups "
            "that you know"
        )
    return groups_of(network, check_seed(seed), Pool(workers, executor))


def groups_of(network: Network, seed: int, pool: Pool) -> Groups:
    """Return `find_groups` for a network."""
    return Groups(network, seed, choose(network, seed, pool))


def tree_of(groups: Groups) -> GroupTree:
    """Return the tree of groups, or else a root that holds all linked vertices."""
    return groups._tree_or_root


def _bits_of_nodes(tree: Nesting) -> Array:
    """What each node's edges gain by a rate apart from its parent's."""
    sums = np.column_stack(tree.of_edges)

    def score(own: Array, node: int) -> float:
        unsplit = 0.0, 0.0, 0.0, tree.degrees[node] / tree.degrees[0]
        return node_score(*np.append(own, unsplit).tolist())

    nats = [
        score(sums[node], node) + score(sums[above], above) - score(sums[node] + sums[above], above)
        for node, above in enumerate(tree.parents.tolist()[1:], 1)
    ]
    return np.asarray(np.array([0.0, *nats]) / math.log(2))
