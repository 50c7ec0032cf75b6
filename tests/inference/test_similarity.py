import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import ER, PARG, Achlioptas, Hyperbolic, Observation, similarity, size_distribution
from padic.datasets import observation
from padic.inference.metrics import Metric, mean_and_error
from tests import oracles

KERNELS = {
    "gaussian": lambda x, c: math.exp((x - c) ** 2 / (0.1 * c) ** 2 * math.log(0.5)),
    "poisson": lambda x, c: math.factorial(c) * c ** (x - c) / math.factorial(x),
}


@given(
    st.lists(st.integers(1, 8), min_size=1, max_size=5),
    st.sampled_from(sorted(KERNELS)),
    st.sampled_from([5, 200]),
)
def test_scores_match_their_definitions(sizes, kernel, draws):
    seen = Observation(41, sizes)
    samples = ER(41, 0.02).largest_components(draws, k=6, seed=1).tolist()
    each = [list(map(KERNELS[kernel], row, seen.sizes, strict=False)) for row in samples]
    for metric, scores in (("S", np.mean(each, axis=1)), ("T", np.prod(each, axis=1))):
        expected = scores.mean(), scores.std(ddof=1) / draws**0.5
        found = similarity(samples, seen, metric, kernel=kernel)
        assert found.value == pytest.approx(expected[0], rel=1e-9)
        assert found.stderr == pytest.approx(expected[1], abs=1e-7)


@pytest.mark.parametrize(
    ("case", "metric", "model", "value", "error"),
    [
        ("proteins", "S", ER(1628, 1.035 / 1628), 0.1126, 0.0009),
        ("proteins", "S", PARG("11.148_521", 1.2 / 1628), 0.3061, 0.0011),
        ("proteins", "S", PARG("11.148_521", 1.225 / 1628), 0.2955, 0.0011),
        ("youth", "S", ER(136, 1.08 / 136), 0.160372592, 0),
        ("youth", "S", PARG("10.14_353", 1.75 / 136, n=136), 0.3113, 0.0004),
        ("youth", "S", Achlioptas(136, 100, "product"), 0.2175, 0.0004),
        ("youth", "S", Hyperbolic(136, -9.3, 10, 0.13), 0.2191, 0.0005),
        ("tianjin", "T", ER(136, 1.379 / 136), 0.00255390017, 0),
        ("tianjin", "T", PARG("8.17_59", 1.49 / 136), 0.0084, 0.0001),
        ("tianjin", "T", Achlioptas(136, 93, "bohman-frieze"), 0.0064, 0.0001),
        ("tianjin", "T", Hyperbolic(136, -9.65, 1, 0.15), 0.009, 0.0002),
        ("tianjin-merged", "T", ER(136, 1.41 / 136), 0.0158101759, 0),
        ("tianjin-merged", "T", PARG("7.20_179", 1.9 / 136, n=136), 0.0504, 0.0003),
    ],
    ids=str,
)
def test_independent_scores(case, metric, model, value, error):
    seen = observation(case)
    found = similarity(model.largest_components(150_000, seed=1), seen, metric)
    assert abs(found.value - value) < 4 * math.hypot(found.stderr, error)
    if not error:
        assert similarity(model, seen, metric) == (pytest.approx(value, rel=1e-8), 0)


def test_the_printed_hyperbolic_fits_are_far_too_sparse():
    for case, metric, model, edges, paper in (
        ("youth", "S", Hyperbolic(136, -9.3, 10, 0.0684), 55, 0.266),
        ("tianjin", "T", Hyperbolic(136, -9.65, 1, 0.04294), 17, 0.015),
    ):
        samples = model.largest_components(5000, seed=1)
        assert similarity(samples, observation(case), metric).value < paper / 100
        assert model.degree_at(model.D) * 68 == pytest.approx(edges, rel=0.05)


@pytest.mark.parametrize("kernel", sorted(KERNELS))
def test_exact_scores_match_enumeration(kernel):
    s = t = 0
    for graph, chance in oracles.every_graph(oracles.er_chances(5, 0.3)):
        sizes = sorted(map(len, nx.connected_components(graph)), reverse=True) + [0]
        each = KERNELS[kernel](sizes[0], 2), KERNELS[kernel](sizes[1], 2)
        s, t = s + chance * sum(each) / 2, t + chance * math.prod(each)
    found = [similarity(ER(5, 0.3), Observation(5, [2, 2]), m, kernel=kernel).value for m in "ST"]
    assert found == pytest.approx([s, t], rel=1e-12)


def test_the_binned_error_matches_its_definition():
    seen, model = Observation(60, [21, 13, 8, 5, 4, 3, 2, 2, 1, 1]), ER(60, 0.02)
    borders, errors = [3, 5, 8, 13, 21, 34, 55, 89], []
    for sizes in model.largest_components(50, k=60, seed=1):
        gaps = np.histogram(sizes, borders)[0] - np.histogram(seen.sizes, borders)[0]
        errors.append(((np.diff(borders) * gaps) ** 2).sum())
    metric = Metric.of(seen, "binned")
    key = np.random.SeedSequence(1).generate_state(1, np.uint64)[0]
    rows = metric.summary.sampler(model, np.array([0.02])).draw(key, range(50))
    assert mean_and_error(metric.totals(rows))[0] == pytest.approx(np.mean(errors))


def test_a_conditional_distribution_is_the_joint_one_normalised():
    samples = np.array([[10, 3], [11, 4], [10, 4], [30, 9]])
    law = size_distribution(samples, 2, given=Observation(50, [10]))
    assert law.value == pytest.approx([0, 0, 0, 1 / 2.5, 1.5 / 2.5, 0, 0, 0, 0, 0])
    assert size_distribution(samples, 2).stderr[4] == pytest.approx((0.5 * 0.5 / 4) ** 0.5)
    with pytest.raises(ValueError, match="no draw"):
        size_distribution(samples, 2, given=Observation(50, [1]))


def test_a_plain_list_is_an_observation_of_all_sizes():
    samples = np.array([[3, 1], [2, 2], [3, 1], [4, 0]])
    laws = (size_distribution(samples, 2, given=x) for x in ([3, 1], Observation(4, [3, 1])))
    assert np.array_equal(*laws)
    with pytest.raises(ValueError, match=r"pass Observation\(n, sizes\)"):
        size_distribution(2 * samples, given=[3, 1])


@pytest.mark.parametrize("sizes", [[9, 1], [10], [7, 1, 1, 1]], ids=str)
def test_samples_and_the_exact_law_score_a_full_list_alike(sizes):
    model = ER(10, 0.3)
    found = similarity(model.largest_components(20_000, seed=1), sizes, "S")
    assert found.value == pytest.approx(similarity(model, sizes, "S").value, abs=4 * found.stderr)


def test_bad_samples():
    seen = observation("tianjin")
    with pytest.raises(ValueError, match="draw k=3"):
        similarity([[44, 17]], seen)
    with pytest.raises(ValueError, match="outside 0 to n"):
        similarity([[444, 17, 1]], seen)
    with pytest.raises(ValueError, match="largest down"):
        similarity([[11, 17, 44]], seen)
    with pytest.raises(ValueError, match="shape"):
        similarity(ER(136, 0).sweep([0], 2), seen)
    with pytest.raises(ValueError, match="only ER"):
        similarity(PARG("8.17_59", 0), seen)
