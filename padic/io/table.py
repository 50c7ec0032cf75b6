"""From text to a table of cells: the separator, titles and comments, the header, and numbers."""

import csv
import io
import re
import statistics
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from padic.io import words
from padic.io.links import Array, Request, quoted

_SAMPLE = 200
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_TRUTH = {"TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


class UnclearHeader(ValueError):
    """The first row could be names of columns or names of vertices."""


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


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return cell in _TRUTH or bool(_NUMBER.fullmatch(cell.strip()))


def read_table(text: str, request: Request) -> Table:
    """Split text into cells."""
    text, comments = _without_comments(text, request)
    head = text.split("\n", _SAMPLE)[:_SAMPLE]
    separator, start, named = _layout(head, request)
    rows = _split(head[start:], separator)
    cells, lines = _parse(text, separator, start, max(map(len, rows)), request)
    request.notes.append(f"Fields separated by {_SEPARATORS.get(separator, repr(separator))}.")
    if above := [line for line in head[:start] if words.key(line)]:
        request.notes.append(f"Left out above the table: {quoted(above)}.")
    first = [words.tidy(cell) for cell in rows[0]]
    in_quotes = any(line.startswith('"1"') for line in head[start + 1 : start + 2])
    if len(first) == 1:  # An isolated vertex, above the edges.
        first += [""] * (cells.shape[1] - 1)
    elif _has_row_names(first, cells, separator, in_quotes):
        first, named = ["", *first], True
        cells[0] = first
    cells, lines = _without_footer(cells, lines, request)
    last = _split([text[text.rfind("\n") + 1 :]], separator)
    if all(len(row) >= len(first) for row in rows[1:-1] if any(row)) and len(rows) > 2:
        if last and any(last[0]) and len(last[0]) < len(first) and lines[-1] > text.count("\n"):
            raise ValueError(
                f"Line {lines[-1]} stops short, so the file seems cut off. Copy it again or, if "
                "it is whole, end that line with a line break."
            )
    width = len(first)
    if (spill := (cells[:, width:] != "").any(axis=1)).any():
        raise _too_many(int(lines[spill][0]))
    if request.header is not None:
        named = request.header
    used = [i for i in range(width) if first[i] or (cells[:, i] != "").any()]
    cells, first = cells[:, used], [first[i] for i in used]
    if len(used) < 2:
        raise ValueError(
            f"Line {lines[0]} has one column, and a network needs two. If its fields have an "
            "unusual separator, name it with separator=."
        )
    if not named and request.header is None:
        named = _is_header(first, cells[1:], int(lines[0]), request)
    _check_rows(cells, lines, "\n#" in text or text[0] == "#", request)
    if not named:
        request.notes.append("No header: the first row is data.")
        if above and head[start - 1] == above[-1]:
            request.doubts.append(f"Took line {start} as a title. If it is data, mend its fields.")
        if first[0].isdigit() and first[-1] == str(len(cells) - 1) and len(cells) > 2:
            if len(set(cells[1:, :2].ravel())) <= int(first[0]):
                request.doubts.append(
                    f"Line {lines[0]} is an edge here. If it is counts, delete it."
                )
        return Table([str(i) for i in range(len(first))], cells, lines, False, comments)
    alike = np.flatnonzero(cells[:, -1] == cells[0, -1]).tolist()
    again = [i for i in alike if [words.tidy(cell) for cell in cells[i]] == first]
    again = again if words.roles(first) else [0]
    request.tally("Repeats of the header left out", len(again) - 1)
    return Table(first, np.delete(cells, again, 0), np.delete(lines, again), True, comments)


def _check_rows(cells: Array, lines: Array, hashes: bool, request: Request) -> None:
    """Warn of rows that are read as they stand, but may have been meant otherwise."""
    alone = cells[:, 1] == ""
    usual = "".join(cells[:_SAMPLE][~alone[:_SAMPLE], :2].ravel())
    marks = [mark for mark in ",;|\t " if mark not in usual]
    for i in np.flatnonzero(alone).tolist():
        label = cells[i, 0].strip()
        if any(mark in label for mark in marks) and not any(cells[i, 2:]):
            if " " not in label or re.fullmatch(r"\S*\d,? +\S*\d", label):
                request.doubts.append(
                    f"Line {lines[i]} is one label, {label!r}. Mend its separator?"
                )
                break
    if hashes and not any("#" in cell for cell in cells[:, 1]):
        marked = [i for i, cell in enumerate(cells[:, 0]) if cell.startswith("#")]
        if 0 < len(marked) < len(cells) - 1:
            request.doubts.append(
                f"Line {lines[marked[0]]} starts with # and is read as data. A comment needs a "
                "space after its #."
            )


def _without_comments(text: str, request: Request) -> tuple[str, str]:
    """Blank the comment lines. `#1,#2` is an edge, and `#node1 node2` a header."""
    comments = []

    def blank(match: re.Match[str]) -> str:
        line = match[1]
        if match.start() < 10_000 and words.roles(re.split(r"[\t,;|]|\s+", line)):
            if len(line.split()) == 2 or re.search(r"[\t,;|]", line):
                after = text[match.end() : match.end() + 1000].lstrip("\n").split("\n")[0]
                if line[1:2] != " " or len(line[1:].split()) == len(after.split()) > 1:
                    return "\n" + (line if line[1] in ",;\t" else line[1:].lstrip())
        fields = re.search(
            r"[\t,;|]|^(\S+ +[#%]\S+|.\S*\d +\S*\d|\S+ +[^\W\d]+\d+)( +[-.\d]+)?$", line
        )
        if fields and not re.match(r"[#%][ #%]|```", line):
            return match[0]
        comments.append(line)
        return "\n"

    text = "\n" + text
    if declared := re.match(r'\n"?sep=(.)"?[,;\t]*(?=\n)', text):
        request.separator = request.separator or declared[1]
        text = "\n" + text[declared.end() :]
    if "\n#" in text or "\n%" in text or "\n```" in text:
        text = re.sub(r"\n((?:[#%]|```).*)", blank, text)
    if " {" in text[:10_000]:  # networkx writes each edge's data as a dict.
        text = re.sub(r"(?m) \{(?:'.*?(?<='weight': )([^,}]+).*|'.*|)\}$", r" \1", text)
    request.tally("Comment lines left out", len(comments))
    return text[1:], "\n".join(comments[:_SAMPLE])


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """Return the fields of each line."""
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    try:
        return [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
    except csv.Error:  # One vast field: this is not the separator.
        return [[line] for line in lines]


def _layout(head: list[str], request: Request) -> tuple[str, int, bool]:
    """Return the separator, the table's first line, and whether that is surely a header."""
    splits = {s: _split(head, s) for s in request.separator or _SEPARATORS}
    given = (request.source, request.target, request.group)
    wanted = {words.key(name) for name in given if isinstance(name, str)}
    filled = [i for i, line in enumerate(head) if re.search(r'[^\s,;|"]', line)]
    if not filled:
        raise ValueError(f"The file is empty but for comments in its first {len(head)} lines.")
    for separator, rows in splits.items() if request.header is not False else ():
        for i in filled[:30]:
            below = [rows[j] for j in filled if j > i]
            if separator == " " and any(re.search("[,;\t]", cell) for cell in rows[i]):
                continue  # A sentence in a title may hold the words "from" and "to".
            if separator == " " and below and max(map(len, below)) < len(rows[i]) > 2:
                continue
            if len(rows[i]) > 1 and wanted and wanted <= set(map(words.key, rows[i])):
                return separator, i, True
            found = words.roles(rows[i])
            if len(rows[i]) > 2 and ["", *(row[0] for row in below[:2])] == rows[i][:3]:
                return separator, i, True  # A matrix: the labels across come again below.
            others = [rows[j] for j in filled if j != i]
            if found and not _are_labels(rows[i], found[1], found[2], others):
                return separator, i, True
    if all(
        re.fullmatch(r"\s*[^\s,;]+ +[^\s,;]+ +-?\d+,\d+\s*", head[i]) for i in filled[1:] or filled
    ):
        splits = {" ": splits[" "]} if " " in splits else splits  # Those commas are decimal.
    share = {s: sum(len(rows[i]) > 1 for i in filled) / len(filled) for s, rows in splits.items()}
    separator = next((s for s in share if share[s] >= 0.5), max(share, key=share.__getitem__))
    if separator == "\t" and share["\t"] < 1 and " " in splits:
        if len({len(splits[" "][i]) for i in filled}) == 1:
            separator = " "  # Tabs on some lines, spaces on others.
    rows = splits[separator]
    width = statistics.mode(len(rows[i]) for i in reversed(filled))
    for i in filled[:-1]:
        cells = [cell for cell in rows[i] if cell.strip()]
        odd = len(cells) == 1 or len(rows[i]) not in (width, width - 1)
        if (
            not odd
            or not cells
            or _shape(cells[0]) in {_shape(rows[j][0]) for j in filled if j > i} - {"a"}
        ):
            return separator, i, False
        if any(cells[0] in rows[j] for j in filled if j > i):
            return separator, i, False
    return separator, filled[-1] if width > 1 else filled[0], False


def _shape(cell: str) -> str:
    """Return a label's pattern of letters and digits: a9 for P12. Lone letters have their own."""
    cell = cell.strip()
    if len(cell) == 1 and cell.isalpha():
        return "letter"
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))


def _are_labels(row: list[str], first: int, second: int, below: list[list[str]]) -> bool:
    """Tell whether node1 and node2 are vertices, as they are above a row that holds node3."""
    stem = words.twins(row[first], row[second])
    if stem is None or _names_a_number(row, below):
        return False
    kin = re.compile(re.escape(stem) + r"(\d+|[a-z])" if stem else "[a-z]")
    cells = (cell for other in below if other != row for cell in other[: max(first, second) + 1])
    return any(kin.fullmatch(words.key(cell)) for cell in cells)


def _names_a_number(row: list[str], below: list[list[str]]) -> bool:
    """Tell whether a word stands above a column of numbers."""
    for i, cell in enumerate(row[:10]):
        column = [other[i] for other in below if i < len(other) and other[i] not in words.BLANKS]
        if column and all(map(is_number, column)):
            if not is_number(cell) and not words.is_placeholder(cell):
                return True
    return False


def _is_header(first: list[str], body: Array, line: int, request: Request) -> bool:
    """Tell from the rows below whether a row of unfamiliar words is a header."""
    below = body[:_SAMPLE].tolist()
    given = (request.source, request.target, request.group, request.weight)
    if any(isinstance(name, str) and not name.isdigit() for name in given):
        return True
    if len(first) > 2 and len(body) == len(first) - 1:
        if not is_number(first[0]) and set(first[1:]) == set(body[:, 0]):
            return True  # A matrix, with the same labels across and down.
    counted = [[str(i + start) for i in range(len(first))] for start in (0, 1)]
    if first == counted[0] and below and not any(is_number(row[0]) for row in below):
        return True  # pandas numbers the columns that have no name.
    if first in counted and len(body) == len(first) > 2:
        return len(first) > 4 or set(body.ravel()) <= {"0", "1"}
    if first[0] == "" and len(first) > 2:
        return True
    if all(map(is_number, first[:2])) or not below:
        return False
    seen = any(name and (body[:, :2] == name).any() for name in first[:2])
    if not seen and _names_a_number(first, below):
        return True
    stem, kin = words.twins(*first[:2]), _are_labels(first, 0, 1, below)
    if any(map(is_number, first[2:3])) or (kin and not stem):
        return False
    if seen:
        if stem in words.STEMS:
            request.doubts.append(
                f"Took {quoted(first)} as an edge; if it is not, say header=True."
            )
        return False
    if not kin and stem in ("", "v", "x", "col", "column"):
        return True
    shapes = {_shape(cell) for row in below for cell in row[:2]}
    telling = {shape for shape in shapes if "9" in shape or shape == "letter"}
    if stem is None and {_shape(name) for name in first[:2] if name} <= telling:
        return False
    raise UnclearHeader(
        f"Cannot tell whether line {line} ({quoted(first)}) is a header or an edge. Say "
        "header=False, or name its columns with source= and target= (or group=)."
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


def _has_row_names(first: list[str], cells: Array, separator: str, in_quotes: bool) -> bool:
    """R's write.table gives each row a name, and that column no heading."""
    if cells.shape[1] != len(first) + 1 or len(cells) < 2 or any(map(is_number, first[:1])):
        return bool(cells.shape[1] == len(first) + 1 and first == cells[1:, 0].tolist())
    names = cells[1:, 0].tolist()
    if not (cells[1:, -1] != "").all() or len(set(names)) < len(names):
        return False
    return names == first or ("".join(names).isdigit() and (in_quotes or separator != ","))


def _without_footer(cells: Array, lines: Array, request: Request) -> tuple[Array, Array]:
    """Leave out a row of totals, and remarks that an empty row sets apart below the table."""
    end = len(cells)
    while (
        end > 1 and re.search(r"\w:|\S+ \S+ \S", cells[end - 1, 0]) and not any(cells[end - 1, 1:])
    ):
        end -= 1
    if end == len(cells) or lines[end] == lines[end - 1] + 1 or end == 1:
        end = len(cells)
    label = next((cell for cell in cells[end - 1] if cell), "")
    if end > 2 and words.key(label) in ("total", "totals", "grandtotal", "sum"):
        if all(is_number(cell) or cell in ("", label) for cell in cells[end - 1]):
            end -= not (cells[: end - 1] == label).any() and label not in request.keep
    if end < len(cells):
        left = quoted(" ".join(row).strip() for row in cells[end:])
        request.doubts.append(f"Left out below the table, from line {lines[end]}: {left}.")
    return cells[:end], lines[:end]


def numbers(cells: Array, lines: Array, request: Request) -> Array:
    """Return rows of cells as floats, with NaN for a missing value."""
    try:
        if request.decimal != ",":
            return cells.astype(float)
    except ValueError:
        pass
    codes, distinct = pd.factorize(cells.ravel())
    texts = [unicodedata.normalize("NFKC", cell).strip().replace("−", "-") for cell in distinct]
    texts = [_TRUTH.get(text) or re.sub(r"(?<=\d)[ '](?=\d{3})", "", text) for text in texts]

    def refuse(position: int, why: str) -> ValueError:
        row = np.argmax(codes == position) // (cells.size // len(cells))
        return ValueError(f"Line {lines[row]} has the weight {distinct[position]!r}, {why}.")

    decimal = request.decimal
    commas = [i for i, text in enumerate(texts) if "," in text and is_number(text)]
    if commas and not decimal:
        thousands = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", texts[i]) for i in commas)
        if thousands or any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) for text in texts):
            raise refuse(commas[0], "where the comma is unclear. Set decimal=',' or decimal='.'")
        decimal = ","
        request.notes.append("Weights have a decimal comma.")
    grouping = re.compile(rf"(?<=[0-9]){'[.]' if decimal == ',' else ','}(?=\d{{3}}(\D|$))")
    values = np.empty(len(texts))
    for i, text in enumerate(texts):
        text = text if re.match("-?0", text) else grouping.sub("", text)
        try:
            values[i] = float(text.replace(",", ".") if decimal == "," else text)
        except ValueError:
            if text not in words.BLANKS | request.missing | {"-", "."}:
                raise refuse(i, "which is no number. Correct it, or list it in missing=") from None
            values[i] = np.nan
    return np.take(values, np.asarray(codes, dtype=np.intp)).reshape(cells.shape)
