# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # If degrees cannot tell a hierarchy from chance, what can?
#
# A **component** is a set of vertices that are linked to each other, directly or not, and to no
# one else: in an outbreak, a cluster of cases. Hua & Hovestadt (2021) claim that two random graphs
# with the same degrees can have very different big components. We rebuild their Fig. 2, explain its
# peaks, and ask what they mean for stopping a spread.

# %%
import collections
import itertools
import math

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import sem

from padic import ER, PARG, plots, size_distribution
from padic.plots import COLORS
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## An exact answer to start from
#
# By hand: three vertices have eight possible graphs, equally likely at $p = 1/2$. One has no edge,
# three have one edge, and four are connected. So the largest component has 1, 2 or 3 vertices with
# probability 1/8, 3/8 and 1/2. We let the computer list all graphs, and then ask the package.


# %%
def law_of_largest(n, p):
    pairs, law = list(itertools.combinations(range(n), 2)), collections.Counter()
    for present in itertools.product((False, True), repeat=len(pairs)):
        graph = nx.empty_graph(n)
        graph.add_edges_from(itertools.compress(pairs, present))
        largest = max(map(len, nx.connected_components(graph)))
        law[largest] += math.prod(p if edge else 1 - p for edge in present)
    return [law[size] for size in range(n + 1)]


for n, p in ((3, 0.5), (5, 0.3)):
    print(f"n = {n}, all graphs: ", np.round(law_of_largest(n, p)[1:], 6))
    print(f"n = {n}, the package:", ER(n, p).largest_distribution()[1:].round(6))

# %% [markdown]
# Ten vertices have $2^{45}$ graphs, so that way soon ends, and the paper simulates such
# probabilities. For ER they can still be computed. Write $q = 1 - p$, and let
# $c(s)$ be the chance that ER on $s$ vertices is connected. A given set of $s$ among $n$ vertices
# is a component with probability $c(s)\,q^{s(n-s)}$: connected inside, with no edge out. Allowing
# one size after another then sums over all ways to split the vertices.
#
# For $c(s)$, take vertex 2 out of a connected graph, and let $k$ be the size of the part that holds
# vertex 1. That part is connected, the rest with vertex 2 is connected, and the only edges between
# them go to vertex 2:
#
# $$c(s) = \sum_{k=1}^{s-1} \binom{s-2}{k-1}\, c(k)\, c(s-k)\, (1 - q^k)\, q^{k(s-k-1)}.$$
#
# Every term is positive, so nothing cancels, and ordinary floating point suffices for thousands of
# vertices. Here is the chance of exactly the three clusters seen in Tianjin, and a simulation.

# %%
tianjin = ER(136, p=1.379 / 136)
hits = (tianjin.largest_components(2_000_000, seed=1) == [44, 17, 11]).all(axis=1)
print(f"exact {tianjin.probability([44, 17, 11]):.3e}")
print(f"simulated {hits.mean():.2e} ± {sem(hits):.2e}")

# %% [markdown]
# ## The same degrees, different components
#
# The paper's Fig. 2 has 487 edges and 60,000 realizations. Its text names neither $n$ nor the
# hierarchy, so these are our choice: 488 vertices, in eight blocks of 61.

# %%
n = 488
p = 487 / math.comb(n, 2)
models = {"ER": ER(n, p), "PARG": PARG("8.61_1009", p)}
samples = {name: model.largest_components(60_000, k=3, seed=1) for name, model in models.items()}
gap = abs(models["ER"].degree_distribution() - models["PARG"].degree_distribution()).sum() / 2
print(f"total variation between the degree laws: {gap:.4f}")

fig, axes = plots.figure(2, sharex=True)
axes[0].plot(
    models["ER"].largest_distribution(), "k", linewidth=3, alpha=0.3, label="largest, exact"
)
for ax, (name, drawn) in zip(axes, samples.items(), strict=True):
    plots.sizes(ax, [size_distribution(drawn, rank) for rank in (1, 2, 3)], name)
    ax.set(title=name, xlim=(0, 450), ylim=(0, 0.05))
axes[0].legend(frameon=False, loc="upper center")
plt.show()

# %% [markdown]
# The bands, two standard errors wide on each side, are hardly thicker than the lines. ER has one
# giant component, just where the exact law puts it, and then only crumbs, whose peaks run off the
# top of the plot. The PARG has several big components, and the size of each has several **modes**.
#
# ## Where the modes come from
#
# Inside a block the PARG is a small, dense ER graph, which has a **core**: its own largest
# component. Between the blocks there are only a few **bridges**. A big component is then a whole
# number of cores, so we expect modes near the multiples of a core's size.

# %%
between, within = models["PARG"].probabilities.values()
core = ER(61, within).largest_distribution() @ np.arange(62)
print(f"a core has {core:.1f} vertices on average")
print(f"{between * models['PARG'].hierarchy.pairs[0]:.1f} of the 487 edges are bridges, on average")

fig, ax = plots.figure()
plots.sizes(ax, [size_distribution(samples["PARG"])], "PARG")
multiples = core * np.arange(1, 8)
ax.vlines(multiples, 0, 0.016, color=COLORS["neutral"], linestyle=":", label="1, 2, 3, ... cores")
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# The modes follow the multiples. They lie a little to the right, because the largest component
# tends to be made of the larger cores.
#
# ## What that means for stopping a spread
#
# Suppose that the edges are contacts that would pass an infection on. A first case then infects
# its whole component, and if it is a random vertex, the expected outbreak is $\sum s^2 / n$ over
# the component sizes $s$. We compare two measures on the PARG: to cut every bridge, or to cut the
# same number of edges at random.


# %%
def outbreak(model):
    each = (model.largest_components(5000, k=n, seed=2).astype(float) ** 2).sum(axis=1) / n
    return f"{each.mean():.2f} ± {sem(each):.2f}"


bridges = between * models["PARG"].hierarchy.pairs[0] / 487
thinned = models["PARG"].at(p * (1 - bridges))
apart = PARG(f"8.61_{2**61 - 1}", thinned.p)  # So large a prime leaves no bridge.
cases = {
    "ER": models["ER"],
    "PARG": models["PARG"],
    f"PARG, {bridges:.1%} of the edges cut at random": thinned,
    f"PARG, the same {bridges:.1%} cut, all bridges": apart,
}
pd.DataFrame({"expected outbreak": {name: outbreak(model) for name, model in cases.items()}})

# %% [markdown]
# Cutting a handful of random contacts does next to nothing. Cutting the bridges about halves the
# outbreak, since it holds the spread at the first mode. The people at a bridge have ordinary
# degrees, so a search for the best connected would miss them: one has to know the groups.
#
# The prime sets the number of bridges. Watch the modes merge into ER's one giant as it falls.


# %%
def draw(prime, degree):
    drawn = PARG(f"8.61_{prime}", degree / (n - 1)).largest_components(3000, k=2, seed=1)
    fig, ax = plots.figure()
    laws = [size_distribution(drawn, rank) for rank in (1, 2)]
    plots.sizes(ax, laws, "PARG", step=3)
    ax.set(xlim=(-5, n + 5), title=f"8.61_{prime}, 3,000 realizations")
    return fig


Explorer(
    draw,
    prime=choice("Prime", [61, 127, 251, 503, 1009, 2003, 5003, 10007], 1009),
    degree=slider("Mean degree", 2.0, 0.5, 4.0, 0.1),
)

# %% [markdown]
# ## The answer
#
# The sizes of the big components can. With the same edges and all but the same degrees, ER gives
# one giant, and a PARG with few bridges gives several big components whose sizes come in steps of
# one block's core. The ER law is exact; the rest is simulated, for one hierarchy of our choosing.
# Whether a *single* observed network is enough to tell the two apart is a harder question, which
# [notebook 10](10-is-there-a-hierarchy.ipynb) takes up.
#
# ## Things to try
#
# Each has a [worked solution](solutions/04-big-components.py), which you can paste into a new cell.
#
# 1. Lower the mean degree to 1.2. Why do the modes vanish before the big components do?
# 2. At mean degree 2, from which prime on is the largest component usually a single core?
# 3. Shenzhen's largest cluster had 9 of 416 cases. Sum `ER(416, 0.5 / 416).largest_distribution()`
#    from 9 up. Is that cluster a surprise?
