import math
from collections import Counter
from io import StringIO

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from padic import Chains, Observation, datasets, export, fit, fit_chains, read_network
from padic.inference.chain_laws import of_ended
from tests import oracles
from tests.inference.calibration import covered, error

MERS = datasets.observation("mers").sizes


@pytest.mark.parametrize(
    ("case", "R", "k"),
    [
        ("hong-kong", (0.7444, 0.5739, 0.9769), (0.3261, 0.1376, 0.9837)),
        ("mers", (0.4712, 0.2887, 0.8004), (0.2573, 0.0867, 1.2411)),
        ("tianjin-traced", (0.704, 0.531, 0.935), (0.984, 0.251, math.inf)),
    ],
)
def test_three_real_outbreaks(case, R, k):
    found = fit_chains(datasets.observation(case))
    assert found.R == pytest.approx(R, abs=5e-4) and found.k == pytest.approx(k, abs=5e-4)


@pytest.mark.parametrize(("smallest", "found"), [(1, 1), (3, 1), (1, 0.4), (2, 0.15)])
def test_the_likelihood_is_the_literal_sum(smallest, found):
    def literal(R, k):
        s = np.arange(1, 3000)
        law = stats.nbinom.pmf(s - 1, k * s, k / (k + R)) / s
        recorded = stats.binom.pmf(np.arange(41)[:, None], s, found) @ law
        return np.log(recorded[[3, 3, 4, 40]]).sum() - 4 * np.log(1 - recorded[:smallest].sum())

    ours = of_ended(Counter([3, 3, 4, 40]), smallest, found)
    gaps = [ours(R, k) - literal(R, k) for R, k in ((0.8, 0.2), (0.9, 5), (1.4, 0.5))]
    assert np.ptp(gaps) < 1e-5  # They may differ by a constant.


@pytest.mark.parametrize(
    "options", [{}, {"smallest": 2}, {"observed": 0.5}, {"generations": 2}], ids=str
)
def test_the_intervals_cover(options):
    for share in covered(0.7, 0.4, 100, 150, np.random.default_rng(1), **options):
        assert share >= 0.95 - 3 * error(0.95, 150)


def test_a_line_list_is_fitted_to_its_offspring():
    rng, rows = np.random.default_rng(1), []
    for c in range(150):
        for case, by in enumerate(oracles.chain(0.7, 0.3, rng)):
            rows.append((f"c{c}n{case}", "" if by is None else f"c{c}n{by}"))
    graph = read_network(StringIO("id,infector\n" + "\n".join(map(",".join, rows))))
    infected = Counter(by for _, by in rows)
    counts = np.array([infected[case] for case, _ in rows])
    k = optimize.minimize_scalar(
        lambda k: -stats.nbinom.logpmf(counts, k, k / (k + counts.mean())).sum(), bounds=(0.01, 9)
    ).x
    found, rough = fit_chains(graph), fit_chains(map(len, nx.connected_components(graph)))
    assert (found.method, rough.method) == ("offspring", "sizes")
    assert (found.R.value, found.k.value) == pytest.approx((counts.mean(), k), rel=1e-3)
    assert found.k.high / found.k.low < rough.k.high / rough.k.low
    assert fit_chains(graph, observed=0.5).R == pytest.approx([2 * x for x in found.R], rel=1e-3)


@pytest.mark.parametrize("case", ["mers", "hong-kong", "tianjin-traced"])
def test_the_share_behind_most_transmission_is_that_of_sorted_cases(case):
    found = fit_chains(datasets.observation(case))
    R, k = found.R.value, found.k.value
    counts = np.sort(stats.nbinom.ppf((np.arange(10**5) + 0.5) / 10**5, k, k / (k + R)))[::-1]
    for share in (0.5, 0.8, 1):
        needed = np.searchsorted(counts.cumsum(), share * counts.sum()) / 10**5
        assert found.share_causing(share) == pytest.approx(needed, abs=5e-4)


def test_without_single_cases_none_are_assumed():
    clusters = [size for size in MERS if size > 1]
    assert fit_chains(clusters) == fit_chains(clusters, smallest=2)
    assert "not recorded" in repr(fit_chains(clusters))
    assert fit_chains(clusters, smallest=1).R.value == pytest.approx(1 - 13 / 62, abs=1e-4)


def test_open_intervals():
    assert fit_chains([1] * 30).R[1:] == (0, math.inf)
    assert fit_chains([1] * 30).k[1:] == fit_chains([10]).k[1:] == (0, math.inf)
    assert fit_chains([10], smallest=1).k.high == math.inf
    assert fit_chains([4] * 70).k.value == math.inf
    assert fit_chains([size for size in MERS if size > 1]).R.low == 0
    assert fit_chains(nx.DiGraph(["ab"]), smallest=1, infectious="ab").R[1:] == (0, math.inf)
    assert "80%" not in repr(fit_chains([1]))


def test_only_finished_cases_count_as_infectors():
    cases = nx.DiGraph(["ab", "ac", "ad", "be"])
    assert fit_chains(cases, smallest=1, infectious=["d", "e"]).R.value == pytest.approx(
        4 / 3, 1e-3
    )


def test_after_one_generation_a_size_is_one_plus_the_offspring():
    assert fit_chains(MERS, generations=1).R.value == pytest.approx(49 / 55, abs=1e-3)
    assert fit_chains(MERS, generations=80).k == pytest.approx(fit_chains(MERS).k, rel=0.01)
    assert fit_chains(MERS, generations=[2, 2] + [None] * 53).R > fit_chains(MERS).R


def test_the_general_fit_takes_chains_too():
    best = fit(MERS, Chains, realizations=2000, seed=1).model
    assert best.R == pytest.approx(0.47, abs=0.06) and 0.08 < best.k < 1.3


def test_an_export(tmp_path):
    table = pd.read_csv(export(fit_chains(MERS), tmp_path / "fit.csv"), index_col="parameter")
    assert table.loc["k", "high"] == pytest.approx(1.2411, abs=1e-3)


@pytest.mark.parametrize(
    ("sizes", "options", "message"),
    [
        (MERS, {"observed": 0}, "observed must be above 0"),
        (MERS, {"observed": 60}, "observed must be at most 1"),
        (MERS, {"observed": 1e-6}, "larger share observed"),
        (MERS, {"smallest": 2}, "a cluster of 1 is listed, under smallest=2"),
        (MERS, {"generations": [1, 2]}, "one for each size"),
        (MERS, {"generations": 0}, "generations must be at least 1"),
        (MERS, {"infectious": [1]}, "names one infector"),
        (nx.DiGraph(["ab"]), {"infectious": ["c"]}, "labels of cases, such as 'a'"),
        (Observation(136, [44, 17, 11]), {}, "need the size of every chain"),
    ],
)
def test_bad_input(sizes, options, message):
    with pytest.raises(ValueError, match=message):
        fit_chains(sizes, **options)
