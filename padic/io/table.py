"""From text or a DataFrame to a table: a DataFrame of text, indexed by the file's line numbers."""

import csv
import io
import re
from typing import Any

import pandas as pd

from padic.io.assembly import FEW
from padic.io.reading import SEPARATORS, Reading, check_limit, question
from padic.io.words import HEAD, key, like, remarks, standard_roles, tidy

SAMPLE = 200  # The lines from which the layout is told.
TITLE_LINES = 30  # A standard header is looked for below at most so many.
MAX_LINE = 100_000  # The characters of a line that are split; the csv module refuses longer fields.
CELLS_PER_CHARACTER, SPARE_CELLS = 50, 10**6  # So much may short rows be padded with empty cells.
# A mark and a space start a comment anywhere. `#1,#2` is an edge, and `#node1 node2` a header.
COMMENT = re.compile(r'(?m)^(?:"?[#%](?:[ #%]|$)|```|"?sep=).*')
# KONECT mixes spaces and tabs between numbers, and a decimal comma is no separator.
_SPACED = re.compile(r" *\d+([ \t] *[-\d.eE]+)+\s*|[^\s,;]+ +[^\s,;]+ +-?\d+,\d+")
_GUARD = re.compile(r"^'(?='*\s*[-=+@]|[\t\r])")
_QUOTED, _BARE_IN_R = re.compile('"[^"]*"'), {"NA", "NaN", "Inf", "TRUE", "FALSE", "e"}
_EDGE_DATA = re.compile(r"(?m)^(\S+ \S+) \{(?:'.*?(?<='weight': )([^,}]+).*|'.*|)\}$")


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Spell a DataFrame as a file would. An index of labels becomes its first column."""
    square = frame.index.equals(frame.columns) and (len(frame) > FEW or frame.equals(frame.T))
    if square or any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.rename_axis([x or "" for x in frame.index.names])
        frame = frame.reset_index(allow_duplicates=True)
    table = frame.astype(object).where(frame.notna(), "").map(text_of).astype(object)
    table.index = range(1, len(table) + 1)
    table = _unguarded(table) if "padic_version" in frame else table
    unnamed = list(frame.columns) == list(range(frame.shape[1]))
    return table if unnamed else _named(table, [tidy(text_of(name)) for name in frame.columns])


def _unguarded(table: pd.DataFrame) -> pd.DataFrame:
    """Our exports put an apostrophe before text that a spreadsheet would run as a formula."""
    return table.map(lambda cell: _GUARD.sub("", cell)).astype(object)


def text_of(value: Any) -> str:
    """Return a value as text. pandas holds ids as floats where some are missing."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def with_header(table: pd.DataFrame) -> pd.DataFrame:
    """Take the first row for the header. Files that were joined repeat it."""
    first = table.iloc[0]
    alike = table[table.iloc[:, -1] == first.iloc[-1]]
    return _named(table.drop(alike.index[(alike == first).all(axis=1)]), list(map(tidy, first)))


def _named(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A column goes by its position, unless it has a name of its own."""
    own = [name if name and names.count(name) == 1 else i for i, name in enumerate(names)]
    return table.set_axis(own, axis=1)


def split(line: str, separator: str, length: int = MAX_LINE) -> list[str]:
    """Return the fields in so many characters of one line."""
    line = " ".join(line[:length].split()) if separator == " " else line[:length]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def from_text(text: str, reading: Reading) -> pd.DataFrame:
    """Split text into cells. The first row may or may not be a header."""
    if " {" in text[:HEAD]:  # networkx writes each edge's data as a dict.
        text = _EDGE_DATA.sub(r"\1 \2", text)
    separator, start = layout(text.split("\n", SAMPLE)[:SAMPLE], reading)
    *above, first, body = f"{text}\n".split("\n", start + 1)
    reading.comments = "\n".join(above)
    reading.note_separator(separator)
    titles = [line for line in above if key(line) and not COMMENT.match(line)]
    reading.tally("Lines left out above the table", len(titles))
    if "#" in body or "%" in body or "`" in body:
        body, comments = COMMENT.subn("", body)
        reading.tally("Comment lines left out", comments)
    first = first.lstrip("#% ") if COMMENT.match(first) else first
    body = _without_r_missing(body) if first.startswith('"') else body
    table, width = _parse(f"{first}\n{body}", separator, start), len(split(first, separator))
    if table.shape[1] == width + 1 > 2 and table[width][1:].all() and table[0][1:].is_unique:
        if first.startswith('"') or list(table[0][1:]) == list(table.iloc[0, :-1]):
            table.iloc[0], width = ["", *table.iloc[0, :-1]], width + 1  # R's row names.
    if table.shape[1] == len(table) + width - 1 and table.iloc[-1].all():
        width = table.shape[1]  # A lower triangle.
    if width > 1 and (spill := table.iloc[:, width:].any(axis=1)).any():
        raise question("too_many", table[spill])
    last = split(text[text.rfind("\n") + 1 :], separator)
    if 0 < len(last) < width and len(table) > 2 and table[len(last)][:-1].all():
        is_triangle = table.iloc[-2].astype(bool).sum() == len(last) + 1 <= 3 < width
        if table.index[-1] > text.count("\n") and not is_triangle:
            raise question("last_line", table[-1:])
    table = _unguarded(table) if "padic_version" in first else table
    table = table[[column for column in table if any(table[column].to_numpy())]]
    return table.set_axis(range(table.shape[1]), axis=1)


def _without_r_missing(body: str) -> str:
    """R quotes all text, and leaves its missing value bare. Unlike NA, N/A is nobody's name."""
    if "NA" not in body or not set(re.findall("[A-Za-z]+", _QUOTED.sub("", body))) <= _BARE_IN_R:
        return body
    return re.sub(rf"({_QUOTED.pattern})|\bNA\b", lambda found: found[1] or "N/A", body)


def layout(head: list[str], reading: Reading) -> tuple[str, int]:
    """Return the separator, and the line from 0 on which the table starts."""
    filled = [i for i, line in enumerate(head) if line.strip(' \t,;|"')]
    data = [i for i in filled if not COMMENT.match(head[i])]
    if not data:
        raise question("empty")
    marks = reading.separator or SEPARATORS
    rows = {mark: {i: split(head[i].lstrip("#% "), mark) for i in filled} for mark in marks}
    wanted = {key(x) for x in (reading.source, reading.target, reading.group) if isinstance(x, str)}
    for mark, fields in rows.items() if reading.header is not False else ():
        width = max(len(fields[i]) for i in data[len(data) // 2 :])
        for i in filled[: filled.index(data[0]) + TITLE_LINES]:
            row, above = fields[i], fields[i - 1] if i - 1 in data else []
            # A sentence may hold the words "from" and "to", and a row of data "u" and "v".
            prose = mark == " " and (len(row) > width or re.search("[,;\t]", head[i]))
            is_row = sum(map(bool, above)) == len(row) and re.search(r"\b\w\b|\d", head[i])
            if prose or is_row or (i not in data and len(row) != width):
                continue
            if standard_roles(row) or (len(row) > 1 and wanted and wanted <= set(map(key, row))):
                return mark, i
    share = {mark: sum(len(rows[mark][i]) > 1 for i in data) / len(data) for mark in marks}
    spaced = " " in marks and all(_SPACED.fullmatch(head[i]) for i in data[1:] or data)
    spaced = spaced and any(" " in head[i] for i in data[1:] or data)
    mark = " " if spaced else max(share, key=lambda mark: min(0.5, share[mark]))
    if mark in ";," and sum(share.get(other, 0) == 1 for other in ";,|") > 1:
        if not re.search(r"\d,\d+$", head[data[-1]]):
            raise question("separator", pd.DataFrame(head, range(1, len(head) + 1)).iloc[data])
    # A title is narrower than the table, and is set apart by an empty row or reads as a note.
    cells = {i: list(filter(None, rows[mark][i])) or [""] for i in data}
    whole = [i for i in data if len(cells[i]) >= min(3, max(2, len(cells[data[-1]]) - 1))] or data
    firsts = {cells[i][0] for i in whole}
    odd = [i for i in data if i < whole[0] and not like(firsts)(cells[i][0])]
    titles = [i for i in odd if i + 1 not in data or remarks(cells[i][:1], firsts)]
    return mark, next(i for i in data if i > max(titles, default=-1))


def _parse(text: str, separator: str, start: int) -> pd.DataFrame:
    """Return the rows that are not empty, of a text that follows line `start` of its file."""
    width = max(len(split(line, separator)) for line in text.split("\n", SAMPLE)[:SAMPLE])
    count = text.count("\n")
    check_limit(
        "Cells, if each row were as long as the longest",
        width * count,
        CELLS_PER_CHARACTER * len(text) + SPARE_CELLS,
    )
    ruler = separator.join("x" * width)  # pandas takes the number of fields from its first line.
    data, mark = io.BytesIO(f"{ruler}\n{text}".encode()), separator.replace(" ", r"\s+")
    as_text = {"dtype": object, "na_filter": False, "skip_blank_lines": False, "header": None}
    try:
        table = pd.read_csv(data, sep=mark, skipinitialspace=True, **as_text)[1:]
    except pd.errors.ParserError:
        lines = pd.Series(text.split("\n"), range(start + 1, start + count + 2))
        if (long := lines.map(lambda line: len(split(line, separator)) > width)).any():
            raise question("too_many", lines[long].to_frame()) from None
        raise question("quote", lines[lines.str.count('"') % 2 == 1].to_frame()) from None
    table.index += start
    if len(table) < count:  # Some quoted cell runs over several lines.
        texts = table.sum(axis=1)
        breaks, held = texts.str.count("\n"), texts.str.count(re.escape(separator))
        table.index += (breaks.cumsum() - breaks).to_numpy()
        if (rows := (breaks > 0) & (held >= (width - 1) * breaks)).any():
            raise question("quote", table[rows.to_numpy()])
    unled = table[table[0] == ""]
    return table.drop([line for line, *row in unled.itertuples() if not "".join(row).strip()])
