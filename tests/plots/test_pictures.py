import itertools

import networkx as nx
import numpy as np
import pytest

from padic import Hierarchy, Observation, assess, plots, size_distribution
from padic.plots.hierarchies import nested_balls
from padic.plots.style import png
from tests import oracles

SHAPES = [
    Hierarchy("3.2.3_3", n=14),
    Hierarchy("12.1.3_13"),
    Hierarchy.from_labels([0, 1, 3, 9], 3),
]


@pytest.mark.parametrize("hierarchy", SHAPES, ids=str)
def test_the_circles_hold_exactly_the_balls(hierarchy):
    points, centres, radii = nested_balls(hierarchy)
    drawn = {
        tuple(np.flatnonzero(abs(points - c) < r)) for c, r in zip(centres, radii, strict=True)
    }
    assert drawn == {tuple(range(s, s + b.size)) for b in hierarchy.balls for s in b.starts}


@pytest.mark.parametrize("hierarchy", SHAPES, ids=str)
def test_the_matrix_shows_each_pairs_level(hierarchy):
    ax = plots.figure()[1]
    plots.distances(ax, hierarchy, by_digits=False)
    shown, levels = ax.images[0].get_array(), list(hierarchy.pairs)
    for (i, a), (j, b) in itertools.combinations(enumerate(hierarchy.labels), 2):
        assert levels[shown[i, j]] == oracles.valuation(b - a, hierarchy.prime)


def test_a_network_shows_every_vertex_and_edge():
    ax = plots.figure()[1]
    plots.network(ax, nx.disjoint_union(nx.path_graph(5), nx.empty_graph(3)))
    lines, dots = ax.collections
    assert len(lines.get_segments()) == 4 and dots.get_array().tolist() == [5] * 5 + [1] * 3


def test_the_smallest_cases_render():
    fig, axes = plots.figure(4)
    plots.circles(axes[0], Hierarchy("1_2"))
    plots.distances(axes[1], Hierarchy("1_2"))
    plots.assessment(axes[2:], assess([1, 1]))
    assert png(fig).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("label", "shown"),
    [(2_076_289_199, "2,076,289,199"), (7 * 10**400, "≈ 7.00e+400")],
    ids=["whole", "huge"],
)
def test_a_label_is_never_cut(label, shown):
    ax = plots.figure()[1]
    plots.distances(ax, Hierarchy.from_labels([0, label], 3), by_digits=False)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["0", shown]


def test_too_many_labels_are_counted_as_cut():
    with pytest.raises(ValueError, match="cannot draw 4,900 labels"):
        plots.circles(plots.figure()[1], Hierarchy("99.99_101", n=4900))


def test_binned_sizes_keep_their_probability_and_each_rank_its_colour():
    drawn = [[5, 1], [4, 2], [3, 3], [3, 1]]
    ax, laws = plots.figure()[1], [size_distribution(drawn, rank) for rank in (1, 2)]
    plots.sizes(ax, laws, "ER", Observation(9, [4, 2]), step=2)
    largest, second, *observed = ax.lines
    assert largest.get_xydata().tolist() == [[0.5, 0], [2.5, 0.5], [4.5, 0.5], [6.5, 0]]
    assert second.get_xydata().tolist() == [[0.5, 0.5], [2.5, 0.5], [4.5, 0]]
    assert [line.get_color() for line in observed] == [largest.get_color(), second.get_color()]
    assert largest.get_color() != second.get_color()
