"""Tables as people and programs write them. Any warning is an error."""

import csv
import gzip
import io
import itertools
import json
import pickle
import re
import zipfile

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic.io import UnclearFile, column_names, files, read_network, reading

pytestmark = pytest.mark.filterwarnings("error")


def drawn(graph):
    """The edges as a-b, then the isolated vertices."""
    edges = sorted("-".join(sorted(edge)) for edge in graph.edges)
    return " ".join(edges + sorted(nx.isolates(graph)))


def figures(graph):
    sizes = sorted(map(len, nx.connected_components(graph)), reverse=True)
    return dict(vertices=len(graph), edges=graph.size(), components=len(sizes), largest=sizes[:3])


@pytest.mark.parametrize("folder", ["published", "typed"])
def test_reference_files(shared, folder):
    folder = shared / "inputs" / folder
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        options, others = expected.pop("options"), expected.pop("same_or_error", [])
        graph = read_network(folder / name, **options)
        assert expected.items() <= figures(graph).items(), name
        assert all(isinstance(label, str) for label in graph)
        for options in others:
            try:
                assert expected.items() <= figures(read_network(folder / name, **options)).items()
            except UnclearFile as error:
                assert error.choices, name


WEIGHTED = "source,target,weight\nÅsa,Bo,0.9\nBo,José,0.5\nJosé,Di,0.25\n"
LINE_LIST = "case_id,infector,town\nÅsa,,Ayr\nBo,Åsa,Ayr\nJosé,Bo,Rye\nDi,NA,Rye\n"
MATRIX = ",Åsa,Bo,José,Di\nÅsa,1,0.9,0,0\nBo,0.9,1,0.5,0\nJosé,0,0.5,1,0.25\nDi,0,0,0.25,1\n"
DISTANCES = ",a,b,c,d\na,0,0,4,90\nb,0,0,4,90\nc,4,4,0,88\nd,90,90,88,0\n"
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
    if text is MATRIX and "column" in form:  # It is then no longer a matrix.
        with pytest.raises(UnclearFile):
            read(FORMS[form](text), **options)
        return
    assert drawn(read(FORMS[form](text), **options)) == "Bo-José Bo-Åsa Di"


@pytest.mark.parametrize("names", ["IL-1β TNF-α NF-κB", "°C µm ±5", "Å Ø É", "张三 Ольга Nguyễn"])
@pytest.mark.parametrize("repeats", [1, 200])
def test_valid_utf8_is_never_taken_for_another_encoding(read, names, repeats):
    a, b, c = names.split()
    assert list(read(("source,target\n" + f"{a},{b}\n{b},{c}\n" * repeats).encode())) == [a, b, c]


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("cp1252", "José François Müller"),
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
    try:
        graph = read(data)
        assert "Encoding: " in graph.graph["report"]
        assert list(graph) == [a, b, c] or not encoding.endswith(
            ("1251", "1252", "1253", "30", "932", "49")
        )
    except UnclearFile as error:
        assert {"encoding": "cp1250"} in error.choices.values()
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
        ("2 3 4\n1 2 3\n3 4 5\n", "1-2 2-3 3-4"),
        ("1 2 0.5\n2 3 1\n3 4 2\n4 5 2\n", "1-2 2-3 3-4 4-5"),
        ("% sym positive\n1 2\t1\t50\n2 3\t1\t60\n", "1-2 2-3"),
        ("# source, target, year\n0,1,2001\n0,2,2002\n", "0-1 0-2"),
        ("# links from Ann to Bo\n1 2\n", "1-2"),
        ("interaction,name\nbinds,A (x) (binds) B\n", "A (x)-B"),
        ("id,infector\na,\nb,\nc,a; b\n", "a-c b-c"),
        ("id,infector\n1,\n2,\n3,1 2\n4,1 or 7\n", "1-3 1-4 2-3 4-7"),
        ("id,infector\nA and B,\nC,A and B\n", "A and B-C"),
        ("infector.case,infectee.case\nHA634,IG290\nHA634,GP180\n", "GP180-HA634 HA634-IG290"),
        ("1,2\n2,3\n", "1-2 2-3"),
        ("1 2 5\n2 3 6\n1 4 7\n", "1-2 1-4 2-3"),
        ("1 2 0,5\n2 3 0,7\n", "1-2 2-3"),
        ("My network\n\n1,2\n2,3\n", "1-2 2-3"),
        ("p7\np1,p2\np3,p4\n", "p1-p2 p3-p4 p7"),
        ("Who,Where\nperson,team\nann,1\nbo,1\n", "ann-bo"),
        ("p1,p2\nv1,v2\np2,p3\n", "p1-p2 p2-p3 v1-v2"),
        ("id;infector\n0;\n1;\n2;1,0\n", "1-2 0"),
        ("case,team\na,98\nb,99\nc,99\n", "b-c a"),
        ("ann,bo\nbo,cy\n", "ann-bo bo-cy"),
        ("ann bo {}\nbo cy {}\n", "ann-bo bo-cy"),
        ("u,v\n1,2\n3,4\n", "1-2 3-4"),
        ("gene1,gene2\nTP53,MDM2\n", "MDM2-TP53"),
        (",0,1\n0,5,6\n1,7,8\n2,8,9\n", "5-6 7-8 8-9"),
        (",source,target\n0,5,6\n1,7,8\n", "5-6 7-8"),
        ('"","V1","V2"\n"1",5,6\n"2",7,8\n', "5-6 7-8"),
        ('"from" "to"\n"1" 5 6\n"2" 7 8\n', "5-6 7-8"),
        ('"from","to"\n"1",5,6\n"2",7,8\n', "5-6 7-8"),
        ('"id" "infector"\n"1" "a" NA\n"2" "b" "a"\n', "a-b"),
        ("id,infector\n1,\n2,1.0\n3,9.0\n", "1-2 3-9"),
        ("id,infector\na,\nb,\n", "a b"),
        ("id,infector\nunknown,\nb,unknown\n", "b-unknown"),
        ("Case ID,Infected by\nc1,c9\nc2,c9\n", "c1-c9 c2-c9"),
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


ROW_NUMBERS = "id,code,infector\n1,11,\n2,12,11\n3,13,12\n"
PLACES = "case,contact of,place\nc1,,inn\nc2,c1,gym\nc3,,inn\n"


@pytest.mark.parametrize(
    "text, line, choice, expected",
    [
        ("BRCA1,BRCA2\nTP53,MDM2\n", 1, dict(header=False), "BRCA1-BRCA2 MDM2-TP53"),
        ("node1,node2\nnode3,node4\n", 1, dict(header=True), "node3-node4"),
        ("node1,node2\nnode2,node3\n", 1, dict(header=False), "node1-node2 node2-node3"),
        ("a,b\nc,d\n", 1, dict(header=False), "a-b c-d"),
        ("0,1\nann,bo\ncy,di\n", 1, dict(header=True), "ann-bo cy-di"),
        ("4 2\n1 2\n3 4\n", 1, dict(header=False), "1-2 2-4 3-4"),
        ("20 1 2\n20 3 4\n40 1 2\n60 2 5\n", 1, dict(source=1, target=2), "1-2 2-5 3-4"),
        ("60 1 2\n40 2 3\n20 3 4\n20 1 2\n", 1, dict(source=1, target=2), "1-2 2-3 3-4"),
        ("1 2 3\n2 3 4\n3 4 5\n", 1, dict(source=0, target=1), "1-2 2-3 3-4"),
        ("a, b;c\na, b;d\n", 1, dict(separator=";"), "a, b-c a, b-d"),
        ("a b 1\nb c 0\n", 2, dict(weight=2), "a-b c"),
        ("a b 1\nb c 0\n", 2, dict(weight=False), "a-b b-c"),
        ("id,infector\nc1,Wuhan\nc2,\n", 2, dict(missing=["Wuhan"]), "c1 c2"),
        ("id,infector\nc1,Ward 3\nc2,Ward 3\n", 2, dict(missing=["Ward 3"]), "c1 c2"),
        ("name,infector\nAnn,Cy\nBo,Cy\n", 2, dict(keep=["Cy"]), "Ann-Cy Bo-Cy"),
        ("id,infector\n1,0\n2,0\n", 2, dict(keep=["0"]), "0-1 0-2"),
        ("id,infector\n1,999\n2,999\n", 2, dict(missing=["999"]), "1 2"),
        ("id,infector\n1,#REF!\n2,1\n", 2, dict(missing=["#REF!"]), "1-2"),
        ("id,infector\nc1,\nc2,c1?\n", 3, dict(missing=["c1?"]), "c1 c2"),
        ("id,infector\nNA,\nb,NA\n", 2, dict(keep=["NA"]), "NA-b"),
        ("id,infector\nc1,\nc2,C1\n", 3, dict(similar="merge"), "c1-c2"),
        ("id,infector\nC01,\nC02,C1\n", 3, dict(similar="merge"), "C01-C02"),
        ("id,infector\n01,\n02,1\n", 3, dict(similar="keep"), "02-1 01"),
        ("id,infector\n100000,\n7,1e+05\n", 3, dict(similar="merge"), "100000-7"),
        ("id,infector\na,c\nb,a\nc,b\n", 2, dict(kind="edge list"), "a-b a-c b-c"),
        (ROW_NUMBERS, 2, dict(source="infector", target="code"), "11-12 12-13"),
        (PLACES, 2, dict(source="contact of", target="case"), "c1-c2 c3"),
        (PLACES, 2, dict(source="case", group="place"), "c1-c3 c2"),
        ("case,venue,team\na,x,1\nb,y,1\n", 2, dict(source="case", group="team"), "a-b"),
        ("case,cluster\na,0\nb,0\nc,1\nd,1\n", 2, dict(missing=["0"]), "c-d a b"),
        ("case,cluster\n0,0\n1,0\n2,1\n3,1\n", 2, dict(missing=["0"]), "2-3 0 1"),
        ("case,cluster\na,1\nb,88\nc,88\n", 3, dict(missing=["88"]), "a b c"),
        ("case,cluster\na,Nan\nb,Nan\n", 2, dict(keep=["Nan"]), "a-b"),
        ("case,venue\na,Inn\nb,inn\n", 3, dict(similar="merge"), "a-b"),
        ("complex,gene\nx,a;b\nx,c\n", 2, dict(keep=["a;b"]), "a;b-c"),
        ('from,to\na,"b, c"\nb,d\n', 2, dict(keep=["b, c"]), "a-b, c b-d"),
        ("from,to\nunknown,a\nunknown,b\n", 2, dict(keep=["unknown"]), "a-unknown b-unknown"),
        ("from,to\nNA,HA\nNA,M1\n", 2, dict(keep=["NA"]), "HA-NA M1-NA"),
        ("from,to\nTBD,a\nTBD,b\nb,c\n", 2, dict(missing=["TBD"]), "b-c a"),
        ("from,to\n-1,5\n-1,6\n", 2, dict(keep=["-1"]), "-1-5 -1-6"),
        ("from,to\nDl,a\ndl,b\n", 2, dict(similar="keep"), "Dl-a b-dl"),
        ("from,to\nab.,c\nａｂ,d\n", 2, dict(similar="merge"), "ab.-c ab.-d"),
        ("gene1,gene2\n1-Mar,a\n1-Mar,b\n", 2, dict(keep=["1-Mar"]), "1-Mar-a 1-Mar-b"),
        ("person,team\nann,1\nbo,1\nTotal,2\n", 4, dict(missing=["Total"]), "ann-bo"),
        ("1,2\n１,3\n", 2, dict(similar="merge"), "1-2 1-3"),
        ("1,2\n3,4\n5;6\n", 3, dict(missing=["5;6"]), "1-2 3-4"),
        ("1,2\n#3,4\n5,6\n", 2, dict(keep=["#3"]), "#3-4 1-2 5-6"),
        ("from,to,weight\na,b,1\nb,c,2\nTotal,,3\n", 4, dict(missing=["Total"]), "a-b b-c"),
    ],
)
def test_an_unclear_table_shows_its_line_and_the_choice_that_settles_it(
    read, text, line, choice, expected
):
    with pytest.raises(UnclearFile) as caught:
        read(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert line in error.lines and choice in error.choices.values()
    assert f"Line {line}: " in str(error) and all(f"{name}=" in str(error) for name in choice)
    assert "=" not in error.cause
    assert drawn(read(text, **choice)) == expected


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("giver,taker\n1,2\n", dict(source="GIVER", target="taker"), "1-2"),
        ("pupil,room\n1,1\n2,1\n", dict(group="room"), "1-2"),
        ("a,x,b\nb,x,c\n", dict(source=0, target=2), "a-b b-c"),
        (",a,b\na,1,0.3\nb,0.3,1\n", dict(threshold=0.3), "a-b"),
        (",a,b\na,1,-0.3\nb,-0.3,1\n", dict(threshold=0.3, absolute=True), "a-b"),
        ("from~to\na~b\n", dict(separator="~"), "a-b"),
        ("ID1,ID2,Distance\na,b,0\nb,c,0.02\n", dict(max_distance=0.015), "a-b c"),
        ("ID1,ID2,Distance\nK1|B|1983,K2|B|1990,0\n", dict(max_distance=0), "K1|B|1983-K2|B|1990"),
        (",a,b,c\na,0,2,Inf\nb,2,0,Inf\nc,Inf,Inf,0\n", dict(max_distance=2), "a-b c"),
        (DISTANCES, dict(max_distance=4), "a-b a-c b-c d"),
        (DISTANCES, dict(max_distance=0), "a-b c d"),
        (",a,b,c\na,,,\nb,0,,\nc,9,9,\n", dict(max_distance=2), "a-b c"),
        (",a,b,c\na,0,0,0\nb,2,0,0\nc,9,8,0\n", dict(max_distance=2), "a-b c"),
    ],
)
def test_a_question_names_the_options_that_need_a_value(read, text, options, expected):
    with pytest.raises(UnclearFile) as caught:
        read(text)
    assert any(options.keys() <= choice.keys() for choice in caught.value.choices.values())
    assert drawn(read(text, **options)) == expected


@pytest.mark.parametrize(
    "text",
    [
        DISTANCES,
        "ID1,ID2,Distance\na,b,0\nb,c,0.02\n",
        "a\ta\t0\na\tb\t3\nb\tb\t0\nb\tc\t5\nc\tc\t0\n",
        "snp-dists 0.8\ta\tb\na\t0\t1\nb\t1\t0\n",
    ],
)
def test_distances_refuse_a_threshold(read, text):
    with pytest.raises(UnclearFile, match="distances.*\n.*max_distance="):
        read(text, threshold=1)
    kept = read(text, threshold=0.01, distances=False)
    assert min(weight for *_, weight in kept.edges(data="weight")) >= 0.01


@pytest.mark.parametrize("text", [MATRIX, "from,to,correlation\na,b,0.9\n"])
def test_similarities_refuse_a_greatest_distance(read, text):
    with pytest.raises(UnclearFile, match="similarities.*\n.*threshold="):
        read(text, max_distance=0.5)


def test_of_repeated_distances_the_least_stays(read):
    graph = read("from,to,snps\na,b,1\nb,a,3\nb,c,NA\n", max_distance=5)
    assert list(graph.edges(data=True)) == [("a", "b", {"distance": 1})]


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n2 3\n3 4 5 6\n4\n",
        "1 2\n2 3 4\n",
        "a,b,c\nb,c,\nc,,\n",
        "a: b\nb: c\nc:\n",
        "\n".join(nx.generate_adjlist(nx.petersen_graph())),
        "\n".join(nx.generate_multiline_adjlist(nx.petersen_graph())),
        "DL n=3\nformat = edgelist1\ndata:\n1 2\n2 3\n",
        "graph G {\na -- b\nb -- c\n}\n",
        "p edge 3 2\ne 1 2\ne 2 3\n",
        "1 Ann\n2 Bo\n#\n1 2\n",
        "# a\nb 0.5\n# b\nc 1\n",
        "nodedef>name VARCHAR\na\nedgedef>node1 VARCHAR,node2 VARCHAR\na,a\n",
        "((a,b),c);\n",
    ],
)
def test_a_format_that_is_not_read_is_never_half_read(read, text):
    with pytest.raises(ValueError):
        read(text)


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
        ("from,to\na,b\nc", {}, "cut off.*Line 3"),
        ('from,to\na,b\nc,"d', {}, "cut off.*Line 3"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", {}, "cut off.*Line 3"),
        (",a,b,c\na,0,1,0\nb,1,0,0\n", {}, "cut off"),
        ("0,1,0,0\n1,0,0,0\n0,0,0,1\n", {}, "the number 0"),
        ("from,to,weight\na,b,0,5\nb,c,0,7\n", {}, "more fields.*Line 2"),
        ("from,to\n" + "a,b\n" * 300 + "Lee, Ann,b\n", {}, "more fields.*Line 302"),
        ('from,to,weight,note\na,b,1,"x\ny"\n\nb,c,high,\n', {"threshold": 1}, "'high'.*Line 5"),
        ("from;to;weight\na;b;1,234\n", {"threshold": 2}, "Line 2.*decimal="),
        ("from,to\na,b\n", {"threshold": 1}, "weight="),
        (",v1,v2,v3\na,1,0,0\nb,1,1,0\nc,0,0,1\nd,0,0,1\n", {}, "what makes a link"),
        ('complex,gene\nx,"a, b, c"\n', {}, "several.*Line 2"),
        ("id,source\nc1,Wuhan\nc2,Wuhan\n", {"source": "source", "target": "id"}, "Wuhan"),
        ("from,to\n001,002\n", {"nodes": [1, 2, 3]}, "'001' and '1'"),
        ("from,to\na,b\n", {"source": "who", "target": "to"}, "no column 'who'.*'from', 'to'"),
        ("from,to,to\na,b,c\n", {}, "what makes a link"),
        ("id,infector\na,\n,a\n", {}, "no id.*Line 3"),
        ('from,to,note\na,b,"big\nc,d,tall"\n', {}, "quote.*Line 2"),
        ("from,to,snps\na,b,-1\n", {"max_distance": 3}, "'-1'"),
        (WEIGHTED, {"threshold": 1, "max_distance": 3}, "not both"),
        ("id,infector\na,\n", {"missing": "a"}, "no rows"),
        (WEIGHTED, {"kind": "matrix"}, "no square matrix"),
        ("# Nodes: 99999999999 Edges: 1\n1 2\n", {}, "limit"),
        ("case,venue\n" + "".join(f"c{i},x\n" for i in range(7000)), {}, "limit"),
        (WEIGHTED, {"nodes": 3}, "at least 4"),
        (WEIGHTED, {"nodes": 10**9}, "at most"),
        (WEIGHTED, {"absolute": True}, "threshold"),
        (WEIGHTED, {"encoding": "klingon"}, "another encoding"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(read, content, options, message):
    with pytest.raises(ValueError, match=f"(?s){message}"):
        read(content, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"header": "yes"},
        {"source": 1.5},
        {"nodes": 4.5},
        {"nodes": {"Bo": "Ayr"}},
        {"threshold": "1"},
    ],
)
def test_options_of_the_wrong_type(read, options):
    with pytest.raises(TypeError):
        read(WEIGHTED, **options)


def test_the_limit_on_vertices_is_none_on_rows(read, monkeypatch):
    monkeypatch.setattr(reading.check_limit, "__defaults__", (20,))
    assert len(read("from,to\n" + "a,b\n" * 30)) == 2


def test_unpacked_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    monkeypatch.setattr("padic.io.workbooks.MAX_WORKBOOK_BYTES", 10_000)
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
    with pytest.raises(ValueError, match="sheet='Sheet'\n.*sheet='Sheet1'"):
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
    with pytest.raises(UnclearFile, match="note.*\n  Line 8") as caught:
        read(workbook(rows))
    _, drop_all, *_ = caught.value.choices.values()
    assert drawn(read(workbook(rows), **drop_all)) == "M1-M2 M3"


def test_cases_below_an_empty_row_stay(read):
    assert drawn(read(workbook([*CASES, [], ["B-1"], ["B-2", "B-1"]]))) == "B-1-B-2 M1-M2 M3"


def test_headings_among_the_rows_are_pointed_out(read):
    book = workbook([CASES[0], ["Week 1"], *CASES[1:], ["Note: all recovered"]])
    with pytest.raises(UnclearFile, match="'Week 1', 'Note: all recovered'"):
        read(book)
    assert drawn(read(book, missing=["Week 1", "Note: all recovered"])) == "M1-M2 M3"


@pytest.mark.parametrize("score, threshold", [(0.9, 700), (900, 0.7)])
def test_a_threshold_on_the_other_scale_of_string(read, score, threshold):
    with pytest.raises(UnclearFile, match="another scale"):
        read(f"#node1\tnode2\tcombined_score\nACT1\tCOF1\t{score}\n", threshold=threshold)


@pytest.mark.parametrize("word", ["sporadic", "No cluster", "not assigned"])
def test_cases_outside_any_cluster_make_none(read, word):
    assert drawn(read(f"case,cluster\na,{word}\nb,{word}\nc,1\nd,1\n")) == "c-d a b"


def test_nodes_adds_isolated_vertices(read):
    assert drawn(read("1,2\n", nodes=pd.Series([1, 2, 3, None]))) == "1-2 3"
    assert drawn(read("1,2\n", nodes=[2, 3])) == "1-2 3"
    assert drawn(read("from,to\nisolated 1,b\n", nodes=3)) == "b-isolated 1 isolated 2"
    assert read("1,2\n", nodes={3: {"ward": "A"}}).nodes["3"] == {"ward": "A"}


PEOPLE = "row,Name,ward,age\n1,ann,A,7\n2,bo,NA,8\n3,cy,B,\n"


@pytest.mark.parametrize("form", ["clean", "tabs", "windows", "title", "xlsx", "DataFrame"])
def test_nodes_takes_a_table_of_people(read, tmp_path, form):
    nodes = pd.read_csv(io.StringIO(PEOPLE))
    if form != "DataFrame":
        content, nodes = FORMS[form](PEOPLE), tmp_path / "people"
        nodes.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert dict(read("from,to\nann,bo\n", nodes=nodes).nodes) == {
        "ann": {"row": "1", "ward": "A", "age": "7"},
        "bo": {"row": "2", "age": "8"},
        "cy": {"row": "3", "ward": "B"},
    }


@pytest.mark.parametrize(
    "people, third",
    [("3\t5B\n1\t5A\n2\t5A\n", {"column 2": "5B"}), ("id\n1\n2\n3\n", {}), ("3\n1\n2\n", {})],
)
def test_a_list_of_people_needs_no_header_and_no_second_column(read, people, third):
    graph = read("1,2\n", nodes=io.StringIO(people))
    assert drawn(graph) == "1-2 3" and graph.nodes["3"] == third


def test_a_list_of_people_is_checked_too(read):
    assert drawn(read("from,to\nann,bo\n", nodes=io.StringIO("cy,A\nann,A\nbo,B\n"))) == "ann-bo cy"
    with pytest.raises(UnclearFile, match="note.*'Total'"):
        read("from,to\nann,bo\n", nodes=io.StringIO("name,age\nann,3\nbo,4\nTotal,7\n"))
    with pytest.raises(UnclearFile, match="sheet of the workbook lists the people") as caught:
        read("1,2\n", nodes=io.BytesIO(workbook([[1, 2]], [[1, 2]])))
    assert all("nodes_sheet" in x for x in caught.value.choices.values())


def test_a_list_of_other_people_is_refused(read):
    with pytest.raises(UnclearFile, match="No column.*'x', 'y'"):
        read("from,to\nx,y\n", nodes=io.StringIO(PEOPLE))


@pytest.mark.parametrize("text", [WEIGHTED, LINE_LIST, MATRIX, MEMBERS], ids=range(4))
@pytest.mark.parametrize("index", [None, 0])
def test_a_data_frame_reads_as_its_file_does(text, index):
    frame = pd.read_csv(io.StringIO(text), index_col=index)
    before, options = frame.copy(), {"threshold": 0.5} if "." in text else {}
    assert drawn(read_network(frame, **options)) == "Bo-José Bo-Åsa Di"
    assert frame.equals(before)


def test_data_frames_of_numbers():
    assert drawn(read_network(pd.DataFrame({"id": [1, 2], "infector": [None, 1]}))) == "1-2"
    assert drawn(read_network(pd.DataFrame([["a", "b"], ["c", "d"]]))) == "a-b c-d"
    for labels in ([5, 3, 8, 1, 9], [0, 1, 2], [1, 2, 3, 4, 5], [0, 2, 1, 7]):
        path = nx.path_graph(labels)
        assert drawn(read_network(nx.to_pandas_adjacency(path))) == drawn(
            nx.relabel_nodes(path, str)
        )
    with pytest.raises(TypeError, match="got Graph"):
        read_network(path)


def test_a_formula_needs_a_stored_value(read):
    book = workbook([["id", "infector"], ["a", ""], ["b", "=A2"]])
    with pytest.raises(ValueError, match="B3.*no stored value"):
        read(book)
    for value, expected in (("a", "a-b"), ("", "a b")):  # As Excel stores a result that is text.
        with (
            zipfile.ZipFile(io.BytesIO(book)) as old,
            zipfile.ZipFile(out := io.BytesIO(), "w") as new,
        ):
            cell = f'<c r="B3" t="str"><f>A2</f><v>{value}</v></c>'.encode()
            for name in old.namelist():
                new.writestr(name, re.sub(rb'<c r="B3".*?</c>', cell, old.read(name)))
        assert drawn(read(out.getvalue())) == expected


def test_the_report_names_infectors_that_are_no_cases(read):
    report = read("id,infector\nc1,c7\nc2,c1\nc3,c1; c2\n").graph["report"]
    assert "kept as cases: 'c7'." in report and "several infectors: 1." in report
    assert "forest" not in report and "tree" not in report


def test_attributes_and_the_reason_for_sizes_alone(read):
    cases = read(LINE_LIST)
    assert cases.nodes["José"] == {"town": "Rye"}
    assert cases.graph["edge_kind"] == "infections"
    members = read("case,venue,age\na,x,07\na,y,07\nb,y,9\n")
    assert dict(members.nodes(data=True)) == {"a": {"age": "07"}, "b": {"venue": "y", "age": "9"}}
    assert members.graph["edge_kind"] == "groups"
    assert read(WEIGHTED).graph["edge_kind"] == "contacts"


def test_the_report_counts_what_was_merged_and_left_out(read):
    graph = read("from,to,score\na,b,1\nb,a,3\na,a,5\nb,c,0.1\nd,,1\n", threshold=1, nodes=6)
    assert graph["a"]["b"]["weight"] == 3
    assert {
        "Read 'network.csv' (edge list). Vertices: 6. Edges: 1.",
        "Missing values (''): 1.",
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
    assert column_names(io.StringIO("pupil,room\n1,7\n")) == ["pupil", "room"]
    assert column_names(io.StringIO("*Vertices 2\n*Edges\n")) == []


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 4)), min_size=1, max_size=25))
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
        graph = read_network(io.StringIO("".join(pieces)))
    except ValueError as error:
        assert str(error)[0].isupper()
    else:
        assert len(graph) and "" not in graph and not nx.number_of_selfloops(graph)
