"""Known groups as a hierarchy: link probabilities by level, a test of each, and their ratio."""

import functools
import html
import math
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from padic.checks import check_int, check_seed
from padic.engine.pool import Pool, chunks
from padic.groups.columns import coded, nested
from padic.groups.found import groups_of
from padic.groups.levels import (
    Array,
    digits_of,
    edges_by_level,
    labels_of,
    least_prime,
    pairs_by_level,
)
from padic.groups.network import Network
from padic.groups.ratio import Ratio, fit_ratio, fitting_prime, log_likelihood, profile
from padic.hierarchy import Hierarchy
from padic.models.parg import PARG

ALARM = 0.05  # The groups explain the edges at a p-value up to this.


class Level(NamedTuple):
    """The pairs whose closest shared group is of one kind, with a 95% Clopper-Pearson interval.

    `p_value` asks whether that kind of group holds more edges than other ways to gather the
    next finer groups, within the next coarser ones.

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


@dataclass(frozen=True, repr=False, eq=False)
class GroupFit:
    """What `fit_groups` found.

    Attributes
    ----------
    levels : tuple of Level
        The pairs and edges by the closest group that they share, each level with its own test.
    p_value : float
        For "the groups, all levels together, say nothing of the edges".
    ratio : Ratio
        Whether one ratio serves all levels, and which, with its interval.
    model : PARG or None
        The fitted model, if the groups explain the edges and one ratio serves. Its ratio is its
        prime if that fits. `prime` and `labels` go with it, and `reason` says what was found.

    Examples
    --------
    >>> import padic
    >>> graph = padic.PARG("3.3_3", p=0.4).graph(seed=1)
    >>> result = fit_groups(graph, {"ward": {v: v % 3 for v in graph}}, seed=1)
    >>> [(level.shared, level.pairs) for level in result.levels]
    [('nothing', 27), ('ward', 9)]
    """

    levels: tuple[Level, ...]
    p_value: float
    ratio: Ratio
    model: PARG | None
    reason: str
    notes: tuple[str, ...]
    permutations: int
    seed: int
    _labels: tuple[tuple[Any, int], ...]
    _network: Network
    _codes: dict[str, Array]

    @functools.cached_property
    def agreement(self) -> dict[str, float]:
        """Each column's adjusted mutual information with the best level of `find_groups`.

        It is 1 for the same groups, and about 0 for unrelated ones. It is empty if none are found.
        """
        if self._network.edge_kind != "contacts":
            return {}
        table = groups_of(self._network, self.seed, Pool()).agreement(self._codes)
        return dict(table.max(axis=1).dropna().items())

    @property
    def prime(self) -> int | None:
        """The prime of the model's labels."""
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
        weak = [repr(level.shared) for level in self.levels[1:] if level.p_value > ALARM]
        doubt = f" But {' and '.join(weak)}: not shown to matter, given the other levels."
        return f"The groups {finding} the edges (p = {error})." + doubt * (
            bool(weak) and self.p_value <= ALARM and len(self.levels) > 2
        )

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked and what was found, ready for JSON."""
        return {
            "columns": [level.shared for level in self.levels[1:]],
            "permutations": self.permutations,
            "p_value": self.p_value,
            "prime": self.prime,
            "ratio": self.model and self.model.ratio,
            "p": self.model and self.model.p,
        }

    def to_frame(self) -> Any:
        """Return a pandas table with a row for each level."""
        import pandas as pd

        return pd.DataFrame(self.levels)

    def _parts(self) -> tuple[Any, list[str]]:
        table = self.to_frame().drop(columns="level")
        scores = ", ".join(f"{name!r} {score:.2f}" for name, score in self.agreement.items())
        match = f"Agreement with the groups that the edges show, from 0 to 1: {scores}."
        return table, [self.verdict, self.reason, *[match] * bool(scores), *self.notes]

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
    columns: Any,
    *,
    permutations: int = 1999,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> GroupFit:
    """Ask whether nested groups explain a graph's edges, and whether they do so as a PARG would.

    The whole is tested by shuffling the vertices among the groups. Each level is tested given the
    others, by moving its next finer groups whole. Both are exact whatever else shapes the graph.
    The intervals and the ratio assume independent edges.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
    columns : str, list of str, mapping or DataFrame
        Vertex attributes from the coarsest to the finest, such as district and then household;
        or a mapping from such names to each vertex's group; or a table indexed by vertex. A vertex
        whose group is None, NaN or empty is left out. Any other value, "NA" too, is a group.
    permutations : int
        The number of shuffles.
    seed, workers, executor
        The result depends on the seed, and never on where it is computed.

    Returns
    -------
    GroupFit

    Raises
    ------
    ValueError
        If two columns cross, as class and family do, or no groups or edges are left to test.

    Examples
    --------
    >>> import padic
    >>> graph = padic.PARG("5.5.5_7", p=0.04).graph(seed=1)
    >>> groups = {"town": {v: v % 7 for v in graph}, "street": {v: v % 49 for v in graph}}
    >>> result = fit_groups(graph, groups, seed=1)
    >>> result.p_value, result.prime
    (0.0005, 7)
    """
    from scipy.stats import binomtest

    permutations = check_int("permutations", permutations, 19, 10**7)
    seed, pool = check_seed(seed), Pool(workers, executor)
    network = Network.of(graph)
    codes = coded(network.attributes, network.vertices, columns)
    kept = np.flatnonzero(np.min(list(codes.values()), axis=0) >= 0)
    ends = network.among(kept)
    names, groups, notes = nested({name: own[kept] for name, own in codes.items()}, ends)
    if left := len(network.vertices) - len(kept):
        notes.insert(0, f"Vertices left out because a group of theirs is unknown: {left:,}.")
    if not ends.size:
        raise ValueError(
            "no edge joins two vertices with known groups, so there is nothing to test"
        )
    pairs, edges = pairs_by_level(groups), edges_by_level(groups, ends)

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
    if network.edge_kind != "contacts":
        notes.append(
            "These edges come from a line list or a membership table, so they are not independent: "
            "the intervals and the ratio are rough, and a group that made the edges explains them."
        )

    ratio, model, labels = fit_ratio(pairs, edges), None, []
    if p_value > ALARM:
        reason = "No ratio is given, since the levels are not shown to differ."
    elif not ratio.serves:
        reason = str(ratio)
    else:
        digits = digits_of(groups)
        fitting = fitting_prime(pairs, edges, ratio, least_prime(digits))
        prime, rise = fitting or least_prime(digits), fitting or ratio.value
        labels, p = labels_of(digits, prime), profile(pairs, edges, math.log(rise))[1]
        model = PARG(Hierarchy.from_labels(labels, prime), p, ratio=rise)
        role = "fits as that ratio, and" if fitting else "is not that ratio, and only"
        reason = f"{ratio} The prime {prime} {role} numbers the branches."
    labelled = tuple((network.vertices[v], x) for v, x in zip(kept.tolist(), labels, strict=False))
    found = tuple(levels), p_value, ratio, model, reason, tuple(notes)
    return GroupFit(*found, permutations, seed, labelled, network, codes)


def _statistics(groups: Array, ends: Array, pairs: Array, rng: np.random.Generator | None) -> Array:
    """Return the likelihood of all levels, then each level's excess of edges inside its groups.

    With `rng`, the vertices are first shuffled freely, and then each level's parts are shuffled
    within the groups one level up.
    """
    n = groups.shape[1]
    edges = edges_by_level(groups[:, rng.permutation(n)] if rng else groups, ends)
    found = [log_likelihood(edges, pairs, edges / pairs)]
    every = np.array([np.zeros(n, int), *groups, np.arange(n)])
    for above, row, parts in zip(every, every[1:], every[2:], strict=False):
        if rng:
            homes, arounds = np.empty((2, parts.max() + 1), int)
            homes[parts], arounds[parts] = row, above
            shuffled = np.argsort(arounds + rng.random(len(homes)) / 2)
            homes[np.argsort(arounds, kind="stable")] = homes[shuffled]
            row = homes[parts]
        # Parts differ in size, so a shuffle changes the number of pairs inside too.
        three = np.array([above, row, parts])
        own, links = pairs_by_level(three)[1:3], edges_by_level(three, ends)[1:3]
        share = own[1] / own.sum()
        found.append((links[1] - share * links.sum()) / math.sqrt(share * (1 - share)))
    return np.array(found)


def _count_reached(
    groups: Array, ends: Array, pairs: Array, seen: Array, seed: int, turns: range
) -> Array:
    rng = np.random.default_rng([seed, turns.start])
    bar = seen - 1e-9 * (1 + np.abs(seen))  # A tie counts, whatever the rounding.
    return np.asarray(sum(_statistics(groups, ends, pairs, rng) >= bar for _ in turns))
