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
# Could chance alone have made those clusters, and who belongs together? This form tells you, and
# needs no code. For contacts it also says what keeping the groups apart would do, for genetic
# distances it gives addresses, and for a line list R and k.
#
# 1. Choose **Run ▸ Run All Cells** in the menu. The form starts on an example, a karate club.
# 2. Upload your links or cases, or type cluster sizes. If you know who is in which household or
#    class, add that as a second file, with a row for each person.
# 3. Answer any question, check *What was read*, and press **Run the test**.
#
# > **Private data belong in a local run.** On a public Binder, a file that you upload leaves your
# > machine for someone else's server. When JupyterLab runs on your own computer, it goes nowhere.
# > An upload must be under 200 MB, and may be gzipped. The report holds no row of your file, and
# > each download that lists people says so.

# %%
import io
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import padic
from padic import plots
from padic.widgets.upload import Workbench

# %% tags=["nbval-ignore-output"]
club = nx.to_pandas_edgelist(padic.datasets.network("karate")).to_csv(index=False)
form = Workbench("karate-club.csv", club)
form

# %% [markdown]
# ---
#
# # Behind the form
#
# **Your own answer ends above.** The rest of this notebook takes the same steps in code, on
# invented data whose truth we know. The form's example is from Zachary (1977).
#
# ## First, was the file read right?
#
# Every answer rests on the *clusters*, the connected components of the graph. One misread cell can
# change them. Here is an invented *line list*: a row for each case, with the case that infected
# it, where that is known.
#
# Count by hand. Case 01 infected 02 and 03, case 04 infected 05, and 06 stands alone. We expect
# clusters of 3, 2 and 1. In plain code, every id is a vertex, and a row is an edge if its infector
# is a case.

# %%
line_list = """id,infector
01,unknown
02,01
03,01
04,unknown
05,04
06,unknown
"""
table = pd.read_csv(io.StringIO(line_list), dtype=str)

plain = nx.empty_graph(table.id)
plain.add_edges_from(table[table.infector.isin(table.id)].to_numpy())
print("Cluster sizes:", [len(cluster) for cluster in nx.connected_components(plain)])

# %% [markdown]
# `read_network` takes that table, or a file's path. It agrees, and says what it did.

# %%
cases = padic.read_network(table)
print("Cluster sizes:", padic.Observation.from_graph(cases).sizes)
print(cases.graph["report"])

# %% [markdown]
# Now take every row as an edge, which is what a general-purpose reader does.

# %%
naive = nx.from_pandas_edgelist(table, "id", "infector")
print("Cluster sizes:", padic.Observation.from_graph(naive).sizes)

# %% [markdown]
# A person called "unknown" has joined everyone into one cluster of seven, and nothing warned us.
# So `read_network` takes only what a format or a standard heading states, and checks it against
# the data. Otherwise it stops, shows the lines, and gives each option that would settle them. The
# form offers the same choices as buttons.

# %%
try:
    padic.read_network(io.StringIO(line_list.replace("unknown", "Wuhan")))
except padic.UnclearFile as error:
    print(error)

# %% [markdown]
# | Your file | What it needs |
# |---|---|
# | An edge list, also from SNAP, KONECT, STRING or Cytoscape | perhaps `source=` and `target=` |
# | A log, whose rows or durations add up to weights | perhaps `weight=` and `repeats=` |
# | A line list, with one or several infectors in a cell | the same, for infector and case |
# | A membership table, such as case and venue | perhaps `source=` and `group=` |
# | Similarities or correlations, as a list or a matrix | `threshold=`, perhaps `absolute=True` |
# | Genetic distances, as from tn93, snp-dists, PHYLIP or Mash | `max_distance=` |
# | GraphML, GEXF, GML, Pajek, SIF, Matrix Market | nothing |
#
# A table may be text with any of the usual separators, `.xlsx`, or a DataFrame. What a link means
# decides what chance is ([notebook 10](10-is-there-a-hierarchy.ipynb)). The file's form tells that,
# or the reader asks, or `edge_kind=` says it.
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
people = pd.DataFrame(
    {"person": name[label], "village": label % 7, "household": label % 49} for label in name
)

rng = np.random.default_rng(1)
rows = [(name[u], name[v], rng.integers(15, 240)) for u, v in truth.graph(seed=1).edges]
rows += [(*rng.choice(people.person, 2, replace=False), rng.integers(1, 15)) for _ in range(40)]
survey = pd.DataFrame(rows, columns=["from", "to", "minutes"])
survey.head(3)

# %% [markdown]
# Two choices are ours to make. The `threshold` says what counts as a contact: 15 minutes or more.
# And a list of contacts cannot name the people who had none, yet a fitted model needs to know how
# many people there are. `nodes` supplies them: a total, labels or, as here, a table of people.

# %%
graph = padic.read_network(survey, weight="minutes", threshold=15, nodes=people)
print(graph.graph["report"])

# %% [markdown]
# One brief contact adds to a long one of the same pair. The other 39 are left out, and four people
# whom no row names are added.
#
# ## Would chance have done as well?
#
# `assess` compares the graph with random rewirings, in which everyone keeps their number of
# contacts. It is not told about villages or households. Since we built in a hierarchy, we expect a
# small p-value. [Notebook 10](10-is-there-a-hierarchy.ipynb) explains the test.

# %%
seen = padic.Observation.from_graph(graph)
result = padic.assess(seen, seed=1)
result

# %% [markdown]
# It is more than chance, as we expected. Two contacts a person are too few to say who belongs
# together; with more, the verdict names the groups ([notebook 11](11-find-the-groups.ipynb)). For a
# line list, it gives the outbreak's R and k ([notebook 09](09-transmission-chains.ipynb)).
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
plots.draw(groups)

# %% [markdown]
# The pairs are as we counted. No shuffle sorts the edges as well as the true groups do, so the
# p-value is the smallest that 1,999 shuffles can give. The table's own p-values ask whether each
# level adds to the one above it, and both do. The circles are the villages and their households. On
# the logarithmic axis beside them the three chances lie on a line: each is about 7 times the last,
# and we get our prime back. `groups.labels` holds each person's p-adic label, and `groups.model` is
# a PARG like any other. `plots.draw` gives the main figure of any result.
#
# In the paper, the prime has two jobs. It is the ratio between levels, and it is the number of
# digits, so no group may split more ways than that. Real groups need not oblige. Suppose that we
# knew only the households, or only which half of the valley each person lives in.

# %%
halves = {"half": people.set_index("person").village < 3}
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
    padic.export(graph, folder / "network.graphml")  # With each vertex's component.
    padic.export(graph, folder / "tree.nwk")  # Its modular decomposition; see notebook 14.
    print(pd.read_csv(folder / "groups.csv")[["shared", "pairs", "edges", "seed"]])

# %% [markdown]
# ## The answer, for the simulated survey
#
# Chance alone does not account for it, though that test cannot say which hierarchy is at work.
# Villages and households settle that: they explain the edges, with a ratio of 7.0 between levels
# (95% interval 5.8 to 8.5).
#
# That is one simulated graph, made by the very model that we fitted. Real data will be less tidy.
# The shuffling test holds whatever else shapes the graph, while the intervals and the ratio assume
# independent edges. For your own file, the order is the same: read the report, supply the isolated
# vertices, and then ask for the verdict.
#
# ## Things to try
#
# Each has a [worked solution](solutions/01-your-own-network.py), which you can paste into a new
# cell.
#
# 1. Read the survey with a threshold of 1, which lets in the brief random contacts. What happens to
#    the largest cluster, and to the ratio between levels?
# 2. In the form, type the three largest clusters of Tianjin, `44, 17, 11`, with 136 members in
#    total. What can three sizes tell?
# 3. Change the survey's `p` to `5 / 120`, and run the notebook again. How far does the interval of
#    the ratio narrow?

# %%
form.bring_into_view()  # Run All Cells ends here, far below the form.
