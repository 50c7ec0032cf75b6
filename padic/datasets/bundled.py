"""The small tables of `data/`, which need no download."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import TYPE_CHECKING

from padic.checks import check_option
from padic.inference.observation import Observation

if TYPE_CHECKING:
    import pandas as pd

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout keeps it beside it.
FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


def record(table: str, name: str) -> dict[str, str]:
    """Return the row of a table that has this name."""
    with (FOLDER / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    return rows[check_option("name", name, tuple(rows))]


def table(name: str) -> pd.DataFrame:
    """Return a bundled table; `data/README.md` describes each.

    Parameters
    ----------
    name : {"networks", "observations", "power", "published", "tianjin", "verdicts"}
        Which table.

    Returns
    -------
    pandas.DataFrame
        A fresh copy of it.

    Examples
    --------
    >>> table("observations").set_index("name").loc["youth", "sizes"]
    '30 13'
    """
    import pandas as pd

    names = tuple(sorted(path.stem for path in FOLDER.glob("*.csv")))
    return pd.read_csv(FOLDER / f"{check_option('name', name, names)}.csv")


def observation(name: str) -> Observation:
    """Return the component sizes of a bundled case.

    Parameters
    ----------
    name : str
        One of ``table("observations")["name"]``. That table also has each case's source.

    Returns
    -------
    Observation
        The number of vertices, and the sizes as far as they are known.

    Examples
    --------
    >>> seen = observation("tianjin")
    >>> seen.n, seen.sizes
    (136, (44, 17, 11))
    """
    row = record("observations", name)
    sizes: list[int] = []
    for item in row["sizes"].split():
        size, _, times = item.partition("x")  # "2x170" is 170 components of two vertices.
        sizes += [int(size)] * int(times or 1)
    return Observation(int(row["n"]), sizes)
