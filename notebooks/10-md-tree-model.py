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
# [Notebook 09](09-modular-decomposition.ipynb) took a graph and found its tree of modules. Ludeña,
# Mendez & Bolivar (2018) turn that around: draw a tree at random, and read the graph off it. We
# grow one, test the paper's formulas against simulation, and ask whether the graphs can pass for
# real networks.
#
# **This model is a reconstruction.** The part of the paper that we worked from lacks its
# Algorithm 1. The rules below are those that its text states or forces; how a prime outer graph is
# drawn, and every default, are our own choices.

# %%
import math
from functools import cache

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import sem

import padic
from padic import ModularModel, datasets
from padic.modular import compare, fit_model, lookalikes, urn
from padic.plots import COLORS, figure, trees
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## One tree, step by step
#
# Start with all n vertices in the root. Each node of two or more vertices then draws four things.
#
# 1. **Its kind**, with chances that depend on its parent's. Series under series would be one node,
#    and so would parallel under parallel, so these are forbidden. A prime node needs four vertices.
# 2. **Its number of children** K, with a chance proportional to $K^{-\alpha}$, from 2 (4 if prime)
#    up to its size. Each kind has its own exponent α.
# 3. **Its children's sizes**, from an urn. Each child gets one vertex, and each further vertex goes
#    to a child with a chance proportional to $\text{size}^\gamma$.
# 4. **Its outer graph**: complete if series, empty if parallel. A prime one starts as a path of
#    four, and gains children with random neighbours, redrawn whenever they would make a twin.
#    That keeps it prime at every step, however sparse, though some prime graphs never arise.

# %%
small = ModularModel(12, root="prime", exponents={"prime": 4, "parallel": 1}).tree(seed=33)
inner = [node for node in small.nodes() if node.children]
for node in inner:
    sizes = [child.size for child in node.children]
    print(f"{'    ' * node.depth}{node.vertices}: {node.kind}, children of sizes {sizes}")

# %% [markdown]
# The outer graph of the root has a K by K matrix (the paper's eq. 4). Stretch each of its entries
# to a block, as high and wide as the two children's sizes, and you have all the edges between
# children (eq. 5). The squares on the diagonal are still empty; the next level fills them in the
# same way.

# %%
matrix = np.zeros((12, 12))
fig, axes = figure(4, width=10, height=2.9)
axes[0].imshow(nx.to_numpy_array(small.root.outer_graph()), cmap="Greys", vmax=1.25)
axes[0].set(title="Root's outer graph", xlabel="child", xticks=range(5), yticks=range(5))
for depth, ax in enumerate(axes[1:]):
    for node in [node for node in inner if node.depth == depth]:
        sizes = [child.size for child in node.children]
        block = nx.to_numpy_array(node.outer_graph()).repeat(sizes, 0).repeat(sizes, 1)
        matrix[np.ix_(node.vertices, node.vertices)] += block
        corner = (node.vertices[0] - 0.5,) * 2
        square = plt.Rectangle(corner, node.size, node.size, fill=False, clip_on=False, zorder=3)
        ax.add_patch(square).set(color=COLORS[node.kind], lw=2.5)
    ax.imshow(matrix, cmap="Greys", vmax=1.25)
    ax.set(title=f"After depth {depth}", xlabel="vertex", xticks=[0, 11], yticks=[0, 11])
trees.legend(fig)
plt.show()

print("This is the graph's matrix:", np.array_equal(matrix, nx.to_numpy_array(small.graph())))
print("Decomposing gives the tree back:", padic.decompose(small.graph()) == small)

# %% [markdown]
# ## Answers without the edges
#
# A vertex's neighbours are whole modules: at each node above it, the children joined to its own.
# If those hold $s_j$ vertices at level j, its degree is $\sum_j s_j$ (eq. 6).
#
# Its triangles are the edges among those neighbours. Equation 15 counts the edges between two
# neighbouring children of one node. It misses the edges *inside* a neighbouring child, and the
# $s_i s_j$ pairs from two levels, all of which are joined:
#
# $$t(v) = \underbrace{\sum_j \sum_{k < l \text{ joined}} n_{j,k}\, n_{j,l}}_{\text{eq. 15}}
# + \sum_j \sum_k \text{edges inside child } k + \sum_{i<j} s_i s_j,$$
#
# where k and l run over the neighbouring children at level j, and $n_{j,k}$ are their sizes. The
# paper also equates t(v) with the diagonal of $A^3$, which walks each triangle both ways.


# %%
def equation_15(leaf):
    total, node = 0, leaf
    while node.parent:
        siblings, outer = node.parent.children, node.parent.outer_graph()
        joined = outer.subgraph(outer[siblings.index(node)]).edges
        total += sum(siblings[a].size * siblings[b].size for a, b in joined)
        node = node.parent
    return total


counts = {
    "eq. 15 as printed": {leaf.vertices[0]: equation_15(leaf) for leaf in small.nodes("leaf")},
    "diagonal of A³": dict(enumerate(np.diag(matrix @ matrix @ matrix).astype(int))),
    "corrected, from the tree": small.triangles(),
    "counted by networkx": nx.triangles(small.graph()),
}
pd.DataFrame(counts).sort_index().T

# %% [markdown]
# The corrected sum needs only the tree. So does the diameter, and so do the components. That makes
# short work of a graph whose edges would not fit in any laptop.

# %%
huge = ModularModel(10**6, root="series", transitions={"parallel": "series"}).tree(seed=1)
print(repr(huge))
print(f"clustering {huge.average_clustering():.3f}, diameter {huge.diameter()}")

# %% [markdown]
# ## The urn
#
# At γ = 0 the vertices spread evenly. At γ = 1 every way to split them is equally likely, so with
# two children the first one's size should be uniform. Above 1 the child that gets ahead takes
# nearly all, which makes the tree deep.

# %%
fig, axes = figure(4, height=2.3, sharey=True)
for ax, gamma in zip(axes, (0, 0.5, 1, 2), strict=True):
    first = urn(40, 2, gamma, 20_000, seed=1)[:, 0]
    ax.hist(first, np.arange(0.5, 40), density=True, color=COLORS["ModularModel"])
    ax.set(title=f"γ = {gamma}", xlabel="first child's size, of 40")
axes[0].set_ylabel("share of 20,000 urns")
plt.show()

# %% [markdown]
# The paper's results are all for γ = 1, and rest on the moments of two children's sizes. It prints
# the variance $n(n+K)(K-1) / (K^2(K+1))$ and the covariance $n(n-1) / (K(K+1))$. But the sizes have
# a fixed sum, so the covariance must be negative. We check at n = 20 and K = 4. Here and below,
# ± is one standard error, and bars span two each way.


# %%
def estimate(sample):
    return f"{np.mean(sample):.3f} ± {sem(sample):.3f}"


def verdicts(rows):
    table = pd.DataFrame(rows, index=["printed", "right", "simulated"]).T
    return table.map(lambda x: x if isinstance(x, str) else f"{x:.3f}")


n, K = 20, 4
a, b = urn(n, K, 1, 100_000, seed=1).T[:2]
unit = n / (K * K * (K + 1))
verdicts(
    {
        "mean": (n / K, n / K, estimate(a)),
        "variance": (
            unit * (n + K) * (K - 1),
            unit * (n - K) * (K - 1),
            estimate((a - n / K) ** 2),
        ),
        "covariance": (unit * K * (n - 1), -unit * (n - K), estimate((a - n / K) * (b - n / K))),
        "E[n_k n_l]": ("-", unit * K * (n + 1), estimate(a * b)),
        "E[n_k (n_k - 1)]": ("-", unit * K * 2 * (n - K), estimate(a * (a - 1))),
    }
)

# %% [markdown]
# The printed values belong to another urn, which allows empty children, and even there the
# "covariance" is the raw moment $E[n_k n_l]$. Taking one vertex from each child gives that urn:

# %%
a, b = urn(n + K, K, 1, 100_000, seed=2).T[:2] - 1
print("variance", estimate((a - n / K) ** 2), "and E[n_k n_l]", estimate(a * b))

# %% [markdown]
# ## Lemmas 1 and 3: degrees and triangles
#
# Take the simplest member of the family: a series root, two children at every node, and no primes.
# A node of m vertices splits into s and m − s with s uniform, so exact means follow by recursion.
# A given vertex lands in the child of size s with the chance 2s / (m(m − 1)), since a larger child
# is likelier to hold it. The paper's argument leaves this *size bias* out.


# %%
@cache
def exact(m, series):
    """The mean numbers of edges and of triangles in a node of m vertices."""
    edges = triangles = 0
    for s in range(1, m):
        e, t = exact(s, not series)
        edges += (2 * e + series * s * (m - s)) / (m - 1)
        triangles += (2 * t + series * 2 * e * (m - s)) / (m - 1)
    return edges, triangles


@cache
def at_depth(m, level):
    """The chance that a random vertex of such a node is a leaf this many levels below it."""
    if m == 1 or level == 0:
        return float(m == 1 and level == 0)
    return sum(2 * s / (m * (m - 1)) * at_depth(s, level - 1) for s in range(1, m))


def branching(n, k, **options):
    """A series root and no primes; a node has k children wherever it has the vertices."""
    both = ("series", "parallel")
    settings = {"exponents": dict.fromkeys(both, -40), "max_children": dict.fromkeys(both, k)}
    return ModularModel(n, root="series", transitions={"parallel": "series"}, **settings | options)


def grow(model, count):
    return [model.tree(seed) for seed in range(count)]


def grandchild(tree):  # Children are exchangeable, so the first is as good as a random one.
    return (tree.root.children[0].children or tree.root.children)[0].size


depths = np.array([[leaf.depth for leaf in t.nodes("leaf")] for t in grow(branching(6, 2), 4000)])
rows = {
    f"P(L = {level}), n = 6": (
        math.comb(4, level - 1),
        at_depth(6, level),
        estimate((depths == level).mean(1)),
    )
    for level in range(1, 6)
}
sizes = [grandchild(tree) for tree in grow(branching(600, 3), 2000)]
rows["size at level 2, n = 600, K = 3"] = (600 / (3 + 3), 600 / (3 * 3), estimate(sizes))
verdicts(rows)

# %% [markdown]
# Two ingredients of the lemmas fail. The chance that a vertex lies L levels down is printed as
# $\binom{n-2}{L-1}$, which is a count and not a probability. And a child at level j is said to hold
# $n / (K_1 + \dots + K_j)$ vertices (Remark 1), but the counts multiply.
#
# Lemma 1 sums the sizes of neighbours over the levels. We give it the right P(L), and keep the
# sizes of Remark 1. Lemma 3 does the same for eq. 15, so with two children at each node it predicts
# no triangles at all.


# %%
def simulated(ax, x, samples, label="simulated", fmt="o", **style):
    means, errors = np.mean(samples, axis=1), 2 * sem(samples, axis=1)
    ax.errorbar(x, means, errors, fmt=fmt, ms=4, color=COLORS["ModularModel"], label=label, **style)


def panel(ax, x, printed, right, samples, **labels):
    ax.plot(x, printed, "--", color=COLORS["neutral"], label="as printed")
    ax.plot(x, right, color=COLORS["ModularModel"], lw=1, label="right")
    simulated(ax, x, samples)
    ax.set(**labels)


def lemma_1(n):  # The series nodes are at the odd levels, and each gives one neighbour.
    return sum(at_depth(n, L) * sum(n / (2 * j) for j in range(1, L + 1, 2)) for L in range(1, n))


ns = np.arange(5, 45, 5)
grown = [grow(branching(n, 2), 500) for n in ns]
edges, triangles = np.array([exact(n, True) for n in ns]).T
fig, axes = figure(2)
degrees = [[2 * t.number_of_edges() / t.n for t in sample] for sample in grown]
panel(axes[0], ns, [lemma_1(n) for n in ns], 2 * edges / ns, degrees, xlabel="vertices n")
found = [[np.mean(list(t.triangles().values())) for t in sample] for sample in grown]
panel(axes[1], ns, 0 * ns, 3 * triangles / ns, found, xlabel="vertices n")
axes[0].set(title="Lemma 1", ylabel="mean degree")
axes[1].set(title="Lemma 3", ylabel="mean triangles at a vertex")
axes[0].legend(frameon=False)
plt.show()

# %% [markdown]
# ## The first level alone: eq. 8 and eq. 17 to 19
#
# Now give a series root K children with almost no edges inside them, so that only the first level
# counts. A vertex has K − 1 neighbouring children (Remark 2 prints K(K − 1), which is more than
# there are). Equation 8 gives each n / K vertices, as a *lower* bound on the mean degree. But a
# random vertex tends to sit in a large child, which leaves only (n + 1) / (K + 1) for each other.
#
# For clustering, the share of pairs of neighbours that are joined, eq. 17 to 19 give
# $(n-1)K / ((K-1)(K+n))$ under a series root. That exceeds 1 for small K. The ratio needs raw
# moments where the paper has a covariance and a variance, and its denominator must count the pairs
# across children too. With the size bias, the expected joined pairs over the expected pairs are
#
# $$\frac{(K-2)(n+2)}{(K-2)(n+2) + 2(n-K)}.$$

# %%
n, ks = 30, np.arange(2, 9)
flat = [grow(branching(n, k, max_children={"series": k}), 500) for k in ks]
fig, axes = figure(2)
degrees = [[2 * t.number_of_edges() / n for t in sample] for sample in flat]
panel(axes[0], ks, n * (ks - 1) / ks, (n + 1) * (ks - 1) / (ks + 1), degrees, title="Equation 8")
printed, joined = (n - 1) * ks / ((ks - 1) * (ks + n)), (ks - 2) * (n + 2)
found = [[t.average_clustering() for t in sample] for sample in flat]
panel(axes[1], ks, printed, joined / (joined + 2 * (n - ks)), found, title="Equations 17 to 19")
axes[0].set(xlabel="children of the root K", ylabel="mean degree, n = 30")
axes[1].set(xlabel="children of the root K", ylabel="mean clustering, n = 30")
axes[0].legend(frameon=False)
plt.show()

# %% [markdown]
# The simulated degrees lie below the "lower bound". The corrected clustering is a ratio of means
# and not a mean of ratios, so it is still an approximation, but a close one.
#
# ## The tail (eq. 10) and the diameter (Lemma 2)
#
# Equation 10 bounds the chance of a degree of m or more by the chance of *exactly* m neighbouring
# children, and says that this falls like $m^{1-\alpha}$. Under a series root only K = m + 1 gives
# exactly m, so it falls like $m^{-\alpha}$. Asking for *at least* m repairs the claim.
#
# Lemma 2 says that a connected graph has a mean diameter of at most 2 P(series) + P(prime) E(K),
# where K is the number of children of a prime root.

# %%
n, alpha, ms = 100, 2.0, np.array([1, 2, 3, 5, 8, 12, 20, 30])
model = ModularModel(n, root="series", exponents={"series": alpha})
sample = grow(model, 6000)
neighbours = np.array([tree.statistics()["root children"] - 1 for tree in sample])
degrees = np.array([list(tree.degrees().values()) for tree in sample])
law = np.arange(2, n + 1) ** -alpha / sum(np.arange(2, n + 1) ** -alpha)  # Of 1, 2, ... neighbours.

fig, axes = figure(2, height=3.6)
printed, exactly = law[0] * ms ** (1 - alpha), [neighbours == m for m in ms]
panel(axes[0], ms, printed, law[ms - 1], exactly, xscale="log", yscale="log", title="Equation 10")
repaired = [law[m - 1 :].sum() for m in ms]
axes[0].plot(ms, repaired, ":", color=COLORS["ModularModel"], label="repaired: at least m")
tail = np.array([(degrees >= m).mean(axis=1) for m in ms])
simulated(axes[0], ms, tail, "simulated degree ≥ m", fmt="s", mfc="white")
axes[0].set(xlabel="m, with α = 2", ylabel="chance")
axes[0].legend(fontsize=8, frameon=False)

ns = [5, 10, 20, 50, 100, 200]
grown = [grow(ModularModel(n, root={"prime": 0.5, "series": 0.5}), 200) for n in ns]
children = [np.arange(4, n + 1) for n in ns]
bound = [1 + 0.5 * np.average(k, weights=k**2) for k in children]  # The default α is -2.
found = [[tree.diameter() for tree in sample] for sample in grown]
axes[1].plot(ns, bound, "--", color=COLORS["neutral"], label="bound, as printed")
simulated(axes[1], ns, found)
axes[1].set(xscale="log", xlabel="vertices n", ylabel="mean diameter", title="Lemma 2")
axes[1].legend(frameon=False)
plt.show()

# %% [markdown]
# On the left, the dots (exactly m neighbouring children) follow the steeper law. The bound itself
# holds, but says little: under a series root most degrees are a large part of n, so their tail
# (squares) is no power law. Lemma 2 holds too. It is loose, since the diameter of a random prime
# graph grows only like log K.
#
# ## Explore
#
# First a fixed example: a prime root, with all three exponents at 1.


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


draw(120, 1.0, 1.0, "prime")
plt.show()

# %% [markdown]
# Set the exponent to −2 for a wide, shallow tree like those of notebook 09, and to 3 for large
# blocks. Then raise γ to 3: one child takes nearly everything, level after level.

# %% tags=["nbval-ignore-output"]
Explorer(
    draw,
    n=slider("Vertices n", 120, 10, 1000, 10),
    gamma=slider("Urn's γ", 1.0, 0.0, 4.0, 0.1),
    exponent=slider("Exponent α of the number of children", 1.0, -3.0, 4.0, 0.25),
    root=choice("Kind of the root", ["prime", "series", "parallel"]),
)

# %% [markdown]
# ## Fitting the model
#
# The paper leaves fitting open. A graph's tree shows every draw that the model would have made, so
# each parameter can be estimated from its own nodes: the kinds by counting, the exponents by
# maximum likelihood, γ by matching how uneven the children's sizes are, and the prime graphs' mean
# degree by matching their edges. First, does that recover parameters that we know?

# %%
known = ModularModel(300, gamma=1.5, prime_degree=3, exponents={"prime": 1, "parallel": 2})
truth = {"gamma": 1.5, "prime_degree": 3, "prime exponent": 1, "series exponent": 4}
truth |= {"parallel exponent": 2, "prime to series": 0.2, "parallel to prime": 0.5}
recovered = fit_model(*(known.graph(seed) for seed in range(30)), seed=1).to_frame()
pd.DataFrame({"true": truth}).join(recovered).round(2)

# %% [markdown]
# From 30 graphs it does, to about two standard errors at worst. One real network gives much less
# to go on. Zachary's club has three inner nodes, and the column `nodes` shows how few bear on each
# parameter. Where none does, the default stays; an infinite error marks a bound on one side only.

# %%
club = datasets.network("karate")
fit_model(club, seed=1)

# %% [markdown]
# The test of a fit is what it grows. We set 100 look-alikes beside 100 Erdős-Rényi (ER) and 100
# Barabási-Albert graphs with as many vertices and edges. A cell shows the median, and in brackets
# the range of the middle 90%.


# %%
def judge(graphs):
    fig, axes = figure(len(graphs), width=2 + 3 * len(graphs), squeeze=False)
    for ax, (title, graph) in zip(axes.flat, graphs.items(), strict=True):
        drawn = lookalikes(graph, fit_model(graph, seed=1).model, 100, seed=1)
        table = compare(graph, drawn).map(lambda x: f"{round(x, 2):g}")
        cells = {title: table["observed"]}
        for name, sample in drawn.items():
            cells[name] = table[name].agg(lambda row: "{} ({} to {})".format(*row), axis=1)
            trees.degrees(ax, sample, name)
        trees.degrees(ax, [padic.decompose(graph)], "observed")
        ax.set(
            title=title,
            ylim=(0.5 / len(graph), 1.2),
            xlim=(0, 1.2 * max(dict(graph.degree).values())),
        )
        print(pd.DataFrame(cells).to_string(), end="\n\n")
    axes[0, 0].legend(fontsize=8, frameon=False)
    plt.show()


judge({"Karate club": club})

# %% [markdown]
# The model gets the tree about right, where the other two have too few twins. But its largest
# degree is typically 11, against the club's 17, and it has a quarter of the clustering. Hubs and
# triangles lie *inside* the prime root, whose outer graph the model draws at random.
#
# Next come the macaque's cortex and *E. coli*. We fit *E. coli* twice: whole, and its largest
# component alone.

# %% tags=["nbval-ignore-output"]
if datasets.available("macaque", "ecoli"):
    ecoli = datasets.network("ecoli")
    giant = ecoli.subgraph(max(nx.connected_components(ecoli), key=len)).copy()
    judge({"Macaque": datasets.network("macaque"), "E. coli": ecoli, "E. coli, largest": giant})

# %% [markdown]
# The model fails in three ways.
#
# - **It is blind inside a prime.** The macaque's tree is matched, but its hubs and clustering are
#   not. There the model is little more than an ER graph, and Barabási-Albert has better hubs.
# - **One exponent serves all parallel nodes.** In *E. coli* they are mostly sets of twins, whose
#   children are single vertices. The root is parallel too, so it is shattered likewise, and the
#   look-alikes have no giant component. Fit connected graphs, as the paper's Remark 2 suggests.
# - **Size is independent of position.** In the largest component most sets of twins hang on one
#   or two regulators. The model joins them as freely as any other child, even to each other, and so
#   makes too many edges.
#
# ## The answer
#
# Draw kinds, numbers of children and sizes from the root down, and join each node's children by its
# outer graph. The result decomposes into exactly that tree, which gives degrees, triangles and
# distances without the edges. In our reconstruction eq. 4 to 6 and Lemma 2 hold. The urn's second
# moments, Lemmas 1 and 3, eq. 8, the exponent of eq. 10, eq. 15 and eq. 17 to 19 need the
# corrections above, which we checked at γ = 1 on trees with a series root. Fitted to three real
# networks, the model imitates the trees of connected graphs, but not their clustering.
#
# ## Things to try
#
# 1. Use `tree.statistics()` to plot the depth against n at γ = 1 and at γ = 3. Which grows like
#    log n?
# 2. Run `judge` on `nx.windmill_graph(6, 5)`, which has no prime node. Is clustering matched now?
# 3. Find `transitions` and `exponents` for which a graph with a prime root has clustering above
#    0.5. Which kind of node did you need?
