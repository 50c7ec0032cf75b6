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
# measure that first, then build an answer whose error rate is known, and apply it to real
# outbreaks and networks.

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
# ## Fooling the paper's rule
#
# We make 400 outbreaks of pure noise: ER graphs like Tianjin's, with no structure at all. For each
# we take the three largest clusters, fit ER and a PARG, and let the higher T win
# ([notebook 08](08-tianjin-outbreak.ipynb) defines T). We try it with one fixed hierarchy, and with
# one picked for the data from a menu of twenty. Each winner is scored again on fresh draws, so that
# luck in the picking plays no part. A sound rule would prefer a hierarchy rarely, say one time in
# twenty.

# %%
n = 136
paper = datasets.published_models("tianjin") | datasets.published_models("tianjin-merged")
chance = paper["tianjin-ER"]
noise = chance.largest_components(400, seed=1)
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
# ## Let noise set the bar
#
# The remedy is a calibrated test. Choose a score before seeing the data, say the size of the second
# cluster, and ask how often chance scores as high. That share, with the data counted among the
# draws, is the **p-value**. Whatever the score, at most 5% of noise gets one of 0.05 or less.

# %%
tianjin = datasets.observation("tianjin")
by_chance = chance.largest_components(9999, seed=5)[:, 1]


def plain_p_value(sizes):
    return (1 + np.sum(by_chance >= sizes[1])) / (1 + len(by_chance))


alarms = [plain_p_value(sizes) <= 0.05 for sizes in noise]
print(f"false alarms on the same noise: {np.mean(alarms):.3f} ± {sem(alarms):.3f}")
print(f"Tianjin's p-value: {plain_p_value(tianjin.sizes):.2f}")

# %% [markdown]
# That took the density as known, and guessed at a good score. `HierarchyTest` with `null=ER` asks
# the same question with neither.
#
# 1. **One score for all hierarchies.** A small classifier learns to tell simulated ER from a broad
#    range of block hierarchies. It never sees the data, so looking at many of them is paid for.
# 2. **Its law under ER.** As above, fresh ER graphs give the p-value.
# 3. **The unknown density.** It takes the largest p-value over the densities that suit the data.
#
# False alarms should again be at most 5%. The **power** is how often a true hierarchy is noticed.

# %%
test = HierarchyTest(like=tianjin, null=ER, seed=1)
p_values = np.array([test.p_value(Observation(n, sizes)) for sizes in noise])
print(
    f"false alarms on the same noise: {np.mean(p_values <= 0.05):.3f} ± {sem(p_values <= 0.05):.3f}"
)
print(f"power against 8.17_59: {test.power(paper['tianjin-PARG'])}")
print(f"Tianjin's p-value: {test.p_value(tianjin):.2f}")

degrees = np.arange(0.4, 3.3, 0.2)
alarms = np.array([test.power(ER(n, d / (n - 1)), 10_000) for d in degrees])
fig, (left, right) = plots.figure(2)
left.loglog(er, chosen, ".", color=COLORS["ER"], markersize=4)
left.axline((0.001, 0.001), (0.1, 0.1), color=COLORS["observed"], linewidth=1)
left.set(xlabel="best T of ER", ylabel="best T on the menu")
left.set_title("The paper's rule: above the line is a false alarm", fontsize=10)
plots.band(right, degrees, *alarms.T, COLORS["ER"])
right.axhline(0.05, color=COLORS["observed"], linestyle=":")
right.set(xlabel="mean degree of the noise", ylabel="share of false alarms", ylim=(0, 0.06))
right.set_title("The test: at most 5% at every density", fontsize=10)
plt.show()

# %% [markdown]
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
# much the same sizes as chains with superspreading. No test can do very much better: one that is
# told the hierarchy, and the chains' k, notices it 57% of the time, and the looser `8.17_59` 26%
# (the benchmark `power`, each to ± 1%). Only tight groups show in sizes.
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
# follows Besag & Clifford (1989), which keeps the p-value exact however slowly the swaps mix. Two
# kinds of contacts need more care.
#
# - **Hubs.** In Chung & Lu's (2002) model, hubs are joined to each other more often than in a
#   plain rewiring, and that alone makes cycles. So a graph with hubs must also stand out from
#   rewirings that favour such links. Those cycles can also drown out real groups. So where the
#   counts leave chance open, `assess` looks for groups ([notebook 11](11-find-the-groups.ipynb)).
#   Groups that shorten the graph's description by $b$ bits arise by chance about once in $2^b$ at
#   most. The benchmark `power` plants four groups among hubs: in 200 graphs, the cycles showed
#   them in none, and the search in all.
# - **Two sides.** Links that run mostly between hosts and parasites, or men and women, make up to
#   twice as many 4-cycles with no groups at all. But they remove triangles, where groups add them.
#   So links count as bunched only if they also make more triangles than their rewirings do.
#
# Here is a network of two sides whose links are pure chance.

# %%
two_sided = assess(nx.bipartite.gnmk_random_graph(100, 100, 600, seed=1), seed=1)
print(two_sided.rewired.cycles, two_sided.rewired.triangles, two_sided.finding, sep="\n")

# %% [markdown]
# It has far more short cycles than its rewirings, but no triangle, and the verdict is chance.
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
# A forest with up to 2% of stray links counts as infections by itself. To see why correlations
# need their own null, take 200 genes with 12 measurements each, all pure noise.

# %%
correlations = np.corrcoef(np.random.default_rng(1).normal(size=(200, 12)))
genes = nx.Graph(np.triu(np.where(correlations > 0.5, correlations, 0), 1))
for kind in ("contacts", "correlations"):
    genes.graph["edge_kind"] = kind
    print(f"as {kind}: {assess(genes, seed=1).finding}")

# %% [markdown]
# If one gene is like two others, those are like each other, so the noise is full of triangles.
# With so few measurements it even has groups: its profiles are points in a space of few dimensions,
# and fall into patches. So `assess` draws noise with the same cut and as many links, and asks
# whether the data's groups are any clearer. That noise is bell-shaped. Skewed profiles that share
# one extreme measurement form groups beyond it, so correlate their ranks or logarithms.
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
# What should you record, and on how many people? The stored study has the test's power against
# hierarchies of 4, 8 or 12 blocks. *Loose* blocks have the prime 59 at $n = 136$, and *tight* ones
# 179. The prime grows in step with $n$, which keeps the number of edges between blocks about the
# same. Bars span two standard errors each way.
#
# More vertices do not always help. At mean degree 1 a large graph is nearly a forest, which chains
# of transmission could have made. Against every explanation, it is then tested by its sizes alone.

# %%
study = datasets.table("power")


def draw(degree, blocks, separation, against):
    rows = study.query(
        "`mean degree` == @degree and blocks == @blocks and separation == @separation"
    ).query("against == @against")
    fig, ax = plots.figure()
    for evidence, style in (("graph", "-o"), ("all sizes", "--s"), ("largest sizes", ":^")):
        x, y, stderr = rows.loc[rows["evidence"] == evidence, ["n", "power", "stderr"]].to_numpy().T
        label = evidence.replace("largest", "three largest")
        ax.errorbar(x, y, 2 * stderr, fmt=style, color=COLORS["PARG"], label=label)
    ax.set(xscale="log", xlabel="vertices", ylabel="power at the 5% level", ylim=(0, 1.05))
    ax.set_xticks([50, 136, 300, 1000], [50, 136, 300, 1000])
    ax.set_xticks([], minor=True)
    ax.set_title(f"{blocks} {separation} blocks, mean degree {degree:g}, against {against}")
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return fig


Explorer(
    draw,
    degree=choice("Mean degree", [1, 1.5, 2, 3], 1.5),
    blocks=choice("Number of blocks", [4, 8, 12], 8),
    separation=choice("Blocks are", ["loose", "tight"]),
    against=choice("Test against", ["every explanation", "ER alone"]),
)

# %% [markdown]
# ## The answer
#
# For the outbreaks and the street network, chance would have fitted as well. For the yeast
# networks, neither chance nor a p-adic hierarchy does. None of that shows that hierarchies are
# absent. Three sizes can hardly ever rule out an ordinary outbreak, and all sizes only for tight
# groups or many hundreds of cases. Who is linked to whom can, with a hundred people.
#
# A rank among rewirings is exact. The bound from bits and the fitted noise are approximate, and the
# test for sizes holds up to a grid of parameters; the benchmark `calibration` measures them all on
# literal simulations.
# The verdicts speak only of these explanations. To ask the question of your own network, open
# [notebook 01](01-your-own-network.ipynb).
#
# ## Things to try
#
# 1. Set the mean degree to 3, with 4 loose blocks. Why do sizes lose their power there, while the
#    graph keeps it?
# 2. Run `assess(nx.barabasi_albert_graph(136, 2, seed=1), seed=1)`. Are hubs taken for groups?
# 3. Run `assess([4] * 5, seed=1)`: five households of four. How can so few people be more than
#    chance, when Tianjin's 136 are not?
