"""The one helper behind every slider: controls above a picture that follows them."""

import html
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from padic.plots.style import png

# The theme's own text colour can be read in either theme; the stripe marks the error.
_ALERT = "white-space:pre-wrap;line-height:1.4;padding-left:.6em;border-left:4px solid #D55E00"

# Three outputs follow each other: a note, a still, and the widget. JupyterLab saves the widget's
# place but not its state, so these rules show either the first two or the third.
_NOTE = ".jp-OutputArea-child:has(.padic-note)"
_LIVE = ".padic-live:not(.jupyter-widgets-disconnected)"
_EITHER = f"""<style>
{_NOTE} + * + :not(:has({_LIVE})),
{_NOTE}:has(+ * + * {_LIVE}),
{_NOTE} + :has(+ * {_LIVE}) {{ display: none }}
</style>"""


@contextmanager
def in_place(message: ipywidgets.HTML) -> Iterator[None]:
    """Show an error of the block in `message`, as text, and close the figures that it opened."""
    before = set(plt.get_fignums())
    message.value = ""
    try:
        yield
    except Exception as error:  # A callback has no cell that could show it.
        text = html.escape(str(error) or type(error).__name__)
        message.value = f'<pre role="alert" style="{_ALERT}">{text}</pre>'
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def show_with_still(widget: ipywidgets.Widget, still: dict[str, Any], missing: str) -> None:
    """Display a widget, and a still that takes its place wherever no kernel runs it.

    Call it from the widget's `_ipython_display_`.

    Parameters
    ----------
    widget : ipywidgets.Widget
        What a running notebook shows.
    still : dict
        What a saved one shows, by MIME type, such as ``{"image/png": content}``.
    missing : str
        Ends the sentence "Choose Run All Cells to get ...".
    """
    note = f"Choose <b>Run ▸ Run All Cells</b> to get {html.escape(missing)}."
    display({"text/html": f'{_EITHER}<p class="padic-note">{note}</p>'}, raw=True)
    display(still, raw=True)
    display(widget.add_class("padic-live")._repr_mimebundle_() | {"text/plain": ""}, raw=True)


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """Controls above a picture that follows them. A saved notebook shows the starting picture.

    A control reports when it is let go, so a drag asks for one redraw. An error at the starting
    values is raised, so that a broken notebook fails; a later one takes the picture's place.

    Parameters
    ----------
    draw : callable
        Gets each control's value by name, and returns a matplotlib figure.
    **controls : ipywidgets.Widget
        From `slider`, `choice` or `text`, or any widget with a value and a description.

    Examples
    --------
    >>> def draw(p):
    ...     fig, ax = padic.plots.figure()
    ...     ax.plot(padic.ER(50, p).largest_distribution())
    ...     return fig
    >>> box = Explorer(draw, p=slider("Edge probability", 0.02, 0.01, 0.1, 0.01))
    """

    def __init__(self, draw: Callable[..., Figure], /, **controls: ipywidgets.Widget) -> None:
        self.draw, self.controls = draw, controls
        self.picture = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        self.message = ipywidgets.HTML()
        self._show()
        cells = []
        for control in controls.values():
            if not control.description:
                raise ValueError("every control needs a description in words")
            # The label gets a column of its own, where it wraps and leaves the track alone.
            control.style.description_width, control.layout.width = "0", "auto"
            cells += [ipywidgets.HTML(html.escape(control.description)), control]
            if control.has_trait("continuous_update"):
                control.continuous_update = False
            control.observe(self._redraw, names="value")
        columns = "fit-content(35%) minmax(0, 30em)"
        grid = ipywidgets.GridBox(cells, layout={"grid_template_columns": columns})
        super().__init__([grid, self.message, ipywidgets.Box([self.picture])])

    def _show(self) -> None:
        fig = self.draw(**{name: control.value for name, control in self.controls.items()})
        self.picture.value = png(fig)
        plt.close(fig)

    def _redraw(self, _change: Any) -> None:
        with in_place(self.message):
            self._show()
        self.picture.layout.visibility = "hidden" if self.message.value else "visible"

    def _ipython_display_(self) -> None:
        labels = "; ".join(control.description for control in self.controls.values())
        still = {"image/png": bytes(self.picture.value)}
        show_with_still(self, still, f"this picture's controls: {labels}")


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> ipywidgets.Widget:
    """Return a labelled slider.

    Parameters
    ----------
    label : str
        What it sets, in words.
    value, low, high : float
        Where it starts, and its two ends.
    step : float, default 1
        An int gives whole numbers.

    Returns
    -------
    ipywidgets.IntSlider or ipywidgets.FloatSlider
        A control for `Explorer`.
    """
    limits = {"description": label, "value": value, "min": low, "max": high, "step": step}
    if isinstance(step, int):
        return ipywidgets.IntSlider(**limits)
    places = len(f"{step:f}".rstrip("0").partition(".")[2])
    return ipywidgets.FloatSlider(**limits, readout_format=f".{places}f")


def choice(label: str, options: Any, value: Any = None) -> ipywidgets.Widget:
    """Return a labelled menu.

    Parameters
    ----------
    label : str
        What it sets, in words.
    options : iterable
        The values, or pairs of a name and a value.
    value : object, optional
        Where it starts; by default on the first option.

    Returns
    -------
    ipywidgets.Dropdown
        A control for `Explorer`.
    """
    start = {} if value is None else {"value": value}
    return ipywidgets.Dropdown(description=label, options=options, **start)


def text(label: str, value: str) -> ipywidgets.Widget:
    """Return a labelled text box, which reports on Enter.

    Parameters
    ----------
    label : str
        What it sets, in words.
    value : str
        The text that it starts with.

    Returns
    -------
    ipywidgets.Text
        A control for `Explorer`.
    """
    return ipywidgets.Text(description=label, value=value)
