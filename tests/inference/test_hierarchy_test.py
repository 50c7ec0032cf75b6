import functools

import networkx as nx
import pytest

from padic import ER, PARG, Chains, HierarchyTest, Observation, progress
from tests import oracles
from tests.budgets import small_budgets
from tests.inference import calibration
from tests.inference.calibration import KINDS, error, graphs, rejected


@functools.cache
def built(n, kind, null=ER):
    return calibration.build_test(n, kind, 1, null, simulations=199 if kind == "graph" else None)


def draws_for(goal, most):
    """A share near 1 has the same standard error on far fewer draws than one near 0.85."""
    return min(most, round(most * goal * (1 - goal) / (0.87 * 0.13)))


@pytest.mark.parametrize("kind", KINDS)
def test_false_alarms_against_er(kind):
    for degree in (0.3, 1.2, 2, 15):
        matrices = graphs(oracles.er_chances(50, degree / 49), 600, seed=1)
        assert rejected(built(50, kind), matrices) <= 0.05 + 3 * error(0.05, 600)


@pytest.mark.parametrize("kind", KINDS)
def test_power_against_er(kind):
    test = built(136, kind)
    for (notation, np_), goals in calibration.POWER_AGAINST_ER.items():
        goal = goals[KINDS.index(kind)]
        draws = 20_000 if kind != "graph" else draws_for(goal, 4000)
        claimed = test.power(PARG(notation, np_ / 136, 136), draws)
        assert claimed.value >= goal
        found = rejected(test, graphs(calibration.parg_chances(notation, 136, np_ / 136), 600, 1))
        assert abs(found - claimed.value) <= 4 * error(min(claimed.value, 0.99), 600)


def test_a_p_value_is_bounded_by_the_simulations():
    cliques = nx.disjoint_union_all([nx.complete_graph(4)] * 34)
    assert built(136, "graph").p_value(cliques) == 1 / 200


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


@small_budgets()
def test_an_interrupt_while_it_learns_is_not_swallowed(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network.MLPClassifier._backprop", interrupted)
    with pytest.raises(KeyboardInterrupt):
        HierarchyTest(seen := Observation(20, [5, 3])).p_value(seen)


@small_budgets()
def test_a_listener_can_stop_the_training():
    def stop(label, done):
        if label.startswith("Training") and done:
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.reporting(stop):
        HierarchyTest(seen := Observation(21, [5, 3]), null=ER).p_value(seen)


def test_the_power_of_the_default_test():
    for kind, notation, np_, goal in (
        ("graph", "8.17_59", 1.49, 0.85),
        ("graph", "7.20_179", 1.9, 0.98),
        ("all sizes", "12.12_353", 2.5, 0.35),
    ):
        chances = calibration.parg_chances(notation, 136, np_ / 136)
        matrices = graphs(chances, draws_for(goal, 1000), seed=1)
        assert rejected(built(136, kind, None), matrices) >= goal


def test_the_power_takes_in_the_search_for_groups():
    """Two blocks leave few extra cycles: by those alone, a third would be missed."""
    model = PARG("2.200_211", 0, ratio=9).at_degree(4)
    test = HierarchyTest(model.graph(seed=1), simulations=99, seed=1)
    assert test.power(model, 100).value > 0.85


def test_chains_alone_hold_their_level_at_a_fixed_number_of_chains():
    for R, k in ((0.68, 0.2), (0.8, 1e6)):
        found = built(50, "all sizes", Chains).power(Chains(50, R, k), 4000)
        assert found.value <= 0.05 + 3 * error(0.05, 4000)


def test_er_does_without_the_isolated_vertices():
    lists = map(calibration.edge_list, graphs(oracles.er_chances(200, 1.5 / 200), 200, seed=1))
    found = [HierarchyTest(graph, null=ER, seed=1).p_value(graph) <= 0.05 for graph in lists]
    assert sum(found) / 200 <= 0.05 + 3 * error(0.05, 200)


@pytest.mark.parametrize("null", [PARG, "ER", [], ER(5, 0.1)])
def test_a_null_must_be_a_kind_of_chance(null):
    with pytest.raises(ValueError, match="null must be padic.ER"):
        HierarchyTest([3, 1], null=null)


def test_a_model_of_another_n_is_refused():
    with pytest.raises(ValueError, match="n = 50"):
        built(50, KINDS[0]).power(ER(51, 0.1))
