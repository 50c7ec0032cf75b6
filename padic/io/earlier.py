"""Last week's table of clusters, as it was returned, exported or saved again."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from padic.groups.clusters import Earlier
from padic.io.files import File, read_text
from padic.io.reading import Reading, quoted
from padic.io.table import from_frame, from_text, text_of, with_header
from padic.io.words import spelling, tidy


def read_earlier(source: pd.DataFrame | File, labels: Sequence[Any], names: list[str]) -> Earlier:
    """Match the table's rows to these vertices, and its columns to the levels of these names."""
    if isinstance(source, pd.DataFrame):
        table, stored = from_frame(source), [source.attrs.get("parameters")]
    else:
        reading = Reading(source="vertex", target=names[0])
        table, stored = with_header(from_text(read_text(source, reading), reading)), []
    table = table.rename(columns=lambda name: str(name).lower())
    table = table.loc[:, ~table.columns.duplicated()]  # The members' own columns come last.
    found = [name for name in table if re.fullmatch(r"cut -?\d[-+.\de]*", name)]
    if "vertex" not in table or not (found or "cluster" in table):
        raise ValueError(
            "previous must be the table of members from find_clusters, with a column 'vertex' and "
            f"one for each cut; this one has {quoted(table)}"
        )
    if set(found or ["cluster"]) != set(names):
        raise ValueError(
            f"the previous table has {quoted(found or ['cluster'])}, and this run has "
            f"{quoted(names)}; numbers hold only for the same cuts, so use those, or start anew"
        )
    numbers = table[names].apply(pd.to_numeric, errors="coerce")
    is_whole = ((numbers >= 1) & (numbers <= 10**8) & (numbers % 1 == 0)).all(axis=1)
    members = table["vertex"].map(tidy)
    if (is_bad := ~is_whole | members.duplicated()).any():
        raise ValueError(
            f"in the previous table, {quoted(members[is_bad])} must have one row, with a cluster's "
            "number at each cut; restore the table as it was exported"
        )
    last = numbers.max().astype(int).tolist()
    for parameters in filter(None, [*stored, *table.get("parameters", [])]):
        with suppress(ValueError, KeyError, TypeError):  # Another table's, or cut short.
            record = parameters if isinstance(parameters, dict) else json.loads(parameters)
            last = np.maximum(last, np.array(record["last numbers"], int)).tolist()
    return Earlier(_rows(members.tolist(), labels), numbers.astype(int), last)


def _rows(members: list[str], labels: Sequence[Any]) -> Any:
    """A spreadsheet turns 007 into 7, so a row that matches no label goes by its spelling."""
    texts, row = [tidy(text_of(x)) for x in labels], {name: i for i, name in enumerate(members)}
    left = {spelling(name): row[name] for name in sorted(row.keys() - set(texts))}
    rows = np.array([row[x] if x in row else left.pop(spelling(x), -1) for x in texts])
    if (rows < 0).all():
        raise ValueError(
            f"the previous table names none of these vertices, such as {quoted(texts[:3])}; the "
            "graph must hold the earlier samples as well as the new ones"
        )
    return rows
