"""What the form asks, without its controls: from files or typed sizes to what is tested."""

import io
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import networkx as nx
import pandas as pd

from padic.clustering import find_clusters
from padic.dates import UnclearDates, as_days
from padic.engine.compiling import no_collections
from padic.groups.clusters import Clusters
from padic.groups.columns import known_groups, known_in_all, nested_levels
from padic.inference.infections import imported_cases, onset_column
from padic.inference.observation import Observation
from padic.io.nesting import restarts_within
from padic.io.network import Listing, graph_of, list_links
from padic.io.reading import MAX_VERTICES, Reading, UnclearFile, question
from padic.io.words import reads_as, unlike
from padic.network import Network

USUAL_R = 2.0
# The answers that are no options of `read_network`.
_OWN = ("sizes", "rest", "groups", "smallest", "cuts", "R")
_OUTDATES = {  # An answer on the left makes the earlier ones on the right void.
    "source": ("kind", "edge_kind", "target", "group", "within"),
    "threshold": ("max_distance", "absolute", "edge_kind"),
    "max_distance": ("threshold", "absolute", "edge_kind", "repeats"),
    "weight": ("repeats",),
    "rest": ("nodes", "smallest"),
}
_OF_GRAPH = ("edge_kind", "fragments", "padic_reading")  # The attributes that an analysis reads.
OF_LINKS = ("weight", "correlation", "distance", "infector")
UPLOAD_MEGABYTES = 200  # A file is held several times over, and Binder gives 2 GB.


class Upload(NamedTuple):
    """A file in memory. Its content is None if it is too large, or did not arrive whole."""

    name: str
    content: bytes | None

    def open(self) -> io.BytesIO:
        """Return it as an open file."""
        if self.content is None:
            raise question("not_arrived", file=self.name, limit=UPLOAD_MEGABYTES)
        file = io.BytesIO(self.content)
        file.name = self.name
        return file


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Files of links, of people and of earlier clusters, or typed sizes,
    with the user's `answers` so far.

    `seen` raises `UnclearFile` while a question is open, and `choose` answers it.
    """

    links: Upload | None = None
    people: Upload | None = None
    previous: Upload | None = None
    answers: dict[str, Any] = field(default_factory=dict)
    seed: int = 1

    def choose(self, choice: dict[str, Any]) -> Inquiry:
        """Return the inquiry with one more answer. Missing and kept values add up."""
        void = [name for option in choice for name in _OUTDATES.get(option, ())]
        answers = {name: x for name, x in self.answers.items() if name not in void} | choice
        if choice.get("weight") is False and "repeats" not in choice:  # A cut needs numbers.
            answers = {
                k: x
                for k, x in answers.items()
                if k not in ("threshold", "max_distance", "absolute")
            }
        for name in choice.keys() & {"missing", "keep"}:
            answers[name] = [*self.answers.get(name, []), *choice[name]]
        return replace(self, answers=answers)

    @property
    def options(self) -> dict[str, Any]:
        """The answers that are options of `read_network`."""
        return {name: value for name, value in self.answers.items() if name not in _OWN}

    @cached_property
    def listing(self) -> tuple[pd.DataFrame, Listing | ValueError | None]:
        """The file's table as far as it can be read, and its links or why it has none."""
        reading = Reading()
        try:
            reading = Reading(**{k: x for k, x in self.options.items() if k != "nodes"})
            reading.lists_all = True
            links = list_links(self.links.open(), reading) if self.links else None
        except ValueError as error:
            return reading.table, error
        return reading.table, links

    @property
    def graph(self) -> nx.Graph | None:
        """The network, if there is a file."""
        return self._read[0]

    @cached_property
    def _read(self) -> tuple[nx.Graph | None, str]:
        """The network, and any reason why the file of people is set aside."""
        listing, total = self.listing[1], self.answers.get("nodes")
        if isinstance(listing, ValueError):
            raise listing
        if listing is None:
            return None, ""
        try:
            return graph_of(listing, self.people.open() if self.people else total), ""
        except UnclearFile as error:
            if error.choices or not self.people:
                raise
            return graph_of(listing, total), error.cause

    @property
    def edge_kind(self) -> str | None:
        """What the links mean, once they can be read."""
        with suppress(ValueError):
            return self.graph.graph["edge_kind"] if self.graph else None
        return None

    @property
    def set_aside(self) -> dict[str, str]:
        """Why the file of "people" or that of "previous" clusters is not used, if it is not."""
        reasons = {"people": self._read[1], "previous": self._clustered[1] if self.previous else ""}
        return {name: reason for name, reason in reasons.items() if reason}

    def used(self, name: str) -> Upload | None:
        """Return the file of "people" or that of "previous" clusters, if it is used."""
        return None if name in self.set_aside or not self.links else getattr(self, name)

    @cached_property
    def used_graph(self) -> nx.Graph:
        """The network with only the attributes that the analysis uses."""
        whole: nx.Graph = self.graph
        graph = nx.Graph(parameters=whole.graph["padic_reading"], **_only(whole.graph, _OF_GRAPH))
        columns, imported = self.groups, {}
        if self.edge_kind == "infections":
            cases = Network.of(whole)
            columns, imported = (*columns, onset_column(cases)), imported_cases(cases)
        with no_collections():
            graph.add_nodes_from((v, _only(own, columns)) for v, own in whole.nodes.items())
            graph.add_nodes_from(imported, imported="yes")
            graph.add_edges_from(
                (u, v, _only(own, OF_LINKS)) for u, v, own in whole.edges(data=True)
            )
        return graph

    @property
    def clusters(self) -> Clusters | None:
        """Who is in which cluster. Distances get addresses at the cuts that were asked for."""
        return self._clustered[0]

    @cached_property
    def _clustered(self) -> tuple[Clusters | None, str]:
        if self.graph is None:
            return None, ""
        if self.edge_kind != "distances":
            return find_clusters(self.used_graph), "It serves only for distances."
        try:
            found = find_clusters(graph := self.for_addresses.used_graph, self._cuts)
        except ValueError as error:
            raise question("cuts", error=cause_of(error).rstrip(".")) from None
        try:
            return find_clusters(
                graph, self._cuts, previous=self.previous.open()
            ) if self.previous else found, ""
        except ValueError as error:
            return found, f"{cause_of(error).rstrip('.')}."

    @property
    def _cuts(self) -> list[float] | None:
        """By default, the cut that is tested and that of identical samples."""
        if "cuts" not in self.answers:
            cut = json.loads(self.used_graph.graph["padic_reading"]).get("max_distance")
            return None if cut is None else [cut, 0]
        words = re.findall(r"[^\s,;]+", self.answers["cuts"])
        if odd := [word for word in words if not re.fullmatch(r"(0|[1-9]\d*)?(\.\d+)?", word)]:
            raise ValueError(
                f"{odd[0]!r} is no cut. Type numbers with a decimal point, such as 0.015"
            )
        return list(map(float, words))

    @cached_property
    def for_addresses(self) -> Inquiry:
        """The same, with the file read as far as the widest cut of the addresses."""
        widest = max(self._cuts or [0])
        return (
            self.choose({"max_distance": widest})
            if self.cut is not None and widest > self.cut
            else self
        )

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
        has_people = self.people and not self._read[1]
        chosen = tuple(self.answers.get("groups", self.attributes if has_people else ()))
        names, outer = (
            [name for name in self.attributes if name in chosen],
            self.answers.get("within"),
        )
        if names and outer in self.attributes and (inner := self._restarting(names)):
            names = [name for name in names if name not in (outer, inner[0])] + [outer, inner[0]]
        return tuple(names)

    def _restarting(self, names: Iterable[str]) -> tuple[str, str] | None:
        """A column of groups whose numbers start again within another, and that other."""
        numbered = (name for name in names if self.attributes[name].nunique() > 2)
        pairs = ((name, restarts_within(self.attributes, name)) for name in numbered)
        return next((pair for pair in pairs if pair[1] and not self._cross(*pair)), None)

    def _cross(self, inner: str, outer: str) -> bool:
        """Tell whether the links show that one number is one group everywhere."""
        network = Network.of(self.graph, None)
        table = known_groups(network, [outer, inner])
        known = known_in_all(table)
        try:
            nested_levels({name: x.codes[known] for name, x in table.items()}, network.among(known))
        except ValueError:
            return True
        return False

    @cached_property
    def seen(self) -> Observation:
        """What is to be tested."""
        if self.graph is None:
            return self._as_recorded(self._typed())
        self._check_groups()
        seen = Observation.from_graph(self.used_graph)
        try:
            _ = seen.has_weights
        except ValueError as error:
            raise question("bad_weight", error=str(error).rpartition(";")[0]) from None
        if seen.network and self.edge_kind == "infections":
            self._check_dates(seen.network)
        if self.edge_kind == "distances":
            _ = self.clusters
        return self._as_recorded(seen)

    def _check_groups(self) -> None:
        has_people = self.people and not self._read[1]
        if has_people and "groups" not in self.answers and self.attributes.shape[1] > 1:
            raise question("groups")
        for name in self.groups:
            counts = self.attributes[name].dropna().map(str).value_counts()
            odd = {x for x in counts.index if reads_as(x, "unknown")}
            odd |= {x for x in unlike(counts.index) if counts[x] > 1}
            if odd := odd - {*self.answers.get("keep", ())}:
                raise question("group", labels=sorted(odd))
        if "within" not in self.answers and (pair := self._restarting(self.groups)):
            raise question("within", inner=pair[0], outer=pair[1])

    def _check_dates(self, cases: Network) -> None:
        """Ask what a choice can settle. The verdict names any other fault."""
        column = onset_column(cases)
        try:
            as_days(
                [own.get(column) for own in cases.attributes.values()], self.answers.get("dayfirst")
            )
        except ValueError as error:
            if isinstance(error, UnclearDates):
                raise question("dayfirst", date=error.args[0]) from None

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

    @property
    def cut(self) -> Any:
        """The threshold or the greatest distance, if one was chosen."""
        return self.answers.get("threshold", self.answers.get("max_distance"))

    @property
    def R(self) -> float:
        """How many others a case infects in the simulated outbreaks."""
        return float(self.answers.get("R", USUAL_R))


def cause_of(error: ValueError) -> str:
    """Return what is wrong, without the way out, which names the options of a function."""
    return error.cause if isinstance(error, UnclearFile) else str(error).partition("; ")[0]


def _only(attributes: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: attributes[name] for name in names if name in attributes}
