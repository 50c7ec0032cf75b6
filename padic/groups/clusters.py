"""Who is in which cluster, at one cut or several, with an address that lasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from padic.checks import check_cut
from padic.groups.naming import CHANGES, changes, numbered
from padic.groups.single_linkage import Forest
from padic.groups.tree import GroupTree
from padic.network import Array, Network, in_text_order
from padic.shown import Block, Result, counted, listed

SHOWN_CHANGES = 20


class Earlier(NamedTuple):
    """An earlier table: each vertex's row in it or -1, its numbers, and the last of each level."""

    rows: Array
    numbers: pd.DataFrame
    last: Sequence[int]

    def of_vertices(self, name: str) -> Array:
        """Return each vertex's earlier cluster at a level, or 0 if it is new."""
        return np.asarray(np.append(self.numbers[name], 0)[self.rows])


@dataclass(frozen=True, repr=False, eq=False)
class Clusters(Result):
    """The answer of `find_clusters`.

    Each cut numbers its clusters from 1, single vertices too. An address is a vertex's numbers from
    the coarsest cut to the finest, such as "3.1.2".

    Attributes
    ----------
    network : Network
        The graph, as arrays.
    cuts : tuple of float
        The coarsest first. With none, the clusters are the graph's components.
    seed : None
        Nothing is drawn.
    """

    network: Network
    cuts: tuple[float, ...]
    _earlier: Earlier | None = None
    seed: ClassVar[None] = None

    @cached_property
    def _forest(self) -> Forest:
        network = self.network
        return Forest.of(len(network.labels), network.ends, _lengths(network))

    @property
    def _reaches(self) -> list[float]:
        """The greatest length of a link at each level."""
        return [_sign(self.network) * cut for cut in self.cuts] or [np.inf]

    @cached_property
    def tree(self) -> GroupTree:
        """The nested clusters, with every vertex in one at each level."""
        n, earlier = len(self.network.labels), self._earlier
        ranks = np.argsort(in_text_order(self.network.labels, np.arange(n)))
        levels, numbers = np.array([self._forest.clusters(x) for x in self._reaches]), [[0]]
        for level, (name, clusters) in enumerate(zip(self.level_names, levels, strict=True)):
            before = earlier.of_vertices(name) if earlier else np.zeros(n, int)
            last = earlier.last[level] if earlier else 0
            numbers.append(numbered(clusters, ranks, before, last).tolist())
        return GroupTree.from_levels(levels, np.arange(n), n, np.concatenate(numbers))

    @property
    def level_names(self) -> list[str]:
        """The heading of each cut in a table, such as "cut 5"."""
        return level_names(self.network, self.cuts)

    @property
    def levels(self) -> Array:
        """The cluster of each vertex, with a row for each cut, coarsest first."""
        return self.tree.levels

    @property
    def partitions(self) -> tuple[dict[Any, int], ...]:
        """Each cut, coarsest first, as a mapping from every vertex to its cluster."""
        return tuple(dict(zip(self.network.labels, x, strict=True)) for x in self.levels.tolist())

    @property
    def addresses(self) -> dict[Any, str]:
        """Each vertex's address."""
        texts = (".".join(map(str, numbers)) for numbers in self.levels.T.tolist())
        return dict(zip(self.network.labels, texts, strict=True))

    @property
    def prime(self) -> int:
        """The smallest prime with a digit for each branch."""
        return self.tree.prime

    @property
    def labels(self) -> dict[Any, int]:
        """Each vertex's p-adic label: two share k clusters if `prime`^k divides their difference.

        Unlike an address, a label may change as samples arrive.
        """
        return dict(zip(self.network.labels, self.tree.labels(self.prime), strict=True))

    def sizes_at(self, cut: float) -> Array:
        """Return the sizes of the clusters at any cut.

        Parameters
        ----------
        cut : float
            A greatest distance or least weight, within the one that the graph was read with.

        Returns
        -------
        numpy.ndarray
            The largest first, single vertices included.
        """
        [cut] = check_cuts(self.network, [cut])
        return self._forest.sizes(_sign(self.network) * cut)

    @property
    def backbone(self) -> Array:
        """The closest links that hold the coarsest clusters together, as two rows of positions."""
        return np.asarray(self._forest.ends[:, self._forest.lengths <= self._reaches[0]])

    @property
    def joins(self) -> Array:
        """The cuts at which clusters join, the finest first."""
        lengths = self._forest.lengths
        return np.asarray(_sign(self.network) * np.unique(lengths[np.isfinite(lengths)]))

    def table(self) -> pd.DataFrame:
        """Return a row for each cluster of each cut, single vertices too.

        Returns
        -------
        pandas.DataFrame
            Indexed by the cluster's number: its `level` and `cut`, its `parent` at the level before
            (0 at level 1), its `size`, and the `longest link` or `weakest link` that holds it
            together. Two members may be much further apart than that. After an earlier table, its
            `change`, the clusters that it `was`, and its `new members`. Last come its `members`.
        """
        return self._table.copy()

    @cached_property
    def _table(self) -> pd.DataFrame:
        table, sign = self.tree.table(self.network.labels), _sign(self.network)
        members, parts = table.pop("members").to_numpy(), []
        for level, name in enumerate(self.level_names):
            part, numbers = table[table["level"] == level + 1].copy(), self.levels[level]
            if self.cuts:
                part.insert(1, "cut", self.cuts[level])
            if self.network.values is not None:
                lengths = self._forest.longest(self._reaches[level], numbers)[part.index]
                known = np.where(np.isfinite(lengths), sign * lengths, np.nan)
                part["longest link" if sign > 0 else "weakest link"] = known
            if earlier := self._earlier:
                sizes = earlier.numbers[name].value_counts()
                part = part.join(changes(numbers, earlier.of_vertices(name), sizes))
            parts.append(part)
        return pd.concat(parts).assign(members=members).rename_axis("cluster")

    @property
    def changes(self) -> pd.DataFrame:
        """The rows of `table` for clusters that differ from the earlier table's.

        A vertex that is new and alone is no change.
        """
        table = self._table
        if self._earlier is None:
            return table[:0]
        is_lone = (table["change"] == "new") & (table["size"] == 1)
        return table[(table["change"] != "") & ~is_lone]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each vertex. Keep it, to pass as `previous` next time.

        Returns
        -------
        pandas.DataFrame
            Its `address`, its cluster at each cut, its p-adic `label`, and its attributes.
        """
        frame = pd.DataFrame(self.levels.T, columns=self.level_names)
        frame.insert(0, "address", list(self.addresses.values()))
        frame["label"] = pd.Series(self.tree.labels(self.prime), dtype=object)
        frame = self.network.with_attributes(frame)
        frame.attrs["parameters"] = self.parameters
        return frame

    def to_newick(self) -> str:
        """Return the tree of clusters in the Newick format.

        Returns
        -------
        str
            The vertices are its leaves.
        """
        return self.tree.to_newick(self.network.labels)

    @property
    def parameters(self) -> dict[str, Any]:
        """The cuts, the prime, and the last number that was ever given at each cut."""
        last = np.maximum(self.levels.max(axis=1), self._earlier.last if self._earlier else 0)
        return {"cuts": list(self.cuts), "prime": self.prime, "last numbers": last.tolist()}

    def _blocks(self) -> list[Block]:
        lines = []
        for name, numbers in zip(self.level_names, self.levels, strict=True):
            where = "In all" if name == "cluster" else f"At the {name.replace(' ', ' of ')}"
            lines.append(f"{where}: {_sizes(np.bincount(numbers))}.")
        blocks = [f"The clusters of {counted(len(self.network.labels), 'member')}.", *lines]
        if self.network.edge_kind == "distances":
            blocks.append(
                "A cluster is held together by a chain of close pairs, so two of its members may "
                "be further apart than the cut."
            )
        return blocks + (self._since(self._earlier) if self._earlier else [])

    def _since(self, earlier: Earlier) -> list[Block]:
        counts, known = self.changes["change"].value_counts(), np.sum(earlier.rows >= 0)
        kinds = [f"{counts[change]:,} {change}" for change in CHANGES if change in counts]
        sentences = [f"New members since the earlier table: {len(earlier.rows) - known:,}."]
        if gone := len(earlier.numbers) - known:
            sentences.append(f"Its members that are missing now: {gone:,}.")
        if not kinds:
            return [" ".join([*sentences, "No cluster changed."])]
        largest = self.changes.nlargest(SHOWN_CHANGES, "size").sort_values("level", kind="stable")
        shown = largest.reset_index().filter(["cut", "cluster", "size", "change", "was"])
        return [" ".join([*sentences, f"Clusters, over all cuts: {listed(kinds)}."]), shown]


def _sizes(sizes: Array) -> str:
    clustered, alone = -np.sort(-sizes[sizes > 1]), np.sum(sizes == 1)
    if not len(clustered):
        return "no cluster of two or more"
    led = listed([f"{size:,}" for size in clustered[:3]])
    text = f"{counted(len(clustered), 'cluster')}, {'led by' if len(clustered) > 3 else 'of'} {led}"
    return f"{text}; and {alone:,} alone" if alone else text


def level_names(network: Network, cuts: Sequence[float]) -> list[str]:
    """Return the heading of each level. Components go by the cut that they were read with."""
    if not cuts and network.cut is None:
        return ["cluster"]
    return [f"cut {cut:.15g}" for cut in cuts or [network.cut]]


def check_cuts(network: Network, cuts: Sequence[Any]) -> tuple[float, ...]:
    """Return the distinct cuts, coarsest first, or say why they do not suit the network."""
    sign, read_with = _sign(network), network.cut
    ordered = sorted({check_cut("a cut", cut) for cut in cuts}, reverse=sign > 0)
    if not ordered:
        raise ValueError("cuts is empty; leave it out for the graph's components")
    if network.values is None and network.edges:
        raise ValueError(
            "cuts need a distance or a weight on each link, and these links have none; leave out "
            "cuts= for the graph's components"
        )
    if sign > 0 and ordered[-1] < 0:
        raise ValueError(f"a cut of distances must be 0 or more, got {ordered[-1]:g}")
    if read_with is not None and sign * ordered[0] > sign * read_with:
        option, side = ("max_distance", "above") if sign > 0 else ("threshold", "below")
        raise ValueError(
            f"the cut {ordered[0]:g} is {side} the {option}={read_with:g} that the graph was read "
            f"with, so its links are missing; read the file again with {option}={ordered[0]:g}"
        )
    if network.values is not None:
        is_bad = np.isnan(network.values) | ((network.values < 0) & (sign > 0))
        for edge in np.flatnonzero(is_bad):
            u, v = (network.labels[end] for end in network.ends[:, edge])
            fault = "no number" if np.isnan(network.values[edge]) else "a negative distance"
            raise ValueError(f"the link between {u!r} and {v!r} has {fault}; correct or remove it")
    return tuple(ordered)


def _sign(network: Network) -> int:
    """What turns a link's number into a length, which is small for close."""
    return 1 if network.edge_kind == "distances" else -1


def _lengths(network: Network) -> Array:
    if network.values is None:
        return np.full(network.edges, np.inf)
    values = abs(network.values) if network.reading.get("absolute") else network.values
    return np.where(np.isnan(values), np.inf, _sign(network) * values)
