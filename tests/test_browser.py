"""What a reader sees of controls and saved notebooks, in JupyterLab in headless Chromium."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser import MINUTES, command, run_all, save_and_reload, set_theme

NOTEBOOKS = sorted((Path(__file__).resolve().parents[1] / "notebooks").glob("*.ipynb"))
SMALL = """
from padic import plots
from padic.widgets import Explorer, slider

asked = []

def draw(height, width):
    asked.append(height)
    fig, ax = plots.figure()
    ax.bar(0, 1 / height, width)
    return fig

Explorer(
    draw,
    height=slider("Height <i>", 5, 0, 10),
    width=slider("Width, under a label so long that it could squeeze the track", 1, 1, 3),
)
"""
CUT_OFF = """nodes => nodes
    .filter(node => node.scrollWidth > node.clientWidth + 1)
    .map(node => node.innerText.slice(0, 80))"""
CONTRAST = """node => {
    const light = color => color.match(/[\\d.]+/g).slice(0, 3)
        .map(x => (x / 255) ** 2.2).reduce((sum, x, i) => sum + x * [0.21, 0.72, 0.07][i], 0.05)
    const text = light(getComputedStyle(node).color)
    const page = light(getComputedStyle(node.closest(".jp-Notebook")).backgroundColor)
    return Math.max(text / page, page / text)
}"""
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


def test_a_drag_asks_for_one_redraw_and_an_error_can_be_read_in_either_theme(lab):
    with lab.open([SMALL, 'print("asked for", asked)']) as page:
        run_all(page)
        picture, handle = page.locator("img.widget-image"), page.locator(".noUi-handle").first
        before = picture.get_attribute("src")
        short, long = (track.bounding_box() for track in page.locator(".noUi-base").all())
        assert short["width"] == long["width"] > 250

        handle.hover()
        page.mouse.down()
        page.mouse.move(short["x"] + short["width"], short["y"], steps=30)
        page.mouse.up()
        expect(picture).not_to_have_attribute("src", before, timeout=MINUTES)
        page.get_by_text('print("asked for"').click()
        command(page, "notebook:run-cell")
        expect(page.get_by_text("asked for [5, 10]")).to_be_visible()

        handle.press("Home")
        alert = page.get_by_role("alert").filter(has_text="division by zero")
        alert.wait_for()
        expect(picture).to_be_hidden()
        for theme in ("Dark", "Light"):
            set_theme(page, theme)
            assert alert.evaluate(CONTRAST) > 7

        page.evaluate("window.jupyterapp.shell.expandLeft()")  # The file browser takes its share.
        expect(page.locator("#filebrowser")).to_be_visible()
        assert page.locator(".widget-gridbox, .widget-html-content").evaluate_all(CUT_OFF) == []


def test_the_notebooks_look_whole_before_they_are_run(lab):
    cells = [cell for path in NOTEBOOKS for cell in nbformat.read(path, 4).cells]
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    notebook.cells = [nbformat.from_dict(c | {"id": f"cell-{i}"}) for i, c in enumerate(cells)]
    with lab.open(notebook) as page:
        endings = page.locator(".jp-RenderedMarkdown h2", has_text="Things to try")
        expect(endings).to_have_count(len(NOTEBOOKS), timeout=MINUTES)
        notes = page.locator(".jp-OutputArea p:visible", has_text="this picture's controls")
        expect(notes).to_have_count(sum(cell.source.count("Explorer(") for cell in cells))
        assert "Error displaying widget" not in page.locator(".jp-Notebook").inner_text()
        shown = page.locator(".jp-OutputArea-output, .jp-RenderedMarkdown, mjx-container")
        assert shown.evaluate_all(CUT_OFF) == []
