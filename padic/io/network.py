"""From any network file to a simple undirected graph, with a report of what was done."""

import gc
import json
import math
import numbers
import re
import warnings
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from padic import checks
from padic.io import formats, words
from padic.io.links import MAX_VERTICES, Array, Column, Links, Request, within_limit
from padic.io.lists import from_list
from padic.io.matrices import from_matrix, from_matrix_market
from padic.io.table import UnclearHeader, read_table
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
    read in two ways, a ValueError names the option that settles it.

    source, target: the columns of an edge's ends, or of infector and case. A column is given by
        its name, in any letter case, or by its position from 0.
    group: the column of a membership table's groups; `source` is then that of the members.
    weight, threshold, absolute: keep the edges whose weight, or its absolute value, is at or
        above the threshold. Their vertices stay. With no threshold, only weight 0 is left out.
    nodes: the vertices that have no edge, as labels, as a mapping from labels to attributes, or
        as the total number of vertices.
    missing, keep: further words that name nobody, and words that are real labels after all.
    similar: "merge" or "keep" labels such as P1 and p1, or 7 and 007.
    header, separator, decimal, encoding, sheet: the form of the file, if it cannot be told.

    Refused are more than 1 GB unpacked (200 MB for a workbook), 10 million declared vertices,
    and groups that expand to more than 20 million pairs.

    >>> from io import StringIO
    >>> graph = read_network(StringIO("id,infector\n01,unknown\n02,01\n03,NA\n"), nodes=5)
    >>> list(graph.edges), len(graph)
    ([('01', '02')], 5)
    >>> print(graph.graph["report"].splitlines()[0])
    Read 'file' (line list). Vertices: 5. Edges: 1.
    """
    if target is not None and group is not None:
        raise ValueError("give target= for edges or group= for memberships, not both")
    for option, column in {
        "source": source,
        "target": target,
        "group": group,
        "weight": weight,
    }.items():
        if isinstance(column, bool) or not isinstance(column, str | int | None):
            raise TypeError(f"{option} must be a column's name or position, got {column!r}")
    if absolute and threshold is None:
        raise ValueError("absolute=True needs a threshold")
    if isinstance(nodes, numbers.Number):
        nodes = checks.whole("nodes", nodes, 1, MAX_VERTICES)
    elif isinstance(nodes, str | bytes) or not isinstance(nodes, Iterable | None):
        raise TypeError(f"nodes must be a list of labels or their total number, got {nodes!r}")
    request = Request(
        *(source, target, group, weight),
        threshold=None if threshold is None else checks.real("threshold", threshold),
        header=header,
        separator=separator,
        decimal=decimal and checks.one_of("decimal", decimal, (".", ",")),
        encoding=encoding,
        sheet=None if sheet is None else str(sheet),
        missing=_word_set(missing),
        keep=_word_set(keep),
        similar=similar and checks.one_of("similar", similar, ("merge", "keep")),
    )
    given = {k: sorted(x) if isinstance(x, frozenset) else x for k, x in vars(request).items()}
    given |= {"absolute": bool(absolute) or None}
    name, text = unpack(path, request)
    links = _read(name, text, request)
    del text
    graph = _build(links, nodes, absolute, request)
    size = f"Vertices: {len(graph):,}. Edges: {len(links.pairs):,}."
    remarks = [*request.notes, *request.doubts, links.sizes_only]
    report = "\n".join([f"Read {name!r} ({links.kind}). {size}", *filter(None, remarks)])
    graph.graph.update(name=name, kind=links.kind, report=report)
    given |= {"file": name, "nodes": None if nodes is None else len(graph)}
    used = {k: x for k, x in given.items() if x not in (None, []) and k not in ("notes", "doubts")}
    graph.graph["parameters"] = json.dumps(used)  # As text, which networkx's writers accept.
    if links.sizes_only:
        graph.graph["sizes_only"] = links.sizes_only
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


def _simplify(links: Links, absolute: bool, request: Request) -> None:
    """Apply the threshold, drop loops and merge repeats, of which the heaviest stays."""
    pairs, weights, n = links.pairs, links.weights, len(links.labels)
    wanted = pairs[:, 0] != pairs[:, 1]
    request.tally("Loops left out", int((~wanted).sum()))
    if weights is None and request.threshold is not None and len(pairs):
        raise ValueError(f"This {links.kind} has no weights: leave out threshold=.")
    keys: Array = pairs.min(axis=1) * n + pairs.max(axis=1)
    if weights is None:
        keys = np.sort(keys[wanted])
    else:
        strength = np.abs(weights) if absolute else weights
        if len(known := weights[~np.isnan(weights)]):
            request.notes.append(f"Weights run from {known.min():g} to {known.max():g}.")
        if request.threshold is None:
            strong, what = weights != 0, "Links of weight 0 left out"
        else:
            if unknown := np.isnan(weights[wanted]).sum():
                request.doubts.append(f"Links left out because they have no weight: {unknown:,}.")
            wanted &= ~np.isnan(weights)
            strong = strength >= request.threshold
            what = f"Links below {request.threshold:g}{' in absolute value' * absolute} left out"
        request.tally(what, int((wanted & ~strong).sum()))
        kept = np.flatnonzero(wanted & strong)
        kept = kept[np.lexsort((-strength[kept], keys[kept]))]
        keys, weights = keys[kept], weights[kept]
    fresh = np.diff(keys, prepend=-1) != 0
    request.tally("Repeated or reversed links merged", int((~fresh).sum()))
    links.pairs = np.column_stack(np.divmod(keys[fresh], max(n, 1)))
    links.weights = None if weights is None else weights[fresh]
    if weights is not None and request.threshold is None and 2 * fresh.sum() == n * (n - 1) > 12:
        request.doubts.append("Every pair has a weight, so all are joined. Set threshold=.")


def _build(links: Links, nodes: Any, absolute: bool, request: Request) -> nx.Graph:
    total = within_limit("Vertices that the file declares", links.declared, MAX_VERTICES)
    _simplify(links, absolute, request)
    graph = _graph(links)
    for name, values in links.attributes.items():
        nx.set_node_attributes(graph, values, name)
    if isinstance(nodes, int):
        if nodes < len(graph):
            raise ValueError(f"nodes={nodes} is the total, but the file names {len(graph):,}.")
        total = nodes
    elif nodes is not None:
        listed = {words.tidy(str(node)): node for node in nodes}
        listed.pop("", None)
        request.tally("Vertices of the file that nodes= does not list", len(graph.nodes - listed))
        graph.add_nodes_from(listed)
        if isinstance(nodes, Mapping):
            nx.set_node_attributes(graph, {label: nodes[node] for label, node in listed.items()})
    number = 0
    while len(graph) < total:
        number += 1
        graph.add_node(f"isolated {number}")
    request.tally("Isolated vertices added", len(graph) - len(links.labels))
    if not graph:
        raise ValueError("The file names no vertex. Export it again.")
    return graph


def _graph(links: Links) -> nx.Graph:
    """Fill networkx's two dicts a vertex at a time, in a third of `add_edges_from`'s time."""
    ends = links.pairs.ravel()
    order = np.argsort(ends, kind="stable")
    degrees = np.bincount(ends, minlength=len(links.labels)).tolist()
    neighbours = np.array(links.labels, dtype=object)[ends[order ^ 1]]
    collecting = gc.isenabled()
    gc.disable()  # Millions of new dicts would start one futile collection after another.
    try:
        if links.weights is None:
            data: list[dict[str, float]] = [{} for _ in range(len(links.pairs))]
        else:
            data = [{} if math.isnan(w) else {"weight": w} for w in links.weights.tolist()]
        halves = zip(neighbours, np.fromiter(data, object, len(data))[order // 2], strict=True)
        graph = nx.Graph()
        graph._node = {label: {} for label in links.labels}
        graph._adj = graph._node.copy()
        graph._adj.update(
            zip(links.labels, (dict(islice(halves, d)) for d in degrees), strict=True)
        )
    finally:
        if collecting:
            gc.enable()
    return graph
