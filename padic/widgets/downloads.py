"""The files that the form offers. They hold only what the analysis used, unless the user asks."""

import base64
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import ipywidgets

from padic.inquiry import Answer, Inquiry
from padic.io import to_bytes
from padic.plots import report


class Download(NamedTuple):
    """A file, and what it tells of the people in the data. Without content, why there is none."""

    name: str
    title: str
    content: bytes | None
    note: str


class Downloads(ipywidgets.VBox):  # type: ignore[misc]
    """A link for each file of an answer, and a tick box for the columns that were not used."""

    def __init__(self, inquiry: Inquiry, answer: Answer, shown: str) -> None:
        self.inquiry, self.results = inquiry, list(_results(inquiry, answer, shown))
        self.links = ipywidgets.HTML()
        self.everything = ipywidgets.Checkbox(
            description="Put the other columns of my files into the network too",
            indent=False,
            layout={"width": "auto", "display": None if inquiry.graph else "none"},
        )
        self.everything.observe(lambda _: self._show(), names="value")
        self._show()
        super().__init__([self.links, self.everything])

    def _show(self) -> None:
        files = list(self.results)
        if self.inquiry.graph:
            files.append(_network(self.inquiry, self.everything.value))
        self.links.value = "".join(map(_link, files))


def _results(inquiry: Inquiry, answer: Answer, shown: str) -> Iterator[Download]:
    page, groups = report.report(inquiry, answer, shown), answer.result.groups
    note = "It holds no row of your files, and names a member only if the reading was in doubt."
    yield Download("report.html", "the report", page.encode(), note)
    note = "It names a member only if you answered a question about that name."
    yield Download("verdict.csv", "the verdict (csv)", to_bytes(answer.result, ".csv"), note)
    if groups:
        note = "It lists every member by name or id, with the groups that were found or tested."
        yield Download("groups.csv", "the groups (csv)", to_bytes(groups, ".csv"), note)


def _network(inquiry: Inquiry, everything: bool) -> Download:
    name, title = "network.graphml", "the network (graphml)"
    if everything:
        graph, columns = inquiry.graph, "all that your files say of them"
    else:
        graph, columns = inquiry.used_graph(), "only the columns that were used"
    try:
        content = to_bytes(graph, ".graphml")
    except ValueError as error:
        return Download(name, title, None, f"The network cannot be downloaded: {error}.")
    note = f"It lists every member by name or id, with their links and {columns}."
    return Download(name, title, content, note)


def _link(file: Download) -> str:
    if file.content is None:
        return f"<p>{escape(file.note)}</p>"
    address = f"data:application/octet-stream;base64,{base64.b64encode(file.content).decode()}"
    return (
        f'<p><a class="jupyter-button" style="padding:0 1em" download="{file.name}" '
        f'href="{address}">Download {file.title}</a>&ensp;{escape(file.note)}</p>'
    )
