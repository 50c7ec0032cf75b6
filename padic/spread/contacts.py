"""A network as contacts that an infection can run along, and the ways to part it into groups."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from padic.checks import check_int
from padic.groups.clusters import Clusters
from padic.groups.columns import known_groups, known_in_all, nested_levels
from padic.groups.found import Groups
from padic.groups.given import GroupFit
from padic.network import Array, Network

MAX_LINKS = 10**7
CLASSES = 256  # Weights within this part of an e-fold count as their mean: R is good to 1e-6.
NO_CONTACTS = {
    "infections": "say who infected whom in one outbreak, and leave out all other contacts",
    "groups": "say only who shares a group, not who meets whom",
    "distances": "say how alike two samples are",
    "correlations": "say how alike two profiles are",
}


class Parting(NamedTuple):
    """One level of groups: each person's group from 0 up, or -1, and what the groups are called."""

    name: str
    groups: Array
    labels: list[Any]

    def crosses(self, ends: Array) -> Array:
        """Tell which links join two groups. Someone who is in none keeps every contact."""
        one, other = self.groups[ends]
        return np.asarray((one != other) & (one >= 0) & (other >= 0))


def contact_weights(network: Network) -> Array:
    """Return each link's weight. One that has none among others that do gets their median."""
    if network.edge_kind in NO_CONTACTS:
        raise ValueError(
            f"the links {NO_CONTACTS[network.edge_kind]}; they are not the contacts along which a "
            "next outbreak could run. Give a list or a log of contacts or, if these are contacts "
            "after all, read them with edge_kind='contacts'"
        )
    check_int("the number of links", network.edges, 0, MAX_LINKS)
    network.check_weights()
    if network.values is None:
        return np.ones(network.edges)
    return np.where(np.isnan(network.values), np.nanmedian(network.values), network.values)


def rates_for(Rs: Array, weights: Array, n: int) -> Array:
    """Return the rates at which a first case, picked at random, infects so many on average."""
    weights = weights[weights > 0]
    if Rs.max() >= (most := 2 * len(weights) / n):
        raise ValueError(
            f"this network cannot reach R = {Rs.max():g}: a person has {most:.4g} contacts on "
            f"average, so R must be below {most:.4g}"
        )
    classes = np.rint(CLASSES * (np.log(weights) - np.log(weights.min()))).astype(int)
    counts = np.bincount(classes)
    means, counts = (
        np.bincount(classes, weights)[counts > 0] / counts[counts > 0],
        counts[counts > 0],
    )

    def rate(R: float) -> float:
        def excess(log_rate: float) -> float:
            return float(-2 * counts @ np.expm1(-np.exp(log_rate) * means) / n - R)

        hits = -np.log1p(-R / most)  # What each link would need if all weighed the same.
        return float(np.exp(brentq(excess, *np.log(hits / means[[-1, 0]]) + [-1, 1])))

    return np.array([rate(R) for R in Rs])


def partings(network: Network, groups: Any) -> list[Parting]:
    """Return the levels of found or given groups, coarsest first."""
    if isinstance(groups, Groups | GroupFit | Clusters):
        columns = _columns(groups)
        table = known_groups(network, columns) if columns else {}
        return [Parting(name, x.codes, list(x.categories)) for name, x in table.items()]
    if groups is None:
        return []
    if hasattr(groups, "items") and not any(hasattr(x, "items") for _, x in groups.items()):
        groups = {getattr(groups, "name", None) or "group": groups}
    table = known_groups(network, groups)
    known = known_in_all(table)
    names = nested_levels({k: x.codes[known] for k, x in table.items()}, network.among(known))[0]
    return [
        _within([table[name] for name in names[:end]], names[end - 1])
        for end in range(1, len(names) + 1)
    ]


def _columns(result: Groups | GroupFit | Clusters) -> dict[str, dict[Any, int]]:
    if (tree := result.tree) is None:
        return {}
    names = result.level_names if isinstance(result, Clusters) else tree.level_names
    if isinstance(result, GroupFit):
        names = [level.shared for level in result.levels[1:]]
    people = [result.network.labels[place] for place in tree.placed.tolist()]
    return {
        name: {person: group for person, group in zip(people, level, strict=True) if group}
        for name, level in zip(names, tree.levels.tolist(), strict=True)
    }


def _within(columns: list[Any], name: str) -> Parting:
    """House 1 of two towns are two houses."""
    codes = np.column_stack([column.codes for column in columns])
    is_known, groups = (codes >= 0).all(axis=1), np.full(len(codes), -1)
    paths, groups[is_known] = np.unique(codes[is_known], axis=0, return_inverse=True)
    if len(set(paths[:, -1])) == len(paths):
        return Parting(name, groups, list(columns[-1].categories[paths[:, -1]]))
    parts = (column.categories[own].map(str) for column, own in zip(columns, paths.T, strict=True))
    return Parting(name, groups, list(map(" / ".join, zip(*parts, strict=True))))
