# %% 1. The depth grows like log n at γ = 1, and like n at γ = 3.
sizes = np.array([100, 1000, 10_000])
even, uneven = (
    np.array([branching(n, 2, gamma=gamma).tree(seed=1).statistics()["depth"] for n in sizes])
    for gamma in (1, 3)
)
assert (even < 5 * np.log(sizes)).all() and (uneven > sizes / 10).all()

# %% 2. It is matched, but only because the look-alikes are copies.
graph = nx.windmill_graph(6, 5)
table = compare(graph, lookalikes(graph, fit_model(graph, seed=1).model, seed=1))
drawn = table["ModularModel", "median"]
assert np.isclose(drawn["clustering"], nx.average_clustering(graph)) and drawn["edges kept"] == 1

# %% 3. Series nodes with many children, which are cliques.
model = ModularModel(
    200, root="prime", transitions={"prime": "series"}, exponents={"prime": 2, "series": -10}
)
assert np.median([model.tree(seed).average_clustering() for seed in range(20)]) > 0.5
