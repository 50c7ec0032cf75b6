"""The one tree of nested groups, whether they were found or given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from padic.arithmetic import prime_from
from padic.network import Array
from padic.newick import nested_text, newick_names

NO_GROUP = -1
MAX_TRIES = 200  # The largest groups that each propose a level's height, which bounds the time.


@dataclass(frozen=True, eq=False, repr=False)
class GroupTree:
    """Nested groups of vertices. Node 0 is the root, and a parent comes before its children.

    Attributes
    ----------
    parents : numpy.ndarray
        Each node's parent, or -1 for the root.
    leaves : numpy.ndarray
        Each vertex's smallest group, or -1 if it is in none.
    heights : numpy.ndarray
        How tight each node is, which is more than its parent. The levels are cut by height.

    Examples
    --------
    >>> tree = GroupTree.from_levels(np.array([[0, 0, 0, 1], [0, 0, 1, 2]]), np.arange(4), 5)
    >>> tree.to_newick("abcde")
    '(e,((d)group-5)group-2,((c)group-4,(a,b)group-3)group-1);'
    """

    parents: Array
    leaves: Array
    heights: Array

    @classmethod
    def from_levels(cls, levels: Array, placed: Array, n: int) -> GroupTree:
        """Return the tree of nested partitions.

        Parameters
        ----------
        levels : numpy.ndarray
            A row for each level, coarsest first, with groups numbered from 0 without gaps.
        placed : numpy.ndarray
            The vertex that each column is about.
        n : int
            The number of vertices, those in no group included.

        Returns
        -------
        GroupTree
            A node's height is its level.
        """
        parents, heights, leaves = [-1], [0], np.full(n, NO_GROUP)
        leaves[placed] = 0
        for height, groups in enumerate(levels, 1):
            members = np.unique(groups, return_index=True)[1]  # One of each group.
            above, leaves[placed] = leaves[placed[members]], len(parents) + groups
            parents += above.tolist()
            heights += [height] * len(members)
        return cls(np.array(parents), leaves, np.array(heights, float))

    @cached_property
    def placed(self) -> Array:
        """The positions of the vertices that are in the tree."""
        return np.flatnonzero(self.leaves != NO_GROUP)

    @cached_property
    def sizes(self) -> Array:
        """The number of vertices under each node."""
        sizes = np.bincount(self.leaves[self.placed], minlength=len(self.parents))
        for node in range(len(sizes) - 1, 0, -1):
            sizes[self.parents[node]] += sizes[node]
        return sizes

    @cached_property
    def levels(self) -> Array:
        """The group of each of `placed`, with a row for each level, coarsest first.

        A level is the largest groups above some height, and every node is in a level. Depth would
        not do: one weak extra node would put true siblings at different levels.
        """
        levels, nodes = [], self.leaves[self.placed]
        for cut in sorted(self._cuts(), reverse=True):
            while (rises := self.heights[self.parents[nodes]] > cut).any():
                nodes = np.where(rises, self.parents[nodes], nodes)
            levels.append(nodes)
        return np.array(levels[::-1], int).reshape(len(levels), len(nodes))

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
        """Return a row for each group.

        Parameters
        ----------
        names : sequence
            The vertices.

        Returns
        -------
        pandas.DataFrame
            The group's first `level`, its `parent` (0 for none), its `size`, and its `members`.
        """
        texts = np.array([str(names[v]) for v in self.placed.tolist()], object)
        rows: dict[int, tuple[Any, ...]] = {}
        for level, groups in enumerate(self.levels, 1):
            for group, inside in pd.Series(texts).groupby(groups).indices.items():
                row = level, self.parents[group], len(inside), ", ".join(texts[inside])
                rows.setdefault(group, row)
        columns = ["level", "parent", "size", "members"]
        table = pd.DataFrame(rows.values(), pd.Index(rows, int, name="group"), columns)
        return table.sort_index()

    def to_newick(self, names: Sequence[Any]) -> str:
        """Return the tree in the Newick format.

        Parameters
        ----------
        names : sequence
            The vertices, which are its leaves. Those in no group are children of the root.

        Returns
        -------
        str
            A group is named by its number, as in ``((a,b)group-1,c);``.
        """
        count = len(self.parents)
        children: list[list[int]] = [[] for _ in range(count + len(names))]
        for vertex, leaf in enumerate(np.maximum(self.leaves, 0).tolist()):
            children[leaf].append(count + vertex)
        for node in range(count - 1, 0, -1):
            children[self.parents[node]].append(node)
        groups = [f"group-{node}" for node in range(1, count)]
        return nested_text(children, ["", *groups, *newick_names(names)]) + ";"

    def _cuts(self) -> list[float]:
        """Each cut lies well within the spans of as many vertices' groups as it can."""
        if len(self.parents) == 1:
            return []
        left, cuts = np.unique(self.parents[self.parents > 0]), [np.inf]
        while len(left):
            low, high, sizes = (
                self.heights[self.parents[left]],
                self.heights[left],
                self.sizes[left],
            )
            tries = ((low + high) / 2)[np.argsort(-sizes, kind="stable")[:MAX_TRIES], None]
            margins = np.minimum(tries - low, high - tries).clip(0)
            best = (np.sqrt(margins) @ sizes).argmax()
            cuts.append(tries[best, 0])
            left = left[margins[best] == 0]
        return cuts

    @cached_property
    def _digits(self) -> Array:
        """Each group's number within the one around it, and each vertex's within its own."""
        n, rows = len(self.placed), []
        span, steps = max(n, len(self.parents)), [np.zeros(n, int), *self.levels, np.arange(n)]
        for above, row in zip(steps, steps[1:], strict=False):
            distinct, which = np.unique(above * span + row, return_inverse=True)
            rows.append(which - np.searchsorted(distinct, above * span))
        return np.array(rows)

    def __repr__(self) -> str:
        return f"<GroupTree: groups {len(self.parents) - 1:,}, levels {len(self.levels)}>"
