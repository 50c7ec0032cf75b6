"""Drawing. Each function takes the axes to draw on first, and computes nothing."""

from padic.plots.style import COLORS, figure

__all__ = ["COLORS", "figure"]
