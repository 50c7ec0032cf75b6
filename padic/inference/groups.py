"""Real groups as a hierarchy: link probabilities by level, a test, and the prime that fits."""

import functools
import html
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from padic.adjacency import adjacency
from padic.checks import whole
from padic.engine.pool import Pool, chunks
from padic.engine.random import settled
from padic.hierarchy import Hierarchy
from padic.inference.placeholders import is_unknown
from padic.inference.primes import Array, best_prime, log_likelihood
from padic.models.parg import PARG

ALARM = 0.05  # The groups explain the edges at a p-value up to this.


class Level(NamedTuple):
    """The pairs whose closest shared group is of one kind, with a 95% Clopper-Pearson interval.

    `p_value` asks whether that group holds more edges than the one around it would give it.

    >>> import networkx as nx
    >>> level = fit_groups(nx.karate_club_graph(), "club", seed=1).levels[1]
    >>> level.shared, level.pairs, level.edges, round(level.low, 2), round(level.high, 2)
    ('club', 272, 67, 0.2, 0.3)
    """

    level: int
    shared: str
    pairs: int
    edges: int
    probability: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True, repr=False)
class GroupFit:
    """What `fit_groups` found. `model` and `labels` are None if no prime fits; `reason` says why.

    >>> import padic
    >>> graph = padic.PARG("3.3_3", p=0.4).graph(seed=1)
    >>> result = fit_groups(graph, {"ward": {v: v % 3 for v in graph}}, seed=1)
    >>> [(level.shared, level.pairs) for level in result.levels]
    [('nothing', 27), ('ward', 9)]
    """

    levels: tuple[Level, ...]
    p_value: float
    model: PARG | None
    reason: str
    notes: tuple[str, ...]
    permutations: int
    seed: int
    _labels: tuple[tuple[Any, int], ...] = ()

    @property
    def prime(self) -> int | None:
        """The likeliest prime that has digits enough for the groups."""
        return self.model.hierarchy.prime if self.model else None

    @property
    def labels(self) -> dict[Any, int] | None:
        """Each vertex's p-adic label: a digit for each of its groups, then one for itself."""
        return dict(self._labels) if self.model else None

    @property
    def stderr(self) -> float:
        """The simulation error of `p_value`."""
        return math.sqrt(self.p_value * (1 - self.p_value) / self.permutations)

    @property
    def verdict(self) -> str:
        """The test's result, in a sentence."""
        finding = "explain" if self.p_value <= ALARM else "are not shown to explain"
        error = f"{self.p_value:.2g} ± {self.stderr:.1g}, {self.permutations:,} permutations"
        return f"The groups {finding} the edges (p = {error})."

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked and what was found, ready for JSON."""
        return {
            "columns": [level.shared for level in self.levels[1:]],
            "permutations": self.permutations,
            "p_value": self.p_value,
            "prime": self.prime,
            "p": self.model and self.model.p,
        }

    def to_frame(self) -> Any:
        """Return a pandas table with a row for each level."""
        import pandas as pd

        return pd.DataFrame(self.levels)

    def _parts(self) -> tuple[Any, list[str]]:
        table = self.to_frame().drop(columns="level")
        return table, [self.verdict, self.reason, *self.notes]

    def __repr__(self) -> str:
        table, sentences = self._parts()
        return "\n".join([table.to_string(**_STYLE), *sentences])

    def _repr_html_(self) -> str:
        table, sentences = self._parts()
        body = table.to_html(**_STYLE) + "".join(f"<p>{html.escape(s)}</p>" for s in sentences)
        body = body.replace("$", "<span>$</span>")  # A pair of them would be typeset.
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


_STYLE = {"index": False, "na_rep": "", "float_format": "{:.3g}".format}


def fit_groups(
    graph: Any,
    columns: str | Sequence[str] | Mapping[str, Mapping[Any, Any]],
    *,
    permutations: int = 1999,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> GroupFit:
    """Ask whether nested groups explain a graph's edges, and whether they do so as a PARG would.

    `columns` names vertex attributes from the coarsest to the finest, such as district and then
    household, or maps such names to each vertex's group. A vertex with an unknown group is left
    out. The test shuffles the vertices among the groups, and compares likelihood ratios; it is
    exact whatever else shapes the graph. The intervals and the prime assume independent edges.

    >>> import padic
    >>> graph = padic.PARG("5.5.5_7", p=0.04).graph(seed=1)
    >>> groups = {"town": {v: v % 7 for v in graph}, "street": {v: v % 49 for v in graph}}
    >>> result = fit_groups(graph, groups, seed=1)
    >>> result.p_value, result.prime
    (0.0005, 7)
    """
    from scipy.stats import binomtest

    permutations = whole("permutations", permutations, 19, 10**7)
    seed, pool = settled(seed), Pool(workers, executor)
    vertices, indptr, indices = adjacency(graph)
    names, kept, paths, notes = _paths(graph, vertices, columns)
    groups = np.array(
        [np.unique(paths[:, :k], axis=0, return_inverse=True)[1] for k in range(1, len(names) + 1)]
    )
    place = np.full(len(vertices), -1)
    place[kept] = np.arange(len(kept))
    heads, tails = np.repeat(place, np.diff(indptr)), place[indices]
    ends = np.array([heads, tails])[:, (heads >= 0) & (heads < tails)]
    if not ends.size:
        raise ValueError(
            "no edge joins two vertices with known groups, so there is nothing to test"
        )
    sizes = [np.bincount(row) for row in groups]
    within = [math.comb(len(kept), 2), *(int(size @ (size - 1)) // 2 for size in sizes), 0]
    pairs, edges = -np.diff(within), _edges_by_level(groups, ends)

    seen = _statistics(groups, ends, pairs, None)
    task = functools.partial(_count_reached, groups, ends, pairs, seen, seed)
    cost = len(names) * (5e-5 + 3e-8 * (len(kept) + ends.size))
    reached = sum(pool.map(task, chunks(permutations, cost, 8), "Permutations"))
    p_value, *by_level = ((1 + np.asarray(reached)) / (1 + permutations)).tolist()
    levels = []
    for k, (name, m, count) in enumerate(
        zip(["nothing", *names], edges.tolist(), pairs.tolist(), strict=True)
    ):
        low, high = map(float, binomtest(m, count).proportion_ci())
        levels.append(Level(k, name, count, m, m / count, low, high, [math.nan, *by_level][k]))
    if getattr(graph, "graph", {}).get("edge_kind", "contacts") != "contacts":
        notes.append(
            "These edges come from a line list or a membership table, so they are not independent: "
            "the intervals and the prime are rough, and a group that made the edges explains them."
        )

    digits = _digits(groups)
    if p_value > ALARM:
        prime, p, reason = 0, 0.0, "No prime is given, since the levels are not shown to differ."
    else:
        prime, p, reason = best_prime(pairs, edges, int(digits.max()) + 1, names[-1])
    model, labels = None, []
    if prime:
        labels = [sum(d * prime**k for k, d in enumerate(row)) for row in digits.T.tolist()]
        model = PARG(Hierarchy.from_labels(labels, prime), p)
    labelled = tuple((vertices[v], label) for v, label in zip(kept, labels, strict=False))
    return GroupFit(
        tuple(levels), p_value, model, reason, tuple(notes), permutations, seed, labelled
    )


def _columns(graph: Any, columns: Any) -> Any:
    """Return, for each column's name, a mapping from vertices to their groups."""
    if hasattr(columns, "items"):
        if not all(hasattr(column, "get") for _, column in columns.items()):
            raise TypeError(
                "each column must map each vertex to its group, as in {'ward': {'Ann': 'A', ...}}"
            )
        return columns
    names = [columns] if isinstance(columns, str) else list(columns)
    data = dict(graph.nodes(data=True)) if hasattr(graph, "nodes") else {}
    present = sorted({name for row in data.values() for name in row}, key=str)
    for name in names:
        if name not in present:
            raise ValueError(f"the vertices have no attribute {name!r}; they have {present}")
    return {name: {v: row.get(name) for v, row in data.items()} for name in names}


def _paths(
    graph: Any, vertices: Sequence[Any], columns: Any
) -> tuple[list[str], list[int], Array, list[str]]:
    """Return the columns that make a level, the vertices kept, their groups' numbers, and notes."""
    table = {}
    for name, column in _columns(graph, columns).items():
        values = [column.get(v) for v in vertices]
        codes = {x: -1 if is_unknown(x) else i for i, x in enumerate(dict.fromkeys(values))}
        table[str(name)] = [codes[x] for x in values]
    if not table:
        raise ValueError("name at least one grouping column")
    paths = np.array(list(table.values())).T
    kept = np.flatnonzero((paths >= 0).all(axis=1)).tolist()
    if not kept:
        raise ValueError(
            f"no vertex has a known group in each of {list(table)}; the graph's labels "
            f"are such as {vertices[0]!r}"
        )
    useful: list[int] = []
    paths, notes, before = paths[kept], [], 1
    if left := len(vertices) - len(kept):
        notes.append(f"Vertices left out because a group of theirs is unknown: {left:,}.")
    names = list(table)
    for k, name in enumerate(names):
        own, count = len(set(paths[:, k])), len(np.unique(paths[:, [*useful, k]], axis=0))
        if 1 < own < count == before:
            raise ValueError(f"{name!r} is coarser than the columns before it; put it first")
        if count in (before, len(kept)):
            why = "splits no group" if count == before else "leaves no two vertices together"
            notes.append(f"{name!r} {why}, so it makes no level.")
            continue
        if own < count:
            notes.append(
                f"A {name!r} that recurs under another {names[useful[-1]]!r} is a new group."
            )
        useful, before = [*useful, k], count
    if not useful:
        raise ValueError(f"there are no groups to test: {' '.join(notes)}")
    return [names[k] for k in useful], kept, paths[:, useful], notes


def _edges_by_level(groups: Array, ends: Array) -> Array:
    inside = [np.count_nonzero(row[ends[0]] == row[ends[1]]) for row in groups]
    return -np.diff([ends.shape[1], *inside, 0])


def _statistics(groups: Array, ends: Array, pairs: Array, rng: np.random.Generator | None) -> Array:
    """Return the likelihood of all levels, then the edges inside each column's groups.

    With `rng`, the vertices are first shuffled: freely, or within the groups one level up.
    """
    n = groups.shape[1]
    edges = _edges_by_level(groups[:, rng.permutation(n)] if rng else groups, ends)
    found = [log_likelihood(edges, pairs, edges / pairs), edges[1:].sum()]
    for above, row in zip(groups, groups[1:], strict=False):
        if rng:
            mixed = np.empty_like(row)
            mixed[np.argsort(above)] = row[np.argsort(above + rng.random(n) / 2)]
            row = mixed
        found.append(_edges_by_level(row[None], ends)[1])
    return np.array(found)


def _count_reached(
    groups: Array, ends: Array, pairs: Array, seen: Array, seed: int, turns: range
) -> Array:
    rng = np.random.default_rng([seed, turns.start])
    bar = seen - 1e-12 * np.abs(seen)  # A tie counts, whatever the rounding.
    return np.asarray(sum(_statistics(groups, ends, pairs, rng) >= bar for _ in turns))


def _digits(groups: Array) -> Array:
    """Number each group within the one around it, and each vertex within its own."""
    n = groups.shape[1]
    rows = []
    for above, row in zip([np.zeros(n, int), *groups], [*groups, np.arange(n)], strict=True):
        distinct, which = np.unique(above * n + row, return_inverse=True)
        rows.append(which - np.searchsorted(distinct, above * n))
    return np.array(rows)
