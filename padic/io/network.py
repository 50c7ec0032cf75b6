"""From any network file to a simple undirected graph, with a report of what was done."""

import json
import numbers
import re
import warnings
from collections.abc import Iterable
from typing import Any

import networkx as nx

from padic import checks
from padic.inference.observation import NOTES
from padic.io import formats, words
from padic.io.assembly import assemble, listed
from padic.io.layout import UnclearHeader
from padic.io.links import MAX_VERTICES, Column, Links, Request
from padic.io.lists import from_list
from padic.io.matrices import from_matrix, from_matrix_market
from padic.io.table import read_table
from padic.io.unpack import File, unpack


def read_network(
    path: File,
    *,
    source: Column = None,
    target: Column = None,
    group: Column = None,
    weight: Column = None,
    threshold: float | None = None,
    absolute: bool = False,
    nodes: int | Iterable[Any] | None = None,
    missing: Iterable[str] = (),
    keep: Iterable[str] = (),
    similar: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> nx.Graph:
    r"""Read a path or an open file as a simple undirected graph whose labels are text.

    It takes edge lists (SNAP, KONECT, STRING and Gephi's too), line lists, membership tables and
    matrices, as text or .xlsx; and Matrix Market, GraphML, GEXF, GML, Pajek and SIF. Any may be
    gzipped. `graph.graph["report"]` says what was read, merged and left out. Where a file can be
    read in two ways, a ValueError names the option that settles it. In a line list's graph,
    each edge has the attribute "infector".

    source, target: the columns of an edge's ends, or of infector and case. A column is given by
        its name, in any letter case, or by its position from 0.
    group: the column of a membership table's groups; `source` is then that of the members.
    weight, threshold, absolute: keep the edges whose weight, or its absolute value, is at or
        above the threshold. Their vertices stay. With no threshold, only weight 0 is left out.
    nodes: the vertices that have no edge, as labels, as a mapping from labels to attributes, or
        as the total number of vertices.
    missing, keep: further words that name nobody, and words that are real labels after all.
    similar: "merge" or "keep" labels such as P1 and p1, or 7 and 007.
    header, separator, decimal, encoding, sheet: the form of the file, if it cannot be told. Text
        that is not Unicode is read as cp1252, with a warning unless `encoding` is given.

    Refused are more than 1 GB unpacked (200 MB for a workbook), 10 million declared vertices,
    and groups that expand to more than 20 million pairs.

    >>> from io import StringIO
    >>> graph = read_network(StringIO("id,infector\n01,unknown\n02,01\n03,NA\n"), nodes=5)
    >>> list(graph.edges), len(graph)
    ([('01', '02')], 5)
    >>> print(graph.graph["report"].splitlines()[0])
    Read 'file' (line list). Vertices: 5. Edges: 1.
    """
    if isinstance(nodes, numbers.Number):
        further: int | dict[str, Any] | None = checks.check_int("nodes", nodes, 1, MAX_VERTICES)
    else:
        further = None if nodes is None else listed(nodes)
    request = Request(
        *(source, target, group, weight),
        threshold=None if threshold is None else checks.check_float("threshold", threshold),
        absolute=bool(absolute),
        header=header,
        separator=separator,
        decimal=decimal and checks.check_option("decimal", decimal, (".", ",")),
        encoding=encoding,
        sheet=None if sheet is None else str(sheet),
        missing=_word_set(missing),
        keep=_word_set(keep),
        similar=similar and checks.check_option("similar", similar, ("merge", "keep")),
    )
    parameters = request.options()
    name, text = unpack(path, request)
    links = _read(name, text, request)
    del text
    graph = assemble(links, further, request)
    size = f"Vertices: {len(graph):,}. Edges: {len(links.pairs):,}."
    remarks = [*request.notes, *request.doubts, NOTES.get(links.edge_kind)]
    report = "\n".join([f"Read {name!r} ({links.kind}). {size}", *filter(None, remarks)])
    graph.graph.update(name=name, kind=links.kind, edge_kind=links.edge_kind, report=report)
    parameters |= {"file": name} if nodes is None else {"file": name, "nodes": len(graph)}
    graph.graph["parameters"] = json.dumps(parameters)  # As text, which networkx's writers accept.
    for doubt in request.doubts:
        warnings.warn(doubt, stacklevel=2)
    return graph


def column_names(path: File, **form: Any) -> list[str]:
    r"""Return the columns of a table, or nothing for a format that has none.

    It takes the `header`, `sheet`, `separator` and `encoding` of `read_network`.

    >>> from io import StringIO
    >>> column_names(StringIO("Contacts in May\n\nFrom;To;Hours\nAda;Bo;2,5\n"))
    ['From', 'To', 'Hours']
    """
    request = Request(**form)
    name, text = unpack(path, request)
    if _format(name, text) != "table":
        return []
    try:
        return read_table(text, request).names
    except UnclearHeader:  # Show the words, so that the user can name them.
        request.header = True
        return read_table(text, request).names


def _word_set(given: Iterable[Any]) -> frozenset[str]:
    return frozenset(words.tidy(str(w)) for w in ([given] if isinstance(given, str) else given))


def _format(name: str, text: str) -> str:
    """Tell the format from the content. SIF has no mark of its own but its kinds of edge."""
    head = text[:10_000].lstrip()
    if head.lower().startswith("%%matrixmarket"):
        return "Matrix Market"
    if markup := head.startswith("<") and re.search(r"<(graphml|gexf)\b", head):
        return "GraphML" if markup[1] == "graphml" else "GEXF"
    if re.match(r"(?i)<(\?xml|!doctype|html)|[\[{]\s*[\[{\"]", head):
        raise ValueError(
            "The file is a web page, JSON or unknown XML. Export it as CSV or GraphML."
        )
    if formats.GML_START.search(head):
        return "GML"
    if re.search(r"(?im)^[ \t]*\*vertices\s", head):
        return "Pajek"
    if re.search(r"(?i)\.sif(\.gz)?$", name) or re.match(r"(\S+[ \t]p[pd][ \t].+\n){2}", head):
        return "SIF"
    return "table"


def _read(name: str, text: str, request: Request) -> Links:
    kind = _format(name, text)
    by_column = (request.source, request.target, request.group) != (None, None, None)
    if kind == "table" or (kind == "SIF" and by_column):
        table = read_table(text, request)
        matrix = None if by_column else from_matrix(table, request)
        return matrix or from_list(table, request, quotes_na='"NA"' in text)
    if by_column:
        raise ValueError(f"A {kind} file has no columns: leave out source=, target= and group=.")
    if kind == "Matrix Market":
        return from_matrix_market(text, request)
    if kind == "Pajek":
        return formats.from_pajek(text, request)
    if kind == "SIF":
        return formats.from_sif(text, request)
    return formats.from_markup(kind, text, request)
