"""From a file, packed or not, workbook or not, to text."""

import csv
import gzip
import io
import os
import warnings
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from padic.io.links import MAX_BYTES, MAX_WORKBOOK_BYTES, Request, quoted, within_limit

File = str | os.PathLike[str] | IO[bytes] | IO[str]

# Unicode, and what Excel writes in the West. Code pages cannot be told apart in a list of names.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_CODE_PAGES = (
    "'cp1252' (Western), 'cp1250' (Central European), 'cp1251' (Cyrillic), 'gb18030' (Chinese) or "
    "'cp932' (Japanese)"
)


def unpack(file: File, request: Request) -> tuple[str, str]:
    """Return the file's name and its text, with plain line ends."""
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        within_limit("Bytes in the file", path.stat().st_size, MAX_BYTES)
        name, data = path.name, path.read_bytes()
    elif hasattr(file, "read"):
        name, content = Path(str(getattr(file, "name", "file"))).name, file.read(MAX_BYTES + 1)
        data = content.encode() if isinstance(content, str) else content
        within_limit("Bytes in the file", len(data), MAX_BYTES)
    else:
        raise TypeError(f"need a path or an open file, got {type(file).__name__}")
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    text = _sheet(data, request) if data.startswith(b"PK\x03\x04") else _decode(data, request)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise ValueError("The file is empty. Export it again.")
    return name, text


def _gunzip(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            size = 0
            while block := stream.read(2**22):  # Measure first, so that a refusal costs no memory.
                size = within_limit("Unpacked bytes so far", size + len(block), MAX_BYTES)
        return gzip.decompress(data)
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError(f"The gzip file is cut off or damaged ({error}). Copy it again.") from None


def _decode(data: bytes, request: Request) -> str:
    encodings = [request.encoding] if request.encoding else _ENCODINGS
    matches = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1.0)
    # The library ranks by likeness to prose, by which a table in valid UTF-8 can come second.
    match = min(matches, key=lambda m: m.encoding != "utf_8" or "\0" in str(m), default=None)
    if match is None or "\0" in (text := str(match)):
        raise ValueError(
            f"The file is binary, or text that needs an encoding= such as {_CODE_PAGES}. "
            "Save it as CSV in UTF-8, or as .xlsx; .xls, .rds and pickle files are not read."
        )
    if match.encoding == "cp1252" and not request.encoding:
        lines = islice((line for line in text.splitlines() if not line.isascii()), 3)
        request.doubts.append(
            f"The file is not UTF-8. Read as Western text, it has {quoted(lines)}. "
            f"Confirm or correct that with encoding=, such as {_CODE_PAGES}."
        )
    return text.lstrip("\ufeff")


def _sheet(data: bytes, request: Request) -> str:
    """Return one sheet of a workbook as comma-separated text, a line for each row."""
    import openpyxl

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile:
        raise ValueError("The workbook is cut off or damaged. Save it again.") from None
    within_limit("Unpacked bytes in the workbook", size, MAX_WORKBOOK_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # A damaged part fails in any of its parsers.
        raise ValueError(
            f"This zip archive is no readable .xlsx workbook ({error}). Unpack it, or save as CSV."
        ) from None
    for sheet in book.worksheets:
        within_limit("Cells in a sheet", sheet.max_row * sheet.max_column, MAX_WORKBOOK_BYTES // 4)
    filled = {s.title: s for s in book.worksheets if s.max_column > 1}  # Notes fill one column.
    if not filled:
        raise ValueError("The workbook is empty, or no sheet of it has two columns.")
    chosen = [t for t in filled if (request.sheet or t).casefold() == t.casefold()]
    if len(chosen) != 1:
        raise ValueError(f"Choose a sheet with sheet=. The workbook has {quoted(filled, 30)}.")
    sheet = filled[chosen[0]]
    rows: list[list[Any]] = [list(row) for row in sheet.values]
    for span in sheet.merged_cells.ranges:  # A cell merged downwards holds for each of its rows.
        for row in rows[span.min_row : span.max_row]:
            row[span.min_col - 1] = rows[span.min_row - 1][span.min_col - 1]
    request.notes.append(f"Sheet {sheet.title!r}.")
    request.separator = ","
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
