# %% 1. Not at all: 25 small, dense blocks do it.
score, stderr = similarity(hierarchy(3.95, 25, 607).largest_components(50_000, seed=3), seen)
assert score - 4 * stderr > 1.5 * published.loc["tianjin-PARG", "value"]

# %% 2. No. These sizes could be chance too.
assert assess(merged, seed=1).outcome == result.outcome == "chance"

# %% 3. None of the six, and most of the hierarchies remain too.
result.compare()
assert len(result.models) == 6 and all(family.p_value > 0.05 for family in result.models)
assert len(result.hierarchies) > len(result.searched) / 2
