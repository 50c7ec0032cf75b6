# %% 1. At both ends. With little superspreading, chains are too alike in size.
low, _, high = envelope(0.74, 3, 1)
sizes = np.array(hong_kong.sizes)
assert sizes[0] > high[0] and (sizes < low).any() and (sizes[sizes < low] <= 3).all()


# %% 2. Yes, near the R that `fit_chains` gives for that share.
def outside(R):
    low, _, high = envelope(R, 0.33, 0.1)
    return np.sum((sizes < low) | (sizes > high))


R = fit_chains(hong_kong, observed=0.1).R.value
assert R > 0.8 and outside(R) == 0 < outside(0.74)

# %% 3. Much: R falls from 0.74 to 0.58, and k can no longer be told from 1.
rest = fit_chains(hong_kong.sizes[1:])
assert abs(rest.R.value - (1 - 67 / 160)) < 1e-3
assert fit_chains(hong_kong).k.high < 1 < rest.k.high
