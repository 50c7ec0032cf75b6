# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Several big clusters: chance, or a hierarchy?
#
# An outbreak falls into three large clusters. A protein network has several big pieces where one
# giant was expected. Did that happen by chance, or are the vertices nested in groups, and in which?
#
# These notebooks work through two papers that give the tools: the p-adic random graph of Hua &
# Hovestadt (2021), and the modular decomposition of Ludeña, Mendez & Bolivar (2018). They check
# each claim, and then answer the question for your own network.
#
# Choose **Run ▸ Run All Cells** to bring the controls to life. The first run compiles the
# simulator, which takes a few seconds.

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

from padic import ER, PARG, datasets, find_groups, plots
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## One idea
#
# Take 136 people, in eight circles of 17, and toss a coin for each pair to decide on a link. If all
# coins are alike, that is the Erdős-Rényi graph, **ER**. In the p-adic random graph, **PARG**, the
# coins within a circle are likelier by a factor, the *prime*. Both can have the same expected
# number of links.


# %%
def toss(degree, prime, seed):
    circle = np.arange(136) // 17
    odds = np.triu(np.where(circle[:, None] == circle, prime, 1), 1)
    chances = odds / odds.sum() * 136 * degree / 2
    return nx.Graph(np.random.default_rng(seed).random((136, 136)) < chances)


def clusters(graph):
    return sorted(map(len, nx.connected_components(graph)), reverse=True)


print("the largest clusters with all coins alike:", clusters(toss(1.8, 1, seed=1))[:3])
print("and with the prime 179:", clusters(toss(1.8, 179, seed=1))[:3])

# %% [markdown]
# One giant, against several big clusters. The package draws the same two models, much faster.
# Below, the largest cluster is in colour, and the second in black. Step through a few *simulated*
# draws. With a small prime, could you tell the two apart from the sizes alone?


# %%
def draw(degree, prime, seed):
    parg = PARG(f"8.17_{prime}", p=degree / 135)
    fig, axes = plots.figure(2, height=4)
    for ax, name, model in zip(axes, ("ER", "PARG"), (ER(136, parg.p), parg), strict=True):
        graph = model.graph(seed)
        plots.circles(ax, parg.hierarchy, graph, name)
        ax.set_title(f"{name}, largest clusters: {', '.join(map(str, clusters(graph)[:3]))}")
    return fig


Explorer(
    draw,
    degree=slider("Links per person", 1.8, 0.5, 4.0, 0.1),
    prime=choice("Prime", [17, 59, 179, 1009], 179),
    seed=slider("Draw number", 1, 1, 50),
)

# %% [markdown]
# ## A real one
#
# These are one day's contacts in a primary school (SocioPatterns, Stehlé et al. 2011). The circles
# are the groups that we find from the contacts and their lengths. The colours are the real classes.

# %% tags=["nbval-ignore-output"]
if datasets.available("school"):
    school = find_groups(datasets.network("school"), seed=1)
    plots.treemap(plots.figure(width=7, height=5)[1], school, "gt")
    plt.show()

# %% [markdown]
# ## The answer
#
# From the links, one can often say which hierarchy. From sizes one seldom can, and it matters to
# know when. Four findings stand out.
#
# **1. A better fit is no evidence of a hierarchy.** The p-adic paper's scores for ER and the PARG
# largely reproduce. But its rule, that the higher score wins, picks a hierarchy for pure
# chance about two times in five ([notebook 10](10-is-there-a-hierarchy.ipynb)).
#
# **2. Cluster sizes say little, and the links say much.** Ordinary chains of transmission give
# several big clusters too ([notebook 09](09-transmission-chains.ipynb)). This is how often a test
# with 5% false alarms notices a hierarchy like the one proposed for Tianjin's COVID-19 outbreak:

# %%
power = datasets.table("power").query(
    "n == 136 and hierarchy == '8.17_59' and `mean degree` == 1.5"
)
power.set_index(["against", "evidence"])[["power", "stderr"]].sort_index().round(2)

# %% [markdown]
# **3. None of the paper's cases shows a p-adic hierarchy.** The outbreaks and the street network
# could be chance. The gene and protein networks are not, but once their edges are in view no PARG
# fits them either. They do have groups, of unequal size and depth, which
# [notebook 11](11-find-the-groups.ipynb) shows how to find.
#
# **4. Real groups can stop a spread.** The paper's closing claim holds on the contacts of a real
# high school. In simulated outbreaks with R = 2, keeping its classes apart costs 6.5% of contact
# time, and cuts the mean size from 131 to 19. The same loss, spread evenly, leaves 113
# ([notebook 13](13-stop-the-spread.ipynb)).
#
# ## Where to go next
#
# If you read only one more, make it [the Tianjin outbreak](08-tianjin-outbreak.ipynb).
#
# | If you want | Open | Which asks |
# |---|---|---|
# | an answer for your data | [01](01-your-own-network.ipynb) | What does all this say of my file? |
# | the theory | [02](02-p-adic-metrics.ipynb) | How do integers hold a hierarchy? |
# | | [03](03-degree-equivalence.ipynb) | Why can degrees not tell a PARG from ER? |
# | | [04](04-big-components.ipynb) | What can? |
# | real cases | [05](05-gene-network.ipynb) | Are yeast's genetic interactions hierarchical? |
# | | [06](06-protein-complexes.ipynb) | Are its protein complexes? |
# | | [07](07-homeless-youth.ipynb) | Which model explains a street network? |
# | | [08](08-tianjin-outbreak.ipynb) | Were Tianjin's clusters chance? |
# | | [09](09-transmission-chains.ipynb) | What are an outbreak's R and k? |
# | a test | [10](10-is-there-a-hierarchy.ipynb) | Would chance have fitted as well? |
# | groups | [11](11-find-the-groups.ipynb) | Who belongs together? |
# | | [12](12-genetic-clusters.ipynb) | Which samples form a genetic cluster? |
# | | [13](13-stop-the-spread.ipynb) | What would keeping the groups apart do? |
# | modules | [14](14-modular-decomposition.ipynb) | Which hierarchy is in a given graph? |
# | | [15](15-md-tree-model.ipynb) | How do I grow graphs from such a tree? |
# | the audit | [16](16-scorecard.ipynb) | Which published figures hold? |
#
# ## Things to try
#
# Each has a [worked solution](solutions/00-start-here.py), which you can paste into a new cell.
#
# 1. Set the links per person to 0.5, 1.8 and 4. Where do the largest clusters differ most?
# 2. With 4 links and the prime 1009, step through the draws. Why do the PARG's sizes come in steps
#    of about 17?
# 3. Average the largest cluster of `toss(1.8, 179, seed)` over 200 seeds. Does it agree with
#    `PARG("8.17_179", 1.8 / 135).largest_components(10_000)`?
