"""The main figure of each kind of result."""

from functools import singledispatch
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from padic.estimates import LEVEL
from padic.groups.clusters import Clusters
from padic.groups.found import Groups
from padic.groups.given import GroupFit
from padic.inference.assess import Assessment
from padic.inference.chain_fit import ChainFit
from padic.inference.comparison import Comparison
from padic.inference.fit import Fit
from padic.inference.graph_test import Rewired
from padic.modular import ModularFit, Tree
from padic.plots import trees
from padic.plots.components import against_cut, curves, largest
from padic.plots.groups import chances, matrix, treemap
from padic.plots.outbreaks import mean_against_r, outbreak_sizes
from padic.plots.style import COLORS, ShownOnce, figure, inert, plain_log_ticks
from padic.plots.verdicts import assessment, p_values
from padic.spread.outbreaks import Outbreaks

CUTS = 60  # The most at which sizes are drawn, beside those that were asked for.


def draw(result: Any) -> Figure:
    """Draw a result's main figure.

    Parameters
    ----------
    result : Assessment, Groups, GroupFit, Clusters, ChainFit, Outbreaks, or any other
        Nothing more is simulated for it, but for the `curve` of outbreaks.

    Returns
    -------
    matplotlib.figure.Figure
        A notebook shows it once; elsewhere, use `plt.show()` or its `savefig`.

    Examples
    --------
    >>> fig = draw(padic.fit_chains([1] * 42 + [2] * 7 + [3, 3, 5, 5, 10, 22]))
    >>> fig.axes[0].get_xlabel()
    'cases in a chain'
    """
    return _draw(result)


def _figure(columns: int = 1, **size: float) -> tuple[Figure, Any]:
    return figure(columns, FigureClass=ShownOnce, **size)  # type: ignore[arg-type]


@singledispatch
def _draw(result: Any) -> Figure:
    raise TypeError(
        f"need a result, such as that of assess or find_groups; got {type(result).__name__}. For a "
        "graph, use plots.network"
    )


@_draw.register
def _(result: Groups) -> Figure:
    fig, (left, right) = _figure(2, height=4)
    treemap(left, result)
    matrix(right, result)
    return fig


@_draw.register
def _(result: Clusters) -> Figure:
    fig, (left, right) = _figure(2, height=4)
    treemap(left, result)
    values, joins = result.network.values, result.joins
    if values is None or np.isnan(values).any():
        largest(right, -np.sort(-np.bincount(result.levels[0])))
        return fig
    cuts = {*joins[:: 1 + len(joins) // CUTS], *joins[-1:], *result.cuts}
    by_distance = result.network.edge_kind == "distances"
    against_cut(right, {cut: result.sizes_at(cut) for cut in cuts}, result.cuts, by_distance)
    return fig


@_draw.register
def _(result: GroupFit) -> Figure:
    fig, (left, right) = _figure(2, height=4)
    treemap(left, result)
    levels = result.to_frame()
    pairs, edges, steps = levels[["pairs", "edges", "level"]].to_numpy().T
    chances(right, pairs, edges, result.ratio.value, steps, list(map(inert, levels["shared"])))
    right.set(xlabel="closest group that a pair shares")
    return fig


@_draw.register
def _(result: Assessment) -> Figure:
    if result.groups:
        return _draw(result.groups)
    if not result.tests:
        fig, ax = _figure(width=6)
        largest(ax, result.seen.sizes)
        return fig
    fig, (left, right) = _figure(2)
    if result.rewired:
        _contrasts(left, result.rewired)
    else:
        largest(left, result.seen.sizes)
    names, values = zip(*result.tests, strict=True)
    p_values(right, names, values, [COLORS["ER"]])
    right.set_title(f"Chance is ruled out if every bar ends by {LEVEL}", fontsize=10)
    return fig


def _contrasts(ax: Axes, rewired: Rewired) -> None:
    counts = {"triangles": rewired.triangles, "loops of three\nor four": rewired.cycles}
    if rewired.outside.seen:
        counts["members of\nclusters 2 to 5"] = rewired.outside
    places = np.arange(len(counts))
    seen, expected = zip(*counts.values(), strict=True)
    means, errors = np.transpose(expected)
    ax.bar(places - 0.2, seen, 0.4, color=COLORS["PARG"], label="seen")
    ax.bar(places + 0.2, means, 0.4, yerr=2 * errors, color=COLORS["ER"], label="mean by chance")
    ax.set_xticks(places, counts)
    ax.set(ylabel="count")
    ax.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


@_draw.register
def _(result: ChainFit) -> Figure:
    fig, ax = _figure(width=6)
    tail = result.tail().loc[1:]
    occurs = tail["observed"] - tail["observed"].shift(-1, fill_value=0) > 1e-12
    ax.plot(tail["observed"][occurs], "o", color=COLORS["observed"], ms=4, label="observed")
    if tail["fitted"].notna().any():
        fitted = f"fitted: R = {result.R.value:.2g}, k = {result.k.value:.2g}"
        ax.plot(tail["fitted"], color=COLORS["Chains"], label=fitted)
    if result.method == "sizes":
        ax.set(xlabel="cases in a chain", ylabel="share of chains with at least so many")
    else:
        ax.set(xlabel="others infected", ylabel="share of cases with at least so many")
    if len(tail) > 1:
        ax.set(xscale="log", yscale="log")
        plain_log_ticks(ax.xaxis, ax.yaxis)
    ax.legend(frameon=False)
    return fig


@_draw.register
def _(result: Outbreaks) -> Figure:
    fig, (left, right) = _figure(2, height=3.4)
    outbreak_sizes(left, result)
    mean_against_r(right, result)
    return fig


@_draw.register
def _(result: Fit) -> Figure:
    fig, ax = _figure(width=6)
    curves(ax, result)
    return fig


@_draw.register
def _(result: Comparison) -> Figure:
    fig, axes = _figure(2, height=2.9)
    assessment(axes, result)
    return fig


@_draw.register
def _(result: Tree) -> Figure:
    fig, (left, right) = _figure(2, height=4)
    trees.tree(left, result)
    trees.matrix(right, result)
    trees.legend(fig, folded=result.n > trees.TIPS)
    return fig


@_draw.register
def _(result: ModularFit) -> Figure:
    fig, (left, right) = _figure(2, height=3.6)
    table = result.to_frame().query("nodes > 0")
    is_chance = table.index.str.contains(" is | to ")
    for ax, rows, label in (
        (left, table[is_chance], "chance"),
        (right, table[~is_chance], "value"),
    ):
        errors = 2 * rows["stderr"].replace(np.inf, np.nan)
        ax.errorbar(rows["value"], rows.index, xerr=errors, fmt="o", color=COLORS["ModularModel"])
        ax.set(xlabel=f"{label}, ± two standard errors")
        ax.invert_yaxis()
    left.set_xlim(-0.03, 1.03)
    return fig
