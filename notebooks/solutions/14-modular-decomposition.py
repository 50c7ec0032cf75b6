# %% 1. Member 15 is no longer a twin of the other four, and leaves their module.
changed = club.copy()
changed.add_edge(15, 1)
assert padic.decompose(changed).table()["members"].tolist() == ["16, 19, 21, 23", "18, 22"]

# %% 2. Series and parallel swap, and the prime stays.
assert str(padic.decompose(nx.complement(tiny))) == "prime(parallel(a,b),c,d,series(e,f,g))"

# %% 3. Series modules: characters who share all their scenes are joined twins.
graph = nx.les_miserables_graph()
table, counts = padic.decompose(graph).table(), count_modules(graph, seed=1)
assert counts.loc["series modules", "observed"] == (table["kind"] == "series").sum()
assert counts.loc["series modules", "p-value"] < 0.05 < counts.loc["parallel modules", "p-value"]
