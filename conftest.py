"""Settings that doctests, tests and notebooks share."""

import os
from pathlib import Path

import matplotlib

matplotlib.use("agg")

SOURCES = Path(__file__).resolve().parents[1] / "shared" / "data" / "sources"
if SOURCES.is_dir():
    os.environ.setdefault("PADIC_DATA", str(SOURCES))
