"""The files that the form offers. They hold only what the analysis used, unless the user asks."""

import base64
import io
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

import ipywidgets
import networkx as nx
import pandas as pd

from padic.answer import Answer
from padic.inquiry import OF_LINKS, Inquiry
from padic.io import to_bytes
from padic.network import RESERVED
from padic.plots import report
from padic.plots.explanations import glossary
from padic.shown import as_html
from padic.widgets.controls import button, html

AT_ONCE = 20_000  # Vertices and edges. A larger network's file takes seconds, so it waits.
LISTS_MEMBERS = "It lists every member by name or id"


class Download(NamedTuple):
    """A file, and what it tells of the people in the data. Without content, why there is none."""

    name: str
    title: str
    content: bytes | None
    note: str
    columns: pd.DataFrame | None = None


class Downloads(ipywidgets.VBox):  # type: ignore[misc]
    """A link for each file of an answer, and a tick box for the columns that were not used."""

    def __init__(self, inquiry: Inquiry, answer: Answer, parts: list[report.Part]) -> None:
        self.inquiry, self.tables = inquiry, list(_tables(inquiry, answer))
        graph = inquiry.graph
        is_large = graph and len(graph) + graph.size() > AT_ONCE
        self.network = [_network(inquiry, everything=False)] if graph and not is_large else []
        columns = {x.name: x.columns for x in self.tables + self.network if x.columns is not None}
        page = report.report(inquiry, answer, parts, columns).encode()
        note = "It holds no row of your files, and names a member only if the reading was in doubt."
        self.report = Download("report.html", "the report", page, note)
        self.links = html()
        self.everything = ipywidgets.Checkbox(
            description="Put the other columns of my files into the network too",
            indent=False,
            layout={"width": "auto", "display": None if inquiry.graph else "none"},
        )
        self.everything.observe(lambda _: self._show(), names="value")
        self.prepare = button("Prepare the network (graphml) for download", self._prepare)
        self._show()
        super().__init__([self.links, self.prepare, self.everything])

    def _prepare(self) -> None:
        if not self.network:
            self.network = [_network(self.inquiry, everything=False)]
        self._show()

    def _show(self) -> None:
        network = [_network(self.inquiry, True)] if self.everything.value else self.network
        files = [self.report, *self.tables, *network]
        self.prepare.layout.display = None if self.inquiry.graph and not network else "none"
        self.links.value = "<h3>Downloads</h3>" + "".join(map(_link, files))


def _tables(inquiry: Inquiry, answer: Answer) -> Iterator[Download]:
    note = "It names a member only if you answered a question about that name."
    yield _table("verdict", answer.to_frame(), note, inquiry)
    if answer.result.groups:
        note = f"{LISTS_MEMBERS}, with the groups that were found or tested."
        yield _table("groups", answer.result.groups, note, inquiry)
    if answer.clusters:
        note = f"{LISTS_MEMBERS}, with their clusters and only the columns that were used."
        if answer.clusters.cuts:
            note += " Add it next time, and the clusters keep their numbers."
        yield _table("clusters", answer.clusters, note, inquiry)


def _table(name: str, result: Any, note: str, inquiry: Inquiry) -> Download:
    content = to_bytes(result, ".csv")
    columns = pd.read_csv(io.BytesIO(content), nrows=0).columns
    if name == "verdict":
        explained = glossary(columns, (), inquiry.seen.reading)
    else:
        # The members' own columns come last, before those that every export has.
        end = len(columns) - len(RESERVED) + 1
        explained = glossary(
            columns, columns[end - len(_own_columns(inquiry.used_graph)) : end], ()
        )
    return Download(f"{name}.csv", f"the {name} (csv)", content, note, explained)


def _own_columns(graph: nx.Graph) -> list[str]:
    return list(dict.fromkeys(str(name) for own in graph.nodes.values() for name in own))


def _network(inquiry: Inquiry, everything: bool) -> Download:
    name, title = "network.graphml", "the network (graphml)"
    if everything:
        graph, columns = inquiry.graph, "all that your files say of them"
    else:
        graph, columns = inquiry.used_graph, "only the columns that were used"
    try:
        content = to_bytes(graph, ".graphml")
    except ValueError as error:
        return Download(name, title, None, f"The network cannot be downloaded: {error}.")
    assert graph is not None
    of_links = list(dict.fromkeys(str(x) for *_, own in graph.edges(data=True) for x in own))
    own = [x for x in [*_own_columns(graph), *of_links] if x not in OF_LINKS]
    explained = glossary(dict.fromkeys(["component", *own, *of_links]), own, ())
    return Download(
        name, title, content, f"{LISTS_MEMBERS}, with their links and {columns}.", explained
    )


def _link(file: Download) -> str:
    if file.content is None:
        return f"<p>{escape(file.note)}</p>"
    address = f"data:application/octet-stream;base64,{base64.b64encode(file.content).decode()}"
    link = (
        f'<a class="jupyter-button" style="padding:0 1em" download="{file.name}" '
        f'href="{address}">Download {file.title}</a>&ensp;{escape(file.note)}'
    )
    if file.columns is not None:
        link += report.folded("Its columns", as_html([file.columns]))
    return f'<div style="margin-bottom:.8em">{link}</div>'
