"""A pair's rows become one link, before any cut."""

from collections import Counter
from io import StringIO

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import UnclearFile, find_groups, read_network
from padic.datasets.networks import fetch
from padic.inquiry import Inquiry, Upload

ROWS = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("cde"), st.integers(1, 9)), min_size=1
)


def weights(text, **options):
    graph = read_network(StringIO(text), **options)
    return {"".join(sorted(ends)): x for *ends, x in graph.edges(data="weight")}


@given(
    ROWS, st.sampled_from(["seconds", "Duration (s)", "count", "n_contacts"]), st.integers(1, 20)
)
def test_durations_and_counts_add_up_before_the_cut(rows, heading, cut):
    sums = Counter()
    for u, v, x in rows:
        sums[u + v] += x * (u != v)
    text = f"from,to,{heading}\n" + "".join(f"{u},{v},{x}\n" for u, v, x in rows)
    assert weights(text, threshold=cut) == {pair: x for pair, x in sums.items() if x >= cut}


def test_a_log_with_no_numbers_weighs_each_pair_by_its_rows():
    log = "time,from,to\n1,a,b\n2,b,a\n3,a,b\n4,b,c\n"
    assert weights(log) == {"ab": 3, "bc": 1} and weights(log, threshold=2) == {"ab": 3}
    assert weights(log, weight=False) == {"ab": None, "bc": None}
    with pytest.raises(UnclearFile, match="(?s)Which column.*count the rows"):
        weights(log.replace("time", "strength"), threshold=2)
    with pytest.raises(UnclearFile, match="Which column"):
        weights("from,to\na,b\nb,a\nb,c\n", threshold=2)


@pytest.mark.parametrize("heading", ["seconds", "weight"])
def test_a_pair_listed_once_each_way_is_one_link(heading):
    text = f"from,to,{heading}\na,b,20\nb,a,20\nb,c,5\n"
    assert weights(text) == {"ab": 20, "bc": 5} and weights(text, repeats="sum")["ab"] == 40
    assert weights("from,to\na,b\nb,a\nb,c\n") == {"ab": None, "bc": None}


def test_a_log_that_lists_each_contact_both_ways_counts_it_once():
    assert weights("from,to,seconds\na,b,20\nb,a,20\na,b,30\nb,a,30\n") == {"ab": 50}


def test_other_numbers_are_a_question_and_scores_never_add():
    text = "from,to,weight\na,b,2\nb,a,3\nb,c,1\n"
    with pytest.raises(UnclearFile, match="such as 'b' and 'a'|such as 'a' and 'b'") as asked:
        weights(text)
    assert [weights(text, **x)["ab"] for x in asked.value.choices.values()] == [5, 3, 2]
    for heading in ("score", "correlation", "confidence"):
        assert weights(text.replace("weight", heading), weight=heading)["ab"] == 3


def test_one_stray_word_drops_no_weights_but_a_column_of_words_is_none():
    text = "from,to,duration\na,b,5\na,b,7\nb,c,about 3\n"
    with pytest.raises(UnclearFile, match="'about 3'") as asked:
        weights(text)
    assert [weights(text, **x)["ab"] for x in asked.value.choices.values()] == [12, None]
    assert weights("from,to,duration\na,b,<5 min\nb,c,long\n") == {"ab": None, "bc": None}


def test_no_column_of_numbers_is_dropped_in_silence():
    text = "from,to,value,minutes,age,note\na,b,1,5,31,x\nb,c,1,7,,y\n"
    assert weights(text) == {"ab": 5, "bc": 7}
    assert "not taken as weights: 'value', 'age'." in read_network(StringIO(text)).graph["report"]


@pytest.mark.parametrize(
    "options", [{"distances": True}, {"max_distance": 9, "edge_kind": "contacts"}]
)
def test_distances_are_never_weights(options):
    graph = nx.Graph([("a", "b", {"weight": 0}), ("b", "c", {"weight": 4})])
    for text in ("from,to,weight\na,b,0\nb,c,4\n", "\n".join(nx.generate_graphml(graph))):
        edges = read_network(StringIO(text), **options).edges(data=True)
        assert [own for *_, own in edges] == [{"distance": 0}, {"distance": 4}]


def test_a_single_precision_cut_keeps_the_pair_at_it():
    text = "ID1,ID2,Distance\na,b,0.015\nb,c,0.016\n"
    assert list(read_network(StringIO(text), max_distance=np.float32(0.015)).edges) == [("a", "b")]
    assert weights("from,to,score\na,b,0.1\n", threshold=np.float32(0.1)) == {"ab": 0.1}


def test_a_real_log_gives_its_classes(sources):
    log = fetch("high-school")
    assert read_network(log, source=1, target=2, threshold=45).size() == 687
    found = find_groups(read_network(log, source=1, target=2), seed=1)
    assert found.weights == "used" and 9 in found.parameters["groups"]


def test_the_form_offers_to_leave_bad_weights_out():
    rows = "".join(f"v{u},v{v},{u - 1.5}\n" for u, v in nx.ring_of_cliques(3, 5).edges)
    inquiry = Inquiry(Upload("signed.csv", f"from,to,weight\n{rows}".encode()))
    with pytest.raises(UnclearFile, match="weight -1.5") as asked:
        _ = inquiry.seen
    assert not inquiry.choose(*asked.value.choices.values()).seen.has_weights
