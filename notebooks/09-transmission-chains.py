# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What does an outbreak with no hierarchy look like?
#
# A disease is brought into a city many times. Each case infects a random number of others, with no
# regard to households, workplaces or any other group. The cases fall into *chains*, one for each
# introduction. This is the epidemiologist's own idea of chance. We work out how large its chains
# get, see why the Erdős-Rényi graph (ER) is a poor stand-in for it, and estimate its two numbers
# for real outbreaks.

# %%
import math

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import lognorm, nbinom, sem

from padic import ER, Chains, HierarchyTest, assess, datasets, fit_chains, plots
from padic.plots import COLORS
from padic.widgets import Explorer, slider

# %% [markdown]
# ## One chain by hand
#
# The number of people whom a case infects, its *offspring*, is negative-binomial. Its mean is the
# reproduction number **R**. Its variance is $R + R^2/k$, so a small *dispersion* **k** means that
# most cases infect nobody and a few infect many: superspreading.
#
# Take $R = 1$ and $k = 1$. A case then infects 0, 1 or 2 others with chance 1/2, 1/4 and 1/8. A
# chain ends at one case with chance 1/2, and at two with chance 1/4 × 1/2 = 1/8. Three cases form
# a line (1/4 × 1/4 × 1/2) or a fork (1/8 × 1/2 × 1/2), which makes 1/16.
#
# In general, a chain ends at $s$ cases if those $s$ infect $s - 1$ in all, in an order that keeps
# it alive until then. One in $s$ orders does (Dwass 1969). We check both against a chain that is
# grown one case at a time.


# %%
def size_law(s, R, k):
    return nbinom.pmf(s - 1, k * s, k / (k + R)) / s


def chain_size(R, k, rng, most=1000):
    cases, done = 1, 0
    while done < cases < most:
        cases += rng.negative_binomial(k, k / (k + R))
        done += 1
    return cases


rng = np.random.default_rng(1)
grown = np.array([chain_size(1, 1, rng, most=4) for _ in range(20_000)])
for s in (1, 2, 3):
    share = f"{np.mean(grown == s):.3f} ± {sem(grown == s):.3f}"
    print(f"{s} cases: law {size_law(s, 1, 1):.4f}, simulated {share}")

# %% [markdown]
# ## Why ER's components differ
#
# Explore an ER graph of mean degree $R$ from one vertex, and you grow a chain with Poisson
# offspring, which is $k = \infty$. So why should the sizes differ? Because of what is counted. An
# outbreak has one chain for each *introduction*. In ER, a component of $s$ vertices could have
# been explored from any of the $s$, so components of that size are $s$ times rarer. Near $R = 1$,
# the share of chains falls like $s^{-3/2}$, and the share of components like $s^{-5/2}$.
#
# `Chains(n, R, k)` draws $n(1 - R)$ chains with $n$ cases in all. We compare it with ER at the same
# $R$, and each with its law.

# %%
n, R, s = 20_000, 0.9, np.arange(1, 61)
law = size_law(s, R, 1e9)
every = np.arange(1, 5000)
fig, ax = plots.figure(width=7, height=3.6)
for name, model, expected in (
    ("Chains", Chains(n, R, math.inf), law),
    ("ER", ER(n, R / n), law / s / (size_law(every, R, 1e9) / every).sum()),
):
    drawn = model.largest_components(40, k=n, seed=1)
    shares = np.array([np.bincount(x[x > 0], minlength=61)[s] / np.sum(x > 0) for x in drawn])
    style = {"fmt": "o", "markersize": 3, "color": COLORS[name], "label": f"{name}, simulated"}
    ax.errorbar(s, shares.mean(axis=0), 2 * sem(shares), **style)
    ax.plot(s, expected, color=COLORS["observed"], lw=0.8, label="the laws" * (name == "ER"))
ax.set(xscale="log", yscale="log", xlabel="size", ylabel="share of clusters")
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# Chains make many more clusters of middling size, and several big clusters are just what a test
# against ER takes for a hierarchy. Here are 300 outbreaks with no groups at all, tested both ways.

# %%
outbreak = Chains(136, R=0.8, k=0.3)
like = [size for size in outbreak.largest_components(1, k=136, seed=1)[0] if size]
for name, null in (("ER alone", ER), ("chains", Chains)):
    alarms = HierarchyTest(like, null=null, simulations=2000, seed=1).power(outbreak, 300)
    print(f"called significant against {name}: {alarms}")

# %% [markdown]
# ## R and k of real outbreaks
#
# The size law is a likelihood. By hand: each case but the first of its chain was infected by
# another, so with $c$ chains and $n$ cases, the best R is $1 - c/n$. For Hong Kong's local COVID-19
# chains that is $1 - 68/266 = 0.744$. `fit_chains` adds k, and 95% profile-likelihood intervals.

# %%
hong_kong = datasets.observation("hong-kong")
fit_chains(hong_kong)

# %%
published = {
    "hong-kong": ("Adam et al. 2020", "0.74 (0.58 to 0.97)", "0.33 (0.14 to 0.98)"),
    "mers": ("Kucharski & Althaus 2015", "0.47 (0.29 to 0.80)", "0.26 (0.09 to 1.24)"),
}
rows = {}
for case, (source, *values) in published.items():
    ours = fit_chains(datasets.observation(case))
    rows[case, source], rows[case, "ours"] = values, [str(ours.R), str(ours.k)]
pd.DataFrame(rows, index=["R", "k"]).T

# %% [markdown]
# Both agree, to the step of 0.01 at which those authors searched. The intervals for k are wide:
# sizes say little about who did the infecting. A line list says more, and `fit_chains` then uses
# each case's offspring. On one *simulated* outbreak with $k = 0.3$:

# %%
cases = nx.DiGraph()
cases.add_nodes_from(waiting := list(range(80)))
for infector in waiting:
    infected = range(len(cases), len(cases) + rng.negative_binomial(0.3, 0.3 / (0.3 + 0.7)))
    cases.add_edges_from((infector, case) for case in infected)
    waiting += infected
print("k from the sizes:        ", fit_chains(map(len, nx.weakly_connected_components(cases))).k)
print("k from who infected whom:", fit_chains(cases).k)

# %% [markdown]
# ## What was not recorded
#
# Real lists leave things out, and the sizes cannot say what. You have to, and the answer moves:

# %%
clusters = [size for size in hong_kong.sizes if size > 1]
views = {
    "as published": fit_chains(hong_kong),
    "single cases not recorded": fit_chains(clusters, smallest=2),
    "each case found with chance 0.5": fit_chains(hong_kong, observed=0.5),
    "only four generations so far": fit_chains(hong_kong, generations=4),
}
pd.DataFrame({view: [str(x.R), str(x.k)] for view, x in views.items()}, index=["R", "k"]).T

# %% [markdown]
# Without its single cases, the list no longer bounds k, so it gets no value ("nan"), nor R from
# below. With a few generations only, the chain of 106 needs stronger superspreading, and R could be
# above 1. If a transmission shows as a link only with some chance, as where infectors are unknown,
# `linked=` divides R by it.
#
# ## An outbreak that still grows
#
# $1 - c/n$ is under 1 whatever the truth: the latest cases have not infected anyone *yet*. We grow
# a *simulated* outbreak with $R = 1.5$ from 40 introductions, and stop the records on day 35. The
# days from an infector's onset to its case's, the *serial interval*, are log-normal with mean 5.

# %%
rng, growing = np.random.default_rng(1), nx.DiGraph()
growing.add_nodes_from(waiting := list(range(40)), onset=0)
for infector in waiting:
    gaps = rng.lognormal(np.log(5) - 0.125, 0.5, rng.negative_binomial(0.5, 0.5 / (0.5 + 1.5)))
    for day in growing.nodes[infector]["onset"] + gaps.round():
        if day <= 35:
            growing.add_node(case := len(growing), onset=day)
            growing.add_edge(infector, case)
            waiting.append(case)
fit_chains(growing, onset=False)

# %% [markdown]
# Without dates R is too low, and the fit can only say that something is amiss. With them, let $F$
# be the law of the serial interval. A case with $d$ days left has shown a share $F(d)$ of its
# offspring, so R is about the links, over the sum of $F(d)$. By hand, with the true $F$:

# %%
left = 35 - np.array([day for _, day in growing.nodes(data="onset")])
shown = lognorm.cdf(left + 0.5, 0.5, scale=5 * np.exp(-0.125))
print(f"{growing.size()} links / {shown.sum():.0f} = {growing.size() / shown.sum():.2f}")

# %% [markdown]
# `fit_chains` does not know $F$. It fits it in the same likelihood, and allows for the long
# intervals that the end of the records cuts off. It finds the dates by their heading.

# %%
fit_chains(growing)

# %% [markdown]
# The true values lie in their intervals. The last day must be one whose cases are all reported,
# so with real records give an earlier `until=`.
#
# ## Outbreaks of your own
#
# As in Hong Kong, each outbreak below has 68 chains in which a case was found, and
# we rank them by their number of cases found. At each rank, the band holds 95% of 400 outbreaks.


# %%
def envelope(R, k, found):
    """The band and the median, by rank, of outbreaks drawn from a pool of simulated chains."""
    rng = np.random.default_rng(1)
    sizes = np.ones(30_000, int)
    newest, active = sizes.copy(), np.arange(len(sizes))
    while len(active):
        newest = rng.negative_binomial(k * newest, k / (k + R))
        sizes[active] += newest
        newest, active = newest[newest > 0], active[newest > 0]
    listed = rng.binomial(sizes, found)
    ranked = -np.sort(-rng.choice(listed[listed > 0], (400, 68)))
    return np.quantile(ranked, [0.025, 0.5, 0.975], axis=0, method="nearest")


def draw(R, k, found):
    low, middle, high = envelope(R, k, found)
    ranks = np.arange(1, 69)
    fig, ax = plots.figure(width=7)
    ax.fill_between(ranks, low, high, color=COLORS["Chains"], alpha=0.3, lw=0, step="mid")
    ax.step(ranks, middle, where="mid", color=COLORS["Chains"], label="simulated: median")
    ax.plot(ranks, hong_kong.sizes, ".", color=COLORS["observed"], label="Hong Kong")
    ax.set(xlabel="rank of the chain", ylabel="cases found", yscale="log")
    ax.set_ylim(0.8, max(300, 1.3 * high[0]))
    ax.yaxis.set_major_formatter("{x:,g}")
    ax.set_title(f"R = {R:g}, k = {k:g}, {found:.0%} of cases found")
    ax.legend(frameon=False)
    return fig


Explorer(
    draw,
    R=slider("Reproduction number R", 0.74, 0.1, 0.94, 0.02),
    k=slider("Dispersion k", 0.33, 0.03, 3.0, 0.03),
    found=slider("Share of cases found", 1.0, 0.1, 1.0, 0.05),
)

# %% [markdown]
# ## The answer
#
# An outbreak with no hierarchy has many single cases, and often several big clusters. `assess`
# therefore counts chains as chance:

# %%
assess(hong_kong, seed=1)

# %% [markdown]
# The size law is a theorem, and the published fits are cited. That the intervals cover at their
# stated rate was observed, on simulated chains of 30 to 300 introductions: the benchmarks `power`
# and `dates` repeat it. All of it assumes independent chains, each from one introduction, with the
# same R and k throughout.
#
# ## Things to try
#
# Each has a [worked solution](solutions/09-transmission-chains.py), which you can paste into a new
# cell.
#
# 1. Raise k to 3. Where do Hong Kong's chains leave the band, and why?
# 2. Find only a tenth of the cases. Can a larger R bring the band back to the data?
# 3. Drop the chain of 106, with `fit_chains(hong_kong.sizes[1:])`. How much rests on it?
