# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which of the published figures hold?
#
# Here is every number that Hua & Hovestadt (2021) print about their models, and every number or
# formula that we could check in our excerpt of Ludeña, Mendez & Bolivar (2018). Each stands beside
# ours, with a verdict that is computed. The published values come from `data/published.csv`.

# %%
import math

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from IPython.display import display
from scipy.optimize import minimize_scalar
from scipy.signal import find_peaks

import padic
import padic.modular
from padic import ER, Estimate, Hyperbolic, datasets, fit, plots, similarity
from padic.plots import COLORS
from padic.widgets import Explorer, choice

published = datasets.table("published").set_index("key")

# %% [markdown]
# ## The rule
#
# A simulated figure has an error, theirs as well as ours. A figure **agrees** if the gap is within
# three combined standard errors, plus half a unit of its last printed digit. Beyond that it is
# **close** within 5%, and otherwise it **differs**. A bound **holds** or **fails**.
#
# By hand: 0.155 against an exact 0.160 is a gap of 0.005. With an error of 0.001 on their side, the
# allowance is 0.0035. So that figure does not agree, but it is close.

# %%
ours = {}  # Each figure's value and standard error.
their_error = {}
bounds = {"eq-8": np.greater_equal, "lemma-2": np.less_equal}


def verdict(key, errors=3):
    (value, stderr), paper = ours[key], published.loc[key, "value"]
    if key in bounds:
        return "holds" if bounds[key](value, paper) else "fails"
    if key.startswith("ecoli"):
        return "another network"
    decimals = len(f"{paper:f}".rstrip("0").partition(".")[2])
    # Counts are exact, and so are the formulas, which we evaluated ourselves.
    rounded = (decimals and "Hua" in published.loc[key, "paper"]) or key == "ba-children"
    rounding = 0.5001 * 10.0**-decimals if rounded else 0
    if abs(value - paper) <= errors * math.hypot(stderr, their_error.get(key, 0)) + rounding:
        return "agrees"
    return "close" if abs(value - paper) <= 0.05 * abs(paper) else "differs"


def card(keys):
    rows = [
        (
            *published.loc[key, ["where", "claim"]],
            f"{published.loc[key, 'value']:g}",
            str(Estimate(*ours[key])),
            verdict(key),
        )
        for key in keys
    ]
    table = pd.DataFrame(rows, columns=["where", "figure", "paper", "ours", "verdict"])
    with pd.option_context("display.max_colwidth", None, "display.width", 200):
        display(table.set_index("figure"))


def mean_of(sample):
    return float(np.mean(sample)), float(np.std(sample, ddof=1) / np.sqrt(len(sample)))


# %% [markdown]
# ## The p-adic paper: scores
#
# Notebooks [06](06-protein-complexes.ipynb), [07](07-homeless-youth.ipynb) and
# [08](08-tianjin-outbreak.ipynb) explain these models. The paper states 20,000 realizations for
# Tianjin, and we assume the same elsewhere. Our values for ER are exact.

# %%
models, case_of = {}, {}
for case in ("proteins", "youth", "tianjin", "tianjin-merged"):
    for key, model in datasets.published_models(case).items():
        models[key] = model
        case_of[key] = datasets.observation(case), "T" if "tianjin" in case else "S"

for key, model in models.items():
    simulated = similarity(model.largest_components(80_000, seed=3), *case_of[key])
    ours[key] = similarity(model, *case_of[key]) if isinstance(model, ER) else simulated
    their_error[key] = simulated.stderr * (80_000 / 20_000) ** 0.5
card(models)

# %%
fig, ax = plots.figure(height=4.2)
for row, (key, model) in enumerate(models.items()):
    (value, stderr), paper = ours[key], published.loc[key, "value"]
    spread = 3 * math.hypot(stderr, their_error[key]) / paper
    ax.errorbar(value / paper, row, xerr=spread, fmt="o", color=COLORS[type(model).__name__])
ax.axvline(1, color=COLORS["observed"], linestyle=":")
ax.set_yticks(range(len(models)), published.loc[list(models), "claim"], fontsize=9)
ax.set_xlabel("our score as a share of the paper's, ± 3 combined errors")
ax.invert_yaxis()
plt.show()

# %% [markdown]
# The scores of ER and the PARG hold, or nearly. Of the caption's two densities for the proteins,
# 1.20 is the one that gives the printed score. Bohman-Frieze comes out a quarter lower. The paper
# does not say how it draws the competing edges; we draw them from those not yet present, and
# another reading may account for some of the gap.
#
# ## The hyperbolic fits
#
# As printed, these two give graphs far too sparse for any big cluster. Hardly a draw comes near, so
# their scores above are as good as 0, whatever the digits. We keep the paper's $C$ and $\alpha$,
# and fit $D$ again.

# %%
refits = {}
fig, axes = plots.figure(2)
for ax, key in zip(axes, ("youth-Hyperbolic", "tianjin-Hyperbolic"), strict=True):
    model, (seen, metric) = models[key], case_of[key]
    refits[key] = refit = fit(
        seen, Hyperbolic, C=model.C, alpha=model.alpha, metric=metric, realizations=50_000, seed=1
    )
    print(f"as printed: about {68 * model.degree_at(model.D):.0f} edges; refitted: {refit}")
    ax.plot(model.degree_at(model.D), published.loc[key, "value"], "k*", label="as printed")
    plots.curves(ax, refit)
    ax.set_title(key.split("-")[0].title())
plt.show()

# %% [markdown]
# Even the best $D$ stays well below the printed score. So the paper's one win for geometry, in
# Tianjin, does not stand as printed: the refit merely draws level with the PARG.
#
# Could some other density explain a gap? Choose a figure to see its score at every density nearby.
# Our band spans two standard errors each way, and the paper's bar those of 20,000 of our draws.


# %%
def curve_of(key):
    """Mean degrees around the paper's, and the score at each with its standard error."""
    if key in refits:
        return refits[key].curve.mean_degrees, refits[key].curve.values, refits[key].curve.stderr
    model = models[key]
    densities = model.densities_at(model.degree_at(model.density) * np.linspace(0.75, 1.25, 41))
    swept = model.sweep(densities, 8_000_000 // model.n, seed=4)
    scores = [similarity(drawn, *case_of[key]) for drawn in swept]
    return np.array([model.degree_at(density) for density in densities]), *np.transpose(scores)


curves = {key: curve_of(key) for key in models}


def draw(key):
    model, paper = models[key], published.loc[key, "value"]
    fig, ax = plots.figure()
    plots.band(ax, *curves[key], COLORS[type(model).__name__], label="ours")
    ax.errorbar(
        model.degree_at(model.density), paper, 2 * their_error[key], fmt="k*", label="paper"
    )
    ax.axhline(paper, color=COLORS["observed"], linestyle=":", linewidth=1)
    ax.set(xlabel="mean degree", ylabel=f"similarity {case_of[key][1]}", ylim=(0, None))
    ax.set_title(published.loc[key, "claim"])
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return fig


claims = [(published.loc[key, "claim"], key) for key in models]
Explorer(draw, key=choice("Figure", claims, "youth-PARG"))

# %% [markdown]
# ## The p-adic paper: other numbers
#
# The exact law gives the density at which ER really scores best. The paper read its own off a noisy
# curve, so we would not expect every digit to agree.

# %%
before = set(ours)
ours["norm-40-2"], ours["norm-40-5"] = ((float(padic.norm(40, r)), 0) for r in (2, 5))
proteins = datasets.observation("proteins-cyc2008")
ours["proteins-vertices"] = (proteins.n, 0)
for rank, size in zip(("first", "second", "third"), proteins.sizes, strict=False):
    ours[f"proteins-{rank}"] = (size, 0)
ours["genes-vertices"] = (datasets.observation("genes-0.43").n, 0)
for key, model in models.items():
    if f"{key}-edges" in published.index:
        ours[f"{key}-edges"] = (model.p * math.comb(model.n, 2), 0)
    if isinstance(model, ER):
        best = minimize_scalar(
            lambda np_, key=key, n=model.n: -similarity(ER(n, np_ / n), *case_of[key]).value,
            bounds=(0.9, 1.6),
            options={"xatol": 5e-4},
        )
        ours[f"{key}-best"] = (round(best.x, 3), 0)
card([key for key in published.index if key in set(ours) - before])

# %% [markdown]
# The counts of strains and proteins differ because the public files do; that is no fault of the
# paper's. Its Figs. 2 and 3 name no hierarchy in the text, so they have no row here.
#
# ## The modular paper: trees
#
# [Notebook 14](14-modular-decomposition.ipynb) explains these. The paper's Barabási-Albert figures
# are means over 50 graphs.

# %%
before = set(ours)
club = padic.decompose(datasets.network("karate"))
twins = sorted((node.size for node in club.nodes("parallel")), reverse=True)
ours["karate-inner"] = (club.statistics()["inner nodes"], 0)
ours["karate-depth"] = (club.statistics()["depth"], 0)
ours["karate-prime"] = (len(club.root.children), 0)
ours["karate-twins-1"], ours["karate-twins-2"] = (twins[0], 0), (twins[1], 0)

bags = [padic.decompose(datasets.bag_graph(50, seed)) for seed in range(1000)]
ours["ba-children"] = mean_of([len(tree.root.children) for tree in bags])
ours["ba-levels"] = mean_of([tree.statistics()["levels"] for tree in bags])
ours["ba-prime-root"] = mean_of([tree.root.kind == "prime" for tree in bags])

their_error["ba-children"] = ours["ba-children"][1] * (1000 / 50) ** 0.5
card([key for key in published.index if key in set(ours) - before])

# %% [markdown]
# The next rows need downloads. The paper's *E. coli* network is an unnamed release of RegulonDB,
# which may not be passed on. Ours is the smaller one of Shen-Orr et al. (2002), so those rows are
# for comparison only.

# %% tags=["nbval-ignore-output"]
before = set(ours)
if datasets.available("mouse-1", "ecoli", "proteins"):
    facts = padic.decompose(datasets.network("mouse-1")).statistics()
    for name in ("vertices", "edges", "levels", "prime nodes", "series nodes", "parallel nodes"):
        ours["mouse-" + name.replace(" ", "-")] = (facts[name], 0)
    facts = padic.decompose(datasets.network("ecoli")).statistics()
    facts["parallel per series"] = facts["parallel nodes"] / facts["series nodes"]
    names = ["vertices", "edges", "inner nodes", "levels", "root children", "largest prime"]
    for name in [*names, "series mean children", "parallel mean children", "parallel per series"]:
        ours["ecoli-" + name.replace(" ", "-")] = (facts[name], 0)
    ours["proteins-edges"] = (datasets.network("proteins").number_of_edges(), 0)
    card([key for key in published.index if key in set(ours) - before])
downloaded = set(ours) - before

# %% [markdown]
# ## The modular paper: formulas
#
# Each printed formula is evaluated at one small case, and set against a count or a simulation of
# our reconstruction of the model. [Notebook 15](15-md-tree-model.ipynb) derives the right ones.

# %%
before = set(ours)
a, b = padic.modular.urn(20, 4, 1.0, 100_000, seed=1).T[:2]
ours["urn-mean"] = mean_of(a)
ours["urn-variance"] = mean_of((a - 5) ** 2)
ours["urn-covariance"] = mean_of((a - 5) * (b - 5))


def grow(n, k, count, **options):
    """Trees with a series root and no primes, whose nodes have k children wherever they can."""
    return list(map(datasets.branching(n, k, **options).tree, range(count)))


grown = grow(6, 2, 2000)
ours["path-length"] = mean_of([sum(v.depth == 3 for v in t.nodes("leaf")) / 6 for t in grown])
firsts = [t.root.children[0] for t in grow(600, 3, 2000)]
ours["level-size"] = mean_of([(node.children or [node])[0].size for node in firsts])
grown = grow(10, 2, 2000)
ours["lemma-1"] = mean_of([t.number_of_edges() / 5 for t in grown])
ours["lemma-3"] = mean_of([sum(t.triangles().values()) / 10 for t in grown])
grown = grow(30, 4, 1000, max_children={"series": 4})
ours["eq-8"] = mean_of([t.number_of_edges() / 15 for t in grown])
ours["eq-19"] = mean_of([t.average_clustering() for t in grown])

model = padic.ModularModel(30, root="series", exponents={"series": 2})
neighbours = np.array([model.tree(seed).statistics()["root children"] - 1 for seed in range(6000)])
five, ten = (neighbours == 5).sum(), (neighbours == 10).sum()
ours["eq-10"] = (ten / five, ten / five * np.sqrt(1 / five + 1 / ten))

paw = padic.decompose(nx.Graph(["ab", "ac", "bc", "cd"]))
ours["eq-6"], ours["eq-15"] = (paw.degrees()["c"], 0), (paw.triangles()["c"], 0)
ours["a-cubed"] = ours["eq-15"]
ours["remark-2"] = (padic.decompose(nx.complete_graph(4)).root.outer_graph().degree[0], 0)
model = padic.ModularModel(20, root={"prime": 0.5, "series": 0.5})
ours["lemma-2"] = mean_of([model.tree(seed).diameter() for seed in range(300)])
card([key for key in published.index if key in set(ours) - before])

# %% [markdown]
# ## The p-adic paper's closing claim
#
# It prints no figure for it: in a hierarchy an outbreak has several typical sizes, and can be held
# at a small one. On the contacts of a real high school ([notebook 13](13-stop-the-spread.ipynb)),
# we count the peaks of the law beyond ten cases. The claim holds if there are several, and if
# keeping the classes apart beats an even cut of the same cost.

# %% tags=["nbval-ignore-output"]
if datasets.available("high-school"):
    spread = padic.simulate_outbreaks(datasets.network("high-school"), R=2, groups="gt", seed=1)
    law = spread.sizes["as it is"].rolling(15, center=True).mean().loc[10:].dropna()
    peaks = law.index[find_peaks(law, prominence=law.max() / 20)[0]].tolist()
    _, apart = spread.to_frame().itertuples()
    print("peaks near", peaks)
    print("classes apart:", Estimate(apart.mean_size, apart.mean_size_stderr))
    print("an even cut:  ", Estimate(apart.mean_size_if_even, apart.mean_size_if_even_stderr))
    print("holds" if len(peaks) > 1 and spread.best else "fails")

# %% [markdown]
# ## The answer
#
# The tally of the rows that need no download:

# %%
checked = published.loc[[key for key in ours if key not in downloaded]]
pd.crosstab(checked["paper"], pd.Series(map(verdict, checked.index), checked.index, name="verdict"))

# %% [markdown]
# The p-adic paper's figures for ER and the PARG stand; its two hyperbolic fits and its
# Bohman-Frieze score do not reproduce as printed. Its closing claim holds in a real school. The
# modular paper's trees stand, but most of its formulas for the random model need a correction. A
# figure that reproduces may still not support its conclusion: for that, see
# [notebook 10](10-is-there-a-hierarchy.ipynb).
#
# ## Things to try
#
# Each has a [worked solution](solutions/16-scorecard.py), which you can paste into a new cell.
#
# 1. Choose Tianjin's Bohman-Frieze figure above. Does another density reach the paper's score?
# 2. Tighten the rule, with `verdict(key, errors=2)` for each key of `ours`. Which verdicts change?
# 3. The 140 labels of `10.14_353` can be cut to 136 in other ways. Drop four from one block, with
#    `padic.Hierarchy.from_labels`, and see how far the youth's S moves.
