"""From any network file to a simple undirected graph, with a report of what was done."""

import copy
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

import networkx as nx
import pandas as pd

from padic.checks import check_int
from padic.inference.observation import why_sizes_only
from padic.io.assembly import assemble, passes
from padic.io.files import File, name_of, read_text
from padic.io.formats import read_format
from padic.io.grid import Grid, grid_of_frame, grid_of_table, grid_of_text
from padic.io.lists import from_list
from padic.io.matrices import from_matrix
from padic.io.meaning import edge_kind_of
from padic.io.phylip import as_table
from padic.io.reading import LISTS, MAX_VERTICES, Column, Links, Reading, UnclearFile, question
from padic.io.repeats import merge_repeats
from padic.io.table import from_frame, from_text
from padic.io.vertices import add_vertices
from padic.io.words import HEAD, WORDS
from padic.network import Network


def read_network(
    path: File | pd.DataFrame,
    *,
    kind: str | None = None,
    edge_kind: str | None = None,
    source: Column = None,
    target: Column = None,
    group: Column = None,
    within: Column = None,
    onset: str | None = None,
    weight: Column = None,
    repeats: str | None = None,
    threshold: float | None = None,
    absolute: bool = False,
    max_distance: float | None = None,
    distances: bool | None = None,
    nodes: int | Iterable[Any] | File | pd.DataFrame | None = None,
    missing: Iterable[str] = (),
    keep: Iterable[str] = (),
    similar: str | None = None,
    dayfirst: bool | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    nodes_sheet: str | None = None,
) -> nx.Graph:
    r"""Read a file or a DataFrame as a simple undirected graph whose labels are text.

    It takes what the format or a standard heading states, checks that against the data, and
    otherwise asks. It reads edge lists (also from SNAP, KONECT, STRING, Netzschleuder, Gephi and
    Cytoscape), line lists, membership tables and matrices, as text or .xlsx; distances from PHYLIP,
    snp-dists, Mash and PopPUNK, also as one triangle; and Matrix Market, GraphML, GEXF, GML,
    Pajek and SIF. Any may be gzipped.

    Parameters
    ----------
    path : path, open file or DataFrame
        The network.
    kind : {"edge list", "line list", "membership table", "matrix"}, optional
        What a table holds, if neither its headings nor the columns below say so. A line list has
        a row for each case, with its infector or infectors.
    edge_kind : {"contacts", "infections", "groups", "correlations", "distances"}, optional
        What a link means, which decides what `assess` holds it against. By default a line list
        has infections, a membership table groups, and `max_distance` gives distances. Numbers are
        correlations if their heading or a matrix's diagonal says so, or if every pair has one from
        -1 to 1. All else is contacts, but a list that names nearly every target once is a question.
    source, target : str or int, optional
        The columns of an edge's ends, or of infector and case: a name in any letter case, or a
        position from 0.
    group : str or int, optional
        The column of a membership table's groups; `source` is then that of the members.
    within : str, int or False, optional
        The column of larger groups, such as villages, within which the groups' names start again;
        or False if one name is one group everywhere.
    onset : str, optional
        A line list's column of onset dates for `fit_chains` and `assess`, if it has an odd name.
    weight : str, int or False, optional
        The column or edge attribute with the links' numbers, or False for none. By default it is
        one with a standard heading; without one, a pair that has several rows weighs that many.
    repeats : {"sum", "max"}, optional
        What a pair with several numbers gets, before any cut. By default durations and counts add
        up, the largest score or smallest distance stays, and other numbers are a question; but a
        format such as GML that is read whole keeps the largest. A list whose only repeats are the
        same link both ways has one link for each such pair.
    threshold : float, optional
        Link the pairs whose number is at or above this. With no cut, a weight or a duration
        of 0 is no link, and any other 0 is a question.
    absolute : bool
        Hold absolute values against the threshold.
    max_distance : float, optional
        Link the pairs whose distance is at or below this, 0 included.
    distances : bool, optional
        Whether the numbers are distances, where the file suggests the opposite.
    nodes : int, labels, mapping, file or DataFrame, optional
        All vertices, so that those without an edge count: their total, their labels, a mapping
        from labels to attributes, or a table with a row for each vertex.
    missing, keep : list of str
        Further missing values, and real labels that look like missing values.
    similar : {"merge", "keep"}, optional
        Whether labels such as P1 and p1, or C7 and C007, are one vertex or two.
    dayfirst : bool, optional
        Whether a line list's 03/04/2020 is in April, for `fit_chains` and `assess`.
    header : bool, optional
        Whether a table's first row names its columns.
    separator, decimal, encoding, sheet : str, optional
        The form of the file. The encoding is guessed, and the report names any but Unicode.
    nodes_sheet : str, optional
        The sheet to read, if `nodes` is a workbook with several.

    Returns
    -------
    networkx.Graph
        `graph.graph["report"]` says what was read, merged and left out, and
        `graph.graph["edge_kind"]` what a link means. An edge has its "weight" or "distance", and in
        a line list its "infector". A table's other columns are attributes of the vertices, as text,
        and a case whose infector reads "imported" or "index" gets the attribute "imported".

    Raises
    ------
    UnclearFile
        If the file can be read in two ways. It shows the lines, and each option that settles it.
    ValueError
        Past 1 GB unpacked (200 MB for a workbook), 10 million declared vertices, a matrix of
        20,000 rows, or groups that expand to 20 million pairs.

    Examples
    --------
    >>> from io import StringIO
    >>> graph = read_network(StringIO("id,infector\n01,unknown\n02,01\n03,NA\n"), nodes=5)
    >>> list(graph.edges), len(graph)
    ([('01', '02')], 5)
    >>> pairs = StringIO("ID1,ID2,Distance\ns1,s2,0\ns2,s3,0.02\n")
    >>> list(read_network(pairs, max_distance=0.015).edges)
    [('s1', 's2')]
    """
    reading = Reading(
        kind=kind,
        edge_kind=edge_kind,
        source=source,
        target=target,
        group=group,
        within=within,
        onset=onset,
        weight=weight,
        repeats=repeats,
        threshold=threshold,
        absolute=absolute,
        max_distance=max_distance,
        distances=distances,
        missing=missing,
        keep=keep,
        similar=similar,
        dayfirst=dayfirst,
        header=header,
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        nodes_sheet=nodes_sheet,
    )
    return graph_of(list_links(path, reading), nodes)


class Listing(NamedTuple):
    """A file's name and options, its `links` as it lists them, and those `merged` by pair."""

    record: dict[str, Any]
    reading: Reading
    links: Links
    merged: Links


def list_links(path: File | pd.DataFrame, reading: Reading) -> Listing:
    """Read a file as far as its links, before any cut."""
    record = reading.options() | {"file": name_of(path)}
    links = read_links(path, reading)
    record |= _stored_cut(links, reading)
    return Listing(record, reading, links, merge_repeats(links, reading))


def graph_of(listing: Listing, nodes: Any) -> nx.Graph:
    """Return the graph of `read_network`, and leave the listing as it is."""
    record, reading, links = dict(listing.record), copy.copy(listing.reading), listing.links
    reading.report = list(reading.report)
    graph, meaning = assemble(listing.merged, reading), edge_kind_of(links, reading)
    if isinstance(nodes, Number):
        reading.total = check_int("nodes, the total of vertices,", nodes, len(graph), MAX_VERTICES)
    add_vertices(graph, None if isinstance(nodes, Number) else nodes, reading)
    if nodes is not None:
        record["nodes"] = name_of(nodes, len(graph))
    text = json.dumps(record, default=sorted)  # networkx's writers take only numbers and text.
    report = _report(record["file"], graph, links, reading, meaning)
    own = {"name": record["file"], "kind": links.kind, "report": report, "padic_reading": text}
    stored = {f"stored_{k}" if k in own else k: x for k, x in links.graph_data.items()}
    graph.graph.update({"parameters": text} | stored | own, edge_kind=meaning)
    return graph


def read_distances(path: File | pd.DataFrame, max_distance: float) -> Network:
    """Read a file that shows itself to hold distances, without the time that a graph takes."""
    record, reading, _, links = list_links(path, Reading(max_distance=max_distance))
    if links.weights is None or not reading.shows_distances:
        raise ValueError(
            f"{name_of(path)!r} does not show that it holds distances; read it with read_network, "
            "and pass that graph"
        )
    kept = passes(links.weights, reading)
    ends, values = links.pairs[kept].T, links.weights[kept]
    attributes, name = links.vertex_data, "distance"
    return Network(
        links.labels, ends, values, attributes, "distances", reading=record, value_name=name
    )


def _report(name: str, graph: nx.Graph, links: Links, reading: Reading, meaning: str) -> str:
    first = f"Read {name!r} ({links.kind}). Vertices: {len(graph):,}. Edges: {graph.size():,}."
    last = why_sizes_only(meaning)
    if meaning == "correlations":
        last = "The links are taken as similarities of profiles, so only groups are evidence."
    return "\n".join([first, *reading.report, last]).strip()


def column_names(path: File, **form: Any) -> list[str]:
    """Return the columns of a table, or nothing for a format that has none.

    Parameters
    ----------
    path : path or open file
        The file, whether or not `read_network` has a question about it.
    **form
        The `header`, `sheet`, `separator` and `encoding` of `read_network`.

    Returns
    -------
    list of str
        Each column's name or, without a header, its position.
    """
    with suppress(UnclearFile):
        read_links(path, reading := Reading(**form))
    return [str(name) for name in reading.table]


def read_links(path: File | pd.DataFrame, reading: Reading) -> Links:
    """Return every link that a file lists, with its number, before any cut."""
    by_column = (reading.source, reading.target, reading.group) != (None, None, None)
    may_be_matrix = not by_column and reading.kind not in LISTS
    if isinstance(path, pd.DataFrame):
        reading.header = False
        if may_be_matrix and (links := _large_matrix(grid_of_frame(path), reading)):
            return links
        table = from_frame(path)
    else:
        text = read_text(path, reading)
        head = text[:HEAD].lstrip()
        for name, mark in WORDS["formats"].items():
            if re.search(mark, f"{name_of(path)}\n{head}") and not (by_column and name == "SIF"):
                return read_format(name, text, reading)
        for name, mark in WORDS["not_read"].items():
            if re.search(mark, head) and not by_column:
                raise question("not_read", format=name)
        if may_be_matrix:
            text = as_table(text) or text
            if links := _large_matrix(grid_of_text(text, reading), reading):
                return links
        table = from_text(text, reading)
    reading.table = table
    if table.shape[1] < 2 or table.empty:
        raise question("empty" if table.empty else "one_column", table)
    links = from_matrix(grid_of_table(table, reading), reading) if may_be_matrix else None
    if links is None and reading.kind == "matrix":
        raise question("matrix", table)
    return links or from_list(table, reading)


def _large_matrix(grid: Grid | None, reading: Reading) -> Links | None:
    if grid is None:
        return None
    reading.table = grid.preview
    return from_matrix(grid, reading)


def _stored_cut(links: Links, reading: Reading) -> dict[str, Any]:
    """An export holds only the links within the cut that it was first read with."""
    try:
        stored = Reading(**_only_cuts(json.loads(links.graph_data["padic_reading"])))
    except KeyError, TypeError, ValueError:
        return {}
    if None not in (stored.max_distance, reading.max_distance):
        if reading.max_distance > stored.max_distance:  # type: ignore[operator]
            raise question("beyond", cut=stored.max_distance)
    return {} if reading.has_cut else stored.options()


def _only_cuts(options: Any) -> dict[str, Any]:
    return {
        name: options[name] for name in ("max_distance", "threshold", "absolute") if name in options
    }
