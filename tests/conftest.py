import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference files beside the checkout, where there is one."""
    if not (SHARED / "inputs").is_dir():
        pytest.skip("the reference files of ../shared are not on this machine")
    return SHARED


@pytest.fixture(scope="session")
def sources():
    """Skip unless the source networks are at hand: no test downloads them."""
    if not Path(os.environ.get("PADIC_DATA") or "/nowhere").is_dir():
        pytest.skip("PADIC_DATA names no folder with the source networks")


@pytest.fixture(scope="module")
def small_budgets():
    """See `tests/budgets.py`."""
    from tests import budgets

    with budgets.small_budgets():
        yield


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive its own tests.
def lab(tmp_path_factory):
    """JupyterLab and a browser: see `tests/browser.py`."""
    from tests.browser import serve

    with serve(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
