# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What would keeping the groups apart do?
#
# Hua & Hovestadt (2021) end on a hope. In a hierarchy an outbreak has several typical sizes, so one
# might hold it at a small one. They show that on simulated graphs
# ([notebook 04](04-big-components.ipynb)). We try it on the measured contacts of two schools, and
# set its cost against the plainest other measure: a little less contact for everyone.

# %%
import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from IPython.display import display
from scipy.stats import sem

from padic import Estimate, datasets, find_groups, plots, simulate_outbreaks
from padic.widgets import Explorer, slider

# %% [markdown]
# ## Toss the coins by hand
#
# Two couples know each other. Each couple spends two hours together, and Bo and Cy one. A case is
# infectious for a fixed time, in which it infects a contact of $w$ hours with chance
# $1 - e^{-bw}$. Let $b = \ln 2$: then the chance is 3/4 within a couple, and 1/2 between them.
#
# A first case, picked at random, infects $R = 2 \cdot (3/4 + 1/2 + 3/4) / 4 = 1$ others on average.
#
# Each link is tried at most once, by whichever end falls ill first. So we may toss its coin
# *beforehand*, and the outbreak is the first case's component among the links that came up. Three
# coins have eight outcomes, and each gives the outbreak of all four first cases at once.

# %%
couples = nx.Graph()
couples.add_weighted_edges_from([("Al", "Bo", 2), ("Bo", "Cy", 1), ("Cy", "Di", 2)])
chance = {(u, v): 1 - 0.5**hours for u, v, hours in couples.edges(data="weight")}


def outbreak_sizes(coins):
    opened = nx.empty_graph(couples.nodes)
    opened.add_edges_from(link for link in chance if coins[link])
    return {first: len(nx.node_connected_component(opened, first)) for first in couples}


exact = 0
for outcome in itertools.product([False, True], repeat=3):
    coins = dict(zip(chance, outcome, strict=True))
    weight = np.prod([p if coins[link] else 1 - p for link, p in chance.items()])
    exact += weight * np.mean(list(outbreak_sizes(coins).values()))
print("mean size:", exact)

# %% [markdown]
# Now the plain way, one case after another: each tries to infect its contacts that are still well.
# Given the same coins, it must give the same outbreak every time, and not just on average.


# %%
def case_by_case(first, coins):
    cases = [first]
    for case in cases:
        for other in couples[case]:
            if other not in cases and coins.get((case, other), coins.get((other, case))):
                cases.append(other)
    return len(cases)


rng, plain, same = np.random.default_rng(1), [], 0
for first in rng.choice(couples, 4000):
    coins = {link: rng.random() < p for link, p in chance.items()}
    plain.append(case_by_case(first, coins))
    same += plain[-1] == outbreak_sizes(coins)[first]
ours = simulate_outbreaks(couples, R=1, seed=1).to_frame().iloc[0]
print(f"the same outbreak in {same} of 4000")
print("case by case:      ", Estimate(np.mean(plain), sem(plain)))
print("simulate_outbreaks:", Estimate(ours.mean_size, ours.mean_size_stderr))

# %% [markdown]
# Both agree with the exact mean. `simulate_outbreaks` works the first way, which is why it is fast.
#
# ## A high school
#
# For a week, 327 pupils in Marseille wore sensors that logged every 20 seconds of face-to-face
# contact (SocioPatterns, Mastrandrea et al. 2015). We keep their nine classes apart, and leave the
# rate $b$ as it was.

# %% tags=["nbval-ignore-output"]
if has_data := datasets.available("high-school", "school"):
    school = datasets.network("high-school")
    classes = {"class": dict(school.nodes(data="gt"))}
    apart = simulate_outbreaks(school, R=2, groups=classes, seed=1)
    display(apart)
    plots.draw(apart)
    plt.show()

# %% [markdown]
# On the left, the black law has the peaks that the paper foresaw, near 75, 150 and 230 cases: an
# outbreak fills a few classes, and then either crosses to the next few or does not. With the
# classes apart, none can pass 44 cases. On the right, that holds at any R, while the same loss of
# contact spread evenly (dashed) hardly helps.
#
# ## Is it the hierarchy?
#
# Keep every link, and shuffle the hours among them. Then the links between classes are as strong as
# any, and the peaks should go. Beside that stands a primary school (SocioPatterns, Stehlé et al.
# 2011).

# %% tags=["nbval-ignore-output"]
if has_data:
    shuffled, primary = school.copy(), datasets.network("school")
    hours = np.random.default_rng(1).permutation([x for *_, x in school.edges(data="weight")])
    nx.set_edge_attributes(shuffled, dict(zip(school.edges, hours, strict=True)), "weight")
    fig, axes = plots.figure(2, height=3.4)
    for ax, name, graph in zip(
        axes, ("High school, shuffled", "Primary school"), (shuffled, primary), strict=True
    ):
        # The teachers are in no class, and keep their contacts.
        own = {v: x for v, x in graph.nodes(data="gt") if x != "Teachers"}
        found = simulate_outbreaks(graph, R=2, groups={"class": own}, seed=1)
        print(f"{name}: {found.to_frame().contact_lost[1]:.0%} of the time is between classes")
        plots.outbreak_sizes(ax, found)
        ax.set_title(name, pad=24)
    plt.show()

# %% [markdown]
# Apart from outbreaks that die at once, each black law has one peak, near the top. The primary
# school has classes too, but its children spend three times as large a share of their time in other
# classes. An outbreak that fills one class there is all but sure to leave it. Groups make peaks
# only where crossing is a matter of luck.
#
# ## Which level, and who?
#
# Without a list of classes, `find_groups` gives the levels
# ([notebook 11](11-find-the-groups.ipynb)).

# %% tags=["nbval-ignore-output"]
if has_data:
    levels = simulate_outbreaks(school, R=2, groups=find_groups(school, seed=1), seed=1)
    display(levels, levels.bridges().head())

# %% [markdown]
# Finer levels prevent more, but the coarsest prevents most for each hour lost. The third level is
# the nine classes. The last table ranks the pupils by their seconds across the coarsest
# split: taking those five out does more than taking out the five best connected.
#
# No school keeps its classes wholly apart. Move the share of their contact that remains, and R.


# %% tags=["nbval-ignore-output"]
def draw(R, remaining):
    options = {"remaining": remaining, "people": 0, "realizations": 2000, "seed": 1}
    found = simulate_outbreaks(school, R, groups=classes, **options)
    fig, ax = plots.figure(width=7, height=3.4)
    plots.outbreak_sizes(ax, found)
    means = [Estimate(row.mean_size, row.mean_size_stderr) for row in found.to_frame().itertuples()]
    ax.set_title("mean size {}, and apart {}".format(*means), loc="right", fontsize=9)
    return fig


controls = {
    "R": slider("Reproduction number R", 2.0, 1.0, 5.0, 0.1),
    "remaining": slider("Share of contact between classes that remains", 0.1, 0.0, 1.0, 0.05),
}
Explorer(draw, **controls) if has_data else None

# %% [markdown]
# With a tenth left, most outbreaks still end in one class, and a second peak shows those that reach
# another.
#
# ## The answer
#
# In the high school the paper's hope holds. At R = 2, keeping the classes apart costs 6.5% of all
# contact time and cuts the mean outbreak from about 131 cases to 19. The same loss, spread evenly,
# leaves 113. In the primary school, whose classes mix more, there are no peaks to hold.
#
# These are simulations on one measured week or day. They take a fixed infectious period, ignore the
# order of contacts in time, and suppose that pupils do not make up for lost contacts elsewhere. For
# your own contacts, use `simulate_outbreaks(graph, R, groups=find_groups(graph))`, or the form in
# [notebook 01](01-your-own-network.ipynb).
#
# ## Things to try
#
# Each has a [worked solution](solutions/13-stop-the-spread.py), which you can paste into a new
# cell.
#
# 1. Keep the two couples apart. Work out the mean size by hand, and check it with
#    `groups={"Al": 1, "Bo": 1, "Cy": 2, "Di": 2}`.
# 2. Leave a tenth of the contact between classes, and raise R from 2 to 4. Does the measure still
#    hold outbreaks to a class or two?
# 3. Ignore the hours, with `weight=None`. What does keeping the classes apart seem to cost then?
