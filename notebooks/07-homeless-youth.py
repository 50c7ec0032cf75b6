# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which model explains a street network of homeless youth?
#
# In 2008, 136 homeless young people in Los Angeles were asked whom they rely on. In the network of
# practical help, the two largest groups have 30 and 13 members. Those two numbers, as Hua &
# Hovestadt (2021) report them, are all that we have. The paper finds that a p-adic random graph
# (PARG) fits them better than three other models. We repeat that contest, with one more rival.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import sem

from padic import (
    ER,
    PARG,
    Achlioptas,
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

seen = datasets.observation("youth")
n = seen.n
seen

# %% [markdown]
# ## Five stories
#
# - **ER**: chance alone. Every pair is joined with the same probability.
# - **PARG**: groups. Pairs within a block are likelier than pairs across blocks. The paper's
#   `10.14_353` has 140 labels for 136 people, and it does not say what became of the other four. We
#   keep the 136 smallest.
# - **Hyperbolic**: geometry. People are points in a disc of negative curvature, of radius
#   $R = 2 \ln n + C$. The larger $\alpha$, the more they crowd at its rim. Two are joined if they
#   are closer than $D \times R$.
# - **Achlioptas**: restraint. At each step two possible edges compete, and a rule picks one. The
#   *sum* and *product* rules prefer the edge between smaller components; *Bohman-Frieze* takes the
#   first edge only if it joins two isolated people. That delays the giant component.
# - **Overdispersed**: popularity. Everyone has a gamma-distributed weight, and links in proportion
#   to it. The smaller the dispersion, the more a few people dominate. This one is our addition.
#
# The Achlioptas process is the least familiar, so we write it out, for the product rule and 100
# edges. Its largest component should be the package's, and well below that of ER.


# %%
def product_rule(edges, rng):
    component, present = np.arange(n), set()
    while len(present) < edges:
        pairs = {frozenset(pair) for pair in rng.integers(n, size=(2, 2)).tolist()}
        if len(pairs) == 2 and all(len(pair) == 2 for pair in pairs) and not pairs & present:
            size = np.bincount(component)[component]
            u, v = winner = min(pairs, key=lambda pair: size[list(pair)].prod())
            present.add(winner)
            component[component == component[u]] = component[v]
    return np.bincount(component).max()


rng = np.random.default_rng(1)
for name, largest in {
    "written out": [product_rule(100, rng) for _ in range(300)],
    "the package": Achlioptas(n, 100, "product").largest_components(20_000, seed=1)[:, 0],
    "ER, as dense": ER(n, 200 / n / (n - 1)).largest_components(20_000, seed=1)[:, 0],
}.items():
    print(f"{name}: the largest has {np.mean(largest):.2f} ± {sem(largest):.2f} members")

# %% [markdown]
# Here is one *simulated* graph from each story, with about 100 edges. None is the real network.

# %%
printed = datasets.published_models("youth")
shapes = {type(model).__name__: model for model in printed.values()}
shapes["Overdispersed"] = Overdispersed(n, 0, dispersion=0.3)


def at_degree(name, degree):
    return shapes[name].at(shapes[name].densities_at([degree])[0])


fig, axes = plots.figure(5, width=11, height=2.8)
for ax, name in zip(axes, shapes, strict=True):
    plots.network(ax, at_degree(name, 1.5).graph(seed=1))
    ax.set_title(name)
plt.show()

# %% [markdown]
# ER and the overdispersed graph have one giant each. The other three have several middling
# clusters.
#
# ## The paper's figures
#
# The score is S of [notebook 06](06-protein-complexes.ipynb): each of the two sizes earns 1 for a
# hit and 1/2 for a miss of 10%, and S is the mean. So a graph with the sizes 33 and 13 earns 3/4.
# The paper gives densities as $np$, close to the mean degree. For ER our value is exact.

# %%
published = datasets.table("published").set_index("key")
rows = []
for key, model in printed.items():
    drawn = model if isinstance(model, ER) else model.largest_components(60_000, seed=2)
    edges = round(n * model.degree_at(model.density) / 2)
    rows.append((*published.loc[key, ["claim", "value"]], str(similarity(drawn, seen, "S")), edges))
pd.DataFrame(rows, columns=["figure", "paper", "ours", "edges"])

# %% [markdown]
# Three come within a few per cent. The hyperbolic fit does not reproduce: as printed it has some 55
# edges, far too few for a group of 30. Its $D$ has to be fitted again.
#
# ## The contest
#
# We keep the paper's hierarchy, and fit everything else that the rivals have: $C$, $\alpha$ and
# $D$; the rule and the edges; the dispersion and the mean degree. The second hyperbolic fit keeps
# the paper's $C$ and $\alpha$. Bands and bars span two standard errors each way.

# %%
options = {"metric": "S", "realizations": 30_000, "seed": 1}
fits = [
    fit(seen, ER, **options),
    fit(seen, PARG, hierarchy="10.14_353", **options),
    fit(seen, Hyperbolic, **options),
    fit(seen, Achlioptas, **options),
    fit(seen, Overdispersed, **options),
]
print(*fits, fit(seen, Hyperbolic, C=-9.3, alpha=10, **options), sep="\n")

fig, ax = plots.figure(height=3.6)
plots.curves(ax, *fits)
ax.set(xscale="log", xlim=(0.5, 30), ylim=(0, 0.4))
ax.set_xticks([0.5, 1, 2, 5, 10, 20], [0.5, 1, 2, 5, 10, 20])
ax.legend(frameon=False, ncols=3)
plt.show()

# %% [markdown]
# The PARG wins, as in the paper. The overdispersed fit shows a weakness of S. A few very popular
# people gather one cluster of about 30 and leave no second one at all, yet half a match earns
# more than ER gets.
#
# But the PARG's hierarchy was picked with the data in view. What if we pick harder?

# %%
fit(seen, PARG, **options)

# %% [markdown]
# A free search does far better still. It takes blocks about as large as the second group, and a
# prime that keeps them nearly apart. Any size could be matched in that way, so a high S is no
# evidence that the blocks exist.
#
# See for yourself how each story spreads the two sizes, over 1,200 graphs. The
# shapes are the paper's, and the dispersion is 0.3.


# %%
def draw(name, degree):
    drawn = at_degree(name, degree).largest_components(1200, k=2, seed=1)
    fig, ax = plots.figure()
    laws = [size_distribution(drawn, rank) for rank in (1, 2)]
    plots.sizes(ax, laws, name, seen, step=2)
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    score, stderr = similarity(drawn, seen, "S")
    ax.set(xlim=(-2, n + 3), title=f"{name}: S = {score:.3f} ± {stderr:.3f}")
    return fig


Explorer(
    draw,
    name=choice("Model", list(shapes), "PARG"),
    degree=slider("Mean degree", 1.75, 0.5, 4.0, 0.05),
)

# %% [markdown]
# ## The answer
#
# A higher score does not rule the others out. `assess` tests for chance, and its second step asks
# of each family whether it could have produced the data, as
# [notebook 10](10-is-there-a-hierarchy.ipynb) explains. It scores by T, the product of the
# similarities.

# %%
result = assess(seen, seed=1)
print(result.finding)
result.compare()

# %% [markdown]
# Every family could. Groups of 30 and 13 among 136 people are an ordinary outcome of chance alone,
# and two numbers cannot choose between these stories.
#
# ## Things to try
#
# Each has a [worked solution](solutions/07-homeless-youth.py), which you can paste into a new cell.
#
# 1. Choose the overdispersed model, and try to get a second group of 13. What goes wrong?
# 2. Fit ER, the paper's PARG and `Overdispersed` again with `metric="T"`, which needs both sizes at
#    once. What becomes of the overdispersed model's lead over ER?
# 3. Compare the three Achlioptas rules with `fit(seen, Achlioptas, rule=..., metric="S")`.
