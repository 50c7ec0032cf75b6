# %% 1. Bridges merge the blocks into one giant, as large as ER's. The links still bunch in blocks.
rows = study.query(
    "`mean degree` == 3 and blocks == 4 and separation == 'loose' and against != 'ER alone'"
)
power = rows.groupby("evidence")["power"]
assert power.min()["graph"] > 0.9 and power.max()[["all sizes", "largest sizes"]].max() < 0.05
nested, flat = (
    np.median(model.largest_components(1000, seed=1)[:, 0])
    for model in (PARG("4.34_59", 3 / 135), ER(136, 3 / 135))
)
assert abs(nested - flat) <= 2

# %% 2. No. Its rewirings have the same hubs, and as many short cycles.
hubs = assess(nx.barabasi_albert_graph(136, 2, seed=1), seed=1)
assert hubs.outcome == "chance" and not hubs.groups

# %% 3. Chance makes unequal clusters, as Tianjin's are. Five equal ones are very rare.
assert assess([4] * 5, seed=1).outcome == "structure"
for model in (Chains(20, R=0.75, k=10), ER(20, 1.5 / 19)):
    drawn = model.largest_components(20_000, k=5, seed=1)
    assert (drawn == 4).all(axis=1).mean() < 0.001
