"""R from dates, from links that do not all show, and where the data hold none."""

import io
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from padic import assess, datasets, fit_chains, read_network
from padic.dates import as_days
from tests import oracles
from tests.inference.calibration import INTERVALS, dated_fits, error

START = pd.Timestamp("2020-02-20")
OUTBREAK, LAST = oracles.dated_outbreak(1.5, 0.5, INTERVALS["gamma"], np.random.default_rng(1))
FIT = fit_chains(OUTBREAK)


def line_list(graph, spell=str, first="", heading="onset_date"):
    infectors = {case: infector for infector, case in graph.edges}
    rows = (
        (f"c{v}", f"c{infectors[v]}" if v in infectors else first, spell(day))
        for v, day in graph.nodes(data="onset")
    )
    return pd.DataFrame(rows, columns=["id", "infector", heading])


def as_date(form):
    return lambda day: (START + pd.Timedelta(days=day)).strftime(form)


def test_the_fit_is_the_maximum_of_the_literal_likelihood():
    days = np.array([day for _, day in OUTBREAK.nodes(data="onset")])
    counts = [count for _, count in OUTBREAK.out_degree]
    infector, case = days[np.array(OUTBREAK.edges).T]

    def literal(R, k, mean, shape, power):
        F = stats.gengamma(shape, power, scale=mean / stats.gengamma.mean(shape, power)).cdf
        offspring = stats.nbinom.logpmf(counts, k, k / (k + R * F(LAST - days + 0.5)))
        gaps = (F(case - infector + 0.5) - F(case - infector - 0.5)) / F(LAST - infector + 0.5)
        return offspring.sum() + np.log(gaps).sum()

    bounds = [(None, None)] * 4 + [(0, 2)]
    best = optimize.minimize(lambda x: -literal(*np.exp(x)), [0, 0, 2, 1, 0], bounds=bounds)
    ours = FIT.R.value, FIT.k.value, FIT.serial_interval.value
    assert ours == pytest.approx(np.exp(best.x[:3]), rel=2e-3)
    for end in FIT.R[1:]:
        at_end = optimize.minimize(
            lambda x, R=end: -literal(R, *np.exp(x)), best.x[1:], bounds=bounds[1:]
        )
        assert at_end.fun - best.fun == pytest.approx(1.92, abs=0.01)


@pytest.mark.parametrize(("R", "law"), [(0.5, "gamma"), (1.5, "uniform"), (2.5, "normal")])
def test_the_interval_for_r_covers(R, law):
    fits = dated_fits(R, law, 40, np.random.default_rng(1))
    assert np.mean([x.R.low <= R <= x.R.high for x in fits]) >= 0.95 - 3 * error(0.95, 40)
    assert np.median([x.R.value for x in fits]) == pytest.approx(R, rel=0.1)


SPELLINGS = "%Y-%m-%d|%d/%m/%Y|%m/%d/%y|%d.%m.%Y|%d-%b-%y|%B %d, %Y|%Y%m%d|%d%b%Y|%Y/%m/%d 14:30"


@pytest.mark.parametrize("spell", [*map(as_date, SPELLINGS.split("|")), lambda day: 43881 + day])
def test_every_spelling_gives_one_result(spell):
    found = fit_chains(read_network(line_list(OUTBREAK, spell, heading="Date of Onset")))
    assert (found.R, found.k) == (FIT.R, FIT.k)
    assert found.dates.until == as_date("%Y-%m-%d")(LAST)


def test_an_outbreak_from_before_excels_calendar():
    table = line_list(
        OUTBREAK, lambda day: f"{pd.Timestamp(1861, 10, 30) + pd.Timedelta(days=day)}"
    )
    assert fit_chains(read_network(table)).R == FIT.R


def test_the_dates_of_a_workbook(tmp_path):
    table = line_list(OUTBREAK, lambda day: START + pd.Timedelta(days=day))
    table.to_excel(tmp_path / "cases.xlsx", index=False)
    assert fit_chains(read_network(tmp_path / "cases.xlsx")).R == FIT.R


def test_where_day_and_month_could_be_swapped_it_asks():
    cases = OUTBREAK.subgraph(v for v, day in OUTBREAK.nodes(data="onset") if day < 12)
    table = line_list(cases, lambda day: f"{day + 1}/03/2020")
    with pytest.raises(ValueError, match="/03/2020' may have its day or its month first"):
        fit_chains(read_network(table))
    assert fit_chains(read_network(table), dayfirst=True).R == fit_chains(cases).R
    assert fit_chains(read_network(table, dayfirst=True)).R == fit_chains(cases).R
    assert "R was not estimated: the date" in assess(read_network(table), seed=1).verdict


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["25/03/2020", "03/25/2020", "03/04/2020"], "day or its month"),
        (["20-03-04", "20-03-05", "20-03-25"], "year first"),
        (["31/02/2020"], "no date"),
        (["March 2020"], "no date"),
        (["3 Mar"], "no date"),
        (["03042020"], "no date"),
    ],
)
def test_what_is_no_clear_date(dates, message):
    with pytest.raises(ValueError, match=message):
        as_days(dates)


def test_faulty_dates_are_counted_and_stop_nothing():
    table = line_list(OUTBREAK, as_date("%Y-%m-%d"))
    leaves = [v for v, count in OUTBREAK.out_degree if not count and OUTBREAK.in_degree(v)]
    table.loc[leaves[:5], "onset_date"] = ["", "unknown", "0", "2021-03-05", "2020-02-19"]
    found = fit_chains(read_network(table))
    assert found.dates[1:] == (as_date("%Y-%m-%d")(LAST), 3, 1, 0, 1)
    assert found.R.value == pytest.approx(FIT.R.value, rel=0.05)
    assert "Onsets before the infector's: 1." in " ".join(repr(found).split())


def test_until_gives_the_list_as_it_stood():
    then = OUTBREAK.subgraph(v for v, day in OUTBREAK.nodes(data="onset") if day <= LAST - 5)
    found = fit_chains(OUTBREAK, until=LAST - 5)
    assert found.R == pytest.approx(fit_chains(then).R, rel=1e-3)
    assert found.dates.later == len(OUTBREAK) - len(then)
    assert fit_chains(OUTBREAK, until=LAST + 90).R.value == pytest.approx(
        1 - 10 / len(OUTBREAK), 1e-3
    )


def test_without_dates_a_growing_outbreak_is_doubted():
    found = fit_chains(OUTBREAK, onset=False)
    assert found.R.value < 1 < FIT.R.low and found.serial_interval is None
    assert found.early_and_late[0] > 1 and repr(found).index("growing") < repr(found).index("R =")


def test_ended_chains_are_seldom_doubted():
    rng, doubts = np.random.default_rng(1), []
    for _ in range(100):
        graph, _ = oracles.dated_outbreak(0.7, 0.4, INTERVALS["gamma"], rng, 50, math.inf, 10**4)
        doubts.append(fit_chains(graph, onset=False).early_and_late is not None)
    assert np.mean(doubts) <= 0.05 + 2 * error(0.05, 100)


def test_one_chain_is_arithmetic():
    assert "arithmetic" in repr(fit_chains([184, 2, 1, 1])).split("\n\n")[0]
    assert not fit_chains(datasets.observation("hong-kong")).is_arithmetic


def test_two_infectors_stop_neither_the_dates_nor_go_unsaid():
    graph = OUTBREAK.copy()
    graph.add_edges_from([(0, len(graph) - 1), (1, len(graph) - 2)])
    assert fit_chains(graph).R.value == pytest.approx(FIT.R.value, rel=0.1)
    assert fit_chains(graph, onset=False).notes == (
        "Cases with several infectors: 2; so only the sizes were used.",
    )


def test_unknown_infectors():
    rng, told, marked, plain = np.random.default_rng(1), [], [], []
    for _ in range(40):
        graph, _ = oracles.dated_outbreak(0.7, 0.5, INTERVALS["gamma"], rng, 100, math.inf, 10**4)
        table = line_list(graph, first="Imported").drop(columns="onset_date")
        is_lost = (table.infector != "Imported") & (rng.random(len(table)) < 0.3)
        table.loc[is_lost, "infector"] = "unknown"
        marked.append(fit_chains(read_network(table)))
        plain.append(fit_chains(unmarked := read_network(table.replace("Imported", ""))))
        told.append(fit_chains(unmarked, linked=0.7))
    for fits in (told, marked):
        assert np.mean([x.R.low <= 0.7 <= x.R.high for x in fits]) >= 0.95 - 3 * error(0.95, 40)
        assert "at least" not in repr(fits[0])
    assert all("at least" in repr(x) and x.R.value < 0.7 for x in plain)
    flags = table.assign(imported=table.infector.eq("Imported")).replace("Imported", "")
    assert fit_chains(read_network(flags)).R == marked[-1].R


@pytest.mark.parametrize(
    ("name", "share", "R"), [("new-zealand-april", 0.252, 0.82), ("new-zealand-june", 0.508, 0.86)]
)
def test_identical_genomes(name, share, R):
    found = fit_chains(datasets.observation(name), observed=share, linked=0.6375)
    assert found.R.value == pytest.approx(R, abs=0.005)


def test_no_number_where_the_data_hold_none():
    trees = nx.disjoint_union_all(map(nx.path_graph, (16, 11, 8, 4, 2)))
    for data in ([50, 2], [1] * 30, [10], trees):
        found = fit_chains(data)
        assert math.isnan(found.R.value) and math.isnan(found.k.value)
        assert "R =" not in repr(found) and "cannot be estimated" in repr(found)
    assert (
        "R =" not in assess([50, 2], seed=1).verdict and "line list" in fit_chains(trees).notes[0]
    )


def test_the_single_cases_that_a_fit_implies():
    found = fit_chains([4] * 69)
    alone = math.exp(-found.R.value)  # These sizes are too alike for any superspreading.
    assert found.k.value == math.inf
    assert found.unrecorded == pytest.approx(69 * alone / (1 - alone), rel=1e-3)
    assert "the fit implies about" in " ".join(repr(found).split())


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (nx.karate_club_graph(), {}, "contacts, which do not say who infected whom"),
        (OUTBREAK, {"onset": "ill"}, r"no attribute 'ill'; they have \['onset'\]"),
        (OUTBREAK, {"until": "2020-03-01"}, "a day like the onsets"),
        (OUTBREAK, {"until": 0}, "fewer than 3 cases"),
        (OUTBREAK, {"linked": 70}, "linked must be at most 1"),
        ([3, 1], {"onset": "onset"}, "need a line list"),
        (read_network(io.StringIO("id,infector\n1,\n2,1\n")), {"until": 4}, "need a line list"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        fit_chains(data, **options)
