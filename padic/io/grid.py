"""A table that may be a matrix: text along two sides, and numbers that are read only if it is.

A large one is never split into cells of text, which would take ten times the time and memory.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from padic.io.reading import SEPARATORS, Reading, check_limit, question
from padic.io.table import COMMENT, TITLE_LINES, from_frame, layout, split
from padic.io.weights import numbers
from padic.io.words import tidy

WIDE = 100  # A table with fewer columns is quick to split into cells.
MAX_SAMPLES = 20_000
PREVIEW = 12  # The rows and columns that are kept as text.
LOOKED_AT = 1000  # The characters of a line that tell the layout.
BLOCK = 100  # So many rows with words or gaps among their numbers are read at once.
_FILLED = re.compile(r'[^\s,;|"]')
type Span = tuple[int, int]


class Grid(NamedTuple):
    """The first row, the first column, and a few rows as a table of text.

    `read(row, column)` returns the numbers from that row and column on, with NaN for none.
    """

    top: list[str]
    left: list[str]
    preview: pd.DataFrame
    read: Callable[[int, int], Any]
    has_header: bool | None = None


def grid_of_table(table: pd.DataFrame, reading: Reading) -> Grid:
    """Take a table of text, whose columns have names only if a DataFrame gave them."""
    if is_named := any(isinstance(name, str) for name in table):
        names = [[name if isinstance(name, str) else "" for name in table]]
        table = pd.concat([pd.DataFrame(names, columns=table.columns, dtype=object), table])

    def read(row: int, column: int) -> Any:
        return numbers(table[row:], list(table)[column:], replace(reading))  # Gaps are no news.

    sides = (list(map(tidy, cells)) for cells in (table.iloc[0], table.iloc[:, 0]))
    return Grid(next(sides), next(sides), table, read, is_named or reading.header)


def grid_of_frame(frame: pd.DataFrame) -> Grid | None:
    """Take a wide DataFrame of numbers with the same labels down and across, or return None."""
    if frame.shape[1] < WIDE or not all(kind.kind in "iuf" for kind in frame.dtypes):
        return None
    if set(map(str, frame.index)) != set(map(str, frame.columns)):
        return None
    check_limit("Rows of the matrix", len(frame), MAX_SAMPLES)
    top, left = (["", *(tidy(str(x)) for x in axis)] for axis in (frame.columns, frame.index))
    preview = from_frame(frame.iloc[:PREVIEW, :PREVIEW])
    return Grid(top, left, preview, lambda row, column: frame.to_numpy(float, copy=True), True)


def grid_of_text(text: str, reading: Reading) -> Grid | None:
    """Take a text that is wide, and about as long, or return None."""
    if not _is_about_square(text):
        return None
    spans = _spans(text)
    head = [text[begin : min(end, begin + LOOKED_AT)] for begin, end in spans]
    separator, start = layout(head[: 2 * TITLE_LINES], reading)
    rows = {}  # Where each row lies in the text, by its line. A copy would double the memory.
    for line, (begin, end) in enumerate(spans[start:], start):
        if line == start and COMMENT.match(head[line]):
            rows[line + 1] = begin + len(head[line]) - len(head[line].lstrip("#% ")), end
        elif _FILLED.search(text, begin, end) and not COMMENT.match(head[line]):
            rows[line + 1] = begin, end
    check_limit("Rows of the matrix", len(rows) - 1, MAX_SAMPLES)
    while separator != " " and all(text[begin] == separator for begin, _ in rows.values()):
        rows = {line: (begin + 1, end) for line, (begin, end) in rows.items()}
    first, *others = rows.values()
    top = [tidy(cell) for cell in _cells(text[slice(*first)], separator)]
    left = [tidy(_label(text, span, separator)[0]) for span in (first, *others)]
    if top == left[1:] and top[0] != "0":  # R leaves out the corner.
        top, left[0] = ["", *top], ""
    shown = {n: _cells(text[slice(*rows[n])], separator)[:PREVIEW] for n in list(rows)[:PREVIEW]}
    preview = _padded(shown.values(), shown)
    reading.note_separator(separator)
    read = partial(_numbers, text, rows, separator, reading)
    return Grid(top, left, preview, read, reading.header)


def _spans(text: str) -> list[Span]:
    """Where each line begins and ends."""
    ends = [-1]
    while (end := text.find("\n", ends[-1] + 1)) >= 0:
        ends.append(end)
    return [(before + 1, end) for before, end in pairwise([*ends, len(text)])]


def _cells(line: str, mark: str) -> list[str]:
    return split(line.rstrip(mark), mark, len(line))


def _padded(rows: Iterable[list[str]], lines: Iterable[int]) -> pd.DataFrame:
    columns = np.array(list(zip_longest(*rows, fillvalue="")), object)
    return pd.DataFrame(columns.T, list(lines), dtype=object)


def _label(text: str, span: Span, mark: str) -> tuple[str, int]:
    """A row's first cell, and where its second begins."""
    between = r"\s" if mark == " " else re.escape(mark)
    found = re.compile(rf'[ ]*("([^"]|"")*"|[^{between}]*){between}?').match(text, *span)
    assert found is not None
    return "".join(split(found[1], mark) if '"' in found[1] else found[1]), found.end()


def _is_about_square(text: str) -> bool:
    """Some line near the start or the end has about as many fields as there are lines."""
    head, tail = 0, len(text)
    for _ in range(TITLE_LINES):
        head, tail = text.find("\n", head) + 1, max(0, text.rfind("\n", 0, tail))
    lines = [*text[:head].split("\n"), *text[tail:].split("\n")]
    width = max(line.count(mark) for line in lines for mark in SEPARATORS)
    return width >= WIDE and WIDE <= len(_spans(text)) <= 3 * width


def _numbers(
    text: str, rows: dict[int, Span], mark: str, reading: Reading, row: int, column: int
) -> Any:
    """Short rows are padded at their ends."""
    odd: dict[int, tuple[int, list[str]]] = {}
    lines = list(rows)[row:]
    values = np.empty((len(lines), len(lines) + 1))
    for place, line in enumerate(lines):
        begin, end = rows[line]
        rest = text[_label(text, rows[line], mark)[1] if column else begin : end]
        if not _fill(values[place], rest, mark, reading):
            odd[place] = line, _cells(rest, mark)
        if len(odd) == BLOCK or (odd and line == lines[-1]):
            _fill_odd(values, odd, reading)
            odd.clear()
    width = len(lines) + 1
    while width and np.isnan(values[:, width - 1]).all():
        width -= 1
    return values[:, :width]


def _fill(row: Any, line: str, mark: str, reading: Reading) -> bool:
    """Read a row of plain numbers, which may start and end with empty cells, if it is one."""
    row[:], cells = np.nan, line.strip(mark + " ")
    if not cells:
        return True
    skipped = 0 if mark == " " else len(line) - len(line.lstrip(mark))
    is_whole = not any(sign in cells for sign in ".eEnN")
    kind = int if is_whole else float  # Whole numbers are read twice as fast.
    if not (reading.missing or (reading.decimal == "," and "." in cells)):
        with suppress(ValueError):
            plain: Any = np.loadtxt([cells], kind, None, mark.strip(" ") or None, quotechar='"')
            row[skipped : skipped + plain.size] = plain
            return bool(plain.size + skipped <= len(row))
    return False


def _fill_odd(values: Any, odd: dict[int, tuple[int, list[str]]], reading: Reading) -> None:
    lines, rows = zip(*odd.values(), strict=True)
    table = _padded(rows, lines)
    if table.shape[1] > values.shape[1]:
        raise question("matrix", table.iloc[-1:, :PREVIEW])
    values[list(odd), : table.shape[1]] = numbers(table, list(table), replace(reading))
