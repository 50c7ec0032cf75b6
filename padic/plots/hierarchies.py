"""Pictures of a hierarchy: nested circles (Hua & Hovestadt 2021, Fig. 1), and its distances."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from padic.hierarchy import Hierarchy
from padic.plots.packing import Points, Radii, draw_circles, nested_circles
from padic.plots.style import COLORS

if TYPE_CHECKING:
    import networkx as nx

MAX_LABELS = 2000
# Labels are written if they are this few, this short, and this far apart in the unit disc.
FEW_LABELS, SHORT_LABEL, ROOM = 40, 1000, 0.1
LONG_PRIME, LONG_LABEL = 10**6, 10**12  # Such numbers are abbreviated on an axis.
TICKS = 9


def circles(
    ax: Axes, hierarchy: Hierarchy, graph: nx.Graph | None = None, family: str = "PARG"
) -> None:
    """Draw each ball as a circle around its labels.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    hierarchy : Hierarchy
        With at most 2,000 labels.
    graph : networkx.Graph, optional
        Its vertices, in order, stand for the ascending labels. Its edges are drawn too, with the
        largest component in colour and the second largest in black.
    family : str, default "PARG"
        A key of `COLORS`, for that colour.

    Examples
    --------
    >>> model = padic.PARG("8.17_59", p=0.011)
    >>> circles(figure()[1], model.hierarchy, model.graph(seed=1))
    """
    points, centres, radii = nested_balls(hierarchy)
    draw_circles(ax, centres, radii)
    place = dict(zip(hierarchy.ordered, np.column_stack([points.real, points.imag]), strict=True))
    is_legible = hierarchy.n <= FEW_LABELS and hierarchy.labels[-1] < SHORT_LABEL
    if graph is not None:
        import networkx as nx

        place = dict(zip(graph, map(place.__getitem__, hierarchy.labels), strict=True))
        color = dict.fromkeys(graph, COLORS["neutral"])
        parts = sorted(nx.connected_components(graph), key=len, reverse=True)
        for part, shade in zip(parts, (COLORS[family], COLORS["observed"]), strict=False):
            color.update(dict.fromkeys(part, shade))
        ends = [(place[a], place[b]) for a, b in graph.edges]
        ax.add_collection(LineCollection(ends, colors=[color[a] for a, _ in graph.edges], lw=0.8))
        x, y = np.transpose(list(place.values()))
        ax.scatter(x, y, s=12, c=list(color.values()), zorder=3)
    elif is_legible and (abs(np.diff(points)) > ROOM).all():
        for label, (x, y) in place.items():
            ax.text(x, y, str(label), ha="center", va="center", fontsize=8)
    else:
        ax.scatter(points.real, points.imag, s=min(12, 2000 / hierarchy.n), c="black", lw=0)


def distances(ax: Axes, hierarchy: Hierarchy, *, by_digits: bool = True) -> None:
    """Draw the matrix of p-adic distances.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    hierarchy : Hierarchy
        With at most 2,000 labels.
    by_digits : bool, default True
        Put the labels in digit order, which shows the balls as blocks. Otherwise they ascend.
    """
    n, levels = _drawable(hierarchy), list(hierarchy.pairs)
    depth = np.zeros((n, n), np.int16)
    for level, _, size, starts in hierarchy.balls:
        for start in starts.tolist():
            depth[start : start + size, start : start + size] = levels.index(level)
    np.fill_diagonal(depth, len(levels))
    order = list(range(n)) if by_digits else sorted(range(n), key=hierarchy.ordered.__getitem__)
    shades = colormaps["cividis"].resampled(len(levels) + 1).reversed()
    image = ax.imshow(
        depth[np.ix_(order, order)], shades, vmin=-0.5, vmax=len(levels) + 0.5, interpolation="none"
    )
    prime = hierarchy.prime if hierarchy.prime < LONG_PRIME else "r"
    names = [f"${prime}^{{-{level}}}$" if level else "1" for level in levels] + ["0"]
    key = ax.figure.colorbar(image, ax=ax, label="distance", shrink=0.8)
    key.set_ticks(range(len(names)), labels=names)
    ticks = range(0, n, -(-n // TICKS))
    shown = [hierarchy.ordered[order[tick]] for tick in ticks]
    labels = [f"{x:,}" if x < LONG_LABEL else f"≈ {Decimal(x):.2e}" for x in shown]
    ax.set_xticks(ticks, labels, rotation=90 if max(map(len, labels)) > 2 else 0)
    ax.set_yticks(ticks, labels)
    ax.set(xlabel="label, in digit order" if by_digits else "label, ascending", ylabel="label")


def _drawable(hierarchy: Hierarchy) -> int:
    if hierarchy.n > MAX_LABELS:
        raise ValueError(
            f"cannot draw {hierarchy.n:,} labels, as a picture holds {MAX_LABELS:,}; "
            "take fewer branches, or keep fewer labels"
        )
    return hierarchy.n


def nested_balls(hierarchy: Hierarchy) -> tuple[Points, Points, Radii]:
    """Return the labels' places in digit order, and the balls' centres and radii."""
    n = _drawable(hierarchy)
    spans = [(first, x.size) for x in hierarchy.balls for first in x.starts.tolist()]
    spans = sorted([*spans, *((place, 1) for place in range(n))], key=lambda x: (x[0], -x[1]))
    parents, around = [], [(-1, n + 1)]  # The open balls, each with its end.
    for node, (first, size) in enumerate(spans):
        while around[-1][1] <= first:
            around.pop()
        parents.append(around[-1][0])
        around.append((node, first + size))
    centres, radii = nested_circles(np.array(parents))
    is_label = np.array([size == 1 for _, size in spans])
    return centres[is_label] / radii[0], centres[~is_label] / radii[0], radii[~is_label] / radii[0]
