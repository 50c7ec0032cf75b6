# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which samples form a genetic cluster?
#
# A laboratory sequences the bacteria of its patients, and counts the single letters (SNPs) in which
# each two genomes differ. Samples that are close may belong to one outbreak. So it joins those
# within a *cut*, and names each sample by its clusters at several falling cuts. That name is a
# p-adic number. We build such names, keep them as new samples arrive, and ask what the clusters do
# and do not show.

# %%
import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

from padic import assess, datasets, find_clusters, fit_chains, norm, plots, read_network
from padic.widgets import Explorer, slider

# %% [markdown]
# ## Six samples by hand
#
# These distances are invented.

# %%
snps = pd.DataFrame(
    [
        [0, 0, 4, 8, 17, 19],
        [0, 0, 4, 8, 17, 19],
        [4, 4, 0, 4, 13, 15],
        [8, 8, 4, 0, 9, 11],
        [17, 17, 13, 9, 0, 2],
        [19, 19, 15, 11, 2, 0],
    ],
    list("ABCDEF"),
    list("ABCDEF"),
)
snps

# %% [markdown]
# At a cut of 5, A, B, C and D form one cluster, and E and F another. A and D are 8 apart, but C is
# within 5 of both. This is *single linkage*: a chain of close pairs is enough.
#
# Now ask for the least cut at which two samples share a cluster. It is the longest step on the best
# route between them, and we find it by letting each sample in turn serve as a stop on the way.

# %%
joined = snps.to_numpy()
for stop in range(6):
    joined = np.minimum(joined, np.maximum.outer(joined[:, stop], joined[stop]))
pd.DataFrame(joined, snps.index, snps.columns)


# %% [markdown]
# These are distances too, and of a special kind. In every triangle the two longest sides are equal:
# they are an *ultrametric*, as the p-adic distance is ([notebook 02](02-p-adic-metrics.ipynb)).
# That is why the clusters of different cuts nest.


# %%
def is_ultrametric(d):
    return all(d[a, c] <= max(d[a, b], d[b, c]) for a, b, c in itertools.permutations(range(6), 3))


print("the SNPs:", is_ultrametric(snps.to_numpy()), "  the cuts that join:", is_ultrametric(joined))

# %% [markdown]
# ## An address is a p-adic number
#
# `find_clusters` numbers the clusters at each cut. A sample's numbers, from the coarsest cut to the
# finest, are its *address*. SnapperDB, HierCC and ReporTree name bacteria in this way.

# %%
clusters = find_clusters(read_network(snps, max_distance=12), cuts=[12, 5, 0])
clusters.to_frame()

# %% [markdown]
# Read an address as digits in base 7, the coarsest cut lowest: 1.1.2 is $1 + 1 \cdot 7 + 2 \cdot
# 49$. Two samples share $k$ clusters exactly if $7^k$ divides their difference, so the more they
# share, the smaller their 7-adic distance.

# %%
number = {
    sample: sum(int(digit) * 7**place for place, digit in enumerate(address.split(".")))
    for sample, address in clusters.addresses.items()
}
for other in "BCE":
    print(f"A to {other}: {norm(number['A'] - number[other], 7)}")

# %% [markdown]
# The column `label` does the same with the smallest prime that serves. It numbers each cluster
# within the one around it, and has a last digit for the sample itself.
#
# A week later G arrives, 5 SNPs from D and 4 from E, and H, which is identical to C. Given last
# week's table, the clusters keep their numbers, and those that merge take that of the larger.

# %%
later = read_network(snps, max_distance=12)
later.add_weighted_edges_from([("G", "D", 5), ("G", "E", 4), ("H", "C", 0)], weight="distance")
find_clusters(later, cuts=[12, 5, 0], previous=clusters.to_frame())

# %% [markdown]
# One sample has joined two clusters. In practice, keep the table with `padic.export(clusters,
# "week-1.csv")`, and pass that file as `previous`.
#
# ## Tuberculosis in British Columbia
#
# These are 52 real samples, as used by Stimson et al. (2019). Cuts of 12 and of 5 SNPs are both in
# common use for tuberculosis.

# %% tags=["nbval-ignore-output"]
if has_data := datasets.available("tuberculosis"):
    tuberculosis = datasets.network("tuberculosis")
    nested = find_clusters(tuberculosis, cuts=[12, 5, 2, 0])
    print(nested)
    plots.draw(nested)
    plt.show()


# %% [markdown]
# On the left, each circle is a cluster and each dot a sample; the lines are the links that hold
# them together. On the right, the largest cluster grows in jumps as the cut widens, from 13
# identical samples to 50 of the 52 at a cut of 12.
#
# Single linkage has a price. Move the cut, and compare it with the widest distance inside the
# largest cluster.


# %% tags=["nbval-ignore-output"]
def within_the_largest(cut):
    [clusters] = find_clusters(tuberculosis, cut).partitions
    members = [sample for sample, number in clusters.items() if number == 1]
    return [x for *_, x in tuberculosis.subgraph(members).edges(data="distance")]


def draw(cut):
    fig, (left, right) = plots.figure(2)
    plots.treemap(left, find_clusters(tuberculosis, cut))
    distances = within_the_largest(cut)
    right.hist(distances, np.arange(-0.5, 27), color=plots.COLORS["ER"])
    right.axvline(cut + 0.5, color=plots.COLORS["PARG"])
    right.set(xlabel="SNPs between two members of cluster 1", ylabel="pairs")
    right.set_title(f"The cut is {cut}, and the widest distance {max(distances)}")
    return fig


Explorer(draw, cut=slider("Cut, in SNPs", 5, 0, 15)) if has_data else None


# %% [markdown]
# Every pair to the right of the line shares a cluster without being close.
#
# ## Cliques are no evidence
#
# If A is close to B and to C, then B is fairly close to C. So samples within a cut form triangles
# whatever the epidemic did. Here is a *simulated* one with no groups at all: ordinary chains of
# transmission ([notebook 09](09-transmission-chains.ipynb)), with one mutation at each infection on
# average.


# %%
def outbreak(seed, cut=5, mutations=1):
    rng, graph = np.random.default_rng(seed), nx.Graph()
    while len(graph) < 100:
        genomes = [frozenset()]  # Each chain comes from far away, and lists its own mutations.
        for genome in genomes:
            for _ in range(rng.negative_binomial(0.5, 0.5 / (0.5 + 0.7))):
                genomes.append(genome | set(rng.random(rng.poisson(mutations))))
        cases = dict(enumerate(genomes, len(graph)))
        graph.add_nodes_from(cases)
        pairs = itertools.combinations(cases, 2)
        graph.add_edges_from((a, b) for a, b in pairs if len(cases[a] ^ cases[b]) <= cut)
    return graph


close = outbreak(seed=1)
for kind in ("contacts", "distances"):
    close.graph["edge_kind"] = kind
    print(f"As {kind}: {assess(close, seed=1).finding}")

# %% [markdown]
# Taken for contacts, the links show groups that are not there. `read_network` therefore marks them
# as distances, and `assess` then judges the clusters by their sizes alone. The benchmark
# `calibration` holds its false alarms under 5%, across rates of mutation, cuts and shares sampled.
#
# ## R from identical genomes
#
# The sizes still say how fast a disease spreads. Suppose that a transmission brings no mutation
# with chance $q$. Then clusters of identical genomes are chains in which a case has $qR$ offspring
# on average (Tran-Kiem & Bedford 2024). For SARS-CoV-2 before Omicron they give $q = 0.6375$, and
# these clusters from New Zealand in 2020, of whose cases a known share was sequenced.

# %%
periods = {
    "April to May": ("new-zealand-april", 0.252, "0.82 (0.65 to 1.01)"),
    "June to December": ("new-zealand-june", 0.508, "0.87 (0.75 to 1.01)"),
}
rows = {}
for period, (name, sequenced, published) in periods.items():
    sizes = datasets.observation(name)
    ours, plain = fit_chains(sizes, observed=sequenced, linked=0.6375), fit_chains(sizes)
    rows[period] = {"published R": published, "ours": str(ours.R), "sizes alone": str(plain.R)}
pd.DataFrame(rows).T

# %% [markdown]
# Our values are within 0.01 of theirs. They fit one k to four periods, and we one to each, so the
# intervals differ a little. Taken as whole chains, the same clusters would give only about half
# that R or less.
#
# ## The answer
#
# A genetic cluster is whatever a chain of close pairs holds together at your cut. Several cuts give
# each sample an address, which is a p-adic number and lasts from week to week. That nesting is a
# theorem about single linkage: it holds for any distances, and is no finding about the epidemic.
# The sizes are the evidence, and they give R if you know what share of transmissions stays within
# the cut. For your own matrix, `find_clusters("snps.tsv", cuts=[12, 5, 0])` is enough, or the form
# in [notebook 01](01-your-own-network.ipynb).
#
# ## Things to try
#
# Each has a [worked solution](solutions/12-genetic-clusters.py), which you can paste into a new
# cell.
#
# 1. Leave D out of the six samples, with `snps.drop(index="D", columns="D")`. What happens at the
#    cut of 12?
# 2. Find the least cut at which all 52 samples of tuberculosis form one cluster. `nested.joins` has
#    every cut at which something changes.
# 3. Fit R to the clusters of `outbreak(seed, cut=0)` for 20 seeds, with `linked=np.exp(-1)` and
#    without. The truth is 0.7. Why is that the right share?
