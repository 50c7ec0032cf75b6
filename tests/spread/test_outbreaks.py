import io
import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import padic
from padic import datasets, read_network, simulate_outbreaks
from tests import oracles

TINY = nx.Graph()
TINY.add_weighted_edges_from(
    [
        (0, 1, 90),
        (1, 2, 8),
        (0, 2, 1),
        (2, 3, 2),
        (3, 4, 30),
        (4, 5, 0.5),
        (3, 5, 4),
        (0, 5, 1),
        (5, 6, 3),
    ]
)
TINY.add_nodes_from([7, 8])
HALVES = {0: "a", 1: "a", 2: "a", 3: "b", 4: "b", 5: "b", 7: "b"}
CLUB = nx.karate_club_graph()


def scaled(graph, share):
    copy = graph.copy()
    for u, v, own in copy.edges(data=True):
        own["weight"] *= share(u, v)
    return copy


def mean(law):
    return law @ np.arange(1, len(law) + 1)


def agrees(row, column, exact):
    return abs(row[column] - exact) < 4 * row[f"{column}_stderr"]


@pytest.mark.parametrize("Rs", [[0.3], [1.2], [0.2, 1.2, 1.9]])
@pytest.mark.parametrize("remaining", [0, 0.3])
def test_every_figure_is_that_of_exact_enumeration(Rs, remaining):
    found = simulate_outbreaks(TINY, Rs, groups=HALVES, remaining=remaining, people=1, seed=1)
    weights = np.array([x for *_, x in TINY.edges(data="weight")])
    assert -2 * np.expm1(-found.rate * weights).sum() / 9 == pytest.approx(found.R)
    whole, row = (x for _, x in found.to_frame().query("R == @found.R").iterrows())
    apart = scaled(TINY, lambda u, v: remaining if {u, v} in ({2, 3}, {0, 5}) else 1)
    assert row["contact_lost"] == pytest.approx(3 * (1 - remaining) / weights.sum())
    for own, graph in ((whole, TINY), (row, apart)):
        law = oracles.outbreak_law(graph, found.rate)
        assert agrees(own, "mean_size", mean(law)) and agrees(own, "large", law[2:].sum())
        drawn = found.sizes_at(found.R)[own["measure"]]
        assert (abs(drawn - law) <= 4 * np.sqrt(law / 20_000) + 1e-12).all()
    even = oracles.outbreak_law(TINY, found.rate * (1 - row["contact_lost"]))
    assert agrees(row, "mean_size_if_even", mean(even))
    assert found.ungrouped == {"group": 2} and "keeping all contacts: 2" in " ".join(
        repr(found).split()
    )


def test_taking_people_out_is_that_of_exact_enumeration():
    found = simulate_outbreaks(TINY, 1.2, groups=HALVES, people=1, seed=1)
    without = [
        mean(oracles.outbreak_law(scaled(TINY, lambda u, v, x=x: x not in (u, v)), found.rate))
        for x in TINY
    ]
    exact = without[2], without[1], np.mean(without)
    for (_, row), size in zip(found.removals.iterrows(), exact, strict=True):
        assert agrees(row, "mean_size", size)
    assert found.bridges().head(4).T.to_dict("list") == {
        2: ["a", 2, 11],
        3: ["b", 2, 36],
        0: ["a", 1, 92],
        5: ["b", 1, 8.5],
    }
    assert found.pairs().to_numpy().tolist() == [["a", "b", 2, 3, 1]]


@pytest.mark.parametrize("R", [0.8, 2])
def test_the_law_is_that_of_a_literal_epidemic(R):
    found, rng = simulate_outbreaks(CLUB, R, realizations=200_000, seed=1), np.random.default_rng(1)
    sizes = [oracles.sir_outbreak(CLUB, found.rate, rng) for _ in range(5000)]
    shares = np.bincount(sizes, minlength=35)[1:].cumsum() / 5000
    assert abs(shares - found.sizes["as it is"].cumsum()).max() < 1.63 / 5000**0.5


def test_more_links_than_a_batch_holds():
    graph, rng = nx.gnm_random_graph(3000, 12_000, seed=1), np.random.default_rng(1)
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, rng.pareto(1, 12_000), strict=True)), "weight"
    )
    found = simulate_outbreaks(graph, [0.5, 2.5, 6], realizations=400, seed=1)
    chances = -np.expm1(-found.rate * nx.to_numpy_array(graph))
    means = [
        np.square(oracles.sizes(oracles.coin_flips(np.triu(chances), rng))).sum() / 3000
        for _ in range(20)
    ]
    assert abs(found.to_frame()["mean_size"][1] - np.mean(means)) < 4 * stats.sem(means)


def test_the_errors_are_those_between_seeds():
    rows = [
        simulate_outbreaks(CLUB, realizations=200, seed=x).to_frame().iloc[0] for x in range(100)
    ]
    for name in ("mean_size", "large"):
        spread = np.std([row[name] for row in rows])
        assert spread == pytest.approx(np.mean([row[f"{name}_stderr"] for row in rows]), rel=0.25)


@settings(max_examples=20)
@given(st.lists(st.floats(1e-6, 1e6), min_size=10, max_size=10), st.floats(0.01, 3.99))
def test_any_weights_reach_r_and_give_a_law_whatever_their_unit(weights, R):
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        (*e, x) for e, x in zip(itertools.combinations(range(5), 2), weights, strict=True)
    )
    found = simulate_outbreaks(graph, [R / 2, R], realizations=50, seed=1)
    assert -2 * np.expm1(-found.rate * np.array(weights)).sum() / 5 == pytest.approx(
        R / 2, rel=1e-5
    )
    assert found.sizes.sum().tolist() == pytest.approx([1, 1])
    assert list(found.sizes.apply(mean)) == pytest.approx(list(found.to_frame()["mean_size"]))
    assert found.to_frame()["mean_size"].is_monotonic_increasing
    other = simulate_outbreaks(scaled(graph, lambda u, v: 64), R / 2, realizations=2)
    assert other.rate * 64 == pytest.approx(found.rate, rel=1e-5)


def test_the_high_school(sources):
    school = datasets.network("high-school")
    apart, tenth = (
        simulate_outbreaks(school, [1.5, 2, 3], groups="gt", remaining=share, seed=1)
        for share in (0, 0.1)
    )
    frame = apart.to_frame()
    assert 20 * apart.rate == pytest.approx(0.002612, abs=1e-6)
    assert frame["contact_lost"][1] == pytest.approx(0.065, abs=5e-4)
    assert list(frame["mean_size"]) == pytest.approx([44.5, 12, 131.3, 18.7, 245, 26.9], abs=1.3)
    assert list(frame["large"]) == pytest.approx([0.23, 0, 0.62, 0, 0.87, 0], abs=0.012)
    assert list(frame["mean_size_if_even"][1::2]) == pytest.approx([35, 113.9, 236.8], abs=1.3)
    assert list(tenth.to_frame()["mean_size"][1::2]) == pytest.approx([14.2, 27.3, 64], abs=0.7)


def test_groups_that_mean_nothing_do_not_beat_an_even_cut():
    graph = nx.gnm_random_graph(200, 2000, seed=1)
    found = simulate_outbreaks(graph, 6, groups={v: v % 2 for v in graph}, remaining=0.5, seed=1)
    assert found.best is None and "no better than" in repr(found)
    none = simulate_outbreaks(graph, groups=padic.find_groups(graph, seed=1), seed=1)
    assert len(none.to_frame()) == 1 and "no groups" in repr(none) and none.removals.empty


def test_found_given_and_fitted_groups_and_any_workers():
    graph = padic.PARG("3.4.10_23", p=0.08, ratio=12).graph(seed=1)
    for v in graph:
        graph.nodes[v].update(town=v % 23, house=v // 23 % 23)
    columns, options = ["town", "house"], {"realizations": 2000, "seed": 1}
    given = simulate_outbreaks(graph, groups=columns, workers=1, **options)
    fitted = simulate_outbreaks(
        graph, groups=padic.fit_groups(graph, columns), workers=3, **options
    )
    assert given.to_frame().equals(fitted.to_frame()) and given.best == "town"
    assert len(given.pairs("town")) == 3 and " / " in given.pairs("house")["one"][0]
    found = simulate_outbreaks(graph, groups=padic.find_groups(graph, seed=1), **options)
    assert found.to_frame()["measure"].tolist() == ["as it is", "level 1", "level 2"]


def read(text, **options):
    return read_network(io.StringIO(text), **options)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (CLUB, {"R": 5}, "cannot reach R = 5.*below 4.588"),
        (nx.empty_graph(3), {}, "must be below 0"),
        (CLUB, {"R": 0}, "R must be above 0"),
        (CLUB, {"R": []}, "number of values of R"),
        (CLUB, {"remaining": 10}, "remaining must be"),
        (CLUB, {"realizations": 10**9}, "realizations must be"),
        (CLUB, {"groups": "ward"}, "no attribute 'ward'"),
        (read("id,infector\n1,\n2,1\n"), {}, "who infected whom.*not the contacts"),
        (read("person,venue\na,x\nb,x\n"), {}, "shares a group.*not the contacts"),
        (nx.Graph([(1, 2, {"distance": 3})]), {}, "two samples.*not the contacts"),
        (read("a b 1\n", max_distance=2), {}, "two samples.*not the contacts"),
        *(
            (nx.Graph([(1, 2, {"weight": x})]), {}, "1 and 2 has the weight")
            for x in (-1, math.nan, "x")
        ),
    ],
)
def test_bad_input(graph, options, message):
    with pytest.raises(ValueError, match=message):
        simulate_outbreaks(graph, **options)
