# %% 1. About in proportion to the mean degree, as the innermost probability does.
slopes = [variation(PARG("16.15_353", degree / 239)) / degree for degree in (0.5, 1, 2, 4, 6)]
assert all(0.014 < slope < 0.02 for slope in slopes)

# %% 2. Narrower: unequal coins vary less than equal ones. So it cannot explain superspreaders.
for size, prime in itertools.product((3, 15, 60), (83, 50021)):
    law = PARG(f"{240 // size}.{size}_{prime}", 2 / 239).degree_distribution()
    assert law @ (np.arange(240) - 2) ** 2 < 2 * (1 - 2 / 239)

# %% 3. Each vertex's degree is still nearly Poisson, but they no longer share one mean.
from scipy.stats import poisson

lopsided = Hierarchy.from_labels([*range(0, 3030, 101), *range(1, 31)], 101)
model = PARG(lopsided, 2 / 59)
far, near = model.probabilities.values()
assert near < 0.14 and variation(model) > 0.4
mixture = poisson.pmf(np.arange(60), [[29 * near + 30 * far], [59 * far]]).mean(axis=0)
assert abs(mixture - model.degree_distribution()).sum() / 2 < 0.03
