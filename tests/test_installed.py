"""The package works outside the checkout, also where it cannot be written to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CODE = """
import padic
best = padic.fit(padic.datasets.observation("tianjin"), padic.ER, realizations=20_000, seed=1)
print(padic.__file__, best.mean_degree, sep="\\n")
"""


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True, cwd=ROOT)


def assert_it_fits(source, tmp_path, lock=lambda site: None):
    site = tmp_path / "site"
    uv("pip", "install", "--python", sys.executable, "--no-deps", "--target", site, source)
    lock(site)
    env = os.environ | {
        "PYTHONPATH": str(site),
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
    }
    output = subprocess.check_output([sys.executable, "-c", CODE], cwd=tmp_path, env=env, text=True)
    file, degree = output.splitlines()
    assert Path(file).is_relative_to(site) and 1.15 < float(degree) < 1.5


def test_a_read_only_wheel(tmp_path):
    def lock(site):
        # Permissions do not bind root, but a file in the place of each cache folder does.
        for folder in [path.parent for path in site.rglob("__init__.py")]:
            shutil.rmtree(folder / "__pycache__", ignore_errors=True)
            (folder / "__pycache__").touch()

    uv("build", "--wheel", "--out-dir", tmp_path)
    assert_it_fits(next(tmp_path.glob("*.whl")), tmp_path, lock)
    assert list(tmp_path.rglob("*.nbi")) and not list((tmp_path / "site").rglob("*.nbi"))


def test_a_git_url(tmp_path):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this copy is not a git checkout")
    assert_it_fits(f"git+{ROOT.as_uri()}", tmp_path)
