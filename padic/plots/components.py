"""Pictures of fits, of component sizes, and of a network's components."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from padic.checks import check_int
from padic.plots.layout import MAX_DRAWN, component_layout, draw_edges
from padic.plots.style import COLORS

if TYPE_CHECKING:
    import networkx as nx

    from padic.inference.fit import Fit
    from padic.inference.observation import Observation
    from padic.inference.similarity import Distribution

_SPRING_WORK = 1_000_000  # Springs act on all pairs; this many take about a second.
RANKS = (("largest", "-"), ("second", "--"), ("third", "-."))
SCORES = {
    "S": "similarity S",
    "T": "similarity T",
    "binned": "binned error",
    "distance": "distance",
}


def band(ax: Axes, x: Any, values: Any, stderr: Any, color: str, **line: Any) -> None:
    """Draw a line within a band of two standard errors.

    >>> band(figure()[1], [1, 2], np.array([0.2, 0.3]), 0.01, COLORS["ER"], label="ER")
    """
    ax.fill_between(x, values - 2 * stderr, values + 2 * stderr, color=color, alpha=0.3, lw=0)
    ax.plot(x, values, color=color, **line)


def curves(ax: Axes, *fits: Fit) -> None:
    """Draw each fit's score against mean degree; a dot marks the winner on its fresh draws.

    >>> curves(figure()[1], padic.fit([4, 2, 1, 1], padic.ER, realizations=400, seed=1))
    """
    for fit in fits:
        curve, color = fit.curve, COLORS[fit.family]
        label = f"{fit.family} {getattr(fit.model, 'hierarchy', '')}".strip()
        band(ax, curve.mean_degrees, curve.values, curve.stderr, color, label=label)
        ax.errorbar(fit.mean_degree, fit.score.value, 2 * fit.score.stderr, fmt="o", color=color)
        ax.set(xlabel="mean degree", ylabel=SCORES[fit.metric])
    ax.legend(frameon=False)


def sizes(
    ax: Axes, laws: Sequence[Distribution | None], family: str, seen: Observation | None = None
) -> None:
    """Draw the size distributions of up to three largest components; None skips a rank.

    Dotted lines mark the observed sizes.

    >>> sizes(figure()[1], [padic.size_distribution([[3, 1], [2, 2]])], "ER")
    """
    for law, (label, style) in zip(laws, RANKS, strict=False):
        if law is not None:
            x = np.arange(len(law.value))
            band(ax, x, *law, COLORS[family], label=label, linestyle=style, linewidth=1.2)
    for rank, size in enumerate(seen.sizes[: len(laws)] if seen else ()):
        label = "" if rank else "observed"
        ax.axvline(size, color=COLORS["observed"], linestyle=":", linewidth=1, label=label)
    ax.set(xlabel="component size", ylabel="probability", xlim=(0, None), ylim=(0, None))
    ax.legend(frameon=False, loc="upper right")


def network(ax: Axes, graph: nx.Graph) -> None:
    """Draw a graph's components side by side, the largest first and darkest.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    graph : networkx.Graph
        Undirected, with at most 20,000 vertices. Past 30,000 edges a random sample is drawn, and
        a note says so.
    """
    import networkx as nx

    check_int("the number of vertices drawn", len(graph), 1, MAX_DRAWN)
    layout = cache(component_layout)  # Small components repeat.
    index = {vertex: i for i, vertex in enumerate(graph)}
    points, size_of = np.zeros(len(graph), complex), np.zeros(len(graph), int)
    width, x, y, height = 1.25 * len(graph) ** 0.5, 0.0, 0.0, 0.0
    for part in sorted(nx.connected_components(graph), key=len, reverse=True):
        side, members = len(part) ** 0.5, sorted(part, key=index.__getitem__)
        if x + side > width:  # Start a new shelf.
            x, y, height = 0.0, y + height, 0.0
        local = {vertex: i for i, vertex in enumerate(members)}
        edges = tuple((local[a], local[b]) for a, b in graph.edges(members))
        unit = layout(len(part), edges, springs=len(part) * len(graph) <= _SPRING_WORK)
        rows = [index[vertex] for vertex in members]
        points[rows] = complex(x + side / 2, -y - side / 2) + 0.43 * side * unit.conj()
        size_of[rows], x, height = len(part), x + side, max(height, side)
    ends = np.array([(index[a], index[b]) for a, b in graph.edges()], int).reshape(-1, 2).T
    draw_edges(ax, points, ends, 0.4)
    area, scale = min(16, 4000 / len(graph)), LogNorm(0.6, len(graph))
    ax.scatter(points.real, points.imag, area, size_of, cmap="viridis_r", norm=scale, lw=0)
    ax.set_aspect("equal", anchor="N")
    ax.set_axis_off()
