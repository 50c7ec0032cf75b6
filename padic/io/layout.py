"""How a table lies in its text: comments, the separator, titles and the header."""

import csv
import re
import statistics

from padic.io import words
from padic.io.links import Array, Request, quoted
from padic.io.weights import is_number

Rows = list[list[str]]

SAMPLE = 200  # The lines from which the layout is told.
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}


class UnclearHeader(ValueError):
    """The first row could be names of columns or names of vertices."""


def without_comments(text: str, request: Request) -> tuple[str, str]:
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
    return text[1:], "\n".join(comments[:SAMPLE])


def split(lines: list[str], separator: str) -> Rows:
    """Return the fields of each line."""
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    try:
        return [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
    except csv.Error:  # One vast field: this is not the separator.
        return [[line] for line in lines]


def find_table(head: list[str], request: Request) -> tuple[str, int, bool]:
    """Return the separator, the table's first line, and whether that is surely a header."""
    filled = [i for i, line in enumerate(head) if re.search(r'[^\s,;|"]', line)]
    if not filled:
        raise ValueError(f"The file is empty but for comments in its first {len(head)} lines.")
    lines = [head[i] for i in filled]
    splits = {mark: split(lines, mark) for mark in request.separator or SEPARATORS}
    if request.header is not False:
        for separator, rows in splits.items():
            for i, start in enumerate(filled[:30]):
                if _is_known_header(rows, i, separator, request):
                    return separator, start, True
    separator = _separator(lines, splits)
    return separator, filled[_first_row(splits[separator])], False


def _is_known_header(rows: Rows, i: int, separator: str, request: Request) -> bool:
    """Tell whether row i holds the names asked for, familiar ones, or a matrix's labels."""
    row, below = rows[i], rows[i + 1 :]
    if separator == " ":  # A sentence in a title may hold the words "from" and "to".
        too_long = below and len(row) > max(2, *map(len, below))
        if too_long or any(re.search("[,;\t]", cell) for cell in row):
            return False
    given = (request.source, request.target, request.group)
    wanted = {words.key(name) for name in given if isinstance(name, str)}
    if len(row) > 1 and wanted and wanted <= set(map(words.key, row)):
        return True
    if len(row) > 2 and row[:3] == ["", *(other[0] for other in below[:2])]:
        return True
    found = words.roles(row)
    return found is not None and not _are_labels(row, found[1], found[2], rows[:i] + below)


def _separator(lines: list[str], splits: dict[str, Rows]) -> str:
    """Return the first mark that splits half of the lines, or else the one that splits most."""
    decimal_comma = re.compile(r"\s*[^\s,;]+ +[^\s,;]+ +-?\d+,\d+\s*")
    if " " in splits and all(map(decimal_comma.fullmatch, lines[1:] or lines)):
        return " "
    share = {mark: sum(len(row) > 1 for row in rows) / len(rows) for mark, rows in splits.items()}
    best = max(share, key=lambda mark: min(share[mark], 0.5))
    if best == "\t" and share[best] < 1 and len(set(map(len, splits.get(" ", [])))) == 1:
        return " "  # Tabs on some lines, spaces on others.
    return best


def _first_row(rows: Rows) -> int:
    """Skip titles: rows of an odd width whose first cell is like nothing below."""
    width = statistics.mode(map(len, reversed(rows)))
    for i, row in enumerate(rows[:-1]):
        cells, below = [cell for cell in row if cell.strip()], rows[i + 1 :]
        if not cells or (len(cells) > 1 and len(row) in (width, width - 1)):
            return i
        shapes = {_shape(other[0]) for other in below} - {"a"}
        if _shape(cells[0]) in shapes or any(cells[0] in other for other in below):
            return i
    return len(rows) - 1 if width > 1 else 0


def _shape(cell: str) -> str:
    """Return a label's pattern of letters and digits: a9 for P12. Lone letters have their own."""
    cell = cell.strip()
    if len(cell) == 1 and cell.isalpha():
        return "letter"
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))


def _are_labels(row: list[str], first: int, second: int, below: Rows) -> bool:
    """Tell whether node1 and node2 are vertices, as they are above a row that holds node3."""
    stem = words.twins(row[first], row[second])
    if stem is None or _names_a_number(row, below):
        return False
    kin = re.compile(re.escape(stem) + r"(\d+|[a-z])" if stem else "[a-z]")
    cells = (cell for other in below if other != row for cell in other[: max(first, second) + 1])
    return any(kin.fullmatch(words.key(cell)) for cell in cells)


def _names_a_number(row: list[str], below: Rows) -> bool:
    """Tell whether a word stands above a column of numbers."""
    for i, cell in enumerate(row[:10]):
        column = [other[i] for other in below if i < len(other) and other[i] not in words.BLANKS]
        if column and all(map(is_number, column)):
            if not is_number(cell) and not words.is_placeholder(cell):
                return True
    return False


def is_header(first: list[str], body: Array, line: int, request: Request) -> bool:
    """Tell from the rows below whether a row of unfamiliar words is a header."""
    below = body[:SAMPLE].tolist()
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


def has_row_names(first: list[str], cells: Array, separator: str, in_quotes: bool) -> bool:
    """R's write.table gives each row a name, and that column no heading."""
    if cells.shape[1] != len(first) + 1 or len(cells) < 2 or any(map(is_number, first[:1])):
        return bool(cells.shape[1] == len(first) + 1 and first == cells[1:, 0].tolist())
    names = cells[1:, 0].tolist()
    if not (cells[1:, -1] != "").all() or len(set(names)) < len(names):
        return False
    return names == first or ("".join(names).isdigit() and (in_quotes or separator != ","))
