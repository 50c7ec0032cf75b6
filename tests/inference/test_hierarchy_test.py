import functools

import networkx as nx
import pytest

from padic import ER, PARG, HierarchyTest, Observation
from tests import oracles
from tests.inference import calibration
from tests.inference.calibration import KINDS, error, graphs, rejected

built = functools.cache(lambda n, kind: calibration.build_test(n, kind, seed=1))


@pytest.mark.parametrize("kind", KINDS)
def test_false_alarms(kind):
    for degree in (0.3, 1.2, 2, 15):
        matrices = graphs(oracles.er_chances(50, degree / 49), 600, seed=1)
        assert rejected(built(50, kind), matrices) <= 0.05 + 3 * error(0.05, 600)


@pytest.mark.parametrize("kind", KINDS)
def test_power(kind):
    test = built(136, kind)
    for (notation, np_), goals in calibration.POWER_GOALS.items():
        claimed = test.power(PARG(notation, np_ / 136, 136), 20_000)
        assert claimed.value >= goals[KINDS.index(kind)]
        found = rejected(test, graphs(calibration.parg_chances(notation, 136, np_ / 136), 600, 1))
        assert abs(found - claimed.value) <= 4 * error(min(claimed.value, 0.99), 600)


def test_a_p_value_is_bounded_by_the_simulations():
    cliques = nx.disjoint_union_all([nx.complete_graph(4)] * 34)
    assert built(136, "graph").p_value(cliques) == 1 / 2001


def test_empty_and_full_observations_tell_nothing():
    assert built(50, "graph").p_value(nx.empty_graph(50)) == 1
    assert built(50, "graph").p_value(nx.complete_graph(50)) == 1
    assert built(50, "all sizes").p_value([50]) == 1
    assert HierarchyTest([1], simulations=19).p_value([1]) == 1
    assert HierarchyTest(nx.path_graph(3), simulations=19).p_value(nx.path_graph(3)) == 1


@pytest.mark.parametrize(
    "other",
    [Observation(51, [9, 5, 3]), Observation(50, [9, 5]), [1] * 48 + [2], nx.path_graph(50)],
)
def test_another_n_or_kind_is_refused(other):
    with pytest.raises(ValueError, match="this test is for the 3 largest sizes with n = 50"):
        built(50, KINDS[0]).p_value(other)


def test_an_interrupt_while_it_learns_is_not_swallowed(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network.MLPClassifier._backprop", interrupted)
    with pytest.raises(KeyboardInterrupt):
        HierarchyTest(Observation(20, [5, 3]))


def test_of_a_long_list_the_largest_count():
    test = HierarchyTest(Observation(60, [3] * 12), simulations=99, seed=1)
    assert test.p_value(Observation(60, [3] * 8 + [2])) == test.p_value(Observation(60, [3] * 12))


def test_a_model_of_another_n_is_refused():
    with pytest.raises(ValueError, match="n = 50"):
        built(50, KINDS[0]).power(ER(51, 0.1))
