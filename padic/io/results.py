"""Results to files that say how they were made, and are either whole or absent."""

import csv
import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from padic.groups.found import Groups
from padic.inference.assess import Assessment
from padic.modular import Tree
from padic.modular.decomposition import as_tree

_NEWICK = (".nwk", ".newick", ".tre")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def export(result: Any, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
    """Write a result in the format that the path's ending names, and return the path.

    - `.csv`: the table of a fit, a comparison or a tree; for an assessment, its tests; for a graph,
      its vertices.
    - `.graphml`: a graph, or a tree's graph, with each vertex's `component` (0 is the largest) and
      `module` (the node just above it in the tree).
    - `.nwk`: a tree, or a graph's tree, in Newick form.

    Found groups take all three: their table, their graph with each vertex's groups, and their tree.

    Each records the seed, the parameters and the package's version: as the last columns, as the
    graph's attributes, or in a comment. In a CSV file, text that a spreadsheet would run as a
    formula gets an apostrophe in front. A file that exists is kept, unless `overwrite` is set.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     export(nx.path_graph("abc"), f"{folder}/tree.nwk").read_text().split("[")[0]
    '((a,c)parallel,b)series'
    """
    path = Path(path).expanduser()
    exists = FileExistsError(f"{path} exists; choose another name, or say overwrite=True")
    if not overwrite and os.path.lexists(path):
        raise exists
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
        if not overwrite:
            try:
                os.link(draft, final)  # Unlike a rename, this fails if a file has come since.
                return path
            except OSError:  # Some drives have no links.
                if final.exists():
                    raise exists from None
        os.replace(draft, final)
    finally:
        draft.unlink(missing_ok=True)
    return path


def to_bytes(result: Any, ending: str) -> bytes:
    """Return what `export` would write to a file with this ending.

    >>> to_bytes(nx.path_graph("ab"), ".csv").decode("utf-8-sig").splitlines()[1][:27]
    '"a",0,0,"series","none","{}'
    """
    ending = ending.lower()
    if ending not in (".csv", ".graphml", *_NEWICK):
        raise ValueError(f"the name must end in .csv, .graphml or .nwk, not {ending!r}")
    if not isinstance(result, nx.Graph | Tree | Groups):
        if not all(name in dir(result) for name in ("to_frame", "seed", "parameters")):
            kind = type(result).__name__
            raise TypeError(f"need a graph, a tree, a fit or an assessment, got {kind}")
        if ending != ".csv":
            raise ValueError(
                "only a graph, a tree or found groups have that format; end this name in .csv"
            )
    record = _record(result)
    if ending == ".csv":
        return _csv(result, record)
    if ending == ".graphml":
        return _graphml(_with_groups(result) if isinstance(result, Groups) else result, record)
    tree = result if isinstance(result, Groups) else as_tree(result)
    # Percent signs, since a Newick comment ends at the first bracket and may not hold quotes.
    remark = " ".join(f"{name}={value}" for name, value in record.items()).replace('"', "")
    remark = re.sub(r"[\[\]';%]", lambda mark: f"%{ord(mark[0]):02X}", remark)
    return f"{tree.to_newick()[:-1]}[{remark}];\n".encode()


def _with_groups(groups: Groups) -> nx.Graph:
    """The graph in which the groups were found, with their table as attributes of its vertices."""
    graph, frame = groups.network.graph(groups.network.ends), groups.to_frame()
    names = _own_names(graph.nodes.values(), set(frame))
    for data in graph.nodes.values():
        data.update({names[name]: data.pop(name) for name in list(data)})
    for name, column in frame.astype(object).items():
        nx.set_node_attributes(graph, column.dropna().to_dict(), name)
    return graph


def _record(result: Any) -> dict[str, str]:
    if isinstance(result, nx.Graph):
        seed, parameters = result.graph.get("seed"), result.graph.get("parameters", {})
    elif isinstance(result, Tree):
        seed, parameters = result.seed, result.model.parameters if result.model else {}
    else:
        seed, parameters = result.seed, result.parameters
    return {
        "seed": "none" if seed is None else str(seed),
        "parameters": parameters if isinstance(parameters, str) else json.dumps(parameters),
        "padic_version": version("padic-networks"),
    }


def _annotated(result: Any) -> dict[Any, dict[str, Any]]:
    """Return each vertex's own attributes, with its component and module."""
    tree = as_tree(result)
    parts = tree.root.children if tree.root.kind == "parallel" else [tree.root]
    parts = sorted(parts, key=lambda part: -part.size)
    component = {v: number for number, part in enumerate(parts) for v in part.vertices}
    kinds = [node.kind for node in tree.nodes()]
    own = {} if result is tree else dict(result.nodes(data=True))
    found = {
        v: {"component": component[v], "module": module, "module_kind": kinds[module]}
        for v, module in tree.modules().items()
    }
    taken = {"vertex", "component", "module", "module_kind", "seed", "parameters", "padic_version"}
    names = _own_names(own.values(), taken)
    return {v: found[v] | {names[k]: x for k, x in own.get(v, {}).items()} for v in found}


def _own_names(attributes: Iterable[dict[Any, Any]], taken: set[str]) -> dict[Any, str]:
    """Name the user's columns. One whose name is `taken` stays, renamed."""
    names = {name: str(name) for data in attributes for name in data}
    for name in taken.intersection(names):
        while names[name] in names:
            names[name] = f"own_{names[name]}"
    return names


def _csv(result: Any, record: dict[str, str]) -> bytes:
    import pandas as pd

    if isinstance(result, nx.Graph):
        rows = [{"vertex": v} | data for v, data in _annotated(result).items()]
        frame = pd.DataFrame(rows, dtype=object)
    elif isinstance(result, Assessment):
        tests = [(*test, test.ruled_out) for test in result.tests] or [("none", 1.0, False)]
        frame = pd.DataFrame(tests, columns=["explanation", "its p-value", "ruled out"])
        frame = frame.assign(outcome=result.outcome, finding=result.finding)
    else:
        frame = result.to_frame()
        frame = frame.reset_index() if any(frame.index.names) else frame
    frame = frame.astype(object).where(frame.notna(), "")
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # Also guards against a ; in a label.
    writer.writerow(map(_inert, [*frame.columns, *record]))
    writer.writerows(map(_inert, [*row, *record.values()]) for row in frame.to_numpy())
    return out.getvalue().encode("utf-8-sig")  # The mark tells Excel the encoding.


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and re.match(r"\s*[-=+@]|[\t\r]", cell):
        return cell if re.fullmatch(r"-\d+(\.\d+)?", cell) else f"'{cell}"
    return cell


def _graphml(result: Any, record: dict[str, str]) -> bytes:
    def plain(data: dict[Any, Any]) -> dict[str, Any]:
        """GraphML holds only numbers and text."""
        values = {k: x.item() if isinstance(x, np.generic) else x for k, x in data.items()}
        return {
            str(k): x if isinstance(x, int | float) else str(x)
            for k, x in values.items()
            if x is not None
        }

    source = result.graph() if isinstance(result, Tree) else result
    graph = nx.Graph()
    graph.graph.update(
        plain({k: x for k, x in source.graph.items() if "_default" not in k} | record)
    )
    graph.add_nodes_from((str(v), plain(data)) for v, data in _annotated(result).items())
    if len(graph) < len(source):
        raise ValueError("two vertices have the same label as text, such as 1 and '1'; rename one")
    graph.add_edges_from((str(u), str(v), plain(data)) for u, v, data in source.edges(data=True))
    nx.write_graphml_xml(graph, out := io.BytesIO(), infer_numeric_types=True)
    if found := _NOT_XML.search(out.getvalue().decode()):
        raise ValueError(f"GraphML cannot hold the character {found[0]!r} in a label; remove it")
    return out.getvalue()
