"""Pictures of simulated outbreaks: the law of their size, and its mean against R."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from padic.plots.components import band
from padic.plots.style import COLORS, inert, plain_log_ticks
from padic.spread.outbreaks import Outbreaks

BINS = 65
SHADES = [COLORS[name] for name in ("PARG", "ER", "Overdispersed", "Hyperbolic", "Achlioptas")]
RAREST = 1e-4
ABOVE: dict[str, Any] = {
    "frameon": False,
    "fontsize": 8,
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
}


def outbreak_sizes(ax: Axes, outbreaks: Outbreaks) -> None:
    """Draw the chance of each size of an outbreak, as it is and with each level kept apart.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    outbreaks : Outbreaks
        From `padic.simulate_outbreaks`. Each band spans at least two standard errors.
    """
    laws, draws = outbreaks.sizes_at(outbreaks.R), outbreaks.parameters["realizations"]
    width = -(-len(laws) // BINS)
    binned = laws.groupby((laws.index - 1) // width).sum()
    for level, (name, chances) in enumerate(binned.items()):
        sizes, errors = (binned.index + 0.5) * width + 0.5, np.sqrt(chances / draws)
        band(ax, sizes, chances, errors, _shade(level), label=_label(level, str(name)))
    each = "chance" if width == 1 else f"chance, in steps of {width:,}"
    ax.set(xlabel=f"size of the outbreak at R = {outbreaks.R:.3g}", ylabel=each, yscale="log")
    ax.set_ylim(RAREST, 1)
    plain_log_ticks(ax.yaxis)
    ax.minorticks_off()  # They would slow the slider.
    ax.legend(ncols=3, **ABOVE)


def mean_against_r(ax: Axes, outbreaks: Outbreaks) -> None:
    """Draw each measure's mean size, and dashed that of an even cut with its cost."""
    for level, (_, rows) in enumerate(outbreaks.curve.groupby("measure", sort=False)):
        band(ax, rows["R"], rows["mean_size"], rows["mean_size_stderr"], _shade(level))
        if level:
            even = rows["mean_size_if_even"], rows["mean_size_if_even_stderr"]
            label = "the same loss, spread evenly" if level == 1 else None
            band(ax, rows["R"], *even, _shade(level), ls="--", lw=1, label=label)
    ax.axvline(outbreaks.R, color=COLORS["neutral"], lw=0.8)
    ax.set(xlabel="R", ylabel="mean size", ylim=(0, None))
    if outbreaks.ungrouped:
        ax.legend(**ABOVE)


def _shade(level: int) -> str:
    return SHADES[(level - 1) % len(SHADES)] if level else COLORS["observed"]


def _label(level: int, name: str) -> str:
    return f"apart by {inert(name)}" if level else name
