"""Formats made for graphs: GraphML, GEXF, GML, Pajek, SIF and Matrix Market.

networkx's readers are not used: they skip nested graphs, merge namesakes, read GML's 1e-05 as 1,
and refuse markup that has no bearing on the edges. Each reader here raises a plain ValueError
with the fault, which `read_format` words.
"""

import html
import io
import re
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from padic.io.matrices import dense
from padic.io.reading import Links, Reading, UnclearFile, numbered, question, quoted
from padic.io.table import COMMENT, split
from padic.io.weights import weights_of
from padic.io.words import reads_as, standard_roles, tidy

type Data = dict[str, Any]
type Nodes = list[tuple[Any, Data]]
type Edges = list[tuple[Any, Any, Data]]

_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_TYPES: Data = {"int": int, "integer": int, "long": int, "float": float, "double": float}
_TYPES["boolean"] = lambda text: _TRUTH[text.strip().lower()]


def read_format(name: str, text: str, reading: Reading) -> Links:
    """Read a format by its name in `words.toml`."""
    read = {"GraphML": _xml, "GEXF": _xml, "GML": _gml, "Pajek": _pajek, "SIF": _sif}
    try:
        return read.get(name, _matrix_market)(text, reading)._replace(kind=f"{name} file")
    except UnclearFile:
        raise
    except (ValueError, OverflowError, ElementTree.ParseError) as error:
        raise question("malformed", format=name, error=error) from None


def _links(nodes: Nodes, edges: Edges, name: str, reading: Reading, is_cut: bool = False) -> Links:
    """Vertices go by their attribute `name` if that tells them all apart, and else by their ids.

    In a graph that `is_cut` already, every edge is a link, whatever its number.
    """
    labels = {node: str(data.get(name, "")) for node, data in nodes}
    if None in labels or len(labels) < len(nodes):
        raise ValueError("a vertex has no id, or that of another")
    if strangers := {end for edge in edges for end in edge[:2]} - labels.keys():
        raise ValueError(f"it has edges to vertices that it does not list: {quoted(strangers)}")
    if len(set(labels.values()) - {""}) < len(nodes):
        reading.tally("Labels set aside, as some repeat or lack", sum(map(bool, labels.values())))
        labels = {node: str(node) for node in labels}
    place = {node: i for i, node in enumerate(labels)}
    pairs = np.array([(place[u], place[v]) for u, v, _ in edges], int).reshape(-1, 2)
    vertex_data, edge_data = {labels[v]: data for v, data in nodes}, [data for *_, data in edges]
    weights = None
    if edges and (reading.needs_weights or not is_cut):
        table = pd.DataFrame(edge_data, dtype=object)
        table = table.astype(str).where(table.notna(), "")
        table[[-1, -2]] = pairs
        weights = weights_of(table, [-1, -2], reading)
    return Links("", list(vertex_data), pairs, weights, vertex_data, edge_data)


def _typed(text: str, kind: str | None) -> Any:
    """Return a value as its declared type, or as text if that type is unknown or does not fit."""
    with suppress(KeyError, ValueError):
        return _TYPES[kind or ""](text)
    return text


def _xml(text: str, reading: Reading) -> Links:
    """Read GraphML or GEXF in any namespace, with the graphs that are nested in its nodes."""
    if "<!ENTITY" in text:
        raise ValueError("it defines XML entities, which are not read")
    root = ElementTree.fromstring(text.strip())
    graphs, gexf = root.findall("{*}graph"), root.tag.endswith("gexf")
    if len(graphs) != 1 or root.findall(".//{*}hyperedge"):
        raise ValueError(f"it has {len(graphs)} graphs or some hyperedges, not one plain graph")
    keys = [(key.get("for", "all"), key) for key in root.findall("{*}key")]
    keys += [
        (one.get("class", ""), key) for one in root.iterfind(".//{*}attributes") for key in one
    ]

    def data(element: Any, scope: str) -> Data:
        texts = {x.get("key"): x.text or "" for x in element.findall("{*}data") if not len(x)}
        texts |= {x.get("for"): x.get("value") for x in element.findall("{*}attvalues/*")}
        found = {"weight": "1"} if gexf and scope == "edge" else {}
        for key in (key for owner, key in keys if owner in (scope, "all")):
            if (value := texts.get(key.get("id"), key.findtext("{*}default"))) is not None:
                name = key.get("attr.name") or key.get("title") or key.get("id", "")
                found[name] = _typed(value, key.get("attr.type") or key.get("type"))
        return found | {k: x for k, x in element.items() if k in ("label", "weight")}

    nodes = [(x.get("id"), data(x, "node")) for x in root.iterfind(".//{*}node")]
    edges = [
        (x.get("source"), x.get("target"), data(x, "edge")) for x in root.iterfind(".//{*}edge")
    ]
    # igraph and Cytoscape number their vertices, and keep what users call them as "name".
    is_named = all(
        re.fullmatch(r"n\d+", node or "") or _has_own_id(own, node) for node, own in nodes
    )
    about = data(graphs[0], "graph")
    if sentence := about.get("sizes_only"):  # How format 1 says what the edges stand for.
        about["edge_kind"] = "infections" if sentence.startswith("A line list") else "groups"
    if '"max_distance":' in str(about.get("parameters")) and about.get("edge_kind") == "contacts":
        if '"edge_kind":' not in about["parameters"]:  # Format 2 calls distances contacts.
            about["edge_kind"] = "distances"
    if "padic_version" in about and not reading.of_distance:  # An export opens with no question.
        reading.repeats = reading.repeats or "max"
    name = "label" if gexf else "name" if is_named else ""
    links = _links(nodes, edges, name, reading, is_cut=about.get("edge_kind") == "distances")
    return links._replace(graph_data=about)


def _has_own_id(attributes: Data, node: str | None) -> bool:
    return str(attributes.get("SUID")) == node


def _gml(text: str, reading: Reading) -> Links:
    """Read keys, each followed by a number, a quoted text or a list in brackets."""
    tokens = (x for x in re.findall(r'"[^"]*"|[\[\]]|#.*|[^\s\[\]]+', text) if x[0] != "#")
    stack: list[tuple[str, Data]] = [("", {})]
    found: dict[str, list[Data]] = {"graph": [], "node": [], "edge": []}
    for key in tokens:
        if key == "]" and len(stack) > 1:
            kind, data = stack.pop()
            found.get(kind if "graph" in (kind, stack[-1][0]) else "", []).append(data)
        elif (value := next(tokens, "]")) == "[":
            stack.append((key, {}))
        elif value == "]" or key[0] in '["':
            raise ValueError(f"it breaks off at {quoted([key])}")
        else:
            number = _typed(value, "int" if value.lstrip("+-").isdigit() else "float")
            stack[-1][1][key] = html.unescape(value[1:-1]) if value[0] == '"' else number
    if len(stack) > 1 or len(found["graph"]) != 1:
        raise ValueError("a bracket is still open at its end, or it has several graphs")
    nodes = [(data.pop("id", None), data) for data in found["node"]]
    edges = [(data.pop("source", None), data.pop("target", None), data) for data in found["edge"]]
    return _links(nodes, edges, "label" if any("label" in x for _, x in nodes) else "name", reading)


def _pajek(text: str, reading: Reading) -> Links:
    """Read a network of one mode or two. What stands before its vertices is a title."""
    nodes: dict[int, Data] = {}
    edges: Edges = []
    section, row, first_mode = "", 0, 0
    for number, line in enumerate(text.split("\n"), start=1):
        first, *rest = _pajek_fields(line) or ["%"]
        if first.lower() in ("*partition", "*vector", "*permutation", "*cluster"):
            break
        if first.lower() == "*vertices" and not nodes:
            count, first_mode, *_ = [*map(int, rest[:2]), 0, 0]
            nodes, section = {int(x): {"label": x} for x in numbered(count)}, "*vertices"
        elif first.startswith("%") or not nodes:
            continue
        elif first.startswith("*") and first.lower() != "*vertices":
            section, row = first.lower(), 0
        elif section == "*vertices" and int(first) in nodes:
            nodes[int(first)] = {"label": [*rest, first][0]}
        elif section in ("*edges", "*arcs") and rest:
            weight = rest[1] if len(rest) > 1 and reads_as(rest[1], "number") else 1
            edges.append((int(first), int(rest[0]), {"weight": weight}))
        elif section in ("*edgeslist", "*arcslist"):
            edges += [(int(first), int(end), {"weight": 1}) for end in rest]
        elif section == "*matrix" and len(rest) + 1 == len(nodes) - first_mode:
            row, cells = row + 1, enumerate([first, *rest], first_mode + 1)
            edges += [(row, i, {"weight": cell}) for i, cell in cells if cell.strip("0.")]
        else:
            raise ValueError(f"line {number} stops short, or does not fit the section {section}")
    if section == "*vertices" or (section == "*matrix" and row < (first_mode or len(nodes))):
        raise ValueError("it ends before its edges do")
    return _links(list(nodes.items()), edges, "label", reading)


def _pajek_fields(line: str) -> list[str]:
    """Pajek escapes nothing, but networkx puts a backslash before each quote and backslash."""
    fields = re.findall(r'"((?:[^"\\]|\\["\\])*)"(?!\S)|"(.*?)"(?!\S)|(\S+)', line)
    return [re.sub(r"\\(.)", r"\1", escaped) or quote or bare for escaped, quote, bare in fields]


def _sif(text: str, reading: Reading) -> Links:
    """Read lines of a source, a kind of interaction and any number of targets."""
    nodes: dict[str, Data] = {}
    edges: Edges = []
    resaved = re.match(r"\s*[^\s,;]+([,;])[^\s,;]+\1", text)  # By a spreadsheet program.
    usual = resaved[1] if resaved else " "
    separator = reading.separator or ("\t" if "\t" in text else usual)
    for number, line in enumerate(COMMENT.sub("", text).split("\n"), start=1):
        fields = [field for field in map(tidy, split(line, separator)) if field]
        if len(fields) == 2:
            raise ValueError(f"line {number} lacks a source, a kind or a target")
        if nodes or not standard_roles(fields):
            nodes.update((label, {}) for label in fields[:1] + fields[2:])
            edges += [(fields[0], end, {"interaction": fields[1]}) for end in fields[2:]]
    return _links(list(nodes.items()), edges, "", reading)


def _matrix_market(text: str, reading: Reading) -> Links:
    """Read a square matrix. A stored zero is no link, unless it is a distance."""
    import scipy.io

    banner, _, body = text.strip().replace(",", ".").partition("\n")  # scipy would read 0,5 as 0.
    data = f"{re.sub('(?i)%+matrixmarket', '%%MatrixMarket', banner)}\n{body}\n".encode()
    rows, columns, entries, _, field, _ = scipy.io.mminfo(io.BytesIO(data))
    labels = numbered(rows)
    if rows != columns or field == "complex" or entries > 2 * len(data):
        raise ValueError(f"it is no whole square matrix of real numbers ({rows} by {columns})")
    # scipy reads a number only as far as it suits the declared type.
    odd = r"\.\d*[1-9]|[^-+.\d\s]" if field == "integer" else r"[^-+.\d\seEnNaAiIfF]"
    if line := re.search(rf"(?m)^(?!%).*?({odd}).*", body):
        raise ValueError(f"it declares {field} numbers, but has the line {quoted([line[0]])}")
    matrix = scipy.io.mmread(io.BytesIO(data), spmatrix=False)
    if not hasattr(matrix, "row"):
        return dense(labels, matrix.astype(float), reading)
    is_plain = field == "pattern" or reading.weight is False
    if is_plain and reading.has_cut:
        raise question("weight", columns=[])
    pairs = np.column_stack([matrix.row, matrix.col]).astype(int)[:entries]  # Their mirrors follow.
    if is_plain:
        return Links("", labels, pairs[matrix.data[:entries] != 0])
    return Links("", labels, pairs, matrix.data[:entries].astype(float))
