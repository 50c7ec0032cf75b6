import itertools
import math
import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from padic import Hierarchy
from tests import oracles


@st.composite
def notations(draw):
    prime = draw(st.sampled_from([2, 3, 5, 10**9 + 7]))
    shape = draw(st.lists(st.integers(1, min(prime, 4)), min_size=1, max_size=4))
    return f"{'.'.join(map(str, shape))}_{prime}", draw(st.integers(1, math.prod(shape)))


def assert_balls_hold_the_distances(hierarchy):
    level = {}
    for balls in hierarchy.balls:
        for start in balls.starts.tolist():
            for pair in itertools.combinations(hierarchy.ordered[start : start + balls.size], 2):
                assert level.get(frozenset(pair), -1) == balls.above
                level[frozenset(pair)] = balls.level
    pairs = itertools.combinations(hierarchy.labels, 2)
    assert level == {frozenset((a, b)): oracles.valuation(b - a, hierarchy.prime) for a, b in pairs}
    assert hierarchy.pairs == Counter(level.values())


@given(notations())
def test_regular_and_cut_hierarchies(case):
    hierarchy = Hierarchy(*case)
    assert list(hierarchy.labels) == oracles.labels(*case)
    assert hierarchy == Hierarchy(case[0]).cut(case[1]) == pickle.loads(pickle.dumps(hierarchy))
    assert_balls_hold_the_distances(hierarchy)


@given(
    st.sets(st.integers(0, 200) | st.integers(0, 2**80), min_size=1, max_size=25),
    st.sampled_from([2, 3, 7]),
)
def test_general_hierarchies(labels, prime):
    hierarchy = Hierarchy.from_labels(labels, prime)
    assert list(hierarchy.labels) == sorted(labels)
    assert_balls_hold_the_distances(hierarchy)


def test_a_cut_of_an_astronomical_hierarchy_is_cheap():
    assert Hierarchy(".".join("2" * 200) + "_2", n=5).labels == (0, 1, 2, 3, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Hierarchy("3.2_4"), "must be prime"),
        (lambda: Hierarchy("4.2_3"), "only 3 digits"),
        (lambda: Hierarchy("3.0_3"), "at least one branch"),
        (lambda: Hierarchy("3,2_3"), "cannot read"),
        (lambda: Hierarchy("3.2_3", n=7), "only 6 labels"),
        (lambda: Hierarchy("1009.1009.1009_1009"), "at most 100,000,000"),
        (lambda: Hierarchy.from_labels([1, 4, 1], 3), "label 1 is repeated"),
        (lambda: Hierarchy.from_labels([-1], 3), "at least 0"),
        (lambda: Hierarchy.from_labels([], 3), "at least 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
