"""The live pictures of each notebook, for the tests and the benchmarks."""

import contextlib
import io
import warnings
from pathlib import Path

import jupytext
import matplotlib
import matplotlib.pyplot as plt

from padic.widgets import Explorer

SCRIPTS = [
    path
    for path in sorted((Path(__file__).resolve().parents[2] / "notebooks").glob("*.py"))
    if "Explorer(" in path.read_text(encoding="utf-8")
]


def explorers(path):
    """Run a notebook's cells, and yield each of its explorers as it is made."""
    matplotlib.use("agg")
    cells = [cell.source for cell in jupytext.read(path).cells if cell.cell_type == "code"]
    made, names = [], {}
    for cell in cells[: max(i for i, cell in enumerate(cells) if "Explorer(" in cell) + 1]:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            exec(cell, names)
        plt.close("all")
        names["Explorer"] = lambda *draw, **controls: made.append(Explorer(*draw, **controls))
        yield from made
        made.clear()


def positions(control):
    """Both ends of a slider, every option of a menu, and a text box as it stands."""
    if hasattr(control, "options"):
        return [option[1] if isinstance(option, tuple) else option for option in control.options]
    return [control.min, control.max] if hasattr(control, "min") else [control.value]
