"""Formats made for graphs: GraphML, GEXF, GML, Pajek and Cytoscape's SIF."""

import csv
import io
import re
import warnings
from typing import Any

import networkx as nx
import numpy as np

from padic.io import words
from padic.io.links import Links, Request, as_pairs, numbered, quoted
from padic.io.weights import numbers

GML_START = re.compile(r"(?m)^\s*graph\s*\[")
_GEXF = "http://www.gexf.net/1.2draft"


def from_markup(kind: str, text: str, request: Request) -> Links:
    """Read GraphML, GEXF or GML with networkx."""
    if "<!ENTITY" in text:
        raise ValueError(f"The {kind} file defines XML entities, which are not read. Remove them.")
    try:
        with warnings.catch_warnings(action="ignore"):  # About ports and untyped keys.
            graph = _parse(kind, text.strip())
    except Exception as error:  # networkx passes on whatever its parsers raise.
        raise ValueError(f"The {kind} file is cut off or malformed: {error}") from None
    ids = [str(node) for node in graph]
    field = "label"
    if kind == "GraphML" and all(re.fullmatch(r"n\d+", node) for node in ids):
        field = "name"  # igraph numbers its vertices, and keeps their names here.
    names = [data.get(field) for data in graph.nodes.values()]
    labels = ids if (kind, field) == ("GraphML", "label") else _prefer(names, ids, request)
    attributes: dict[str, dict[str, Any]] = {}
    for label, data in zip(labels, graph.nodes.values(), strict=True):
        for name, value in (graph.graph.get("node_default", {}) | data).items():
            attributes.setdefault(name, {})[label] = value
    place = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    pairs = as_pairs([(place[u], place[v]) for u, v, _ in edges])
    links = Links(f"{kind} file", labels, pairs, attributes=attributes)
    links.edge_kind = _edge_kind(graph.graph)
    ways = [(way, data.get("infector")) for u, v, data in edges for way in ((u, v), (v, u))]
    links.infections = as_pairs([(place[u], place[v]) for (u, v), by in ways if by == u])
    fields = sorted({name for _, _, data in edges for name in data})
    wanted = words.WEIGHTS if request.weight is None else [words.key(str(request.weight))]
    if (column := words.find(fields, wanted)) is not None:
        name = fields[column]
        default = graph.graph.get("edge_default", {}).get(name, 1 if kind == "GEXF" else "")
        cells = np.array([str(data.get(name, default)) for _, _, data in edges], dtype=object)
        try:
            links.weights = numbers(cells, np.zeros(len(cells), dtype=int), request)
            request.notes.append(f"Weights from the edge attribute {name!r}.")
        except ValueError:
            request.notes.append(f"The edge attribute {name!r} is not all numbers: left out.")
    if links.weights is None and edges and (request.weight, request.threshold) != (None, None):
        raise ValueError(
            f"Name a numeric edge attribute with weight=. There are: {quoted(fields) or 'none'}."
        )
    return links


def _edge_kind(attributes: dict[str, Any]) -> str:
    """What `export` said that the edges stand for. Format 1 said it in a sentence."""
    if sentence := str(attributes.get("sizes_only", "")):
        return "infections" if sentence.startswith("A line list") else "groups"
    return str(attributes.get("edge_kind", "contacts"))


def _parse(kind: str, text: str) -> Any:
    if kind == "GML":  # Files repeat an edge without saying that they may.
        return nx.parse_gml(GML_START.sub("graph [ multigraph 1 ", text, count=1), label=None)
    if kind == "GEXF":  # Writers disagree on the namespace, and may mix directions.
        text = re.sub(r"https?://(www\.)?gexf\.net/1\.\d(draft)?", _GEXF, text)
        text = re.sub(r'(<edge\s[^>]*?)\btype="\w+"', r"\1", text)
        return nx.read_gexf(io.StringIO(text))
    text = re.sub(r'(<edge\s[^>]*?)\bdirected="\w+"', r"\1", text)
    text = text.replace("<graphml>", '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    graphs = list(nx.GraphMLReader()(string=text))
    if len(graphs) != 1:
        raise ValueError(f"it holds {len(graphs)} graphs, where one is needed")
    return graphs[0]


def _prefer(names: list[Any], ids: list[str], request: Request) -> list[str]:
    """Return the vertices' names if they tell all vertices apart, and else their ids."""
    texts = [str(name) for name in names if name not in (None, "")]
    if len(set(texts)) == len(ids):
        return texts
    if texts:
        request.notes.append("Some vertices share a label or lack one, so all go by their ids.")
    return ids


def from_pajek(text: str, request: Request) -> Links:
    """Read a Pajek network. networkx would merge namesakes, and take a heading for an edge."""
    ids: list[str] = []
    names: dict[int, str] = {}
    pairs: list[tuple[int, int]] = []
    weights: list[float] = []
    section, row = "", 0

    def vertex(field: str) -> int:
        if not 1 <= int(field) <= len(ids):
            raise ValueError(f"vertex {field} is not among the {len(ids):,} declared")
        return int(field) - 1

    for number, line in enumerate(text.split("\n"), start=1):
        fields = [field.strip('"') for field in re.findall(r'"[^"]*"|\S+', line)]
        if not fields or fields[0].startswith("%"):
            continue
        try:
            if fields[0].startswith("*"):
                section, row = fields[0].lower(), 0
                if section in ("*partition", "*vector", "*permutation", "*cluster"):
                    break
                if section == "*vertices":
                    if ids:
                        raise ValueError("a second network starts; keep one in the file")
                    ids = numbered(int(fields[1]))
            elif section == "*vertices":
                names[vertex(fields[0])] = fields[min(1, len(fields) - 1)]
            elif section in ("*edges", "*arcs"):
                pairs.append((vertex(fields[0]), vertex(fields[1])))
                weighted = len(fields) > 2 and not fields[2].isalpha()
                weights.append(float(fields[2].replace(",", ".")) if weighted else 1.0)
            elif section in ("*edgeslist", "*arcslist"):
                pairs += [(vertex(fields[0]), vertex(field)) for field in fields[1:]]
                weights += [1.0] * (len(fields) - 1)
            elif section == "*matrix" and len(fields) == len(ids) > row:
                cells = {i: value for i, value in enumerate(map(float, fields)) if value}
                pairs += [(row, i) for i in cells]
                weights += cells.values()
                row += 1
            else:
                raise ValueError(f"it does not fit the section {section}")
        except (ValueError, IndexError) as error:
            reason = "it stops short" if isinstance(error, IndexError) else error
            raise ValueError(f"Cannot read line {number} of the Pajek file: {reason}") from None
    if section in ("*vertices", "*network") or (section == "*matrix" and row < len(ids)):
        raise ValueError("The Pajek file is cut off before the end of its edges. Copy it again.")
    labels = _prefer([names.get(i, label) for i, label in enumerate(ids)], ids, request)
    attributes = {"label": {labels[i]: name for i, name in names.items()}}
    return Links("Pajek file", labels, as_pairs(pairs), np.array(weights), attributes)


def from_sif(text: str, request: Request) -> Links:
    """Read lines of a source, a kind of interaction and any number of targets."""
    place: dict[str, int] = {}
    pairs = []
    # Cytoscape splits at tabs if there are any. A spreadsheet may have put commas instead.
    first = text.lstrip().split("\n", 1)[0]
    marks = [mark for mark in ",;" if first.count(mark) > 1 and mark not in first.split()[1:2]]
    spaced = len(first.split()) > 2 and not re.search("[,;] ", first)
    separator = request.separator or ("\t" if "\t" in text else " " if spaced else [*marks, " "][0])
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in rows:
        fields = [field for field in map(words.tidy, row) if field]
        if not fields or fields[0] == "#" or fields[0].startswith("# "):
            continue
        if not place and len(fields) == 3 and "interaction" in words.key(fields[1]):
            if words.roles(fields):
                continue
        if len(fields) == 2:
            raise ValueError(
                f"Line {rows.line_num} has two fields, but SIF needs a source, a kind and a "
                "target. The file is cut off, or an edge list that should end in .txt."
            )
        ends = [place.setdefault(label, len(place)) for label in fields[:1] + fields[2:]]
        pairs += [(ends[0], end) for end in ends[1:]]
    return Links("SIF file", list(place), as_pairs(pairs))
