"""The picture of an assessment's comparison of models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from padic.plots.style import COLORS, figure

if TYPE_CHECKING:
    from padic.inference.assess import Assessment


def assessment(axes: Sequence[Axes], result: Assessment) -> None:
    """Draw which families of models pass their check, and which hierarchies remain.

    Parameters
    ----------
    axes : sequence of matplotlib.axes.Axes
        Two, as ``figure(2)`` gives.
    result : Assessment
        From `padic.assess`. Its comparison of models is computed now, unless it has been before.
    """
    left, right = axes
    if not result.models:
        for ax in axes:
            ax.set_axis_off()
        left.set_title("No model was examined")
        return
    names = [family.name for family in result.models]
    left.barh(names, [f.p_value for f in result.models], color=[COLORS[name] for name in names])
    left.axvline(0.05, color=COLORS["observed"], linestyle=":")
    left.set(xscale="log", xlim=(0.006, 1), xlabel="p-value of the check (dotted: 0.05)")
    left.set_xticks([0.01, 0.05, 0.2, 1], ["0.01", "0.05", "0.2", "1"])
    left.set_title("Does this family pass its check?", fontsize=10)
    left.invert_yaxis()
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


def show_assessment(result: Assessment) -> None:
    """Show the picture of `assessment` in a notebook.

    Parameters
    ----------
    result : Assessment
        From `padic.assess`. Its comparison of models is computed now, unless it has been before.
    """
    from IPython.display import display

    fig, axes = figure(2, height=2.9)
    assessment(axes, result)
    display(fig)
    plt.close(fig)
