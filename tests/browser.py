"""JupyterLab in headless Chromium, for the tests that use a notebook as a reader would."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Browser, expect, sync_playwright

MINUTES = 180_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false"}',
}
PANEL = "window.jupyterapp?.shell.currentWidget"


@dataclass
class Lab:
    browser: Browser
    address: str
    token: str
    folder: Path

    @contextmanager
    def open(self, notebook, width=820, height=1200):
        """Yield a page on a notebook, or on a list of code cells. Nothing has been run yet."""
        if isinstance(notebook, list):
            notebook = nbformat.v4.new_notebook(
                cells=[nbformat.v4.new_code_cell(source) for source in notebook],
                metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            )
        name = secrets.token_hex(4)
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        page = self.browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(MINUTES)
        page.goto(f"{self.address}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
        wait_for_kernel(page)
        page.evaluate("window.jupyterapp.shell.collapseLeft()")
        try:
            yield page
        finally:
            page.evaluate(f"{PANEL}.sessionContext.shutdown()")
            page.close()


@contextmanager
def serve(folder):
    """Start JupyterLab on `folder`, and a browser. The `lab` fixture does so for each test file."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not chromium:
        pytest.skip("chromium is not on the PATH")
    token = secrets.token_hex(16)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name, values in SETTINGS.items():
        file = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(values)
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
                yield Lab(browser, f"http://127.0.0.1:{port}", token, folder)
        finally:
            server.terminate()


def wait_for_kernel(page):
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")


def command(page, name, **arguments):
    """Run a JupyterLab command, and wait for its end."""
    script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def run_all(page):
    """Run All Cells, and fail if one raises."""
    command(page, "notebook:run-all-cells")
    failed = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]', has_text="Traceback")
    assert failed.all_inner_texts() == []


def set_theme(page, theme):
    """Switch to "Light" or "Dark". The server remembers it for later pages."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    expect(page.locator("body")).to_have_attribute(
        "data-jp-theme-name", f"JupyterLab {theme}", timeout=MINUTES
    )
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def save_and_reload(page):
    """Save, end the kernel and load the page again, as on the next day. Return what was saved."""
    page.evaluate(f"{PANEL}.context.save()")
    saved = nbformat.reads(page.evaluate(f"{PANEL}.context.model.toString()"), 4)
    page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    page.wait_for_function(f"!{PANEL}.sessionContext.session")
    page.reload()
    wait_for_kernel(page)
    page.locator(".jp-OutputArea-output").first.wait_for(state="attached")
    expect(page.get_by_text("Loading widget...")).to_have_count(0, timeout=MINUTES)
    return saved
