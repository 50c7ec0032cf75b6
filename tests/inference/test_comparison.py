import json

import numpy as np
import pytest

from padic import PARG, Chains, Observation, Overdispersed, assess, datasets
from padic.engine.pool import Pool
from padic.inference.comparison import compare
from padic.inference.goodness_of_fit import p_values
from padic.models.parg import grid
from tests import oracles
from tests.inference import calibration
from tests.inference.calibration import KINDS, error, graphs, ruled_out


def passing(seen):
    return {family.name for family in compare(seen, 1, Pool(), force=False).models if family.fits}


def test_a_planted_hierarchy_is_found_and_kept():
    hierarchy = next(h for h in grid(120) if h.branching[0] == 8 and h.prime > 150)
    [matrix] = graphs(calibration.parg_chances(str(hierarchy), 120, 2.5 / 119), 1, seed=1)
    result = assess(matrix, seed=1)
    assert result.p_value < 0.01 and "more than chance" in result.verdict
    assert not result._compared  # The verdict does not rest on it.
    assert hierarchy in result.hierarchies and len(result.hierarchies) < len(result.searched) / 3
    assert result.compare() is result.compare()
    names = ["ER", "PARG", "Overdispersed", "Hyperbolic", "Achlioptas", "Chains"]
    assert list(result.compare().to_frame()["family"]) == names
    assert str(hierarchy) in json.loads(json.dumps(result.compare().parameters))["hierarchies"]
    assert "a hierarchy of equal blocks" in result.compare()._repr_html_()


def test_households_between_the_grids_block_counts_are_not_ruled_out():
    assert 75 not in {hierarchy.branching[0] for hierarchy in grid(300)}
    for matrix in graphs(calibration.parg_chances("75.4_1201", 300, 3.2 / 300), 2, seed=1):
        found = compare(Observation.from_graph(matrix), 1, Pool(), force=False)
        assert (75, 4) in {hierarchy.branching for hierarchy in found.hierarchies}


def test_chains_are_a_family():
    found = passing(Observation.from_graph(Chains(200, 0.8, 0.2).graph(seed=1)))
    assert "Chains" in found and "ER" not in found


def test_real_groups_of_unequal_sizes_fit_no_family(sources):
    assert passing(Observation.from_graph(datasets.network("football"))) == set()


def test_a_huge_comparison_says_what_it_would_cost():
    with pytest.raises(ValueError, match=r"roughly [\d,]+ minutes.*force=True"):
        passing(Observation(10**6, [5000, 4000]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_true_hierarchy_is_rarely_ruled_out(kind):
    for hierarchy, degree in ((grid(60)[50], 1.5), (grid(60)[-8], 2.5)):
        matrices = graphs(calibration.parg_chances(str(hierarchy), 60, degree / 59), 120, seed=1)
        assert ruled_out([PARG(hierarchy, 0)], matrices, kind) <= 0.05 + 2 * error(0.05, 120)


@pytest.mark.parametrize("kind", KINDS)
def test_unequal_mixing_is_rarely_ruled_out_when_true(kind):
    rng = np.random.default_rng(1)
    matrices = [oracles.overdispersed(100, 1.4, 0.4, rng) for _ in range(60)]
    shapes = sorted(Overdispersed.candidates(100), key=lambda s: abs(s.dispersion - 0.4))
    assert ruled_out(shapes, matrices, kind) <= 0.05


def test_the_rank_is_exact_for_exchangeable_rows():
    rows = np.random.default_rng(1).exponential(size=(20, 4))
    ranks = [p_values(np.delete(rows, i, axis=0)[None], rows[i])[0] for i in range(20)]
    assert sorted(ranks) == pytest.approx(np.arange(1, 21) / 20)
