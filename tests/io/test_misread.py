"""Kinds of file that are easy to misread: the reference samples, and others of each kind."""

import io
import json
import zipfile
from contextlib import suppress

import networkx as nx
import pytest

from padic import UnclearFile, export, find_clusters, read_network
from tests.io.test_tables import drawn, workbook


def test_the_reference_samples(shared):
    folder = shared / "inputs" / "misread"
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        graphs = [read_network(folder / name, **expected["options"])]
        for options in expected.get("same_or_error", []):
            with suppress(UnclearFile):
                graphs.append(read_network(folder / name, **options))
        for graph in graphs:
            sizes = sorted(map(len, nx.connected_components(graph)), reverse=True)
            found = {"vertices": len(graph), "edges": graph.size(), "largest": sizes[:3]}
            found |= {"labels": sorted(graph), "total_weight": graph.size("weight")}
            assert all(expected.get(key, x) == x for key, x in found.items()), name
            assert expected.get("report", "") in graph.graph["report"], name


@pytest.mark.parametrize("groups", ["1 1 2 Einzelfall Einzelfall", "CL01 CL01 CL02 aucun aucun"])
def test_a_word_among_numbered_groups_is_a_question(read, groups):
    text = "id,cluster\n" + "".join(
        f"{v},{x}\n" for v, x in zip("abcde", groups.split(), strict=True)
    )
    with pytest.raises(UnclearFile, match="may stand for no group") as asked:
        read(text)
    assert [drawn(read(text, **x)) for x in asked.value.choices.values()] == [
        "a-b d-e c",
        "a-b c d e",
    ]


def test_a_word_among_numbered_vertices_is_a_question(read):
    with pytest.raises(UnclearFile, match="'outside'"):
        read("from,to\n1,2\n3,outside\n4,outside\n")


def test_the_bare_na_of_r_is_missing_and_a_quoted_one_may_be_a_gene(read):
    assert drawn(read('"from","to"\n"a","b"\n"c",NA\n"d",NA\n')) == "a-b c d"
    assert drawn(read('"from" "to"\n1 2\n3 NA\n')) == "1-2 3"
    for text in ('"from","to"\n"HA","NA"\n', '"from","to"\nHA,NA\n'):
        with pytest.raises(UnclearFile, match="'NA'"):
            read(text)


def test_an_age_is_no_infector_but_numbered_infectors_are_noticed(read):
    def table(cells):
        return "id,x,cluster\n" + "".join(f"{v},{x},A\n" for v, x in enumerate(cells, 1))

    assert read(table([3, 5, 2, "", 3, 1])).size() == 15
    with pytest.raises(UnclearFile, match="may name who infected"):
        read(table(["", 1, 1, 2, "", 5]))


def test_a_case_with_two_rows_is_named(read):
    assert "several rows, taken as one: 'b'." in read("id,infector\na,\nb,\nb,a\n").graph["report"]


def test_a_strict_workbook_whose_numbers_have_a_point(read):
    source, out = zipfile.ZipFile(io.BytesIO(workbook([["from", "to"], [1, 2]]))), io.BytesIO()
    with zipfile.ZipFile(out, "w") as strict:
        for name in source.namelist():
            part = source.read(name).replace(b"<v>2</v>", b"<v>2.0</v>")
            for kind in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(
                    b"schemas.openxmlformats.org/%s/2006" % kind, b"purl.oclc.org/ooxml/%s" % kind
                )
            strict.writestr(name, part)
    graph = read(out.getvalue())
    assert drawn(graph) == "1-2" and "commas" not in graph.graph["report"]


def test_a_workbook_of_people_offers_its_sheets(read):
    people = workbook([["ward", "beds"], ["A", 3]], [["id", "ward"], ["a", "A"], ["c", "B"]])
    with pytest.raises(UnclearFile, match="lists the people") as asked:
        read("a,b\nb,c\n", nodes=io.BytesIO(people))
    last = list(asked.value.choices.values())[-1]
    assert read("a,b\nb,c\n", nodes=io.BytesIO(people), **last).nodes["c"] == {"ward": "B"}


def test_households_that_are_numbered_within_villages(read):
    rows = "a,North,1\nb,North,1\nc,North,2\nd,South,1\ne,South,2\nf,South,2\n"
    text = "person,village,household\n" + rows
    with pytest.raises(UnclearFile, match="start again in each 'village'") as asked:
        read(text)
    apart, merged = (read(text, **choice) for choice in asked.value.choices.values())
    assert drawn(apart) == "a-b e-f c d" and merged.size() == 6
    assert drawn(read("person,sex,household\na,F,1\nb,M,1\nc,F,2\nd,M,2\n")) == "a-b c-d"


def test_an_export_can_list_the_vertices(read, tmp_path):
    text = "from,to\n+4477,+4478\n=a,@b\n"
    graph = read(text, nodes=export(find_clusters(read(text)), tmp_path / "clusters.csv"))
    assert list(graph) == ["+4477", "+4478", "=a", "@b"]
    assert set(graph.nodes["+4477"]) == {"address", "cluster", "label"}


def test_a_score_of_zero_is_a_question(read):
    text = "gene1,gene2,score\na,b,0\nb,c,0.5\n"
    with pytest.raises(UnclearFile, match="the number 0"):
        read(text)
    assert (
        drawn(read(text, weight=False)) == "a-b b-c"
        and drawn(read(text, weight="score")) == "b-c a"
    )
