# %% 1. The largest cluster takes in nearly everyone, and the ratio falls.
brief = padic.read_network(survey, weight="minutes", threshold=1, nodes=people)
assert padic.Observation.from_graph(brief).sizes[0] > seen.sizes[0]
assert padic.fit_groups(brief, ["village", "household"], seed=1).ratio.value < groups.ratio.low

# %% 2. Little: they could be chance, and would seldom show groups that were there.
# The form does this with what you type:
three = padic.assess(padic.Observation(136, [44, 17, 11]), seed=1)
assert three.outcome == "chance" and three.power[0].power.value < 0.1

# %% 3. By about a third, as two and a half times the edges suggest.
denser = padic.PARG("6.4.5_7", p=5 / 120).graph(seed=1)
pairs = pd.DataFrame([(name[u], name[v]) for u, v in denser.edges], columns=["from", "to"])
ratio = padic.fit_groups(padic.read_network(pairs, nodes=people), ["village", "household"]).ratio
assert 0.5 < (ratio.high - ratio.low) / (groups.ratio.high - groups.ratio.low) < 0.8
