"""Known groups as a hierarchy: link probabilities by level, a test of each, and their ratio."""

import functools
import math
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtri

from padic.checks import check_int, check_seed
from padic.engine.pool import Pool
from padic.estimates import LEVEL, Interval
from padic.groups.agreement import mutual_information
from padic.groups.columns import known_groups, known_in_all, nested_levels
from padic.groups.found import groups_of
from padic.groups.levels import edges_by_level, pairs_by_level
from padic.groups.permutations import Shuffles, p_values
from padic.groups.preference import preferences
from padic.groups.ratio import Ratio, clopper_pearson, fit_ratio, fitting_prime, profile
from padic.groups.tree import GroupTree
from padic.groups.weights import POWERS, WEIGHTS, Use, strengths, use_of
from padic.hierarchy import Hierarchy
from padic.models.parg import PARG
from padic.network import SHAPED, Array, Network
from padic.shown import Block, Result

NO_RATIO = "No ratio is given, since the levels are not shown to differ in how they stick together."


class Level(NamedTuple):
    """The pairs whose closest shared group is of one kind.

    Attributes
    ----------
    level : int
        How many groups they share.
    shared : str
        The column of the closest one, or "nothing".
    pairs, edges : int
        How many such pairs there are, and how many of them are linked.
    probability, low, high : float
        The share that are linked, and its 95% Clopper-Pearson interval.
    p_value : float
        Whether this kind of group holds more edges, for its members' activity, than other ways to
        gather the next finer groups within the next coarser ones. It is NaN for level 0.
    preference, preference_low, preference_high : float
        How many times as readily these pairs link as those of the level before, given how active
        each member is, and its 95% interval. Weights count if they were used. NaN for level 0.
    """

    level: int
    shared: str
    pairs: int
    edges: int
    probability: float
    low: float
    high: float
    p_value: float
    preference: float
    preference_low: float
    preference_high: float


@dataclass(frozen=True, repr=False, eq=False)
class GroupFit(Result):
    """The answer of `fit_groups`.

    Attributes
    ----------
    levels : tuple of Level
        The pairs and edges by the closest group that they share, each level with its own test.
    p_value : float
        For "the groups, all levels together, say nothing of the edges".
    assortative : bool
        Whether some level keeps clearly more edges inside than its members' degrees imply. Groups
        can also explain edges by differing in degree, or by linking outwards.
    weights : {"none", "used", "left aside"}
        What became of the weights. Equal ones are none.
    ratio : Ratio
        Whether one ratio serves the raw chances of all levels, as in a PARG, and which. Unlike the
        levels' `preference`, it does not allow for members that are more active than others.
    model : PARG or None
        The fitted model, if the groups stick together and one ratio serves. Its ratio is its prime
        if that fits.
    labels : dict or None
        With a model, each vertex's p-adic label: a digit for each of its groups, then its own.
    notes : tuple of str
        Which vertices or columns were left out, and other cautions.
    permutations : int
        The number of shuffles.
    seed : int
        The seed that repeats this result.
    network : Network
        The graph, as arrays.
    tree : GroupTree
        The given groups. A vertex that was left out is in none.

    Examples
    --------
    >>> import networkx as nx
    >>> result = fit_groups(nx.karate_club_graph(), "club", seed=1)
    >>> [(level.shared, level.pairs, level.edges) for level in result.levels]
    [('nothing', 289, 11), ('club', 272, 67)]
    """

    levels: tuple[Level, ...]
    p_value: float
    assortative: bool
    weights: Use
    ratio: Ratio
    model: PARG | None
    labels: dict[Any, int] | None
    notes: tuple[str, ...]
    permutations: int
    seed: int
    network: Network
    tree: GroupTree
    _known: dict[str, pd.Categorical]

    @functools.cached_property
    def agreement(self) -> dict[str, float]:
        """Each column's adjusted mutual information with the best level of `find_groups`.

        It is 1 for the same groups, and about 0 for unrelated ones. It is empty if none are found.
        """
        if self.network.edge_kind in SHAPED:
            return {}
        tree = groups_of(self.network, self.seed, Pool()).tree
        return dict(mutual_information(tree, self._known).max(axis=1).items()) if tree else {}

    @property
    def prime(self) -> int | None:
        """The prime of the model's labels."""
        return self.model.hierarchy.prime if self.model else None

    @property
    def reason(self) -> str:
        """Why there is a model or none, in a sentence."""
        if not self._sticks:
            return NO_RATIO
        if self.model is None:
            return str(self.ratio)
        fits = self.model.ratio == self.prime
        role = "fits as that ratio, and" if fits else "is not that ratio, and only"
        return f"{self.ratio} The prime {self.prime} {role} numbers the branches."

    @property
    def _sticks(self) -> bool:
        return self.p_value <= LEVEL and self.assortative

    @property
    def stderr(self) -> float:
        """The simulation error of `p_value`."""
        return math.sqrt(self.p_value * (1 - self.p_value) / self.permutations)

    @property
    def verdict(self) -> str:
        """The test's result, in a sentence."""
        error = f"{self.p_value:.2g} ± {self.stderr:.1g}, {self.permutations:,} permutations"
        weak = [repr(level.shared) for level in self.levels[1:] if level.p_value > LEVEL]
        if self.p_value > LEVEL:
            return f"The groups are not shown to explain the edges (p = {error})."
        if not self.assortative:
            return (
                f"The groups differ in how they link (p = {error}), but are not shown to stick "
                "together: their members' numbers of links alone could keep as many links inside."
            )
        text = f"The groups explain the edges (p = {error})."
        if weak and len(self.levels) > 2:
            text += f" But {' and '.join(weak)}: not shown to matter, given the other levels."
        return text

    @property
    def preferences(self) -> str:
        """Each level's `preference`, in a sentence."""
        parts = []
        for before, level in zip(self.levels, self.levels[1:], strict=False):
            outer = f"only {before.shared!r}" if before.level else "nothing"
            inner = f"pairs that share {level.shared!r}"
            parts.append(f"{inner} link {_times(level)} as those that share {outer}")
        weighted = ", and counting heavier links for more" if self.weights == "used" else ""
        return f"Allowing for how active each member is{weighted}, {'; '.join(parts)}."

    @property
    def parameters(self) -> dict[str, Any]:
        """What was asked and what was found, ready for JSON."""
        return {
            "columns": [level.shared for level in self.levels[1:]],
            "permutations": self.permutations,
            "p_value": self.p_value,
            "assortative": self.assortative,
            "weights": self.weights,
            "prime": self.prime,
            "ratio": self.model and self.model.ratio,
            "p": self.model and self.model.p,
        }

    def to_frame(self) -> pd.DataFrame:
        """Return the levels as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each level, with the fields of `Level` as columns.
        """
        return pd.DataFrame(self.levels)

    def table(self) -> pd.DataFrame:
        """Return a row for each group.

        Returns
        -------
        pandas.DataFrame
            Its `column` and its `name` there, its `level`, its `parent` (0 for none), its `size`
            and its `members`.
        """
        table, member = self.tree.table(self.network.labels), self.tree.groups["member"]
        columns = [self.levels[level].shared for level in table["level"]]
        names = [self._known[column][v] for column, v in zip(columns, member, strict=True)]
        table.insert(0, "column", columns)
        table.insert(1, "name", np.fromiter(names, object))
        return table

    def _blocks(self) -> list[Block]:
        blocks = [self.verdict, self.to_frame().loc[:, "shared":"p_value"], self.preferences]
        if self.weights != "none":
            blocks.append(WEIGHTS[self.weights])
        blocks.append(
            f"{self.ratio} That makes no allowance for activity." if self._sticks else NO_RATIO
        )
        if scores := ", ".join(f"{name!r} {x:.2f}" for name, x in self.agreement.items()):
            blocks.append(f"Agreement with the groups that the edges show, from 0 to 1: {scores}.")
        return [*blocks, *self.notes]


def fit_groups(
    graph: Any,
    columns: Any,
    *,
    weight: str | None = "weight",
    permutations: int = 1999,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> GroupFit:
    """Ask whether nested groups explain a graph's edges, and whether they do so as a PARG would.

    The whole is tested by shuffling the vertices among the groups. Each level is tested given the
    others, by moving its next finer groups whole. Both are exact whatever else shapes the graph,
    and a level that only gathers the more active members does not pass. The intervals and the ratio
    assume independent edges.

    Parameters
    ----------
    graph : networkx.Graph or scipy sparse matrix
        Undirected. Self-loops are ignored, and the weights of repeated edges add up.
    columns : str, list of str, mapping or DataFrame
        Vertex attributes from the coarsest to the finest, such as district and then household;
        or a mapping from such names to each vertex's group; or a table indexed by vertex. A vertex
        whose group is None, NaN or empty is left out. Any other value, "NA" too, is a group.
    weight : str or None
        The edge attribute that says how strong a link is, or None to ignore any. Only the order of
        the weights counts, and they are left aside unless they make the groups clearer.
    permutations : int
        The number of shuffles.
    seed : int, optional
        The same seed gives the same result, on any workers. By default it is fresh.
    workers : int, optional
        The number of threads; by default one for each usable CPU.
    executor : concurrent.futures.Executor, optional
        Where to simulate instead, such as a Dask client's `get_executor()`.

    Returns
    -------
    GroupFit
        The `levels` with their tests, the `p_value` of the whole, the `ratio` and a `model`.

    Raises
    ------
    ValueError
        If two columns cross, as class and family do, or no groups or edges are left to test; or if
        a weight is negative or no finite number.

    Examples
    --------
    >>> graph = padic.PARG("5.5.5_7", p=0.04).graph(seed=1)
    >>> groups = {"town": {v: v % 7 for v in graph}, "street": {v: v % 49 for v in graph}}
    >>> result = fit_groups(graph, groups, seed=1)
    >>> result.p_value, result.prime
    (0.0005, 7)
    """
    permutations = check_int("permutations", permutations, 19, 10**7)
    seed, pool = check_seed(seed), Pool(workers, executor)
    network = Network.of(graph, weight)
    known = known_groups(network, columns)
    kept = known_in_all(known)
    ends, codes = network.among(kept), {name: own.codes[kept] for name, own in known.items()}
    names, groups, notes = nested_levels(codes, ends)
    if left := len(network.labels) - len(kept):
        notes.insert(0, f"Vertices left out because a group of theirs is unknown: {left:,}.")
    if not ends.size:
        raise ValueError(
            "no edge joins two vertices with known groups, so there is nothing to test"
        )
    pairs, edges = pairs_by_level(groups), edges_by_level(groups, ends)
    powers, among = () if network.ranks is None else POWERS, network.is_among(kept)
    weightings = [strengths(network, power)[among] for power in powers]
    shuffles = Shuffles(permutations, seed, pool)
    (p_value, *by_level), helped = p_values(groups, ends, weightings, shuffles)
    weights = np.ones(ends.shape[1]) if helped is None else helped
    assortative = _is_assortative(groups, ends, weights)
    levels = _levels(names, pairs, edges, by_level, preferences(groups, ends, weights))
    if network.edge_kind in SHAPED:
        notes.append(
            f"{SHAPED[network.edge_kind]}. They are not independent: the intervals and the ratio "
            "are rough, and a group that made the links explains them."
        )

    tree = GroupTree.from_levels(groups, kept, len(network.labels))
    ratio, model, labels = fit_ratio(pairs, edges), None, None
    if p_value <= LEVEL and assortative and ratio.serves:
        model, numbers = _fit_model(tree, pairs, edges, ratio)
        labels = {network.labels[v]: x for v, x in zip(kept.tolist(), numbers, strict=True)}
    return GroupFit(
        levels=levels,
        p_value=p_value,
        assortative=assortative,
        weights=use_of(network, helped is not None),
        ratio=ratio,
        model=model,
        labels=labels,
        notes=tuple(notes),
        permutations=permutations,
        seed=seed,
        network=network,
        tree=tree,
        _known=known,
    )


def _levels(
    names: list[str], pairs: Array, edges: Array, tests: list[float], preferred: list[Interval]
) -> tuple[Level, ...]:
    counts = pairs, edges, edges / pairs, *clopper_pearson(edges, pairs)
    compared = np.vstack([np.full(4, np.nan), np.column_stack([tests, preferred])]).T
    rows = zip(["nothing", *names], *(x.tolist() for x in (*counts, *compared)), strict=True)
    return tuple(Level(k, *row) for k, row in enumerate(rows))


def _times(level: Level) -> str:
    value, low, high = level.preference, level.preference_low, level.preference_high
    if math.isfinite(value) and math.isfinite(high):
        return f"{value:.3g} times as readily (95% interval {low:.3g} to {high:.3g})"
    return (
        f"at least {low:.3g} times as readily"
        if low > 0
        else "an unknown number of times as readily"
    )


def _is_assortative(groups: Array, ends: Array, weights: Array) -> bool:
    """Tell whether a level has clearly more edges inside than in the configuration model."""
    for own in (row[ends] for row in groups):
        shares = np.bincount(own.ravel(), np.tile(weights, 2)) / (2 * weights.sum())
        chance = (shares**2).sum()
        excess = np.average(own[0] == own[1], weights=weights) - chance
        variance = (chance + chance**2 - 2 * (shares**3).sum()) / weights.sum()
        if excess > 0 and excess**2 > chdtri(1, 2 * LEVEL) * variance:
            return True
    return False


def _fit_model(tree: GroupTree, pairs: Array, edges: Array, ratio: Ratio) -> tuple[PARG, list[int]]:
    """Return the PARG and its labels. Its ratio is its prime, if some prime fits as that."""
    fitting = fitting_prime(pairs, edges, ratio, tree.prime)
    prime, rise = fitting or tree.prime, fitting or ratio.value
    labels, p = tree.labels(prime), profile(pairs, edges, math.log(rise))[1]
    return PARG(Hierarchy.from_labels(labels, prime), p, ratio=rise), labels
