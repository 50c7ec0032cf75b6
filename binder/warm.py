"""Call every kernel once, so that numba caches it, and let matplotlib index its fonts."""

import networkx as nx

import padic
import padic.modular
from padic.models.branching import ObservedChains

for model in (
    padic.ER(20, 0.1),
    padic.Achlioptas(20, 10),
    padic.Chains(20, 0.5, 1),
    padic.Hyperbolic(20, 0, 1, 1),
    padic.Overdispersed(20, 2, 1),
):
    graph = model.graph(seed=1)
    counts = padic.Observation.from_graph(graph).counts
padic.ER(20, 0.1).probability([5])

club = padic.datasets.network("karate")
padic.assess(club, seed=1)
padic.HierarchyTest(club, null=padic.ER, seed=1).p_value(club)
padic.fit_groups(club, "club", seed=1)
found = padic.find_groups(padic.PARG("4.9_29", 0.2).graph(seed=1), seed=1)
found.graph(), found.table(), found.to_frame()
padic.simulate_outbreaks(club, realizations=2)
ObservedChains(20, 0.5, 1).sampler(1, (1,)).compile()
for tree in (padic.decompose(club), padic.ModularModel(200, root="prime").tree(seed=1)):
    tree.graph(), tree.triangles(), tree.diameter(), tree.statistics()
padic.decompose(nx.random_regular_graph(4, 500, seed=1)).diameter()  # The bit-parallel search.
padic.modular.urn(20, 4, 1.0, 2, seed=1)
padic.modular.fit_model(club, seed=1).model.tree(seed=1)
padic.modular.count_modules(club, 2, seed=1)
padic.plots.figure()
