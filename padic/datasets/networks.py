"""Real networks, fetched from the addresses in `data/networks.csv` and checked by SHA-256."""

import csv
import itertools
import os
import zipfile
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd
from scipy.spatial.distance import squareform

from padic.checks import check_float, check_option
from padic.datasets.bundled import record, table

HOST = "https://raw.githubusercontent.com"
BUNDLED = ("karate", "tianjin")
TIANJIN_CASES = 135
LOGS, SECONDS_PER_ROW = ("high-school", "workplace", "hospital"), 20
# Logs with a list of people. The high school's own column differs from its list in one pupil.
PEOPLE = {"workplace": "workplace-people", "high-school": "high-school-people"}


class Unavailable(OSError):
    """A source file is not on this machine, and could not be downloaded."""


def fetch(name: str) -> Path:
    """Return the path of a source file, in the folder `PADIC_DATA` or else the user's cache."""
    import pooch

    row = record("networks", name)
    address = f"{HOST}/{row['repository']}/{row['commit']}/{row['path']}"
    folder = Path(os.environ.get("PADIC_DATA") or pooch.os_cache("padic-networks"))
    file = Path(row["path"]).name
    pooch.get_logger().setLevel("WARNING")
    try:  # pooch moves a download into place only once its checksum is right.
        return Path(pooch.retrieve(address, row["sha256"], fname=file, path=folder))
    except (OSError, ValueError) as error:
        cause = "arrived damaged" if isinstance(error, ValueError) else "failed"
        state = "has the wrong checksum" if (folder / file).exists() else "is not on this machine"
        raise Unavailable(
            f"{file} {state}, and its download {cause}. Get it from {address} and put it in "
            f"{folder}, or set PADIC_DATA to a folder that holds it."
        ) from error


def available(*names: str) -> bool:
    """Fetch networks, and print what is missing in place of raising.

    Parameters
    ----------
    *names : str
        Names that `network` takes.

    Returns
    -------
    bool
        Whether all are now on this machine.
    """
    found = True
    for name in names:
        try:
            if name not in BUNDLED:
                fetch(name)
            if name in PEOPLE:
                fetch(PEOPLE[name])
        except Unavailable as error:
            print(error)
            found = False
    return found


def network(name: str) -> nx.Graph:
    """Return a real network; ``table("networks")`` has the credits.

    Parameters
    ----------
    name : str
        The first two need no download.

        - "karate" (Zachary 1977) is counted from 1, as there.
        - "tianjin" (Tindale et al. 2020) joins cases that share a "venue", or by an edge that is
          "traced" from one to the other.
        - "mouse-1", "mouse-2", "macaque", "cat" and "ecoli" are brains and gene regulation.
        - "proteins" are joined if they share a complex, and "genes" by edges with a "correlation".
        - "collins" and "krogan" have yeast proteins that bind each other, with the confidence as
          "weight"; `complexes` gives their known groups.
        - "school", "high-school", "workplace" and "hospital" have seconds of contact as "weight".
        - Those four, "football" and "email" have each vertex's known group as "gt".
        - "tuberculosis" has the SNPs between each two of 52 samples as "distance".

    Returns
    -------
    networkx.Graph
        Simple and undirected.

    Raises
    ------
    Unavailable
        If the download fails. The message says how to get the file by hand.

    Examples
    --------
    >>> network("karate").number_of_edges()
    78
    """
    names = [name for name in table("networks")["name"] if name not in PEOPLE.values()]
    if check_option("name", name, (*BUNDLED, *names)) == "karate":
        return nx.convert_node_labels_to_integers(nx.karate_club_graph(), first_label=1)
    if name == "tianjin":
        return _tianjin()
    path = fetch(name)
    if name == "proteins":
        return _proteins()
    if name == "genes":
        return _genes(path)
    if name == "tuberculosis":
        snps = pd.read_csv(path)
        graph = nx.complete_graph(snps.columns)
        for (_, _, own), x in zip(graph.edges(data=True), squareform(snps), strict=True):
            own["distance"] = int(x)
        graph.graph["edge_kind"] = "distances"
        return graph
    if name in LOGS:
        return _contacts(name)
    if name in ("collins", "krogan"):
        return nx.read_weighted_edgelist(path)
    readers = {".graphml": nx.read_graphml, ".gml": nx.read_gml}
    graph = nx.Graph(readers.get(path.suffix, partial(nx.read_edgelist, data=False))(path))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    if name == "school":
        seconds = {(u, v): float(text) for u, v, text in graph.edges(data="duration")}
        nx.set_edge_attributes(graph, seconds, "weight")
    return graph


def gene_network(threshold: float) -> nx.Graph:
    """Return the yeast strains of Costanzo et al. (2016), which need a download.

    Parameters
    ----------
    threshold : float
        From 0.2 to 1. Two strains are joined if their correlation is strictly above it.

    Returns
    -------
    networkx.Graph
        All 1,045 strains, isolated ones included.
    """
    check_float("threshold", threshold, 0.2, 1)  # The source keeps no weaker correlation.
    graph = network("genes")
    graph.remove_edges_from(
        [(a, b) for a, b, value in graph.edges(data="correlation") if value <= threshold]
    )
    return graph


def _contacts(name: str) -> nx.Graph:
    """A log's row has a time, two people, and perhaps their groups."""
    rows = pd.read_csv(fetch(name), sep=r"\s+", header=None, dtype=str)
    if name in PEOPLE:
        groups = dict(line.split()[:2] for line in fetch(PEOPLE[name]).read_text().splitlines())
    else:
        groups = dict(rows[[1, 3]].to_numpy()) | dict(rows[[2, 4]].to_numpy())
    graph = nx.Graph()
    for (u, v), count in rows[[1, 2]].value_counts(sort=False).items():
        before = graph.get_edge_data(u, v, {"weight": 0})["weight"]
        graph.add_edge(u, v, weight=before + SECONDS_PER_ROW * count)
    nx.set_node_attributes(graph, groups, "gt")
    return graph


def _tianjin() -> nx.Graph:
    graph = nx.empty_graph(range(1, TIANJIN_CASES + 1))
    graph.graph["edge_kind"] = "groups"  # Most of its edges are those of two cliques.
    for tie, cases in table("tianjin").groupby("tied to")["case"]:
        if tie.isdecimal():
            graph.add_edges_from(((int(tie), case) for case in cases), traced=True)
        else:
            graph.add_nodes_from(cases, venue=tie)
            graph.add_edges_from(itertools.combinations(cases, 2))
    return graph


def complexes() -> dict[str, list[str]]:
    """Return the yeast protein complexes of CYC2008 (Pu et al. 2009), which need a download.

    Returns
    -------
    dict of str to list of str
        The members of each of the 408 complexes.
    """
    found: dict[str, dict[str, None]] = {}
    with fetch("proteins").open(encoding="latin-1", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            found.setdefault(row["Complex"], {})[row["ORF"]] = None
    return {name: list(members) for name, members in found.items()}


def _proteins() -> nx.Graph:
    graph = nx.Graph()
    for members in complexes().values():
        graph.add_nodes_from(members)
        graph.add_edges_from(itertools.combinations(members, 2))
    return graph


def _genes(path: Path) -> nx.Graph:
    with zipfile.ZipFile(path) as session:

        def column(scope: str, kind: str, name: str) -> dict[str, str]:
            """One column of a Cytoscape table: line 2 is its header, and line 6 its first row."""
            mark = f"{scope}_ATTRS-org.cytoscape.model.{kind}-36+"
            member = next(member for member in session.namelist() if mark in member)
            lines = session.read(member).decode().splitlines()
            return {row["SUID"]: row[name] for row in csv.DictReader([lines[1], *lines[5:]])}

        graph = nx.Graph(edge_kind="correlations")
        graph.add_nodes_from(column("SHARED", "CyNode", "shared name").values())
        correlations = column("LOCAL", "CyEdge", "corr")
        for key, pair in column("SHARED", "CyEdge", "shared name").items():
            graph.add_edge(*pair.split(" (pp) "), correlation=float(correlations[key]))
    return graph
