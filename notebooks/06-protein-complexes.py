# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Are yeast's protein complexes arranged in a hierarchy?
#
# Proteins work in complexes, and some belong to more than one. Join two proteins if they share a
# complex, and those shared members chain the complexes into larger clusters. In the catalogue
# CYC2008 (Pu et al. 2009), the three largest have 108, 81 and 64 proteins. Hua & Hovestadt (2021)
# find that a p-adic random graph (PARG) gives such sizes more readily than the Erdős-Rényi graph
# (ER), in which all pairs are alike. Is that so, and what does it show?

# %%
import matplotlib.pyplot as plt
import pandas as pd

from padic import (
    ER,
    PARG,
    assess,  # noqa: F401 (for an exercise)
    datasets,
    find_groups,
    fit,
    plots,
    similarity,
    size_distribution,
)
from padic.widgets import Explorer, choice, slider

pd.set_option("display.max_colwidth", None)

# %% [markdown]
# ## The data
#
# The paper counts 1,628 proteins and 11,249 edges. Our own reading of the catalogue has one protein
# fewer and six edges more, with the same three largest clusters. We fit the paper's observation, so
# that the scores can be compared.

# %%
seen, ours = datasets.observation("proteins"), datasets.observation("proteins-cyc2008")
print(seen, ours, sep="\n")

# %% tags=["nbval-ignore-output"]
if datasets.available("proteins"):
    graph = datasets.network("proteins")
    fig, ax = plots.figure(width=7, height=5)
    plots.network(ax, graph)
    ax.set_title(f"{len(graph):,} proteins and {graph.number_of_edges():,} edges, by cluster")
    plt.show()

# %% [markdown]
# Each grey disc is one complex, in which all pairs are joined. Only the first and the third cluster
# are chains of many.
#
# ## A score for a few sizes
#
# No random graph hits three sizes exactly, so the paper gives credit for coming near. A simulated
# size $x$ has the similarity
#
# $$\Psi = 2^{-\left(\frac{x - x^*}{0.1\,x^*}\right)^2}$$
#
# to an observed size $x^*$: 1 for a hit, and 1/2 for a miss of 10%. The score **S** is the mean of
# $\Psi$ over the ranks and over many simulated graphs.
#
# By hand: the sizes 108, 89 and 20 are a hit, a miss of about 10% and a wide miss. So we expect
# about (1 + 0.5 + 0) / 3.


# %%
def psi(size, observed):
    return 2 ** -(((size - observed) / (0.1 * observed)) ** 2)


print(f"by the formula: {(psi(108, 108) + psi(89, 81) + psi(20, 64)) / 3:.4f}")
print(f"the package:    {similarity([[108, 89, 20]], seen, 'S').value:.4f}")

# %% [markdown]
# ## The fit
#
# The paper's hierarchy is `11.148_521`: eleven blocks of 148 proteins, with a pair inside a block
# 521 times as likely to be joined as a pair across blocks. That leaves one number to fit in either
# model, the density. `fit` scans it, and then scores the winner again on fresh draws. Bands and
# bars span two standard errors each way.

# %%
fits = [
    fit(seen, ER, metric="S", seed=1),
    fit(seen, PARG, hierarchy="11.148_521", metric="S", seed=1),
]
print(*fits, sep="\n")

fig, ax = plots.figure()
plots.curves(ax, *fits)
plt.show()

# %% [markdown]
# At its best, the PARG scores nearly three times as high as ER.
#
# Now the paper's own settings. It gives a density as $np$, which is the mean degree times
# $n / (n - 1)$. For the PARG its caption has two values, 1.20 and 1.225, so we try both.

# %%
n = seen.n
models = datasets.published_models("proteins")
samples = {key: model.largest_components(60_000, seed=2) for key, model in models.items()}
published = datasets.table("published").set_index("key")
pd.DataFrame(
    [
        (*published.loc[key, ["claim", "value"]], str(similarity(drawn, seen, "S")))
        for key, drawn in samples.items()
    ],
    columns=["figure", "paper", "ours"],
)

# %% [markdown]
# Both scores reproduce, the PARG's at 1.20. The distributions of the paper's Fig. 4 show why they
# differ. ER spreads its largest component over a wide range, and leaves the next two too small.
# The blocks of the PARG keep all three near the data.

# %%
fig, axes = plots.figure(2, sharex=True, sharey=True)
for ax, name in zip(axes, ("ER", "PARG"), strict=True):
    drawn = samples[f"proteins-{name}"]
    plots.sizes(ax, [size_distribution(drawn, rank) for rank in (1, 2, 3)], name, seen)
    ax.set(title=name, xlim=(0, 350), ylim=(0, 0.035))
plt.show()

# %% [markdown]
# Each move of a control below simulates 1,200 new graphs. That is few, so the sizes are counted in
# bins. The axis follows the sizes, so keep an eye on the dotted lines of the data.


# %%
def hierarchy(degree, blocks, prime):
    return PARG(f"{blocks}.{-(-n // blocks)}_{prime}", degree / (n - 1), n=n)


def draw(degree, blocks, prime):
    model = hierarchy(degree, blocks, prime)
    drawn = model.largest_components(1200, seed=1)
    laws = [size_distribution(drawn, rank) for rank in (1, 2, 3)]
    fig, ax = plots.figure()
    top = max(130, int(1.1 * drawn.max()))
    plots.sizes(ax, laws, "PARG", seen, step=top // 60)
    ax.set_xlim(0, top)
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    score, stderr = similarity(drawn, seen, "S")
    paper = published.loc["proteins-PARG", "value"]
    ax.set_title(f"{model.hierarchy}: S = {score:.3f} ± {stderr:.3f}; the paper has {paper}")
    return fig


Explorer(
    draw,
    degree=slider("Mean degree", 1.2, 0.8, 2.5, 0.05),
    blocks=slider("Number of blocks", 11, 4, 40),
    prime=choice("Prime", [409, 521, 1009, 3001, 10007], 521),
)

# %% [markdown]
# ## What S does not see
#
# S looks at three numbers. Here is what the fitted PARG makes of the rest.

# %%
model = models["proteins-PARG"]
print(f"expected edges: {n * model.degree_at(model.p) / 2:.0f}")
print(f"expected isolated proteins: {n * model.degree_distribution()[0]:.0f}")
print(f"isolated proteins in the data: {ours.sizes.count(1)}")

# %% [markdown]
# The real network has more than ten times the edges, since each complex is a clique, and no protein
# stands alone. So we ask the calibrated question of [notebook 10](10-is-there-a-hierarchy.ipynb)
# for each kind of evidence. The verdicts are from the stored study that `data/rebuild.py` makes.

# %%
verdicts = datasets.table("verdicts").set_index("case")
verdicts.loc[
    ["proteins", "proteins-cyc2008"], ["evidence", "outcome", "p-value", "hierarchies left"]
]

# %% [markdown]
# ## The answer
#
# The paper's scores hold: its PARG gives the three largest sizes far more readily than ER. But
# three sizes could be chance. All the sizes could not, and once the edges are in view, no PARG fits
# either. The complexes are overlapping cliques, not nested random blocks.
#
# That graph was made from the complexes, so it cannot help to find them. The measured interactions
# of Collins et al. (2007) can. We let `find_groups` ([notebook 11](11-find-the-groups.ipynb)) see
# only those and their confidence scores, and count a complex as found if a group shares much of it:
# the overlap squared is at least a quarter of the product of their sizes.

# %% tags=["nbval-ignore-output"]
if datasets.available("collins", "proteins"):
    collins = datasets.network("collins")
    groups = find_groups(collins, seed=1)
    print(groups, groups.compare(datasets.complexes()).round(2), sep="\n\n")
    fig, (left, right) = plots.figure(2, height=4.2)
    plots.treemap(left, groups)
    plots.matrix(right, groups)
    plt.show()

# %% [markdown]
# Most complexes come back as groups (the recall), and most groups are complexes (the precision).
# The circles show that many nest in larger ones, though with no one ratio.
#
# ## Things to try
#
# Each has a [worked solution](solutions/06-protein-complexes.py), which you can paste into a new
# cell.
#
# 1. Find settings of the controls that beat the paper's S. Are they anything like its hierarchy?
# 2. Repeat both fits with `kernel="poisson"`, the paper's other similarity. Does the PARG still
#    win?
# 3. Run `assess(ours, seed=1)`. Which ordinary explanations do
#    all the sizes rule out?
