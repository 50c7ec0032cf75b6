# %% 1. Three blocks. At their best they put about two components there, as the data do.
observed, best = seen[0.4375].sizes, {}
for blocks in range(1, 13):
    shape = PARG(f"{blocks}.{-(-1045 // blocks)}_16729", 0, n=1045)
    swept = shape.sweep(np.arange(1, 3, 0.04) / 1044, 50, k=130, seed=1)
    picked = 1 + 0.04 * error(swept, observed).mean(axis=1).argmin()
    best[blocks] = shape.at(picked / 1044).largest_components(400, k=130, seed=2)
errors = {blocks: error(drawn, observed) for blocks, drawn in best.items()}
assert min(errors, key=lambda blocks: errors[blocks].mean()) == 3
drawn = fits[0.4375][1].model.largest_components(400, seed=2)
assert round(((drawn >= 144) & (drawn < 233)).sum(axis=1).mean()) == 2

# %% 2. It does: which hierarchy wins depends on how the bins are weighed.
refit = fit(seen[0.4375], PARG, **options | {"metric": "distance"})
assert refit.model.hierarchy != fits[0.4375][1].model.hierarchy

# %% 3. The pairs. The fit has about twice too many, and somewhat too few single strains.
drawn = fits[0.43][1].model.largest_components(500, k=1045, seed=1)
singles, pairs = ((drawn == s).sum(axis=1).mean() / seen[0.43].sizes.count(s) for s in (1, 2))
assert 0.8 < singles < 1 and round(pairs) == 2
