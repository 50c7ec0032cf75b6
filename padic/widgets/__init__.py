"""Sliders and the other controls of the notebooks."""

from padic.widgets.explorer import Explorer, choice, slider, text

__all__ = ["Explorer", "choice", "slider", "text"]
