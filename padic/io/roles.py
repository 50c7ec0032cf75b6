"""Whether a list has a header, which kind it is, and which two columns make its links."""

import re
from itertools import compress
from typing import Any

import networkx as nx
import pandas as pd

from padic.io.reading import Reading, question
from padic.io.words import HEAD, HEADINGS, Roles, headed, key, like, reads_as, standard_roles, tidy

ROWS = 1000  # Those below the first that it is compared with.


def column(table: pd.DataFrame, option: str, wanted: str | int) -> Any:
    """Return the column that an option gives by name, in any letter case, or by position."""
    found = [wanted] if wanted in list(table) else headed(table, [key(wanted)])
    if isinstance(wanted, int):
        found = [name for i, name in enumerate(table) if i == wanted]
    if len(found) != 1:
        error = question("column", wanted=wanted, columns=list(table))
        error.choices["Choose the column"] = {option: ...}
        raise error
    return found[0]


def has_header(table: pd.DataFrame, reading: Reading) -> bool:
    """Tell whether the first row names the columns, where the options or the rows show it."""
    given: list[Any] = [reading.source, reading.target, reading.group, reading.weight]
    if reading.header is not None or any(isinstance(name, str) for name in given):
        return reading.header is not False
    first = [tidy(cell) for cell in table.iloc[0]]
    below = table[:ROWS][(table[:ROWS] != table.iloc[0]).any(axis=1)]
    numeric = below.map(lambda x: reads_as(x, "number", "blank")).all() & below.any()
    if not all(reads_as(x, "number", "unknown") for x in compress(first, numeric)):
        return True  # A word stands above numbers.
    stated = standard_roles(first)
    ends = list(map(first.index, stated[1:])) if stated else [i for i in given[:3] if i in table]
    labels = set(map(tidy, below[ends or [0, 1]].to_numpy().ravel()))
    cells, is_like = [first[i] for i in ends or [0, 1]], like(labels)
    as_data = [x in labels or is_like(x) or reads_as(x, "number", "blank") for x in cells]
    if (stated and not any(as_data)) or (first[0] == "" and len(first) > 2):
        return True
    # pandas heads its columns 0, 1; some programs begin with the numbers of vertices and edges.
    doubt = stated or (first[:2] == ["0", "1"] and len(below) and not numeric[:2].any())
    if first[0].isdigit() and first[-1] == str(len(table) - 1):
        doubt = doubt or 2 < len(labels) <= int(first[0])
    weighted = len(first) > 2 and reads_as(first[2], "number")
    if doubt or not (all(as_data) or labels & set(cells) or weighted):
        raise question("header", table[:2])
    return False


def find_roles(table: pd.DataFrame, reading: Reading) -> Roles:
    """Return the roles that the options or the headings state, once the data agree."""
    given = {name: getattr(reading, name) for name in ("source", "target", "group")}
    chosen = {name: column(table, name, x) for name, x in given.items() if x is not None}
    stated, named = standard_roles(table), list(chosen.values())
    if not chosen:
        kind, first, second = _checked(table, stated) if stated else _unnamed(table, reading)
        return reading.kind or kind, first, second
    if len(chosen) == 1:  # Its partner is the only other column, or has a standard heading.
        partners = stated[1:] if stated and named[0] in stated[1:] else list(table)
        if "group" in chosen and len(partners) > 2:
            partners = headed(table, HEADINGS["member"])[:1]
        named += [name for name in partners if name not in named]
        named = named if "source" in chosen else named[::-1]
    if len(named) != 2 or named[0] == named[1]:
        raise question("roles", table, columns=list(table))
    if "group" in chosen or ("target" not in chosen and stated == ("membership table", *named)):
        return "membership table", named[0], named[1]
    stated_ends = stated and stated[0] == "edge list" and {*named} == {*stated[1:]}
    for infector, case in (named, named[::-1]) if reading.kind in (None, "line list") else ():
        by_rows = not stated_ends and _are_cases(table, infector, case)
        if by_rows or key(infector) in HEADINGS["infector"]:
            return "line list", infector, case
    return reading.kind or "edge list", named[0], named[1]


def _are_cases(table: pd.DataFrame, infector: Any, case: Any) -> bool:
    """Tell whether there is one row for each case, by its heading or by unknown infectors."""
    if not isinstance(case, str) or not table[case].is_unique or not table[case].all():
        return False
    unknown = (reads_as(x, "unknown") for x in set(table[infector]) - set(table[case]))
    return headed([infector, case], HEADINGS["case"]) == [case] or any(unknown)


def _checked(table: pd.DataFrame, stated: Roles) -> Roles:
    """Ask if another column could play the part of one that has a standard heading."""
    kind, first, second = stated

    def share(names: Any, ids: Any) -> float:
        """The share of a column's known values that are the id of another row."""
        rows = table[:HEAD]
        found = rows[names].isin(table[ids]) & (rows[names] != rows[ids])
        known = [not reads_as(x, "unknown") for x in rows[names]]
        return float(found[known].mean()) if any(known) and not found.all() else 0.0

    for other in (x for x in table if isinstance(x, str) and x not in (first, second)):
        facts = {"first": first, "second": second, "other": other}
        if kind == "line list" and table[other].is_unique:
            if share(first, other) > share(first, second):
                raise question("case_column", table, **facts)
        elif kind == "membership table" and (
            key(other) == "source"
            or (share(other, first) > 0.5 and _could_infect(table[:HEAD], other, first))
        ):
            raise question("infector_column", table, **facts)
        elif kind == "membership table" and key(other) in HEADINGS["group"]:
            raise question("group_column", table, **facts)
    return stated


def _could_infect(rows: pd.DataFrame, infector: Any, case: Any) -> bool:
    """Numbers such as ages match numbered cases by accident: with no first case, or in circles."""
    if not rows[case].str.isdecimal().all():
        return True
    is_first = rows[infector].map(
        lambda cell: reads_as(cell, "unknown", "no_infector", "imported", "code")
    )
    arcs = nx.DiGraph(rows[[infector, case]].to_numpy().tolist())
    return bool(is_first.any() and nx.is_directed_acyclic_graph(arcs))


def is_mash(table: pd.DataFrame) -> bool:
    """Tell a list from `mash dist`: two names, a distance, a p-value, and the hashes shared."""
    return list(table) == list(range(5)) and bool(table[4][:ROWS].str.fullmatch(r"\d+/\d+").all())


def _unnamed(table: pd.DataFrame, reading: Reading) -> Roles:
    """Without headings, an edge list is two ends, perhaps with a weight and a time."""
    if list(table) in ([0, "0", "1"], [0, "0", "1", "2"], ["0", "1"], ["0", "1", "2"]):
        return "edge list", "0", "1"  # As pandas writes columns that have no names.
    if is_mash(table):
        return "edge list", 0, 1
    if list(table) in ([0, 1], [0, 1, 2], [0, 1, 2, 3]):
        rows = table[table[1] != ""][:HEAD]
        values = rows.apply(lambda x: pd.to_numeric(x.str.replace(",", "."), errors="coerce"))
        numeric, fraction = values.notna().all(), (values % 1 > 0).any()
        if numeric[2:].all() and not (numeric & fraction)[:2].any():
            from_konect = re.match("% *(a?sym|bip)", reading.comments)
            if 2 not in table or fraction[2] or from_konect or not numeric[:2].any():
                return "edge list", 0, 1
            shared = [len(set(rows[1]) & set(rows[i])) for i in (0, 2)]
            if values[0].is_monotonic_increasing or not shared[0] or 2 * shared[0] < shared[1]:
                raise question("rising", table)
            return "edge list", 0, 1
    raise question("roles", table, columns=list(table))
