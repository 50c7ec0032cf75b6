"""From a file, gzipped or not, workbook or not, to text."""

import gzip
import io
import os
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import chardet
from python_calamine import CalamineError

from padic.io.reading import Reading, check_limit, question
from padic.io.workbooks import sheet_as_csv

type File = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 10**9
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"  # How such files begin.
_DAMAGE = EOFError, OSError, KeyError, SyntaxError, zipfile.BadZipFile, zlib.error, CalamineError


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
            text = sheet_as_csv(data, reading)
        else:
            text = data.decode(reading.encoding or _encoding(data, reading))
    except _DAMAGE as error:
        raise question("damaged", error=error) from None
    except LookupError, UnicodeError:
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
