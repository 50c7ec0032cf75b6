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
# [Notebook 10](10-is-there-a-hierarchy.ipynb) can say that a network is more than chance. Hua &
# Hovestadt (2021) leave open the next step: to find the hierarchy, and map it onto the world. Here
# we find nested groups from the links and their weights, in a school that does not tell us its
# classes.

# %%
import itertools
import math

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import xlogy
from scipy.stats import sem

from padic import PARG, assess, datasets, find_groups, fit_groups, plots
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
# That counts edges as Poisson, which gives each pair of a clique a chance of only $1/e$. But a pair
# has at most one edge. If it has one with the chance $p$, knowing so gains $(1 - p) \ln(1 - p) + p$
# on average, or that over $p$ for each edge. For $p$ we take the chance of a typical linked pair,
# damped where hubs put it far above the share of pairs that are linked.
#
# Take two cliques of eight, joined by one edge. Without groups, all 57 edges have a rate near 1.
# Split into the cliques, 56 of them have a rate near 2, which gains a bit each. Their $p$ rises
# from a half to 1, which gains another. To say who is where takes about a bit a vertex, and some
# more for the sizes. So we expect about 85 bits. A split that cuts both cliques in half should only
# pay.


# %%
def bits(graph, groups):
    total = 2 * len(graph.edges)

    def score(pairs, members):
        edges = sum(graph.has_edge(u, v) for u, v in pairs)
        means = np.array([graph.degree[u] * graph.degree[v] / total for u, v in pairs])
        share = sum(graph.degree[v] for v in members) / total
        likelihood = math.factorial(edges) * share / (means.sum() + share) ** (edges + 1) / 2
        p = np.average(means * edges / means.sum(), weights=means)
        p = min(1, p / (1 + (p - edges / len(pairs)) ** 2 / 2))
        return math.log2(likelihood) + edges / p * (xlogy(1 - p, 1 - p) + p) / math.log(2)

    every = set(itertools.combinations(graph, 2))
    inside = [set(itertools.combinations(group, 2)) for group in groups]
    split = score(every.difference(*inside), graph) + sum(map(score, inside, groups, strict=True))
    n, k = len(graph), len(groups)
    ways = math.factorial(n) / math.prod(math.factorial(len(group)) for group in groups)
    cost = math.log2(ways / math.factorial(k) * math.comb(n - 1, k - 1) * k * (k - 1))
    return split - cost - score(every, graph)


cliques = nx.barbell_graph(8, 0)
print(f"the two cliques: {bits(cliques, [range(8), range(8, 16)]):.1f} bits")
print(f"odd and even:    {bits(cliques, [range(0, 16, 2), range(1, 16, 2)]):.1f} bits")
print(f"find_groups:     {find_groups(cliques, seed=1).bits:.1f} bits")

# %% [markdown]
# `find_groups` has the same score, for trees of any depth: each pair takes the rate of the smallest
# group that holds both. Louvain's method proposes groups. Average linkage builds a tree over them,
# and each node that does not pay is dissolved. Vertices move to the groups that suit them. Then
# each group is split again, until the score stops rising. Groups are reported if they save more
# than 7 bits, and if a second score, with each edge's own $p$, does not lose as many.
#
# The score must put every vertex somewhere, but the report need not. A group is connected, has
# three members or more, and links more than its degrees predict. What tight groups merely leave
# over is no group, and its vertices are counted as fitting none.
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
# ## A real school, and what weights add
#
# For one day, 236 pupils and teachers of a primary school wore sensors that recorded who faced whom
# (SocioPatterns, Stehlé et al. 2011). It has five grades of two classes. Each link weighs its
# seconds of contact, and a few links hold most of those. So `find_groups` uses only their order: a
# link counts as its rank, from 0 to 1, raised to the power 1/4, 1 or 4. The power with the most
# bits wins, if it saves 7 more than counting all links alike. The colours are added afterwards.

# %% tags=["nbval-ignore-output"]
if datasets.available("school"):
    school = datasets.network("school")
    groups = find_groups(school, seed=1)
    fig, (left, right) = plots.figure(2, width=11, height=4.4)
    plots.treemap(left, groups, "gt")
    plots.matrix(right, groups)
    plt.show()
    classes = pd.Series({v: name for v, name in school.nodes(data="gt") if name != "Teachers"})
    known = pd.DataFrame({"grade": classes.str[0], "class": classes})
    display(groups, groups.compare(known).round(2), groups.table().drop(columns="members").round(1))

# %% [markdown]
# The ten finest groups are the ten classes, each with a teacher. Their numbers stand in the
# circles, beside the matrix and in the table; the dark ones on the rims are those of level 1. Only
# two of the five grades come back, the third and the fifth. The four youngest classes mix as one,
# and the fourth grade's two stay apart. A `rate` of 5 means five times the links that degrees would
# give.
#
# Do weights always help? Here are four records of contact, with the agreement between the best
# level and the known classes, departments or roles. Each is a mean over ten seeds, with its error.


# %% tags=["nbval-ignore-output"]
def agreement(graph, weight):
    known = {"gt": {v: name for v, name in graph.nodes(data="gt") if name != "Teachers"}}
    runs = (find_groups(graph, weight=weight, seed=seed).compare(known) for seed in range(10))
    scores = [np.max(run.to_numpy(), initial=0) for run in runs]
    return f"{np.mean(scores):.3f} ± {sem(scores):.3f}"


names = list(filter(datasets.available, ["school", "high-school", "workplace", "hospital"]))
networks = {name: datasets.network(name) for name in names}
rows = [[agreement(graph, None), agreement(graph, "weight")] for graph in networks.values()]
pd.DataFrame(rows, names, ["links alone", "with weights"])

# %% [markdown]
# Classes show in the links alone. In the workplace and the hospital (Génois & Barrat 2018; Vanhems
# et al. 2013) nearly everyone meets many others briefly, and the groups lie in how long. By its
# links the ward could be chance. By their weights, the doctors are a group:

# %% tags=["nbval-ignore-output"]
if "hospital" in networks:
    for weight in (None, "weight"):
        print(f"weight={weight!r}:", assess(networks["hospital"], weight=weight, seed=1).finding)
    ward = find_groups(networks["hospital"], seed=1).to_frame()
    display(pd.crosstab(ward["level 1"], ward["gt"]))

# %% [markdown]
# `to_frame()` has a row for each person, with their attributes, and `padic.export` writes it as
# CSV, as GraphML for Cytoscape or Gephi, or as a Newick tree.
#
# ## How sure is a place?
#
# That table has a `confidence` too. All vertices wander among the groups, each as the links make
# likely, and the confidence is the share of the time that one spends in its own. If it means what
# it says, then of those with 0.7, seven in ten are right. We check that on ten sparse PARGs of five
# towns, where a group counts as the town that most of it is from.

# %%
frames = []
for seed in range(10):
    graph = PARG("5.150_151", p=4 / 749, ratio=25).graph(seed)
    frame = find_groups(graph, seed=1).to_frame().dropna()
    town = frame.index.to_series() % 151
    right = town == town.groupby(frame["level 1"]).transform(lambda towns: towns.mode()[0])
    frames.append(frame.assign(right=right, links=[min(graph.degree[v], 4) for v in frame.index]))
by_links = pd.concat(frames).groupby("links")
by_links.agg(
    confidence=("confidence", "mean"), right=("right", "mean"), error=("right", "sem")
).round(3)

# %% [markdown]
# The confidence follows the share that is right, from one link to four or more.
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
    display(fit_groups(school, known, weight=None, seed=1))

# %% [markdown]
# The found levels bend away from the line. Both real levels matter, but the chance rises 2.5 times
# and then 3.0 times. That is near to one ratio, though with 25,000 pairs not near enough. It is far
# from the paper's model, where classes of 25 need a prime, and so a ratio, of 29. The *preference*
# allows for some pupils being more active than others, and here changes little.
#
# But the answer turns on the middle level. Ten classes can be paired in 945 ways, so we try all.


# %% tags=["nbval-ignore-output"]
def pairings(names):
    if not names:
        yield []
    for other in names[1:]:
        for rest in pairings([name for name in names[1:] if name != other]):
            yield [(names[0], other), *rest]


if datasets.available("school"):
    members = classes.groupby(classes).groups
    between = {
        (one, other): nx.cut_size(school, members[one], members[other])
        for one, other in itertools.combinations(members, 2)
    }
    best = sorted(pairings(list(members)), key=lambda pairs: -sum(map(between.get, pairs)))
    for pairs in best[:3]:
        print(f"{sum(map(between.get, pairs))} links:", *map("+".join, pairs))
    paired = classes.map({name: "+".join(pair) for pair in best[0] for name in pair})
    print(fit_groups(school, {"pair": paired, "class": classes}, weight=None, seed=1).ratio)

# %% [markdown]
# The real grades come second. Pairing 1A with 2A, and 1B with 2B, holds more links, and then one
# ratio does serve. We picked that pairing for its links, so this is no test of it.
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
# Nearly every circle has the one colour of a conference. The usual tool, modularity, finds those
# too. But it finds groups in anything, where 0.3 is often read as clear structure. Here is a purely
# random graph:

# %%
noise = nx.gnm_random_graph(1000, 2000, seed=1)
communities = [c for c in nx.community.louvain_communities(noise, seed=1) if len(c) > 1]
modularity = nx.community.modularity(noise, [*communities, *({v} for v in nx.isolates(noise))])
print(f"modularity: {modularity:.2f}, with {len(communities)} groups")
find_groups(noise, seed=1)

# %% [markdown]
# ## The answer
#
# Contacts and their weights give back all of a school's classes and two of its five grades, and
# give nothing where there is nothing. The school is a hierarchy with p-adic labels, but its real
# grades do not quite have one ratio.
#
# In a true code, chance saves $x$ bits at most once in $2^x$, however hard one searches. Ours is
# only close to a code, so that bound is observed and not proved: the benchmark `groups` counts it
# on graphs with hubs, two sides, trees and ER, with weights and without. Groups describe a network,
# and prove no cause. Geometry and cliques make them too. `groups.graph()` draws a look-alike, to
# see what else they account for.
#
# ## Things to try
#
# Each has a [worked solution](solutions/11-find-the-groups.py), which you can paste into a new
# cell.
#
# 1. At mean degree 12, lower the ratio until the groups vanish. What do the last ones look like?
# 2. Let `found` be the groups of `plane = nx.random_geometric_graph(300, 0.12, seed=1)`. See where
#    they lie: `nx.draw(plane, plane.nodes(data="pos"), node_color=found.levels[-1], cmap="tab20")`.
# 3. Compare `nx.average_clustering` of the school and of `groups.graph(seed=1)`.
