import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.text import Text

from padic.modular import ModularModel, decompose
from padic.modular.layout import discs
from padic.plots import figure, trees
from tests.modular.graphs import HARD, threshold

pytestmark = pytest.mark.filterwarnings("error")
CASES = {
    "one vertex": lambda: decompose(nx.empty_graph(1)),
    "no edges": lambda: decompose(nx.empty_graph(5)),
    "club": lambda: decompose(nx.karate_club_graph()),
    "star": lambda: decompose(HARD["star"](3000)),
    "deep": lambda: decompose(threshold(1200)),
    "generated": lambda: ModularModel(2000, exponents={"prime": 0}).tree(seed=1),
}


@pytest.fixture
def axes():
    fig, axes = figure(4)
    yield axes
    plt.close(fig)


@pytest.mark.parametrize("case", CASES)
def test_a_folded_tree_has_few_tips_and_counts_every_vertex(axes, case):
    tree = CASES[case]()
    trees.tree(axes[0], tree, tips=25)
    trees.modules(axes[1], tree)
    trees.degrees(axes[2], [tree], "observed")
    trees.legend(axes[0].figure, folded=True)
    axes[0].figure.canvas.draw()
    leaves = len(axes[0].lines[-1].get_xdata())
    folded = [int(text.get_text().replace(",", "")) for text in axes[0].texts] * (tree.n > 25)
    assert leaves + len(folded) <= 25 and leaves + sum(folded) == tree.n
    assert len(axes[1].collections[-1].get_offsets()) == tree.n


@pytest.mark.parametrize("n", [1, 37, 200, 600])
def test_the_matrix_shows_the_share_of_pairs_joined(axes, n):
    tree = ModularModel(n, exponents={"prime": 2}).tree(seed=n)
    trees.matrix(axes[0], tree)
    side = min(n, 200)
    dense = nx.to_numpy_array(tree.graph(), tree.root.vertices)
    share = dense.reshape(side, n // side, side, -1).mean(axis=(1, 3))
    np.testing.assert_allclose(
        axes[0].images[0].get_array(), (share > 0) * 0.3 + 0.7 * share, atol=1e-9
    )


def test_each_circle_holds_its_own_vertices_and_no_others():
    for seed in range(8):
        tree = ModularModel(60, exponents={"prime": 1, "parallel": 1}).tree(seed)
        centre, radius = discs(tree)
        for node, leaf in itertools.product(tree.nodes(), tree.nodes("leaf")):
            inside = abs(centre[leaf.number] - centre[node.number]) < radius[node.number]
            assert inside == (leaf.vertices[0] in node.vertices)


def test_labels_stay_text(axes):
    labels = ["$x$", r"$\nope$", "<b>", "a_b"]
    tree = decompose(nx.path_graph(labels))
    for draw, ax in zip((trees.tree, trees.modules, trees.matrix), axes, strict=False):
        draw(ax, tree)
    trees.outer(axes[3], tree.root)
    axes[0].figure.canvas.draw()
    for ax in axes:
        texts = [text for text in ax.findobj(Text) if text.get_text() in labels]
        assert {text.get_text() for text in texts} == set(labels)
        assert not any(text.get_parse_math() for text in texts)


def test_what_cannot_be_drawn_is_refused(axes):
    tree = decompose(HARD["path"](30_000))
    with pytest.raises(ValueError, match="at most 20,000"):
        trees.modules(axes[0], tree)
    with pytest.raises(ValueError, match="no outer graph"):
        trees.outer(axes[0], tree.root.children[0])
