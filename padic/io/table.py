"""From text to a table of cells, without the notes around it."""

import io
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from padic.io import layout, words
from padic.io.links import Array, Request, quoted
from padic.io.weights import is_number

_REMARK = re.compile(r"\w:|\S+ \S+ \S|^[*†]")


@dataclass
class Table:
    """Cells as text, and the line of the file on which each row starts."""

    names: list[str]
    cells: Array
    lines: Array
    named: bool
    comments: str

    def column(self, wanted: str | int) -> int:
        """Return the position of a column given by name, in any letter case, or by position."""
        if isinstance(wanted, int):
            found = [wanted] if 0 <= wanted < len(self.names) else []
        else:
            found = [i for i, name in enumerate(self.names) if name == wanted] or [
                i for i, name in enumerate(self.names) if words.key(name) == words.key(wanted)
            ]
        if len(found) != 1:
            problem = "more than one column" if found else "no column"
            raise ValueError(
                f"There is {problem} {wanted!r}. The columns are {quoted(self.names, 50)}; "
                "give one by name, or by its position from 0."
            )
        return found[0]


def read_table(text: str, request: Request) -> Table:
    """Split text into cells."""
    text, comments = layout.without_comments(text, request)
    head = text.split("\n", layout.SAMPLE)[: layout.SAMPLE]
    separator, start, named = layout.find_table(head, request)
    rows = layout.split(head[start:], separator)
    cells, lines = _parse(text, separator, start, max(map(len, rows)), request)
    request.notes.append(
        f"Fields separated by {layout.SEPARATORS.get(separator, repr(separator))}."
    )
    if above := [line for line in head[:start] if words.key(line)]:
        request.notes.append(f"Left out above the table: {quoted(above)}.")
    first = [words.tidy(cell) for cell in rows[0]]
    in_quotes = any(line.startswith('"1"') for line in head[start + 1 : start + 2])
    if len(first) == 1:  # An isolated vertex, above the edges.
        first += [""] * (cells.shape[1] - 1)
    elif layout.has_row_names(first, cells, separator, in_quotes):
        first, named = ["", *first], True
        cells[0] = first
    cells, lines = _without_footer(cells, lines, request)
    if len(rows) > 2 and all(len(row) >= len(first) for row in rows[1:-1] if any(row)):
        _check_last_line(text, separator, len(first), int(lines[-1]))
    first, cells = _used_columns(first, cells, lines)
    if request.header is not None:
        named = request.header
    elif not named:
        named = layout.is_header(first, cells[1:], int(lines[0]), request)
    _doubt_lone_cells(cells[named:], lines[named:], request)
    if "\n#" in text or text[0] == "#":
        _doubt_hashes(cells, lines, request)
    if named:
        return Table(first, *_without_header(first, cells, lines, request), True, comments)
    request.notes.append("No header: the first row is data.")
    if above and head[start - 1] == above[-1]:
        request.doubts.append(f"Took line {start} as a title. If it is data, mend its fields.")
    if first[0].isdigit() and first[-1] == str(len(cells) - 1) and len(cells) > 2:
        if len(set(cells[1:, :2].ravel())) <= int(first[0]):
            request.doubts.append(f"Line {lines[0]} is an edge here. If it is counts, delete it.")
    return Table([str(i) for i in range(len(first))], cells, lines, False, comments)


def _check_last_line(text: str, separator: str, width: int, line: int) -> None:
    """Refuse a table of full rows whose last is short and has no line break."""
    [last] = layout.split([text[text.rfind("\n") + 1 :]], separator)
    if any(last) and len(last) < width and line > text.count("\n"):
        raise ValueError(
            f"Line {line} stops short, so the file seems cut off. Copy it again or, if it is "
            "whole, end that line with a line break."
        )


def _used_columns(first: list[str], cells: Array, lines: Array) -> tuple[list[str], Array]:
    """Return the first row and the cells, without the columns that are empty."""
    if (spill := (cells[:, len(first) :] != "").any(axis=1)).any():
        raise _too_many(int(lines[spill][0]))
    used = [i for i, name in enumerate(first) if name or (cells[:, i] != "").any()]
    if len(used) < 2:
        raise ValueError(
            f"Line {lines[0]} has one column, and a network needs two. If its fields have an "
            "unusual separator, name it with separator=; if it is not UTF-8, name its encoding=."
        )
    return [first[i] for i in used], cells[:, used]


def _without_header(
    names: list[str], cells: Array, lines: Array, request: Request
) -> tuple[Array, Array]:
    """Leave out the first row, and its repeats where files were joined."""
    headers = [0]
    if words.roles(names):
        alike = np.flatnonzero(cells[:, -1] == cells[0, -1]).tolist()
        headers = [i for i in alike if [words.tidy(cell) for cell in cells[i]] == names]
    request.tally("Repeats of the header left out", len(headers) - 1)
    return np.delete(cells, headers, 0), np.delete(lines, headers)


def _doubt_lone_cells(cells: Array, lines: Array, request: Request) -> None:
    """Warn of rows of one cell that has a space or a mark which the other labels lack."""
    alone = cells[:, 1] == ""
    alone[alone] = (cells[alone, 2:] == "").all(axis=1)
    usual = "".join(map(words.tidy, cells[~alone, 0][: layout.SAMPLE]))
    marks = set(",;|: ").difference(usual)
    odd = {
        label: line
        for label, line in zip(map(words.tidy, cells[alone, 0]), lines[alone], strict=True)
        if marks.intersection(label) and label not in request.keep | request.missing
    }
    if odd and usual:
        request.doubts.append(
            f"Line {min(odd.values())} has one cell, read as a vertex: {quoted(odd)}. List a note "
            "or heading in missing= and a real label in keep=, or mend the line's separator."
        )


def _doubt_hashes(cells: Array, lines: Array, request: Request) -> None:
    """Warn if a few rows start with #, and nothing suggests that labels do."""
    marked = [i for i, cell in enumerate(cells[:, 0]) if cell.startswith("#")]
    if 0 < len(marked) < len(cells) - 1 and not any("#" in cell for cell in cells[:, 1]):
        request.doubts.append(
            f"Line {lines[marked[0]]} starts with # and is read as data. A comment needs a space "
            "after its #."
        )


def _too_many(line: int) -> ValueError:
    return ValueError(
        f"Line {line} has more fields than the table has columns. Put quotes around a label or "
        "number that holds the separator, or name the right one with separator=."
    )


def _parse(
    text: str, separator: str, start: int, width: int, request: Request
) -> tuple[Array, Array]:
    """Return the rows from line `start` on that are not empty, and their line numbers."""
    body = text.split("\n", start)[-1].rstrip("\n") + "\n"
    count = body.count("\n")
    if width * count > 50 * len(body) + 10**6:
        raise ValueError(f"One line has {width:,} fields, and most have far fewer: not a table.")
    try:
        cells = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).to_numpy(copy=True)
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many(int(found[1]) + start) from None
        found = re.search(r"row (\d+)", str(error))
        where = f" on line {int(found[1]) + start + 1}" if found else ""
        raise ValueError(
            f"A quote{where} is never closed: the file is cut off, or the quote is a stray one."
        ) from None
    lines = np.arange(len(cells)) + start + 1
    if len(cells) != count:  # Some quoted cell runs over several lines.
        joined = ["".join(row) for row in cells]
        breaks = np.array([row.count("\n") for row in joined])
        lines += np.cumsum(breaks) - breaks
        for i in np.flatnonzero(breaks):
            if separator != " " and joined[i].count(separator) < (width - 1) * breaks[i]:
                continue
            request.doubts.append(
                f"A quote on line {lines[i]} runs on to line {lines[i] + breaks[i]}. If those "
                "lines are rows of their own, remove it."
            )
            break
    empty = np.flatnonzero(cells[:, 0] == "")
    empty = empty[(cells[empty] == "").all(axis=1)]
    return np.delete(cells, empty, 0), np.delete(lines, empty)


def _without_footer(cells: Array, lines: Array, request: Request) -> tuple[Array, Array]:
    """Leave out a row of totals, and remarks that an empty row sets apart below the table."""
    gaps = [i for i in range(max(2, len(cells) - 30), len(cells)) if lines[i] > lines[i - 1] + 1]
    end = next((i for i in gaps if _are_remarks(cells[i:], cells[1:i])), len(cells))
    label = next((cell for cell in cells[end - 1] if cell), "")
    if end > 2 and words.key(label) in ("total", "totals", "grandtotal", "sum"):
        if all(is_number(cell) or cell in ("", label) for cell in cells[end - 1]):
            end -= not (cells[: end - 1] == label).any() and label not in request.keep
    if end < len(cells):
        left = quoted(" ".join(row).strip() for row in cells[end:])
        request.doubts.append(f"Left out below the table, from line {lines[end]}: {left}.")
    return cells[:end], lines[:end]


def _are_remarks(rows: Array, above: Array) -> bool:
    """Tell whether rows are headed as notes, or each is a sentence or a word unlike the ids."""
    if words.key("".join(rows[0])) in ("note", "notes", "footnotes", "legend"):
        return True
    for row in rows:
        column, *others = np.flatnonzero(row != "")
        text, ids = row[column], above[: layout.SAMPLE, column]
        sentence = not others and _REMARK.search(text)
        numbered = len(ids) > 2 and all(label[-1:].isdigit() for label in ids)
        if not sentence and (not numbered or re.search(r"\d", text) or (above == text).any()):
            return False
    return True
