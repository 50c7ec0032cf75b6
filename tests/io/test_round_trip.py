"""A graph, written in any format and dialect, comes back or is refused: it is never another."""

import csv
import gzip
import io

import networkx as nx
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import padic
from padic.io import read_network, to_bytes

pytestmark = pytest.mark.filterwarnings("error")

AWKWARD = [
    *"a b u v i j 0 1 2 3 007 7 1.0 1e3 1000 -5 P1 P2 p1 v1 v2 node1 node2 from to source".split(),
    *"id name case total Nan na #1 %x =1+1 <b> $x$ O'Neil Zoë Åsa 张三 ÅsaBo a;b a|b".split(),
    *[
        "target",
        "Lee, Ann",
        "Case 1",
        "Case 2",
        "x (pp) y",
        'the "Ox"',
        "5'-UTR",
        "c\\d",
        "1,5",
        "a&b",
    ],
]
PLAIN = [f"P{i}" for i in range(1, 30)]


@st.composite
def graphs(draw, labels):
    names = draw(st.lists(st.sampled_from(labels), min_size=3, max_size=8, unique=True))
    pairs = st.lists(st.sampled_from(names), min_size=2, max_size=2, unique=True)
    graph = nx.empty_graph(names)
    graph.add_edges_from(
        draw(st.lists(pairs, min_size=2, max_size=10, unique_by=frozenset)), weight=0.5
    )
    return graph


def linked(graph):
    return graph.edge_subgraph(graph.edges)


def edge_list(graph):
    return [["source", "target", "weight"], *graph.edges(data="weight")], linked(graph)


def bare_list(graph):
    return list(graph.edges), linked(graph)


def bare_weighted_list(graph):
    return list(graph.edges(data="weight")), linked(graph)


def line_list(graph):
    forest = nx.minimum_spanning_tree(graph)
    infectors = {case: infector for infector, case in nx.dfs_edges(forest)}
    return [["id", "infector"], *([case, infectors.get(case, "")] for case in forest)], forest


def membership(graph):
    rows = [[v, f"G{i}"] for i, edge in enumerate(graph.edges) for v in edge]
    return [["person", "venue"], *rows, *([v, ""] for v in nx.isolates(graph))], graph


def matrix(graph):
    rows = ([u, *(int(graph.has_edge(u, v)) for v in graph)] for u in graph)
    return [["", *graph], *rows], graph


TABLES = [edge_list, bare_list, bare_weighted_list, line_list, membership, matrix]
DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t"),
        "lineterminator": st.sampled_from(["\n", "\r\n", "\n\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
)


def saved(rows, dialect, title, encoding, packed):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    data = (title + out.getvalue()).encode(encoding)
    return io.BytesIO(gzip.compress(data) if packed else data)


FILES = {
    "dialect": DIALECTS,
    "title": st.sampled_from(["", "Our survey of May\n\n", "# written by a script\n"]),
    "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    "packed": st.booleans(),
}


def same(found, graph):
    edges = [set(map(frozenset, one.edges)) for one in (found, graph)]
    return set(found) == set(graph) and edges[0] == edges[1]


def same_or_refused(file, graph):
    try:
        found = read_network(file)
    except ValueError:
        return True
    return same(found, graph)


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=40)
@given(graph=graphs(AWKWARD), **FILES)
def test_a_table_with_awkward_labels(table, graph, **form):
    rows, expected = table(graph)
    assert same_or_refused(saved(rows, **form), expected)


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=15)
@given(graph=graphs(PLAIN), **FILES)
def test_a_table_with_plain_labels_is_never_refused(table, graph, **form):
    rows, expected = table(graph)
    assert same(read_network(saved(rows, **form)), expected)


@pytest.mark.parametrize("table", [edge_list, line_list, membership, matrix])
@settings(max_examples=25)
@given(graph=graphs(AWKWARD))
def test_a_data_frame(table, graph):
    (header, *rows), expected = table(graph)
    assert same_or_refused(pd.DataFrame(rows, columns=header), expected)


def exported(graph, file):
    file.write(to_bytes(graph, ".graphml"))


def sif(graph, file):
    rows = [*((u, "pp", v) for u, v in graph.edges), *((v,) for v in nx.isolates(graph))]
    file.write("".join("\t".join(row) + "\n" for row in rows).encode())
    file.name = "network.sif"


@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek, exported, sif]
)
@settings(max_examples=25)
@given(graph=graphs(AWKWARD))
def test_a_format_made_for_graphs(write, graph):
    write(graph, file := io.BytesIO())
    file.seek(0)
    assert same_or_refused(file, graph)


@settings(max_examples=15)
@given(graph=graphs(PLAIN))
def test_matrix_market(graph):
    scipy.io.mmwrite(file := io.BytesIO(), nx.to_scipy_sparse_array(graph))
    numbered = nx.relabel_nodes(graph, {v: str(i) for i, v in enumerate(graph, 1)})
    assert same(padic.read_network(io.BytesIO(file.getvalue())), numbered)
