"""Tables as people and programs write them. A warning that no test expects is an error."""

import csv
import gzip
import io
import itertools
import json
import pickle
import warnings

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic.io import column_names, read_network, unpack

pytestmark = pytest.mark.filterwarnings("error")


def drawn(graph):
    """The edges as a-b, then the isolated vertices."""
    edges = sorted("-".join(sorted(edge)) for edge in graph.edges)
    return " ".join(edges + sorted(nx.isolates(graph)))


# The reader does not yet read these as expected, or does not ask where it should.
NOT_YET_READ = """
    cluster-zero.csv distance-list.csv distance-matrix.tsv two-infectors.csv time-first.dat
    hash-header.csv note-like-header.tsv cytoscape-edges.csv old-namespace.graphml
    padded-value.graphml list-type.graphml list-type.gexf infinite-value.gml title.net
    nested.graphml two-mode.net one-percent.mtx row-number-id.csv places-as-infectors.csv
    unpadded-infector.csv source-and-location.csv out.mixed-spaces exponent.gml
    group-like-missing.csv
""".split()


@pytest.mark.parametrize("folder", ["published", "typed"])
def test_reference_files(shared, folder):
    folder = shared / "inputs" / folder
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if name in NOT_YET_READ:
            continue
        graph = read_network(folder / name, **expected["options"])
        sizes = sorted(map(len, nx.connected_components(graph)), reverse=True)
        found = dict(vertices=len(graph), edges=graph.size(), components=len(sizes))
        found |= dict(largest=sizes[:3], options=expected["options"])
        assert {key: found[key] for key in expected} == expected, name
        assert all(isinstance(label, str) for label in graph)


WEIGHTED = "source,target,weight\nÅsa,Bo,0.9\nBo,José,0.5\nJosé,Di,0.25\n"
LINE_LIST = "case_id,infector,town\nÅsa,,Ayr\nBo,Åsa,Ayr\nJosé,Bo,Rye\nDi,NA,Rye\n"
MATRIX = ",Åsa,Bo,José,Di\nÅsa,1,0.9,0,0\nBo,0.9,1,0.5,0\nJosé,0,0.5,1,0.25\nDi,0,0,0.25,1\n"
MEMBERS = "person,venue\nÅsa,inn\nBo,inn\nBo,gym\nJosé,gym\nDi,unknown\n"


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


FORMS = {
    "clean": lambda t: t,
    "tabs": lambda t: t.replace(",", "\t"),
    "bars": lambda t: t.replace(",", "|"),
    "decimal comma": lambda t: t.replace(",", ";").replace(".", ","),
    "padded": lambda t: t.replace(",", " , "),
    "quoted": lambda t: "\n".join(",".join(f'"{c}"' for c in row) for row in rows_of(t)),
    "windows": lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda t: t.replace("\n", "\r"),
    "no final line end": lambda t: t[:-1],
    "utf-16": lambda t: t.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": lambda t: t.encode("utf-16-le"),
    "one split accent": lambda t: t.replace("é", "e\u0301", 1),
    "title": lambda t: "Contacts from May to June\n\n" + t,
    "details": lambda t: "Exported,2024-05-01\nBy,the clinic\n,\n" + t,
    "sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "comments": lambda t: "# made by a script\n" + t.replace("\nBo", "\n# a remark, here\nBo", 1),
    "empty rows": lambda t: t.replace("\n", "\n\n,\n  \n"),
    "trailing separator": lambda t: t.replace("\n", ",\n"),
    "extra column": lambda t: t.replace("\n", ",note\n"),
    "columns reversed": lambda t: "\n".join(",".join(row[::-1]) for row in rows_of(t)),
    "code fence": lambda t: f"```csv\n{t}```\n",
    "gzip": lambda t: gzip.compress(t.encode()),
    "xlsx": lambda t: workbook([["Read me"]], [["A title"], [], *rows_of(t)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", [WEIGHTED, LINE_LIST, MATRIX, MEMBERS], ids=range(4))
def test_every_form_of_every_table_gives_one_graph(read, text, form):
    options = {"threshold": 0.5} if "." in text else {}
    assert drawn(read(FORMS[form](text), **options)) == "Bo-José Bo-Åsa Di"


@pytest.mark.parametrize("text", [WEIGHTED, LINE_LIST, MATRIX, MEMBERS], ids=range(4))
def test_western_text_gives_that_graph_too_and_says_that_it_was_a_guess(read, text):
    options = {"threshold": 0.5} if "." in text else {}
    with pytest.warns(UserWarning, match="not UTF-8.*Åsa.*encoding="):
        assert drawn(read(text.encode("cp1252"), **options)) == "Bo-José Bo-Åsa Di"
    assert drawn(read(text.encode("cp1252"), encoding="cp1252", **options)) == "Bo-José Bo-Åsa Di"


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("cp1250", "Łukasz Michał Żaneta"),
        ("cp1250", "Dvořák Šťastný Černý"),
        ("iso8859_2", "Łoś Ząb Żak"),
        ("cp1251", "Ольга Иван Пётр"),
        ("cp1253", "Νίκος Μαρία Ελένη"),
        ("cp1254", "Işık Çağrı Şule"),
        ("mac_roman", "José Müller Zoë"),
        ("gb18030", "张三 李四 王五"),
        ("cp932", "田中 佐藤 鈴木"),
        ("cp949", "김민수 이서연 박지훈"),
    ],
)
@pytest.mark.parametrize("padding", ["", "\n"])  # An even number of bytes could be UTF-16.
def test_no_other_code_page_is_read_in_silence(read, encoding, names, padding):
    a, b, c = names.split()
    data = f"id,infector\n{a},\n{b},{a}\n{c},unknown\n{padding}".encode(encoding)
    with pytest.raises((UserWarning, ValueError), match="encoding="):
        read(data)
    graph = read(data, encoding=encoding)
    assert list(graph) == [a, b, c] and list(graph.edges) == [(a, b)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("from,to\n001,1\n1e3,1000\n", "001-1 1000-1e3"),
        ("Source,TARGET\nCase#1,Case#2\n#3,#4\n", "#3-#4 Case#1-Case#2"),
        ("#love #war\n#war #peace\n", "#love-#war #peace-#war"),
        ("#node1\tnode2\tcombined_score\nnan\tNA\t1\nnan\tna2\t1\n", "NA-nan na2-nan"),
        ("source,target\nnan,iav\nnan,na\n", "iav-nan na-nan"),
        ("source,target\n=1+1,<b>\n$x$,<b>\n", "$x$-<b> <b>-=1+1"),
        ("source,target\na,\nb,\n,c\nd,e\n", "d-e a b c"),
        ("source,target\na,a\nb,c\nc,b\n", "b-c a"),
        ("source,target\na,b\nsource,target\nc,d\n", "a-b c-d"),
        ("source,target,weight\na,b,0\nb,c,2\n", "b-c a"),
        ("Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,1\n", "a-b"),
        ("protein1 protein2 combined_score\n9606.A 9606.B 490\n", "9606.A-9606.B"),
        (
            "# Nodes: 3 Edges: 1\n# FromNodeId\tToNodeId\n0\t40000000000\n",
            "0-40000000000 isolated 1",
        ),
        ("% bip unweighted\n1 1\n2 1\n", "left 1-right 1 left 2-right 1"),
        ("% sym positive\n1 2 1 99\n2 3 4 100\n", "1-2 2-3"),
        ("1,2\n", "1-2"),
        ("1 2\n3  4\n5\t6\n7\t8\n9\t10\n", "1-2 10-9 3-4 5-6 7-8"),
        ("#Nodes 4\n1 2\n3 4\n", "1-2 3-4"),
        ("1 2 3\n2 3 4\n3 4 5\n", "1-2 2-3 3-4"),
        ("1,2\n2,3\n", "1-2 2-3"),
        ("1 2 5\n2 3 6\n1 4 7\n", "1-2 1-4 2-3"),
        ("1 2 0,5\n2 3 0,7\n", "1-2 2-3"),
        ("My network\n\n1,2\n2,3\n", "1-2 2-3"),
        ("a,b\nc,d\n", "a-b c-d"),
        ("p7\np1,p2\np3,p4\n", "p1-p2 p3-p4 p7"),
        ("ann,bo\nbo,cy\n", "ann-bo bo-cy"),
        ("ann bo {}\nbo cy {}\n", "ann-bo bo-cy"),
        ("u,v\n1,2\n3,4\n", "1-2 3-4"),
        ("gene1,gene2\nTP53,MDM2\n", "MDM2-TP53"),
        ("0,1\nann,bo\ncy,di\n", "ann-bo cy-di"),
        (",0,1\n0,5,6\n1,7,8\n2,8,9\n", "5-6 7-8 8-9"),
        (",source,target\n0,5,6\n1,7,8\n", "5-6 7-8"),
        ('"","V1","V2"\n"1",5,6\n"2",7,8\n', "5-6 7-8"),
        ('"from" "to"\n"1" 5 6\n"2" 7 8\n', "5-6 7-8"),
        ('"from","to"\n"1",5,6\n"2",7,8\n', "5-6 7-8"),
        ('"id" "infector"\n"1" "a" NA\n"2" "b" "a"\n', "a-b"),
        ("id,infector\n1,\n2,1.0\n3,9.0\n", "1-2 3-9"),
        ("id,infector\na,\nb,\n", "a b"),
        ("id,infector\nunknown,\nb,unknown\n", "b-unknown"),
        ("Case ID,Infected by\nc1,x9\nc2,x9\n", "c1-x9 c2-x9"),
        ("0,1,0\n1,0,0\n0,0,0\n", "1-2 3"),
        ("a,b,c\n0,1,0\n1,0,0\n0,0,0\n", "a-b c"),
        ("0,1,2\n0,1,0\n1,0,0\n0,0,0\n", "0-1 2"),
        (",0,1,2\n0,0,1,0\n1,1,0,0\n2,0,0,0\n", "0-1 2"),
        ("gene,a,b,c\nc,0,0,NaN\na,NaN,1,0\nb,1,NaN,0\n", "a-b c"),
        ('"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 0\n"c" 0 0 0\n', "a-b c"),
        ('"","X1","X2","X3"\n"1",0,1,0\n"2",1,0,0\n"3",0,0,0\n', "1-2 3"),
        (",a,b,c\na,,,\nb,1,,\nc,0,0,\n", "a-b c"),
        (",a,b,c\na,FALSE,TRUE,FALSE\nb,TRUE,FALSE,FALSE\nc,FALSE,FALSE,FALSE\n", "a-b c"),
    ],
)
def test_tables_that_need_no_option(read, text, expected):
    assert drawn(read(text)) == expected


@pytest.mark.parametrize(
    "word", ["", "NA", "n/a", "nan", "Unknown", "UNKNOWN.", "not known", "?", "-", "-1", "#N/A"]
)
def test_a_placeholder_joins_nobody(read, word):
    assert drawn(read(f"id,infector\na,{word}\nb,{word}\nc,a\n")) == "a-c b"
    assert drawn(read(f"case,venue\na,{word}\nb,{word}\nc,x\na,x\n")) == "a-c b"
    named = read(f"Fall,von\na,{word}\nb,{word}\nc,a\n", source="von", target="Fall")
    assert drawn(named) == "a-c b"


@pytest.mark.parametrize(
    "text, message, options, expected",
    [
        ("giver,taker\nann,bo\n", "header=False", dict(source="GIVER", target="taker"), "ann-bo"),
        ("BRCA1,BRCA2\nTP53,MDM2\n", "header", dict(header=False), "BRCA1-BRCA2 MDM2-TP53"),
        ("node1,node2\nnode3,node4\n", "header", dict(header=True), "node3-node4"),
        ("pupil,room\n1,1\n2,1\n", "roles.*'pupil', 'room'", dict(group="room"), "1-2"),
        ("a,x,b\nb,y,c\n", "roles", dict(source=0, target=2), "a-b b-c"),
        ("id,infector\nc1,Wuhan\nc2,Wuhan\n", "Line 2.*Wuhan", dict(missing=["Wuhan"]), "c1 c2"),
        ("id,infector\n1,0\n2,0\n", "Line 2.*'0'", dict(keep=["0"]), "0-1 0-2"),
        ("id,infector\nc1,\nc2,C1\n", "Line 3.*similar=", dict(similar="merge"), "c1-c2"),
        ("id,infector\n01,\n02,1\n", "Line 3.*similar=", dict(similar="keep"), "02-1 01"),
        ("id,infector\n100000,\n7,1e+05\n", "similar=", dict(similar="merge"), "100000-7"),
        ("id,infector\na,\nb,\nc,a; b\n", "Line 4.*several", dict(missing="a; b"), "a b c"),
        ("case,venue\na,Inn\nb,inn\n", "Line 3.*similar=", dict(similar="merge"), "a-b"),
        ("from,to\nunknown,a\nunknown,b\n", "join", dict(keep="unknown"), "a-unknown b-unknown"),
        ('"from","to"\n"NA","HA"\n"NA","M1"\n', "join", dict(keep="NA"), "HA-NA M1-NA"),
        (",a,b\na,1,0.3\nb,0.3,1\n", "threshold=", dict(threshold=0.3), "a-b"),
        (",a,b\na,1,-0.3\nb,-0.3,1\n", "absolute", dict(threshold=0.3, absolute=True), "a-b"),
        ("from,to\nTBD,a\nTBD,b\nb,c\n", "join", dict(missing="TBD"), "b-c a"),
        ("from,to\n-1,5\n-1,6\n", "Line 2.*join", dict(keep="-1"), "-1-5 -1-6"),
        ("id,infector\nc1,\nc2,c1?\n", "Line 3.*'c1\\?'", dict(missing="c1?"), "c1 c2"),
        ("id,infector\n1,\n2,\n3,1 2\n", "Line 4.*several", dict(keep="1 2"), "1 2-3 1 2"),
        ("complex,gene\nx,a;b\nx,c\n", "Line 2.*several", dict(keep="a;b"), "a;b-c"),
        ("from~to\na~b\n", "separator=", dict(separator="~"), "a-b"),
    ],
)
def test_an_unclear_table_names_the_option_that_settles_it(read, text, message, options, expected):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert drawn(read(text, **options)) == expected


@pytest.mark.parametrize(
    "text, message, expected",
    [
        ("from,to\na,NA\nb,NA\nc,a\n", "keep=", "a-c b"),
        ("1,2\n3,4\n5;6\n", "Line 3.*separator", "1-2 3-4 5;6"),
        ("1,2\n#3,4\n5,6\n", "Line 2.*comment", "#3-4 1-2 5-6"),
        ("4 2\n1 2\n3 4\n", "Line 1.*counts", "1-2 2-4 3-4"),
        ("1;2\n3,4\n5,6\n", "line 1 as a title", "3-4 5-6"),
        ("from,to\nDl,a\ndl,b\n", "similar=", "Dl-a b-dl"),
        ("from,to\nab.,c\nａｂ,d\n", "similar=", "ab.-c d-ａｂ"),
        ("node1,node2\nnode2,node3\n", "header=True", "node1-node2 node2-node3"),
        ("from,to,weight\na,b,1\nb,c,2\nTotal,,3\n", "line 4.*Total", "a-b b-c"),
        ("id,infector\na,\nb,a\n\nSource: the ministry,\n", "line 5", "a-b"),
        ("name,infector\nAnn,abroad\nBo,abroad\n", "'abroad'.*missing=", "Ann-abroad Bo-abroad"),
        ("gene1,gene2\n1-Mar,a\n1-Mar,b\n", "dates.*'1-Mar'", "1-Mar-a 1-Mar-b"),
        ('from,to,note\na,b,"big\nc,d,tall"\n', "quote on line 2", "a-b"),
    ],
)
def test_a_doubtful_reading_warns(read, text, message, expected):
    with pytest.warns(UserWarning, match=message) as caught:
        graph = read(text)
    assert drawn(graph) == expected
    assert str(caught[0].message) in graph.graph["report"]


@pytest.mark.parametrize(
    "content, options, message",
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("# nothing here\n", {}, "empty"),
        ("source,target\n", {}, "no rows"),
        (np.random.default_rng(0).bytes(999), {}, "binary"),
        (pickle.dumps(nx.path_graph(3)), {}, "binary"),
        (gzip.compress(WEIGHTED.encode(), mtime=0)[:-9], {}, "cut off"),
        (workbook([["a", "b"]])[:-99], {}, "cut off"),
        ("<!DOCTYPE html>\n<p>Sign in</p>", {}, "web page"),
        ("from,to\na,b\nc", {}, "Line 3 .*cut off"),
        ('from,to\na,b\nc,"d', {}, "line 3.*cut off"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", {}, "line 3 .*cut off"),
        (",a,b,c\na,0,1,0\nb,1,0,0\n", {}, "cut off"),
        ("0,1,0,0\n1,0,0,0\n0,0,0,1\n", {}, "roles"),
        ("from,to,weight\na,b,0,5\nb,c,0,7\n", {}, "Line 2 has more fields"),
        ("from,to\n" + "a,b\n" * 300 + "Lee, Ann,b\n", {}, "Line 302 has more fields"),
        ('from,to,weight,note\na,b,1,"x\ny"\n\nb,c,high,\n', {"threshold": 1}, "Line 5.*'high'"),
        ("from;to;weight\na;b;1,234\n", {"threshold": 2}, "Line 2.*decimal="),
        ("from,to\na,b\n", {"threshold": 1}, "weight="),
        (",v1,v2,v3\na,1,0,0\nb,1,1,0\nc,0,0,1\nd,0,0,1\n", {}, "roles"),
        ('complex,gene\nx,"a, b, c"\n', {}, "Line 2.*several"),
        ("id,source\nc1,Wuhan\nc2,Wuhan\n", {"source": "source", "target": "id"}, "Wuhan"),
        ("from,to\n001,002\n", {"nodes": [1, 2, 3]}, "'1' where the file has '001'"),
        ("from,to\na,b\n", {"source": "who", "target": "to"}, "no column 'who'.*'from', 'to'"),
        ("from,to,to\na,b,c\n", {}, "more than one column"),
        ("id,infector\na,\n,a\n", {}, "Line 3 .*no id"),
        ("case,venue,household\nc1,1,2\n", {}, "roles"),
        ("# Nodes: 99999999999 Edges: 1\n1 2\n", {}, "limit"),
        ("case,venue\n" + "".join(f"c{i},x\n" for i in range(7000)), {}, "limit"),
        (WEIGHTED, {"nodes": 3}, "names 4"),
        (WEIGHTED, {"nodes": 10**9}, "at most"),
        (WEIGHTED, {"absolute": True}, "threshold"),
        (WEIGHTED, {"encoding": "klingon"}, "not known"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"nodes": "abc"},
        {"nodes": 4.5},
        {"nodes": pd.DataFrame({"Id": ["Bo"]})},
        {"nodes": {"Bo": "Ayr"}},
        {"threshold": "1"},
    ],
)
def test_options_of_the_wrong_type(read, options):
    with pytest.raises(TypeError):
        read(WEIGHTED, **options)


def test_unpacked_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 10_000)
    monkeypatch.setattr(unpack, "MAX_WORKBOOK_BYTES", 10_000)
    for content in (gzip.compress(b"1,2\n" * 9999), workbook([[1, 2]] * 200)):
        with pytest.raises(ValueError, match="Unpacked.*limit"):
            read(content)


@pytest.mark.parametrize(
    "cell, options, value",
    [
        ("−0,5", {}, -0.5),
        ("1 250,5", {}, 1250.5),
        ("1,234", {"decimal": ","}, 1.234),
        ("1,234", {"decimal": "."}, 1234),
        ("1.234,5", {"decimal": ","}, 1234.5),
        ("5E-01", {}, 0.5),
    ],
)
def test_numbers(read, cell, options, value):
    assert read(f"from;to;weight\na;b;{cell}\n", **options)["a"]["b"] == {"weight": value}


@pytest.mark.parametrize("label", ["Niëlâ Fuçdärô", "Łódź", "Ольга", "张三", "Ann 👩‍🔬"])
def test_utf8_is_not_taken_for_another_encoding(read, label):
    assert set(read(f"source,target,weight\nalpha,{label},0.9\n")) == {"alpha", label}


def test_a_named_encoding(read):
    assert drawn(read("from,to\nЯн,Ия\n".encode("koi8_r"), encoding="koi8-r")) == "Ия-Ян"


def test_workbooks_have_sheets_numbers_and_merged_cells(read):
    two = workbook([["id", "infector"], [1, ""], [2, 1.0], ["002", 2]], [["from", "to"], [5, 6]])
    with pytest.raises(ValueError, match="sheet=.*'Sheet', 'Sheet1'"):
        read(two)
    assert drawn(read(two, sheet="sheet")) == "002-2 1-2"
    book = openpyxl.load_workbook(io.BytesIO(workbook(rows_of("case,venue\na,x\nb,\nc,\n"))))
    book.active.merge_cells("B2:B3")
    book.save(out := io.BytesIO())
    assert drawn(read(out.getvalue())) == "a-b c"


CASES = [["Case ID", "Infected by", "Age"], ["M1", "", 34], ["M2", "M1", 5], ["M3", "?", 50]]


@pytest.mark.parametrize("margin", [0, 2])
@pytest.mark.parametrize(
    "notes",
    [
        [["Notes"], ["* probable"], [], ["Prepared by J. Doe"]],
        [["Total cases", 3], ["Last updated", "1 March"]],
        [["Key", "? = not known"]],
        [["Source: the county"]],
        [["Notes:"], ["Ward 7", "closed"]],
    ],
)
def test_notes_below_a_sheet_are_no_cases(read, notes, margin):
    rows = [[""] * margin + row for row in [["Measles, 2024"], [], *CASES, [], *notes]]
    with pytest.warns(UserWarning, match="Left out below the table, from line 8"):
        assert drawn(read(workbook(rows))) == "M1-M2 M3"


def test_cases_below_an_empty_row_stay(read):
    assert drawn(read(workbook([*CASES, [], ["B-1"], ["B-2", "B-1"]]))) == "B-1-B-2 M1-M2 M3"


def test_headings_among_the_rows_are_pointed_out(read):
    book = workbook([CASES[0], ["Week 1"], *CASES[1:], ["Note: all recovered"]])
    with pytest.warns(UserWarning, match="Line 2 .*'Week 1', 'Note: all recovered'.*missing="):
        read(book)
    assert drawn(read(book, missing=["Week 1", "Note: all recovered"])) == "M1-M2 M3"


@pytest.mark.parametrize("score, threshold", [(0.9, 700), (900, 0.7)])
def test_a_threshold_on_the_other_scale_of_string(read, score, threshold):
    with pytest.warns(UserWarning, match="another scale"):
        read(f"#node1\tnode2\tcombined_score\nACT1\tCOF1\t{score}\n", threshold=threshold)


@pytest.mark.parametrize("word", ["sporadic", "No cluster", "not assigned"])
def test_cases_outside_any_cluster_make_none(read, word):
    assert drawn(read(f"case,cluster\na,{word}\nb,{word}\nc,1\nd,1\n")) == "c-d a b"


def test_nodes_adds_isolated_vertices(read):
    assert drawn(read("1,2\n", nodes=pd.Series([1, 2, 3, None]))) == "1-2 3"
    assert drawn(read("1,2\n", nodes=[2, 3])) == "1-2 3"
    assert drawn(read("from,to\nisolated 1,b\n", nodes=3)) == "b-isolated 1 isolated 2"
    assert read("1,2\n", nodes={3: {"ward": "A"}}).nodes["3"] == {"ward": "A"}


def test_attributes_and_the_reason_for_sizes_alone(read):
    cases = read(LINE_LIST)
    assert cases.nodes["José"] == {"town": "Rye"}
    assert cases.graph["edge_kind"] == "infections"
    members = read("case,venue,age\na,x,07\na,y,07\nb,y,9\n")
    assert dict(members.nodes(data=True)) == {"a": {"age": "07"}, "b": {"venue": "y", "age": "9"}}
    assert members.graph["edge_kind"] == "groups"
    assert read(WEIGHTED).graph["edge_kind"] == "contacts"


def test_the_report_counts_what_was_merged_and_left_out(read):
    graph = read("from,to,weight\na,b,1\nb,a,3\na,a,5\nb,c,0.1\nd,,1\n", threshold=1, nodes=6)
    assert graph["a"]["b"]["weight"] == 3
    assert {
        "Read 'network.csv' (edge list). Vertices: 6. Edges: 1.",
        "Cells that name nobody (''): 1.",
        "Loops left out: 1.",
        "Links below 1 left out: 1.",
        "Repeated or reversed links merged: 1.",
        "Isolated vertices added: 2.",
    } <= set(graph.graph["report"].splitlines())


def test_the_graph_is_an_ordinary_one(read):
    graph = read("1,2\n2,3\n")
    graph["1"]["2"]["seen"] = True
    graph.nodes["1"]["age"] = 3
    graph.add_edge("3", "4")
    graph.remove_node("2")
    assert drawn(graph) == "3-4 1"
    assert graph.nodes["3"] == graph["3"]["4"] == {}
    assert "report" in "".join(nx.generate_graphml(graph))


def test_column_names():
    assert column_names(io.StringIO(WEIGHTED)) == ["source", "target", "weight"]
    assert column_names(io.StringIO("giver,taker\nann,bo\n")) == ["giver", "taker"]
    assert column_names(io.StringIO("*Vertices 2\n*Edges\n")) == []


LABELS = st.text("ab01#%,;'\"é=<$.-_", min_size=1, max_size=4).map(lambda text: text + "7")


@given(
    st.lists(st.tuples(LABELS, LABELS, st.integers(1, 9)), min_size=1, max_size=20),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_what_pandas_writes_comes_back(rows, separator, index):
    frame = pd.DataFrame(rows, columns=["source", "target", "weight"])
    text = frame.to_csv(sep=separator, index=index)
    graph = read_network(io.StringIO(text), threshold=4, similar="keep")
    expected = nx.empty_graph([label for row in rows for label in row[:2]])
    expected.add_weighted_edges_from(
        sorted((row for row in rows if row[2] >= 4 and row[0] != row[1]), key=lambda row: row[2])
    )
    assert graph.adj == expected.adj


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4)), min_size=1, max_size=25))
def test_members_of_a_group_are_all_joined(rows):
    graph = read_network(io.StringIO("member,group\n" + "".join(f"{a},{b}\n" for a, b in rows)))
    expected = nx.empty_graph(str(member) for member, _ in rows)
    for (a, one), (b, other) in itertools.combinations(rows, 2):
        if one == other and a != b:
            expected.add_edge(str(a), str(b))
    assert graph.adj == expected.adj


@given(st.lists(st.sampled_from([*'ab01,,;\t "#%\n\n', "id", "infector", "from", "to", "NA"])))
def test_any_text_gives_a_graph_or_a_value_error(pieces):
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            graph = read_network(io.StringIO("".join(pieces)))
    except ValueError as error:
        assert str(error)[0].isupper()
    else:
        assert len(graph) and "" not in graph and not nx.number_of_selfloops(graph)
