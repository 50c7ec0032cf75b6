"""What the form does, without its controls: from files or typed sizes to an answer."""

from __future__ import annotations

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from padic.adjacency import component_sizes
from padic.groups.given import GroupFit, fit_groups
from padic.inference.assess import Assessment, assess
from padic.inference.observation import Observation
from padic.io.network import read_links, read_network
from padic.io.reading import MAX_VERTICES, Links, Reading, question
from padic.io.repeats import merge_repeats
from padic.io.words import reads_as
from padic.progress import bar

CUTS = 40  # The stops of the slider.
_OWN = ("sizes", "rest", "groups", "smallest")  # The answers that are no options of `read_network`.
_OUTDATES = {  # An answer on the left makes the earlier ones on the right void.
    "source": ("kind", "edge_kind", "target", "group"),
    "threshold": ("max_distance", "absolute"),
    "max_distance": ("threshold", "absolute"),
}
_OF_GRAPH = ("edge_kind", "fragments", "padic_reading")  # The attributes that an analysis reads.
_OF_LINKS = ("weight", "correlation", "distance", "infector")


class Upload(NamedTuple):
    """A file in memory. Its content is None if it was announced, but never arrived."""

    name: str
    content: bytes | None

    def open(self) -> io.BytesIO:
        """Return it as an open file."""
        if self.content is None:
            raise question("not_arrived", file=self.name)
        file = io.BytesIO(self.content)
        file.name = self.name
        return file


class Answer(NamedTuple):
    """The verdict, each test of given groups or why there is none, and the clusters at each cut."""

    result: Assessment
    fits: dict[tuple[str, ...], GroupFit | str]
    clusters: dict[float, Any]
    cut: Any  # The cut that was tested: the user's, or else the lowest.


@dataclass(frozen=True, eq=False)
class Inquiry:
    """A file of links and one of people, or typed sizes, with the user's `answers` so far.

    `seen` raises `UnclearFile` while a question is open, and `choose` answers it.
    """

    links: Upload | None = None
    people: Upload | None = None
    answers: dict[str, Any] = field(default_factory=dict)
    seed: int = 1

    def choose(self, choice: dict[str, Any]) -> Inquiry:
        """Return the inquiry with one more answer. Missing and kept values add up."""
        void = [name for option in choice for name in _OUTDATES.get(option, ())]
        answers = {name: x for name, x in self.answers.items() if name not in void} | choice
        for name in choice.keys() & {"missing", "keep"}:
            answers[name] = [*self.answers.get(name, []), *choice[name]]
        return replace(self, answers=answers)

    @property
    def options(self) -> dict[str, Any]:
        """The answers that are options of `read_network`."""
        return {name: value for name, value in self.answers.items() if name not in _OWN}

    @cached_property
    def listed(self) -> tuple[Reading, Links | None]:
        """The file's table and each pair's link before any cut, as far as they can be read."""
        reading, links = Reading(), None
        with suppress(ValueError):
            reading = Reading(**{k: x for k, x in self.options.items() if k != "nodes"})
            reading.lists_all = True
            links = (
                merge_repeats(read_links(self.links.open(), reading), reading)
                if self.links
                else None
            )
        return reading, links

    @cached_property
    def graph(self) -> nx.Graph | None:
        """The network, if there is a file."""
        if self.links is None:
            return None
        nodes: Any = {"nodes": self.people.open()} if self.people else {}
        return read_network(self.links.open(), **self.options | nodes)

    def used_graph(self) -> nx.Graph:
        """Return the network with only the attributes that the analysis uses."""
        whole: nx.Graph = self.graph
        graph = nx.Graph(parameters=whole.graph["padic_reading"], **_only(whole.graph, _OF_GRAPH))
        groups = self.groups
        graph.add_nodes_from((v, _only(own, groups)) for v, own in whole.nodes.items())
        graph.add_edges_from((u, v, _only(own, _OF_LINKS)) for u, v, own in whole.edges(data=True))
        return graph

    @cached_property
    def attributes(self) -> pd.DataFrame:
        """The members' attributes that could be groups, the coarsest first."""
        rows = dict(self.graph.nodes) if self.graph else {}
        table = pd.DataFrame(rows.values(), list(rows), dtype=object)
        counts = table.nunique()
        shared = counts[(counts > 1) & (counts < table.count())]
        return table[shared.sort_values(kind="stable").index]

    @property
    def groups(self) -> tuple[str, ...]:
        """The attributes whose groups are to be tested."""
        chosen = self.answers.get("groups", self.attributes if self.people else ())
        return tuple(name for name in self.attributes if name in tuple(chosen))

    @cached_property
    def seen(self) -> Observation:
        """What is to be tested."""
        if self.graph is None:
            return self._as_recorded(self._typed())
        if self.people and "groups" not in self.answers and self.attributes.shape[1] > 1:
            raise question("groups")
        values = set(map(str, self.attributes[list(self.groups)].stack().dropna()))
        if odd := [x for x in values - {*self.answers.get("keep", ())} if reads_as(x, "unknown")]:
            raise question("group", labels=sorted(odd))
        seen = Observation.from_graph(self.used_graph())
        try:
            _ = seen.has_weights
        except ValueError as error:
            raise question("bad_weight", error=str(error).rpartition(";")[0]) from None
        return self._as_recorded(seen)

    def _as_recorded(self, seen: Observation) -> Observation:
        """Where sizes are the evidence and no small one is listed, ask which would have been."""
        by_links = seen.has_cycles or seen.edge_kind == "correlations"
        is_list = seen.evidence != "largest sizes" and len(seen.sizes) > 1
        if by_links or not is_list or seen.sizes[-1] <= 2:
            return seen
        smallest = self.answers.get("smallest", 0)
        if not 1 <= smallest <= seen.sizes[-1]:
            raise question("smallest", size=seen.sizes[-1])
        return replace(seen, smallest=smallest)

    def _typed(self) -> Observation:
        text, rest = self.answers.get("sizes", ""), self.answers.get("rest")
        if found := re.search(r"\b(\d{1,3}),(\d{3})\b", text):
            one, two = "".join(found.groups()), ", ".join(found.groups())
            as_one, as_two = (text[: found.start()] + x + text[found.end() :] for x in (one, two))
            facts = {"one": one, "two": two, "as_one": as_one, "as_two": as_two}
            raise question("thousands", word=found[0], **facts)
        words = re.findall(r"[^\s,;()\[\]]+", text) or [text]
        if odd := [word for word in words if not re.fullmatch("[1-9][0-9]{0,6}", word)]:
            raise question("size", word=odd[0])
        sizes = list(map(int, words))
        total = self.answers.get("nodes", members := sum(sizes))
        if rest is None:
            raise question("complete", count=len(sizes), members=members)
        if not members <= total <= MAX_VERTICES:
            raise question("total", members=members, limit=MAX_VERTICES)
        if rest == "single cases":
            sizes += [1] * (total - members)
        return Observation(total, sizes)

    def answer(self) -> Answer:
        """Run every test. It can be stopped, and so is not refused for its cost."""
        result = assess(self.seen, seed=self.seed, force=True)
        columns = self.groups
        fits = {columns: self._fit(columns)} if columns else {}
        if len(columns) > 1 and isinstance(fits[columns], str):  # They cross.
            fits = {(name,): self._fit((name,)) for name in columns}
        clusters = self._clusters()
        cut = min(clusters, default=None) if self.cut is None else self.cut
        return Answer(result, fits, clusters, cut)

    def _fit(self, columns: tuple[str, ...]) -> GroupFit | str:
        try:
            return fit_groups(self.graph, columns, seed=self.seed)
        except ValueError as error:
            return str(error)

    def _clusters(self) -> dict[float, Any]:
        """The sizes of the clusters at some cuts, and at the user's own."""
        reading, links = self.listed
        if links is None or links.weights is None:
            return {}
        sign, n = 1 if reading.max_distance is None else -1, len(links.labels)
        known = np.isfinite(links.weights)
        weights = (np.abs(links.weights) if reading.absolute else links.weights)[known]
        if len(np.unique(weights)) < 2:
            return {}
        # Clusters join while few pairs are linked, so the cuts crowd at the strong end.
        ranks = np.geomspace(1, len(weights), CUTS).round().astype(int) - 1
        cuts = {*(sign * np.sort(sign * weights)[::-1][ranks]).tolist(), self.cut} - {None}
        pairs, found = links.pairs[known], {}
        with bar("Trying other cuts", len(cuts)) as advance:
            for cut in sorted(cuts):
                linked = pairs[sign * weights >= sign * cut]
                found[cut] = np.sort(component_sizes(linked, n))[::-1]
                advance(len(found))
        return found

    @property
    def cut(self) -> Any:
        """The threshold or the greatest distance, if one was chosen."""
        return self.answers.get("threshold", self.answers.get("max_distance"))

    def code(self, answer: Answer) -> str:
        """Return a program that repeats the answer, beside the user's files."""
        if self.links is None:
            data = f"padic.Observation({self.seen.n}, {list(self.seen.sizes)})"
        else:
            options = self.options | ({"nodes": self.people.name} if self.people else {})
            arguments = [repr(self.links.name), *(f"{k}={x!r}" for k, x in options.items())]
            data = f"padic.read_network({', '.join(arguments)})"
        lines = ["import padic", "", f"data = {data}"]
        smallest = f"smallest={self.seen.smallest}, " if "smallest" in self.answers else ""
        lines.append(f"result = padic.assess(data, {smallest}seed={self.seed}, force=True)")
        lines.append("print(result)")
        for columns in (names for names, fit in answer.fits.items() if not isinstance(fit, str)):
            lines.append(f"print(padic.fit_groups(data, {list(columns)!r}, seed={self.seed}))")
        return "\n".join(lines)


def _only(attributes: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: attributes[name] for name in names if name in attributes}
