"""Results to files that say how they were made, and are either whole or absent."""

import csv
import io
import json
import os
import re
import secrets
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd

from padic.adjacency import components, edge_list
from padic.groups.clusters import Clusters
from padic.groups.found import Groups
from padic.modular import Tree
from padic.modular.decomposition import as_tree
from padic.network import Network, beside
from padic.newick import check_writable, label_texts

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OF_GRAPHS = (".graphml", ".nwk", ".newick", ".tre")
_FLOAT_BITS, _LONG_BITS = 53, 63  # An integer of so many bits is exact in GraphML's types.


def export(result: Any, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
    """Write a result in the format that the path's ending names.

    Each file records the seed, the parameters and the package's version: as the last columns, as
    the graph's attributes, or in a percent-encoded comment. A table has the parameters in its first
    row only. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    Parameters
    ----------
    result : graph, DataFrame, or any result of this package
        What to write.
    path : str or path
        Its ending is one of these.

        - `.csv`: a result's table, or a graph's vertices. An assessment has a row for each
          explanation, with the verdict, its p-value, the file's name and how it was read.
        - `.graphml`: a graph, with each vertex's `component` (0 is the largest); or the graph of a
          tree, of found groups or of clusters. Every attribute is kept, and one of mixed types
          becomes text.
        - `.nwk`: the tree of found groups or clusters, or a graph's modules, in Newick form.
    overwrite : bool
        Whether to replace a file that exists.

    Returns
    -------
    pathlib.Path
        The path that was written.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     export(nx.path_graph("abc"), f"{folder}/tree.nwk").read_text().split("[")[0]
    '((a,c)parallel,b)series'
    """
    path = Path(path).expanduser()
    exists = FileExistsError(f"{path} exists; choose another name, or say overwrite=True")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent}; make it first")
    content, final = to_bytes(result, path.suffix), path.resolve()
    draft = final.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if final.exists():
                shutil.copymode(final, draft)  # A private file stays private.
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        final.touch(exist_ok=overwrite)  # Claims the name, which a rename would simply take.
        os.replace(draft, final)
    except FileExistsError:
        raise exists from None
    finally:
        draft.unlink(missing_ok=True)
    return path


def to_bytes(result: Any, ending: str) -> bytes:
    """Return what `export` would write to a file with this ending."""
    ending, is_network = ending.lower(), isinstance(result, nx.Graph | Tree | Groups | Clusters)
    if not is_network and not isinstance(result, pd.DataFrame) and "parameters" not in dir(result):
        raise TypeError(f"need a graph, a table or a result, got {type(result).__name__}")
    if ending != ".csv" and not (is_network and ending in _OF_GRAPHS):
        raise ValueError("the name must end in .csv or, for a graph or tree, in .graphml or .nwk")
    record = _record(result)
    if not is_network:
        return _csv(result, record)
    if isinstance(result, Groups | Clusters):
        label_texts(result.network.labels)
    else:
        label_texts(result.labels if isinstance(result, Tree) else list(result))
    if ending == ".csv" and not isinstance(result, nx.Graph):
        return _csv(result, record)
    if ending not in (".csv", ".graphml"):
        tree = as_tree(result) if isinstance(result, nx.Graph) else result
        remark = " ".join(f"{name}={quote(value, '')}" for name, value in record.items())
        return f"{tree.to_newick()[:-1]}[{remark}];\n".encode()
    graph, vertices = _graph_and_vertices(result)
    return _csv(vertices, record) if ending == ".csv" else _graphml(graph, vertices, record)


def _graph_and_vertices(result: Any) -> tuple[nx.Graph, pd.DataFrame]:
    if isinstance(result, Groups | Clusters):
        network = result.network
        graph = network.graph()
        graph.graph.update(edge_kind=network.edge_kind, padic_reading=json.dumps(network.reading))
        return graph, result.to_frame().astype(object)
    graph = _graph_of(result) if isinstance(result, Tree) else result
    labels, pairs = edge_list(graph)
    clusters = components(pairs, len(labels))
    ranks = np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))
    found = pd.DataFrame({"component": ranks[clusters]})
    if isinstance(result, Tree):
        found = found.join(result.membership().reset_index(drop=True))
    return graph, beside(found.astype(object), labels, list(graph.nodes.values()))


def _record(result: Any) -> dict[str, str]:
    if isinstance(result, nx.Graph | pd.DataFrame):
        about = result.graph if isinstance(result, nx.Graph) else result.attrs
        seed, parameters = about.get("seed"), about.get("parameters", {})
    else:
        source = result.model if isinstance(result, Tree) else result
        seed, parameters = result.seed, getattr(source, "parameters", {})
    text = parameters if isinstance(parameters, str) else json.dumps(parameters)
    return dict(seed=str(seed).lower(), parameters=text, padic_version=version("padic-networks"))


def _graph_of(tree: Tree) -> nx.Graph:
    """The tree's own vertices and edges, with the attributes that its source has for them."""
    graph: nx.Graph = tree.graph()
    if tree.source is not None:
        source = Network.of(tree.source).graph()
        nx.set_node_attributes(graph, dict(source.nodes))
        nx.set_edge_attributes(graph, dict(source.edges))
    return graph


def _csv(result: Any, record: dict[str, str]) -> bytes:
    frame = result if isinstance(result, pd.DataFrame) else result.to_frame()
    if frame.index.name and frame.index.dtype == object:  # A reset would round ints beside floats.
        frame = pd.concat([frame.index.to_series(), frame], axis=1)
    elif any(frame.index.names):
        frame = frame.reset_index()
    writer = csv.writer(out := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)  # Also guards a ";".
    writer.writerow(map(_inert, [*frame.columns, *record]))
    for row in frame.astype(object).where(frame.notna(), "").to_numpy():
        writer.writerow(map(_inert, [*row, *record.values()]))
        record = record | {"parameters": ""}
    check_writable(out.getvalue())
    return out.getvalue().encode("utf-8-sig")  # The mark tells Excel the encoding.


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and re.match(r"'*\s*[-=+@]|[\t\r]", cell):
        return cell if re.fullmatch(r"-\d+(\.\d+)?", cell) else f"'{cell}"
    return cell


def _graphml(source: nx.Graph, vertices: pd.DataFrame, record: dict[str, str]) -> bytes:
    graph = nx.MultiGraph() if source.is_multigraph() else nx.Graph()
    about = {name: x for name, x in source.graph.items() if "_default" not in name}
    [graph.graph], labels = _typed([about | record]), map(str, vertices.index)
    graph.add_nodes_from(zip(labels, _typed(vertices.to_dict("records")), strict=True))
    edges = zip(source.edges(), _typed([data for *_, data in source.edges.data()]), strict=True)
    graph.add_edges_from((str(u), str(v), data) for (u, v), data in edges)
    nx.write_graphml_xml(graph, out := io.BytesIO(), infer_numeric_types=True)
    text = out.getvalue().decode()  # What UTF-8 cannot hold, the writer has spelt as a number.
    check_writable("".join(chr(int(code)) for code in re.findall(r"&#(\d+);", text)))
    if found := _NOT_XML.search(text):
        raise ValueError(f"GraphML cannot hold the character {found[0]!r} in a label; remove it")
    return out.getvalue()


def _typed(rows: list[dict[Any, Any]]) -> list[dict[str, Any]]:
    """Give each attribute one of GraphML's types that holds all its values, or else text."""
    typed: list[dict[str, Any]] = [{} for _ in rows]
    for name, column in pd.DataFrame(rows, dtype=object).items():
        values = [x.item() if isinstance(x, np.generic) else x for x in column.dropna()]
        kinds = set(map(type, values))
        bits = _FLOAT_BITS if float in kinds else _LONG_BITS
        exact = all(abs(x) < 2**bits for x in values if type(x) is int)
        fits = kinds == {bool} or (kinds <= {int, float} and exact)
        for i, value in zip(column.dropna().index, values, strict=True):
            typed[i][str(name)] = value if fits else str(value)
    return typed
