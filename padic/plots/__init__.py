"""Drawing. Each function takes the axes to draw on first. `padic.plots.trees` draws MD trees."""

from padic.plots.components import band, curves, network, sizes
from padic.plots.groups import link_rates, matrix, treemap
from padic.plots.hierarchies import circles, distances
from padic.plots.style import COLORS, figure
from padic.plots.verdicts import assessment, show_assessment

__all__ = [
    "COLORS",
    "assessment",
    "band",
    "circles",
    "curves",
    "distances",
    "figure",
    "link_rates",
    "matrix",
    "network",
    "show_assessment",
    "sizes",
    "treemap",
]
