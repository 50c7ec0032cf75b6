# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is there a hierarchy, or would chance have fitted as well?
#
# Hua & Hovestadt (2021) pick a hierarchy by hand, and prefer it if it scores higher than the
# Erdős-Rényi graph (ER). A referee would ask how often that happens when there is no hierarchy. We
# build an answer whose error rate is known, from one plain case up to real outbreaks and networks.

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.sparse import csr_array
from scipy.stats import sem

from padic import ER, NULLS, PARG, Chains, HierarchyTest, Observation, assess, datasets, plots
from padic.plots import COLORS
from padic.widgets import Explorer, choice

# %% [markdown]
# ## One plain case
#
# Tianjin's 136 cases had clusters of 44, 17 and 11 ([notebook 08](08-tianjin-outbreak.ipynb)). A
# second cluster of 17 looks large. Is it? Draw many ER graphs like Tianjin's, which have no groups
# at all, and count how often theirs is as large.

# %%
n, tianjin = 136, datasets.observation("tianjin")
paper = datasets.published_models("tianjin") | datasets.published_models("tianjin-merged")
chance = paper["tianjin-ER"]
second = chance.largest_components(10_000, seed=5)[:, 1]
print(f"a second cluster of 17 or more: {np.mean(second >= 17):.3f} ± {sem(second >= 17):.3f}")

fig, ax = plots.figure(width=6, height=2.6)
ax.hist(second, np.arange(0.5, 50), color=COLORS["ER"])
ax.axvline(16.5, color=COLORS["observed"])
ax.set(xlabel="second largest cluster, by chance", ylabel="graphs")
plt.show()

# %% [markdown]
# About one graph in six lies beyond the line. That share is the **p-value**. We call data more than
# chance if it is 0.05 or less, so that at most one in twenty of pure noise raises a false alarm.
# Tianjin's second cluster is ordinary.
#
# That took the density as known, and guessed at what to look at. `HierarchyTest` does neither. A
# small classifier learns, without seeing the data, what tells many kinds of hierarchy from ER. The
# p-value is the largest over the densities that suit the data. We try it on 400 outbreaks of pure
# noise, and measure its **power**: how often it notices the paper's hierarchy.

# %%
test = HierarchyTest(like=tianjin, null=ER, seed=1)
noise = chance.largest_components(400, seed=1)
alarms = [test.p_value(Observation(n, sizes)) <= 0.05 for sizes in noise]
print(f"false alarms: {np.mean(alarms):.3f} ± {sem(alarms):.3f}")
print(f"power against 8.17_59: {test.power(paper['tianjin-PARG'])}")
print(f"Tianjin's p-value: {test.p_value(tianjin):.2f}")

# %% [markdown]
# False alarms stay under 5%, and even a true hierarchy is noticed less than a third of the time.
#
# ## Chance is more than ER
#
# No real data are ER, even without any groups. People differ in how many they meet, a list of links
# cannot name those who have none, and outbreaks grow as chains
# ([notebook 09](09-transmission-chains.ipynb)). So by default, `assess` and `HierarchyTest` hold
# **sizes** against a ladder of ordinary explanations:
#
# 1. Random links, with equal mixing (ER) or unequal mixing (`Overdispersed`).
# 2. Independent chains of transmission, fully traced.
# 3. Chains with up to 80% of cases missed, with small clusters under-reported, or still growing.
#
# Each has its own score and its own test, at its most favourable parameters. Chance is ruled out
# only if all are, so the one p-value is the largest. A list without single cases is tested without
# them, and a register that starts at five cases needs `smallest=5`. These are the ranges that we
# call chance. Check them against what you know of your own outbreak.

# %%
ladder = {null.name: null.table(n) for null in NULLS if null.suits(tianjin)}
with pd.option_context("display.width", 220, "display.max_columns", None, "max_colwidth", None):
    display(pd.concat(ladder).round(2))

# %% [markdown]
# Here is how often each is ruled out, for four kinds of *simulated* data:

# %%
models = {
    "ER": chance,
    "chains": Chains(n, R=0.8, k=0.3),
    "7.20_179": paper["tianjin-merged-PARG"],
    "12.12_353": PARG("12.12_353", 2.5 / n, n),
}
rows = {}
for name, model in models.items():
    drawn = model.largest_components(150, k=n, seed=4)
    like = drawn[0][drawn[0] > 0]
    all_four = HierarchyTest(like, simulations=2000, seed=1)
    runs = [all_four.run(sizes).tests for sizes in drawn if 1 in sizes]
    out = pd.DataFrame([{t.name: t.ruled_out for t in tests} for tests in runs])
    out["all four"] = out.all(axis=1)
    rows[name] = out.apply(lambda column: f"{column.mean():.2f} ± {column.sem():.2f}")
pd.DataFrame(rows)

# %% [markdown]
# Chains fail the test for mixing most of the time, and the ladder no longer mistakes that for
# groups. The price is high. The hierarchy that the paper proposes for Tianjin, `7.20_179`, makes
# much the same sizes as chains with superspreading, and is noticed one time in ten. Even a test
# that is told the hierarchy, and the chains' k, notices it only 57% of the time (the benchmark
# `power`). Twelve small blocks with the prime 353 show in under half of the draws.
#
# ## A graph against its own rewirings
#
# The links say more. Swap the ends of two edges, many times over, and every vertex keeps its degree
# while all groups dissolve. Groups leave more short cycles than that, and more vertices outside the
# largest cluster. In plain networkx, for one simulated graph:


# %%
def short_cycles(graph):
    return sum(1 for _ in nx.simple_cycles(graph, length_bound=4))


graph = paper["tianjin-PARG"].graph(seed=1)
rewired = [nx.double_edge_swap(graph.copy(), 400, 10_000, seed=seed) for seed in range(200)]
counts = list(map(short_cycles, rewired))
print(f"{short_cycles(graph)} short cycles, and {np.mean(counts):.2f} ± {sem(counts):.2f} rewired")
result = assess(graph, seed=1)
result

# %% [markdown]
# `assess` finds the same from compiled swaps, and has all its counts in `result.rewired`. It
# follows Besag & Clifford (1989), which keeps the p-value exact however slowly the swaps mix. Hubs,
# and networks of two sides such as hosts and parasites, make short cycles without any groups;
# `help(HierarchyTest)` says how the test allows for them.
#
# ## What a link means decides what chance is
#
# Rewiring suits contacts. Other links have a shape by construction, and no statistic can tell
# which kind it is looking at. So a graph says it, in `graph.graph["edge_kind"]`, which
# `read_network` sets or asks about.
#
# | A link is | By construction | It is held against |
# |---|---|---|
# | A contact or an interaction | | Its rewirings, and the search for groups, with any weights |
# | An infection, a shared group, or a distance under a cut | Trees or cliques | The sizes' ladder |
# | A correlation, or another similarity | Triangles | Pure noise, by the evidence for groups |
#
# A forest with up to 2% of stray links counts as infections by itself. Notebook
# [05](05-gene-network.ipynb) shows why correlations need their own null, and notebook
# [12](12-genetic-clusters.ipynb) why distances do.
#
# ## Which hierarchy?
#
# More than chance is not yet a hierarchy: geometry and cliques bunch links too. Where groups stand
# out, the verdict names them ([notebook 11](11-find-the-groups.ipynb)). To ask for the paper's
# equal blocks, `compare` checks six families of models. At any shape and density, do the data lie
# among that model's own draws, or further out than 95% of them? The same check gives the
# hierarchies that remain, which hold a true one of the grid at least 95% of the time. Before it
# rules out a family, it tries the shapes around the best ones.

# %%
fig, axes = plots.figure(2, height=2.9)
plots.assessment(axes, result)
plt.show()

# %% [markdown]
# Dozens of shapes remain: blocks of 4 to about 30 at a middling prime, and two or three large
# blocks at nearly any. One small graph can say that there are blocks, but hardly how large they
# are.
#
# ## Real cases
#
# The same calls on each bundled case give this table, stored by `data/rebuild.py`.

# %%
verdicts = datasets.table("verdicts").drop(columns="still possible")
with pd.option_context("display.width", 220, "display.max_columns", None):
    display(verdicts.set_index(["case", "evidence"]))

# %% [markdown]
# Every outbreak, and the street network, could be chance. Against ER alone, Hong Kong's ordinary
# chains would have passed for a hierarchy, as would the sizes of two gene networks. The yeast
# networks are more than chance once their edges are in view, but no PARG fits them then.
#
# ## Planning a study
#
# What should you record, and on how many people? This is the test's power, from a stored study,
# against blocks that keep all but a few of their links inside. Bars span two standard errors each
# way.

# %%
study = datasets.table("power")


def draw(degree, blocks):
    rows = study.query(
        "`mean degree` == @degree and blocks == @blocks and separation == 'loose'"
    ).query("against == 'every explanation'")
    fig, ax = plots.figure()
    for evidence, style in (("graph", "-o"), ("all sizes", "--s"), ("largest sizes", ":^")):
        x, y, stderr = rows.loc[rows["evidence"] == evidence, ["n", "power", "stderr"]].to_numpy().T
        label = evidence.replace("largest", "three largest")
        ax.errorbar(x, y, 2 * stderr, fmt=style, color=COLORS["PARG"], label=label)
    ax.set(xscale="log", xlabel="vertices", ylabel="power at the 5% level", ylim=(0, 1.05))
    ax.set_xticks([50, 136, 300, 1000], [50, 136, 300, 1000])
    ax.set_xticks([], minor=True)
    ax.set_title(f"{blocks} blocks, mean degree {degree:g}")
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return fig


Explorer(
    draw,
    degree=choice("Mean degree", [1, 1.5, 2, 3], 1.5),
    blocks=choice("Number of blocks", [4, 8, 12], 8),
)

# %% [markdown]
# The graph shows the blocks among 136 people, if they have 1.5 links each or more. All the sizes
# need about a thousand, and a mean degree near 1.5. The three largest never suffice.
#
# ## How often the paper's rule is fooled
#
# Was all this needed? We go back to the 400 outbreaks of pure noise. For each we fit ER and a PARG,
# and let the higher T win ([notebook 08](08-tianjin-outbreak.ipynb) defines T). We try it with one
# fixed hierarchy, and with one picked for the data from a menu of twenty. Each winner is scored
# again on fresh draws, so that luck in the picking plays no part. A sound rule would prefer a
# hierarchy rarely, say one time in twenty.

# %%
menu = [f"{b}.{-(-n // b)}_{r}" for b in (8, 3, 5, 12, 20) for r in (59, 47, 127, 353)]
shapes = [chance] + [PARG(notation, 0, n=n) for notation in menu]


def scores_of(seed):
    """T for each outbreak, shape and density. Draws with the same sizes are scored once."""
    drawn = np.array([s.sweep(np.linspace(0.8, 3, 15) / n, 10_000, seed=seed) for s in shapes])
    kinds, which = np.unique(np.ravel_multi_index(drawn.T, [n + 1] * 3).T, return_inverse=True)
    cells = np.arange(which.size) // 10_000  # One for each shape and density.
    shares = csr_array((np.full(which.size, 1 / 10_000), (cells, which.ravel())))
    sizes = np.transpose(np.unravel_index(kinds, [n + 1] * 3))
    scores = [shares @ 0.5 ** (((sizes / seen - 1) / 0.1) ** 2).sum(axis=1) for seen in noise]
    return np.reshape(scores, (len(noise), len(shapes), -1))


picking, fresh = scores_of(seed=2), scores_of(seed=3)


def best_among(first, last):
    picked = picking[:, first:last].reshape(len(noise), -1).argmax(axis=1)
    return fresh[:, first:last].reshape(len(noise), -1)[range(len(noise)), picked]


er, fixed, chosen = best_among(0, 1), best_among(1, 2), best_among(1, None)
for name, score in ((f"{menu[0]} alone", fixed), ("the best of the menu", chosen)):
    print(f"{name} beats ER on {np.mean(score > er):.0%} ± {sem(score > er):.0%} of pure noise")

# %% [markdown]
# With a hierarchy fixed in advance, the rule is fooled about one time in four. With one picked for
# the data, as the paper's were, it is fooled about two times in five. Some hierarchy suits almost
# any accident of the sizes.
#
# ## The answer
#
# For the outbreaks and the street network, chance would have fitted as well. For the yeast
# networks, neither chance nor a p-adic hierarchy does. None of that shows that hierarchies are
# absent. To find one, record who is linked to whom: 136 people with two links each are
# enough. All the sizes need about a thousand cases, and a few sizes will not do.
#
# A rank among rewirings is exact. The bound from bits and the fitted noise are approximate, and the
# test for sizes holds up to a grid of parameters; the benchmark `calibration` measures them all on
# literal simulations.
# The verdicts speak only of these explanations. To ask the question of your own network, open
# [notebook 01](01-your-own-network.ipynb).
#
# ## Things to try
#
# Each has a [worked solution](solutions/10-is-there-a-hierarchy.py), which you can paste into a new
# cell.
#
# 1. Set the mean degree to 3, with 4 blocks. Why do sizes lose their power there, while the
#    graph keeps it?
# 2. Run `assess(nx.barabasi_albert_graph(136, 2, seed=1), seed=1)`. Are hubs taken for groups?
# 3. Run `assess([4] * 5, seed=1)`: five households of four. How can so few people be more than
#    chance, when Tianjin's 136 are not?
