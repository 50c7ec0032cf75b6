"""Pictures of a hierarchy: nested circles (Hua & Hovestadt 2021, Fig. 1), and its distances."""

from __future__ import annotations

from collections import defaultdict
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection

from padic.hierarchy import Hierarchy
from padic.plots.style import COLORS

if TYPE_CHECKING:
    import networkx as nx

MAX_LABELS = 2000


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
    points, centres, radii = _nest(hierarchy)
    draw_circles(ax, centres, radii)
    place = dict(zip(hierarchy.ordered, np.column_stack([points.real, points.imag]), strict=True))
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
    elif hierarchy.n <= 40 and hierarchy.labels[-1] < 1000 and (abs(np.diff(points)) > 0.11).all():
        for label, (x, y) in place.items():
            ax.text(x, y, str(label), ha="center", va="center", fontsize=8)
    else:
        ax.scatter(points.real, points.imag, s=min(12, 2000 / hierarchy.n), c="black", lw=0)


def draw_circles(ax: Axes, centres: np.ndarray, radii: np.ndarray) -> None:
    """Draw circles within the unit disc; their centres are complex numbers."""
    ax.add_collection(
        EllipseCollection(
            2 * radii,
            2 * radii,
            0,
            units="xy",
            offsets=np.column_stack([centres.real, centres.imag]),
            offset_transform=ax.transData,
            facecolors="#0000000A",
            edgecolors="#00000040",
            linewidths=0.6,
        )
    )
    ax.set(xlim=(-1.02, 1.02), ylim=(-1.02, 1.02), aspect="equal")
    ax.set_axis_off()


def sunflower(count: int) -> np.ndarray:
    """Return so many points, spread evenly over the unit disc."""
    turn = np.arange(count)
    return np.asarray(np.sqrt((turn + 0.5) / count) * np.exp(2.39996j * turn))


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
    prime = hierarchy.prime if hierarchy.prime < 10**6 else "r"
    names = [f"${prime}^{{-{level}}}$" if level else "1" for level in levels] + ["0"]
    key = ax.figure.colorbar(image, ax=ax, label="distance", shrink=0.8)
    key.set_ticks(range(len(names)), labels=names)
    ticks = range(0, n, -(-n // 9))
    shown = [hierarchy.ordered[order[tick]] for tick in ticks]
    labels = [f"{x:,}" if x < 10**12 else f"≈ {Decimal(x):.2e}" for x in shown]
    ax.set_xticks(ticks, labels, rotation=90 * (max(map(len, labels)) > 2))
    ax.set_yticks(ticks, labels)
    ax.set(xlabel="label, in digit order" if by_digits else "label, ascending", ylabel="label")


def _drawable(hierarchy: Hierarchy) -> int:
    if hierarchy.n > MAX_LABELS:
        raise ValueError(
            f"cannot draw {hierarchy.n:,} labels, as a picture holds {MAX_LABELS:,}; "
            "take fewer branches, or keep fewer labels"
        )
    return hierarchy.n


def _nest(hierarchy: Hierarchy) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The labels' places in digit order, and the balls' centres and radii, as complex numbers."""
    points = np.zeros(_drawable(hierarchy), complex)
    sizes = defaultdict(list)  # Of the balls that start at each place, the outermost last.
    for balls in reversed(hierarchy.balls):
        for start in balls.starts.tolist():
            sizes[start].append(balls.size)
    centres, radii, todo = [], [], [(0, 0j, 1.0, 1j)]
    while todo:
        start, centre, radius, up = todo.pop()
        if not sizes[start]:
            points[start] = centre
            continue
        centres.append(centre)
        radii.append(radius)
        stop, children = start + sizes[start].pop(), []
        while start < stop:
            children.append(start)
            start += sizes[start][-1] if sizes[start] else 1
        turn, count = np.arange(len(children)), len(children)
        if count <= 10:  # A ring; or for more, a sunflower.
            share = 1 / (1 + 1 / np.sin(np.pi / count))
            offsets = (1 - share) * up * np.exp(2j * np.pi * turn / count)
        else:
            share = 0.72 / count**0.5
            offsets = (1 - share) * sunflower(count)
        inner = centre + 0.95 * radius * offsets
        up *= 1j if count == 2 else 1  # Else pairs of pairs would all lie on one line.
        todo += [(c, at, 0.9 * radius * share, up) for c, at in zip(children, inner, strict=True)]
    return points, np.array(centres, complex), np.array(radii)
