"""Distances in the shapes that their programs write, small and large."""

import io
import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from padic import UnclearFile, find_clusters, read_network
from padic.io import to_bytes

pytestmark = pytest.mark.filterwarnings("error")

SHAPES = {
    "square": lambda i, j: True,
    "lower": lambda i, j: j <= i,
    "lower without a diagonal": lambda i, j: j < i,
    "upper": lambda i, j: j >= i,
    "upper without a diagonal": lambda i, j: j > i,
}
SIZES = 6, 130  # The large ones are read without cells of text.


def samples(n, names="S{}", scale=1):
    places = np.random.default_rng(n).integers(0, n // 3 + 2, (n, 2))
    places[1] = places[0]
    labels = [names.format(i + 11) for i in range(n)]
    return pd.DataFrame(abs(places[:, None] - places).sum(axis=2) * scale, labels, labels)


def rows(matrix, shape, padding=None):
    for i, (name, row) in enumerate(matrix.iterrows()):
        cells = (f"{x:g}" if SHAPES[shape](i, j) else padding for j, x in enumerate(row))
        yield [name, *(cell for cell in cells if cell is not None)]


def text(lines, mark="\t"):
    return "".join(mark.join(line) + "\n" for line in lines)


def check(content, matrix, cut=2, **options):
    source = io.StringIO(content) if isinstance(content, str) else content
    graph = read_network(source, max_distance=cut, **options)
    close = {(u, v): x for (u, v), x in matrix.stack().items() if u < v and x <= cut}
    assert set(graph) == set(matrix) and graph.graph["edge_kind"] == "distances"
    assert {tuple(sorted(ends)): x for *ends, x in graph.edges(data="distance")} == close


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("padding", [None, "", "NA", "0"])
@pytest.mark.parametrize("names", ["S{}", "{}"])
def test_every_shape_under_a_header(n, shape, padding, names):
    matrix = samples(n, names)
    for corner, mark in (("", ","), ("snp-dists 1.2.0", "\t"), ("id", ";")):
        check(text([[corner, *matrix], *rows(matrix, shape, padding)], mark), matrix)
    check(text([["", *matrix], *rows(matrix, shape, padding)]).removesuffix("\n"), matrix)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("padding", [None, ""])
def test_every_shape_with_names_only_down(n, shape, padding):
    check(text(rows(matrix := samples(n), shape, padding), ","), matrix)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("padding", [None, ""])
def test_a_triangle_without_its_empty_row_or_column(n, padding):
    matrix = samples(n)
    lower = [row[:n] for row in rows(matrix, "lower without a diagonal", padding)]
    check(text([["", *matrix.columns[:-1]], *lower[1:]], ","), matrix)
    check(text([["", *matrix], *lower[1:]], ","), matrix)
    upper = list(rows(matrix, "upper without a diagonal", padding))[:-1]
    check(text([["", *matrix], *upper], ","), matrix)
    upper = [[name, *cells[1 - n :]] for name, *cells in upper]
    check(text([["", *matrix.columns[1:]], *upper], ","), matrix)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("form", ["tabs", "relaxed", "strict", "wrapped", "numbered"])
def test_phylip(n, shape, form):
    names = {"strict": "B. s {}", "numbered": "{}"}.get(form, "a_long_name_{}.fa")
    matrix, lines = samples(n, names, 1 / 8), [f"   {n}"]
    for name, *cells in rows(matrix, shape):
        if form in ("wrapped", "numbered"):
            cells = [f"\n {x}" if i % 4 == 3 else x for i, x in enumerate(cells)]
        lines.append(("\t" if form == "tabs" else " ").join([f"{name:<10}", *cells]))
    check("\n".join(lines), matrix, cut=0.25)
    with pytest.raises(UnclearFile, match="seem to be distances"):
        read_network(io.StringIO("\n".join(lines)))
    if form == "tabs":
        with pytest.raises(UnclearFile, match=f"declares {n} rows"):
            read_network(io.StringIO("\n".join(lines[:-1])), max_distance=1)


@pytest.mark.parametrize("n", SIZES)
def test_as_pandas_r_and_spreadsheets_save_it(n):
    matrix = samples(n, scale=0.5)
    check(matrix, matrix)
    check(matrix.iloc[::-1], matrix)
    check(matrix.to_csv(index=False), matrix)
    check(matrix.to_csv(quoting=1), matrix)
    check(matrix.to_csv(sep=" ", quoting=2).removeprefix('"" '), matrix)
    check(matrix.to_csv(sep=";", decimal=",").replace("\n", ";\r\n\r\n"), matrix)
    check("Our isolates\n\n" + matrix.to_csv(float_format="%.18e"), matrix)
    check("".join(f",{line}\n" for line in matrix.to_csv().splitlines()), matrix)
    numbered = samples(n, "{}")
    check(numbered.to_csv(index=False), numbered)


@pytest.mark.parametrize("n", SIZES)
def test_a_faulty_matrix_is_refused(n):
    for value, message in ((99, "not symmetric: from 'S12' to 'S15'"), (-1, "cannot be negative")):
        matrix = samples(n)
        matrix.iloc[1, 4] = value
        with pytest.raises(UnclearFile, match=message):
            check(matrix.to_csv(), matrix)
    matrix = samples(n).astype(object)
    matrix.iloc[4, 1] = "failed"
    with pytest.raises(UnclearFile, match="(?s)'failed'.*Line 6"):
        check(matrix.to_csv(), matrix)
    check(matrix.to_csv(), samples(n), missing=["failed"])
    with pytest.raises(UnclearFile, match="cut off"):
        check(matrix[:-2].to_csv(), matrix)


def test_blanks_among_links_are_no_triangle():
    graph = read_network(io.StringIO(",a,b,c,d\na,,1,1,\nb,1,,,\nc,1,,,\nd,,,,\n"))
    assert list(graph.edges) == [("a", "b"), ("a", "c")]


def test_lists_of_every_pair_need_a_cut():
    matrix = samples(6)
    pairs = [(u, v, str(matrix[u][v])) for u, v in itertools.combinations(matrix, 2)]
    mash = [(u, v, str(x), "0", "990/1000") for (u, v), x in matrix.stack().items()]
    lists = [
        text(mash),
        text(row[:3] for row in mash),
        text(pairs),
        text([("Query", "Reference", "Core", "Accessory"), *((*row, "0.1") for row in pairs)]),
        text([("sample1", "sample2", "SNP differences"), *pairs]),
        text([("sample1", "sample2", "changes"), *pairs]),
    ]
    for content in lists:
        check(content, matrix)
        for options in ({}, {"source": 0, "target": 1}):
            with pytest.raises(UnclearFile) as asked:
                read_network(io.StringIO(content), **options)
            assert any("max_distance" in choice for choice in asked.value.choices.values())


def test_an_export_of_distances_opens_again_and_knows_its_cut():
    graph = read_network(samples(6), max_distance=2)
    for result in (graph, find_clusters(graph, [2, 0])):
        stored = to_bytes(result, ".graphml")
        back = read_network(io.BytesIO(to_bytes(read_network(io.BytesIO(stored)), ".graphml")))
        assert nx.utils.edges_equal(back.edges(data=True), graph.edges(data=True))
        assert find_clusters(back, [2, 0]).addresses == find_clusters(graph, [2, 0]).addresses
        with pytest.raises(ValueError, match="above the max_distance=2"):
            find_clusters(back, [3])
        with pytest.raises(UnclearFile, match="only the links up to a distance of 2"):
            read_network(io.BytesIO(stored), max_distance=3)
