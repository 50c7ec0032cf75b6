"""Pictures of p-values, and of the comparison of models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from padic.estimates import LEVEL
from padic.plots.style import COLORS

if TYPE_CHECKING:
    from padic.inference.assess import Assessment
    from padic.inference.comparison import Comparison


def assessment(axes: Sequence[Axes], result: Assessment | Comparison) -> None:
    """Draw which families of models pass their check, and which hierarchies remain.

    Parameters
    ----------
    axes : sequence of matplotlib.axes.Axes
        Two, as ``figure(2)`` gives.
    result : Assessment or Comparison
        An assessment's comparison of models is computed now, unless it has been before.
    """
    left, right = axes
    if not result.models:
        for ax in axes:
            ax.set_axis_off()
        left.set_title("No model was examined")
        return
    names = [family.name for family in result.models]
    p_values(left, names, [f.p_value for f in result.models], [COLORS[name] for name in names])
    left.set_title("Does this family pass its check?", fontsize=10)
    kept = set(result.hierarchies)
    for label, remains, deep, marker in (
        ("ruled out", False, (False, True), "x"),
        ("two levels", True, (False,), "o"),
        ("deeper", True, (True,), "^"),
    ):
        shown = [h for h in result.searched if (h in kept) == remains]
        shown = [h for h in shown if (len(h.branching) > 2) in deep]
        x, y = [h.branching[-1] for h in shown], [h.prime for h in shown]
        color = COLORS["PARG" if remains else "neutral"]
        right.plot(x, y, marker, color=color, markersize=3.5, markeredgewidth=0.6, label=label)
    right.set(xscale="log", yscale="log", xlabel="size of the innermost blocks", ylabel="prime")
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 3)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter("")
    right.set_title("Which hierarchies remain?", fontsize=10)
    right.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)


def p_values(ax: Axes, names: Sequence[str], values: Sequence[float], colors: list[str]) -> None:
    """Draw a bar for each p-value, with a dotted line at the level."""
    ax.barh(names, values, color=colors)
    ax.axvline(LEVEL, color=COLORS["observed"], linestyle=":")
    least = 0.6 * min(*values, 0.01)  # The shortest bar must show.
    ticks = [tick for tick in (0.001, 0.01, LEVEL, 0.2, 1) if tick > least]
    ax.set(xscale="log", xlim=(least, 1), xlabel=f"p-value (dotted: {LEVEL})")
    ax.set_xticks(ticks, map(str, ticks))
    ax.invert_yaxis()
