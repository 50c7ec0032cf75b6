# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How do integers hold a hierarchy?
#
# People live in households, households in streets, streets in districts. Hua & Hovestadt (2021)
# describe such a nesting with no tree at all: each person gets a whole number, and an unusual way
# of measuring the distance between numbers does the rest. This notebook builds that distance.

# %%
import itertools
from fractions import Fraction

import matplotlib.pyplot as plt
import pandas as pd

from padic import Hierarchy, digits, distance, norm, plots, valuation
from padic.widgets import Explorer, slider, text

# %% [markdown]
# ## Small means divisible
#
# Fix a prime $r$. The **valuation** $v_r(x)$ counts how often $r$ divides $x$, and the **$r$-adic
# norm** is $|x|_r = r^{-v_r(x)}$, with $|0|_r = 0$. The subject is called *p*-adic, but we write
# $r$ for the prime and keep $p$ for a probability.
#
# By hand: $40 = 2^3 \cdot 5$. So we expect the valuations 3, 0 and 1 for the primes 2, 3 and 5,
# and the norms 1/8, 1 and 1/5.


# %%
def times_divided(x, r):
    count = 0
    while x % r ** (count + 1) == 0:
        count += 1
    return count


for r in (2, 3, 5):
    v = times_divided(40, r)
    print(f"prime {r}: valuation {v}, norm {Fraction(1, r**v)}")

# %% [markdown]
# The package's `valuation` agrees. It also takes 0 and fractions, where a factor in a denominator
# counts as negative: so 5/9 is 3-adically large, with the norm 9. It is exact at any size.

# %%
print(all(valuation(x, r) == times_divided(x, r) for x in range(1, 1000) for r in (2, 3, 5)))
print(norm(Fraction(5, 9), 3), valuation(7 * 3**1000, 3))

# %% [markdown]
# ## Close means a shared beginning
#
# The **distance** between two numbers is the norm of their difference. Write them in base $r$ with
# the least significant digit *first*, so that $11 = 2 + 0 \cdot 3 + 1 \cdot 9$ reads 2, 0, 1. A
# difference is divisible by $r^l$ exactly when the first $l$ digits agree. The digits work as an
# address: district, street, house.

# %%
others = [2, 4, 10, 28]
print("the digits of 1 are", digits(1, 3, length=4))
pd.DataFrame(
    {
        "digits": [digits(x, 3, length=4) for x in others],
        "3-adic distance from 1": [str(distance(1, x, 3)) for x in others],
    },
    index=others,
)

# %% [markdown]
# So 28 is closer to 1 than 2 is.
#
# ## Every triangle is isosceles
#
# If $r^l$ divides both $x - y$ and $y - z$, it divides their sum $x - z$. That proves the
# **ultrametric inequality**, which is stronger than the triangle inequality:
#
# $$|x - z|_r \le \max(|x - y|_r,\ |y - z|_r).$$
#
# No side of a triangle can be longer than both others, so the two longest are equal. We try every
# triangle among the numbers below 27, and the ordinary distance for contrast.

# %%
triangles = list(itertools.combinations(range(27), 3))
for name, between in (("3-adic", lambda x, y: distance(x, y, 3)), ("ordinary", lambda x, y: y - x)):
    sides = [sorted([between(x, y), between(y, z), between(x, z)]) for x, y, z in triangles]
    print(f"{name}: the two longest sides are equal in {sum(b == c for _, b, c in sides)}", end="")
    print(f" of {len(triangles)} triangles")

# %% [markdown]
# It follows that "within distance $d$ of each other" is transitive. The numbers fall into disjoint
# **balls**, and each ball into smaller ones. Two balls never overlap in part. That is a hierarchy.
#
# Why this norm, and no other? **Ostrowski's theorem** says that there is hardly a choice. Ask of a
# size on the rational numbers that only 0 has size 0, that sizes multiply, and that the triangle
# inequality holds. Leave aside the trivial one, which gives every other number the size 1. Then
# the size is a power of the ordinary absolute value, or a power of an $r$-adic norm.
#
# ## A notation for hierarchies
#
# The paper's eq. 2 names a set of labels by how many values each digit may take:
#
# $$u_0.u_1.\cdots.u_m{}_{\,r} = \{a_0 + a_1 r + \dots + a_m r^m : 0 \le a_i < u_i\}.$$
#
# We type it as `3.2.3_3`: three blocks, each of two blocks, each of three labels, in base 3. A
# digit has only $r$ values, so no $u_i$ may exceed the prime.

# %%
print(Hierarchy("3.2.3_3").labels)

# %% [markdown]
# A hierarchy is **full** if every digit takes all $r$ values, **regular** if it has such a
# notation, and **general** if its labels are any others. We add **cut**: the $n$ smallest labels
# of a regular one, for when $n$ does not factor well. Here is the circular tree-map of the paper's
# Fig. 1 for each kind. A circle is a ball.

# %%
kinds = {
    "full: 3.3.3_3": Hierarchy("3.3.3_3"),
    "regular: 3.2.3_3": Hierarchy("3.2.3_3"),
    "cut: 3.2.3_3 to 14": Hierarchy("3.2.3_3", n=14),
    "general, base 3": Hierarchy.from_labels([0, 1, 2, 3, 9, 10, 18, 19], prime=3),
}
fig, axes = plots.figure(4, width=11, height=3)
for ax, (title, hierarchy) in zip(axes, kinds.items(), strict=True):
    plots.circles(ax, hierarchy)
    ax.set_title(title)
plt.show()

# %% [markdown]
# Labels in one small circle are 1/9 apart, in one large circle 1/3, and otherwise 1. The matrix of
# distances hides this while the labels ascend. Sort them by their digits, and the blocks appear.

# %%
fig, (left, right) = plots.figure(2, height=3.6)
plots.distances(left, Hierarchy("3.2.3_3"), by_digits=False)
plots.distances(right, Hierarchy("3.2.3_3"))
plt.show()

# %% [markdown]
# ## Your own notation
#
# Type a notation and press Enter. The slider cuts it to its smallest labels. Where the numbers
# would not fit, they are dots.


# %%
def draw(notation, percent):
    whole = Hierarchy(notation)
    hierarchy = whole.cut(max(1, whole.n * percent // 100))
    fig, (left, right) = plots.figure(2, height=3.8)
    plots.circles(left, hierarchy)
    plots.distances(right, hierarchy)
    left.set_title(f"Labels: {hierarchy.n:,} of {whole.n:,}")
    return fig


Explorer(
    draw, notation=text("Notation", "4.2.4_5"), percent=slider("Labels kept, %", 100, 5, 100, 5)
)

# %% [markdown]
# ## The answer
#
# Read a number's digits as an address, and the $r$-adic distance says where two addresses part.
# We proved that this distance is an ultrametric, so its balls nest; Ostrowski's theorem we only
# cited. The digit counts give the hierarchy's shape, and the prime the ratio of distances from one
# level to the next. [Notebook 03](03-degree-equivalence.ipynb) turns the distances into a graph.
#
# ## Things to try
#
# Each has a [worked solution](solutions/02-p-adic-metrics.py), which you can paste into a new cell.
#
# 1. Type `7.5.6_7`, then `7.5.6_13`. What changes, and what does not?
# 2. `16.16_17` and `2.2.2.2.2.2.2.2_2` both have 256 labels. Compare the flat with the deep one.
# 3. Compute `digits(-1, 3, length=8)`, and add 1 by hand, carrying to the right.
