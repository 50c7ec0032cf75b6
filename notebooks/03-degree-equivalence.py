# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Why can degrees not tell a hierarchy from chance?
#
# The first thing that anyone plots of a network is how many links each vertex has. Hua & Hovestadt
# (2021) say that this distribution is "almost identical" for a hierarchical random graph and a
# plain one. How close is that, why, and when does it stop being true?

# %%
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from padic import ER, PARG, Hierarchy, distance, plots
from padic.plots import COLORS
from padic.widgets import Explorer, choice, slider

# %% [markdown]
# ## From distances to a graph
#
# In the **Erdős-Rényi graph** (ER), each pair of $n$ vertices is joined with one probability $p$.
# In the **p-adic random graph** (PARG), the vertices carry the labels of a hierarchy
# ([notebook 02](02-p-adic-metrics.ipynb)), and a pair's probability is inverse to its distance.
# This is the paper's eq. 1:
#
# $$p_{ij} = \frac{c}{|v_i - v_j|_r} = c\,r^l,$$
#
# where $l$ is the **level** of the pair, the number of first digits that its labels share. The
# constant $c$ makes the mean over all pairs equal $p$, so both models expect the same edges.
#
# By hand: `2.2_2` has the labels 0 to 3. Four pairs have level 0, and two, (0, 2) and (1, 3), have
# level 1. For $p = 1/3$ we need $4c + 2 \cdot 2c = 6/3$, so the probabilities are 1/4 and 1/2.


# %%
def chances(labels, prime, p):
    """Eq. 1, for each pair of labels."""
    closeness = {(a, b): 1 / distance(a, b, prime) for a, b in itertools.combinations(labels, 2)}
    c = p * len(closeness) / sum(closeness.values())
    return {pair: c * value for pair, value in closeness.items()}


coins = chances(range(4), prime=2, p=1 / 3)
tiny = PARG(Hierarchy("2.2_2"), p=1 / 3)
print(coins)
print("the package, by level:", tiny.probabilities)

# %% [markdown]
# ## The exact degree law
#
# In a regular hierarchy, every vertex has $d_l = (u_l - 1)\,u_{l+1} \cdots u_m$ partners at level
# $l$: a different digit there, and any digits after it. Each pair has a coin of its own, so the
# number of neighbours at level $l$ is binomial, and the degree is the sum over the levels. Adding
# up all ways to split $k$ neighbours among the levels gives eq. 3:
#
# $$P(k) = \sum_{a_0 + \dots + a_m = k}
#   \prod_l \binom{d_l}{a_l} (c r^l)^{a_l} (1 - c r^l)^{d_l - a_l}.$$
#
# That sum is a convolution, which is how we compute it. In a cut or general hierarchy the $d_l$
# differ between vertices, and we average over them.
#
# In `2.2_2`, a vertex is isolated if two coins of 1/4 and one of 1/2 all fail. We expect
# $(3/4)^2 / 2 = 0.28125$.

# %%
law = [1]
for pair, chance in coins.items():
    if 0 in pair:
        law = np.convolve(law, [1 - chance, chance])
print("coin by coin:", law)
print("the package: ", tiny.degree_distribution())

# %% [markdown]
# The paper prints eq. 3 with $p$ where we have $c$. That cannot be meant. Take its model of the
# Tianjin outbreak, with 119 partners at level 0 and 16 at level 1:

# %%
n, p = 136, 1.49 / 136
parg, er = PARG("8.17_59", p), ER(n, p)
print(f"as printed: a mean degree of {119 * p + 16 * 59 * p:.2f}")
print(f"normalised: {parg.degree_distribution() @ np.arange(n):.2f}, and ER has {(n - 1) * p:.2f}")

# %% [markdown]
# ## Against simulation
#
# We count the degrees in 2,000 graphs. Degrees within one graph are not independent, so the errors
# come from the scatter between graphs.

# %%
shown = np.arange(8)
counts = [np.bincount([d for _, d in parg.graph(seed).degree], minlength=n) for seed in range(2000)]
shares = np.array(counts)[:, shown] / n
simulated, stderr = shares.mean(axis=0), shares.std(axis=0, ddof=1) / len(shares) ** 0.5
misses = abs(simulated - parg.degree_distribution()[shown]) / stderr
print(f"the largest miss among {len(shown)} degrees is {misses.max():.1f} standard errors")


def draw_laws(ax, model, top):
    degrees = np.arange(top)
    for shift, name, each in ((-0.2, "ER", ER(model.n, model.p)), (0.2, "PARG", model)):
        ax.bar(
            degrees + shift, each.degree_distribution()[:top], 0.4, color=COLORS[name], label=name
        )
    ax.set(xlabel="degree", ylabel="probability", xticks=degrees)
    ax.legend(frameon=False)


fig, ax = plots.figure()
ax.errorbar(shown + 0.2, simulated, 2 * stderr, fmt="k.", label="PARG, simulated, ± 2 errors")
draw_laws(ax, parg, len(shown))
plt.show()

# %% [markdown]
# The dots sit on the PARG's bars, and those differ little from ER's.
#
# ## How close is "almost identical"?
#
# The **total variation** between two laws is half the sum of their differences. It is the most by
# which they can disagree on the chance of any event. Here it is for the paper's four hierarchies.


# %%
def variation(model):
    return abs(model.degree_distribution() - ER(model.n, model.p).degree_distribution()).sum() / 2


models = [
    PARG("11.148_521", 1.2 / 1628),
    parg,
    PARG("7.20_179", 1.9 / n, n=n),
    PARG("10.14_353", 1.75 / n, n=n),
]
pd.DataFrame(
    {
        "innermost probability": [max(m.probabilities.values()) for m in models],
        "total variation": [variation(m) for m in models],
    },
    index=[str(m.hierarchy) for m in models],
).round(4)

# %% [markdown]
# The laws differ by about 3% at most. The reason is that a sum of many unlikely coins is nearly
# Poisson, however unequal the coins are, and a Poisson law has only one parameter: its mean. The
# error of that approximation is of the order of the coins' probabilities.
#
# So the likeness should fail once the innermost probability is large, which takes small blocks and
# a large prime. We hold the mean degree at 2 among 240 vertices, and shrink the blocks.

# %%
primes = [83, 127, 211, 353, 601, 1009, 2003, 5003, 10007, 50021]
fig, (left, right) = plots.figure(2)
for size, style in ((3, "-o"), (6, "--s"), (15, "-.^"), (60, ":v")):
    family = [PARG(f"{240 // size}.{size}_{r}", 2 / 239) for r in primes]
    look = {"color": COLORS["PARG"], "markersize": 3, "label": f"blocks of {size}"}
    left.semilogx(primes, [variation(m) for m in family], style, **look)
left.set(xlabel="prime", ylabel="total variation from ER")
left.legend(frameon=False)
extreme = PARG("80.3_5003", 2 / 239)
draw_laws(right, extreme, 8)
right.set_title(f"{extreme.hierarchy}: total variation {variation(extreme):.2f}")
plt.show()

# %% [markdown]
# Blocks of three with a large prime are nearly all triangles, and nearly every degree is 2. At this
# mean degree, blocks of 15 or more stay within a few per cent of ER at any prime. Move between the
# two. A PARG can get no denser once its blocks are cliques, and the title says when that happens.


# %%
def draw(size, prime, degree):
    shape = PARG(f"{240 // size}.{size}_{prime}", 0)
    model = shape.at(min(degree / 239, shape.max_density))
    fig, ax = plots.figure()
    draw_laws(ax, model, 17)
    title = f"{model.hierarchy} at mean degree {239 * model.p:.2f}"
    title += f": total variation {variation(model):.3f}"
    if model.p < degree / 239:
        title += f"\nThe blocks are cliques already, so {degree:g} is out of reach"
    ax.set_title(title)
    return fig


Explorer(
    draw,
    size=choice("Block size", [3, 4, 6, 10, 15, 30, 60], 15),
    prime=choice("Prime", primes, 353),
    degree=slider("Mean degree", 2.0, 0.25, 6.0, 0.25),
)

# %% [markdown]
# ## The answer
#
# While all pair probabilities are small, and all vertices expect as many links, both degree laws
# are close to one Poisson law, which forgets *who* the neighbours are. For the paper's models the
# total variation is about 3% or less; that is computed from eq. 3, which we derived and checked.
# The likeness is never exact, and it fails for small, tight blocks.
# [Notebook 04](04-big-components.ipynb) looks at what does differ.
#
# ## Things to try
#
# Each has a [worked solution](solutions/03-degree-equivalence.py), which you can paste into a new
# cell.
#
# 1. With blocks of 15, raise the mean degree. How does the total variation grow?
# 2. Is a PARG's degree law wider or narrower than ER's? Could it explain superspreaders?
# 3. Try `variation(PARG(lopsided, 2 / 59))`, with one block of 30 and 30 loners:
#    `lopsided = Hierarchy.from_labels([*range(0, 3030, 101), *range(1, 31)], 101)`. Every pair's
#    probability is small. Why does the argument above no longer hold?
