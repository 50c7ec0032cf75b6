# %% 1. They are the towns, roughly. The streets went before them.
found = (find_groups(planted(ratio, 12), seed=1) for ratio in range(1, 21))
last = next(groups for groups in found if groups.partitions)
assert [len(set(level.values())) for level in last.partitions] == [3]
assert last.compare("town").to_numpy().max() > last.compare("street").to_numpy().max()

# %% 2. They are patches of the square: groups need no hierarchy behind them.
plane = nx.random_geometric_graph(300, 0.12, seed=1)
place = nx.get_node_attributes(plane, "pos")
found = find_groups(plane, seed=1)
nx.draw(plane, plane.nodes(data="pos"), node_color=found.levels[-1], cmap="tab20")
patches = nx.utils.groups(found.partitions[-1]).values()
spreads = [np.std([place[v] for v in patch], axis=0).max() for patch in patches]
assert len(patches) > 5 and np.median(spreads) < np.std(list(place.values())) / 3

# %% 3. The groups account for most of the clustering beyond chance, but not for all.
if datasets.available("school"):
    real, alike = map(nx.average_clustering, (school, groups.graph(seed=1)))
    assert (nx.density(school) + real) / 2 < alike < real
