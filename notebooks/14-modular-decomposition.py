# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which hierarchy is in a given graph?
#
# The notebooks before this one proposed a hierarchy and asked whether it fits. Here we go the
# other way. Every graph contains one exact hierarchy, its *modular decomposition*, which can be
# computed with nothing to tune. Following Ludeña, Mendez & Bolivar (2018), we find it by hand
# in a tiny graph, then in a karate club, in brains and in cells. We ask how much of it chance would
# give, and when the looser groups of [notebook 11](11-find-the-groups.ipynb) serve better.

# %%
import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import padic
from padic import datasets
from padic.modular import count_modules
from padic.plots import figure, trees
from padic.widgets import Explorer, slider

# %% [markdown]
# ## Modules by hand
#
# A **module** is a set of vertices that looks like one vertex from outside: every other vertex is
# joined to all of it or to none of it. Single vertices and the whole graph always qualify.
#
# Take a triangle a, b, c, an edge from c to d, and three more vertices e, f, g that hang on d.
# The pair {a, b} is a module: c sees both, and nobody else sees either. The pair {b, c} is not,
# since d sees c but not b. Any two of e, f, g form a module, and so do all three. That makes five
# modules besides the trivial ones. Trying every set should find no more.

# %%
tiny = nx.Graph(["ab", "ac", "bc", "cd", "de", "df", "dg"])


def is_module(graph, members):
    seen = [len(members & set(graph[v])) for v in graph if v not in members]
    return all(count in (0, len(members)) for count in seen)


sets = [set(s) for size in range(2, len(tiny)) for s in itertools.combinations(tiny, size)]
modules = [s for s in sets if is_module(tiny, s)]
strong = [s for s in modules if all(s <= t or t <= s or not s & t for t in modules)]
print("modules:", *("".join(sorted(s)) for s in modules))
print("those that overlap no other:", *("".join(sorted(s)) for s in strong))

# %% [markdown]
# The modules {e, f} and {f, g} overlap: they share a vertex, yet neither holds the other. A module
# that overlaps no other is **strong**. Strong modules are nested or disjoint, so they form a tree,
# with the whole graph at the root and the vertices as leaves.
#
# Shrink each child of a node to a point, and you get the node's **outer graph** (or quotient).
# Gallai proved in 1967 that there are just three kinds:
#
# | Kind | Outer graph | Reading |
# |---|---|---|
# | **series** | all children joined | parts that work as one unit |
# | **parallel** | no children joined | parts that can stand in for each other |
# | **prime** | four or more, with only trivial modules | wiring that cannot be simplified |
#
# We expect a series node over a and b, a parallel node over e, f and g, and a prime root whose
# outer graph is a path of four.

# %%
tree = padic.decompose(tiny)
print(tree)


def portrait(tree):
    """The graph with its modules, the root's outer graph, the tree, and the matrix."""
    fig, axes = figure(2, 2, height=3.3, width=10, width_ratios=[3, 2])
    trees.modules(axes[0, 0], tree)
    trees.outer(axes[0, 1], tree.root)
    trees.tree(axes[1, 0], tree)
    trees.matrix(axes[1, 1], tree)
    titles = ["Graph and modules", "Outer graph of the root", "Tree", "Adjacency matrix"]
    for ax, title in zip(axes.flat, titles, strict=True):
        ax.set_title(title)
    trees.legend(fig)
    plt.show()


portrait(tree)

# %% [markdown]
# In the matrix a dark cell is an edge. With the vertices in the order of the tree, each module is
# a square on the diagonal, and its rows are identical outside that square. The tree and its outer
# graphs lose nothing: they give the graph back. The tree also exports to Newick, the format that
# phylogenetic tree viewers read.

# %%
print(nx.utils.graphs_equal(tree.graph(), tiny))
print(tree.to_newick())

# %% [markdown]
# ## Zachary's karate club
#
# Zachary (1977) recorded the friendships among 34 members of a club, which later split between
# the instructor (1) and the administrator (34). One might expect the two factions as modules.
# But a module's members must have *exactly* the same friends outside it, so expect far less.

# %%
club = datasets.network("karate")
club_tree = padic.decompose(club)
portrait(club_tree)
club_tree.table()

# %% [markdown]
# As in the paper, the root is prime with 29 children, and there are just two other inner nodes.
# Five members know only 33 and 34, and two know only 1 and 2. Such vertices are **twins**: the
# network cannot tell them apart. The decomposition finds identical *roles*, not communities.
#
# The table has a row for each module, and counts the neighbours that its members share. It leaves
# out the prime root, which is just the **leftover** that does not decompose. So is any prime node
# that holds most of its component.
#
# ## A piece of mouse visual cortex
#
# This network has 29 neurons and 44 connections (from NeuroData), with directions dropped. The
# paper finds two pairs of twins that share one neighbour, and one triple.

# %% tags=["nbval-ignore-output"]
if datasets.available("mouse-1"):
    cortex = padic.decompose(datasets.network("mouse-1"))
    fig, axes = figure(3, width=10, height=2)
    for ax, number in zip(axes, cortex.table().index, strict=True):
        trees.neighbourhood(ax, cortex.node(number))
    plt.show()

# %% [markdown]
# So do we, though our file numbers the neurons differently: the shared neighbour is n2.
#
# ## All the networks
#
# The paper summarises a tree by the "density" of each kind of node. The part of the paper that we
# worked from does not define it, and we take it to be the kind's **share** of the inner nodes. The
# paper also counts levels in two ways: the club has "2 levels" and the cortex 3, though their trees
# are equally deep. We report the **depth**, the number of steps from the root to the deepest leaf.
# The **largest prime** is the greatest number of children of any prime node.


# %% tags=["nbval-ignore-output"]
def side_by_side(graphs):
    found = {name: padic.decompose(graph) for name, graph in graphs.items()}
    columns = {
        name: {"root": tree.root.kind}
        | {key: f"{round(value, 2):g}" for key, value in tree.statistics().items()}
        for name, tree in found.items()
    }
    return pd.DataFrame(columns).drop("levels").replace("nan", "-")


names = ["karate", "mouse-1", "mouse-2", "macaque", "cat", "ecoli", "proteins", "genes"]
side_by_side({name: datasets.network(name) for name in names if datasets.available(name)})

# %% [markdown]
# `datasets.table("networks")` credits each source. The paper's other two brain networks are not
# named in our excerpt, so mouse-2, macaque and cat stand in for them. They bear it out in the main:
# one prime node, twins below it, and no series node. Mouse-2 has a parallel root only because it
# is in three pieces. The cat's cortex has no module at all, and the yeast genes just one pair.
#
# For *E. coli* the paper used a release of RegulonDB with 1,827 vertices, which may not be passed
# on; ours is the smaller network of Shen-Orr et al. (2002). The counts differ, and the shape is the
# same: a parallel root, one large prime, series nodes of two children and parallel nodes of about
# five. Large trees are drawn folded: a triangle stands for the smaller siblings of one kind.

# %% tags=["nbval-ignore-output"]
if datasets.available("ecoli"):
    ecoli = padic.decompose(datasets.network("ecoli"))
    fig, axes = figure(2, width=10, height=4.2, width_ratios=[3, 2])
    trees.tree(axes[0], ecoli)
    trees.modules(axes[1], ecoli)
    fig.suptitle("Transcription in E. coli")
    trees.legend(fig, folded=True)
    plt.show()

# %% [markdown]
# The parallel nodes inside the large prime are sets of operons that are linked to the same
# regulators.
#
# ## Modules that a biologist can use
#
# In Collins' network two yeast proteins are joined if they were purified together. Joined twins,
# which bind each other and exactly the same partners, should be subunits of one complex. Here are
# the largest modules that have partners, and two of them by name.

# %% tags=["nbval-ignore-output"]
if datasets.available("collins", "proteins"):
    yeast = datasets.network("collins")
    yeast_tree = padic.decompose(yeast)
    table = yeast_tree.table()
    print(yeast_tree.membership()["module_kind"].value_counts().to_string(), end="\n\n")
    print(table.query("neighbours > 0").head(5).to_string(max_colwidth=40), end="\n\n")

    complexes = [set(members) for members in datasets.complexes().values()]
    for kind, rows in table.query("kind != 'prime'").groupby("kind"):
        found = [set(yeast_tree.node(number).vertices) for number in rows.index]
        inside = sum(any(one <= known for known in complexes) for one in found)
        print(f"{inside} of {len(rows)} {kind} modules lie within one known complex")

    fig, axes = figure(2, width=10)
    chosen = table.query("kind == 'series' and neighbours > 0").index[:2]
    for ax, number in zip(axes, chosen, strict=True):
        trees.neighbourhood(ax, yeast_tree.node(number))
        ax.set_title(f"Module {number}")
    plt.show()

# %% [markdown]
# In each picture the members are all joined to each other, and to the very same neighbours. Most
# series modules do lie within a complex of the CYC2008 catalogue. `membership` has a row for each
# protein: about half are in no module. To save either table, pass it to `padic.export`.
#
# Is that many modules? Any two proteins that hang on one hub are twins, so degrees alone make some.
# We count again in 199 rewired graphs, in which each protein keeps its number of partners.

# %% tags=["nbval-ignore-output"]
if datasets.available("collins", "ecoli", "proteins"):
    counts = {
        "yeast": count_modules(yeast_tree, seed=1),
        "E. coli": count_modules(ecoli, seed=1),
    }
    print(pd.concat(counts).round(3).to_string())

# %% [markdown]
# Yeast has 279 series modules where its degrees would give 4 or 5, so those mean something. Its 71
# parallel modules are no more than chance gives. In *E. coli* it is the other way round: the series
# modules are what its degrees imply, and the parallel ones are in excess. The smallest p-value that
# 199 rewirings can give is 0.005.
#
# ## Modules or groups?
#
# A module is exact, and no experiment finds every edge. Drop 5% of the yeast edges at random, ten
# times over, and see which modules are still there. Six members with ten neighbours have 60 edges
# to the outside, which all survive with the chance 0.95⁶⁰ = 5%.


# %% tags=["nbval-ignore-output"]
def members(tree):
    return {number: frozenset(tree.node(number).vertices) for number in tree.table().index}


def thinned(graph, seed):
    edges = list(graph.edges)
    kept = np.random.default_rng(seed).permutation(len(edges))[len(edges) // 20 :]
    return nx.compose(nx.create_empty_copy(graph), nx.Graph([edges[i] for i in kept]))


if datasets.available("collins", "proteins"):
    before = pd.Series(members(yeast_tree))
    after = [set(members(padic.decompose(thinned(yeast, seed))).values()) for seed in range(10)]
    ranges = ["0", "1 to 10", "11 to 30", "over 30"]
    outside = pd.cut(table["size"] * table["neighbours"], [-1, 0, 10, 30, np.inf], labels=ranges)
    runs = pd.DataFrame([100 * before.isin(left).groupby(outside).mean() for left in after])
    survival = {"modules": outside.value_counts(), "% left": runs.mean(), "stderr": runs.sem()}
    print(pd.DataFrame(survival).loc[ranges].rename_axis("edges to the outside").round(1))

# %% [markdown]
# A module that is a whole component has no such edge, and mostly survives. Of those with the most
# evidence behind them, very few do. So in a dense and noisy network, expect no modules at all.
# College football teams play in twelve conferences, which `padic.find_groups` should find anyway.

# %% tags=["nbval-ignore-output"]
if datasets.available("football"):
    season = datasets.network("football")
    for name, graph in ("all games", season), ("95% of them", thinned(season, 1)):
        agreement = padic.find_groups(graph, seed=1).compare("gt").max(axis=None)
        count = len(padic.decompose(graph).table())
        print(f"{name}: {count} modules; groups agree with the conferences at {agreement:.2f}")

# %% [markdown]
# The agreement is the adjusted mutual information, which is 1 for the same groups.
#
# | Use | To ask | The answer is |
# |---|---|---|
# | `decompose` | Who has *exactly* the same links? | exact, and as reliable as each edge |
# | `find_groups` | Who links *mostly* to each other? | an estimate, which noise hardly moves |
#
# ## What chance alone gives
#
# An Erdős-Rényi (ER) graph joins each pair with probability p. For small p it is in pieces, so its
# root is parallel. For large p, two vertices are twins only if all 48 others treat them alike,
# which at p = 0.5 has the chance 2⁻⁴⁸: expect one bare prime. A Barabási-Albert (BA) graph with one
# edge per step is a tree with hubs, and the leaves on one hub are twins.
#
# The paper grows its BA graphs with igraph's "bag" method, in which a new vertex picks an old one
# with a chance proportional to degree + 1. networkx uses the degree itself. We run both. The ER
# probabilities of the paper's table are not in our excerpt, so these are our own.


# %%
families = {
    f"ER, p = {p}": lambda seed, p=p: nx.fast_gnp_random_graph(50, p, seed)
    for p in (0.01, 0.02, 0.05, 0.1, 0.5)
}
families["BA, degree + 1"] = lambda seed: datasets.bag_graph(50, seed)
families["BA, degree"] = lambda seed: nx.barabasi_albert_graph(50, 1, seed)


def mean_and_error(found):
    """The mean statistics of some trees, each with its standard error."""
    rows = [{"parallel root, %": 100 * (t.root.kind == "parallel")} | t.statistics() for t in found]
    table = pd.DataFrame(rows)
    return table.mean().map("{:.1f}".format) + " ± " + table.sem().map("{:.2f}".format)


samples = {name: [padic.decompose(draw(s)) for s in range(1000)] for name, draw in families.items()}
shown = [
    "parallel root, %",
    "root children",
    "series nodes",
    "parallel nodes",
    "largest prime",
    "depth",
]
pd.DataFrame({name: mean_and_error(found)[shown] for name, found in samples.items()}).T

# %%
fig, axes = figure(3, 2, width=10, height=2.2)
for ax, name in zip(axes.flat, list(samples)[:6], strict=True):
    trees.tree(ax, samples[name][0], tips=20)
    ax.set_title(name)
trees.legend(fig, folded=True)
plt.show()

# %% [markdown]
# Each row of the table is the mean of 1,000 graphs, with its standard error, and each picture is
# the first of them. As p grows, the giant component appears as one prime node and swallows the
# rest. The paper's 37 children for a BA root come back with degree + 1 (it used 50 graphs, so its
# own error is about 0.5), but not with networkx's rule, whose larger hubs collect more twins.
#
# Slide p up from 0 and watch the prime appear near p = 1/50. Then go on past 0.9. Swapping edges
# and non-edges keeps every module and swaps series with parallel, so the story runs backwards.


# %% tags=["nbval-ignore-output"]
def draw(p):
    tree = padic.decompose(nx.gnp_random_graph(50, p, seed=1))
    fig, axes = figure(2, width_ratios=[2, 1])
    trees.tree(axes[0], tree, tips=30)
    trees.matrix(axes[1], tree)
    trees.legend(fig, folded=True)
    return fig


Explorer(draw, p=slider("Edge probability p", 0.03, 0.0, 1.0, 0.005))

# %% [markdown]
# ## Joining the two papers
#
# In [notebook 06](06-protein-complexes.ipynb) a p-adic random graph (PARG), `11.148_521` at
# $np = 1.2$, matched the three largest components of the yeast protein complexes. Is its hierarchy
# the one that is in the graph? In the real network two proteins are joined if they share a complex,
# so the proteins that belong to just the same complexes are joined twins: expect many series nodes.
# The PARG has fewer edges than vertices, so expect its components to be nearly trees.

# %%
parg = padic.PARG("11.148_521", p=1.2 / 1628)
pargs = [padic.decompose(parg.graph(seed=seed)) for seed in range(100)]
rows = ["edges", "root children", "prime nodes", "series nodes", "series mean children"]
rows += ["parallel nodes", "largest prime", "depth"]
mean_and_error(pargs)[rows].to_frame("100 PARGs")

# %% tags=["nbval-ignore-output"]
if datasets.available("proteins"):
    proteins = padic.decompose(datasets.network("proteins"))
    print(", ".join(f"{key} {round(proteins.statistics()[key], 1):,}" for key in rows))
    fig, axes = figure(2, 2, width=10, height=3.6, width_ratios=[3, 2])
    for row, one, title in zip(
        axes, (proteins, pargs[0]), ("Protein complexes", "A fitted PARG"), strict=True
    ):
        largest = max(one.root.children, key=lambda node: node.size)
        trees.tree(row[0], one)
        trees.outer(row[1], largest)
        row[0].set_title(title)
        row[1].set_title(f"Outer graph of the largest component ({largest.size})", size=10)
    trees.legend(fig, folded=True)
    plt.show()

# %% [markdown]
# Both roots are parallel, and their largest children are of like size: that is what was fitted.
# Below that they have little in common. The real network has 366 series nodes, which are complexes
# and their shared cores, and its largest component of 108 proteins shrinks to a prime of 30. The
# PARG has under a tenth of the edges. Its series nodes are single edges and small stars, and its
# large components hardly shrink at all.
#
# The reason is that the two hierarchies are of different things. The vertices in a PARG's block
# have the same *chances* of an edge; those in a module have the same *edges*. Independent coin
# tosses almost never give a large block identical neighbours.
#
# ## The answer
#
# Every graph has exactly one tree of strong modules (Gallai's theorem), and `padic.decompose`
# finds it. In the networks seen here it is shallow: mostly one large prime with small sets of twins
# below, as Ludeña, Mendez & Bolivar report, and as sparse random graphs also give. The protein
# complexes, being built from cliques, are the exception, and a PARG that matches their component
# sizes does not match their tree. Set each count against rewired graphs before you read a meaning
# into it. And as one wrong edge can break a module, a bare prime does not show that a network has
# no looser hierarchy: for that, use `padic.find_groups`.
#
# ## Things to try
#
# Each has a [worked solution](solutions/14-modular-decomposition.py), which you can paste into a
# new cell.
#
# 1. Add the edge (15, 1) to a copy of `club`. Predict the new `table()`, then check.
# 2. Decompose `nx.complement(tiny)`. Which nodes change their kind?
# 3. Take `graph = nx.les_miserables_graph()`, or your own from `padic.read_network`, and list its
#    modules with `padic.decompose(graph).table()`. Which kind does `count_modules(graph, seed=1)`
#    find more often than the degrees explain?
