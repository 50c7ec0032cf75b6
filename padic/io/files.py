"""From a file, gzipped or not, workbook or not, to text."""

import csv
import gzip
import io
import os
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import chardet

from padic.io.reading import QUESTIONS, Reading, UnclearFile, check_limit, question

File = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 10**9
MAX_WORKBOOK_BYTES = 2 * 10**8
MAX_CELLS = 5 * 10**7  # Of a sheet, its empty ones included.
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"  # How such files begin.


def name_of(file: Any, otherwise: Any = "file") -> Any:
    """Return the name of a file, without its folder."""
    otherwise = "DataFrame" if hasattr(file, "columns") else otherwise
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return Path(name).name if isinstance(name, str | os.PathLike) else otherwise


def read_text(file: File, reading: Reading) -> str:
    """Return a file's text, with plain line ends. A workbook's sheet comes as CSV."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        check_limit("Bytes in the file", path.stat().st_size, MAX_BYTES)
        content: str | bytes = path.read_bytes()
    elif hasattr(file, "read"):
        content = file.read(MAX_BYTES + 1)
    else:
        raise TypeError(f"need a path, an open file or a DataFrame, got {type(file).__name__}")
    data = content.encode() if isinstance(content, str) else content
    try:
        if data.startswith(GZIP):  # Seeking unpacks, but keeps nothing in memory.
            size = gzip.open(io.BytesIO(data)).seek(MAX_BYTES + 1)
            check_limit("Unpacked bytes", size, MAX_BYTES)
            data = gzip.decompress(data)
        check_limit("Bytes in the file", len(data), MAX_BYTES)
        if data.startswith(ZIP):
            text = _sheet(data, reading)
        else:
            text = data.decode(reading.encoding or _encoding(data, reading))
    except (EOFError, OSError, KeyError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
        raise question("damaged", error=error) from None
    except (LookupError, UnicodeError):
        raise question("encoding") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff")


def _encoding(data: bytes, reading: Reading) -> str:
    era = chardet.EncodingEra.MODERN_WEB  # Unicode, and the code pages of Windows.
    name = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    if name is None:
        raise question("encoding")
    if not name.lower().startswith(("ascii", "utf")):
        reading.report.append(f"Encoding: {name}. If names look garbled, save the file as UTF-8.")
    return name


def _sheet(data: bytes, reading: Reading) -> str:
    import openpyxl

    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    check_limit("Unpacked bytes in the workbook", size, MAX_WORKBOOK_BYTES)
    with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
        book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    names = [s.title for s in book.worksheets if s.max_column > 1] or book.sheetnames
    chosen = [name for name in names if str(reading.sheet or name).casefold() == name.casefold()]
    if len(chosen) != 1:
        choices = {f"Sheet {name!r}": {"sheet": name} for name in names}
        raise UnclearFile(QUESTIONS["sheet"]["cause"], choices=choices)
    sheet = book[chosen[0]]
    check_limit("Cells in the sheet", sheet.max_row * sheet.max_column, MAX_CELLS)
    for row in formulas[sheet.title].iter_rows():
        for stored in (sheet[cell.coordinate] for cell in row if cell.data_type == "f"):
            if stored.value is None and stored.data_type != "str":  # "str" is a stored "".
                raise question("formula", cell=stored.coordinate)
    rows = [list(row) for row in sheet.values]
    for span in sheet.merged_cells.ranges:  # A cell merged downwards holds for each of its rows.
        for row in rows[span.min_row : span.max_row]:
            row[span.min_col - 1] = rows[span.min_row - 1][span.min_col - 1]
    reading.report.append(f"Sheet {sheet.title!r}.")
    reading.separator = ","
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()
