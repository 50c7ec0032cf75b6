"""Each notebook's controls, in JupyterLab in headless Chromium."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import MINUTES, run_all, save_and_reload

NOTEBOOKS = sorted((Path(__file__).resolve().parents[1] / "notebooks").glob("*.ipynb"))
SMALL = """
from padic import plots
from padic.widgets import Explorer, slider

def draw(height):
    fig, ax = plots.figure()
    ax.bar(0, 1 / height)
    return fig

Explorer(draw, height=slider("Height <i>", 5, 0, 10))
"""
WAITING = """
import os, time
from padic import progress

os.environ.pop("TQDM_DISABLE", None)
print("before")
with progress.bar("Waiting", 2) as advance:
    while not os.path.exists("go"):
        advance(1)
        time.sleep(0.05)
print("after")
"""


@pytest.fixture
def page(lab, path):
    with lab.open(nbformat.read(path, 4)) as page:
        run_all(page)
        yield page


def test_a_saved_notebook_holds_stills_and_no_bars(lab):
    with lab.open([SMALL, WAITING]) as page:
        page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_text("Waiting:  50%").wait_for()
        (lab.folder / "go").touch()
        page.locator(".jp-OutputArea").get_by_text("after").wait_for()
        note, still = page.locator(".padic-note"), page.locator(".jp-RenderedImage img")
        expect(page.locator("img.widget-image")).to_be_visible()
        expect(note).to_be_hidden()
        expect(still).to_be_hidden()

        saved = save_and_reload(page)
        assert [o.get("text") or o.data for o in saved.cells[1].outputs] == [
            "before\n",
            {},
            "after\n",
        ]
        expect(still).to_be_visible()
        assert "Run All Cells to get this picture's controls: Height <i>" in note.inner_text()
        assert "Error displaying widget" not in page.locator(".jp-Notebook").inner_text()

        run_all(page)
        expect(page.locator("img.widget-image")).to_be_visible()
        expect(still).to_be_hidden()


@pytest.mark.parametrize("path", NOTEBOOKS[:1], ids=lambda p: p.stem)
def test_a_drag_asks_for_one_redraw(page):
    picture, handle = page.locator("img.widget-image"), page.locator(".noUi-handle").first
    before = picture.get_attribute("src")
    handle.hover()
    spot = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(spot["x"] + 80, spot["y"], steps=30)
    page.wait_for_timeout(1500)
    assert picture.get_attribute("src") == before
    page.mouse.up()
    expect(picture).not_to_have_attribute("src", before, timeout=MINUTES)
