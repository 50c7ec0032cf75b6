# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Who belongs together, and is that hierarchy p-adic?
#
# [Notebook 08](08-is-there-a-hierarchy.ipynb) can say that a network is more than chance. Hua &
# Hovestadt (2021) leave open the next step: to find the hierarchy, and map it onto the world. Here
# we find nested groups from the links alone, in a school that does not tell us its classes.

# %%
import math

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.stats import sem

from padic import PARG, datasets, find_groups, fit_groups, plots
from padic.widgets import Explorer, slider

# %% [markdown]
# ## A score, by hand
#
# Groups are worth having if they make the graph shorter to describe. We pay for saying who is in
# which group, and gain where the groups make the edges less surprising.
#
# With $m$ edges, chance joins two vertices of degrees $k$ and $k'$ at the rate $k k' / 2m$. Each
# group multiplies that by its own rate $\lambda$, and so do the pairs between groups. Suppose some
# pairs expect $W$ edges at $\lambda = 1$ and have $e$, among vertices with a share $b$ of all
# degrees. Averaged over an exponential prior for $\lambda$, with mean $1/b$, their edges have the
# likelihood $e!\, b / (W + b)^{e + 1}$. One more bit says whether a group splits.
#
# Take two cliques of eight, joined by one edge. Without groups, all 57 edges have a rate near 1.
# Split into the cliques, 56 of them have a rate near 2, and gain about a bit each. To say who is
# where takes about a bit a vertex, and some more for the sizes. So we expect about 30 bits. A split
# that cuts both cliques in half should gain nothing, and only pay.


# %%
def bits(graph, groups):
    total = 2 * len(graph.edges)

    def score(parts, edges):
        degrees = np.array([sum(degree for _, degree in graph.degree(part)) for part in parts])
        expected, share = (
            (degrees.sum() ** 2 - degrees @ degrees) / (2 * total),
            sum(degrees) / total,
        )
        return math.log2(math.factorial(edges) * share / (expected + share) ** (edges + 1) / 2)

    inside = [len(graph.subgraph(group).edges) for group in groups]
    split = score(groups, len(graph.edges) - sum(inside))
    split += sum(score([[v] for v in group], e) for group, e in zip(groups, inside, strict=True))
    n, k = len(graph), len(groups)
    ways = math.factorial(n) / math.prod(math.factorial(len(group)) for group in groups)
    cost = math.log2(ways / math.factorial(k) * math.comb(n - 1, k - 1) * k * (k - 1))
    return split - cost - score([[v] for v in graph], len(graph.edges))


cliques = nx.barbell_graph(8, 0)
print(f"the two cliques: {bits(cliques, [range(8), range(8, 16)]):.1f} bits")
print(f"odd and even:    {bits(cliques, [range(0, 16, 2), range(1, 16, 2)]):.1f} bits")
print(f"find_groups:     {find_groups(cliques, seed=1).bits:.1f} bits")

# %% [markdown]
# `find_groups` has the same score, for trees of any depth: each pair takes the rate of the smallest
# group that holds both. It searches in four steps. Louvain's method proposes groups, at several
# resolutions. Average linkage builds a tree over them, and each node that does not pay is
# dissolved. Vertices move to the groups that suit them. Then each group is split again, until the
# score stops rising. Groups are reported if they save more than 7 bits.
#
# ## A hierarchy that we planted
#
# This *simulated* PARG has three towns, each of four streets of 20 people. The chance of a link
# rises by the same `ratio` from each level to the next. In the paper that ratio is the prime. Here
# the prime, 23, only numbers the branches. The colours are the true streets.


# %%
def planted(ratio, degree, seed=1):
    graph = PARG("3.4.20_23", p=degree / 239, ratio=ratio).graph(seed)
    for v in graph:
        graph.add_node(v, town=v % 23, street=f"{'ABC'[v % 23]}{v // 23 % 23 + 1}")
    return graph


def draw(ratio, degree):
    found = find_groups(planted(ratio, degree), seed=1)
    fig, (left, right) = plots.figure(2, height=3.8)
    plots.treemap(left, found, "street")
    plots.matrix(right, found)
    counts = " and ".join(str(len(set(level.values()))) for level in found.partitions) or "no"
    fig.suptitle(f"Ratio {ratio}, mean degree {degree}: {counts} groups, {found.bits:,.0f} bits")
    return fig


draw(ratio=10, degree=10)
plt.show()
find_groups(planted(10, 10), seed=1)

# %% [markdown]
# Both levels come back, and so does the ratio. Where does that end? We measure the agreement with
# the truth as *adjusted mutual information*: 1 for the same groups, and 0 for unrelated ones. Bands
# span two standard errors each way, over eight graphs.

# %%
ratios = np.array([1.5, 2, 3, 4, 6, 9, 14, 20])
fig, axes = plots.figure(2, sharey=True)
for ax, degree in zip(axes, (4, 12), strict=True):
    found = [[find_groups(planted(r, degree, seed), seed=1) for seed in range(8)] for r in ratios]
    for level, color in (("town", plots.COLORS["ER"]), ("street", plots.COLORS["PARG"])):
        scores = [[np.max(x.compare(level).to_numpy(), initial=0) for x in row] for row in found]
        plots.band(ax, ratios, np.mean(scores, axis=1), sem(scores, axis=1), color, label=level)
    ax.set(xscale="log", xlabel="ratio", title=f"mean degree {degree}", ylim=(-0.02, 1.02))
    ax.set_xticks(ratios, [f"{ratio:g}" for ratio in ratios])
    ax.set_xticks([], minor=True)
axes[0].set_ylabel("agreement with the truth")
axes[0].legend(frameon=False)
plt.show()

# %% [markdown]
# Faint groups are not guessed at: below some ratio, none are reported. The towns appear first. The
# streets get some credit from them, and are found only at a larger ratio or with more links. Here
# is such a case to vary. People with no link are in no group, and are not drawn. Within a circle
# the dots are sorted by colour, so its rings are no finding.

# %%
Explorer(draw, ratio=slider("Ratio", 6, 1, 20), degree=slider("Mean degree", 4, 2, 20))

# %% [markdown]
# ## A real school
#
# For one day, 236 pupils and teachers of a primary school wore sensors that recorded who faced whom
# (SocioPatterns, Stehlé et al. 2011). It has five grades of two classes. `find_groups` sees only
# the contacts; the colours are added afterwards.

# %% tags=["nbval-ignore-output"]
if datasets.available("school"):
    school = datasets.network("school")
    groups = find_groups(school, seed=1)
    fig, (left, right) = plots.figure(2, width=10, height=4.4)
    plots.treemap(left, groups, "gt")
    plots.matrix(right, groups)
    plt.show()
    classes = pd.Series({v: name for v, name in school.nodes(data="gt") if name != "Teachers"})
    known = pd.DataFrame({"grade": classes.str[0], "class": classes})
    display(groups, groups.compare(known).round(2), groups.table().drop(columns="members").round(1))

# %% [markdown]
# The finest groups are classes, or both classes of a grade, and the teachers land among pupils. The
# match is close but not whole. The two classes of the third grade, and of the fifth, mix so freely
# that they come out as one, and a class may split. In the table, a `rate` of 5 means five times the
# links that the degrees alone would give. `groups.to_frame()` has a row for each person, with how
# sure their place is, and `padic.export` writes it as CSV, as GraphML for Cytoscape or Gephi, or as
# a Newick tree.
#
# ## Is it p-adic?
#
# Any tree has p-adic labels: give each branch a digit, in a prime with digits enough. Those are
# `groups.labels`. The claim with content is that one ratio serves all levels, so that the chance of
# a link is a power of the p-adic distance: a straight line below. We ask it of the groups that we
# found, and with `fit_groups` of the real grades and classes.

# %% tags=["nbval-ignore-output"]
if datasets.available("school"):
    plots.link_rates(plots.figure(width=6)[1], groups)
    plt.show()
    display(fit_groups(school, known, seed=1))

# %% [markdown]
# Both levels are real: no other pairing of the classes does as well as the grades. But the chance
# rises 2.5 times and then 3.0 times. That is near to one ratio, though with 25,000 pairs not near
# enough. It is far from the paper's model, where classes of 25 need a prime, and so a ratio, of 29.
#
# ## Football, and nothing at all
#
# American college teams play most games within twelve conferences (Girvan & Newman 2002).

# %% tags=["nbval-ignore-output"]
if datasets.available("football"):
    football = find_groups(datasets.network("football"), seed=1)
    plots.treemap(plots.figure(width=6, height=4.4)[1], football, "gt")
    plt.show()
    display(football.compare("gt").round(2))

# %% [markdown]
# The usual tool, modularity, finds those too. But it finds groups in anything, where 0.3 is often
# read as clear structure. Here is a purely random graph:

# %%
noise = nx.gnm_random_graph(1000, 2000, seed=1)
communities = [c for c in nx.community.louvain_communities(noise, seed=1) if len(c) > 1]
modularity = nx.community.modularity(noise, [*communities, *({v} for v in nx.isolates(noise))])
print(f"modularity: {modularity:.2f}, with {len(communities)} groups")
find_groups(noise, seed=1)

# %% [markdown]
# ## The answer
#
# The links alone give back most of a school's grades and classes, and give nothing where there is
# nothing. The school is a hierarchy with p-adic labels, but not quite with one ratio.
#
# In a true code, chance saves $x$ bits at most once in $2^x$, however hard one searches. Ours is
# only close to a code, so that bound is observed and not proved: the benchmark `groups` counts it
# on graphs with hubs, regular graphs, trees and ER. Groups describe a network, and prove no cause.
# Geometry and cliques make them too. `groups.graph()` draws a look-alike, to see what else they
# account for.
#
# ## Things to try
#
# 1. At mean degree 12, lower the ratio until the groups vanish. What do the last ones look like?
# 2. Run `find_groups(nx.random_geometric_graph(300, 0.12, seed=1), seed=1)`. What are its groups?
# 3. Compare `nx.average_clustering` of the school and of `groups.graph(seed=1)`.
