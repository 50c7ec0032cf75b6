"""Pictures of nested groups: circles, the matrix in tree order, and links by distance."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from padic.groups.clusters import Clusters
from padic.groups.ratio import clopper_pearson
from padic.groups.tree import GroupTree
from padic.network import Array, Network
from padic.plots.matrices import draw_matrix
from padic.plots.packing import Points, draw_circles, nested_circles
from padic.plots.style import COLORS, inert, plain_log_ticks

if TYPE_CHECKING:
    from padic.groups.found import Groups
    from padic.groups.given import GroupFit

MAX_EDGES = 2500  # A tree-map draws a sample of this many.
SHADES = np.delete(colormaps["tab20"](range(20)), [14, 15], axis=0)  # Grey is for the rest.
# Chosen by eye: the ink that all lines, and all dots, share; and the least and most for one.
LINE_INK, LINE_ALPHAS = 150, (0.06, 0.4)
DOT_INK, DOT_AREAS = 5000, (0.6, 24)
LEGIBLE, LEGIBLE_RIM = 0.035, 0.12  # A smaller share of the picture has no room for a number.
FINEST: dict[str, Any] = {
    "size": 8,
    "bbox": {"boxstyle": "circle,pad=0.15", "fc": "w", "lw": 0, "alpha": 0.85},
}
COARSEST: dict[str, Any] = {
    "size": 8,
    "color": "w",
    "bbox": {"boxstyle": "round,pad=0.2", "fc": "0.35", "lw": 0},
}


def treemap(ax: Axes, groups: Groups | GroupFit | Clusters, color: str | None = None) -> None:
    """Draw each group as a circle around its members, as in Fig. 1 of Hua & Hovestadt (2021).

    A circle bears the group's number at the finest level, or on its rim that at the coarsest. The
    heavier a link, the darker its line. A vertex that fits no group lies outside the circles. Of
    clusters, only the links that hold them together are drawn.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    groups : Groups, GroupFit or Clusters
        From `padic.find_groups`, `padic.fit_groups` or `padic.find_clusters`.
    color : str, optional
        A vertex attribute, whose 18 commonest values get a colour. By default the colour is that
        of the coarsest group.

    Examples
    --------
    >>> found = padic.find_groups(padic.PARG("4.9_29", p=0.2).graph(seed=1), seed=1)
    >>> fig, (left, right) = figure(2)
    >>> treemap(left, found)
    >>> matrix(right, found)
    """
    tree = groups.tree.without_singles() if isinstance(groups, Clusters) else groups.tree
    if tree is None or len(tree.parents) == 1:
        _nothing(ax)
        return
    values = np.where(tree.levels[0] > 0, tree.levels[0].astype(str), "")
    if color is not None:
        values = _attribute(groups.network, tree.placed, color)
    order, count = np.argsort(values, kind="stable"), len(tree.parents)
    centres, radii = nested_circles(np.concatenate([tree.parents, tree.leaves[tree.placed[order]]]))
    points = centres[count:][np.argsort(order)]
    draw_circles(ax, centres[1:count], radii[1:count])
    _numbers(ax, tree, centres, radii)
    ends, strengths = _links(groups, tree)
    sample = np.random.default_rng(0).permutation(len(strengths))[:MAX_EDGES]
    shown = points[ends[:, sample].T]
    faint = strengths[sample] / strengths.mean() * np.clip(LINE_INK / len(shown), *LINE_ALPHAS)
    lines = np.stack([shown.real, shown.imag], axis=-1)
    ax.add_collection(LineCollection(list(lines), colors="0.3", alpha=faint.clip(0, 1), lw=0.4))
    _dots(ax, points, values, with_key=color is not None)


def matrix(ax: Axes, groups: Groups | GroupFit) -> None:
    """Draw the adjacency matrix in tree order, with a square around each group.

    The numbers are those of the finest groups. The heavier a link, the darker its dot.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    groups : Groups or GroupFit
        From `padic.find_groups` or `padic.fit_groups`.
    """
    if (tree := groups.tree) is None:
        _nothing(ax)
        return
    order, (ends, strengths) = np.lexsort(tree.branches[::-1]), _links(groups, tree)
    u, v = np.argsort(order)[ends]
    nodes, cells = np.unique(tree.nodes[:, order], return_index=True)
    blocks, outline = np.column_stack([u, u + 1, v, v + 1]), COLORS["PARG"]
    first, size = cells[nodes > 0] % len(order), tree.sizes[nodes[nodes > 0]]
    draw_matrix(ax, len(order), blocks, first, size, strengths, edgecolors=outline, linewidths=0.7)
    numbers, first, size = np.unique(tree.levels[-1, order], return_index=True, return_counts=True)
    shown = (numbers > 0) & (size >= LEGIBLE * len(order))
    ax.set_yticks((first + size / 2)[shown], numbers[shown], fontsize=8)
    ax.set(ylabel="group")


def link_rates(ax: Axes, groups: Groups) -> None:
    """Draw the chance of a link against p-adic distance, with 95% intervals.

    One ratio for all levels is a straight line, which is flat across a level that is no step.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    groups : Groups
        From `padic.find_groups`.
    """
    if not groups.ratio:
        _nothing(ax)
        return
    names = [f"${groups.prime}^{{-{k}}}$" if k else "1" for k in range(len(groups.steps))]
    chances(ax, *groups.counts, groups.ratio.value, groups.steps, names)
    ax.set(xlabel="p-adic distance, far to near")


def chances(
    ax: Axes, pairs: Array, edges: Array, ratio: float, steps: Array, names: list[str]
) -> None:
    """Draw each level's chance of a link, and the line that rises by a ratio at each step."""
    levels = np.arange(len(pairs))
    low, high = clopper_pearson(edges, pairs)
    seen, black = edges > 0, COLORS["observed"]
    ax.vlines(levels[seen], low[seen], high[seen], black)
    ax.plot(levels[seen], (edges / pairs)[seen], "o", color=black, label="observed")
    if not seen.all():
        ax.plot(levels[~seen], high[~seen], "v", color=black, mfc="none", label="no link: at most")
    if np.isfinite(ratio):
        line = ratio**steps * edges.sum() / (pairs @ ratio**steps)
        ax.plot(levels, line, color=COLORS["PARG"], label=f"best single ratio, {ratio:.3g}")
    ax.set_xticks(levels, names)
    ax.set(yscale="log", ylabel="chance of a link")
    plain_log_ticks(ax.yaxis)
    ax.legend(frameon=False)


def _links(groups: Groups | GroupFit | Clusters, tree: GroupTree) -> tuple[Array, Array]:
    """The edges among the tree's vertices, and the rank of each one's weight, or else 1."""
    if isinstance(groups, Clusters):
        return groups.backbone, np.ones(groups.backbone.shape[1])
    network = groups.network
    ranks = np.ones(network.edges) if network.ranks is None else network.ranks
    return network.among(tree.placed), ranks[network.is_among(tree.placed)]


def _numbers(ax: Axes, tree: GroupTree, centres: Points, radii: Array) -> None:
    groups, last = tree.groups, len(tree.levels)
    for level, least, look in ((last, LEGIBLE, FINEST), (1, LEGIBLE_RIM, COARSEST))[: min(last, 2)]:
        nodes = groups["node"][groups["level"] == level]
        for number, node in nodes[radii[nodes] >= least * radii[0]].items():
            place = centres[node] if level == last else centres[node] + 1j * radii[node]
            ax.text(place.real, place.imag, str(number), ha="center", va="center", zorder=4, **look)


def _nothing(ax: Axes) -> None:
    ax.text(0.5, 0.5, "No groups", ha="center", va="center", transform=ax.transAxes)
    ax.set_axis_off()


def _attribute(network: Network, placed: Array, name: str) -> Array:
    """Each vertex's value as text, which is empty if it has none."""
    known = [network.attributes.get(network.labels[v], {}).get(name) for v in placed.tolist()]
    if all(value is None for value in known):
        present = sorted({str(key) for own in network.attributes.values() for key in own})
        raise ValueError(f"the vertices have no attribute {name!r}; they have {present}")
    return np.array(["" if value is None else str(value) for value in known])


def _dots(ax: Axes, points: Points, values: Array, with_key: bool) -> None:
    names, counts = np.unique(values[values != ""], return_counts=True)
    commonest = names[np.argsort(-counts, kind="stable")[: len(SHADES)]].tolist()
    common = sorted(commonest, key=lambda name: (len(name) if name.isdecimal() else np.inf, name))
    shades = SHADES if len(common) > len(SHADES) / 2 else SHADES[::2]  # They come in like pairs.
    area = float(np.clip(DOT_INK / len(points), *DOT_AREAS))
    parts = [(x, points[values == x], shade) for x, shade in zip(common, shades, strict=False)]
    if len(rest := points[~np.isin(values, common)]):
        parts.append(("other or unknown", rest, "0.6"))
    dots = [ax.scatter(x.real, x.imag, area, color=shade, lw=0, zorder=3) for _, x, shade in parts]
    if with_key:
        place: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "fontsize": 8}
        labels, scale = [inert(name) for name, *_ in parts], (max(DOT_AREAS) / area) ** 0.5
        ax.legend(dots, labels, frameon=False, markerscale=scale, **place)
