"""Real groups: counts against a loop over pairs, the test's level, and the prime."""

import functools
import itertools
import pickle
import re
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import padic
from padic.groups.given import fit_groups


def by_digits(graph, prime, depth):
    return {f"level {k}": {v: v % prime**k for v in graph} for k in range(1, depth + 1)}


def blocks(sizes, inside, between, seed=1):
    graph = nx.random_partition_graph(sizes, inside, between, seed=seed)
    return graph, "block"


@given(st.integers(0, 10**6), st.integers(12, 20))
def test_counts_and_intervals_match_a_loop_over_pairs(seed, n):
    rng = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(n, 0.5, seed=seed)
    town, house = rng.integers(2, size=n), rng.integers(3, size=n)
    pairs, edges = Counter(), Counter()
    for u, v in itertools.combinations(graph, 2):
        level = 0 if town[u] != town[v] else 1 if house[u] != house[v] else 2
        pairs[level] += 1
        edges[level] += graph.has_edge(u, v)
    assume(len(pairs) == 3)
    columns = {"town": dict(enumerate(town)), "house": dict(enumerate(3 * town + house))}
    levels = fit_groups(graph, columns, permutations=19, seed=1).levels
    assert [(x.pairs, x.edges) for x in levels] == [(pairs[k], edges[k]) for k in range(3)]
    for x in levels:
        if 0 < x.edges < x.pairs:  # The one-sided intervals have a test of their own.
            tails = (
                stats.binom.sf(x.edges - 1, x.pairs, x.low),
                stats.binom.cdf(x.edges, x.pairs, x.high),
            )
            assert tails == pytest.approx((0.025, 0.025))


def test_the_p_value_matches_a_count_of_all_arrangements():
    graph = nx.Graph([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (2, 3)])
    result = fit_groups(graph, {"side": {v: v < 3 for v in graph}}, permutations=9999, seed=1)
    exact = 2 / 20  # Of the 20 ways to choose a side, two keep both triangles whole.
    assert abs(result.p_value - exact) < 3 * result.stderr
    assert abs(result.levels[1].p_value - exact) < 3 * result.stderr


@pytest.mark.parametrize(
    "make",
    [
        lambda s: nx.gnp_random_graph(60, 0.1, seed=s),
        lambda s: nx.barabasi_albert_graph(60, 2, seed=s),
    ],
    ids=["ER", "hubs"],
)
def test_false_alarms_stay_at_five_percent(make):
    alarms, trials = 0, 400
    for seed in range(trials):
        place = np.random.default_rng(seed).permutation(60)
        columns = {"town": dict(enumerate(place // 20)), "house": dict(enumerate(place // 5))}
        alarms += fit_groups(make(seed), columns, permutations=39, seed=seed).p_value <= 0.05
    low, high = stats.binom.interval(0.99, trials, 0.05)
    assert low <= alarms <= high


def test_roles_that_differ_in_degree_or_link_outwards_do_not_stick_together():
    roles = {"role": {v: v < 100 for v in range(200)}}
    busy = [nx.expected_degree_graph([12] * 100 + [3] * 100, seed, False) for seed in range(20)]
    fits = [fit_groups(graph, roles, permutations=99, seed=1) for graph in busy]
    assert all(fit.p_value <= 0.05 for fit in fits)
    assert sum(fit.assortative for fit in fits) <= stats.binom.isf(0.01, 20, 0.05)
    outwards = fit_groups(nx.bipartite.gnmk_random_graph(100, 100, 600, 1), roles, seed=1)
    assert "not shown to stick together" in outwards.verdict
    for sizes in ([30, 30], [190, 10]):
        assert "groups explain" in fit_groups(*blocks(sizes, 0.2, 0.05), seed=1).verdict


def test_a_level_is_tested_given_the_one_above():
    alarms, ties, trials = 0, 0, 200
    for seed in range(trials):
        graph, _ = blocks([20, 20, 20], 0.4, 0.02, seed)
        columns = {"town": {v: v // 20 for v in graph}, "house": {v: v // 5 for v in graph}}
        _, town, house = fit_groups(graph, columns, permutations=39, seed=seed).levels
        ties += round(40 * town.p_value) - 1
        alarms += house.p_value <= 0.05
    assert alarms <= stats.binom.isf(0.01, trials, 0.05)
    # Of the 34,650 ways to deal 12 houses to 3 towns, 6 give the real towns back.
    assert ties <= stats.binom.isf(0.01, 39 * trials, 6 / 34_650)


def poisson_regression(design, counts):
    """The coefficients and their covariance, by Newton's method."""
    beta = np.linalg.lstsq(design, np.full(len(counts), np.log(np.mean(counts))))[0]
    for _ in range(30):
        means = np.exp(design @ beta)
        covariance = np.linalg.pinv(design.T @ (means[:, None] * design), rcond=1e-13)
        beta = beta + covariance @ design.T @ (counts - means)
    return beta, covariance


@functools.cache
def expected_by_activity(units, linked):
    """Each pair of vertices shares evenly in what its two units expect."""
    counts = Counter(tuple(sorted(pair)) for pair in units)
    edges = Counter(tuple(sorted(pair)) for pair in itertools.compress(units, linked))
    design = np.eye(np.max(units) + 1)[list(counts)].sum(axis=1)
    beta = poisson_regression(design, np.array([edges[pair] for pair in counts]))[0]
    means = dict(zip(counts, np.exp(design @ beta), strict=True))
    return np.array([means[pair] / counts[pair] for pair in map(tuple, np.sort(units))])


@pytest.mark.parametrize("sizes", [(15, 15, 15, 15), (40, 10, 6, 8)])
def test_the_preferences_are_those_of_a_regression_on_all_pairs(sizes):
    graph, _ = blocks(list(sizes), 0.6, 0.15)
    house = np.repeat(range(4), sizes)
    u, v = np.triu_indices(len(graph), 1)
    shared = np.column_stack([house[u] // 2 == house[v] // 2, house[u] == house[v]])
    design = np.hstack([shared, np.eye(len(graph))[u] + np.eye(len(graph))[v]])
    beta, covariance = poisson_regression(design, nx.to_numpy_array(graph)[u, v])
    columns = {"town": dict(enumerate(house // 2)), "house": dict(enumerate(house))}
    for k, level in enumerate(fit_groups(graph, columns, permutations=19, seed=1).levels[1:]):
        assert level.preference == pytest.approx(np.exp(beta[k]), rel=1e-4)
        width = np.log(level.preference_high / level.preference_low)
        assert 1 <= width / (2 * 1.96 * covariance[k, k] ** 0.5) < 1.15  # It is a little cautious.


def by_activity(activities, same, preference, degree, rng):
    rates = np.outer(activities, activities) * np.where(same[:, None] == same, preference, 1)
    chances = rates * degree * len(rates) / rates.sum()
    return nx.from_numpy_array(np.triu(rng.random(rates.shape) < chances, 1), edge_attr=None)


@pytest.mark.parametrize("preference", [1, 3])
def test_the_preference_allows_for_one_large_active_group(preference):
    ward, rng, trials = np.repeat(range(4), [150, 30, 30, 30]), np.random.default_rng(1), 100
    covered = claimed = 0
    for seed in range(trials):
        graph = by_activity(np.where(ward == 0, 2, 1), ward, preference, 10, rng)
        fit = fit_groups(graph, {"ward": dict(enumerate(ward))}, permutations=39, seed=seed)
        covered += fit.levels[1].preference_low < preference < fit.levels[1].preference_high
        claimed += "rises" in fit.reason
    assert covered >= stats.binom.ppf(0.005, trials, 0.95)
    assert claimed == trials if preference > 1 else claimed <= stats.binom.isf(0.01, trials, 0.05)


def test_a_level_that_differs_only_in_activity_is_not_certified():
    house, rng, trials = np.repeat(range(24), 10), np.random.default_rng(1), 100
    columns = {"town": dict(enumerate(house >= 16)), "house": dict(enumerate(house))}
    alarms = 0
    for seed in range(trials):
        graph = by_activity(np.where(house < 16, 2, 1), house, 8, 12, rng)
        _, town, own = fit_groups(graph, columns, permutations=39, seed=seed).levels
        alarms += town.p_value <= 0.05
        assert own.p_value <= 0.05
    assert alarms <= stats.binom.isf(0.01, trials, 0.05)


def test_weights_alone_show_given_groups_and_noise_is_left_aside():
    rng, graph = np.random.default_rng(1), nx.complete_graph(30)
    sides, alarms, used, trials = {"side": {v: v < 15 for v in graph}}, 0, 0, 200
    for u, v, own in graph.edges(data=True):
        own["weight"] = rng.lognormal((u < 15) == (v < 15))
    fit = fit_groups(graph, sides, seed=1)
    assert fit.weights == "used" and "groups explain" in fit.verdict and "were used" in repr(fit)
    assert fit.levels[1].preference_low > 1
    assert fit_groups(graph, sides, weight=None, seed=1).p_value == 1
    graph, _ = blocks([15, 15], 0.6, 0.2)
    for seed in range(trials):
        nx.set_edge_attributes(
            graph, dict(zip(graph.edges, rng.random(999), strict=False)), "weight"
        )
        used += fit_groups(graph, sides, permutations=39, seed=seed).weights == "used"
        drawn = {"side": dict(enumerate(rng.permutation(30) < 15))}
        alarms += fit_groups(graph, drawn, permutations=39, seed=seed).p_value <= 0.05
    assert max(alarms, used) <= stats.binom.isf(0.01, trials, 0.05)


@pytest.mark.parametrize("seed", range(3))
def test_each_levels_p_value_matches_a_count_of_all_arrangements(seed):
    graph = nx.gnp_random_graph(9, 0.5, seed=seed)
    house = np.array([0, 0, 1, 2, 2, 2, 3, 4, 4])
    town = np.array([0, 0, 1, 1, 1])[house]

    def excess(above, own, parts):
        pairs = itertools.combinations(graph, 2)
        pairs = [(u, v) for u, v in pairs if above[u] == above[v] and parts[u] != parts[v]]
        inside = np.array([own[u] == own[v] for u, v in pairs])
        linked = np.array([graph.has_edge(u, v) for u, v in pairs])
        units = tuple((parts[u], parts[v]) for u, v in pairs)
        expected = expected_by_activity(units, tuple(linked))
        share = expected[inside].sum() / linked.sum()
        return (inside[linked].sum() - expected[inside].sum()) / np.sqrt(share * (1 - share))

    towns = [np.array(order)[house] for order in itertools.permutations([0, 0, 1, 1, 1])]
    orders = itertools.product(itertools.permutations(house[:3]), itertools.permutations(house[3:]))
    scores = (
        [excess(np.zeros(9), dealt, house) for dealt in towns],
        [excess(town, left + right, range(9)) for left, right in orders],
    )
    columns = {"town": dict(enumerate(town)), "house": dict(enumerate(house))}
    levels = fit_groups(graph, columns, permutations=39_999, seed=seed).levels[1:]
    for level, every in zip(levels, scores, strict=True):
        exact = np.mean(np.array(every) >= every[0] - 1e-9)
        assert abs(level.p_value - exact) <= 3.5 * np.sqrt(exact * (1 - exact) / 40_000)


@pytest.mark.parametrize(
    "notation, p", [("3.3.3.3_3", 0.06), ("5.5.5_7", 0.035), ("11.11.11_13", 0.007)]
)
def test_the_prime_of_a_generated_parg_is_recovered(notation, p):
    model = padic.PARG(notation, p=p)
    prime, depth = model.hierarchy.prime, notation.count(".")
    graphs = [model.graph(seed=seed) for seed in range(10)]
    results = [fit_groups(g, by_digits(g, prime, depth), permutations=19, seed=1) for g in graphs]
    # The fit's own test errs 1 in 100.
    assert sum(result.prime == prime for result in results) >= 9
    for result in (r for r in results if r.model):
        assert result.model.p == pytest.approx(p, rel=0.25)


def test_labels_hold_the_groups_and_the_model_is_a_working_one():
    graph, column = blocks([7, 5, 9, 8, 3, 9], 0.66, 0.06)
    result = fit_groups(graph, column, seed=1)
    labels, block = result.labels, graph.nodes(data="block")
    for u, v in itertools.combinations(graph, 2):
        assert padic.valuation(labels[u] - labels[v], result.prime) == (block[u] == block[v])
    assert set(result.model.graph(seed=1)) == set(labels.values())
    assert result.model.largest_components(5, k=2, seed=1).shape == (5, 2)
    assert list(result.model.hierarchy.pairs.values()) == [x.pairs for x in result.levels]


@pytest.mark.parametrize(
    "sizes, inside, between, reason",
    [
        ([20] * 4, 0.05, 0.4, "how they stick together"),
        ([20] * 4, 0.2, 0.2, "not shown to differ"),
    ],
)
def test_it_says_why_no_model_fits(sizes, inside, between, reason):
    result = fit_groups(*blocks(sizes, inside, between), permutations=99, seed=1)
    assert (result.model, result.labels, result.prime) == (None, None, None)
    assert re.search(reason, result.reason)


@pytest.mark.parametrize("inside", [0.5, 1.0])
def test_groups_with_no_edge_between_them_give_a_lower_bound(inside):
    result = fit_groups(*blocks([5] * 6, inside, 0), permutations=99, seed=1)
    assert "ratio is at least" in result.reason and result.ratio.high == np.inf
    assert result.model.probabilities[1] == pytest.approx(result.levels[1].probability, rel=0.15)


def test_an_empty_and_a_full_level_have_one_sided_intervals():
    empty, full = fit_groups(*blocks([5] * 6, 1, 0), permutations=19, seed=1).levels
    assert (empty.low, empty.high) == (0, pytest.approx(1 - 0.025 ** (1 / 375)))
    assert (full.low, full.high) == (pytest.approx(0.025 ** (1 / 60)), 1)


def test_unknown_groups_gather_nobody():
    graph, column = blocks([6, 6], 0.9, 0.1)
    for v, word in enumerate([None, float("nan"), pd.NA, " ", "", np.nan]):
        graph.add_node(f"x{v}", block=word)
        graph.add_edge(f"x{v}", 0)
    result = fit_groups(graph, column, seed=1)
    assert [level.pairs for level in result.levels] == [36, 30]
    assert "unknown: 6" in result.notes[0]


def test_words_that_look_missing_are_groups():
    graph, _ = blocks([6, 6, 6], 0.9, 0.1)
    result = fit_groups(graph, {"region": {v: ["NA", "Other", -1][v // 6] for v in graph}}, seed=1)
    assert [level.pairs for level in result.levels] == [108, 45] and not result.notes


def test_the_ratio_is_free_of_the_prime():
    result = fit_groups(*blocks([50] * 4, 0.3, 0.1), permutations=99, seed=1)
    assert result.prime == 53 and result.model.ratio == result.ratio.value
    assert result.ratio.low < 3 < result.ratio.high and "only numbers the branches" in result.reason
    chances = [level.probability for level in result.levels]
    assert list(result.model.probabilities.values()) == pytest.approx(chances, rel=1e-4)


def test_the_ratios_interval_covers():
    model, hits = padic.PARG("3.3.10_11", p=0.1, ratio=2.8), []
    for seed in range(150):
        graph = model.graph(seed)
        ratio = fit_groups(graph, by_digits(graph, 11, 2), permutations=19, seed=1).ratio
        hits.append((ratio.serves, ratio.low < 2.8 < ratio.high))
    assert (np.sum(hits, axis=0) >= stats.binom.ppf(0.005, 150, [0.99, 0.95])).all()


def test_a_false_level_is_rarely_certified():
    """Classes of unequal size, paired at random into made-up grades."""
    alarms, trials = 0, 200
    for seed in range(trials):
        rng = np.random.default_rng(seed)
        graph, _ = blocks(rng.integers(4, 14, 10).tolist(), 0.8, 0.1, seed)
        classes, grades = dict(graph.nodes(data="block")), rng.permutation(10) // 2
        columns = {"grade": {v: grades[c] for v, c in classes.items()}, "class": classes}
        result = fit_groups(graph, columns, permutations=39, seed=seed)
        alarms += result.levels[1].p_value <= 0.05
        assert ("But 'grade'" in result.verdict) == (result.levels[1].p_value > 0.05)
    assert alarms <= stats.binom.isf(0.01, trials, 0.05)


def test_the_schools_grades_and_classes_from_a_table(sources):
    school = padic.datasets.network("school")
    classes = pd.Series({int(v): c for v, c in school.nodes(data="gt") if c != "Teachers"})
    result = fit_groups(school, pd.DataFrame({"grade": classes.str[0], "class": classes}), seed=1)
    assert all(level.p_value < 0.01 for level in result.levels[1:])
    assert result.ratio.chances == pytest.approx((0.12, 0.30, 0.93), abs=0.006)
    assert min(result.agreement.values()) > 0.85 and "Agreement" in repr(result)


def test_crossed_columns_are_refused_and_recurring_names_are_not():
    graph, _ = blocks([12] * 4, 0.6, 0.02)
    columns = {"class": {v: v // 12 for v in graph}, "family": {v: v % 12 // 2 for v in graph}}
    assert "is a new group" in fit_groups(graph, columns, permutations=19, seed=1).notes[0]
    graph.add_edges_from((v, v + 12) for v in range(36))
    for order in (columns, dict(reversed(columns.items()))):
        with pytest.raises(ValueError, match="cross.*one by one"):
            fit_groups(graph, order)


def test_results_follow_the_seed_alone():
    graph, column = blocks([10, 10], 0.3, 0.2)
    first = fit_groups(graph, column, workers=1)
    again = fit_groups(graph, column, seed=first.seed, workers=3)
    assert repr(first) == repr(again) == repr(pickle.loads(pickle.dumps(first)))


def test_a_column_name_stays_text():
    graph, _ = blocks([6, 6], 0.9, 0)
    page = fit_groups(graph, {"<b>$x$": {v: v < 6 for v in graph}}, seed=1)._repr_html_()
    assert "<b>" not in page and "$x$" not in page


@pytest.mark.parametrize(
    "columns, message",
    [
        ("ward", "no attribute 'ward'.*'house', 'one', 'own', 'town'"),
        (["house", "town"], "'town' is coarser"),
        ("one", "splits no group"),
        ("own", "no two vertices"),
        ([], "at least one"),
        ({"ward": {}}, "no vertex"),
        (pd.DataFrame({"ward": [1, 2]}, index=[0, 0]), "two rows for one vertex"),
    ],
)
def test_bad_columns(columns, message):
    graph = nx.path_graph(12)
    for v in graph:
        graph.add_node(v, town=v // 6, house=v // 3, one="x", own=v)
    with pytest.raises(ValueError, match=message):
        fit_groups(graph, columns)
