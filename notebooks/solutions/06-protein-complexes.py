# %% 1. No. Twice as many blocks, far more sharply set apart, do much better.
score, stderr = similarity(hierarchy(1.8, 22, 10007).largest_components(4000, seed=3), seen, "S")
assert score - 4 * stderr > 1.25 * published.loc["proteins-PARG", "value"]

# %% 2. It does, and again by a factor of more than two.
options = {"metric": "S", "kernel": "poisson", "seed": 1}
flat, nested = fit(seen, ER, **options), fit(seen, PARG, hierarchy="11.148_521", **options)
assert nested.score.value > 2 * flat.score.value

# %% 3. All four, though chains only narrowly.
tests = assess(ours, seed=1).tests
assert len(tests) == 4 and all(test.ruled_out for test in tests)
assert "chains" in max(tests, key=lambda test: test.p_value).name
