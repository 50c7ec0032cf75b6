"""The form of notebook 01, in JupyterLab in headless Chromium."""

from pathlib import Path

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

import padic
from tests.browser import run_all, save_and_reload

NOTEBOOK = Path(__file__).resolve().parents[1] / "notebooks" / "01-your-own-network.ipynb"


@pytest.fixture(scope="module")
def page(lab):
    notebook = nbformat.read(NOTEBOOK, 4)
    del notebook.cells[3:]  # The form needs nothing of what follows it.
    with lab.open(notebook) as page:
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

    (file := tmp_path / "big.csv").write_text("from,to,note\n" + f"a,b,{'x' * 1000}\n" * 12_000)
    upload(page, "Upload links", file)
    shown(page, "'big.csv' has not arrived")
    expect(page.get_by_role("link", name="Download the report")).to_have_count(0)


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
