"""Vertices that no link names, and the attributes that a table gives to vertices."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count, islice
from os import PathLike
from typing import Any

import networkx as nx
import pandas as pd

from padic.io.files import name_of, read_text
from padic.io.labels import Labels
from padic.io.reading import QUESTIONS, Reading, UnclearFile, question, quoted
from padic.io.table import from_frame, from_text, text_of, with_header
from padic.io.words import HEADINGS, key, like, spelling, tidy
from padic.network import RESERVED


def add_vertices(graph: nx.Graph, nodes: Any, reading: Reading) -> None:
    """Add the vertices that `nodes=` lists, and then isolated ones up to the total."""
    before, listed = len(graph), {} if nodes is None else _listed(nodes, graph, reading)
    unlisted = {spelling(label): label for label in graph if label not in listed} if listed else {}
    for label in [x for x in listed if x not in graph and reading.similar != "keep"]:
        if (known := unlisted.pop(spelling(label), None)) is not None:  # Such as 007 for 7.
            if reading.similar is None:
                raise question("spelling", one=known, other=label)
            listed[known] = listed.pop(label)
    if unlisted:
        reading.report.append(f"Not in the list of vertices: {quoted(unlisted.values())}.")
    graph.add_nodes_from(listed.items())
    unused = (label for i in count(1) if (label := f"isolated {i}") not in graph)
    graph.add_nodes_from(list(islice(unused, max(0, reading.total - len(graph)))))
    reading.tally("Isolated vertices added", len(graph) - before)
    if not graph:
        raise question("empty")


def _listed(nodes: Any, graph: nx.Graph, reading: Reading) -> dict[str, Any]:
    """Return the attributes of each vertex, by its label as a file would spell it."""
    if isinstance(nodes, pd.DataFrame):
        table = from_frame(nodes)
    elif isinstance(nodes, str | PathLike) or hasattr(nodes, "read"):
        own = replace(reading, sheet=reading.nodes_sheet, separator=None, header=False)
        try:
            table = from_text(read_text(nodes, own), own)
        except UnclearFile as error:  # Its choices would apply to the other file.
            sheets = {
                k: {"nodes_sheet": x["sheet"]} for k, x in error.choices.items() if "sheet" in x
            }
            if sheets:
                raise UnclearFile(QUESTIONS["vertices_sheet"]["cause"], choices=sheets) from error
            raise question("vertices_file", cause=error.cause) from error
    else:
        data = nodes if isinstance(nodes, Mapping) else dict.fromkeys(nodes, {})
        return {tidy(text_of(x)): {**data[x]} for x in data if not pd.isna(x) and x != ""}
    # The labels' column names the most vertices; a standard heading counts double.
    known = set(map(spelling, graph))
    counts = table[table.map(lambda cell: spelling(tidy(cell)) in known)].nunique()
    names = table.columns if isinstance(nodes, pd.DataFrame) else table.iloc[0]
    column = (counts * [2 if key(name) in HEADINGS["member"] else 1 for name in names]).idxmax()
    if not counts[column]:
        raise question("vertices", table, labels=list(graph)[:3])
    first, *rest = map(tidy, table[column])
    recurs = ((table[1:] == table.iloc[0]) & (table[1:] != "")).any(axis=None)
    is_data = recurs or spelling(first) in known or like(rest)(first)
    if not (is_data or isinstance(nodes, pd.DataFrame)):
        table = with_header(table)
        column = table.columns[column]
    reading.report.append(f"Vertices from the column {column!r} of {name_of(nodes)!r}.")
    owners = Labels(table, [column], reading)
    owners.drop(owners.words("blank"))
    owners.check_vertices(~table[column].isin(list(graph)).to_numpy())
    return owners.attributes([column, *(RESERVED if "padic_version" in table else ())])
