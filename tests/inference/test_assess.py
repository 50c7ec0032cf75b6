import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from padic import PARG, Observation, Overdispersed, assess, datasets
from padic.inference.plausibility import p_values
from padic.models.parg import grid
from tests import oracles
from tests.inference import calibration
from tests.inference.calibration import KINDS, error, graphs, ruled_out


@pytest.fixture(scope="module")
def planted():
    hierarchy = next(h for h in grid(120) if h.branching[0] == 8 and h.prime > 150)
    [matrix] = graphs(calibration.parg_chances(str(hierarchy), 120, 2.5 / 119), 1, seed=1)
    return hierarchy, assess(matrix, seed=1)


def test_a_planted_hierarchy_is_found_and_kept(planted):
    hierarchy, result = planted
    assert result.p_value < 0.01 and "ierarchy fits" in result.finding
    assert hierarchy in result.hierarchies and len(result.hierarchies) < len(result.searched) / 3
    assert list(result.to_frame()["family"]) == [
        "ER",
        "PARG",
        "Overdispersed",
        "Hyperbolic",
        "Achlioptas",
    ]
    assert json.loads(json.dumps(result.parameters))["verdict"] == result.verdict


@pytest.mark.parametrize(
    ("p_value", "passing", "finding"),
    [
        (0.3, "ER PARG", "ER is enough or the data cannot tell"),
        (0.3, "PARG", "Only a hierarchy fits"),
        (0.01, "ER PARG", "Only a hierarchy fits"),
        (0.01, "PARG Achlioptas", "A hierarchy fits, and so does an Achlioptas process"),
        (0.3, "Achlioptas", "No hierarchy fits, but an Achlioptas process does"),
        (0.3, "", "None of these fits"),
    ],
)
def test_each_verdict(planted, p_value, passing, finding):
    models = [f._replace(p_value=0.5 if f.name in passing else 0.05) for f in planted[1].models]
    assert replace(planted[1], p_value=p_value, models=models).verdict.startswith(finding + ".")


@pytest.mark.parametrize("kind", KINDS)
def test_a_true_hierarchy_is_rarely_ruled_out(kind):
    for hierarchy, degree in ((grid(60)[50], 1.5), (grid(60)[-8], 2.5)):
        matrices = graphs(calibration.parg_chances(str(hierarchy), 60, degree / 59), 120, seed=1)
        assert ruled_out([PARG(hierarchy, 0)], matrices, kind) <= 0.05 + 2 * error(0.05, 120)


@pytest.mark.parametrize("kind", KINDS)
def test_superspreading_is_rarely_ruled_out_when_true(kind):
    """ "Only a hierarchy fits" needs that, so this bounds how often it is the verdict."""
    rng = np.random.default_rng(1)
    matrices = [oracles.overdispersed(100, 1.4, 0.4, rng) for _ in range(60)]
    shapes = sorted(Overdispersed.candidates(100), key=lambda s: abs(s.dispersion - 0.4))
    assert ruled_out(shapes, matrices, kind) <= 0.05


def test_the_rank_is_exact_for_exchangeable_rows():
    rows = np.random.default_rng(1).exponential(size=(20, 4))
    ranks = [p_values(np.delete(rows, i, axis=0)[None], rows[i])[0] for i in range(20)]
    assert sorted(ranks) == pytest.approx(np.arange(1, 21) / 20)


def test_the_protein_cliques_are_no_hierarchy(sources):
    result = assess(datasets.network("proteins"), seed=1)
    stored = datasets.table("verdicts").set_index(["case", "evidence"])["finding"]
    assert result.finding == stored["proteins-cyc2008", "graph"] == "None of these fits"


@pytest.mark.parametrize(
    "seen", [nx.empty_graph(40), [1], Observation(500, [500]), Observation(90, [1, 1])]
)
def test_no_information_cannot_tell(seen):
    result = assess(seen)
    assert result.p_value == 1 and "cannot tell" in result.verdict and "cannot tell" in repr(result)


def test_a_huge_job_says_what_it_would_cost():
    with pytest.raises(ValueError, match=r"roughly [\d,]+ minutes.*force=True"):
        assess(Observation(10**6, [5000, 4000]))


def test_a_note_stays_text_in_the_table():
    result = assess(nx.Graph([(1, 2)], sizes_only="<b>why</b>"))
    assert "&lt;b&gt;why" in result._repr_html_()
