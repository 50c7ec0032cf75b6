import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from padic.engine import edge_set


@numba.njit
def toggle(table, keys):
    """Remove each edge that is present and add each that is absent; say which were present."""
    edge_set.clear(table)
    present = np.empty(len(keys), np.bool_)
    for i, key in enumerate(keys):
        present[i] = edge_set.contains(table, key)
        if present[i]:
            edge_set.remove(table, key)
        else:
            edge_set.add(table, key)
    return present


@given(st.integers(1, 6), st.integers(0, 2**32))
def test_a_crowded_table_agrees_with_a_set(buckets, seed):
    rng = np.random.default_rng(seed)
    pool = rng.integers(1, 2**63, 7 * buckets, np.uint64)  # As many edges as there are slots.
    keys, edges, expected = np.r_[pool, rng.choice(pool, 300), pool], set(), []
    for key in keys.tolist():
        expected.append(key in edges)
        edges ^= {key}
    assert toggle(np.empty(8 * buckets, np.uint64), keys).tolist() == expected
