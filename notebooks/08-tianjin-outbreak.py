# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Were Tianjin's COVID-19 clusters chance, or a hierarchy?
#
# Early in 2020, the city of Tianjin traced the contacts of its first 136 confirmed cases. Three big
# clusters stood out: 44 cases tied to a department store, 17 to the railway, and 11 to a
# residential area. Hua & Hovestadt (2021) fit these sizes with the Erdős-Rényi graph (ER), in which
# all pairs of cases are alike, and with a p-adic random graph (PARG), in which cases form blocks.
# The PARG scores more than three times as high. Does that show a hierarchy?

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

from padic import (
    ER,
    PARG,
    Achlioptas,
    Chains,
    Hyperbolic,
    Overdispersed,
    assess,
    datasets,
    fit,
    plots,
    similarity,
    size_distribution,
)
from padic.widgets import Explorer, choice, slider

seen = datasets.observation("tianjin")
n = seen.n
seen

# %% [markdown]
# ## The real network
#
# The paper's own list of links is not at hand. Tindale et al. (2020) published a near relative: the
# city's first 135 cases, who was linked to whom, and who was tied to the store or the railway. On
# the left are the links between cases. On the right, the cases of each venue are joined too.

# %%
tianjin = datasets.network("tianjin")
traced = nx.empty_graph(tianjin)
traced.add_edges_from((u, v) for u, v, known in tianjin.edges(data="traced") if known)
fig, axes = plots.figure(2, height=4.2)
for ax, title, graph in zip(axes, ("traced links", "with venues"), (traced, tianjin), strict=True):
    plots.network(ax, graph)
    sizes = sorted(map(len, nx.connected_components(graph)), reverse=True)
    ax.set_title(f"{title}: clusters of {sizes[0]}, {sizes[1]} and {sizes[2]}")
plt.show()
pd.Series(nx.get_node_attributes(tianjin, "venue")).value_counts().to_dict()

# %% [markdown]
# No traced chain has more than ten cases. The two big clusters are two venues, whose 24 and 7 cases
# tie small chains together. Their sizes, 50 and 17, lie between the paper's two views.
#
# ## Two models, and a score
#
# The paper's hierarchy is `8.17_59`: eight blocks of 17 cases, with a link inside a block 59 times
# as likely as one across blocks. It gives densities as $np$, close to the mean degree. Here is one
# *simulated* graph from each model. The largest cluster is in colour, and the second in black.

# %%
printed = datasets.published_models("tianjin") | datasets.published_models("tianjin-merged")
er, parg = printed["tianjin-ER"], printed["tianjin-PARG"]
fig, axes = plots.figure(2, height=3.8)
for ax, name, model in zip(axes, ("ER", "PARG"), (er, parg), strict=True):
    plots.circles(ax, parg.hierarchy, model.graph(seed=1), name)
    ax.set_title(f"{name}, simulated: {model.largest_components(1, seed=1)[0].tolist()}")
plt.show()

# %% [markdown]
# ER's links ignore the circles. Most of the PARG's stay inside one, so its clusters are made of
# blocks.
#
# Each simulated size earns a similarity to the observed size of its rank: 1 for a hit, 1/2 for a
# miss of 10%, 1/16 for a miss of 20% ([notebook 06](06-protein-complexes.ipynb) has the formula).
# The score **T** is the *product* over the ranks, averaged over many graphs, so all three sizes
# must be near at once.
#
# By hand: the sizes 48, 17 and 10 miss by 9%, 0 and 9%. We expect somewhat more than 1/4.


# %%
def score_T(drawn, observed):
    misses = (np.array(drawn) - observed) / (0.1 * np.array(observed))
    return (0.5 ** (misses**2)).prod(axis=1).mean()


print(f"48, 17 and 10: {score_T([[48, 17, 10]], seen.sizes):.3f}")
drawn = parg.largest_components(20_000, seed=1)
print(f"20,000 PARGs: {score_T(drawn, seen.sizes):.5f}; the package: {similarity(drawn, seen)}")

# %% [markdown]
# ## The fit
#
# Later tracing tied the residential cluster to the department store, which makes the sizes 55 and
# 17. The paper fits that view too, with `7.20_179`. This has 140 labels; the paper's count of 128.2
# edges implies 136, and we keep the smallest. Bands and bars span two standard errors each way.

# %%
merged = datasets.observation("tianjin-merged")
views = {"44, 17, 11": (seen, "8.17_59"), "55, 17": (merged, "7.20_179")}
fits = {
    title: [fit(view, ER, seed=1), fit(view, PARG, hierarchy=hierarchy, seed=1)]
    for title, (view, hierarchy) in views.items()
}
fig, axes = plots.figure(2)
for ax, (title, pair) in zip(axes, fits.items(), strict=True):
    print(title, *pair, sep="\n  ")
    plots.curves(ax, *pair)
    ax.set_title(f"clusters of {title}")
plt.show()

# %% [markdown]
# In both views, the PARG's curve peaks about three times as high as ER's.
#
# And at the paper's own settings, with its two other rivals, which
# [notebook 07](07-homeless-youth.ipynb) describes. For ER our value is exact.

# %%
samples = {key: model.largest_components(150_000, seed=2) for key, model in printed.items()}
published = datasets.table("published").set_index("key")
rows = []
for key, model in printed.items():
    view = merged if "merged" in key else seen
    score = similarity(model if isinstance(model, ER) else samples[key], view, "T")
    rows.append((*published.loc[key, ["claim", "value"]], str(score)))
pd.DataFrame(rows, columns=["figure", "paper", "ours"])

# %% [markdown]
# The paper used 20,000 graphs, which leaves an error of 4 to 9% on the smaller scores. Within that,
# ER and the PARG reproduce. Bohman-Frieze comes out a quarter lower. The hyperbolic score is as
# good as 0: no draw came near, so its digits mean nothing. [The scorecard](16-scorecard.ipynb)
# weighs each.
#
# ## The distributions behind the scores
#
# These are the paper's Figs. 6 and 7. The lower plot of each pair is *conditional*: it weights each
# graph by how near its largest cluster is to the observed one. The paper leaves those weights
# unnormalised, which gives a joint probability; ours sum to 1.


# %%
def distributions(case, view):
    fig, axes = plots.figure(2, 2, height=2.4, sharex=True)
    ranks = range(1, len(view.sizes) + 1)
    for (upper, lower), name in zip(axes.T, ("ER", "PARG"), strict=True):
        drawn = samples[f"{case}-{name}"]
        plots.sizes(upper, [size_distribution(drawn, rank) for rank in ranks], name, view)
        given = [size_distribution(drawn, rank, given=view) for rank in ranks[1:]]
        plots.sizes(lower, [None, *given], name, view)
        upper.set(title=name, xlabel="", xlim=(0, 115))
        lower.set_title(f"given a largest near {view.sizes[0]}")
    plt.show()


distributions("tianjin", seen)

# %%
distributions("tianjin-merged", merged)

# %% [markdown]
# Both models can make a cluster of 44 or 55. Given one, ER's next clusters tend to be small, and
# the PARG's are about one block. The bumps in the last PARG are clusters of one, two or more
# blocks ([notebook 04](04-big-components.ipynb)).
#
# Each move of a control below simulates 10,000 outbreaks, and it starts near the paper's model. One
# block is ER. We pass the prime as `ratio`, so that a block may have more cases than it has digits.


# %%
def hierarchy(degree, blocks, prime):
    return PARG(f"{blocks}.{-(-n // blocks)}_137", degree / (n - 1), n=n, ratio=prime)


def draw(degree, blocks, prime):
    drawn = hierarchy(degree, blocks, prime).largest_components(10_000, seed=1)
    name = "PARG" if blocks > 1 else "ER"
    fig, ax = plots.figure()
    plots.sizes(ax, [size_distribution(drawn, rank) for rank in (1, 2, 3)], name, seen)
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    (score, stderr), paper = similarity(drawn, seen, "T"), published.loc["tianjin-PARG", "value"]
    title = f"{name}: T = {score:.4f} ± {stderr:.4f}; the paper's PARG has {paper}"
    ax.set(xlim=(-2, n + 3), title=title)
    return fig


Explorer(
    draw,
    degree=slider("Mean degree", 1.5, 0.5, 4.0, 0.05),
    blocks=slider("Number of blocks", 8, 1, 25),
    prime=choice("Prime", [59, 179, 353, 607, 2003]),
)

# %% [markdown]
# ## The rivals
#
# An epidemiologist would first think of independent chains of transmission, with no groups at all
# ([notebook 09](09-transmission-chains.ipynb)). We fit those, a graph with hubs, and the paper's
# rivals in all their parameters.

# %%
rivals = [
    fit(seen, family, realizations=50_000, seed=1)
    for family in (Chains, Hyperbolic, Achlioptas, Overdispersed)
]
print(*rivals, sep="\n")
fig, ax = plots.figure(height=3.6)
plots.curves(ax, *fits["44, 17, 11"], *rivals)
plt.show()

# %% [markdown]
# Plain chains beat the paper's hierarchy on its own score, by about half. Geometry and restraint do
# about as well as the hierarchy. Hubs do not help: their best dispersion is so large that the model
# is ER again.
#
# ## Two other cities
#
# The paper names two more patterns. Shenzhen had no big cluster: 9 at most, among 416 cases. Xinyu
# had one giant: 52 of 110 cases, and then only 6. Those are what ER gives below and above a mean
# degree of 1, where its giant component is born.

# %%
fig, axes = plots.figure(2)
for ax, city in zip(axes, ("shenzhen", "xinyu"), strict=True):
    view = datasets.observation(city)
    best = fit(view, ER, seed=1)
    drawn = best.model.largest_components(50_000, seed=2)
    plots.sizes(ax, [size_distribution(drawn, i + 1) for i in range(len(view.sizes))], "ER", view)
    ax.set_title(f"{city.title()}: ER at mean degree {best.mean_degree:.2f}")
plt.show()

# %% [markdown]
# The dotted lines of the data lie near the peaks of ER's laws, in both cities.
#
# ## The answer
#
# A higher T is not a test. `assess` gives one, as [notebook 10](10-is-there-a-hierarchy.ipynb)
# explains. It asks how often each ordinary explanation looks this much like groups.

# %%
result = assess(seen, seed=1)
result

# %% [markdown]
# Three sizes cannot tell. With every cluster of the real network, there is more to go on:

# %%
assess(tianjin, seed=1)

# %% [markdown]
# The clusters could still be chance. That does not show that there was *no* structure: we know of
# two venues. But a venue is a superspreading event, and chains with those give such sizes without
# any hierarchy.
#
# ## Things to try
#
# Each has a [worked solution](solutions/08-tianjin-outbreak.py), which you can paste into a new
# cell.
#
# 1. Find controls that beat the paper's T by half. Are those blocks anything like its own?
#    Few settings do. Try the most blocks, the highest mean degrees, and the prime 607.
# 2. Run `assess(merged, seed=1)`. Does the later view of the outbreak change the verdict?
# 3. Run `result.compare()`. Do three sizes rule out any family of models?
