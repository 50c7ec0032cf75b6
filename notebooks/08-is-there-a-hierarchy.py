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
# measure that first, then build an answer whose error rate is known, and apply it to each of the
# paper's cases.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.sparse import csr_array
from scipy.stats import sem

from padic import ER, PARG, HierarchyTest, Observation, assess, datasets, plots
from padic.plots import COLORS
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## Fooling the paper's rule
#
# We make 400 outbreaks of pure noise: ER graphs like Tianjin's, with no structure at all. For each
# we take the three largest clusters, fit ER and a PARG, and let the higher T win
# ([notebook 07](07-tianjin-outbreak.ipynb) defines T). We try it with one fixed hierarchy, and with
# one picked for the data from a menu of twenty. Each winner is scored again on fresh draws, so that
# luck in the picking plays no part. A sound rule would prefer a hierarchy rarely, say one time in
# twenty.

# %%
n = 136
chance = ER(n, 1.379 / n)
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
# the data, as the paper's were, it is fooled nearly half of the time. Some hierarchy suits almost
# any accident of the sizes.
#
# ## A calibrated test
#
# The remedy is to let noise set the bar. `HierarchyTest` does it in three steps.
#
# 1. **One statistic for all hierarchies.** It simulates ER, and some 280 hierarchies on a fixed
#    grid of shapes and primes. A small classifier learns to tell the two apart. Its score says how
#    hierarchical an observation looks. It never sees the data, so looking at many hierarchies is
#    paid for.
# 2. **Its law under ER.** It scores fresh ER graphs. The **p-value** is the share that look at
#    least as hierarchical as the data, with the data counted among them, so it is never 0.
# 3. **The unknown density.** For sizes, it takes the largest p-value over densities from empty to
#    connected. For a whole graph, it compares with ER graphs of exactly as many edges.
#
# On the same noise, at most 5% should now get a p-value of 0.05 or less. The **power** is how often
# a true hierarchy does.

# %%
tianjin = datasets.observation("tianjin")
test = HierarchyTest(like=tianjin, seed=1)
p_values = np.array([test.p_value(Observation(n, sizes)) for sizes in noise])
print(
    f"false alarms on the same noise: {np.mean(p_values <= 0.05):.3f} ± {sem(p_values <= 0.05):.3f}"
)
print(f"power against 8.17_59: {test.power(PARG('8.17_59', 1.49 / n))}")
print(f"Tianjin's p-value: {test.p_value(tianjin):.2f}")

degrees = np.arange(0.4, 3.3, 0.2)
alarms = np.array([test.power(ER(n, d / (n - 1)), 20_000) for d in degrees])
fig, (left, right) = plots.figure(2)
left.loglog(er, chosen, ".", color=COLORS["ER"], markersize=4)
left.axline((0.001, 0.001), (0.1, 0.1), color=COLORS["observed"], linewidth=1)
left.set(xlabel="best T of ER", ylabel="best T on the menu", xlim=(1e-4, 0.1), ylim=(1e-4, 0.1))
left.set_title("The paper's rule: above the line is a false alarm", fontsize=10)
plots.band(right, degrees, *alarms.T, COLORS["ER"])
right.axhline(0.05, color=COLORS["observed"], linestyle=":")
right.set(xlabel="mean degree of the noise", ylabel="share of false alarms", ylim=(0, 0.06))
right.set_title("The test: at most 5% at every density", fontsize=10)
plt.show()

# %% [markdown]
# ## Rejecting ER is not finding a hierarchy
#
# Superspreaders, geometry and cliques can all make data that ER would not. So `assess` also checks
# each of five families in turn: at any shape and density, do the data lie among that model's own
# draws, or further out than 95% of them? A family is out only if every member is. The same check
# gives the set of hierarchies that remain, which holds a true one of the grid at least 95% of the
# time.
#
# Here it is on a *simulated* graph whose hierarchy we know: eight blocks of 17, with the prime 59.

# %%
assess(PARG("8.17_59", 1.49 / n).graph(seed=1), seed=1)

# %% [markdown]
# With the whole graph in view, the test sees the hierarchy. Even so, dozens of shapes remain,
# along a ridge: smaller blocks do as well if they are less sharply set apart. One small graph can
# say that there are blocks, but hardly how large they are.
#
# ## The paper's cases
#
# The same call on each case gives this table, stored by `data/rebuild.py`. The first p-value is the
# test's; the next five are the checks, where 0.05 or less rules a family out.

# %%
verdicts = datasets.table("verdicts")
with pd.option_context(
    "display.max_colwidth", None, "display.width", 220, "display.max_columns", None
):
    display(verdicts.set_index(["case", "evidence"]))

# %% [markdown]
# Wherever only a few sizes are known, ER is enough, and most hierarchies remain too. The yeast
# networks reject ER once their edges are in view, and every other family with it. The one verdict
# for a hierarchy rests on a check that barely passes, and it falls when the edges are added.
#
# ## Planning a study
#
# What should you record, and on how many people? The stored study has the test's power against
# hierarchies of 4, 8 or 12 blocks. *Loose* blocks have the prime 59 at $n = 136$, and *tight* ones
# 179. The prime grows in step with $n$, which keeps the number of edges between blocks about the
# same. Bars span two standard errors each way.

# %%
study = datasets.table("power")


def draw(degree, blocks, separation):
    rows = study.query(
        "`mean degree` == @degree and blocks == @blocks and separation == @separation"
    )
    fig, ax = plots.figure()
    for evidence, style in (("graph", "-o"), ("all sizes", "--s"), ("largest sizes", ":^")):
        x, y, stderr = rows.loc[rows["evidence"] == evidence, ["n", "power", "stderr"]].to_numpy().T
        label = evidence.replace("largest", "three largest")
        ax.errorbar(x, y, 2 * stderr, fmt=style, color=COLORS["PARG"], label=label)
    ax.set(xscale="log", xlabel="vertices", ylabel="power at the 5% level", ylim=(0, 1.05))
    ax.set_xticks([50, 136, 300, 1000], [50, 136, 300, 1000])
    ax.set_xticks([], minor=True)
    ax.set_title(f"{blocks} {separation} blocks, mean degree {degree:g}")
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return fig


draw(1.5, 8, "loose")
plt.show()

# %% tags=["nbval-ignore-output"]
Explorer(
    draw,
    degree=choice("Mean degree", [1, 1.5, 2, 3], 1.5),
    blocks=slider("Number of blocks", 8, 4, 12, 4),
    separation=choice("Blocks are", ["loose", "tight"]),
)

# %% [markdown]
# ## The answer
#
# For the paper's outbreaks and street network, chance would have fitted as well; for its yeast
# networks, neither chance nor a p-adic hierarchy does. None of that shows that hierarchies are
# absent. Three sizes from 136 people have little power. Who is linked to whom has much more, and in
# the study above it is worth about as much as seven times the people.
#
# The error rates hold by construction, up to the grid of densities, and were measured by
# simulation. The verdicts speak only of these five families, and assume that no link was missed. To
# ask the question of your own network, open [notebook 11](11-your-own-network.ipynb).
#
# ## Things to try
#
# 1. Set the mean degree to 3. Why do sizes lose their power there, while the graph keeps it?
# 2. Assess a graph of `padic.Overdispersed(136, 1.4, 0.3)`. Is superspreading taken for a
#    hierarchy?
# 3. Use `test.power` on the hierarchy that you suspect in your own field.
