"""The form of notebook 01, in JupyterLab in headless Chromium."""

import os
from pathlib import Path

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

import padic
from padic.inquiry import UPLOAD_MEGABYTES
from tests.browser import PANEL, run_all, save_and_reload, set_theme

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOK = ROOT / "notebooks" / "01-your-own-network.ipynb"
SMALL_BUDGETS = f"""
import sys, pytest
sys.path.append({str(ROOT)!r})
from tests.budgets import shrink
shrink(pytest.MonkeyPatch())
"""


@pytest.fixture(scope="module")
def page(lab):
    notebook = nbformat.read(NOTEBOOK, 4)
    notebook.cells = [
        x
        for i, x in enumerate(notebook.cells)
        if i < 3 or x.cell_type != "code" or "form." in x.source
    ]
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SMALL_BUDGETS))
    with lab.open(notebook) as page:  # The form needs none of the code that follows it.
        run_all(page)
        yield page


def upload(page, button, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(file)


def choose(page, words):
    page.locator(f'button[title*="{words}"]:visible').click()


def shown(page, text):
    page.locator(".padic-live").get_by_text(text).first.wait_for()


def report(page):
    page.get_by_role("button", name="Run the test").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def box_of(page, words):
    return page.locator(f'.widget-hbox:has(> button[title*="{words}"]:visible) input')


def open_changes(page):
    if not page.get_by_role("button", name="Forget my answers").is_visible():
        page.locator(".padic-live .jupyter-widget-Collapse-header").click()


def look(page, name):
    """With PADIC_SCREENS naming a folder, save this screen in both themes."""
    if folder := os.environ.get("PADIC_SCREENS"):
        page.set_viewport_size({"width": 900, "height": 3200})
        for theme in ("Dark", "Light"):
            set_theme(page, theme)
            page.locator(".padic-live").screenshot(path=f"{folder}/{name}-{theme}.png")
        page.set_viewport_size({"width": 820, "height": 1200})


def test_it_starts_in_view_on_an_example_with_groups(page):
    expect(page.get_by_role("button", name="Run the test")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Upload links")).to_have_text("Upload links or cases")
    assert page.locator('.padic-live [title="null"]').count() == 0
    kept = report(page)
    assert "fall into groups" in kept and "What keeping the groups apart would do" in kept
    expect(page.locator(".padic-live").get_by_alt_text("each circle is a group")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Members")).to_be_visible()
    look(page, "example")


def test_a_typed_threshold_is_run_and_a_double_click_runs_once(page, tmp_path):
    scores = written(tmp_path / "scores.csv", "from,to,score\na,b,0.9\nb,c,0.6\nd,e,0.9\n")
    upload(page, "Upload links", scores)
    shown(page, "Read 'scores.csv'")
    report(page)
    open_changes(page)
    box_of(page, "are similarities").fill("0.8")
    expect(page.get_by_role("link", name="Download the report")).to_have_count(0)
    assert "Links below 0.8 left out: 1" in report(page)
    expect(box_of(page, "are similarities")).to_have_value("0.8")
    look(page, "changes")

    page.get_by_placeholder("type cluster sizes").fill("50000 900 30 1")
    page.get_by_role("button", name="Run the test").click()
    shown(page, "Are there others?")
    assert page.locator(".padic-live pre[role=alert]").count() == 0
    box_of(page, "Only single cases").fill("600000")
    choose(page, "Only single cases")
    shown(page, "Members: 600,000")
    box_of(page, "rest are single").fill("60000")
    page.get_by_role("button", name="Run the test").dblclick()
    shown(page, "Members: 60,000")
    upload(page, "Upload links", scores)
    assert "Read &#x27;scores.csv" in (kept := report(page)) and "60,000" not in kept
    page.locator(".padic-live .jupyter-widget-Collapse-header").click()


def test_files_of_people(page, tmp_path):
    graph = padic.PARG("6.4.5_7", p=0.05).graph(seed=1)
    book = openpyxl.Workbook()
    book.active.append(["village", "wells"])
    sheet = book.create_sheet("People")
    for row in [
        ("id", "village", "household"),
        *((f"p{v}", "UVWXYZ"[v % 7], v // 7 % 7 + 1) for v in graph),
    ]:
        sheet.append(row)
    book.save(people := tmp_path / "people.xlsx")
    upload(page, "Add a file of people", people)
    choose(page, "Sheet 'People'")
    shown(page, "It is not used.")
    expect(page.get_by_role("button", name="Run the test")).to_be_enabled()
    look(page, "set-aside")
    links = "from,to\n" + "".join(f"p{u},p{v}\n" for u, v in graph.edges)
    upload(page, "Upload links", written(tmp_path / "links.csv", links))
    choose(page, "Test these")
    shown(page, "start again in each 'village'")
    look(page, "question")
    choose(page, "has its own")
    shown(page, "Vertices from the column 'id'")
    assert "matter? village, household" in report(page)
    look(page, "given")
    choose(page, "Remove people.xlsx")


def test_distances_get_addresses_and_many_uploads_leave_nothing(page, tmp_path):
    snps = written(tmp_path / "snps.dist", "4\nA\nB\t0\n<i>C</i>\t4\t4\nD\t30\t30\t28\n")
    count = f"async () => (await {PANEL}.sessionContext.session.kernel.requestCommInfo({{}}))"
    counts = []
    for _ in range(3):
        upload(page, "Upload links", snps)
        shown(page, "seem to be distances")
        box_of(page, "They are distances").fill("5")
        report(page)
        counts.append(len(page.evaluate(count)["content"]["comms"]))
    assert counts[0] == counts[-1]
    expect(page.get_by_role("row", name="<i>C</i> 1.3")).to_be_visible()
    look(page, "addresses")


def test_a_workbook_of_cases_leads_to_r_and_k(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["ward", "beds"])
    sheet = book.create_sheet("Cases")
    for row in [("id", "infector"), ("c1", "Wuhan, Hubei"), ("c2", "c1"), ("c3", "c1"), ("c4",)]:
        sheet.append(row)
    book.save(file := tmp_path / "mine.xlsx")
    for _ in range(2):  # The same file is read, and asked about, again.
        upload(page, "Upload links", file)
        choose(page, "Sheet 'Cases'")
        choose(page, "is not a case")
        shown(page, "Clusters: 2, of sizes 3, 1.")
    kept = report(page)
    assert "could be chance" in kept and "R = " in kept and "Wuhan, Hubei" in kept
    look(page, "cases")


def test_a_file_past_jupyters_10_mb_arrives_and_one_past_the_limit_is_refused(page, tmp_path):
    rows = "".join(f"a{i},b{i},{'x' * 1000}\n" for i in range(12_000))
    big = written(tmp_path / "big.csv", "from,to,note\n" + rows)
    with open(huge := tmp_path / "huge.csv", "wb") as file:
        file.truncate(UPLOAD_MEGABYTES * 10**6 + 1)
    for _ in range(2):
        upload(page, "Upload links", big)
        shown(page, "Clusters: 12,000")
        expect(page.get_by_role("link", name="Download the report")).to_have_count(0)
        upload(page, "Upload links", huge)
        shown(page, "'huge.csv' has not arrived")
    upload(page, "Upload links", written(tmp_path / "empty.csv", ""))
    shown(page, "is empty")


def test_two_files_lead_to_tested_groups_and_a_slider(page, tmp_path):
    graph = padic.PARG("4.12_29", p=0.15).graph(seed=1)
    rows = "".join(f"p{u},p{v},{(u + v) % 9}\n" for u, v in graph.edges)
    (links := tmp_path / "links.csv").write_text("ID1,ID2,Distance\n" + rows)
    (people := tmp_path / "people.csv").write_text(
        "id,ward\n" + "".join(f"p{v},w{v % 29}\n" for v in graph)
    )
    upload(page, "Upload links", links)
    shown(page, "seem to be distances")
    page.locator(".padic-live input[type=number]:visible").fill("7")
    page.keyboard.press("Tab")
    choose(page, "They are distances")
    shown(page, "Links further than 7 left out")
    upload(page, "Add a file of people", people)
    shown(page, "Vertices from the column 'id'")
    assert "The groups explain the edges" in report(page)
    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(".noUi-handle").press("ArrowLeft")
    expect(picture).not_to_have_attribute("src", before, timeout=60_000)


def test_a_long_run_can_be_stopped_and_the_notebook_saved(page):
    page.get_by_placeholder("type cluster sizes").fill("90,000, 5000, 300")
    page.keyboard.press("Enter")
    choose(page, "It is one")
    choose(page, "No, or only")
    choose(page, "any cluster of two")
    page.get_by_role("button", name="Run the test").click()
    page.get_by_role("button", name="Stop", exact=True).click()
    shown(page, "Stopped: there is no answer.")
    expect(page.get_by_role("button", name="Run the test")).to_be_enabled()

    save_and_reload(page)
    text = page.locator(".jp-Notebook").inner_text()
    assert "Run All Cells to get the form" in text and "karate-club.csv" in text
    assert "Error displaying widget" not in text
