"""From a user's columns of groups to nested levels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from padic.groups.levels import edges_by_level, pairs_by_level
from padic.network import Array, Network

CROSSING_LEVEL = 0.01  # The p-value at which a name that recurs is taken for one group.


def known_groups(network: Network, columns: Any) -> dict[str, pd.Categorical]:
    """Return each vertex's group in each column. None, NaN and empty text alone are unknown."""
    table, vertices = {}, network.labels
    for name, column in _mappings(network.attributes, columns).items():
        as_text = {str(vertex): group for vertex, group in column.items()}  # As a file spells it.
        values = (column.get(v, as_text.get(str(v))) for v in vertices)
        blanked = (None if isinstance(x, str) and not x.strip() else x for x in values)
        codes, groups = pd.factorize(np.fromiter(blanked, object, len(vertices)))
        table[str(name)] = pd.Categorical.from_codes(codes, pd.Index(groups, object))
    if not table:
        raise ValueError("name at least one grouping column")
    if not len(known_in_all(table)):
        raise ValueError(
            f"no vertex has a known group in each of {list(table)}; the graph's labels are such as "
            f"{vertices[0]!r}, and a table needs them as its index, as from table.set_index('id')"
        )
    return table


def known_in_all(table: dict[str, pd.Categorical]) -> Array:
    """Return the positions of the vertices that have a group in every column."""
    return np.flatnonzero(np.all([column.notna() for column in table.values()], axis=0))


def nested_levels(table: dict[str, Array], ends: Array) -> tuple[list[str], Array, list[str]]:
    """Return the columns that make a level, each vertex's group at each, and notes."""
    names: list[str] = []
    notes, levels = [], [np.zeros(len(next(iter(table.values()))), int)]
    for name, codes in table.items():
        groups = np.unique(np.c_[levels[-1], codes], axis=0, return_inverse=True)[1]
        own, count, before = len(set(codes)), groups.max() + 1, levels[-1].max() + 1
        if 1 < own < count == before:
            raise ValueError(f"{name!r} is coarser than the columns before it; put it first")
        if 1 < own < count:
            _refuse_crossed(names[-1], levels[-1], name, codes, groups, ends)
        if count in (before, len(codes)):
            why = "splits no group" if count == before else "leaves no two vertices together"
            notes.append(f"{name!r} {why}, so it makes no level.")
            continue
        if own < count:
            notes.append(f"A {name!r} that recurs under another {names[-1]!r} is a new group.")
        names.append(name)
        levels.append(groups)
    if not names:
        raise ValueError(f"there are no groups to test: {' '.join(notes)}")
    return names, np.array(levels[1:]), notes


def _mappings(attributes: Mapping[Any, Any], columns: Any) -> dict[Any, dict[Any, Any]]:
    """Return, for each column's name, a mapping from vertices to their groups."""
    if hasattr(columns, "items"):
        if not all(hasattr(column, "items") for _, column in columns.items()):
            raise TypeError(
                "each column must map each vertex to its group, as in {'ward': {'Ann': 'A', ...}}"
            )
        found = {name: dict(column.items()) for name, column in columns.items()}
        if any(len(found[name]) < len(column) for name, column in columns.items()):
            raise ValueError("the table has two rows for one vertex; keep one row for each")
        return found
    names = [columns] if isinstance(columns, str) else list(columns)
    present = sorted({name for row in attributes.values() for name in row}, key=str)
    for name in names:
        if name not in present:
            raise ValueError(f"the vertices have no attribute {name!r}; they have {present}")
    return {name: {v: row.get(name) for v, row in attributes.items()} for name in names}


def _refuse_crossed(
    outer: str, above: Array, inner: str, codes: Array, both: Array, ends: Array
) -> None:
    """House 1 of two towns are two houses. But if their members are linked, they are one."""

    def counts(groups: Array) -> Array:
        """The pairs and the edges: in row 0 between these groups, and in row 1 within them."""
        return np.column_stack([pairs_by_level(groups[None]), edges_by_level(groups[None], ends)])

    pairs, edges = counts(above)[0]
    across, links = counts(codes)[1] - counts(both)[1]
    if links and bdtrc(links - 1, across, edges / pairs) < CROSSING_LEVEL:
        raise ValueError(
            f"{outer!r} and {inner!r} cross: {links:,} links join vertices of one {inner!r} and "
            f"two different {outer!r}, more than chance would. Neither lies within the other, so "
            "test them one by one"
        )
