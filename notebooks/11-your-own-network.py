# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does your own network hide a hierarchy?
#
# You have a line list in Excel, an export from STRING, or only a few cluster sizes from a report.
# Could chance alone have made those clusters, and if not, which groups explain them? This notebook
# takes a file to a verdict, a tree and results that you can keep. It runs as it stands on a
# **simulated** example. To start on your own data, run all cells and go to *Your turn*.
#
# > **Private data belong in a local run.** On a public Binder, a file that you upload leaves your
# > machine for someone else's server. When JupyterLab runs on your own computer, it goes nowhere.

# %%
import io
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import padic
from padic import plots
from padic.plots import trees
from padic.widgets.upload import Workbench

# %% [markdown]
# ## First, was the file read right?
#
# Every answer below rests on the sizes of the *clusters*, the connected components of the graph.
# One misread cell can change them. Here is an invented *line list*: a row for each case, with the
# case that infected it, where that is known.
#
# Count by hand. Case 01 infected 02 and 03, case 04 infected 05, and 06 stands alone. We expect
# clusters of 3, 2 and 1.

# %%
line_list = """id,infector
01,unknown
02,01
03,01
04,unknown
05,04
06,unknown
"""
cases = padic.read_network(io.StringIO(line_list))  # For a file, give its path.
print(cases.graph["report"])
print("Cluster sizes:", padic.Observation.from_graph(cases).sizes)

# %% [markdown]
# The count agrees. Now take each row as an edge, which is what a general-purpose reader does.

# %%
naive = nx.from_pandas_edgelist(pd.read_csv(io.StringIO(line_list), dtype=str), "id", "infector")
print("Cluster sizes:", padic.Observation.from_graph(naive).sizes)

# %% [markdown]
# A person called "unknown" has joined everyone into one cluster of seven, and nothing warned us.
# So read the report before you fit anything. Where a file can be read in two ways, `read_network`
# stops, and names the option that settles it:

# %%
try:
    padic.read_network(io.StringIO(line_list.replace("unknown", "Wuhan")))
except ValueError as error:
    print(error)

# %% [markdown]
# | Your file | What it needs |
# |---|---|
# | An edge list, also from SNAP, KONECT, STRING or Gephi | perhaps `source=` and `target=` |
# | A line list | the same, for the infector and the case |
# | A membership table, such as case and venue | perhaps `source=` and `group=` |
# | An adjacency or correlation matrix | `threshold=` for weights, perhaps `absolute=True` |
# | GraphML, GEXF, GML, Pajek, SIF, Matrix Market | nothing |
#
# A table may be text, with any of the usual separators, or `.xlsx`. Any file may be gzipped.
# Text that is not Unicode gets a warning or an error until you name its `encoding=`.
#
# ## A simulated survey
#
# We invent 120 people: six villages, each with four households of five. Their long contacts come
# from a p-adic random graph (PARG) with the prime 7. A pair in one village is then 7 times as
# likely to meet as a pair from two villages, and a pair in one household 7 times as likely again.
# To these we add 40 brief contacts between people picked at random.

# %%
truth = padic.PARG("6.4.5_7", p=2 / 120)
name = {label: f"P{i + 1:03}" for i, label in enumerate(truth.hierarchy.ordered)}
people = {name[label]: {"village": label % 7, "household": label % 49} for label in name}

rng = np.random.default_rng(1)
rows = [(name[u], name[v], rng.integers(15, 240)) for u, v in truth.graph(seed=1).edges]
rows += [(*rng.choice(list(people), 2, replace=False), rng.integers(1, 15)) for _ in range(40)]
survey = pd.DataFrame(rows, columns=["from", "to", "minutes"]).to_csv(index=False)
print(*survey.splitlines()[:4], sep="\n")

# %% [markdown]
# Two choices are ours to make. The `threshold` says what counts as a contact: 15 minutes or more.
# And a list of contacts cannot name the people who had none, yet a fitted model needs to know how
# many people there are. `nodes` supplies them: a total, labels or, as here, their attributes.

# %%
graph = padic.read_network(io.StringIO(survey), weight="minutes", threshold=15, nodes=people)
print(graph.graph["report"])

# %% [markdown]
# The 40 brief contacts are left out, and four people whom no row names are added.
#
# ## Would chance have done as well?
#
# `assess` compares the graph with random rewirings, in which everyone keeps their number of
# contacts. It is not told about villages or households. Since we built in a hierarchy, we expect a
# small p-value. [Notebook 08](08-is-there-a-hierarchy.ipynb) explains the test.

# %%
seen = padic.Observation.from_graph(graph)
result = padic.assess(seen, seed=1)
result

# %% [markdown]
# It is more than chance, as we expected. Two contacts a person are too few to say who belongs
# together; with more, the verdict names the groups ([notebook 14](14-find-the-groups.ipynb)). For a
# line list, it gives the outbreak's R and k ([notebook 13](13-transmission-chains.ipynb)).
#
# ## Which vertices play the same part?
#
# A *module* is a set of vertices that look alike from outside: any other vertex is joined to all of
# them or to none. Modules nest in a tree, which [notebook 09](09-modular-decomposition.ipynb)
# explains. A graph with several clusters has a *parallel* root, with a child for each cluster.

# %%
tree = padic.decompose(graph)
fig, ax = plots.figure()
trees.tree(ax, tree)
trees.legend(fig, folded=True)
plt.show()
print("Cluster sizes:", *tree.component_sizes())

# %% [markdown]
# Eight people stand alone, and the other 112 form one cluster. That cluster is a *prime* node: it
# does not fall into a few large modules. Its only modules are five sets of two or three people with
# the same contacts. The villages are not in this tree, and we should not expect them there. A
# module demands *identical* outside contacts, while a village only makes contact *likelier*.
#
# ## Do the real groups explain the edges?
#
# If you know who lives where, you can ask a sharper question. `fit_groups` sorts the pairs by the
# closest group that they share, and counts the edges among each kind. It then shuffles the people
# among the groups, to see how often chance sorts the edges as well.
#
# The pairs can be counted by hand. The 24 households hold 10 pairs each, 240 in all. The six
# villages hold 190 each, so 900 more share only a village. That leaves 6,000 of the 7,140.

# %%
groups = padic.fit_groups(graph, ["village", "household"], seed=1)
groups

# %%
levels = groups.to_frame()
fig, ax = plots.figure(width=6)
spread = [levels.probability - levels.low, levels.high - levels.probability]
seen_style = {"fmt": "o", "color": plots.COLORS["observed"], "capsize": 3}
ax.errorbar(levels.shared, levels.probability, spread, label="observed, 95% interval", **seen_style)
fitted = list(groups.model.probabilities.values())
ax.plot(levels.shared, fitted, color=plots.COLORS["PARG"], label=f"PARG, prime {groups.prime}")
ax.set(xlabel="closest group that a pair shares", ylabel="chance of an edge", yscale="log")
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# The pairs are as we counted. No shuffle sorts the edges as well as the true groups do, so the
# p-value is the smallest that 1,999 shuffles can give. The table's own p-values ask whether each
# level adds to the one above it, and both do. On the logarithmic axis the three chances lie on a
# line: each is about 7 times the last, and we get our prime back. `groups.labels` holds each
# person's p-adic label, and `groups.model` is a PARG like any other.
#
# In the paper, the prime has two jobs. It is the ratio between levels, and it is the number of
# digits, so no group may split more ways than that. Real groups need not oblige. Suppose that we
# knew only the households, or only which half of the valley each person lives in.

# %%
halves = {"half": {person: home["village"] < 3 for person, home in people.items()}}
for columns in ("household", halves):
    other = padic.fit_groups(graph, columns, seed=1)
    print(other.verdict, other.reason, sep="\n", end="\n\n")

# %% [markdown]
# Households alone have another ratio, so a ratio describes the levels that we name, and not the
# network as such. The halves explain the edges too. Numbering the 60 people of a half takes a far
# larger prime than their ratio, so their model has a `ratio` of its own.
#
# ## Results to keep
#
# The ending of the name picks the format. Each file records the seed, the parameters and the
# package's version, and a file that exists is replaced only if you say `overwrite=True`.

# %%
with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)  # Use a folder of your own to keep the files.
    padic.export(result, folder / "assessment.csv")
    padic.export(groups, folder / "groups.csv")
    padic.export(graph, folder / "network.graphml")  # With each vertex's component and module.
    padic.export(tree, folder / "tree.nwk")
    print(pd.read_csv(folder / "groups.csv")[["shared", "pairs", "edges", "seed"]])

# %% [markdown]
# ## Your turn
#
# The form starts on the simulated survey. Upload a file, or type cluster sizes: all of them, or the
# largest few together with *Nodes in total*. Check *What was read*, and only then press *Run the
# test*. If a message names an option, the form has a control of that name.
#
# **An upload to a public Binder leaves your machine.** Jupyter also drops an upload of over 10 MB,
# and the form then says so. Gzip a larger file, or copy the lines under *The same in code* into a
# cell.

# %% tags=["nbval-ignore-output"]
Workbench("simulated-survey.csv", survey, weight="minutes", threshold=15, nodes=120)

# %% [markdown]
# ## The answer
#
# For the simulated survey, yes. Chance alone does not account for it, though that test
# cannot say which hierarchy is at work. Villages and households settle
# that: they explain the edges, with a ratio of 7.0 between levels (95% interval 5.8 to 8.5).
#
# That is one simulated graph, made by the very model that we fitted. Real data will be less tidy.
# The shuffling test holds whatever else shapes the graph, while the intervals and the ratio assume
# independent edges. For your own file, the order is the same: read the report, supply the isolated
# vertices, and then ask for the verdict.
#
# ## Things to try
#
# 1. In the form, lower the threshold to 1, which lets in the brief random contacts. What happens to
#    the cluster sizes, and to the verdict?
# 2. Type the Tianjin clusters, `44, 17, 11`, with 136 nodes in total. What can three sizes tell?
# 3. Change the survey's `p` to `5 / 120`, and run the notebook again. How far does the interval of
#    the ratio narrow?
