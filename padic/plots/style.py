"""One look for every figure: Okabe-Ito colours, which colour-blind readers can tell apart."""

import io
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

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


def png(fig: Figure) -> bytes:
    """Render a figure."""
    fig.savefig(buffer := io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
    return buffer.getvalue()
