import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.text import Text

from padic.modular import ModularModel, decompose
from padic.plots import figure, network, trees
from padic.plots.layout import discs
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


@pytest.mark.parametrize("n", [1, 37, 250, 750])
def test_the_matrix_shows_the_share_of_pairs_joined(axes, n):
    tree = ModularModel(n, exponents={"prime": 2}).tree(seed=n)
    trees.matrix(axes[0], tree)
    side = min(n, 250)
    dense = nx.to_numpy_array(tree.graph(), tree.root.vertices)
    share = dense.reshape(side, n // side, side, -1).mean(axis=(1, 3))
    shade = 0.2 + 0.65 * np.minimum(share / np.quantile(share[share > 0] if n > 1 else 1, 0.95), 1)
    np.testing.assert_allclose(axes[0].images[0].get_array(), np.where(share, shade, 0), atol=1e-9)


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
    with pytest.raises(ValueError, match="at most 20,000"):
        network(axes[0], nx.empty_graph(30_000))
    with pytest.raises(ValueError, match="no outer graph"):
        trees.outer(axes[0], tree.root.children[0])


def test_a_clique_is_summarised(axes):
    clique = nx.complete_graph(1000)
    trees.outer(axes[0], decompose(clique).root)
    network(axes[1], clique)
    axes[0].figure.canvas.draw()
    notes = [text.get_text() for ax in axes for text in ax.texts]
    assert notes == ["all 499,500 pairs are joined", "30,000 of 499,500 edges are drawn"]


def test_a_large_network_gives_each_vertex_a_place_of_its_own(axes):
    network(axes[0], nx.from_scipy_sparse_array(HARD["subdivided star"](3001)))
    lines, dots = axes[0].collections
    assert len(lines.get_segments()) == 3000 and len(np.unique(dots.get_offsets(), axis=0)) == 3001


@pytest.mark.parametrize("n", [120, 500, 1000, 100_000])
def test_the_counts_under_the_triangles_do_not_run_together(n):
    fig, axes = figure(3, width=10, width_ratios=[3, 2, 2])
    exponents = dict.fromkeys(("prime", "series", "parallel"), 1)
    trees.tree(axes[0], ModularModel(n, root="prime", exponents=exponents).tree(seed=2), tips=28)
    fig.canvas.draw()
    boxes = [text.get_window_extent() for text in axes[0].texts]
    assert boxes and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_one_module_shows_its_names_and_its_edges(axes):
    graph = nx.complete_bipartite_graph([r"$\nope$", "a", "b"], range(25))
    graph.add_edge("a", "b")
    trees.neighbourhood(axes[0], decompose(graph).root.children[0])
    axes[0].figure.canvas.draw()
    names = [r"$\nope$", "a", "b", "3 members", *map(str, range(20)), "20 of 25 neighbours"]
    assert [text.get_text() for text in axes[0].texts] == names
    [arc], [lines] = axes[0].patches, axes[0].collections
    assert (arc.center, arc.height, len(lines.get_segments())) == ((0, 0.5), 1, 3 * 20)
