"""The one tree of nested groups, for found groups, given groups and clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from padic.arithmetic import prime_from
from padic.network import Array
from padic.newick import nested_text, newick_names

LEFT_OUT = -1


@dataclass(frozen=True, eq=False, repr=False)
class GroupTree:
    """Nested groups of vertices. Node 0 is the root, and a parent comes before its children.

    Attributes
    ----------
    parents : numpy.ndarray
        Each node's parent, or -1 for the root.
    leaves : numpy.ndarray
        Each vertex's lowest node: 0 if it fits no group, and -1 if it is left out of the tree.
    heights : numpy.ndarray
        The last level at which each node is a group; it is one from just after its parent's.
    numbers : numpy.ndarray or None
        Each node's number at its level, if it has one of its own, as a cluster does.

    Examples
    --------
    >>> tree = GroupTree.from_levels(np.array([[0, 0, 0, 1], [0, 0, 1, 2]]), np.arange(4), 5)
    >>> tree.levels.tolist(), tree.table("abcde")["members"].tolist()
    ([[1, 1, 1, 2], [1, 1, 2, 3]], ['a, b, c', 'd', 'a, b', 'c', 'd'])
    """

    parents: Array
    leaves: Array
    heights: Array
    numbers: Array | None = None

    @classmethod
    def from_levels(
        cls, levels: Array, placed: Array, n: int, numbers: Array | None = None
    ) -> GroupTree:
        """Return the tree of nested partitions.

        Parameters
        ----------
        levels : numpy.ndarray
            A row for each level, coarsest first, with groups numbered from 0 without gaps.
        placed : numpy.ndarray
            The vertex that each column is about.
        n : int
            The number of vertices, those left out included.
        numbers : numpy.ndarray, optional
            What to call the root, and then each group of each level.

        Returns
        -------
        GroupTree
            A node's height is its level.
        """
        parents, heights, leaves = [-1], [0], np.full(n, LEFT_OUT)
        leaves[placed] = 0
        for height, groups in enumerate(levels, 1):
            members = np.unique(groups, return_index=True)[1]  # One of each group.
            above, leaves[placed] = leaves[placed[members]], len(parents) + groups
            parents += above.tolist()
            heights += [height] * len(members)
        return cls(np.array(parents), leaves, np.array(heights), numbers)

    @cached_property
    def placed(self) -> Array:
        """The positions of the vertices that are in the tree."""
        return np.flatnonzero(self.leaves != LEFT_OUT)

    @cached_property
    def sizes(self) -> Array:
        """The number of vertices under each node."""
        return self.totals(self.leaves[self.placed])

    def totals(self, nodes: Array) -> Array:
        """Count things that each belong to a node, and so to all nodes above it.

        Parameters
        ----------
        nodes : numpy.ndarray
            The lowest node of each.

        Returns
        -------
        numpy.ndarray
            How many lie under each node.
        """
        totals = np.bincount(nodes, minlength=len(self.parents))
        for node in range(len(totals) - 1, 0, -1):
            totals[self.parents[node]] += totals[node]
        return totals

    def without_singles(self) -> GroupTree:
        """Take each vertex out of the groups in which it is alone.

        Returns
        -------
        GroupTree
            The groups of two or more, with the numbers that they have here.
        """
        is_kept = self.sizes > 1
        is_kept[0] = True
        places, leaves = is_kept.cumsum() - 1, self.leaves.copy()
        leaves[self.placed] = places[np.where(is_kept[self.nodes], self.nodes, 0).max(axis=0)]
        numbers = np.zeros(len(is_kept), int)
        numbers[self.nodes] = self.levels
        parents = np.append(-1, places[self.parents[is_kept][1:]])
        return GroupTree(parents, leaves, self.heights[is_kept], numbers[is_kept])

    @cached_property
    def nodes(self) -> Array:
        """The node of each of `placed`, or 0 for no group: a row for each level, coarsest first."""
        levels, nodes = [], self.leaves[self.placed]
        for level in range(self.heights.max(), 0, -1):
            above = self.parents[nodes]
            nodes = np.where((nodes > 0) & (self.heights[above] >= level), above, nodes)
            levels.append(np.where(self.heights[nodes] >= level, nodes, 0))
        return np.array(levels[::-1], int).reshape(len(levels), len(nodes))

    @cached_property
    def levels(self) -> Array:
        """`nodes`, with each level's groups numbered from 1, and 0 for no group."""
        if self.numbers is not None:
            return np.asarray(self.numbers[self.nodes])
        levels = np.empty_like(self.nodes)
        for numbers, nodes in zip(levels, self.nodes, strict=True):
            is_used = np.bincount(nodes) > 0
            is_used[0] = False
            numbers[:] = is_used.cumsum()[nodes]
        return levels

    @property
    def branches(self) -> Array:
        """`nodes`, but with a number of its own for each vertex that is in no group."""
        return np.where(self.nodes > 0, self.nodes, len(self.parents) + np.arange(len(self.placed)))

    @property
    def level_names(self) -> list[str]:
        """The heading of each level in a table."""
        return [f"level {number}" for number in range(1, len(self.levels) + 1)]

    @cached_property
    def groups(self) -> pd.DataFrame:
        """A row for each group of each level: its `level`, `parent`, `node` and one `member`.

        The index is its number. Its parent is its group at the level before, or 0 at level 1.
        """
        rows, above = [], np.zeros(len(self.placed), int)
        for level, (numbers, nodes) in enumerate(zip(self.levels, self.nodes, strict=True), 1):
            first = np.unique(numbers, return_index=True)[1]
            rows += [
                (numbers[v], level, above[v], nodes[v], self.placed[v]) for v in first if nodes[v]
            ]
            above = numbers
        columns = ["group", "level", "parent", "node", "member"]
        return pd.DataFrame(rows, columns=columns, dtype=int).set_index("group")

    @property
    def prime(self) -> int:
        """The smallest prime with a digit for each branch."""
        return prime_from(int(self._digits.max(initial=0)) + 1)

    def labels(self, prime: int) -> list[int]:
        """Return a p-adic label for each of `placed`.

        Parameters
        ----------
        prime : int
            The base, from the tree's own `prime` up.

        Returns
        -------
        list of int
            The lowest digit is the coarsest group, and the highest the vertex's place in its own.
        """
        return [sum(d * prime**k for k, d in enumerate(row)) for row in self._digits.T.tolist()]

    def table(self, names: Sequence[Any]) -> pd.DataFrame:
        """Return a row for each group of each level.

        Parameters
        ----------
        names : sequence
            The vertices.

        Returns
        -------
        pandas.DataFrame
            Indexed by the group's number: its `level`, its `parent` at the level before (0 at
            level 1), its `size`, and its `members`.
        """
        texts = np.array([str(names[v]) for v in self.placed.tolist()], object)
        members: list[str] = []
        for numbers in self.levels:
            order = np.argsort(numbers, kind="stable")
            starts = np.flatnonzero(np.diff(numbers[order], prepend=0))
            members += map(", ".join, np.split(texts[order], starts)[1:])
        table = self.groups[["level", "parent"]]
        return table.assign(size=self.sizes[self.groups["node"]], members=members)

    def to_newick(self, names: Sequence[Any]) -> str:
        """Return the tree in the Newick format.

        Parameters
        ----------
        names : sequence
            The vertices, which are its leaves. Those in no group are children of the root.

        Returns
        -------
        str
            A group is named by its first level and its number, as in ``((a,b)level-1-group-1,c);``.
        """
        count = len(self.parents)
        children: list[list[int]] = [[] for _ in range(count + len(names))]
        for vertex, leaf in enumerate(np.maximum(self.leaves, 0).tolist()):
            children[leaf].append(count + vertex)
        for node in range(count - 1, 0, -1):
            children[self.parents[node]].append(node)
        first = self.groups.drop_duplicates("node").sort_values("node")
        groups = [f"level-{level}-group-{number}" for number, level in first["level"].items()]
        return nested_text(children, ["", *groups, *newick_names(names)]) + ";"

    @cached_property
    def _digits(self) -> Array:
        """Each group's number within the one around it, and each vertex's within its own."""
        n, rows = len(self.placed), []
        span, steps = n + len(self.parents), [np.zeros(n, int), *self.branches, np.arange(n)]
        for above, row in zip(steps, steps[1:], strict=False):
            distinct, which = np.unique(above * span + row, return_inverse=True)
            rows.append(which - np.searchsorted(distinct, above * span))
        return np.array(rows)

    def __repr__(self) -> str:
        return f"<GroupTree: groups {len(self.parents) - 1:,}, levels {len(self.levels)}>"
