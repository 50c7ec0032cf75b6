"""The live pictures of each notebook, for the tests and the benchmarks."""

import contextlib
import gc
import io
import itertools
import os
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


def check_every_explorer():
    """Try the explorers of this process at every corner, and with each option of each menu."""
    boxes = [thing for thing in gc.get_objects() if type(thing) is Explorer]
    assert boxes or not os.environ.get("PADIC_DATA")  # Some need a download.
    for box in boxes:
        options = {name: positions(control) for name, control in box.controls.items()}
        ends = [dict.fromkeys([values[0], values[-1]]) for values in options.values()]
        for corner in itertools.product(*ends):
            with warnings.catch_warnings(action="error"):
                plt.close(box.draw(**dict(zip(options, corner, strict=True))))
        for name, control in box.controls.items():
            start, pictures = control.value, set()
            for value in options[name]:
                control.value = value
                assert box.message.value == "", (name, value, box.message.value)
                pictures.add(bytes(box.picture.value))
            assert len(pictures) == len(options[name]), f"{name} does not change the picture"
            control.value = start
