import numba
import numpy as np
import pytest
from scipy import stats

from padic.engine import random


@numba.njit
def variates(kind, parameter, tables, count):
    out = np.empty(count)
    for index in range(count):
        state = random.stream(np.uint64(7), index)
        if kind == 0:
            out[index] = random.poisson(state, parameter)[1]
        elif kind == 1:
            out[index] = random.gamma(state, parameter)[1]
        else:
            out[index] = random.alias_draw(random.draw(state)[1], tables, np.uint64(0))
    return out


NO_TABLE = np.zeros((1, 1), np.uint64)


def fits(drawn, law):
    borders = np.unique(law.ppf(np.linspace(0.0005, 0.9995, 40)))
    expected = np.diff([0, *law.cdf(borders), 1]) * len(drawn)
    found = np.bincount(borders.searchsorted(drawn), minlength=len(expected))
    return stats.chisquare(found, expected).pvalue > 1e-4


@pytest.mark.parametrize("mean", [0.01, 3, 9.99, 10, 127, 5000, 1e9])
def test_poisson_counts(mean):
    assert fits(variates(0, float(mean), NO_TABLE, 300_000), stats.poisson(mean))
    if mean <= random.TABLED:
        tables = random.poisson_tables(np.array([mean], float))
        assert fits(variates(2, 0.0, tables, 300_000), stats.poisson(mean))


@pytest.mark.parametrize("shape", [0.05, 1, 2.5, 1e6])
def test_gamma_variates(shape):
    assert fits(variates(1, float(shape), NO_TABLE, 300_000), stats.gamma(shape))


def test_alias_tables_hold_their_weights():
    weights = np.random.default_rng(1).random((50, 9)) ** 8
    weights[:, 4] = 0
    for row, table in zip(weights, random.alias_tables(weights), strict=True):
        own = (table >> np.uint64(24)) / 2**40
        shares = own + np.bincount((table % 2**24).astype(int), 1 - own, minlength=9)
        assert shares / 9 == pytest.approx(row / row.sum(), abs=1e-11)
        assert shares[4] == 0
