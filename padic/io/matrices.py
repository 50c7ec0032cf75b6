"""Square matrices of links, similarities or distances."""

from typing import Any

import numpy as np
import pandas as pd

from padic.io.assembly import FEW
from padic.io.reading import Links, Reading, numbered, question
from padic.io.table import with_header
from padic.io.weights import check_distances, check_similarities, numbers
from padic.io.words import key, reads_as, standard_roles, tidy

# Distances with missing sites or ambiguous bases break the triangle inequality a little.
SAMPLE = 60  # The rows whose triples are checked.
SLACK, MAX_BROKEN = 1.25, 0.02  # The direct way may exceed a detour by this factor, or this often.


def from_matrix(table: pd.DataFrame, reading: Reading) -> Links | None:
    """Read a table as a matrix, or return None if nothing shows it to be one."""
    if all(isinstance(name, int) for name in table) and reading.header is not False:
        first, counting = list(table.iloc[0]), ["0", *numbered(table.shape[1])]
        counted = 2 < len(first) == len(table) - 1 and first in (counting[1:], counting[:-1])
        if counted or first[0] == "" or not all(reads_as(x, "number", "blank") for x in first[1:]):
            table = with_header(table)
    corner, *across = table
    numeric = all(reads_as(x, "number", "blank") for x in table.iloc[:3, 1:].to_numpy().ravel())
    down = [tidy(cell) for cell in table[corner][: len(across) + 2]]
    # R's read.csv turns the heading 1 into X1, and a-b into a.b.
    by_key = {key(name).lstrip("x"): name for name in across if isinstance(name, str)}
    order = [x if x in across else by_key.get(key(x).lstrip("x")) for x in down]
    if len(order) == len(across) > 1 and set(order) == set(across):
        return dense(down, numbers(table, order, reading), reading, key(corner))
    if table.empty or not numeric or standard_roles(table):
        return None
    if len(across) > 2 and corner == 0 and down == numbered(len(by_key)):  # R's row numbers.
        return dense(across, numbers(table, across, reading), reading)
    if len(across) > 2 and len(set(order) - {None}) > 1:
        raise question("matrix", table[-1:])
    if table.shape[0] != table.shape[1] or not all(reads_as(x, "number", "blank") for x in down):
        return None
    values, size = numbers(table, list(table), reading), len(table)
    mirrored = np.array_equal(values, values.T, True) and len(np.unique(values.diagonal())) == 1
    # A smaller square that is neither symmetric nor all 0 and 1 may as well be a few links.
    if size > FEW or reading.kind or (size > 2 and (mirrored or np.isin(values, (0, 1)).all())):
        return dense(numbered(size) if corner == 0 else list(table), values, reading)
    return None


def dense(labels: list[str], values: Any, reading: Reading, corner: str = "") -> Links:
    """Return the links of a square array."""
    diagonal, wanted = np.nan_to_num(values.diagonal()).any(), ~np.isnan(values)
    np.fill_diagonal(wanted, False)
    known = values[wanted]
    weighted = not np.isin(known, (0, 1)).all()
    is_distance = "dist" in corner or (weighted and not diagonal and _is_metric(values))
    if is_distance:
        check_distances(
            reading, "each is 0 from itself, and no detour is shorter than the direct way"
        )
    if diagonal:
        check_similarities(reading, "the diagonal is not 0")
    # Whatever the measure of similarity, each profile is most like itself.
    reading.of_similarity = weighted and bool((values.diagonal() >= known.max()).all())
    if weighted and not reading.has_cut and reading.weight is not False:
        raise question("cut", low=known.min(), high=known.max())
    reading.tally(
        "Cells with no value, read as no link", len(labels) ** 2 - len(labels) - len(known)
    )
    if reading.max_distance is None:
        wanted &= values != 0
    else:  # Of two cells that differ the larger holds, as zeros may only pad a triangle.
        values = np.fmax(values, values.T)
    return Links("matrix", labels, np.argwhere(wanted), values[wanted] if reading.has_cut else None)


def _is_metric(values: Any) -> bool:
    """Tell whether nearly all of a sample obeys the triangle inequality."""
    sample = np.unique(np.linspace(0, len(values) - 1, SAMPLE).astype(int))
    part = np.nan_to_num(values[np.ix_(sample, sample)], posinf=1e300, neginf=-1)
    part = np.maximum(part, part.T)
    broken = part[:, None, :] > SLACK * (part[:, :, None] + part[None, :, :])
    return bool(part.min() == 0 and broken.sum() < MAX_BROKEN * len(part) * (part > 0).sum())
