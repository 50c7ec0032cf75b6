# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How do I grow graphs from such a tree?
#
# [Notebook 14](14-modular-decomposition.ipynb) took a graph and found its tree of modules. Ludeña,
# Mendez & Bolivar (2018) turn that around: draw a tree at random, and read the graph off it. We
# grow one, test the paper's formulas against simulation, and ask whether the graphs can pass for
# real networks.
#
# **This model is a reconstruction.** The part of the paper that we worked from lacks its
# Algorithm 1. The rules below are those that its text states or forces; how a prime outer graph is
# drawn, and every default, are our own choices.

# %%
import itertools
import math
from functools import cache

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import sem

import padic
from padic import ModularModel, datasets
from padic.datasets import branching
from padic.modular import compare, fit_model, lookalikes, urn
from padic.plots import COLORS, figure, trees
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## The idea
#
# Split the vertices in two at a random point, and join the two parts completely. Split each part
# again, and leave those parts apart. Go on by turns, series and parallel, down to single vertices.


# %%
def plain_edges(vertices, series, rng):
    if len(vertices) == 1:
        return []
    cut = rng.integers(1, len(vertices))
    left, right = vertices[:cut], vertices[cut:]
    between = list(itertools.product(left, right)) if series else []
    return between + plain_edges(left, not series, rng) + plain_edges(right, not series, rng)


def estimate(sample):
    return f"{np.mean(sample):.3f} ± {sem(sample):.3f}"


def grow(model, count):
    return [model.tree(seed) for seed in range(count)]


rng = np.random.default_rng(1)
print(padic.decompose(nx.Graph(plain_edges("abcdefgh", True, rng))))
plain = [len(plain_edges(range(8), True, rng)) for _ in range(2000)]
package = [tree.number_of_edges() for tree in grow(branching(8, 2), 2000)]
print(f"mean edges: {estimate(plain)} by hand, {estimate(package)} by the package")

# %% [markdown]
# The two agree; here and below, ± is one standard error, and bars span two each way. That was
# `branching(8, 2)`, the simplest `ModularModel`. In general each node draws four things.
#
# 1. **Its kind**, with chances that depend on its parent's. Series under series would be one node,
#    and so would parallel under parallel, so these are forbidden. A prime node needs four vertices.
# 2. **Its number of children** K, with a chance proportional to $K^{-\alpha}$, from 2 (4 if prime)
#    up to its size. Each kind has its own exponent α.
# 3. **Its children's sizes**, from a Pólya urn. Each child gets one vertex, and each further vertex
#    goes to a child with a chance proportional to $\text{size}^\gamma$. At γ = 1 every split is
#    equally likely, as above.
# 4. **Its outer graph**: complete if series, empty if parallel. A prime one starts as a path of
#    four, and gains children with random neighbours, redrawn whenever they would make a twin.
#
# Each edge of an outer graph becomes a solid block of the adjacency matrix (eq. 4 and 5).


# %%
def draw(n, gamma, exponent, root):
    exponents = dict.fromkeys(("prime", "series", "parallel"), exponent)
    tree = ModularModel(n, root=root, gamma=gamma, exponents=exponents).tree(seed=2)
    fig, axes = figure(3, width=10, height=3.4, width_ratios=[3, 2, 2])
    trees.tree(axes[0], tree, tips=28)
    trees.matrix(axes[1], tree)
    trees.degrees(axes[2], [tree], "ModularModel")
    trees.legend(fig, folded=True)
    return fig


# %% tags=["nbval-ignore-output"]
Explorer(
    draw,
    n=slider("Vertices n", 120, 10, 1000, 10),
    gamma=slider("Urn's γ", 1.0, 0.0, 4.0, 0.1),
    exponent=slider("Exponent α", 1.0, -3.0, 4.0, 0.25),
    root=choice("Kind of the root", ["prime", "series", "parallel"]),
)

# %% [markdown]
# Set α to −2 for a wide, shallow tree like those of notebook 14, and to 3 for large blocks. Then
# raise γ to 3: one child takes nearly everything, level after level.
#
# ## Answers without the edges
#
# A vertex's neighbours are whole modules: at each node above it, the children joined to its own.
# If those hold $s_j$ vertices at level j, its degree is $\sum_j s_j$ (eq. 6). Its triangles are the
# edges among those neighbours, which is *half* the diagonal of $A^3$. Equation 15 counts the edges
# between two neighbouring children of one node. It misses the edges *inside* such a child, and the
# $s_i s_j$ pairs from two levels, all of which are joined. With those added, the tree alone gives
# the triangles, even of a graph whose edges would not fit in any laptop.

# %%
small = ModularModel(40, exponents={"prime": 4, "parallel": 1}).tree(seed=1)
print("Decomposing gives the tree back:", padic.decompose(small.graph()) == small)
print("Its triangles are those of networkx:", small.triangles() == nx.triangles(small.graph()))
huge = ModularModel(10**6, root="series", transitions={"parallel": "series"}).tree(seed=1)
print(f"{huge!r}\nclustering {huge.average_clustering():.3f}, diameter {huge.diameter()}")

# %% [markdown]
# ## Do the paper's formulas hold?
#
# They are all for γ = 1. Here are their ingredients, each at one small case.
#
# - **The urn.** The paper prints the variance $n(n+K)(K-1) / (K^2(K+1))$ of a child's size, and the
#   covariance $n(n-1) / (K(K+1))$. But the sizes have a fixed sum, so the covariance is negative:
#   $-n(n-K) / (K^2(K+1))$, and the variance is $1 - K$ times that. The printed values belong to an
#   urn that allows empty children, and even there the second is the raw moment $E[n_k n_l]$.
# - **A vertex's depth L.** Its chance is printed as $\binom{n-2}{L-1}$, which is a count. A vertex
#   lands in a child of size s with the chance 2s / (n(n − 1)), and a recursion does the rest.
# - **A child's size at level j** is given as $n / (K_1 + \dots + K_j)$, but the counts multiply.
# - **Equation 10** says that the chance of exactly m neighbouring children falls like
#   $m^{1-\alpha}$. Under a series root only K = m + 1 gives that, so it falls like $m^{-\alpha}$.
# - **Lemma 2** bounds the mean diameter by 2 P(series root) + P(prime root) E(K). That holds.


# %%
@cache
def at_depth(n, level):
    """The chance that a random vertex of `branching(n, 2)` is a leaf at this depth."""
    if n == 1 or level == 0:
        return float(n == 1 and level == 0)
    return sum(2 * s / (n * (n - 1)) * at_depth(s, level - 1) for s in range(1, n))


a, b = urn(20, 4, 1, 100_000, seed=1).T[:2] - 5
deep = [sum(v.depth == 3 for v in t.nodes("leaf")) / 6 for t in grow(branching(6, 2), 2000)]
firsts = [t.root.children[0] for t in grow(branching(600, 3), 2000)]
sizes = [(node.children or [node])[0].size for node in firsts]
wide = ModularModel(30, root="series", exponents={"series": 2})
tens = [len(t.root.children) == 11 for t in grow(wide, 6000)]
ones = 2**-2 / sum(k**-2 for k in range(2, 31))  # The chance of one neighbouring child.
widths = [t.diameter() for t in grow(ModularModel(20, root={"prime": 0.5, "series": 0.5}), 300)]
bound = 1 + np.average(range(4, 21), weights=np.arange(4, 21) ** 2) / 2  # The default α is -2.
rows = {
    "variance, n = 20, K = 4": (20 * 24 * 3 / 80, 20 * 16 * 3 / 80, estimate(a * a)),
    "covariance": (20 * 19 / 20, -20 * 16 / 80, estimate(a * b)),
    "P(L = 3), n = 6": (math.comb(4, 2), at_depth(6, 3), estimate(deep)),
    "size at level 2, n = 600, K = 3": (600 / (3 + 3), 600 / (3 * 3), estimate(sizes)),
    "eq. 10, m = 10, α = 2, scaled to m = 1": (ones / 10, ones * (2 / 11) ** 2, estimate(tens)),
    "Lemma 2's bound, n = 20": (bound, bound, estimate(widths)),
}
pd.DataFrame(rows.values(), rows, ["printed", "right", "simulated"]).round(3)

# %% [markdown]
# The paper's results inherit these slips, and leave out that a larger child is likelier to hold a
# given vertex. Lemma 1 sums the sizes of neighbours over the levels; we give it the right P(L).
# Lemma 3 does the same for eq. 15, so with two children at each node it predicts no triangles.
# Exact means follow from the recursion of `plain_edges`.
#
# Equation 8 looks at a series root with K children alone, and gives each neighbouring child n / K
# vertices, as a *lower* bound. But a random vertex tends to sit in a large child, which leaves only
# (n + 1) / (K + 1) for each of the K − 1 others (Remark 2 prints K(K − 1)). For clustering, eq. 17
# to 19 give $(n-1)K / ((K-1)(K+n))$, which can exceed 1. The expected joined pairs of neighbours
# over the expected pairs are $J / (J + 2(n-K))$, with $J = (K-2)(n+2)$.


# %%
@cache
def exact(n, series):
    """The mean numbers of edges and of triangles in a node of n vertices."""
    edges = triangles = 0
    for s in range(1, n):
        e, t = exact(s, not series)
        edges += (2 * e + series * s * (n - s)) / (n - 1)
        triangles += (2 * t + series * 2 * e * (n - s)) / (n - 1)
    return edges, triangles


def lemma_1(n):  # The series nodes are at the odd levels, and each gives one neighbour.
    return sum(at_depth(n, L) * sum(n / (2 * j) for j in range(1, L + 1, 2)) for L in range(1, n))


def panel(ax, x, printed, right, samples, measure):
    values, color = [[measure(t) for t in sample] for sample in samples], COLORS["ModularModel"]
    ax.plot(x, printed, "--", color=COLORS["neutral"], label="as printed")
    ax.plot(x, right, color=color, lw=1, label="corrected")
    means, errors = np.mean(values, axis=1), 2 * sem(values, axis=1)
    ax.errorbar(x, means, errors, fmt="o", ms=4, color=color, label="simulated")


def degree(tree):
    return 2 * tree.number_of_edges() / tree.n


ns, ks, n = np.arange(5, 45, 5), np.arange(2, 9), 30
binary = [grow(branching(size, 2), 500) for size in ns]
flat = [grow(branching(n, k, max_children={"series": k}), 500) for k in ks]
edges, triangles = np.array([exact(size, True) for size in ns]).T / ns
printed, joined = (n - 1) * ks / ((ks - 1) * (ks + n)), (ks - 2) * (n + 2)

fig, (top, low) = figure(2, 2, height=2.7)
panel(top[0], ns, list(map(lemma_1, ns)), 2 * edges, binary, degree)
panel(top[1], ns, 0 * ns, 3 * triangles, binary, lambda t: sum(t.triangles().values()) / t.n)
panel(low[0], ks, n * (ks - 1) / ks, (n + 1) * (ks - 1) / (ks + 1), flat, degree)
panel(low[1], ks, printed, joined / (joined + 2 * (n - ks)), flat, padic.Tree.average_clustering)
top[0].set(title="Lemma 1", xlabel="vertices n", ylabel="mean degree")
top[1].set(title="Lemma 3", xlabel="vertices n", ylabel="mean triangles at a vertex")
low[0].set(title="Equation 8", xlabel="children of the root K", ylabel="mean degree, n = 30")
low[1].set(title="Equations 17 to 19", xlabel="children of the root K", ylabel="mean clustering")
top[0].legend(frameon=False)
plt.show()

# %% [markdown]
# The corrected clustering is a ratio of means and not a mean of ratios, so it is still an
# approximation, but a close one.
#
# ## Fitting the model
#
# The paper leaves fitting open. A graph's tree shows every draw that the model would have made, so
# each parameter can be estimated from its own nodes. Does that recover parameters that we know?

# %%
known = ModularModel(300, gamma=1.5, prime_degree=3, exponents={"prime": 1, "parallel": 2})
truth = {"gamma": 1.5, "prime_degree": 3, "prime exponent": 1, "series exponent": 4}
truth |= {"parallel exponent": 2, "prime to series": 0.2, "parallel to prime": 0.5}
recovered = fit_model(*(known.graph(seed) for seed in range(30)), seed=1).to_frame()
pd.DataFrame({"true": truth}).join(recovered).round(2)

# %% [markdown]
# From 30 graphs it does, to about two standard errors at worst. But a real network is mostly one
# large prime node, which the paper's model fills at random: its hubs and triangles are lost. And
# one exponent cannot serve both sets of twins and a parallel root, whose children are components.
#
# So a fit holds two models. `fit.parametric` is the paper's. `fit.model` joins the two papers, with
# a hierarchy of groups above and exact modules below:
#
# - The components have the sizes of the real ones, and so do the children of any module of ten or
#   more vertices.
# - If such a module is prime, its outer graph is rewired. It stays prime, with its degrees, and
#   with as many edges in and between the groups of [`find_groups`](11-find-the-groups.ipynb).
# - Smaller modules are grown anew, by the paper's rules.
#
# Such a model could cheat, by handing the data back. So we also count the real edges that it keeps.
# Here are 40 graphs from each model, beside Erdős-Rényi (ER) and Barabási-Albert (BA) graphs with
# as many vertices and edges. A cell shows the median, and in brackets the middle 90%.


# %%
def judge(graph, ax):
    fit = fit_model(graph, seed=1)
    drawn = lookalikes(graph, fit.model, 40, seed=1)
    for name, sample in [*drawn.items(), ("observed", [padic.decompose(graph)])]:
        trees.degrees(ax, sample, name)
    ax.set(ylim=(0.5 / len(graph), 1.2), xlim=(0, 1.2 * max(dict(graph.degree).values())))
    names = ["fit.model", "ER", "BA", "fit.parametric"]
    drawn = dict(zip(names, [*drawn.values(), grow(fit.parametric, 40)], strict=True))
    table = compare(graph, drawn).loc[["edges", "degree distance", "clustering", "edges kept"]]
    table = table.map(lambda x: f"{round(x, 2):g}")
    cells = {x: table[x].agg(lambda row: "{} ({} to {})".format(*row), axis=1) for x in names}
    return pd.DataFrame({"observed": table["observed"]} | cells)


# %% tags=["nbval-ignore-output"]
names = ["karate", "mouse-1", "mouse-2", "macaque", "cat", "ecoli"]
names = [name for name in names if datasets.available(name)]
fig, axes = figure(min(len(names), 3), math.ceil(len(names) / 3), width=10, squeeze=False)
tables = {}
for ax, name in zip(axes.flat, names, strict=False):
    tables[name] = judge(nx.convert_node_labels_to_integers(datasets.network(name)), ax)
    ax.set_title(name)
labels = ["fit.model", "ER", "BA", "observed"]
fig.legend(axes.flat[0].lines, labels, loc="outside lower center", ncols=4, frameon=False)
plt.show()
pd.concat(tables)

# %% [markdown]
# In the plots, the look-alikes' degrees follow the real black line, where ER's end too soon. The
# degree distance is that of Kolmogorov and Smirnov. The look-alikes have the right number of edges,
# and the closest degrees on all six. The paper's model alone misses the degrees, and on the two
# networks that are not connected it draws a small part of the edges. In clustering the look-alikes
# are well ahead on the macaque, the cat and *E. coli*; on the rest the ranges overlap. In the club
# it is only half the real one.
#
# The price is in the last row. The cat's cortex is so dense that even an ER graph shares a third of
# its edges, and a look-alike keeps over two thirds. On the sparse networks it is mostly new.
#
# ## The answer
#
# Draw kinds, numbers of children and sizes from the root down, and join each node's children by its
# outer graph. The result decomposes into exactly that tree, which gives degrees, triangles and
# distances without the edges. In our reconstruction eq. 4 to 6 and Lemma 2 hold. The urn's second
# moments, Lemmas 1 and 3, eq. 8, the exponent of eq. 10, eq. 15 and eq. 17 to 19 need the
# corrections above, which we checked at γ = 1 on trees with a series root. The model alone does not
# pass for a real network. With the degrees and groups of the real prime nodes it comes closer
# than ER or BA, on the six that we tried. Use its graphs as a baseline, never as anonymised data.
#
# ## Things to try
#
# Each has a [worked solution](solutions/15-md-tree-model.py), which you can paste into a new cell.
#
# 1. Take the "depth" from `branching(n, 2, gamma=gamma).tree(seed=1).statistics()` for n = 100,
#    1,000 and 10,000, at γ = 1 and at γ = 3. Which grows like log n?
# 2. The graph `nx.windmill_graph(6, 5)` has no prime node. Fit it, and pass its `lookalikes` to
#    `compare`. Is its clustering matched? Are the look-alikes more than copies?
# 3. Find `transitions` and `exponents` for which `ModularModel(200, root="prime", ...)` has an
#    average clustering above 0.5. Which kind of node did you need?
