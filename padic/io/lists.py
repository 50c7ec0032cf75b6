"""Tables with a role for each column: edge lists, line lists and membership tables."""

import re
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from padic.io.labels import Labels
from padic.io.nesting import restarts_within
from padic.io.reading import Links, Reading, check_limit, question, quoted
from padic.io.roles import column, find_roles, has_header
from padic.io.table import with_header
from padic.io.weights import weights_of
from padic.io.words import HEAD, key, like, reads_as, tidy

MAX_GROUP_PAIRS = 2 * 10**7
FEW_WORDS = 2  # More words among numbered vertices are names too.
FEW_OUTSIDERS = 10  # Any outbreak may have so many infectors from elsewhere, who have no row.


def from_list(table: pd.DataFrame, reading: Reading) -> Links:
    """Read a table by the roles of its columns."""
    if list(table) == list(range(table.shape[1])) and has_header(table, reading):
        table = with_header(table)
    reading.table = table
    if table.empty:
        raise question("empty")
    kind, first, second = find_roles(table, reading)
    if kind == "Cytoscape table":  # It names an edge "source (interaction) target".
        ends = [name.split(f" ({how}) ") for how, name in table[[first, second]].to_numpy()]
        if any(odd := [len(pair) != 2 for pair in ends]):
            raise question("cytoscape", table[odd])
        table[[first, second]] = ends
    else:
        reading.report.append(f"Links from the columns {first!r} and {second!r}.")
    if kind == "membership table":
        return _membership(table, first, second, reading)
    for floats, ints in ((first, second), (second, first)):  # pandas writes 7.0 if there are gaps.
        sample = table[floats][:HEAD].str.fullmatch(r"\d+[.,]0|\D*")
        if sample.all() and "".join(table[ints]).isdigit():
            table[floats] = table[floats].str.removesuffix(".0").str.removesuffix(",0")
    return (_line_list if kind == "line list" else _edge_list)(table, first, second, reading)


def _edge_list(table: pd.DataFrame, first: Any, second: Any, reading: Reading) -> Links:
    if re.match(r"% *bip\b", reading.comments):  # KONECT counts each side from 1.
        table[first], table[second] = "left " + table[first], "right " + table[second]
    found = Labels(table, [first, second], reading)
    from_string = "combinedscore" in map(key, table)  # NA is a gene there, and Dl is not dl.
    found.drop([] if from_string else set(found.words("blank")) - {"NA"})
    if not from_string:
        found.ask("unknown", {"NA"} & set(found.names))  # R's missing value, and a gene of flu.
        found.check_vertices((found.codes < 0).any(axis=1))
        found.check_spellings(zeros=False)
        if 0 < sum(not name.isdecimal() for name in found.names) <= FEW_WORDS < len(found.names):
            found.ask("unknown", found.odd_words())
    snap = re.search(r"Nodes: *(?P<n>\d+)\s+Edges: *(?P<m>\d+)", reading.comments)
    if counts := snap or re.match(r"% *a?sym.*\n% *(?P<m>\d+) (?P<n>\d+)", reading.comments):
        if len(table) < int(counts["m"]):
            raise question("declared", table[-1:], edges=int(counts["m"]), rows=len(table))
        reading.total = check_limit("Vertices that the file declares", int(counts["n"]))
    weights = weights_of(table, [first, second], reading)
    return Links("edge list", found.names, found.codes, weights)


def _line_list(table: pd.DataFrame, infector: Any, case: Any, reading: Reading) -> Links:
    no_case = table[case].map(tidy).isin(reading.missing)
    reading.tally("Rows left out, as their id is a missing value", no_case.sum())
    if (table := table[~no_case]).empty:
        raise question("empty")
    cases = Labels(table, [case], reading)
    cases.drop([])
    cases.ask("unknown", cases.words("blank"))
    cases.check_vertices(((table[infector] == "") & ~table[case].isin(table[infector])).to_numpy())
    ids, is_like = set(cases.names), like(cases.names)
    if twice := cases.repeated():
        reading.report.append(f"Cases with several rows, taken as one: {quoted(twice)}.")
    known = ids | reading.keep | reading.missing
    table = table.copy()  # A cell that lists several infectors becomes a row for each.
    table[infector] = [_infectors(tidy(cell), known, is_like) for cell in table[infector]]
    found = Labels(table.explode(infector), [case, infector], reading)
    marks = set(found.words("imported")) - ids - reading.keep
    imported = [name for name, by in found.cells() if by in marks and name] if marks else []
    found.drop(
        x for x in found.words("unknown", "no_infector", "imported") if x not in ids and x != "Nan"
    )
    if (nameless := (found.codes[:, 0] < 0) & (found.codes[:, 1] >= 0)).any():
        raise question("no_id", found.table[nameless])
    found.check_spellings(zeros=True, distinct=ids)
    if outsiders := [name for name in found.names if name not in ids]:
        found.ask("outsider", [x for x in outsiders if not is_like(x) or reads_as(x, "code")])
        reading.report.append(f"Infectors with no row, kept as cases: {quoted(outsiders)}.")
    about: dict[str, Any] = {"edge_kind": "infections"}
    # Index cases have rows, yet most infectors have none: a sample, such as one hospital's cases.
    if (found.codes[:, 1] < 0).any() and len(outsiders) > max(FEW_OUTSIDERS, len(ids) / 2):
        about["fragments"] = True
    needed = reading.needs_weights
    weights = weights_of(found.table, [case, infector], reading) if needed else None
    attributes = cases.attributes([case, infector])
    for name in imported:
        attributes[name].setdefault("imported", "yes")
    data = attributes, _directions(found), about
    return Links("line list", found.names, found.codes, weights, *data)


def _infectors(cell: str, known: set[str], is_like: Callable[[str], bool]) -> list[str]:
    for marks in (r" *(?:[;,|/&+]| and | or ) *", r"[ ,;]+") if cell not in known else ():
        parts = [part for part in re.split(marks, cell) if part]
        if parts and all(part in known or is_like(part) for part in parts):
            return parts
    return [cell]


def _directions(found: Labels) -> list[dict[str, str]]:
    """Name each link's infector, unless two cases name each other. Refuse a longer circle."""
    named = {(u, v) for v, u in found.cells() if u and v}
    arcs = nx.DiGraph((u, v) for u, v in sorted(named) if (v, u) not in named)
    if not nx.is_directed_acyclic_graph(arcs):
        circle = [u for u, _ in nx.find_cycle(arcs)]
        raise question("circle", found.rows(circle), labels=circle)
    found.reading.tally("Cases that their own infector names", len(named) - arcs.size())
    found.reading.tally("Cases linked to several infectors", sum(d > 1 for _, d in arcs.in_degree))
    return [{"infector": u} if arcs.has_edge(u, v) else {} for v, u in found.cells()]


def _within(table: pd.DataFrame, group: Any, codes: Any, reading: Reading) -> Any:
    """Tell apart the groups that have one name within different larger ones."""
    if reading.within is None and (outer := restarts_within(table, group)) is not None:
        raise question("within", inner=group, outer=outer)
    if reading.within is None or reading.within is False:
        return codes
    larger = pd.factorize(reading.table[column(reading.table, "within", reading.within)].map(key))[
        0
    ]
    reading.report.append(
        f"A {group!r} that recurs under another {reading.within!r} is a new group."
    )
    return np.where(codes < 0, -1, codes * len(table) + larger)


def _membership(table: pd.DataFrame, member: Any, group: Any, reading: Reading) -> Links:
    if reading.has_cut:
        raise question("weight", columns=[])
    members, groups = Labels(table, [member], reading), Labels(table, [group], reading)
    members.drop(members.words("blank"), spared=groups.names)  # Member 0 is not group 0.
    groups.drop(x for x in groups.words("unknown") if not reads_as(x, "code"))
    members.check_vertices(groups.codes[:, 0] < 0)
    members.check_spellings(zeros=False)
    serial = {str(int(x) + 1) for x in groups.names if x.isdecimal()}  # 99 is no code after 98.
    groups.ask("group", [x for x in groups.words("code", times=2) if x not in serial])
    groups.ask("group", groups.odd_words())
    groups.check_lists()
    groups.check_spellings(zeros=True)
    codes = _within(table.drop(columns=member), group, groups.codes[:, 0], reading)
    rows = pd.DataFrame({"member": members.codes[:, 0], "group": codes})
    rows = rows[(rows >= 0).all(axis=1)].drop_duplicates()
    sizes = rows.group.value_counts().to_numpy()
    check_limit("Pairs that share a group", (sizes * (sizes - 1) // 2).sum(), MAX_GROUP_PAIRS)
    reading.report.append(f"Groups: {len(sizes):,}; the largest has {sizes.max(initial=0):,}.")
    pairs = rows.merge(rows, on="group").query("member_x < member_y")[["member_x", "member_y"]]
    links = Links("membership table", members.names, pairs.to_numpy())
    return links._replace(
        vertex_data=members.attributes([member]), graph_data={"edge_kind": "groups"}
    )
