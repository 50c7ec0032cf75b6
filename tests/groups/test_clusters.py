import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import squareform

import padic
from padic import datasets, export, find_clusters, read_network
from padic.io import to_bytes

CUTS = [12, 5, 0]
PLACES = st.lists(st.integers(0, 80), min_size=2, max_size=25)


def on_a_line(places):
    """Samples whose distances are the gaps between their places."""
    places = places if isinstance(places, dict) else {f"s{i}": x for i, x in enumerate(places)}
    graph = nx.complete_graph(places)
    nx.set_edge_attributes(
        graph, {e: abs(places[e[0]] - places[e[1]]) for e in graph.edges}, "distance"
    )
    return graph


def together(numbers):
    return np.equal.outer(numbers, numbers)


@given(n=st.integers(2, 70), seed=st.integers(0, 10**6), top=st.sampled_from([15, 400]))
def test_the_clusters_are_scipys(n, seed, top):
    distances = np.random.default_rng(seed).integers(0, top, n * (n - 1) // 2)
    graph, tree, cuts = nx.complete_graph(n), linkage(distances, "single"), [300, *CUTS]
    nx.set_edge_attributes(graph, dict(zip(graph.edges, distances, strict=True)), "distance")
    found, heights = find_clusters(graph, cuts[::-1]), squareform(cophenet(tree))
    labels, table = np.array(list(found.labels.values()), object), found.table()
    assert len(set(labels)) == n
    for level, (cut, numbers) in enumerate(zip(cuts, found.levels, strict=True), 1):
        assert (together(numbers) == together(fcluster(tree, cut, "distance"))).all()
        assert (together(numbers) == together(labels % found.prime**level)).all()
        for number, row in table[table["cut"] == cut].iterrows():
            members = np.flatnonzero(numbers == number)
            assert row["members"] == ", ".join(map(str, members)) and row["size"] == len(members)
            longest = heights[np.ix_(members, members)].max() if len(members) > 1 else np.nan
            assert row["longest link"] == pytest.approx(longest, nan_ok=True)


def test_tuberculosis(sources):
    found = find_clusters(datasets.network("tuberculosis"), [12, 5, 2, 0])
    sizes = [sorted(np.bincount(level)[1:], reverse=True) for level in found.levels]
    assert list(map(len, sizes)) == [2, 7, 15, 32]
    assert [x[:4] for x in sizes] == [[50, 2], [37, 8, 2, 2], [28, 4, 4, 2], [13, 5, 2, 2]]
    direct = find_clusters(datasets.networks.fetch("tuberculosis"), [12, 5, 2, 0])
    assert direct.table().equals(found.table())


@given(places=PLACES, weeks=st.lists(st.integers(1, 24), max_size=3), order=st.randoms())
def test_arrivals_rename_only_what_merges_and_no_number_returns(places, weeks, order):
    before, retired = None, [set() for _ in CUTS]
    for count in [*sorted(weeks), len(places)]:
        samples = [(f"s{i}", x) for i, x in enumerate(places[:count])]
        order.shuffle(samples)
        stored = before and io.BytesIO(to_bytes(before, ".csv"))
        now = find_clusters(on_a_line(dict(samples)), CUTS, previous=stored)
        assert (
            now.addresses
            == find_clusters(on_a_line(places[:count]), CUTS, previous=before).addresses
        )
        for old, new, gone in zip(
            before.partitions if before else (), now.partitions, retired, strict=False
        ):
            for number in set(new.values()):
                parts = {old[v] for v in old if new[v] == number}
                assert number in parts if parts else number not in gone | set(old.values())
            gone |= set(old.values()) - set(new.values())
        before = now


def test_what_changed():
    week = {"a": 0, "b": 1, "c": 10, "d": 11, "e": 12, "f": 30, "g": 31, "h": 50, "i": 51, "j": 52}
    before = find_clusters(on_a_line(week), 5)
    assert list(before.addresses.values()) == list("3311144222")
    now = find_clusters(
        on_a_line(week | {"k": 5, "l": 33, "m": 70, "n": 71, "o": 90}), 5, previous=before
    )
    rows = now.changes[["change", "was", "new members", "size"]]
    assert rows.T.to_dict("list") == {
        1: ["merged", "1, 3", 1, 6],
        4: ["grew", "4", 1, 3],
        5: ["new", "", 2, 2],
    }
    assert "1 new, 1 grew and 1 merged" in repr(now) and now.addresses["o"] == "6"
    del week["j"]
    fewer = find_clusters(on_a_line(week | {"c": 100}), 5, previous=before)
    assert fewer.changes["change"].to_dict() == {1: "split", 2: "shrank", 5: "split"}
    assert "missing now: 1" in repr(fewer) and fewer.addresses["d"] == "1"


def test_the_previous_table_survives_a_spreadsheet(tmp_path):
    week = {"007": 0, "+4477": 20, "=x": 21, "'@y": 40}
    before = find_clusters(on_a_line(week), CUTS)
    path, graph = export(before, tmp_path / "a.csv"), on_a_line({"z": 60, "y": 60, "x": 61} | week)
    table = pd.read_csv(path, dtype=str).replace("007", "7")[::-1]
    table.to_excel(tmp_path / "a.xlsx", index=False)
    (tmp_path / "b.csv").write_text("Week 1\n\n" + table.to_csv(sep=";", index=False))
    for previous in (path, tmp_path / "a.xlsx", tmp_path / "b.csv", before.to_frame(), table):
        assert (
            before.addresses.items()
            <= find_clusters(graph, CUTS, previous=previous).addresses.items()
        )


def test_weights_line_lists_and_plain_graphs():
    graph = nx.Graph(
        [("a", "b", {"weight": 9}), ("b", "c", {"weight": 2}), ("d", "e", {"weight": 1})]
    )
    found = find_clusters(graph, [9, 2])
    assert found.cuts == (2, 9) and list(found.addresses.values()) == "1.1 1.1 1.2 2.3 3.4".split()
    assert found.table()["weakest link"].iloc[0] == 2
    cases = read_network(io.StringIO("id,infector,ward\nc1,,A\nc2,,B\nc3,c2,B\n"))
    frame = find_clusters(cases).to_frame()
    assert (
        frame["cluster"].tolist() == [2, 1, 1]
        and list(frame) == "address cluster label ward".split()
    )
    own = read_network(io.StringIO("id,Cluster\na,X\nb,X\n"))
    assert find_clusters(own, previous=find_clusters(own)).changes.empty
    assert find_clusters(nx.DiGraph(["ab", "cd"])).partitions == ({"a": 1, "b": 1, "c": 2, "d": 2},)
    assert find_clusters(nx.empty_graph(2), CUTS).addresses == {0: "1.1.1", 1: "2.2.2"}
    assert "(c2,c3)level-1-group-1" in find_clusters(cases).to_newick()


def test_distances_are_sent_here():
    graph = read_network(io.StringIO("a b 0\nb c 3\na c 3\n"), max_distance=5)
    with pytest.raises(ValueError, match="find_clusters"):
        padic.find_groups(graph)


LINE = on_a_line([0, 3, 9])
READ = read_network(io.StringIO("a b 1\nb c 7\n"), max_distance=5)
LAST_WEEK = find_clusters(LINE, CUTS).to_frame()


@pytest.mark.parametrize(
    ("graph", "cuts", "previous", "message"),
    [
        (READ, [12, 5], None, "read the file again with max_distance=12"),
        (
            read_network(io.StringIO("a b 3\nb c 7\n"), threshold=5),
            2,
            None,
            "below the threshold=5",
        ),
        (LINE, [5, -1], None, "0 or more"),
        (LINE, [], None, "empty"),
        (LINE, [np.nan], None, "a cut must be"),
        (nx.path_graph(3), CUTS, None, "these links have none"),
        (nx.Graph([(1, 2, {"distance": -2})]), CUTS, None, "1 and 2 has a negative distance"),
        (nx.Graph([(1, 2, {"distance": 2}), (2, 3)]), CUTS, None, "2 and 3 has no number"),
        (LINE, [12, 5], LAST_WEEK, "same cuts"),
        (LINE, None, LAST_WEEK, "same cuts"),
        (READ, None, find_clusters(READ, 1), "same cuts"),
        (LINE, CUTS, LAST_WEEK.rename(index=str.swapcase).add_prefix("x", axis=0), "none of these"),
        (LINE, CUTS, pd.concat([LAST_WEEK] * 2), "must have one row"),
        (LINE, CUTS, find_clusters(LINE, CUTS).table(), "table of members"),
        (io.StringIO("from,to,weight\na,b,5\n"), CUTS, None, "does not show that it holds"),
    ],
)
def test_bad_input(graph, cuts, previous, message):
    with pytest.raises(ValueError, match=message):
        find_clusters(graph, cuts, previous=previous)
