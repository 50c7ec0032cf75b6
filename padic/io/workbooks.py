"""One sheet of an .xlsx workbook, as CSV."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from padic.io.reading import QUESTIONS, Reading, UnclearFile, check_limit, question

MAX_WORKBOOK_BYTES = 2 * 10**8
MAX_CELLS = 5 * 10**7  # Of a sheet, its empty ones included.
LETTERS = 26
_FILLED = re.compile(r'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_MERGED = re.compile(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
# calamine reads an error, and a formula that was never worked out, as an empty cell.
_SPECIAL = re.compile(
    r'<(?:\w+:)?c (?=[^>]*\bt="e"|[^>]*><(?:\w+:)?f\b)(?P<tag>[^>]*)>(?P<body>.*?)</(?:\w+:)?c>',
    re.S,
)


def sheet_as_csv(data: bytes, reading: Reading) -> str:
    """Return the sheet that was asked for, or else the only one with a table."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    size = sum(part.file_size for part in archive.infolist())
    check_limit("Unpacked bytes in the workbook", size, MAX_WORKBOOK_BYTES)
    sheets = _sheets(archive)
    extents = {name: _extent(xml) for name, xml in sheets.items()}
    names = [name for name, (_, columns) in extents.items() if columns > 1]
    names = names or [name for name, (rows, _) in extents.items() if rows] or list(sheets)[:1]
    chosen = [x for x in sheets if x.casefold() == str(reading.sheet).casefold()]
    if len(chosen := names if reading.sheet is None else chosen) != 1:
        choices = {f"Sheet {name!r}": {"sheet": name} for name in names}
        raise UnclearFile(QUESTIONS["sheet"]["cause"], choices=choices)
    [name] = chosen
    check_limit("Cells in the sheet", extents[name][0] * extents[name][1], MAX_CELLS)
    with warnings.catch_warnings(action="ignore"):  # About merged cells, which we read ourselves.
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(name)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    _restore_errors(rows, sheets[name])
    for letters, top, bottom in _MERGED.findall(sheets[name]):
        cell = slice(_column(letters) - 1, _column(letters))
        for row in rows[int(top) : int(bottom)]:  # A cell merged downwards holds for each row.
            row[cell] = rows[int(top) - 1][cell]
    reading.report.append(f"Sheet {name!r}.")
    reading.separator, reading.is_workbook = ",", True
    csv.writer(out := io.StringIO()).writerows(map(_as_shown, row) for row in rows)
    return out.getvalue()


def _sheets(archive: zipfile.ZipFile) -> dict[str, str]:
    """The XML of each sheet, by its name."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    parts = {x.get("Id"): str(PurePosixPath("/xl", x.get("Target", "")))[1:] for x in links}
    return {
        sheet.get("name", ""): archive.read(parts[link]).decode()
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _extent(xml: str) -> tuple[int, int]:
    """The rows and columns that calamine would allocate. Cells need not state their place."""
    cells = _FILLED.findall(xml)
    if not cells:
        return (count := len(re.findall(r"<(?:\w+:)?row\b", xml))), min(count, 2)
    letters, numbers = zip(*cells, strict=True)
    return max(map(int, numbers)), max(map(_column, set(letters)))


def _column(letters: str) -> int:
    return sum((ord(x) - ord("A") + 1) * LETTERS**i for i, x in enumerate(reversed(letters)))


def _restore_errors(rows: list[list[Any]], xml: str) -> None:
    for cell in _SPECIAL.finditer(xml):
        place = re.search(r'\br="(([A-Z]+)(\d+))"', cell["tag"])
        value = re.search(r"<(?:\w+:)?(?:v|is)>(?!</)(.+?)</", cell["body"], re.S)
        if place and not value and 't="str"' not in cell["tag"]:  # "str" is a stored "".
            raise question("formula", cell=place[1])
        if place and value and 't="e"' in cell["tag"]:
            rows[int(place[3]) - 1][_column(place[2]) - 1] = value[1]


def _as_shown(cell: Any) -> Any:
    if type(cell) is datetime.date:  # The time marks it as the workbook's date, and no text.
        return f"{cell} 00:00:00"
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
