"""Formats made for graphs."""

import gzip
import io

import networkx as nx
import pytest
import scipy.io

pytestmark = pytest.mark.filterwarnings("error")


def example():
    graph = nx.Graph()
    graph.add_weighted_edges_from([("001", "1", 2.0), ("1", "Köln <b>", 0.5)])
    graph.add_node("nan", ward="A")
    return graph


def edges(graph):
    return sorted("-".join(sorted(edge)) for edge in graph.edges)


WRITERS = [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek]


def written(write, graph):
    write(graph, out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_what_networkx_writes_comes_back_whatever_the_file_is_called(read, write, kind):
    content = written(write, kind(example()))
    for form in (content, gzip.compress(content), content.decode().encode("utf-16")):
        graph = read(form, "no-extension")
        assert type(graph) is nx.Graph and list(graph) == list(example())
        assert list(graph.edges(data="weight")) == list(example().edges(data="weight"))
    assert write is nx.write_pajek or graph.nodes["nan"]["ward"] == "A"
    assert edges(read(content, threshold=2)) == ["001-1"]


@pytest.mark.parametrize("write", WRITERS[:3])
def test_a_cut_off_file_is_refused(read, write):
    with pytest.raises(ValueError, match="cut off.*(line|at) "):
        read(written(write, example())[:-20])


def test_gml_may_repeat_edges_and_labels(read):
    nodes = 'node [ id 0 label "x" ] node [ id 1 label "x" ]'
    graph = read(f'Creator "me"\ngraph\n[ {nodes} {"edge [ source 0 target 1 ] " * 2}]')
    assert edges(graph) == ["0-1"] and graph.nodes["1"]["label"] == "x"


def test_a_missing_value_is_no_attribute(read):
    assert read(written(nx.write_graphml, example()), missing=["A"]).nodes["nan"] == {}


def test_gexf_from_gephi(read):
    text = """<gexf xmlns="http://www.gexf.net/1.3" version="1.3">
    <graph defaultedgetype="undirected"><nodes><node id="0" label="a"/><node id="1" label="b"/>
    </nodes><edges><edge source="0" target="1" type="directed"/></edges></graph></gexf>"""
    assert edges(read(text)) == ["a-b"]


def test_graphml_from_igraph_goes_by_name(read):
    graph = nx.Graph([("n0", "n1")])
    nx.set_node_attributes(graph, {"n0": "a", "n1": "b"}, "name")
    assert edges(read(written(nx.write_graphml, graph))) == ["a-b"]


@pytest.mark.parametrize(
    "text, n, expected",
    [
        ('*Vertices 3\n1 "a b"\n2 c\n3 "d\'e"\n*Arcs\n1 2\n*Edges\n2 3 1', 3, ["a b-c", "c-d'e"]),
        ("% note\n*vertices 4\n\n*edgeslist\n1 2 3\n", 4, ["1-2", "1-3"]),
        ("A choir\n\n*Vertices 3 2\n*Matrix\n1\n0\n", 3, ["1-3"]),
        ('*Vertices 2\n1 "x"\n2 "x"\n*Matrix\n0 1\n0 0\n', 2, ["1-2"]),
    ],
)
def test_pajek(read, text, n, expected):
    graph = read(text)
    assert (len(graph), edges(graph)) == (n, expected)


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_sif_has_a_kind_in_the_middle_and_any_number_of_targets(read, separator):
    graph = read("a binds b\nb binds c d\ne\n".replace(" ", separator), "net.SIF")
    assert (len(graph), edges(graph)) == (5, ["a-b", "b-c", "b-d"])


def test_gml_numbers_as_igraph_writes_them(read):
    nodes = "node [ id 0 x -Inf ] node [ id 1 x NaN graphics [ id 7 ] ]"
    graph = read(f"graph [ {nodes} edge [ source 0 target 1 weight 1e-05 ] ]")
    assert graph["0"]["1"] == {"weight": 1e-05} and graph.nodes["0"] == {"x": -float("inf")}


def test_graphml_may_be_nested_and_have_any_namespace_and_types(read):
    graph = read(
        """<graphml xmlns="urn:old"><key id="s" for="node" attr.name="ill" attr.type="boolean"/>
        <key id="t" attr.name="tags" attr.type="string[]"><default>[]</default></key><graph>
        <node id="a"><data key="s"> true </data></node><edge source="a" target="b"/>
        <node id="ward"><graph><node id="b"/><node id="c"/><edge source="b" target="c"/></graph>
        </node></graph></graphml>"""
    )
    assert (len(graph), edges(graph)) == (4, ["a-b", "b-c"])
    assert graph.nodes["a"] == {"ill": True, "tags": "[]"}


def test_exports_of_earlier_formats_open_whole(shared, read):
    for path in (shared / "inputs" / "exported").rglob("*.graphml"):
        graph, stored = read(path.read_bytes()), nx.read_graphml(path)
        assert graph.adj == stored.adj and dict(graph.nodes) == dict(stored.nodes)
        if path.stem == "distances":
            stored.graph["edge_kind"] = "distances"
        for name in stored.graph.keys() - {"node_default", "edge_default"}:
            assert graph.graph.get(f"stored_{name}", graph.graph[name]) == stored.graph[name]


@pytest.mark.parametrize(
    "written, label",
    [
        (r'"the \"Ox\""', 'the "Ox"'),
        (r'"c\\d"', "c\\d"),
        ('"the "Ox""', 'the "Ox"'),
        (r'"c\d e"', "c\\d e"),
        (r'"c\"', "c\\"),
    ],
)
def test_pajek_labels_with_escapes_and_without(read, written, label):
    assert list(read(f"*Vertices 2\n1 {written} 0.0 0.0\n2 b\n*Edges\n1 2\n")) == [label, "b"]


BANNER = "%%MatrixMarket matrix coordinate real symmetric\n"


def test_matrix_market(read):
    graph = read(BANNER + "5 5 3\n2 1 0,5\n3 2 0.0\n4 3 2.5")
    assert (len(graph), edges(graph)) == (5, ["1-2", "3-4"])
    karate = nx.to_scipy_sparse_array(nx.karate_club_graph())
    for matrix in (karate, karate.toarray()):
        scipy.io.mmwrite(out := io.BytesIO(), matrix)
        found = read(out.getvalue(), threshold=1)
        assert (nx.to_scipy_sparse_array(found) != karate).nnz == 0


@pytest.mark.parametrize(
    "text, message",
    [
        (BANNER + "3 3 2\n2 1 1\n", "cut off"),
        (BANNER + "3 3 99999999999\n2 1 1\n", "cut off"),
        (BANNER + "99999999999 99999999999 1\n2 1 1\n", "limit"),
        (BANNER.replace("symmetric", "general") + "3 4 1\n2 1 1\n", "square"),
        ("%%MatrixMarket matrix array real general\n2 2\n0\n.3\n.3\n0\n", "max_distance="),
        (BANNER.replace("real", "integer") + "3 3 1\n2 1 0.7\n", "integer.*0.7"),
        (BANNER + "3 3 1\n2 1 1x\n", "real.*1x"),
        ("*Vertices 99999999999\n*Edges\n", "limit"),
        ("*Vertices 2\n*Edges\n1 3\n", "does not list: 3"),
        ("*Vertices 2\n*Edges\n1", "line 3.*short"),
        ('*Vertices 2\n1 "a"\n', "cut off"),
        ("a pp b\nb pp c\nc pp", "line 3"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml/>', "entities"),
        ("<graphml><graph/><graph/></graphml>", "2 graphs"),
    ],
)
def test_bad_files(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
