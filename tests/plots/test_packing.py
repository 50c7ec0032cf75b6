import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from padic.plots.packing import nested_circles, side_by_side


@given(st.lists(st.sampled_from([1.0, 2.0]) | st.floats(1, 300), min_size=1, max_size=80))
def test_circles_lie_close_and_do_not_overlap(radii):
    points = side_by_side(radii := np.array(radii))
    for a, b in itertools.combinations(range(len(radii)), 2):
        assert abs(points[a] - points[b]) >= radii[a] + radii[b] - 1e-6
    assert (abs(points) + radii).max() < 2.2 * np.linalg.norm(radii)


def test_equal_circles_do_not_overlap():
    for count in range(2, 60):
        points = side_by_side(np.ones(count))
        assert min(abs(a - b) for a, b in itertools.combinations(points, 2)) >= 2 - 1e-9


@given(st.lists(st.floats(0, 0.999), max_size=40))
def test_a_circle_holds_its_descendants_and_no_others(picks):
    parents = np.array([-1, *(int(pick * node) for node, pick in enumerate(picks, 1))])
    centres, radii = nested_circles(parents)

    def ancestors(node):
        return [] if node < 0 else [node, *ancestors(parents[node])]

    for a, b in itertools.combinations(range(len(parents)), 2):
        gap = abs(centres[a] - centres[b])
        assert gap < radii[a] - radii[b] if a in ancestors(b) else gap > radii[a] + radii[b] - 1e-6
