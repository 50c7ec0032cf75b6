"""Pictures of fits, of component sizes, and of a network's components."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import MaxNLocator

from padic.checks import check_int
from padic.plots.layout import MAX_DRAWN, component_layout, draw_edges
from padic.plots.style import COLORS

if TYPE_CHECKING:
    import networkx as nx

    from padic.inference.fit import Fit
    from padic.inference.observation import Observation
    from padic.inference.similarity import Distribution

_SPRING_WORK = 1_000_000  # Springs act on all pairs; this many take about a second.
BARS = 20
SHELF, FILL = 1.25, 0.43  # By eye: a shelf's width over root n, and a component's share of its box.
RANKS = (("largest", "-"), ("second", "--"), ("third", "-."))
SCORES = {
    "S": "similarity S",
    "T": "similarity T",
    "binned": "binned error",
    "distance": "distance",
}


def band(ax: Axes, x: Any, values: Any, stderr: Any, color: str, **line: Any) -> None:
    """Draw a line within a band of two standard errors.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    x, values, stderr : numpy.ndarray
        The points, and the standard error of each value.
    color : str
        Of both line and band.
    **line
        Further keywords of `ax.plot`, such as `label`.
    """
    ax.fill_between(x, values - 2 * stderr, values + 2 * stderr, color=color, alpha=0.3, lw=0)
    ax.plot(x, values, color=color, **line)


def curves(ax: Axes, *fits: Fit) -> None:
    """Draw each fit's score against mean degree; a dot marks the winner on its fresh draws.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    *fits : Fit
        Results of `padic.fit` with one metric.

    Examples
    --------
    >>> seen = padic.Observation(136, [30, 13])
    >>> curves(figure()[1], padic.fit(seen, padic.ER, metric="S", realizations=400, seed=1))
    """
    for fit in fits:
        curve, color = fit.curve, COLORS[fit.family]
        label = f"{fit.family} {getattr(fit.model, 'hierarchy', '')}".strip()
        band(ax, curve.mean_degrees, curve.values, curve.stderr, color, label=label)
        ax.errorbar(fit.mean_degree, fit.score.value, 2 * fit.score.stderr, fmt="o", color=color)
        ax.set(xlabel="mean degree", ylabel=SCORES[fit.metric])
    ax.legend(frameon=False)


def sizes(
    ax: Axes,
    laws: Sequence[Distribution | None],
    family: str,
    seen: Observation | None = None,
    *,
    step: int = 1,
) -> None:
    """Draw the size distributions of the largest components, within two standard errors.

    The largest has the family's colour, the second is black, and the third grey.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    laws : sequence of Distribution or None
        From `padic.size_distribution`, for up to three ranks. None skips a rank.
    family : str
        A key of `COLORS`, such as "PARG".
    seen : Observation, optional
        Its sizes are marked by dotted lines, each in the colour of its rank.
    step : int, default 1
        Count so many sizes in each bin, which steadies a curve from few draws.

    Examples
    --------
    >>> drawn = padic.PARG("8.17_59", p=0.011).largest_components(1000, seed=1)
    >>> laws = [padic.size_distribution(drawn, rank) for rank in (1, 2, 3)]
    >>> sizes(figure()[1], laws, "PARG", padic.datasets.observation("tianjin"))
    """
    colors = COLORS[family], "black", "0.5"
    for law, (label, style), color in zip(laws, RANKS, colors, strict=False):
        if law is not None:
            bins = np.arange(len(law.value)) // step
            count = bins[-1] + 2  # With an empty bin, so that the curve comes down to 0.
            value, variance = (np.bincount(bins, x, count) for x in (law.value, law.stderr**2))
            middles = step * np.arange(count) + (step - 1) / 2
            band(ax, middles, value, variance**0.5, color, label=label, ls=style, lw=1.2)
    for rank, size in enumerate(seen.sizes[: min(len(laws), 3)] if seen else ()):
        ax.axvline(size, color=colors[rank], ls=":", label="" if rank else "observed")
    ylabel = "probability" if step == 1 else f"probability, in bins of {step}"
    ax.set(xlabel="component size", ylabel=ylabel, xlim=(0, None), ylim=(0, None))
    ax.legend(loc="upper right", edgecolor="none")


def largest(ax: Axes, sizes: Any) -> None:
    """Draw a bar for each of the largest clusters, whose sizes descend."""
    ax.bar(np.arange(len(sizes[:BARS])) + 1, sizes[:BARS], color=COLORS["PARG"])
    ax.set(xlabel="clusters, the largest first", ylabel="members", xlim=(0.3, BARS + 0.7))
    ax.set_xticks([1, *range(5, BARS + 1, 5)])
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def against_cut(ax: Axes, sizes_by_cut: dict[float, Any], marked: Any, by_distance: bool) -> None:
    """Draw the three largest clusters at each cut, with a line at each `marked` one."""
    cuts, steps = sorted(sizes_by_cut), "steps-post" if by_distance else "steps-pre"
    for rank, (label, style) in enumerate(RANKS):
        members = [np.append(sizes_by_cut[cut], [0, 0])[rank] for cut in cuts]
        ax.plot(cuts, members, style, drawstyle=steps, color=COLORS["ER"], label=label)
    for cut in marked:
        ax.axvline(cut, color=COLORS["PARG"], lw=0.8)
    label = "greatest distance" if by_distance else "least weight"
    ax.set(xlabel=f"cut: {label}", ylabel="members", ylim=(0, None))
    ax.legend(frameon=False, title="cluster")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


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
    width, x, y, height = SHELF * len(graph) ** 0.5, 0.0, 0.0, 0.0
    for part in sorted(nx.connected_components(graph), key=len, reverse=True):
        side, members = len(part) ** 0.5, sorted(part, key=index.__getitem__)
        if x + side > width:  # Start a new shelf.
            x, y, height = 0.0, y + height, 0.0
        local = {vertex: i for i, vertex in enumerate(members)}
        edges = tuple((local[a], local[b]) for a, b in graph.edges(members))
        unit = layout(len(part), edges, springs=len(part) * len(graph) <= _SPRING_WORK)
        rows = [index[vertex] for vertex in members]
        points[rows] = complex(x + side / 2, -y - side / 2) + FILL * side * unit.conj()
        size_of[rows], x, height = len(part), x + side, max(height, side)
    ends = np.array([(index[a], index[b]) for a, b in graph.edges()], int).reshape(-1, 2).T
    draw_edges(ax, points, ends, 0.4)
    area, scale = min(16, 4000 / len(graph)), LogNorm(0.6, len(graph))
    ax.scatter(points.real, points.imag, area, size_of, cmap="viridis_r", norm=scale, lw=0)
    ax.set_aspect("equal", anchor="N")
    ax.set_axis_off()
