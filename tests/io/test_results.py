"""Exports: what they hold, and that a file is whole or absent."""

import io
import json
import os
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import padic
from padic.io import export, read_network

pytestmark = pytest.mark.usefixtures("small_budgets")

LABELS = ["=1+1", "<b>", "$x$", "001", "O'Neil (2); x", "@SUM(A1)", "Łódź"]


@pytest.fixture
def graph():
    """A star of three leaves, a pair and an isolated vertex."""
    graph = nx.empty_graph(LABELS)
    graph.add_edges_from([(LABELS[0], leaf) for leaf in LABELS[1:4]], weight=0.5)
    graph.add_edge(*LABELS[4:6])
    graph.add_node("001", module="mine", note="-2+3", age=-4)
    return graph


def table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_graphml_has_components_and_only_a_tree_has_modules(graph, tmp_path):
    before = graph.copy()
    back = read_network(export(graph, tmp_path / "g.GraphML"))
    assert back.adj == graph.adj and nx.utils.graphs_equal(graph, before)
    assert [back.nodes[v]["component"] for v in LABELS] == [0, 0, 0, 0, 1, 1, 2]
    assert back.nodes["001"]["module"] == "mine" and "module" not in back.nodes[LABELS[1]]
    back = read_network(export(padic.decompose(graph), tmp_path / "tree.graphml"))
    modules = [back.nodes[v].get("module") for v in LABELS]
    assert modules[1] == modules[2] == modules[3] and len(set(modules)) == 4
    assert modules[6] is None and back.nodes[LABELS[6]]["module_kind"] == "none"
    assert back.nodes["001"]["own_module"] == "mine"


def test_a_line_list_stays_one_and_records_how_it_was_read(read, tmp_path):
    path = export(read("a,b\n1,\n2,1\n", source="b", target="a", nodes=4), tmp_path / "g.graphml")
    assert read_network(path).graph["edge_kind"] == "infections"
    record = nx.read_graphml(path).graph
    assert record["padic_version"] == padic.__version__
    options = {"source": "b", "target": "a", "nodes": 4, "file": "network.csv"}
    assert json.loads(record["parameters"]) == options


def test_no_cell_of_a_csv_file_is_a_formula(graph, tmp_path):
    rows = table(export(graph, tmp_path / "vertices.csv"))
    assert rows.vertex.tolist() == ["'=1+1", *LABELS[1:5], "'@SUM(A1)", "Łódź"]
    assert rows.loc[3, ["note", "age", "component"]].tolist() == ["'-2+3", "-4", "0"]
    assert "'=1+1" in table(export(padic.decompose(graph), tmp_path / "tree.csv")).label.tolist()


def test_newick_quotes_labels_and_keeps_its_record_in_one_comment(graph, tmp_path):
    graph.graph["parameters"] = {"keep": ["a];'b"]}
    text = export(graph, tmp_path / "tree.nwk").read_text(encoding="utf-8")
    tree, record = re.fullmatch(r"(.*)\[([^\[\]';:,()]*)\];\n", text).groups()
    assert tree + ";" == padic.decompose(graph).to_newick()
    assert "'O''Neil (2); x'" in tree and f"padic_version={padic.__version__}" in record


def test_a_generated_tree_records_its_model(tmp_path):
    tree = padic.ModularModel(20, gamma=1.5).tree(seed=7)
    record = nx.read_graphml(export(tree, tmp_path / "t.graphml")).graph
    assert (record["seed"], json.loads(record["parameters"])["gamma"]) == ("7", 1.5)
    assert "seed=7 " in export(tree, tmp_path / "t.nwk").read_text()


RESULTS = {
    "groups": lambda: padic.fit_groups(nx.karate_club_graph(), "club", permutations=19),
    "fit": lambda: padic.fit([5, 3, 1, 1], padic.ER),
    "comparison": lambda: padic.assess(nx.karate_club_graph()).compare(),
}


def test_an_assessment_exports_its_verdict_and_how_the_file_was_read(read, tmp_path):
    rows = "".join(f"{u},{v},{w}\n" for u, v, w in nx.karate_club_graph().edges(data="weight"))
    graph = read("a,b,n\n" + rows, "=club.csv", source="a", target="b", weight="n", threshold=1)
    result = padic.assess(padic.Observation.from_graph(graph))
    rows = table(export(result, tmp_path / "verdict.csv"))
    assert list(rows.explanation) == [test.name for test in result.tests]
    assert {
        "finding": result.finding,
        "verdict": result.verdict,
        "p_value": str(result.p_value),
        "seed": str(result.seed),
        "file": "'=club.csv",
        "weight": "n",
        "threshold": "1.0",
    }.items() <= rows.iloc[0].to_dict().items()
    assert json.loads(rows.parameters[0]) == result.parameters
    assert len(table(export(padic.assess([1, 1]), tmp_path / "empty.csv"))) == 1


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_records_the_seed_that_was_used(kind, tmp_path):
    result = RESULTS[kind]()
    rows = table(export(result, tmp_path / "result.csv"))
    assert len(rows) == len(result.to_frame()) and set(result.to_frame()) < set(rows)
    assert set(rows.seed) == {str(result.seed)} and set(rows.padic_version) == {padic.__version__}
    assert json.loads(rows.parameters[0]) == json.loads(json.dumps(result.parameters))
    with pytest.raises(ValueError, match=".csv"):
        export(result, tmp_path / "result.nwk")


def test_a_file_is_replaced_only_when_told(graph, tmp_path):
    path = tmp_path / "tree.nwk"
    path.write_text("mine")
    path.chmod(0o600)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        export(graph, path)
    assert path.read_text() == "mine"
    assert export(graph, path, overwrite=True).read_bytes().startswith(b"(")
    assert path.stat().st_mode & 0o777 == 0o600 and os.listdir(tmp_path) == ["tree.nwk"]


def test_a_file_that_appears_meanwhile_is_kept(graph, tmp_path, monkeypatch):
    path = tmp_path / "tree.nwk"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text("theirs"))
    with pytest.raises(FileExistsError):
        export(graph, path)
    assert path.read_text() == "theirs" and os.listdir(tmp_path) == ["tree.nwk"]


def fail(*_):
    raise OSError("the drive says no")


def test_a_failed_write_leaves_no_half_file(graph, tmp_path, monkeypatch):
    (tmp_path / "old.csv").write_text("mine")
    monkeypatch.setattr(os, "fsync", fail)
    for name in ("old.csv", "new.csv"):
        with pytest.raises(OSError, match="says no"):
            export(graph, tmp_path / name, overwrite=True)
    assert os.listdir(tmp_path) == ["old.csv"] and (tmp_path / "old.csv").read_text() == "mine"


def test_parallel_edges_stay(tmp_path):
    graph = nx.MultiGraph([("a", "b", {"day": 1}), ("a", "b", {"day": 2}), ("b", "c")])
    back = nx.read_graphml(export(graph, tmp_path / "g.graphml"))
    assert list(back.edges(data=True)) == list(graph.edges(data=True))


@pytest.mark.parametrize(
    "values, expected",
    [
        ([1, "two", True], ["1", "two", "True"]),
        ([1, 2.5, None], [1, 2.5, None]),
        ([True, 2, 3], ["True", "2", "3"]),
        ([2**60 + 1, float("nan"), np.int64(3)], [2**60 + 1, None, 3]),
        ([2**60 + 1, 0.5, 1], [str(2**60 + 1), "0.5", "1"]),
        ([2**70, 1, [1, 2]], [str(2**70), "1", "[1, 2]"]),
    ],
)
def test_attributes_of_any_types_are_readable_and_exact(values, expected, tmp_path):
    graph = nx.cycle_graph("abc")
    nx.set_node_attributes(graph, dict(zip(graph, values, strict=True)), "x")
    nx.set_edge_attributes(graph, dict(zip(graph.edges, values, strict=True)), "x")
    back = nx.read_graphml(export(graph, tmp_path / "g.graphml"))
    assert [x for _, x in back.nodes(data="x")] == [x for *_, x in back.edges(data="x")] == expected
    assert table(export(graph, tmp_path / "g.csv")).x[0] == str(values[0])


def test_the_parameters_stand_once(tmp_path):
    graph = nx.path_graph(1000)
    graph.graph["parameters"] = {"sizes": list(range(1000))}
    path = export(graph, tmp_path / "g.csv")
    assert json.loads(table(path).parameters[0]) == graph.graph["parameters"]
    assert path.stat().st_size < 60_000


def test_any_table_can_be_exported(tmp_path):
    rows = table(export(pd.DataFrame({"members": ["=A1", "b"]}), tmp_path / "t.csv"))
    assert list(rows.members) == ["'=A1", "b"]


@pytest.mark.parametrize(
    "result, name, error, message",
    [
        (nx.path_graph(2), "g.xlsx", ValueError, ".csv .* .graphml or .nwk"),
        (nx.path_graph(2), "absent/g.csv", FileNotFoundError, "no folder"),
        ([1, 2], "g.csv", TypeError, "got list"),
        (nx.path_graph([1, "1"]), "g.graphml", ValueError, "same label"),
        (nx.path_graph([1, "1"]), "g.nwk", ValueError, "same label"),
        (nx.path_graph(["a\x1b", "b"]), "g.graphml", ValueError, "cannot hold"),
    ],
)
def test_bad_requests_write_nothing(result, name, error, message, tmp_path):
    with pytest.raises(error, match=message):
        export(result, tmp_path / name)
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("ending", ["csv", "graphml", "nwk"])
@pytest.mark.parametrize("make", [nx.Graph, padic.decompose, padic.find_groups])
def test_half_a_character_is_refused_before_a_file_is_replaced(make, ending, tmp_path):
    (path := tmp_path / f"mine.{ending}").write_text("mine")
    with pytest.raises(ValueError, match="half of a character"):
        export(make(nx.path_graph(["\ud800", "b"])), path, overwrite=True)
    assert path.read_text() == "mine"


@pytest.mark.parametrize("ending", ["csv", "graphml"])
def test_half_a_character_in_an_attribute_is_refused_too(ending, tmp_path):
    (graph := nx.path_graph(2)).add_node(0, note="\udc80")
    with pytest.raises(ValueError, match="half of a character"):
        export(graph, tmp_path / f"mine.{ending}")


@pytest.mark.parametrize("ending", [".csv", ".graphml", ".nwk"])
@pytest.mark.parametrize("make", [nx.Graph, padic.decompose, padic.find_groups])
def test_a_huge_integer_beside_a_float_stays_exact(make, ending):
    big = 2**53 + 1
    graph = nx.relabel_nodes(nx.barbell_graph(8, 0), {0: big, 1: 0.5, 2: big + 2})
    text = padic.io.to_bytes(make(graph), ending).decode()
    assert all(str(label) in text for label in (big, big + 2, 0.5))
    assert list(padic.find_groups(graph).to_frame().index) == list(graph)
    assert list(padic.decompose(graph).membership().index) == list(graph)


def test_a_modular_fit_and_a_grown_graph_record_how_to_make_them_again():
    model = padic.ModularModel(30, gamma=2)
    fit = padic.modular.fit_model(model.tree(seed=1), seed=5)
    for result, seed, source in (fit, 5, fit.parametric), (model.graph(seed=3), 3, model):
        row = pd.read_csv(io.BytesIO(padic.io.to_bytes(result, ".csv"))).iloc[0]
        assert row.seed == seed and padic.ModularModel(**json.loads(row.parameters)) == source
