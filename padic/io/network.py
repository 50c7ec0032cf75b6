"""From any network file to a simple undirected graph, with a report of what was done."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from numbers import Number
from typing import Any

import networkx as nx
import pandas as pd

from padic.checks import check_float, check_int, check_option
from padic.inference.observation import NOTES
from padic.io.assembly import assemble
from padic.io.files import File, name_of, read_text
from padic.io.formats import read_format
from padic.io.lists import from_list
from padic.io.matrices import from_matrix
from padic.io.reading import MAX_VERTICES, Links, Reading, UnclearFile, question
from padic.io.table import from_frame, from_text
from padic.io.vertices import add_vertices
from padic.io.words import WORDS, tidy

Column = str | int | None
KINDS = ("edge list", "line list", "membership table", "matrix")
_ALLOWED = {"kind": KINDS, "similar": ("merge", "keep"), "decimal": (".", ",")}


def read_network(
    path: File | pd.DataFrame,
    *,
    kind: str | None = None,
    source: Column = None,
    target: Column = None,
    group: Column = None,
    weight: Column = None,
    threshold: float | None = None,
    absolute: bool = False,
    max_distance: float | None = None,
    distances: bool | None = None,
    nodes: int | Iterable[Any] | File | pd.DataFrame | None = None,
    missing: Iterable[str] = (),
    keep: Iterable[str] = (),
    similar: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> nx.Graph:
    r"""Read a file or a DataFrame as a simple undirected graph whose labels are text.

    It takes what the format or a standard heading states, checks that against the data, and
    otherwise asks. It reads edge lists (also from SNAP, KONECT, STRING, Netzschleuder, Gephi and
    Cytoscape), line lists, membership tables and matrices, as text or .xlsx; and Matrix Market,
    GraphML, GEXF, GML, Pajek and SIF. Any may be gzipped.

    Parameters
    ----------
    path : path, open file or DataFrame
        The network.
    kind : {"edge list", "line list", "membership table", "matrix"}, optional
        What a table holds, if neither its headings nor the columns below say so. A line list has
        a row for each case, with its infector or infectors.
    source, target : str or int, optional
        The columns of an edge's ends, or of infector and case: a name in any letter case, or a
        position from 0.
    group : str or int, optional
        The column of a membership table's groups; `source` is then that of the members.
    weight : str or int, optional
        The column or edge attribute with the links' numbers.
    threshold : float, optional
        Link the pairs whose number is at or above this. With no cut, only weight 0 is left out.
    absolute : bool
        Hold absolute values against the threshold.
    max_distance : float, optional
        Link the pairs whose distance is at or below this, 0 included.
    distances : bool, optional
        Whether the numbers are distances, where the file suggests the opposite.
    nodes : int, labels, mapping, file or DataFrame, optional
        All vertices, so that those without an edge count: their total, their labels, a mapping
        from labels to attributes, or a table with a row for each vertex.
    missing, keep : list of str
        Further missing values, and real labels that look like missing values.
    similar : {"merge", "keep"}, optional
        Whether labels such as P1 and p1, or C7 and C007, are one vertex or two.
    header : bool, optional
        Whether a table's first row names its columns.
    separator, decimal, encoding, sheet : str, optional
        The form of the file. Text that is not Unicode is read as cp1252 if it fits that.

    Returns
    -------
    networkx.Graph
        `graph.graph["report"]` says what was read, merged and left out. An edge has its "weight"
        or "distance", and in a line list its "infector". A table's other columns are attributes
        of the vertices, as text.

    Raises
    ------
    UnclearFile
        If the file can be read in two ways. It shows the lines, and each option that settles it.
    ValueError
        Past 1 GB unpacked (200 MB for a workbook), 10 million declared vertices, or groups that
        expand to 20 million pairs.

    Examples
    --------
    >>> from io import StringIO
    >>> graph = read_network(StringIO("id,infector\n01,unknown\n02,01\n03,NA\n"), nodes=5)
    >>> list(graph.edges), len(graph)
    ([('01', '02')], 5)
    >>> pairs = StringIO("ID1,ID2,Distance\ns1,s2,0\ns2,s3,0.02\n")
    >>> list(read_network(pairs, max_distance=0.015).edges)
    [('s1', 's2')]
    """
    given = {k: x for k, x in locals().items() if k not in ("path", "nodes")}
    reading = checked(given)
    # What was asked for, as JSON, since networkx's writers accept only numbers and text.
    changed = [k for k, x in given.items() if x is not _DEFAULTS[k]]
    record = {name: getattr(reading, name) for name in changed}
    links = read_links(path, reading)
    graph = assemble(links, reading)
    if isinstance(nodes, Number):
        reading.total = check_int("nodes, the total of vertices,", nodes, len(graph), MAX_VERTICES)
    add_vertices(graph, None if isinstance(nodes, Number) else nodes, reading)
    record["file"] = name = name_of(path)
    if nodes is not None:
        record["nodes"] = name_of(nodes, len(graph))
    text = json.dumps(record, default=sorted)
    about = {"edge_kind": "contacts", "parameters": text} | links.graph_data
    first = f"Read {name!r} ({links.kind}). Vertices: {len(graph):,}. Edges: {reading.edges:,}."
    report = "\n".join([first, *reading.report, NOTES.get(about["edge_kind"], "")]).strip()
    own = {"name": name, "kind": links.kind, "report": report, "padic_reading": text}
    graph.graph.update({f"stored_{k}" if k in own else k: x for k, x in about.items()} | own)
    return graph


_DEFAULTS: Any = read_network.__kwdefaults__


def column_names(path: File, **form: Any) -> list[str]:
    """Return the columns of a table, or nothing for a format that has none.

    Parameters
    ----------
    path : path or open file
        The file, whether or not `read_network` has a question about it.
    **form
        The `header`, `sheet`, `separator` and `encoding` of `read_network`.

    Returns
    -------
    list of str
        Each column's name or, without a header, its position.
    """
    with suppress(UnclearFile):
        read_links(path, reading := checked(form))
    return [str(name) for name in reading.table]


def checked(options: dict[str, Any]) -> Reading:
    """Return a reading with these options of `read_network`, or say which is wrong."""
    reading = Reading(**_DEFAULTS | options, report=[], comments="", total=0, table=pd.DataFrame())
    for name, value in vars(reading).items():
        if name in ("missing", "keep"):
            words = [value] if isinstance(value, str) else value
            setattr(reading, name, {tidy(str(word)) for word in words})
        elif value is not None and name in ("threshold", "max_distance"):
            setattr(reading, name, check_float(name, value))
        elif value is not None and name in _ALLOWED:
            check_option(name, value, _ALLOWED[name])
        elif name in options and value is not None:
            is_flag = name in ("absolute", "distances", "header")
            if isinstance(value, bool) != is_flag or not isinstance(value, str | int):
                raise TypeError(f"{name} cannot be {value!r}; see help(padic.read_network)")
    for one, other in (("target", "group"), ("threshold", "max_distance")):
        if None not in (options.get(one), options.get(other)):
            raise ValueError(f"give {one}= or {other}=, not both")
    if reading.absolute and reading.threshold is None:
        raise ValueError("absolute=True needs a threshold")
    if reading.separator is not None and not re.fullmatch(r'[^"\r\n]', reading.separator):
        raise ValueError(f"separator must be one character, such as ';'; got {reading.separator!r}")
    return reading


def read_links(path: File | pd.DataFrame, reading: Reading) -> Links:
    """Return every link that a file lists, with its number, before any cut."""
    by_column = (reading.source, reading.target, reading.group) != (None, None, None)
    if isinstance(path, pd.DataFrame):
        table, reading.header = from_frame(path), False
    else:
        text = read_text(path, reading)
        head = text[:10_000].lstrip()
        for name, mark in WORDS["formats"].items():
            if re.search(mark, f"{name_of(path)}\n{head}") and not (by_column and name == "SIF"):
                return read_format(name, text, reading)
        for name, mark in WORDS["not_read"].items():
            if re.search(mark, head) and not by_column:
                raise question("not_read", format=name)
        table = from_text(text, reading)
    reading.table = table
    if table.shape[1] < 2 or table.empty:
        raise question("empty" if table.empty else "one_column", table)
    links = None if by_column or reading.kind in KINDS[:3] else from_matrix(table, reading)
    if links is None and reading.kind == "matrix":
        raise question("matrix", table)
    return links or from_list(table, reading)
