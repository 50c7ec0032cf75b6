# %% 1. A first case infects its partner with chance 3/4, and nobody else: 1.75.
pairs = {"Al": 1, "Bo": 1, "Cy": 2, "Di": 2}
row = simulate_outbreaks(couples, 1, groups=pairs, seed=1).to_frame().iloc[1]
assert abs(row.mean_size - 1.75) < 4 * row.mean_size_stderr

# %% 2. No. Large outbreaks go from one in twenty to more than half.
if has_data:
    table = simulate_outbreaks(school, [2, 4], groups=classes, remaining=0.1, seed=1).to_frame()
    assert table.large[1] < 0.07 and table.large[3] > 0.5

# %% 3. Nearly a third of all contact: the links between classes are many, but brief.
if has_data:
    table = simulate_outbreaks(school, groups=classes, weight=None, seed=1).to_frame()
    assert round(table.contact_lost[1], 2) == 0.31
