import ipywidgets
import matplotlib.pyplot as plt
import pytest

from padic import Hierarchy, plots
from padic.widgets import Explorer, text


def draw(notation):
    fig, ax = plots.figure()
    plots.circles(ax, Hierarchy(notation))
    return fig


def test_an_error_shows_in_place_as_text_and_the_widget_goes_on():
    box = Explorer(draw, notation=text("Notation", "2.2_2"))
    first = bytes(box.picture.value)
    box.controls["notation"].value = "<b>3,3"
    assert "cannot read" in box.message.value and "<b>" not in box.message.value
    box.controls["notation"].value = "99.99_101"
    assert "cannot draw 9,801 labels" in box.message.value and not plt.get_fignums()
    assert box.picture.layout.visibility == "hidden"  # It would belong to the last good notation.
    box.controls["notation"].value = "3.3_3"
    assert box.message.value == "" and bytes(box.picture.value) != first
    assert box.picture.layout.visibility == "visible"


def test_a_control_needs_a_label():
    with pytest.raises(ValueError, match="description"):
        Explorer(draw, notation=ipywidgets.Text("2_2"))
