import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import digits, distance, norm, valuation
from tests import oracles

primes = st.sampled_from([2, 3, 5, 59, 2**61 - 1])
rationals = st.one_of(st.integers(), st.fractions())


def test_the_papers_examples():
    assert [norm(40, r) for r in (2, 3, 5)] == [Fraction(1, 8), 1, Fraction(1, 5)]
    assert digits(11, 3) == (2, 0, 1)
    assert (valuation(0, 7), norm(0, 7), digits(0, 7)) == (math.inf, 0, (0,))


@given(st.integers().filter(bool), st.integers(1), primes)
def test_valuation_matches_the_definition(a, b, prime):
    expected = oracles.valuation(a, prime) - oracles.valuation(b, prime)
    assert valuation(Fraction(a, b), prime) == expected


def test_huge_and_numpy_numbers_stay_exact():
    assert valuation(7 * 3**50_001, 3) == 50_001
    assert digits(3**700 + 2 * 3**300, 3) == (0,) * 300 + (2,) + (0,) * 399 + (1,)
    assert norm(3**100, np.int64(3)) == Fraction(1, 3**100)
    assert distance(np.uint8(1), np.uint8(10), 3) == Fraction(1, 9)


@given(rationals, rationals, rationals, primes)
def test_the_norm_is_multiplicative_and_ultrametric(x, y, z, prime):
    assert norm(x * y, prime) == norm(x, prime) * norm(y, prime)
    assert distance(x, z, prime) <= max(distance(x, y, prime), distance(y, z, prime))


@given(rationals, primes, st.integers(1, 12))
def test_digits_converge_to_the_number(x, prime, length):
    x *= max(1, norm(x, prime))
    found = digits(x, prime, length)
    assert len(found) == length and all(0 <= d < prime for d in found)
    assert valuation(x - sum(d * prime**i for i, d in enumerate(found)), prime) >= length


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: valuation(4, 6), ValueError, "must be prime.*try 7"),
        (lambda: valuation(4, 1), ValueError, "must be prime"),
        (lambda: valuation(4, -3), ValueError, "must be prime"),
        (lambda: valuation(4, 2**64 + 1), ValueError, "must be prime"),
        (lambda: norm(0.5, 2), TypeError, "Fraction"),
        (lambda: digits(-1, 3), ValueError, "length="),
        (lambda: digits(Fraction(1, 3), 3, 4), ValueError, "before the point"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
