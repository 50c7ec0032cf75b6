# %% 1. A core's size then varies by nearly half of itself, so its multiples run together.
spread = {}
for degree in (1.2, 2):
    law = ER(61, PARG("8.61_1009", degree / 487).probabilities[1]).largest_distribution()
    mean = law @ np.arange(62)
    spread[degree] = (law @ (np.arange(62) - mean) ** 2) ** 0.5 / mean
assert spread[1.2] > 0.4 and spread[2] < 0.15
assert PARG("8.61_1009", 1.2 / 487).largest_components(2000, seed=1)[:, 2].mean() > 20

# %% 2. From 5003 on, where less than one bridge is expected.
for prime, usually in ((1009, False), (2003, False), (5003, True), (10007, True)):
    model = PARG(f"8.61_{prime}", 2 / 487)
    single = np.mean(model.largest_components(3000, seed=1)[:, 0] < 1.5 * core)
    assert (single > 0.5) == usually == (model.probabilities[0] * model.hierarchy.pairs[0] < 1)

# %% 3. No: half of all such graphs have a cluster as large.
assert round(ER(416, 0.5 / 416).largest_distribution()[9:].sum(), 1) == 0.5
