import math

import networkx as nx
import numpy as np
import pytest

from padic import datasets
from padic.modular import ModularModel, compare, fit_model, growth, lookalikes

TRANSITIONS = {
    "prime": {"prime": 0.3, "series": 0.2, "parallel": 0.5},
    "series": {"prime": 0.6, "parallel": 0.4},
    "parallel": {"prime": 0.25, "series": 0.75},
}


def truth(model):
    values = {"gamma": model.gamma, "prime_degree": model.prime_degree}
    for kind, row in model.transitions._asdict().items():
        values |= {f"{kind} to {child}": p for child, p in row._asdict().items()}
        values[f"{kind} exponent"] = getattr(model.exponents, kind)
        values[f"root is {kind}"] = getattr(model.root, kind)
    return values


def known(n, gamma):
    exponents = {"prime": 1.2, "series": 3, "parallel": 2}
    return ModularModel(
        n, transitions=TRANSITIONS, exponents=exponents, gamma=gamma, prime_degree=3
    )


@pytest.mark.parametrize("gamma", [0, 0.5, 1, 2])
def test_known_parameters_come_back_from_built_graphs(gamma):
    model = known(200, gamma)
    fit = fit_model(*map(model.graph, range(25)), seed=1)
    for name, value, stderr, _ in fit.estimates:
        assert abs(value - truth(model)[name]) < 4 * stderr < 1, name
        assert value == truth(fit.parametric)[name]


def test_the_stated_errors_are_the_real_ones():
    model = known(300, 1)
    fits = [
        fit_model(*map(model.tree, range(8 * i, 8 * i + 8)), seed=i).to_frame() for i in range(40)
    ]
    for name in [name for name in fits[0].index if not name.startswith("root")]:
        z = np.array([(fit.value[name] - truth(model)[name]) / fit.stderr[name] for fit in fits])
        assert abs(z.mean()) < 4 / math.sqrt(40) and 0.6 < z.std() < 1.4, name


def test_a_small_graph_is_fitted_unless_it_is_too_plain():
    for graph in nx.graph_atlas_g()[1:60]:
        if len(graph) < 4 or nx.density(graph) in (0, 1):
            with pytest.raises(ValueError, match="nothing to fit"):
                fit_model(graph)
            continue
        fit = fit_model(graph, seed=1)
        assert fit.model.tree(seed=1).n == fit.parametric.tree(seed=1).n == len(graph)
        assert all(math.isnan(e.stderr) == (e.nodes == 0) for e in fit.estimates)


def test_the_urns_of_a_deep_tree_hold_a_linear_number_of_vertices(monkeypatch):
    options = {"transitions": {"parallel": "series"}, "exponents": {"parallel": 4}}
    tree = ModularModel(10**5, root="series", gamma=3, **options).tree(seed=1)
    assert tree.places.size.sum() > 10**9
    loads, urns = [], growth.urns
    monkeypatch.setattr(growth, "urns", lambda *a: loads.append(a[1].sum()) or urns(*a))
    gamma = fit_model(tree, seed=1).to_frame().loc["gamma"]
    assert max(loads) < 25 * tree.n and abs(gamma.value - 3) < 4 * gamma.stderr < 1


def test_a_bound_on_one_side_has_no_finite_error():
    table = fit_model(nx.star_graph(30), seed=1).to_frame()
    assert table.stderr["parallel exponent"] == table.stderr["gamma"] == math.inf
    assert table.value["root is series"] == 1


@pytest.mark.parametrize("edges", [60, 130, 500])
def test_the_rivals_have_the_size_of_the_original(edges):
    graph = nx.gnm_random_graph(50, edges, seed=1)
    table = compare(graph, lookalikes(graph, fit_model(graph, seed=1).model, 40, seed=1))
    assert table.loc["clustering", "observed"].item() == pytest.approx(nx.average_clustering(graph))
    for name in ("ModularModel", "ER", "Barabási-Albert"):
        assert table.loc["edges", (name, "5%")] <= edges <= table.loc["edges", (name, "95%")]


def test_bad_input():
    with pytest.raises(TypeError, match="at least one"):
        fit_model()
    with pytest.raises(ValueError, match="vertices must be at least 4"):
        lookalikes(nx.path_graph(3), ModularModel(3))


def test_the_papers_model_is_blind_inside_a_prime_and_shatters_a_parallel_root(sources):
    def too_low(graph):
        model = fit_model(graph, seed=1).parametric
        table = compare(graph, {"model": [model.tree(seed) for seed in range(40)]})
        return set(table.index[table["observed"] > table["model", "95%"]])

    assert {"largest degree", "clustering"} <= too_low(datasets.network("macaque"))
    assert "largest component" in too_low(datasets.network("ecoli"))


def test_lookalikes_says_how_to_pass_a_fit():
    club = nx.karate_club_graph()
    with pytest.raises(TypeError, match=r"\.model"):
        lookalikes(club, fit_model(club, seed=1))
