# %% 1. Nearly: 93 edges lie on the flank of a narrow peak, which closes much of the gap.
key = "tianjin-Achlioptas"
degrees, scores, _ = curves[key]
edges = round(68 * degrees[scores.argmax()])
drawn = models[key].at(edges).largest_components(200_000, seed=5)  # Fresh, as we picked the peak.
score, stderr = similarity(drawn, *case_of[key])
assert 93 < edges < 100
assert ours[key].value + 3 * math.hypot(stderr, ours[key].stderr) < score
assert score < published.loc[key, "value"]

# %% 2. A few that agreed are now only close, such as the youth's PARG. The conclusions stand.
changed = {key: verdict(key, errors=2) for key in ours if verdict(key, errors=2) != verdict(key)}
assert "youth-PARG" in changed and set(changed.values()) == {"close"}

# %% 3. Little: by less than 0.01, where the PARG leads ER by 0.15.
labels = padic.Hierarchy("10.14_353").labels
dropped = {353 * digit for digit in range(4)}
other = padic.Hierarchy.from_labels(set(labels) - dropped, 353)
drawn = padic.PARG(other, models["youth-PARG"].p).largest_components(80_000, seed=5)
assert other.n == 136 and other.pairs != models["youth-PARG"].hierarchy.pairs
assert abs(similarity(drawn, *case_of["youth-PARG"]).value - ours["youth-PARG"].value) < 0.01
