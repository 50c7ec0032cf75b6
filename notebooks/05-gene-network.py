# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do the clusters of yeast's essential genes come from a hierarchy?
#
# Costanzo et al. (2016) measured how yeast grows when two genes are impaired at once. Two strains
# whose profiles of such interactions correlate strongly tend to serve one pathway or complex. Join
# them when the correlation passes a threshold, and a network with several big clusters appears.
# Hua & Hovestadt (2021) fit its component sizes at three thresholds, in their Fig. 3.

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import sem

from padic import ER, PARG, assess, datasets, find_groups, fit, plots
from padic.plots import COLORS
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## The data
#
# The paper uses 1,261 strains. The public network file that we measured has 1,045, so our numbers
# cannot equal its figure's. An edge needs a correlation strictly above the threshold.

# %%
thresholds = (0.4375, 0.43, 0.42)
seen = {t: datasets.observation(f"genes-{t}") for t in thresholds}
for t in thresholds:
    print(f"above {t}: {len(seen[t].sizes)} components, the largest {seen[t].sizes[:5]}")

# %% [markdown]
# ## An error for all the sizes
#
# Here every component is known. The paper sorts them into bins with Fibonacci borders, $[3, 5)$,
# $[5, 8)$, $[8, 13)$ and so on, and calls a bin's count times its width its **amount**. The error
# of one simulated graph, eq. 4, is the sum of the squared differences in amount:
#
# $$\sum_i \big[(b_{i+1} - b_i)(\theta_i - \theta_i^*)\big]^2,$$
#
# with $\theta_i$ the simulated count and $\theta_i^*$ the observed one. By hand: if the data have
# the sizes 9 and 3, and a draw has 6, 4 and 3, the amounts differ by 2, 3 and 5 in the first three
# bins, and the error is 38.

# %%
borders = np.array([3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987, 1597])


def amounts(sizes):
    at_least = (np.asarray(sizes)[..., None] >= borders).sum(axis=-2)
    return -np.diff(at_least) * np.diff(borders)


def error(sizes, observed):
    return ((amounts(sizes) - amounts(observed)) ** 2).sum(axis=-1)


int(error([6, 4, 3], [9, 3]))

# %% [markdown]
# ## The fits
#
# `fit` finds the density with the least mean error. The paper's text does not name its hierarchies
# for this figure, so we let `fit` search for one, with a mean degree of at most 3.

# %%
options = {"metric": "binned", "max_mean_degree": 3, "realizations": 8000, "seed": 1}
fits = {t: [fit(seen[t], family, **options) for family in (ER, PARG)] for t in thresholds}
pd.DataFrame(
    [
        (t, getattr(f.model, "hierarchy", "ER"), round(f.mean_degree, 2), str(f.score))
        for t in thresholds
        for f in fits[t]
    ],
    columns=["threshold", "model", "mean degree", "error, on fresh draws"],
).astype({"model": str})

# %% [markdown]
# These are the first two rows of the paper's Fig. 3: the error against density, and the amounts of
# the best fits. Bands and bars span two standard errors each way. Above the amounts stands the mean
# of our own `error` over 2,000 further graphs, which should agree with the table.


# %%
def draw_amounts(ax, observed, models, realizations):
    places, lines = np.arange(len(borders) - 1), []
    ax.bar(places, amounts(observed.sizes), color=COLORS["neutral"], alpha=0.5, label="observed")
    for model in models:
        name, sizes = type(model).__name__, model.largest_components(realizations, k=130, seed=2)
        drawn, errors = amounts(sizes), error(sizes, observed.sizes)
        style = {"fmt": "o-" if name == "ER" else ".--", "color": COLORS[name], "label": name}
        ax.errorbar(places, drawn.mean(axis=0), 2 * sem(drawn), **style)
        lines.append(f"error of {name}: {errors.mean():,.0f} ± {sem(errors):,.0f}")
    ax.set_title("\n".join(lines), loc="left", fontsize=10)
    ax.set_xticks(places[::2], borders[:-1:2])
    ax.set(xlabel="component size (a bin's lower border)", ylabel="amount")
    ax.legend(frameon=False, loc="upper left")


fig, (top, bottom) = plots.figure(3, 2, width=11)
for t, upper, lower in zip(thresholds, top, bottom, strict=True):
    plots.curves(upper, *fits[t])
    upper.set(title=f"correlation above {t}", ylim=(0, 1.3 * upper.get_ylim()[1]))
    upper.locator_params("x", nbins=4)
    draw_amounts(lower, seen[t], [f.model for f in fits[t]], 2000)
plt.show()

# %% [markdown]
# At the two higher thresholds the data have two clusters of similar size, which ER cannot make and
# a PARG of a few large blocks can. At 0.42 they have merged into one giant, and the search settles
# on a single block, which is ER: the two curves coincide.
#
# The third row shows the networks themselves. It needs a download; each dot is a strain, and the
# darker it is, the larger its component.

# %% tags=["nbval-ignore-output"]
if datasets.available("genes"):
    fig, axes = plots.figure(3, width=11, height=4.2)
    for ax, t in zip(axes, thresholds, strict=True):
        graph = datasets.gene_network(t)
        plots.network(ax, graph)
        ax.set_title(f"above {t}: mean degree {2 * graph.number_of_edges() / len(graph):.1f}")
    plt.show()

# %% [markdown]
# The real networks have a mean degree near 4, with tight knots inside each cluster. The fitted
# models have little more than 1. Eq. 4 sees sizes alone, so it cannot object.
#
# Try to match the search by hand, at the prime that it chose for the higher thresholds. Each move
# draws only 200 graphs, so mind the standard errors. One block is ER.


# %%
def draw(threshold, blocks, degree):
    p = degree / 1044
    models = [ER(1045, p), PARG(f"{blocks}.{-(-1045 // blocks)}_16729", p, n=1045)]
    fig, ax = plots.figure(height=3.6)
    draw_amounts(ax, seen[threshold], models, 200)
    ax.set_title(f"the search's best: {fits[threshold][1].score}", loc="right", fontsize=10)
    return fig


Explorer(
    draw,
    threshold=choice("Threshold", thresholds),
    blocks=slider("Number of blocks", 5, 1, 12),
    degree=slider("Mean degree", 1.3, 0.5, 3.0, 0.02),
)

# %% [markdown]
# ## The answer
#
# At two of the thresholds a PARG reaches a lower error than ER, but a family with more shapes
# easily does. The calibrated test of [notebook 10](10-is-there-a-hierarchy.ipynb) gives these
# verdicts, from the stored study that `data/rebuild.py` makes:

# %%
verdicts = datasets.table("verdicts").set_index(["case", "evidence"]).sort_index()
columns = ["outcome", "p-value", "against ER alone", "hierarchies left"]
verdicts.loc[[f"genes-{t}" for t in thresholds], columns]

# %% [markdown]
# From the sizes alone, the paper's question turns on the threshold: ER fails at the two higher
# ones, and a few hierarchies just pass at one of them. Other ordinary explanations remain at all
# three. From the graph the answer does not turn on it. These networks are more than chance, and no
# PARG that we tried could have made them either.
#
# That test is strict, since correlations make triangles and patches by themselves: if one gene is
# like two others, those are like each other. Take 200 genes with 12 measurements each, all noise.

# %%
correlations = np.corrcoef(np.random.default_rng(1).normal(size=(200, 12)))
noise = nx.Graph(np.triu(np.where(correlations > 0.5, correlations, 0), 1))
for kind in ("contacts", "correlations"):
    noise.graph["edge_kind"] = kind
    print(f"as {kind}: {assess(noise, seed=1).finding}")

# %% [markdown]
# Taken for contacts, the noise has groups. So for correlations `assess` draws noise with the same
# cut and as many links, and asks whether the data's groups are any clearer. That noise is
# bell-shaped. Skewed profiles form groups beyond it, so correlate their ranks or logarithms.
#
# The real genes do have groups, only not equal ones. `find_groups`
# ([notebook 11](11-find-the-groups.ipynb)) finds these at the middle threshold:

# %% tags=["nbval-ignore-output"]
if datasets.available("genes"):
    groups = find_groups(datasets.gene_network(0.43), seed=1)
    print(groups)
    fig, (left, right) = plots.figure(2, height=4.2)
    plots.treemap(left, groups)
    plots.matrix(right, groups)
    plt.show()

# %% [markdown]
# The big clusters are nests of small, dense groups of genes. The grey dots fit none. So
# there is a hierarchy here, but with neither the paper's equal blocks nor its one ratio.
#
# ## Things to try
#
# Each has a [worked solution](solutions/05-gene-network.py), which you can paste into a new cell.
#
# 1. At the threshold 0.4375, which number of blocks comes nearest to the search's error? How many
#    components does it put into the bin from 144?
# 2. The widest bins dominate eq. 4, and the metric "distance" weighs them evenly. Run
#    `fit(seen[0.4375], PARG, **options | {"metric": "distance"})`. Does the best hierarchy change?
# 3. Eq. 4 leaves out the sizes 1 and 2. Count them in `seen[0.43].sizes`, and in graphs from
#    `fits[0.43][1].model`. Which does the fit get more wrong?
