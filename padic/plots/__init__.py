"""Drawing. `draw` gives any result's figure. The others take the axes to draw on first.

`padic.plots.trees` draws modular decompositions.
"""

from padic.plots.components import band, curves, network, sizes
from padic.plots.groups import link_rates, matrix, treemap
from padic.plots.hierarchies import circles, distances
from padic.plots.outbreaks import outbreak_sizes
from padic.plots.results import draw
from padic.plots.style import COLORS, figure
from padic.plots.verdicts import assessment

__all__ = [
    "COLORS",
    "assessment",
    "band",
    "circles",
    "curves",
    "distances",
    "draw",
    "figure",
    "link_rates",
    "matrix",
    "network",
    "outbreak_sizes",
    "sizes",
    "treemap",
]
