# %% 1. At 1.8. Below 1 neither model has a big cluster, and at 4 both have a giant.
gaps = {}
for degree in (0.5, 1.8, 4):
    pair = ER(136, degree / 135), PARG("8.17_179", degree / 135)
    flat, nested = (model.largest_components(2000, seed=1)[:, 0].mean() for model in pair)
    gaps[degree] = flat - nested
assert gaps[1.8] > 3 * max(gaps[0.5], gaps[4]) > 0

# %% 2. Each circle is then nearly connected, and a cluster is a whole number of circles.
largest = PARG("8.17_1009", 4 / 135).largest_components(2000, seed=1)[:, 0]
circles = np.round(largest / 17)
assert np.mean(abs(largest - 17 * circles) <= 3) > 0.95 and {1, 2, 3, 4} <= set(circles)

# %% 3. It does: the two are one model.
plain = [clusters(toss(1.8, 179, seed))[0] for seed in range(200)]
fast = PARG("8.17_179", 1.8 / 135).largest_components(10_000, seed=1)[:, 0]
assert abs(np.mean(plain) - fast.mean()) < 4 * np.std(fast) * np.sqrt(1 / 200 + 1 / 10_000)
