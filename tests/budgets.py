"""A tenth of the draws behind a test of sizes or a fit, for tests of neither level nor power."""

from contextlib import contextmanager
from functools import lru_cache

import pytest

from padic.inference import classifier, fit, hierarchy_test, power, search, size_test

BUDGETS = {
    size_test: ("TRAINING_ROWS", "TRAINING_VERTICES", "TESTED_VERTICES", "MOST_SIMULATIONS"),
    classifier: ("ROWS", "HIERARCHY_ROWS", "CHECKED_ROWS"),
    search: ("ROUND_SECONDS",),
    fit: ("SCORE_SECONDS",),
}
# What these budgets give is kept apart from what the full ones gave.
TRAIN, SIZE_TEST = lru_cache(size_test.train.__wrapped__), lru_cache(8)(size_test.SizeTest)


def shrink(patch):
    for module, names in BUDGETS.items():
        for name in names:
            budget = getattr(module, name)
            patch.setattr(module, name, type(budget)(budget / 10))
    patch.setattr(size_test, "train", TRAIN)
    for module in (size_test, hierarchy_test, power):
        patch.setattr(module, "size_test", SIZE_TEST)


@contextmanager
def small_budgets():
    """It also decorates a single test. For a whole file, use the fixture of this name."""
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        yield
