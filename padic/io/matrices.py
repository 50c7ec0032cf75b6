"""Adjacency and correlation matrices, as a table or in Matrix Market form."""

import io
import re

import numpy as np

from padic.io import words
from padic.io.links import MAX_VERTICES, Array, Links, Request, numbered, quoted, within_limit
from padic.io.table import Table
from padic.io.weights import is_number, numbers


def from_matrix(table: Table, request: Request) -> Links | None:
    """Read a table as a square matrix, or return None if it is not one."""
    cells, names = table.cells, table.names
    rows, columns = cells.shape
    if not rows or (words.roles(names) and (columns != rows + 1 or names[0])):
        return None
    remarks = [i for i in range(1, columns) if _is_remark(table, i)] if names[0] == "" else []
    if remarks and columns - len(remarks) == rows + 1 > 3 and cells[0, 0] in names:
        request.notes.append(f"Columns left out: {quoted(names[i] for i in remarks)}.")
        cells, names = np.delete(cells, remarks, 1), np.delete(names, remarks).tolist()
        columns = rows + 1
    for side in (0, -1) if table.named else ():  # The column that holds the rows' labels.
        across = names[1:] if side == 0 else names[:-1]
        down = [words.tidy(cell) for cell in cells[:columns, side]]
        body = np.delete(cells[:columns], side, axis=1)
        # R's read.csv turns the heading 1 into X1, and a-b into a.b.
        place = {re.sub(r"^X(?=\d)", "", name): i for i, name in enumerate(across)}
        place |= {words.key(name): i for i, name in enumerate(across)}
        place |= {name: i for i, name in enumerate(across)}
        order = [place.get(label, place.get(words.key(label), -1)) for label in down]
        if rows == len(across) and sorted(order) == list(range(rows)):
            return _dense(down, numbers(body[:, order], table.lines, request), request)
        numeric = all(is_number(cell) or cell in words.BLANKS for cell in body[:3].ravel())
        if names[side] == "" and numeric and len(across) > 2 and words.twins(*across[:2]) != "v":
            if rows == len(across) and down == [str(i + 1) for i in range(rows)]:
                return _dense(across, numbers(body, table.lines, request), request)
            odd = quoted(sorted(set(down) ^ set(across))) or "a repeated label"
            raise ValueError(
                f"The matrix has {rows:,} rows and {len(across):,} columns, which do not match "
                f"({odd}). It is cut off or not square; for a list, name source= and target=."
            )
    if rows != columns or not all(is_number(c) or c in words.BLANKS for c in cells[:3].ravel()):
        return None
    values = numbers(cells, table.lines, request)
    if rows <= 4:  # So small a square may as well be a few edges.
        binary = np.isin(values, (0, 1)).all()
        mirrored = np.array_equal(values, values.T, equal_nan=True) or not values.diagonal().any()
        even = len(np.unique(values.diagonal())) == 1
        if not binary and not (mirrored and even and (rows > 2 or (values % 1 > 0).any())):
            return None
    return _dense(names if table.named else numbered(rows), values, request)


def _is_remark(table: Table, column: int) -> bool:
    return not any(map(is_number, table.cells[:, column])) and (
        table.names[column] not in table.cells[:, 0]
    )


def _dense(labels: list[str], values: Array, request: Request) -> Links:
    if "" in labels or len(set(labels)) < len(labels):
        raise ValueError(f"The matrix lacks or repeats a label: {quoted(labels, 20)}. Name each.")
    np.fill_diagonal(values, 0)
    request.tally("Cells with no value, read as no edge", int(np.isnan(values).sum()))
    pairs = np.argwhere(np.nan_to_num(values))
    weights = values[pairs[:, 0], pairs[:, 1]]
    if request.threshold is None and (weights != 1).any():
        raise ValueError(
            f"The matrix has weights, from {weights.min():g} to {weights.max():g}. Say with "
            "threshold= which make an edge, and absolute=True if negative ones count."
        )
    return Links("matrix", labels, pairs, None if request.threshold is None else weights)


def from_matrix_market(text: str, request: Request) -> Links:
    """Read Matrix Market text. A stored zero is no edge."""
    import scipy.io

    data = (text.strip().replace(",", ".") + "\n").encode()  # scipy would read 0,5 as 0.
    data = b"%%MatrixMarket" + data[len("%%MatrixMarket") :]
    try:
        rows, columns, entries, _, field, _ = scipy.io.mminfo(io.BytesIO(data))
        within_limit("Vertices that the file declares", rows, MAX_VERTICES)
        if rows != columns or field == "complex":
            raise ValueError(f"need a square real matrix, got {rows} by {columns}, {field}")
        if entries > 2 * len(data):
            raise ValueError(f"it declares {entries:,} entries, and is cut off before them")
        matrix = scipy.io.mmread(io.BytesIO(data))
    except (ValueError, OverflowError) as error:
        reason = str(error).replace("Truncated file", "it is cut off")
        raise ValueError(f"Cannot read the Matrix Market file: {reason}") from None
    if isinstance(matrix, np.ndarray):
        return _dense(numbered(rows), matrix.astype(float), request)
    stored = np.column_stack([matrix.row, matrix.col]).astype(np.int64)
    stored, values = stored[:entries], matrix.data[:entries].astype(float)  # Mirror images follow.
    request.tally("Stored zeros left out", int((values == 0).sum()))
    weights = None if field == "pattern" else values[values != 0]
    return Links("Matrix Market file", numbered(rows), stored[values != 0], weights)
