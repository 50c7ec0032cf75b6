"""One look for every figure: Okabe-Ito colours, which colour-blind readers can tell apart."""

import io
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

COLORS = {
    "observed": "#000000",
    "neutral": "#999999",
    "ER": "#0072B2",
    "PARG": "#D55E00",
    "Overdispersed": "#009E73",
    "Hyperbolic": "#CC79A7",
    "Achlioptas": "#E69F00",
    "Chains": "#56B4E9",
    "ModularModel": "#882255",
    "Barabási-Albert": "#56B4E9",
    "prime": "#882255",
    "series": "#DDAA33",
    "parallel": "#44AA99",
    "leaf": "#999999",
}
DPI = 90
LABEL_LENGTH = 24
FEW_DECADES = 1.5  # A logarithmic axis that spans fewer is also labelled at 2 and 5.


class ShownOnce(Figure):
    """A figure that a notebook does not show again at the end of the cell that returns it."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"image/png": png(self), "text/plain": "<Figure>"}, raw=True)
        plt.close(self)


def figure(
    columns: int = 1, rows: int = 1, *, width: float = 9.0, height: float = 3.2, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure and its axes in the notebooks' style, as `plt.subplots` does.

    Parameters
    ----------
    columns, rows : int, default 1
        The grid of axes.
    width : float, default 9
        Of the figure, in inches.
    height : float, default 3.2
        Of each row, in inches.
    **options
        Further keywords of `plt.subplots`, such as `sharex`.

    Returns
    -------
    fig : matplotlib.figure.Figure
        The whole figure.
    axes : matplotlib.axes.Axes or numpy.ndarray
        One for each place in the grid.
    """
    fig, axes = plt.subplots(
        rows, columns, figsize=(width, height * rows), dpi=DPI, layout="constrained", **options
    )
    for ax in fig.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return fig, axes


def inert(text: str) -> str:
    """Return a user's text short enough for a label, and so that it is not typeset."""
    return text[:LABEL_LENGTH].replace("$", r"\$")


def plain_log_ticks(*axes: Axis) -> None:
    """Label logarithmic axes with plain numbers."""
    for axis in axes:
        low, high = np.log10(axis.get_view_interval())
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high - low < FEW_DECADES else (1,)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter("")


def png(fig: Figure) -> bytes:
    """Render a figure."""
    fig.savefig(buffer := io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
    return buffer.getvalue()
