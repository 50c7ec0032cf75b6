"""Each notebook's controls, in JupyterLab in headless Chromium."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

NOTEBOOKS = sorted((Path(__file__).resolve().parents[1] / "notebooks").glob("*.ipynb"))
MINUTES = 180_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A browser, the server's address and token, and the folder that it serves."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not chromium:
        pytest.skip("chromium is not on the PATH")
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex(16)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = folder / "settings" / "@jupyterlab" / "notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.allow_root": hasattr(os, "geteuid") and os.geteuid() == 0,
        "IdentityProvider.token": token,
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "LabApp.expose_app_in_browser": True,
        "LabApp.workspaces_dir": folder / "workspaces",
        "LabApp.user_settings_dir": folder / "settings",
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--log-level=ERROR"]
    with subprocess.Popen(
        command + [f"--{k}={v}" for k, v in options.items()], cwd=folder
    ) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
                yield browser, f"http://127.0.0.1:{port}", token, folder
        finally:
            server.terminate()


@pytest.fixture
def page(lab, path):
    """The notebook, run as far as its last control."""
    browser, address, token, folder = lab
    notebook = nbformat.read(path, 4)
    live = [
        i for i, c in enumerate(notebook.cells) if "With a running kernel" in str(c.get("outputs"))
    ]
    del notebook.cells[live[-1] + 1 :]
    notebook.cells.append(nbformat.v4.new_code_cell('print("all", "ran")'))
    nbformat.write(notebook, folder / path.name)
    page = browser.new_page(viewport={"width": 1300, "height": 1200})
    page.set_default_timeout(MINUTES)
    page.goto(f"{address}/lab/workspaces/{path.stem}/tree/{path.name}?token={token}")
    context = "window.jupyterapp?.shell.currentWidget?.sessionContext"
    page.wait_for_function(f"{context}?.session?.kernel?.status === 'idle'")
    page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
    failed = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]', has_text="Traceback")
    page.get_by_text("all ran").or_(failed).first.wait_for()
    assert failed.count() == 0
    yield page
    page.evaluate(f"{context}.shutdown()")
    page.close()


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p.stem[:2] != "11"], ids=lambda p: p.stem)
def test_a_control_changes_the_picture(page):
    boxes = page.locator(".jp-OutputArea-output:has(img.widget-image)")
    boxes.first.wait_for()
    for box in boxes.all():
        picture, handle = box.locator("img.widget-image"), box.locator(".noUi-handle").first
        before = picture.get_attribute("src")
        handle.scroll_into_view_if_needed()
        handle.press("ArrowLeft")
        if handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemin"):
            handle.press("End")
        expect(picture).not_to_have_attribute("src", before, timeout=MINUTES)
        assert box.get_by_role("alert").count() == 0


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


@pytest.mark.parametrize("path", NOTEBOOKS[11:12], ids=lambda p: p.stem)
def test_an_upload_leads_to_a_download(page, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("id,infector\n001,\n002,001\n003,001\n004,unknown\n005,004\n006,\n")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(file)
    page.get_by_text("Clusters: 3, of sizes 3, 2, 1.").wait_for()
    page.get_by_role("button", name="Run the test").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the verdict").click()
    kept = Path(download.value.path()).read_text(encoding="utf-8-sig")
    assert "unequal mixing" in kept and "could be chance" in kept

    file.write_text("from,to,note\n" + f"a,b,{'x' * 1000}\n" * 12_000)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(file)
    page.get_by_text("'mine.csv' has not arrived").wait_for()
    assert page.get_by_role("link", name="Download the verdict").count() == 0
