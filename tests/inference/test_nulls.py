import math

import networkx as nx
import numpy as np
import pytest

from padic import ER, NULLS, Observation
from padic.inference.chance import SIZE_NULLS, settings
from padic.inference.graph_test import rank
from padic.inference.noise_test import Noise
from padic.inference.recording import Recording
from tests import oracles


def test_each_null_has_a_name_and_words_of_its_own():
    assert len({null.name for null in NULLS}) == len({x.wording for x in NULLS}) == len(NULLS)


@pytest.mark.parametrize("null", SIZE_NULLS, ids=lambda null: null.name)
def test_the_settings_span_the_stated_ranges(null):
    tried = [null.setting(point, 136) for point in settings(null)]
    for name, stated in null.table(136).iterrows():
        values = np.hstack([x[name] for x in tried if x[name] is not None])
        assert [values.min(), values.max()] == pytest.approx([stated.low, stated.high])


@pytest.mark.parametrize("smallest", [2, 5])
def test_draws_are_recorded_as_a_register_would(smallest):
    recording = Recording.of(Observation(60, [10] * 6, smallest=smallest))
    model = recording.model(lambda n: ER(n, 0).at_degree(1))
    every = model.sampler(np.array([model.p]), model.n).draw(7, range(3 * 200))[0]
    listed = [[size for size in sizes.tolist() if size >= smallest] for sizes in every]
    nearest = [min(listed[i : i + 3], key=lambda x: abs(sum(x) - 60)) for i in range(0, 600, 3)]
    assert np.mean(list(map(sum, nearest))) == pytest.approx(60, rel=0.15)
    for row, sizes in zip(recording.sampler(model).draw(7, range(200))[0], nearest, strict=True):
        if max(sizes) < recording.summary.bins[-1]:
            assert row.tolist() == recording.summary.row(Observation(sum(sizes), sizes)).tolist()


def test_without_extra_triangles_nothing_stands_out():
    rewired = [[10 + row % 3, 0, 1 + row % 3] for row in range(99)]
    assert rank(np.array([[90, 0, 3], *rewired], float)) == 0.01
    assert rank(np.array([[90, 0, 2], *rewired], float)) == 0.67


@pytest.mark.parametrize("measurements, either_sign", [(4, False), (10, True), (40, False)])
def test_noise_is_that_of_literal_profiles(measurements, either_sign):
    rng, noise = np.random.default_rng(1), Noise(150, measurements, 0.06, either_sign)

    def counts(graph):
        return graph.size(), sum(nx.triangles(graph).values())

    literal = []
    for _ in range(150):
        matrix = np.triu(oracles.correlations(150, measurements, rng), 1)
        literal.append(counts(nx.Graph((abs(matrix) if either_sign else matrix) >= noise.cut)))
    drawn = [noise.network(key).graph() for key in range(150)]
    assert oracles.same_law(list(map(counts, drawn)), literal) > 1e-3
    assert np.mean(literal, axis=0)[0] == pytest.approx(0.06 * math.comb(150, 2), rel=0.02)
    if not either_sign:
        assert np.mean(list(map(nx.transitivity, drawn))) == pytest.approx(noise.transitivity, 0.05)


@pytest.mark.parametrize("measurements", [6, 30])
def test_the_number_of_measurements_is_recovered(measurements):
    matrix = oracles.correlations(400, measurements, np.random.default_rng(1))
    graph = oracles.strongest_pairs(matrix, 10)
    for has_numbers in (True, False):
        seen = Observation.from_graph(graph)
        found = Noise.like(seen, seen.network).measurements
        assert found == pytest.approx(measurements, rel=0.2 if has_numbers else 0.35)
        for *_, own in graph.edges(data=True):
            own.clear()
