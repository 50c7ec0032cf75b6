"""Pictures of a modular decomposition: the tree, its modules, outer graphs and the matrix."""

import bisect
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Arc
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import NDArray

from padic import checks
from padic.modular import Node, Tree
from padic.modular.arrays import KINDS, LEAF, PRIME
from padic.modular.measures import expand
from padic.plots.layout import MAX_LINES, discs, draw_edges, note, outer_layout, vertex_points
from padic.plots.matrices import draw_matrix
from padic.plots.packing import draw_circles
from padic.plots.style import COLORS
from padic.shown import counted

TIPS = 40  # A tree of more vertices is folded, by default.
_RGBA = to_rgba_array([COLORS[kind] for kind in KINDS])
_MARKERS = ("o", "s", "D")
_NAMED = 40  # Labels are written for at most this many vertices.
_EDGES = 3000  # Past this many, one line stands for all the edges between two modules.
_LISTED = 20  # So many names fit along a side.
_SHORT_NAME = 5  # Among more, longer names would run together.
_OUTLINED = 1 / 100  # The least share of the matrix's side that is outlined,
_CLEAR = 1 / 30  # and that lies between an outline and its parent's.
_POINTS_PER_LETTER = 4.5


def tree(ax: Axes, tree: Tree, tips: int = TIPS) -> None:
    """Draw the tree from the root down, coloured by kind.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    tree : Tree
        Of any size.
    tips : int
        The most marks that it may end in. To keep to that, the smallest siblings of each kind are
        folded into a triangle, under which stands the number of vertices that it holds.
    """
    tips = checks.check_int("tips", tips, 4)
    kind, (parent, depth, size, first, _) = tree.shape.kind, tree.places

    def fold(most: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Close the nodes of `most` vertices or fewer: (open nodes, tips, their vertices)."""
        opened = (size > most) & (kind != LEAF)
        shown = np.flatnonzero(~opened & (opened[parent] | (parent < 0)))
        group = parent[shown] * np.int64(len(KINDS)) + kind[shown] if most else shown
        _, leader, member = np.unique(group, return_index=True, return_inverse=True)
        rank = first[shown[leader]].argsort()
        return np.flatnonzero(opened), shown[leader][rank], np.bincount(member, size[shown])[rank]

    options = [0, *np.unique(size[1:]).tolist()]
    inner, ends, held = fold(
        options[bisect.bisect(options, 0, key=lambda m: len(fold(m)[1]) <= tips)]
    )
    x = np.zeros(len(kind))
    x[ends] = np.arange(len(ends))
    x[inner] = (first[ends].searchsorted([first[inner], first[inner] + size[inner]]).sum(0) - 1) / 2
    below = np.r_[inner, ends][1:]
    draw_edges(ax, x + 1j * depth, np.array([below, parent[below]]), 0.7)
    for code, marker in enumerate(_MARKERS):
        own = inner[kind[inner] == code]
        ax.plot(x[own], depth[own], marker, color=COLORS[KINDS[code]], ms=7 if code else 9)
    single, folded = ends[held == 1], ends[held > 1]
    ax.plot(x[single], depth[single], ".", color=COLORS["leaf"])
    ax.scatter(x[folded], depth[folded], 50, _RGBA[kind[folded]], marker="^", zorder=2)
    texts = {end: f"{count:,.0f}" for end, count in zip(folded, held[held > 1], strict=True)}
    if tree.n <= tips:
        texts |= {end: _short(tree.labels[tree.shape.vertex[end]]) for end in single}
    room = 72 * ax.bbox.width / ax.figure.dpi / (len(ends) + 1)  # In points, for each tip.
    for end, text in texts.items():
        ax.annotate(
            text,
            (x[end], depth[end]),
            (0, -6),
            textcoords="offset points",
            ha="center",
            va="top",
            size=7,
            rotation=90 if _POINTS_PER_LETTER * len(text) + 2 > room else 0,
            parse_math=False,
        )
    deepest = max(depth[ends].max(), 1)
    ax.set(xticks=[], ylabel="depth", ylim=(1.2 * deepest, -0.08 * deepest))
    ax.set_yticks([t for t in MaxNLocator(4, integer=True).tick_values(0, deepest) if t <= deepest])
    ax.spines["bottom"].set_visible(False)


def legend(fig: Figure, folded: bool = False) -> None:
    """Add the key to the kinds of node below a figure.

    Parameters
    ----------
    fig : matplotlib.figure.Figure
        The figure.
    folded : bool
        Whether to explain a tree's triangles too.
    """
    keys = [
        (kind, marker, COLORS[kind]) for kind, marker in zip(KINDS, (*_MARKERS, "."), strict=True)
    ]
    if folded:
        keys.append(("folded, with its number of vertices", "^", COLORS["neutral"]))
    handles = [Line2D([], [], ls="", marker=m, color=color, label=name) for name, m, color in keys]
    fig.legend(handles=handles, loc="outside lower center", ncols=len(keys), frameon=False)


def modules(ax: Axes, tree: Tree) -> None:
    """Draw the graph with a circle around each strong module but the whole.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    tree : Tree
        Of at most 20,000 vertices. Past 3,000 edges, one line stands for all the edges between two
        children of a prime node, and the colour of a series node for those between its own.
    """
    centre, radius = discs(tree)
    kind = tree.shape.kind
    circled = 1 + np.flatnonzero(kind[1:] != LEAF)
    colors = _RGBA[kind[circled]]
    look = {"edgecolors": colors, "facecolors": to_rgba_array(colors, 0.25), "zorder": 2}
    draw_circles(ax, centre[circled], radius[circled], **look)
    points = vertex_points(tree, centre)
    if tree.number_of_edges() <= _EDGES:
        draw_edges(ax, points, tree.edges())
    else:
        ends = np.array(
            [np.repeat(np.arange(len(kind)), np.diff(tree.outer.rows)), tree.outer.links]
        )
        draw_edges(ax, centre, ends[:, ends[0] < ends[1]])
    _vertices(ax, points, tree.labels, np.full(tree.n, LEAF), np.ones(tree.n))


def outer(ax: Axes, node: Node) -> None:
    """Draw a node's outer graph, in which "×5" marks a child of five vertices.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    node : Node
        An inner node of at most 20,000 children. Past 30,000 edges, a note says what is left out.
    """
    if node.kind == "leaf":
        raise ValueError("a leaf has no outer graph; pass an inner node, such as tree.root")
    points, children = outer_layout(node), node.children
    pairs = len(children) * (len(children) - 1) // 2
    if node.kind == "series" and pairs > MAX_LINES:
        note(ax, f"all {pairs:,} pairs are joined")
    else:
        draw_edges(ax, points, node.outer_edges())
    names = [str(child.vertices[0]) if child.size == 1 else f"×{child.size}" for child in children]
    if len(names) > _LISTED:
        names = [name if len(name) <= _SHORT_NAME else "" for name in names]
    numbers = [child.number for child in children]
    _vertices(ax, points, names, node.tree.shape.kind[numbers], node.tree.places.size[numbers])


def neighbourhood(ax: Axes, node: Node) -> None:
    """Draw one module by name: its members on the left, and their neighbours on the right.

    Arcs are the edges among the members. Each neighbour is joined to every member.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    node : Node
        Such as ``tree.node(number)``, for a row of ``tree.table()``. Of more than 20 members or
        neighbours, the first 20 are drawn and the rest are counted.

    Examples
    --------
    >>> club = padic.decompose(padic.datasets.network("karate"))
    >>> neighbourhood(figure()[1], club.node(club.table().index[0]))
    """
    columns = {"member": node.vertices, "neighbour": node.neighbours}
    counts = [min(len(labels), _LISTED) for labels in columns.values()]
    heights = [np.arange(count) - (count - 1) / 2 for count in counts]
    for side, (title, labels) in enumerate(columns.items()):
        color = COLORS["observed" if side else node.kind]
        ax.plot(np.full(counts[side], side), heights[side], "o", color=color, ms=5)
        for y, label in zip(heights[side], labels, strict=False):
            style: dict[str, Any] = {"ha": ("right", "left")[side], "va": "center", "size": 8}
            ax.text(1.1 * side - 0.05, y, _short(label, 20), parse_math=False, **style)
        heading = counted(len(labels), title)
        if len(labels) > _LISTED:
            heading = f"{_LISTED} of {heading}"
        ax.text(side, -max(counts) / 2 - 0.3, heading, ha="center", size=9)
    ends = np.mgrid[: counts[0], counts[0] : sum(counts)].reshape(2, -1)
    draw_edges(ax, np.r_[1j * heights[0], 1 + 1j * heights[1]], ends, 0.5)
    first = node.tree.places.first[node.number]
    blocks = np.clip(node.tree.blocks() - first, 0, counts[0])
    for a, b in heights[0][expand(blocks)].T:
        size = 0.15 + 0.5 * (b - a) / counts[0], b - a
        ax.add_patch(Arc((0, (a + b) / 2), *size, theta1=-90, theta2=90, color=COLORS[node.kind]))
    ax.set(xlim=(-0.6, 1.6), ylim=(max(counts) / 2, -max(counts) / 2 - 1.2))
    ax.set_axis_off()


def matrix(ax: Axes, tree: Tree) -> None:
    """Draw the adjacency matrix in the order of the leaves, with the larger modules outlined.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    tree : Tree
        Past 250 vertices a pixel covers many pairs, and is darker the more of them are joined.
    """
    n, (parent, _, size, first, _) = tree.n, tree.places
    large = (size > max(1, _OUTLINED * n)) & (size[parent] - size > _CLEAR * n)
    look = {"edgecolors": _RGBA[tree.shape.kind[large]], "linewidths": 1.5}
    draw_matrix(ax, n, tree.blocks(), first[large], size[large], **look)
    if n <= _LISTED:
        for axis in (ax.xaxis, ax.yaxis):
            names = [_short(label) for label in tree.root.vertices]
            turn = 90 if axis is ax.xaxis and max(map(len, names)) > 2 else 0
            axis.set_ticks(np.arange(n) + 0.5, names, parse_math=False, size=8, rotation=turn)


def degrees(ax: Axes, trees: Iterable[Tree], label: str) -> None:
    """Draw the share of vertices with at least each degree.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    trees : iterable of Tree
        Their vertices are pooled.
    label : str
        The curve's name, which must be a key of `COLORS`.
    """
    values, counts = np.unique(
        [d for one in trees for d in one.degrees().values()], return_counts=True
    )
    share = counts[::-1].cumsum()[::-1] / counts.sum()
    color = COLORS[checks.check_option("label", label, tuple(COLORS))]
    ax.step(np.r_[0, values], np.r_[1, share], color=color, label=label)
    ax.set(xlabel="degree", ylabel="share with at least this degree", yscale="log")
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_locator(NullLocator())


def _vertices(ax: Axes, points: NDArray[Any], names: Sequence[Any], kind: Any, size: Any) -> None:
    named = len(points) <= _NAMED
    area = (150 if named else min(20, 1500 / len(points) + 1)) * np.minimum(np.sqrt(size), 4)
    colors = np.where((kind == LEAF)[:, None], 0.88 if named else 0.25, _RGBA[kind, :3])
    ax.scatter(points.real, points.imag, area, colors, linewidths=0, zorder=3)
    for point, name, code in zip(points, names, kind, strict=True) if named else ():
        color = "white" if code == PRIME else "black"
        ax.text(
            point.real,
            point.imag,
            _short(name),
            ha="center",
            va="center",
            size=7,
            color=color,
            parse_math=False,
        )
    ax.margins(0.1)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def _short(label: Any, most: int = 12) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= most else text[: most - 1] + "…"
