# %% 1. The popular people all join one cluster, so the second stays small at any mean degree.
shape = shapes["Overdispersed"]
swept = shape.sweep(shape.densities_at(np.arange(0.5, 4.01, 0.25)), 2000, k=2, seed=1)
flat = printed["youth-ER"].largest_components(2000, k=2, seed=1)
assert (swept[..., 1] >= 12).mean(axis=1).max() < (flat[:, 1] >= 12).mean() / 5

# %% 2. It vanishes: the best dispersion is so large that the model is ER again. The PARG leads.
both = options | {"metric": "T"}
flat, hubs = fit(seen, ER, **both), fit(seen, Overdispersed, **both)
assert hubs.model.dispersion > 5
assert hubs.score.value < flat.score.value + 3 * np.hypot(hubs.score.stderr, flat.score.stderr)
assert fit(seen, PARG, hierarchy="10.14_353", **both).score.value > 1.5 * flat.score.value

# %% 3. They lie within a tenth of each other, and the product rule is best.
scores = {
    rule: fit(seen, Achlioptas, rule=rule, metric="S", seed=1).score.value
    for rule in ("sum", "product", "bohman-frieze")
}
assert max(scores, key=scores.get) == "product" and min(scores.values()) > 0.9 * scores["product"]
