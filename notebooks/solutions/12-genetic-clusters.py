# %% 1. It falls in two, since D was the only bridge: C and E are 13 apart.
assert find_clusters(snps.drop(index="D", columns="D"), 12).table()["size"].tolist() == [3, 2]

# %% 2. The last of the joins.
if has_data:
    last = nested.joins[-1]
    assert list(nested.sizes_at(last)) == [52] and list(nested.sizes_at(last - 1)) == [50, 2]

# %% 3. A Poisson number of mutations with mean 1 is 0 with chance 1/e. Without it, R is that much
# too low.
graphs = [outbreak(seed, cut=0) for seed in range(20)]
sizes = [len(cluster) for graph in graphs for cluster in nx.connected_components(graph)]
right, wrong = fit_chains(sizes, linked=np.exp(-1)).R, fit_chains(sizes).R
assert right.low < 0.7 < right.high and wrong.high < 0.35
