import math
from collections import Counter

import mpmath
import networkx as nx
import numpy as np
import pytest
from scipy import stats

from padic import ER
from tests import oracles


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("p", [0, 1e-17, 0.3, 0.97, 1])
def test_the_exact_law_matches_enumeration(n, p):
    law = Counter()
    for graph, chance in oracles.every_graph(oracles.er_chances(n, p)):
        sizes = sorted(map(len, nx.connected_components(graph)), reverse=True) + [0] * n
        for k in range(1, n + 2):
            law[tuple(sizes[:k])] += chance
    for sizes, chance in law.items():
        assert ER(n, p).probability(sizes[::-1]) == pytest.approx(chance, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("n", "np_", "sizes", "expected"),
    [
        (136, 1.379, [44, 17, 11], 3.10855312e-5),
        (136, 1.41, [55, 17], 3.74423512e-4),
        (416, 0.5, [9], 0.140749492),
    ],
)
def test_independent_values(n, np_, sizes, expected):
    assert ER(n, np_ / n).probability(sizes) == pytest.approx(expected, rel=1e-8)


def test_connectedness_where_the_textbook_recursion_cancels():
    expected = float(oracles.connected_chance(60, 2**-7))
    assert ER(60, 2**-7).probability([60]) == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("np_", [0.5, 1, 3, 9, 1500])
def test_the_law_sums_to_one_at_n_2000(np_):
    assert ER(2000, np_ / 2000).largest_distribution().sum() == pytest.approx(1, rel=1e-8)


def test_a_tail_at_n_2000_matches_its_closed_form():
    n, p = 2000, mpmath.mpf(1e-5)  # The largest has two vertices if the edges form a matching.
    with mpmath.workdps(40):
        f = mpmath.factorial
        terms = (
            f(n) / (f(m) * f(n - 2 * m) * 2**m) * p**m * (1 - p) ** (math.comb(n, 2) - m)
            for m in range(1, n // 2 + 1)
        )
        assert ER(n, 1e-5).probability([2]) == pytest.approx(float(sum(terms)), rel=1e-9)


@pytest.mark.parametrize("n", [136, 1000])
def test_simulation_meets_the_exact_law(n):
    model, draws = ER(n, 1.3 / n), 300_000
    found = np.bincount(model.largest_components(draws, k=1, seed=1)[:, 0], minlength=n + 1)
    expected = model.largest_distribution() * draws
    common = expected > 20
    pooled = [np.append(x[common], x[~common].sum()) for x in (found, expected)]
    assert stats.chisquare(*pooled).pvalue > 1e-4


def test_bad_input():
    with pytest.raises(ValueError, match="stops at n = 5,000"):
        ER(10**8, 0.5).probability([3])
    with pytest.raises(ValueError, match="sum to at most"):
        ER(10, 0.5).probability([6, 5])
